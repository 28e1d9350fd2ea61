"""The coordinator's loop for neural training: train, validate, keep the best, checkpoint."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lungfed.arrays import Arrays
from lungfed.errors import InputError, LungfedError, OutOfRangeError
from lungfed.evaluation.counts import FRACTION_UNIT
from lungfed.evaluation.records import RoundRecord, find_best_round
from lungfed.federation.checkpoints import Checkpoint
from lungfed.federation.step import Federation, SiteSample, Step, Traffic
from lungfed.hyperparameters import Schedule
from lungfed.methods.base import RunContext
from lungfed.methods.events import RoundCompleted, TrainingResumed
from lungfed.methods.neural.local_training import validate_network
from lungfed.methods.round_timer import RoundTimer

COORDINATOR_ONLY_PREFIX = "coordinator."  # State entries with this prefix are not sent to sites.
# A round repeated after a crash can have different weights, because of different sites or GPU
# rounding, and so counts as a new request.
_MAX_REPEATED_ROUNDS = 2


@dataclass(frozen=True)
class Algorithm:
    """How sites update a network in a round, and how the coordinator aggregates their updates.

    Attributes:
        update_step: The site's step. Its message is the state, the `round`, the training `counts`
            by class, and the last validation `loss` with the index of its `temperature`.
        apply_aggregate: Maps the state and the step's totals to the next state.
        auxiliary_names: Entries of the state that sites need to train, but that are not the model.
    """

    update_step: Step
    apply_aggregate: Callable[[Arrays, Arrays], Arrays]
    auxiliary_names: tuple[str, ...] = ()

    def list_steps(self, schedule: Schedule) -> list[Step]:
        round_count = schedule.rounds + _MAX_REPEATED_ROUNDS
        return [
            validate_network.with_limits(round_count + 1),
            self.update_step.with_limits(round_count),
        ]


@dataclass(frozen=True)
class RoundLoopConfig[Settings: Schedule = Any]:
    """The configuration of `run_rounds`."""

    schedule: Settings
    seed: int
    context: RunContext
    min_notable_seconds: float = 0  # Shorter rounds are not logged.
    has_validation: bool = True  # If False, the last round is kept.
    before_round: Callable[[Arrays], object] = lambda message: None


@dataclass(frozen=True)
class RoundLoopState:
    """The coordinator's complete state after a round, which is what a checkpoint stores."""

    state: Arrays
    best: Arrays  # The network's entries of `state` after the best round.
    history: tuple[RoundRecord, ...]  # Starts at round 0, which is before any training.
    fault: str | None = None  # The error that stopped training early.

    def require_progress(self) -> None:
        """Raise `LungfedError` if a fault left only the initial weights. For untrained networks."""
        if self.fault and not find_best_round(self.history):
            raise LungfedError(f"{self.fault} Try a lower --learning-rate, with --overwrite.")


def run_rounds(
    federation: Federation,
    algorithm: Algorithm,
    initialise_state: Callable[[], Arrays],
    config: RoundLoopConfig,
) -> RoundLoopState:
    """Run the rounds from the checkpoint if there is one, otherwise from `initialise_state()`."""
    schedule, training = config.schedule, _load_checkpoint(config.context, federation)
    if training and len(training.history) > schedule.rounds + 1:
        raise InputError(f"The run to resume is already past round {schedule.rounds}.")
    while not (training and _is_finished(training.history, schedule)):
        try:
            training = _run_round(training, federation, algorithm, initialise_state, config)
        except OutOfRangeError as error:
            if not training:
                raise
            fault = f"Training stopped in round {len(training.history)}. {error}"
            training = replace(training, fault=fault)
            break
        if config.context.checkpoint:
            _save_checkpoint(config.context.checkpoint, training, federation.traffic)
        history = training.history
        is_notable = history[-1].seconds >= config.min_notable_seconds
        is_last = _is_finished(history, schedule)
        config.context.emit_event(RoundCompleted(history, schedule.rounds, is_last, is_notable))
    federation.end_rounds()
    return training


def _run_round(
    previous: RoundLoopState | None,
    federation: Federation,
    algorithm: Algorithm,
    initialise_state: Callable[[], Arrays],
    config: RoundLoopConfig,
) -> RoundLoopState:
    timer = RoundTimer(federation.traffic)
    history, site_count, training_loss = previous.history if previous else (), 0, None
    state, number = previous.state if previous else initialise_state(), len(history)
    if previous:
        sample = SiteSample(config.schedule.participation, (config.seed, 2, number))
        message = _select_site_state(state) | {"round": np.array(number)}
        config.before_round(message)
        totals = federation.sum(algorithm.update_step, message, sample)
        site_count = int(totals["sites"])
        if totals.get("share", 1) > 0:  # A sample of small sites may have no training example.
            state = algorithm.apply_aggregate(state, totals)
            training_loss = float(totals["loss"] / totals["share"]) if "loss" in totals else None
    model = _select_site_state(state, algorithm.auxiliary_names)
    scores = {}
    if config.has_validation:
        totals = federation.sum(validate_network, model, SiteSample() if previous else None)
        example_count, temperature_index = int(totals["examples"]), totals["losses"].argmin()
        loss = totals["losses"][temperature_index] * FRACTION_UNIT / max(1, example_count)
        # Keep the counts of round 0, which include every site, so that no later fraction exceeds 1.
        counts = state.get("counts", totals["counts"])
        state = {**state, "counts": counts, "loss": np.array(loss)}
        state |= {"temperature": np.array(temperature_index)}
        if example_count:
            scores = {"loss": loss, "accuracy": int(totals["correct"]) / example_count}
    record = timer.record_round(number, sites=site_count, training_loss=training_loss, **scores)
    history = (*history, record)
    best = previous.best if previous and find_best_round(history) < number else model
    return RoundLoopState(state, best, history)


def _select_site_state(state: Arrays, excluded_names: tuple[str, ...] = ()) -> dict[str, Any]:
    names = (name for name in state if not name.startswith(COORDINATOR_ONLY_PREFIX))
    return {name: state[name] for name in names if name not in excluded_names}


def _is_finished(history: tuple[RoundRecord, ...], schedule: Schedule) -> bool:
    round_count = len(history) - 1
    return round_count == schedule.rounds or (
        0 < schedule.patience <= round_count - find_best_round(history)
    )


def _save_checkpoint(checkpoint: Checkpoint, training: RoundLoopState, traffic: Traffic) -> None:
    sections = {"state": training.state, "best": training.best}
    arrays = {f"{key}.{name}": array for key in sections for name, array in sections[key].items()}
    history = [record.model_dump() for record in training.history]
    checkpoint.save(arrays, {"history": history, "traffic": vars(traffic)})


def _load_checkpoint(context: RunContext, federation: Federation) -> RoundLoopState | None:
    saved = context.checkpoint.load() if context.checkpoint else None
    if not saved:
        return None
    arrays, metadata = saved
    sections: dict[str, dict[str, Any]] = {"state": {}, "best": {}}
    for key, array in arrays.items():
        section, _, name = key.partition(".")
        sections[section][name] = array
    federation.traffic.restore_counts(metadata["traffic"])
    history = tuple(RoundRecord(**record) for record in metadata["history"])
    context.emit_event(TrainingResumed(len(history) - 1))
    return RoundLoopState(sections["state"], sections["best"], history)
