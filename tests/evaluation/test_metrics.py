import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import metrics as reference

from lungfed.evaluation.counts import Outcomes
from lungfed.evaluation.steps import compute_local_metrics

CLASS_NAMES = ["a", "b", "c"]


def make_outcomes(seed, example_count=300, separation=2.0, copy_count=1):
    rng = np.random.default_rng(seed)
    labels = rng.integers(3, size=example_count)
    probabilities = softmax(
        separation * (separation * np.eye(3)[labels] + rng.normal(size=(example_count, 3))), axis=1
    )
    statuses = np.where(probabilities.max(axis=1) > 0.8, "ok", "uncertain")
    arrays = (labels, np.arange(example_count), probabilities, statuses)
    return Outcomes(*(np.repeat(array, copy_count, axis=0) for array in arrays))


@given(st.integers(0, 999), st.floats(0.5, 4))
def test_metrics_equal_scikit_learns(seed, separation):
    outcomes = make_outcomes(seed, separation=separation)
    labels, predicted = outcomes.labels, outcomes.probabilities.argmax(axis=1)
    metrics = compute_local_metrics(outcomes, CLASS_NAMES)
    assert metrics.confusion == reference.confusion_matrix(labels, predicted).tolist()
    assert metrics.accuracy == pytest.approx(reference.accuracy_score(labels, predicted))
    assert metrics.balanced_accuracy == pytest.approx(
        reference.balanced_accuracy_score(labels, predicted)
    )
    auc = reference.roc_auc_score(labels, outcomes.probabilities, multi_class="ovr")
    assert metrics.macro_auc == pytest.approx(auc, abs=2e-4)
    expected = np.transpose(
        reference.precision_recall_fscore_support(labels, predicted, average=None)
    )
    actual = [
        (scores.precision, scores.recall, scores.f1, scores.n)
        for scores in metrics.per_class.values()
    ]
    assert np.allclose(actual, expected)
    is_ok = outcomes.statuses == "ok"
    assert (metrics.coverage, metrics.uncertain) == (is_ok.mean(), (~is_ok).sum())
    assert metrics.accuracy_when_ok == (
        (predicted == labels)[is_ok].mean() if is_ok.any() else None
    )


def test_calibration_error_matches_a_worked_example():
    probabilities = np.array([[0.9, 0.1], [0.9, 0.1], [0.3, 0.7]])
    outcomes = Outcomes(np.array([0, 1, 1]), np.arange(3), probabilities, np.array(["ok"] * 3))
    metrics = compute_local_metrics(outcomes, "ab")
    assert metrics.calibration_error == pytest.approx((2 * 0.4 + 0.3) / 3)


def test_copies_of_an_image_do_not_narrow_the_intervals():
    original, duplicated = (
        compute_local_metrics(make_outcomes(0, copy_count=count), CLASS_NAMES) for count in (1, 10)
    )
    assert duplicated.intervals["accuracy"] == pytest.approx(original.intervals["accuracy"])
    for name, interval in original.per_class["a"].intervals.items():
        assert duplicated.per_class["a"].intervals[name] == pytest.approx(interval, abs=2e-3)


def test_intervals_have_about_95_percent_coverage():
    truth = compute_local_metrics(make_outcomes(0, 200_000, 1.5), CLASS_NAMES).per_class["a"]
    trials = [
        compute_local_metrics(make_outcomes(seed, 120, 1.5, 3), CLASS_NAMES).per_class["a"]
        for seed in range(300)
    ]
    for name in ("precision", "recall", "f1", "accuracy", "auc"):
        low, high = np.transpose([trial.intervals[name] for trial in trials])
        assert 0.91 < ((low <= getattr(truth, name)) & (getattr(truth, name) <= high)).mean() < 0.99


def test_a_perfect_score_still_has_an_interval():
    metrics = compute_local_metrics(make_outcomes(0, 20, 9), CLASS_NAMES)
    assert metrics.intervals["accuracy"] == pytest.approx((20 / (20 + 1.96**2), 1), abs=1e-4)


def test_an_absent_class_has_no_metrics_and_is_excluded_from_averages():
    outcomes = Outcomes(np.array([0, 1]), np.arange(2), np.eye(3)[:2], np.array(["unfamiliar"] * 2))
    metrics = compute_local_metrics(outcomes, CLASS_NAMES)
    assert (metrics.per_class["c"].recall, metrics.per_class["c"].auc) == (None, None)
    assert (metrics.balanced_accuracy, metrics.macro_auc, metrics.accuracy_when_ok) == (1, 1, None)
