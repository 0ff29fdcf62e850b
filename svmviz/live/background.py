"""The second lane: one thread that shares its time among long jobs and gives way to the canvas."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any

from svmviz import errors
from svmviz.live.worker_thread import WorkerThread

TURN_SECONDS = 0.02


@dataclass(frozen=True)
class Progress:
    share: float  # from 0 to 1
    value: Any = None  # the result so far, if there is one to show


# A job yields every few milliseconds, None or its Progress, and returns its result.
Steps = Generator[Progress | None, None, Any]


@dataclass(eq=False)
class Job:
    steps: Steps
    live: bool = False  # small enough to follow a drag, in the gaps between the canvas's frames
    progress: Progress = field(default_factory=lambda: Progress(0.0))
    done: bool = False  # then the progress holds the result, unless there is an error
    error: str = ""
    cancelled: bool = False


class Background(WorkerThread):
    """Priority is kept by yielding, not by the scheduler: a starved thread that holds the GIL stalls all."""

    def __init__(self, canvas_idle: threading.Event, wake: Callable[[], None]) -> None:
        super().__init__("svmviz-background")
        self.gesture = False  # while set, only live jobs run
        self._canvas_idle = canvas_idle
        self._wake = wake
        self._jobs: deque[Job] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def submit(self, job: Job) -> None:
        with self._changed:
            self._jobs.append(job)
            self._rouse()

    def _turn(self, job: Job) -> None:
        until, before = time.perf_counter() + TURN_SECONDS, job.progress
        try:
            while not job.cancelled:
                if progress := next(job.steps):
                    kept = job.progress.value if progress.value is None else progress.value
                    job.progress = Progress(progress.share, kept)
                if time.perf_counter() > until or not self._canvas_idle.is_set():
                    break
        except StopIteration as end:
            job.progress, job.done = Progress(1.0, end.value), True
        except Exception as error:  # whatever went wrong, the window must go on
            job.error, job.done = errors.sentence(error), True
        with self._changed:
            if (job.done or job.progress is not before) and not self._closed:
                self._wake()

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._jobs)
                if self._closed:
                    return
                job = next((job for job in self._jobs if job.live or job.cancelled or not self.gesture), None)
            if job is None:
                time.sleep(0.005)
                continue
            # Even a solve that runs for minutes leaves the jobs a turn now and then.
            if not job.cancelled:
                self._canvas_idle.wait(0.1)
                self._turn(job)
            with self._changed:
                self._jobs.remove(job)
                if not (job.done or job.cancelled):
                    self._jobs.append(job)
            job = None  # or its last result would live until the next job comes
