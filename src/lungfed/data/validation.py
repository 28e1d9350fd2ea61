"""Errors and warnings about a user's data, collected so that one run reports all of them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from lungfed.errors import InputError

SAME_SPLIT_MESSAGE = "are kept on one side of the split"


@dataclass(frozen=True)
class Problem:
    """An `error` stops training; a `warning` does not.

    `details` name files and rows, which can identify patients. They are shown on the terminal,
    and never stored in a report or a model.
    """

    severity: Literal["error", "warning"]
    message: str
    details: tuple[str, ...] = ()

    def format_message(self, max_details: int | None = None) -> str:
        details = _merge_row_ranges(self.details)
        shown = details[:max_details]
        excess = len(details) - len(shown)
        return "\n    ".join([self.message, *shown, *([f"and {excess:,} more"] if excess else [])])


def _merge_row_ranges(details: Sequence[str]) -> list[str]:
    """Merge consecutive rows in `details`: `row 2`, `row 3` and `row 4` become `rows 2 to 4`."""
    if not all(re.fullmatch(r"row [0-9]+", detail) for detail in details):
        return list(details)
    numbered = enumerate(int(detail.removeprefix("row ")) for detail in details)
    runs = ([row for _, row in run] for _, run in groupby(numbered, lambda pair: pair[1] - pair[0]))
    return [f"rows {run[0]} to {run[-1]}" if run[1:] else f"row {run[0]}" for run in runs]


def make_warnings(message: str, details: Sequence[str]) -> list[Problem]:
    """Return one warning with `message` and the number of `details`, or [] if there are none."""
    return [Problem("warning", f"{message} ({len(details):,}).", tuple(details))] if details else []


def raise_errors(problems: Sequence[Problem]) -> None:
    """Raise `InputError` if any of `problems` is an error.

    The message includes the warnings, because they often explain the error.
    """
    if has_errors(problems):
        ordered = sorted(problems, key=lambda problem: problem.severity)
        raise InputError("\n".join(problem.format_message(max_details=10) for problem in ordered))


def has_errors(problems: Iterable[Problem]) -> bool:
    return any(problem.severity == "error" for problem in problems)
