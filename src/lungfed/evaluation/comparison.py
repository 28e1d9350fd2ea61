"""A comparison of runs: the schema of `comparison.json`."""

from collections.abc import Sequence
from statistics import fmean, pstdev, stdev
from typing import Literal

import numpy as np

from lungfed.data.splitting.plan import SplitSummary
from lungfed.evaluation.records import RoundRecord, RunRecord
from lungfed.evaluation.robustness import NoiseTest
from lungfed.hyperparameters import BoostingRecipe, FineTuningRecipe, TableRecipe
from lungfed.study import Budget, Guarantee, Record

# The last three are federated too. "fewer" trains on a fraction of the patients, "rarer" on a
# fraction of the last class's patients, and "private" on the hashed split that DP requires.
Arrangement = Literal["federated", "pooled", "alone", "fewer", "rarer", "private"]
REPORTED_ARRANGEMENTS = (
    "federated",
    "pooled",
    "private",
)  # The arrangements whose runs each get a report.

# Training has converged at the first round whose validation accuracy is this close to the best.
CONVERGENCE_TOLERANCE = 0.01
CLASS_METRICS = ("precision", "recall", "f1", "accuracy", "auc")


class ComparisonRow(Record):
    """The results of one method in one arrangement.

    Each metric is the mean over the runs: one per seed, or for "alone" one per seed and site. A
    metric is None if no run defines it.
    """

    method: str
    recipe: FineTuningRecipe | TableRecipe | None
    boosting: BoostingRecipe | None
    arrangement: Arrangement
    partition: str | None  # None for pooled data.
    share: float
    privacy: Guarantee | None = None  # The scores are measured without noise even if this is set.
    runs: list[str]  # The names of the run directories.
    accuracy: float  # On the test images of all sites.
    interval: tuple[float, float]  # The mean of the runs' 95% intervals.
    deviation: float | None  # The standard deviation of the runs' accuracies.
    macro_auc: float | None
    start_accuracy: float | None  # On validation images, at round zero.
    rounds_to_converge: float | None
    site_spread: float | None  # The standard deviation of accuracy on each site's own test images.
    bytes_a_round: float | None  # Sent per round by each participating site.
    bytes_sent: float  # The total over all sites, including testing.
    seconds: float
    per_class: dict[str, dict[str, float | None]]
    class_intervals: dict[str, dict[str, tuple[float, float]]]
    confusion: list[list[int]]  # Summed over the runs.
    kappa: float | None  # This field and the next two are for tables.
    worst_called_mildest: float | None
    importances: dict[str, float]
    curves: list[tuple[RoundRecord, ...]]  # One history per run.
    faults: list[str]

    @property
    def arrangement_label(self) -> str:
        return describe_arrangement(self.arrangement, self.partition, self.share, self.privacy)


class Comparison(Record):
    format_version: Literal[1] = 1
    table: bool
    seeds: list[int]
    sites: int
    split: SplitSummary  # The first run's split, marked as leaky if any run's split is.
    majority_accuracy: float
    rows: list[ComparisonRow]
    noise: list[NoiseTest]
    warnings: list[str]


def describe_arrangement(
    arrangement: Arrangement, partition: str | None, fraction: float, budget: Budget | None
) -> str:
    return {
        "pooled": "pooled",
        "federated": f"{partition}, federated",
        "alone": f"{partition}, a site alone",
        "fewer": f"{partition}, {fraction:.0%} of the patients",
        "rarer": f"{partition}, {fraction:.0%} of the last class",
        "private": f"{partition}, " + (f"epsilon {budget.epsilon:g}" if budget else "no noise"),
    }[arrangement]


def compute_majority_accuracy(record: RunRecord) -> float:
    """Return the test accuracy of always predicting the most frequent training class."""
    site_counts = [site.training_examples for site in record.sites if site.training_examples]
    class_counts = {
        name: sum(counts[name] or 0 for counts in site_counts) for name in record.test.per_class
    }
    return record.test.per_class[max(class_counts, key=class_counts.__getitem__)].n / record.test.n


