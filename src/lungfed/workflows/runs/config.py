"""A run's configuration, and the selection of the examples that a study's site may use."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lungfed.data.manifest import Example
from lungfed.data.splitting.partition import Partition
from lungfed.data.splitting.sites import SiteArrangement, arrange_sites
from lungfed.data.validation import Problem, make_warnings
from lungfed.errors import InputError
from lungfed.methods.config import MethodConfig
from lungfed.progress import Progress, ignore_progress
from lungfed.study import Study, normalise_name
from lungfed.workflows.modalities.base import DatasetLoader, Modality
from lungfed.workflows.modalities.options import DataOptions

log = logging.getLogger(__name__)

FILLED_ID_PREFIX = "\0"  # No ID that is read from a file starts with this.


@dataclass(frozen=True)
class RunConfig:
    """Everything that a workflow decides before it reads the data at `path`.

    Attributes:
        methods: All the methods that will run on the data. The first is the run's main method.
        study: The study, if any. It sets the classes, the sites and most options.
        site_name: The name of the site, if the data belongs to one site of `study`.
        partition: How examples are assigned to sites, in the syntax of `--partition`.
        site_count: The number of sites to simulate if there is no `study`.
        fills_patient_ids: Whether each example without a patient ID counts as a separate patient.
    """

    path: Path
    modality: Modality
    methods: Sequence[MethodConfig]
    options: DataOptions
    progress: Progress = ignore_progress
    study: Study | None = None
    site_name: str | None = None
    partition: str | None = None
    site_count: int | None = None
    fills_patient_ids: bool = False

    @property
    def has_budget(self) -> bool:
        return any(method.budget for method in self.methods)

    def load_dataset(self) -> DatasetLoader:
        return self.modality.load_dataset(self)

    def select_site_examples(self, examples: Sequence[Example]) -> list[int]:
        """Return the indices of `examples`, except those that name another site of the study."""
        site_names = self.study.sites if self.study and self.site_name else ()
        other_keys = {normalise_name(name) for name in site_names if name != self.site_name}
        data_sites = {example.site for example in examples}
        other_sites = {name for name in data_sites if name and normalise_name(name) in other_keys}
        indices = [i for i, example in enumerate(examples) if example.site not in other_sites]
        if not indices:
            raise InputError("The data has no labelled example for this site.")
        if other_sites:
            excluded_count = len(examples) - len(indices)
            log.info(f"Excluding {excluded_count:,} rows that name other sites of the study.")
        return indices

    def fill_patient_ids(self, examples: list[Any]) -> list[Any]:
        """If `fills_patient_ids`, give a unique ID to each of `examples` without `groups`."""
        return [
            replace(example, groups=(f"{FILLED_ID_PREFIX}{index}",))
            if self.fills_patient_ids and not example.groups
            else example
            for index, example in enumerate(examples)
        ]

    def uses_real_sites(self, examples: Sequence[Example]) -> bool:
        """Return whether a study is simulated on the sites that the data's `site` column names."""
        if not self.study or self.site_name or self.partition not in (None, "site"):
            return False
        return _has_study_sites(examples, self.study)

    def arrange_sites(self, examples: Sequence[Example]) -> SiteArrangement:
        if self.site_name:
            return SiteArrangement(Partition("iid"), [self.site_name], [], is_whole_study=False)
        if self.study:
            return _arrange_study_sites(examples, self.study, self.partition)
        return arrange_sites(examples, self.partition, self.site_count)


def _has_study_sites(examples: Sequence[Example], study: Study) -> bool:
    site_keys = {normalise_name(name or "") for name in {example.site for example in examples}}
    return site_keys == set(map(normalise_name, study.sites))


def _arrange_study_sites(
    examples: Sequence[Example], study: Study, partition: str | None
) -> SiteArrangement:
    """Return the study's sites: by default real if the `site` column names exactly those."""
    has_real_sites = _has_study_sites(examples, study)
    parsed = Partition.parse_text(partition or ("site" if has_real_sites else "iid"))
    if parsed.kind == "site" and not has_real_sites:
        raise InputError(
            "--partition site needs a `site` column that names exactly the study's sites."
        )
    if parsed.kind != "site":
        warning = Problem("warning", "Sites are simulated; the `site` column is not used.")
        return SiteArrangement(
            parsed, list(study.roster), [warning] * any(example.site for example in examples)
        )
    group_sites = {(group, example.site) for example in examples for group in example.groups}
    site_counts = Counter(group for group, _ in group_sites)
    message = "Patients at two sites can be trained on at one and tested on at the other"
    shared_groups = sorted(group for group, count in site_counts.items() if count > 1)
    return SiteArrangement(parsed, list(study.roster), make_warnings(message, shared_groups))
