"""The first stage of `mif-gbf` with noise: one smooth term for each column, by gradient descent.

A term has few parameters, so it tolerates noise better than a tree's leaves do. The fitted terms
are stored as trees of one column each, and the boosted trees then fit the residuals.
"""

import math
from dataclasses import dataclass
from itertools import batched
from typing import Any

import numba
import numpy as np

from lungfed.arrays import Array, Arrays, compute_checksum
from lungfed.data.splitting.split import TRAIN
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import BIN_COUNT
from lungfed.federation.dp_mechanism import CLIPPED_GRADIENT_DISCLOSURE, make_bounded_terms
from lungfed.federation.step import SumProvider, Terms, define_step
from lungfed.methods.boosting.quantile_binning import compute_log_prior
from lungfed.methods.dp.column_statistics import ColumnStatistics
from lungfed.models.tabular.binning import MISSING_BIN, FeatureBinning
from lungfed.models.tabular.boosted_trees import BoostedTrees, pack_masks
from lungfed.privacy.dp.accounting import BudgetAllocation
from lungfed.privacy.dp.clipping import sort_by_patient
from lungfed.study import Budget

ALLOCATION = BudgetAllocation(TRAIN, 0.5, 20)

_CLIP_NORM = 1.2  # The maximum L2 norm of one patient's gradient.
_MAX_LEARNING_RATE = 6.0
_MOMENTUM = 0.7
# The learning rate is lowered so that one step's noise has at most this standard deviation.
_MAX_STEP_NOISE = 0.055
# A table with few columns is scaled as if it had this variance, which keeps the descent stable.
_MIN_TOTAL_VARIANCE = 4.0
_INTERCEPT_SCALE = 0.3
_LEVEL_COUNT = 14  # A numeric column's term is constant within each of this many quantile ranges.
_NUMERIC_FEATURE_COUNT = 4
_MODEL_ARRAYS = ("columns", "values", "weights", "base")


@dataclass(frozen=True)
class _Basis:
    """The features, each a function of one column's bin. The last is the intercept."""

    columns: Array  # The column index of each feature.
    values: Array  # Indexed by feature and bin.


def count_features(category_counts: Array) -> int:
    return int(np.where(category_counts, category_counts + 1, _NUMERIC_FEATURE_COUNT).sum()) + 1


@define_step("additive.sum_additive_gradients", CLIPPED_GRADIENT_DISCLOSURE)
def sum_additive_gradients(dataset: TableDataset, message: Arrays) -> Terms:
    """Return the loss gradient by feature and class, with each patient's contribution clipped."""
    binning = FeatureBinning(
        *(message[name] for name in ("categories", "edges", "limits", "complete"))
    )
    if (key := compute_checksum(__name__, vars(binning))) not in dataset.derived:
        train = dataset.select_split(TRAIN)
        order, ends = sort_by_patient(train.groups)
        dataset.derived.clear()
        dataset.derived[key] = binning.assign_bins(train.values)[order], train.labels[order], ends
    bins, labels, ends = dataset.derived[key]
    # Copies, so that Numba does not compile again for the read-only arrays of a message.
    model = [message[name].copy() for name in _MODEL_ARRAYS]
    _require_shapes(message, bins.shape[1], dataset.class_count)
    gradients = np.zeros(message["weights"].shape)
    scratch = np.zeros(gradients.shape), np.zeros(dataset.class_count)
    _add_clipped_gradients(gradients, *scratch, bins, labels.astype(np.int64), ends, *model)
    return make_bounded_terms(gradients=gradients)


