"""The thread that solves and draws. It has one slot for requests and one for frames: the newest wins."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from svmviz import errors
from svmviz.figure.figure import Figure
from svmviz.figure.outcome import Outcome
from svmviz.live import jit_warmup
from svmviz.live.pipeline import Pipeline, Request
from svmviz.live.worker_thread import WorkerThread

REST_SECONDS = 0.06  # with no new request for this long, the figure is redrawn at full resolution


@dataclass(frozen=True, eq=False)
class Frame:
    serial: int  # of the request that it answers
    figure: Figure
    last: bool  # nothing more will come of that request


class Worker(WorkerThread):
    def __init__(self, wake: Callable[[], None]) -> None:
        """`wake` is called, on the worker's thread, when there is a frame to take or it starts to wait."""
        super().__init__("svmviz-solver")
        self.idle = threading.Event()  # set while the background thread may have the processor
        self._wake = wake
        self._request: tuple[int, Request] | None = None
        self._frame: Frame | None = None
        self._pipeline = Pipeline()

    def submit(self, serial: int, request: Request) -> None:
        with self._changed:
            self._request = serial, request
            self.idle.clear()
            self._notify()

    def take(self) -> Frame | None:
        with self._changed:
            frame, self._frame = self._frame, None
        return frame

    def _superseded(self) -> bool:
        return self._closed or self._request is not None

    def _post(self, frame: Frame) -> None:
        with self._changed:
            self._frame = frame
            if not self._closed:
                self._wake()

    def _wait_for_compiler(self, request: Request) -> bool:
        """Say if the request can now be solved. A newer one, which may be small, ends the wait."""
        with self._changed:
            if not self._closed and not jit_warmup.can_solve(request.scene):
                self._wake()
        while not jit_warmup.can_solve(request.scene):
            self._rest(0.05)
            if self._superseded():
                return False
            jit_warmup.prepare()
        return True

    def _rest(self, seconds: float) -> None:
        with self._changed:
            if not self._superseded():
                self.idle.set()
                self._changed.wait_for(self._superseded, seconds)
                self.idle.clear()

    def _frames(self, serial: int, request: Request) -> Iterator[Frame | None]:
        for figure in self._pipeline.stream(request):
            yield None if figure is None else Frame(serial, figure, last=False)
        self._rest(REST_SECONDS)
        yield None
        figure = yield from self._pipeline.figure(request)
        yield Frame(serial, figure, last=True)

    def _answer(self, serial: int, request: Request) -> None:
        posted = False
        for frame in self._frames(serial, request):
            if frame:
                self._post(frame)
                posted = True
            # Every request gets one frame, or a fast drag would draw nothing.
            if self._closed or (posted and self._superseded()):
                return

    def _next(self) -> tuple[int, Request] | None:
        with self._changed:
            job, self._request = self._request, None
        return job

    def _has_work(self) -> bool:
        return self._request is not None

    def _serve_one(self) -> None:
        job = None
        try:
            jit_warmup.prepare()
            if not self._closed and (job := self._next()) and self._wait_for_compiler(job[1]):
                self._answer(*job)
        except Exception as error:  # whatever went wrong, the window must go on
            self._pipeline, sentence = Pipeline(), errors.sentence(error)
            if job := job or self._next():
                self._post(Frame(job[0], Figure(Outcome(job[1].scene, hint=sentence)), last=True))
        with self._changed:
            if not self._has_work():
                self.idle.set()
