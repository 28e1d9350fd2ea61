"""The classifier that maps a patient's values to calibrated severity probabilities."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array, Arrays, select_by_prefix
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import BIN_COUNT
from lungfed.models.base import Predictions
from lungfed.models.image.classifier import log_softmax
from lungfed.models.tabular.binning import FeatureBinning
from lungfed.models.tabular.boosted_trees import BoostedTrees

if TYPE_CHECKING:
    from lungfed.models.tabular.network import TrainedNetwork

# A result is `uncertain` unless its class is twice as likely as all other classes combined.
MIN_CONFIDENCE = 2 / 3


@dataclass(frozen=True)
class TabularClassifier:
    binning: FeatureBinning
    trees: BoostedTrees
    network: Arrays = field(default_factory=dict)  # Set if the trees add to a network's logits.
    temperature: float = 1.0

    def to_arrays(self) -> dict[str, Array]:
        """Return the named arrays that a message or a model file stores."""
        groups = {
            "scales": vars(self.binning),
            "forest": self.trees.to_arrays(),
            "network": self.network,
        }
        arrays = {
            f"{prefix}.{name}": array
            for prefix in groups
            for name, array in sorted(groups[prefix].items())
        }
        return arrays | {"temperature": np.array(self.temperature)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> TabularClassifier:
        binning = FeatureBinning(**select_by_prefix("scales", arrays))
        trees = BoostedTrees(**select_by_prefix("forest", arrays))
        column_count = len(binning.categories)
        edges_shape = column_count, BIN_COUNT - 2
        # The compiled kernels have no bounds checks.
        if not (trees.is_consistent(column_count) and binning.edges.shape == edges_shape):
            raise ValueError(
                f"The arrays are not those of a tabular classifier with {column_count} columns."
            )
        network = select_by_prefix("network", arrays)
        return cls(binning, trees, network, float(arrays["temperature"]))

    @property
    def shape(self) -> tuple[int, int]:
        """The column count and the class count."""
        return len(self.binning.categories), len(self.trees.base)

    def compute_initial_logits(self, values: NDArray[np.float32]) -> Array:
        """Return the logits to which the trees add: `trees.base`, plus the network's if any."""
        logits = np.tile(self.trees.base, (len(values), 1))
        return logits + self._trained_network.compute_logits(values) if self.network else logits

    def compute_logits(self, values: NDArray[np.float32]) -> Array:
        logits = self.compute_initial_logits(values)
        if len(self.trees):
            self.trees.add_leaf_logits(logits, self.binning.assign_bins(values))
        return logits / self.temperature

    def predict_rows(self, values: NDArray[np.float32]) -> Predictions:
        probabilities = np.exp(log_softmax(self.compute_logits(values)))
        is_unfamiliar = self.binning.find_out_of_range(values).any(axis=1)
        is_unfamiliar |= np.isnan(values).all(axis=1)
        is_uncertain = probabilities.max(axis=1) < MIN_CONFIDENCE
        is_uncertain |= self.binning.find_unseen(values).any(axis=1)
        statuses = np.select([is_unfamiliar, is_uncertain], ["unfamiliar", "uncertain"], "ok")
        return Predictions(probabilities, statuses)

    def predict_examples(self, dataset: TableDataset) -> Predictions:
        return self.predict_rows(dataset.values)

    def compute_example_logits(self, dataset: TableDataset) -> Array:
        return self.compute_logits(dataset.values)

    def compute_membership_scores(self, dataset: TableDataset) -> dict[str, Array]:
        """Return attack scores. `stored values` counts a row's values that equal a bin edge."""
        stored_counts = np.zeros(len(dataset))
        for column in np.flatnonzero(self.binning.categories == 0):
            stored_counts += np.isin(dataset.values[:, column], self.binning.edges[column])
        log_probabilities = log_softmax(self.compute_logits(dataset.values))
        log_likelihoods = log_probabilities[np.arange(len(dataset)), dataset.labels]
        return {"loss": log_likelihoods, "stored values": stored_counts}

    def compute_contributions(self, values: NDArray[np.float32], class_indices: Array) -> Array:
        """Return contributions by row and column.

        They explain the logit of each row's class in `class_indices`, minus the mean logit of the
        other classes.
        """
        one_hot = np.eye(len(self.trees.base))[class_indices]
        contrasts = (one_hot - (1 - one_hot) / (one_hot.shape[1] - 1)) / self.temperature
        result = np.zeros(values.shape)
        if self.network:
            result += self._trained_network.compute_contributions(values, contrasts)
        if len(self.trees):
            result += self.trees.compute_contributions(self.binning.assign_bins(values), contrasts)
        return result

    @cached_property
    def _trained_network(self) -> TrainedNetwork:
        from lungfed.models.tabular.network import TrainedNetwork  # Trees work without PyTorch.

        return TrainedNetwork(self.network)
