"""Aggregation of tile results into one result for the slide.

The result depends on connected area, because at a false-positive rate of 1% per tile, every slide
has some isolated positive tiles.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from lungfed.arrays import Array
from lungfed.models.image.classifier import (
    LOW_CONFIDENCE,
    SUBTYPE_UNCERTAIN,
    Assessment,
    ImageClassifier,
)

NO_TISSUE = "no tissue was found"
MOSTLY_UNASSESSED = "most of its tissue is blurred, or unlike what the model was trained on"
DOUBTFUL_AREA = "part of its tissue is doubtful, or could not be assessed"

_TILE_FALSE_POSITIVE_RATE = 0.01
_MAX_FALSE_FOCUS_RATE = 0.02  # Per slide, assuming that false-positive tiles are independent.
# By tile count: the number of shapes that edge-connected tiles can form.
_POLYOMINO_COUNTS = {2: 2, 3: 6, 4: 19, 5: 63, 6: 216}
# Limits on a benign slide's doubtful tiles: in total, and in one connected area.
_MAX_DOUBTFUL_FRACTION = 0.25
_DOUBTFUL_AREA_FRACTION, _DOUBTFUL_AREA_TILE_RANGE = 0.02, (8, 80)


@dataclass(frozen=True)
class TileMap:
    """The predictions for the tiles of a slide that contain tissue."""

    shape: tuple[int, int]
    positions: Array  # Each tile's row and column in the grid.
    probabilities: Array
    is_assessed: NDArray[np.bool_]  # By tile: familiar, and without a quality issue.
    classifier: ImageClassifier
    is_benign_class: NDArray[np.bool_]  # By class. A class may be neither benign nor malignant.

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def malignancy(self) -> Array:
        return self.probabilities[:, self.classifier.malignant].sum(axis=1) * self.is_assessed

    @cached_property
    def is_confident(self) -> NDArray[np.bool_]:
        return self.is_assessed & (self.probabilities.max(axis=1) >= self.classifier.min_confidence)

    @cached_property
    def min_focus_tiles(self) -> int:
        """The smallest connected tile count that false positives are unlikely to reach here."""
        rates = {
            size: len(self) * shape_count * _TILE_FALSE_POSITIVE_RATE**size
            for size, shape_count in _POLYOMINO_COUNTS.items()
        }
        return min(len(self), next(size for size in rates if rates[size] <= _MAX_FALSE_FOCUS_RATE))

    @cached_property
    def suspicious_areas(self) -> list[Array]:
        """The connected areas with a malignancy of at least 0.5, largest first."""
        areas = self.find_connected_tiles(self.malignancy >= 0.5)
        return sorted(areas, key=lambda area: (-len(area), -self.malignancy[area].sum()))

    @property
    def foci(self) -> list[Array]:
        return [area for area in self.suspicious_areas if len(area) >= self.min_focus_tiles]

    def arrange_on_grid(self, values: Array) -> Array:
        """Return the per-tile `values` as a grid, with zero where there is no tissue."""
        grid = np.zeros(self.shape + values.shape[1:], values.dtype)
        grid[*self.positions.T] = values
        return grid

    def find_connected_tiles(self, mask: NDArray[np.bool_]) -> list[Array]:
        """Return the tile indices of each connected area of `mask`."""
        if not mask.any():
            return []
        area_labels = ndimage.label(self.arrange_on_grid(mask))[0][*self.positions.T]
        return [area for (area,) in ndimage.value_indices(area_labels, ignore_value=0).values()]


def aggregate_tile_results(tiles: TileMap) -> Assessment:
    class_count, min_confidence = tiles.probabilities.shape[1], tiles.classifier.min_confidence
    is_mostly_assessed = tiles.is_assessed.sum() > len(tiles) / 2
    if foci := tiles.foci:
        prediction = tiles.probabilities[np.concatenate(foci)].mean(axis=0)
        if not is_mostly_assessed:
            return Assessment("uncertain", prediction, 0, MOSTLY_UNASSESSED)
        if prediction.max() >= min_confidence:
            return Assessment("ok", prediction, 0)
        is_malignant = prediction[tiles.classifier.malignant].sum() >= min_confidence
        reason = SUBTYPE_UNCERTAIN if is_malignant else LOW_CONFIDENCE
        return Assessment("uncertain", prediction, 0, reason)
    is_negative = tiles.is_assessed & (tiles.malignancy < 0.5)
    if not is_mostly_assessed or not is_negative.any():
        reason = MOSTLY_UNASSESSED if len(tiles) else NO_TISSUE
        return Assessment("unfamiliar", np.full(class_count, 1 / class_count), 0, reason)
    prediction = tiles.probabilities[is_negative].mean(axis=0)
    benign_probabilities = tiles.probabilities[:, tiles.is_benign_class].sum(axis=1)
    is_doubtful = ~tiles.is_assessed | (benign_probabilities < min_confidence)
    if is_doubtful.mean() > _MAX_DOUBTFUL_FRACTION or _has_large_area(tiles, is_doubtful):
        return Assessment("uncertain", prediction, 0, DOUBTFUL_AREA)
    return Assessment("ok", prediction, 0)


def _has_large_area(tiles: TileMap, mask: NDArray[np.bool_]) -> bool:
    """Return whether `mask` has a connected area large enough to be a tumour of unknown type."""
    min_tile_count = np.clip(_DOUBTFUL_AREA_FRACTION * len(tiles), *_DOUBTFUL_AREA_TILE_RANGE)
    return any(len(area) >= min_tile_count for area in tiles.find_connected_tiles(mask))
