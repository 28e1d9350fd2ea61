"""Coarsening a run's metrics, so that they can be shared with its model.

Anyone with the model and a test patient's data can compute that patient's score. A curve with one
point per patient would then reveal the patient's class.
"""

from lungfed.evaluation.metrics import CalibrationBin, ClassMetrics, Metrics

MIN_EXAMPLES_PER_POINT = 10


def coarsen_curves(metrics: Metrics) -> Metrics:
    """Merge the ROC curves' points, and the calibration bins. Scalar metrics are unchanged."""
    per_class = {
        name: class_metrics.model_copy(update={"roc": _thin_roc(class_metrics, metrics.n)})
        for name, class_metrics in metrics.per_class.items()
    }
    calibration = _merge_bins(metrics.calibration)
    return metrics.model_copy(update={"per_class": per_class, "calibration": calibration})


def _thin_roc(class_metrics: ClassMetrics, example_count: int) -> list[tuple[float, float]]:
    points, kept_count = class_metrics.roc[:1], 0
    negative_count = example_count - class_metrics.n
    for false_positive_rate, true_positive_rate in class_metrics.roc[1:]:
        count = round(false_positive_rate * negative_count + true_positive_rate * class_metrics.n)
        if min(count - kept_count, example_count - count) >= MIN_EXAMPLES_PER_POINT:
            points.append((false_positive_rate, true_positive_rate))
            kept_count = count
    return points + class_metrics.roc[-1:]


def _merge_bins(bins: list[CalibrationBin]) -> list[CalibrationBin]:
    groups: list[list[CalibrationBin]] = []
    remaining_count = sum(entry.n for entry in bins)
    for entry in bins:
        last_count = sum(member.n for member in groups[-1]) if groups else 0
        if not groups or min(last_count, remaining_count) >= MIN_EXAMPLES_PER_POINT:
            groups.append([])
        groups[-1].append(entry)
        remaining_count -= entry.n
    return [
        CalibrationBin(
            n=(count := sum(entry.n for entry in group)),
            accuracy=sum(entry.n * entry.accuracy for entry in group) / count,
            confidence=sum(entry.n * entry.confidence for entry in group) / count,
        )
        for group in groups
    ]
