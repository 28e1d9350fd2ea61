"""Noise is the default. A study without it needs each site's consent and has request limits."""

import math
from collections import Counter

import numpy as np
import pytest
from federations import make_transport
from in_memory_study import InMemoryStudy

import lungfed
from lungfed import InputError, deploy
from lungfed.data.synthetic.patients import draw_patients
from lungfed.deploy.startup_kit import open_kit
from lungfed.errors import ProtocolError
from lungfed.federation.coordinator import Coordinator
from lungfed.methods import mif_gbf
from lungfed.methods.boosting import quantile_binning
from lungfed.methods.dp import noisy_boosting
from lungfed.models.tabular.boosted_trees import BoostedTrees
from lungfed.models.tabular.tabular_classifier import TabularClassifier
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.study.validation import create_study_method, describe_agreement, make_roster


def make_study(directory, data, name="study", **options):
    lungfed.draft_study(data, path := directory / f"{name}.toml", **options)
    kits = deploy.make_kits(path, directory / f"{name}-kits", "localhost")
    return InMemoryStudy(directory, data, kits)


def connect_coordinator(study):
    return Coordinator(
        make_roster(study.study),
        make_transport(study.exchange_messages),
        describe_agreement(study.study),
    )


def test_a_study_has_epsilon_8_unless_the_lead_opts_out(three_sites, tmp_path):
    path = tmp_path / "study.toml"
    assert lungfed.draft_study(three_sites, path).privacy.epsilon == 8
    assert not lungfed.draft_study(
        three_sites, path, no_epsilon=True, overwrite=True
    ).privacy.budget
    for options, message in [
        ({"epsilon": 4, "no_epsilon": True}, "--epsilon contradicts --no-epsilon"),
        ({"epsilon": 0}, "--epsilon: Input should be greater"),
        ({"method": "fedprox"}, r"Use --method fedavg.\nA study has --epsilon 8 .* --no-epsilon"),
        ({"changing_roster": True}, "cannot have a changing roster: .* each other.$"),
    ]:
        with pytest.raises(InputError, match=message):
            lungfed.draft_study(three_sites, path, overwrite=True, **options)


def test_a_study_without_noise_needs_the_sites_acceptance(three_sites, tmp_path):
    study = make_study(tmp_path, three_sites, no_epsilon=True)
    kit = study.kits["Northside"]
    assert (
        "the coordinator can reconstruct patients&#39; rows" in (kit / "statement.html").read_text()
    )
    with pytest.raises(InputError, match=r"reconstruct this site's .* --accept-no-epsilon"):
        deploy.approve(kit, study.study.hash)
    assert not open_kit(kit, is_site_kit=True).approval.is_recorded
    assert deploy.approve(kit, study.study.hash, accept_no_epsilon=True).is_approved
    assert deploy.approve(kit, study.study.hash).is_approved


def test_a_study_without_noise_is_unbounded_and_cannot_be_repeated_without_one_patient(
    three_sites, tmp_path
):
    ledger = tmp_path / "Northside.sqlite"
    with make_study(tmp_path, three_sites, no_epsilon=True) as first:
        connect_coordinator(first.start()).sum(quantile_binning.count_rows, {})
    balance = deploy.site_limit(ledger=ledger)
    assert ([entry.budget for entry in balance.entries], balance.spent) == ([None], math.inf)
    assert b"canary" not in ledger.read_bytes().lower()

    lines = three_sites.read_text().splitlines(keepends=True)
    lines.remove(next(line for line in lines if "Northside" in line))
    (withdrawn := tmp_path / "withdrawn.csv").write_text("".join(lines))
    with make_study(tmp_path, withdrawn, "second", no_epsilon=True) as second:
        problems = deploy.check_site(second.kits["Northside"], withdrawn, ledger=ledger).problems
        assert "would refuse to start" in problems[-1].message
        with pytest.raises(InputError, match="1 were removed and 0 added"):
            second.start("Northside")
        assert second.start("Cancer Centre").sites  # Its patients are the same.
    with make_study(tmp_path, withdrawn, "third", rounds=2) as noisy:
        assert noisy.start().run().record.privacy.epsilon == 8


