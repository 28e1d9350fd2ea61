"""The end of a run: building its record and writing its files."""

import hashlib
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from lungfed.data.manifest import SPLIT_NAMES
from lungfed.data.validation import Problem
from lungfed.evaluation.records import Release, RunRecord, SiteRecord, TrafficRecord
from lungfed.evaluation.small_cells import coarsen_curves
from lungfed.federation.step import Traffic
from lungfed.methods.base import Method, TrainingResult
from lungfed.models.base import Model
from lungfed.workflows.modalities.registry import load_model
from lungfed.workflows.runs.directory import RunDirectory

log = logging.getLogger(__name__)

_CHANGING_ROSTER_WARNING = (
    "Only some sites trained in each round. Totals over different sites can expose the updates of "
    "the site that differs."
)
_LARGE_DELTA_WARNING = "Delta exceeds 1 / the number of patients. A lower delta is usual."


@dataclass(frozen=True)
class Run:
    folder: RunDirectory
    model: Model
    record: RunRecord
    problems: list[Problem]


def log_warnings(problems: Iterable[Problem]) -> None:
    """Log `problems` at once, since some, such as a column that leaks the target, waste the run."""
    for problem in problems:
        log.warning(problem.format_message(max_details=10))


def record_run(
    method: Method,
    result: TrainingResult,
    sites: list[SiteRecord],
    traffic: Traffic,
    data_problems: Sequence[Problem],
    **record_fields: Any,
) -> tuple[RunRecord, list[Problem]]:
    """Return the run's record, and `data_problems` followed by the problems of training.

    `record_fields` are further fields of `RunRecord`, and must include `test`.
    """
    model, rounds, fault = result.model, result.history, result.fault
    has_partial_rounds = any(round_record.sites < len(sites) for round_record in rounds[1:])
    if fault and model.provenance.tuning:
        fault += f" The model is that of round {model.provenance.tuning.kept_round}."
    privacy = model.provenance.privacy
    is_delta_large = privacy and privacy.delta * model.provenance.training_examples > 1
    messages = (
        has_partial_rounds and not privacy and _CHANGING_ROSTER_WARNING,
        is_delta_large and _LARGE_DELTA_WARNING,
        fault,
    )
    training_problems = [Problem("warning", text) for text in messages if text]
    log_warnings(training_problems)
    problems = [*data_problems, *training_problems]
    record_fields["test"] = coarsen_curves(record_fields["test"])
    record = RunRecord(
        rounds=rounds,
        sites=sites,
        training_seconds=result.seconds,
        fault=fault,
        model_sha256=hashlib.sha256(result.file_content).hexdigest(),
        provenance=model.provenance,
        labels=model.labels,
        traffic=TrafficRecord(
            sums=traffic.sums,
            exchanges=traffic.exchanges,
            bytes_sent=traffic.sent.total(),
            bytes_received=traffic.received.total(),
        ),
        privacy=privacy,
        releases=_list_releases(method),
        warnings=[problem.message for problem in problems],
        **record_fields,
    )
    return record, problems


def _list_releases(method: Method) -> tuple[Release, ...]:
    return tuple(
        Release(
            step=step.id,
            words=step.disclosure,
            part=SPLIT_NAMES[allocation.split],
            share=allocation.fraction,
            sums=allocation.sum_count,
            deviation=allocation.compute_deviation(method.budget),
        )
        for step in method.list_steps()
        if (allocation := step.allocation)
    )


def finish_run(
    directory: RunDirectory, result: TrainingResult, record: RunRecord, problems: list[Problem]
) -> Run:
    directory.write_results(result, record)
    return Run(directory, load_model(directory.model), record, problems)
