import csv
import io
import math

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lungfed
from lungfed.data.synthetic.patients import draw_patients
from lungfed.data.tables import reader
from lungfed.data.tables.cells import parse_cells
from lungfed.data.tables.clinical import ColumnOptions, read_clinical_table
from lungfed.data.tables.column_types import guess_order
from lungfed.data.tables.validation import group_rows

HEADER = ["patient_id", "age", "size", "sex", "therapy", "severity"]


def make_clean_rows(row_count=90):
    rng = np.random.default_rng(0)
    return [
        [
            f"{index // 2:05}",
            str(rng.integers(40, 90)),
            "" if index % 7 == 3 else f"{rng.uniform(0, 2000):.{1 + index % 3}f}",
            ["Male", "Fémale"][index // 2 % 2],
            ["None", "Surgery", ""][rng.integers(3)],
            ["Mild", "Moderate", "Severe"][rng.integers(3)],
        ]
        for index in range(row_count)
    ]


def format_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def write_and_read(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    return read_clinical_table(tmp_path / "t.csv", ColumnOptions(**options))


def extract_content(table):
    rows = [(row.label, row.groups) for row in table.rows]
    return table.schema.columns, table.labels, rows, table.values.tobytes()


CLEAN_CSV = format_csv([HEADER, *make_clean_rows()])
DESCRIPTION_ROWS = format_csv(
    [["ID", "Age in years", "Size", "Sex", "Therapy", "Grade"], ["CDE:1"] * 6]
)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN_CSV, "utf-8-sig"),
        (CLEAN_CSV, "cp1252"),
        (CLEAN_CSV.replace(",", "\t"), "utf-16"),
        (CLEAN_CSV.replace(",", ";").replace(".", ","), "cp1252"),
        ("Our cohort\n# exported\n\n" + CLEAN_CSV + ",,,,,\n\n", "utf-8"),
        (CLEAN_CSV.replace("\r\n", "\r\n" + DESCRIPTION_ROWS, 1), "utf-8"),
        (CLEAN_CSV.replace("Male,", "MALE ,", 3).replace("Mild", " mild.", 2), "utf-8"),
        (CLEAN_CSV.replace("age,", "age ,").replace("patient_id", "Patient ID"), "utf-8"),
        *[
            (CLEAN_CSV.replace(",,", f",{missing_marker},"), "utf-8")
            for missing_marker in ("[Not Available]", "'--", "NA", "Not Collected")
        ],
    ],
    ids=range(12),
)
def test_encodings_delimiters_and_spellings_give_the_same_table(
    tmp_path, text, encoding, monkeypatch
):
    expected = extract_content(write_and_read(tmp_path, CLEAN_CSV))
    monkeypatch.setattr(reader, "_CELLS_PER_CHUNK", 200)
    assert extract_content(write_and_read(tmp_path, text, encoding)) == expected


def test_column_types_are_inferred_and_xlsx_equals_csv(tmp_path):
    table = write_and_read(tmp_path, CLEAN_CSV)
    assert [column.categories for column in table.schema.columns] == [
        None,
        None,
        ("Fémale", "Male"),
        ("None", "Surgery"),
    ]
    assert table.rows[2].groups == ("00001",)
    workbook = openpyxl.Workbook()
    workbook.active.append(HEADER)
    for row in make_clean_rows():
        workbook.active.append([row[0], int(row[1]), float(row[2]) if row[2] else None, *row[3:]])
    workbook.save(tmp_path / "t.xlsx")
    assert extract_content(
        read_clinical_table(tmp_path / "t.xlsx", ColumnOptions())
    ) == extract_content(table)


def test_a_non_ascii_byte_late_in_a_file_determines_its_encoding(tmp_path):
    (tmp_path / "t.csv").write_bytes(
        ("image\n" + "a.jpg\n" * 400_000 + "café.jpg").encode("cp1252")
    )
    assert reader.read_table(tmp_path / "t.csv", "image").rows[-1] == ["café.jpg"]


@given(st.integers(-(10**7), 10**7), st.integers(0, 3), st.sampled_from([".,", ",.", ", ", ".'"]))
def test_numbers_are_parsed_in_any_locale(digits, decimals, separators):
    number = digits / 10**decimals
    text = f"{number:,.{decimals}f}".translate(str.maketrans(".,", separators))
    assert parse_cells([text], separators[0]).numbers[0] == np.float32(number)


def test_ambiguous_or_non_finite_numbers_are_parsed_as_text():
    cells = parse_cells(["1,234", "inf", "1e99", ">89", "3,5", "nan"], None)
    assert list(cells.strings) == ["1,234", "inf", "1e99", ">89"]
    assert cells.numbers[4] == 3.5
    assert math.isnan(cells.numbers[5])


