"""Calibrated classification of an image's features, with abstention on unfamiliar images."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal

import numpy as np

from lungfed.arrays import Array, Arrays
from lungfed.data.images.features import ImageDataset, ImageFeatures
from lungfed.data.images.windows import select_coarsest_windows
from lungfed.models.base import Predictions

Status = Literal["ok", "uncertain", "unfamiliar", "unreadable"]

# The robust head's mixture weight. The home head's is the probability that both heads agree.
ROBUST_WEIGHT = 0.1

# The fields that have a different name in model files and messages.
_ARRAY_NAMES = {"min_confidence": "sure_from", "max_novelty": "familiar_to"}

UNLIKE_TRAINING = "unlike the images that the model was trained on"
PART_UNASSESSED = "part of the image could not be assessed"
LOW_CONFIDENCE = "no class is likely enough"
SUBTYPE_UNCERTAIN = "carcinoma, subtype uncertain"


@dataclass(frozen=True)
class Assessment:
    status: Status
    probabilities: Array
    level: int  # The scale level of the windows that determined the result.
    reason: str | None = None  # Why the status is not `ok`.


@dataclass(frozen=True)
class ImageClassifier:
    """Two linear heads and a novelty score.

    The home head is fitted to images like the training images, and uses all their cues, including
    colour. The robust head is also fitted to views at other scales and in unrelated colours. The
    home head dominates the prediction unless the robust head gives its class a low probability.

    All fields are arrays, so a message or a model file can store them without conversion.
    """

    mean: Array  # `mean` and `scale` standardise the features.
    scale: Array
    weights: Array  # By head, class and feature, with each head's temperature folded in.
    bias: Array
    components: Array  # The principal components of the training features, one per row.
    variances: Array  # One per component, followed by the mean variance of all other axes.
    min_confidence: Array  # The confidence below which a result is `uncertain`.
    max_novelty: Array  # The novelty above which a result is `unfamiliar`.
    malignant: Array  # A boolean per class.

    def to_arrays(self) -> dict[str, Array]:
        return {_ARRAY_NAMES.get(name, name): array for name, array in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> ImageClassifier:
        names = [field.name for field in fields(cls)]
        return cls(**{name: arrays[_ARRAY_NAMES.get(name, name)] for name in names})

    def score_rows(self, rows: Array) -> tuple[Array, Array]:
        """Return each row's class probabilities and novelty, which is about 1 for training rows.

        Novelty is the mean squared Mahalanobis distance under probabilistic PCA (Tipping and
        Bishop 1999).
        """
        normalised, rms = normalise_features(rows, self.mean, self.scale)
        logits = project_rows(normalised, self.weights) + self.bias
        home, robust = np.exp(log_softmax(logits)).swapaxes(0, 1)
        agreement = (home * robust).sum(axis=1, keepdims=True)
        probabilities = (agreement * home + ROBUST_WEIGHT * robust) / (agreement + ROBUST_WEIGHT)
        projected = project_rows(normalised, self.components) ** 2
        residual = np.maximum((normalised**2).sum(axis=1) - projected.sum(axis=1), 0)
        distance = (projected / self.variances[:-1]).sum(axis=1) + residual / self.variances[-1]
        return probabilities, distance * rms**2 / rows.shape[1]

    def predict_examples(self, dataset: ImageDataset) -> Predictions:
        assessments = [self.assess_image(image) for image, _ in dataset]
        return stack_assessments(assessments, dataset.class_count)

    def compute_example_logits(self, dataset: ImageDataset) -> Array:
        """Return the home head's logits for each image's unaugmented training row."""
        rows = (
            normalise_features(image.rows[:1], self.mean, self.scale)[0] for image, _ in dataset
        )
        logits = np.reshape(
            [project_rows(row, self.weights[0]) for row in rows], (-1, dataset.class_count)
        )
        return logits + self.bias[0]

    def compute_membership_scores(self, dataset: ImageDataset) -> dict[str, Array]:
        likelihoods, novelties = [], []
        for image, label in dataset:
            coarsest = select_coarsest_windows(image.levels, image.has_quality_issue)
            probabilities, novelty = self.score_rows(image.windows[coarsest[:1]])
            likelihoods.append(max(probabilities[0, label], 1e-30))
            novelties.append(novelty[0])
        return {"loss": np.log(likelihoods), "novelty": -np.log(novelties)}

    def assess_image(self, image: ImageFeatures) -> Assessment:
        """Aggregate the windows of `image`. Benign windows never override a malignant window."""
        probabilities, novelty = self.score_rows(image.windows)
        novelty[image.has_quality_issue] = np.inf
        is_familiar = novelty <= self.max_novelty
        malignancy = probabilities[:, self.malignant].sum(axis=1)
        is_malignant = is_familiar & (malignancy >= self.min_confidence)

        def rank_level(level: int) -> tuple[bool, float]:
            """Sort familiar levels with cancer first, because a coarser level dilutes it."""
            at_level = image.levels == level
            has_cancer = is_malignant[at_level].any() and is_familiar[at_level].mean() > 0.5
            return not has_cancer, np.median(novelty[at_level])

        level = min(sorted(set(image.levels.tolist())), key=rank_level)
        probabilities, is_familiar, malignancy, is_malignant = (
            a[image.levels == level] for a in (probabilities, is_familiar, malignancy, is_malignant)
        )
        if not is_malignant.any() and is_familiar.mean() <= 0.5:
            reason = image.quality_issue or UNLIKE_TRAINING
            return Assessment("unfamiliar", probabilities.mean(axis=0), level, reason)
        # Without a confidently malignant window, the most malignant one is used if borderline.
        is_highest = malignancy == malignancy[is_familiar].max()
        is_borderline = is_familiar & (malignancy > 1 - self.min_confidence) & is_highest
        selected = next(mask for mask in (is_malignant, is_borderline, is_familiar) if mask.any())
        prediction = probabilities[selected].mean(axis=0)
        if prediction.max() < self.min_confidence:
            reason = SUBTYPE_UNCERTAIN if is_malignant.any() else LOW_CONFIDENCE
            return Assessment("uncertain", prediction, level, reason)
        if not is_malignant.any() and not is_familiar.all():
            return Assessment("uncertain", prediction, level, PART_UNASSESSED)
        return Assessment("ok", prediction, level)


def stack_assessments(assessments: Sequence[Assessment], class_count: int) -> Predictions:
    probabilities = np.reshape([entry.probabilities for entry in assessments], (-1, class_count))
    return Predictions(probabilities, np.array([entry.status for entry in assessments], str))


def normalise_features(rows: Array, mean: Array, scale: Array) -> tuple[Array, Array]:
    """Standardise `rows`, and divide each by its root mean square. Return them and the divisors.

    The division keeps an outlier image from dominating training or getting extreme logits.
    """
    standardised = (rows - mean) / scale
    rms = np.sqrt((standardised**2).mean(axis=1)) + 1e-9
    return standardised / rms[:, None], rms


def project_rows(rows: Array, axes: Array) -> Array:
    # Avoid BLAS: its rounding depends on its thread count, and its threads slow the encoder.
    return np.einsum("nd,...d->n...", rows, axes)


def log_softmax(logits: Array) -> Array:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
