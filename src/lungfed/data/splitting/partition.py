"""Assigning groups of examples to simulated sites. A group is never divided between sites."""

import math
from dataclasses import dataclass

import numpy as np

from lungfed.arrays import Array
from lungfed.data.splitting.split import find_majority_labels
from lungfed.errors import InputError

DOMINANT_FRACTION = 0.8


@dataclass(frozen=True)
class Partition:
    kind: str
    concentration: float = 0.0

    @classmethod
    def parse_text(cls, text: str) -> Partition:
        kind, _, parameter = text.strip().lower().partition(":")
        if kind in ("iid", "skewed", "site") and not parameter:
            return cls(kind)
        try:
            if kind == "dirichlet" and 0 < float(parameter) < math.inf:
                return cls(kind, float(parameter))
        except ValueError:
            pass
        raise InputError(
            f"Unknown partition '{text}'. Use iid, skewed, site, or dirichlet:A with A above 0, "
            "such as dirichlet:0.3."
        )

    def __str__(self) -> str:
        return f"dirichlet:{self.concentration:g}" if self.kind == "dirichlet" else self.kind

    def compute_class_fractions(
        self, class_count: int, site_count: int, rng: np.random.Generator
    ) -> Array:
        """Return the fraction of each class (row) that goes to each site (column)."""
        if self.kind == "dirichlet":
            return rng.dirichlet(np.full(site_count, self.concentration), class_count)
        weights = np.ones((class_count, site_count))
        if self.kind == "skewed":
            # At least one class must be non-dominant, or there would be no skew.
            dominant_count = min(2, class_count - 1)
            weights *= (1 - DOMINANT_FRACTION) / (class_count - dominant_count)
            for i in range(site_count * dominant_count):
                weights[i % class_count, i // dominant_count] = DOMINANT_FRACTION / dominant_count
        return weights / weights.sum(axis=1, keepdims=True)


def assign_sites(
    partition: Partition, labels: Array, groups: Array, splits: Array, site_count: int, seed: int
) -> Array:
    """Return each example's site index. A site has the same label skew in every split."""
    rng = np.random.default_rng([seed, 1])
    fractions = partition.compute_class_fractions(int(labels.max()) + 1, site_count, rng)
    _, first_indices, groups = np.unique(groups, return_index=True, return_inverse=True)
    labels, splits = find_majority_labels(groups, labels), splits[first_indices]
    sites = np.zeros(len(first_indices), np.int64)
    for label, split in np.unique(np.c_[labels, splits], axis=0):
        members = rng.permutation(np.flatnonzero((labels == label) & (splits == split)))
        # Systematic sampling gives each site its fraction of the class, to within one group.
        points = (np.arange(len(members)) + rng.random()) / len(members)
        sites[members] = np.searchsorted(np.cumsum(fractions[label])[:-1], points, side="right")
    return sites[groups]
