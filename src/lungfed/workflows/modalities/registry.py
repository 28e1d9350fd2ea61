"""The registry of modalities. Each is imported when it is first used."""

from collections.abc import Collection, Iterator
from pathlib import Path
from pkgutil import resolve_name

from lungfed.errors import InputError
from lungfed.methods.registry import METHODS
from lungfed.models.base import Model
from lungfed.models.serialization import read_model_file
from lungfed.storage import StrPath
from lungfed.study import Study
from lungfed.workflows.modalities.base import Modality

# Each modality's class as `module:name`, by the modality's name. The first is the default.
MODALITIES = {
    "images": "lungfed.workflows.modalities.image:ImageModality",
    "table": "lungfed.workflows.modalities.tabular:TabularModality",
}


def get_modality(name: str) -> Modality:
    if name not in MODALITIES:
        raise InputError(f"Unknown modality '{name}'. This lungfed has {', '.join(MODALITIES)}.")
    return resolve_name(MODALITIES[name])()


def find_data_modality(path: Path, method_names: Collection[str | None] = ()) -> Modality:
    """Return the modality that matches the data at `path`.

    If none does, return the modality of a method in `method_names` that the default modality lacks,
    or else the default modality.
    """
    default_name = next(iter(MODALITIES))
    default_methods = {spec.name for spec in METHODS if spec.modality == default_name}
    implied_names = (
        spec.modality for spec in METHODS if spec.name in set(method_names) - default_methods
    )
    matching = (modality for modality in _iterate_modalities() if modality.matches_data(path))
    return next(matching, None) or get_modality(next(implied_names, default_name))


def find_study_modality(study: Study) -> Modality:
    if study.modality:
        return get_modality(study.modality)
    return next(modality for modality in _iterate_modalities() if modality.matches_study(study))


def load_model(source: StrPath | Model | None = None) -> Model:
    """Load a trained model.

    Args:
        source: A model file or a run directory. None loads the bundled model. A model that is
            already loaded is returned unchanged.

    Returns:
        The model, of whichever modality the file holds.

    Raises:
        InputError: If the file is missing, damaged, or of a newer format or an unknown modality; or
            if the model needs an extra that is not installed.
    """
    if isinstance(source, Model):
        return source
    return read_model_file(
        source, lambda card, tensors: get_modality(card["kind"]).load_model(card, tensors)
    )


def _iterate_modalities() -> Iterator[Modality]:
    return map(get_modality, MODALITIES)
