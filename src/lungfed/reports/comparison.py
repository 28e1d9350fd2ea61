"""A comparison's report, and its plots."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator, NullFormatter, PercentFormatter

from lungfed.evaluation.comparison import (
    CLASS_METRICS,
    CONVERGENCE_TOLERANCE,
    Comparison,
    ComparisonRow,
    compute_macro_average,
)
from lungfed.evaluation.robustness import NOISE_DEVIATIONS
from lungfed.reports import plots
from lungfed.reports.formats import COLOURS
from lungfed.reports.html import TEMPLATES

StyledRows = list[tuple[ComparisonRow, tuple[str, str]]]  # Each with a colour and a line style.
# Returns a metric's value and its confidence interval, which may be None.
MetricGetter = Callable[[ComparisonRow], Any]

_ARRANGEMENT_COLOURS = {"federated": COLOURS[0], "alone": COLOURS[1], "pooled": "0.4"}
_X_AXIS_LABELS = {
    "number": "Round",
    "seconds": "Seconds of training",
    "bytes_sent": "Sent by all sites",
}
_LINE_STYLES = ("solid", "dashed", "dotted")
_MAX_COLUMNS = 20


def render_comparison(comparison: Comparison, example_noun: str) -> str:
    rows = [row for row in comparison.rows if row.share == 1 and row.arrangement != "private"]
    private_rows = [row for row in comparison.rows if row.arrangement == "private"]
    federated_rows = [row for row in rows if row.arrangement == "federated"]
    # The primary rows are the federated rows of the first partition.
    primary_rows = [row for row in federated_rows if row.partition == federated_rows[0].partition]
    plotted_rows = (
        primary_rows if comparison.table else [row for row in rows if row.arrangement != "alone"]
    )
    styled_rows = _assign_styles([row for row in plotted_rows if row.curves])
    curve_axes = [("accuracy", x_field) for x_field in _X_AXIS_LABELS] + [("loss", "number")]
    columns = list(dict.fromkeys(column for row in primary_rows for column in row.importances))
    columns.sort(key=lambda column: -sum(row.importances.get(column, 0) for row in primary_rows))
    return TEMPLATES.get_template("comparison.html").render(
        comparison=comparison,
        example_noun=example_noun,
        rows=rows,
        accuracy_plot=plots.render_plot(_draw_accuracies, rows),
        curve_plots={
            f"Validation {metric}; {_X_AXIS_LABELS[x_field]}": plots.render_plot(
                partial(_draw_curves, metric=metric, x_field=x_field), styled_rows
            )
            for metric, x_field in curve_axes
            if styled_rows
        },
        legend=styled_rows,
        private_rows=private_rows,
        epsilon_plot=plots.render_plot(_draw_epsilons, private_rows) if private_rows else None,
        primary_rows=primary_rows,
        primary_legend=_assign_styles(primary_rows),
        columns=columns[:_MAX_COLUMNS],
        severest_class=list(rows[0].per_class)[-1],
        subsample_plots=_render_subsample_plots(comparison, primary_rows),
        class_metrics=CLASS_METRICS,
        convergence_tolerance=CONVERGENCE_TOLERANCE,
        noise_deviations=NOISE_DEVIATIONS,
        compute_macro_average=compute_macro_average,
    )


def _assign_styles(rows: list[ComparisonRow]) -> StyledRows:
    return [(row, (COLOURS[index % 7], _LINE_STYLES[index % 3])) for index, row in enumerate(rows)]


def _draw_accuracies(axes: Axes, rows: list[ComparisonRow]) -> None:
    names = (f"{plots.shorten_name(row.method, 48)}: {row.arrangement_label}" for row in rows)
    plots.draw_intervals(
        axes,
        [
            (name, row.accuracy, row.interval, _ARRANGEMENT_COLOURS[row.arrangement])
            for name, row in zip(names, rows, strict=True)
        ],
    )


def _draw_epsilons(axes: Axes, rows: list[ComparisonRow]) -> None:
    """Plot accuracy against log epsilon, with the run without noise at the rightmost tick."""
    epsilons = sorted({row.privacy.epsilon for row in rows if row.privacy})
    ticks = np.log2([*epsilons, epsilons[-1] * max(2, (epsilons[-1] / epsilons[0]) ** 0.3)])
    methods = list(dict.fromkeys(row.method for row in rows))
    axes.figure.set_size_inches(7, 3.8)  # type: ignore[union-attr]
    for index, method in enumerate(methods):
        method_rows, colour = [row for row in rows if row.method == method], COLOURS[index % 7]
        x = ticks + 0.012 * np.ptp(ticks) * (index - (len(methods) - 1) / 2)
        y = [row.accuracy for row in method_rows]
        axes.plot(x[:-1], y[:-1], "o-", color=colour, label=plots.shorten_name(method))
        axes.plot(x[-2:], y[-2:], "o:", color=colour)
        axes.vlines(
            x, *zip(*(row.interval for row in method_rows), strict=True), color=colour, alpha=0.35
        )
    axes.set_xticks(ticks, [*(f"{epsilon:g}" for epsilon in epsilons), "no noise"])
    axes.set(xlabel="Epsilon; lower is more private", ylabel="Test accuracy, with 95% interval")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", color="0.92")
    axes.figure.legend(loc="outside right upper", frameon=False)


def _draw_curves(axes: Axes, styled_rows: StyledRows, metric: str, x_field: str) -> None:
    for row, (colour, line_style) in styled_rows:
        for history in row.curves:
            costs = plots.extract_series(history, x_field)
            if costs.any():  # A pooled run sends no bytes, so it has no curve against bytes.
                x = costs if x_field == "number" else costs.cumsum()
                marker = "." if len(history) < 25 else ""
                y = plots.extract_series(history, metric)
                axes.plot(x, y, marker=marker, color=colour, linestyle=line_style)
    axes.set(xlabel=_X_AXIS_LABELS[x_field], ylabel=f"Validation {metric}")
    if metric == "accuracy":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color="0.92")
    if x_field == "number":
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        return
    low, high = axes.dataLim.intervalx
    if high > 30 * low:
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.xaxis.set_major_formatter(EngFormatter("B") if x_field == "bytes_sent" else "{x:g}")


def _render_subsample_plots(
    comparison: Comparison, primary_rows: list[ComparisonRow]
) -> dict[str, str]:
    severest_class = list(primary_rows[0].per_class)[-1]

    def make_metric_getter(metric: str) -> MetricGetter:
        return lambda row: (
            row.per_class[severest_class][metric],
            row.class_intervals[severest_class].get(metric),
        )

    def draw_subsamples(axes: Axes, spec: tuple[str, str, MetricGetter]) -> None:
        arrangement, label, get_metric = spec
        for index, (full_row, (colour, line_style)) in enumerate(_assign_styles(primary_rows)):
            rows = [row for row in comparison.rows if row.arrangement == arrangement]
            rows = [full_row, *(row for row in rows if row.method == full_row.method)]
            values, intervals = zip(*map(get_metric, rows), strict=True)
            # Offset each method horizontally, so that the error bars do not overlap.
            x = np.array([row.share for row in rows]) + 0.008 * (index - len(primary_rows) / 2)
            axes.plot(x, np.array(values, float), marker=".", color=colour, linestyle=line_style)
            for position, interval in zip(x, intervals, strict=True):
                if interval:
                    axes.plot([position, position], interval, color=colour, alpha=0.35, linewidth=1)
        subset = "all" if arrangement == "fewer" else plots.shorten_name(severest_class)
        axes.set(xlabel=f"Share kept of {subset} training patients", ylabel=label)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        if label != "Seconds":
            axes.yaxis.set_major_formatter(PercentFormatter(1))

    if all(row.share == 1 for row in comparison.rows):
        return {}
    by_size, by_rarity = "against the size of the data", f"of {severest_class} as it gets rarer"
    specs: dict[str, tuple[str, str, MetricGetter]] = {
        f"Accuracy {by_size}": ("fewer", "Accuracy", lambda row: (row.accuracy, row.interval)),
        f"Measured time {by_size}": ("fewer", "Seconds", lambda row: (row.seconds, None)),
        f"Precision {by_rarity}": ("rarer", "Precision", make_metric_getter("precision")),
        f"Recall {by_rarity}": ("rarer", "Recall", make_metric_getter("recall")),
    }
    return {title: plots.render_plot(draw_subsamples, spec) for title, spec in specs.items()}
