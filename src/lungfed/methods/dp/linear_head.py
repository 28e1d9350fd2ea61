"""`one-round` with noise: a linear head on the frozen encoder, by noisy gradient descent.

Noise would dominate the millions of second moments that the exact method sums, whereas a gradient
has only one value per class and feature. Features are first standardised with the statistics of
synthetic tiles, which spends no privacy budget.
"""

import math
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array, Arrays, compute_checksum
from lungfed.data.files import list_images
from lungfed.data.images.features import FAR, ImageDataset, ImageFeatures
from lungfed.data.splitting.split import TRAIN, VALIDATION
from lungfed.data.synthetic.tiles import write_tiles
from lungfed.evaluation import dp_calibration
from lungfed.federation.dp_mechanism import CLIPPED_GRADIENT_DISCLOSURE, make_bounded_terms
from lungfed.federation.step import Federation, Step, SumProvider, Terms, define_step
from lungfed.methods.base import RunContext, TrainingResult
from lungfed.methods.image_method import FittedHead, ImageInputs, ImageMethod
from lungfed.models.encoders.runtime import Runtime, open_runtime
from lungfed.models.image.classifier import ImageClassifier, log_softmax, normalise_features
from lungfed.models.image.extraction import extract_features
from lungfed.models.image.model import ImageModel
from lungfed.privacy.dp.accounting import BudgetAllocation
from lungfed.privacy.dp.clipping import (
    clip_rows,
    compute_patient_means,
    compute_row_weights,
    sum_clipped_means,
)
from lungfed.study import Budget

DESCENT_STEPS = 40
MIN_CONFIDENCE = 0.8

_REFERENCE_SEEDS = range(4)
# The clipping radius of a patient's mean features, in reference standard deviations.
_CLIP_RADIUS = 2.2
_COUNT_WEIGHT = 0.3
_BIAS_INPUT = 0.25
_ERROR_CLIP_NORM = 0.3  # A patient's gradient has the maximum norm from this error upwards.
_AVERAGING_DECAY = 0.7
# Clipping radii of log novelty: for a first estimate, and then around that estimate.
_NOVELTY_RADII = (3.0, 1.0)
_NOVELTY_DEVIATIONS = 2.1
# Above 1, low-variance features weigh more, which detects more out-of-distribution images.
_SCALE_EXPONENT = 1.4
# Used with the extra stages. No robust head lowers the confidence on out-of-distribution images, so
# stricter thresholds make the status `ok` about as reliable as it is without noise.
_STRICT_MIN_CONFIDENCE = 0.9
_STRICT_NOVELTY_FACTOR = 0.85
_AXIS_COUNT = 4
_AXIS_VARIANCE_FRACTION = 0.08  # The assumed fraction of the total variance on each principal axis.


_CONFIDENCE_STEP = ImageInputs.evaluator.confidence_step.with_allocation(
    BudgetAllocation(VALIDATION, 1)
)


class PrivateOneRound(ImageMethod):
    def list_training_steps(self) -> list[Step]:
        return list_steps(has_extra_stages=self.config.has_extra_stages)

    def fit_model(self, federation: Federation, context: RunContext) -> TrainingResult[ImageModel]:
        start_time, encoder = time.perf_counter(), self.inputs.encoder
        reference = compute_reference_scaling(
            open_runtime(encoder, "cpu", progress=context.progress)
        )
        noisy_head = fit_head(
            federation, reference, len(self.labels), self.budget, self.list_training_steps()
        )
        head = calibrate_head(federation, noisy_head, self.is_malignant, self.budget)
        context = replace(context, training_examples=round(noisy_head.patient_count))
        model = self.build_model(head, encoder, self.inputs.runtime_name, context)
        return TrainingResult(model, time.perf_counter() - start_time)


