"""A patient's predicted severity, and the fields that contributed most to it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lungfed.arrays import Array
from lungfed.data.files import ImageFile
from lungfed.data.tables.cells import format_number
from lungfed.data.tables.reader import Table
from lungfed.data.tables.schema import IMAGE_VALUE_COUNT, EncodedChunk, Schema, encode_table
from lungfed.models.encoders.runtime import open_runtime
from lungfed.models.image.classifier import LOW_CONFIDENCE, UNLIKE_TRAINING
from lungfed.models.image.extraction import Unreadable, extract_features
from lungfed.models.tabular.image_embedder import embed_image
from lungfed.models.tabular.model import TableModel
from lungfed.review.results import Result

ImageFinder = Callable[[str], ImageFile]  # Resolves a cell of the `image` column to a file.

MAX_DRIVERS = 3
_MIN_DRIVER_CONTRIBUTION = 0.02  # In logits.


class PatientResult(Result):
    diagnosis_probability: float | None = None  # The probability of `label`.
    drivers: list[str] = []  # noqa: RUF012
    contributions: dict[str, float] | None = None  # By column, if requested.


def add_image_values(
    chunk: EncodedChunk, model: TableModel, find_image: ImageFinder
) -> EncodedChunk:
    """Append each row's image embedding to `chunk`, if `model` reads images.

    A row with an unreadable image gets a fault, so that it is not graded without the image.
    """
    if not model.image_embedder:
        return chunk
    table, faults = chunk.table, dict(chunk.faults)
    names = table.require_column("image")
    files = {row: find_image(name) for row, name in enumerate(names) if name}
    values = np.full((len(table.rows), IMAGE_VALUE_COUNT), np.nan, np.float32)
    if files:
        runtime = open_runtime(model.image_embedder.encoder, "cpu")
        images = extract_features(list(files.values()), runtime)
        for (row, file), image in zip(files.items(), images, strict=True):
            if isinstance(image, Unreadable):
                location = f"row {table.row_numbers[row]}, column `image`"
                faults.setdefault(row, f"{location}: {file.name[-80:]}: {image.reason}")
            else:
                values[row] = embed_image(model.image_embedder.classifier, image)
    return replace(chunk, values=np.c_[chunk.values, values], faults=faults)


def grade_chunk(
    chunk: EncodedChunk, model: TableModel, with_contributions: bool = False
) -> Iterator[PatientResult]:
    """Yield a result for each row of `chunk`, in order."""
    class_names, schema = [label.name for label in model.labels], model.schema
    titles, predictions = schema.titles, model.classifier.predict_rows(chunk.values)
    top_classes = predictions.probabilities.argmax(axis=1)
    effects = schema.sum_by_title(model.classifier.compute_contributions(chunk.values, top_classes))
    strongest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :MAX_DRIVERS]
    drivers = (strongest, *(np.take_along_axis(a, strongest, 1) for a in (chunk.values, effects)))
    reasons = _explain_statuses(chunk, model, predictions.statuses)
    arrays = (predictions.statuses, predictions.probabilities, top_classes, *drivers)
    rows = zip(chunk.names, *(array.tolist() for array in arrays), strict=True)
    for row, (name, status, probabilities, top_class, *row_drivers) in enumerate(rows):
        fields = {"name": name, "reason": reasons.get(row)}
        if row in chunk.faults:
            yield PatientResult(**fields, status="unreadable", label=None, probabilities=None)
            continue
        by_class = dict(zip(class_names, probabilities, strict=True))
        fields |= {"status": status, "probabilities": by_class}
        if status == "unfamiliar":
            yield PatientResult(**fields, label=None)
            continue
        if with_contributions:
            fields["contributions"] = dict(zip(titles, effects[row].tolist(), strict=True))
        label, probability = class_names[top_class], probabilities[top_class]
        descriptions = [
            f"{_describe_driver(schema, column, value)} speaks "
            f"{'for' if effect > 0 else 'against'} {label}"
            for column, value, effect in zip(*row_drivers, strict=True)
            if abs(effect) >= _MIN_DRIVER_CONTRIBUTION
        ]
        yield PatientResult(
            **fields, label=label, diagnosis_probability=probability, drivers=descriptions
        )


def grade_form_fields(
    name: str, fields: Mapping[str, str], model: TableModel, find_image: ImageFinder
) -> PatientResult:
    """Grade one patient from `fields`, which maps each of the model's columns to its text."""
    table = Table(Path("The form"), list(fields), [list(fields.values())], [1])
    chunk = encode_table(table, model.schema, decimal_mark=None)
    (result,) = grade_chunk(add_image_values(chunk, model, find_image), model)
    reason = result.reason and result.reason.removeprefix("row 1, ")
    return result.model_copy(update={"name": name, "reason": reason})


def _describe_driver(schema: Schema, column: int, value: float) -> str:
    if column == len(schema.columns):
        return "having no image" if np.isnan(value) else "the image"
    return f"{schema.columns[column].name} is {schema.columns[column].format_value(value)}, which"


def _explain_statuses(chunk: EncodedChunk, model: TableModel, statuses: Array) -> dict[int, Any]:
    """Return the reason for each row that is not `ok`. More severe reasons overwrite others."""
    binning, columns = model.classifier.binning, model.schema.columns
    reasons = dict.fromkeys(np.flatnonzero(statuses == "uncertain").tolist(), LOW_CONFIDENCE)
    for row, column in np.argwhere(binning.find_unseen(chunk.values)).tolist():
        name = columns[column].name if column < len(columns) else "image"
        reasons[row] = (
            f"{name} is missing, which it never was in training"
            if np.isnan(chunk.values[row, column])
            else f"{name} is '{chunk.table.get_cells(name)[row][:40]}', rare or absent in training"
        )
    for row, column in np.argwhere(binning.find_out_of_range(chunk.values)).tolist():
        if column >= len(columns):
            reasons[row] = f"the image is {UNLIKE_TRAINING}"
            continue
        low, high = map(format_number, binning.limits[column])
        reasons[row] = (
            f"{columns[column].name} is {format_number(chunk.values[row, column])}, "
            f"far from the training values; {low} to {high} is accepted"
        )
    empty_rows = np.flatnonzero(np.isnan(chunk.values).all(axis=1)).tolist()
    return reasons | dict.fromkeys(empty_rows, "every field is missing") | chunk.faults
