"""An encoder: a network that maps a square window to features. This module needs no PyTorch."""

from dataclasses import dataclass
from functools import cached_property

from pydantic import Field, JsonValue, PositiveFloat

from lungfed.arrays import Arrays, compute_checksum
from lungfed.study import Record

MAX_FEATURES = 4096


class EncoderSpec(Record):
    origin: str
    licence: str | None
    architecture: str  # A name in timm's registry.
    arguments: dict[str, JsonValue]
    # Layers whose outputs, averaged over the window, are the features. If empty, the features are
    # the network's pooled output.
    taps: tuple[str, ...]
    features: int = Field(gt=0, le=MAX_FEATURES)
    window_px: int = Field(ge=32, le=1024)
    # Every window is recompressed at this quality, so that a site's file compression neither
    # reveals the class nor makes an image unfamiliar.
    jpeg_quality: int = Field(ge=1, le=100)
    mean: tuple[float, float, float]
    std: tuple[PositiveFloat, PositiveFloat, PositiveFloat]


@dataclass(frozen=True)
class Encoder:
    spec: EncoderSpec
    weights: Arrays

    @cached_property
    def digest(self) -> str:
        """A hash of the computation and the weights, excluding `origin` and `licence`."""
        return compute_checksum(
            self.spec.model_dump_json(exclude={"origin", "licence"}), self.weights
        )
