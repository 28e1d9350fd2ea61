"""What a model file, its metrics or a study file reveals about a patient."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

import lungfed
from lungfed.data.synthetic.tiles import write_tiles
from lungfed.data.tables.clinical import ColumnOptions, read_clinical_table
from lungfed.data.tables.column_types import is_identifier

RELEASED_FIXTURES = Path(__file__).parents[1] / "released" / "fixtures"
PATIENT_COUNT = 300


def write_patients(path, has_outlier=True):
    """Write a table. `has_outlier` adds an age of 103, and a site and a class of one patient."""
    rng = np.random.default_rng(0)
    marker = rng.normal(3, 1, PATIENT_COUNT).round(5)
    columns = {
        "patient_id": np.arange(PATIENT_COUNT),
        "site": rng.choice(["A", "B", "C"], PATIENT_COUNT),
        "age": rng.integers(45, 80, PATIENT_COUNT),
        "marker": marker,
        "volume": rng.lognormal(5, 1, PATIENT_COUNT).round(3),
        "Hospital No.": rng.integers(10, 99, PATIENT_COUNT),
        "kis": rng.integers(10**6, 10**7, PATIENT_COUNT),
        "plz": rng.integers(10_000, 99_999, PATIENT_COUNT),
        "geboren": 1940_01_01 + 1_00_00 * rng.integers(30, size=PATIENT_COUNT),
        "lfd": rng.permutation(PATIENT_COUNT),
        "rare_test": np.where(np.arange(PATIENT_COUNT) < 4, "12.345", ""),
        "severity": np.where(marker + rng.normal(size=PATIENT_COUNT) > 3, "Severe", "Mild"),
    }
    rows = list(zip(*(column.tolist() for column in columns.values()), strict=True))
    outliers = [
        (900, "A", 103, 3, 99999.125, 1, 1, 1, 1923_01_01, 300, "", "Severe"),
        (901, "D", 60, 3, 100, 1, 2, 2, 1950_01_01, 301, "", "Mild"),
        (902, "A", 60, 3, 100, 1, 3, 3, 1950_01_01, 302, "", "Blastoma"),
    ]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *rows, *outliers * has_outlier])
    return path


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return write_patients(tmp_path_factory.mktemp("shared") / "patients.csv")


@pytest.fixture(scope="module")
def table_run(table):
    return lungfed.train(table, table.with_name("run"), rounds=10)


def test_a_released_model_held_patient_values_and_a_new_model_does_not(tmp_path):
    def measure_matches(model):
        """Return the fraction of patients with a feature that is exactly a bin edge of `model`."""
        table = read_clinical_table(path, ColumnOptions())
        columns = [
            model.schema.titles.index(f"{name}_Features")
            for name in ("Radiology", "Histopathology")
        ]
        edges = model.classifier.binning.edges[columns].ravel()
        off_grid_edges = edges[edges != np.float32([f"{edge:.2g}" for edge in edges])]
        return np.isin(table.values[:, columns], off_grid_edges).any(axis=1).mean()

    path = RELEASED_FIXTURES / "inputs" / "patients.csv"
    assert measure_matches(lungfed.load_model(RELEASED_FIXTURES / "167e80d" / "mif-gbf")) > 0.3
    assert measure_matches(lungfed.train(path, tmp_path, rounds=3).model) == 0


def test_the_audit_finds_members_by_stored_values_only_if_edges_are_exact(
    table, table_run, tmp_path, monkeypatch
):
    def get_audit_auc(run):
        return next(
            attack.auc.value for attack in run.record.audit if attack.name == "stored values"
        )

    assert abs(get_audit_auc(table_run) - 0.5) < 0.12
    assert "by its stored values" in table_run.folder.report.read_text()
    monkeypatch.setattr(
        "lungfed.methods.boosting.quantile_binning.round_to_grid", lambda values, *bounds: values
    )
    assert get_audit_auc(lungfed.train(table, tmp_path, rounds=2)) > 0.65


def test_a_model_has_no_identifier_rare_class_or_extreme_value(table_run):
    model = table_run.model
    assert model.schema.titles == ["age", "marker", "volume"]
    assert [label.name for label in model.labels] == ["Mild", "Severe"]
    edges, limits = model.classifier.binning.edges, model.classifier.binning.limits
    assert edges[0].max() < 80 and limits[0, 1] < 103 and limits[2, 1] < 5000
    assert np.array_equal(edges, np.float32([[f"{edge:.2g}" for edge in row] for row in edges]))
    for path in (table_run.folder.model, table_run.folder.metrics, table_run.folder.report):
        assert b"Blastoma" not in path.read_bytes()
    assert any("row 304: Blastoma" in problem.details for problem in table_run.problems)


def test_metrics_have_no_cell_or_point_of_a_few_patients(table_run):
    metrics = json.loads(table_run.folder.metrics.read_text())
    smallest_site = metrics["sites"][-1]
    assert smallest_site["training_examples"] == {"Mild": None, "Severe": 0}
    assert "<td>few</td>" in table_run.folder.report.read_text()
    test_metrics = metrics["test"]
    assert min(entry["n"] for entry in test_metrics["calibration"]) >= 10
    assert sum(entry["n"] for entry in test_metrics["calibration"]) == test_metrics["n"]
    for scores in table_run.record.test.per_class.values():  # Only the report plots these.
        counts = np.dot(scores.roc, [test_metrics["n"] - scores.n, scores.n])
        assert np.diff(counts).min() > 9.99 and counts[-1] == pytest.approx(test_metrics["n"])


def test_a_study_file_does_not_depend_on_its_outliers(table, tmp_path):
    samples = (table, write_patients(tmp_path / "without.csv", has_outlier=False))
    first, second = (
        lungfed.draft_study(sample, tmp_path / "study.toml", sites=list("ABC"), overwrite=True)
        for sample in samples
    )
    assert first.labels == second.labels and first.table.ranges[:2] == second.table.ranges[:2]
    assert first.table.ranges[0][1] < 103 and first.table.ranges[2][1] < 5000


def test_a_named_column_is_used_even_if_it_looks_like_ids(table):
    report = lungfed.check(table, columns=["kis", "Hospital No."])
    assert report.schema.titles == ["Hospital No.", "kis"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        *((title, True) for title in ("DOB", "BirthDate", "date of dx", "ZIP", "NHS-Number")),
        *((title, False) for title in ("candidate", "nodule_number", "age", "update_score")),
    ],
)
def test_identifier_and_date_columns_are_recognised_by_title(title, expected):
    assert is_identifier(title) == expected


def test_an_image_class_of_four_patients_is_left_out(copied_tiles):
    write_tiles(copied_tiles, range(4), ("lung_scc",))
    report = lungfed.check(copied_tiles)
    assert "lung_scc" not in report.usable
    assert any("under 5 patients are left out" in problem.message for problem in report.problems)
