"""The interface between an input modality and the workflows."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar

from lungfed.arrays import Array, Arrays

if TYPE_CHECKING:  # Prediction starts faster without the code for training.
    from lungfed.data.dataset import SiteDataset
    from lungfed.data.manifest import Example
    from lungfed.data.splitting.plan import SplitMode
    from lungfed.data.splitting.sites import SiteArrangement
    from lungfed.data.validation import Problem
    from lungfed.evaluation.counts import Outcomes
    from lungfed.hyperparameters import Setting
    from lungfed.methods.base import InputSpec
    from lungfed.methods.config import MethodConfig
    from lungfed.models.base import Model
    from lungfed.progress import Progress
    from lungfed.study import Label, Record, Study
    from lungfed.workflows.modalities.options import DataOptions, PredictionOptions
    from lungfed.workflows.modalities.validation import ValidationReport
    from lungfed.workflows.runs.config import RunConfig
    from lungfed.workflows.simulation.partitioned_dataset import PartitionedDataset


class DatasetLoader[D: SiteDataset = Any](ExitStack, ABC):
    """A dataset that is read and encoded once, and then serves any number of runs."""

    def __init__(
        self, config: RunConfig, examples: Sequence[Example], labels: tuple[Label, ...]
    ) -> None:
        super().__init__()
        self.config, self.examples, self.labels = config, examples, labels

    @abstractmethod
    def partition_dataset(
        self, sites: SiteArrangement, split: SplitMode, seed: int
    ) -> PartitionedDataset[D]:
        """Split the examples in the mode `split` with `seed`, and assign them to `sites`."""

    @abstractmethod
    def describe_inputs(self, method: MethodConfig) -> InputSpec:
        """Return the description of this dataset's inputs that is needed to construct `method`."""

    @abstractmethod
    def list_patient_ids(self) -> set[bytes]:
        """Return each example's declared patient or group ID, or else a digest of its content."""

    def log_time_estimate(self, methods: Sequence[MethodConfig]) -> None:
        """Log the estimated time to run each of `methods` once, if training can be slow."""

    def migrate_identity(
        self, dataset: PartitionedDataset[D], stored: Mapping[str, Setting]
    ) -> Mapping[str, Setting]:
        """Convert `stored`, an earlier release's run identity for `dataset`, to today's form."""
        return stored

    def measure_accuracy_drops(
        self, model: Any, dataset: PartitionedDataset[D], seed: int
    ) -> Array | None:
        """Return the losses for `run_paired_test`, or None if inputs have no measurement error."""
        return None


@dataclass(frozen=True)
class StudyDraft:
    """The parts of a study file that a modality infers from sample data."""

    sections: dict[str, Any]  # Fields of `Study`.
    examples: Sequence[Example]
    labels: tuple[Label, ...]
    problems: list[Problem]


@dataclass(frozen=True)
class StudyDataDescription:
    """The phrases with which an ethics statement describes a study's data."""

    content: str  # What the sites train on.
    public_properties: str  # What the study file reveals about that data.
    risk_without_noise: str  # The rest of the sentence "The coordinator can ...".


def defer_method(path: str) -> Any:
    """Return a static method that imports the function `module:name` when it is first called.

    A command then loads only the part of a modality that it uses.
    """
    return staticmethod(lambda *arguments: resolve_name(path)(*arguments))


