"""`one-round`: a frozen encoder, and heads solved in closed form from summed statistics.

It replaces the detection paper's 20 rounds of FedAvg (section IV.C). After a small sum that sets
each feature's scale, sites send their features' moments once. Their total equals the pooled moments
exactly, so skew among sites cannot change the model. Two small sums then calibrate the model.

A head is linear discriminant analysis with a ridge penalty. Its weights span the same directions as
ridge regression on one-hot labels, but are also scaled so that one temperature suits every pair of
classes.
"""

import time

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, eigsh

from lungfed.arrays import Array, Arrays
from lungfed.data.images.features import (
    FAR,
    FEATURE_UNIT,
    MAX_UNITS,
    ImageDataset,
    quantise_features,
)
from lungfed.data.splitting.split import TRAIN
from lungfed.evaluation import calibration
from lungfed.evaluation.counts import make_integer_term
from lungfed.federation.step import Federation, Step, SumProvider, Terms, define_step
from lungfed.methods.base import RunContext, TrainingResult
from lungfed.methods.image_method import FittedHead, ImageMethod
from lungfed.models.image.classifier import ImageClassifier, normalise_features
from lungfed.models.image.model import ImageModel
from lungfed.threads import limit_blas_threads

RIDGES = (0.2, 0.05, 0.8, 3.2)  # The default is first.
# Moments are kept for two kinds of row: an image with its near view, and its far view.
KINDS = (slice(FAR), slice(FAR, None))
ROWS_PER_KIND = (2, 1)
# The weight of each kind of row in the home head, the robust head, and the novelty score.
HEAD_MIXES = ((1, 0), (1, 2))
NOVELTY_MIX = (3, 1)
# More components would improve the novelty score, but would leak training-set membership.
MAX_COMPONENTS = 48
GROUPS_PER_COMPONENT = 12

# Float64 adds integers exactly up to 2^53, so BLAS is exact for batches of this many images.
_IMAGES_PER_PRODUCT = 512
assert max(ROWS_PER_KIND) * _IMAGES_PER_PRODUCT * MAX_UNITS**2 <= 2**53
_ABSENT_CLASS_LOG_PRIOR = -100.0  # For a class with no training image.


class OneRound(ImageMethod):
    def list_training_steps(self) -> list[Step[ImageDataset]]:
        return list_steps()

    def fit_model(self, federation: Federation, context: RunContext) -> TrainingResult[ImageModel]:
        start_time, encoder = time.perf_counter(), self.inputs.encoder
        head = fit_heads(federation, encoder.spec.features, self.is_malignant)
        model = self.build_model(head, encoder, self.inputs.runtime_name, context)
        return TrainingResult(model, time.perf_counter() - start_time)


def list_steps(fit_count: int = 1) -> list[Step[ImageDataset]]:
    """Return the steps, with limits that allow `fit_count` calls of `fit_heads`."""
    loss_count = len(HEAD_MIXES) * len(RIDGES) * len(calibration.TEMPERATURES)
    return [
        sum_feature_powers.with_limits(fit_count),
        sum_moments.with_limits(fit_count),
        calibration.sum_validation_losses.with_limits(fit_count, loss_count + 2),
        calibration.count_validation_histograms.with_limits(fit_count),
    ]


@define_step(
    "one_round.feature_scales", "the number of images in each class, and the sum of their features"
)
def sum_feature_powers(dataset: ImageDataset, message: Arrays) -> Terms:
    train = dataset.select_split(TRAIN)
    powers = np.zeros((2, int(message["features"])), np.int64)
    for image, _ in train:
        rows = image.rows[KINDS[0]].astype(np.int64)
        powers += rows.sum(axis=0), (rows**2).sum(axis=0)
    return {
        "powers": make_integer_term(powers),
        "counts": make_integer_term(np.bincount(train.labels, minlength=dataset.class_count)),
        "groups": make_integer_term(np.array(len(set(train.groups)))),
    }


