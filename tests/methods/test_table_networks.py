import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from federations import make_table_method, prepare_table_sites

from lungfed.data.splitting.split import TRAIN, VALIDATION
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import Column, Schema
from lungfed.federation.checkpoints import SiteStateStore
from lungfed.federation.in_process import create_federation
from lungfed.methods.base import RunContext
from lungfed.methods.config import configure_method
from lungfed.methods.neural import site_attention, table_network
from lungfed.models.tabular.inputs import InputEncoder
from lungfed.models.tabular.network import make_network
from lungfed.models.tabular.tabular_classifier import TabularClassifier
from lungfed.models.trainable import Objective
from lungfed.study import Label

NUMERIC_COLUMNS = [Column(name=name) for name in ("size", "age", *(f"emb_{i}" for i in range(16)))]
LABELS = tuple(Label(name=name, nature="unknown") for name in "abc")
SCHEMA = Schema(target="y", columns=[Column(name="lobe", categories=["a", "b"]), *NUMERIC_COLUMNS])


def draw_dataset(row_count=600, seed=0):
    """Return a dataset whose class depends on a category, a skewed number, NaN and a block mean."""
    rng = np.random.default_rng(seed)
    values = np.c_[rng.integers(2, size=row_count), rng.normal(size=(row_count, 18))]
    values[:, 3:] += (latent := rng.normal(size=(row_count, 1)))
    values[rng.random(row_count) < 0.3, 2] = np.nan
    risk = 2 * values[:, 0] + values[:, 1] + 2 * np.isnan(values[:, 2]) + latent[:, 0]
    values[:, 1] = np.exp(3 * values[:, 1])
    splits = np.where(np.arange(row_count) % 5, TRAIN, VALIDATION)
    return TableDataset(
        3, np.float32(values), np.digitize(risk, [0.8, 2.4]), np.arange(row_count), splits
    )


def train_model(name, by_site, **settings):
    with tempfile.TemporaryDirectory() as directory:
        settings = {"rounds": 12, "learning_rate": 0.05, **settings}
        method = make_table_method(name, LABELS, SCHEMA, settings)
        federation = create_federation(
            prepare_table_sites(method, by_site, Path(directory)), method.list_steps()
        )
        return method.fit_model(federation, RunContext())


def make_uneven_sites():
    """Return four sites: site 1 lacks a class, 2 has two rows and no validation, 3 is empty."""
    dataset = draw_dataset()
    site_ids = np.where(dataset.groups % 3 * (dataset.labels < 2), 1, 0)
    site_ids[1:3] = 2
    return {str(index): dataset.select(site_ids == index) for index in range(4)}


@pytest.mark.parametrize("name", ["pp-fne", "cf-ctn", "safam", "combined", "logistic", "scaffold"])
def test_each_method_learns_at_uneven_sites_and_gives_contributions(name):
    result, unseen = train_model(name, make_uneven_sites()), draw_dataset(300, seed=1)
    classifier = TabularClassifier.from_arrays(result.model.classifier.to_arrays())
    assert (classifier.compute_logits(unseen.values).argmax(axis=1) == unseen.labels).mean() > 0.72
    assert [record.number for record in result.history] == list(range(len(result.history)))

    # Contributions sum to the logit contrast minus a constant (the average patient's contrast).
    contributions = classifier.compute_contributions(unseen.values, np.full(300, 2))
    contrast = classifier.compute_logits(unseen.values) @ [-0.5, -0.5, 1]
    assert np.std(contrast - contributions.sum(axis=1)) < 0.05 * np.std(contrast)
    assert set(np.argsort(-np.abs(contributions).mean(axis=0))[:3]) == {0, 1, 2}


