from dataclasses import replace

import numpy as np
import pytest

from lungfed.data.images.features import FEATURE_UNIT, ImageFeatures, quantise_features
from lungfed.errors import OutOfRangeError
from lungfed.models.image import classifier as module
from lungfed.models.image.classifier import ImageClassifier

# The first three features indicate benign, aca and scc; the fourth measures novelty.
CLASSIFIER = ImageClassifier(
    mean=np.zeros(4),
    scale=np.ones(4) / FEATURE_UNIT,
    weights=np.stack([4.5 * np.eye(3, 4)] * 2),
    bias=np.zeros((2, 3)),
    components=np.eye(3, 4),
    variances=np.array([1e9, 1e9, 1e9, 1]),
    min_confidence=np.array(0.9),
    max_novelty=np.array(2.0),
    malignant=np.array([False, True, True]),
)
BENIGN = (9, 0, 0, 0)
ACA = (0, 9, 0, 0)
ACA_OR_SCC = (0, 9, 8.9, 0)
BENIGN_OR_ACA = (9, 8.5, 0, 0)
OUTLIER = (9, 0, 0, 9)


def assess_windows(*windows, levels=None, has_issue=None):
    levels = np.array(levels or [0] * len(windows))
    has_issue = np.array(has_issue or [False] * len(windows))
    quality_issue = "blurred" if has_issue.all() else None
    image = ImageFeatures(
        b"",
        quality_issue,
        quantise_features(np.array(windows)),
        levels,
        has_issue,
        np.empty(0),
        b"",
    )
    assessment = CLASSIFIER.assess_image(image)
    return assessment.status, assessment.probabilities.argmax(), assessment.reason


@pytest.mark.parametrize(
    ("windows", "expected"),
    [
        ([BENIGN], ("ok", 0, None)),
        ([BENIGN_OR_ACA], ("uncertain", 0, module.LOW_CONFIDENCE)),
        ([ACA_OR_SCC], ("uncertain", 1, module.SUBTYPE_UNCERTAIN)),
        ([OUTLIER], ("unfamiliar", 0, module.UNLIKE_TRAINING)),
        ([BENIGN] * 20 + [ACA], ("ok", 1, None)),
        ([OUTLIER, ACA], ("ok", 1, None)),
        ([BENIGN] * 20 + [BENIGN_OR_ACA], ("uncertain", 0, module.LOW_CONFIDENCE)),
        ([BENIGN] * 20 + [OUTLIER], ("uncertain", 0, module.PART_UNASSESSED)),
    ],
)
def test_windows_combine_with_malignancy_first(windows, expected):
    assert assess_windows(*windows) == expected


def test_the_most_familiar_level_decides_unless_another_shows_cancer():
    assert assess_windows(BENIGN, (9, 0, 0, 1), (0, 9, 0, 1), levels=[0, 1, 1]) == ("ok", 1, None)
    assert assess_windows((9, 0, 0, 1), BENIGN, ACA, levels=[0, 1, 1]) == ("ok", 1, None)
    assert assess_windows(BENIGN, OUTLIER, OUTLIER, levels=[0, 1, 1]) == ("ok", 0, None)


def test_the_robust_head_overrides_only_a_prediction_that_it_finds_unlikely():
    def predict_probabilities(robust_probabilities):
        bias = np.log([[0.98, 0.01, 0.01], robust_probabilities])
        classifier = replace(CLASSIFIER, weights=np.zeros((2, 3, 4)), bias=bias)
        return classifier.score_rows(np.ones((1, 4)))[0][0]

    assert predict_probabilities([0.4, 0.5, 0.1])[0] > 0.85
    assert predict_probabilities([0.01, 0.98, 0.01])[1] > 0.8


def test_an_image_with_a_quality_issue_is_never_benign():
    assert assess_windows(BENIGN, has_issue=[True]) == ("unfamiliar", 0, "blurred")


def test_an_image_with_saturated_features_is_unfamiliar():
    row = quantise_features(np.array([9, 0, 0, 1e9]), saturate=True) * FEATURE_UNIT
    assert assess_windows(row)[0] == "unfamiliar"


@pytest.mark.parametrize("value", [np.nan, 2000.0])
def test_a_feature_out_of_range_is_an_error(value):
    with pytest.raises(OutOfRangeError):
        quantise_features(np.array([0, value]))
