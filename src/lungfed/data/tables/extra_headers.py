"""Description rows between a table's header and its first data row."""

from collections.abc import Sequence

import numpy as np

from lungfed.data.tables.cells import NO_WORD, detect_decimal_mark, parse_cells
from lungfed.data.tables.reader import Table
from lungfed.data.tables.schema import find_word_cells
from lungfed.data.validation import Problem, make_warnings
from lungfed.errors import InputError
from lungfed.study import Study, normalise_name

_MAX_EXTRA_HEADERS = 6


def remove_extra_headers(table: Table) -> tuple[Table, list[Problem]]:
    """Return `table` without its leading description rows, and a warning that lists them.

    Published tables often have such rows. They are recognised by text in the numeric columns.
    """
    decimal_mark = detect_decimal_mark(table)
    parsed = [parse_cells(cells[:200], decimal_mark) for cells in table.columns]
    text_masks = [
        find_word_cells(column)[:_MAX_EXTRA_HEADERS]
        for column in parsed
        if (column.numbers > -np.inf).sum() > 2 * find_word_cells(column).sum()
    ]
    if len(text_masks) < 2:
        return table, []
    text_rows = np.flatnonzero(np.mean(text_masks, axis=0) > 0.8)
    count = text_rows[-1] + 1 if len(text_rows) else 0
    details = [f"row {number}" for number in table.row_numbers[:count]]
    remaining = Table(table.path, table.header, table.rows[count:], table.row_numbers[count:])
    return remaining, make_warnings("Further header rows are left out", details)


def require_no_class(
    table: Table,
    header_rows: Sequence[int],
    target: str,
    classes: Sequence[str],
    study: Study | None,
) -> None:
    """Raise `InputError` if any of `header_rows` has a class, because it could be a patient's."""
    spellings = (
        [name for label in study.labels for name in (label.name, *label.aliases)]
        if study
        else classes
    )
    class_keys = set(map(normalise_name, spellings))
    cells = parse_cells(
        table.get_cells(target)[: len(header_rows)], detect_decimal_mark(table)
    ).convert_to_words()
    for row_number, code in zip(header_rows, cells.codes.tolist(), strict=True):
        if code != NO_WORD and normalise_name(cells.strings[code]) in class_keys:
            raise InputError(
                f"Rows {header_rows[0]} to {header_rows[-1]} of {table.path} look like further "
                f"header rows, but row {row_number} has a class. With an epsilon that is not "
                "guessed. Delete the header rows, or correct the row with text instead of numbers."
            )
