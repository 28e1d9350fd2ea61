"""Feature extraction from image files, with decoding and inference overlapped."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from lungfed.arrays import Array
from lungfed.data.images.augmentation import VIEWS
from lungfed.data.images.decoding import encode_jpeg, open_image
from lungfed.data.images.features import DisplayData, ImageFeatures, quantise_features
from lungfed.data.images.near_duplicates import compute_polar_signature
from lungfed.data.images.windows import WindowedImage, read_windowed_image, select_coarsest_windows
from lungfed.data.slides.files import is_slide
from lungfed.data.slides.tiling import ImageSource, Tile
from lungfed.errors import UnreadableImageError
from lungfed.models.encoders.runtime import Runtime
from lungfed.threads import map_in_threads

_THUMBNAIL_QUALITY = 85


@dataclass(frozen=True)
class Unreadable:
    reason: str


def extract_features(
    files: Sequence[ImageSource],
    runtime: Runtime,
    with_views: bool = False,
    display_axes: Array | None = None,
) -> Iterator[ImageFeatures | Unreadable]:
    """Yield the features of each of `files`, in order. Only a few files are in memory at once.

    If `display_axes` is given, each result also has a thumbnail and the encoder's feature maps
    projected on those axes.
    """

    def process_window(features: Array, *maps: Array) -> tuple[Any, Any]:
        quantised = quantise_features(features, saturate=not with_views)
        return quantised, _project_maps(features, maps, display_axes)

    def process_image(image: WindowedImage, window_results: list[tuple[Any, Any]]) -> ImageFeatures:
        encoded, cells = zip(*window_results, strict=True)
        windows, rows = compute_training_rows(
            np.stack(encoded), image.levels, image.has_quality_issue
        )
        return ImageFeatures(
            digest=image.digest,
            quality_issue=image.quality_issue,
            windows=windows,
            levels=image.levels,
            has_quality_issue=image.has_quality_issue,
            rows=rows,
            signature=compute_polar_signature(image.overview) if with_views else b"",
            display=None if display_axes is None else _make_display_data(image, cells),
        )

    return encode_files(files, runtime, with_views, process_window, process_image)


def encode_files[T, U](
    files: Sequence[ImageSource],
    runtime: Runtime,
    with_views: bool,
    process_window: Callable[..., T],
    process_image: Callable[[WindowedImage, list[T]], U],
) -> Iterator[U | Unreadable]:
    """Encode `files`, and yield one result per file, in order.

    `process_window` receives the runtime's outputs for one window. `process_image` receives an
    image and the results of `process_window` for all its windows.
    """
    spec = runtime.encoder.spec

    def encode_batch(batch: Sequence[ImageSource]) -> list[U | Unreadable]:
        images = [try_read_windows(file, spec.window_px) for file in batch]
        jpegs_by_image = [
            compress_windows(image, with_views, spec.jpeg_quality)
            if isinstance(image, WindowedImage)
            else []
            for image in images
        ]
        windows = [np.asarray(open_image(jpeg)) for jpegs in jpegs_by_image for jpeg in jpegs]
        processed = iter([process_window(*outputs) for outputs in runtime.encode_windows(windows)])
        return [
            process_image(image, list(islice(processed, len(jpegs))))
            if isinstance(image, WindowedImage)
            else image
            for image, jpegs in zip(images, jpegs_by_image, strict=True)
        ]

    batch_size = runtime.images_per_call
    batches = [files[start : start + batch_size] for start in range(0, len(files), batch_size)]
    for results in map_in_threads(encode_batch, batches, runtime.workers):
        yield from results


def compress_windows(image: WindowedImage, with_views: bool, quality: int) -> list[bytes]:
    """Return a JPEG of every window, then, if `with_views`, each view of the coarsest windows."""
    windows = [window.image for window in image.windows]
    if with_views:
        rng = np.random.default_rng(int.from_bytes(image.digest))
        coarsest = select_coarsest_windows(image.levels, image.has_quality_issue)
        windows += [view(windows[i], rng) for view in VIEWS for i in coarsest]
    return [encode_jpeg(window, quality) for window in windows]


def compute_view_indices(levels: Array, has_quality_issue: Array) -> Array:
    """Return the indices of the coarsest windows in the output of `compress_windows`.

    Row 0 has the unaugmented windows, and each further row has one view.
    """
    plain = select_coarsest_windows(levels, has_quality_issue)
    return np.r_[plain, len(levels) + np.arange(len(VIEWS) * len(plain))].reshape(-1, len(plain))


def compute_training_rows(
    encoded: Array, levels: Array, has_quality_issue: Array
) -> tuple[Array, Array]:
    """Return the features of each window, and the mean features of each view, if there are views.

    `encoded` has one row per JPEG from `compress_windows`.
    """
    windows, views = np.split(encoded, [len(levels)])
    if not len(views):
        return windows, views
    view_means = encoded[compute_view_indices(levels, has_quality_issue)].mean(axis=1)
    return windows, np.rint(view_means).astype(np.int32)


def measure_seconds_per_window(runtime: Runtime) -> float:
    """Return the encoding time per window, measured in a short trial that uses all cores."""
    side, call_count = runtime.encoder.spec.window_px, 4 * runtime.workers
    windows = [np.zeros((side, side, 3), np.uint8)] * runtime.images_per_call
    start_time = time.perf_counter()
    batches = [windows] * call_count
    list(map_in_threads(lambda b: list(runtime.encode_windows(b)), batches, runtime.workers))
    return (time.perf_counter() - start_time) / (call_count * len(windows))


def try_read_windows(file: ImageSource, window_px: int) -> WindowedImage | Unreadable:
    try:
        if isinstance(file, Tile):
            return file.read_windows(window_px)
        if is_slide(file):  # Decoding a slide as an image could expose its label.
            return Unreadable("a whole slide, where one field is needed")
        return read_windowed_image(file.read(), window_px)
    except UnreadableImageError as error:
        return Unreadable(str(error))


def _project_maps(features: Array, maps: Sequence[Array], axes: Array | None) -> Array | None:
    if axes is None or not maps:
        return None
    map_axes = np.split(axes, np.cumsum([m.shape[2] for m in maps])[:-1], axis=1)
    cells = np.sum([np.einsum("yxd,kd->yxk", m, a) for m, a in zip(maps, map_axes, strict=True)], 0)
    # If a network has layers after pooling, its maps do not average to its features.
    pooled = np.concatenate([m.mean(axis=(0, 1)) for m in maps])
    return cells if np.abs(pooled - features).sum() < 0.05 * np.abs(features).sum() else None


def _make_display_data(image: WindowedImage, cells: Sequence[Array | None]) -> DisplayData:
    return DisplayData(
        thumbnail=encode_jpeg(image.overview, _THUMBNAIL_QUALITY),
        boxes=np.array([window.box for window in image.windows]),
        cells=None if any(window_cells is None for window_cells in cells) else np.array(cells),
    )
