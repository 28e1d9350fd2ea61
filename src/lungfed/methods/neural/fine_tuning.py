"""Fine-tuning an image encoder: the detection paper's method (sections IV.B and IV.C).

It runs `one-round` twice. The run before the rounds solves a head, so that the gradients of a
random head do not degrade the encoder. The run after the rounds uses the best round's encoder to
solve the heads again, calibrate them and fit the novelty score. With a random initial head, as in
the paper, the trained head is kept and only calibrated.
"""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pkgutil import resolve_name

import numpy as np

from lungfed.arrays import Arrays
from lungfed.data.images.features import ImageDataset
from lungfed.data.manifest import SPLIT_NAMES, Example
from lungfed.data.splitting.split import HELD_OUT_FRACTION, TRAIN
from lungfed.errors import InputError
from lungfed.evaluation.records import find_best_round
from lungfed.federation.step import Federation, Step, Terms, define_step
from lungfed.hyperparameters import FineTuningRecipe
from lungfed.methods import one_round
from lungfed.methods.base import RunContext, SiteContext, TrainingResult
from lungfed.methods.image_method import ImageMethod
from lungfed.methods.neural.image_learner import ImageLearner, open_fine_tuning_context
from lungfed.methods.neural.round_loop import Algorithm, RoundLoopConfig, run_rounds
from lungfed.models.base import Tuning
from lungfed.models.encoders.encoder import Encoder
from lungfed.models.encoders.runtime import Device
from lungfed.models.encoders.torch_runtime import resolve_torch_device
from lungfed.models.image.acceleration import (
    compile_for_long_run,
    make_trainable,
    measure_seconds_per_image,
)
from lungfed.models.image.encoded_dataset import estimate_window_count
from lungfed.models.image.model import ImageModel
from lungfed.models.image.tunable import TunableEncoder
from lungfed.models.trainable import Trainable

_TAP_STRIDE_PX = 16
_TRAINING_TO_INFERENCE_RATIO = 3.5  # Of the time per image.


def make_network(
    encoder: Encoder, class_count: int, recipe: FineTuningRecipe, device: Device
) -> Trainable[TunableEncoder]:
    window_px = recipe.window_px or encoder.spec.window_px
    if encoder.spec.taps and window_px % _TAP_STRIDE_PX:
        raise InputError(f"--window-px must be a multiple of {_TAP_STRIDE_PX}, or use --whole.")
    resized = replace(encoder, spec=encoder.spec.model_copy(update={"window_px": window_px}))
    module = TunableEncoder(resized, class_count, recipe)
    if window_px != encoder.spec.window_px:
        try:
            module(*module.make_zero_inputs(1))
        except AssertionError, RuntimeError:
            raise InputError(f"This encoder takes {encoder.spec.window_px} px only.") from None
    return make_trainable(module, recipe, resolve_torch_device(device))


@define_step("fine_tuning.adopt", "")
def adopt_weights(learner: ImageLearner, message: Arrays) -> Terms:
    """Use the weights in `message` for the site's features. An empty message undoes this."""
    if message:
        learner.network.load_state(message)
        learner.context.adopt_weights(learner)
    else:
        learner.context.restore_pretrained()
    return {}


