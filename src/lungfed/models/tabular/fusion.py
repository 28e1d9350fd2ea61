"""CF-CTN's network (the severity paper, section III.C).

A convolution converts each long block of numeric columns, such as a scan's embedding or an image's
features, to tokens (eq. 18). Every other column is a field, and becomes one token. A transformer
fuses one patient's tokens (eq. 19). The paper's eq. 20, which averages features across sites, is
omitted because it would mix patients.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad

from lungfed.arrays import Array
from lungfed.errors import InputError
from lungfed.models.tabular.ensemble import make_linear_path
from lungfed.models.tabular.inputs import InputEncoder

MAX_FIELDS = 256

_TOKEN_DIM = 16
_HEAD_COUNT = 2
_KERNEL_SIZE = 64


class Fusion(nn.Module):
    def __init__(
        self, inputs: InputEncoder, blocks: Array, class_count: int, has_images: bool
    ) -> None:
        """Build the layers. `blocks` has each column's 1-based block number, or 0 for a field."""
        super().__init__()
        self._blocks = [torch.tensor(np.flatnonzero(blocks == b)) for b in np.unique(blocks) if b]
        fields = torch.tensor(np.flatnonzero(blocks == 0))
        if len(fields) > MAX_FIELDS:
            raise InputError(
                f"cf-ctn takes at most {MAX_FIELDS} columns, not counting numbered sequences such "
                "as emb_0, emb_1, emb_2. Rename the columns in that form, or choose another method."
            )
        field_inputs = torch.isin(inputs.source_columns, fields).nonzero()[:, 0]
        self._field_inputs = field_inputs
        self._input_to_field = (fields[:, None] == inputs.source_columns[field_inputs]).float()
        self.field_embedding = nn.Parameter(torch.randn(len(field_inputs), _TOKEN_DIM) * 0.3)
        self.convolutions = nn.ModuleList(
            nn.Conv1d(1, _TOKEN_DIM, _KERNEL_SIZE, _KERNEL_SIZE) for _ in self._blocks
        )
        token_count = len(fields) + sum(-(-len(block) // _KERNEL_SIZE) for block in self._blocks)
        self.position_embedding = nn.Parameter(torch.randn(token_count, _TOKEN_DIM) * 0.3)
        self.transformer = nn.TransformerEncoderLayer(
            _TOKEN_DIM, _HEAD_COUNT, 2 * _TOKEN_DIM, dropout=0, batch_first=True, norm_first=True
        )
        self.head = nn.Linear(_TOKEN_DIM, class_count)
        self._linear_inputs = field_inputs
        if has_images:
            self._linear_inputs = torch.cat([field_inputs, inputs.image_columns])
        self.direct = make_linear_path(len(self._linear_inputs), class_count)

    def forward(self, inputs: Tensor) -> Tensor:
        field_inputs = inputs[:, self._field_inputs]
        tokens = [self._input_to_field @ (field_inputs[..., None] * self.field_embedding)]
        for block, convolution in zip(self._blocks, self.convolutions, strict=True):
            signal = pad(inputs[:, None, block], (0, -len(block) % _KERNEL_SIZE))
            tokens.append(gelu(convolution(signal)).transpose(1, 2))
        fused = self.transformer(torch.cat(tokens, dim=1) + self.position_embedding)
        return self.head(fused.mean(dim=1)) + self.direct(inputs[:, self._linear_inputs])
