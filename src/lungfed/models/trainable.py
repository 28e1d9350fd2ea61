"""A PyTorch module wrapped for federated training, with flat weight and gradient vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from lungfed.arrays import Array, Arrays
from lungfed.errors import LungfedError
from lungfed.models.torch_threads import fix_thread_count, map_chunks

# The thread count for a batch that cannot be chunked because BatchNorm needs its statistics.
_UNCHUNKED_THREAD_COUNT = 4


@dataclass(frozen=True)
class Objective:
    """A cross-entropy loss. `offset` and `weights` are indexed by class."""

    offset: Tensor | float = 0.0  # Added to the logits.
    weights: Tensor | None = None
    smoothing: float = 0.0

    def compute_losses(self, logits: Tensor, labels: Tensor) -> Tensor:
        """Return losses by example and member, given `logits` by example, member and class."""
        targets = labels[:, None].expand(logits.shape[:2])
        logits = (logits + self.offset).transpose(1, 2)
        losses = cross_entropy(logits, targets, reduction="none", label_smoothing=self.smoothing)
        return losses if self.weights is None else losses * self.weights[targets]


class Trainable[Module: nn.Module]:
    """Wraps a `module` that maps inputs to logits.

    The trainable parameters become views of the flat vector `weights`. Only the layers in
    `batch_norms` ever leave evaluation mode, so no result depends on PyTorch's random number
    generator. If `chunk_size` is set, a batch is split into chunks of that many examples, which run
    in parallel.
    """

    def __init__(
        self,
        module: Module,
        class_count: int,
        batch_norms: Sequence[nn.Module] = (),
        constants: Sequence[str] = (),
        device: str = "cpu",
        use_bfloat16: bool = False,
        chunk_size: int | None = None,
    ) -> None:
        self.module = module.to(device).eval()
        self.class_count = class_count
        self.device = device
        self.name = f"torch {torch.__version__} {device} {'bf16' if use_bfloat16 else 'f32'}"
        self.training_forward: Callable[..., Tensor] = self.module
        self._batch_norms = nn.ModuleList(batch_norms)
        self._use_bfloat16 = use_bfloat16
        self._chunk_size = chunk_size
        # Buffers that the coordinator sets and that training does not modify.
        self._constants = {name: module.get_buffer(name) for name in constants}
        self._statistics = [b for b in self._batch_norms.buffers() if b.is_floating_point()]
        self._parameters = [p for p in module.parameters() if p.requires_grad]
        self.weights = self._flatten_tensors([p.detach() for p in self._parameters])
        self.gradient = self.weights.grad = torch.zeros_like(self.weights)
        views = torch.split(self.weights, [p.numel() for p in self._parameters])
        for parameter, view in zip(self._parameters, views, strict=True):
            parameter.data = view.view(parameter.shape)

    def make_tensor(self, array: Array) -> Tensor:
        return torch.tensor(array, dtype=torch.float32, device=self.device)

    def get_state(self) -> dict[str, Array]:
        tensors = {"weights": self.weights, "statistics": self._flatten_tensors(self._statistics)}
        return {name: t.cpu().numpy().copy() for name, t in (tensors | self._constants).items()}

    def load_state(self, state: Arrays) -> None:
        for name, tensor in {"weights": self.weights, **self._constants}.items():
            tensor.copy_(self.make_tensor(state[name]))
        self._set_statistics(self.make_tensor(state["statistics"]))

    def compute_gradient(
        self, inputs: Sequence[Tensor], labels: Array, objective: Objective
    ) -> Tensor:
        """Return the batch's loss, and store its gradient in `self.gradient`.

        Each ensemble member gets the same gradient as if it were trained separately.
        """

        def differentiate_chunk(targets: Tensor, *chunk: Tensor) -> tuple[Tensor, Tensor]:
            with torch.autocast(self.device, torch.bfloat16, enabled=self._use_bfloat16):
                logits = self.training_forward(*chunk)
            by_member = logits.reshape(len(targets), -1, self.class_count)
            batch_fraction = len(targets) / len(labels)
            loss = objective.compute_losses(by_member, targets).mean() * batch_fraction
            # Gradient checkpointing would update the BatchNorm statistics a second time.
            statistics = self._flatten_tensors(self._statistics)
            gradients = torch.autograd.grad(
                loss * by_member.shape[1], self._parameters, materialize_grads=True
            )
            self._set_statistics(statistics)
            return loss.detach(), self._flatten_tensors(gradients)

        self.gradient.zero_()
        self._batch_norms.train()
        total_loss = self.gradient.new_zeros(())
        tensors = (torch.tensor(labels, device=self.device), *inputs)
        chunk_size = None if self._batch_norms else self._chunk_size
        try:
            with fix_thread_count(_UNCHUNKED_THREAD_COUNT if self._batch_norms else 1):
                for loss, gradient in map_chunks(differentiate_chunk, tensors, chunk_size):
                    total_loss += loss
                    self.gradient += gradient
        except torch.OutOfMemoryError:
            raise LungfedError("The GPU ran out of memory. Lower --batch-size.") from None
        finally:
            self._batch_norms.eval()
        return total_loss

    def compute_logits(self, inputs: Sequence[Tensor]) -> Array:
        return self.run_inference(self.module, inputs)

    @fix_thread_count()
    def run_inference(self, forward: Callable[..., Tensor], inputs: Sequence[Tensor]) -> Array:
        """Return `forward(*inputs)`, for the module or one of its methods, without gradients."""
        outputs = map_chunks(torch.no_grad()(forward), inputs, self._chunk_size)
        return torch.cat(list(outputs)).cpu().numpy()

    def _flatten_tensors(self, tensors: Sequence[Tensor]) -> Tensor:
        return torch.cat([torch.zeros(0, device=self.device), *(t.flatten() for t in tensors)])

    def _set_statistics(self, vector: Tensor) -> None:
        start = 0
        for buffer in self._statistics:
            buffer.copy_(vector[start : start + len(buffer)])
            start += len(buffer)
