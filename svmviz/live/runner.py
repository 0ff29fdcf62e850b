"""The base class of the solver's worker and of the background jobs: work that goes on in short slices."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from svmviz.live.events import EventLoop, Timer


class Wait(NamedTuple):
    """A pause, which ends early if the condition holds when the runner is woken."""

    until: Callable[[], object]
    seconds: float


Slices = Iterator[Wait | None]


class Runner(ABC):
    """Its slices run on a thread that exists only while there is work or, with no threads, on the event loop.

    `_changed` guards what it shares.
    """

    def __init__(self, loop: EventLoop, name: str) -> None:
        self._name = name
        self._changed = threading.Condition()
        self._closed = False
        self._slices: Slices | None = None  # while there is work
        self._thread: threading.Thread | None = None
        self._timer = None if loop.has_threads else Timer(loop, 0.0, self._run_on_loop)
        self._wait: Wait | None = None

    def close(self) -> None:
        with self._changed:
            self._closed, thread = True, self._thread
            self._changed.notify()
        if thread:
            thread.join(0.5)

    def wake(self) -> None:
        """Call it when there may be new work, or a pause may be over."""
        with self._changed:
            self._changed.notify()
            if self._slices is None and self._has_work() and not self._closed:
                self._slices, self._wait = self._serve(), None
                if self._timer is None:
                    self._thread = threading.Thread(
                        target=self._run_on_thread, args=[self._slices], name=self._name, daemon=True
                    )
                    self._thread.start()
            if self._timer and self._slices and (self._wait is None or self._is_over(self._wait)):
                self._timer.start()

    def _run_on_thread(self, slices: Slices) -> None:
        for wait in filter(None, slices):
            with self._changed:
                self._changed.wait_for(partial(self._is_over, wait), wait.seconds)

    def _is_over(self, wait: Wait) -> bool:
        return self._closed or bool(wait.until())

    def _run_on_loop(self) -> None:
        assert self._timer is not None
        self._wait = wait = next(self._slices or iter(()), None)
        if self._slices:
            self._timer.start(wait.seconds if wait and not self._is_over(wait) else 0.0)

    def _serve(self) -> Slices:
        while True:
            with self._changed:
                if self._closed or not self._has_work():
                    self._slices = self._thread = None
                    return
            yield from self._serve_one()
            yield None

    @abstractmethod
    def _has_work(self) -> bool: ...

    @abstractmethod
    def _serve_one(self) -> Slices: ...