def fit_additive_trees(
    federation: SumProvider, statistics: ColumnStatistics, depth: int, budget: Budget
) -> BoostedTrees:
    """Fit the terms, and return them as trees of `depth` levels."""
    base = compute_log_prior(statistics.class_counts)
    patient_count = float(statistics.class_counts.sum())
    sample_bins = statistics.binning.assign_bins(statistics.sample)
    bin_fractions = np.array(
        [np.bincount(bins, minlength=BIN_COUNT) / len(bins) for bins in sample_bins.T]
    )
    basis = _build_basis(statistics.binning, bin_fractions)
    noise_std = ALLOCATION.compute_deviation(budget) * _CLIP_NORM / patient_count
    learning_rate = min(_MAX_LEARNING_RATE, _MAX_STEP_NOISE / noise_std)

    weights = velocity = np.zeros((len(basis.columns), len(base)))
    iterates = []
    for step in range(ALLOCATION.sum_count):
        model = {"weights": weights, "base": base, "step": np.array(step)}
        message = vars(statistics.binning) | vars(basis) | model
        totals = federation.sum(sum_additive_gradients, message)
        gradients = totals["gradients"] * _CLIP_NORM / patient_count
        # Without noise, the classes' gradients sum to zero.
        velocity = _MOMENTUM * velocity + gradients - gradients.mean(axis=1, keepdims=True)
        weights = weights - learning_rate * velocity
        iterates.append(weights)
    weights = np.mean(iterates[len(iterates) // 2 :], axis=0)  # Averaging reduces the noise.

    terms = np.zeros((*bin_fractions.shape, len(base)))
    np.add.at(terms, basis.columns[:-1], basis.values[:-1, :, None] * weights[:-1, None])
    base = base + _INTERCEPT_SCALE * weights[-1]
    return _convert_to_trees(base, terms, statistics.binning, bin_fractions * patient_count, depth)


def _group_bins(category_count: int) -> Array:
    """Return each bin's group: 0 for a missing value, otherwise its category or quantile range."""
    bins = np.arange(BIN_COUNT)
    if category_count:
        return np.minimum(bins, category_count)
    return (bins - 1) * _LEVEL_COUNT // (BIN_COUNT - 1) + 1


def _build_basis(binning: FeatureBinning, bin_fractions: Array) -> _Basis:
    """Build the features of every column, each centred to a mean of zero.

    A categorical column has an indicator per category. A numeric column has its rank, the rank's
    distance from the median, its standardised value, and an indicator for a missing value.
    """
    blocks = []
    for category_count, edges, fractions in zip(
        binning.categories, binning.edges, bin_fractions, strict=True
    ):
        groups = _group_bins(category_count)
        if category_count:
            blocks.append(np.eye(category_count + 1)[:, groups])
            continue
        is_known = np.arange(BIN_COUNT) != MISSING_BIN
        rank = (2 * groups - 1) / _LEVEL_COUNT - 1
        upper_edges = np.r_[0, edges, edges[-1]].astype(float)
        value = (np.bincount(groups, upper_edges) / np.bincount(groups))[groups]
        known_fractions = fractions * is_known / (fractions[is_known].sum() or 1)
        value -= value @ known_fractions
        value = (value / (math.sqrt(value**2 @ known_fractions) or math.inf)).clip(-3, 3)
        # A rank's standard deviation is 1 / sqrt(3).
        features = np.array([rank, np.abs(rank), value / math.sqrt(3)]) * is_known
        blocks.append(np.vstack([features, ~is_known]))
    columns = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
    values = np.vstack(blocks)
    values -= (values * bin_fractions[columns]).sum(axis=1, keepdims=True)
    values /= math.sqrt(max((values**2 * bin_fractions[columns]).sum(), _MIN_TOTAL_VARIANCE))
    return _Basis(np.r_[columns, 0], np.vstack([values, np.full(BIN_COUNT, _INTERCEPT_SCALE)]))


def _convert_to_trees(
    base: Array, terms: Array, binning: FeatureBinning, bin_counts: Array, depth: int
) -> BoostedTrees:
    """Convert `terms`, which are logits by column, bin and class, to trees of `depth` levels.

    Each leaf except a tree's last holds one group of bins. The last leaf takes all other bins, and
    its logits are zero.
    """
    last_leaf, class_count = 2**depth - 1, len(base)
    batches = [
        (column, groups, batch)
        for column, groups in enumerate(map(_group_bins, binning.categories))
        for batch in batched(range(groups.max() + 1), last_leaf, strict=False)
    ]
    trees = BoostedTrees.make_empty(base, len(batches), depth)
    node_levels = np.repeat(np.arange(depth), 2 ** np.arange(depth))[:, None]
    curvature = (class_count - 1) / class_count**2
    for tree, (column, groups, batch) in enumerate(batches):
        is_in_batch = np.isin(groups, batch)
        leaf_of_bin = np.where(is_in_batch, groups - batch[0], last_leaf)
        trees.columns[tree] = column
        trees.masks[tree] = pack_masks(leaf_of_bin >> (depth - 1 - node_levels) & 1 == 0)
        trees.leaves[tree, leaf_of_bin[is_in_batch]] = terms[column, is_in_batch]
        leaf_sizes = np.bincount(leaf_of_bin, bin_counts[column], last_leaf + 1)
        trees.sizes[tree] = np.rint(leaf_sizes)
        trees.gains[tree, 0] = curvature * leaf_sizes @ (trees.leaves[tree] ** 2).sum(axis=1)
    return trees


def _require_shapes(message: Arrays, column_count: int, class_count: int) -> None:
    """Validate the model's shapes and column indices, since Numba does not check bounds."""
    columns = message["columns"]
    feature_count = len(columns)
    expected = (
        (feature_count,),
        (feature_count, BIN_COUNT),
        (feature_count, class_count),
        (class_count,),
    )
    shapes = tuple(message[name].shape for name in _MODEL_ARRAYS)
    if shapes != expected or not ((columns >= 0) & (columns < column_count)).all():
        raise ValueError(f"The additive model does not fit a table of {column_count} columns.")


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _add_clipped_gradients(
    total: Any,
    gradient: Any,
    errors: Any,
    bins: Any,
    labels: Any,
    ends: Any,
    columns: Any,
    values: Any,
    weights: Any,
    base: Any,
) -> None:
    """Add each patient's clipped gradient to `total`.

    Rows are sorted by patient, and `ends` holds each patient's end index. `gradient` and `errors`
    are scratch space. A non-finite gradient is skipped, since raising an error would reveal it.
    """
    feature_count, class_count = weights.shape
    start = 0
    for end in ends:
        for row in range(start, end):
            max_logit, normaliser = -math.inf, 0.0
            for k in range(class_count):
                logit = base[k]
                for feature in range(feature_count):
                    logit += values[feature, bins[row, columns[feature]]] * weights[feature, k]
                errors[k], max_logit = logit, max(max_logit, logit)
            for k in range(class_count):
                errors[k] = math.exp(errors[k] - max_logit)
                normaliser += errors[k]
            for k in range(class_count):
                error = errors[k] / normaliser - (labels[row] == k)
                for feature in range(feature_count):
                    gradient[feature, k] += values[feature, bins[row, columns[feature]]] * error
        start, squared_norm = end, 0.0
        for feature in range(feature_count):
            for k in range(class_count):
                squared_norm += gradient[feature, k] ** 2
        divisor = max(math.sqrt(squared_norm), _CLIP_NORM)
        for feature in range(feature_count):
            for k in range(class_count):
                if math.isfinite(squared_norm):
                    total[feature, k] += gradient[feature, k] / divisor
                gradient[feature, k] = 0
