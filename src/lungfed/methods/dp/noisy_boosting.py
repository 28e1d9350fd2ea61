"""`mif-gbf` with noise: splits are drawn at random, and one sum per tree gives its leaf values.

Histograms of every column would spend the budget on choosing splits (Maddock et al. 2022). A column
is drawn more often if its earlier splits gained more than noise explains, which spends no budget.
"""

import math
from dataclasses import replace
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array, Arrays
from lungfed.data.splitting.split import TRAIN
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import BIN_COUNT
from lungfed.evaluation.records import RoundRecord
from lungfed.federation.dp_mechanism import make_bounded_terms
from lungfed.federation.step import Federation, Terms, define_step
from lungfed.hyperparameters import BoostingRecipe
from lungfed.methods.boosting.histograms import GRADIENT_UNIT, update_boosting_states
from lungfed.methods.round_timer import RoundTimer
from lungfed.models.tabular.binning import MISSING_BIN
from lungfed.models.tabular.boosted_trees import BoostedTrees, find_node, pack_masks
from lungfed.models.tabular.tabular_classifier import TabularClassifier
from lungfed.privacy.dp.accounting import BudgetAllocation
from lungfed.privacy.dp.clipping import sort_by_patient
from lungfed.progress import Progress, ignore_progress
from lungfed.study import Budget

_CLIP_NORM = 0.9  # The maximum L2 norm of one patient's gradients and row counts.
_COUNT_WEIGHT = 0.25
_LEAF_DEVIATION = 0.3  # The prior standard deviation of a leaf's Newton step.
_SCORE_DECAY = 0.7  # Applied to a column's score at each new split on that column.


def allocate_budget(recipe: BoostingRecipe, fraction: float) -> BudgetAllocation:
    return BudgetAllocation(TRAIN, fraction, recipe.rounds)


@define_step(
    "trees.leaf_sums",
    "for each branch of a decision tree, the number of patients and their total error",
)
def sum_leaf_gradients(dataset: TableDataset, message: Arrays) -> Terms:
    """Return each class's gradient sum and the row count, by leaf of the message's last tree."""
    classifier = TabularClassifier.from_arrays(message)
    trees = classifier.trees
    training, _ = update_boosting_states(
        dataset, replace(classifier, trees=trees.select_trees(slice(-1)))
    )
    if __name__ not in dataset.derived:
        dataset.derived[__name__] = sort_by_patient(dataset.groups[dataset.splits == TRAIN])
    order, ends = dataset.derived[__name__]
    tree = trees.columns[-1].copy(), trees.masks[-1].copy(), trees.depth
    sums = _sum_clipped_by_leaf(training.bins, training.packed, order, ends, *tree)
    return make_bounded_terms(sums=sums)


def fit_trees(
    federation: Federation,
    initial: TabularClassifier,
    sample: NDArray[np.float32],
    recipe: BoostingRecipe,
    budget: Budget,
    fraction: float,
    seed: int,
    progress: Progress = ignore_progress,
) -> tuple[TabularClassifier, tuple[RoundRecord, ...]]:
    """Grow `recipe.rounds` more trees on the logits of `initial`. Splits come from `sample`."""
    (column_count, class_count), bins = initial.shape, initial.binning.assign_bins(sample)
    first_tree = len(initial.trees)
    trees = BoostedTrees.make_empty(initial.trees.base, first_tree + recipe.rounds, recipe.depth)
    if first_tree:
        for name, array in trees.select_trees(slice(first_tree)).to_arrays().items():
            array[:] = getattr(initial.trees, name)
    noise_std = allocate_budget(recipe, fraction).compute_deviation(budget) * _CLIP_NORM
    curvature = (class_count - 1) / class_count**2
    rng = np.random.default_rng([seed, 5])
    scores = np.zeros(column_count)
    timer = RoundTimer(federation.traffic)
    history = [RoundRecord(number=0)]
    for tree in progress(range(first_tree, len(trees)), "Growing trees", recipe.rounds):
        column_weights = np.maximum(scores, 0) + max(np.maximum(scores, 0).mean(), 1e-9)
        for node in range(trees.columns.shape[1]):
            column = rng.choice(column_count, p=column_weights / column_weights.sum())
            trees.columns[tree, node] = column
            is_category = initial.binning.categories[column] > 0
            trees.masks[tree, node] = _draw_split(bins[:, column], is_category, rng)
        classifier = replace(initial, trees=trees.select_trees(slice(tree + 1)))
        totals = federation.sum(sum_leaf_gradients, classifier.to_arrays())
        gradients, row_counts = totals["sums"][:, :-1] * _CLIP_NORM, totals["sums"][:, -1:]
        gradients -= gradients.mean(axis=1, keepdims=True)  # Without noise, they sum to zero.
        row_counts = np.maximum(row_counts * _CLIP_NORM / _COUNT_WEIGHT, 1)
        # The posterior mean of the Newton step, which shrinks noisy leaves with few rows.
        hessians = curvature * row_counts
        penalty = recipe.l2 + (noise_std / _LEAF_DEVIATION) ** 2 / hessians
        trees.leaves[tree] = -recipe.learning_rate * gradients / (hessians + penalty)
        trees.sizes[tree] = np.rint(row_counts[:, 0])
        gains = _compute_gains(gradients, hessians, noise_std)
        trees.gains[tree] = np.maximum(gains, 0)
        for column, gain in zip(trees.columns[tree], gains, strict=True):
            scores[column] = _SCORE_DECAY * scores[column] + (1 - _SCORE_DECAY) * gain
        history.append(timer.record_round(len(history), sites=round(float(totals["sites"]))))
    return replace(initial, trees=trees), tuple(history)