def test_combined_continues_from_the_cf_ctn_network():
    cf_ctn, combined = (
        train_model(name, make_uneven_sites(), rounds=1) for name in ("cf-ctn", "combined")
    )
    assert np.array_equal(
        cf_ctn.model.classifier.network["weights"], combined.model.classifier.network["weights"]
    )
    kept_round = combined.model.provenance.tuning.kept_round
    assert kept_round == 1 + len(combined.model.classifier.trees) > 1
    assert combined.history[kept_round].loss < combined.history[1].loss


def test_encoded_inputs_match_a_manual_calculation():
    encoder = InputEncoder(np.array([0, 2]), np.zeros(2))
    encoder.edges[0] = torch.arange(62)
    encoded = encoder(torch.tensor([[30.5, 1], [1e9, np.nan], [np.nan, 0]]))
    # Columns: two scores, a missing-number flag, and the one-hot category (missing, 0, 1).
    expected = [[0, 0, 0, 0, 0, 1], [2.4118, 0, 0, 1, 0, 0], [0, 0, 1, 0, 1, 0]]
    assert encoded[:, :6].numpy() == pytest.approx(np.array(expected), abs=1e-4)
    assert encoded[0, 6:].tolist() == [1, 1, 1, 1, 0, 0, 0, 0]


def test_ensemble_members_train_independently_and_their_probabilities_are_averaged():
    network = make_table_method("pp-fne", LABELS, SCHEMA, {}).network
    dataset, weights = draw_dataset(8), torch.tensor([1.0, 2.0, 5.0])
    values, labels = torch.tensor(dataset.values), torch.tensor(dataset.labels)
    members = network.module.body.members
    assert len({sum(p.numel() for p in member.parameters()) for member in members}) == 4

    network.compute_gradient([values], dataset.labels, Objective(weights=weights))
    logits = [member(network.module.inputs(values)) for member in members]
    losses = torch.nn.functional.cross_entropy(logits[1], labels, reduction="none")
    (expected,) = torch.autograd.grad((losses * weights[labels]).mean(), members[1].direct.weight)
    offset = members[1].direct.weight.storage_offset()  # It is a view of `network.weights`.
    assert torch.allclose(
        network.gradient[offset:][: expected.numel()], expected.flatten(), atol=1e-6
    )
    mean = torch.stack(logits).softmax(dim=2).mean(dim=0).detach().numpy()
    assert np.exp(network.compute_logits([values])) == pytest.approx(mean, abs=1e-6)


def test_site_attention_is_a_softmax_over_site_losses(tmp_path):
    schedule = replace(configure_method("safam", "table", {}).schedule, site_attention=2)
    network = make_table_method("logistic", LABELS, SCHEMA, {}).network
    network.weights.zero_()  # So every validation row's loss is log 3.
    dataset = draw_dataset(100)
    columns = dataset.values, dataset.labels, dataset.groups, dataset.splits
    learner = table_network.TableLearner(
        3, *columns, network, schedule, SiteStateStore(tmp_path), (0,)
    )
    state = {**network.get_state(), "round": 1, "counts": np.array([80, 0, 0]), "temperature": 0}

    def compute_terms(global_loss):
        return site_attention.compute_site_update(learner, state | {"loss": global_loss})

    typical, poor = compute_terms(np.log(3)), compute_terms(np.log(3) - 0.5)
    weight = np.exp(-2 * 0.5 * 20 / (20 + 20))
    assert poor["share"].values / typical["share"].values == pytest.approx(weight)
    assert poor["move"].values == pytest.approx(weight * typical["move"].values, rel=1e-4)
    assert compute_terms(99)["share"].values == pytest.approx(1)
    assert compute_terms(-99)["share"].values == pytest.approx(np.exp(-5))


def test_a_block_of_numeric_columns_becomes_one_token_per_64_columns():
    assert SCHEMA.blocks.tolist() == [0, 0, 0] + [1] * 16
    design = make_table_method("cf-ctn", LABELS, SCHEMA, {}).design
    assert len(make_network(design).module.body.position_embedding) == 3 + 1
