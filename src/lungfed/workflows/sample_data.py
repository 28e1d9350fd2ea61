"""Synthetic sample data, for trying the commands."""

from pathlib import Path

from lungfed.data.synthetic.patients import draw_patients
from lungfed.data.synthetic.tiles import write_tiles
from lungfed.errors import InputError
from lungfed.storage import StrPath, require_writable

_CLASSES = ("lung_aca", "lung_n", "lung_scc")
_TILES_PER_CLASS = 30


def sample_data(out: StrPath) -> Path:
    """Write synthetic data: `images` and `patients.csv` for `train`, and unseen data for `predict`.

    Args:
        out: The output directory, which must be new or empty. The unseen data is written to `case`
            and `new-patients.csv` in it.

    Returns:
        The path of `out`.

    Raises:
        InputError: If `out` is not writable or not empty.
    """
    directory = Path(out)
    require_writable(directory)
    if directory.exists() and any(directory.iterdir()):
        raise InputError(f"{directory} is not empty. Choose another directory.")
    write_tiles(directory / "images", range(_TILES_PER_CLASS), _CLASSES)
    write_tiles(directory / "case", range(_TILES_PER_CLASS, _TILES_PER_CLASS + 2), _CLASSES[:2])
    draw_patients(3000, 1).write_csv(directory / "patients.csv")
    draw_patients(5, 2).write_csv(directory / "new-patients.csv")
    return directory
