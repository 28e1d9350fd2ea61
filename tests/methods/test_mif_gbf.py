import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lungfed.data.splitting.split import TRAIN
from lungfed.data.tables.coarse_values import find_familiar_range, round_to_grid
from lungfed.data.tables.dataset import TableDataset
from lungfed.federation.in_process import LocalFederation, create_federation
from lungfed.hyperparameters import BoostingRecipe
from lungfed.methods import mif_gbf
from lungfed.methods.boosting import histograms, quantile_binning
from lungfed.methods.tabular_method import TableInputs, calibrate_classifier, sum_validation_losses
from lungfed.models.tabular.boosted_trees import ALL_LEFT, BoostedTrees
from lungfed.models.tabular.tabular_classifier import TabularClassifier

EVALUATOR = TableInputs.evaluator
STEPS = (
    *quantile_binning.list_steps(4),
    mif_gbf.sum_level_histograms,
    sum_validation_losses,
    *EVALUATOR.list_test_steps(3, False),
)
CATEGORY_COUNTS = np.array([0, 0, 5, 0])
CLASS_NAMES = ["a", "b", "c"]


def make_dataset(values, labels, splits=TRAIN, class_count=3):
    indices = np.arange(len(labels))
    return TableDataset(
        class_count, np.float32(values), np.array(labels), indices, splits + 0 * indices
    )


def fit_classifier(federation, category_counts, recipe, seed):
    binning, class_counts = quantile_binning.fit_binning(federation, category_counts)
    initial = TabularClassifier(
        binning, BoostedTrees.make_empty(np.log(class_counts / class_counts.sum()), 0, 1)
    )
    classifier, history = mif_gbf.fit_trees(federation, initial, recipe, seed)
    return calibrate_classifier(federation, classifier), history


def draw_dataset(row_count=400):
    """Return a dataset whose class depends on column 0, NaN in column 1, and category column 2."""
    rng = np.random.default_rng(0)
    values = np.c_[
        rng.normal(size=(row_count, 2)), rng.integers(4, size=row_count), rng.normal(size=row_count)
    ]
    values[rng.random(row_count) < 0.3, 1] = np.nan
    risk = values[:, 0] + 1.5 * np.isnan(values[:, 1]) + 1.5 * (values[:, 2] % 2)
    labels = np.digitize(risk + rng.normal(0, 0.3, row_count), [0.6, 1.8])
    return make_dataset(values, labels, rng.choice(3, row_count, p=[0.7, 0.15, 0.15]))


@settings(max_examples=6)
@given(st.integers(3, 7), st.integers(0, 99), st.booleans())
def test_federated_trees_equal_pooled_trees_bit_for_bit(site_count, seed, is_by_class):
    dataset, recipe = draw_dataset(), BoostingRecipe(rounds=5)
    rng = np.random.default_rng(seed)
    site_ids = dataset.labels if is_by_class else rng.integers(site_count, size=400)
    federation = create_federation(
        {str(s): dataset.select(site_ids == s) for s in range(site_count)}, STEPS
    )
    federated, history = fit_classifier(federation, CATEGORY_COUNTS, recipe, seed)
    pooled, _ = fit_classifier(LocalFederation(dataset), CATEGORY_COUNTS, recipe, seed)
    for name, array in pooled.to_arrays().items():
        assert np.array_equal(federated.to_arrays()[name], array), name
    # 1 sum for row counts, 8 for quantiles, 1 per tree level, 2 for final loss and temperature.
    assert (federation.traffic.sums, len(history)) == (9 + 5 * 3 + 2, 6)
    metrics = (
        EVALUATOR.compute_metrics(source, pooled, CLASS_NAMES)
        for source in (federation, LocalFederation(dataset))
    )
    assert next(metrics) == next(metrics)


FLOATS = st.floats(-(2.0**90), 2.0**90, width=32) | st.just(math.nan) | st.integers(-2, 2)


