import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lungfed
from lungfed.review.aggregation import get_result_priority
from lungfed.review.results import make_result
from lungfed.review.slides.aggregation import TileMap, aggregate_tile_results

MODEL = lungfed.load_model()
TUMOUR, NORMAL = 2, 3


def compute_priority(lesion_mask, assessed_mask=True, lesion_class=TUMOUR):
    probabilities = np.eye(5)[np.where(lesion_mask, lesion_class, NORMAL).ravel()] * 0.995 + 0.001
    positions = np.argwhere(np.ones(lesion_mask.shape))
    is_assessed = np.broadcast_to(assessed_mask, lesion_mask.shape)
    tiles = TileMap(
        lesion_mask.shape,
        positions,
        probabilities,
        is_assessed.ravel(),
        MODEL.classifier,
        np.arange(5) == NORMAL,
    )
    return get_result_priority(
        make_result("", aggregate_tile_results(tiles), MODEL.labels), MODEL.labels
    )


@pytest.mark.parametrize("side", [32, 200])
def test_a_false_positive_rate_of_one_percent_rarely_makes_a_slide_suspicious(side):
    slides = np.random.default_rng(0).random((60, side, side)) < 0.01
    assert [compute_priority(slide) for slide in slides].count("benign") >= 57


@given(st.integers(0, 29), st.integers(0, 29))
def test_a_small_focus_is_found_anywhere(row, column):
    lesion_mask = np.zeros((32, 32), bool)
    lesion_mask[row : row + 2, column : column + 2] = True
    assert compute_priority(lesion_mask) == "suspicious"


@given(st.integers(0, 99), st.floats(0.3, 1))
def test_a_slide_with_many_unfamiliar_tiles_is_never_benign(seed, fraction):
    assessed_mask = np.random.default_rng(seed).random((40, 40)) > fraction
    assert compute_priority(np.zeros((40, 40), bool), assessed_mask) == "review"


def test_a_mass_of_a_class_that_is_not_known_to_be_benign_needs_review():
    lesion_mask = np.zeros((40, 40), bool)
    lesion_mask[:6, :6] = True
    assert compute_priority(lesion_mask, lesion_class=1) == "review"


def test_an_unfamiliar_mass_or_no_tissue_needs_review():
    assessed_mask = np.ones((40, 40), bool)
    assessed_mask[:6, :6] = False
    assert compute_priority(np.zeros((40, 40), bool), assessed_mask) == "review"
    assert compute_priority(np.zeros((0, 0), bool)) == "review"
