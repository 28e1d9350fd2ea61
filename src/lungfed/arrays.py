"""Named NumPy arrays, the content of messages, checkpoints and model files."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = Mapping[str, Array]


def compute_checksum(description: str, tensors: Arrays) -> str:
    digest = hashlib.sha256(description.encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(json.dumps([name, tensor.dtype.str, tensor.shape]).encode())
        digest.update(np.ascontiguousarray(tensor).data)
    return digest.hexdigest()


def select_by_prefix(prefix: str, tensors: Arrays) -> dict[str, Array]:
    """Return the `tensors` named `prefix.*`, with that prefix removed from their names."""
    dotted = f"{prefix}."
    return {name.removeprefix(dotted): t for name, t in tensors.items() if name.startswith(dotted)}
