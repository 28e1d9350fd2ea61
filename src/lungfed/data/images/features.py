"""The features that an encoder extracts from images, and a site's dataset of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.data.dataset import SiteDataset
from lungfed.errors import OutOfRangeError

# Features are integer multiples of this unit. Integer sums do not depend on their order, so the
# model does not depend on how the data is partitioned.
FEATURE_UNIT = 2.0**-10
MAX_UNITS = 2**20

# An image's feature rows in training: the original, then one for each of `augmentation.VIEWS`.
PLAIN, NEAR, FAR = range(3)


def quantise_features(features: Array, saturate: bool = False) -> NDArray[np.int32]:
    """Round `features` to integer multiples of `FEATURE_UNIT`, and return the integers.

    A fine-tuned network can output huge features for an unusual image. With `saturate`, they are
    clipped, which gives the image a high novelty score instead of raising `OutOfRangeError`.
    """
    units = np.rint(features / FEATURE_UNIT)
    if saturate:
        units = units.clip(-MAX_UNITS, MAX_UNITS)
    if not np.abs(units).max() <= MAX_UNITS:
        raise OutOfRangeError(
            "The encoder gave a feature that is not finite or lies beyond "
            f"±{MAX_UNITS * FEATURE_UNIT:g}. Check its weights."
        )
    return units.astype(np.int32)


@dataclass(frozen=True)
class DisplayData:
    """The data needed to display an image and its heat map."""

    thumbnail: bytes
    boxes: Array  # Each window's left, top, right and bottom, as fractions of the image.
    cells: Array | None  # By window, row, column and class, if the encoder has feature maps.


@dataclass(frozen=True)
class ImageFeatures:
    digest: bytes
    quality_issue: str | None  # Why no part of the image can be assessed.
    windows: NDArray[np.int32]  # One row per window.
    levels: NDArray[np.int8]
    has_quality_issue: NDArray[np.bool_]
    # `rows` and `signature` are empty unless the features were extracted for training.
    rows: NDArray[np.int32]  # PLAIN, NEAR and FAR.
    signature: bytes  # For finding near-duplicates.
    display: DisplayData | None = None


@dataclass(frozen=True)
class ImageDataset(SiteDataset):
    """Labelled images, whose features stay on disk until they are read."""

    class_count: int
    images: Array  # Each image's argument to `features`.
    labels: Array
    groups: Array
    splits: Array
    features: Callable[[int], ImageFeatures]
    # A cache of values that steps compute from the features. Steps recompute them after a restart.
    derived: dict[str, Any] = field(default_factory=dict, init=False, compare=False)

    def __iter__(self) -> Iterator[tuple[ImageFeatures, int]]:
        return zip(map(self.features, self.images.tolist()), self.labels.tolist(), strict=True)