def _draw_split(bins: NDArray[np.uint8], is_category: bool, rng: np.random.Generator) -> np.uint64:
    """Return the mask of bins that go left: the more balanced on `bins` of two random splits."""
    order = np.arange(BIN_COUNT)
    thresholds = rng.choice(bins, 2)[:, None]
    goes_left = rng.random((2, BIN_COUNT)) < 0.5 if is_category else order <= thresholds
    goes_left[:, MISSING_BIN] = rng.random(2) < 0.5
    most_balanced = np.abs(goes_left[:, bins].mean(axis=1) - 0.5).argmin()
    return pack_masks(goes_left)[most_balanced]


def _compute_gains(gradients: Array, hessians: Array, noise_std: float) -> Array:
    """Return each node's chi-squared statistic between its children, minus its null mean."""
    gains, leaf_count = [], 1
    while len(gradients) > 1:
        left, right = hessians[::2], hessians[1::2]
        difference = gradients[::2] * right - gradients[1::2] * left
        variance = leaf_count * noise_std**2 * (left**2 + right**2) + left * right * (left + right)
        gains.append((difference**2 / variance).sum(axis=1) - (gradients.shape[1] - 1))
        gradients, hessians = gradients[::2] + gradients[1::2], left + right
        leaf_count *= 2
    return np.concatenate(gains[::-1])


@numba.njit(cache=True, nogil=True)
def _sum_clipped_by_leaf(
    bins: Any, packed: Any, order: Any, ends: Any, columns: Any, masks: Any, depth: int
) -> Any:
    """Sum clipped patient totals by leaf. `order` and `ends` come from `sort_by_patient`."""
    class_count = packed.shape[1] - 1
    sums = np.zeros((2**depth, class_count + 1))
    patient_sums = np.zeros((2**depth, class_count + 1))
    visited_leaves, start = np.empty(2**depth, np.int64), 0
    for end in ends:
        count = 0
        for i in range(start, end):
            row = order[i]
            leaf = find_node(bins[row], columns, masks, depth) - len(columns)
            if not patient_sums[leaf, class_count]:
                visited_leaves[count], count = leaf, count + 1
            for k in range(class_count):
                patient_sums[leaf, k] += (packed[row, k] >> 32) * GRADIENT_UNIT
            patient_sums[leaf, class_count] += _COUNT_WEIGHT
        start, squared_norm = end, 0.0
        for i in range(count):
            for k in range(class_count + 1):
                squared_norm += patient_sums[visited_leaves[i], k] ** 2
        divisor = max(math.sqrt(squared_norm), _CLIP_NORM)
        for i in range(count):
            for k in range(class_count + 1):
                sums[visited_leaves[i], k] += patient_sums[visited_leaves[i], k] / divisor
                patient_sums[visited_leaves[i], k] = 0
    return sums
