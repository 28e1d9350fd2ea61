"""The demo: one simulated study on synthetic tiles, and one on synthetic patients."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from lungfed.data.images.decoding import encode_jpeg
from lungfed.data.synthetic.patients import draw_patients
from lungfed.data.synthetic.tiles import CLASSES, draw_mosaic, draw_tile, write_tiles
from lungfed.progress import Progress, ignore_progress
from lungfed.storage import StrPath, create_cache_directory
from lungfed.workflows.modalities.image.prediction import Prediction
from lungfed.workflows.predict import predict
from lungfed.workflows.runs.recording import Run
from lungfed.workflows.train import train

IMAGE_DESCRIPTION = (
    "Trained on generated drawings, not on tissue. It says nothing about real images."
)
TABLE_DESCRIPTION = "Trained on generated patients. It says nothing about real ones."
TILES_PER_CLASS = 100
PATIENT_COUNT = 5000


@dataclass(frozen=True)
class Demo:
    run: Run
    cases: dict[str, dict[str, bytes]]  # File contents, by case title and file name.
    prediction: Prediction  # For the first case.
    table_run: Run
    best_table_accuracy: float  # The Bayes accuracy on the synthetic patients.


def demo(out: StrPath | None = None, *, progress: Progress = ignore_progress) -> Demo:
    """Train an image model and a table model on synthetic data, and classify one unseen case.

    The image model is trained on five sites with skewed classes. The table model is written to the
    subdirectory `severity` of the image model's run.

    Args:
        out: The output directory. By default the run replaces the previous demo in lungfed's cache.
        progress: A callback that reports the progress of long loops.

    Returns:
        Both runs, the files of the sample cases, and the prediction for the first case.

    Raises:
        InputError: If `out` is not writable or already holds a run.
    """
    cases = _generate_sample_cases()
    with tempfile.TemporaryDirectory() as temp_directory:
        tile_directory, case_directory = Path(temp_directory, "tiles"), Path(temp_directory, "case")
        for label in progress(CLASSES, "Drawing tiles", len(CLASSES)):
            write_tiles(tile_directory, range(TILES_PER_CLASS), (label,))
        run = train(
            tile_directory,
            out or create_cache_directory("demo"),
            partition="skewed",
            description=IMAGE_DESCRIPTION,
            overwrite=out is None,
            progress=progress,
        )
        case_directory.mkdir()
        for name, content in next(iter(cases.values())).items():
            (case_directory / name).write_bytes(content)
        prediction = predict(case_directory, run.model)
        assert isinstance(prediction, Prediction)

        patients, table_path = (
            draw_patients(PATIENT_COUNT, seed=0),
            Path(temp_directory, "patients.csv"),
        )
        patients.write_csv(table_path)
        table_run = train(
            table_path,
            run.folder.path / "severity",
            description=TABLE_DESCRIPTION,
            overwrite=out is None,
            progress=progress,
        )
        return Demo(run, cases, prediction, table_run, patients.best_accuracy)


def _generate_sample_cases() -> dict[str, dict[str, bytes]]:
    seeds = iter(range(TILES_PER_CLASS, 2 * TILES_PER_CLASS))
    benign = [draw_tile("lung_n", next(seeds)) for _ in range(10)]
    images = {
        "Generated: tumours among benign images": [
            *benign[:4],
            draw_tile("lung_scc", next(seeds)),
            draw_mosaic([["lung_n", "lung_n"], ["lung_n", "lung_aca"]], next(seeds), side_px=512),
        ],
        "Generated: all benign": benign[4:8],
        "Generated: one image cannot be assessed": [*benign[8:], benign[0].convert("L")],
        "Generated: colon tissue sent as lung": [draw_tile("colon_n", next(seeds))],
    }
    return {
        title: {
            f"generated-{number}.jpg": encode_jpeg(image, 92)
            for number, image in enumerate(case_images, 1)
        }
        for title, case_images in images.items()
    }
