"""A site's audit log: one CSV row per outgoing message, written before the message is sent."""

import csv
import hashlib
from datetime import UTC, datetime
from pathlib import Path

from lungfed.federation import messages
from lungfed.text import escape_spreadsheet_text

_COLUMN_NAMES = ("time", "study", "message", "step", "content", "bytes", "sha256")


class AuditLog:
    def __init__(self, path: Path, study_hash: str) -> None:
        self.path, self._study_hash = path, study_hash
        if not path.exists():
            self._append_row(_COLUMN_NAMES)

    def record_message(self, packet: bytes, step_id: str = "") -> None:
        header, content = messages.unpack_message(packet)[0], ""
        if isinstance(header, messages.Masked):
            content = "; ".join(
                f"{name} {list(layout.shape)}" for name, layout in header.layouts.items()
            )
        elif isinstance(header, messages.Refusal):
            content = header.reason
        time = datetime.now(UTC).isoformat(timespec="milliseconds")
        texts = map(
            escape_spreadsheet_text, (time, self._study_hash, header.kind, step_id[:100], content)
        )
        self._append_row((*texts, str(len(packet)), hashlib.sha256(packet).hexdigest()))

    def summarise_messages(self) -> dict[str, tuple[int, int]]:
        """Return this study's message and byte counts, by step ID if masked, otherwise by kind."""
        totals: dict[str, tuple[int, int]] = {}
        with self.path.open(encoding="utf-8", errors="replace", newline="") as file:
            for row in csv.DictReader(file):
                if row.get("study") == self._study_hash and (row["bytes"] or "").isdigit():
                    key = row["step"] if row["message"] == "masked" else row["message"]
                    message_count, byte_count = totals.get(key, (0, 0))
                    totals[key] = message_count + 1, byte_count + int(row["bytes"])
        return totals

    def _append_row(self, cells: tuple[str, ...]) -> None:
        with self.path.open("a", encoding="utf-8", newline="") as file:
            csv.writer(file).writerow(cells)
