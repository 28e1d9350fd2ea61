"""Reading the sheets of an xlsx file as rows of text."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from lungfed.errors import InputError

MAX_UNPACKED_BYTES = 2 * 2**30
MAX_SHEET_CELLS = 50_000_000  # Counted up to the last non-empty row and column.

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c (?:[^>]* )?r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_COLUMN_DIGITS = bytes.maketrans(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ", bytes(range(1, 27)))


def read_sheets(path: Path) -> Iterator[Iterator[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _require_within_limits(path)
        with CalamineWorkbook.from_path(path) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
                cells = sheet.to_python(skip_empty_area=False)
                # Copy a vertically merged cell, such as a patient ID, to each of its rows.
                for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
                    for row in cells[top + 1 : bottom + 1]:
                        row[column : column + 1] = cells[top][column : column + 1]
                yield ([_format_cell(cell) for cell in row] for row in cells)
    except CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError:
        raise InputError(f"{path} is damaged, or protected by a password.") from None


def _require_within_limits(path: Path) -> None:
    """Reject an oversized workbook. Calamine allocates every cell, and aborts if out of memory."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GB. "
                "Save it as CSV."
            )
        for name in archive.namelist():
            if "worksheets/" in name.lower():
                with archive.open(name) as sheet:
                    column, row = _measure_extent(sheet)
                digits = column.translate(_COLUMN_DIGITS)[::-1]
                if row * sum(d * 26**power for power, d in enumerate(digits)) > MAX_SHEET_CELLS:
                    raise InputError(
                        f"A sheet of {path} reaches to column {column.decode()} and row {row:,}, "
                        f"past the limit of {MAX_SHEET_CELLS:,} cells. Delete any stray cell "
                        "there, or save it as CSV."
                    )


def _measure_extent(sheet: IO[bytes]) -> tuple[bytes, int]:
    """Return the letters of the last non-empty column, and the last non-empty row number.

    The sheet's declared dimension is not used, because it includes empty, formatted cells.
    """
    columns, last_row, overlap = {b"A"}, 0, b""
    while block := sheet.read(2**22):
        if cells := _FILLED_CELL.findall(overlap + block):
            letters, rows = zip(*cells, strict=True)
            columns.update(letters)
            last_row = max(last_row, *map(int, set(rows)))
        overlap = block[-200:]
    return max(columns, key=lambda letters: (len(letters), letters)), last_row


def _format_cell(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
