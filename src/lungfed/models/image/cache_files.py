"""SQLite cache files for data derived from images, keyed by file content."""

import hashlib
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from lungfed.data.slides.tiling import ImageSource, Tile
from lungfed.errors import LungfedError, UnreadableImageError
from lungfed.models.image.extraction import Unreadable
from lungfed.progress import Progress
from lungfed.storage import create_cache_directory

# Increment this on any change to decoding, windows, quality checks, views or quantisation.
PIPELINE_VERSION = 1


@contextmanager
def open_database(kind: str, name: str) -> Iterator[sqlite3.Connection]:
    stem = re.sub(r"\W", "-", f"{name} v{PIPELINE_VERSION}")
    path = create_cache_directory(kind) / f"{stem}.sqlite"
    path.touch(mode=0o600)
    try:
        # Each image is committed as it is stored, so an interrupted run loses none.
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            yield database
    except sqlite3.Error as error:
        raise LungfedError(
            f"The cache failed: {error}. Free some disk space, or delete {path}."
        ) from None


def store_new_files[T, U](
    files: Iterable[ImageSource],
    progress: Progress,
    task: str,
    *,
    is_stored: Callable[[bytes], bool],
    compute: Callable[[Sequence[ImageSource]], Iterable[T | Unreadable]],
    store: Callable[[bytes, T], None],
    on_unreadable: Callable[[ImageSource, Unreadable], U],
) -> list[bytes | U]:
    """Compute and store a result for each new file content, and return each file's content key.

    `compute` yields one result per file, in order. For an unreadable file, `on_unreadable` either
    raises or returns the value that replaces the file's key.
    """
    keys: list[bytes | U] = []
    new_files: dict[bytes, ImageSource] = {}
    for file in files:
        key = _compute_content_key(file)
        keys.append(on_unreadable(file, key) if isinstance(key, Unreadable) else key)
        if isinstance(key, bytes) and not is_stored(key):
            new_files[key] = file
    failures: dict[bytes, U] = {}
    results = progress(compute(list(new_files.values())), task, len(new_files))
    for (new_key, file), result in zip(new_files.items(), results, strict=True):
        if isinstance(result, Unreadable):
            failures[new_key] = on_unreadable(file, result)
        else:
            store(new_key, result)
    return [failures.get(k, k) if isinstance(k, bytes) else k for k in keys]


def _compute_content_key(file: ImageSource) -> bytes | Unreadable:
    try:
        return file.key if isinstance(file, Tile) else hashlib.sha256(file.read()).digest()
    except UnreadableImageError as error:
        return Unreadable(str(error))