def list_steps(fraction: float = 1, has_extra_stages: bool = False) -> list[Step]:
    """Return the steps. Head gradients get `fraction` of the training budget the others leave."""
    extra_steps = [sum_feature_deviations, sum_axis_products] if has_extra_stages else []
    head_fraction = 0.88 - sum(step.allocation.fraction for step in extra_steps if step.allocation)
    return [
        sum_features,
        *extra_steps,
        sum_head_gradients.with_allocation(
            BudgetAllocation(TRAIN, head_fraction * fraction, DESCENT_STEPS)
        ),
        sum_novelty_spread,
        _CONFIDENCE_STEP,
    ]


@dataclass(frozen=True)
class NoisyHead:
    head: Arrays  # `mean`, `scale`, `weights` and `bias`.
    patient_count: float  # The noisy count of training patients.
    axes: Array | None = None  # The principal axes of the features, one per row.


def compute_reference_scaling(runtime: Runtime) -> Arrays:
    with tempfile.TemporaryDirectory() as directory:
        write_tiles(Path(directory), _REFERENCE_SEEDS)
        encoded = extract_features(list_images(Path(directory)), runtime, with_views=True)
        rows = np.concatenate([image.rows for image in encoded if isinstance(image, ImageFeatures)])
    deviation = rows.std(axis=0)
    return {"mean": rows.mean(axis=0), "scale": deviation + 0.1 * np.median(deviation) + 1}


@define_step(
    "head.feature_mean",
    "the number of patients, and the sum of their images' features",
    BudgetAllocation(TRAIN, 0.08),
)
def sum_features(dataset: ImageDataset, message: Arrays) -> Terms:
    rows, _, patient_ids = _compute_class_means(dataset, message, lambda x, rms: x * rms)
    means = clip_rows(
        compute_patient_means(rows, patient_ids), _CLIP_RADIUS * math.sqrt(rows.shape[1])
    )
    return make_bounded_terms(
        sums=means.sum(axis=0) * math.sqrt(1 - _COUNT_WEIGHT**2),
        patients=np.array(len(means) * _COUNT_WEIGHT),
    )


@define_step(
    "head.sum_feature_deviations",
    "how much each image feature varies, in total",
    BudgetAllocation(TRAIN, 0.15),
)
def sum_feature_deviations(dataset: ImageDataset, message: Arrays) -> Terms:
    """Sum the patients' mean absolute deviations by feature, each scaled to unit norm."""
    rows, _, patient_ids = _compute_class_means(dataset, message, lambda x, rms: np.abs(x) * rms)
    return make_bounded_terms(deviations=sum_clipped_means(rows, patient_ids, 1e-9))


@define_step(
    "head.sum_axis_products",
    "the four main directions in which the images' features vary",
    BudgetAllocation(TRAIN, 0.15),
)
def sum_axis_products(dataset: ImageDataset, message: Arrays) -> Terms:
    """Sum each input times its normalised projection on `axes`: one power iteration step."""
    inputs, _, weights = _get_inputs(dataset, message)
    projections = weights * clip_rows(inputs[:, :-1] @ message["axes"].T, 1e-9)
    return make_bounded_terms(products=projections.T.astype(np.float32) @ inputs[:, :-1])


@define_step("head.head_gradient", CLIPPED_GRADIENT_DISCLOSURE)
def sum_head_gradients(dataset: ImageDataset, message: Arrays) -> Terms:
    """Sum the rows' gradients: the outer products of error and input, each with norm at most 1."""
    inputs, labels, weights = _get_inputs(dataset, message)
    probabilities = np.exp(log_softmax(inputs @ message["weights"].T))
    errors = weights * clip_rows(
        probabilities - np.eye(dataset.class_count)[labels], _ERROR_CLIP_NORM
    )
    return make_bounded_terms(gradient=errors.T.astype(np.float32) @ inputs)


@define_step(
    "head.novelty_spread",
    "how unusual the patients' images are, in total",
    BudgetAllocation(TRAIN, 0.04, len(_NOVELTY_RADII)),
)
def sum_novelty_spread(dataset: ImageDataset, message: Arrays) -> Terms:
    classifier, train = ImageClassifier.from_arrays(message), dataset.select_split(TRAIN)
    novelty = np.reshape(
        [classifier.score_rows(image.rows[:FAR])[1] for image, _ in train], (-1, FAR)
    )
    residuals = ((np.log(novelty) - message["centre"]) / message["radius"]).clip(-1, 1)
    rows = np.c_[residuals.mean(axis=1), np.abs(residuals).mean(axis=1)]
    return make_bounded_terms(sums=sum_clipped_means(rows, train.groups, math.sqrt(2)))


