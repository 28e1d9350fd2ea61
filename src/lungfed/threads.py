"""A thread-pool map with bounded memory, and the BLAS thread limit."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

CORE_COUNT = min(16, os.process_cpu_count() or 1)


def map_in_threads[T, U](
    function: Callable[[T], U], items: Iterable[T], thread_count: int = CORE_COUNT
) -> Iterator[U]:
    """Yield `function(item)` in input order, buffering at most four results per thread."""
    with ThreadPoolExecutor(thread_count) as pool:
        yield from pool.map(function, items, buffersize=4 * thread_count)


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """Limit BLAS to one thread, since rounding depends on the thread count. Also a decorator."""
    import scipy.linalg  # noqa: F401  # SciPy's BLAS can be limited only once it is loaded.
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, user_api="blas"):
        yield
