"""lungfed's cache and data directories, path validation, and atomic file writes."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import platformdirs

from lungfed.errors import InputError

StrPath = str | os.PathLike[str]

CACHES = {
    "features": "features of training images: patient data",
    "inputs": "copies of images for fine-tuning: patient data",
    "graphs": "encoders, prepared for the CPU",
    "compiled": "networks, compiled for fine-tuning",
    "demo": "the last demo's run",
}

_TEMPORARY_PREFIX = ".lungfed-"


def get_cache_root() -> Path:
    return Path(os.environ.get("LUNGFED_CACHE") or platformdirs.user_cache_dir("lungfed", False))


def create_cache_directory(name: str) -> Path:
    """Create the cache `name` with owner-only access, since it can derive from patient data."""
    assert name in CACHES
    (directory := get_cache_root() / name).mkdir(mode=0o700, parents=True, exist_ok=True)
    directory.chmod(0o700)
    return directory


def get_data_directory() -> Path:
    """Return the directory for persistent data. Unlike the cache, the system never clears it."""
    return platformdirs.user_data_path("lungfed", False)


def require_writable(directory: Path) -> None:
    existing = next(path for path in (directory, *directory.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{existing} is not a directory that can be written to.")


def resolve_html_path(path: StrPath, description: str) -> Path:
    """Return `path` as an HTML output file, or raise `InputError` naming its `description`.

    The suffix is required so that `--report *.jpg` cannot overwrite an image.
    """
    file = Path(path)
    if file.suffix.lower() not in (".html", ".htm") or not file.parent.is_dir():
        raise InputError(
            f"The {description} must be an .html file in an existing directory: {file}"
        )
    return file


def list_paths(inputs: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | os.PathLike) else list(map(Path, inputs))


def write_atomically(directory: Path, files: Mapping[str, bytes], private: bool = False) -> None:
    """Write `files` to `directory`, with owner-only access if `private`.

    All files are written and synced before any is renamed, so a full disk changes nothing.
    """
    with tempfile.TemporaryDirectory(dir=directory, prefix=_TEMPORARY_PREFIX) as staging:
        for name, content in files.items():
            Path(staging, name).touch(0o600 if private else 0o666)
            with Path(staging, name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for name in files:
            Path(staging, name).replace(directory / name)


def remove_partial_writes(directory: Path) -> None:
    """Delete what an interrupted `write_atomically` left. `directory` must have no other writer."""
    for partial_write in directory.glob(f"{_TEMPORARY_PREFIX}*"):
        shutil.rmtree(partial_write)
