"""The commands that use a model."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lungfed
from lungfed.cli import summaries
from lungfed.cli.modalities import import_presenter
from lungfed.cli.options import (
    LABELLED_SLIDE_OPTIONS,
    SLIDE_OPTIONS,
    Data,
    Device,
    Groups,
    Json,
    Model,
    Target,
    add_options,
)
from lungfed.cli.terminal import show_problems, show_progress, stderr_console

_MAX_DETAILS = 20


@add_options(LABELLED_SLIDE_OPTIONS)
def evaluate(
    data: Data,
    model: Model = None,
    groups: Groups = None,
    target: Target = None,
    device: Device = "auto",
    as_json: Json = False,
    **options: Any,
) -> None:
    """Compute a model's metrics on labelled images or a labelled table."""
    evaluation = lungfed.evaluate(
        data, model, groups=groups, target=target, device=device, progress=show_progress, **options
    )
    show_problems(evaluation.problems, stderr_console, _MAX_DETAILS)
    if as_json:
        print(evaluation.metrics.model_dump_json(indent=1))
    else:
        summaries.show_metrics(evaluation.metrics, evaluation.example_noun)


@add_options(SLIDE_OPTIONS)
def predict(
    inputs: Annotated[
        list[Path], Argument(help="Images, slides, directories, zips, manifests or tables.")
    ],
    model: Model = None,
    device: Device = "auto",
    as_json: Json = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    report: Annotated[Path | None, Option(help="Also write an HTML report to this file.")] = None,
    organ: Annotated[
        str | None, Option(help="lung, colon or other. A prediction of another organ is flagged.")
    ] = None,
    contributions: Annotated[
        bool, Option("--contributions", help="For a table, output each column's contribution.")
    ] = False,
    out: Annotated[
        Path | None,
        Option(
            help="A directory for each slide's heat map, regions, tiles and GeoJSON. "
            "Finished results in it are reused."
        ),
    ] = None,
    **options: Any,
) -> None:
    """Classify images or slides as one case, or predict the class of each patient in a table."""
    if as_json and as_csv:
        raise lungfed.InputError("Choose one of --json and --csv.")
    loaded_model = lungfed.load_model(model)
    output_format = "json" if as_json else "csv" if as_csv else "text"
    options |= {"organ": organ, "report": report, "out": out, "device": device}
    import_presenter(loaded_model.kind).print_predictions(
        inputs, loaded_model, output_format, contributions, **options
    )
