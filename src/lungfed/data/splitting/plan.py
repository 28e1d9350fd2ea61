"""The split plan of a simulation: each example's group, class, split and site."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal, get_args

import numpy as np

from lungfed.arrays import Array
from lungfed.data.manifest import SPLIT_NAMES, Example
from lungfed.data.splitting.groups import find_connected_groups
from lungfed.data.splitting.hashed_split import assign_hashed_splits, hash_patients
from lungfed.data.splitting.partition import assign_sites
from lungfed.data.splitting.sites import SiteArrangement
from lungfed.data.splitting.split import (
    TEST,
    TRAIN,
    UNASSIGNED,
    VALIDATION,
    assign_splits,
    find_majority_labels,
)
from lungfed.data.validation import Problem, make_warnings
from lungfed.errors import InputError
from lungfed.study import Label, Record, normalise_name

SplitMode = Literal["auto", "grouped", "given", "random", "hashed"]

LEFT_OUT = -2
# If removing leakage would drop more of the examples than this, the user's split is rejected.
MAX_LEFT_OUT_FRACTION = 0.25

_KIND_DESCRIPTIONS = {
    "grouped": "Split 80/10/10 by group, within each class.",
    "given": "The data's own split was kept; any split that it lacked was drawn from training.",
    "random": "Split 80/10/10 at random, ignoring groups, which is leaky.",
    "hashed": "Split about 80/10/10 by a hash of each ID; held-out examples stay held out.",
}
_GROUPING_DESCRIPTIONS = {
    "declared": "Groups are the declared patients or groups.",
    "similarity": (
        "No patients were declared, so groups are near-duplicate images. Different images of "
        "one patient can still be in different splits."
    ),
    "both": "Groups are the declared ones, and near-duplicates for the images that have none.",
    "rows": "Not every row names its patient. One that does not is grouped with its copies only.",
}


class SplitSummary(Record):
    kind: Literal["grouped", "given", "random", "hashed"]
    grouped_by: Literal["declared", "similarity", "both", "rows"]
    examples: dict[str, int]
    groups: dict[str, int]  # Empty, like `examples`, if a DP study did not release the counts.
    left_out: int  # Examples dropped from a given split because their group is in a later split.
    leaked: int  # Test examples whose group also has training examples.

    @property
    def leaky(self) -> bool:
        return self.kind == "random" or self.leaked > 0

    @property
    def description(self) -> str:
        return f"{_KIND_DESCRIPTIONS[self.kind]} {_GROUPING_DESCRIPTIONS[self.grouped_by]}"


@dataclass(frozen=True)
class SplitPlan:
    labels: Array
    groups: Array
    splits: Array
    sites: Array
    summary: SplitSummary
    problems: list[Problem]


def check_split(split: str, seeds: Collection[int]) -> None:
    if split not in get_args(SplitMode):
        raise InputError(f"Unknown split '{split}'. Use {', '.join(get_args(SplitMode))}.")
    if min(seeds) < 0:
        raise InputError("The seed must not be negative.")


def find_groups(
    examples: Sequence[Example], digests: Sequence[bytes], similar: Sequence[tuple[int, int]] = ()
) -> Array:
    """Return each example's group index.

    Declared groups are trusted: a pair in `similar` is ignored if both examples declare one.
    """
    keys: list[list[Any]] = [list(example.groups) for example in examples]
    for pair in similar:
        if not all(examples[index].groups for index in pair):
            for index in pair:
                keys[index].append(pair)
    return find_connected_groups(keys, digests)


def make_split_plan(
    examples: Sequence[Example],
    classes: Sequence[Label],
    groups: Array,
    sites: SiteArrangement,
    mode: SplitMode = "auto",
    seed: int = 0,
) -> SplitPlan:
    names = [label.name for label in classes]
    labels = np.array([names.index(example.label) for example in examples])
    assigned = np.array([SPLIT_NAMES.index(e.split) if e.split else UNASSIGNED for e in examples])
    if mode == "hashed":
        return _make_hashed_plan(examples, len(classes), labels, assigned, sites, seed)
    if mode == "given" and (assigned == UNASSIGNED).all():
        raise InputError("--split given needs train and test directories, or a `split` column.")
    if mode in ("grouped", "random"):
        assigned[:] = UNASSIGNED
    units = groups  # All examples of a unit go to the same split.
    if mode == "random":
        units = np.argsort(np.argsort(groups, kind="stable"))
    elif mode == "given":
        units = np.unique(np.c_[groups, assigned], axis=0, return_inverse=True)[1].ravel()

    splits = _find_latest_splits(units, assigned)
    is_left_out = (assigned != UNASSIGNED) & (assigned != splits)
    if is_left_out.mean() > MAX_LEFT_OUT_FRACTION:
        raise InputError(
            f"Your split leaks: {is_left_out.sum():,} examples have a copy, or another of their "
            "patient's, among the validation or test ones. Use --split grouped to split again, or "
            "--split given to keep yours and have the score marked as leaky."
        )
    missing_splits = [split for split in (TEST, VALIDATION) if split not in assigned]
    splits[splits == TRAIN] = UNASSIGNED
    if sites.partition.kind == "site":
        site_indices = _find_site_indices(examples, sites)
        for site in np.unique(site_indices):
            mask = site_indices == site
            splits[mask] = assign_splits(
                labels[mask], units[mask], splits[mask], missing_splits, seed
            )
            splits = _find_latest_splits(units, splits)  # Keep a multi-site patient in one split.
    else:
        splits = assign_splits(labels, units, splits, missing_splits, seed)
        site_indices = assign_sites(sites.partition, labels, units, splits, len(sites.names), seed)
    splits[is_left_out] = LEFT_OUT

    has_group = [bool(example.groups) for example in examples]
    fallback_grouping: Any = "both" if any(has_group) else "similarity"
    if not examples[0].is_grouped_by_similarity:
        fallback_grouping = "rows"
    kind = "random" if mode == "random" else "given" if assigned.max() >= TRAIN else "grouped"
    grouped_by = "declared" if all(has_group) else fallback_grouping
    summary = _summarise_splits(kind, grouped_by, labels, groups, splits, sites)
    problems = make_warnings(
        "Examples with a copy or a patient in a later split are left out",
        [examples[index].name for index in np.flatnonzero(is_left_out).tolist()],
    )
    return SplitPlan(labels, groups, splits, site_indices, summary, problems)


def _make_hashed_plan(
    examples: Sequence[Example],
    class_count: int,
    labels: Array,
    assigned: Array,
    sites: SiteArrangement,
    seed: int,
) -> SplitPlan:
    patients, draws = hash_patients(examples, seed)
    splits = assign_hashed_splits(_find_latest_splits(patients, assigned), draws[patients, 0])
    problems = []
    if sites.partition.kind == "site":
        named_sites = _find_site_indices(examples, sites)
        site_indices = find_majority_labels(patients, named_sites)[patients]
        moved_ids = sorted({e.groups[0] for e in compress(examples, site_indices != named_sites)})
        problems = make_warnings("Patients at several sites are put at one", moved_ids)
    else:
        fractions = sites.partition.compute_class_fractions(
            class_count, len(sites.names), np.random.default_rng([seed, 1])
        )
        edges = fractions.cumsum(axis=1)[find_majority_labels(patients, labels), :-1]
        site_indices = (edges <= draws[:, 1:]).sum(axis=1)[patients]
    summary = _summarise_splits("hashed", "declared", labels, patients, splits, sites)
    return SplitPlan(labels, patients, splits, site_indices, summary, problems)


def _find_site_indices(examples: Sequence[Example], sites: SiteArrangement) -> Array:
    indices = {normalise_name(name): index for index, name in enumerate(sites.names)}
    by_spelling = {site: indices[normalise_name(site or "")] for site in {e.site for e in examples}}
    return np.array([by_spelling[example.site] for example in examples])


def _summarise_splits(
    kind: Any, grouped_by: Any, labels: Array, groups: Array, splits: Array, sites: SiteArrangement
) -> SplitSummary:
    summary = SplitSummary(
        kind=kind,
        grouped_by=grouped_by,
        examples={name: int((splits == split).sum()) for split, name in enumerate(SPLIT_NAMES)},
        groups={name: len(set(groups[splits == split])) for split, name in enumerate(SPLIT_NAMES)},
        left_out=int((splits == LEFT_OUT).sum()),
        leaked=int(np.isin(groups[splits == TEST], groups[splits == TRAIN]).sum()),
    )
    if sites.is_whole_study:
        require_every_split(summary, len(set(labels[splits == TRAIN])))
    return summary


def _find_latest_splits(units: Array, splits: Array) -> Array:
    """Return for each example the latest split (train < validation < test) in its unit."""
    latest = np.full(units.max() + 1, UNASSIGNED)
    np.maximum.at(latest, units, splits)
    return latest[units]


def require_every_split(summary: SplitSummary, training_class_count: int) -> None:
    if all(summary.examples.values()) and training_class_count > 1:
        return
    if summary.kind == "hashed":
        counts = ", ".join(f"{count:,} in {split}" for split, count in summary.groups.items())
        raise InputError(
            "There are too few patients to train two classes and hold some back. With an epsilon, "
            f"each patient is assigned to a split at random, which put {counts}. Noise needs "
            "hundreds of patients: add data, or train without an epsilon."
        )
    raise InputError(
        "There are too few unrelated examples to train two classes and hold some back. Each class "
        "needs at least three patients or distinct examples (at one site, with a `site` column); "
        f"the data has {sum(summary.groups.values()):,} in all."
    )
