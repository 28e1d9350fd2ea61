"""The interface between a training method and the code that runs it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar

from lungfed.data.dataset import SiteDataset
from lungfed.data.manifest import Example
from lungfed.evaluation.metrics import add_ordinal_metrics
from lungfed.evaluation.records import RoundRecord
from lungfed.evaluation.steps import Evaluator
from lungfed.federation.checkpoints import Checkpoint, SiteStateStore
from lungfed.federation.step import Federation, Step
from lungfed.methods.config import MethodConfig
from lungfed.methods.events import Event, EventListener, log_event
from lungfed.models.base import Model, Provenance
from lungfed.models.encoders.encoder import Encoder
from lungfed.models.serialization import dump_model
from lungfed.progress import Progress, ignore_progress
from lungfed.study import Budget, Guarantee, Label


@dataclass(frozen=True, kw_only=True)
class InputSpec:
    """The properties of a modality's inputs that all parties know. It holds no patient data."""

    evaluator: ClassVar[Evaluator]
    # What a simulation without a study file infers from the data, outside any privacy budget.
    inferred_properties: ClassVar[tuple[str, ...]] = ("the classes",)

    encoder: Encoder | None = None  # A pretrained network that all sites must share.


@dataclass(frozen=True)
class SiteContext:
    """Where the sites on this machine keep their state between rounds."""

    checkpoint_directory: Path
    first_site_number: int = 1  # The 1-based position in the study's roster.
    progress: Progress = ignore_progress

    def make_site_fields(self, index: int, seed: int) -> dict[str, Any]:
        """Return the learner fields `state_store` and `seed` for this machine's site at `index`."""
        number = self.first_site_number + index
        state_store = SiteStateStore(self.checkpoint_directory / f"site-{number}")
        return {"state_store": state_store, "seed": (seed, 4, number)}


@dataclass(frozen=True)
class RunContext:
    """One run, as the coordinator sees it. The first five fields go into the model's provenance."""

    description: str = ""
    split: str = ""
    training_examples: int = 0
    study: str | None = None
    privacy: Guarantee | None = None
    checkpoint: Checkpoint | None = None  # None for a run that cannot be resumed.
    progress: Progress = ignore_progress
    listeners: Sequence[EventListener] = (log_event,)

    def emit_event(self, event: Event) -> None:
        for listener in self.listeners:
            listener(event)


@dataclass(frozen=True)
class TrainingResult[M: Model = Any]:
    model: M
    seconds: float
    history: tuple[RoundRecord, ...] = ()
    fault: str | None = None  # Why training ended early.

    @cached_property
    def file_content(self) -> bytes:
        return dump_model(self.model)


@dataclass(frozen=True)
class Method[D: SiteDataset = Any, M: Model = Any, I: InputSpec = Any](ABC):
    """A federated training method: the steps that sites install, and the coordinator's loop.

    It holds no data, so the same instance runs in a simulation and across hospitals. An instance
    that trains a network mutates that network, so it must be used for only one run.
    """

    config: MethodConfig
    labels: tuple[Label, ...]
    seed: int
    inputs: I

    @abstractmethod
    def list_training_steps(self) -> Sequence[Step]:
        """Return every step that `fit_model` and `describe_model` request, with its limits.

        With a privacy budget, each step that is summed needs a `BudgetAllocation`.
        """

    @abstractmethod
    def fit_model(self, federation: Federation, context: RunContext) -> TrainingResult[M]:
        """Train a model at the coordinator. It must be deterministic, so that a study can resume.

        Args:
            federation: Returns the totals of steps. It is the only access to the sites' data.
            context: The run's provenance, checkpoint and event listeners.

        Returns:
            The calibrated model, and the history of its rounds.

        Raises:
            InputError: If the data or the hyperparameters do not suit the method.
            LungfedError: If a site refuses a step, or training diverges before any useful round.
        """

    def prepare_sites(
        self, datasets: Mapping[str, D], context: SiteContext
    ) -> AbstractContextManager[Mapping[str, D]]:
        """Add to the `datasets` on this machine any other state that the steps need.

        Args:
            datasets: Each site's examples, by the site's name.
            context: Where the sites keep their state.

        Returns:
            A context manager for the objects that the steps receive, by the site's name.
        """
        return nullcontext(datasets)

    def describe_model(self, federation: Federation, model: M) -> dict[str, Any]:
        """Return the fields of `RunRecord` that describe `model`. It may request more sums."""
        return {"sure_from": 0.0}

    def estimate_seconds(self, examples: Sequence[Example]) -> float:
        """Estimate the time to train on `examples`. Zero means too short for a warning."""
        return 0

    @property
    def class_names(self) -> list[str]:
        return [label.name for label in self.labels]

    @property
    def budget(self) -> Budget:
        """The privacy budget of a DP variant."""
        assert self.config.budget
        return self.config.budget

    def list_steps(self) -> list[Step]:
        """Return every training and test step that a site must install."""
        test_steps = self.inputs.evaluator.list_test_steps(
            len(self.labels), bool(self.config.budget)
        )
        return [*self.list_training_steps(), *test_steps]

    def test_model(self, federation: Federation, model: M) -> dict[str, Any]:
        """Return the fields of `describe_model`, and under `test` the metrics of all sites."""
        fields, is_study = self.describe_model(federation, model), bool(model.provenance.study)
        metrics = self.inputs.evaluator.compute_metrics(
            federation, model.classifier, self.class_names, self.config.budget, is_study
        )
        return fields | {
            "test": add_ordinal_metrics(metrics) if model.has_ordered_classes else metrics
        }

    def build_provenance(self, context: RunContext, **fields: Any) -> Provenance:
        """Build the provenance from `context`. `fields` add or override `Provenance` fields."""
        defaults = {
            name: value for name, value in vars(context).items() if name in Provenance.model_fields
        }
        defaults |= {"lungfed": version("lungfed"), "method": self.config.name, "seed": self.seed}
        return Provenance.model_validate(defaults | {"ridges": (), "temperatures": ()} | fields)


def create_method(
    config: MethodConfig, labels: tuple[Label, ...], seed: int, inputs: InputSpec
) -> Method:
    """Import and construct the method, or its DP variant if `config` has a budget."""
    path = config.spec.dp_path if config.budget else config.spec.path
    assert path
    return resolve_name(path)(config, labels, seed, inputs)
