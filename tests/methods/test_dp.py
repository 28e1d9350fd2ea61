"""Each differentially private method's per-patient sensitivity and total privacy cost."""

from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from federations import make_table_method, prepare_table_sites
from hypothesis import given, settings
from hypothesis import strategies as st

from lungfed.data.images.features import ImageDataset, ImageFeatures, quantise_features
from lungfed.data.splitting.partition import Partition
from lungfed.data.splitting.plan import make_split_plan
from lungfed.data.splitting.sites import SiteArrangement
from lungfed.data.tables.clinical import ClinicalRow
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import Column, Schema
from lungfed.evaluation.steps import predict_test_outcomes
from lungfed.federation.dp_mechanism import GaussianMechanism
from lungfed.federation.in_process import LocalFederation, create_federation
from lungfed.hyperparameters import BoostingRecipe
from lungfed.methods.base import RunContext
from lungfed.methods.config import configure_method
from lungfed.methods.dp import gradient_descent, linear_head, noisy_attention
from lungfed.methods.image_method import ImageInputs
from lungfed.privacy.dp import noise
from lungfed.privacy.dp.ledger import Account, Ledger
from lungfed.study import Budget, Label

BUDGET, PATIENT_COUNT, FEATURE_COUNT = Budget(epsilon=8), 60, 12
LABELS = tuple(Label(name=name, nature="unknown") for name in "abc")
SCHEMA = Schema(
    target="y",
    columns=(Column(name="x"), Column(name="z"), Column(name="c", categories=("p", "q"))),
)
IMAGE_STEPS = [
    *linear_head.list_steps(has_extra_stages=True),
    *ImageInputs.evaluator.list_test_steps(3, True),
]


@dataclass
class RecordingFederation(LocalFederation):
    messages_by_step: dict = field(default_factory=dict)

    def compute_terms(self, step, message):
        self.messages_by_step.setdefault(step, []).append(
            {k: np.copy(v) for k, v in message.items()}
        )
        return super().compute_terms(step, message)


def make_mechanism(steps, contributor_count=1):
    return GaussianMechanism(steps, Account(Ledger(), BUDGET), contributor_count)


def draw_rows(patient_count=PATIENT_COUNT):
    """Return each row's patient ID, label and split."""
    rng = np.random.default_rng(0)
    patient_ids = np.repeat(np.arange(patient_count), rng.integers(1, 4, patient_count))
    return (
        patient_ids,
        rng.integers(3, size=len(patient_ids)),
        rng.choice([0] * 8 + [1, 2], patient_count)[patient_ids],
    )


def make_table_dataset(patient_ids, labels, splits, outlier_scale=1.0):
    rng = np.random.default_rng(1)
    values = np.c_[
        labels + rng.normal(0, 0.3, len(labels)), rng.normal(size=len(labels)), labels % 2
    ]
    values[patient_ids == patient_ids.max(), :2] *= outlier_scale
    return TableDataset(3, np.float32(values), labels, patient_ids, splits)


def make_image_dataset(patient_ids, labels, splits, outlier_scale=1.0):
    rows = 3 * np.eye(3, FEATURE_COUNT)[labels, None] + np.random.default_rng(1).normal(
        size=(len(labels), 3, FEATURE_COUNT)
    )
    rows[patient_ids == patient_ids.max()] *= np.nan_to_num(outlier_scale)
    rows = quantise_features(rows, saturate=True)

    def get_features(i):
        return ImageFeatures(b"", None, rows[i, :1], np.zeros(1), np.zeros(1, bool), rows[i], b"")

    return ImageDataset(3, np.arange(len(rows)), labels, patient_ids, splits, get_features)


def make_method(name, **options):
    return make_table_method(name, LABELS, SCHEMA, options, BUDGET, ((-2, 4), (-4, 4), None))


