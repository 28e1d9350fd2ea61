"""Boosted trees over binned columns, and exact per-column contributions to a prediction."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.hyperparameters import MAX_DEPTH

ALL_LEFT = np.uint64(2**64 - 1)


@dataclass(frozen=True)
class BoostedTrees:
    """Complete binary trees whose leaves hold one logit per class.

    The children of node n are 2n + 1 and 2n + 2. A node without a split sends all rows left.
    """

    base: Array  # The initial logits, to which the trees add.
    columns: Array  # By tree and node.
    masks: NDArray[np.uint64]  # By tree and node: bit b is set if bin b goes left.
    gains: Array  # By tree and node.
    leaves: Array  # By tree, leaf and class.
    sizes: Array  # By tree and leaf: the number of training rows.

    @classmethod
    def make_empty(cls, base: Array, tree_count: int, depth: int) -> BoostedTrees:
        node_shape, leaf_shape = (tree_count, 2**depth - 1), (tree_count, 2**depth)
        return cls(
            base=base,
            columns=np.zeros(node_shape, np.int64),
            masks=np.full(node_shape, ALL_LEFT),
            gains=np.zeros(node_shape),
            leaves=np.zeros((*leaf_shape, len(base))),
            sizes=np.zeros(leaf_shape, np.int64),
        )

    def __len__(self) -> int:
        return len(self.leaves)

    @property
    def depth(self) -> int:
        return self.columns.shape[1].bit_length()

    def to_arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def is_consistent(self, column_count: int) -> bool:
        """Return whether shapes and dtypes agree, and all columns are below `column_count`."""
        empty = BoostedTrees.make_empty(
            np.zeros(len(self.base)), len(self), min(self.depth, MAX_DEPTH)
        )
        actual, expected = (
            [(a.shape, a.dtype) for a in trees.to_arrays().values()] for trees in (self, empty)
        )
        is_in_range = (self.columns >= 0) & (self.columns < column_count)
        return actual == expected and bool(is_in_range.all())

    def select_trees(self, selection: slice) -> BoostedTrees:
        """Return the trees in `selection` as a view, without copying."""
        arrays = self.columns, self.masks, self.gains, self.leaves, self.sizes
        return BoostedTrees(self.base, *(array[selection] for array in arrays))

    def add_leaf_logits(self, logits: Array, bins: NDArray[np.uint8]) -> None:
        """Add each tree's leaf values to `logits` in place, in tree order. `base` is not added."""
        # A message's arrays are read-only, and Numba would compile again for them, so copy.
        arrays = (array.copy() for array in (self.columns, self.masks, self.leaves))
        _add_leaves(logits, bins, self.depth, *arrays)

    def compute_importances(self, column_count: int) -> Array:
        """Return each column's fraction of the total split gain."""
        gains = np.bincount(self.columns.ravel(), self.gains.ravel(), column_count)
        return gains / (gains.sum() or 1)

    def compute_contributions(self, bins: NDArray[np.uint8], contrasts: Array) -> Array:
        """Return Shapley values by row and column (path-dependent TreeSHAP; Lundberg et al. 2020).

        The explained quantity is the dot product of a row's logits with its row of `contrasts`. A
        row's values sum to the difference between that quantity and its training mean.
        """
        columns, masks, leaves = (a.copy() for a in (self.columns, self.masks, self.leaves))
        result, directions = np.zeros(bins.shape), np.zeros(columns.shape[1], np.int64)
        _add_contributions(
            result, directions, bins, contrasts, columns, masks, leaves, *self._paths
        )
        return result

    @cached_property
    def _paths(self) -> tuple[Array, ...]:
        """TreeSHAP's lookup tables for the path from the root to each leaf.

        nodes, sides: By leaf and level, the node on the path and the branch taken (1 is right).
        slots: By tree, leaf and level, the first level of the path that splits on the same column.
        weights: By tree, leaf, bit mask of the slots at which a row leaves the path, and slot: the
            factor that converts the leaf's value to that slot's Shapley value.
        """
        depth, leaf = self.depth, np.arange(2**self.depth)[:, None]
        level = np.arange(depth)
        nodes, sides = 2**level - 1 + (leaf >> depth - level), leaf >> depth - level - 1 & 1
        in_subtree = np.stack([leaf >> depth - d == leaf.T >> depth - d for d in range(depth + 1)])
        covers = np.einsum("tm,dlm->tld", self.sizes.astype(float), in_subtree)
        ratios = covers[..., 1:] / np.maximum(covers[..., :-1], 1)
        path_columns = self.columns[:, nodes]
        slots = (path_columns[..., None] == path_columns[..., None, :]).argmax(axis=3)
        # A column that repeats on a path is one Shapley player. Unused slots have no effect.
        in_slot = slots[..., None, :] == level[:, None]
        zero_fractions = np.where(in_slot, ratios[..., None, :], 1).prod(3)
        one_fractions = 1 - (leaf >> level & 1)
        differences = one_fractions - zero_fractions[:, :, None]
        # The Shapley weights are integrals of a polynomial, so Gaussian quadrature is exact.
        weights = np.zeros(differences.shape)
        points, point_weights = np.polynomial.legendre.leggauss(depth // 2 + 1)
        for point, point_weight in zip(points, point_weights, strict=True):
            factors = zero_fractions[:, :, None] + (point + 1) / 2 * differences
            for slot in level:
                other_product = np.delete(factors, slot, axis=3).prod(axis=3)
                weights[..., slot] += point_weight / 2 * differences[..., slot] * other_product
        return nodes, sides, slots, weights


def pack_masks(goes_left: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Pack `goes_left`, indexed by node and bin, into one 64-bit mask per node."""
    return np.packbits(goes_left, axis=1, bitorder="little").view("<u8")[:, 0]


@numba.njit(inline="always")
def goes_right(row_bins: NDArray[np.uint8], column: int, mask: np.uint64) -> int:
    return 1 - int(mask >> np.uint64(row_bins[column]) & np.uint64(1))


@numba.njit(inline="always")
def find_node(row_bins: NDArray[np.uint8], columns: Any, masks: Any, depth: int) -> int:
    """Return the node index that `row_bins` reaches in one tree after `depth` levels."""
    node = 0
    for _ in range(depth):
        node = 2 * node + 1 + goes_right(row_bins, columns[node], masks[node])
    return node


@numba.njit(cache=True, nogil=True)
def _add_leaves(logits: Any, bins: Any, depth: int, columns: Any, masks: Any, leaves: Any) -> None:
    for row in range(len(bins)):
        for tree in range(len(leaves)):
            node = find_node(bins[row], columns[tree], masks[tree], depth)
            for k in range(logits.shape[1]):
                logits[row, k] += leaves[tree, node - columns.shape[1], k]


@numba.njit(cache=True, nogil=True)
def _add_contributions(
    result: Any,
    directions: Any,
    bins: Any,
    contrasts: Any,
    columns: Any,
    masks: Any,
    leaves: Any,
    nodes: Any,
    sides: Any,
    slots: Any,
    weights: Any,
) -> None:
    """Add the Shapley values to `result`.

    `directions` is a scratch buffer, because allocating in a kernel slows its compilation.
    """
    for tree in range(len(leaves)):
        for row in range(len(bins)):
            for node in range(len(directions)):
                directions[node] = goes_right(bins[row], columns[tree, node], masks[tree, node])
            for leaf in range(len(nodes)):
                mismatches, value = 0, 0.0
                for level in range(nodes.shape[1]):
                    mismatch = directions[nodes[leaf, level]] ^ sides[leaf, level]
                    mismatches |= mismatch << slots[tree, leaf, level]
                for k in range(contrasts.shape[1]):
                    value += leaves[tree, leaf, k] * contrasts[row, k]
                for level in range(nodes.shape[1]):
                    weight = weights[tree, leaf, mismatches, level]
                    result[row, columns[tree, nodes[leaf, level]]] += value * weight
