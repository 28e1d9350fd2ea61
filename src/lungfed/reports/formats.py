"""Value formatters that the reports and the terminal output share."""

import base64
import math
from collections.abc import Callable
from datetime import datetime
from typing import Any

from lungfed.text import format_area, format_duration

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442")


def format_percent(fraction: float | None) -> str:
    return "n/a" if fraction is None else f"{fraction:.1%}"


def format_confidence(probability: float | None) -> str:
    """Format `probability` as a percentage that is never rounded up to 100%."""
    return ">99.9%" if probability and probability > 0.999 else format_percent(probability)


def format_time(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M %Z}"


def format_data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def format_decimal(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}"


def format_points(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def format_tenths(mean: float | None) -> str:
    return "n/a" if mean is None else f"{round(mean, 1):g}"


def format_likelihood_ratio(budget: Any) -> str:
    """Format exp(`budget.epsilon`), the upper bound on the likelihood ratio, rounded up."""
    ratio = math.exp(budget.epsilon)
    return f"{math.ceil(ratio * 100) / 100:g}" if ratio < 10 else f"{math.ceil(ratio):,}"


def format_settings(hyperparameters: object) -> str:
    pairs = vars(hyperparameters).items()
    return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in pairs).lower()


FILTERS: dict[str, Callable[..., str]] = {
    "intcomma": "{:,}".format,
    "percent": format_percent,
    "confidence": format_confidence,
    "timestamp": format_time,
    "data_uri": format_data_uri,
    "decimal": format_decimal,
    "points": format_points,
    "tenths": format_tenths,
    "duration": format_duration,
    "settings": format_settings,
    "likelihood_ratio": format_likelihood_ratio,
    "area": format_area,
}
