"""Comparison of methods across partitions and seeds, with pooled and single-site baselines."""

import contextlib
import hashlib
import json
import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from pydantic import ValidationError

from lungfed.arrays import Array
from lungfed.data.splitting.hashed_split import require_patients
from lungfed.data.splitting.plan import SplitMode, check_split
from lungfed.data.validation import Problem
from lungfed.errors import InputError
from lungfed.evaluation.comparison import (
    REPORTED_ARRANGEMENTS,
    Comparison,
    compute_majority_accuracy,
    summarise_runs,
)
from lungfed.evaluation.records import RunRecord
from lungfed.evaluation.robustness import run_paired_test
from lungfed.hyperparameters import Setting
from lungfed.models.encoders.runtime import Device
from lungfed.progress import Progress, ignore_progress
from lungfed.reports.comparison import render_comparison
from lungfed.storage import StrPath, require_writable, write_atomically
from lungfed.study import parse_budget
from lungfed.workflows.modalities.base import DatasetLoader
from lungfed.workflows.modalities.options import DataOptions
from lungfed.workflows.modalities.registry import find_data_modality, load_model
from lungfed.workflows.runs.config import RunConfig
from lungfed.workflows.runs.directory import RunDirectory
from lungfed.workflows.runs.preparation import PreparedRun, check_methods
from lungfed.workflows.runs.recording import log_warnings
from lungfed.workflows.simulation.experiment_grid import (
    DEFAULT_EPSILONS,
    Experiment,
    arrange_partitions,
    choose_methods,
    list_experiments,
    parse_method_titles,
    sweep_epsilon,
)
from lungfed.workflows.simulation.partitioned_dataset import PartitionedDataset
from lungfed.workflows.simulation.runner import run_simulation

log = logging.getLogger(__name__)

MAX_EXPERIMENTS_TIMES_SEEDS = 10_000

_JSON_FILE, _REPORT_FILE, _RUNS_DIRECTORY = "comparison.json", "report.html", "runs"


@dataclass(frozen=True)
class ComparisonResult:
    comparison: Comparison
    report: Path
    problems: list[Problem]


def compare(
    data: StrPath,
    out: StrPath,
    *,
    methods: Sequence[str] = (),
    partitions: Sequence[str] = (),
    seeds: Sequence[int] = (),
    epsilons: Sequence[float] = (),
    delta: float | None = None,
    alone: bool = True,
    analyses: bool = True,
    pooled_epochs: int | None = None,
    recipe: str | None = None,
    sites: int | None = None,
    groups: StrPath | None = None,
    target: str | None = None,
    split: SplitMode = "auto",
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
    device: Device = "auto",
    resume: bool = False,
    overwrite: bool = False,
    progress: Progress = ignore_progress,
    **settings: Setting,
) -> ComparisonResult:
    """Simulate each method for each partition and seed, and write all runs and one report.

    `recipe`, `sites`, `delta` and the options from `groups` to `device` are described in `train`,
    but `sites` must not be 1.

    Args:
        data: The labelled data, as for `train`.
        out: The output directory, for `comparison.json`, `report.html` and the runs.
        methods: The methods' names, each with optional settings, as in
            `fedavg:local-epochs=5,head=random`. The default depends on the modality.
        partitions: The partitions, as for `train`. The default is the data's real sites if it names
            them, and otherwise `iid` and `skewed`.
        seeds: The seeds. The default is 0.
        epsilons: The epsilons at which each method is also trained with differential privacy.
        alone: Whether to train a baseline on each single site.
        analyses: Whether to run the additional analyses. Without `epsilons`, the first method is
            trained at epsilon 1, 2, 4 and 8, if it has no neural rounds and the data names its
            patients. Tables are also tested with noisy inputs, fewer patients and a rarer class.
        pooled_epochs: The maximum number of epochs of a network's pooled and single-site baselines.
        resume: Whether to reuse the runs in `out` whose data and settings are unchanged.
        overwrite: Whether to repeat all runs if `out` holds results. `resume` takes precedence.
        progress: A callback that reports the progress of long loops.
        **settings: Hyperparameters, each of which applies to all the methods that have it.

    Returns:
        The comparison, the report's path, and the warnings about the data.

    Raises:
        InputError: For invalid data or options, as in `train`; if `out` holds results and neither
            `resume` nor `overwrite` is set; or if experiments times seeds exceeds 10,000.
        LungfedError: If training fails.
    """
    options, path = DataOptions.from_arguments(locals()), Path(data)
    modality = find_data_modality(path, [title.partition(":")[0].strip() for title in methods])
    methods = methods or modality.comparison_methods
    has_robustness = analyses and modality.has_robustness_analyses
    seeds = list(dict.fromkeys(seeds or [0]))
    check_split(split, seeds)
    if sites == 1:
        raise InputError("A comparison needs three sites or more. It includes a pooled baseline.")
    named_methods = parse_method_titles(methods, modality.name, {"recipe": recipe, **settings})
    method_pairs = choose_methods(named_methods, modality.name, pooled_epochs)
    dp_methods = sweep_epsilon(named_methods, modality.name, epsilons, delta) if epsilons else []
    directory = Path(out)
    require_writable(directory)
    has_results = any(
        (directory / name).exists() for name in (_JSON_FILE, _REPORT_FILE, _RUNS_DIRECTORY)
    )
    if has_results and not (resume or overwrite):
        raise InputError(
            f"{directory} already holds results. Pass --resume to reuse those that still apply, "
            "or --overwrite to repeat all runs."
        )
    configs = [method for method, _ in method_pairs.values()] + [method for _, method in dp_methods]
    with RunConfig(path, modality, configs, options, progress).load_dataset() as loader:
        arrangements = arrange_partitions(loader.examples, partitions, sites)
        experiments = list_experiments(
            method_pairs, arrangements, modality, alone, with_subsamples=has_robustness
        )
        first_method = dict(list(named_methods.items())[:1])
        if analyses and not dp_methods and not experiments[0].method.schedule:
            # The default epsilon sweep is skipped for neural rounds, which are too slow, and for
            # data without patient IDs, for which `require_patients` raises.
            with contextlib.suppress(InputError):
                require_patients(loader.examples)
                dp_methods = sweep_epsilon(first_method, modality.name, DEFAULT_EPSILONS, delta)
        if delta is not None and not dp_methods:
            parse_budget(None, delta)  # Raises the error that --delta needs --epsilon.
        experiments += [
            Experiment(title, method, "private", arrangements[0]) for title, method in dp_methods
        ]
        if len(experiments) * len(seeds) > MAX_EXPERIMENTS_TIMES_SEEDS:
            raise InputError(
                f"Experiments times seeds must not exceed {MAX_EXPERIMENTS_TIMES_SEEDS:,}."
            )
        check_methods(loader, [experiment.method for experiment in experiments] * len(seeds))
        runner = _ExperimentRunner(loader, directory, is_forced=overwrite and not resume)
        for seed in seeds:
            datasets = {
                arrangement.partition: loader.partition_dataset(arrangement, split, seed)
                for arrangement in arrangements
            }
            hashed_dataset = (
                loader.partition_dataset(arrangements[0], "hashed", seed) if dp_methods else None
            )
            for number, experiment in enumerate(experiments, 1):
                tests_noise = has_robustness and experiment.sites is arrangements[0]
                log.info(f"Seed {seed}, {number} of {len(experiments)}. {experiment}")
                dp_dataset = hashed_dataset if experiment.arrangement == "private" else None
                dataset = dp_dataset or datasets[experiment.sites.partition]
                runner.run_experiment(experiment, dataset, seed, tests_noise)
    comparison = _summarise_experiments(
        experiments, seeds, runner.noise_losses, modality.has_robustness_analyses
    )
    files = {
        _JSON_FILE: comparison.model_dump_json(indent=1),
        _REPORT_FILE: render_comparison(comparison, modality.example_noun),
    }
    write_atomically(directory, {name: text.encode() for name, text in files.items()})
    return ComparisonResult(comparison, directory / _REPORT_FILE, list(runner.problems))


