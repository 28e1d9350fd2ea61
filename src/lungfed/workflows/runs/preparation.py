"""Preparation of a run: its partitioned data and its method, from its configuration."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lungfed.data.splitting.hashed_split import require_patients
from lungfed.data.splitting.plan import SplitMode
from lungfed.hyperparameters import Setting
from lungfed.methods.base import Method, SiteContext, create_method
from lungfed.methods.config import MethodConfig
from lungfed.workflows.modalities.base import DatasetLoader
from lungfed.workflows.runs.config import RunConfig
from lungfed.workflows.simulation.partitioned_dataset import PartitionedDataset


@dataclass(frozen=True)
class PreparedRun:
    loader: DatasetLoader
    dataset: PartitionedDataset
    method_config: MethodConfig
    seed: int

    def create_method(self) -> Method:
        inputs = self.loader.describe_inputs(self.method_config)
        return create_method(self.method_config, self.loader.labels, self.seed, inputs)

    def prepare_sites(
        self, method: Method, checkpoint_directory: Path, first_site_number: int = 1
    ) -> AbstractContextManager[Mapping[str, Any]]:
        context = SiteContext(checkpoint_directory, first_site_number, self.loader.config.progress)
        return method.prepare_sites(self.dataset.by_site, context)

    def compute_identity(self) -> dict[str, Setting]:
        """Return everything that determines the run's result, apart from any DP noise."""
        method = self.method_config
        encoder = self.loader.describe_inputs(method).encoder
        identity: dict[str, Setting] = {
            "method": method.name,
            "seed": self.seed,
            "data": self.dataset.digest,
        }
        identity |= method.budget.model_dump() if method.budget else {}
        return identity | ({"encoder": encoder.digest} if encoder else {}) | method.settings


@contextmanager
def prepare_run(config: RunConfig, split: SplitMode, seed: int) -> Iterator[PreparedRun]:
    """Read, encode, split and partition the data, for the first method of `config`."""
    split = config.methods[0].resolve_split_mode(split)
    with config.load_dataset() as loader:
        sites = config.arrange_sites(loader.examples)
        check_methods(loader, config.methods)
        yield PreparedRun(
            loader, loader.partition_dataset(sites, split, seed), config.methods[0], seed
        )


def check_methods(loader: DatasetLoader, methods: Sequence[MethodConfig]) -> None:
    """Require patient IDs for DP methods, and log a time estimate. Call this before encoding."""
    if any(method.budget for method in methods):
        require_patients(loader.examples)
    loader.log_time_estimate(methods)
