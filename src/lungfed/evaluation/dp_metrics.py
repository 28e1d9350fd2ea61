"""Test metrics from one noisy sum, in which each patient has a total weight of 1."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lungfed.arrays import Array, Arrays
from lungfed.data.splitting.split import TEST
from lungfed.evaluation.confidence_intervals import Estimate, estimate_noisy_proportion
from lungfed.evaluation.counts import Outcomes, compute_placements
from lungfed.evaluation.metrics import ClassMetrics, Metrics, flatten_estimates
from lungfed.federation.dp_mechanism import make_bounded_terms
from lungfed.federation.step import Terms, count_term_values
from lungfed.privacy.dp.accounting import BudgetAllocation
from lungfed.privacy.dp.clipping import compute_row_weights, project_to_counts
from lungfed.study import Budget

ALLOCATION = BudgetAllocation(TEST, 1)

# Each array's fraction of the budget. Accuracy has its own array, "right", since reading it from
# the confusion matrix would include the noise of every cell.
_BUDGET_FRACTIONS = {"right": 0.4, "statuses": 0.15, "confusion": 0.25, "scores": 0.2}
_SCORE_EDGES = np.array([0.03, 0.12, 0.25, 0.38, 0.52, 0.7, 0.9])
_MAX_AUC_NOISE = 0.1


def summarise_noisy_counts(noisy: Arrays, class_names: Sequence[str], budget: Budget) -> Metrics:
    """Compute metrics from the `noisy` totals of `count_patients`. Intervals include the noise."""
    weights = _compute_array_weights(len(class_names))
    totals = {name: noisy[name] / weight for name, weight in weights.items()}
    deviation = ALLOCATION.compute_deviation(budget)
    noise = {name: deviation / weight for name, weight in weights.items()}
    patient_count = max(1.0, totals["right"].sum())
    incorrect, correct = project_to_counts(totals["right"], patient_count)
    ok_incorrect, ok_correct, uncertain, unfamiliar = project_to_counts(
        totals["statuses"], patient_count
    )
    confusion = np.zeros_like(totals["confusion"])
    is_diagonal = np.eye(len(class_names), dtype=bool)
    confusion[is_diagonal] = project_to_counts(totals["confusion"][is_diagonal], correct)
    confusion[~is_diagonal] = project_to_counts(totals["confusion"][~is_diagonal], incorrect)

    per_class = {
        name: _compute_class_metrics(confusion, index, totals["scores"][index], noise)
        for index, name in enumerate(class_names)
    }
    aucs = [metrics.auc for metrics in per_class.values() if metrics.auc is not None]
    overall = {
        "accuracy": estimate_noisy_proportion(correct, incorrect, noise["right"]),
        "coverage": estimate_noisy_proportion(
            ok_correct + ok_incorrect, uncertain + unfamiliar, noise["statuses"]
        ),
        "accuracy_when_ok": estimate_noisy_proportion(ok_correct, ok_incorrect, noise["statuses"]),
    }
    recalls = [metrics.recall for metrics in per_class.values() if metrics.recall is not None]
    return Metrics(
        n=round(patient_count),
        groups=round(patient_count),
        balanced_accuracy=float(np.mean(recalls)),
        macro_auc=float(np.mean(aucs)) if len(aucs) == len(class_names) else None,
        uncertain=round(uncertain),
        unfamiliar=round(unfamiliar),
        calibration_error=None,
        per_class=per_class,
        confusion=np.rint(confusion).astype(int).tolist(),
        calibration=[],
        **flatten_estimates(overall),
    )


def count_values(class_count: int) -> int:
    """Return the number of values in a site's terms, including the site count."""
    return count_term_values(count_patients(Outcomes.make_empty(class_count))) + 1


def _compute_array_weights(class_count: int) -> dict[str, float]:
    """Return each array's scale. A row adds to one cell of it, or to one per class of `scores`."""
    cells_per_row = {"scores": class_count}
    return {
        name: math.sqrt(fraction / cells_per_row.get(name, 1))
        for name, fraction in _BUDGET_FRACTIONS.items()
    }


def count_patients(outcomes: Outcomes) -> Terms:
    probabilities, labels = outcomes.probabilities, outcomes.labels
    class_count, predicted = probabilities.shape[1], probabilities.argmax(axis=1)
    correct, statuses = (predicted == labels).astype(int), outcomes.statuses
    status_indices = np.select([statuses == "ok", statuses == "uncertain"], [correct, 2], 3)
    score_bins = _SCORE_EDGES.searchsorted(probabilities)
    shapes_and_indices: dict[str, tuple[tuple[int, ...], Any]] = {
        "right": ((2,), (correct,)),
        "statuses": ((4,), (status_indices,)),
        "confusion": ((class_count, class_count), (labels, predicted)),
        "scores": (
            (class_count, 2, len(_SCORE_EDGES) + 1),
            (np.arange(class_count), 1 * outcomes.one_hot_labels, score_bins),
        ),
    }
    counts, row_weights = {}, compute_row_weights(outcomes.groups)
    for name, weight in _compute_array_weights(class_count).items():
        shape, index = shapes_and_indices[name]
        cells = np.ravel_multi_index(index, shape).reshape(len(labels), -1 if len(labels) else 1)
        cell_weights = np.repeat(row_weights * weight, cells.shape[1])
        counts[name] = np.bincount(cells.ravel(), cell_weights, math.prod(shape)).reshape(shape)
    return make_bounded_terms(**counts)


def _compute_class_metrics(
    confusion: Array, label: int, scores: Array, noise: dict[str, float]
) -> ClassMetrics:
    tp = confusion[label, label]  # True positives.
    positives, predicted = confusion[label].sum(), confusion[:, label].sum()
    errors, negatives = positives + predicted - 2 * tp, confusion.sum() - positives
    deviation = noise["confusion"] * math.sqrt(len(confusion) / 2)
    estimates: dict[str, Estimate | None] = {
        "precision": estimate_noisy_proportion(tp, predicted - tp, deviation),
        "recall": estimate_noisy_proportion(tp, positives - tp, deviation),
        "f1": estimate_noisy_proportion(tp, errors / 2, deviation),
        "accuracy": estimate_noisy_proportion(
            confusion.sum() - errors, errors, deviation * math.sqrt(2)
        ),
        "auc": None,
    }
    minority_count = min(positives, negatives)
    if noise["scores"] < _MAX_AUC_NOISE * minority_count:
        histograms = np.stack(
            [project_to_counts(scores[0], negatives), project_to_counts(scores[1], positives)]
        )
        auc = compute_placements(histograms[None])[1][0]
        estimates["auc"] = estimate_noisy_proportion(
            auc * minority_count, (1 - auc) * minority_count, noise["scores"]
        )
    return ClassMetrics(n=round(positives), **flatten_estimates(estimates))
