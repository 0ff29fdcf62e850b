"""An event loop that runs only when it is asked to.

A notebook's kernel may handle a widget's messages on any thread, and some pass messages on only while they
handle one. A browser's worker gets no message while Python runs. So a page relies on neither's own loop.
"""

import math
import sched
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from svmviz.live.events import Callback, EventLoop


class PolledLoop(EventLoop):
    def __init__(self, has_threads: bool = True) -> None:
        self.has_threads, self.pointer_down = has_threads, False
        self._round_began = 0.0
        self._calls = sched.scheduler(lambda: self._round_began, lambda _: None)
        self._added = threading.Event()

    def call_soon(self, callback: Callback) -> None:
        self.call_later(0, callback)

    def call_later(self, seconds: float, callback: Callback) -> Callback:
        """It runs in a later round, so that work which goes on and on lets `run` check its condition."""
        when = max(time.monotonic() + seconds, math.nextafter(self._round_began, math.inf))
        call = self._calls.enterabs(when, 0, callback)
        self._added.set()

        def cancel() -> None:
            with suppress(ValueError):  # it has run
                self._calls.cancel(call)

        return cancel

    def is_pointer_down(self) -> bool:
        return self.pointer_down

    @property
    def seconds_to_next(self) -> float:
        """Until a call is due. It is infinite if there is none."""
        due = min((call.time for call in self._calls.queue), default=math.inf)
        return 0.0 if (left := due - time.monotonic()) < 1e-4 else left

    def run(self, until: Callable[[], object], seconds: float = math.inf) -> None:
        """Run the calls that are due, and go on until the condition holds or the time is up."""
        deadline = time.monotonic() + seconds
        while True:
            self._added.clear()
            self._round_began = max(time.monotonic(), math.nextafter(self._round_began, math.inf))
            self._calls.run(blocking=False)
            if until() or (left := deadline - time.monotonic()) <= 0:
                return
            if pause := min(left, self.seconds_to_next, 1.0):
                (self._added.wait if self.has_threads else time.sleep)(pause)
