"""DP calibration: the temperature at which mean confidence equals accuracy, from noisy sums."""

import math

import numpy as np

from lungfed.arrays import Array, Arrays
from lungfed.data.dataset import SiteDataset
from lungfed.data.splitting.split import HELD_OUT_FRACTION
from lungfed.federation.dp_mechanism import make_bounded_terms
from lungfed.federation.step import Step, SumProvider, Terms
from lungfed.models.image.classifier import log_softmax
from lungfed.privacy.dp.clipping import sum_clipped_means
from lungfed.study import Budget

# Each measured temperature adds to the noise in all of them, so the others are interpolated.
_LOG_TEMPERATURES = np.log([0.25, 0.63, 1.6, 4])
_LOG_CANDIDATES = np.linspace(_LOG_TEMPERATURES[0], _LOG_TEMPERATURES[-1], 61)
_PRIOR_DEVIATION = 0.5  # Of the zero-mean normal prior on the log temperature.
_CLIP_NORM = math.sqrt(len(_LOG_TEMPERATURES))


def choose_temperature(
    federation: SumProvider, step: Step, model: Arrays, training_count: float, budget: Budget
) -> float:
    """Return the temperature at the posterior mean of its log. With much noise, it is near 1.

    `training_count` is the noisy number of training patients.
    """
    assert step.allocation
    deviation = step.allocation.compute_deviation(budget)
    patient_count = training_count * HELD_OUT_FRACTION / (1 - 2 * HELD_OUT_FRACTION)
    overconfidence = federation.sum(step, model)["gaps"] * _CLIP_NORM / patient_count
    variance = (deviation * _CLIP_NORM / patient_count) ** 2 + 0.2 / patient_count + 1e-4
    chi_squared = np.interp(_LOG_CANDIDATES, _LOG_TEMPERATURES, overconfidence) ** 2 / variance
    weights = np.exp(log_softmax(-(chi_squared + (_LOG_CANDIDATES / _PRIOR_DEVIATION) ** 2) / 2))
    return float(np.exp(weights @ _LOG_CANDIDATES))


def sum_overconfidence(logits: Array, dataset: SiteDataset) -> Terms:
    scaled_logits = logits[:, None] / np.exp(_LOG_TEMPERATURES)[:, None]
    confidence = np.exp(log_softmax(scaled_logits).max(axis=2))
    is_correct = logits.argmax(axis=1) == dataset.labels
    return make_bounded_terms(
        gaps=sum_clipped_means(confidence - is_correct[:, None], dataset.groups, _CLIP_NORM)
    )
