"""Shared code of the tabular methods: the image column, binning, calibration and importances."""

import time
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

import numpy as np

from lungfed.arrays import Array, Arrays
from lungfed.data.splitting.split import VALIDATION
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import Schema
from lungfed.evaluation.calibration import (
    DEFAULT_TEMPERATURE,
    TEMPERATURES,
    sum_losses_by_temperature,
)
from lungfed.evaluation.counts import FRACTION_UNIT, make_integer_term
from lungfed.evaluation.records import RoundRecord
from lungfed.evaluation.steps import Evaluator
from lungfed.federation.step import Federation, Step, Terms, define_step
from lungfed.hyperparameters import BoostingRecipe, TableRecipe
from lungfed.methods import table_images
from lungfed.methods.base import InputSpec, Method, RunContext, TrainingResult
from lungfed.methods.boosting import quantile_binning
from lungfed.models.base import Tuning
from lungfed.models.tabular.binning import FeatureBinning
from lungfed.models.tabular.boosted_trees import BoostedTrees
from lungfed.models.tabular.image_embedder import ImageEmbedder
from lungfed.models.tabular.model import TableModel
from lungfed.models.tabular.tabular_classifier import MIN_CONFIDENCE, TabularClassifier

_TOLERANCE_NATS = 1.0  # Summed over all validation rows. A smaller gain may be due to chance.

type ColumnRanges = tuple[tuple[float, float] | None, ...]


@dataclass(frozen=True, kw_only=True)
class TableInputs(InputSpec):
    """The inputs of a tabular method. `encoder` is set if `schema` has images."""

    evaluator = Evaluator(
        TabularClassifier,
        "grading.count_outcomes",
        "grading.count_spread",
        "private_testing.noisy_table_outcomes",
        "private_calibration.table_confidence",
    )
    inferred_properties = (
        "the classes",
        "the columns and their categories",
        "the ranges of numbers",
    )

    schema: Schema
    ranges: ColumnRanges = ()  # The expected range of each numeric column. DP methods need it.


@dataclass(frozen=True)
class FittedStage:
    """A classifier after some stages of training, and before calibration."""

    classifier: TabularClassifier
    history: tuple[RoundRecord, ...] = ()
    kept_round: int = 0
    fault: str | None = None

    @classmethod
    def from_prior(cls, binning: FeatureBinning, class_counts: Array) -> FittedStage:
        log_prior = quantile_binning.compute_log_prior(class_counts)
        return cls(TabularClassifier(binning, BoostedTrees.make_empty(log_prior, 0, 1)))

    def append_trees(
        self, classifier: TabularClassifier, tree_history: Sequence[RoundRecord], tree_count: int
    ) -> FittedStage:
        """Return the stage after boosting. Round 0 of `tree_history` is this `kept_round`."""
        rounds = (*(self.history[: self.kept_round + 1] or tree_history[:1]), *tree_history[1:])
        history = tuple(entry.model_copy(update={"number": n}) for n, entry in enumerate(rounds))
        return FittedStage(classifier, history, self.kept_round + tree_count, self.fault)


@define_step("grading.validation_losses", "the model's total error on validation patients")
def sum_validation_losses(dataset: TableDataset, message: Arrays) -> Terms:
    validation = dataset.select_split(VALIDATION)
    logits = TabularClassifier.from_arrays(message).compute_logits(validation.values)
    return {"losses": make_integer_term(sum_losses_by_temperature(logits, validation.labels))}


def calibrate_classifier(
    federation: Federation, classifier: TabularClassifier
) -> TabularClassifier:
    """Set the temperature nearest 1 whose validation loss is within a tolerance of the lowest."""
    losses = federation.sum(sum_validation_losses, classifier.to_arrays())["losses"] * FRACTION_UNIT
    candidates = TEMPERATURES[losses <= losses.min() + _TOLERANCE_NATS] / DEFAULT_TEMPERATURE
    return replace(classifier, temperature=float(candidates[np.abs(np.log(candidates)).argmin()]))


class BaseTabularMethod(Method[TableDataset, TableModel, TableInputs]):
    """The base of the exact methods for tables and of their DP variants."""

    def compute_importances(self, federation: Federation, classifier: TabularClassifier) -> Array:
        """Return each column's importance, by default its fraction of the trees' total gain."""
        return classifier.trees.compute_importances(classifier.shape[0])

    def describe_model(self, federation: Federation, model: TableModel) -> dict[str, Any]:
        schema = self.inputs.schema
        fractions = schema.sum_by_title(self.compute_importances(federation, model.classifier))
        importances = dict(zip(schema.titles, fractions.tolist(), strict=True))
        return {"importances": importances, "sure_from": MIN_CONFIDENCE}

    def build_result(
        self,
        stage: FittedStage,
        context: RunContext,
        start_time: float,
        embedder: ImageEmbedder | None = None,
    ) -> TrainingResult[TableModel]:
        recipe = self.config.find_hyperparameters(TableRecipe)
        boosting = self.config.find_hyperparameters(BoostingRecipe)
        tuning = Tuning(recipe=recipe, boosting=boosting, kept_round=stage.kept_round)
        provenance = self.build_provenance(
            context,
            runtime=f"torch {version('torch')}" if recipe else "numba",
            temperatures=(stage.classifier.temperature,),
            tuning=tuning if stage.history else None,
        )
        model = TableModel(self.labels, stage.classifier, provenance, self.inputs.schema, embedder)
        return TrainingResult(model, time.perf_counter() - start_time, stage.history, stage.fault)


class TabularMethod(BaseTabularMethod):
    """An exact tabular method. A subclass fits the classifier between binning and calibration."""

    @abstractmethod
    def list_classifier_steps(self) -> Sequence[Step]:
        """Return the steps that `fit_classifier` and `compute_importances` request."""

    @abstractmethod
    def fit_classifier(
        self,
        federation: Federation,
        binning: FeatureBinning,
        class_counts: Array,
        context: RunContext,
    ) -> FittedStage:
        """Fit an uncalibrated classifier. `class_counts` counts all sites' training rows."""

    def list_training_steps(self) -> list[Step]:
        return [
            *(table_images.list_steps() if self.inputs.encoder else ()),
            *quantile_binning.list_steps(len(self.inputs.schema.category_counts)),
            *self.list_classifier_steps(),
            sum_validation_losses,
        ]

    def fit_model(self, federation: Federation, context: RunContext) -> TrainingResult[TableModel]:
        start_time, encoder = time.perf_counter(), self.inputs.encoder
        embedder = (
            table_images.fit_embedder(federation, encoder, len(self.labels)) if encoder else None
        )
        binning, class_counts = quantile_binning.fit_binning(
            federation, self.inputs.schema.category_counts
        )
        stage = self.fit_classifier(federation, binning, class_counts, context)
        stage = replace(stage, classifier=calibrate_classifier(federation, stage.classifier))
        return self.build_result(stage, context, start_time, embedder)
