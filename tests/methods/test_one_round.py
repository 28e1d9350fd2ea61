import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lungfed.data.images.features import MAX_UNITS, ImageDataset, ImageFeatures, quantise_features
from lungfed.data.splitting.split import TEST, TRAIN
from lungfed.federation.in_process import LocalFederation, create_federation
from lungfed.methods import one_round
from lungfed.methods.image_method import ImageInputs
from lungfed.models.image.classifier import normalise_features

FEATURE_COUNT, CLASS_NAMES = 24, ["a", "b", "c"]
EVALUATOR = ImageInputs.evaluator
MALIGNANT = np.array([True, False, False])


def make_dataset(rows, labels, splits):
    def get_features(i):
        return ImageFeatures(b"", None, rows[i, :1], np.zeros(1), np.zeros(1, bool), rows[i], b"")

    indices = np.arange(len(rows))
    return ImageDataset(len(CLASS_NAMES), indices, labels, indices, splits, get_features)


def draw_gaussians(image_count=300, separation=2.0):
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=image_count)
    rows = separation * np.eye(3, FEATURE_COUNT)[labels, None] + rng.normal(
        size=(image_count, 3, FEATURE_COUNT)
    )
    return make_dataset(
        quantise_features(rows + 5), labels, rng.choice(3, image_count, p=[0.6, 0.2, 0.2])
    )


def test_principal_axes_are_the_top_eigenvectors_and_a_zero_matrix_is_handled():
    rows = np.random.default_rng(0).normal(size=(200, FEATURE_COUNT)) * np.arange(FEATURE_COUNT)
    axes, variances = one_round._compute_principal_axes(np.triu(gram := rows.T @ rows), 60)
    values, vectors = np.linalg.eigh(gram)
    assert np.allclose(variances, [*values[-5:], values[:-5].mean()])
    assert np.allclose(np.abs(axes @ vectors[:, -5:]), np.eye(5))
    assert one_round._compute_principal_axes(np.zeros((FEATURE_COUNT, FEATURE_COUNT)), 60)[
        1
    ] == pytest.approx(1e-6)


def fit_heads(federation):
    return one_round.fit_heads(federation, FEATURE_COUNT, MALIGNANT)


@settings(max_examples=10)
@given(st.integers(3, 12), st.integers(0, 99), st.booleans())
def test_federated_equals_pooled_bit_for_bit(site_count, seed, is_by_class):
    dataset = draw_gaussians()
    rng = np.random.default_rng(seed)
    site_ids = dataset.labels if is_by_class else rng.integers(site_count, size=300)
    by_site = {str(site): dataset.select(site_ids == site) for site in range(site_count)}
    federation = create_federation(
        by_site,
        (*one_round.list_steps(), *EVALUATOR.list_test_steps(len(CLASS_NAMES), False)),
    )
    federated = fit_heads(federation).classifier
    pooled = fit_heads(LocalFederation(dataset)).classifier
    for name, array in pooled.to_arrays().items():
        assert np.array_equal(federated.to_arrays()[name], array), name
    assert EVALUATOR.compute_metrics(
        federation, federated, CLASS_NAMES
    ) == EVALUATOR.compute_metrics(LocalFederation(dataset), pooled, CLASS_NAMES)


def test_moments_equal_integer_arithmetic():
    rows = np.random.default_rng(0).integers(-MAX_UNITS, MAX_UNITS, (1100, 3, 2), np.int32)
    dataset = make_dataset(rows, np.zeros(1100, int), np.full(1100, TRAIN))
    scaling = {"mean": np.zeros(2), "scale": np.ones(2)}
    units = quantise_features(normalise_features(rows.reshape(-1, 2), **scaling)[0]).reshape(
        rows.shape
    )
    grams = LocalFederation(dataset).sum(one_round.sum_moments, scaling)["grams"]
    for gram, views in zip(grams, one_round.KINDS, strict=True):
        x, y = units[:, views].reshape(-1, 2).T.astype(object)
        assert gram.tolist() == [x @ x, x @ y, y @ y]


@pytest.mark.parametrize(("head", "repeats"), [(0, (1, 1, 0)), (1, (1, 1, 2))])
def test_a_head_is_discriminant_analysis_of_the_training_rows(head, repeats):
    dataset = draw_gaussians()
    fitted = fit_heads(LocalFederation(dataset))
    train = dataset.select_split(TRAIN)
    rows = np.array([image.rows for image, _ in train])
    rows = (rows - rows[:, :2].mean(axis=(0, 1))) / (rows[:, :2].std(axis=(0, 1)) + 1)
    rows = np.repeat(rows / np.sqrt((rows**2).mean(axis=2, keepdims=True)), repeats, axis=1)
    centres = np.array([rows[train.labels == label].mean(axis=(0, 1)) for label in range(3)])
    covariance = np.cov(
        (rows - centres[train.labels, None]).reshape(-1, FEATURE_COUNT).T, bias=True
    )
    expected = np.linalg.solve(
        covariance + fitted.ridges[head] * np.eye(FEATURE_COUNT), centres.T
    ).T
    actual = fitted.classifier.weights[head] * fitted.temperatures[head]
    assert np.allclose(actual, expected, atol=2e-3)


def test_test_images_do_not_affect_the_model():
    dataset = draw_gaussians()
    with_test, without_test = (
        fit_heads(LocalFederation(subset)).classifier.to_arrays()
        for subset in (dataset, dataset.select(dataset.splits != TEST))
    )
    assert all(np.array_equal(with_test[name], without_test[name]) for name in without_test)


def test_probabilities_are_calibrated_and_outliers_are_unfamiliar():
    dataset = draw_gaussians(6000)
    classifier = fit_heads(LocalFederation(dataset)).classifier
    metrics = EVALUATOR.compute_metrics(LocalFederation(dataset), classifier, CLASS_NAMES)
    assert metrics.calibration_error < 0.04
    assert metrics.accuracy_when_ok > metrics.accuracy + 0.05
    assert metrics.unfamiliar / metrics.n == pytest.approx(0.015, abs=0.015)
    assert (
        classifier.score_rows(quantise_features(np.full((1, FEATURE_COUNT), 9.0)))[1]
        > classifier.max_novelty
    )


def test_a_single_site_model_never_predicts_a_class_that_the_site_lacks():
    dataset = draw_gaussians()
    classifier = fit_heads(LocalFederation(dataset.select(dataset.labels != 1))).classifier
    confusion = np.array(
        EVALUATOR.compute_metrics(LocalFederation(dataset), classifier, CLASS_NAMES).confusion
    )
    assert confusion[:, 1].sum() == 0 < confusion[0, 0]
