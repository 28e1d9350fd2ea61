"""The reader for all CSV, TSV and xlsx tables, tolerant of how spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from lungfed.data.tables.workbooks import read_sheets
from lungfed.errors import InputError
from lungfed.study import normalise_name

MAX_TABLE_BYTES = 4 * 2**30
MAX_IN_MEMORY_BYTES = 256 * 2**20  # For a table that is held in memory as text.
MAX_TITLE_ROWS = 50
MAX_COLUMNS = 4096

_CELLS_PER_CHUNK = 200_000
# "None" is a valid category, so it does not count as missing.
_MISSING = re.compile(r"|#?n/?a|nan|null|'?--|\[[a-z ]+\]|not (available|collected)", re.IGNORECASE)

Rows = Iterator[Sequence[str]]


class NoHeaderError(InputError):
    """No row of the table contains any of the expected column names."""


@dataclass(frozen=True)
class Table:
    """A table, or a chunk of its rows."""

    path: Path
    header: list[str]
    rows: list[list[str]]
    row_numbers: list[int]  # As a spreadsheet shows them.

    @cached_property
    def columns(self) -> list[Sequence[str]]:
        return list(zip(*self.rows, strict=True)) or [()] * len(self.header)

    @cached_property
    def column_indices(self) -> dict[str, list[int]]:
        """The column indices by normalised title. A title may be repeated."""
        indices: dict[str, list[int]] = {}
        for index, title in enumerate(self.header):
            indices.setdefault(normalise_name(title), []).append(index)
        return indices

    def find_cells(self, *names: str) -> Sequence[str] | None:
        """Return the cells of the first column in `names` that exists, or None."""
        for name in names:
            copies = [self.columns[i] for i in self.column_indices.get(normalise_name(name), ())]
            if any(copy != copies[0] for copy in copies):
                raise InputError(f"{self.path} has two different `{name}` columns. Remove one.")
            if copies:
                return copies[0]
        return None

    def get_cells(self, name: str) -> Sequence[str]:
        """Return the cells of column `name`, which `find_cells` must already have checked."""
        return self.columns[self.column_indices[normalise_name(name)][0]]

    def find_column(self, *names: str) -> list[str | None] | None:
        """Return the same as `find_cells`, but with None for each missing cell."""
        cells = self.find_cells(*names)
        return None if cells is None else [None if is_missing(cell) else cell for cell in cells]

    def require_column(self, *names: str, advice: str = "") -> list[str | None]:
        column = self.find_column(*names)
        if column is None:
            titles = ", ".join(filter(None, self.header))
            raise InputError(
                f"{self.path} has no {join_alternatives(names)} column, only: {titles}.{advice}"
            )
        return column


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def read_table(path: Path, *header_names: str) -> Table:
    if path.is_file() and path.stat().st_size > MAX_IN_MEMORY_BYTES:
        raise _make_size_error(path, MAX_IN_MEMORY_BYTES)
    try:
        table, *rest = read_chunks(path, *header_names)
    except NoHeaderError:
        message = (
            f"{path} has no {join_alternatives(header_names)} column, to name the image files."
        )
        if header_names[0] == "image":
            message += " If it is a clinical table, it needs a model of those."
        raise InputError(message) from None
    for chunk in rest:
        table.rows.extend(chunk.rows)
        table.row_numbers.extend(chunk.row_numbers)
    return table


def read_chunks(path: Path, *header_names: str) -> Iterator[Table]:
    """Yield at least one chunk. The header is the first row with any of `header_names`."""
    if not path.is_file():
        raise InputError(f"{path} does not exist, or is not a file.")
    is_workbook = path.suffix.lower() == ".xlsx"
    if path.stat().st_size > (limit := MAX_IN_MEMORY_BYTES if is_workbook else MAX_TABLE_BYTES):
        raise _make_size_error(path, limit)
    expected_names, widest_row = set(map(normalise_name, header_names)), list[str]()
    for rows in read_sheets(path) if is_workbook else _read_delimited(path):
        numbered_rows = enumerate((list(map(str.strip, row)) for row in rows), start=1)
        for _, header in islice(numbered_rows, MAX_TITLE_ROWS + 1):
            if expected_names.intersection(map(normalise_name, header)):
                yield from _iterate_chunks(path, header, numbered_rows)
                return
            widest_row = max(widest_row, list(filter(None, header)), key=len)
    detail = f", only: {', '.join(widest_row[:100])}" if widest_row else ""
    raise NoHeaderError(f"{path} has no {join_alternatives(header_names)} column{detail}.")


def join_alternatives(names: Sequence[str]) -> str:
    return " or ".join(f"`{name}`" for name in names[:5])


def _iterate_chunks(
    path: Path, header: list[str], numbered_rows: Iterator[tuple[int, list[str]]]
) -> Iterator[Table]:
    width = len(header)
    if width > MAX_COLUMNS:
        raise InputError(f"{path} has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
    table = Table(path, header, [], [])
    for row_number, row in numbered_rows:
        if not any(row) or row == header or row[0].startswith("# "):
            continue
        if any(row[width:]):
            raise InputError(
                f"Row {row_number} of {path} has more cells than the header. "
                "Put quotes around a value that contains the separator."
            )
        if len(table.rows) * width >= _CELLS_PER_CHUNK:
            yield table
            table = Table(path, header, [], [])
        table.rows.append(row if len(row) == width else (row + [""] * width)[:width])
        table.row_numbers.append(row_number)
    yield table


def detect_text_encoding(path: Path) -> str | None:
    """Return the file's encoding (UTF-8, UTF-16 or cp1252), or None if none of them matches."""
    import charset_normalizer

    with path.open("rb") as file:
        # Only non-ASCII bytes distinguish the encodings. UTF-16 needs an even length.
        blocks = iter(lambda: file.read(2**20) + file.readline(2**20), b"")
        sample = next((block for block in blocks if not block.isascii()), b"") + b"\n"
    matches = charset_normalizer.from_bytes(
        sample[: len(sample) // 2 * 2], cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    )
    # Prefer UTF-8 regardless of score: other encodings are almost never valid UTF-8 by chance.
    return min((m.encoding for m in matches), key=lambda name: name != "utf_8", default=None)


def _read_delimited(path: Path) -> Iterator[Rows]:
    """Return a row iterator for each common separator. Only the correct one yields the header."""
    not_text_error = InputError(f"{path} is not text. Save it as CSV UTF-8, or as xlsx.")
    if not (encoding := detect_text_encoding(path)):
        raise not_text_error

    def read_rows(separator: str) -> Rows:
        try:
            with path.open(encoding=encoding) as file:
                lines = (line.replace("\0", "").lstrip("\ufeff") for line in file)
                yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
        except csv.Error as error:
            raise InputError(f"{path} cannot be read as a table: {error}.") from None
        except UnicodeError:
            raise not_text_error from None

    return map(read_rows, ",;\t|")


def _make_size_error(path: Path, limit: int) -> InputError:
    return InputError(f"{path} is larger than the limit of {limit // 2**20:,} MB.")
