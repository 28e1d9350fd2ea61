"""A site's training and validation in one round, for any network and averaging algorithm."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor

from lungfed.arrays import Array, Arrays
from lungfed.data.splitting.split import TRAIN, VALIDATION
from lungfed.errors import OutOfRangeError
from lungfed.evaluation.calibration import sum_losses_by_temperature
from lungfed.evaluation.counts import make_integer_term
from lungfed.federation.checkpoints import SiteStateStore
from lungfed.federation.step import Terms, define_step
from lungfed.hyperparameters import Schedule
from lungfed.models.torch_threads import fix_thread_count
from lungfed.models.trainable import Objective, Trainable
from lungfed.privacy.secure_aggregation.fixed_point import Term

UPDATE_DISCLOSURE = "how a round of training on this site's examples changed the model"
# A weight changes this much in one round only if training diverges.
_WEIGHT_DELTA_BOUND = 16
_STATISTIC_BOUND = 2**30


class Learner(Protocol):
    """A site's data, for neural training."""

    @property
    def labels(self) -> Array: ...
    @property
    def splits(self) -> Array: ...
    @property
    def network(self) -> Trainable[Any]: ...
    @property
    def schedule(self) -> Schedule: ...
    @property
    def state_store(self) -> SiteStateStore: ...
    @property
    def seed(self) -> Sequence[int]: ...

    def iterate_batches(
        self, examples: Sequence[Array], rng: np.random.Generator | None
    ) -> Iterator[tuple[Tensor, ...]]:
        """Yield the network's inputs for each batch in `examples`, augmented if `rng` is given."""


@dataclass(frozen=True)
class LocalUpdate:
    fraction: float  # The site's fraction of the study's training examples.
    step_count: int
    weight_delta: Array  # The local weights minus the global weights.
    statistics: Array
    loss: float

    def make_terms(self) -> dict[str, Term]:
        """Return terms weighted by `fraction`. Divide their totals by the total of `share`."""
        return {
            "sites": make_integer_term(np.array(1)),
            "share": Term(np.array(self.fraction), 1),
            "move": Term(self.fraction * self.weight_delta, _WEIGHT_DELTA_BOUND, 32),
            "statistics": Term(self.fraction * self.statistics.astype(float), _STATISTIC_BOUND),
            "loss": Term(np.array(self.fraction * self.loss), _STATISTIC_BOUND),
        }


@fix_thread_count()
def train_locally(
    learner: Learner,
    message: Arrays,
    adjust_gradient: Callable[[Tensor], object] = lambda gradient: None,
) -> LocalUpdate:
    """Train from the weights in `message`. `adjust_gradient` may modify each gradient in place."""
    network, schedule, round_number = learner.network, learner.schedule, int(message["round"])
    network.load_state(message)
    rng = np.random.default_rng([*learner.seed, round_number])
    examples = np.flatnonzero(learner.splits == TRAIN)
    batches = _make_shuffled_batches(examples, schedule, rng)
    counts = message["counts"]
    offset = _compute_logit_offset(learner.labels[examples], counts, schedule)
    objective = Objective(
        offset=network.make_tensor(offset),
        weights=compute_class_weights(network, counts, schedule),
        smoothing=schedule.label_smoothing,
    )
    optimiser = _create_optimiser(
        network.weights, schedule, learner.state_store.load_before_round(round_number, "moments")
    )
    loss = network.make_tensor(np.zeros(()))
    for step, inputs in enumerate(learner.iterate_batches(batches, rng)):
        global_step = (round_number - 1) * len(batches) + step
        learning_rate = schedule.learning_rate / (1 + schedule.decay * global_step)
        optimiser.param_groups[0]["lr"] = learning_rate
        labels = learner.labels[batches[step]]
        loss += network.compute_gradient(inputs, labels, objective)
        if schedule.l2:  # The L2 penalty is a prior, so its weight falls with the example count.
            network.gradient.add_(network.weights, alpha=schedule.l2 / counts.sum())
        adjust_gradient(network.gradient)
        optimiser.step()
    if not loss.isfinite():
        raise OutOfRangeError("Its training loss is not finite.")
    if schedule.keep_moments:
        moments = optimiser.state[network.weights].items()
        learner.state_store.save_for_round(
            round_number, "moments", {name: moment.cpu().numpy() for name, moment in moments}
        )
    state = network.get_state()
    return LocalUpdate(
        fraction=len(examples) / int(counts.sum()),
        step_count=len(batches),
        weight_delta=state["weights"] - message["weights"],
        statistics=state["statistics"],
        loss=loss.item() / max(1, len(batches)),
    )


@define_step(
    "local_training.validate",
    "the model's total error, its right answers, and the number of examples by class",
)
def validate_network(learner: Learner, message: Arrays) -> Terms:
    """Return validation totals. Losses are by temperature, to compare rounds as if calibrated."""
    logits = compute_validation_logits(learner, message)
    if not np.isfinite(logits).all():
        raise OutOfRangeError("Its validation loss is not finite.")
    labels = learner.labels[learner.splits == VALIDATION]
    train_labels = learner.labels[learner.splits == TRAIN]
    return {
        "losses": make_integer_term(sum_losses_by_temperature(logits, labels)),
        "correct": make_integer_term((logits.argmax(axis=1) == labels).sum()),
        "examples": make_integer_term(np.array(len(labels))),
        "counts": make_integer_term(np.bincount(train_labels, minlength=logits.shape[1])),
    }


def compute_validation_logits(learner: Learner, state: Arrays) -> Array:
    network, batch_size = learner.network, learner.schedule.get_batch_size(len(learner.splits))
    network.load_state(state)
    examples = np.flatnonzero(learner.splits == VALIDATION)
    batches = [examples[i : i + batch_size] for i in range(0, len(examples), batch_size)]
    outputs = [network.compute_logits(inputs) for inputs in learner.iterate_batches(batches, None)]
    return np.concatenate([np.zeros((0, network.class_count)), *outputs])


def compute_class_weights(
    network: Trainable[Any], counts: Array, schedule: Schedule
) -> Tensor | None:
    return network.make_tensor(counts.mean() / np.maximum(counts, 1)) if schedule.balanced else None


def _make_shuffled_batches(
    examples: Array, schedule: Schedule, rng: np.random.Generator
) -> list[Array]:
    """Return one round's batches of `examples`, padding the last from an extra epoch.

    A smaller batch would distort BatchNorm's statistics, and trigger a recompilation.
    """
    if not len(examples):
        return []
    batch_size = min(schedule.get_batch_size(len(examples)), len(examples))
    step_count = math.ceil(schedule.local_epochs * len(examples) / batch_size)
    order = np.concatenate([rng.permutation(examples) for _ in range(schedule.local_epochs + 1)])
    return np.split(order[: step_count * batch_size], step_count)


def _compute_logit_offset(labels: Array, counts: Array, schedule: Schedule) -> Array:
    """Return the offset added to the logits in training (logit adjustment; Menon et al. 2021).

    It accounts for the site's class distribution, so that the weights need not drift to fit it.
    """
    site_counts = np.bincount(labels, minlength=len(counts))
    return np.log((site_counts + 1) / (counts + 1)) * schedule.offset_skew


def _create_optimiser(
    weights: Tensor, schedule: Schedule, moments: Arrays
) -> torch.optim.Optimizer:
    if schedule.optimiser == "sgd":
        return torch.optim.SGD([weights])
    optimiser = torch.optim.Adam([weights], fused=True)
    if moments:
        state = {0: {name: torch.tensor(array) for name, array in moments.items()}}
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return optimiser
