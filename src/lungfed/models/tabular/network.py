"""Construction, inference and feature attribution for all the table networks."""

import math
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from lungfed.arrays import Array, Arrays
from lungfed.hyperparameters import MAX_MEMBERS
from lungfed.models.tabular.ensemble import Ensemble, Perceptron, make_linear_path
from lungfed.models.tabular.feature_attention import FeatureAttention
from lungfed.models.tabular.fusion import Fusion
from lungfed.models.tabular.inputs import InputEncoder
from lungfed.models.torch_threads import fix_thread_count
from lungfed.models.trainable import Trainable

# Model files store an index into this tuple, so its order must not change.
ARCHITECTURES = ("linear", "perceptron", "ensemble", "feature attention", "fusion")
CONSTANTS = ("inputs.edges", "inputs.centre", "prior")

_ROWS_PER_PASS = 1024
_INTEGRATION_STEPS = 8


class TableNetwork(nn.Module):
    """Maps a table's values to logits.

    `design` holds the arrays `architecture`, `members`, `classes`, `categories`, `blocks` and
    `images`.
    """

    prior: Tensor  # The log class prior, which a class-balanced loss removes from the logits.

    def __init__(self, design: Arrays) -> None:
        super().__init__()
        class_count = int(design["classes"])
        member_count = min(int(design["members"]), MAX_MEMBERS)
        self.inputs = inputs = InputEncoder(design["categories"], design["blocks"])
        has_images = bool(design.get("images", False))
        builders: dict[str, Any] = {
            "linear": lambda: make_linear_path(inputs.width, class_count),
            "perceptron": lambda: Perceptron(inputs.width, class_count),
            "ensemble": lambda: Ensemble(inputs, class_count, member_count, has_images),
            "feature attention": lambda: FeatureAttention(inputs, class_count),
            "fusion": lambda: Fusion(inputs, design["blocks"], class_count, has_images),
        }
        self.body = builders[ARCHITECTURES[int(design["architecture"])]]()
        self.register_buffer("prior", torch.zeros(class_count))

    def forward(self, values: Tensor) -> Tensor:
        return self.classify_inputs(self.inputs(values))

    def compute_member_logits(self, values: Tensor) -> Tensor:
        """Return the training logits: separate for each ensemble member, and without `prior`."""
        return self.body(self.inputs(values))

    def classify_inputs(self, inputs: Tensor) -> Tensor:
        logits = self.body(inputs) + self.prior
        if logits.ndim == 2:
            return logits
        return logits.log_softmax(dim=2).logsumexp(dim=1) - math.log(logits.shape[1])


def make_network(design: Arrays, seed: int = 0) -> Trainable[TableNetwork]:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        module = TableNetwork(design)
    network = Trainable(module, int(design["classes"]), constants=CONSTANTS)
    network.training_forward = module.compute_member_logits
    return network


class TrainedNetwork:
    """A network for inference, built from `arrays` that hold both its design and its state."""

    def __init__(self, arrays: Arrays) -> None:
        self._network = make_network(arrays)
        self._network.load_state(arrays)

    def compute_logits(self, values: NDArray[np.float32]) -> Array:
        network, result = self._network, np.zeros((len(values), self._network.class_count))
        for start in range(0, len(values), _ROWS_PER_PASS):
            rows = slice(start, start + _ROWS_PER_PASS)
            result[rows] = network.compute_logits([network.make_tensor(values[rows])])
        return result

    @fix_thread_count()
    def compute_contributions(self, values: NDArray[np.float32], contrasts: Array) -> Array:
        """Return integrated gradients (Sundararajan et al. 2017) by row and column.

        The baseline is the average patient.
        """
        module, make_tensor = self._network.module, self._network.make_tensor
        result = np.zeros(values.shape)
        for start in range(0, len(values), _ROWS_PER_PASS):
            rows = slice(start, start + _ROWS_PER_PASS)
            inputs, gradients = module.inputs(make_tensor(values[rows])), []
            # Steps are shortest near the baseline, where layer normalisation is most nonlinear.
            for root in ((step + 0.5) / _INTEGRATION_STEPS for step in range(_INTEGRATION_STEPS)):
                point = (inputs * root**2).requires_grad_()
                logits = module.classify_inputs(point)
                target = 2 * root * (logits * make_tensor(contrasts[rows])).sum()
                gradients += torch.autograd.grad(target, point)
            result[rows] = module.inputs.sum_by_column(inputs * torch.stack(gradients).mean(dim=0))
        return result
