"""An encoder with a classification head, split into frozen and trainable layers."""

import contextlib
import copy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from lungfed.arrays import Array
from lungfed.data.images.features import FEATURE_UNIT
from lungfed.errors import InputError
from lungfed.hyperparameters import FineTuningRecipe
from lungfed.models.encoders.encoder import MAX_FEATURES, Encoder
from lungfed.models.encoders.network import EncoderNetwork, build_network, select_used_weights

# The largest frozen-layer output to cache. Larger ones would fill the disk, so are recomputed.
MAX_CACHED_VALUES = 2**18


@dataclass(frozen=True)
class FrozenLayers:
    """The frozen layers, as an encoder whose last feature map feeds the trainable layers."""

    encoder: Encoder
    shape: tuple[int, ...]  # The height, width and channel count of the last feature map.
    features: int  # The number of leading features that it shares with the full encoder.


class TunableEncoder(nn.Module):
    """Maps windows to logits. With `frozen_layers`, its inputs are their map and features instead.

    As in `ImageClassifier`, the head is linear in standardised, RMS-normalised features.
    """

    mean: Tensor
    scale: Tensor
    frozen_layers: FrozenLayers | None

    def __init__(self, encoder: Encoder, class_count: int, recipe: FineTuningRecipe) -> None:
        super().__init__()
        self.spec = encoder.spec
        self._pretrained_weights = encoder.weights
        self._is_recomputing = False
        self._pixel_dtype = torch.float32 if recipe.has_augmentation else torch.uint8
        network = build_network(encoder)
        last_frozen = _resolve_last_frozen_layer(network, encoder, recipe.frozen_through)
        frozen = select_used_weights(network.body, (last_frozen,)) if last_frozen else {}
        self._tuned_names = [name for name in encoder.weights if name not in frozen]
        for name, parameter in network.body.named_parameters():
            parameter.requires_grad_(name in self._tuned_names)
        halves = None
        if last_frozen and not recipe.has_augmentation:
            halves = _split_network(network, encoder, last_frozen)
        self.frozen_layers, self.network = halves or (None, network)
        self.head = nn.Linear(encoder.spec.features, class_count)
        self.register_buffer("mean", torch.zeros(encoder.spec.features))
        self.register_buffer("scale", torch.full([encoder.spec.features], 1 / FEATURE_UNIT))

    def forward(self, *inputs: Tensor) -> Tensor:
        features = self.compute_features(*inputs)
        with torch.autocast(features.device.type, enabled=False):
            standardised = (features.float() / FEATURE_UNIT - self.mean) / self.scale
            rms = (standardised.square().mean(1, keepdim=True) + 1e-12).sqrt()
            return self.head(standardised / rms)

    def compute_features(self, *inputs: Tensor) -> Tensor:
        if not self.frozen_layers:
            return self.network(*inputs)[0]
        maps, frozen_features = inputs
        tuned_features = self.network.encode_pixels(maps.float().permute(0, 3, 1, 2))[0]
        return torch.cat([frozen_features, tuned_features], dim=1)

    def make_zero_inputs(self, batch_size: int) -> tuple[Tensor, ...]:
        """Return a batch of zeros with the shapes and dtypes of the training inputs."""
        if self.frozen_layers:
            maps = self.mean.new_zeros(batch_size, *self.frozen_layers.shape, dtype=torch.float16)
            return maps, self.mean.new_zeros(batch_size, self.frozen_layers.features)
        side = self.spec.window_px
        return (self.mean.new_zeros((batch_size, side, side, 3), dtype=self._pixel_dtype),)

    def set_recomputation(self, is_enabled: bool) -> bool:
        """Enable or disable gradient checkpointing, and return the previous setting."""
        previous, self._is_recomputing = self._is_recomputing, is_enabled
        if not self.network.taps:  # A truncated network has no such setting.
            # Some timm models do not support it.
            with contextlib.suppress(AttributeError, AssertionError):
                self.network.body.set_grad_checkpointing(is_enabled)
        return previous

    def list_batch_norms(self) -> list[nn.Module]:
        """Return the BatchNorm layers that are not frozen."""
        modules = self.network.body.named_modules()
        return [module for name, module in modules if f"{name}.running_var" in self._tuned_names]

    def set_head(self, weights: Array, bias: Array) -> None:
        self.head.load_state_dict({"weight": torch.tensor(weights), "bias": torch.tensor(bias)})

    def get_head_arrays(self) -> dict[str, Array]:
        tensors = {"weights": self.head.weight, "bias": self.head.bias}
        tensors |= {"mean": self.mean, "scale": self.scale}
        return {name: t.detach().cpu().numpy().astype(float) for name, t in tensors.items()}

    def export_encoder(self) -> Encoder:
        """Return the full encoder with the current weights."""
        state, weights = self.network.body.state_dict(), dict(self._pretrained_weights)
        for name in self._tuned_names:
            if state[name].is_floating_point():
                weights[name] = np.array(state[name].cpu().numpy(), order="C")
        return Encoder(self.spec, weights)


