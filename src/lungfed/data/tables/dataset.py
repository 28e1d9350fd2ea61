"""A site's rows of a clinical table."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.data.dataset import SiteDataset
from lungfed.data.images.features import ImageDataset, ImageFeatures


@dataclass(frozen=True)
class TableDataset(SiteDataset):
    class_count: int
    values: NDArray[np.float32]
    labels: Array
    groups: Array
    splits: Array
    # With an `image` column: each row's argument to `features`, or 0 if the row has no image.
    images: Array | None = field(default=None, kw_only=True)
    features: Callable[[int], ImageFeatures] | None = field(default=None, kw_only=True)
    # A cache of values that steps compute from the rows. Steps recompute them after a restart.
    derived: dict[str, Any] = field(default_factory=dict, init=False, compare=False)

    def select_images(self) -> ImageDataset:
        """Return an `ImageDataset` of the rows that have an image."""
        assert self.images is not None and self.features
        columns = self.images, self.labels, self.groups, self.splits
        return ImageDataset(self.class_count, *columns, self.features).select(self.images > 0)
