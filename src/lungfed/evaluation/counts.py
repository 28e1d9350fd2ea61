"""A site's counts over its test examples. Every array can be summed across sites."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array, Arrays
from lungfed.evaluation.confidence_intervals import sum_ratio_moments
from lungfed.models.base import Predictions
from lungfed.privacy.secure_aggregation.fixed_point import Term

# The bound for counts and integer sums. The total of 100 sites' terms fits in 64 bits.
COUNT_BOUND = 2**56
# Each example's fractions are rounded to this unit, so that their sums are exact.
FRACTION_UNIT = 2.0**-24

SCORE_BINS = 4096
# For a real study. A finer bin would hold a single test patient, and reveal their class.
STUDY_SCORE_BINS = 32
CALIBRATION_BINS = 15


@dataclass(frozen=True)
class Outcomes:
    """The labels and predictions of test examples, with one row per example."""

    labels: Array
    groups: Array
    probabilities: Array
    statuses: Array

    @classmethod
    def from_predictions(cls, predictions: Predictions, labels: Any, groups: Any) -> Outcomes:
        group_indices = np.unique(groups, return_inverse=True)[1]
        return cls(np.asarray(labels, np.int64), group_indices, **vars(predictions))

    @classmethod
    def make_empty(cls, class_count: int) -> Outcomes:
        return cls.from_predictions(
            Predictions(np.zeros((0, class_count)), np.zeros(0, str)), [], []
        )

    @classmethod
    def concatenate(cls, sites: Sequence[Outcomes]) -> Outcomes:
        """Concatenate the outcomes of sites that share no group, renumbering the groups."""
        offsets = np.cumsum([0, *(site.groups.max(initial=-1) + 1 for site in sites)])
        columns = (
            vars(replace(site, groups=site.groups + offset)).values()
            for site, offset in zip(sites, offsets, strict=False)
        )
        return cls(*map(np.concatenate, zip(*columns, strict=True)))

    @property
    def one_hot_labels(self) -> NDArray[np.bool_]:
        return self.labels[:, None] == np.arange(self.probabilities.shape[1])

    def select(self, selection: Array) -> Outcomes:
        return Outcomes(*(column[selection] for column in vars(self).values()))

    def sum_by_group(self, values: Array) -> Array:
        totals = np.zeros((self.groups.max(initial=-1) + 1, *values.shape[1:]))
        np.add.at(totals, self.groups, values)
        return totals


def make_integer_term(counts: Array) -> Term:
    return Term(np.asarray(counts, np.int64), COUNT_BOUND)


def quantise_fractions(fractions: Array) -> NDArray[np.int64]:
    return np.rint(fractions / FRACTION_UNIT).astype(np.int64)


def compute_odds_bins(probabilities: Array, bin_count: int) -> NDArray[np.int64]:
    """Return log-odds bin indices. With 4,096 bins, a bin is 0.003 wide near probability 0.5.

    Probabilities near 0 and 1 stay distinguishable.
    """
    with np.errstate(divide="ignore"):
        log_odds = np.log(probabilities) - np.log1p(-np.minimum(probabilities, 1))
    return np.clip((np.arcsinh(log_odds) / 12 + 0.5) * bin_count, 0, bin_count - 1).astype(int)


def count_predictions(outcomes: Outcomes, score_bins: int = SCORE_BINS) -> dict[str, Term]:
    class_count = outcomes.probabilities.shape[1]
    predicted = outcomes.probabilities.argmax(axis=1)
    confidence = outcomes.probabilities.max(axis=1)
    is_positive = outcomes.one_hot_labels
    is_predicted = predicted[:, None] == np.arange(class_count)
    is_correct, is_ok = predicted == outcomes.labels, outcomes.statuses == "ok"
    all_rows = np.ones(len(predicted), bool)

    confusion = np.zeros((class_count, class_count), np.int64)
    np.add.at(confusion, (outcomes.labels, predicted), 1)
    scores = np.zeros((class_count, 2, score_bins), np.int64)  # Negatives, then positives.
    score_indices = compute_odds_bins(outcomes.probabilities, score_bins)
    np.add.at(scores, (np.arange(class_count), is_positive.astype(int), score_indices), 1)
    calibration = np.zeros((CALIBRATION_BINS, 3), np.int64)
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    np.add.at(calibration, bins, np.c_[all_rows, is_correct, quantise_fractions(confidence)])

    def make_ratio_term(successes: Array, trials: Array) -> Term:
        return make_integer_term(
            sum_ratio_moments(outcomes.sum_by_group(successes), outcomes.sum_by_group(trials))
        )

    return {
        "confusion": make_integer_term(confusion),
        "scores": make_integer_term(scores),
        "calibration": make_integer_term(calibration),
        "unfamiliar": make_integer_term((outcomes.statuses == "unfamiliar").sum()),
        "accuracy": make_ratio_term(is_correct, all_rows),
        "coverage": make_ratio_term(is_ok, all_rows),
        "accuracy_when_ok": make_ratio_term(is_correct & is_ok, is_ok),
        "precision": make_ratio_term(is_positive & is_predicted, is_predicted),
        "recall": make_ratio_term(is_positive & is_predicted, is_positive),
        "f1": make_ratio_term(2 * (is_positive & is_predicted), 1 * is_positive + is_predicted),
        "class_accuracy": make_ratio_term(is_positive == is_predicted, all_rows[:, None]),
    }


def compute_placements(scores: Array) -> tuple[Array, Array]:
    """Return the placement values and each class's AUC, from the summed `scores` histograms.

    A bin's placement is the fraction of the opposite side (negatives or positives) that it is
    ordered correctly against. The AUC is the mean placement of either side.
    """
    fractions = scores / np.maximum(scores.sum(axis=2, keepdims=True), 1)
    below = fractions.cumsum(axis=2) - fractions / 2
    placements = np.stack([1 - below[:, 1], below[:, 0]], axis=1)
    return placements, (placements[:, 1] * fractions[:, 1]).sum(axis=1).clip(0, 1)


def sum_auc_variances(outcomes: Outcomes, totals: Arrays) -> dict[str, Term]:
    """Return each AUC's clustered variance (Obuchowski 1997), times its squared positive count."""
    scores = totals["scores"]
    placements, auc = compute_placements(scores)
    counts = np.maximum(scores.sum(axis=2), 1)
    classes, sides = np.arange(len(auc)), outcomes.one_hot_labels.astype(int)
    bins = compute_odds_bins(outcomes.probabilities, scores.shape[2])
    influence = placements[classes, sides, bins] - auc
    quantised = quantise_fractions(influence * counts[:, 1] / counts[classes, sides])
    squares = (outcomes.sum_by_group(quantised) * FRACTION_UNIT) ** 2
    return {"auc_spread": make_integer_term(quantise_fractions(squares).sum(0))}
