"""Covering an image of any shape with square windows, without stretching or cropping it.

A photo does not record its magnification, so a large image is covered at several levels. Each
level's windows are half as wide as the previous level's. The model uses the level with the lowest
novelty.
"""

import hashlib
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lungfed.arrays import Array
from lungfed.data.images import quality
from lungfed.data.images.decoding import decode_image, open_image
from lungfed.errors import UnreadableImageError

MAX_ASPECT_RATIO = 32
MAX_WINDOWS_PER_LEVEL = 128
MIN_ZOOMED_SIDE_PX = 512


@dataclass(frozen=True)
class Window:
    image: Image.Image
    level: int  # At level 0, a window spans the image's shorter side.
    quality_issue: str | None
    box: tuple[float, ...] = (0, 0, 1, 1)  # Left, top, right, bottom, as fractions of the image.


@dataclass(frozen=True)
class WindowedImage:
    all_windows: list[Window]
    overview: Image.Image  # The entire image, at the scale of level 0.

    @property
    def windows(self) -> list[Window]:
        """The windows that contain tissue, or the first window if none does."""
        non_blank = [w for w in self.all_windows if w.quality_issue != quality.BLANK]
        return non_blank or self.all_windows[:1]

    @property
    def digest(self) -> bytes:
        """A hash of the pixels, so a copy with other metadata or in another format matches."""
        return hashlib.sha256(b"".join(w.image.tobytes() for w in self.all_windows)).digest()

    @property
    def quality_issue(self) -> str | None:
        """The first window's quality issue if every window has one, and otherwise None."""
        issues = [window.quality_issue for window in self.windows]
        return issues[0] if all(issues) else None

    @property
    def levels(self) -> NDArray[np.int8]:
        return np.array([window.level for window in self.windows], np.int8)

    @property
    def has_quality_issue(self) -> NDArray[np.bool_]:
        return np.array([bool(window.quality_issue) for window in self.windows])


def select_coarsest_windows(levels: Array, has_quality_issue: Array) -> Array:
    """Return the indices of the windows that represent the image in training.

    They are the windows with no quality issue at the lowest level that has any. If every window has
    an issue, they are all those of the lowest level.
    """
    ranks = has_quality_issue * (int(levels.max()) + 1) + levels
    return np.flatnonzero(ranks == ranks.min())


def read_windowed_image(content: bytes, window_px: int) -> WindowedImage:
    image = open_image(content)
    short, long = sorted(image.size)
    is_tiny = short < quality.MIN_SIDE_PX
    if long > MAX_ASPECT_RATIO * short and not is_tiny:
        raise UnreadableImageError(f"over {MAX_ASPECT_RATIO} times as long as it is wide")
    level_count = 1
    while (
        short >> level_count >= MIN_ZOOMED_SIDE_PX
        and 4**level_count * long / short <= MAX_WINDOWS_PER_LEVEL
    ):
        level_count += 1
    return cut_windows(decode_image(image, window_px << (level_count - 1)), level_count, window_px)


def cut_windows(image: Image.Image, level_count: int, window_px: int) -> WindowedImage:
    if min(image.size) < quality.MIN_SIDE_PX:
        scaled = [image.resize((window_px, window_px))]
        windows = [Window(scaled[0], 0, quality.TINY)]
    else:
        scaled = [_scale_to_level(image, level, window_px) for level in range(level_count)]
        windows = [w for i in range(level_count) for w in _cut_level(scaled[i], i, window_px)]
    return WindowedImage(windows, scaled[0])


def _scale_to_level(image: Image.Image, level: int, window_px: int) -> Image.Image:
    # Upscaling blurs, so a small image keeps its size until its quality has been checked.
    side = min(window_px, min(image.size) >> level)
    width, height = (round(length * (side << level) / min(image.size)) for length in image.size)
    return image.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=3)


def _cut_level(scaled: Image.Image, level: int, window_px: int) -> list[Window]:
    side = min(scaled.size) >> level
    windows = []
    for top in _compute_offsets(scaled.height, side):
        for left in _compute_offsets(scaled.width, side):
            box = (left, top, left + side, top + side)
            crop = scaled.crop(box)
            fractions = tuple(np.divide(box, scaled.size * 2).tolist())
            full_size = crop.resize((window_px, window_px), Image.Resampling.BICUBIC)
            windows.append(Window(full_size, level, quality.find_quality_issue(crop), fractions))
    return windows


def _compute_offsets(length: int, side: int) -> list[int]:
    return np.linspace(0, length - side, math.ceil(length / side)).round().astype(int).tolist()
