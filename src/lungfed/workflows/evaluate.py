"""Evaluation of a model on labelled data."""

from dataclasses import dataclass
from pathlib import Path

from lungfed.data.validation import Problem
from lungfed.evaluation.metrics import Metrics, add_ordinal_metrics
from lungfed.evaluation.steps import compute_local_metrics
from lungfed.models.base import Model
from lungfed.models.encoders.runtime import Device
from lungfed.progress import Progress, ignore_progress
from lungfed.storage import StrPath
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.modalities.registry import get_modality, load_model


@dataclass(frozen=True)
class Evaluation:
    metrics: Metrics
    problems: list[Problem]
    example_noun: str  # The plural noun for what `metrics` counts, such as "images".


def evaluate(
    data: StrPath,
    model: StrPath | Model | None = None,
    *,
    groups: StrPath | None = None,
    target: str | None = None,
    tile_microns: float | None = None,
    pixel_microns: float | None = None,
    max_tiles: int | None = None,
    device: Device = "auto",
    progress: Progress = ignore_progress,
) -> Evaluation:
    """Compute a model's metrics on every readable image or row of `data`, ignoring any split.

    `target`, `pixel_microns`, `max_tiles` and `device` are described in `train`.

    Args:
        data: The labelled data, as for `train`. It must have the model's modality.
        model: A model, a model file or a run directory. The default is the bundled model.
        groups: As for `train`. Groups affect only the confidence intervals.
        tile_microns: As for `train`, but the default is the model's tile size.
        progress: A callback that reports the progress of long loops.

    Returns:
        The metrics, and warnings about the examples that were excluded.

    Raises:
        InputError: If the model or the data cannot be read, the data has no readable example or has
            a class that the model lacks, or an option is invalid or does not apply to the modality.
    """
    options, loaded_model = DataOptions.from_arguments(locals()), load_model(model)
    outcomes, problems = get_modality(loaded_model.kind).predict_labelled_data(
        Path(data), loaded_model, options, progress
    )
    metrics = compute_local_metrics(outcomes, loaded_model.class_names)
    return Evaluation(
        add_ordinal_metrics(metrics) if loaded_model.has_ordered_classes else metrics,
        problems,
        loaded_model.example_noun,
    )
