"""Selecting heads, temperatures and abstention thresholds on the sites' validation groups."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array, Arrays
from lungfed.data.images.features import FAR, ImageDataset
from lungfed.data.splitting.split import VALIDATION
from lungfed.evaluation.counts import FRACTION_UNIT, make_integer_term, quantise_fractions
from lungfed.federation.step import SumProvider, Terms, define_step
from lungfed.models.image.classifier import (
    ImageClassifier,
    log_softmax,
    normalise_features,
    project_rows,
)

TEMPERATURES = np.geomspace(2**-1, 2**9, 81)
DEFAULT_TEMPERATURE = 8.0
UNCERTAIN_FRACTION = 0.05
UNFAMILIAR_FRACTION = 0.015
# A weak model must abstain on more than `UNCERTAIN_FRACTION`, and a strong one may abstain on less.
MIN_CONFIDENCE_RANGE = (0.8, 0.97)

_MAX_LOSS = 12.0  # Caps each loss, so that one mislabelled image cannot determine the temperature.
# Both margins are in nats of loss, summed over all groups.
_CANDIDATE_MARGIN = 1.0  # The margin by which a candidate must improve on the first candidate.
_TEMPERATURE_MARGIN = 0.2  # The margin by which a higher temperature's loss may exceed the lowest.
_UNCERTAINTY_EDGES = np.geomspace(1e-3, 1, 256)
_NOVELTY_EDGES = np.geomspace(0.1, 1e5, 1024)


@dataclass(frozen=True)
class CandidateHeads:
    """Candidate linear heads: logits = (weights . normalised features + bias) / T + prior."""

    mean: Array
    scale: Array
    weights: Array  # Indexed by head, candidate, class and feature.
    bias: Array
    log_prior: Array
    known: Array  # Whether each class has training images.


def choose_heads(federation: SumProvider, heads: CandidateHeads) -> tuple[Array, Array]:
    """Return the candidate index and the temperature with the lowest log loss, for each head.

    The home head is scored on images and their near views, and the robust head on far views. If
    losses are within the margins, the first candidate and the highest temperature are chosen.
    Otherwise a small validation set without errors would make the model overconfident.
    """
    totals = federation.sum(sum_validation_losses, vars(heads))
    losses = totals["losses"] * FRACTION_UNIT / max(1, int(totals["images"]))
    loss_per_nat = 1 / max(1, int(totals["groups"]))
    margins = _CANDIDATE_MARGIN * loss_per_nat * (np.arange(losses.shape[1]) > 0)
    chosen = (losses.min(axis=2) + margins).argmin(axis=1)
    losses = losses[np.arange(len(chosen)), chosen]
    is_acceptable = losses <= losses.min(axis=1, keepdims=True) + _TEMPERATURE_MARGIN * loss_per_nat
    highest = (is_acceptable * TEMPERATURES).max(axis=1)
    # With no validation image, as in a small site's local model, all temperatures tie.
    return chosen, np.where(is_acceptable.all(axis=1), DEFAULT_TEMPERATURE, highest)


def set_thresholds(federation: SumProvider, classifier: ImageClassifier) -> ImageClassifier:
    """Set thresholds that abstain on fixed fractions of validation images and their near views.

    Fixed fractions are more stable than a target error rate, which would depend on a few errors.
    """
    totals = federation.sum(count_validation_histograms, classifier.to_arrays())
    uncertainty = _find_upper_quantile(totals["doubt"], _UNCERTAINTY_EDGES, UNCERTAIN_FRACTION)
    novelty = _find_upper_quantile(totals["novelty"], _NOVELTY_EDGES, UNFAMILIAR_FRACTION)
    return replace(
        classifier,
        min_confidence=np.array(np.clip(1 - uncertainty, *MIN_CONFIDENCE_RANGE)),
        max_novelty=np.array(novelty),
    )


@define_step("calibration.validation_losses", "the model's total error on validation patients")
def sum_validation_losses(dataset: ImageDataset, message: Arrays) -> Terms:
    heads = CandidateHeads(**message)
    validation = dataset.select((dataset.splits == VALIDATION) & heads.known[dataset.labels])
    losses = np.zeros((*heads.bias.shape[:2], len(TEMPERATURES)), np.int64)
    for image, label in validation:
        normalised, _ = normalise_features(image.rows, heads.mean, heads.scale)
        for head, rows in enumerate(np.split(normalised, [FAR])):
            scores = project_rows(rows, heads.weights[head]) + heads.bias[head]
            view_losses = compute_capped_losses(scores, label, heads.log_prior)
            losses[head] += quantise_fractions(view_losses.mean(axis=0))
    return {
        "losses": make_integer_term(losses),
        "images": make_integer_term(np.array(len(validation))),
        "groups": make_integer_term(np.array(len(set(validation.groups)))),
    }


def compute_capped_losses(scores: Array, label: int, log_prior: Any = 0) -> Array:
    """Return the capped log loss of `scores`, with a temperature axis replacing the class axis."""
    logits = scores[..., None, :] / TEMPERATURES[:, None] + log_prior
    return np.minimum(-log_softmax(logits)[..., label], _MAX_LOSS)


def sum_losses_by_temperature(logits: Array, labels: Array) -> NDArray[np.int64]:
    """Sum the loss at each of `TEMPERATURES`. `DEFAULT_TEMPERATURE` leaves `logits` unscaled."""
    losses = np.zeros(len(TEMPERATURES), np.int64)
    for label in np.unique(labels):
        class_logits = logits[labels == label] * DEFAULT_TEMPERATURE
        for chunk in np.array_split(class_logits, 1 + class_logits.size // 2**12):
            losses += quantise_fractions(compute_capped_losses(chunk, label)).sum(axis=0)
    return losses


@define_step(
    "calibration.validation_histograms",
    "counts of images by the model's confidence and by their novelty",
)
def count_validation_histograms(dataset: ImageDataset, message: Arrays) -> Terms:
    classifier = ImageClassifier.from_arrays(message)
    uncertainty = np.zeros(len(_UNCERTAINTY_EDGES), np.int64)
    novelty = np.zeros(len(_NOVELTY_EDGES), np.int64)
    for image, _ in dataset.select_split(VALIDATION):
        probabilities, distances = classifier.score_rows(image.rows[:FAR])
        confidence = probabilities.max(axis=1)
        np.add.at(uncertainty, np.searchsorted(_UNCERTAINTY_EDGES[:-1], 1 - confidence), 1)
        np.add.at(novelty, np.searchsorted(_NOVELTY_EDGES[:-1], distances), 1)
    return {"doubt": make_integer_term(uncertainty), "novelty": make_integer_term(novelty)}


def _find_upper_quantile(counts: Array, upper_edges: Array, fraction: float) -> float:
    """Return the lowest of `upper_edges` with at most `fraction` of `counts` above it."""
    return float(upper_edges[np.searchsorted(counts.cumsum(), (1 - fraction) * counts.sum())])
