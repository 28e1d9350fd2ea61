"""Examples that have been split and assigned to sites."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array, compute_checksum
from lungfed.data.dataset import SiteDataset
from lungfed.data.splitting.plan import SplitPlan
from lungfed.data.splitting.sites import SiteArrangement
from lungfed.data.splitting.split import TEST, TRAIN
from lungfed.data.validation import SAME_SPLIT_MESSAGE, Problem


@dataclass(frozen=True)
class PartitionedDataset[D: SiteDataset = Any]:
    all_examples: D  # In input order.
    order: Array  # Indices sorted by content, so no result depends on names or on input order.
    content_digest: str  # A digest of the examples and their classes.
    plan: SplitPlan
    site_masks: dict[str, NDArray[np.bool_]]  # By site name, a mask over `all_examples`.
    partition: str
    problems: list[Problem]

    @cached_property
    def by_site(self) -> dict[str, D]:
        order = self.order
        return {
            name: self.all_examples.select(order[mask[order]])
            for name, mask in self.site_masks.items()
        }

    @property
    def digest(self) -> str:
        """A digest of each example's content, label, group, split and site."""
        examples = self.all_examples
        table = np.c_[examples.labels, examples.groups, examples.splits, *self.site_masks.values()]
        return compute_checksum(self.content_digest, {"table": table[self.order]})

    @property
    def training_examples(self) -> int:
        is_training = self.plan.splits == TRAIN
        return sum(int((mask & is_training).sum()) for mask in self.site_masks.values())

    def count_training_groups(self, site_name: str) -> int:
        mask = self.site_masks[site_name] & (self.plan.splits == TRAIN)
        return len(np.unique(self.all_examples.groups[mask]))

    def pool_sites(self) -> Self:
        return replace(self, site_masks={"pooled": np.ones(len(self.all_examples), bool)})

    def isolate_site(self, site_name: str) -> Self:
        """Return one site's training and validation examples, with all sites' test examples."""
        mask = self.site_masks[site_name] | (self.plan.splits == TEST)
        return replace(self, site_masks={site_name: mask})

    def subsample_groups(self, fraction: float, seed: int, label: int | None = None) -> Self:
        """Keep a random `fraction` of the training groups: of class `label`, or of all classes."""
        examples = self.all_examples
        group_count = examples.groups.max() + 1
        ranks = np.random.default_rng([seed, 6]).permutation(group_count)
        is_dropped = (ranks >= fraction * group_count)[examples.groups]
        is_dropped &= (examples.splits == TRAIN) & (label is None or examples.labels == label)
        site_masks = {name: mask & ~is_dropped for name, mask in self.site_masks.items()}
        return replace(self, site_masks=site_masks)


def partition_dataset[D: SiteDataset](
    examples: D,
    order: Array,
    content_digest: str,
    plan: SplitPlan,
    sites: SiteArrangement,
    problems: list[Problem],
) -> PartitionedDataset[D]:
    site_masks = {name: plan.sites == index for index, name in enumerate(sites.names)}
    problems = [*problems, *sites.problems, *plan.problems]
    if plan.summary.kind == "hashed":
        hashed_phrase = "stay with their own patients, who may be on either side of the split"
        problems = [
            replace(problem, message=problem.message.replace(SAME_SPLIT_MESSAGE, hashed_phrase))
            for problem in problems
        ]
    return PartitionedDataset(
        examples, order, content_digest, plan, site_masks, str(sites.partition), problems
    )