@pytest.mark.parametrize(
    "options",
    [
        {"no_epsilon": True, "rounds": 3, "patience": 0},
        {"no_epsilon": True, "rounds": 2, "patience": 0, "depth": 1},
        {"rounds": 3},
    ],
)
def test_boosting_reaches_each_of_its_limits_exactly(three_sites, tmp_path, options):
    with make_study(tmp_path, three_sites, **options) as study:
        study.start().run()
    limits = {
        step.id: step for step in create_study_method(study.study, DataOptions()).list_steps()
    }
    counts, max_sizes = Counter(), Counter()
    for line in (tmp_path / "Northside" / "receipts.csv").read_text().splitlines():
        if ",masked," in line and (step_id := line.split(",")[3]) in limits:
            shapes = [fragment.partition("]")[0] for fragment in line.split("[")[1:]]
            size = sum(math.prod(map(int, filter(None, shape.split(",")))) for shape in shapes)
            counts[step_id], max_sizes[step_id] = counts[step_id] + 1, max(max_sizes[step_id], size)
    assert counts == {step_id: limit.max_requests for step_id, limit in limits.items()}
    del limits["quantiles.count_below" if options.get("no_epsilon") else "columns.class_counts"]
    assert all(limit.max_values in (None, max_sizes[key]) for key, limit in limits.items())


def test_a_site_counts_distinct_requests_across_a_restart(three_sites, tmp_path):
    def request_counts(study, shift):
        message = {"columns": np.zeros(1, int), "found": np.zeros((1, 1), np.uint32)}
        message["searches"] = np.zeros(1, int)
        connect_coordinator(study).sum(
            quantile_binning.count_below, message | {"shift": np.array(shift)}
        )

    with make_study(tmp_path, three_sites, no_epsilon=True) as study:
        study.start()
        for shift in range(8):
            request_counts(study, shift)
        request_counts(study.start(), 0)
        with pytest.raises(ProtocolError, match=r"answered the 8 requests for quantiles\.count_b"):
            request_counts(study, 8)


@pytest.mark.parametrize(
    ("options", "step"),
    [({"no_epsilon": True}, mif_gbf.sum_level_histograms), ({}, noisy_boosting.sum_leaf_gradients)],
)
def test_a_site_refuses_a_deeper_tree_than_the_study_has(three_sites, tmp_path, options, step):
    model = lungfed.train(three_sites, tmp_path / "model", sites=1, rounds=1).model
    classifier = TabularClassifier(
        model.classifier.binning, BoostedTrees.make_empty(np.zeros(3), 1, 6)
    )
    with (
        make_study(tmp_path, three_sites, **options) as study,
        pytest.raises(ProtocolError, match="the approved study needs at most"),
    ):
        message = classifier.to_arrays() | {"nodes": np.arange(31, 63)}
        connect_coordinator(study.start()).sum(step, message)


@pytest.mark.parametrize(("patient_count", "is_too_small"), [(60, True), (6000, False)])
def test_the_forecast_says_whether_the_cohort_is_too_small(tmp_path, patient_count, is_too_small):
    draw_patients(patient_count, 0).write_csv(table := tmp_path / "patients.csv")
    lungfed.draft_study(table, path := tmp_path / "study.toml", sites=list("abc"))
    forecast = lungfed.forecast_study(path, table)
    assert (forecast.patient_count, forecast.has_patient_ids) == (patient_count, True)
    assert forecast.is_too_small == is_too_small
    assert (
        is_too_small
        or 0.85 < forecast.with_noise.macro_auc < forecast.without_noise.macro_auc + 0.01
    )


def test_the_forecast_counts_an_image_without_an_id_as_a_patient(tiles, tmp_path):
    lungfed.draft_study(tiles, path := tmp_path / "study.toml", sites=list("abc"))
    forecast = lungfed.forecast_study(path, tiles)
    assert (forecast.patient_count, forecast.has_patient_ids) == (90, False)
