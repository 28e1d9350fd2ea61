"""Reading regions of a whole slide through OpenSlide.

Only the image pyramid and the geometry metadata are read, never the label or macro image.
Coordinates are full-resolution pixels from the corner of the scanned bounds, as in QuPath.
"""

import json
import math
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from PIL import Image

from lungfed.data.images.decoding import convert_to_srgb
from lungfed.errors import UnreadableImageError
from lungfed.study import PIXEL_MICRONS_RANGE

Box = tuple[float, float, float, float]  # Left, top, width and height.

# A level's downsample may exceed the requested one by this factor: a nominal 4 is often 4.0002.
_LEVEL_TOLERANCE = 1.02
_TIMEOUT_SECONDS = 120
_DAMAGED_MESSAGE = "the slide is damaged, or is in a format that OpenSlide cannot read"
_MICRONS_PER_UNIT = {"centimeter": 10_000, "inch": 25_400}


@dataclass(frozen=True, eq=False)
class Slide:
    path: Path
    origin: tuple[int, int]  # The top left corner of the scanned bounds.
    size: tuple[int, int]
    pixel_microns: tuple[float, float] | None  # A pixel's width and height, if plausible.
    series_uid: str | None  # Shared by the files of one DICOM slide.

    def choose_downsample(self, requested: float) -> float:
        """Return the downsample of the coarsest level that is no coarser than `requested`."""
        with _translate_errors():
            factors = _get_handle(self).level_downsamples
        return max(factor for factor in factors if factor <= max(1, requested) * _LEVEL_TOLERANCE)

    def read(self, box: Box, size: tuple[int, int]) -> Image.Image:
        """Return the region `box` as an sRGB image of `size` pixels. Unscanned areas are white."""
        left, top, width, height = box
        downsample = self.choose_downsample(min(width / size[0], height / size[1]))
        # Align to the level's pixels, because OpenSlide interpolates at fractional offsets.
        location = [
            round(round((start + offset) / downsample) * downsample)
            for start, offset in zip(self.origin, (left, top), strict=True)
        ]
        sides = [max(1, round(side / downsample)) for side in (width, height)]
        with _translate_errors():
            handle = _get_handle(self)
            region = handle.read_region(location, handle.level_downsamples.index(downsample), sides)
        image = Image.new("RGB", region.size, "white")
        image.paste(region, mask=region)
        if image.size != size:
            is_double = image.size == (2 * size[0], 2 * size[1])
            bicubic = Image.Resampling.BICUBIC
            image = image.reduce(2) if is_double else image.resize(size, bicubic, None, 2)
        return convert_to_srgb(image, region.info.get("icc_profile"))


def open_slide(path: Path) -> Slide:
    if not path.is_file():
        raise UnreadableImageError("No such file or directory")
    # -P keeps the user's working directory out of the import path.
    command = [sys.executable, "-P", "-m", "lungfed.data.slides.header", str(path)]
    try:
        header = subprocess.run(command, capture_output=True, check=True, timeout=_TIMEOUT_SECONDS)
    except subprocess.SubprocessError:
        hint = ", or lacks the directory of the same name" * (path.suffix.lower() == ".mrxs")
        raise UnreadableImageError(_DAMAGED_MESSAGE + hint) from None
    (width, height), tags = json.loads(header.stdout)
    defaults = {"x": 0, "y": 0, "width": width, "height": height}
    x, y, width, height = (int(tags.get(f"openslide.bounds-{k}", v)) for k, v in defaults.items())
    series_uid = tags.get("dicom.SeriesInstanceUID")
    return Slide(path, (x, y), (width, height), _read_pixel_microns(tags), series_uid)


@lru_cache(maxsize=4)
def _get_handle(slide: Slide) -> Any:
    """Return an OpenSlide handle. Only a few stay open, because each caches decoded tiles."""
    import openslide

    return openslide.OpenSlide(slide.path)


def close_slides() -> None:
    """Drop the cached handles. Each closes once no reader references it."""
    _get_handle.cache_clear()


@contextmanager
def _translate_errors() -> Iterator[None]:
    """Replace OpenSlide's errors, whose messages can quote a slide's metadata."""
    import openslide

    try:
        yield
    except openslide.OpenSlideError:
        raise UnreadableImageError(_DAMAGED_MESSAGE) from None


def _read_pixel_microns(properties: Mapping[str, str]) -> tuple[float, float] | None:
    def read_axis(axis: str) -> float:
        if stated := properties.get(f"openslide.mpp-{axis}"):
            return float(stated)
        unit = _MICRONS_PER_UNIT.get(properties.get("tiff.ResolutionUnit", ""), math.nan)
        return unit / (float(properties.get(f"tiff.{axis.upper()}Resolution", 0)) or math.nan)

    (low, high), microns = PIXEL_MICRONS_RANGE, (read_axis("x"), read_axis("y"))
    return microns if all(low <= value <= high for value in microns) else None
