"""Encoding of a table's values as network inputs."""

import numpy as np
import torch
from torch import Tensor, nn

from lungfed.arrays import Array
from lungfed.data.tables.schema import BIN_COUNT, IMAGE_AXIS_COUNT

_RAMP_COUNT = 8


class InputEncoder(nn.Module):
    """Encodes each row of values as three consecutive groups of inputs.

    The first group has each column's value as the normal score of its quantile, which removes skew
    and outliers. The second has an indicator for each category, and a missing-value indicator for
    each column. The third has, for each numeric column outside a block, a ramp over each eighth of
    its quantile range, so that a linear layer can fit a piecewise-linear function. All inputs are
    centred, so zero represents the average patient.
    """

    edges: Tensor
    centre: Tensor

    def __init__(self, categories: Array, blocks: Array) -> None:
        super().__init__()
        self.column_count = len(categories)
        indicator_columns = np.repeat(np.arange(self.column_count), categories + 1)
        self._indicator_columns = torch.tensor(indicator_columns)
        self._indicator_codes = torch.tensor(np.concatenate([np.arange(-1, n) for n in categories]))
        self._is_number = torch.tensor(categories == 0)
        ramp_columns = np.flatnonzero((categories == 0) & (blocks == 0))
        self._ramp_columns = torch.tensor(ramp_columns)
        self._ramp_offsets = torch.arange(_RAMP_COUNT)
        # The column from which each input is derived.
        self.source_columns = torch.tensor(
            np.r_[: self.column_count, indicator_columns, ramp_columns.repeat(_RAMP_COUNT)]
        )
        self.width = len(self.source_columns)
        # The columns of the image embedding, if the table has images.
        self.image_columns = torch.arange(self.column_count)[-IMAGE_AXIS_COUNT:]
        self.register_buffer("edges", torch.zeros(self.column_count, BIN_COUNT - 2))
        self.register_buffer("centre", torch.zeros(self.width))

    def forward(self, values: Tensor) -> Tensor:
        by_column, is_missing = values.T.contiguous(), values.isnan()
        left, right = (torch.searchsorted(self.edges, by_column, right=r) for r in (False, True))
        ranks = (left + right + 1).T / (2 * (BIN_COUNT - 1))
        ranks = torch.where(self._is_number & ~is_missing, ranks, 0.5)
        ramps = ranks[:, self._ramp_columns, None] * _RAMP_COUNT - self._ramp_offsets
        ramps = ramps.clamp(0, 1).flatten(1)
        codes = torch.where(is_missing, -1, values * ~self._is_number)
        indicators = codes[:, self._indicator_columns] == self._indicator_codes
        return torch.cat([torch.special.ndtri(ranks), indicators, ramps], dim=1) - self.centre

    def sum_by_column(self, values: Tensor) -> Tensor:
        """Reduce axis 1 of `values` from one entry per input to one sum per column."""
        sums = values.new_zeros(len(values), self.column_count, *values.shape[2:])
        return sums.index_add(1, self.source_columns, values)
