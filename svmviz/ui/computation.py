"""Background work for a view: a strip that shows its progress and says when the view is out of date."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from svmviz.figure.outcome import Outcome
from svmviz.live import jit_warmup
from svmviz.live.document import Document
from svmviz.live.job import Job, Progress, Steps
from svmviz.ui.widgets import ElidedLabel, set_tone

REST_MS = 110  # the least pause between two live jobs during a drag
LONGEST_REST_MS = 600
RESTS_PER_JOB = 7  # so that a view takes about an eighth of the processor from a drag
HIDDEN = "This would give the answer away, so it is hidden for now."


def telling(sentence: str) -> Steps:
    """A job whose result is a sentence in place of a picture."""
    yield None
    return sentence


class Computation(QWidget):
    """Put it in the view's layout, and call `refresh` whenever the view's inputs may have changed.

    `inputs()` gives a value that differs whenever the result would, and `steps()` the job for them. The job
    runs on another thread, so it must not touch Qt or the document. Nothing runs while the strip is hidden.
    """

    result = Signal(object)  # each partial result, then the final one
    stale_changed = Signal(bool)  # whether what the view shows is of older inputs
    failed = Signal(str)

    def __init__(
        self,
        document: Document,
        inputs: Callable[[], object],
        steps: Callable[[], Steps],
        live: bool = False,
    ) -> None:
        """A live job follows a drag: it runs to its end, rests, and starts again on the newest inputs."""
        super().__init__()
        self.stale = False
        self._document, self._inputs, self._steps, self._live = document, inputs, steps, live
        self._job: Job | None = None
        self._job_inputs: Any = self  # the inputs of the newest job; at first, something that equals none
        self._partial: Any = None  # the partial result that was last emitted
        self._label = ElidedLabel(tone="muted")
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(90, 6)
        self._bar.hide()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._label, 1)
        row.addWidget(self._bar)
        self._grace_period = QTimer(self, interval=250, singleShot=True)
        self._grace_period.timeout.connect(self._mark_out_of_date)
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self.refresh)
        self._waiting = self._begun_in_drag = False
        document.figure_changed.connect(self._start_once_ready)
        document.scene_changed.connect(self._stop_resting)

    @property
    def busy(self) -> bool:
        return self._job is not None or self._waiting or self._rest.isActive()

    def refresh(self) -> None:
        if not self.isVisible() or self._must_wait:
            return
        self._rest.stop()
        inputs = self._inputs()
        if inputs == self._job_inputs:
            return
        self._cancel()
        self._waiting = not jit_warmup.is_ready()
        if self._waiting:
            self._show_status("Waiting for the solver…")
            return
        self._job_inputs, self._begun_in_drag = inputs, self._document.history.in_gesture
        self._job = self._document.jobs.submit(self._steps(), self._succeed, self._fail, self._live)
        self._job.progressed.connect(self._show_progress)
        if self._live:
            self._grace_period.start()
        else:
            self._mark_out_of_date()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._waiting = False
        self._rest.stop()
        self._cancel()

    @property
    def _must_wait(self) -> bool:
        """Whether newer inputs must wait. Otherwise a job slower than a drag's frames would never end."""
        dragging = self._document.history.in_gesture
        if self._job is None:
            return dragging and self._rest.isActive()
        return self._live and (self._grace_period.isActive() or (dragging and self._begun_in_drag))

    def _stop_resting(self) -> None:
        if self._rest.isActive() and not self._document.history.in_gesture:
            self._rest.start(0)

    def _start_once_ready(self) -> None:
        if self._waiting:
            self.refresh()

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._job, self._job_inputs, self._partial = None, self, None

    def _show_status(self, text: str, tone: str = "muted") -> None:
        self._label.setText(text)
        set_tone(self._label, tone)
        self._bar.setVisible(self._job is not None and bool(text))

    def _set_stale(self, stale: bool) -> None:
        if stale != self.stale:
            self.stale = stale
            self.stale_changed.emit(stale)

    def _mark_out_of_date(self) -> None:
        if self._job:
            self._bar.setValue(0)
            self._show_status("Out of date. Computing…")
            self._set_stale(True)
            if self._live:
                self.refresh()

    def _show_progress(self, progress: Progress) -> None:
        self._bar.setValue(round(1000 * progress.share))
        if progress.value is not self._partial:
            self._partial = progress.value
            self._set_stale(False)
            self._show_status("Computing…")
            self.result.emit(progress.value)

    def _succeed(self, result: Any) -> None:
        self._finish("")
        self.result.emit(result)
        self.refresh()

    def _fail(self, error: str) -> None:
        self._finish(error)
        self.failed.emit(error)
        self.refresh()

    def _finish(self, error: str) -> None:
        if self._job and self._live and self._document.history.in_gesture:
            rest = round(1000 * RESTS_PER_JOB * self._job.seconds)
            self._rest.start(min(max(rest, REST_MS), LONGEST_REST_MS))
        self._job = self._partial = None
        self._grace_period.stop()
        self._show_status(error, "warning")
        self._set_stale(bool(error))


class Following(Computation):
    """A job on the canvas's own outcome, so that nothing is solved twice."""

    def __init__(
        self,
        document: Document,
        steps: Callable[[Outcome], Steps],
        inputs: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(document, lambda: (self._latest(), inputs()), lambda: steps(self._disclosed), True)
        self._outcome = self._disclosed = Outcome(document.scene)
        self._concealed: frozenset[str] = frozenset()
        document.figure_changed.connect(self.refresh)
        document.replaced.connect(self._forget)

    def hideEvent(self, event: QHideEvent) -> None:
        """A hidden view must not keep an old model in memory."""
        super().hideEvent(event)
        self._job_inputs = self
        self._forget()

    def _forget(self) -> None:
        self._outcome = self._disclosed = Outcome(self._document.scene)

    def _latest(self) -> Outcome:
        """While a slow solve has left the edited items without a model, the last model stays."""
        outcome, concealed = self._document.outcome, self._document.concealed
        waiting = outcome.fit is None and not outcome.hint
        if waiting and self._outcome.fit is not None:
            outcome = self._outcome
        if (outcome, concealed) != (self._outcome, self._concealed):
            self._outcome, self._concealed = outcome, concealed
            self._disclosed = self._document.disclosed(outcome)
        return self._disclosed
