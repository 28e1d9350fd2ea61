import json
import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import lungfed
from lungfed.data.synthetic.patients import draw_patients
from lungfed.data.tables.dataset import TableDataset
from lungfed.evaluation.membership_inference import audit_membership
from lungfed.methods.dp import gradient_descent


@pytest.fixture(scope="module")
def patient_table(tmp_path_factory):
    path = tmp_path_factory.mktemp("epsilon") / "patients.csv"
    draw_patients(2000, 1).write_csv(path)
    return path


@pytest.fixture(scope="module")
def groups_file(tiles, tmp_path_factory):
    path = tmp_path_factory.mktemp("groups") / "groups.csv"
    names = (f"{file.parent.name}/{file.name}" for file in tiles.glob("*/*"))
    path.write_text("file,group\n" + "".join(f"{name},{name}\n" for name in names))
    return path


def test_a_run_states_its_guarantee_and_marks_what_is_outside_it(
    cli, patient_table, tmp_path, page
):
    process = cli("train", patient_table, "--out", tmp_path, "--epsilon", 4)
    assert "differential privacy: epsilon 4 at delta 1e-05" in process.stdout
    record = json.loads((tmp_path / "metrics.json").read_text())
    privacy, exact = record["privacy"], record["outside_epsilon"]["test"]
    assert [privacy[key] for key in ("epsilon", "delta", "unit")] == [4, 1e-5, "patient"]
    assert 0.62 < exact["accuracy"] != record["test"]["accuracy"]
    assert record["audit"] and record["outside_epsilon"]["audit_without_noise"]
    assert lungfed.load_model(tmp_path).provenance.privacy.model_dump(mode="json") == privacy
    page.goto((tmp_path / "report.html").as_uri())
    text = page.inner_text("body")
    assert "more than 55 times as likely" in text and "the ranges of numbers" in text
    assert text.index("Outside epsilon") < text.index("Is joining") < text.index("Can an attacker")
    assert lungfed.evaluate(patient_table, model=tmp_path).metrics.accuracy > 0.65


def test_the_audit_counts_patients_and_detects_a_model_that_leaks_membership():
    indices = np.arange(200)
    dataset = TableDataset(2, np.zeros((200, 1)), indices % 2, indices // 2, 2 * (indices >= 150))

    def compute_scores(dataset):
        return {"leaky": -1.0 * dataset.splits, "constant": 0.0 * dataset.splits}

    leaky, constant = audit_membership(
        {"": dataset}, SimpleNamespace(compute_membership_scores=compute_scores)
    )
    assert (leaky.members, leaky.others, leaky.auc.value, leaky.found) == (75, 25, 1, 1)
    assert (constant.auc.value, constant.found) == (0.5, 0)


def test_images_train_with_group_level_privacy_and_the_model_predicts(tiles, groups_file, tmp_path):
    run = lungfed.train(tiles, tmp_path, groups=groups_file, sites=3, epsilon=30)
    assert run.record.privacy.unit == "group"
    assert lungfed.evaluate(tiles, model=tmp_path).metrics.accuracy > 0.85
    assert [attack.name for attack in run.record.audit] == ["loss", "novelty"]
    with pytest.raises(lungfed.InputError, match="cannot extend"):
        lungfed.train(tiles, tmp_path, groups=groups_file, sites=3, epsilon=30, resume=True)


def test_fine_tuning_updates_the_encoder_with_clipped_gradients(
    tiles, groups_file, tmp_path, monkeypatch
):
    norms, sum_gradients = [], gradient_descent._sum_patient_gradients

    def sum_and_record_norm(learner, patient_rows, objective):
        total = sum_gradients(learner, patient_rows, objective)
        norms.append(np.linalg.norm(total - sum_gradients(learner, patient_rows[1:], objective)))
        return total

    monkeypatch.setattr(gradient_descent, "_sum_patient_gradients", sum_and_record_norm)
    options = {"method": "fedavg", "rounds": 1, "sites": 3, "epsilon": 30}
    run = lungfed.train(tiles, tmp_path, groups=groups_file, **options)
    assert len(norms) == 3 and 0 < max(norms) <= 1.001
    assert run.model.encoder.digest != lungfed.load_model().encoder.digest
    assert run.record.exact_test.accuracy > 0.6


def test_a_resumed_run_spends_only_the_remaining_budget(patient_table, tmp_path, monkeypatch):
    options, gradients = {"method": "logistic", "rounds": 4, "epsilon": 4}, []
    make_algorithm = gradient_descent.make_algorithm

    def make_interrupted_algorithm(schedule):
        algorithm = make_algorithm(schedule)

        def apply_aggregate(state, totals):
            gradients.append(totals["gradient"].tolist())
            if len(gradients) == 3:
                raise KeyboardInterrupt
            return algorithm.apply_aggregate(state, totals)

        return replace(algorithm, apply_aggregate=apply_aggregate)

    monkeypatch.setattr(gradient_descent, "make_algorithm", make_interrupted_algorithm)
    with pytest.raises(KeyboardInterrupt):
        lungfed.train(patient_table, tmp_path, **options)
    with pytest.raises(lungfed.InputError, match="other --rounds"):
        lungfed.train(patient_table, tmp_path, resume=True, **options | {"rounds": 5})
    lungfed.train(patient_table, tmp_path, resume=True, **options)
    assert len(gradients) == 5 and gradients[2] == gradients[3]
    assert not (tmp_path / "checkpoints").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "90 of 90 have none"),
        ({"epsilon": None, "delta": 1e-6}, "--delta needs --epsilon"),
        ({"epsilon": 0}, "--epsilon: Input should be greater"),
        ({"epsilon": float("nan")}, "--epsilon"),
        ({"delta": 0.5}, "--delta: Input should be less"),
        ({"split": "grouped"}, "lets one patient move others"),
        ({"method": "scaffold"}, "Use --method fedavg"),
        ({"method": "fedavg", "recipe": "paper"}, "BatchNorm's statistics mix patients"),
        ({"method": "fedavg", "patience": 2}, "--patience has no effect"),
    ],
)
def test_options_without_a_guarantee_are_rejected_with_the_reason(
    tiles, tmp_path, options, message
):
    with pytest.raises(lungfed.InputError, match=re.escape(message)):
        lungfed.train(tiles, tmp_path, **{"epsilon": 1} | options)


def test_a_table_with_images_is_rejected(image_table, tmp_path):
    with pytest.raises(lungfed.InputError, match="--ignore image"):
        lungfed.train(image_table, tmp_path, method="cf-ctn", epsilon=1)


def test_compare_plots_accuracy_against_epsilon(patient_table, tmp_path, page):
    result = lungfed.compare(
        patient_table,
        tmp_path,
        methods=["mif-gbf:rounds=20"],
        epsilons=[8, 0.02],
        alone=False,
        analyses=False,
    )
    low, high, plain = (row for row in result.comparison.rows if row.arrangement == "private")
    assert (low.privacy.epsilon, high.privacy.epsilon, plain.privacy) == (0.02, 8, None)
    assert low.macro_auc < high.macro_auc > plain.macro_auc - 0.08
    page.goto(result.report.as_uri())
    assert page.get_by_alt_text("Accuracy at each epsilon").evaluate("e => e.naturalWidth")


def test_lidc_with_noise_outperforms_single_sites_without_noise(real_data, tmp_path):
    record = lungfed.train(real_data / "tables" / "lidc.csv", tmp_path, epsilon=4).record
    local_aucs = [site.alone.macro_auc for site in record.sites if site.alone]
    assert record.exact_test.macro_auc > sum(local_aucs) / len(local_aucs)
