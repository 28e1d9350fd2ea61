"""Parsing the text of a table's cells into numbers and strings."""

import contextlib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.data.tables.reader import Table, is_missing
from lungfed.study import normalise_name

NO_WORD = -1

_MAX_MAGNITUDE = 1e30
_DECIMAL_PATTERN = re.compile(r"[-+]?\d*([.,])\d+([eE][-+]?\d+)?")
# The separator could be a thousands separator, or a decimal mark before three decimals.
_AMBIGUOUS_PATTERN = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_THOUSANDS_PATTERN = re.compile(r"[-+]?[1-9]\d{0,2}([., '])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")


@dataclass(frozen=True)
class Cells:
    """A parsed column. Each cell is a number, a string (`words[code]`), or missing."""

    numbers: NDArray[np.float32]
    codes: NDArray[np.int32]
    strings: Sequence[str]

    @classmethod
    def concatenate(cls, chunks: Sequence[Cells]) -> Cells:
        word_codes: dict[str, int] = {}
        codes = []
        for chunk in chunks:
            renumbered = [word_codes.setdefault(word, len(word_codes)) for word in chunk.strings]
            codes.append(np.array([*renumbered, NO_WORD], np.int32)[chunk.codes])
        numbers = np.concatenate([chunk.numbers for chunk in chunks])
        return cls(numbers, np.concatenate(codes), list(word_codes))

    def select(self, selection: Array) -> Cells:
        return Cells(self.numbers[selection], self.codes[selection], self.strings)

    def convert_to_words(self) -> Cells:
        """Format every number as a canonical string, so that 2 and 2.0 are one category."""
        is_number = ~np.isnan(self.numbers)
        distinct, indices = np.unique(self.numbers[is_number], return_inverse=True)
        codes = self.codes.copy()
        codes[is_number] = len(self.strings) + indices
        strings = [*self.strings, *map(format_number, distinct)]
        return Cells(np.full_like(self.numbers, np.nan), codes, strings)


def format_number(number: float) -> str:
    return f"{number:.7g}"


def detect_decimal_mark(table: Table) -> str | None:
    """Return the most frequent decimal mark among the unambiguous numbers of `table`, or None."""
    cells = (
        cell for row in table.rows[:2000] for cell in row if not _AMBIGUOUS_PATTERN.fullmatch(cell)
    )
    marks = Counter(match[1] for match in map(_DECIMAL_PATTERN.fullmatch, cells) if match)
    return max(marks, key=marks.__getitem__, default=None)


def find_ambiguous_number(cells: Sequence[str], decimal_mark: str | None) -> int | None:
    """Return the index of the first cell such as 1,234 whose separator is not `decimal_mark`.

    If `decimal_mark` is None, it is assumed to be a point.
    """
    other_mark = "." if decimal_mark == "," else ","
    for index, cell in enumerate(cells):
        if other_mark in cell or not cell.isascii():
            match = _AMBIGUOUS_PATTERN.fullmatch(_normalise_number(cell))
            if match and match[1] == other_mark:
                return index
    return None


def parse_cells(
    cells: Sequence[str], decimal_mark: str | None, missing: Collection[str] = ()
) -> Cells:
    """Parse a column. `missing` lists extra missing-value markers, after `normalise_name`."""
    if decimal_mark != "," and not missing:
        with contextlib.suppress(ValueError):
            floats = np.array(cells, float)
            if (np.abs(floats) < _MAX_MAGNITUDE).all():
                return Cells(floats.astype(np.float32), np.full(len(cells), NO_WORD, np.int32), ())
    distinct = {cell: index for index, cell in enumerate(dict.fromkeys(cells))}
    numbers = np.full(len(distinct), np.nan, np.float32)
    codes, strings = np.full(len(distinct), NO_WORD, np.int32), list[str]()
    for cell, index in distinct.items():
        if missing and normalise_name(cell) in missing:
            continue
        if abs(number := _parse_number(cell, decimal_mark)) < _MAX_MAGNITUDE:
            numbers[index] = number
        elif not is_missing(cell):
            codes[index] = len(strings)
            strings.append(cell.rstrip(".") or cell)
    indices = np.fromiter(map(distinct.__getitem__, cells), np.intp, len(cells))
    return Cells(numbers[indices], codes[indices], strings)


def _normalise_number(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).replace("\u2212", "-")


def _parse_number(cell: str, decimal_mark: str | None) -> float:
    """Parse `cell`. Return NaN for text, and for a number like 1,234 with no `decimal_mark`."""
    if decimal_mark != ",":
        try:
            return float(cell)
        except ValueError:
            pass
    cell = _normalise_number(cell)
    if ambiguous := _AMBIGUOUS_PATTERN.fullmatch(cell):
        if decimal_mark is None:
            return math.nan
        if ambiguous[1] != decimal_mark:
            cell = cell.replace(ambiguous[1], "")
    elif grouped := _THOUSANDS_PATTERN.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan
