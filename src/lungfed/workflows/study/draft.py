"""Drafting a study file from sample data."""

from collections.abc import Collection, Sequence
from pathlib import Path

from lungfed.data.splitting.plan import SplitMode
from lungfed.data.study_file import FORMAT_VERSION, dump_study, make_study
from lungfed.errors import InputError
from lungfed.hyperparameters import Setting, refuse_given_options
from lungfed.methods.config import configure_method
from lungfed.storage import StrPath, write_atomically
from lungfed.study import DEFAULT_EPSILON, MIN_SITES, Study, parse_budget
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.modalities.registry import find_data_modality
from lungfed.workflows.runs.recording import log_warnings
from lungfed.workflows.study.validation import configure_study_method


def draft_study(
    data: StrPath,
    out: StrPath,
    *,
    sites: Sequence[str] = (),
    name: str | None = None,
    description: str = "",
    investigator: str = "",
    institution: str = "",
    retention: str = "",
    method: str | None = None,
    changing_roster: bool = False,
    epsilon: float | None = None,
    delta: float | None = None,
    no_epsilon: bool = False,
    seed: int = 0,
    split: SplitMode = "auto",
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
    encoder: StrPath | None = None,
    weights: StrPath | None = None,
    overwrite: bool = False,
    **settings: Setting,
) -> Study:
    """Draft a study file from sample data, and write it to `out`.

    `method`, `delta`, `**settings` and the options from `seed` to `weights` are described in
    `train`. Every site will see the classes, categories and ranges that are inferred from `data`.

    Args:
        data: A labelled sample, as for `train`.
        out: The study file to write: a `.toml` path in an existing directory.
        sites: The names of three or more sites. The default is those in the `site` column.
        name: The study's name. The default is the name of `out` without its suffix.
        description: The study's aim, for the ethics statement.
        investigator: The person who leads the study, for the ethics statement.
        institution: The institution that runs the coordinator, for the ethics statement.
        retention: How long the totals and the model are kept, for the ethics statement.
        changing_roster: Whether rounds may continue without absent sites.
        epsilon: The epsilon of each patient's differential privacy. The default is 8.
        no_epsilon: Whether to add no noise, which lets the coordinator reconstruct patients' data.
        overwrite: Whether to replace an existing `out`.

    Returns:
        The study that was written.

    Raises:
        InputError: If `out` is invalid or may not be replaced, the sample has errors, there are
            under three sites, a required extra is missing, or options are invalid or conflict.
    """
    options, path, study_path = DataOptions.from_arguments(locals()), Path(data), Path(out)
    if study_path.suffix.lower() != ".toml" or not study_path.parent.is_dir():
        raise InputError(f"--out must be a .toml file in an existing directory: {study_path}")
    if study_path.exists() and not overwrite:
        raise InputError(f"{study_path} exists. Choose another --out, or pass --overwrite.")
    modality = find_data_modality(path, [method])
    if no_epsilon:
        refuse_given_options({"epsilon": epsilon, "delta": delta}, "contradicts --no-epsilon")
    budget = (
        None if no_epsilon else parse_budget(DEFAULT_EPSILON if epsilon is None else epsilon, delta)
    )
    method_config = configure_method(method or None, modality.name, settings)
    draft = modality.draft_study(path, options, method_config)
    sites = sites or sorted({example.site for example in draft.examples if example.site})
    if len(sites) < MIN_SITES:
        raise InputError(f"A study needs {MIN_SITES} sites or more. Name each with --site.")
    content = draft.sections | {
        "format_version": FORMAT_VERSION,
        "name": name or study_path.stem,
        "description": description,
        "investigator": investigator,
        "institution": institution,
        "retention": retention,
        "sites": sites,
        "method": method_config.name,
        "seed": seed,
        "split": split,
        "settings": {key: value for key, value in settings.items() if value is not None},
        "privacy": {"changing_roster": changing_roster, **(budget.model_dump() if budget else {})},
        "labels": [label.model_dump() for label in draft.labels],
    }
    study = make_study(content, "These options do not make a valid study.")
    _require_valid_method(study, is_default_epsilon=epsilon is None and not no_epsilon)
    log_warnings(draft.problems)
    write_atomically(study_path.parent, {study_path.name: dump_study(study).encode()})
    return study


def _require_valid_method(study: Study, is_default_epsilon: bool) -> None:
    """Validate the method of `study`. Suggest --no-epsilon if only the default epsilon fails."""
    try:
        configure_study_method(study)
    except InputError as error:
        if not is_default_epsilon:
            raise
        privacy = study.privacy.model_copy(update={"epsilon": None, "delta": None})
        configure_study_method(study.model_copy(update={"privacy": privacy}))
        raise InputError(
            f"{error}\nA study has --epsilon {DEFAULT_EPSILON:g} by default. --no-epsilon removes "
            "the noise, and with it the protection of the patients from the coordinator."
        ) from None
