"""With an epsilon, the parsing of one patient's row must not depend on any other row."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lungfed import InputError
from lungfed.data.tables.clinical import ColumnOptions, read_clinical_table
from lungfed.study import Study

STUDY = Study(
    name="study",
    sites=("a", "b", "c"),
    method="mif-gbf",
    labels=[{"name": "Mild"}, {"name": "Severe"}],
    table={"columns": [{"name": "x"}, {"name": "y"}]},
)
CELLS = st.sampled_from(["1.234", "1,234", "1,5", "2.5", "7", "1.234,5", "", "pending"])


def read_values(path, rows, has_epsilon):
    """Return each patient's values by ID, or None if the table is refused."""
    lines = [f"{patient_id};{x};{y};Mild" for patient_id, (x, y) in rows.items()]
    path.write_text("\n".join(["patient_id;x;y;severity", *lines]))
    try:
        table = read_clinical_table(path, ColumnOptions(), study=STUDY, has_epsilon=has_epsilon)
    except InputError:
        return None
    if any(problem.severity == "error" for problem in table.problems):
        return None
    values = np.nan_to_num(table.values, nan=-1).tolist()
    return {row.groups[0]: row_values for row, row_values in zip(table.rows, values, strict=True)}


@pytest.mark.parametrize("cells", [("1,5", "2"), ("pending", "pending")], ids=["mark", "header"])
def test_one_row_affects_the_parsing_of_others_only_without_an_epsilon(tmp_path, cells):
    rows, path = {str(index): ("1.234", "7") for index in range(12)}, tmp_path / "t.csv"
    extended = {"0": rows["0"], "new": cells} | rows
    assert read_values(path, extended, False).get("0") != read_values(path, rows, False)["0"]
    assert read_values(path, extended, True) is None
    assert read_values(path, rows, True) == read_values(path, rows, False)


@given(st.tuples(CELLS, CELLS), st.tuples(CELLS, CELLS), st.integers(0, 8))
def test_two_accepted_tables_agree_on_every_shared_patient(
    tmp_path_factory, common_cells, added_cells, index
):
    path = tmp_path_factory.getbasetemp() / "independence.csv"
    rows = [(str(patient_id), common_cells) for patient_id in range(9)]
    before = read_values(path, dict(rows), True)
    after = read_values(path, dict([*rows[:index], ("new", added_cells), *rows[index:]]), True)
    if before is not None and after is not None:
        after.pop("new", None)
        assert before == after


def test_real_header_rows_and_decimal_commas_are_read_with_an_epsilon(tmp_path):
    rows = "".join(f"{index};1,5;1,234;Mild\n" for index in range(12))
    (path := tmp_path / "t.csv").write_text(f"patient_id;x;y;severity\nID;cm;mg;Grade\n{rows}")
    table = read_clinical_table(path, ColumnOptions(), study=STUDY, has_epsilon=True)
    assert np.allclose(table.values, [[1.5, 1.234]] * 12)