def fit_head(
    federation: SumProvider,
    reference: Arrays,
    class_count: int,
    budget: Budget,
    steps: Sequence[Step],
) -> NoisyHead:
    allocations = {step: step.allocation for step in steps if step.allocation}
    feature_count = len(reference["mean"])
    totals = federation.sum(sum_features, reference)
    patient_count = max(1.0, float(totals["patients"]) / _COUNT_WEIGHT)
    # James-Stein estimate: shrink towards the reference, more strongly if noise dominates the sum.
    sums = totals["sums"]
    noise_variance = feature_count * allocations[sum_features].compute_deviation(budget) ** 2
    sums = sums * max(0, 1 - noise_variance / (sums @ sums)) / math.sqrt(1 - _COUNT_WEIGHT**2)
    offset = sums / patient_count * _CLIP_RADIUS * math.sqrt(feature_count)
    scaling = {"mean": reference["mean"] + offset * reference["scale"], "scale": reference["scale"]}
    if allocation := allocations.get(sum_feature_deviations):
        factors = _estimate_scale_factors(federation, scaling, allocation.compute_deviation(budget))
        scaling["scale"] = scaling["scale"] * factors

    # Less noise allows a higher learning rate.
    gradient_noise = allocations[sum_head_gradients].compute_deviation(budget)
    signal_to_noise = patient_count * math.sqrt(DESCENT_STEPS) / gradient_noise
    learning_rate = 250 * (min(signal_to_noise, 4000) / 200) ** 0.6 / DESCENT_STEPS / patient_count
    weights = average = np.zeros((class_count, feature_count + 1), np.float32)
    for _ in range(DESCENT_STEPS):
        gradient = federation.sum(sum_head_gradients, {**scaling, "weights": weights})["gradient"]
        weights = (weights - learning_rate * gradient).astype(np.float32)
        average = _AVERAGING_DECAY * average + (1 - _AVERAGING_DECAY) * weights
    coefficients = average.astype(float) / math.hypot(1, _BIAS_INPUT)
    head_weights = coefficients[:, :-1] / math.sqrt(feature_count)
    head = {"weights": head_weights, "bias": coefficients[:, -1] * _BIAS_INPUT}
    has_axes = sum_axis_products in allocations
    axes = _estimate_axes(federation, scaling, head_weights) if has_axes else None
    return NoisyHead(scaling | head, patient_count, axes)


def _estimate_scale_factors(federation: SumProvider, scaling: Arrays, noise_std: float) -> Array:
    """Return each feature's relative spread, from a sum with noise of `noise_std`."""
    totals = federation.sum(sum_feature_deviations, scaling)["deviations"]
    # James-Stein shrinkage, and then a floor, so that noise cannot amplify a feature.
    totals = totals.mean() + (totals - totals.mean()) * max(0, 1 - noise_std**2 / totals.var())
    factors = np.hypot(np.maximum(totals, 0), noise_std) ** _SCALE_EXPONENT
    return factors / math.sqrt((factors**2).mean())


def _estimate_axes(federation: SumProvider, scaling: Arrays, weights: Array) -> Array:
    """Estimate the principal axes. The head's `weights` are close, so one iteration suffices."""
    # With few classes, random directions pad the candidates to `_AXIS_COUNT`.
    padding = np.random.default_rng(0).normal(size=(_AXIS_COUNT, weights.shape[1]))
    candidates = np.r_[weights - weights.mean(axis=0), 1e-6 * weights.std() * padding]
    initial_axes = np.linalg.svd(candidates, full_matrices=False)[2][:_AXIS_COUNT]
    totals = federation.sum(sum_axis_products, {**scaling, "axes": initial_axes.astype(np.float32)})
    return np.linalg.svd(totals["products"], full_matrices=False)[2]


