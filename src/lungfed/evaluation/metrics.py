"""Metrics from summed counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import Field

from lungfed.arrays import Array, Arrays
from lungfed.evaluation.confidence_intervals import Estimate, estimate_proportion, estimate_ratio
from lungfed.evaluation.counts import FRACTION_UNIT, compute_placements
from lungfed.study import Record

Interval = tuple[float, float]


class ClassMetrics(Record):
    """One-vs-rest metrics of a class. A metric is None if the test examples leave it undefined."""

    n: int
    precision: float | None
    recall: float | None
    f1: float | None
    accuracy: float
    auc: float | None
    intervals: dict[str, Interval]
    roc: list[tuple[float, float]] = Field(default=[], exclude=True, repr=False)


class CalibrationBin(Record):
    n: int
    confidence: float
    accuracy: float


class Ordinal(Record):
    """Metrics for classes in order of increasing severity."""

    kappa: float | None  # Cohen's kappa with quadratic weights.
    worst_called_mildest: float | None


class Metrics(Record):
    """Test metrics. All but `coverage` and `accuracy_when_ok` ignore abstention.

    They use the most probable class of every readable example.
    """

    n: int
    groups: int
    accuracy: float
    balanced_accuracy: float
    macro_auc: float | None
    coverage: float
    accuracy_when_ok: float | None
    uncertain: int
    unfamiliar: int
    calibration_error: float | None  # With noise, this is None and `calibration` is empty.
    intervals: dict[str, Interval]
    per_class: dict[str, ClassMetrics]
    confusion: list[list[int]]  # True class by predicted class, in the order of `per_class`.
    calibration: list[CalibrationBin]
    ordinal: Ordinal | None = None


def summarise_counts(totals: Arrays, class_names: Sequence[str]) -> Metrics:
    """Compute metrics from the `totals` of `count_predictions` and `sum_auc_variances`."""
    aucs = compute_placements(totals["scores"])[1]
    per_class = {
        name: _compute_class_metrics(totals, i, aucs[i]) for i, name in enumerate(class_names)
    }
    defined_aucs = [entry.auc for entry in per_class.values() if entry.auc is not None]
    bins = [
        CalibrationBin(n=n, accuracy=correct / n, confidence=confidence * FRACTION_UNIT / n)
        for n, correct, confidence in totals["calibration"].tolist()
        if n
    ]
    total_error = sum(entry.n * abs(entry.accuracy - entry.confidence) for entry in bins)
    recalls = [entry.recall or 0 for entry in per_class.values() if entry.n]
    ok_count, n, *_, group_count = totals["coverage"].tolist()
    overall = {
        name: estimate_ratio(totals[name]) for name in ("accuracy", "coverage", "accuracy_when_ok")
    }
    return Metrics(
        n=n,
        groups=group_count,
        balanced_accuracy=float(np.mean(recalls)),
        macro_auc=float(np.mean(defined_aucs)) if defined_aucs else None,
        uncertain=n - ok_count - int(totals["unfamiliar"]),
        unfamiliar=int(totals["unfamiliar"]),
        calibration_error=total_error / n,
        per_class=per_class,
        confusion=totals["confusion"].tolist(),
        calibration=bins,
        **flatten_estimates(overall),
    )


def add_ordinal_metrics(metrics: Metrics) -> Metrics:
    confusion = np.array(metrics.confusion)
    ranks = np.arange(len(confusion))
    weights = np.subtract.outer(ranks, ranks) ** 2
    expected = (weights * np.outer(confusion.sum(axis=1), confusion.sum(axis=0))).sum() / metrics.n
    worst_row = confusion[-1]
    ordinal = Ordinal(
        kappa=1 - (weights * confusion).sum() / expected if expected else None,
        worst_called_mildest=worst_row[0] / worst_row.sum() if worst_row.any() else None,
    )
    return metrics.model_copy(update={"ordinal": ordinal})


def _compute_class_metrics(totals: Arrays, label: int, auc: float) -> ClassMetrics:
    estimates = {
        name: estimate_ratio(totals[name][label]) for name in ("precision", "recall", "f1")
    }
    estimates["accuracy"] = estimate_ratio(totals["class_accuracy"][label])
    negatives, positives = totals["scores"][label].sum(axis=1).tolist()
    estimates["auc"], roc = None, []
    if positives and negatives:
        variance = totals["auc_spread"][label] * FRACTION_UNIT / positives**2
        estimates["auc"] = estimate_proportion(
            auc, variance, totals["recall"][label, -1], positives * negatives
        )
        roc = _compute_roc(totals["scores"][label])
    return ClassMetrics(n=positives, roc=roc, **flatten_estimates(estimates))


def _compute_roc(scores: Array) -> list[tuple[float, float]]:
    descending = scores[:, scores.any(axis=0)][:, ::-1]
    rates = descending.cumsum(axis=1) / descending.sum(axis=1, keepdims=True)
    false_positive_rates, true_positive_rates = rates.tolist()
    return [(0.0, 0.0), *zip(false_positive_rates, true_positive_rates, strict=True)]


def flatten_estimates(estimates: dict[str, Estimate | None]) -> dict[str, Any]:
    values = {name: estimate.value if estimate else None for name, estimate in estimates.items()}
    intervals = {name: (entry.low, entry.high) for name, entry in estimates.items() if entry}
    return values | {"intervals": intervals}
