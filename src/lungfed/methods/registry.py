"""The registry of methods. It imports none of them, so that the command line starts quickly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from lungfed.errors import InputError
from lungfed.hyperparameters import (
    TABLE_RECIPE,
    BoostingRecipe,
    FineTuningRecipe,
    Hyperparameters,
    Setting,
)

# The defaults for training with noise, by the hyperparameter class that they override.
type DpDefaults = Mapping[type[Hyperparameters], Mapping[str, Setting]]


@dataclass(frozen=True)
class MethodSpec:
    """One method for one modality.

    Attributes:
        name: The value of `--method`.
        modality: A key of `workflows.modalities.registry.MODALITIES`.
        path: Its `Method` class, as `module:name`.
        defaults: Its hyperparameters. A setting goes to the last of these that has the field.
        dp_path: The class that replaces it with `--epsilon`, if there is one.
        dp_refusal: The error text for `--epsilon` if `dp_path` is None.
        extra_stage_defaults: Set if the DP variant has stages that a format 1 study lacks.
        algorithm_path: For a network, the `Algorithm` that aggregates the sites' updates.
        single_site_name: Another method that serves as its baseline where nothing is aggregated.
        extra: The optional dependency that it needs.
        has_recipes: Whether `--recipe` chooses its defaults.
        reads_image_column: Whether it reads a table's `image` column.
    """

    name: str
    modality: str
    path: str
    defaults: tuple[Hyperparameters, ...] = ()
    dp_path: str | None = None
    dp_refusal: str = "has no variant with differential privacy. Leave out --epsilon."
    extra_stage_defaults: DpDefaults | None = field(default=None, compare=False)
    algorithm_path: str = "lungfed.methods.fedavg:ALGORITHM"
    single_site_name: str | None = None
    extra: str | None = None
    has_recipes: bool = False
    reads_image_column: bool = False


_ATTENTION_RECIPE = replace(TABLE_RECIPE, site_attention=4.0)
_ENSEMBLE_RECIPE = replace(TABLE_RECIPE, members=4, balanced=True)
_LOCAL_STEPS_REFUSAL = (
    "corrects for the many local steps that a site takes without noise. With --epsilon, those "
    "steps have no guarantee. Use --method fedavg."
)


def make_table_network_spec(
    name: str, path: str, *defaults: Hyperparameters, reads_image_column: bool = False
) -> MethodSpec:
    dp_path = "lungfed.methods.dp.tabular:PrivateTableNetwork"
    spec = MethodSpec(name, "table", f"lungfed.methods.{path}", defaults, dp_path, extra="torch")
    return replace(spec, reads_image_column=reads_image_column)


def make_averaging_specs(name: str, has_dp_variant: bool = False) -> list[MethodSpec]:
    """Return the entries, for images and tables, of `ALGORITHM` in the module `methods.<name>`."""
    path = "lungfed.methods.neural.fine_tuning:FineTuning"
    dp_path = "lungfed.methods.dp.fine_tuning:PrivateFineTuning"
    specs = [
        MethodSpec(
            name, "images", path, (FineTuningRecipe(),), dp_path, extra="torch", has_recipes=True
        ),
        make_table_network_spec(name, "neural.table_network:TableNetworkMethod", TABLE_RECIPE),
    ]
    return [
        replace(
            spec,
            algorithm_path=f"lungfed.methods.{name}:ALGORITHM",
            single_site_name="fedavg",
            dp_path=spec.dp_path if has_dp_variant else None,
            dp_refusal=_LOCAL_STEPS_REFUSAL,
        )
        for spec in specs
    ]


# A modality's first method is its default.
METHODS = [
    MethodSpec(
        "one-round",
        "images",
        "lungfed.methods.one_round:OneRound",
        dp_path="lungfed.methods.dp.linear_head:PrivateOneRound",
        extra_stage_defaults={},
    ),
    MethodSpec(
        "mif-gbf",
        "table",
        "lungfed.methods.mif_gbf:MifGbf",
        (BoostingRecipe(),),
        "lungfed.methods.dp.tabular:PrivateMifGbf",
        extra_stage_defaults={BoostingRecipe: {"rounds": 40, "learning_rate": 0.15}},
    ),
    make_table_network_spec("pp-fne", "pp_fne:PpFne", _ENSEMBLE_RECIPE, reads_image_column=True),
    make_table_network_spec("cf-ctn", "cf_ctn:CfCtn", _ATTENTION_RECIPE, reads_image_column=True),
    make_table_network_spec("safam", "safam:Safam", _ATTENTION_RECIPE),
    make_table_network_spec(
        "combined",
        "combined:Combined",
        BoostingRecipe(),
        _ATTENTION_RECIPE,
        reads_image_column=True,
    ),
    make_table_network_spec("logistic", "logistic:Logistic", TABLE_RECIPE),
    *make_averaging_specs("fedavg", has_dp_variant=True),
    *make_averaging_specs("fedprox"),
    *make_averaging_specs("scaffold"),
    *make_averaging_specs("fednova"),
]


def list_methods(modality: str) -> Sequence[MethodSpec]:
    return [spec for spec in METHODS if spec.modality == modality]


def find_method(name: str | None, modality: str) -> MethodSpec:
    """Return the method `name` of `modality`, or its default method if `name` is None."""
    for spec in list_methods(modality):
        if name in (None, spec.name):
            return spec
    raise InputError(f"Unknown method '{name}' for the modality '{modality}'. {describe_methods()}")


def describe_methods() -> str:
    """Return a sentence for each modality that lists its methods."""
    sentences = []
    for modality in dict.fromkeys(spec.modality for spec in METHODS):
        default, *others = (spec.name for spec in list_methods(modality))
        sentences.append(f"For {modality}: {', '.join([f'{default} (the default)', *others])}.")
    return " ".join(sentences)