def _resolve_last_frozen_layer(
    network: EncoderNetwork, encoder: Encoder, requested: str
) -> str | None:
    if requested == "none":
        return None
    if requested == "auto":
        if len(network.taps) > 2:
            return network.taps[1].rpartition(".")[0]
        stages = getattr(network.body, "feature_info", [])
        return stages[-2]["module"] if len(stages) > 1 else None
    layers = [name for name, _ in network.body.named_modules() if name.count(".") < 3]
    usable = [name for name in layers if any(w.startswith(f"{name}.") for w in encoder.weights)]
    if requested not in usable:
        raise InputError(
            f"--frozen-through must be auto, none, or a layer of the encoder: {', '.join(usable)}."
        )
    return requested


def _split_network(
    network: EncoderNetwork, encoder: Encoder, last_frozen: str
) -> tuple[FrozenLayers, EncoderNetwork] | None:
    """Split `network` into the layers through `last_frozen` and the layers after it.

    Return None unless a single feature map, small enough to cache, connects the two.
    """
    frozen = select_used_weights(network.body, (last_frozen,))
    frozen_taps = tuple(t for t in network.taps if any(name.startswith(f"{t}.") for name in frozen))
    if network.taps and frozen_taps == network.taps:
        return None
    spec = encoder.spec.model_copy(update={"taps": (*frozen_taps, last_frozen)})
    tail = copy.deepcopy(network)
    tail.taps = network.taps[len(frozen_taps) :]
    parent = tail.body
    for component in last_frozen.split("."):
        names = [name for name, _ in parent.named_children()]
        for name in names[: names.index(component)]:
            setattr(parent, name, nn.Identity())
        parent = parent.get_submodule(component)
    tail.body.set_submodule(last_frozen, nn.Identity())

    shape = (1, spec.window_px, spec.window_px, 3)
    window = torch.tensor(np.random.default_rng(0).integers(256, size=shape))
    try:
        with torch.no_grad():
            # Copy the body, because `EncoderNetwork` adds permanent hooks to its layers.
            features, *_, boundary_map = EncoderNetwork(spec, copy.deepcopy(network.body))(window)
            shared_count = features.shape[1] - boundary_map.shape[3]
            tail_features = tail.encode_pixels(boundary_map.permute(0, 3, 1, 2))[0]
            split_features = torch.cat([features[:, :shared_count], tail_features], 1)
            is_equivalent = torch.allclose(split_features, network(window)[0], rtol=1e-3, atol=1e-3)
    except RuntimeError, IndexError, AssertionError, TypeError, ValueError:
        return None  # A transformer, for example, cannot be split in this way.
    is_too_large = boundary_map.numel() > MAX_CACHED_VALUES or features.shape[1] > MAX_FEATURES
    if not is_equivalent or is_too_large:
        return None
    spec = spec.model_copy(update={"features": features.shape[1]})
    frozen_encoder = Encoder(spec, {name: encoder.weights[name] for name in frozen})
    return FrozenLayers(frozen_encoder, tuple(boundary_map.shape[1:]), shared_count), tail
