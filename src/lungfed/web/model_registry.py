"""The models that the app has loaded."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lungfed.evaluation.records import RunRecord
from lungfed.models.base import Model
from lungfed.models.image.model import ImageModel
from lungfed.models.serialization import locate_model_file
from lungfed.review.case import ModelTag
from lungfed.storage import StrPath
from lungfed.workflows.modalities.registry import load_model
from lungfed.workflows.runs.directory import RunDirectory


@dataclass(frozen=True)
class LoadedModel[M: Model = Any]:
    model: M
    tag: ModelTag
    # `record` and `report` are None unless the model file is still in its run directory.
    record: RunRecord | None
    report: bytes | None


def load_models(sources: Sequence[StrPath | None]) -> list[LoadedModel]:
    """Load `sources`, and add the bundled model if none of them has its modality."""
    models = [(source, load_model(source)) for source in sources]
    if all(model.kind != ImageModel.kind for _, model in models):
        models.append((None, load_model()))
    loaded_models: list[LoadedModel] = []
    for source, model in models:
        tag = ModelTag.from_model(model)
        if any(tag.name == other.tag.name for other in loaded_models):
            tag = tag.model_copy(update={"name": f"{tag.name}-{tag.sha256[:8]}"})
        record, report = _read_run_outputs(locate_model_file(source), model)
        loaded_models.append(LoadedModel(model, tag, record, report))
    return loaded_models


def select_models[M: Model](
    loaded_models: Sequence[LoadedModel], model_type: type[M]
) -> dict[str, LoadedModel[M]]:
    """Return the loaded models of `model_type`, keyed by SHA-256."""
    return {item.tag.sha256: item for item in loaded_models if isinstance(item.model, model_type)}


def _read_run_outputs(model_path: Path, model: Model) -> tuple[RunRecord | None, bytes | None]:
    run_directory = RunDirectory(model_path.parent)
    with suppress(OSError, ValidationError):
        record = RunRecord.model_validate_json(run_directory.metrics.read_bytes())
        if record.model_sha256 == model.sha256:
            return record, run_directory.report.read_bytes()
    return None, None
