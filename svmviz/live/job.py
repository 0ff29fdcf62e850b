"""One piece of background work, and how its progress and result reach the thread that submitted it."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

from svmviz import errors
from svmviz.live.events import EventLoop, Signal


@dataclass(frozen=True)
class Progress:
    share: float  # from 0 to 1
    value: Any = None  # the result so far, if there is one to show


# Work is a generator that yields None or its Progress every few milliseconds, or a function that may block.
Steps = Generator[Progress | None, None, Any]
Report = Callable[[float | None], None]  # takes the share done, if known; raises once the job is cancelled
Work = Steps | Callable[[Report], Any]


class _Cancelled(BaseException):
    """Not an Exception, so that no reader takes it for a fault of the file."""


class Job:
    """Its signals are emitted on the event loop's thread, and none after `cancel`."""

    def __init__(self, loop: EventLoop) -> None:
        self.progressed = Signal(loop)  # with the newest Progress
        self.ended = Signal(loop)  # before `done` or `failed`, and on `cancel`
        self.done = Signal(loop)  # with the result
        self.failed = Signal(loop)  # with a sentence for the user
        self.busy = True
        self.seconds = 0.0  # of processor time that a generator has used
        self._loop = loop
        self._progress = Progress(0.0)
        self._progress_posted = False

    def cancel(self) -> None:
        self._end(lambda: None)

    def report(self, share: float | None, value: Any = None) -> None:
        """Called by the work, on its own thread."""
        if not self.busy:
            raise _Cancelled
        if share is not None:
            self._progress = Progress(share, self._progress.value if value is None else value)
            if not self._progress_posted:
                self._progress_posted = True
                self._loop.call_soon(self._emit_progress)

    def run(self, part: Callable[[], object]) -> bool:
        """Do a part of the work, on a worker thread. The last part raises StopIteration with the result.

        Returns whether more parts are to be done.
        """
        try:
            part()
            return self.busy
        except _Cancelled:
            return False
        except StopIteration as end:
            signal, value = self.done, end.value
        except Exception as error:  # whatever went wrong, the program must go on
            signal, value = self.failed, errors.sentence(error)
        if self.busy:
            self._loop.call_soon(lambda: self._end(lambda: signal.emit(value)))
        return False

    def _emit_progress(self) -> None:
        self._progress_posted = False
        self.progressed.emit(self._progress)

    def _end(self, deliver: Callable[[], object]) -> None:
        if self.busy:
            self.busy = False
            self.ended.emit()
            deliver()
            # Otherwise a worker thread might drop the last reference to a widget.
            for signal in (self.progressed, self.ended, self.done, self.failed):
                signal.clear()
