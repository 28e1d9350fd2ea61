"""CPU threading for PyTorch that makes results independent of the core count.

PyTorch partitions an operation among its threads, and the rounding depends on that partition. So
the thread count is fixed, and parallelism comes from fixed-size chunks of a batch instead.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch
from torch import Tensor

from lungfed.threads import CORE_COUNT

# The pool is long-lived because each thread has a separate cache of convolution kernels.
_POOL = ThreadPoolExecutor(CORE_COUNT)


@contextmanager
def fix_thread_count(thread_count: int = 1) -> Iterator[None]:
    """Set PyTorch's thread count, and restore the caller's afterwards. Also a decorator."""
    previous_count = torch.get_num_threads()
    if previous_count == thread_count:  # Setting it again would clear the kernel cache.
        yield
        return
    torch.set_num_threads(thread_count)
    try:
        yield
    finally:
        torch.set_num_threads(previous_count)


def map_chunks[T](
    function: Callable[..., T], tensors: Sequence[Tensor], chunk_size: int | None
) -> Iterator[T]:
    """Call `function` on each chunk of the rows of `tensors`, in parallel, and yield in order.

    If `chunk_size` is None, `function` is called once, in the calling thread.
    """
    if chunk_size is None:
        yield function(*tensors)
        return
    with fix_thread_count():
        chunks = (torch.split(tensor, chunk_size) for tensor in tensors)
        yield from _POOL.map(fix_thread_count()(function), *chunks)
