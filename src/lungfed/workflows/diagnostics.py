"""The installed versions, the available devices, and the caches."""

import platform
import re
import shutil
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from lungfed.extras import EXTRAS
from lungfed.storage import CACHES, get_cache_root, get_data_directory


@dataclass(frozen=True)
class Cache:
    directory: Path
    description: str
    size_bytes: int


@dataclass(frozen=True)
class Installation:
    versions: dict[str, str]
    devices: dict[str, str]  # How `--device auto` would use each device, by its name.
    caches: list[Cache]
    data_directory: Path


def doctor() -> Installation:
    """Describe this installation.

    Returns:
        The versions of lungfed, Python, the system and the dependencies; the available devices; the
        caches with their sizes; and the data directory, which holds cases and the privacy ledger.

    Raises:
        OSError: If the size of a cached file cannot be read.
    """
    from lungfed.models.encoders.runtime import describe_devices

    versions = {"lungfed": metadata.version("lungfed"), "Python": platform.python_version()}
    versions["System"] = platform.platform()
    for requirement in metadata.requires("lungfed") or ():
        name = re.split(r"[^\w.-]", requirement)[0]
        if "extra" not in requirement or requirement.rstrip("'\"").endswith(tuple(EXTRAS)):
            distribution = next(iter(metadata.distributions(name=name)), None)
            versions[name] = distribution.version if distribution else "not installed"
    return Installation(versions, describe_devices(), _list_caches(), get_data_directory())


def clear_caches() -> list[Cache]:
    """Delete lungfed's caches. Other files in their parent directory are kept.

    Returns:
        The caches, with their sizes before the deletion.

    Raises:
        OSError: If a cache cannot be deleted.
    """
    caches = _list_caches()
    for cache in caches:
        if cache.directory.exists():
            shutil.rmtree(cache.directory)
    return caches


def _list_caches() -> list[Cache]:
    def compute_size(directory: Path) -> int:
        return sum(file.stat().st_size for file in directory.rglob("*") if file.is_file())

    root = get_cache_root()
    return [
        Cache(root / name, description, compute_size(root / name))
        for name, description in CACHES.items()
    ]
