"""The summaries that commands print."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.filesize import decimal as format_bytes

from lungfed.cli.modalities import import_presenter
from lungfed.cli.terminal import (
    escape_control_characters,
    print_lines,
    show_problems,
    stdout_console,
)
from lungfed.reports.formats import format_decimal, format_percent, format_tenths

if TYPE_CHECKING:
    from lungfed.evaluation.metrics import Metrics
    from lungfed.workflows.compare import ComparisonResult
    from lungfed.workflows.modalities.validation import ValidationReport
    from lungfed.workflows.runs.recording import Run


def show_validation_report(report: ValidationReport) -> None:
    import_presenter(report.modality).show_dataset(report)
    if report.sites:
        stdout_console.print(f"Sites named: {report.sites}.")
    show_problems(report.problems, stdout_console, max_details=None)
    stdout_console.print(
        "Ready to train." if report.ok else "Correct the errors before training.", style="bold"
    )


def show_metrics(metrics: Metrics, example_noun: str, is_noisy: bool = False) -> None:
    rows = [
        (
            name,
            f"{scores.n:,}",
            *map(format_percent, (scores.precision, scores.recall, scores.f1)),
            format_decimal(scores.auc),
        )
        for name, scores in metrics.per_class.items()
    ]
    noun = "patients" if is_noisy else example_noun
    print_table(["Class"], [noun.capitalize(), "Precision", "Recall", "F1", "AUC"], rows)
    low, high = map(format_percent, metrics.intervals["accuracy"])
    stdout_console.print(
        f"Accuracy {format_percent(metrics.accuracy)} (95% interval {low} to {high}) "
        + (
            f"on about {metrics.n:,} patients, counted with noise."
            if is_noisy
            else f"on {metrics.n:,} {noun} in {metrics.groups:,} groups."
        ),
        style="bold",
    )
    stdout_console.print(
        f"{format_percent(metrics.coverage)} are ok, and "
        f"{format_percent(metrics.accuracy_when_ok)} of those are correct; "
        f"{metrics.uncertain:,} uncertain, {metrics.unfamiliar:,} unfamiliar."
    )
    if ordinal := metrics.ordinal:
        mildest, *_, most_severe = map(escape_control_characters, metrics.per_class)
        stdout_console.print(
            f"Macro AUC {format_decimal(metrics.macro_auc)}, "
            f"weighted kappa {format_decimal(ordinal.kappa)}; "
            f"{format_percent(ordinal.worst_called_mildest)} of {most_severe} is called {mildest}."
        )


def show_run(run: Run) -> None:
    record = run.record
    show_metrics(record.test, run.model.example_noun, is_noisy=bool(record.privacy))
    if privacy := record.privacy:
        stdout_console.print(
            f"Each {privacy.unit} has differential privacy: {privacy}.", style="bold"
        )
        if privacy.inferred:
            stdout_console.print(
                f"Read from the data without noise: {'; '.join(privacy.inferred)}."
            )
    if outside := record.outside_epsilon:
        baseline = outside.without_noise
        stdout_console.print(
            f"Outside epsilon, for this simulation only: the exact accuracy is "
            f"{format_percent(outside.test.accuracy)}"
            + (
                f", and {format_percent(baseline.accuracy)} if trained without noise."
                if baseline
                else "."
            )
        )
    stdout_console.print(record.split.description)
    if record.split.leaky:
        leaked = record.split.leaked
        stdout_console.print(
            f"The score is leaky: {leaked:,} test examples have a relative in training."
        )
    if (tuning := record.provenance.tuning) and not privacy:
        first_round, kept_round = record.rounds[0], record.rounds[tuning.kept_round]
        stdout_console.print(
            f"Kept round {kept_round.number} of {len(record.rounds) - 1}. Its validation accuracy "
            f"is {format_percent(kept_round.accuracy)}; that of round 0, before any training, "
            f"{format_percent(first_round.accuracy)}."
        )
    if len(record.sites) > 1:
        if record.pooled:
            stdout_console.print(
                f"A site alone reaches {format_percent(record.mean_alone_accuracy)} on average, "
                f"and pooling the data {format_percent(record.pooled.accuracy)}"
                + (", both without noise." if privacy else ".")
            )
        stdout_console.print(
            f"The {len(record.sites)} sites sent {format_bytes(record.traffic.bytes_sent)} "
            f"in {record.traffic.sums} secure sums."
        )
    print_lines(f"\nModel:  {run.folder.model}", f"Report: {run.folder.report}")


def show_comparison(result: ComparisonResult) -> None:
    comparison = result.comparison
    rows = [
        (
            row.method,
            row.arrangement_label,
            format_percent(row.accuracy),
            " to ".join(map(format_percent, row.interval)),
            format_tenths(row.rounds_to_converge),
            format_bytes(round(row.bytes_a_round)) if row.bytes_a_round else "n/a",
        )
        for row in comparison.rows
        if row.share == 1
    ]
    headers = ["Accuracy", "95% interval", "Rounds", "Sent/site/round"]
    print_table(["Method", "Data"], headers, rows)
    for row in comparison.rows:
        for fault in row.faults:
            stdout_console.print(
                escape_control_characters(f"{row.method}: {row.arrangement_label}. {fault}"),
                style="yellow",
            )
    if comparison.split.leaky:
        stdout_console.print("The scores are leaky: test examples have relatives in training.")
    print_lines(f"Report: {result.report}")


def print_table(
    left_headers: list[str], right_headers: list[str], rows: Sequence[Sequence[str]]
) -> None:
    """Print `rows` with left-aligned columns followed by right-aligned ones.

    Plain padded lines are never truncated, and are fast enough for ten thousand rows.
    """
    lines = [
        (*left_headers, *right_headers),
        *([escape_control_characters(cell) for cell in row] for row in rows),
    ]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def format_row(cells: Sequence[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        return "  ".join(
            cell + gap if index < len(left_headers) else gap + cell
            for index, (cell, gap) in enumerate(zip(cells, gaps, strict=True))
        ).rstrip()

    stdout_console.print(format_row(lines[0]), style="bold")
    print(*map(format_row, lines[1:]), "", sep="\n")
