"""Hardware-dependent training settings: precision, gradient checkpointing and compilation."""

import logging
import math
import os
import time

import numpy as np
import torch

from lungfed.hyperparameters import FineTuningRecipe
from lungfed.models.encoders.openvino_import import openvino
from lungfed.models.encoders.runtime import cpu_has_bfloat16
from lungfed.models.image.tunable import TunableEncoder
from lungfed.models.trainable import Objective, Trainable
from lungfed.storage import create_cache_directory
from lungfed.threads import CORE_COUNT

log = logging.getLogger(__name__)

# Compiling EfficientNet-B3 takes minutes, so it only shortens long runs, and only on CUDA.
MIN_IMAGES_TO_COMPILE = {"cpu": math.inf, "cuda": 300_000}
# Images per chunk of a batch on a CPU. Changing it changes the rounding of results.
_IMAGES_PER_CHUNK = 2


def has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return cpu_has_bfloat16(openvino.Core())


def make_trainable(
    module: TunableEncoder, recipe: FineTuningRecipe, device: str
) -> Trainable[TunableEncoder]:
    """Wrap `module` for training on `device`.

    No memory format is set: inputs are channels-last, and convolutions follow their input's format.
    """
    use_bfloat16 = has_bfloat16(device)
    batch_norms = module.list_batch_norms() if recipe.batch_norm == "averaged" else []
    # With `batch_norms` the batch is not chunked, and B3's float32 activations would take 11 GB. On
    # a CPU, recomputing them costs little more than allocating that much memory.
    module.set_recomputation(
        device == "cpu" and not use_bfloat16 and not module.frozen_layers and bool(batch_norms)
    )
    chunk_size = _IMAGES_PER_CHUNK if device == "cpu" else None
    class_count = module.head.out_features
    return Trainable(
        module, class_count, batch_norms, ("mean", "scale"), device, use_bfloat16, chunk_size
    )


def compile_for_long_run(
    network: Trainable[TunableEncoder], batch_size: int, image_count: float
) -> None:
    """Compile the training pass of `network`, if `image_count` is large enough to benefit.

    The decision uses no timing, so a resumed run makes the same decision.
    """
    module = network.module
    min_image_count = MIN_IMAGES_TO_COMPILE[network.device]
    # Taps are read by forward hooks, which a compiled graph cannot contain.
    if module.network.taps or module.frozen_layers or image_count < min_image_count:
        return
    log.info("Compiling the network, which takes some minutes the first time.")
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(create_cache_directory("compiled"))
    was_recomputing = module.set_recomputation(False)
    compiled = torch.compile(module, dynamic=False)

    def run_compiled(*inputs: torch.Tensor) -> torch.Tensor:
        # The compiler keeps this fraction of the activations, and recomputes the cheapest.
        with torch._functorch.config.patch(activation_memory_budget=0.6):
            return compiled(*inputs)

    network.training_forward = run_compiled
    try:
        _time_training_step(network, batch_size)
    except Exception as error:  # Compiling needs C++ or Triton, and raises many error types.
        log.info(f"Continuing uncompiled, because compilation failed ({type(error).__name__}).")
        network.training_forward = module
        module.set_recomputation(was_recomputing)


def measure_seconds_per_image(network: Trainable[TunableEncoder], batch_size: int) -> float:
    """Return the training time per image, measured over two trial steps."""
    if network.device != "cuda":
        batch_size = min(batch_size, _IMAGES_PER_CHUNK * CORE_COUNT)
    return min(_time_training_step(network, batch_size) for _ in range(2)) / batch_size


def _time_training_step(network: Trainable[TunableEncoder], batch_size: int) -> float:
    state, inputs = network.get_state(), network.module.make_zero_inputs(batch_size)
    start_time = time.perf_counter()
    try:
        network.compute_gradient(inputs, np.zeros(batch_size, np.int64), Objective()).item()
        return time.perf_counter() - start_time
    finally:
        network.load_state(state)
