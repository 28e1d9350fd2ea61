"""Plots of a training run, as embeddable SVG images."""

import io
import warnings
from collections.abc import Callable, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lungfed.arrays import Array
from lungfed.evaluation.records import RoundRecord, RunRecord, Score
from lungfed.reports.formats import COLOURS, format_data_uri

_MAX_LEGEND_ENTRIES = 12
_MAX_BARS = 20


def render_plot[T](draw: Callable[[Axes, T], None], data: T) -> str:
    """Call `draw(axes, data)` on a new figure, and return the figure as an SVG data URI."""
    # Labels are user input: do not parse them as math, and let the browser's fonts render them.
    style = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "lungfed"}
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((4.8, 3.8), layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        draw(axes, data)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return format_data_uri(svg.getvalue(), "image/svg+xml")


def draw_intervals(axes: Axes, rows: Sequence[tuple[str, float, tuple[float, float], str]]) -> None:
    """Draw an error bar for each of `rows`: (name, accuracy, confidence interval, colour)."""
    axes.figure.set_size_inches(8, 0.9 + 0.3 * len(rows))  # type: ignore[union-attr]
    for index, (_, accuracy, interval, colour) in enumerate(rows):
        axes.plot(interval, [index, index], color=colour)
        axes.plot(accuracy, index, "o", color=colour)
    axes.set_yticks(range(len(rows)), [name for name, *_ in rows])
    axes.set(
        xlabel="Accuracy on all test examples, with 95% interval", ylim=(len(rows) - 0.5, -0.5)
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", color="0.9")


def draw_baselines(axes: Axes, run: RunRecord) -> None:
    rows = [(f"{site.name} alone", site.alone, COLOURS[1]) for site in run.sites]
    rows += [("Federated", Score.from_metrics(run.test), COLOURS[0]), ("Pooled", run.pooled, "0.4")]
    draw_intervals(
        axes,
        [
            (shorten_name(name), score.accuracy, score.interval, colour)
            for name, score, colour in rows
            if score
        ],
    )


def draw_roc(axes: Axes, run: RunRecord) -> None:
    curves = {name: metrics.roc for name, metrics in run.test.per_class.items() if metrics.roc}
    lines = []
    for index, curve in enumerate(curves.values()):
        colour, line_style = COLOURS[index % len(COLOURS)], ("-", "--", ":")[index % 3]
        lines += axes.plot(*zip(*curve, strict=True), color=colour, linestyle=line_style)
    axes.plot([0, 1], [0, 1], color="0.8", linewidth=1)
    axes.set(xlabel="False positive rate", ylabel="True positive rate")
    if 0 < len(curves) <= _MAX_LEGEND_ENTRIES:
        axes.legend(lines, map(shorten_name, curves), loc="lower right", frameon=False)


def draw_reliability(axes: Axes, run: RunRecord) -> None:
    bins = run.test.calibration
    axes.plot([0, 1], [0, 1], color="0.8", linewidth=1)
    axes.scatter(
        [bucket.confidence for bucket in bins],
        [bucket.accuracy for bucket in bins],
        [15 + 300 * bucket.n / run.test.n for bucket in bins],
        color=COLOURS[0],
        alpha=0.7,
    )
    axes.set(xlabel="Confidence", ylabel="Share correct")


def draw_accuracy_by_round(axes: Axes, run: RunRecord) -> None:
    axes.plot(extract_series(run.rounds, "accuracy"), ".-", color=COLOURS[0])
    axes.set(xlabel="Round", ylabel="Validation accuracy")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def draw_loss_by_round(axes: Axes, run: RunRecord) -> None:
    axes.plot(
        extract_series(run.rounds, "training_loss"), ".--", color=COLOURS[1], label="Training"
    )
    axes.plot(extract_series(run.rounds, "loss"), ".-", color=COLOURS[0], label="Validation")
    axes.set(xlabel="Round", ylabel="Loss", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False)


def draw_importances(axes: Axes, run: RunRecord) -> None:
    rows = sorted((run.importances or {}).items(), key=lambda row: -row[1])[:_MAX_BARS]
    axes.figure.set_size_inches(8, 0.8 + 0.25 * len(rows))  # type: ignore[union-attr]
    axes.barh(range(len(rows)), [fraction for _, fraction in rows], color=COLOURS[0])
    axes.set_yticks(range(len(rows)), [shorten_name(name) for name, _ in rows])
    axes.set(xlabel="Share", ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def extract_series(history: Sequence[RoundRecord], field_name: str) -> Array:
    """Return each round's `field_name` value, with NaN for None so that a plot shows a gap."""
    return np.array([getattr(record, field_name) for record in history], float)


def shorten_name(name: str, max_length: int = 32) -> str:
    printable = "".join(filter(str.isprintable, name))
    return printable if len(printable) <= max_length else printable[: max_length - 1] + "…"
