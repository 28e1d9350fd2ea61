"""Base classes and metadata shared by the trained models of all modalities."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Protocol, Self

from pydantic import Field

from lungfed.arrays import Array, Arrays
from lungfed.hyperparameters import BoostingRecipe, FineTuningRecipe, TableRecipe
from lungfed.study import MAX_LABELS, Guarantee, Label, Record, TileMicrons


class Tuning(Record):
    recipe: FineTuningRecipe | TableRecipe | None  # None if the model has no network.
    boosting: BoostingRecipe | None = None
    kept_round: int  # Round 0 is the state before training.


class Provenance(Record):
    """How the model was trained. It contains no file, directory, site or patient name."""

    description: str
    lungfed: str
    method: str
    runtime: str
    seed: int
    split: str
    training_examples: int
    # The home head's penalty, then the robust head's, if fitted by ridge regression.
    ridges: tuple[float, ...]
    temperatures: tuple[float, ...]
    tuning: Tuning | None = None
    study: str | None = None  # The hash of the study file.
    tile_microns: TileMicrons | None = None  # The side length of the training images, if known.
    privacy: Guarantee | None = None  # If set, `training_examples` is a noisy patient count.


class ModelCard(Record):
    """The JSON in a model file's metadata. A modality's subclass adds `kind` and its own fields."""

    format_version: Literal[1, 2] = 2  # Format 1 has only image models, without `tuning`.
    labels: tuple[Label, ...] = Field(min_length=2, max_length=MAX_LABELS)
    provenance: Provenance


@dataclass(frozen=True)
class Predictions:
    """Predictions for a dataset, with one row per example."""

    probabilities: Array
    statuses: Array  # `ok`, `uncertain` or `unfamiliar`.


class Predictor[D = Any](Protocol):
    """The part of a model that is sent in a message, and that a site applies to its dataset."""

    def to_arrays(self) -> Arrays:
        """Return the named arrays from which `from_arrays` rebuilds the predictor."""

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Rebuild a predictor from a message's or model file's `arrays`. Ignore unknown names."""

    def predict_examples(self, dataset: D) -> Predictions:
        """Return calibrated probabilities and a status for every example of `dataset`."""

    def compute_example_logits(self, dataset: D) -> Array:
        """Return logits by example and class, for differentially private temperature scaling."""

    def compute_membership_scores(self, dataset: D) -> Mapping[str, Array]:
        """Return per-example scores by attack name. A higher score suggests a training example."""


@dataclass(frozen=True)
class Model[P: Predictor = Any](ABC):
    """A trained model. `name` and `sha256` are set when it is loaded from a file."""

    kind: ClassVar[str]  # The name of its modality.
    example_noun: ClassVar[str]  # The plural noun for its examples in reports.
    has_ordered_classes: ClassVar[bool] = False  # Whether `labels` are in order of severity.

    labels: tuple[Label, ...]
    classifier: P
    provenance: Provenance
    name: str = field(default="", kw_only=True)
    sha256: str = field(default="", kw_only=True)

    @property
    def class_names(self) -> list[str]:
        return [label.name for label in self.labels]

    @abstractmethod
    def build_card(self) -> ModelCard:
        """Return the metadata for the model's file."""

    @abstractmethod
    def group_tensors(self) -> Mapping[str, Arrays]:
        """Return the tensors for the model's file, grouped by name prefix."""
