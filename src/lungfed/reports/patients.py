"""Write severity results as an HTML report or as CSV."""

import csv
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TextIO

from lungfed.errors import InputError
from lungfed.models.tabular.model import TableModel
from lungfed.review.severity import PatientResult
from lungfed.text import escape_spreadsheet_text

MAX_REPORT_ROWS = 10_000


def limit_report_rows(results: Iterable[PatientResult]) -> list[PatientResult]:
    """Return `results` as a list, or raise InputError if there are over `MAX_REPORT_ROWS`."""
    rows = list(islice(results, MAX_REPORT_ROWS + 1))
    if len(rows) > MAX_REPORT_ROWS:
        raise InputError(
            f"A page holds at most {MAX_REPORT_ROWS:,} rows. For more, use lungfed predict --csv."
        )
    return rows


def render_patients(results: Sequence[PatientResult], model: TableModel) -> str:
    from lungfed.reports.html import TEMPLATES

    return TEMPLATES.get_template("patients.html").render(model=model, results=results)


def write_csv(
    file: TextIO,
    results: Iterable[PatientResult],
    model: TableModel,
    with_contributions: bool = False,
) -> None:
    class_names = [label.name for label in model.labels]
    columns = model.schema.titles if with_contributions else []
    writer = csv.writer(file, lineterminator="\n")
    number_headers = [
        *(f"p_{name}" for name in class_names),
        *(f"effect_{name}" for name in columns),
    ]
    writer.writerow(
        ["name", "status", "label", "reason", "drivers", "diagnosis_probability", *number_headers]
    )
    for result in results:
        texts = (
            result.name,
            result.status,
            result.label or "",
            result.reason or "",
            "; ".join(result.drivers),
        )
        numbers = [
            *map((result.probabilities or {}).get, class_names),
            *map((result.contributions or {}).get, columns),
        ]
        writer.writerow(
            [*map(escape_spreadsheet_text, texts), result.diagnosis_probability, *numbers]
        )
