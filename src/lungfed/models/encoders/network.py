"""An encoder as a PyTorch module."""

from collections import OrderedDict
from contextvars import ContextVar
from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d

from lungfed.errors import ModelFileError
from lungfed.models.encoders.encoder import Encoder, EncoderSpec

# The output of each tapped layer in the current thread's forward pass.
_TAP_OUTPUTS: ContextVar[dict[nn.Module, Tensor]] = ContextVar("tap_outputs")


def _record_output(layer: nn.Module, inputs: object, output: Tensor) -> None:
    _TAP_OUTPUTS.get({})[layer] = output


def truncate_module(module: nn.Module, last_layer: str) -> nn.Sequential:
    """Return the submodules of `module` through `last_layer`, to run in registration order.

    Names and weights are shared with `module`. EfficientNet and ResNet run in that order. A
    network that does not, such as a transformer, gives a different result.
    """
    name, _, descendant = last_layer.partition(".")
    children = list(module.named_children())
    layers = OrderedDict(children[: [child for child, _ in children].index(name) + 1])
    if descendant:
        layers[name] = truncate_module(layers[name], descendant)
    return nn.Sequential(layers)


class EncoderNetwork(nn.Module):
    """Maps uint8 windows of shape (batch, height, width, 3) to features and feature maps.

    The features come first, and are the spatial means of the maps. A transformer returns no maps.
    """

    mean: Tensor
    std: Tensor

    def __init__(self, spec: EncoderSpec, body: nn.Module) -> None:
        super().__init__()
        self.body: Any = truncate_module(body, spec.taps[-1]) if spec.taps else body
        self.taps = spec.taps
        for tap in spec.taps:
            self.body.get_submodule(tap).register_forward_hook(_record_output)
        self.register_buffer("mean", torch.tensor(spec.mean).view(3, 1, 1) * 255)
        self.register_buffer("std", torch.tensor(spec.std).view(3, 1, 1) * 255)
        self.eval()

    def forward(self, windows: Tensor) -> tuple[Tensor, ...]:
        return self.encode_pixels((windows.permute(0, 3, 1, 2).float() - self.mean) / self.std)

    def encode_pixels(self, pixels: Tensor) -> tuple[Tensor, ...]:
        if self.taps:
            maps = self._compute_tap_outputs(pixels)
            features = torch.cat([feature_map.mean((2, 3)) for feature_map in maps], dim=1)
        else:
            unpooled = self.body.forward_features(pixels)
            features = self.body.forward_head(unpooled)
            is_map = isinstance(unpooled, Tensor) and unpooled.ndim == 4
            maps = [unpooled] if is_map and unpooled.shape[1] == features.shape[1] else []
        return features, *(feature_map.permute(0, 2, 3, 1) for feature_map in maps)

    def _compute_tap_outputs(self, pixels: Tensor) -> list[Tensor]:
        """Return the output of each tap, pooled to the resolution of the last tap."""
        outputs: dict[nn.Module, Tensor] = {}
        token = _TAP_OUTPUTS.set(outputs)
        try:
            self.body(pixels)
        finally:
            _TAP_OUTPUTS.reset(token)
        maps = [outputs[self.body.get_submodule(tap)] for tap in self.taps]
        side = int(maps[-1].shape[2])
        return [m if m.shape[2] == side else avg_pool2d(m, int(m.shape[2]) // side) for m in maps]


def select_used_weights(body: nn.Module, taps: tuple[str, ...]) -> dict[str, Tensor]:
    """Return the weights through the last of `taps`. EfficientNet lists them in execution order."""
    weights = list(body.state_dict().items())
    if taps:
        prefix = f"{taps[-1]}."
        last_index = max(i for i, (name, _) in enumerate(weights) if name.startswith(prefix))
        del weights[last_index + 1 :]
    return dict(weights)


def build_network(encoder: Encoder) -> EncoderNetwork:
    spec = encoder.spec
    if not timm.is_model(spec.architecture):
        raise ModelFileError(f"This timm release has no '{spec.architecture}'. Upgrade timm.")
    # Avoid `create_model`: some names and arguments make it download or unpickle files.
    body = timm.models.model_entrypoint(spec.architecture)(
        pretrained=False, num_classes=0, **spec.arguments
    )
    if set(encoder.weights) != set(select_used_weights(body, spec.taps)):
        raise ModelFileError(f"The encoder's weights do not fit timm's '{spec.architecture}'.")
    weights = {name: torch.tensor(array) for name, array in encoder.weights.items()}
    body.load_state_dict(weights, strict=False)
    return EncoderNetwork(spec, body)
