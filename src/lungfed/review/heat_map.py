"""Malignancy heat maps, computed from the forward pass that classified the image.

A head is linear in features that are spatial means over a window. Applying it to each cell of the
encoder's feature maps therefore gives logits whose mean is the window's logits. This is the class
activation map (Zhou et al. 2016), which equals Grad-CAM for such a head. The heat is the log-odds
of malignancy, computed from the smoothed mean logits of the two heads. As in Grad-CAM, only
positive values are shown, relative to the peak. Unlike in Grad-CAM, a weak peak is not amplified,
so the map of a benign image stays nearly transparent.
"""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lungfed.arrays import Array
from lungfed.data.images.features import FEATURE_UNIT, ImageFeatures
from lungfed.models.image.classifier import Assessment, ImageClassifier, normalise_features

_SMOOTHING_SIGMA = 0.11  # A fraction of the window's side. Unsmoothed cells are too noisy.
_BORDER_WEIGHT = 0.25  # The receptive field of border cells includes padding.
_SATURATION_PEAK_FRACTION = 0.6
_MIN_SATURATION_LOG_ODDS = 7.0  # A probability of 99.9%.
_WINDOW_PX = 56
YELLOW = (255, 221, 0)  # Differs from both H&E stains in brightness as well as in hue.


def compute_heat_axes(classifier: ImageClassifier) -> NDArray[np.float32]:
    """Return the axes on which to project the encoder's feature maps, one row per class."""
    return (classifier.weights.mean(axis=0) / (classifier.scale * FEATURE_UNIT)).astype(np.float32)


def compute_cell_logits(classifier: ImageClassifier, row: Array, cells: Array) -> Array:
    """Return a window's logits by cell, from its features `row` and projected maps `cells`."""
    (rms,) = normalise_features(row[None], classifier.mean, classifier.scale)[1]
    offset = (classifier.weights.mean(axis=0) * (classifier.mean / classifier.scale)).sum(axis=1)
    return (cells - offset) / rms + classifier.bias.mean(axis=0)


def compute_heat_values(
    classifier: ImageClassifier, image: ImageFeatures, assessment: Assessment
) -> Array | None:
    """Return heat values from 0 to 1 over the whole image, or None if they are unavailable.

    If the classes are all malignant or all non-malignant, the heat shows the predicted class.
    """
    if image.display is None or image.display.cells is None or image.quality_issue:
        return None
    is_target = classifier.malignant
    if is_target.all() or not is_target.any():
        is_target = np.arange(len(is_target)) == assessment.probabilities.argmax()
    window_indices = np.flatnonzero((image.levels == assessment.level) & ~image.has_quality_issue)
    boxes = image.display.boxes[window_indices]
    width, height = np.rint(_WINDOW_PX / (boxes[0, 2:] - boxes[0, :2])).astype(int)
    heat = np.zeros((height, width))
    for window, (left, top) in zip(window_indices, boxes[:, :2] * (width, height), strict=True):
        logits = compute_cell_logits(classifier, image.windows[window], image.display.cells[window])
        upsample = _make_upsampling_matrix(len(logits))
        smoothed = np.einsum("xj,yjk->yxk", upsample, np.einsum("yi,ijk->yjk", upsample, logits))
        x, y = min(round(left), width - _WINDOW_PX), min(round(top), height - _WINDOW_PX)
        window_heat = heat[y : y + _WINDOW_PX, x : x + _WINDOW_PX]
        target = np.logaddexp.reduce(smoothed[..., is_target], axis=2)
        rest = np.logaddexp.reduce(smoothed[..., ~is_target], axis=2)
        np.maximum(window_heat, target - rest, out=window_heat)
    saturation = max(_SATURATION_PEAK_FRACTION * heat.max(), _MIN_SATURATION_LOG_ODDS)
    return np.minimum(heat / saturation, 1)


def encode_heat_png(heat: Array) -> bytes:
    """Return a single-colour PNG whose opacity is `heat`."""
    image = Image.fromarray(np.rint(heat * 255).astype(np.uint8))
    image.putpalette(YELLOW * 256)
    buffer = io.BytesIO()
    image.save(buffer, "PNG", transparency=bytes(range(256)))
    return buffer.getvalue()


def _make_upsampling_matrix(cell_count: int) -> Array:
    """Return the matrix that smooths `cell_count` cells and upsamples them to `_WINDOW_PX`."""
    pixels, centres = ((np.arange(count) + 0.5) / count for count in (_WINDOW_PX, cell_count))
    weights = np.exp(-0.5 * ((pixels[:, None] - centres) / _SMOOTHING_SIGMA) ** 2)
    weights[:, [0, -1]] *= _BORDER_WEIGHT
    return weights / weights.sum(axis=1, keepdims=True)
