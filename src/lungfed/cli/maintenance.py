"""The commands that inspect and clean an installation, and write sample data."""

from pathlib import Path
from typing import Annotated

from rich.filesize import decimal as format_bytes
from typer import Argument

import lungfed
from lungfed.cli.summaries import print_table
from lungfed.cli.terminal import print_lines, stdout_console


def doctor() -> None:
    """Show versions, the device and precision in use, and the caches."""
    installation = lungfed.doctor()
    print_table(["Component", "Version"], [], list(installation.versions.items()))
    print_table(["Device", "Use"], [], list(installation.devices.items()))
    rows = [
        (str(cache.directory), cache.description, format_bytes(cache.size_bytes))
        for cache in installation.caches
    ]
    print_table(["Cache", "Contents"], ["Size"], rows)
    print_lines(
        "`lungfed clear-caches` deletes these caches.",
        f"It keeps the cases and the privacy ledger, which are in {installation.data_directory}.",
    )


def clear_caches() -> None:
    """Delete the caches, some of which derive from patient data. Runs and cases are kept."""
    freed_bytes = sum(cache.size_bytes for cache in lungfed.clear_caches())
    stdout_console.print(f"Deleted {format_bytes(freed_bytes)}.")


def sample_data(directory: Annotated[Path, Argument(help="A new or empty directory.")]) -> None:
    """Write generated images and patients, to try the other commands on."""
    names = sorted(path.name for path in lungfed.sample_data(directory).iterdir())
    print_lines(f"Wrote {', '.join(names)} to {directory}. None of it is real.")
