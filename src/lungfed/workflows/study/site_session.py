"""One site's data in a study: a preview of what it would send, and its single-site baseline."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from lungfed.arrays import Arrays
from lungfed.errors import InputError, LungfedError
from lungfed.evaluation import split_statistics
from lungfed.evaluation.metrics import Metrics
from lungfed.evaluation.steps import compute_local_metrics, predict_test_outcomes
from lungfed.federation.dp_mechanism import GaussianMechanism
from lungfed.federation.in_process import LocalFederation
from lungfed.federation.step import Step, Terms
from lungfed.hyperparameters import apply_settings
from lungfed.methods.base import Method, RunContext
from lungfed.methods.config import MethodConfig
from lungfed.models.base import Model
from lungfed.privacy.dp.ledger import Account, Ledger
from lungfed.progress import Progress
from lungfed.storage import StrPath
from lungfed.study import Study
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.runs.preparation import prepare_run
from lungfed.workflows.study.validation import configure_study_run


@dataclass(frozen=True)
class Disclosure:
    step: Step
    terms: Terms  # The step's first terms, before masking. Empty if the preview did not reach it.


class SiteSession(ExitStack):
    def __init__(
        self, study: Study, name: str, data: StrPath, options: DataOptions, progress: Progress
    ) -> None:
        super().__init__()
        self.study, self.name, self._progress = study, name, progress
        config = configure_study_run(study, data, options, progress=progress, site_name=name)
        with ExitStack() as stack:
            self._run = stack.enter_context(prepare_run(config, study.split, study.seed))
            self.dataset, self._method_config = self._run.dataset, self._run.method_config
            patient_count = self.dataset.count_training_groups(name)
            if patient_count < study.privacy.min_patients:
                raise InputError(
                    f"This site has {patient_count:,} patients or groups to train on, and the "
                    f"study's minimum is {study.privacy.min_patients:,}. It will send nothing."
                )
            self.push(stack.pop_all())

    @property
    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.dataset.plan.labels, minlength=len(self.study.labels)).tolist()
        return {label.name: count for label, count in zip(self.study.labels, counts, strict=True)}

    @contextmanager
    def prepare_site(
        self, checkpoint_directory: Path, config: MethodConfig | None = None
    ) -> Iterator[tuple[Method, Any]]:
        """Yield the method of `config` (by default the study's), and the dataset for its steps."""
        run = replace(self._run, method_config=config or self._method_config)
        method, site_number = run.create_method(), self.study.roster.index(self.name) + 1
        with run.prepare_sites(method, checkpoint_directory, site_number) as datasets:
            yield method, datasets[self.name]

    def list_steps(self, method: Method) -> list[Step]:
        if method.config.budget:
            return [*method.list_steps()]
        return [split_statistics.bind_split_step(self.dataset.plan.summary), *method.list_steps()]

    def make_account(self, ledger: Ledger) -> Account:
        study, budget = self.study, self._method_config.budget
        patient_ids = () if budget else self._run.loader.list_patient_ids()
        return Account(
            ledger, budget, study.hash, self.name, study.name, self.dataset.digest, patient_ids
        )

    def preview_disclosures(self) -> list[Disclosure]:
        """Return each step's first terms, from a local run of one round. Nothing is sent."""
        hyperparameters = tuple(
            apply_settings(group, {"rounds": 1}) if "rounds" in vars(group) else group
            for group in self._method_config.hyperparameters
        )
        config = replace(self._method_config, hyperparameters=hyperparameters)
        with self._prepare_temporary_run(config) as (method, dataset):
            recorder, steps = _RecordingFederation(dataset), self.list_steps(method)
            if budget := method.config.budget:
                recorder.mechanism = GaussianMechanism(steps, Account(Ledger(), budget))
            else:
                recorder.sum(steps[0], {})
            with suppress(LungfedError):
                context = RunContext(study=self.study.hash, progress=self._progress)
                model = method.fit_model(recorder, context).model
                if self.dataset.plan.summary.examples["test"]:
                    method.test_model(recorder, model)
        steps = self.list_steps(self._run.create_method())
        return [
            Disclosure(step, recorder.first_terms.get(step.id, {}))
            for step in steps
            if step.disclosure
        ]

    def score_local_model(self) -> Metrics | None:
        """Train and test on only this site's data, without noise. Return None if training fails."""
        config = self._method_config.without_noise or self._method_config
        with self._prepare_temporary_run(config) as (method, dataset), suppress(LungfedError):
            context = RunContext(progress=self._progress)
            model = method.fit_model(LocalFederation(dataset), context).model
            return score_model(dataset, model)
        return None

    @contextmanager
    def _prepare_temporary_run(self, config: MethodConfig) -> Iterator[tuple[Method, Any]]:
        with (
            tempfile.TemporaryDirectory() as temp_directory,
            self.prepare_site(Path(temp_directory), config) as prepared,
        ):
            yield prepared


def score_model(dataset: Any, model: Model) -> Metrics | None:
    """Return the metrics on a site's test examples, if it has any."""
    outcomes = predict_test_outcomes(dataset, model.classifier)
    return compute_local_metrics(outcomes, model.class_names) if len(outcomes.labels) else None


@dataclass
class _RecordingFederation(LocalFederation):
    first_terms: dict[str, Terms] = field(default_factory=dict)

    def compute_terms(self, step: Step, message: Arrays) -> Terms:
        terms = super().compute_terms(step, message)
        self.first_terms.setdefault(step.id, terms)
        return terms
