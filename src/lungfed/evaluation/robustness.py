"""The accuracy that a tabular classifier loses when its numeric inputs have measurement error.

It follows the severity paper's eq. 7, with the grades of its figure 6. Only a simulation runs it.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lungfed.arrays import Array
from lungfed.data.splitting.split import TEST, TRAIN
from lungfed.data.tables.dataset import TableDataset
from lungfed.study import Record

if TYPE_CHECKING:
    from lungfed.models.tabular.tabular_classifier import TabularClassifier

NOISE_DEVIATIONS = 0.25  # Times each column's standard deviation.

_DRAW_COUNT = 10
_MAX_DROP_BY_GRADE = {"very high": 0.02, "high": 0.03, "moderate": 0.04, "low": math.inf}


class NoiseTest(Record):
    method: str
    drop: float  # The decrease in accuracy.
    interval: tuple[float, float]
    p_value: float  # For the null hypothesis of no drop, paired by patient.

    @property
    def grade(self) -> str:
        return next(name for name, max_drop in _MAX_DROP_BY_GRADE.items() if self.drop < max_drop)


def measure_accuracy_drops(
    dataset: TableDataset, classifier: TabularClassifier, column_count: int, seed: int
) -> Array:
    """Return each test row's group, and its correctness minus its mean correctness with noise.

    Values after the first `column_count` are image features, and get no noise.
    """
    test, rng = dataset.select_split(TEST), np.random.default_rng([seed, 7])
    deviations = np.ma.masked_invalid(dataset.select_split(TRAIN).values).std(axis=0).filled(0)
    is_numeric = (classifier.binning.categories == 0) & (np.arange(len(deviations)) < column_count)
    noise_scales = NOISE_DEVIATIONS * deviations * is_numeric

    def compute_correctness(noise: Any) -> Array:
        logits = classifier.compute_logits(np.asarray(test.values + noise, np.float32))
        return logits.argmax(axis=1) == test.labels

    noisy = [
        compute_correctness(rng.normal(0, noise_scales, test.values.shape))
        for _ in range(_DRAW_COUNT)
    ]
    return np.c_[test.groups, compute_correctness(0) - np.mean(noisy, axis=0)]


def run_paired_test(method: str, losses: Sequence[Array]) -> NoiseTest:
    """Run a z-test on `losses`, clustered by patient across all their rows and seeds."""
    groups, drops = np.concatenate(losses).T
    drop = float(drops.mean())
    std_error = math.sqrt((np.bincount(groups.astype(int), drops - drop) ** 2).sum()) / len(drops)
    return NoiseTest(
        method=method,
        drop=drop,
        interval=(drop - 1.96 * std_error, drop + 1.96 * std_error),
        p_value=math.erfc(abs(drop) / std_error / math.sqrt(2)) if std_error else float(not drop),
    )
