"""Render a case as HTML. The app's page and the downloadable report share one fragment."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from lungfed.reports.formats import COLOURS
from lungfed.reports.html import TEMPLATES
from lungfed.review import explanations
from lungfed.review.case import Case

_NOT_ASSESSED_COLOUR = "#8a939e"
_CANCER_COLOURS = (COLOURS[1], COLOURS[3], COLOURS[4])
_OTHER_COLOURS = (COLOURS[0], COLOURS[5], COLOURS[2])


@dataclass(frozen=True)
class PieSlice:
    class_name: str  # Empty for the images that were not assessed.
    title: str
    count: int
    fraction: float
    colour: str
    path: str  # SVG path data, on the unit circle.


def render_case(case: Case) -> str:
    return TEMPLATES.get_template("case_report.html").render(
        build_case_context(case), generated_at=datetime.now(UTC)
    )


def build_case_context(case: Case) -> dict[str, Any]:
    """Return the template variables for `case.html`."""
    return {
        "case": case,
        "slices": build_pie_slices(case),
        "explanations": explanations,
        "labels": {label.name: label for label in case.model.labels},
    }


def build_pie_slices(case: Case) -> list[PieSlice]:
    """Return a slice per class (warm colours if malignant), and one for unassessed images."""
    entries = []
    for is_malignant, colours in ((True, _CANCER_COLOURS), (False, _OTHER_COLOURS)):
        labels = [
            label for label in case.model.labels if (label.nature == "malignant") == is_malignant
        ]
        for index, label in enumerate(labels):
            count = case.verdict.distribution.get(label.name, 0)
            entries.append((label.name, label.title, count, colours[index % len(colours)]))
    entries.append(("", "not assessed", case.verdict.not_assessed, _NOT_ASSESSED_COLOUR))
    slices, start = [], 0.0
    for class_name, title, count, colour in entries:
        if count:
            fraction = count / case.verdict.images
            slices.append(
                PieSlice(
                    class_name, title, count, fraction, colour, _build_wedge_path(start, fraction)
                )
            )
            start += fraction
    return slices


def _build_wedge_path(start: float, fraction: float) -> str:
    # Use two arcs, since a single SVG arc cannot draw a full circle.
    angles = (math.tau * (start + fraction * step / 2) for step in range(3))
    first, middle, last = (f"{math.sin(angle):.4f} {-math.cos(angle):.4f}" for angle in angles)
    centre = "" if fraction == 1 else "L0 0"
    return f"M{first}A1 1 0 0 1 {middle}A1 1 0 0 1 {last}{centre}Z"
