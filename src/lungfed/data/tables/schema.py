"""A model's input columns, and the encoding of a table's cells as input values."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from lungfed.arrays import Array
from lungfed.data.tables.cells import (
    NO_WORD,
    Cells,
    detect_decimal_mark,
    format_number,
    parse_cells,
)
from lungfed.data.tables.reader import MAX_COLUMNS, Table, read_chunks
from lungfed.errors import InputError
from lungfed.study import Record, Study, normalise_name

# Of a column's 64 bins, one is for missing values and one for the `other` category.
BIN_COUNT = 64
MAX_CATEGORIES = BIN_COUNT - 2
MIN_BLOCK_SIZE = 16
# A row's image is appended to its values as a presence flag and this many embedding coordinates.
IMAGE_AXIS_COUNT = 32
IMAGE_VALUE_COUNT = 1 + IMAGE_AXIS_COUNT
ID_COLUMNS = (
    "patient_id",
    "patientid",
    "patient",
    "subject_id",
    "case_id",
    "bcr_patient_barcode",
    "#patient_identifier",
)

# These mean a missing value in a numeric column. In a categorical column they may be categories.
_NAN_MARKERS = {"?", "-", ".", "unknown", "missing", "not_assessed", "not_applicable", "not_done"}


class Column(Record):
    """A numeric column, or a categorical one whose value is an index into `categories`.

    Any other category is encoded as `len(categories)`.
    """

    name: str
    categories: tuple[str, ...] | None = Field(default=None, max_length=MAX_CATEGORIES)

    def encode_cells(self, cells: Cells) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Return each cell's value (NaN if missing), and a mask of text in a numeric column."""
        if self.categories is None:
            return cells.numbers, find_word_cells(cells)
        cells = cells.convert_to_words()
        indices = {normalise_name(name): index for index, name in enumerate(self.categories)}
        values = [indices.get(normalise_name(word), len(indices)) for word in cells.strings]
        encoded = np.array([*values, np.nan], np.float32)[cells.codes]
        return encoded, np.zeros(len(encoded), bool)

    def format_value(self, value: float) -> str:
        if value != value:
            return "missing"
        if self.categories is None:
            return format_number(value)
        return (*self.categories, "a rare or unseen category")[int(value)]


class Schema(Record):
    target: str
    patient: str | None = None  # The column of IDs, if training had one.
    columns: tuple[Column, ...] = Field(min_length=1, max_length=MAX_COLUMNS)
    missing: tuple[str, ...] = ()  # Extra missing-value markers, after `normalise_name`.
    images: bool = False  # Whether the model also reads the `image` column.

    @classmethod
    def from_study(cls, study: Study) -> Schema:
        assert study.table
        return cls(
            target=study.target or "",
            patient=study.table.patient,
            columns=tuple(
                Column(name=c.name, categories=c.categories) for c in study.table.columns
            ),
            missing=tuple(sorted(map(normalise_name, study.table.missing))),
            images=study.table.images,
        )

    @property
    def titles(self) -> list[str]:
        """The titles of the columns that the model reads."""
        return [column.name for column in self.columns] + ["image"] * self.images

    def sum_by_title(self, effects: Array) -> Array:
        """Reduce the last axis of `effects` to one entry per title, summing the image's values."""
        return np.add.reduceat(effects, np.arange(len(self.titles)), axis=-1)

    @property
    def id_columns(self) -> tuple[str, ...]:
        return (self.patient, *ID_COLUMNS) if self.patient else ID_COLUMNS

    @property
    def category_counts(self) -> Array:
        """The number of categories of each input value, including `other`; 0 if it is numeric."""
        counts = [0 if c.categories is None else len(c.categories) + 1 for c in self.columns]
        return np.array(counts + [0] * IMAGE_VALUE_COUNT * self.images)

    @property
    def blocks(self) -> Array:
        """The block of each input value, numbered from 1; 0 for a value outside any block.

        A block is the image embedding, or at least `MIN_BLOCK_SIZE` numeric columns with a common
        prefix, such as emb_0 to emb_511.
        """
        stems = [
            re.sub(r"\d+$", "", c.name) if c.categories is None else None for c in self.columns
        ]
        counts = Counter(stem for stem in stems if stem is not None)
        block_stems = [stem for stem, count in counts.items() if count >= MIN_BLOCK_SIZE]
        blocks = [block_stems.index(stem) + 1 if stem in block_stems else 0 for stem in stems]
        return np.array(blocks + [0, *[len(block_stems) + 1] * IMAGE_AXIS_COUNT] * self.images)


@dataclass(frozen=True)
class EncodedChunk:
    """A chunk of a table's rows, encoded as a model's input values."""

    table: Table
    decimal_mark: str | None
    names: list[str]  # IDs, or else row numbers.
    values: NDArray[np.float32]
    faults: dict[int, str]  # The error message of each unusable row, by row index.


def find_word_cells(cells: Cells) -> NDArray[np.bool_]:
    is_text = [normalise_name(word) not in _NAN_MARKERS for word in cells.strings]
    return np.array([*is_text, False])[cells.codes]


def describe_bad_cell(row_number: int, column: str, cells: Cells, index: int) -> str:
    assert cells.codes[index] != NO_WORD
    word = cells.strings[cells.codes[index]]
    return f"row {row_number}, column `{column}`: '{word[:40]}' is not clearly a number"


def read_encoded_chunks(path: Path, schema: Schema) -> Iterator[EncodedChunk]:
    """Yield the table at `path` in chunks, matching the columns of `schema` by name.

    Any other columns are ignored.
    """
    decimal_mark = None
    for table in read_chunks(path, *schema.titles):
        decimal_mark = decimal_mark or detect_decimal_mark(table)
        yield encode_table(table, schema, decimal_mark)


def encode_table(table: Table, schema: Schema, decimal_mark: str | None) -> EncodedChunk:
    _require_columns(table, schema.titles)
    values = np.empty((len(table.rows), len(schema.columns)), np.float32)
    faults: dict[int, str] = {}
    for column_index, column in enumerate(schema.columns):
        cells = parse_cells(table.find_cells(column.name) or (), decimal_mark, schema.missing)
        values[:, column_index], is_bad = column.encode_cells(cells)
        for index in np.flatnonzero(is_bad).tolist():
            faults.setdefault(
                index, describe_bad_cell(table.row_numbers[index], column.name, cells, index)
            )
    ids = table.find_cells(*schema.id_columns, "id") or [""] * len(values)
    names = [row_id or f"row {n}" for row_id, n in zip(ids, table.row_numbers, strict=True)]
    return EncodedChunk(table, decimal_mark, names, values, faults)


def _require_columns(table: Table, names: Sequence[str]) -> None:
    absent = [f"`{name}`" for name in names if normalise_name(name) not in table.column_indices]
    if absent:
        raise InputError(
            f"{table.path} lacks {len(absent):,} of the model's columns: {', '.join(absent[:20])}. "
            "Add them; a column may be empty."
        )
