"""Prediction for unlabelled inputs."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from lungfed.models.base import Model
from lungfed.models.encoders.runtime import Device
from lungfed.progress import Progress, ignore_progress
from lungfed.storage import StrPath, list_paths
from lungfed.workflows.modalities.options import PredictionOptions
from lungfed.workflows.modalities.registry import get_modality, load_model

if TYPE_CHECKING:
    from lungfed.workflows.modalities.image.prediction import Prediction
    from lungfed.workflows.modalities.tabular.prediction import TablePrediction


def predict(
    inputs: StrPath | Iterable[StrPath],
    model: StrPath | Model | None = None,
    *,
    organ: str | None = None,
    report: StrPath | None = None,
    tile_microns: float | None = None,
    pixel_microns: float | None = None,
    out: StrPath | None = None,
    device: Device = "auto",
    progress: Progress = ignore_progress,
) -> Prediction | TablePrediction:
    """Classify images and aggregate them into one case, or predict each patient of clinical tables.

    `pixel_microns` and `device` are described in `train`.

    Args:
        inputs: One or more paths. An image model takes images, slides, directories, zips and
            manifests. A table model takes CSV, TSV and xlsx files.
        model: A model, a model file or a run directory. The default is the bundled model.
        organ: For images, `lung`, `colon` or `other`. A prediction of another organ is flagged.
        report: An HTML file to write the report to.
        tile_microns: The side of a slide's tile. The default is the model's tile size.
        out: A directory for each slide's result files. Finished results in it are reused.
        progress: A callback that reports the progress of long loops.

    Returns:
        A `Prediction` for an image model, or a `TablePrediction` for a table model. An image or row
        that cannot be read gets a result with the status `unreadable`.

    Raises:
        InputError: If the model cannot be read, an input is missing, no image is found, a table
            is unreadable, or an option is invalid. A table model refuses the options for slides.
    """
    options, loaded_model = PredictionOptions.from_arguments(locals()), load_model(model)
    prediction = get_modality(loaded_model.kind).predict_inputs(
        list_paths(inputs), loaded_model, options, progress
    )
    return cast("Prediction | TablePrediction", prediction)
