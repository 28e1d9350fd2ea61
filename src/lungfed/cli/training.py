"""The commands that check data, and train and compare models."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

import lungfed
from lungfed.cli import summaries
from lungfed.cli.options import (
    DATA_OPTIONS,
    MODEL_OPTIONS,
    PRIVACY_OPTIONS,
    RUN_OPTIONS,
    Data,
    Sites,
    add_options,
    list_hyperparameter_options,
)
from lungfed.cli.terminal import handle_long_job, show_progress
from lungfed.methods.registry import describe_methods


@add_options(DATA_OPTIONS)
def check(
    data: Data,
    method: Annotated[str | None, Option(help="Read the data as this method would.")] = None,
    **options: Any,
) -> None:
    """List every problem in training data."""
    report = lungfed.check(data, method=method, progress=show_progress, **options)
    summaries.show_validation_report(report)
    raise typer.Exit(0 if report.ok else 2)


@add_options(
    DATA_OPTIONS, MODEL_OPTIONS, PRIVACY_OPTIONS, RUN_OPTIONS, list_hyperparameter_options()
)
def train(
    data: Data,
    output_directory: Annotated[
        Path, Option("--out", help="The directory for the model, metrics and report.")
    ],
    method: Annotated[str | None, Option(help=describe_methods())] = None,
    study: Annotated[
        Path | None, Option(help="A study file to simulate, with its settings.")
    ] = None,
    sites: Sites = None,
    partition: Annotated[
        str | None,
        Option(
            help="How to assign examples to sites: iid, skewed, dirichlet:ALPHA, or site "
            "(the default if the data has a `site` column)."
        ),
    ] = None,
    seed: Annotated[int, Option(help="Seeds the split, sites and training, but not keys.")] = 0,
    description: Annotated[str, Option(help="A note for the model's card and report.")] = "",
    **options: Any,
) -> None:
    """Simulate federated training with secure aggregation on this machine, and save the model."""
    with handle_long_job():
        run = lungfed.train(
            data,
            output_directory,
            study=study,
            method=method,
            sites=sites,
            partition=partition,
            seed=seed,
            description=description,
            progress=show_progress,
            **options,
        )
    summaries.show_run(run)


@add_options(
    DATA_OPTIONS,
    MODEL_OPTIONS,
    {"delta": PRIVACY_OPTIONS["delta"]},
    RUN_OPTIONS,
    list_hyperparameter_options(),
)
def compare(
    data: Data,
    output_directory: Annotated[
        Path, Option("--out", help="The directory for the runs and the report.")
    ],
    method: Annotated[
        list[str] | None,
        Option(
            help="A method, with optional settings, as in fedavg:local-epochs=5,head=random. "
            "Repeat for each (default: one-round and fedavg for images; the paper's five methods "
            "and two baselines for a table)."
        ),
    ] = None,
    partition: Annotated[
        list[str] | None,
        Option(help="Repeat for each (default: the data's real sites, or else iid and skewed)."),
    ] = None,
    seed: Annotated[list[int] | None, Option(help="Repeat for each (default 0).")] = None,
    epsilon: Annotated[
        list[float] | None,
        Option(help="Repeat for each. By default the first method runs at 1, 2, 4 and 8."),
    ] = None,
    alone: Annotated[bool, Option(help="Also train a baseline on each single site.")] = True,
    analyses: Annotated[
        bool,
        Option(help="Also vary epsilon and, for a table, input noise, size and class balance."),
    ] = True,
    pooled_epochs: Annotated[
        int | None, Option(min=1, help="The maximum epochs of pooled and single-site baselines.")
    ] = None,
    sites: Annotated[
        int | None, Option(help="The number of sites to simulate (default 5).")
    ] = None,
    **options: Any,
) -> None:
    """Compare methods across partitions and seeds, with pooled and single-site baselines."""
    with handle_long_job():
        result = lungfed.compare(
            data,
            output_directory,
            methods=method or (),
            partitions=partition or (),
            seeds=seed or (),
            epsilons=epsilon or (),
            alone=alone,
            analyses=analyses,
            pooled_epochs=pooled_epochs,
            sites=sites,
            progress=show_progress,
            **options,
        )
    summaries.show_comparison(result)
