"""The best split of each node, from its histograms."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.data.tables.schema import BIN_COUNT
from lungfed.hyperparameters import BoostingRecipe
from lungfed.methods.boosting.histograms import GRADIENT_UNIT, PATIENT_UNIT
from lungfed.models.tabular.binning import MISSING_BIN
from lungfed.models.tabular.boosted_trees import ALL_LEFT, pack_masks
from lungfed.study import MIN_STORED_PATIENTS


@dataclass(frozen=True)
class NodeSplits:
    """The best splits of one tree level. Each array is indexed by node."""

    columns: Array
    masks: NDArray[np.uint64]
    gains: Array
    children: Array  # The totals of the left child's rows, then those of the right child's.


def compute_newton_step(totals: Array, l2: float) -> Array:
    """Return each class's Newton step, from `totals` with the layout of a histogram bin."""
    gradients, hessians = (half[..., :-1] for half in np.split(totals, 2, axis=-1))
    return -gradients / (hessians + l2 / GRADIENT_UNIT)


def find_best_splits(
    histograms: Array,
    candidates: Array,
    is_category: NDArray[np.bool_],
    tree_number: int,
    recipe: BoostingRecipe,
) -> NodeSplits:
    """Return each node's split with the highest gain among the columns in `candidates`.

    A split cuts an ordering of the bins, and sends missing values to either side. Numeric bins keep
    their order. Categories are sorted by the Newton step of one class, which rotates with
    `tree_number`.
    """
    totals, nodes = histograms[:, 0].sum(axis=1), np.arange(len(histograms))
    selected, is_category = histograms[:, candidates], is_category[candidates]
    missing, known = selected[:, :, :1], selected[:, :, 1:]
    order = np.broadcast_to(np.arange(BIN_COUNT - 1), known.shape[:3]).copy()
    if is_category.any():
        steps = compute_newton_step(known[:, is_category], recipe.l2)
        order[:, is_category] = steps[..., tree_number % steps.shape[3]].argsort(
            axis=2, kind="stable"
        )
        known[:, is_category] = np.take_along_axis(
            known[:, is_category], order[:, is_category, :, None], axis=2
        )
    below = known.cumsum(axis=2)
    left = np.stack([below, below + missing], axis=1)
    right = totals[:, None, None, None] - left

    gains = _compute_leaf_gain(left, recipe.l2) + _compute_leaf_gain(right, recipe.l2)
    gains[~(_is_large_enough(left, recipe) & _is_large_enough(right, recipe))] = -np.inf
    best = np.unravel_index(gains.reshape(len(nodes), -1).argmax(axis=1), gains.shape[1:])
    gain = gains[nodes, *best] - _compute_leaf_gain(totals, recipe.l2)
    missing_left, column, cut = best
    left, is_split = left[nodes, *best], gain > 0

    goes_left = np.zeros((len(nodes), BIN_COUNT), bool)
    goes_left[nodes[:, None], order[nodes, column] + 1] = np.arange(BIN_COUNT - 1) <= cut[:, None]
    # If no training row has a missing value, missing values go to the larger child.
    has_missing = missing[nodes, column, 0, -1] > 0
    goes_left[:, MISSING_BIN] = np.where(
        has_missing, missing_left, 2 * left[:, -1] >= totals[:, -1]
    )
    masks = pack_masks(goes_left)
    left = np.where(is_split[:, None], left, totals)
    return NodeSplits(
        columns=candidates[column] * is_split,
        masks=np.where(is_split, masks, ALL_LEFT),
        gains=np.where(is_split, gain, 0),
        children=np.stack([left, totals - left], axis=1),
    )


def _is_large_enough(totals: Array, recipe: BoostingRecipe) -> NDArray[np.bool_]:
    """Return whether leaves with these `totals` have enough rows and distinct patients."""
    # A patient's total weight is at most 1, so a weight above 4 implies 5 distinct patients.
    patient_weight = totals[..., totals.shape[-1] // 2 - 1] * PATIENT_UNIT
    return (totals[..., -1] >= recipe.min_leaf) & (patient_weight > MIN_STORED_PATIENTS - 1)


def _compute_leaf_gain(totals: Array, l2: float) -> Array:
    """Return the second-order estimate of the loss reduction from a leaf with these `totals`."""
    steps = compute_newton_step(totals, l2)
    return np.einsum("...k,...k->...", steps, totals[..., : steps.shape[-1]]) * -GRADIENT_UNIT / 2
