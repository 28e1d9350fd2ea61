"""What a coordinator that follows the protocol learns from its totals, with noise and without."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pytest
from federations import make_table_method
from scipy import linalg, optimize

from lungfed.data.images.features import ImageDataset, ImageFeatures, quantise_features
from lungfed.data.splitting.split import TEST, TRAIN, VALIDATION
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import BIN_COUNT, Column, Schema
from lungfed.evaluation.counts import SCORE_BINS, compute_odds_bins
from lungfed.federation.dp_mechanism import GaussianMechanism
from lungfed.federation.in_process import LocalFederation
from lungfed.methods import one_round
from lungfed.methods.base import RunContext
from lungfed.methods.dp import linear_head
from lungfed.models.image.classifier import normalise_features
from lungfed.privacy.dp.ledger import Account, Ledger
from lungfed.study import DEFAULT_EPSILON, Budget, Label

BUDGET = Budget(epsilon=DEFAULT_EPSILON)
LABELS = tuple(Label(name=name, nature="unknown") for name in "abc")
COLUMN_COUNT = 6
SCHEMA = Schema(target="y", columns=[Column(name=f"x{index}") for index in range(COLUMN_COUNT)])


@dataclass
class RecordingFederation(LocalFederation):
    """Records the totals that a secure sum over the same data would give the coordinator."""

    totals: dict = field(default_factory=lambda: defaultdict(list))

    def sum(self, step, message, sample=None):
        self.totals[step.id.partition(".")[2]].append(super().sum(step, message))
        return self.totals[step.id.partition(".")[2]][-1]


def make_table(training_count, test_count):
    rng = np.random.default_rng(0)
    splits = np.repeat([TRAIN, TEST], [training_count, test_count])
    values = rng.uniform(1, 9.9, (len(splits), COLUMN_COUNT)).astype(np.float32)
    labels = np.digitize(values[:, :3].sum(axis=1) + rng.normal(0, 4, len(splits)), [14, 19])
    return TableDataset(3, values, labels, np.arange(len(splits)), splits)


def run_table_study(dataset, budget, context, **settings):
    ranges, federation = ((0, 10),) * COLUMN_COUNT, RecordingFederation(dataset)
    method = make_table_method("mif-gbf", LABELS, SCHEMA, settings, budget, ranges)
    if budget:
        federation.mechanism = GaussianMechanism(method.list_steps(), Account(Ledger(), budget))
    model = method.fit_model(federation, context).model
    method.test_model(federation, model)
    return model, federation.totals


def reconstruct_rows(root_histograms):
    """Return the rows recovered from `root_histograms`, each as one bin index per column.

    The histograms of all rounds span the same space as the rows' one-hot bin indicators. A row is
    then a vertex of that space's non-negative vectors whose cells sum to one in each column.
    """
    cells = np.concatenate(root_histograms, axis=2).reshape(COLUMN_COUNT * BIN_COUNT, -1)
    basis = linalg.orth(cells.astype(float), rcond=1e-10)
    rng, rows = np.random.default_rng(0), set()
    for cell in np.flatnonzero(cells.any(axis=1)):
        # The cell is in the row, and no other cell of its column is.
        equalities = np.stack([basis[cell], basis[:BIN_COUNT].sum(axis=0)])
        solution = optimize.linprog(
            rng.random(len(basis)) @ basis,
            A_ub=-basis,
            b_ub=np.full(len(basis), 1e-7),
            A_eq=equalities,
            b_eq=[1, 1],
            bounds=(None, None),
        )
        if solution.success:
            rows.add(tuple((basis @ solution.x).reshape(COLUMN_COUNT, BIN_COUNT).argmax(axis=1)))
    return rows


def test_exact_histograms_leak_rows_and_a_default_study_sends_none(tmp_path):
    dataset = make_table(50, 10)
    model, totals = run_table_study(dataset, None, RunContext(), rounds=100, min_leaf=3)
    root_totals = totals["level_histograms"][::3]  # A tree has three levels.
    rows = reconstruct_rows([total["histograms"][0] for total in root_totals])
    training_rows = set(
        map(tuple, model.classifier.binning.assign_bins(dataset.select_split(TRAIN).values))
    )
    assert len(rows & training_rows) >= 45

    totals = run_table_study(dataset, BUDGET, RunContext())[1]
    assert "level_histograms" not in totals
    # Every total has noise, and so none is an exact sum of rows.
    arrays = [
        array
        for sums in totals.values()
        for total in sums
        for name, array in total.items()
        if name != "sites"
    ]
    assert np.mean(np.concatenate([array.ravel() for array in arrays]) % 0.25 == 0) < 0.01


@pytest.mark.parametrize(
    ("budget", "context", "score_bins", "min_fraction", "max_fraction"),
    [
        (None, RunContext(), SCORE_BINS, 0.85, 1),
        (None, RunContext(study="hash"), 32, 0, 0.35),
        (BUDGET, RunContext(study="hash"), 8, 0, 0.35),
    ],
    ids=["fine bins", "no epsilon", "default"],
)
def test_only_fine_score_bins_leak_the_classes_of_test_patients(
    tmp_path, budget, context, score_bins, min_fraction, max_fraction
):
    dataset = make_table(600, 60)
    model, totals = run_table_study(dataset, budget, context, rounds=40)
    (scores,) = (
        total["scores"] for sums in totals.values() for total in sums if "confusion" in total
    )
    assert scores.shape == (3, 2, score_bins)
    test_split = dataset.select_split(TEST)
    bins = compute_odds_bins(
        model.classifier.predict_rows(test_split.values).probabilities, score_bins
    )
    # A patient's class is certain if no example of another class shares the patient's bin.
    is_certain = np.abs(scores[np.arange(3), 0, bins]) < 1e-6
    fraction = is_certain[np.arange(len(test_split)), test_split.labels].mean()
    assert min_fraction <= fraction <= max_fraction


def test_the_gram_total_leaks_membership_and_the_noisy_totals_do_not():
    rng, width = np.random.default_rng(0), 400
    labels = np.arange(160) % 3
    rows = quantise_features(
        np.eye(3, width)[labels, None] + rng.normal(size=(160, 3, width)), True
    )
    splits = np.repeat([TRAIN, VALIDATION], 80)

    def read_features(index):
        return ImageFeatures(
            b"", None, rows[index, :1], np.zeros(1), np.zeros(1, bool), rows[index], b""
        )

    def measure_attack_auc(vectors, scaling):
        """Score each image by how much of it lies in the span of `vectors`."""
        _, singular_values, axes = np.linalg.svd(vectors, full_matrices=False)
        span = axes[singular_values > 1e-6 * singular_values[0]]
        scores = np.linalg.norm(normalise_features(rows[:, 0], **scaling)[0] @ span.T, axis=1)
        return (scores[:80, None] > scores[80:]).mean()

    dataset = ImageDataset(3, np.arange(160), labels, np.arange(160), splits, read_features)
    exact = RecordingFederation(dataset)
    scaling = one_round.find_scaling(exact, width)[0]
    gram = np.zeros((width, width))
    gram[np.triu_indices(width)] = exact.sum(one_round.sum_moments, scaling)["grams"][0]
    assert measure_attack_auc(gram + np.triu(gram, 1).T, scaling) == 1

    steps = linear_head.list_steps(has_extra_stages=True)
    noisy = RecordingFederation(dataset, GaussianMechanism(steps, Account(Ledger(), BUDGET)))
    reference = {"mean": np.zeros(width), "scale": np.full(width, 1024.0)}
    linear_head.fit_head(noisy, reference, 3, BUDGET, steps)
    assert set(noisy.totals) == {
        "feature_mean",
        "sum_feature_deviations",
        "head_gradient",
        "sum_axis_products",
    }
    gradients = np.concatenate(
        [total["gradient"][:, :-1] for total in noisy.totals["head_gradient"]]
    )
    assert measure_attack_auc(gradients, reference) < 0.8
