"""The commands' output for images."""

import csv
import sys
from pathlib import Path
from typing import Any

import lungfed
from lungfed.cli.summaries import print_table
from lungfed.cli.terminal import (
    escape_control_characters,
    print_lines,
    show_progress,
    stdout_console,
)
from lungfed.models.image.model import ImageModel
from lungfed.reports.formats import format_confidence
from lungfed.review.results import Result, SlideFindings
from lungfed.text import escape_spreadsheet_text, format_area
from lungfed.workflows.modalities.image.prediction import Prediction
from lungfed.workflows.modalities.validation import ValidationReport

_PRIORITY_STYLES = {"suspicious": "bold red", "review": "bold yellow", "benign": "bold green"}


def show_dataset(report: ValidationReport) -> None:
    rows = [(label.name, label.nature, f"{report.usable[label.name]:,}") for label in report.labels]
    print_table(["Class", "Nature"], ["Usable images"], rows)
    stdout_console.print(f"{sum(report.usable.values()):,} of {report.files:,} images are usable.")
    if report.declared_groups:
        stdout_console.print(
            f"They come from {report.declared_groups:,} declared patients or groups."
        )
    else:
        stdout_console.print(
            "No patients are declared, so training will group near-duplicate images."
        )


def print_predictions(
    inputs: list[Path], model: ImageModel, output_format: str, contributions: bool, **options: Any
) -> None:
    prediction = lungfed.predict(inputs, model, progress=show_progress, **options)
    assert isinstance(prediction, Prediction)
    if output_format == "json":
        print(prediction.model_dump_json(indent=1))
    else:
        (_write_csv if output_format == "csv" else show_prediction)(prediction)
    if all(result.status == "unreadable" for result in prediction.results):
        raise lungfed.InputError("No image could be read.")


def show_prediction(prediction: Prediction) -> None:
    rows = [
        (
            result.name,
            result.status,
            result.label or "",
            format_confidence(result.confidence) if result.label else "",
            f"same as {result.duplicate_of}" if result.duplicate_of else result.reason or "",
        )
        for result in prediction.results
    ]
    print_table(["Image", "Status", "Class", "Confidence", "Note"], [], rows)
    for result in prediction.results:
        if result.slide:
            _show_slide(result, result.slide)
    case = prediction.case
    stdout_console.print(
        f"Case: {case.priority}. {case.headline}", style=_PRIORITY_STYLES[case.priority]
    )
    if prediction.organ_mismatch:
        stdout_console.print(prediction.organ_mismatch, style="yellow")
    if case.consensus:
        vote = f"tied between {' and '.join(case.tied)}" if case.tied else case.consensus
        stdout_console.print(
            f"Consensus {escape_control_characters(vote)}, consistency {case.consistency:.0f}%, "
            f"mean confidence {format_confidence(case.mean_confidence)}, "
            f"lung findings: {'yes' if case.lung_findings else 'no'}."
        )
    stdout_console.print("Research use only; not a diagnosis.", style="dim")


def _show_slide(result: Result, findings: SlideFindings) -> None:
    from lungfed.review.explanations import summarise_slide

    areas = {**findings.area_mm2, "not assessed": findings.not_assessed_mm2}
    area_text = "; ".join(f"{label} {format_area(area)}" for label, area in areas.items() if area)
    files_text = (
        f"Files: {findings.folder}"
        if findings.folder
        else "For its heat map and GeoJSON, pass --out."
    )
    summary = summarise_slide(findings) if result.label else "Not assessed."
    if findings.tiles:
        print_lines(f"{result.name}: {summary}", f"    {area_text}", f"    {files_text}\n")


def _write_csv(prediction: Prediction) -> None:
    class_names = list(
        next((result.probabilities for result in prediction.results if result.probabilities), {})
    )
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["name", "status", "label", "reason", *(f"p_{name}" for name in class_names)])
    for result in prediction.results:
        texts = (result.name, result.status, result.label or "", result.reason or "")
        probabilities = [(result.probabilities or {}).get(name) for name in class_names]
        writer.writerow([*map(escape_spreadsheet_text, texts), *probabilities])
