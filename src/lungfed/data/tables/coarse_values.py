"""Rounded values that describe a column in a model or study file but reveal no patient's value."""

import math

import numpy as np

from lungfed.arrays import Array
from lungfed.study import MIN_STORED_PATIENTS

# A value is out of range once it is beyond the central range by this fraction of that range.
MARGIN = 0.5

_MIN_STEP_COUNT = 8  # Grid steps across a column's central range.


def round_to_grid(values: Array, lowest: float, highest: float) -> list[float]:
    """Round `values` to two significant digits, or more if the column's range is narrow.

    `lowest` and `highest` bound the column's central range. If two digits are too coarse, as for a
    pH, the step is the power of ten that divides that range into 8 to 80 steps.
    """
    span = highest - lowest
    min_digits = -math.floor(math.log10(span / _MIN_STEP_COUNT)) if span else -math.inf
    return [
        round(value, int(max(1 - math.floor(math.log10(abs(value))), min_digits))) if value else 0.0
        for value in values.tolist()
    ]


def compute_patient_extremes(values: Array, patient_ids: Array) -> tuple[Array, Array]:
    """Return the sorted per-patient minima and maxima of `values`, ignoring NaN."""
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    values, patient_ids = values[order], patient_ids[order]
    first, last = (np.unique(ids, return_index=True)[1] for ids in (patient_ids, patient_ids[::-1]))
    return values[np.sort(first)], values[np.sort(len(values) - 1 - last)]


def find_familiar_range(values: Array, patient_ids: Array) -> tuple[float, float] | None:
    """Return the widened central range of `values`, or None if too few patients have a value."""
    minima, maxima = compute_patient_extremes(values, patient_ids)
    if len(minima) < MIN_STORED_PATIENTS:
        return None
    ends = float(minima[MIN_STORED_PATIENTS - 1]), float(maxima[-MIN_STORED_PATIENTS])
    return widen_range(min(ends), max(ends))


def widen_range(lowest: float, highest: float) -> tuple[float, float]:
    """Add `MARGIN` to both ends of the central range `lowest` to `highest`, and round outward.

    The central range excludes the four most extreme patients at each end.
    """
    span = highest - lowest or abs(highest) or 1.0
    power = 10.0 ** math.floor(math.log10(span / _MIN_STEP_COUNT))
    step = max(
        digit * power
        for digit in (1, 2, 5)
        if digit == 1 or digit * power <= span / _MIN_STEP_COUNT
    )
    low = math.floor((lowest - MARGIN * span) / step) * step
    high = math.ceil((highest + MARGIN * span) / step) * step
    return float(f"{max(low, 0) if lowest >= 0 else low:.12g}"), float(f"{high:.12g}")
