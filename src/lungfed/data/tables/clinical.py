"""Reading a clinical table for training: its schema, its values, and each row's patient."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.data.files import TABLE_SUFFIXES
from lungfed.data.manifest import (
    FILE_COLUMNS,
    SLIDE_COLUMNS,
    TARGET_COLUMNS,
    ImageExample,
    SplitName,
    find_split_errors,
    map_common_spellings,
    parse_split_name,
    resolve_image_file,
)
from lungfed.data.rare_classes import find_rare_classes
from lungfed.data.slides.files import SLIDE_SUFFIXES, TIFF_SUFFIXES
from lungfed.data.tables.cells import (
    NO_WORD,
    Cells,
    detect_decimal_mark,
    find_ambiguous_number,
    parse_cells,
)
from lungfed.data.tables.column_types import (
    conform_column,
    contains_identifiers,
    guess_order,
    infer_column,
    is_identifier,
    unify_spellings,
)
from lungfed.data.tables.extra_headers import remove_extra_headers, require_no_class
from lungfed.data.tables.reader import NoHeaderError, Table, read_chunks
from lungfed.data.tables.schema import ID_COLUMNS, Column, Schema, describe_bad_cell
from lungfed.data.validation import Problem, make_warnings
from lungfed.errors import InputError
from lungfed.study import MAX_LABELS, Label, Study, normalise_name

MAX_CELLS = 200_000_000

_RESERVED_COLUMNS = ("site", "split")
# The severity paper's table has this column, which is a model's output and not a feature.
_OUTPUT_COLUMNS = ("diagnosis_probability",)
_MAX_BAD_CELLS = 100  # Reported per column.


@dataclass(frozen=True)
class ColumnOptions:
    """The user's options for interpreting a table's columns."""

    target: str | None = None
    columns: Collection[str] = ()  # If any are named, no others are used.
    ignore: Collection[str] = ()
    categorical: Collection[str] = ()
    missing: Collection[str] = ()
    order: Sequence[str] = ()  # The classes, from least to most severe.
    patient: str | None = None


@dataclass(frozen=True, slots=True)
class ClinicalRow:
    privacy_unit = "patient"
    is_grouped_by_similarity = False

    number: int
    label: str
    groups: tuple[str, ...]  # The patient ID, if the row has one.
    site: str | None
    split: SplitName | None
    image: str | None = None

    @property
    def name(self) -> str:
        return f"row {self.number}"


@dataclass(frozen=True)
class ClinicalData:
    schema: Schema
    labels: tuple[Label, ...]  # From least to most severe.
    rows: list[ClinicalRow]
    values: NDArray[np.float32]
    problems: list[Problem]

    def select(self, indices: Sequence[int]) -> ClinicalData:
        return replace(
            self, rows=[self.rows[index] for index in indices], values=self.values[indices]
        )

    def list_images(self, path: Path) -> dict[int, ImageExample]:
        """Return the rows' images by row index. Their paths are relative to the table `path`."""
        return {
            index: ImageExample(resolve_image_file(path, row.image), row.label, row.groups)
            for index, row in enumerate(self.rows)
            if row.image
        }


def is_clinical_table(data: Path) -> bool:
    """Return whether `data` is a clinical table, and not a manifest of images or slides."""
    if data.suffix.lower() not in TABLE_SUFFIXES or not data.is_file():
        return False
    try:
        table = next(read_chunks(data, *FILE_COLUMNS))
    except NoHeaderError:
        return True
    slides = (cell.lower() for cell in table.find_cells(*SLIDE_COLUMNS) or ())
    lists_slides = any(cell.endswith(SLIDE_SUFFIXES + TIFF_SUFFIXES) for cell in slides)
    return "image" not in table.column_indices and not lists_slides


