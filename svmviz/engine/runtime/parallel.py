"""Run independent computations, such as folds or pairs of classes, on all cores.

The compiled loops release the GIL, so threads suffice. They work only while the caller is inside `next`. So
the whole is paused or cancelled like any other sliced computation, and nothing changes between two yields.
"""

import os
import time
from collections import deque
from collections.abc import Iterable
from contextvars import ContextVar
from functools import cache
from typing import Any, Generic, TypeVar

from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.slices import Sliced

T = TypeVar("T")

_MIN_EXAMPLES = 1000  # a smaller problem spends its time in Python, where threads only wait for each other
_TURN_SECONDS = 0.015
_MAX_BYTES = 800 << 20  # for the kernel values of all threads
_MAX_BYTES_EACH = 400 << 20  # a solver's cache of rows and its working set's Gram matrix

_is_working = ContextVar("is_working", default=False)  # for each thread


def cores() -> int:
    """Those that the process may use, or the environment variable NUMBA_NUM_THREADS."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("NUMBA_NUM_THREADS", "")
    return max(1, int(limit) if limit.isdecimal() else allowed or 1)


def thread_count(examples: int) -> int:
    """For problems of this size. One that is itself a part of a parallel computation gets no more threads."""
    if examples < _MIN_EXAMPLES or _is_working.get() or not compilation.HAS_NUMBA:
        return 1
    return min(cores(), _MAX_BYTES // min(8 * examples**2, _MAX_BYTES_EACH))


@cache
def _pool() -> Any:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(thread_name_prefix="svmviz-parallel")


class _Queue(Generic[T]):
    """Computations are started in order, and one that has been started goes on before another starts."""

    def __init__(self, computations: Iterable[Sliced[T]]) -> None:
        self.waiting = deque(enumerate(computations))
        self.results: dict[int, T] = {}
        self.errors: dict[int, Exception] = {}

    def work(self, until: float) -> None:
        _is_working.set(True)
        try:
            while self._advance_next(until):
                pass
        finally:
            _is_working.set(False)

    def _advance_next(self, until: float) -> bool:
        """Work on one computation, and say whether there is time for another."""
        try:
            index, computation = entry = self.waiting.popleft()
        except IndexError:
            return False
        if any(failed < index for failed in list(self.errors)):
            return True
        try:
            next(computation)
            while time.perf_counter() < until:
                next(computation)
            self.waiting.appendleft(entry)
        except StopIteration as end:
            self.results[index] = end.value
        except Exception as error:
            self.errors[index] = error
        return time.perf_counter() < until


def in_parallel(computations: Iterable[Sliced[T]], examples: int) -> Sliced[list[T]]:
    """The results in the order given, or the first error in that order, whatever the number of threads.

    `examples` is the size of each one's problem. They must not depend on each other.
    """
    computations = list(computations)
    threads = min(thread_count(examples), len(computations))
    if threads <= 1:
        results = []
        for computation in computations:
            results.append((yield from computation))
        return results
    queue = _Queue(computations)
    while queue.waiting:
        until, others = time.perf_counter() + _TURN_SECONDS, min(threads, len(queue.waiting)) - 1
        futures = [_pool().submit(queue.work, until) for _ in range(others)]
        queue.work(until)
        for future in futures:
            if not future.cancel():
                future.result()
        yield
    if queue.errors:
        raise queue.errors[min(queue.errors)]
    return [queue.results[index] for index in sorted(queue.results)]
