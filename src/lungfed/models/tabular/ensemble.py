"""PP-FNE's ensemble (the severity paper, section III.A), with members of differing structure."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from lungfed.models.tabular.inputs import InputEncoder

# Hidden widths and activation by member. Further members repeat them with other initial weights.
_VARIANTS = (((64,), nn.ReLU), ((32, 32), nn.GELU), ((16,), nn.Tanh), ((24, 24, 24), nn.ELU))
_IMAGE_WIDTH = 16


class Perceptron(nn.Module):
    """Hidden layers in parallel with a linear path, which learns most of a small dataset."""

    def __init__(self, width: int, class_count: int, variant: int = 0) -> None:
        super().__init__()
        widths, activation = _VARIANTS[variant % len(_VARIANTS)]
        layers = [(nn.Linear(a, b), activation()) for a, b in pairwise((width, *widths))]
        self.hidden_path = nn.Sequential(*sum(layers, ()), nn.Linear(widths[-1], class_count))
        self.direct = make_linear_path(width, class_count)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.hidden_path(inputs) + self.direct(inputs)


class ImageMember(nn.Module):
    """The convolutional member, for tables with images.

    It applies a trainable layer to the frozen encoder's image embedding, and then concatenates the
    other inputs.
    """

    def __init__(self, inputs: InputEncoder, class_count: int) -> None:
        super().__init__()
        self._image_columns = inputs.image_columns
        is_image = torch.isin(inputs.source_columns, inputs.image_columns)
        self._other_inputs = (~is_image).nonzero()[:, 0]
        self.image_head = nn.Sequential(
            nn.Linear(len(self._image_columns), _IMAGE_WIDTH), nn.GELU()
        )
        self.classifier = Perceptron(_IMAGE_WIDTH + len(self._other_inputs), class_count)

    def forward(self, inputs: Tensor) -> Tensor:
        image = self.image_head(inputs[:, self._image_columns])
        return self.classifier(torch.cat([image, inputs[:, self._other_inputs]], dim=1))


class Ensemble(nn.Module):
    """Maps encoded inputs to logits by row, member and class."""

    def __init__(
        self, inputs: InputEncoder, class_count: int, member_count: int, has_images: bool
    ) -> None:
        super().__init__()
        self.members = nn.ModuleList(
            Perceptron(inputs.width, class_count, index) for index in range(member_count)
        )
        if has_images:
            self.members.append(ImageMember(inputs, class_count))

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.stack([member(inputs) for member in self.members], dim=1)


def make_linear_path(width: int, class_count: int) -> nn.Linear:
    layer = nn.Linear(width, class_count)
    nn.init.zeros_(layer.weight)
    return layer
