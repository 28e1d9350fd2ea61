"""The additive stage of `mif-gbf` with differential privacy."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import BIN_COUNT
from lungfed.federation.dp_mechanism import GaussianMechanism
from lungfed.federation.in_process import LocalFederation
from lungfed.methods.dp import additive, column_statistics
from lungfed.models.tabular.binning import FeatureBinning
from lungfed.models.tabular.tabular_classifier import TabularClassifier
from lungfed.privacy.dp.ledger import Account, Ledger
from lungfed.study import Budget

CATEGORY_COUNTS = np.array([0, 0, 5])
RANGES = np.array([(-3, 3), (-3, 3), (-np.inf, np.inf)])
BINNING = FeatureBinning(
    CATEGORY_COUNTS,
    np.array([np.linspace(-3, 3, BIN_COUNT - 2)] * 2 + [np.arange(BIN_COUNT - 2)], np.float32),
    RANGES,
    np.zeros(3, bool),
)
BIN_FRACTIONS = np.full((3, BIN_COUNT), 1 / BIN_COUNT)


def draw_dataset(rng, row_count, patient_count=None):
    """Return a dataset whose class depends on column 0. Column 1 has missing values."""
    values = np.c_[rng.normal(size=(row_count, 2)), rng.integers(4, size=row_count)]
    values[rng.random(row_count) < 0.2, 1] = np.nan
    labels = (values[:, 0] + 0.3 * rng.normal(size=row_count) > 0).astype(int)
    patient_ids = (
        rng.integers(patient_count, size=row_count) if patient_count else np.arange(row_count)
    )
    return TableDataset(2, values.astype(np.float32), labels, patient_ids, np.zeros(row_count, int))


def build_message(rng, weight_scale=1.0):
    basis = additive._build_basis(BINNING, BIN_FRACTIONS)
    weights = weight_scale * rng.normal(size=(len(basis.columns), 2))
    return vars(BINNING) | vars(basis) | {"weights": weights, "base": np.zeros(2)}


@given(st.integers(0, 10**6), st.sampled_from([0, 1, 1e300, np.inf]))
def test_removing_a_patient_changes_the_gradient_by_a_norm_of_at_most_one(seed, weight_scale):
    rng = np.random.default_rng(seed)
    dataset, message = draw_dataset(rng, 60, patient_count=3), build_message(rng, weight_scale)
    message["values"] = message["values"] * rng.choice([1, 1000])
    reduced = replace(dataset, splits=(dataset.groups == 0).astype(int))
    full, partial = (
        additive.sum_additive_gradients(data, message)["gradients"].values
        for data in (dataset, reduced)
    )
    assert np.linalg.norm(full - partial) <= 1 + 1e-9


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_the_trees_give_the_logits_of_the_terms(seed, depth):
    rng = np.random.default_rng(seed)
    terms = np.array(
        [rng.normal(size=(BIN_COUNT, 2))[additive._group_bins(count)] for count in CATEGORY_COUNTS]
    )
    trees = additive._convert_to_trees(np.zeros(2), terms, BINNING, 640 * BIN_FRACTIONS, depth)
    bins, logits = rng.integers(BIN_COUNT, size=(200, 3), dtype=np.uint8), np.zeros((200, 2))
    trees.add_leaf_logits(logits, bins)
    assert np.allclose(logits, terms[np.arange(3), bins].sum(axis=1))


def test_the_terms_learn_the_informative_column():
    rng, budget = np.random.default_rng(0), Budget(epsilon=8)
    steps = [
        *column_statistics.STEPS,
        additive.sum_additive_gradients.with_allocation(additive.ALLOCATION),
    ]
    federation = LocalFederation(
        draw_dataset(rng, 1000), GaussianMechanism(steps, Account(Ledger(), budget))
    )
    statistics = column_statistics.estimate_columns(federation, CATEGORY_COUNTS, RANGES, budget)
    classifier = TabularClassifier(
        statistics.binning, additive.fit_additive_trees(federation, statistics, 2, budget)
    )
    unseen = draw_dataset(rng, 1000)
    assert (classifier.compute_logits(unseen.values).argmax(axis=1) == unseen.labels).mean() > 0.85
    assert classifier.trees.compute_importances(3)[0] > 0.8


def test_the_step_limit_counts_every_feature():
    message = build_message(np.random.default_rng(0))
    assert additive.count_features(CATEGORY_COUNTS) == len(message["weights"])


@pytest.mark.parametrize("name", ["columns", "values", "weights", "base"])
def test_a_model_with_mismatched_shapes_is_rejected(name):
    rng = np.random.default_rng(0)
    message = build_message(rng)
    message[name] = message[name] + 3 if name == "columns" else message[name][..., :-1]
    with pytest.raises(ValueError, match="does not fit"):
        additive.sum_additive_gradients(draw_dataset(rng, 10), message)
