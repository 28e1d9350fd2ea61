"""Training hyperparameters. Each field is also a CLI option, whose help text is defined here."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from types import GenericAlias
from typing import Annotated, Any, Literal

from annotated_types import Interval

from lungfed.errors import InputError, list_validation_errors

Setting = int | float | str | bool | None

MAX_BATCH_SIZE = 4096
MAX_DEPTH = 6
MAX_MEMBERS = 32


@dataclass(frozen=True)
class Hyperparameters:
    """Base class for hyperparameters. A field is `Annotated[type, *constraints, help_text]`."""

    def require_dp_support(self) -> None:
        """Raise `InputError` if these values would break the differential privacy guarantee."""


@dataclass(frozen=True)
class Schedule(Hyperparameters):
    """Hyperparameters for training any neural network in federated rounds."""

    rounds: Annotated[int, Interval(ge=1, le=10_000), "Maximum number of rounds."] = 10
    patience: Annotated[
        int, Interval(ge=0), "Stop after this many rounds without improvement; 0 disables this."
    ] = 3
    local_epochs: Annotated[
        int, Interval(ge=1, le=1000), "Epochs over a site's data in each round."
    ] = 1
    participation: Annotated[
        float,
        Interval(gt=0, le=1),
        "Fraction of sites that train in each round. Below 1, totals can expose a site.",
    ] = 1.0
    batch_size: Annotated[int, Interval(ge=1, le=MAX_BATCH_SIZE), "Examples per batch."] = 32
    optimiser: Annotated[Literal["adam", "sgd"], "Optimiser for local training."] = "adam"
    keep_moments: Annotated[bool, "Keep each site's Adam moment estimates between rounds."] = False
    learning_rate: Annotated[float, Interval(gt=0), "Initial learning rate."] = 1e-4
    decay: Annotated[
        float, Interval(ge=0), "At a site's step t, divide the learning rate by 1 + decay * t."
    ] = 0.0
    label_smoothing: Annotated[float, Interval(ge=0, lt=1), "Label smoothing factor."] = 0.0
    offset_skew: Annotated[
        bool, "Offset the logits to correct for a site's skewed class distribution."
    ] = True
    proximal: Annotated[float, Interval(ge=0), "Weight of fedprox's proximal term."] = 0.1
    l2: Annotated[float, Interval(ge=0), "L2 penalty on weights or leaf logits."] = 0.0
    balanced: Annotated[bool, "Weight the loss so that all classes contribute equally."] = False

    def get_batch_size(self, example_count: int) -> int:
        return self.batch_size

    @property
    def passes(self) -> float:
        """The expected number of times that an example is trained on, without early stopping."""
        return self.rounds * self.local_epochs * self.participation


@dataclass(frozen=True)
class FineTuningRecipe(Schedule):
    """Hyperparameters for fine-tuning an image encoder."""

    head: Annotated[
        Literal["closed-form", "random"],
        "closed-form solves the heads before and after the rounds; random trains a random head.",
    ] = "closed-form"
    whole: Annotated[bool, "Use the full EfficientNet-B3 instead of its first half."] = False
    frozen_through: Annotated[str, "Name of the last frozen layer, or auto, or none."] = "auto"
    batch_norm: Annotated[
        Literal["frozen", "averaged"],
        "Keep the pretrained BatchNorm statistics, or average them across sites.",
    ] = "frozen"
    window_px: Annotated[
        int | None, Interval(ge=32, le=1024), "Side length of the network's input, in pixels."
    ] = None
    views: Annotated[bool, "Also train on a weakly and a strongly augmented view."] = True
    flips: Annotated[bool, "Randomly flip images horizontally and vertically."] = False
    rotation_degrees: Annotated[float, Interval(ge=0, le=180), "Maximum random rotation."] = 0.0
    zoom: Annotated[float, Interval(ge=0, lt=1), "Maximum random zoom, as a fraction."] = 0.0
    brightness: Annotated[
        float, Interval(ge=0, lt=1), "Maximum random brightness change, as a fraction."
    ] = 0.0

    @property
    def has_augmentation(self) -> bool:
        """Whether random augmentation is enabled, which prevents caching any layer's output."""
        return any((self.flips, self.rotation_degrees, self.zoom, self.brightness))

    def require_dp_support(self) -> None:
        if self.batch_norm != "frozen":
            raise InputError(
                "BatchNorm's statistics mix patients, so --epsilon cannot protect them. "
                "Use the default recipe, which keeps the pretrained statistics."
            )
        if self.head == "random":
            raise InputError("With --epsilon the head is fitted before the rounds. Omit --head.")


