"""Work on many items at once, with only a few of them in flight."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
Item = TypeVar("Item")
Result = TypeVar("Result")
_kept: dict[str, Any] = {}
_making = threading.Lock()


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = CORES
) -> Iterator[Result]:
    """Results in order. `items` is read in the caller's thread."""
    # NumPy's own threads would spin beside ours, which made reading reviews 40% slower.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        flying: deque[Future[Result]] = deque()
        try:
            for item in items:
                flying.append(pool.submit(work, item))
                if len(flying) > 2 * threads:
                    yield flying.popleft().result()
            while flying:
                yield flying.popleft().result()
        finally:  # after a failure or Ctrl-C, wait only for what has begun
            pool.shutdown(cancel_futures=True)


def kept(identity: str, make: Callable[[], Result]) -> Result:
    """A model that is loaded once a process, however many threads ask for it at the same time."""
    with _making:
        if identity not in _kept:
            _kept[identity] = make()
        return _kept[identity]
