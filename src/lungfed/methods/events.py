"""The progress events that a run emits, and the listener that writes them to the log."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from lungfed.evaluation.records import RoundRecord
from lungfed.text import format_duration

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RoundCompleted:
    """A round of neural training has ended, and its checkpoint is saved."""

    history: tuple[RoundRecord, ...]
    max_rounds: int
    is_last: bool
    is_notable: bool  # False for a round that is too short to log.


@dataclass(frozen=True)
class TrainingResumed:
    round_number: int  # The last completed round.


type Event = RoundCompleted | TrainingResumed
type EventListener = Callable[[Event], object]


def log_event(event: Event) -> None:
    match event:
        case TrainingResumed(round_number):
            log.info(f"Resuming after round {round_number}.")
        case RoundCompleted(history=(*_, latest), is_notable=True):
            line = f"Round {latest.number} of {event.max_rounds}"
            if latest.accuracy is not None:
                line += f": validation accuracy {latest.accuracy:.1%}, loss {latest.loss:.3f}"
            if latest.number and not event.is_last:
                remaining_seconds = latest.seconds * (event.max_rounds - latest.number)
                line += f"; at most {format_duration(remaining_seconds)} left"
            log.info(line)
