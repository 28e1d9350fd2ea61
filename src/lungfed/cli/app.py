"""The entry point, and the commands that start the web app.

Each command imports its workflow only when it runs, so that the others start fast.
"""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import lungfed
from lungfed.cli import maintenance, prediction, study, summaries, training
from lungfed.cli.options import NoBrowser, Port
from lungfed.cli.terminal import (
    escape_control_characters,
    print_lines,
    show_progress,
    stderr_console,
    stdout_console,
)

if TYPE_CHECKING:
    from lungfed.web.server import Server

app = typer.Typer(
    help="Train lung-cancer models across hospitals without pooling patient data. "
    "Research use only.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        print("lungfed", version("lungfed"))
        raise typer.Exit


@app.callback()
def _declare_global_options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def demo(
    output_directory: Annotated[
        Path | None, Option("--out", help="The output directory (default: the cache).")
    ] = None,
    no_serve: Annotated[bool, Option("--no-serve", help="Do not start the web app.")] = False,
    no_browser: NoBrowser = False,
    port: Port = 0,
) -> None:
    """Simulate five hospitals on generated images and patients, then open the web app."""
    from lungfed.cli.modalities.images import show_prediction

    stdout_console.print(
        "This demo uses generated drawings and patients. None is real.\n", style="bold"
    )
    result = lungfed.demo(output_directory, progress=show_progress)
    summaries.show_run(result.run)
    stdout_console.print("\nA generated case that no hospital saw:\n", style="bold")
    show_prediction(result.prediction)
    stdout_console.print("\nSeverity, from a table of generated patients:\n", style="bold")
    summaries.show_run(result.table_run)
    stdout_console.print(
        f"No model can expect more than {result.best_table_accuracy:.1%} on such patients."
    )
    if no_serve:
        return
    from lungfed.storage import get_data_directory
    from lungfed.web.server import open_server

    models = [
        None,
        result.run.folder.model,
        result.table_run.folder.model,
    ]  # None: the bundled one.
    with open_server(models, port, get_data_directory() / "demo-cases") as server:
        server.case_service.add_sample_cases(result.cases, result.run.model.sha256)
        _run_server(server, no_browser)


@app.command()
def serve(
    model: Annotated[
        list[Path] | None,
        Option(help="An image or table model. Can be repeated; the first is the default."),
    ] = None,
    port: Port = 8765,
    store: Annotated[Path | None, Option(help="The directory in which cases are stored.")] = None,
    no_browser: NoBrowser = False,
    public_host: Annotated[
        list[str] | None, Option(help="A host name at which a TLS proxy serves the app.")
    ] = None,
) -> None:
    """Review cases in a browser."""
    from lungfed.web.server import open_server

    with open_server(model or (), port, store, public_host or (), show_progress) as server:
        _run_server(server, no_browser)


def _run_server(server: Server, no_browser: bool) -> None:
    store_directory = server.case_service.store.directory
    print_lines(f"\nServing at {server.make_link()}", f"Cases are kept in {store_directory}")
    stdout_console.print("Press Ctrl-C to stop.", style="dim")
    server.run(open_browser=not no_browser)


for command in (
    training.check,
    training.train,
    training.compare,
    prediction.evaluate,
    prediction.predict,
    maintenance.sample_data,
    maintenance.doctor,
    maintenance.clear_caches,
):
    app.command()(command)
app.add_typer(study.study_app, name="study")
app.add_typer(study.site_app, name="site")
app.add_typer(study.coordinator_app, name="coordinator")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="lungfed")
    except (lungfed.LungfedError, OSError) as error:
        stderr_console.print("Error: ", style="bold red", end="")
        stderr_console.print(escape_control_characters(str(error)))
        input_errors = (lungfed.InputError, PermissionError, FileNotFoundError, NotADirectoryError)
        sys.exit(2 if isinstance(error, input_errors) else 1)