class Modality[D: SiteDataset = Any, M: Model = Any](ABC):
    """An input modality, such as images or clinical tables."""

    name: ClassVar[str]  # As in `MODALITIES`, in `MethodSpec.modality` and in `Model.kind`.
    example_noun: ClassVar[str]  # The plural noun for its examples in reports.
    comparison_methods: ClassVar[tuple[str, ...]]  # The default methods of `compare`.
    # Whether `compare` trains single-site baselines for every method, or only for the first.
    compares_all_methods_per_site: ClassVar[bool] = True
    # Whether `compare` also tests noisy inputs, fewer patients and a rarer class.
    has_robustness_analyses: ClassVar[bool] = False

    @abstractmethod
    def matches_data(self, path: Path) -> bool:
        """Return whether the data at `path` is unambiguously of this modality.

        Args:
            path: A user's file or directory, which may be missing or of any other modality.

        Returns:
            True to select this modality. Data that no modality matches gets the default one.

        Raises:
            InputError: Only if no modality could read `path`, since it ends the search.
        """

    @abstractmethod
    def load_dataset(self, config: RunConfig) -> DatasetLoader[D]:
        """Read labelled data for training.

        Args:
            config: The data's path and options, the methods that will run, and any study.

        Returns:
            A loader, which the caller closes.

        Raises:
            InputError: If the data has errors, or an option does not apply to this modality.
        """

    @abstractmethod
    def check_dataset(
        self, path: Path, options: DataOptions, method_name: str | None, progress: Progress
    ) -> ValidationReport:
        """Read every example, and report each problem that training would fail on or exclude.

        Args:
            path: The labelled data.
            options: The user's data options.
            method_name: The method whose view of the data to check, or None for the default.
            progress: The callback that reports the progress of reading.

        Returns:
            The classes, the example counts, and all errors and warnings.

        Raises:
            InputError: If `path` cannot be read at all, or an option does not apply.
        """

    @abstractmethod
    def load_model(self, content: dict[str, Any], tensors: Arrays) -> M:
        """Build a model from a model file whose checksum has been verified.

        Args:
            content: The model card, as parsed JSON in the current format.
            tensors: The file's tensors, by name.

        Returns:
            The model.

        Raises:
            ValueError: If `content` and `tensors` do not describe a model of this modality. The
                caller reports this, a `KeyError` or a `TypeError` as a damaged file.
        """

    @abstractmethod
    def predict_labelled_data(
        self, path: Path, model: M, options: DataOptions, progress: Progress
    ) -> tuple[Outcomes, list[Problem]]:
        """Apply a model to labelled data, for `lungfed.evaluate`.

        Args:
            path: The labelled data.
            model: A model of this modality.
            options: The user's data options.
            progress: The callback that reports the progress of prediction.

        Returns:
            The outcomes for the readable examples, and warnings about the excluded ones.

        Raises:
            InputError: If no example is readable, the data has a class that `model` lacks, or an
                option does not apply.
        """

    @abstractmethod
    def predict_inputs(
        self, paths: Sequence[Path], model: M, options: PredictionOptions, progress: Progress
    ) -> Record:
        """Apply a model to unlabelled inputs, and write any files that `options` requests.

        Args:
            paths: The input files or directories.
            model: A model of this modality.
            options: The user's prediction options.
            progress: The callback that reports the progress of prediction.

        Returns:
            The record that `lungfed.predict` returns.

        Raises:
            InputError: If an input is missing, the inputs cannot be used, or an option is invalid.
        """

    @abstractmethod
    def draft_study(self, path: Path, options: DataOptions, method: MethodConfig) -> StudyDraft:
        """Infer this modality's parts of a study file from sample data.

        Args:
            path: The labelled sample.
            options: The user's data options.
            method: The study's method, without its privacy budget.

        Returns:
            The draft. Its `sections` must set `modality`, unless `matches_study` recognises them.

        Raises:
            InputError: If the sample has errors, or an option does not apply.
        """

    @abstractmethod
    def describe_study_inputs(
        self, study: Study, method: MethodConfig, options: DataOptions
    ) -> InputSpec:
        """Describe a study's inputs for a party that holds no data, such as the coordinator.

        Args:
            study: A validated study of this modality.
            method: The study's method.
            options: The party's local options, such as the path of its copy of the encoder.

        Returns:
            The equivalent of `DatasetLoader.describe_inputs` at a site of `study`.

        Raises:
            InputError: If the encoder is missing or not the study's, or an option does not apply.
        """

    @abstractmethod
    def describe_study_data(self, study: Study) -> StudyDataDescription:
        """Describe a study's data for its ethics statement. This must not raise for a valid study.

        Args:
            study: A validated study of this modality.

        Returns:
            The phrases that the statement inserts.
        """

    def matches_study(self, study: Study) -> bool:
        """Return whether `study`, which does not set `modality`, has this modality's sections."""
        return False

    def validate_study(self, study: Study, method: MethodConfig) -> None:  # noqa: B027
        """Raise `InputError` if the sections of `study` conflict with each other or `method`."""
