"""Prediction with a table model, for unlabelled and for labelled rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from lungfed.data.files import TABLE_SUFFIXES
from lungfed.data.manifest import resolve_image_file
from lungfed.data.tables.cells import NO_WORD, parse_cells
from lungfed.data.tables.schema import EncodedChunk, read_encoded_chunks
from lungfed.data.validation import Problem, make_warnings, raise_errors
from lungfed.errors import InputError
from lungfed.evaluation.counts import Outcomes
from lungfed.hyperparameters import refuse_given_options
from lungfed.models.base import Model
from lungfed.models.tabular.model import TableModel
from lungfed.progress import Progress
from lungfed.reports.patients import limit_report_rows, render_patients
from lungfed.review.severity import ImageFinder, PatientResult, add_image_values, grade_chunk
from lungfed.storage import StrPath, list_paths, resolve_html_path, write_atomically
from lungfed.study import Record, make_unknown_classes_error, normalise_name
from lungfed.workflows.modalities.options import DataOptions, PredictionOptions
from lungfed.workflows.modalities.registry import load_model
from lungfed.workflows.modalities.tabular.reading import IMAGE_OPTIONS


class TablePrediction(Record):
    results: list[PatientResult]


def refuse_slide_options(options: Mapping[str, object]) -> None:
    names = ("tile_microns", "pixel_microns", "out")
    refuse_given_options({name: options.get(name) for name in names}, "is for slides")


def predict_tables(
    paths: Sequence[Path], model: TableModel, options: PredictionOptions, progress: Progress
) -> TablePrediction:
    refuse_slide_options(vars(options))
    return TablePrediction(results=list(predict_rows(paths, model, report=options.report)))


def predict_rows(
    inputs: StrPath | Iterable[StrPath],
    model: StrPath | Model,
    *,
    report: StrPath | None = None,
    contributions: bool = False,
) -> Iterator[PatientResult]:
    """Predict the patients of clinical tables as a stream, in bounded memory.

    Args:
        inputs: One or more CSV, TSV or xlsx files. An `image` cell is a path relative to its table.
        model: A table model, its file, or its run directory.
        report: An HTML report file to write. All rows are then predicted before this returns.
        contributions: Whether results include each column's contribution to the predicted class.

    Returns:
        An iterator with one result for each row. An invalid row gets the status `unreadable`.

    Raises:
        InputError: If `model` cannot be read or is not a table model; `report` is not an HTML path
            in an existing directory, or would exceed 10,000 rows; or a table cannot be read or
            lacks a column. Without `report`, a table's errors are raised during iteration.
    """
    loaded_model = load_model(model)
    if not isinstance(loaded_model, TableModel):
        raise InputError(f"This model reads {loaded_model.example_noun}, and not clinical tables.")
    report_path = resolve_html_path(report, "report") if report else None
    return predict_table_rows(list_paths(inputs), loaded_model, contributions, report_path)


def predict_table_rows(
    paths: Sequence[Path],
    model: TableModel,
    with_contributions: bool = False,
    report_path: Path | None = None,
    find_image: ImageFinder | None = None,
) -> Iterator[PatientResult]:
    """Return a result for each row. Without `report_path`, only one chunk is in memory at a time.

    `find_image` resolves a cell of the `image` column. By default it is relative to its table.
    """
    chunks = _read_chunks(paths, model, find_image)
    results = (
        result for chunk in chunks for result in grade_chunk(chunk, model, with_contributions)
    )
    if not report_path:
        return results
    all_results = limit_report_rows(results)
    write_atomically(
        report_path.parent, {report_path.name: render_patients(all_results, model).encode()}
    )
    return iter(all_results)


def predict_labelled_rows(
    path: Path, model: TableModel, options: DataOptions, progress: Progress
) -> tuple[Outcomes, list[Problem]]:
    options.refuse_options(IMAGE_OPTIONS, "is for images")
    class_indices = {normalise_name(label.name): index for index, label in enumerate(model.labels)}
    target, group_ids = options.target or model.schema.target, dict[object, int]()
    chunk_outcomes, row_errors = [], []
    for chunk in _read_chunks([path], model):
        table = chunk.table
        table.require_column(target, advice=" Name the column of classes with --target.")
        cells = parse_cells(table.get_cells(target), chunk.decimal_mark, model.schema.missing)
        classes = cells.convert_to_words()
        if unknown := [
            name for name in classes.strings if normalise_name(name) not in class_indices
        ]:
            raise make_unknown_classes_error(unknown, [label.name for label in model.labels])
        label_by_code = [
            class_indices[normalise_name(class_name)] for class_name in classes.strings
        ]
        labels = np.array([*label_by_code, NO_WORD])[classes.codes]
        row_errors += [f"row {table.row_numbers[i]}: no class" for i in np.flatnonzero(labels < 0)]
        row_errors += chunk.faults.values()
        labels[list(chunk.faults)] = NO_WORD
        ids = table.find_column(*model.schema.id_columns) or [None] * len(labels)
        keys = [
            patient_id.casefold() if patient_id else row_number
            for patient_id, row_number in zip(ids, table.row_numbers, strict=True)
        ]
        groups = np.array([group_ids.setdefault(key, len(group_ids)) for key in keys], int)
        predictions = model.classifier.predict_rows(chunk.values)
        outcomes = Outcomes(labels, groups, predictions.probabilities, predictions.statuses)
        chunk_outcomes.append(outcomes.select(labels >= 0))
    field_chunks = zip(*(vars(outcomes).values() for outcomes in chunk_outcomes), strict=True)
    outcomes = Outcomes(*map(np.concatenate, field_chunks))
    problems = make_warnings("Rows that cannot be used are left out", row_errors)
    if not len(outcomes.labels):
        raise_errors([Problem("error", f"{path} has no readable row with a class."), *problems])
    return outcomes, problems


def _read_chunks(
    paths: Iterable[Path], model: TableModel, find_image: ImageFinder | None = None
) -> Iterator[EncodedChunk]:
    for path in paths:
        if path.exists() and path.suffix.lower() not in TABLE_SUFFIXES:
            raise InputError(f"This model reads clinical tables (CSV, TSV, xlsx), and not {path}.")
        for chunk in read_encoded_chunks(path, model.schema):
            yield add_image_values(chunk, model, find_image or partial(resolve_image_file, path))
