"""Site attention with noise: each site scores itself once, halfway through training.

A site's score sets the weight of all its patients' gradients, so the site adds the full noise to
the score itself. Neither the score nor the weight leaves the site.
"""

import math
from typing import Any

import numpy as np

from lungfed.arrays import Array, Arrays
from lungfed.data.splitting.split import VALIDATION
from lungfed.federation.dp_mechanism import make_bounded_terms
from lungfed.federation.step import SiteSample, SumProvider, Terms, define_step
from lungfed.methods.dp.gradient_descent import PatientLearner
from lungfed.methods.neural.local_training import compute_validation_logits
from lungfed.methods.neural.site_attention import compute_site_score
from lungfed.models.image.classifier import log_softmax
from lungfed.privacy.dp import noise
from lungfed.privacy.dp.accounting import BudgetAllocation
from lungfed.privacy.dp.clipping import sum_clipped_means

_MAX_LOSS = 3.0


@define_step(
    "attention.mean_loss",
    "the number of validation patients, and the model's total error on them",
    BudgetAllocation(VALIDATION, 0.1),
)
def sum_validation_loss(learner: PatientLearner, message: Arrays) -> Terms:
    return make_bounded_terms(sums=_sum_excess_losses(learner, message, _MAX_LOSS / 2))


@define_step(
    "attention.score_site",
    "that the site has scored its own labels; the score stays there",
    BudgetAllocation(VALIDATION, 0.4, local_draws=1),
)
def score_site(learner: PatientLearner, message: Arrays) -> Terms:
    deviation = float(message["deviation"]) * noise.compute_sensitivity(2)
    sums = _sum_excess_losses(learner, message, message["loss"])
    excess_loss, patient_count = _rescale_sums(noise.add_gaussian_noise(sums, deviation))
    # Penalise only the excess loss beyond one standard deviation of the noise.
    excess_loss -= _rescale_sums(np.full(2, deviation))[0]
    score = compute_site_score(learner.schedule, excess_loss, max(0, patient_count))
    weight = np.array(math.exp(min(0, score)))
    learner.state_store.save_for_round(int(message["round"]), "attention", {"weight": weight})
    return {}


STEPS = (sum_validation_loss, score_site)


def weight_sites(federation: SumProvider, state: Arrays) -> None:
    sums = federation.sum(sum_validation_loss, state, SiteSample())["sums"]
    excess_loss, patient_count = _rescale_sums(sums)
    loss = np.clip(_MAX_LOSS / 2 + excess_loss / max(1, patient_count), 0, _MAX_LOSS)
    federation.sum(score_site, {**state, "loss": np.array(loss)}, SiteSample())


def _sum_excess_losses(learner: PatientLearner, message: Arrays, reference_loss: Any) -> Array:
    """Return the clipped sums of the patients' loss above `reference_loss`, and of their count."""
    is_validation = learner.splits == VALIDATION
    logits, labels = compute_validation_logits(learner, message), learner.labels[is_validation]
    losses = -log_softmax(logits)[np.arange(len(labels)), labels]
    excess_loss = (losses - reference_loss) / (_MAX_LOSS / 2)
    rows = np.c_[excess_loss.clip(-1, 1), np.full(len(labels), 0.5)]
    return sum_clipped_means(rows, learner.groups[is_validation], math.hypot(1, 0.5))


def _rescale_sums(sums: Array) -> list[float]:
    """Convert the result of `_sum_excess_losses` to nats and a patient count."""
    return (sums * math.hypot(1, 0.5) * [_MAX_LOSS / 2, 2]).tolist()
