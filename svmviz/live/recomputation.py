"""Runs a view's job again whenever its inputs change, without slowing a drag."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from svmviz.live.document import Document
from svmviz.live.events import Signal, Timer
from svmviz.live.job import Job, Progress, Steps

R = TypeVar("R")

GRACE_SECONDS = 0.25  # a live job that ends sooner never marks its view as out of date
SHORTEST_REST, LONGEST_REST = 0.11, 0.6  # seconds between two live jobs during a drag
RESTS_PER_JOB = 7  # so that a view takes about an eighth of the processor from a drag
_NO_INPUTS = object()


class Recomputation(Generic[R]):
    """Call `refresh` whenever the inputs may have changed. Nothing runs before `resume` or after `pause`.

    `inputs()` returns a value that differs whenever the result would, and `steps()` the work for them, which
    runs on another thread. Work that does not apply raises InputError, or returns a sentence. A live job
    follows a drag: it runs to its end, rests, and starts again.
    """

    def __init__(
        self, document: Document, inputs: Callable[[], object], steps: Callable[[], Steps], live: bool = True
    ) -> None:
        self.delivered = Signal(document.loop)  # there is a new `result`, partial or final, or a `reason`
        self.changed = Signal(document.loop)  # that, or any other of these attributes
        self.result: R | None = None
        self.reason = ""  # why there is no result
        self.stale = False  # whether the result is of older inputs
        self.share: float | None = None  # how much is done of a job that takes long enough to show that
        self.cancelled = False  # whether the user has stopped the job for the present inputs
        self._document, self._inputs, self._steps, self._live = document, inputs, steps, live
        self._job: Job | None = None
        self._job_inputs = _NO_INPUTS
        self._grace_period = Timer(document.loop, GRACE_SECONDS, self._mark_out_of_date)
        self._rest = Timer(document.loop, 0.0, self.refresh)
        self._enabled = self._waiting = self._begun_in_drag = False

    @property
    def busy(self) -> bool:
        return self._job is not None or self._waiting or self._rest.active

    def refresh(self) -> None:
        if not self._enabled or self._must_wait:
            return
        self._rest.stop()
        inputs = self._inputs()
        if inputs == self._job_inputs:
            return
        self._cancel()
        self.cancelled, self._waiting = False, not self._document.can_solve
        if self._waiting:
            return
        self._job_inputs, self._begun_in_drag = inputs, self._document.history.in_gesture
        self._job = self._document.jobs.submit(self._steps(), self._finish, self._finish, self._live)
        self._job.progressed.connect(self._take_progress)
        if self._live:
            self._grace_period.start()
        else:
            self._mark_out_of_date()

    def resume(self) -> None:
        self._enabled = True
        self.refresh()

    def pause(self) -> None:
        self._enabled = self._waiting = False
        self._rest.stop()
        self._cancel()

    def forget(self) -> None:
        """Drop the result, which may hold a large model. The next `refresh` computes it again."""
        self._cancel()
        self._job_inputs, self.result, self.reason = _NO_INPUTS, None, ""

    def cancel(self) -> None:
        """Stop the job, and start no other until `restart` or until the inputs change."""
        inputs = self._job_inputs
        self._cancel()
        self._job_inputs, self.cancelled = inputs, True
        self.changed.emit()

    def restart(self) -> None:
        self._job_inputs = _NO_INPUTS
        self.refresh()

    @property
    def _must_wait(self) -> bool:
        """Whether newer inputs must wait. Otherwise a job slower than a drag's frames would never end."""
        dragging = self._document.history.in_gesture
        if self._job is None:
            return dragging and self._rest.active
        return self._live and (self._grace_period.active or (dragging and self._begun_in_drag))

    def _cancel(self) -> None:
        self._grace_period.stop()
        if self._job:
            self._job.cancel()
            self._job, self._job_inputs, self.share = None, _NO_INPUTS, None

    def _mark_out_of_date(self) -> None:
        self.stale, self.share = True, self.share or 0.0
        self.changed.emit()
        if self._live:
            self.refresh()

    def _take_progress(self, progress: Progress) -> None:
        self.share = progress.share
        if progress.value is None or progress.value is self.result:
            self.changed.emit()
        else:
            self._deliver(progress.value)

    def _finish(self, value: Any) -> None:
        if self._job and self._live and self._document.history.in_gesture:
            self._rest.start(min(max(RESTS_PER_JOB * self._job.seconds, SHORTEST_REST), LONGEST_REST))
        self._job = self.share = None
        self._grace_period.stop()
        self._deliver(value)
        self.refresh()

    def _deliver(self, value: Any) -> None:
        self.result, self.reason = (None, value) if isinstance(value, str) else (value, "")
        self.stale = False
        self.delivered.emit()
        self.changed.emit()


def one_step(function: Callable[..., object], *arguments: object) -> Steps:
    """A job from a function that is too quick to need pausing."""
    yield None
    return function(*arguments)