def summarise_runs(
    method: str,
    arrangement: Arrangement,
    partition: str | None,
    fraction: float,
    runs: dict[str, RunRecord],
) -> ComparisonRow:
    records = list(runs.values())
    tests, tuning = [record.exact_test for record in records], records[0].provenance.tuning
    accuracies = [test.accuracy for test in tests]
    ordinals = [test.ordinal for test in tests if test.ordinal]
    importances = [record.importances or {} for record in records]
    return ComparisonRow(
        method=method,
        recipe=tuning.recipe if tuning else None,
        boosting=tuning.boosting if tuning else None,
        arrangement=arrangement,
        share=fraction,
        privacy=records[0].privacy,
        partition=partition,
        runs=list(runs),
        accuracy=fmean(accuracies),
        interval=_average_intervals([test.intervals for test in tests])["accuracy"],
        deviation=stdev(accuracies) if len(tests) > 1 else None,
        macro_auc=_compute_mean([test.macro_auc for test in tests]),
        start_accuracy=_compute_mean(
            [record.rounds[0].accuracy for record in records if record.rounds]
        ),
        rounds_to_converge=_compute_mean(
            [count_rounds_to_converge(record.rounds) for record in records]
        ),
        site_spread=_compute_mean([_compute_site_spread(record) for record in records]),
        bytes_a_round=_compute_mean([_compute_bytes_per_round(record) for record in records]),
        bytes_sent=fmean(record.traffic.bytes_sent for record in records),
        seconds=fmean(record.training_seconds or 0 for record in records),
        per_class={
            name: {
                metric: _compute_mean([getattr(test.per_class[name], metric) for test in tests])
                for metric in CLASS_METRICS
            }
            for name in tests[0].per_class
        },
        class_intervals={
            name: _average_intervals([test.per_class[name].intervals for test in tests])
            for name in tests[0].per_class
        },
        confusion=np.sum([test.confusion for test in tests], axis=0).tolist(),
        kappa=_compute_mean([ordinal.kappa for ordinal in ordinals]),
        worst_called_mildest=_compute_mean([ordinal.worst_called_mildest for ordinal in ordinals]),
        importances={name: fmean(run[name] for run in importances) for name in importances[0]},
        curves=[record.rounds for record in records if record.rounds],
        faults=[record.fault for record in records if record.fault],
    )


def compute_macro_average(row: ComparisonRow, metric: str) -> float | None:
    return _compute_mean([metrics[metric] for metrics in row.per_class.values()])


def count_rounds_to_converge(history: Sequence[RoundRecord]) -> int | None:
    if not history:
        return 1  # `one-round` has a single round and no history.
    accuracies = {entry.number: entry.accuracy for entry in history if entry.accuracy is not None}
    threshold = max(accuracies.values(), default=0) - CONVERGENCE_TOLERANCE
    return next((number for number, accuracy in accuracies.items() if accuracy >= threshold), None)


def _compute_site_spread(record: RunRecord) -> float | None:
    scores = [site.federated_at_home.accuracy for site in record.sites if site.federated_at_home]
    return pstdev(scores) if len(scores) > 1 else None


def _compute_bytes_per_round(record: RunRecord) -> float | None:
    if len(record.sites) == 1:
        return None
    if not record.rounds:
        return record.traffic.bytes_sent / len(record.sites)
    return _compute_mean([entry.bytes_sent / entry.sites for entry in record.rounds[1:]])


def _average_intervals(
    runs: Sequence[dict[str, tuple[float, float]]],
) -> dict[str, tuple[float, float]]:
    intervals = {
        name: [other[name] for other in runs if name in other] for run in runs for name in run
    }
    return {name: tuple(np.mean(pairs, axis=0)) for name, pairs in intervals.items()}


def _compute_mean(values: Sequence[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None
