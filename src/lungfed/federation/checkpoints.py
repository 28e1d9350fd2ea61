"""Checkpoints from which an interrupted run resumes. Only their owner can read the files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from lungfed.arrays import Arrays, compute_checksum
from lungfed.errors import InputError
from lungfed.storage import remove_partial_writes, write_atomically

FORMAT_VERSION = 1

_HEADER_KEY = "lungfed-checkpoint"


@dataclass(frozen=True)
class Checkpoint:
    """A file of arrays and JSON metadata, which is always replaced atomically."""

    path: Path

    def save(self, arrays: Arrays, metadata: Mapping[str, Any]) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        remove_partial_writes(self.path.parent)
        arrays = {name: np.asarray(array, order="C") for name, array in arrays.items()}
        metadata_json = json.dumps(metadata)
        header = {
            "format_version": FORMAT_VERSION,
            "notes": metadata_json,
            "sum": compute_checksum(metadata_json, arrays),
        }
        content = safetensors.numpy.save(arrays, {_HEADER_KEY: json.dumps(header)})
        write_atomically(self.path.parent, {self.path.name: content}, private=True)

    def load(self) -> tuple[Arrays, dict[str, Any]] | None:
        if not self.path.exists():
            return None
        try:
            with safe_open(self.path, "numpy") as file:
                header = json.loads(file.metadata()[_HEADER_KEY])
                if header["format_version"] > FORMAT_VERSION:
                    raise InputError(f"{self.path} is from a newer lungfed. Upgrade lungfed.")
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            if header["sum"] != compute_checksum(header["notes"], arrays):
                raise ValueError("checksum")
            return arrays, json.loads(header["notes"])
        except SafetensorError, AttributeError, KeyError, TypeError, ValueError:
            raise InputError(
                f"The checkpoint {self.path} is damaged. Pass --overwrite to start again."
            ) from None


@dataclass(frozen=True)
class SiteStateStore:
    """State that a site keeps between rounds and never sends.

    A round is repeated if the coordinator crashed before it saved its checkpoint. The store
    therefore also keeps the state from before the site's latest round.
    """

    directory: Path

    def load_before_round(self, round_number: int, name: str) -> Arrays:
        files = self._list_earlier_files(name, round_number)
        saved = Checkpoint(files[-1]).load() if files else None
        return saved[0] if saved else {}

    def save_for_round(self, round_number: int, name: str, arrays: Arrays) -> None:
        Checkpoint(self.directory / f"{name}-{round_number:05}.safetensors").save(arrays, {})
        for outdated in self._list_earlier_files(name, round_number)[:-1]:
            outdated.unlink()

    def _list_earlier_files(self, name: str, round_number: int) -> list[Path]:
        files = sorted(self.directory.glob(f"{name}-*.safetensors"))
        return [file for file in files if file.stem < f"{name}-{round_number:05}"]
