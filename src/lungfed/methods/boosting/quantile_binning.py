"""Each column's bin edges and range over all sites' training rows, computed only from counts.

Float32 values map to integer keys with the same order. Each sum determines four more bits of every
quantile's key, by counting the values below 15 candidates, so eight sums give exact quantiles. The
minimum and maximum are computed over patients, and exclude the four most extreme at each end. All
results are rounded before they are stored.
"""

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array, Arrays
from lungfed.data.splitting.split import TRAIN
from lungfed.data.tables.coarse_values import compute_patient_extremes, round_to_grid, widen_range
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import BIN_COUNT
from lungfed.federation.step import Federation, Step, Terms, define_step
from lungfed.models.tabular.binning import FeatureBinning
from lungfed.privacy.secure_aggregation.fixed_point import Term
from lungfed.study import MIN_STORED_PATIENTS

# What each of a column's searches counts: rows, per-patient minima, or per-patient maxima.
_ROWS, _MINIMA, _MAXIMA = range(3)
_SEARCHES = np.array([_MINIMA, *[_ROWS] * (BIN_COUNT - 2), _MAXIMA])

_BITS_PER_SUM = 4
_COUNT_BOUND = 2**24  # The total of 100 sites' counts fits in 32 bits.
_SIGN_BIT = np.uint32(1 << 31)


@define_step(
    "quantiles.census", "the number of rows in each class, and of filled cells in each column"
)
def count_rows(dataset: TableDataset, message: Arrays) -> Terms:
    counts = np.bincount(dataset.labels[dataset.splits == TRAIN], minlength=dataset.class_count)
    known = np.array([len(keys[_ROWS]) for keys in _get_sorted_keys(dataset)])
    return {"counts": Term(counts, _COUNT_BOUND, 32), "known": Term(known, _COUNT_BOUND, 32)}


@define_step(
    "quantiles.count_below", "for each column, the number of values below given thresholds"
)
def count_below(dataset: TableDataset, message: Arrays) -> Terms:
    columns = _get_sorted_keys(dataset)
    candidates = _make_candidates(message["found"], int(message["shift"]))
    below = np.zeros(candidates.shape, np.int64)
    for index, column in enumerate(message["columns"]):
        for search, keys in enumerate(columns[column]):
            selected = message["searches"] == search
            # Maxima are counted from the top, as a negative rank, so no patient total is needed.
            offset = len(keys) * (search == _MAXIMA)
            below[index, selected] = keys.searchsorted(candidates[index, selected]) - offset
    return {"below": Term(below, _COUNT_BOUND, 32)}


def fit_binning(federation: Federation, category_counts: Array) -> tuple[FeatureBinning, Array]:
    """Return the binning and the class counts. `category_counts` is 0 for a numeric column."""
    totals = federation.sum(count_rows, {})
    edges = np.tile(np.arange(BIN_COUNT - 2, dtype=np.float32), (len(category_counts), 1))
    limits = np.tile([-np.inf, np.inf], (len(category_counts), 1))
    columns = np.flatnonzero((category_counts == 0) & (totals["known"] > 0))
    if len(columns):
        ranks = (totals["known"][columns, None] - 1) * np.arange(BIN_COUNT) // (BIN_COUNT - 1)
        ranks[:, [0, -1]] = MIN_STORED_PATIENTS - 1, -MIN_STORED_PATIENTS
        prefixes = np.zeros(ranks.shape, np.uint32)
        for shift in range(32 - _BITS_PER_SUM, -1, -_BITS_PER_SUM):
            message = {"columns": columns, "found": prefixes, "shift": np.array(shift)}
            below = federation.sum(count_below, message | {"searches": _SEARCHES})["below"]
            prefixes |= (below <= ranks[..., None]).sum(axis=2).astype(np.uint32) << shift
        quantiles = np.where(prefixes & _SIGN_BIT, prefixes ^ _SIGN_BIT, ~prefixes).view(np.float32)
        for column, values in zip(columns, quantiles, strict=True):
            if np.isfinite(values).all():  # An extreme is NaN if too few patients have a value.
                lowest, highest = sorted(values[[0, -1]].tolist())
                edges[column] = round_to_grid(values[1:-1].clip(lowest, highest), lowest, highest)
                limits[column] = widen_range(lowest, highest)
    complete = totals["known"] == totals["counts"].sum()
    return FeatureBinning(category_counts, edges, limits, complete), totals["counts"]


def list_steps(column_count: int) -> list[Step[TableDataset]]:
    value_count = column_count * BIN_COUNT * (2**_BITS_PER_SUM - 1)
    return [count_rows, count_below.with_limits(32 // _BITS_PER_SUM, value_count)]


def compute_log_prior(counts: Array) -> Array:
    """Return the log prior, smoothed so that it is finite for a class whose count is 0."""
    return np.log((counts + 0.5) / (counts + 0.5).sum())


def _make_candidates(prefixes: Array, shift: int) -> Array:
    return prefixes[..., None] | np.arange(1, 1 << _BITS_PER_SUM, dtype=np.uint32) << shift


def _get_sorted_keys(dataset: TableDataset) -> list[list[Array]]:
    """Return the sorted keys of the non-missing training values, by column and search type."""
    if __name__ not in dataset.derived:
        dataset.derived.clear()
        is_training = dataset.splits == TRAIN
        patient_ids = dataset.groups[is_training]
        has_one_row_each = len(np.unique(patient_ids)) == len(patient_ids)

        def list_keys(column: NDArray[np.float32]) -> list[Array]:
            keys = _convert_to_keys(np.sort(column[~np.isnan(column)]))
            if has_one_row_each:
                return [keys] * 3
            return [keys, *map(_convert_to_keys, compute_patient_extremes(column, patient_ids))]

        columns = np.ascontiguousarray(dataset.values[is_training].T) + np.float32(0)
        dataset.derived[__name__] = list(map(list_keys, columns))
    return dataset.derived[__name__]


def _convert_to_keys(values: NDArray[np.float32]) -> NDArray[np.uint32]:
    bits = values.view(np.uint32)
    return np.where(bits & _SIGN_BIT, ~bits, bits | _SIGN_BIT)
