"""Each column's bin edges and accepted range, fitted to the training values."""

from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.data.tables.schema import BIN_COUNT

MISSING_BIN = 0


@dataclass(frozen=True)
class FeatureBinning:
    categories: Array  # By column: the category count, including `other`; 0 if numeric.
    edges: NDArray[np.float32]  # By column: upper bin edges, except for the first and last bins.
    limits: Array  # By column: the minimum and maximum accepted values.
    complete: NDArray[np.bool_]  # By column: whether no training value was missing.

    def assign_bins(self, values: NDArray[np.float32]) -> NDArray[np.uint8]:
        expected_shape = values.shape[1], BIN_COUNT - 2
        if self.edges.shape != expected_shape:  # The compiled kernel has no bounds checks.
            raise ValueError(f"edges has the shape {self.edges.shape}; expected {expected_shape}.")
        padded = np.pad(self.edges, [(0, 0), (0, 1)], constant_values=np.inf)
        bins = np.empty(values.shape, np.uint8)
        _fill_bins(bins, np.ascontiguousarray(values), padded)
        return bins

    def find_out_of_range(self, values: Array) -> NDArray[np.bool_]:
        return (values < self.limits[:, 0]) | (values > self.limits[:, 1])

    def find_unseen(self, values: Array) -> NDArray[np.bool_]:
        """Return a mask of rare categories, and of missing values in `complete` columns."""
        is_other = (self.categories > 0) & (values == self.categories - 1)
        return is_other | (np.isnan(values) & self.complete)


@numba.njit(cache=True, nogil=True)
def _fill_bins(bins: Any, values: NDArray[np.float32], edges: NDArray[np.float32]) -> None:
    for row in range(len(values)):
        for column in range(values.shape[1]):
            value, edges_below = values[row, column], 0
            for edge in range(BIN_COUNT - 1):  # A vectorised scan is faster than a binary search.
                edges_below += edges[column, edge] < value
            bins[row, column] = MISSING_BIN if value != value else edges_below + 1
