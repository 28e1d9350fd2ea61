"""The site's side of boosting: its rows' gradients, and their totals by node, column and bin.

Each row's gradients are rounded to integers before they are summed. The totals, and therefore the
trees, do not depend on how the rows are partitioned among sites.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.data.splitting.split import TRAIN, VALIDATION
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import BIN_COUNT
from lungfed.models.tabular.boosted_trees import BoostedTrees, find_node
from lungfed.models.tabular.tabular_classifier import TabularClassifier
from lungfed.privacy.dp.clipping import compute_row_weights
from lungfed.threads import CORE_COUNT

GRADIENT_UNIT = PATIENT_UNIT = 2.0**-14
LOSS_UNIT = 2.0**-20

# A gradient and its Hessian are packed into one int64. A sum of this many rows cannot overflow.
_BLOCK_ROWS = 2**16
_THREAD_POOL = ThreadPoolExecutor(CORE_COUNT)
_MIN_ROWS_PER_THREAD = 2**13


class BoostingState:
    """The rows of one split at a site, with their logits under the trees applied so far."""

    def __init__(self, dataset: TableDataset, classifier: TabularClassifier) -> None:
        if classifier.shape[1] != dataset.class_count:  # Numba does not check bounds.
            raise ValueError("The classifier's class count differs from the dataset's.")
        self.bins = classifier.binning.assign_bins(dataset.values)
        self.labels = dataset.labels.astype(np.int64)
        self.logits = classifier.compute_initial_logits(dataset.values)
        # Each int64 packs two values: a class's gradient and Hessian, or in the last column the
        # row's patient weight and a row count of 1.
        self.packed = np.ones((len(dataset), dataset.class_count + 1), np.int64)
        patient_weights = compute_row_weights(dataset.groups) / PATIENT_UNIT
        self.packed[:, -1] += patient_weights.astype(np.int64) << 32
        self.scores = np.zeros(2, np.int64)  # The total loss, and the count of correct rows.

    def apply_trees(self, trees: BoostedTrees) -> None:
        def process_rows(rows: slice) -> Array:
            trees.add_leaf_logits(self.logits[rows], self.bins[rows])
            return _compute_gradients(self.logits[rows], self.labels[rows], self.packed[rows])

        self.scores = self._sum_chunks(process_rows)

    def compute_histograms(self, columns: Any, masks: Any, nodes: Array) -> NDArray[np.int64]:
        """Return histograms by node, column and bin, for `nodes` of one level of a tree.

        `columns` and `masks` define the tree. Each bin holds the totals of each class's gradients,
        the patient weight, each class's Hessians, and the row count. The patient weight is at most
        the number of distinct patients, in units of `PATIENT_UNIT`.
        """
        level, width = int(nodes[0] + 1).bit_length() - 1, self.packed.shape[1]
        if nodes.min() < 0 or nodes.max() >= len(columns):
            raise ValueError(f"Node indices must be between 0 and {len(columns) - 1}.")
        slots = np.full(2 ** (level + 1), -1)
        slots[nodes] = np.arange(len(nodes))
        tree = columns.copy(), masks.copy(), level, slots

        def process_rows(rows: slice) -> Array:
            sums = np.zeros((len(nodes), self.bins.shape[1], BIN_COUNT, width), np.int64)
            _accumulate_histograms(sums, self.bins[rows], self.packed[rows], *tree, (0,) * width)
            return np.concatenate([sums >> 32, sums & 0xFFFFFFFF], axis=3)

        return self._sum_chunks(process_rows)

    def _sum_chunks(self, process_rows: Callable[[slice], Array]) -> Array:
        row_count = len(self.bins)
        if row_count < 2 * _MIN_ROWS_PER_THREAD:
            return process_rows(slice(None))
        chunk_count = 2 * -(-row_count // (2 * _BLOCK_ROWS))
        ends = np.linspace(0, row_count, chunk_count + 1).astype(int)
        chunks = map(slice, ends[:-1], ends[1:], strict=True)
        return sum(_THREAD_POOL.map(process_rows, chunks))  # type: ignore[return-value]


def update_boosting_states(
    dataset: TableDataset, classifier: TabularClassifier
) -> tuple[BoostingState, ...]:
    """Return the cached training and validation states, updated with the `classifier`'s trees."""
    cached, states = dataset.derived.get(__name__, (None, ()))
    applied_count = len(cached.trees) if cached else 0
    applied_trees = classifier.trees.select_trees(slice(applied_count))
    if not (cached and _are_equal(cached, replace(classifier, trees=applied_trees))):
        dataset.derived.clear()
        cached, applied_count = None, 0
        states = tuple(
            BoostingState(dataset.select_split(split), classifier) for split in (TRAIN, VALIDATION)
        )
    if not cached or applied_count < len(classifier.trees):
        for state in states:
            state.apply_trees(classifier.trees.select_trees(slice(applied_count, None)))
    dataset.derived[__name__] = classifier, states
    return states


def _are_equal(first: TabularClassifier, second: TabularClassifier) -> bool:
    return all(
        map(np.array_equal, first.to_arrays().values(), second.to_arrays().values(), strict=False)
    )


@numba.njit(cache=True, nogil=True)
def _compute_gradients(logits: Any, labels: Any, packed: Any) -> Any:
    scores, odds = np.zeros(2, np.int64), np.empty(logits.shape[1])
    for row in range(len(logits)):
        top_class, total = 0, 0.0
        for k in range(1, len(odds)):
            top_class = k if logits[row, k] > logits[row, top_class] else top_class
        for k in range(len(odds)):
            odds[k] = np.exp(logits[row, k] - logits[row, top_class])
            total += odds[k]
        for k in range(len(odds)):
            p = odds[k] / total
            gradient = int(np.rint((p - (k == labels[row])) / GRADIENT_UNIT))
            packed[row, k] = (gradient << 32) + int(np.rint(p * (1 - p) / GRADIENT_UNIT))
        loss = np.log(total) + logits[row, top_class] - logits[row, labels[row]]
        scores[0] += int(loss / LOSS_UNIT)
        scores[1] += top_class == labels[row]
    return scores


@numba.njit(cache=True, nogil=True)
def _accumulate_histograms(
    sums: Any, bins: Any, packed: Any, columns: Any, masks: Any, level: int, slots: Any, width: Any
) -> None:
    """Add `packed` to `sums`. `width` is a tuple, so its length is a compile-time constant."""
    rows, row_slots, count = np.empty(len(bins), np.uint32), np.empty(len(bins), np.uint32), 0
    for row in range(len(bins)):
        node = find_node(bins[row], columns, masks, level)
        rows[count], row_slots[count] = row, slots[node]
        count += slots[node] >= 0
    flat = sums.reshape(-1)
    for i in range(count):
        row, start = rows[i], row_slots[i] * bins.shape[1] * BIN_COUNT
        for column in range(bins.shape[1]):
            offset = np.uint64((start + column * BIN_COUNT + bins[row, column]) * len(width))
            for k in range(len(width)):
                flat[offset + np.uint64(k)] += packed[row, k]
