"""Validation of a study file, and the method, roster and run configuration that it defines."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from lungfed.data.study_file import load_study
from lungfed.errors import InputError, MissingExtraError
from lungfed.hyperparameters import BoostingRecipe
from lungfed.methods.base import Method, create_method
from lungfed.methods.config import MethodConfig, configure_method
from lungfed.privacy.secure_aggregation.protocol import Roster
from lungfed.storage import StrPath
from lungfed.study import Study, normalise_name
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.modalities.registry import find_study_modality
from lungfed.workflows.runs.config import RunConfig


def read_study(path: StrPath) -> Study:
    study = load_study(Path(path))
    try:
        configure_study_method(study)
    except MissingExtraError:
        raise
    except InputError as error:
        raise InputError(f"{path} is not a valid study. {error}") from None
    return study


def configure_study_method(study: Study) -> MethodConfig:
    """Return the study's method, or raise `InputError` if the study's settings conflict."""
    modality, name = find_study_modality(study), normalise_name(study.method).replace("_", "-")
    settings = {normalise_name(key): value for key, value in study.settings.items()}
    method = configure_method(
        name,
        modality.name,
        settings,
        study.privacy.budget,
        allows_extra_stages=study.allows_extra_stages,
    )
    method.resolve_split_mode(study.split)
    modality.validate_study(study, method)
    schedule, has_changing_roster = method.schedule, study.privacy.changing_roster
    if has_changing_roster and (not schedule or method.find_hyperparameters(BoostingRecipe)):
        raise InputError(
            f"{method.name} cannot have a changing roster: its sums must agree with each other."
        )
    if schedule and schedule.participation < 1 and not has_changing_roster:
        raise InputError("A participation below 1 needs changing_roster = true under [privacy].")
    return method


def make_roster(study: Study) -> Roster:
    return Roster(study.roster, study.privacy.changing_roster, study.privacy.min_sites)


def describe_agreement(study: Study) -> dict[str, str]:
    """Return the values that a site and its coordinator must share. The hash covers the encoder."""
    return {"version of lungfed": version("lungfed"), "approved study": study.hash}


def create_study_method(study: Study, options: DataOptions) -> Method:
    """Construct the study's method, for a party that holds no data."""
    config = configure_study_method(study)
    inputs = find_study_modality(study).describe_study_inputs(study, config, options)
    return create_method(config, study.classes, study.seed, inputs)


def configure_study_run(
    study: Study, data: StrPath, options: DataOptions, **fields: Any
) -> RunConfig:
    """Return the configuration for running `study` on `data`, with further `RunConfig` `fields`."""
    modality, methods = find_study_modality(study), [configure_study_method(study)]
    return RunConfig(Path(data), modality, methods, options, study=study, **fields)
