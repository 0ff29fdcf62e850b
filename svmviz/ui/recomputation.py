"""Runs a view's job again whenever its inputs change, without slowing a drag."""

from collections.abc import Callable
from typing import Any

from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.live.events import Signal, Timer
from svmviz.live.job import Job, Progress, Steps

GRACE_SECONDS = 0.25  # a live job that ends sooner never marks its view as out of date
SHORTEST_REST, LONGEST_REST = 0.11, 0.6  # seconds between two live jobs during a drag
RESTS_PER_JOB = 7  # so that a view takes about an eighth of the processor from a drag
_NO_INPUTS = object()


class Recomputation:
    """Call `refresh` whenever the inputs may have changed. Nothing runs before `resume` or after `pause`.

    `inputs()` returns a value that differs whenever the result would, and `steps()` the work for them, which
    runs on another thread. A live job follows a drag: it runs to its end, rests, and starts again.
    """

    def __init__(
        self, document: Document, inputs: Callable[[], object], steps: Callable[[], Steps], live: bool = False
    ) -> None:
        self.result = Signal(document.loop)  # each partial result, then the final one
        self.failed = Signal(document.loop)
        self.stale_changed = Signal(document.loop)
        self.status_changed = Signal(document.loop)  # with a sentence, and whether it is an error
        self.share_changed = Signal(document.loop)
        self.stale = False  # whether the last result is of older inputs
        self.cancelled = False  # whether the user has stopped the job for the present inputs
        self.job: Job | None = None
        self._document, self._inputs, self._steps, self._live = document, inputs, steps, live
        self._job_inputs = _NO_INPUTS
        self._partial: Any = None  # the partial result that was last emitted
        self._grace_period = Timer(document.loop, GRACE_SECONDS, self._mark_out_of_date)
        self._rest = Timer(document.loop, 0.0, self.refresh)
        self._enabled = self._waiting = self._begun_in_drag = False
        document.figure_changed.connect(self._start_once_ready)
        document.scene_changed.connect(self._stop_resting)

    @property
    def busy(self) -> bool:
        return self.job is not None or self._waiting or self._rest.active

    def refresh(self) -> None:
        if not self._enabled or self._must_wait:
            return
        self._rest.stop()
        inputs = self._inputs()
        if inputs == self._job_inputs:
            return
        self._cancel()
        self.cancelled = False
        self._waiting = not self._document.can_solve
        if self._waiting:
            self.status_changed.emit("Waiting for the solver…", False)
            return
        self._job_inputs, self._begun_in_drag = inputs, self._document.history.in_gesture
        self.job = self._document.jobs.submit(self._steps(), self._succeed, self._fail, self._live)
        self.job.progressed.connect(self._take_progress)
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
        self._grace_period.stop()
        self._cancel()

    def cancel(self) -> None:
        """Stop the job, and start no other until `restart` or until the inputs change."""
        inputs = self._job_inputs
        self._cancel()
        self._job_inputs, self.cancelled = inputs, True
        self.status_changed.emit("", False)

    def restart(self) -> None:
        self._job_inputs = _NO_INPUTS
        self.refresh()

    @property
    def _must_wait(self) -> bool:
        """Whether newer inputs must wait. Otherwise a job slower than a drag's frames would never end."""
        dragging = self._document.history.in_gesture
        if self.job is None:
            return dragging and self._rest.active
        return self._live and (self._grace_period.active or (dragging and self._begun_in_drag))

    def _stop_resting(self) -> None:
        if self._rest.active and not self._document.history.in_gesture:
            self._rest.start()

    def _start_once_ready(self) -> None:
        if self._waiting:
            self.refresh()

    def _cancel(self) -> None:
        if self.job:
            self.job.cancel()
            self.job, self._job_inputs, self._partial = None, _NO_INPUTS, None

    def _set_status(self, text: str, stale: bool, is_error: bool = False) -> None:
        self.status_changed.emit(text, is_error)
        if stale != self.stale:
            self.stale = stale
            self.stale_changed.emit(stale)

    def _mark_out_of_date(self) -> None:
        if self.job:
            self.share_changed.emit(0.0)
            self._set_status("Out of date. Computing…", stale=True)
            if self._live:
                self.refresh()

    def _take_progress(self, progress: Progress) -> None:
        self.share_changed.emit(progress.share)
        if progress.value is not self._partial:
            self._partial = progress.value
            self._set_status("Computing…", stale=False)
            self.result.emit(progress.value)

    def _succeed(self, result: Any) -> None:
        self._finish(self.result, result, error="")

    def _fail(self, error: str) -> None:
        self._finish(self.failed, error, error)

    def _finish(self, signal: Signal, value: Any, error: str) -> None:
        if self.job and self._live and self._document.history.in_gesture:
            self._rest.start(min(max(RESTS_PER_JOB * self.job.seconds, SHORTEST_REST), LONGEST_REST))
        self.job = self._partial = None
        self._grace_period.stop()
        self._set_status(error, stale=bool(error), is_error=True)
        signal.emit(value)
        self.refresh()


class OutcomeRecomputation(Recomputation):
    """A live job on the canvas's own outcome, so that nothing is solved twice."""

    def __init__(
        self,
        document: Document,
        steps: Callable[[Outcome], Steps],
        inputs: Callable[[], object],
        of_machine: bool = False,
    ) -> None:
        """With `of_machine`, the outcome is that of the chosen machine if there is one."""
        self._of_machine = of_machine
        super().__init__(document, lambda: (self._latest(), inputs()), lambda: steps(self._disclosed), True)
        self._outcome = self._disclosed = Outcome(document.scene)
        self._concealed: frozenset[str] = frozenset()
        document.figure_changed.connect(self.refresh)
        document.replaced.connect(self._forget)

    def pause(self) -> None:
        """A hidden view must not keep an old model in memory."""
        super().pause()
        self._job_inputs = _NO_INPUTS
        self._forget()

    def _forget(self) -> None:
        self._outcome = self._disclosed = Outcome(self._document.scene)

    def _latest(self) -> Outcome:
        """While a slow solve has left the edited items without a model, the last model stays."""
        outcome = self._document.machine_outcome if self._of_machine else self._document.outcome
        concealed = self._document.concealed
        waiting = outcome.fit is None and not outcome.hint
        if waiting and self._outcome.fit is not None:
            outcome = self._outcome
        if (outcome, concealed) != (self._outcome, self._concealed):
            self._outcome, self._concealed = outcome, concealed
            self._disclosed = self._document.disclosed(outcome)
        return self._disclosed