def read_clinical_table(
    path: Path,
    options: ColumnOptions,
    use_images: bool = False,
    study: Study | None = None,
    has_epsilon: bool = False,
) -> ClinicalData:
    """Read the rows, classes and feature columns of the table at `path`.

    With `use_images`, rows keep their cell of the `image` column, unless `options` excludes it. The
    classes and columns come from `study` if it is given, and are otherwise inferred. With
    `has_epsilon`, the table is rejected if the parsing of one row would depend on other rows.
    """
    if path.exists() and path.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{path} is not a CSV, TSV or xlsx table.")
    targets = (options.target,) if options.target else TARGET_COLUMNS
    chunks = read_chunks(path, *targets)
    try:
        first_chunk = next(chunks)
    except NoHeaderError as error:
        raise InputError(f"{error} Name the column of classes with --target.") from None
    if not first_chunk.rows:
        raise InputError(f"{path} has no rows under its header.")
    raw_chunk = first_chunk
    first_chunk, problems = remove_extra_headers(raw_chunk)
    target = _find_title(first_chunk, targets)
    patient = _find_title(first_chunk, (options.patient,) if options.patient else ID_COLUMNS)
    assert target
    names, left_out = _select_features(first_chunk, options, target, patient)
    if "image" in names:
        names.remove("image")
        left_out += [] if use_images else ["image: only pp-fne, cf-ctn and combined read it"]
    else:
        use_images = False
    study_columns = {c.name: c for c in study.table.columns} if study and study.table else {}
    names = list(study_columns) or names
    missing = tuple(sorted(map(normalise_name, options.missing)))
    row_numbers, text_columns, (classes, *columns) = _read_columns(
        chain([first_chunk], chunks),
        (patient, "site", "split", "image" if use_images else None),
        [target, *names],
        missing,
        has_epsilon,
    )

    classes = unify_spellings(classes.convert_to_words())
    if has_epsilon:
        header_rows = raw_chunk.row_numbers[: len(raw_chunk.rows) - len(first_chunk.rows)]
        require_no_class(raw_chunk, header_rows, target, classes.strings, study)
    is_used = classes.codes != NO_WORD
    problems += make_warnings(
        "Rows with no class are left out", [f"row {n}" for n in row_numbers[~is_used]]
    )
    if study:
        classes = replace(classes, strings=list(study.map_class_names(classes.strings).values()))
    rows = _make_rows(row_numbers, classes, text_columns, problems)
    if study:
        labels = study.classes
    else:
        labels = _infer_labels(classes.strings, target, options.order, rows, problems)
        kept_classes = {label.name for label in labels}
        is_used[is_used] = [row.label in kept_classes for row in rows]
        rows = [row for row in rows if row.label in kept_classes]
    patients = compute_patient_indices(rows)

    categorical = set(map(normalise_name, options.categorical))
    row_numbers = row_numbers[is_used]
    features, values, bad_cells = [], [], []
    for name, cells in zip(names, (cells.select(is_used) for cells in columns), strict=True):
        column: Column | str
        if study_columns:
            column, column_problems = conform_column(study_columns[name], cells)
            problems += column_problems
        else:
            is_categorical = normalise_name(name) in categorical
            column = infer_column(name, cells, patients, is_categorical)
            is_requested = is_categorical or options.columns
            if not is_requested and contains_identifiers(cells, patients):
                column = "looks like IDs or dates, unless --column names it"
        if isinstance(column, str):
            left_out.append(f"{name}: {column}")
            continue
        encoded, is_bad = column.encode_cells(cells)
        features.append(column)
        values.append(encoded)
        bad_indices = np.flatnonzero(is_bad)[:_MAX_BAD_CELLS]
        bad_cells.append([describe_bad_cell(row_numbers[i], name, cells, i) for i in bad_indices])
    problems += make_warnings("Columns are left out", left_out)
    if any(bad_cells):
        message = (
            "Columns of numbers hold other cells. Correct them; or use --missing WORD, "
            "--categorical COLUMN or --ignore COLUMN."
        )
        # Interleave the columns, so that the first few details name every column.
        interleaved = chain.from_iterable(zip_longest(*bad_cells))
        problems.append(Problem("error", message, tuple(filter(None, interleaved))))
    if not features:
        raise InputError("\n    ".join([f"{path} has no column to learn from.", *left_out[:20]]))
    schema = Schema(
        target=target,
        patient=patient,
        columns=tuple(features),
        missing=missing,
        images=any(row.image for row in rows),
    )
    return ClinicalData(
        Schema.from_study(study) if study else schema,
        labels,
        rows,
        np.stack(values, axis=1),
        problems,
    )


def compute_patient_indices(rows: Sequence[ClinicalRow]) -> Array:
    """Return each row's patient index. A row with no patient ID counts as a separate patient."""
    indices: dict[object, int] = {}
    return np.array([indices.setdefault(row.groups or row.number, len(indices)) for row in rows])


def _find_title(table: Table, names: Sequence[str]) -> str | None:
    keys = (key for key in map(normalise_name, names) if key in table.column_indices)
    return next((table.header[table.column_indices[key][0]] for key in keys), None)