@define_step(
    "one_round.moments", "each class's sum of image features, and sums of products of two features"
)
def sum_moments(dataset: ImageDataset, message: Arrays) -> Terms:
    """Return class sums and the Gram matrix's upper triangle for each kind of normalised row."""
    train, feature_count = dataset.select_split(TRAIN), len(message["mean"])
    upper = _make_upper_mask(feature_count)
    grams = np.zeros((len(KINDS), upper.sum()), np.int64)
    sums = np.zeros((len(KINDS), dataset.class_count, feature_count), np.int64)
    for start in range(0, len(train), _IMAGES_PER_PRODUCT):
        batch = train.select(slice(start, start + _IMAGES_PER_PRODUCT))
        normalised = (normalise_features(image.rows, **message)[0] for image, _ in batch)
        rows = np.stack([quantise_features(image_rows) for image_rows in normalised])
        for kind, views in enumerate(KINDS):
            flat = rows[:, views].reshape(-1, feature_count).astype(np.float64)
            grams[kind] += linalg.blas.dsyrk(1, flat.T, lower=True).T[upper].astype(np.int64)
            np.add.at(sums[kind], batch.labels, rows[:, views].sum(axis=1, dtype=np.int64))
    return {"grams": make_integer_term(grams), "sums": make_integer_term(sums)}


def find_scaling(federation: SumProvider, feature_count: int) -> tuple[Arrays, Arrays]:
    """Return each feature's `mean` and `scale`, and the totals from which they were computed."""
    totals = federation.sum(sum_feature_powers, {"features": np.array(feature_count)})
    mean, square = totals["powers"] / (ROWS_PER_KIND[0] * totals["counts"].sum())
    # Adding 1 prevents a constant feature from amplifying rounding noise.
    return {"mean": mean, "scale": np.sqrt(np.maximum(square - mean**2, 0)) + 1}, totals


def fit_heads(
    federation: SumProvider, feature_count: int, is_malignant: NDArray[np.bool_]
) -> FittedHead:
    scaling, scaling_totals = find_scaling(federation, feature_count)
    totals = {**scaling_totals, **federation.sum(sum_moments, scaling)}
    counts = totals["counts"]
    solved = [_solve_heads(*_mix_moments(totals, counts, mix), counts) for mix in HEAD_MIXES]
    weights, bias = (np.stack(arrays) for arrays in zip(*solved, strict=True))
    log_prior = np.log(
        counts / counts.sum(), where=counts > 0, out=np.full(len(counts), _ABSENT_CLASS_LOG_PRIOR)
    )
    candidates = calibration.CandidateHeads(
        **scaling, weights=weights, bias=bias, log_prior=log_prior, known=counts > 0
    )
    chosen, temperatures = calibration.choose_heads(federation, candidates)
    classifier = _build_classifier(
        federation, candidates, chosen, temperatures, totals, is_malignant
    )
    return FittedHead(classifier, tuple(RIDGES[i] for i in chosen), tuple(temperatures.tolist()))


def calibrate_trained_head(
    federation: SumProvider, head: Arrays, is_malignant: NDArray[np.bool_]
) -> FittedHead:
    """Calibrate a `head` that was not solved in closed form, and fit its novelty score.

    `head` has `mean`, `scale`, `weights` and `bias`, and becomes both the home and the robust head.
    """
    scaling = {name: head[name] for name in ("mean", "scale")}
    default_temperature = calibration.DEFAULT_TEMPERATURE
    scaling_totals = find_scaling(federation, len(head["mean"]))[1]
    totals = {**scaling_totals, **federation.sum(sum_moments, scaling)}
    is_present = totals["counts"] > 0
    # As in `_solve_heads`, an absent class copies a present one.
    rows = np.where(is_present, np.arange(len(is_present)), is_present.argmax())
    weights, bias = (
        np.stack([default_temperature * head[name][None, rows]] * 2) for name in ("weights", "bias")
    )
    log_prior = _ABSENT_CLASS_LOG_PRIOR * ~is_present
    candidates = calibration.CandidateHeads(
        **scaling, weights=weights, bias=bias, log_prior=log_prior, known=is_present
    )
    chosen, temperatures = calibration.choose_heads(federation, candidates)
    temperatures[1] = temperatures[0]
    classifier = _build_classifier(
        federation, candidates, chosen, temperatures, totals, is_malignant
    )
    return FittedHead(classifier, (), tuple((temperatures / default_temperature).tolist()))


