"""Runs generator jobs in turns, and gives way to the canvas's solver."""

import threading
import time
from collections import deque
from functools import partial

from svmviz.live.clock import work_time
from svmviz.live.events import EventLoop
from svmviz.live.job import Job, Progress, Steps
from svmviz.live.runner import Runner, Slices, Wait

TURN_SECONDS = 0.02


class Background(Runner):
    """Priority is kept by yielding, not by the scheduler: a starved thread that holds the GIL stalls all."""

    def __init__(self, loop: EventLoop, canvas_idle: threading.Event) -> None:
        super().__init__(loop, "svmviz-background")
        self.gesture = False  # while set, only live jobs run
        self._canvas_idle = canvas_idle
        self._jobs: deque[tuple[Job, Steps, bool]] = deque()

    def submit(self, job: Job, steps: Steps, live: bool) -> None:
        with self._changed:
            self._jobs.append((job, steps, live))
            self.wake()

    def _turn(self, job: Job, steps: Steps) -> None:
        until, began = time.perf_counter() + TURN_SECONDS, work_time()
        newest: Progress | None = None
        try:
            while job.busy:
                if progress := next(steps):
                    value = newest.value if newest and progress.value is None else progress.value
                    newest = Progress(progress.share, value)
                if time.perf_counter() > until or not self._canvas_idle.is_set():
                    break
        finally:
            job.seconds += work_time() - began
        if newest:
            job.report(newest.share, newest.value)

    def _serve_one(self) -> Slices:
        job, steps, live = entry = self._jobs.popleft()
        if job.busy and self.gesture and not live:
            self._jobs.append(entry)
            yield Wait(self._has_live_job, TURN_SECONDS)
        elif job.busy:
            yield Wait(self._canvas_idle.is_set, 0.1)  # even a solve of minutes leaves the jobs some turns
            if job.run(partial(self._turn, job, steps)):
                self._jobs.append(entry)

    def _has_live_job(self) -> bool:
        return any(live for _, _, live in self._jobs.copy())

    def _has_work(self) -> bool:
        return bool(self._jobs)
