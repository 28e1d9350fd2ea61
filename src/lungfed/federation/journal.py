"""The coordinator's on-disk journal of totals, from which any method can resume.

Methods are deterministic, so a restarted method requests the same sums and gets them from the
journal. The totals of neural training rounds are too large to journal, and use a separate
checkpoint.
"""

from pathlib import Path

from lungfed.arrays import Arrays, compute_checksum
from lungfed.federation.checkpoints import Checkpoint
from lungfed.federation.coordinator import Coordinator
from lungfed.federation.step import SiteSample, Step, compute_request_digest


class Journal:
    """A `Federation` that requests a sum from the sites only if its total is not on disk."""

    def __init__(self, coordinator: Coordinator, directory: Path) -> None:
        self.traffic = coordinator.traffic
        self.end_rounds = coordinator.end_rounds
        self._coordinator = coordinator
        self._directory = directory
        self._state_digest = ""

    def broadcast_state(self, step: Step, message: Arrays) -> None:
        self._state_digest = compute_checksum(step.id, message)
        self._coordinator.broadcast_state(step, message)

    def sum(self, step: Step, message: Arrays, sample: SiteSample | None = None) -> Arrays:
        if sample:
            return self._coordinator.sum(step, message, sample)
        key = compute_request_digest(self._state_digest, step.id, message)
        entry = Checkpoint(self._directory / key[:2] / f"{key}.safetensors")
        if saved := entry.load():
            totals, metadata = saved
            self.traffic.restore_counts(metadata["traffic"])
            self._coordinator.fix_contributors(metadata["contributors"])
            return totals
        totals = self._coordinator.sum(step, message)
        metadata = {"traffic": vars(self.traffic), "contributors": self._coordinator.contributors}
        self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        entry.save(totals, metadata)
        return totals
