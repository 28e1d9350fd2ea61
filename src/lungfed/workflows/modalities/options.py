"""The user's data options, collected once by the public function that receives them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from lungfed.data.tables.clinical import ColumnOptions
from lungfed.extras import require_extra
from lungfed.hyperparameters import refuse_given_options
from lungfed.models.encoders.runtime import Device
from lungfed.models.serialization import is_model_file
from lungfed.storage import StrPath
from lungfed.study import Tiling, validate_options


@dataclass(frozen=True)
class DataOptions:
    """The data options of `lungfed.train`. A modality refuses those that it cannot use."""

    groups: StrPath | None = None
    target: str | None = None
    malignant: Collection[str] = ()
    benign: Collection[str] = ()
    tile_microns: float | None = None
    pixel_microns: float | None = None
    max_tiles: int | None = None
    columns: Collection[str] = ()
    ignore: Collection[str] = ()
    categorical: Collection[str] = ()
    missing: Collection[str] = ()
    order: Sequence[str] = ()
    patient: str | None = None
    encoder: StrPath | None = None
    weights: StrPath | None = None
    device: Device = "auto"

    def __post_init__(self) -> None:
        """Report a missing PyTorch before any data is read."""
        if self.device == "cuda":
            require_extra("torch", "--device cuda")
        if self.weights or (self.encoder and not is_model_file(Path(self.encoder))):
            require_extra("torch", f"The encoder {self.encoder or self.weights}")

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        """Take the fields from `arguments`, a function's `locals()`. Absent ones keep defaults."""
        names = [field.name for field in fields(cls) if field.name in arguments]
        return cls(**{name: arguments[name] for name in names})

    @property
    def column_options(self) -> ColumnOptions:
        return ColumnOptions(
            **{field.name: getattr(self, field.name) for field in fields(ColumnOptions)}
        )

    @property
    def tiling(self) -> Tiling:
        return validate_options(
            Tiling, **{name: getattr(self, name) for name in Tiling.model_fields}
        )

    def refuse_options(self, names: Collection[str], reason: str) -> None:
        """Raise `InputError` if any of the fields `names` is set. `reason` ends the message."""
        values = {"column" if name == "columns" else name: getattr(self, name) for name in names}
        refuse_given_options(values, reason)


@dataclass(frozen=True)
class PredictionOptions(DataOptions):
    organ: str | None = None
    report: StrPath | None = None
    out: StrPath | None = None
