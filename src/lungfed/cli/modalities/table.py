"""The commands' output for clinical tables. Results are streamed, so any length is supported."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from lungfed.cli.summaries import print_table
from lungfed.cli.terminal import escape_control_characters, stdout_console
from lungfed.errors import InputError
from lungfed.models.tabular.model import TableModel
from lungfed.reports.formats import format_confidence
from lungfed.reports.patients import write_csv
from lungfed.review.severity import PatientResult
from lungfed.workflows.modalities.tabular.prediction import predict_rows, refuse_slide_options
from lungfed.workflows.modalities.validation import ValidationReport


def show_dataset(report: ValidationReport) -> None:
    assert report.schema
    print_table(
        ["Class"], ["Rows"], [(name, f"{count:,}") for name, count in report.usable.items()]
    )
    column_rows = [
        (column.name, ", ".join(column.categories or ["a number"]))
        for column in report.schema.columns
    ]
    print_table(
        ["Column", "Values"], [], column_rows + [("image", "a file")] * report.schema.images
    )
    stdout_console.print(f"Rows come from {report.declared_groups:,} named patients.")


def print_predictions(
    inputs: list[Path], model: TableModel, output_format: str, contributions: bool, **options: Any
) -> None:
    refuse_slide_options(options)
    results = _require_readable_rows(
        predict_rows(inputs, model, report=options["report"], contributions=contributions)
    )
    if output_format == "csv":
        write_csv(sys.stdout, results, model, contributions)
    else:
        (_write_json if output_format == "json" else _show_results)(results)


def _require_readable_rows(results: Iterator[PatientResult]) -> Iterator[PatientResult]:
    """Return an iterator over `results` that ends with `InputError` if no row was readable.

    The first result is read at once, so an unreadable file fails before anything is printed.
    """
    first_result = next(results, None)
    if first_result is None:
        raise InputError("The table has no rows.")

    def iterate_results() -> Iterator[PatientResult]:
        has_readable_row = False
        for result in chain([first_result], results):
            has_readable_row |= result.status != "unreadable"
            yield result
        if not has_readable_row:
            raise InputError(f"No row could be read. For example, {first_result.reason}.")

    return iterate_results()


def _write_json(results: Iterable[PatientResult]) -> None:
    sys.stdout.write('{"results": [')
    try:
        for index, result in enumerate(results):
            sys.stdout.write(("," if index else "") + "\n " + result.model_dump_json())
    finally:
        sys.stdout.write("\n]}\n")


def _show_results(results: Iterable[PatientResult]) -> None:
    for result in results:
        prediction = (
            f"{result.label} {format_confidence(result.confidence)}, " if result.label else ""
        )
        lines = [
            f"{result.name}: {prediction}{result.status}"
            + (f" ({result.reason})" if result.reason else "")
        ]
        print(escape_control_characters("\n    ".join(lines + result.drivers)))
    stdout_console.print("Research use only; not a diagnosis.", style="dim")
