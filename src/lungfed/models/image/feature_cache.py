"""Training features on disk, keyed by file content, so that no image is encoded twice."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from lungfed.data.images.features import ImageFeatures
from lungfed.data.slides.tiling import ImageSource
from lungfed.models.encoders.runtime import Runtime
from lungfed.models.image.cache_files import open_database, store_new_files
from lungfed.models.image.extraction import Unreadable, extract_features
from lungfed.progress import Progress, ignore_progress

_SCHEMA = """
CREATE TABLE IF NOT EXISTS images (
    file BLOB UNIQUE, digest BLOB, flaw TEXT, signature BLOB,
    levels BLOB, flawed BLOB, windows BLOB, rows BLOB
)
"""


class FeatureStore:
    def __init__(self, database: sqlite3.Connection, feature_count: int) -> None:
        database.execute(_SCHEMA)
        self._database = database
        self._shape = (-1, feature_count)

    def put_features(self, key: bytes | int, image: ImageFeatures) -> None:
        arrays = (image.levels, image.has_quality_issue, image.windows, image.rows)
        blobs = (array.tobytes() for array in arrays)
        self._database.execute(
            "INSERT OR IGNORE INTO images VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (key, image.digest, image.quality_issue, image.signature, *blobs),
        )

    def find_entry(self, key: bytes | int) -> int:
        """Return the entry to pass to `read_features`, or 0 if `key` is not stored."""
        row = self._database.execute("SELECT rowid FROM images WHERE file = ?", (key,)).fetchone()
        return row[0] if row else 0

    def read_features(self, entry: int) -> ImageFeatures:
        row = self._database.execute("SELECT * FROM images WHERE rowid = ?", (entry,)).fetchone()
        _, digest, quality_issue, signature, levels, issue_flags, windows, rows = row
        return ImageFeatures(
            digest=digest,
            quality_issue=quality_issue,
            windows=np.frombuffer(windows, np.int32).reshape(self._shape),
            levels=np.frombuffer(levels, np.int8),
            has_quality_issue=np.frombuffer(issue_flags, np.bool_),
            rows=np.frombuffer(rows, np.int32).reshape(self._shape),
            signature=signature,
        )

    def clear(self) -> None:
        self._database.execute("DELETE FROM images")


class FeatureCache(FeatureStore):
    def __init__(self, database: sqlite3.Connection, runtime: Runtime) -> None:
        super().__init__(database, runtime.encoder.spec.features)
        self.runtime = runtime

    def add_files(
        self, files: Sequence[ImageSource], progress: Progress = ignore_progress
    ) -> list[int | Unreadable]:
        """Encode the uncached `files`, and return each file's entry for `read_features`."""
        keys: list[bytes | Unreadable] = store_new_files(
            progress(files, "Reading files", len(files)),
            progress,
            "Encoding images",
            is_stored=lambda key: bool(self.find_entry(key)),
            compute=lambda new_files: extract_features(new_files, self.runtime, with_views=True),
            store=self.put_features,
            on_unreadable=lambda file, unreadable: unreadable,
        )
        return [key if isinstance(key, Unreadable) else self.find_entry(key) for key in keys]


@contextmanager
def open_feature_cache(runtime: Runtime) -> Iterator[FeatureCache]:
    with open_database("features", f"{runtime.encoder.digest[:32]} {runtime.name}") as database:
        yield FeatureCache(database, runtime)
