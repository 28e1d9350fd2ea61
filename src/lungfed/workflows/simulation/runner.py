"""One run, with all its sites simulated on this machine."""

import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lungfed.data.splitting.hashed_split import get_privacy_unit
from lungfed.errors import InputError
from lungfed.evaluation.counts import Outcomes
from lungfed.evaluation.membership_inference import audit_membership
from lungfed.evaluation.metrics import Metrics, add_ordinal_metrics
from lungfed.evaluation.records import OutsideEpsilon, Score
from lungfed.evaluation.small_cells import coarsen_curves
from lungfed.evaluation.steps import compute_local_metrics, predict_test_outcomes
from lungfed.federation.in_process import LocalFederation, create_federation
from lungfed.federation.step import Federation
from lungfed.methods.base import Method, RunContext
from lungfed.models.base import Model, Predictor
from lungfed.privacy.dp.ledger import Account, Ledger
from lungfed.study import MIN_SITES, Guarantee, Study
from lungfed.workflows.runs.directory import RunDirectory
from lungfed.workflows.runs.preparation import PreparedRun
from lungfed.workflows.runs.recording import Run, finish_run, record_run
from lungfed.workflows.simulation.baselines import (
    add_baselines,
    build_site_records,
    suppress_small_sites,
)


def run_simulation(
    run: PreparedRun, directory: RunDirectory, description: str = "", has_baselines: bool = False
) -> Run:
    """Train and test the method of `run`, and write the results to `directory`.

    With `has_baselines`, the model gets a membership inference audit. If its method has no neural
    rounds, the model is also compared with the single-site models and the pooled model.
    """
    config, dataset, method = run.method_config, run.dataset, run.create_method()
    study, progress = run.loader.config.study, run.loader.config.progress
    if config.budget and directory.model.exists() and not directory.overwrite:
        raise InputError(
            f"{directory.path} holds a finished run, which a run with --epsilon cannot extend."
        )
    if config.schedule:
        directory = directory.claim_checkpoints(
            run.compute_identity(), partial(run.loader.migrate_identity, dataset)
        )
    context = directory.create_context(
        progress,
        description=description,
        split=dataset.plan.summary.kind,
        training_examples=dataset.training_examples,
        study=study.hash if study else None,
        privacy=_describe_guarantee(run, method),
    )
    with run.prepare_sites(method, directory.checkpoints) as datasets, ExitStack() as stack:
        federation = _federate_sites(datasets, method, study, directory, stack)
        result = method.fit_model(federation, context)
        fields, classifier = method.test_model(federation, result.model), result.model.classifier
        sites = build_site_records(datasets, classifier, method.class_names, federation.traffic)
        fields["audit"] = audit_membership(datasets, classifier) if has_baselines else []
        exact_test = (
            coarsen_curves(_compute_exact_metrics(datasets, result.model))
            if config.budget
            else None
        )
    baseline_run, pooled = replace(run, method_config=config.without_noise or config), None
    if exact_test:
        pooled, baseline_fields = _train_pooled(baseline_run) if has_baselines else (None, {})
        fields["outside_epsilon"] = OutsideEpsilon(test=exact_test, **baseline_fields)
    fields |= {"partition": dataset.partition, "split": dataset.plan.summary}
    record, problems = record_run(
        method, result, sites, federation.traffic, dataset.problems, **fields
    )

    def fit_locally(examples: Any) -> Predictor:
        if pooled and examples is dataset.all_examples:
            return pooled
        baseline_method = baseline_run.create_method()
        return baseline_method.fit_model(LocalFederation(examples), RunContext()).model.classifier

    if has_baselines and not config.schedule and not (config.budget and len(sites) == 1):
        record = add_baselines(record, classifier, dataset, fit_locally, progress)
    if dataset.partition == "site":
        record = suppress_small_sites(record, dataset.by_site)
    finished_run = finish_run(directory, result, record, problems)
    if config.budget:
        directory.discard_checkpoints()  # They include the ledger, with each site's noisy terms.
    return finished_run


def _federate_sites(
    datasets: Mapping[str, Any],
    method: Method,
    study: Study | None,
    directory: RunDirectory,
    stack: ExitStack,
) -> Federation:
    schedule, budget = method.config.schedule, method.config.budget
    has_changing_roster = bool(
        (schedule and schedule.participation < 1) or (study and study.privacy.changing_roster)
    )
    min_sites, open_account = study.privacy.min_sites if study else MIN_SITES, None
    if budget:
        # A resumable run stores its ledger, so that on resuming it reuses the same noisy answers
        # and spends no further budget.
        ledger_path = directory.ledger if directory.is_claimed else None
        ledger = stack.enter_context(closing(Ledger(ledger_path)))
        open_account = partial(Account, ledger, budget, "")
    return create_federation(
        datasets, method.list_steps(), has_changing_roster, min_sites, open_account
    )


def _describe_guarantee(run: PreparedRun, method: Method) -> Guarantee | None:
    if not method.config.budget:
        return None
    inferred = () if run.loader.config.study else method.inputs.inferred_properties
    fields = {"unit": get_privacy_unit(run.loader.examples), "inferred": inferred}
    return Guarantee.model_validate(method.budget.model_dump() | fields)


def _compute_exact_metrics(datasets: Mapping[str, Any], model: Model) -> Metrics:
    outcomes = [predict_test_outcomes(dataset, model.classifier) for dataset in datasets.values()]
    metrics = compute_local_metrics(Outcomes.concatenate(outcomes), model.class_names)
    return add_ordinal_metrics(metrics) if model.has_ordered_classes else metrics


def _train_pooled(run: PreparedRun) -> tuple[Predictor, dict[str, Any]]:
    """Return the pooled model's classifier, and its score and audit as `OutsideEpsilon` fields."""
    method, pooled_run = run.create_method(), replace(run, dataset=run.dataset.pool_sites())
    with (
        tempfile.TemporaryDirectory() as temp_directory,
        pooled_run.prepare_sites(method, Path(temp_directory)) as datasets,
    ):
        context = RunContext(progress=run.loader.config.progress)
        model = method.fit_model(LocalFederation(*datasets.values()), context).model
        return model.classifier, {
            "without_noise": Score.from_metrics(_compute_exact_metrics(datasets, model)),
            "audit_without_noise": audit_membership(datasets, model.classifier),
        }