@dataclass(frozen=True)
class TableRecipe(Schedule):
    """Hyperparameters for training a neural network on a table."""

    members: Annotated[int, Interval(ge=1, le=MAX_MEMBERS), "Networks in pp-fne's ensemble."] = 1
    site_attention: Annotated[
        float, Interval(ge=0), "How strongly to down-weight sites whose labels fit the model badly."
    ] = 0.0
    max_steps: Annotated[
        int, Interval(ge=1), "Maximum steps per epoch; a large site increases its batch size."
    ] = 100

    def get_batch_size(self, example_count: int) -> int:
        return max(self.batch_size, min(MAX_BATCH_SIZE, -(-example_count // self.max_steps)))


TABLE_RECIPE = TableRecipe(
    rounds=40, patience=8, batch_size=64, learning_rate=0.015, decay=0.02, l2=5.0
)


@dataclass(frozen=True)
class BoostingRecipe(Hyperparameters):
    """Hyperparameters for gradient-boosted trees."""

    rounds: Annotated[int, Interval(ge=1, le=2000), "Maximum number of rounds."] = 200
    patience: Annotated[int, Interval(ge=0), "Early stopping patience, in rounds."] = 20
    learning_rate: Annotated[float, Interval(gt=0, le=1), "Shrinkage of leaf values."] = 0.1
    depth: Annotated[int, Interval(ge=1, le=MAX_DEPTH), "Depth of each tree."] = 3
    l2: Annotated[float, Interval(gt=0), "L2 penalty on leaf logits."] = 10.0
    min_leaf: Annotated[int, Interval(ge=1), "Minimum training rows per leaf."] = 10
    column_share: Annotated[
        float, Interval(gt=0, le=1), "Fraction of columns sampled at each tree level."
    ] = 0.33


# Sections IV.B and IV.C of the detection paper.
PAPER_RECIPE = FineTuningRecipe(
    rounds=20,
    patience=0,
    local_epochs=2,
    participation=0.8,
    learning_rate=1e-3,
    decay=1e-4,
    label_smoothing=0.1,
    offset_skew=False,
    head="random",
    whole=True,
    frozen_through="none",
    batch_norm="averaged",
    window_px=300,
    views=False,
    flips=True,
    rotation_degrees=15,
    zoom=0.1,
    brightness=0.2,
)
RECIPES = {"default": FineTuningRecipe(), "paper": PAPER_RECIPE}

# With a single site, each round is one epoch of centralised training.
SINGLE_SITE_SETTINGS: dict[str, Setting] = {
    "local_epochs": 1,
    "participation": 1.0,
    "keep_moments": True,
}
_PAPER_SINGLE_SITE_SETTINGS: dict[str, Setting] = {"rounds": 50, "patience": 10}


def make_recipe(
    name: str, settings: Mapping[str, Setting], is_single_site: bool = False
) -> FineTuningRecipe:
    """Return the recipe `name`, adjusted if `is_single_site`, with `settings` applied last."""
    if name not in RECIPES:
        raise InputError(f"Unknown recipe '{name}'. Use {' or '.join(RECIPES)}.")
    recipe = RECIPES[name]
    if is_single_site:
        recipe = apply_settings(
            recipe, SINGLE_SITE_SETTINGS | (_PAPER_SINGLE_SITE_SETTINGS if name == "paper" else {})
        )
    return apply_settings(recipe, settings)


def apply_settings[Settings: Hyperparameters](
    defaults: Settings, settings: Mapping[str, Setting]
) -> Settings:
    """Return a validated copy of `defaults`, overridden by each of `settings` that is not None.

    A string value is converted to the type of its field.
    """
    from pydantic import TypeAdapter, ValidationError

    values = asdict(defaults)
    overrides = {key: value for key, value in settings.items() if value is not None}
    if unknown_keys := [key for key in overrides if key not in values]:
        options = ", ".join(map(format_option_name, values))
        raise InputError(f"Unknown setting '{unknown_keys[0]}' for this method. Use {options}.")
    # TypeAdapter rejects `config` for a bare dataclass, so validate a list of one.
    list_type: Any = GenericAlias(list, type(defaults))
    try:
        return TypeAdapter(list_type, config={"allow_inf_nan": False}).validate_python(
            [values | overrides]
        )[0]
    except ValidationError as error:
        messages = list_validation_errors(
            error, lambda location: format_option_name(str(location[1]))
        )
        raise InputError("\n".join(messages)) from None


def refuse_given_options(options: Mapping[str, object], reason: str) -> None:
    """Raise `InputError` if any of `options` is set. `reason` ends the message."""
    for name, value in options.items():
        if value is not None and value != () and value != []:
            raise InputError(f"{format_option_name(name)} {reason}.")


def format_option_name(field: str) -> str:
    return "--" + field.replace("_", "-")
