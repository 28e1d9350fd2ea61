"""Each column's distribution, estimated from noisy counts within the study's range for it.

The first sum counts values in intervals of equal width. Each later sum uses intervals of equal
probability under the previous estimate, which refines the estimate for a skewed column.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array, Arrays
from lungfed.data.splitting.split import TRAIN
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import BIN_COUNT
from lungfed.federation.dp_mechanism import make_bounded_terms
from lungfed.federation.step import SumProvider, Terms, compute_unallocated_fraction, define_step
from lungfed.models.tabular.binning import MISSING_BIN, FeatureBinning
from lungfed.privacy.dp.accounting import BudgetAllocation
from lungfed.privacy.dp.clipping import compute_row_weights, project_to_counts
from lungfed.study import Budget

_COLUMN_ALLOCATION = BudgetAllocation(TRAIN, 0.09, 3)
_INTERVAL_COUNT = 6
_SAMPLE_ROW_COUNT = 256


@dataclass(frozen=True)
class ColumnStatistics:
    binning: FeatureBinning
    class_counts: Array  # The number of training patients in each class.
    sample: NDArray[np.float32]  # Synthetic rows with each column's marginal distribution.


@define_step(
    "columns.class_counts", "the number of patients in each class", BudgetAllocation(TRAIN, 0.01)
)
def count_classes(dataset: TableDataset, message: Arrays) -> Terms:
    is_training = dataset.splits == TRAIN
    weights = compute_row_weights(dataset.groups[is_training])
    return make_bounded_terms(
        counts=np.bincount(dataset.labels[is_training], weights, dataset.class_count)
    )


@define_step(
    "columns.column_counts",
    "for each column, the number of patients in each of a few ranges of values",
    _COLUMN_ALLOCATION,
)
def count_column_bins(dataset: TableDataset, message: Arrays) -> Terms:
    train = dataset.select_split(TRAIN)
    bins = FeatureBinning(**message).assign_bins(train.values)
    weights = compute_row_weights(train.groups)
    counts = np.array([np.bincount(column, weights, BIN_COUNT) for column in bins.T])
    return make_bounded_terms(counts=counts / math.sqrt(len(counts)))


STEPS = (count_classes, count_column_bins)
REMAINING_FRACTION = compute_unallocated_fraction(STEPS, TRAIN)


def estimate_columns(
    federation: SumProvider, category_counts: Array, ranges: Array, budget: Budget
) -> ColumnStatistics:
    """Estimate the statistics. `ranges` has a row per column, infinite for a categorical one."""
    noisy_counts = federation.sum(count_classes, {})["counts"]
    patient_count, column_count = max(1.0, noisy_counts.sum()), len(category_counts)
    numeric_columns = np.flatnonzero(category_counts == 0).tolist()
    noise_std = (
        _COLUMN_ALLOCATION.compute_deviation(budget) * math.sqrt(column_count) / patient_count
    )
    edges = np.tile(np.arange(BIN_COUNT - 2, dtype=np.float32), (column_count, 1))
    binning = FeatureBinning(category_counts, edges, ranges, np.zeros(column_count, bool))
    levels = np.linspace(0, 1, _INTERVAL_COUNT + 1)
    cdfs = {
        column: (np.interp(levels, (0, 1), ranges[column]), levels) for column in numeric_columns
    }

    mean_fractions = np.zeros((column_count, BIN_COUNT))
    for _ in range(_COLUMN_ALLOCATION.sum_count):
        knots = {c: np.interp(levels, cdf, values) for c, (values, cdf) in cdfs.items()}
        for column, column_knots in knots.items():
            padding = 0, BIN_COUNT - 1 - _INTERVAL_COUNT
            edges[column] = np.pad(column_knots[1:-1], padding, constant_values=np.inf)
        counts = federation.sum(count_column_bins, vars(binning))["counts"]
        fractions = counts * math.sqrt(column_count) / patient_count
        mean_fractions += fractions / _COLUMN_ALLOCATION.sum_count
        for column, column_knots in knots.items():
            masses = project_to_counts(fractions[column, : _INTERVAL_COUNT + 1], 1)[1:]
            # Shrink towards the previous estimate, more strongly with more noise.
            masses += 2 * noise_std**2 * _INTERVAL_COUNT + 1e-4
            cdfs[column] = column_knots, np.r_[0, masses.cumsum()] / masses.sum()

    sample = np.zeros((_SAMPLE_ROW_COUNT, column_count), np.float32)
    for column in range(column_count):
        if column in cdfs:
            values, cdf = cdfs[column]
            edges[column] = np.interp(np.arange(1, BIN_COUNT - 1) / (BIN_COUNT - 1), cdf, values)
            missing_fraction = mean_fractions[column, MISSING_BIN].clip(0, 1)
            present_count = round(_SAMPLE_ROW_COUNT * (1 - missing_fraction))
            sample[:, column] = np.nan
            sample[:present_count, column] = np.interp(_make_midpoints(present_count), cdf, values)
        else:
            masses = project_to_counts(mean_fractions[column, : category_counts[column] + 1], 1)
            bins = masses.cumsum()[:-1].searchsorted(_make_midpoints(_SAMPLE_ROW_COUNT))
            sample[:, column] = np.where(bins == MISSING_BIN, np.nan, bins - 1)
    return ColumnStatistics(binning, project_to_counts(noisy_counts, patient_count), sample)


def _make_midpoints(count: int) -> Array:
    return (np.arange(count) + 0.5) / max(1, count)
