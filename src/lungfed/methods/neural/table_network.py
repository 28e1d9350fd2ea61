"""Training a network on the sites' tables. All networks of the severity paper use this code."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import ClassVar

import numpy as np
from torch import Tensor

from lungfed.arrays import Array, Arrays
from lungfed.data.splitting.split import TRAIN, VALIDATION
from lungfed.data.tables.dataset import TableDataset
from lungfed.evaluation.counts import FRACTION_UNIT, make_integer_term, quantise_fractions
from lungfed.evaluation.records import find_best_round
from lungfed.federation.checkpoints import SiteStateStore
from lungfed.federation.step import Federation, Step, Terms, define_step
from lungfed.hyperparameters import TableRecipe
from lungfed.methods import table_images
from lungfed.methods.base import RunContext, SiteContext
from lungfed.methods.boosting.quantile_binning import compute_log_prior
from lungfed.methods.neural import site_attention
from lungfed.methods.neural.round_loop import Algorithm, RoundLoopConfig, RoundLoopState, run_rounds
from lungfed.methods.tabular_method import FittedStage, TabularMethod
from lungfed.models.tabular.binning import FeatureBinning
from lungfed.models.tabular.boosted_trees import BoostedTrees
from lungfed.models.tabular.network import ARCHITECTURES, TableNetwork, make_network
from lungfed.models.tabular.tabular_classifier import TabularClassifier
from lungfed.models.torch_threads import fix_thread_count
from lungfed.models.trainable import Objective, Trainable

MIN_NOTABLE_SECONDS = 2  # Shorter rounds are not logged.
_ROWS_PER_PASS = 4096


@dataclass(frozen=True)
class TableLearner(TableDataset):
    """A table dataset that implements `gradient_descent.PatientLearner`."""

    network: Trainable[TableNetwork]
    schedule: TableRecipe
    state_store: SiteStateStore
    seed: tuple[int, ...]

    def iterate_batches(
        self, examples: Sequence[Array], rng: np.random.Generator | None
    ) -> Iterator[tuple[Tensor, ...]]:
        return ((self.network.make_tensor(self.values[indices]),) for indices in examples)

    def iterate_patient_gradients(
        self, patients: Sequence[Array], objective: Objective
    ) -> Iterator[tuple[Tensor, Tensor]]:
        from lungfed.models.tabular.patient_gradients import compute_patient_gradients

        return compute_patient_gradients(
            self.network, self.values, self.labels, patients, objective
        )


@define_step("table_rounds.input_sums", "the sum of each of the network's inputs")
@fix_thread_count()
def sum_inputs(learner: TableLearner, message: Arrays) -> Terms:
    network, values = learner.network, learner.values[learner.splits == TRAIN]
    network.load_state(message)
    sums = np.zeros(network.module.inputs.width, np.int64)
    for start in range(0, len(values), _ROWS_PER_PASS):
        inputs = network.module.inputs(network.make_tensor(values[start : start + _ROWS_PER_PASS]))
        sums += quantise_fractions(inputs.numpy()).sum(axis=0)
    return {"sums": make_integer_term(sums)}


@define_step(
    "grading.validation_effects", "how much each column changed the model's answers, in total"
)
def sum_validation_effects(dataset: TableDataset, message: Arrays) -> Terms:
    classifier = TabularClassifier.from_arrays(message)
    values = dataset.select_split(VALIDATION).values
    effects = classifier.compute_contributions(
        values, classifier.compute_logits(values).argmax(axis=1)
    )
    return {"effects": make_integer_term(quantise_fractions(np.abs(effects)).sum(axis=0))}


class TableNetworkMethod(TabularMethod):
    """A network trained in rounds. The averaging algorithms use this class's own perceptron."""

    architecture: ClassVar[str] = "perceptron"  # One of `ARCHITECTURES`.

    @property
    def recipe(self) -> TableRecipe:
        return self.config.get_hyperparameters(TableRecipe)

    @property
    def algorithm(self) -> Algorithm:
        if self.recipe.site_attention:
            return site_attention.ALGORITHM
        return resolve_name(self.config.spec.algorithm_path)

    @property
    def design(self) -> Arrays:
        """The arrays from which `TableNetwork` builds its layers."""
        schema = self.inputs.schema
        return {
            "architecture": np.array(ARCHITECTURES.index(self.architecture)),
            "members": np.array(self.recipe.members),
            "classes": np.array(len(self.labels)),
            "categories": schema.category_counts,
            "blocks": schema.blocks,
            "images": np.array(schema.images),
        }

    @cached_property
    def network(self) -> Trainable[TableNetwork]:
        return make_network(self.design, self.seed)

    def list_classifier_steps(self) -> list[Step]:
        return [sum_inputs, *self.algorithm.list_steps(self.recipe), sum_validation_effects]

    def prepare_sites(
        self, datasets: Mapping[str, TableDataset], context: SiteContext
    ) -> AbstractContextManager[Mapping[str, TableDataset]]:
        learners, fields = {}, {"network": self.network, "schedule": self.recipe}
        for index, (name, dataset) in enumerate(datasets.items()):
            dataset = table_images.add_image_columns(dataset) if self.inputs.encoder else dataset
            site_fields = context.make_site_fields(index, self.seed)
            learners[name] = dataset.convert_to(TableLearner, **fields, **site_fields)
        return nullcontext(learners)

    def fit_classifier(
        self,
        federation: Federation,
        binning: FeatureBinning,
        class_counts: Array,
        context: RunContext,
    ) -> FittedStage:
        def initialise_state() -> Arrays:
            state = {**self.network.get_state(), "inputs.edges": binning.edges}
            centre = federation.sum(sum_inputs, state)["sums"] * FRACTION_UNIT / class_counts.sum()
            prior = compute_log_prior(class_counts) * self.recipe.balanced
            return {**state, "inputs.centre": centre, "prior": prior}

        loop_config = RoundLoopConfig(self.recipe, self.seed, context, MIN_NOTABLE_SECONDS)
        training = run_rounds(federation, self.algorithm, initialise_state, loop_config)
        training.require_progress()
        return self.build_stage(binning, training)

    def build_stage(self, binning: FeatureBinning, training: RoundLoopState) -> FittedStage:
        state = {name: training.best[name] for name in self.network.get_state()}
        no_trees = BoostedTrees.make_empty(np.zeros(len(self.labels)), 0, 1)
        classifier = TabularClassifier(binning, no_trees, {**self.design, **state})
        return FittedStage(
            classifier, training.history, find_best_round(training.history), training.fault
        )

    def compute_importances(self, federation: Federation, classifier: TabularClassifier) -> Array:
        """Return each column's fraction of the absolute contributions on validation rows."""
        effects = federation.sum(sum_validation_effects, classifier.to_arrays())["effects"]
        return effects / max(1, effects.sum())