@pytest.fixture(scope="module", params=["one-round", "mif-gbf", "combined", "pp-fne", "safam"])
def recorded_run(request, tmp_path_factory):
    """A dataset factory, and each step's budget allocation and messages in one complete run."""
    if request.param == "one-round":
        federation = RecordingFederation(
            make_image_dataset(*draw_rows()), make_mechanism(IMAGE_STEPS)
        )
        reference = {"mean": np.zeros(FEATURE_COUNT), "scale": np.full(FEATURE_COUNT, 1024.0)}
        fitted = linear_head.fit_head(federation, reference, 3, BUDGET, IMAGE_STEPS)
        model = linear_head.calibrate_head(federation, fitted, np.ones(3, bool), BUDGET).classifier
        ImageInputs.evaluator.compute_metrics(federation, model, "abc", BUDGET)
        allocations = {step: step.allocation for step in IMAGE_STEPS}
        return make_image_dataset, allocations, federation.messages_by_step
    method, directory = make_method(request.param, rounds=3), tmp_path_factory.mktemp("run")

    def make_dataset(*columns):
        return prepare_table_sites(method, {"": make_table_dataset(*columns)}, directory)[""]

    federation = RecordingFederation(
        make_dataset(*draw_rows()), make_mechanism(steps := method.list_steps())
    )
    method.test_model(federation, method.fit_model(federation, RunContext()).model)
    return make_dataset, {step: step.allocation for step in steps}, federation.messages_by_step


def compute_sums(step, data, message):
    if step is noisy_attention.score_site:  # This step adds noise locally and sends nothing.
        return noisy_attention._sum_excess_losses(data, message, message["loss"])
    return np.concatenate([term.values.ravel() for term in step(data, message).values()])


@settings(max_examples=12)
@given(
    st.lists(st.integers(0, 2), min_size=1, max_size=90),
    st.integers(0, 2),
    st.sampled_from([1, -1, 0, 1e30, np.nan]),
    st.integers(0, PATIENT_COUNT - 1),
)
def test_adding_or_removing_a_patient_changes_no_sum_by_more_than_its_sensitivity(
    recorded_run, labels, split, outlier_scale, removed
):
    make_dataset, allocations, messages_by_step = recorded_run
    added = [PATIENT_COUNT] * len(labels), labels, [split] * len(labels)
    columns = [np.r_[old, new] for old, new in zip(draw_rows(), added, strict=True)]
    full = make_dataset(*columns, outlier_scale)
    for patient in (PATIENT_COUNT, removed):
        kept = full.groups != patient
        fields = {k: getattr(full, k)[kept] for k in ("labels", "groups", "splits")}
        field_name = "values" if isinstance(full, TableDataset) else "images"
        reduced = replace(full, **fields, **{field_name: getattr(full, field_name)[kept]})
        for step, messages in messages_by_step.items():
            message = messages[-1]
            difference = compute_sums(step, full, message) - compute_sums(step, reduced, message)
            is_split_read = allocations[step].split in full.splits[~kept]
            rounding = np.sqrt(len(difference)) * noise.GRID
            limit = noise.compute_sensitivity(len(difference)) - rounding if is_split_read else 1e-9
            assert np.linalg.norm(difference) <= limit, step.id


def test_epsilon_agrees_with_the_opacus_accountant(recorded_run):
    from opacus.accountants import PRVAccountant

    _, allocations, messages_by_step = recorded_run
    assert {step: len(messages_by_step[step]) for step in messages_by_step} == {
        s: a.sum_count for s, a in allocations.items()
    }
    for split in range(3):
        accountant = PRVAccountant()
        # PRVAccountant requires a sampling rate below 1.
        accountant.history = [
            (allocation.compute_deviation(BUDGET), 1 - 1e-9, allocation.sum_count)
            for allocation in allocations.values()
            if allocation.split == split
        ]
        epsilon = accountant.get_epsilon(BUDGET.delta, eps_error=0.04)
        assert epsilon == pytest.approx(BUDGET.epsilon, abs=0.09)


def test_per_patient_gradients_equal_the_gradient_of_each_patients_rows(tmp_path):
    from lungfed.models.trainable import Objective

    learner = prepare_table_sites(
        make_method("cf-ctn"), {"": make_table_dataset(*draw_rows(6))}, tmp_path
    )[""]
    patient_rows = [np.flatnonzero(learner.groups == patient) for patient in range(6)]
    ((gradients, losses),) = learner.iterate_patient_gradients(patient_rows, Objective())
    for indices, gradient, loss in zip(patient_rows, gradients, losses, strict=True):
        (inputs,) = learner.iterate_batches([indices], None)
        expected = learner.network.compute_gradient(inputs, learner.labels[indices], Objective())
        assert np.allclose(gradient, learner.network.gradient, atol=1e-5) and loss == pytest.approx(
            expected.item(), abs=1e-5
        )


