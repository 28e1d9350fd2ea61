"""Encoder runtimes: OpenVINO on the CPU, and PyTorch on CUDA."""

import shutil
import threading
from collections.abc import Iterator, Sequence
from queue import SimpleQueue
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from lungfed.arrays import Array
from lungfed.errors import InputError, LungfedError
from lungfed.extras import format_install_command, has_extra, require_extra
from lungfed.models.encoders.encoder import Encoder
from lungfed.models.encoders.graphs import find_graph, get_packaged_directory
from lungfed.progress import Progress, ignore_progress
from lungfed.threads import CORE_COUNT

Device = Literal["auto", "cpu", "cuda"]

# With fewer windows, the startup time of PyTorch and CUDA exceeds the time saved.
MIN_CUDA_WINDOWS = 2000

_OPEN_LOCK = threading.Lock()
_RUNTIME_CACHE: dict[str, OpenVinoRuntime] = {}


class Runtime(Protocol):
    encoder: Encoder
    name: str  # Runtimes with different names round differently.
    workers: int  # The number of calling threads that saturates the runtime.
    images_per_call: int

    def encode_windows(self, windows: Sequence[NDArray[np.uint8]]) -> Iterator[Sequence[Array]]:
        """Yield the features, followed by the feature maps, of each of `windows`.

        A window's result does not depend on the other windows. This method is thread-safe. The
        yielded arrays are valid only until the iterator advances.
        """


def open_runtime(
    encoder: Encoder,
    device: Device = "auto",
    window_count: int = 0,
    progress: Progress = ignore_progress,
) -> Runtime:
    """Return the fastest runtime on `device` for a job of about `window_count` windows."""
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"Unknown device '{device}'. Use auto, cpu or cuda.")
    if device == "cuda":
        require_extra("torch", "--device cuda")
    is_large_job = window_count >= MIN_CUDA_WINDOWS
    prefers_cuda = device == "auto" and is_large_job and shutil.which("nvidia-smi")
    if device == "cuda" or (prefers_cuda and has_extra("torch")):
        from lungfed.models.encoders.torch_runtime import TorchRuntime, resolve_torch_device

        if resolve_torch_device(device) == "cuda":
            return TorchRuntime(encoder, "cuda")
    # Cache the last runtime, because compiling takes as long as classifying a case. The lock also
    # guards the first use of OpenVINO's bindings, which deadlock if two threads initialise them.
    with _OPEN_LOCK:
        if encoder.digest not in _RUNTIME_CACHE:
            _RUNTIME_CACHE.clear()
            _RUNTIME_CACHE[encoder.digest] = OpenVinoRuntime(encoder, progress)
        return _RUNTIME_CACHE[encoder.digest]


def describe_devices() -> dict[str, str]:
    """Return how `--device auto` would use each device, by device name."""
    from lungfed.models.encoders.openvino_import import openvino

    core = openvino.Core()
    precision = "bfloat16" if cpu_has_bfloat16(core) else "float32"
    devices = {core.get_property("CPU", "FULL_DEVICE_NAME").strip(): f"OpenVINO, in {precision}"}
    if shutil.which("nvidia-smi"):
        if not has_extra("torch"):
            return devices | {"NVIDIA GPU": f"none. Run: {format_install_command('torch')}"}
        import torch

        if not torch.cuda.is_available():
            return devices | {"NVIDIA GPU": "none: this build of PyTorch cannot use it"}
        usage = f"PyTorch, for fine-tuning; and in float32 from {MIN_CUDA_WINDOWS:,} windows"
        devices[torch.cuda.get_device_name()] = usage
    return devices


def cpu_has_bfloat16(core: Any) -> bool:
    """Return whether the CPU has hardware bfloat16. PyTorch has no public API for this."""
    return "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")


class OpenVinoRuntime:
    """Encodes one window at a time per core, which is faster than a batch across all cores."""

    images_per_call = 1

    def __init__(self, encoder: Encoder, progress: Progress = ignore_progress) -> None:
        from lungfed.models.encoders.openvino_import import openvino

        core = openvino.Core()
        precision = "bf16" if cpu_has_bfloat16(core) else "f32"
        release = openvino.__version__.partition("-")[0]
        graph_path = find_graph(encoder, release, progress)
        settings = {
            # One thread per stream, so that rounding does not depend on the core count.
            "NUM_STREAMS": CORE_COUNT,
            "INFERENCE_NUM_THREADS": CORE_COUNT,
            "INFERENCE_PRECISION_HINT": precision,
            "ENABLE_CPU_PINNING": False,
        }
        try:
            self._compiled = core.compile_model(graph_path, "CPU", settings)
        except RuntimeError:
            is_packaged = graph_path.parent == get_packaged_directory(encoder)
            remedy = "Install lungfed again." if is_packaged else f"Delete {graph_path.parent}."
            raise LungfedError(f"The encoder's graph {graph_path} is damaged. {remedy}") from None
        self.encoder = encoder
        self.name = f"openvino {release} {precision}"
        # One more thread than streams, so that decoding leaves no stream idle.
        self.workers = self._compiled.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS") + 1
        self._requests: SimpleQueue[Any] = SimpleQueue()
        for _ in range(self.workers):
            self._requests.put(self._compiled.create_infer_request())
        side = encoder.spec.window_px
        list(self.encode_windows([np.zeros((side, side, 3), np.uint8)]))  # Warm-up.

    def encode_windows(self, windows: Sequence[NDArray[np.uint8]]) -> Iterator[Sequence[Array]]:
        # Each request holds megabytes of buffers, so threads share a fixed pool of requests.
        request = self._requests.get()
        try:
            for window in windows:
                outputs = request.infer(window[None], share_outputs=True)
                yield [output[0] for output in outputs.values()]
        finally:
            self._requests.put(request)
