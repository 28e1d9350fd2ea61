"""A disk cache of the fine-tuning input for each window and view, keyed by file content.

The input is the output of the frozen layers, so that they run once instead of once per round. If no
layer is frozen, or if inputs are augmented at every step, the input is the window itself.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.data.images.decoding import open_image
from lungfed.data.images.windows import WindowedImage
from lungfed.data.slides.tiling import ImageSource
from lungfed.errors import InputError
from lungfed.models.encoders.encoder import EncoderSpec
from lungfed.models.encoders.runtime import Runtime
from lungfed.models.image.cache_files import open_database, store_new_files
from lungfed.models.image.extraction import (
    Unreadable,
    compress_windows,
    encode_files,
    try_read_windows,
)
from lungfed.models.image.tunable import FrozenLayers
from lungfed.progress import Progress
from lungfed.threads import CORE_COUNT, map_in_threads

THREADS = min(8, CORE_COUNT)

_SCHEMA = """
CREATE TABLE IF NOT EXISTS images (
    file BLOB PRIMARY KEY, digest BLOB, flaw TEXT, levels BLOB, flawed BLOB
);
CREATE TABLE IF NOT EXISTS inputs (file BLOB, place INTEGER, content BLOB, UNIQUE (file, place));
"""

_ImageInputs = tuple[WindowedImage, list[bytes]]


@dataclass(frozen=True)
class WindowLayout:
    """The metadata of `ImageFeatures`, without the features."""

    digest: bytes
    quality_issue: str | None
    levels: NDArray[np.int8]
    has_quality_issue: NDArray[np.bool_]


class InputCache:
    def __init__(
        self,
        database: sqlite3.Connection,
        spec: EncoderSpec,
        frozen: tuple[FrozenLayers, Runtime] | None,
    ) -> None:
        database.executescript(_SCHEMA)
        self._database = database
        self._spec = spec
        self._frozen = frozen

    def add_files(self, files: Sequence[ImageSource], progress: Progress) -> list[bytes]:
        """Store the inputs of the uncached `files`, and return each file's key.

        The files were readable when the dataset was loaded, so an unreadable one is an InputError.
        """
        return store_new_files(
            files,
            progress,
            "Preparing to fine-tune",
            is_stored=self._is_stored,
            compute=self._compute_inputs,
            store=self._store_inputs,
            on_unreadable=_raise_unreadable,
        )

    def read_layout(self, key: bytes) -> WindowLayout:
        query = "SELECT digest, flaw, levels, flawed FROM images WHERE file = ?"
        digest, issue, levels, flags = self._database.execute(query, (key,)).fetchone()
        return WindowLayout(
            digest, issue, np.frombuffer(levels, np.int8), np.frombuffer(flags, bool)
        )

    def read_input(self, key: bytes, index: int) -> bytes:
        """Return one input of the image `key`. `index` follows the order of `compress_windows`."""
        query = "SELECT content FROM inputs WHERE file = ? AND place = ?"
        return self._database.execute(query, (key, int(index))).fetchone()[0]

    def unpack_batch(self, contents: Sequence[bytes]) -> tuple[Array, ...]:
        """Decode `contents` into a batch for `TunableEncoder`. Only this method is thread-safe."""
        if not self._frozen:
            return (np.stack([np.asarray(open_image(content)) for content in contents]),)
        layers = self._frozen[0]
        dtype = np.dtype([("map", "<f2", layers.shape), ("features", "<f4", (layers.features,))])
        batch = np.frombuffer(b"".join(contents), dtype)
        return batch["map"].copy(), batch["features"].copy()

    def _is_stored(self, key: bytes) -> bool:
        query = "SELECT 1 FROM images WHERE file = ?"
        return self._database.execute(query, (key,)).fetchone() is not None

    def _store_inputs(self, key: bytes, inputs: _ImageInputs) -> None:
        image, contents = inputs
        rows = [(key, index, content) for index, content in enumerate(contents)]
        layout = image.digest, image.quality_issue, image.levels.data, image.has_quality_issue.data
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")
            database.executemany("INSERT OR IGNORE INTO inputs VALUES (?, ?, ?)", rows)
            database.execute("INSERT OR IGNORE INTO images VALUES (?, ?, ?, ?, ?)", (key, *layout))

    def _compute_inputs(self, files: Sequence[ImageSource]) -> Iterator[_ImageInputs | Unreadable]:
        if not self._frozen:
            return map_in_threads(self._compress_file, files, THREADS)
        layers, runtime = self._frozen

        def pack_outputs(features: Array, *maps: Array) -> bytes:
            return maps[-1].astype("<f2").tobytes() + features[: layers.features].tobytes()

        return encode_files(files, runtime, True, pack_outputs, lambda image, rows: (image, rows))

    def _compress_file(self, file: ImageSource) -> _ImageInputs | Unreadable:
        image = try_read_windows(file, self._spec.window_px)
        if isinstance(image, Unreadable):
            return image
        return image, compress_windows(image, True, self._spec.jpeg_quality)


@contextmanager
def open_input_cache(
    spec: EncoderSpec, frozen: tuple[FrozenLayers, Runtime] | None
) -> Iterator[InputCache]:
    name = f"windows {spec.window_px} {spec.jpeg_quality}"
    if frozen:
        name = f"{frozen[0].encoder.digest[:32]} {frozen[1].name}"
    with open_database("inputs", name) as database:
        yield InputCache(database, spec, frozen)


def _raise_unreadable(file: ImageSource, unreadable: Unreadable) -> NoReturn:
    raise InputError(f"{file.name} can no longer be read: {unreadable.reason}.")
