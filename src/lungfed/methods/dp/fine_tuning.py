"""Fine-tuning with noise: the noisy linear head first, and then rounds of clipped gradients."""

import time
from dataclasses import replace
from functools import partial

import numpy as np

from lungfed.arrays import Arrays
from lungfed.data.splitting.split import TRAIN
from lungfed.federation.step import Federation, Step, compute_unallocated_fraction
from lungfed.methods.base import RunContext, TrainingResult
from lungfed.methods.dp import gradient_descent, linear_head
from lungfed.methods.neural.fine_tuning import FineTuning, adopt_weights
from lungfed.methods.neural.round_loop import RoundLoopConfig, run_rounds
from lungfed.models.base import Tuning
from lungfed.models.encoders.torch_runtime import TorchRuntime
from lungfed.models.image.model import ImageModel

# The fraction of `one-round`'s head budget that the initial head gets. The rounds get only the
# remainder, since a network has too many weights to benefit from more.
_HEAD_BUDGET_FRACTION = 0.8


class PrivateFineTuning(FineTuning):
    def list_training_steps(self) -> list[Step]:
        head_steps = linear_head.list_steps(_HEAD_BUDGET_FRACTION)
        remaining_fraction = compute_unallocated_fraction(head_steps, TRAIN)
        return [
            adopt_weights,
            *head_steps,
            gradient_descent.allocate_step(self.recipe, remaining_fraction),
        ]

    def fit_model(self, federation: Federation, context: RunContext) -> TrainingResult[ImageModel]:
        start_time, network, recipe = time.perf_counter(), self.network, self.recipe
        initialise_state = partial(self._initialise_state, federation)
        loop_config = RoundLoopConfig(recipe, self.seed, context, has_validation=False)
        training = run_rounds(
            federation, gradient_descent.make_algorithm(recipe), initialise_state, loop_config
        )
        federation.broadcast_state(adopt_weights, training.best)
        network.load_state(training.best)
        noisy_head = linear_head.NoisyHead(
            network.module.get_head_arrays(), training.state["counts"].sum()
        )
        calibrated = linear_head.calibrate_head(
            federation, noisy_head, self.is_malignant, self.budget
        )
        context = replace(context, training_examples=round(noisy_head.patient_count))
        tuning = Tuning(recipe=recipe, kept_round=recipe.rounds)
        model = self.build_model(
            calibrated, network.module.export_encoder(), network.name, context, tuning=tuning
        )
        return TrainingResult(model, time.perf_counter() - start_time, training.history)

    def _initialise_state(self, federation: Federation) -> Arrays:
        module, class_count = self.network.module, len(self.labels)
        module.set_head(np.zeros(module.head.weight.shape), np.zeros(class_count))
        federation.broadcast_state(adopt_weights, self.network.get_state())
        reference = linear_head.compute_reference_scaling(
            TorchRuntime(module.export_encoder(), "cpu")
        )
        noisy_head = linear_head.fit_head(
            federation, reference, class_count, self.budget, self.list_training_steps()
        )
        module.set_head(noisy_head.head["weights"], noisy_head.head["bias"])
        scaling = {name: noisy_head.head[name] for name in reference}
        class_counts = np.full(class_count, noisy_head.patient_count / class_count)
        return {**self.network.get_state(), **scaling, "counts": class_counts}
