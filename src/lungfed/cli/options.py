"""The options that commands share."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from typer import Argument, Option

from lungfed.hyperparameters import PAPER_RECIPE, Hyperparameters
from lungfed.methods.registry import METHODS

Command = Callable[..., None]
Options = Mapping[str, tuple[Any, object]]  # Each option's annotation and default, by name.

Data = Annotated[
    Path, Argument(help="A directory or zip of class directories, a manifest, or a clinical table.")
]
Groups = Annotated[
    Path | None, Option(help="A table that maps each `file` to its `group`, such as a patient.")
]
Target = Annotated[str | None, Option(help="The column that holds the classes.")]
Model = Annotated[
    Path | None, Option(help="A model file or run directory (default: the bundled model).")
]
Device = Annotated[Literal["auto", "cpu", "cuda"], Option(help="auto uses CUDA for large jobs.")]
Port = Annotated[int, Option(min=0, max=65535, help="The app's port; 0 chooses a free port.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Print the link without opening it.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Sites = Annotated[
    int | None, Option(help="The number of sites to simulate (default 5); 1 pools the data.")
]
Resume = Annotated[bool, Option("--resume", help="Continue an interrupted run.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace existing output.")]


def _make_optional(value_type: Any, help_text: str, *names: str) -> tuple[Any, None]:
    return Annotated[value_type | None, Option(*names, help=help_text)], None


SLIDE_OPTIONS: Options = {
    "tile_microns": _make_optional(
        float, "The side of a slide tile or an image (default: the model's; 112 for training)."
    ),
    "pixel_microns": _make_optional(float, "The pixel size of slides that do not state one."),
}
LABELLED_SLIDE_OPTIONS: Options = {
    **SLIDE_OPTIONS,
    "max_tiles": _make_optional(
        int, "The maximum slide tiles per patient and class (default 200)."
    ),
}
DATA_OPTIONS: Options = {
    "groups": (Groups, None),
    "target": (Target, None),
    "malignant": _make_optional(list[str], "A malignant class. Repeat for each."),
    "benign": _make_optional(list[str], "A benign class. Repeat for each."),
    **LABELLED_SLIDE_OPTIONS,
    "columns": _make_optional(
        list[str], "Use only these table columns. Repeat for each.", "--column"
    ),
    "ignore": _make_optional(list[str], "A column to exclude. Repeat for each."),
    "categorical": _make_optional(list[str], "A numeric column to treat as categories."),
    "missing": _make_optional(list[str], "An additional code for a missing value, such as -99."),
    "order": _make_optional(list[str], "A table's classes, mildest first. Repeat for each."),
    "patient": _make_optional(str, "A table's column of patient IDs (default patient_id)."),
}
MODEL_OPTIONS: Options = {
    "split": _make_optional(
        Literal["auto", "grouped", "given", "random", "hashed"],
        "How to split the data into training, validation and test sets. auto (the default) keeps "
        "the data's split if it has one. given and random can put a patient in several sets. "
        "hashed depends only on each patient's ID.",
    ),
    "encoder": _make_optional(str, "A timm model, hf-hub:OWNER/NAME, or a safetensors file."),
    "weights": _make_optional(Path, "Local weights for the named encoder."),
    "recipe": _make_optional(str, "The fine-tuning preset, default or paper. Options override it."),
}
PRIVACY_OPTIONS: Options = {
    "epsilon": _make_optional(
        float, "Give each patient differential privacy at this epsilon. Try 4."
    ),
    "delta": _make_optional(
        float, "The delta of the differential privacy guarantee (default 1e-5)."
    ),
}
RUN_OPTIONS: Options = {
    "device": (Device, "auto"),
    "resume": (Resume, False),
    "overwrite": (Overwrite, False),
}


def list_hyperparameter_options() -> Options:
    """Return an option for each hyperparameter of a registered method.

    Its help lists the defaults of the first method with each type of hyperparameters.
    """
    defaults: dict[type, tuple[str, Hyperparameters]] = {}
    for spec in METHODS:
        for group in spec.defaults:
            title = "fine-tuning" if spec.has_recipes else spec.name
            defaults.setdefault(type(group), (title, group))
    groups = {**dict(defaults.values()), "paper": PAPER_RECIPE}
    options = {}
    for field in (field for group in groups.values() for field in fields(group)):
        value_type, *_, help_text = get_args(field.type)
        values = [
            f"{name} {vars(group)[field.name]}"
            for name, group in groups.items()
            if field.name in vars(group)
        ]
        options[field.name] = _make_optional(
            value_type, f"{help_text} ({'; '.join(values).lower()})"
        )
    return options


def add_options(*groups: Options) -> Callable[[Command], Command]:
    """Replace a command's `**options` with the options in `groups`. None values are not passed."""

    def decorate(command: Command) -> Command:
        signature, keyword_only = inspect.signature(command), inspect.Parameter.KEYWORD_ONLY
        added_parameters = {
            name: inspect.Parameter(name, keyword_only, default=default, annotation=annotation)
            for group in groups
            for name, (annotation, default) in group.items()
        }

        @wraps(command)
        def call_command(**values: Any) -> None:
            command(
                **{
                    name: value
                    for name, value in values.items()
                    if name not in added_parameters or value is not None
                }
            )

        parameters = [*list(signature.parameters.values())[:-1], *added_parameters.values()]
        call_command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        return call_command

    return decorate
