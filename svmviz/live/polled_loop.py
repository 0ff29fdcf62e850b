"""An event loop that runs only when it is asked to.

A kernel may handle a widget's messages on any thread, and some pass messages on only while they handle one.
So the widget does not rely on the kernel's own loop.
"""

import math
import sched
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from svmviz.live.events import Callback, EventLoop


class PolledLoop(EventLoop):
    def __init__(self) -> None:
        self.pointer_down = False
        self._calls = sched.scheduler()
        self._added = threading.Event()

    def call_soon(self, callback: Callback) -> None:
        self.call_later(0, callback)

    def call_later(self, seconds: float, callback: Callback) -> Callback:
        call = self._calls.enter(seconds, 0, callback)
        self._added.set()

        def cancel() -> None:
            with suppress(ValueError):  # it has run
                self._calls.cancel(call)

        return cancel

    def is_pointer_down(self) -> bool:
        return self.pointer_down

    def run(self, until: Callable[[], bool], seconds: float = math.inf) -> None:
        """Run the calls that are due, and go on until the condition holds or the time is up."""
        deadline = time.monotonic() + seconds
        while True:
            self._added.clear()
            next_call = self._calls.run(blocking=False)
            if until() or (left := deadline - time.monotonic()) <= 0:
                return
            self._added.wait(min(left, next_call or left, 1.0))
