"""The result records for an image or a slide."""

import math
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from lungfed.models.image.classifier import Assessment, Status
from lungfed.study import Label, Record


class Region(Record):
    """A connected area of tiles that are predicted malignant."""

    label: str
    probability: float  # The tiles' mean probability of malignancy.
    area_mm2: float
    is_focus: bool  # Whether it is large enough to make the slide suspicious.
    shown: tuple[int, ...]  # The displayed box (left, top, width, height), in slide pixels.


class SlideFindings(Record):
    """A slide's measurements. All areas are multiples of the tile area."""

    tile_microns: float
    pixel_microns: float
    grid_px: tuple[int, int]  # The width and height that the overview and the heat map cover.
    tiles: int
    tissue_mm2: float
    area_mm2: dict[str, float]
    not_assessed_mm2: float
    foci: int
    foci_mm2: float
    least_focus_mm2: float
    regions: list[Region]  # Only the largest regions, in descending order of area.
    folder: str | None = None  # The directory that the slide's output files were written to.

    @property
    def scale_bar(self) -> tuple[float, str]:
        """A round length of at most a quarter of the slide's width, as (slide pixels, caption)."""
        max_microns = self.grid_px[0] * self.pixel_microns / 4
        power = 10 ** math.floor(math.log10(max_microns))
        microns = max(k * power for k in (1, 2, 5) if k == 1 or k * power <= max_microns)
        caption = f"{microns / 1000:g} mm" if microns >= 1000 else f"{microns:g} µm"
        return microns / self.pixel_microns, caption


class Result(Record):
    name: str
    status: Status | Literal["pending"]  # Only slides in the web app can be pending.
    label: str | None  # None when unfamiliar or unreadable.
    probabilities: dict[str, float] | None  # None when unreadable.
    reason: str | None = None  # Why the status is not `ok`.
    duplicate_of: str | None = None
    slide: SlideFindings | None = Field(default=None, exclude_if=lambda findings: findings is None)

    @property
    def confidence(self) -> float | None:
        return self.probabilities[self.label] if self.probabilities and self.label else None


def make_unreadable_result(name: str, reason: str) -> Result:
    return Result(name=name, status="unreadable", label=None, probabilities=None, reason=reason)


def make_pending_result(name: str) -> Result:
    return Result(name=name, status="pending", label=None, probabilities=None)


def make_result(name: str, assessment: Assessment, labels: Sequence[Label]) -> Result:
    class_names = [label.name for label in labels]
    is_familiar = assessment.status != "unfamiliar"
    return Result(
        name=name,
        status=assessment.status,
        label=class_names[assessment.probabilities.argmax()] if is_familiar else None,
        probabilities=dict(zip(class_names, assessment.probabilities.tolist(), strict=True)),
        reason=assessment.reason,
    )
