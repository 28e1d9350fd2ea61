"""SAFAM's network (the severity paper, section III.D).

Each patient's columns are weighted by a softmax of scores computed from all of that patient's
columns (eq. 28). A perceptron classifies the weighted inputs.
"""

from torch import Tensor, nn

from lungfed.models.tabular.ensemble import Perceptron
from lungfed.models.tabular.inputs import InputEncoder

_HIDDEN_WIDTH = 16


class FeatureAttention(nn.Module):
    def __init__(self, inputs: InputEncoder, class_count: int) -> None:
        super().__init__()
        self._source_columns = inputs.source_columns
        self.scores = nn.Sequential(
            nn.Linear(inputs.width, _HIDDEN_WIDTH),
            nn.Tanh(),
            nn.Linear(_HIDDEN_WIDTH, inputs.column_count),
        )
        self.classifier = Perceptron(inputs.width, class_count)

    def forward(self, inputs: Tensor) -> Tensor:
        attention = self.scores(inputs).softmax(dim=1)
        return self.classifier(inputs * attention[:, self._source_columns] * attention.shape[1])
