import csv
import io
import json
import tracemalloc

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

import lungfed
from lungfed.data.synthetic.patients import CLASSES, draw_patients
from lungfed.data.tables import reader
from lungfed.evaluation.robustness import run_paired_test

HEADER = "Histopathology_Features,note,patient id,age,Gender,Smoking_History,Family_History"
NEW_PATIENTS_CSV = f"""{HEADER},Radiology_Features
0.95,x,00123,75,male,SMOKER,Yes,0.9
0.1,,=1+1,50,Female,Non-Smoker,No,0.1
0.5,,<b>x</b>,500,Female,Smoker,No,0.5
0.1,,,50,Female,Vapes,No,0.1
0.5,,bad,sixty,Female,Smoker,No,0.5
NA,,empty,,,,,
0.95,,gap,75,Male,Smoker,Yes,
"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "patients.csv"
    draw_patients(3000, 1).write_csv(path)
    return path


@pytest.fixture(scope="module")
def table_run(table):
    return lungfed.train(table, table.with_name("run"))


@pytest.fixture
def new_table(tmp_path):
    (tmp_path / "new.csv").write_text(NEW_PATIENTS_CSV)
    return tmp_path / "new.csv"


def test_training_uses_the_site_column_and_approaches_the_best_possible_accuracy(
    table_run, tmp_path
):
    record = table_run.record
    assert (record.provenance.method, len(record.sites)) == ("mif-gbf", 5)
    assert record.same_as_pooled is True
    assert "Diagnosis_Probability" not in record.importances
    assert record.importances["Gender"] < 0.02 < record.importances["Radiology_Features"]
    for file in table_run.folder.path.iterdir():
        assert b"GENERATED-" not in file.read_bytes()

    (unseen := draw_patients(20_000, 2)).write_csv(tmp_path / "fresh.csv")
    metrics = lungfed.evaluate(tmp_path / "fresh.csv", table_run.folder.path).metrics
    assert metrics.accuracy > unseen.best_accuracy - 0.025
    assert metrics.calibration_error < 0.03
    results = lungfed.predict(tmp_path / "fresh.csv", table_run.model).results
    assert [result.name for result in results] == unseen.columns["Patient_ID"].tolist()
    predicted = [np.argmax(list(result.probabilities.values())) for result in results]
    actual = [CLASSES.index(name) for name in unseen.columns["Lung_Cancer_Severity"]]
    assert metrics.ordinal.kappa == pytest.approx(
        cohen_kappa_score(actual, predicted, weights="quadratic")
    )


def test_shuffled_rows_and_pooling_give_the_same_model(table, tmp_path):
    header, *lines = table.read_text().splitlines()[:400]
    (tmp_path / "a.csv").write_text("\n".join([header, *lines]))
    (tmp_path / "b.csv").write_text("\n".join([header, *reversed(lines)]))
    first = lungfed.train(tmp_path / "a.csv", tmp_path / "a", sites=3, partition="skewed", rounds=5)
    second = lungfed.train(tmp_path / "b.csv", tmp_path / "b", sites=1, rounds=5)
    assert first.folder.model.read_bytes() == second.folder.model.read_bytes()
    with pytest.raises(lungfed.InputError, match="cannot be resumed"):
        lungfed.train(tmp_path / "b.csv", tmp_path / "b", sites=1, rounds=4, resume=True)


def test_each_row_gets_its_status_and_reasons_in_order(table_run, new_table):
    results = lungfed.predict(new_table, table_run.model).results
    assert [(r.name, r.status, r.label) for r in results] == [
        ("00123", "ok", "Severe"),
        ("=1+1", "ok", "Mild"),
        ("<b>x</b>", "unfamiliar", None),
        ("row 5", "uncertain", "Mild"),
        ("bad", "unreadable", None),
        ("empty", "unfamiliar", None),
        ("gap", "uncertain", "Severe"),
    ]
    assert "Radiology_Features is 0.9, which speaks for Severe" in results[0].drivers
    assert results[0].diagnosis_probability == results[0].probabilities["Severe"]
    assert results[2].reason.startswith("Age is 500, far from the training values")
    assert "'Vapes'" in results[3].reason
    assert results[4].reason == "row 6, column `Age`: 'sixty' is not clearly a number"


def test_the_cli_agrees_with_python_and_escapes_names(table_run, new_table, cli, page):
    model_option, report = ("--model", table_run.folder.path), new_table.with_name("r.html")
    output = json.loads(
        cli("predict", new_table, *model_option, "--json", "--report", report).stdout
    )
    assert output == lungfed.predict(new_table, table_run.model).model_dump()
    text = cli("predict", new_table, *model_option, "--csv", "--contributions").stdout
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["name"] for row in rows[:2]] == ["00123", "'=1+1"]
    assert float(rows[0]["effect_Radiology_Features"]) > 1
    page.set_viewport_size({"width": 380, "height": 800})
    page.goto(report.as_uri())
    assert page.get_by_role("rowheader", name="<b>x</b>").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.goto(table_run.folder.report.as_uri())
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 6
    assert "Severe called Mild" in page.inner_text("main")
    assert "image" not in page.inner_text("main")


def test_target_leakage_is_reported_before_training(table, tmp_path, cli):
    lines = table.read_text().splitlines()[:300]
    leaky = [lines[0] + ",stage", *(f"{line},{line.split(',')[-2][:2]}" for line in lines[1:])]
    (tmp_path / "t.csv").write_text("\n".join(leaky))
    assert "`stage` alone gives away" in cli("check", tmp_path / "t.csv").stdout
    process = cli(
        "train", tmp_path / "t.csv", "--out", tmp_path / "run", "--rounds", 3, "--depth", 2
    )
    assert process.stderr.count("`stage` alone gives away") == 1
    assert "weighted kappa" in process.stdout


def test_the_wrong_kind_of_input_or_option_raises_a_specific_error(
    table_run, table, new_table, tiles, tmp_path
):
    new_table.write_text(NEW_PATIENTS_CSV.replace("Gender", "Sex"))
    for call, message in [
        (
            lambda: lungfed.predict(new_table, table_run.model),
            "lacks 1 of the model's columns: `Gender`",
        ),
        (lambda: lungfed.predict(tiles, table_run.model), "reads clinical tables"),
        (lambda: lungfed.predict(table), "If it is a clinical table"),
        (lambda: lungfed.evaluate(table, table_run.model, target="Gender"), "does not know"),
        (lambda: lungfed.train(table, tmp_path, benign=["Mild"]), "--benign is for images"),
        (lambda: lungfed.train(table, tmp_path, method="one-round"), "For table: mif-gbf"),
        (lambda: lungfed.train(table, tmp_path, zoom=0.1), "Unknown setting 'zoom'"),
        (lambda: lungfed.train(tiles, tmp_path, ignore=["x"]), "--ignore is for clinical"),
        (lambda: lungfed.train(tiles, tmp_path, method="mif-gbf"), "not a CSV"),
        (lambda: lungfed.train(tiles, tmp_path, encoder=table_run.folder.model), "one of images"),
    ]:
        with pytest.raises(lungfed.InputError, match=message):
            call()


def test_prediction_holds_one_chunk_in_memory_at_a_time(table_run, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_CELLS_PER_CHUNK", 2000)

    def measure_peak_bytes(row_count):
        draw_patients(row_count, 3).write_csv(tmp_path / "t.csv")
        results = lungfed.predict_rows(tmp_path / "t.csv", table_run.model)
        next(results)
        tracemalloc.start()
        assert sum(1 for _ in results) == row_count - 1
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak_bytes

    assert measure_peak_bytes(8000) < 1.3 * measure_peak_bytes(1000)


@pytest.mark.parametrize(("name", "site_count", "min_auc"), [("nlst", 5, 0.7), ("tcga", 39, 0.45)])
def test_real_tables_train_as_pooled_and_reach_the_expected_auc(
    real_data, tmp_path, name, site_count, min_auc
):
    rounds = 3 if site_count > 5 else None
    record = lungfed.train(real_data / "tables" / f"{name}.csv", tmp_path, rounds=rounds).record
    assert (len(record.sites), record.same_as_pooled) == (site_count, True)
    assert min_auc < record.test.macro_auc < 0.85


def test_a_network_is_stored_resumed_and_used_for_prediction(table, new_table, tmp_path):
    options = {"method": "combined", "depth": 2, "batch_size": 128}
    uninterrupted = lungfed.train(table, tmp_path / "a", rounds=3, **options)
    lungfed.train(table, tmp_path / "b", rounds=2, **options)
    resumed = lungfed.train(table, tmp_path / "b", rounds=3, resume=True, **options)
    assert resumed.folder.model.read_bytes() == uninterrupted.folder.model.read_bytes()
    first = lungfed.predict(new_table, uninterrupted.folder.path).results[0]
    assert (first.label, len(first.drivers)) == ("Severe", 3)


def test_compare_gives_the_papers_analyses(tmp_path, page):
    draw_patients(900, 4).write_csv(tmp_path / "t.csv")
    methods = ["mif-gbf", "safam"]
    result = lungfed.compare(
        tmp_path / "t.csv", tmp_path / "out", methods=methods, rounds=6, depth=2
    )
    rows = {(row.method, row.arrangement, row.share): row for row in result.comparison.rows}
    assert len(rows) == 2 * (2 + 4) + 2
    assert len([row for row in result.comparison.rows if row.privacy]) == 4
    assert rows["mif-gbf", "pooled", 1].confusion == rows["mif-gbf", "federated", 1].confusion
    assert rows["safam", "federated", 1].accuracy > result.comparison.majority_accuracy + 0.15
    recalls = [
        rows["mif-gbf", *key].per_class["Severe"]["recall"]
        for key in [("rarer", 0.2), ("federated", 1)]
    ]
    assert recalls[0] < recalls[1]
    assert [test.method for test in result.comparison.noise] == methods

    page.set_viewport_size({"width": 380, "height": 800})
    page.goto(result.report.as_uri())
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 10
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for text in ("Severe called Mild", "Accuracy under input noise", "What each method uses"):
        assert text in page.inner_text("main")


def test_the_noise_test_counts_a_patient_once():
    losses = np.c_[np.arange(100), np.arange(100) < 10].astype(float)
    once, twice = run_paired_test("m", [losses]), run_paired_test("m", [losses, losses])
    assert once == twice
    assert once.interval == pytest.approx((0.1 - 1.96 * 0.03, 0.1 + 1.96 * 0.03))
    assert (once.grade, once.p_value) == ("low", pytest.approx(0.00086, abs=1e-5))
