"""Choosing the image encoder, from a user's options or from a study file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from lungfed.errors import InputError
from lungfed.hyperparameters import FineTuningRecipe
from lungfed.methods.config import MethodConfig
from lungfed.models.encoders.encoder import Encoder
from lungfed.models.image.model import load_image_model
from lungfed.models.serialization import is_model_file
from lungfed.storage import StrPath
from lungfed.study import Study
from lungfed.workflows.modalities.options import DataOptions


def choose_encoder(
    source: StrPath | None, weights: StrPath | None, is_full: bool = False
) -> Encoder:
    """Load the encoder that `source` and `weights` name, with all its layers if `is_full`.

    The default, unless `is_full`, is the bundled model's, which needs no download and no PyTorch.
    """
    if weights is None and (is_model_file(Path(source)) if source else not is_full):
        encoder = load_image_model(source).encoder
        if is_full and encoder.spec.taps:
            raise InputError(f"{source} holds only the first half of its encoder. Use --no-whole.")
        return encoder
    from lungfed.models.encoders.pretrained import B3, load_pretrained

    return load_pretrained(str(source or B3), Path(weights) if weights else None, is_full)


def load_encoder(options: DataOptions, config: MethodConfig | None = None) -> Encoder:
    """Load the encoder that `options` names: in full if `config` needs that, else truncated."""
    is_full = bool(config and needs_full_encoder(config))
    return choose_encoder(options.encoder, options.weights, is_full)


def needs_full_encoder(config: MethodConfig) -> bool:
    recipe = config.find_hyperparameters(FineTuningRecipe)
    return bool(recipe and recipe.whole)


def draft_encoder_section(options: DataOptions, config: MethodConfig) -> dict[str, Any]:
    """Return a study file's `[encoder]` section. A local path is reduced to its file name."""
    name = options.encoder
    name = Path(name).name if name and Path(name).exists() else name
    return {"name": name, "digest": load_encoder(options, config).digest}


def apply_study_encoder(options: DataOptions, study: Study) -> DataOptions:
    """Return `options` with the encoder of `study`, unless `options` names a local copy."""
    return replace(
        options, encoder=options.encoder or (study.encoder and study.encoder.name) or None
    )


def load_study_encoder(study: Study, config: MethodConfig, options: DataOptions) -> Encoder:
    """Load the study's encoder, and raise `InputError` unless it has the study's digest."""
    assert study.encoder
    advice = "Get the study's weights from its lead, and pass that file with --encoder."
    options = apply_study_encoder(options, study)
    try:
        encoder = load_encoder(options, config)
    except InputError as error:
        raise InputError(f"{error}\n{advice}") from None
    if encoder.digest != study.encoder.digest:
        raise InputError(
            f"The encoder here has the digest {encoder.digest}, but the study's is "
            f"{study.encoder.digest}. {advice}"
        )
    return encoder


def require_encoder_section(study: Study, reads_images: bool) -> None:
    if bool(study.encoder) != reads_images:
        raise InputError("A study must have an [encoder] if and only if it reads images.")
