"""Loading a pretrained encoder by timm model name or from local weights."""

import os
from pathlib import Path
from typing import Any

# `huggingface_hub` reads this variable at import time.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import timm
import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from pydantic import BaseModel, JsonValue, ValidationError
from safetensors import SafetensorError
from timm.data.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD

from lungfed.errors import InputError
from lungfed.models.encoders.encoder import MAX_FEATURES, Encoder, EncoderSpec
from lungfed.models.encoders.network import EncoderNetwork, select_used_weights

B3 = "tf_efficientnet_b3.ns_jft_in1k"
# B3's early and middle layers describe tissue better than its last, at half the compute cost.
_B3_TAPS = ("blocks.1.2.bn2", "blocks.3.0.bn2", "blocks.3.4.bn2", "blocks.4.1.bn2")
_B3_WINDOW_PX = 224
_JPEG_QUALITY = 75
_WEIGHTS_FILE, _CONFIG_FILE = "model.safetensors", "config.json"


class _TimmConfig(BaseModel):
    """The architecture and preprocessing fields of timm's `config.json`."""

    architecture: str
    model_args: dict[str, JsonValue] = {}
    pretrained_cfg: dict[str, Any] = {}


def load_pretrained(
    source: str, weights_path: Path | None = None, is_full: bool = False
) -> Encoder:
    """Load the encoder that `source` names, with the weights in `weights_path` if it is given.

    `source` is a timm name, `hf-hub:owner/name`, a safetensors file, or a directory that contains
    one. EfficientNet-B3 is truncated after its last tap unless `is_full`.
    """
    origin, config, weights_path = _resolve_source(source, weights_path)
    if not weights_path.is_file() or weights_path.suffix != ".safetensors":
        raise InputError(
            f"{weights_path} is not a .safetensors file. Other formats can run code when loaded; "
            "convert them with safetensors.torch.save_file."
        )
    try:
        body = timm.create_model(
            config.architecture,
            pretrained=True,
            pretrained_cfg_overlay={"file": str(weights_path), "custom_load": False},
            num_classes=0,
            **config.model_args,  # type: ignore[arg-type]
        )
    except RuntimeError, SafetensorError, KeyError, TypeError, ValueError:
        raise InputError(
            f"{weights_path} does not hold weights for {config.architecture}. Put timm's "
            f"{_CONFIG_FILE} beside it, or name its architecture: --encoder NAME --weights FILE."
        ) from None
    settings = config.pretrained_cfg
    use_taps = config.architecture.endswith("efficientnet_b3") and not is_full
    spec = EncoderSpec(
        origin=origin,
        licence=settings.get("license"),
        architecture=config.architecture,
        arguments=config.model_args,
        taps=_B3_TAPS if use_taps else (),
        features=1,
        window_px=_B3_WINDOW_PX if use_taps else settings.get("input_size", [224])[-1],
        jpeg_quality=_JPEG_QUALITY,
        mean=settings.get("mean", IMAGENET_DEFAULT_MEAN),
        std=settings.get("std", IMAGENET_DEFAULT_STD),
    )
    with torch.inference_mode():
        window = torch.zeros(1, spec.window_px, spec.window_px, 3)
        shape = EncoderNetwork(spec, body)(window)[0].shape
    if len(shape) != 2 or shape[1] > MAX_FEATURES:
        raise InputError(f"{origin} does not give one vector of at most {MAX_FEATURES} features.")
    arrays = {name: tensor.numpy() for name, tensor in select_used_weights(body, spec.taps).items()}
    return Encoder(spec.model_copy(update={"features": shape[1]}), arrays)


def _resolve_source(source: str, weights_path: Path | None) -> tuple[str, _TimmConfig, Path]:
    """Return the origin to record (never a local directory), the config and the weights file."""
    if source.startswith(("hf-hub:", "hf_hub:")):
        repository = source.partition(":")[2]
        config = _read_config(_download_file(repository, _CONFIG_FILE))
        return source, config, weights_path or _download_file(repository, _WEIGHTS_FILE)
    if os.path.exists(source) or source.endswith(".safetensors"):  # noqa: PTH110
        weights_path = Path(source, _WEIGHTS_FILE) if Path(source).is_dir() else Path(source)
        config_path = weights_path.with_name(_CONFIG_FILE)
        config = _read_config(config_path) if config_path.exists() else _get_registered_config(B3)
        return weights_path.name, config, weights_path
    config = _get_registered_config(source.removeprefix("timm/"))
    if weights_path:
        return weights_path.name, config, weights_path
    repository = config.pretrained_cfg.get("hf_hub_id") or ""
    if not repository:
        raise InputError(f"timm publishes no weights for {source}. Give them with --weights.")
    return repository, config, _download_file(repository, _WEIGHTS_FILE)


def _get_registered_config(name: str) -> _TimmConfig:
    architecture, _, tag = name.partition(".")
    if not timm.is_model(architecture) or (tag and name not in timm.list_pretrained()):
        raise InputError(f"The encoder '{name}' is neither a file nor a model that timm knows.")
    settings = timm.models.get_pretrained_cfg(name)
    return _TimmConfig(architecture=architecture, pretrained_cfg=vars(settings) if settings else {})


def _read_config(path: Path) -> _TimmConfig:
    try:
        config = _TimmConfig.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(f"{path} is not the configuration of a timm model.") from None
    _get_registered_config(config.architecture)
    return config


def _download_file(repository: str, file_name: str) -> Path:
    try:
        # `hf_hub_download` would contact the hub even for a cached file.
        cached = try_to_load_from_cache(repository, file_name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(repository, file_name))
    except Exception as error:  # The client raises both its errors and its HTTP library's.
        raise InputError(
            f"Could not download {file_name} of {repository} ({type(error).__name__}). "
            "Download it on another machine, and pass the file to --encoder."
        ) from None
