"""The tabular methods with noise: column statistics, the classifier, and then a temperature."""

import time
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array, Arrays
from lungfed.data.splitting.split import VALIDATION
from lungfed.data.tables.dataset import TableDataset
from lungfed.evaluation.dp_calibration import choose_temperature
from lungfed.federation.step import Federation, Step, compute_unallocated_fraction
from lungfed.hyperparameters import BoostingRecipe
from lungfed.methods.base import RunContext, SiteContext, TrainingResult
from lungfed.methods.boosting.quantile_binning import compute_log_prior
from lungfed.methods.dp import additive, column_statistics, noisy_boosting
from lungfed.methods.tabular_method import BaseTabularMethod, FittedStage
from lungfed.models.tabular.model import TableModel
from lungfed.models.tabular.tabular_classifier import TabularClassifier
from lungfed.privacy.dp.accounting import BudgetAllocation

if TYPE_CHECKING:
    from lungfed.methods.neural.table_network import TableNetworkMethod

_TREE_FRACTION_AFTER_NETWORK = 0.3  # Of the training budget left after the column statistics.
_SYNTHETIC_ROW_COUNT = 256


class PrivateTabularMethod(BaseTabularMethod):
    """A DP tabular method. A subclass fits the first stage, which any boosted trees follow."""

    @property
    @abstractmethod
    def tree_fraction(self) -> float:
        """The trees' fraction of the training budget."""

    @abstractmethod
    def list_first_stage_steps(self) -> list[Step]: ...

    @abstractmethod
    def fit_first_stage(
        self,
        federation: Federation,
        statistics: column_statistics.ColumnStatistics,
        context: RunContext,
    ) -> FittedStage: ...

    def list_training_steps(self) -> list[Step]:
        steps = [*column_statistics.STEPS, *self.list_first_stage_steps()]
        if boosting := self.config.find_hyperparameters(BoostingRecipe):
            # The final 1 is the term that counts the sites.
            max_values = 2**boosting.depth * (len(self.labels) + 1) + 1
            allocation = noisy_boosting.allocate_budget(boosting, self.tree_fraction)
            steps.append(noisy_boosting.sum_leaf_gradients.with_allocation(allocation, max_values))
        allocation = BudgetAllocation(VALIDATION, compute_unallocated_fraction(steps, VALIDATION))
        return [*steps, self.inputs.evaluator.confidence_step.with_allocation(allocation)]

    def fit_model(self, federation: Federation, context: RunContext) -> TrainingResult[TableModel]:
        start_time, category_counts = time.perf_counter(), self.inputs.schema.category_counts
        ranges = [
            (-np.inf, np.inf) if count else value_range or (0, 1)
            for count, value_range in zip(category_counts, self.inputs.ranges, strict=True)
        ]
        statistics = column_statistics.estimate_columns(
            federation, category_counts, np.array(ranges, float), self.budget
        )
        stage = self.fit_first_stage(federation, statistics, context)
        if boosting := self.config.find_hyperparameters(BoostingRecipe):
            classifier, history = noisy_boosting.fit_trees(
                federation,
                stage.classifier,
                statistics.sample,
                boosting,
                self.budget,
                self.tree_fraction,
                self.seed,
                context.progress,
            )
            stage = stage.append_trees(classifier, history, boosting.rounds)
        patient_count = float(statistics.class_counts.sum())
        confidence_step = self.list_training_steps()[-1]
        temperature = choose_temperature(
            federation, confidence_step, stage.classifier.to_arrays(), patient_count, self.budget
        )
        stage = replace(stage, classifier=replace(stage.classifier, temperature=temperature))
        context = replace(context, training_examples=round(patient_count))
        return self.build_result(stage, context, start_time)

    def compute_importances(self, federation: Federation, classifier: TabularClassifier) -> Array:
        """Return column importances. A network is probed on synthetic rows, spending no budget."""
        effects = super().compute_importances(federation, classifier)
        if classifier.network:
            values = _draw_synthetic_rows(classifier)
            top_classes = classifier.compute_logits(values).argmax(axis=1)
            effects = np.abs(classifier.compute_contributions(values, top_classes)).sum(axis=0)
        return effects / (effects.sum() or 1)