def test_a_site_adds_all_the_noise_of_its_local_steps(tmp_path):
    method = make_method("pp-fne", rounds=1, local_epochs=4)
    empty = prepare_table_sites(
        method, {"": make_table_dataset(*draw_rows(1)).select(np.zeros(0, int))}, tmp_path
    )[""]
    message = empty.network.get_state() | {"round": np.array(1), "counts": np.ones(3)}
    terms = make_mechanism(method.list_steps(), 5).release_terms(
        gradient_descent.sum_clipped_gradients, empty, message
    )
    single_step = make_method("pp-fne", rounds=1).list_first_stage_steps()[0].allocation
    # Each of the 4 local steps has twice the deviation of `single_step`. Their mean is sent.
    assert terms["gradient"].values.std() == pytest.approx(
        single_step.compute_deviation(BUDGET), rel=0.06
    )


def test_a_site_with_wrong_labels_lowers_its_attention_weight(tmp_path):
    method, dataset = make_method("safam", rounds=12), make_table_dataset(*draw_rows(4000))
    by_site = {name: dataset.select(dataset.groups % 4 == n) for n, name in enumerate("ABCD")}
    by_site["D"] = replace(by_site["D"], labels=(by_site["D"].labels + 1) % 3)
    learners = prepare_table_sites(method, by_site, tmp_path)
    federation = create_federation(
        learners, method.list_steps(), open_account=lambda name: Account(Ledger(), BUDGET)
    )
    method.fit_model(federation, RunContext())
    weights = [
        learner.state_store.load_before_round(99, "attention")["weight"]
        for learner in learners.values()
    ]
    assert min(weights[:3]) > 0.8 and weights[3] < 0.4


def test_noisy_metrics_are_near_the_exact_values_and_their_intervals_cover_them(tmp_path):
    method = make_method("mif-gbf")
    dataset = make_table_dataset(np.arange(9000), draw_rows(9000)[1][:9000], np.arange(9000) % 3)
    federation = LocalFederation(dataset, make_mechanism(method.list_steps()))
    model = method.fit_model(federation, RunContext()).model
    noisy = method.test_model(federation, model)["test"]
    exact = predict_test_outcomes(dataset, model.classifier)
    accuracy = (exact.probabilities.argmax(axis=1) == exact.labels).mean()
    assert accuracy > 0.95 and noisy.accuracy == pytest.approx(accuracy, abs=0.003)
    assert noisy.intervals["accuracy"][0] < accuracy < noisy.intervals["accuracy"][1] + 1e-9
    assert noisy.n == pytest.approx(3000, abs=10) and noisy.macro_auc > 0.98


@given(st.integers(0, 39), st.sampled_from(["iid", "skewed", "dirichlet:0.3", "site"]))
def test_removing_a_patient_changes_no_other_patients_split_or_site(removed, partition):
    rows = [
        ClinicalRow(
            n, "abc"[n % 7 % 3], (f"p{n % 40}",), "ABC"[n % 11 % 3], "test" if n == 5 else None
        )
        for n in range(100)
    ]
    sites, kept = (
        SiteArrangement(Partition.parse_text(partition), [*"ABC"], [], False),
        np.arange(100) % 40 != removed,
    )
    full, reduced = (
        make_split_plan(subset, LABELS, np.zeros(len(subset), int), sites, "hashed", 3)
        for subset in (rows, [row for row, keep in zip(rows, kept, strict=True) if keep])
    )
    assert (full.splits[kept] == reduced.splits).all() and (full.sites[kept] == reduced.sites).all()
    assert len({*zip(full.groups, full.splits, full.sites, strict=True)}) == 40
    assert full.splits[45] == 2


@pytest.mark.parametrize(("allows_extra_stages", "expected_depth"), [(True, 4), (False, 2)])
def test_combined_uses_the_requested_depth_unless_its_study_is_of_format_1(
    allows_extra_stages, expected_depth
):
    settings = {"depth": 4, "rounds": 3}
    config = configure_method(
        "combined", "table", settings, BUDGET, allows_extra_stages=allows_extra_stages
    )
    boosting = config.get_hyperparameters(BoostingRecipe)
    assert (boosting.depth, boosting.rounds, config.schedule.rounds) == (expected_depth, 60, 3)
