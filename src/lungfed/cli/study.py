"""The commands of a real study, for its lead, its sites and its coordinator."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import lungfed
from lungfed.cli import study_summaries, summaries
from lungfed.cli.options import (
    DATA_OPTIONS,
    MODEL_OPTIONS,
    PRIVACY_OPTIONS,
    RUN_OPTIONS,
    Data,
    Options,
    add_options,
    list_hyperparameter_options,
)
from lungfed.cli.terminal import handle_long_job, print_lines, show_progress, stdout_console
from lungfed.reports.formats import format_percent
from lungfed.storage import write_atomically

study_app = typer.Typer(help="Prepare a multi-site study, as its lead.", no_args_is_help=True)
site_app = typer.Typer(help="Take part in a study, as a hospital.", no_args_is_help=True)
coordinator_app = typer.Typer(help="Run a study across hospitals.", no_args_is_help=True)

_StudyFile = Annotated[Path, Argument(metavar="STUDY", help="The study file.")]
_Kit = Annotated[Path, Argument(help="The startup kit's directory.")]
_Ledger = Annotated[
    Path | None, Option(help="The privacy ledger for these patients (default: this user's).")
]


def _select_options(*names: str) -> Options:
    return {name: {**DATA_OPTIONS, **MODEL_OPTIONS, **RUN_OPTIONS}[name] for name in names}


_SITE_OPTIONS = _select_options(
    "groups", "patient", "pixel_microns", "encoder", "weights", "device"
)


@study_app.command()
@add_options(
    _select_options(*(name for name in DATA_OPTIONS if name != "groups"), "overwrite"),
    MODEL_OPTIONS,
    {
        "epsilon": (
            Annotated[float | None, Option(help="The epsilon for each patient (default 8).")],
            None,
        ),
        "delta": PRIVACY_OPTIONS["delta"],
    },
    list_hyperparameter_options(),
)
def init(
    data: Data,
    study_file: Annotated[Path, Option("--out", help="The study file to write.")] = Path(
        "study.toml"
    ),
    sites: Annotated[
        list[str] | None,
        Option("--site", help="A site's name. Repeat for each (default: from the `site` column)."),
    ] = None,
    method: Annotated[str | None, Option(help="The method; see `lungfed train --help`.")] = None,
    name: Annotated[str | None, Option(help="The study's name (default: the file's name).")] = None,
    description: Annotated[str, Option(help="The study's aim, for the ethics statement.")] = "",
    investigator: Annotated[str, Option(help="The study's lead, for the ethics statement.")] = "",
    institution: Annotated[str, Option(help="The institution that runs the coordinator.")] = "",
    retention: Annotated[str, Option(help="How long the totals and the model are kept.")] = "",
    no_epsilon: Annotated[
        bool,
        Option("--no-epsilon", help="Add no noise. The coordinator can then reconstruct patients."),
    ] = False,
    simulate: Annotated[bool, Option(help="Estimate the accuracy lost to the noise.")] = True,
    changing_roster: Annotated[
        bool, Option("--changing-roster", help="Let rounds continue without absent sites.")
    ] = False,
    seed: Annotated[int, Option(help="Seeds the splits and training, but not keys.")] = 0,
    **options: Any,
) -> None:
    """Draft a study file from sample data."""
    with handle_long_job(None):
        study = lungfed.draft_study(
            data,
            study_file,
            sites=sites or (),
            method=method,
            name=name,
            description=description,
            investigator=investigator,
            institution=institution,
            retention=retention,
            no_epsilon=no_epsilon,
            changing_roster=changing_roster,
            seed=seed,
            **options,
        )
        budget = study.privacy.budget
        noise = f"with {budget}" if budget else "without noise"
        print_lines(
            f"Wrote {study_file}: {study.method}, {noise}, at {', '.join(study.sites)}.",
            "Every site will see its classes, categories and ranges, which come from the sample.",
        )
        if not budget:
            stdout_console.print(
                "Without noise the coordinator can reconstruct patients' data from the totals. "
                "Each site must approve that with --accept-no-epsilon.",
                style="yellow",
            )
        if simulate:
            local_options = {
                name: options.get(name) for name in ("pixel_microns", "encoder", "weights")
            }
            study_summaries.show_forecast(
                lungfed.forecast_study(study_file, data, progress=show_progress, **local_options)
            )
    print_lines(
        f"\nReview it, then simulate it: lungfed train DATA --study {study_file} --out simulation"
    )


@study_app.command()
@add_options(_select_options("encoder", "weights"))
def kits(
    study_file: _StudyFile,
    address: Annotated[str, Option(help="HOST:PORT at which the sites reach the coordinator.")],
    output_directory: Annotated[Path, Option("--out", help="A new directory for the kits.")] = Path(
        "kits"
    ),
    **options: Any,
) -> None:
    """Create startup kits for the coordinator and each site, and the ethics statement."""
    from lungfed.deploy import make_kits
    from lungfed.workflows.study.validation import read_study

    kit_directories = make_kits(study_file, output_directory, address, **options)
    print_lines(
        *(f"{name or 'The coordinator'}: {kit}" for name, kit in kit_directories.items()),
        f"For an ethics board: {output_directory / 'statement.html'}",
        f"The study's hash: {read_study(study_file).hash}",
        "A kit holds private keys. Send each site its kit securely, and delete your copy.",
    )


@study_app.command()
@add_options(_select_options("encoder", "weights"))
def statement(
    study_file: _StudyFile,
    statement_file: Annotated[Path, Option("--out", help="The HTML file to write.")] = Path(
        "statement.html"
    ),
    **options: Any,
) -> None:
    """Write the statement for an ethics board, and print the study's hash."""
    from lungfed.deploy import write_statement

    study = write_statement(study_file, statement_file, **options)
    print_lines(f"The study's hash: {study.hash}", f"Wrote {statement_file}.")