@given(arrays(np.float32, st.tuples(st.integers(1, 150), st.just(2)), elements=FLOATS))
def test_edges_are_the_rounded_quantiles_of_the_central_range(values):
    dataset = make_dataset(values, [0] * len(values))
    dataset = replace(dataset, groups=dataset.groups // 2)
    binning, _ = quantile_binning.fit_binning(LocalFederation(dataset), np.zeros(2, int))
    for column, edges, limits in zip(values.T, binning.edges, binning.limits, strict=True):
        by_patient = [column[dataset.groups == group] for group in np.unique(dataset.groups)]
        by_patient = [rows for rows in by_patient if not np.isnan(rows).all()]
        if len(by_patient) < 5:
            assert np.array_equal(edges, np.arange(62)) and np.isinf(limits).all()
            continue
        bounds = sorted(map(np.nanmin, by_patient))[4], sorted(map(np.nanmax, by_patient))[-5]
        lowest, highest = sorted(map(float, bounds))
        observed = np.sort(column[~np.isnan(column)])
        exact = observed[(len(observed) - 1) * np.arange(1, 63) // 63].clip(lowest, highest)
        assert np.array_equal(edges, np.float32(round_to_grid(exact, lowest, highest)))
        assert (np.diff(edges) >= 0).all() and limits[0] <= lowest <= highest <= limits[1]
        assert tuple(limits) == find_familiar_range(column + 0, dataset.groups)
    assert np.array_equal(binning.assign_bins(values) == 0, np.isnan(values))


def test_the_grid_has_two_significant_digits_unless_the_range_needs_more():
    assert round_to_grid(np.array([0, 0.01234, 63.4, -1579]), -2000, 90) == [0, 0.012, 63, -1600]
    assert round_to_grid(np.array([7.3512, 7.4449]), 7.3, 7.5) == [7.35, 7.44]


def test_one_stump_matches_a_manual_calculation():
    # Both classes start at probability 0.5, so gradients are ±0.5 and Hessians are 0.25.
    dataset = make_dataset(
        [[1], [2], [np.nan], [7], [8], [9]] * 4, [0, 0, 0, 1, 1, 1] * 4, class_count=2
    )
    recipe = BoostingRecipe(rounds=1, depth=1, learning_rate=1, l2=1, min_leaf=1)
    classifier, history = fit_classifier(LocalFederation(dataset), np.array([0]), recipe, 0)
    assert classifier.trees.leaves.tolist() == [[[1.5, -1.5], [-1.5, 1.5]]]
    assert classifier.trees.gains.item() == pytest.approx(4 * 6**2 / (3 + 1) / 2)
    assert history[1].training_loss == pytest.approx(math.log1p(math.exp(-3)), abs=1e-5)
    logits = classifier.compute_logits(np.float32([[np.nan], [0], [99]]))
    assert logits.argmax(1).tolist() == [0, 0, 1]


def test_trees_learn_from_numbers_missing_values_and_categories():
    dataset = draw_dataset(3000)
    classifier, _ = fit_classifier(LocalFederation(dataset), CATEGORY_COUNTS, BoostingRecipe(), 0)
    metrics = EVALUATOR.compute_metrics(LocalFederation(dataset), classifier, CLASS_NAMES)
    assert metrics.accuracy > 0.82
    assert metrics.calibration_error < 0.06
    assert classifier.trees.compute_importances(4)[3] < 0.03
    leaf_sizes = classifier.trees.sizes
    assert leaf_sizes[leaf_sizes > 0].min() >= 10
    assert set(leaf_sizes.sum(axis=1)) == {(dataset.splits == TRAIN).sum()}


@settings(max_examples=10)
@given(st.integers(0, 99), st.integers(1, 12))
def test_every_leaf_has_five_patients_regardless_of_rows_per_patient(seed, max_row_count):
    distinct = draw_dataset(120)
    row_counts = np.random.default_rng(seed).integers(1, max_row_count + 1, len(distinct))
    dataset = distinct.select(np.repeat(np.arange(len(distinct)), row_counts))
    training, recipe = dataset.select_split(TRAIN), BoostingRecipe(3, min_leaf=1)
    classifier, _ = fit_classifier(LocalFederation(training), CATEGORY_COUNTS, recipe, seed)
    for index in range(3):
        logits = np.zeros((len(training), 3))
        classifier.trees.select_trees(slice(index, index + 1)).add_leaf_logits(
            logits, classifier.binning.assign_bins(training.values)
        )
        leaf_indices = np.unique(logits, axis=0, return_inverse=True)[1].ravel()
        pairs = np.unique(np.c_[leaf_indices, training.groups], axis=0)
        assert leaf_indices.max() > 0
        assert np.bincount(pairs[:, 0]).min() >= 5


def test_threads_and_a_cleared_site_cache_do_not_change_the_trees(monkeypatch):
    recipe = BoostingRecipe(rounds=4)
    expected, _ = fit_classifier(LocalFederation(draw_dataset()), CATEGORY_COUNTS, recipe, 0)

    class CacheClearingFederation(LocalFederation):
        def sum(self, step, message, sample=None):
            self.data.derived.clear()
            return super().sum(step, message)

    monkeypatch.setattr(histograms, "_MIN_ROWS_PER_THREAD", 8)
    monkeypatch.setattr(histograms, "_BLOCK_ROWS", 32)
    actual, _ = fit_classifier(CacheClearingFederation(draw_dataset()), CATEGORY_COUNTS, recipe, 0)
    assert np.array_equal(actual.trees.leaves, expected.trees.leaves)


def compute_expected_logits(trees, tree, bins, known_columns, node=0):
    """Return the expected logits of `tree` below `node`, and the node's training row count.

    At a split on a column outside `known_columns`, the branches are weighted by their row counts.
    """
    if node >= trees.masks.shape[1]:
        leaf = node - trees.masks.shape[1]
        return trees.leaves[tree, leaf], trees.sizes[tree, leaf]
    (left, n), (right, m) = (
        compute_expected_logits(trees, tree, bins, known_columns, 2 * node + i) for i in (1, 2)
    )
    column, mask = trees.columns[tree, node], int(trees.masks[tree, node])
    if column in known_columns or mask == ALL_LEFT:
        return (left if mask >> int(bins[column]) & 1 else right), n + m
    return (n * left + m * right) / (n + m), n + m


@pytest.mark.parametrize("depth", [1, 3, 5])
def test_contributions_are_shapley_values(depth):
    dataset = draw_dataset()
    classifier, _ = fit_classifier(
        LocalFederation(dataset), CATEGORY_COUNTS, BoostingRecipe(rounds=3, depth=depth), 0
    )
    trees, values = classifier.trees, dataset.values[:4]
    contributions = (
        classifier.compute_contributions(values, np.array([2] * 4)) * classifier.temperature
    )
    for bins, actual in zip(classifier.binning.assign_bins(values), contributions, strict=True):
        payoffs = {
            frozenset(subset): sum(
                compute_expected_logits(trees, t, bins, subset)[0] for t in range(3)
            )
            @ [-0.5, -0.5, 1]
            for size in range(5)
            for subset in itertools.combinations(range(4), size)
        }
        shapley = np.zeros(4)
        for order in itertools.permutations(range(4)):
            shapley[list(order)] += np.diff([payoffs[frozenset(order[:i])] for i in range(5)]) / 24
        assert actual == pytest.approx(shapley, abs=1e-12)


def test_arrays_that_would_cause_out_of_bounds_access_are_rejected():
    federation, recipe = LocalFederation(draw_dataset()), BoostingRecipe(rounds=2)
    arrays = fit_classifier(federation, CATEGORY_COUNTS, recipe, 0)[0].to_arrays()
    for name, change in [
        ("forest.columns", lambda a: a + 4),
        ("forest.leaves", lambda a: a[:, :3]),
        ("scales.edges", lambda a: a[:, :9]),
    ]:
        with pytest.raises(ValueError, match="not those of a tabular classifier"):
            TabularClassifier.from_arrays(arrays | {name: change(arrays[name])})
