"""The model file format: safetensors, with a JSON card and a checksum in the metadata."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from lungfed.arrays import Arrays, compute_checksum
from lungfed.data.files import clean_name
from lungfed.errors import ModelFileError
from lungfed.migrations.model_card import migrate_model_card
from lungfed.models.base import Model
from lungfed.storage import StrPath

FORMAT_VERSION = 2
FILE_NAME = "model.safetensors"
BUNDLED_MODEL_PATH = Path(__file__).with_name("lc25000") / FILE_NAME

_METADATA_KEY = "lungfed"


def dump_model(model: Model) -> bytes:
    """Return the content of the model's file. Equal models give equal bytes."""
    tensors = {
        f"{prefix}.{name}": np.asarray(array, order="C")
        for prefix, arrays in model.group_tensors().items()
        for name, array in arrays.items()
    }
    card = model.build_card().model_dump(mode="json")
    card["checksum"] = _compute_file_checksum(card, tensors)
    return safetensors.numpy.save(tensors, {_METADATA_KEY: json.dumps(card)})


def is_model_file(path: Path) -> bool:
    """Return whether `path` holds a lungfed model, and not just a network's weights."""
    try:
        with safe_open(path, "numpy") as file:
            return _METADATA_KEY in (file.metadata() or {})
    except OSError, SafetensorError:
        return False


def locate_model_file(source: StrPath | None) -> Path:
    """Return the model file for `source`: a file, a run directory, or None for the bundled one."""
    path = BUNDLED_MODEL_PATH if source is None else Path(source)
    return path / FILE_NAME if path.is_dir() else path


def read_model_file[M: Model](
    source: StrPath | None, parse_model: Callable[[dict[str, Any], Arrays], M]
) -> M:
    """Verify a model file, and build its model with `parse_model(card, tensors)`.

    Raises:
        ModelFileError: If the file is missing, damaged or of a newer format.
    """
    path = locate_model_file(source)
    if not path.is_file():
        raise ModelFileError(f"The model file {path} does not exist.")
    try:
        model = parse_model(*_read_verified_content(path))
    except SafetensorError, AttributeError, KeyError, RecursionError, TypeError, ValueError:
        raise ModelFileError(
            f"{path} is damaged, or is not a lungfed model. Copy it again from its source."
        ) from None
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    name = clean_name(path.resolve().parent.name if path.name == FILE_NAME else path.stem)
    return replace(model, name=name, sha256=sha256)


def _read_verified_content(path: Path) -> tuple[dict[str, Any], Arrays]:
    with safe_open(path, "numpy") as file:
        card = json.loads(file.metadata()[_METADATA_KEY])
        if card["format_version"] > FORMAT_VERSION:
            raise ModelFileError(
                f"{path} has the newer model format {card['format_version']}; this lungfed "
                f"reads up to format {FORMAT_VERSION}. Upgrade lungfed."
            )
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    if card.pop("checksum") != _compute_file_checksum(card, tensors):
        raise ValueError("The checksum does not match the content.")
    return migrate_model_card(card), tensors


def _compute_file_checksum(card: object, tensors: Arrays) -> str:
    return compute_checksum(json.dumps(card, sort_keys=True), tensors)
