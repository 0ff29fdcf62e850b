"""The worker that solves and draws. It has one slot for requests and one for frames: the newest wins."""

import threading
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import partial

from svmviz import errors
from svmviz.figure.figure import Figure
from svmviz.figure.outcome import Outcome
from svmviz.live import jit_warmup
from svmviz.live.events import Callback, EventLoop
from svmviz.live.pipeline import Pipeline, Request
from svmviz.live.runner import Runner, Slices, Wait

REST_SECONDS = 0.06  # with no new request for this long, the figure is redrawn at full resolution


@dataclass(frozen=True, eq=False)
class Frame:
    serial: int  # of the request that it answers
    figure: Figure
    last: bool  # nothing more will come of that request


class Worker(Runner):
    def __init__(
        self, loop: EventLoop, on_frame: Callback, on_idle: Callback, solved: Outcome | None = None
    ) -> None:
        """The loop calls `on_frame` when there is a frame to take, or when the solver starts to wait."""
        super().__init__(loop, "svmviz-solver")
        self.idle = threading.Event()  # set while the background jobs may have the processor
        self._announce, self._on_idle = partial(loop.call_soon, on_frame), on_idle
        self._request: tuple[int, Request] | None = None
        self._frame: Frame | None = None
        self._pipeline = Pipeline(solved=solved)

    def submit(self, serial: int, request: Request) -> None:
        with self._changed:
            self._request = serial, request
            self.idle.clear()
            self.wake()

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
                self._announce()

    def _wait_for_compiler(self, request: Request) -> Generator[Wait, None, bool]:
        """Say if the request can now be solved. A newer one, which may be small, ends the wait."""
        with self._changed:
            if not self._closed and not jit_warmup.can_solve(request.scene):
                self._announce()
        while not jit_warmup.can_solve(request.scene):
            yield from self._rest(0.05)
            if self._superseded():
                return False
            jit_warmup.prepare()
        return True

    def _give_way(self) -> None:
        with self._changed:
            if not self._has_work():
                self.idle.set()
                self._on_idle()

    def _rest(self, seconds: float) -> Iterator[Wait]:
        self._give_way()
        yield Wait(self._superseded, seconds)
        self.idle.clear()

    def _frames(self, serial: int, request: Request) -> Iterator[Frame | Wait | None]:
        for figure in self._pipeline.stream(request):
            yield None if figure is None else Frame(serial, figure, last=False)
        yield from self._rest(REST_SECONDS)
        figure = yield from self._pipeline.figure(request)
        yield Frame(serial, figure, last=True)

    def _answer(self, serial: int, request: Request) -> Slices:
        posted = False
        for step in self._frames(serial, request):
            if isinstance(step, Frame):
                self._post(step)
                posted = True
            yield step if isinstance(step, Wait) else None
            # Every request gets one frame, or a fast drag would draw nothing.
            if self._closed or (posted and self._superseded()):
                return

    def _next(self) -> tuple[int, Request] | None:
        with self._changed:
            job, self._request = self._request, None
        return job

    def _has_work(self) -> bool:
        return self._request is not None

    def _serve_one(self) -> Slices:
        job = None
        try:
            jit_warmup.prepare()
            if not self._closed and (job := self._next()) and (yield from self._wait_for_compiler(job[1])):
                yield from self._answer(*job)
        except Exception as error:  # whatever went wrong, the window must go on
            self._pipeline, sentence = Pipeline(), errors.sentence(error)
            if job := job or self._next():
                self._post(Frame(job[0], Figure(Outcome(job[1].scene, hint=sentence)), last=True))
        self._give_way()
