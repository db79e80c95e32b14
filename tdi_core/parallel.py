"""Work on many items at once, with only a few of them in flight."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = CORES
) -> Iterator[Result]:
    """Results in order. `items` is read in the caller's thread."""
    # NumPy's own threads would spin beside ours, which made reading reviews 40% slower.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        flying: deque[Future[Result]] = deque()
        for item in items:
            flying.append(pool.submit(work, item))
            if len(flying) > 2 * threads:
                yield flying.popleft().result()
        while flying:
            yield flying.popleft().result()
