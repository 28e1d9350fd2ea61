"""Per-patient gradients of a table network, computed from Opacus's per-row gradients."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from opacus import GradSampleModule
from torch import Tensor

from lungfed.arrays import Array
from lungfed.models.tabular.network import TableNetwork
from lungfed.models.trainable import Objective, Trainable

_VALUES_PER_PASS = 2**23


def compute_patient_gradients(
    network: Trainable[TableNetwork],
    values: Array,
    labels: Array,
    patient_rows: Sequence[Array],
    objective: Objective,
) -> Iterator[tuple[Tensor, Tensor]]:
    """Yield the mean gradient and mean loss of each patient's rows, for one chunk at a time.

    `patient_rows` has, for each patient, the indices of that patient's rows in `values`.
    """
    module, row_counts = network.module, np.array([len(rows) for rows in patient_rows], int)
    pass_indices = row_counts.cumsum() // max(1, _VALUES_PER_PASS // len(network.weights))
    chunk_starts = np.unique(pass_indices, return_index=True)[1]
    body = GradSampleModule(module.body, loss_reduction="sum", strict=False).train()
    try:
        for chunk in np.split(np.arange(len(row_counts)), chunk_starts)[1:]:
            rows = np.concatenate([patient_rows[index] for index in chunk.tolist()])
            logits = body(module.inputs(network.make_tensor(values[rows])))
            losses = objective.compute_losses(
                logits.reshape(len(rows), -1, network.class_count), torch.tensor(labels[rows])
            )
            with warnings.catch_warnings(action="ignore"):  # Warnings about hooks and vmap's speed.
                losses.sum().backward()  # type: ignore[no-untyped-call]
            by_row = torch.cat([p.grad_sample.flatten(1) for p in body.parameters()], dim=1)
            for parameter in body.parameters():
                parameter.grad_sample = None
            patients = torch.tensor(np.repeat(np.arange(len(chunk)), row_counts[chunk]))
            sums = by_row.new_zeros(len(chunk), by_row.shape[1]).index_add_(0, patients, by_row)
            row_losses = losses.detach().mean(dim=1)
            loss_sums = by_row.new_zeros(len(chunk)).index_add_(0, patients, row_losses)
            counts = network.make_tensor(row_counts[chunk])
            yield sums.div_(counts[:, None]), loss_sums / counts
    finally:
        body.to_standard_module().eval()