class PrivateMifGbf(PrivateTabularMethod):
    @property
    def tree_fraction(self) -> float:
        additive_fraction = additive.ALLOCATION.fraction * self.config.has_extra_stages
        return column_statistics.REMAINING_FRACTION - additive_fraction

    def list_first_stage_steps(self) -> list[Step]:
        feature_count = additive.count_features(self.inputs.schema.category_counts)
        max_values = feature_count * len(self.labels) + 1
        step = additive.sum_additive_gradients.with_allocation(additive.ALLOCATION, max_values)
        return [step] if self.config.has_extra_stages else []

    def fit_first_stage(
        self,
        federation: Federation,
        statistics: column_statistics.ColumnStatistics,
        context: RunContext,
    ) -> FittedStage:
        if not self.config.has_extra_stages:
            return FittedStage.from_prior(statistics.binning, statistics.class_counts)
        depth = self.config.get_hyperparameters(BoostingRecipe).depth
        trees = additive.fit_additive_trees(federation, statistics, depth, self.budget)
        return FittedStage(TabularClassifier(statistics.binning, trees))


class PrivateTableNetwork(PrivateTabularMethod):
    """The DP variant of any table network, with the exact method's architecture. Needs PyTorch."""

    @cached_property
    def _exact_method(self) -> TableNetworkMethod:
        return resolve_name(self.config.spec.path)(self.config, self.labels, self.seed, self.inputs)

    @property
    def tree_fraction(self) -> float:
        has_trees = bool(self.config.find_hyperparameters(BoostingRecipe))
        return column_statistics.REMAINING_FRACTION * _TREE_FRACTION_AFTER_NETWORK * has_trees

    def prepare_sites(
        self, datasets: Mapping[str, TableDataset], context: SiteContext
    ) -> AbstractContextManager[Mapping[str, TableDataset]]:
        return self._exact_method.prepare_sites(datasets, context)

    def list_first_stage_steps(self) -> list[Step]:
        from lungfed.methods.dp import gradient_descent, noisy_attention

        recipe = self._exact_method.recipe
        step = gradient_descent.allocate_step(
            recipe, column_statistics.REMAINING_FRACTION - self.tree_fraction
        )
        return [step, *(noisy_attention.STEPS if recipe.site_attention else ())]

    def fit_first_stage(
        self,
        federation: Federation,
        statistics: column_statistics.ColumnStatistics,
        context: RunContext,
    ) -> FittedStage:
        from lungfed.methods.dp import gradient_descent, noisy_attention
        from lungfed.methods.neural.round_loop import RoundLoopConfig, run_rounds
        from lungfed.methods.neural.table_network import MIN_NOTABLE_SECONDS

        network, recipe = self._exact_method.network, self._exact_method.recipe

        def initialise_state() -> Arrays:
            network.load_state({**network.get_state(), "inputs.edges": statistics.binning.edges})
            inputs = network.run_inference(
                network.module.inputs, [network.make_tensor(statistics.sample)]
            )
            prior = compute_log_prior(statistics.class_counts) * recipe.balanced
            centre = inputs.mean(axis=0)
            return network.get_state() | {
                "inputs.centre": centre,
                "prior": prior,
                "counts": statistics.class_counts,
            }

        def score_sites_halfway(message: Arrays) -> None:
            if recipe.site_attention and message["round"] == recipe.rounds // 2 + 1:
                noisy_attention.weight_sites(federation, message)

        loop_config = RoundLoopConfig(
            recipe,
            self.seed,
            context,
            MIN_NOTABLE_SECONDS,
            has_validation=False,
            before_round=score_sites_halfway,
        )
        training = run_rounds(
            federation, gradient_descent.make_algorithm(recipe), initialise_state, loop_config
        )
        return self._exact_method.build_stage(statistics.binning, training)


def _draw_synthetic_rows(classifier: TabularClassifier) -> NDArray[np.float32]:
    """Draw each number from its column's bin edges, and each category uniformly."""
    binning, rng = classifier.binning, np.random.default_rng(0)
    sizes = np.where(binning.categories, binning.categories - 1, binning.edges.shape[1])
    indices = rng.integers(np.maximum(sizes, 1), size=(_SYNTHETIC_ROW_COUNT, len(sizes)))
    return binning.edges[np.arange(len(sizes)), indices]