def _build_classifier(
    federation: SumProvider,
    candidates: calibration.CandidateHeads,
    chosen: Array,
    temperatures: Array,
    totals: Arrays,
    is_malignant: NDArray[np.bool_],
) -> ImageClassifier:
    heads = np.arange(len(chosen))
    second_moment = _mix_moments(totals, totals["counts"], NOVELTY_MIX)[0]
    components, variances = _compute_principal_axes(second_moment, int(totals["groups"]))
    uncalibrated = ImageClassifier(
        mean=candidates.mean,
        scale=candidates.scale,
        weights=candidates.weights[heads, chosen] / temperatures[:, None, None],
        bias=candidates.bias[heads, chosen] / temperatures[:, None] + candidates.log_prior,
        components=components,
        variances=variances,
        min_confidence=np.array(1.0),
        max_novelty=np.array(0.0),
        malignant=is_malignant,
    )
    return calibration.set_thresholds(federation, uncalibrated)


def _mix_moments(totals: Arrays, counts: Array, mix: tuple[int, int]) -> tuple[Array, Array]:
    """Return the second moment's upper triangle and the class means, weighting kinds by `mix`."""
    weights = np.array(mix) / np.dot(mix, ROWS_PER_KIND)
    feature_count = totals["sums"].shape[2]
    second_moment = np.zeros((feature_count, feature_count))
    second_moment[_make_upper_mask(feature_count)] = np.einsum(
        "k,kv->v", weights * FEATURE_UNIT**2 / counts.sum(), totals["grams"]
    )
    sums = np.einsum("k,kcd->cd", weights * FEATURE_UNIT, totals["sums"])
    return second_moment, sums / np.maximum(counts, 1)[:, None]


@limit_blas_threads()
def _solve_heads(second_moment: Array, class_means: Array, counts: Array) -> tuple[Array, Array]:
    """Return the weights and the biases for each value in `RIDGES`."""
    within_covariance = second_moment - (class_means.T * counts / counts.sum()) @ class_means
    # An absent class copies a present one, so its low prior prevents it from being predicted.
    class_means = np.where(counts[:, None] > 0, class_means, class_means[counts.argmax()])
    solutions = []
    for ridge in RIDGES:
        regularised = within_covariance.copy()
        regularised[np.diag_indices_from(regularised)] += ridge
        factor = linalg.cho_factor(regularised.T, lower=True, overwrite_a=True, check_finite=False)
        solutions.append(linalg.cho_solve(factor, class_means.T, check_finite=False).T)
    weights = np.stack(solutions)
    return weights, -0.5 * (weights * class_means).sum(axis=2)


@limit_blas_threads()
def _compute_principal_axes(second_moment: Array, group_count: int) -> tuple[Array, Array]:
    """Return the principal axes, and their variances followed by the mean residual variance."""
    feature_count = len(second_moment)
    axis_count = max(1, min(MAX_COMPONENTS, group_count // GROUPS_PER_COMPONENT, feature_count - 1))
    # Lanczos iteration suits a small `axis_count`. It is seeded for determinism, and the matrix is
    # shifted by the identity so that an all-zero matrix also works.
    shifted = LinearOperator(
        second_moment.shape,
        lambda x: linalg.blas.dsymv(1, second_moment.T, x, lower=True) + x,
        dtype=float,
    )
    eigenvalues, axes = eigsh(shifted, axis_count, which="LA", rng=0)
    variances = eigenvalues - 1
    residual = (np.trace(second_moment) - variances.sum()) / max(1, feature_count - axis_count)
    return np.ascontiguousarray(axes.T), np.maximum(np.r_[variances, residual], 1e-6)


def _make_upper_mask(feature_count: int) -> NDArray[np.bool_]:
    return np.ascontiguousarray(np.tri(feature_count, dtype=bool).T)