def _select_features(
    table: Table, options: ColumnOptions, target: str, patient: str | None
) -> tuple[list[str], list[str]]:
    """Return the names of the feature columns, and the reason for each excluded column."""
    for name in (*options.columns, *options.ignore, *options.categorical, options.patient):
        if name and normalise_name(name) not in table.column_indices:
            table.require_column(name)
    selected, ignored = (
        set(map(normalise_name, names)) for names in (options.columns, options.ignore)
    )
    reserved = {*_RESERVED_COLUMNS, normalise_name(target), normalise_name(patient or "site")}
    names, left_out = [], []
    for key, indices in table.column_indices.items():
        title = table.header[indices[0]]
        if key in selected & reserved:
            raise InputError(f"`{title}` cannot be a feature. Leave it out of --column.")
        if key in reserved or key in ignored or (selected and key not in selected):
            continue
        if any(table.columns[index] != table.columns[indices[0]] for index in indices):
            left_out.append(f"{title or 'untitled'}: two different columns have this title")
        elif not selected and (is_identifier(title) or key in _OUTPUT_COLUMNS):
            if any(table.columns[indices[0]]):
                left_out.append(
                    f"{title or 'untitled'}: an ID, a date or an output, unless --column names it"
                )
        else:
            names.append(key if key == "image" else title)
    return names, left_out


def _read_columns(
    chunks: Iterator[Table],
    text_names: Sequence[str | None],
    names: Sequence[str],
    missing: Collection[str],
    has_epsilon: bool,
) -> tuple[Array, list[list[str | None]], list[Cells]]:
    """Return the row numbers, the columns in `text_names` as text, and those in `names` parsed."""
    row_numbers: list[int] = []
    text_columns: list[list[str | None]] = [[] for _ in text_names]
    parsed: list[list[Cells]] = [[] for _ in names]
    decimal_mark = None
    for table in chunks:
        row_numbers += table.row_numbers
        if len(row_numbers) * len(names) > MAX_CELLS:
            raise InputError(f"{table.path} has more than the limit of {MAX_CELLS:,} cells.")
        decimal_mark = decimal_mark or detect_decimal_mark(table)
        for text_column, name in zip(text_columns, text_names, strict=True):
            text_column += (name and table.find_column(name)) or [None] * len(table.rows)
        for column, name in zip(parsed, names, strict=True):
            cells = table.find_cells(name) or ()
            if has_epsilon and (index := find_ambiguous_number(cells, decimal_mark)) is not None:
                raise InputError(
                    f"Row {table.row_numbers[index]} of {table.path}, column `{name}`: "
                    f"'{cells[index]}' could have a thousands separator or three decimals. With an "
                    "epsilon, other patients' rows must not decide that. Save the table without "
                    "thousands separators, and with a point as its decimal mark."
                )
            column.append(parse_cells(cells, decimal_mark, missing))
    parsed_columns = [Cells.concatenate(parsed.pop(0)) for _ in names]
    return np.array(row_numbers, int), text_columns, parsed_columns


def _infer_labels(
    classes: Sequence[str],
    target: str,
    order: Sequence[str],
    rows: Sequence[ClinicalRow],
    problems: list[Problem],
) -> tuple[Label, ...]:
    if not 2 <= len(classes) <= MAX_LABELS:
        raise InputError(
            f"`{target}` has {len(classes):,} different values, and a target needs 2 to "
            f"{MAX_LABELS} classes. Name another column with --target."
        )
    rare, rare_problems = find_rare_classes(rows)
    problems += rare_problems
    by_key = {normalise_name(name): name for name in classes}
    classes = [name for name in classes if name not in rare]
    ordered_classes = [by_key.get(normalise_name(name), "") for name in order]
    ordered_classes = [name for name in ordered_classes if name not in rare]
    if order and sorted(ordered_classes) != sorted(classes):
        raise InputError(f"--order must name each class once: {', '.join(classes)}.")
    ordered = ordered_classes or guess_order(classes)
    if not ordered:
        message = (
            f"The classes are taken to rise in the order {', '.join(classes)}. If they do not, "
            "repeat --order CLASS from the mildest."
        )
        problems.append(Problem("warning", message))
    return tuple(Label(name=name, nature="unknown") for name in ordered or classes)


def _make_rows(
    row_numbers: Array,
    classes: Cells,
    text_columns: Sequence[Sequence[str | None]],
    problems: list[Problem],
) -> list[ClinicalRow]:
    patients, sites, splits, images = text_columns
    site_names = map_common_spellings(site for site in sites if site)
    split_names = {split: parse_split_name(split) for split in set(splits)}
    problems += find_split_errors(row_numbers.tolist(), splits)
    columns = row_numbers.tolist(), classes.codes.tolist(), patients, sites, splits, images
    return [
        ClinicalRow(
            number,
            classes.strings[code],
            (patient.casefold(),) if patient else (),
            site_names.get(site or ""),
            split_names[split],
            image,
        )
        for number, code, patient, site, split, image in zip(*columns, strict=True)
        if code != NO_WORD
    ]
