"""The experiments of a comparison: its methods, with their baselines and variants."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lungfed.data.manifest import Example
from lungfed.data.splitting.sites import SiteArrangement, arrange_sites
from lungfed.evaluation.comparison import Arrangement, describe_arrangement
from lungfed.evaluation.records import RunRecord
from lungfed.hyperparameters import Setting
from lungfed.methods.config import MethodConfig, configure_method
from lungfed.study import parse_budget
from lungfed.workflows.modalities.base import Modality
from lungfed.workflows.simulation.partitioned_dataset import PartitionedDataset

DEFAULT_EPSILONS = (1, 2, 4, 8)

# Settings that affect only federated training. Methods that differ only in these share a baseline.
_FEDERATED_SETTINGS = ("local_epochs", "participation", "proximal", "site_attention")
# The fractions of training patients that the robustness analyses keep: of all classes for `fewer`,
# and of the most severe class for `rarer`.
_SUBSAMPLE_FRACTIONS: dict[Arrangement, tuple[float, ...]] = {
    "fewer": (0.5, 0.25),
    "rarer": (0.5, 0.2),
}

NamedMethods = Mapping[str, tuple[str, dict[str, Setting]]]


@dataclass
class Experiment:
    """One row of the comparison, and its completed runs by directory name."""

    title: str
    method: MethodConfig
    arrangement: Arrangement
    sites: SiteArrangement
    fraction: float = 1.0
    runs: dict[str, RunRecord] = field(default_factory=dict)

    @property
    def partition(self) -> str | None:
        return None if self.arrangement == "pooled" else str(self.sites.partition)

    def __str__(self) -> str:
        arrangement = describe_arrangement(
            self.arrangement, self.partition, self.fraction, self.method.budget
        )
        return f"{self.title}: {arrangement}"

    def iterate_datasets(
        self, dataset: PartitionedDataset, seed: int
    ) -> Iterator[PartitionedDataset]:
        """Return the dataset of each run of this experiment, except those without training data."""
        match self.arrangement:
            case "alone":
                datasets = [dataset.isolate_site(name) for name in dataset.site_masks]
            case "fewer" | "rarer":
                last_label = dataset.all_examples.class_count - 1
                rare_label = last_label if self.arrangement == "rarer" else None
                datasets = [dataset.subsample_groups(self.fraction, seed, rare_label)]
            case _:
                datasets = [dataset.pool_sites() if self.arrangement == "pooled" else dataset]
        return (dataset for dataset in datasets if dataset.training_examples)


def parse_method_titles(
    titles: Sequence[str], modality: str, shared_settings: Mapping[str, Setting]
) -> dict[str, tuple[str, dict[str, Setting]]]:
    """Return each method's name and settings by its title, such as `fedavg:local-epochs=5`.

    Each of `shared_settings` goes to the methods that have it. A setting that no method has goes
    to all of them, so that `configure_method` reports it.
    """
    names = [title.partition(":")[0].strip() for title in titles]
    defaults = [configure_method(name, modality, {}) for name in names]
    method_keys = [
        {*method.settings, *(["recipe"] if method.spec.has_recipes else [])} for method in defaults
    ]
    unknown_keys, named_methods = set(shared_settings).difference(*method_keys), {}
    for title, name, keys in zip(titles, names, method_keys, strict=True):
        settings = {
            key: value for key, value in shared_settings.items() if key in keys | unknown_keys
        }
        for pair in filter(str.strip, title.partition(":")[2].split(",")):
            key, _, value = pair.partition("=")
            settings[key.strip().replace("-", "_")] = value.strip()
        named_methods[title] = name, settings
    return named_methods


def choose_methods(
    named_methods: NamedMethods, modality: str, pooled_epochs: int | None
) -> dict[str, tuple[MethodConfig, MethodConfig]]:
    """Return, by title, each method and its baseline for pooled data or a single site."""
    method_pairs = {}
    for title, (name, settings) in named_methods.items():
        baseline = method = configure_method(name, modality, settings)
        if method.schedule:
            overrides = {
                key: value for key, value in settings.items() if key not in _FEDERATED_SETTINGS
            }
            overrides |= {} if pooled_epochs is None else {"rounds": pooled_epochs}
            baseline = configure_method(
                method.spec.single_site_name or name, modality, overrides, is_single_site=True
            )
        method_pairs[title] = method, baseline
    return method_pairs


def sweep_epsilon(
    named_methods: NamedMethods, modality: str, epsilons: Sequence[float], delta: float | None
) -> list[tuple[str, MethodConfig]]:
    """Return each method's title and configuration at each of `epsilons`, and without noise."""
    budgets = [*(parse_budget(epsilon, delta) for epsilon in sorted(set(epsilons))), None]
    return [
        (title, configure_method(name, modality, settings, budget=budget))
        for title, (name, settings) in named_methods.items()
        for budget in budgets
    ]


def arrange_partitions(
    examples: Sequence[Example], partitions: Sequence[str], site_count: int | None
) -> list[SiteArrangement]:
    """Return the sites of each of `partitions`: by default real sites, or `iid` and `skewed`."""
    arrangements = [arrange_sites(examples, name, site_count) for name in partitions]
    if not partitions:
        arrangements.append(arrange_sites(examples, None, site_count))
        if arrangements[0].partition.kind != "site":
            arrangements.append(arrange_sites(examples, "skewed", site_count))
    return list({sites.partition: sites for sites in arrangements}.values())


def list_experiments(
    method_pairs: Mapping[str, tuple[MethodConfig, MethodConfig]],
    arrangements: Sequence[SiteArrangement],
    modality: Modality,
    with_single_sites: bool,
    with_subsamples: bool,
) -> list[Experiment]:
    experiments: list[Experiment] = []
    for baseline in dict.fromkeys(baseline for _, baseline in method_pairs.values()):
        methods = {title: pair[0] for title, pair in method_pairs.items() if pair[1] == baseline}
        first_title = next(iter(methods))
        has_single_sites = with_single_sites and (
            not experiments or modality.compares_all_methods_per_site
        )
        experiments.append(Experiment(first_title, baseline, "pooled", arrangements[0]))
        for sites in arrangements:
            experiments += [
                Experiment(title, method, "federated", sites) for title, method in methods.items()
            ]
            if has_single_sites:
                experiments.append(Experiment(first_title, baseline, "alone", sites))
    return experiments + [
        Experiment(title, method, arrangement, arrangements[0], fraction)
        for title, (method, _) in method_pairs.items()
        for arrangement, fractions in _SUBSAMPLE_FRACTIONS.items()
        for fraction in fractions
        if with_subsamples
    ]
