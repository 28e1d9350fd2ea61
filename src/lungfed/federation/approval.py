"""A site's approval of one study, and the data and contributors bound to it, stored on disk."""

from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from lungfed.errors import InputError
from lungfed.storage import write_atomically
from lungfed.study import Record


class _ApprovalRecord(Record):
    format_version: Literal[1, 2] = 2  # Format 1 lacks `accepts_no_epsilon`.
    approved: datetime
    accepts_no_epsilon: bool = False
    data: str | None = None  # The dataset's digest, set when the first step is requested.
    contributors: tuple[str, ...] = ()


class Approval:
    """The approval file in `directory`, which no other study may use."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._file = directory / "approval.json"

    @property
    def is_recorded(self) -> bool:
        return self._file.exists()

    @property
    def contributors(self) -> tuple[str, ...]:
        return self._read_record().contributors

    @property
    def accepts_no_epsilon(self) -> bool:
        return self.is_recorded and self._read_record().accepts_no_epsilon

    def record_approval(self, accepts_no_epsilon: bool = False) -> None:
        if not self.is_recorded:
            self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._write_record(_ApprovalRecord(approved=datetime.now(UTC)))
        if accepts_no_epsilon:
            update = {"format_version": 2, "accepts_no_epsilon": True}
            self._write_record(self._read_record().model_copy(update=update))

    def require_same_data(self, digest: str) -> None:
        if self._read_record().data not in (None, digest):
            raise InputError(
                "The data is not that with which this site began the study. Totals over both "
                "versions would expose the examples that differ. Restore the original data, or "
                "ask the study lead for a new study with an epsilon."
            )

    def bind_data(self, digest: str) -> None:
        self._write_record(self._read_record().model_copy(update={"data": digest}))

    def fix_contributors(self, contributors: Collection[str]) -> None:
        self._write_record(
            self._read_record().model_copy(update={"contributors": tuple(sorted(contributors))})
        )

    def _read_record(self) -> _ApprovalRecord:
        try:
            return _ApprovalRecord.model_validate_json(self._file.read_bytes())
        except ValidationError:
            raise InputError(f"{self._file} is damaged, or is from a newer lungfed.") from None

    def _write_record(self, record: _ApprovalRecord) -> None:
        files = {self._file.name: record.model_dump_json().encode()}
        write_atomically(self.directory, files, private=True)
