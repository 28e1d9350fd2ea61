"""The PyTorch encoder runtime, used on CUDA."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.errors import InputError
from lungfed.models.encoders.encoder import Encoder
from lungfed.models.encoders.network import build_network
from lungfed.models.torch_threads import fix_thread_count
from lungfed.threads import CORE_COUNT

_BATCH_SIZE = 48


def resolve_torch_device(requested: str) -> str:
    use_cuda = requested != "cpu" and torch.cuda.is_available()
    if requested == "cuda" and not use_cuda:
        raise InputError("PyTorch finds no CUDA device. Use --device cpu.")
    return "cuda" if use_cuda else "cpu"


class TorchRuntime:
    images_per_call = 16

    def __init__(self, encoder: Encoder, device: str) -> None:
        self.encoder = encoder
        self.name = f"torch {torch.__version__} {device} f32"
        self.workers = CORE_COUNT + 1
        self._device = device
        self._network = build_network(encoder).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._lock = threading.Lock()

    def encode_windows(self, windows: Sequence[NDArray[np.uint8]]) -> Iterator[Sequence[Array]]:
        for start in range(0, len(windows), _BATCH_SIZE):
            chunk = windows[start : start + _BATCH_SIZE]
            # Pad to a fixed batch size, because the kernel and its rounding depend on the size.
            batch = np.zeros((_BATCH_SIZE, *chunk[0].shape), np.uint8)
            batch[: len(chunk)] = chunk
            with self._lock, fix_thread_count(), torch.inference_mode():
                outputs = self._network(torch.from_numpy(batch).to(self._device))
                arrays = [output[: len(chunk)].cpu().numpy() for output in outputs]
            yield from zip(*arrays, strict=True)