class FineTuning(ImageMethod):
    @property
    def recipe(self) -> FineTuningRecipe:
        return self.config.get_hyperparameters(FineTuningRecipe)

    @property
    def algorithm(self) -> Algorithm:
        return resolve_name(self.config.spec.algorithm_path)

    @cached_property
    def network(self) -> Trainable[TunableEncoder]:
        """The pretrained encoder with a head, which training then changes."""
        return make_network(self.inputs.encoder, len(self.labels), self.recipe, self.inputs.device)

    def list_training_steps(self) -> list[Step]:
        # The heads are solved before the rounds, and again after them.
        return [
            adopt_weights,
            *self.algorithm.list_steps(self.recipe),
            *one_round.list_steps(fit_count=2),
        ]

    @contextmanager
    def prepare_sites(
        self, datasets: Mapping[str, ImageDataset], context: SiteContext
    ) -> Iterator[Mapping[str, ImageDataset]]:
        assert self.inputs.get_images
        images, network, recipe = self.inputs.get_images(), self.network, self.recipe
        with open_fine_tuning_context(
            images, network, recipe, self.inputs.device, context.progress
        ) as shared_context:
            example_count = sum(len(dataset.select_split(TRAIN)) for dataset in datasets.values())
            compile_for_long_run(network, recipe.batch_size, example_count * recipe.passes)
            fields = {"features": shared_context.read_features, "context": shared_context}
            yield {
                name: dataset.convert_to(
                    ImageLearner, **fields, **context.make_site_fields(index, self.seed)
                )
                for index, (name, dataset) in enumerate(datasets.items())
            }

    def fit_model(self, federation: Federation, context: RunContext) -> TrainingResult[ImageModel]:
        recipe, module = self.recipe, self.network.module
        initialise_state = partial(self._initialise_state, federation)
        loop_config = RoundLoopConfig(recipe, self.seed, context)
        training = run_rounds(federation, self.algorithm, initialise_state, loop_config)
        if recipe.head == "random":
            training.require_progress()
        start_time = time.perf_counter()
        federation.broadcast_state(adopt_weights, training.best)
        self.network.load_state(training.best)
        encoder = module.export_encoder()
        if recipe.head == "random":
            head = one_round.calibrate_trained_head(
                federation, module.get_head_arrays(), self.is_malignant
            )
        else:
            head = one_round.fit_heads(federation, encoder.spec.features, self.is_malignant)
        # The history includes the rounds from before the run was resumed.
        round_seconds = sum(record.seconds for record in training.history)
        seconds = round_seconds + time.perf_counter() - start_time
        tuning = Tuning(recipe=recipe, kept_round=find_best_round(training.history))
        model = self.build_model(head, encoder, self.network.name, context, tuning=tuning)
        return TrainingResult(model, seconds, training.history, training.fault)

    def estimate_seconds(self, examples: Sequence[Example]) -> float:
        """Estimate the time of all rounds, and of encoding every image and view after them."""
        recipe, split_counts = self.recipe, Counter(example.split for example in examples)
        validation_count, test_count = (
            split_counts[split] or HELD_OUT_FRACTION * len(examples) for split in SPLIT_NAMES[1:]
        )
        training_passes = max(0, len(examples) - validation_count - test_count) * recipe.passes
        window_count = estimate_window_count(len(examples))
        inference_passes = validation_count * (recipe.rounds + 1) + window_count
        image_count = training_passes + inference_passes / _TRAINING_TO_INFERENCE_RATIO
        return image_count * measure_seconds_per_image(self.network, recipe.batch_size)

    def _initialise_state(self, federation: Federation) -> Arrays:
        network, recipe = self.network, self.recipe
        shape, feature_count = network.module.head.weight.shape, network.module.head.in_features
        weights = np.random.default_rng([self.seed, 3]).uniform(-1, 1, shape) / feature_count**0.5
        network.module.set_head(weights, np.zeros(len(weights)))
        # Averaging the sites' BatchNorm statistics would invalidate any scaling computed now.
        if recipe.head == "random" and recipe.batch_norm == "averaged":
            return network.get_state()
        federation.broadcast_state(adopt_weights, network.get_state())
        if recipe.head == "random":
            scaling = one_round.find_scaling(federation, feature_count)[0]
        else:
            solved = one_round.fit_heads(federation, feature_count, self.is_malignant).classifier
            network.module.set_head(solved.weights.mean(axis=0), solved.bias.mean(axis=0))
            scaling = {"mean": solved.mean, "scale": solved.scale}
        return {**network.get_state(), **scaling}
