"""A method with its hyperparameters and privacy budget, as the user's options give them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from lungfed.errors import InputError
from lungfed.extras import require_extra
from lungfed.hyperparameters import (
    SINGLE_SITE_SETTINGS,
    BoostingRecipe,
    FineTuningRecipe,
    Hyperparameters,
    Schedule,
    Setting,
    TableRecipe,
    apply_settings,
    make_recipe,
    refuse_given_options,
)
from lungfed.methods.registry import DpDefaults, MethodSpec, find_method

if TYPE_CHECKING:
    from lungfed.data.splitting.plan import SplitMode
    from lungfed.study import Budget

_DP_DEFAULTS: DpDefaults = {
    FineTuningRecipe: {"rounds": 5, "patience": 0, "batch_size": 2, "learning_rate": 1e-4},
    TableRecipe: {"rounds": 30, "patience": 0, "learning_rate": 0.04},
    BoostingRecipe: {"rounds": 60, "patience": 0, "learning_rate": 0.35, "depth": 2},
}
_UNUSED_WITH_NOISE = (
    "patience", "optimiser", "keep_moments", "decay", "offset_skew", "proximal", "min_leaf",
    "column_share", "max_steps", "views", "flips", "rotation_degrees", "zoom", "brightness",
)  # fmt: skip
# Values chosen for these settings with noise would not suit the baseline without noise.
_SPECIFIC_TO_NOISE = ("batch_size", "learning_rate", "participation")


@dataclass(frozen=True)
class MethodConfig:
    """Everything that determines how a method trains, apart from the data and the seed.

    Attributes:
        without_noise: With a `budget`, the same method for a single data holder and no noise.
        has_extra_stages: With a `budget`, whether `mif-gbf` starts from an additive model and
            `one-round` estimates feature scales and axes. False for a format 1 study.
    """

    spec: MethodSpec
    hyperparameters: tuple[Hyperparameters, ...]
    budget: Budget | None = None
    without_noise: MethodConfig | None = None
    has_extra_stages: bool = False

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def schedule(self) -> Schedule | None:
        """The hyperparameters of its rounds of neural training, if it has such rounds."""
        return self.find_hyperparameters(Schedule)

    @property
    def settings(self) -> dict[str, Setting]:
        """Every hyperparameter by name. If two groups have the same name, the later one wins."""
        return {
            key: value for group in self.hyperparameters for key, value in asdict(group).items()
        }

    def find_hyperparameters[H: Hyperparameters](self, group_type: type[H]) -> H | None:
        return next(
            (group for group in self.hyperparameters if isinstance(group, group_type)), None
        )

    def get_hyperparameters[H: Hyperparameters](self, group_type: type[H]) -> H:
        group = self.find_hyperparameters(group_type)
        assert group, f"{self.name} has no {group_type.__name__}."
        return group

    def resolve_split_mode(self, requested: SplitMode) -> SplitMode:
        if self.budget and requested not in ("auto", "hashed"):
            raise InputError(
                f"--split {requested} lets one patient move others, and so has no guarantee with "
                "--epsilon. Leave it out: patients are then split by a hash of their IDs."
            )
        return "hashed" if self.budget else requested


def configure_method(
    name: str | None,
    modality: str,
    settings: Mapping[str, Setting],
    budget: Budget | None = None,
    is_single_site: bool = False,
    allows_extra_stages: bool = True,
) -> MethodConfig:
    """Validate a user's choice of method. A setting of None keeps its default.

    Raises:
        InputError: For an unknown method or setting, or one that has no guarantee with `budget`.
    """
    spec = find_method(name, modality)
    settings = {key: value for key, value in settings.items() if value is not None}
    groups = _apply_settings(spec, settings, is_single_site)
    if not budget:
        return MethodConfig(spec, groups)
    if not spec.dp_path:
        raise InputError(f"{spec.name} {spec.dp_refusal}")
    for group in groups:
        group.require_dp_support()
    unused = {key: settings.get(key) for key in _UNUSED_WITH_NOISE}
    refuse_given_options(
        unused, "has no effect with --epsilon, where all patients take each step together"
    )

    stage_defaults = spec.extra_stage_defaults if allows_extra_stages else None

    def apply_dp_defaults(group: Hyperparameters) -> Hyperparameters:
        defaults = {
            **_DP_DEFAULTS.get(type(group), {}),
            **(stage_defaults or {}).get(type(group), {}),
        }
        explicit_settings = set(settings)
        if group is not groups[-1]:
            # The last group takes the names that it has. A format 1 study ignored all others.
            explicit_settings -= set(vars(groups[-1]) if allows_extra_stages else settings)
        return apply_settings(
            group, {key: value for key, value in defaults.items() if key not in explicit_settings}
        )

    baseline = {key: value for key, value in settings.items() if key not in _SPECIFIC_TO_NOISE}
    without_noise = MethodConfig(spec, _apply_settings(spec, baseline, is_single_site=True))
    private_groups = tuple(map(apply_dp_defaults, groups))
    return MethodConfig(spec, private_groups, budget, without_noise, stage_defaults is not None)


def _apply_settings(
    spec: MethodSpec, settings: Mapping[str, Setting], is_single_site: bool
) -> tuple[Hyperparameters, ...]:
    if spec.extra:
        require_extra(spec.extra, f"The method {spec.name}")
    if not spec.defaults:
        advice = "It is for methods that fine-tune, as --method fedavg does"
        refuse_given_options(settings, f"is not a setting of {spec.name}. {advice}")
        return ()
    remaining = dict(settings)
    if spec.has_recipes:
        return (
            make_recipe(str(remaining.pop("recipe", "") or "default"), remaining, is_single_site),
        )
    *earlier_groups, last_group = spec.defaults
    groups = []
    for group in earlier_groups:
        keys = remaining.keys() & vars(group).keys() - vars(last_group).keys()
        groups.append(apply_settings(group, {key: remaining.pop(key) for key in keys}))
    if is_single_site and isinstance(last_group, Schedule):
        last_group = apply_settings(last_group, SINGLE_SITE_SETTINGS)
    return (*groups, apply_settings(last_group, remaining))
