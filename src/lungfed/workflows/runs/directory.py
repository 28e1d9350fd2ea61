"""A run's directory. Results are written atomically, and replaced only with `overwrite`."""

import contextlib
import json
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lungfed.errors import InputError
from lungfed.evaluation.records import RunRecord
from lungfed.federation.checkpoints import Checkpoint
from lungfed.hyperparameters import Setting, format_option_name
from lungfed.methods.base import RunContext, TrainingResult
from lungfed.methods.events import Event, RoundCompleted, log_event
from lungfed.models.serialization import FILE_NAME
from lungfed.progress import Progress
from lungfed.storage import require_writable, write_atomically

# The method, data digest and settings that determine a run's result.
RunIdentity = Mapping[str, Setting]

_OVERWRITE_ADVICE = "Choose another --out, or pass --overwrite."


@dataclass(frozen=True)
class RunDirectory:
    path: Path
    resume: bool = False
    overwrite: bool = False
    has_report: bool = True
    is_claimed: bool = False

    @property
    def model(self) -> Path:
        return self.path / FILE_NAME

    @property
    def metrics(self) -> Path:
        return self.path / "metrics.json"

    @property
    def report(self) -> Path:
        return self.path / "report.html"

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints"

    @property
    def latest_checkpoint(self) -> Checkpoint:
        return Checkpoint(self.checkpoints / "latest.safetensors")

    @property
    def journal_directory(self) -> Path:
        """The directory in which a real study's coordinator stores completed secure sums."""
        return self.checkpoints / "secure-totals"

    @property
    def delivery_file(self) -> Path:
        """The file in which a real study's coordinator lists the sites that lack the model."""
        return self.checkpoints / "served.safetensors"

    @property
    def ledger(self) -> Path:
        """The privacy ledger that the sites of a simulation with differential privacy share."""
        return self.checkpoints / "ledger.sqlite"

    @property
    def _has_started(self) -> bool:
        return self.latest_checkpoint.path.exists() or self.journal_directory.exists()

    @property
    def _identity_checkpoint(self) -> Checkpoint:
        return Checkpoint(self.checkpoints / "run.safetensors")

    def require_available(self) -> None:
        """Raise `InputError` before training if the results could not be written afterwards."""
        require_writable(self.path)
        if self.resume or self.overwrite:
            return
        if any(file.exists() for file in (self.model, self.metrics, self.report)):
            raise InputError(f"{self.path} already holds a run. {_OVERWRITE_ADVICE}")
        if self._has_started:
            raise InputError(
                f"{self.path} holds an unfinished run. Pass --resume to finish it, "
                "or --overwrite to start again."
            )

    def claim_checkpoints(
        self, identity: RunIdentity, migrate_identity: Callable[[RunIdentity], RunIdentity] = dict
    ) -> RunDirectory:
        """Reserve the checkpoints for the run that `identity` describes, and return the directory.

        Another run's checkpoints are discarded with `overwrite`, and otherwise raise `InputError`.
        `migrate_identity` converts an identity that an earlier release stored to the current form.
        """
        if "epsilon" not in identity:  # Without noise, a run may be resumed with more rounds.
            identity = {**identity, "rounds": None, "patience": None}
        saved = self._identity_checkpoint.load() if self.resume else None
        stored_identity = migrate_identity(saved[1]) if saved else {"method": None}
        if stored_identity == identity:
            return replace(self, is_claimed=True)
        if not self.overwrite and (self._has_started or self.model.exists()):
            raise self._make_resume_error(stored_identity, identity)
        self.discard_checkpoints()
        self.latest_checkpoint.path.unlink(missing_ok=True)  # Even without an identity file.
        self._identity_checkpoint.save({}, identity)
        return replace(self, is_claimed=True)

    def create_context(self, progress: Progress, **provenance: Any) -> RunContext:
        """Return the context of a run that keeps its checkpoints here."""
        listeners = (self._save_rounds, log_event)
        return RunContext(
            **provenance, checkpoint=self.latest_checkpoint, progress=progress, listeners=listeners
        )

    def _save_rounds(self, event: Event) -> None:
        if isinstance(event, RoundCompleted):
            content = json.dumps([record.model_dump() for record in event.history], indent=1)
            write_atomically(self.checkpoints, {"rounds.json": content.encode()})

    def write_results(self, result: TrainingResult, record: RunRecord) -> None:
        files = {
            self.model.name: result.file_content,
            self.metrics.name: record.model_dump_json(indent=1).encode(),
        }
        if self.has_report:
            from lungfed.reports.run import render_run  # Plotting takes long to import.

            page = render_run(record, result.model.kind, result.model.example_noun)
            files = {self.report.name: page.encode(), **files}
        if not self.is_claimed:
            self.require_available()
            has_other_model = self.model.exists() and self.model.read_bytes() != result.file_content
            if not self.overwrite and (has_other_model or self._has_started):
                raise self._make_resume_error({}, {})
        self.path.mkdir(parents=True, exist_ok=True)
        write_atomically(self.path, files)
        if not self.is_claimed:
            self.discard_checkpoints()

    def discard_checkpoints(self) -> None:
        """Delete only the checkpoint files that lungfed wrote, since the user may add others."""
        if not self._identity_checkpoint.path.exists():
            return
        site_state_files = self.checkpoints.glob(
            "site-[0-9]*/*-[0-9][0-9][0-9][0-9][0-9].safetensors"
        )
        shutil.rmtree(self.journal_directory, ignore_errors=True)
        for file in (
            *site_state_files,
            self.delivery_file,
            self.ledger,
            self.ledger.with_suffix(".sqlite-journal"),
            self.latest_checkpoint.path,
            self.checkpoints / "rounds.json",
            self._identity_checkpoint.path,
        ):
            file.unlink(missing_ok=True)
        for directory in (*self.checkpoints.glob("site-[0-9]*/"), self.checkpoints):
            with contextlib.suppress(OSError):
                directory.rmdir()

    def _make_resume_error(self, stored: RunIdentity, requested: RunIdentity) -> InputError:
        changed_keys = [key for key in stored if stored[key] != requested.get(key)]
        option_names = [
            "data, split or sites" if key == "data" else format_option_name(key)
            for key in changed_keys
        ]
        changes = "; ".join(option_names) or "data or options"
        return InputError(
            f"{self.path} holds a run with other {changes}, so it cannot be resumed. "
            f"{_OVERWRITE_ADVICE}"
        )
