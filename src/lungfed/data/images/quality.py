"""Detecting images that no model can assess: tiny, blank, greyscale or blurred ones."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

MIN_SIDE_PX = 32

TINY = f"smaller than {MIN_SIDE_PX} pixels"
BLANK = "blank, or nearly all background"
GREY = "greyscale; the stain's colours are needed"
BLURRED = "too blurred"

_MIN_TISSUE_FRACTION = 0.02
_TISSUE_CONTRAST = 12  # Grey levels from the median.
_MIN_CHROMA = 0.5  # Mean grey levels between green and each channel.
_NOISE_CURVATURE = 3.0  # The mean squared curvature due to rounding and JPEG compression alone.


def find_quality_issue(window: Image.Image) -> str | None:
    if min(window.size) < MIN_SIDE_PX:
        return TINY
    pixels = np.asarray(window)
    green = pixels[..., 1].astype(np.int16)  # Both stains absorb green.
    counts = np.bincount(green[::2, ::2].ravel(), minlength=256)
    median = np.searchsorted(counts.cumsum(), counts.sum() / 2)
    tissue_count = counts[np.abs(np.arange(256) - median) > _TISSUE_CONTRAST].sum()
    if tissue_count < _MIN_TISSUE_FRACTION * counts.sum():
        return BLANK
    if np.abs(pixels[::4, ::4] - green[::4, ::4, None]).mean() < _MIN_CHROMA:
        return GREY
    return BLURRED if _is_blurred(green) else None


def _is_blurred(channel: NDArray[np.int16]) -> bool:
    """Return whether curvature is low relative to slope or contrast, at any exposure.

    The thresholds are about 20% below the values of LC25000's least sharp images.
    """
    lines = np.concatenate([channel[::4, ::2], channel.T[::4, ::2]]).astype(np.float32)
    slope = np.diff(lines)
    curvature = np.square(np.diff(slope)).mean() - _NOISE_CURVATURE
    return bool(curvature < np.maximum(0.62**2 * np.square(slope).mean(), 0.12**2 * lines.var()))