@dataclass
class _ExperimentRunner:
    loader: DatasetLoader
    directory: Path
    is_forced: bool  # Whether runs from an earlier call are repeated instead of reused.
    problems: dict[Problem, None] = field(default_factory=dict)
    noise_losses: dict[str, list[Array]] = field(default_factory=dict)
    _completed_names: set[str] = field(default_factory=set)

    def run_experiment(
        self, experiment: Experiment, dataset: PartitionedDataset, seed: int, tests_noise: bool
    ) -> None:
        log_warnings(problem for problem in dataset.problems if problem not in self.problems)
        self.problems |= dict.fromkeys(dataset.problems)
        for run_dataset in experiment.iterate_datasets(dataset, seed):
            run = PreparedRun(self.loader, run_dataset, experiment.method, seed)
            # The name hashes all that determines the result, so a stale run is never reused.
            identity = json.dumps(run.compute_identity(), sort_keys=True)
            digest = hashlib.sha256(identity.encode()).hexdigest()[:12]
            name = f"{_RUNS_DIRECTORY}/{experiment.method.name}-{digest}"
            resume = not self.is_forced or name in self._completed_names
            has_report = experiment.arrangement in REPORTED_ARRANGEMENTS
            directory = RunDirectory(
                self.directory / name, resume, overwrite=True, has_report=has_report
            )
            experiment.runs[name] = _load_finished_record(directory) or _train_run(run, directory)
            self._completed_names.add(name)
            if tests_noise and experiment.arrangement == "federated":
                losses = self.loader.measure_accuracy_drops(
                    load_model(directory.model), dataset, seed
                )
                if losses is not None:
                    self.noise_losses.setdefault(experiment.title, []).append(losses)


def _train_run(run: PreparedRun, directory: RunDirectory) -> RunRecord:
    description = "" if directory.has_report else "A baseline, trained on a part of the data."
    record = run_simulation(run, directory, description).record
    directory.discard_checkpoints()
    return record


def _load_finished_record(directory: RunDirectory) -> RunRecord | None:
    if directory.resume and directory.model.exists():
        with contextlib.suppress(OSError, ValidationError):
            return RunRecord.model_validate_json(directory.metrics.read_bytes())
    return None


def _summarise_experiments(
    experiments: Sequence[Experiment],
    seeds: list[int],
    noise_losses: Mapping[str, list[Array]],
    has_robustness_analyses: bool,
) -> Comparison:
    records = [record for experiment in experiments for record in experiment.runs.values()]
    return Comparison(
        table=has_robustness_analyses,
        seeds=seeds,
        sites=len(experiments[0].sites.names),
        split=max((record.split for record in records), key=lambda split: split.leaked),
        majority_accuracy=fmean(map(compute_majority_accuracy, experiments[0].runs.values())),
        rows=[
            summarise_runs(
                experiment.title,
                experiment.arrangement,
                experiment.partition,
                experiment.fraction,
                experiment.runs,
            )
            for experiment in experiments
            if experiment.runs
        ],
        noise=[run_paired_test(title, losses) for title, losses in noise_losses.items()],
        warnings=list(dict.fromkeys(text for record in records for text in record.warnings)),
    )