@site_app.command()
@add_options(_SITE_OPTIONS)
def check(
    kit: _Kit,
    data: Data,
    save: Annotated[
        Path | None, Option(help="Also write all unmasked values to this JSON file.")
    ] = None,
    ledger: _Ledger = None,
    **options: Any,
) -> None:
    """Check this hospital's data against the study, and show what would be sent."""
    from lungfed.deploy import check_site

    if save and save.exists():
        raise lungfed.InputError(f"{save} exists. Choose another file for --save.")
    with handle_long_job(None):
        report = check_site(kit, data, ledger=ledger, progress=show_progress, **options)
    study_summaries.show_site_validation_report(report)
    if save:
        values = {
            disclosure.step.id: {
                name: term.values.tolist() for name, term in disclosure.terms.items()
            }
            for disclosure in report.disclosures
        }
        write_atomically(save.parent, {save.name: json.dumps(values).encode()}, private=True)


@site_app.command()
def approve(
    kit: _Kit,
    study_hash: Annotated[str, Argument(metavar="HASH")],
    accept_no_epsilon: Annotated[
        bool,
        Option(
            "--accept-no-epsilon",
            help="Approve a study without noise. Its coordinator can reconstruct patients.",
        ),
    ] = False,
    ledger: _Ledger = None,
) -> None:
    """Approve the kit's study. HASH is the study's hash, as given in its ethics statement."""
    from lungfed import deploy
    from lungfed.federation.disclosures import NO_EPSILON_RISK

    startup_kit = deploy.approve(
        kit, study_hash, accept_no_epsilon=accept_no_epsilon, ledger=ledger
    )
    if not startup_kit.study.privacy.budget:
        stdout_console.print(NO_EPSILON_RISK, style="yellow")
    print_lines(
        f"{startup_kit.name} has approved {startup_kit.study.name} ({startup_kit.study.hash})."
    )


@site_app.command()
@add_options(
    {
        "epsilon": (
            Annotated[float | None, Option(help="The limit for all studies together.")],
            None,
        ),
        "delta": PRIVACY_OPTIONS["delta"],
    }
)
def limit(ledger: _Ledger = None, **options: Any) -> None:
    """Show how much of its privacy budget this site has spent, or set its limit."""
    from lungfed.deploy import site_limit

    study_summaries.show_balance(site_limit(ledger=ledger, **options))


@site_app.command()
@add_options(_SITE_OPTIONS)
def start(
    kit: _Kit,
    data: Data,
    output_directory: Annotated[
        Path, Option("--out", help="The directory for the model, report and receipts.")
    ],
    ledger: _Ledger = None,
    **options: Any,
) -> None:
    """Participate in the approved study until the final model is received."""
    from lungfed.deploy import start_site

    with handle_long_job("run the same command again"):
        record = start_site(
            kit, data, output_directory, ledger=ledger, progress=show_progress, **options
        )
    if scores := record.federated:
        baseline_text = ""
        if record.alone:
            baseline_text = (
                f", and this site's own model on {format_percent(record.alone.accuracy)}"
            )
        print_lines(
            f"Of this site's {scores.n:,} test examples, "
            f"the federated model is right on {format_percent(scores.accuracy)}{baseline_text}."
        )
    print_lines(f"The model, the report and the receipts are in {output_directory}.")


@site_app.command()
def key(kit: _Kit) -> None:
    """Generate a signing key that the kit's creator never had, and print its study file entry."""
    from lungfed.deploy import make_key

    name, public_key = make_key(kit)
    print_lines(f'{json.dumps(name, ensure_ascii=False)} = "{public_key}"')


@coordinator_app.command()
@add_options(_select_options("encoder", "weights", "resume", "overwrite"))
def run(
    kit: _Kit,
    output_directory: Annotated[
        Path, Option("--out", help="The directory for the model, metrics and report.")
    ],
    **options: Any,
) -> None:
    """Wait for the sites, run the kit's study, and send each site the model."""
    from lungfed.deploy import run_coordinator

    with handle_long_job():
        finished_run = run_coordinator(kit, output_directory, progress=show_progress, **options)
    summaries.show_run(finished_run)
