"""Membership inference: how well simple attacks separate training from held-out patients.

The audit needs the data of both sets, so only a simulation can run it. A stronger attack may do
better.
"""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array, Arrays
from lungfed.data.dataset import SiteDataset
from lungfed.data.splitting.split import TRAIN
from lungfed.evaluation.confidence_intervals import Estimate, estimate_proportion
from lungfed.models.base import Predictor
from lungfed.privacy.dp.clipping import compute_patient_means
from lungfed.study import Record

FALSE_POSITIVE_RATE = 0.05

_MAX_PATIENTS = 2000  # For members, and separately for non-members.
_MAX_EXAMPLES_PER_PATIENT = 8


class Attack(Record):
    name: str
    members: int
    others: int
    auc: Estimate  # 0.5 is chance level.
    found: float  # The true positive rate at `FALSE_POSITIVE_RATE`.


def audit_membership(datasets: Mapping[str, SiteDataset], predictor: Predictor) -> list[Attack]:
    """Run each attack of `predictor` on a sample of the patients in `datasets`."""
    member_scores: list[Arrays] = []
    non_member_scores: list[Arrays] = []
    example_count = sum(len(dataset) for dataset in datasets.values())
    for dataset in datasets.values():
        max_patients = math.ceil(_MAX_PATIENTS * len(dataset) / example_count)
        masks = dataset.splits == TRAIN, dataset.splits > TRAIN
        for site_scores, mask in zip((member_scores, non_member_scores), masks, strict=True):
            if mask.any():
                sample = dataset.select(_sample_examples(dataset.groups, mask, max_patients))
                scores = predictor.compute_membership_scores(sample).items()
                site_scores.append(
                    {name: compute_patient_means(values, sample.groups) for name, values in scores}
                )
    members, non_members = (
        {name: np.concatenate([site[name] for site in site_scores]) for name in member_scores[0]}
        for site_scores in (member_scores, non_member_scores)
    )
    return [_evaluate_attack(name, members[name], non_members[name]) for name in members]


def _sample_examples(groups: Array, mask: NDArray[np.bool_], max_patients: int) -> Array:
    chosen = np.random.default_rng(0).permutation(np.unique(groups[mask]))[:max_patients]
    indices = np.flatnonzero(mask & np.isin(groups, chosen))
    indices = indices[groups[indices].argsort(kind="stable")]
    ranks = np.arange(len(indices)) - groups[indices].searchsorted(groups[indices])
    return indices[ranks < _MAX_EXAMPLES_PER_PATIENT]


def _evaluate_attack(name: str, members: Array, non_members: Array) -> Attack:
    """Evaluate an attack from its scores. The AUC's variance follows DeLong et al. 1988."""
    # The Mann-Whitney kernel: 1 if the member has the higher score, and 0.5 for a tie.
    wins = (np.sign(members[:, None] - non_members) + 1) / 2
    variance = wins.mean(axis=1).var() / len(members)
    variance += wins.mean(axis=0).var() / len(non_members)
    threshold = np.quantile(non_members, 1 - FALSE_POSITIVE_RATE, method="higher")
    return Attack(
        name=name,
        members=len(members),
        others=len(non_members),
        auc=estimate_proportion(wins.mean(), variance, min(wins.shape), wins.size),
        found=(members > threshold).mean(),
    )
