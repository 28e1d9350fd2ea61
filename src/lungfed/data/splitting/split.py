"""The 80/10/10 split: by group, stratified by class, and preserving any user-assigned splits."""

from collections.abc import Sequence

import numpy as np

from lungfed.arrays import Array

UNASSIGNED, TRAIN, VALIDATION, TEST = -1, 0, 1, 2
HELD_OUT_FRACTION = 0.1


def assign_splits(
    labels: Array, groups: Array, splits: Array, splits_to_fill: Sequence[int], seed: int
) -> Array:
    """Return each example's split, keeping those that `splits` already assigns.

    Unassigned groups go to `splits_to_fill` or to training. A class with enough groups gets at
    least one in each split. Otherwise all its unassigned groups go to training.
    """
    _, first_indices, groups, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    labels, splits = find_majority_labels(groups, labels), splits[first_indices]
    rng = np.random.default_rng([seed, 0])
    for label in np.unique(labels):
        in_class = labels == label
        target_size = HELD_OUT_FRACTION * sizes[in_class].sum()
        candidates = rng.permutation(np.flatnonzero(in_class & (splits == UNASSIGNED)))
        splits[candidates] = TRAIN
        if len(candidates) <= len(splits_to_fill):
            continue
        for index, split in enumerate(splits_to_fill):
            candidates = candidates[splits[candidates] == TRAIN]
            spare_count = len(candidates) - (len(splits_to_fill) - index)
            deficit = target_size - sizes[in_class & (splits == split)].sum()
            for group in candidates:
                if spare_count and sizes[group] / 2 <= deficit:
                    splits[group] = split
                    deficit -= sizes[group]
                    spare_count -= 1
            if not (splits[in_class] == split).any():
                splits[candidates[sizes[candidates].argmin()]] = split
    return splits[groups]


def find_majority_labels(groups: Array, labels: Array) -> Array:
    """Return the most frequent label in each group. `groups` are indices from 0."""
    counts = np.zeros((groups.max() + 1, labels.max() + 1), np.int32)
    np.add.at(counts, (groups, labels), 1)
    return counts.argmax(axis=1)