def test_an_invalid_cell_is_reported_by_row_and_column_and_options_resolve_it(tmp_path):
    rows = make_clean_rows()
    rows[10][1], rows[11][1], rows[12][1] = "sixty", "unknown", "-99"
    text = format_csv([HEADER, *rows])
    (problem,) = write_and_read(tmp_path, text).problems
    assert problem.severity == "error"
    assert problem.details == ("row 12, column `age`: 'sixty' is not clearly a number",)
    corrected = write_and_read(tmp_path, text, missing=["Sixty", "-99"])
    assert np.isnan(corrected.values[:, 0]).sum() == 3
    assert len(write_and_read(tmp_path, text, ignore=["AGE"]).schema.columns) == 3
    assert len(write_and_read(tmp_path, text, columns=["sex"]).schema.columns) == 1


def test_numbers_with_units_are_not_inferred_as_categories(tmp_path):
    rows = [[row[0], f"{row[1]} yrs", *row[2:]] for row in make_clean_rows()]
    (problem,) = write_and_read(tmp_path, format_csv([HEADER, *rows])).problems
    assert (problem.severity, len(problem.details)) == ("error", 90)


def test_ids_outputs_dates_and_rare_categories_are_excluded_from_the_schema(tmp_path):
    extra_titles = ["", "StudyID", "Diagnosis_Probability", "seen", "ward", "site", "same"]
    rows = [
        [
            *row,
            index,
            index,
            index / 99,
            f"{index % 28}/{index % 11}/2020",
            "CANARY" if index < 6 else "A",
            index % 3,
            1,
        ]
        for index, row in enumerate(make_clean_rows())
    ]
    table = write_and_read(tmp_path, format_csv([HEADER + extra_titles, *rows]))
    assert [column.name for column in table.schema.columns] == [*HEADER[1:5], "ward"]
    assert "CANARY" not in table.schema.model_dump_json()
    assert len(table.problems[0].details) == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "stage"}, "no `stage` column, only: patient_id, age.* --target"),
        ({"ignore": ["weight"]}, "no `weight` column"),
        ({"columns": ["severity"]}, "cannot be a feature"),
        ({"order": ["Mild", "Severe"]}, "each class once"),
        ({"ignore": HEADER[1:5]}, "no column to learn from"),
    ],
)
def test_invalid_column_options_give_an_error_with_the_cause(tmp_path, options, message):
    with pytest.raises(lungfed.InputError, match=message):
        write_and_read(tmp_path, CLEAN_CSV, **options)


@pytest.mark.parametrize("text", ["severity,age\n", "severity,age\nMild,3\n", "", "severity\na\nb"])
def test_a_table_without_enough_data_is_an_input_error(tmp_path, text):
    with pytest.raises(lungfed.InputError):
        write_and_read(tmp_path, text)


@pytest.mark.parametrize(
    "order",
    [
        "Low Medium High",
        "NO YES",
        "2 10",
        "T1a T1b T2",
        "I II-III IV",
        "Stage_IA Stage_IB Stage_IV",
    ],
)
def test_common_ordinal_class_names_are_sorted(order):
    assert guess_order(order.split()[::-1]) == order.split()
    assert guess_order(["Apples", "Pears"]) is None


def test_duplicate_rows_are_grouped_unless_they_are_expected_by_chance(tmp_path):
    rows = [row[1:] for row in make_clean_rows()]
    groups, problems = group_rows(write_and_read(tmp_path, format_csv([HEADER[1:], *rows, *rows])))
    assert np.array_equal(groups[:90], groups[90:])
    assert "Duplicate rows" in problems[0].message
    groups, problems = group_rows(
        write_and_read(tmp_path, format_csv([HEADER[1:], *rows]), columns=["sex"])
    )
    assert (len(set(groups)), problems) == (90, [])


def test_check_reports_target_leakage_predictive_sites_and_rare_classes(tmp_path):
    stages = {"Mild": "I", "Moderate": "II", "Severe": "IV"}
    rows = [
        [*row, stages[row[-1]] + "AB"[index % 2], row[-1] if index % 4 else "x"]
        for index, row in enumerate(make_clean_rows())
    ]
    write_and_read(tmp_path, format_csv([[*HEADER, "stage", "site"], *rows]))
    text = "\n".join(
        problem.format_message() for problem in lungfed.check(tmp_path / "t.csv").problems
    )
    assert "`stage` alone gives away `severity` in 100%" in text
    assert "The site alone predicts" in text
    assert "Classes with under 30 patients" in text
    assert text.count("gives away") == 1


def test_generated_severity_follows_its_stated_probabilities():
    patients = draw_patients(40_000, 0)
    labels = np.unique(patients.columns["Lung_Cancer_Severity"], return_inverse=True)[1]
    accuracy = (patients.probabilities.argmax(axis=1) == labels).mean()
    assert accuracy == pytest.approx(patients.best_accuracy, abs=0.01)
