"""DP training of any network: each round sums the clipped gradients of all patients once.

Each site adds a fraction of the noise, and the coordinator takes one Adam step. With several local
epochs, a site uses its gradients before they are summed, so it must add all the noise itself.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from lungfed.arrays import Array, Arrays
from lungfed.data.splitting.split import TRAIN
from lungfed.federation.dp_mechanism import CLIPPED_GRADIENT_DISCLOSURE, make_bounded_terms
from lungfed.federation.step import Step, Terms, define_step
from lungfed.hyperparameters import Schedule
from lungfed.methods.neural.local_training import Learner, compute_class_weights
from lungfed.methods.neural.round_loop import COORDINATOR_ONLY_PREFIX, Algorithm
from lungfed.models.torch_threads import fix_thread_count
from lungfed.models.trainable import Objective
from lungfed.privacy.dp import noise
from lungfed.privacy.dp.accounting import BudgetAllocation

# A patient's gradient has the maximum norm from this misclassification probability upwards.
_MAX_NORM_ERROR = 0.6
_BETAS = (0.8, 0.95)
_MOMENT_NAMES = (f"{COORDINATOR_ONLY_PREFIX}first", f"{COORDINATOR_ONLY_PREFIX}second")
_STEP_COUNT_NAME = f"{COORDINATOR_ONLY_PREFIX}steps"


class PatientLearner(Learner, Protocol):
    @property
    def groups(self) -> Array: ...

    def iterate_patient_gradients(
        self, patients: Sequence[Array], objective: Objective
    ) -> Iterator[tuple[Tensor, Tensor]]:
        """Yield per-patient gradients and losses in batches. `patients` holds example indices."""


def allocate_step(schedule: Schedule, fraction: float) -> Step:
    """Return the gradient step, allocated `fraction` of the training budget."""
    local_draws = schedule.local_epochs if schedule.local_epochs > 1 else 0
    return sum_clipped_gradients.with_allocation(
        BudgetAllocation(TRAIN, fraction, schedule.rounds, local_draws)
    )


@define_step("descent.clipped_gradients", CLIPPED_GRADIENT_DISCLOSURE)
@fix_thread_count()
def sum_clipped_gradients(learner: PatientLearner, message: Arrays) -> Terms:
    network, schedule, round_number = learner.network, learner.schedule, int(message["round"])
    network.load_state(message)
    objective = Objective(
        weights=compute_class_weights(network, message["counts"], schedule),
        smoothing=schedule.label_smoothing,
    )
    patients = _select_patient_examples(learner, round_number)
    # The site weight that `noisy_attention.score_site` saved, which is at most 1.
    weight = learner.state_store.load_before_round(round_number + 1, "attention").get("weight", 1)
    if schedule.local_epochs == 1:
        return make_bounded_terms(
            gradient=weight * _sum_patient_gradients(learner, patients, objective)
        )
    total = np.zeros(len(network.weights))
    for _ in range(schedule.local_epochs):
        deviation = float(message["deviation"]) * noise.compute_sensitivity(len(total))
        gradient = noise.add_gaussian_noise(
            _sum_patient_gradients(learner, patients, objective), deviation
        )
        rate = _compute_learning_rate(schedule, round_number) / schedule.local_epochs
        network.weights -= network.make_tensor(rate * gradient / math.sqrt(np.mean(gradient**2)))
        total += gradient
    return make_bounded_terms(gradient=weight * total / schedule.local_epochs)


def make_algorithm(schedule: Schedule) -> Algorithm:
    def apply_adam_step(state: Arrays, totals: Arrays) -> Arrays:
        step_number, weights = int(state.get(_STEP_COUNT_NAME, 0)) + 1, state["weights"]
        gradient = totals["gradient"] + schedule.l2 * weights
        moments = [
            beta * state.get(name, 0) + (1 - beta) * gradient**power
            for power, (name, beta) in enumerate(zip(_MOMENT_NAMES, _BETAS, strict=True), 1)
        ]
        first, second = (
            moment / (1 - beta**step_number) for moment, beta in zip(moments, _BETAS, strict=True)
        )
        rate = _compute_learning_rate(schedule, step_number)
        # Adding the mean second moment shrinks the updates of weights whose gradient is noise.
        weight_delta = rate * first / np.sqrt((second + second.mean()) / 2)
        return {
            **state,
            **dict(zip(_MOMENT_NAMES, moments, strict=True)),
            _STEP_COUNT_NAME: np.array(step_number),
            "weights": (weights - weight_delta).astype(np.float32),
        }

    return Algorithm(sum_clipped_gradients, apply_adam_step)


def _compute_learning_rate(schedule: Schedule, round_number: int) -> float:
    """Return a rate that decays linearly to zero, which averages the noise of the last rounds."""
    return schedule.learning_rate * (1 - (round_number - 1) / schedule.rounds)


def _select_patient_examples(learner: PatientLearner, round_number: int) -> list[Array]:
    """Return at most `batch_size` example indices per patient, rotating with `round_number`.

    The selection is not random, since one patient's presence would then change the others' draws.
    """
    train, limit = np.flatnonzero(learner.splits == TRAIN), learner.schedule.batch_size
    train = train[learner.groups[train].argsort(kind="stable")]
    starts = np.unique(learner.groups[train], return_index=True)[1]
    return [
        indices if len(indices) <= limit else np.roll(indices, -round_number * limit)[:limit]
        for indices in np.split(train, starts)[1:]
    ]


def _sum_patient_gradients(
    learner: PatientLearner, patients: Sequence[Array], objective: Objective
) -> Array:
    """Sum the patients' gradients, each rescaled to a norm that depends on the patient's error.

    This suits any network, whereas a fixed clipping norm would have to be tuned for each one.
    """
    total = torch.zeros_like(learner.network.weights, dtype=torch.float64)
    for gradients, losses in learner.iterate_patient_gradients(patients, objective):
        gradients = gradients.nan_to_num_(0, 0, 0)
        norms = (-torch.expm1(-losses) / _MAX_NORM_ERROR).nan_to_num(0).clamp(0, 1)
        total += (norms / (gradients.norm(dim=1) + 1e-6)) @ gradients
    return total.cpu().numpy()
