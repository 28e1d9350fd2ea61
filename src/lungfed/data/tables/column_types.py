"""Inferring whether a column of a training table is numeric, categorical or unusable."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from lungfed.arrays import Array
from lungfed.data.tables.cells import NO_WORD, Cells, format_number
from lungfed.data.tables.schema import MAX_CATEGORIES, Column, find_word_cells
from lungfed.data.validation import Problem
from lungfed.study import MIN_STORED_PATIENTS, StudyColumn, normalise_name

_ID_TITLE = re.compile(
    r"|#|index|row(_?number)?|unnamed.*|mrn|(.*_)?(id|uu?id|identifier|barcode)"
    r"|((first|last|patient|full)_?|sur)?name"
)
# Matches at any position in a column title, between underscores.
_ID_TOKEN = re.compile(
    r"(^|_)(date|datetime|timestamp|dob|birth_?(date|day)|zip(_?code)?|post(al)?_?code|address"
    r"|(tele)?phone|e_?mail|ssn|mrn|accession"
    r"|(hospital|patient|subject|case|chart|record|nhs|insurance|social_security)_?(number|no|nr|num)"
    r")(_|$)"
)
_MIN_IDENTIFIER_PATIENTS = 20  # With fewer patients, integers are often distinct by chance.
_DISTINCT_FRACTION = 0.9
_MAX_AGE = 120  # In a small cohort, ages can look like a sequence.
_MEASUREMENT = re.compile(r"[-+]?\d[\d.,]* ?(%|[a-zµ/²³]{1,6})")
_MAX_STRAY_MEASUREMENTS = 10
_MAX_REPORTED_VALUES = 20
_GRADES = (
    "no|none|negative|normal|absent|false|benign",
    "minimal",
    "mild|low|early",
    "moderate|medium|intermediate",
    "severe|high|advanced|late",
    "very_severe|very_high|critical",
    "yes|positive|present|true|malignant",
)
_NUMERALS = ("0", "i", "ii", "iii", "iv", "v")


def is_identifier(title: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=I[Dd]$)", "_", title)
    tokens = normalise_name(re.sub(r"(?<=[a-z])(?=[A-Z])|[^\w]+", "_", title))
    return bool(_ID_TITLE.fullmatch(normalise_name(spaced)) or _ID_TOKEN.search(tokens))


def contains_identifiers(cells: Cells, patients: Array) -> bool:
    """Return whether the numbers in `cells` look like dates, such as 19450131, or like IDs.

    IDs are integers that are distinct for nearly every patient, and that either have at least four
    digits or are nearly consecutive.
    """
    is_known = ~np.isnan(cells.numbers)
    numbers = cells.numbers[is_known]
    if not len(numbers) or (numbers % 1).any() or numbers.min() < 0:
        return False
    if numbers.min() >= 1800_01_01 and numbers.max() <= 2100_12_31:
        return True
    distinct_count, patient_count = len(np.unique(numbers)), len(np.unique(patients[is_known]))
    is_long = np.median(numbers) >= 1000
    is_sequence = distinct_count >= _DISTINCT_FRACTION * (np.ptp(numbers) + 1)
    is_sequence &= numbers.min() <= 1 or numbers.max() > _MAX_AGE
    # Float32 merges IDs of more than seven digits that are close in value.
    is_distinct = distinct_count >= _DISTINCT_FRACTION * patient_count or numbers.min() >= 2**24
    return bool(
        patient_count >= _MIN_IDENTIFIER_PATIENTS and is_distinct and (is_long or is_sequence)
    )


def infer_column(name: str, cells: Cells, patients: Array, is_categorical: bool) -> Column | str:
    """Return the inferred `Column`, or a string with the reason for excluding it."""
    is_number = ~np.isnan(cells.numbers)
    # Treat a column of measurements with units as numeric, so its cells are reported as errors.
    measurement_count = sum(1 for word in cells.strings if _MEASUREMENT.fullmatch(word))
    has_units = measurement_count > max(_MAX_STRAY_MEASUREMENTS, len(cells.strings) / 2)
    if not is_categorical and (has_units or is_number.sum() > find_word_cells(cells).sum()):
        if is_number.any() and len(np.unique(patients[is_number])) < MIN_STORED_PATIENTS:
            return f"fewer than {MIN_STORED_PATIENTS} patients have a value"
        has_variation = not is_number.all() or np.ptp(cells.numbers) > 0
        return Column(name=name) if has_variation else "the same in every row"
    spellings = unify_spellings(cells.convert_to_words())
    is_known = spellings.codes != NO_WORD
    if not is_known.any():
        return "empty"
    pairs = np.unique(spellings.codes[is_known].astype(np.int64) << 32 | patients[is_known])
    patient_counts = np.bincount(pairs >> 32, minlength=len(spellings.strings))
    common = np.argsort(-patient_counts, kind="stable")[:MAX_CATEGORIES]
    common = common[patient_counts[common] >= MIN_STORED_PATIENTS]
    if patient_counts[common].sum() < patient_counts.sum() / 2:
        return "mostly rare values, such as dates, IDs or free text"
    if len(spellings.strings) == 1 and is_known.all():
        return "the same in every row"
    return Column(name=name, categories=tuple(spellings.strings[code] for code in sorted(common)))


def conform_column(study_column: StudyColumn, cells: Cells) -> tuple[Column, list[Problem]]:
    """Return the `Column` for `study_column`, and a problem if `cells` has unexpected values.

    The problem is an error if most values are unexpected: the column then almost certainly uses
    other units or category names, and would corrupt the study's results.
    """
    column = Column(name=study_column.name, categories=study_column.categories)
    values = column.encode_cells(cells)[0]
    if study_column.categories is None:
        low, high = study_column.range or (-np.inf, np.inf)
        is_unexpected = (values < low) | (values > high)
        expected = f"{format_number(low)} to {format_number(high)}"
    else:
        is_unexpected = values == len(study_column.categories)
        expected = ", ".join(study_column.categories)
    if not is_unexpected.any():
        return column, []
    unexpected = cells.select(is_unexpected).convert_to_words()
    details = tuple(
        unexpected.strings[code][:40] for code in np.unique(unexpected.codes)[:_MAX_REPORTED_VALUES]
    )
    is_majority = is_unexpected.sum() > (~np.isnan(values)).sum() / 2
    count_text = "1 cell" if is_unexpected.sum() == 1 else f"{is_unexpected.sum():,} cells"
    message = f"`{study_column.name}` has {count_text} beyond what the study expects: {expected}."
    return column, [Problem("error" if is_majority else "warning", message, details)]


def unify_spellings(cells: Cells) -> Cells:
    """Merge spellings such as `Male`, `male` and `MALE` into the most frequent one.

    The resulting `strings` are sorted by `normalise_name`.
    """
    counts = Counter[str]()
    for word, count in zip(cells.strings, np.bincount(cells.codes + 1)[1:].tolist(), strict=False):
        counts[word] += count
    canonical: dict[str, str] = {}
    for word in sorted(+counts, key=lambda word: (-counts[word], word)):
        canonical.setdefault(normalise_name(word), word)
    indices = {key: index for index, key in enumerate(sorted(canonical))}
    renumbered = [indices.get(normalise_name(word), NO_WORD) for word in cells.strings]
    codes = np.array([*renumbered, NO_WORD], np.int32)[cells.codes]
    return Cells(cells.numbers, codes, [canonical[key] for key in indices])


def guess_order(classes: Sequence[str]) -> list[str] | None:
    """Sort `classes` from least to most severe if they are numbers, grades or stages."""
    for parse_rank in (_parse_number, _parse_grade, _parse_stage):
        ranks = [parse_rank(normalise_name(name)) for name in classes]
        if None not in ranks and len(set(ranks)) == len(classes):
            return [name for _, name in sorted(zip(ranks, classes, strict=True))]
    return None


def _parse_number(key: str) -> Any:
    match = re.fullmatch(r"[^\d]*?(-?\d+(?:\.\d+)?)(.*)", key)
    return (float(match[1]), match[2]) if match else None


def _parse_grade(key: str) -> Any:
    return next((rank for rank, names in enumerate(_GRADES) if re.fullmatch(names, key)), None)


def _parse_stage(key: str) -> Any:
    match = re.fullmatch(r"(?:stage_?|grade_?)?(0|iv|v|i{1,3})((?:[a-c]\d?)?(?:[_/].*)?)", key)
    return (_NUMERALS.index(match[1]), match[2]) if match else None
