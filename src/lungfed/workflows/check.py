"""Validation of training data, without training."""

from collections.abc import Collection, Sequence
from pathlib import Path

from lungfed.progress import Progress, ignore_progress
from lungfed.storage import StrPath
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.modalities.registry import find_data_modality
from lungfed.workflows.modalities.validation import ValidationReport


def check(
    data: StrPath,
    *,
    method: str | None = None,
    groups: StrPath | None = None,
    target: str | None = None,
    malignant: Collection[str] = (),
    benign: Collection[str] = (),
    tile_microns: float | None = None,
    pixel_microns: float | None = None,
    max_tiles: int | None = None,
    columns: Collection[str] = (),
    ignore: Collection[str] = (),
    categorical: Collection[str] = (),
    missing: Collection[str] = (),
    order: Sequence[str] = (),
    patient: str | None = None,
    progress: Progress = ignore_progress,
) -> ValidationReport:
    """Read every image or row, and report each problem that `train` would fail on or exclude.

    The data options, from `groups` to `patient`, are described in `train`.

    Args:
        data: The labelled data, as for `train`.
        method: The method whose view of the data to check. It decides, for example, whether a
            table's `image` column is read.
        progress: A callback that reports the progress of long loops.

    Returns:
        The classes, the example counts and the problems. `ok` is False if a problem is an error.

    Raises:
        InputError: If `data` cannot be read at all, or an option is invalid or does not apply to
            its modality. Problems with single examples are returned instead.
    """
    options, path = DataOptions.from_arguments(locals()), Path(data)
    return find_data_modality(path, [method]).check_dataset(path, options, method, progress)