def calibrate_head(
    federation: SumProvider, noisy_head: NoisyHead, is_malignant: NDArray[np.bool_], budget: Budget
) -> FittedHead:
    """Fit the temperature and the novelty threshold of `noisy_head`."""
    head, feature_count = noisy_head.head, len(noisy_head.head["mean"])
    components, variances = np.zeros((1, feature_count)), np.ones(2)
    if noisy_head.axes is not None:
        components = noisy_head.axes
        axis_variances = np.full(len(components), _AXIS_VARIANCE_FRACTION * feature_count)
        variances = np.r_[axis_variances, 1 - _AXIS_COUNT * _AXIS_VARIANCE_FRACTION]
    classifier = ImageClassifier(
        mean=head["mean"],
        scale=head["scale"],
        weights=np.stack([head["weights"]] * 2),
        bias=np.stack([head["bias"]] * 2),
        components=components,
        variances=variances,
        min_confidence=np.array(MIN_CONFIDENCE),
        max_novelty=np.array(0.0),
        malignant=is_malignant,
    )
    centre = 0.0
    for radius in _NOVELTY_RADII:
        bounds = {"centre": np.array(centre), "radius": np.array(radius)}
        sums = federation.sum(sum_novelty_spread, classifier.to_arrays() | bounds)["sums"]
        means = sums * math.sqrt(2) / noisy_head.patient_count
        shift, mean_deviation = radius * means.clip(-1, 1)
        centre += shift
    deviation = np.clip(math.sqrt(max(0, mean_deviation**2 * math.pi / 2 - shift**2)), 0.15, 0.6)
    temperature = dp_calibration.choose_temperature(
        federation, _CONFIDENCE_STEP, classifier.to_arrays(), noisy_head.patient_count, budget
    )
    max_novelty = np.exp(centre + _NOVELTY_DEVIATIONS * deviation)
    has_axes = noisy_head.axes is not None
    calibrated = replace(
        classifier,
        weights=classifier.weights / temperature,
        bias=classifier.bias / temperature,
        min_confidence=np.array(_STRICT_MIN_CONFIDENCE if has_axes else MIN_CONFIDENCE),
        max_novelty=np.array(max_novelty * (_STRICT_NOVELTY_FACTOR if has_axes else 1)),
    )
    return FittedHead(calibrated, (), (temperature, temperature))


def _get_inputs(dataset: ImageDataset, message: Arrays) -> tuple[Array, ...]:
    """Return the head's cached inputs (each with norm at most 1), labels and row weights.

    Each patient's row weights sum to 1.
    """
    scaling = {name: message[name] for name in ("mean", "scale")}
    if (key := compute_checksum(__name__, scaling)) not in dataset.derived:
        rows, labels, patient_ids = _compute_class_means(dataset, scaling, lambda x, rms: x)
        inputs = np.c_[clip_rows(rows, 1e-9), np.full(len(rows), _BIAS_INPUT, np.float32)]
        dataset.derived.clear()
        dataset.derived[key] = clip_rows(inputs), labels, compute_row_weights(patient_ids)[:, None]
    return dataset.derived[key]


def _compute_class_means(
    dataset: ImageDataset, scaling: Arrays, transform: Callable[[Any, Any], Array]
) -> tuple[Array, ...]:
    """Return a row for each class of each training patient, with its class and its patient ID.

    A row is the mean of `transform` over the images and their near views. `transform` takes the two
    results of `normalise_features`.
    """
    train, (mean, scale) = dataset.select_split(TRAIN), (scaling["mean"], scaling["scale"])
    pairs, pair_indices, image_counts = np.unique(
        np.c_[train.labels, train.groups], axis=0, return_inverse=True, return_counts=True
    )
    rows = np.zeros((len(pairs), len(mean)), np.float32)
    for (image, _), index in zip(train, pair_indices.ravel().tolist(), strict=True):
        normalised, rms = normalise_features(image.rows[:FAR], mean, scale)
        rows[index] += transform(normalised, rms[:, None]).mean(axis=0) / image_counts[index]
    return rows, *pairs.T
