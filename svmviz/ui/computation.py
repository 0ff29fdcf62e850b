"""Background work for a view: a strip that shows its progress and says when the view is out of date."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from svmviz.figure.outcome import Outcome
from svmviz.live import jit_warmup
from svmviz.live.background import Job, Progress, Steps
from svmviz.live.clock import work_time
from svmviz.live.document import Document
from svmviz.ui.widgets import ElidedLabel, set_tone

REST_MS = 110  # the least pause between two live jobs during a drag
LONGEST_REST_MS = 600
RESTS_PER_JOB = 7  # so that a view takes about an eighth of the processor from a drag
HIDDEN = "This would give the answer away, so it is hidden for now."


def telling(sentence: str) -> Steps:
    """A job whose result is a sentence in place of a picture."""
    yield None
    return sentence


def _timed(steps: Steps, spent: list[float]) -> Steps:
    while True:
        began = work_time()
        try:
            progress = next(steps)
        except StopIteration as end:
            return end.value
        finally:
            spent[0] += work_time() - began
        yield progress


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
        self._for: Any = self  # the inputs of the newest job; at first, something that equals none
        self._seen: Progress | None = None
        self._label = ElidedLabel(tone="muted")
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(90, 6)
        self._bar.hide()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._label, 1)
        row.addWidget(self._bar)
        self._patience = QTimer(self, interval=250, singleShot=True)
        self._patience.timeout.connect(self._admit_delay)
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self.refresh)
        self._spent = [0.0]  # the newest job's processor seconds, which its thread adds to
        self._waiting = self._begun_in_drag = False
        document.background_progressed.connect(self._collect)
        document.figure_changed.connect(self._start_once_ready)
        document.scene_changed.connect(self._stop_resting)

    @property
    def busy(self) -> bool:
        return self._job is not None or self._waiting or self._rest.isActive()

    def refresh(self) -> None:
        if not self.isVisible() or self._holding:
            return
        self._rest.stop()
        inputs = self._inputs()
        if inputs == self._for:
            return
        self._cancel()
        self._waiting = not jit_warmup.is_ready()
        if self._waiting:
            self._say("Waiting for the solver…")
            return
        self._for, self._job = inputs, Job(_timed(self._steps(), spent := [0.0]), self._live)
        self._spent, self._begun_in_drag = spent, self._document.history.in_gesture
        self._seen = self._job.progress
        self._document.background.submit(self._job)
        if self._live:
            self._patience.start()
        else:
            self._admit_delay()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._waiting = False
        self._rest.stop()
        self._cancel()

    @property
    def _holding(self) -> bool:
        """Whether newer inputs must wait. Or a job slower than a drag's frames would never end."""
        dragging = self._document.history.in_gesture
        if self._job is None:
            return dragging and self._rest.isActive()
        return self._live and (self._patience.isActive() or (dragging and self._begun_in_drag))

    def _stop_resting(self) -> None:
        if self._rest.isActive() and not self._document.history.in_gesture:
            self._rest.start(0)

    def _start_once_ready(self) -> None:
        if self._waiting:
            self.refresh()

    def _cancel(self) -> None:
        if self._job:
            self._job.cancelled = True
            self._job, self._for = None, self

    def _say(self, text: str, tone: str = "muted") -> None:
        self._label.setText(text)
        set_tone(self._label, tone)
        self._bar.setVisible(self._job is not None and bool(text))

    def _set_stale(self, stale: bool) -> None:
        if stale != self.stale:
            self.stale = stale
            self.stale_changed.emit(stale)

    def _admit_delay(self) -> None:
        if self._job:
            self._bar.setValue(0)
            self._say("Out of date. Computing…")
            self._set_stale(True)
            if self._live:
                self.refresh()

    def _collect(self) -> None:
        job = self._job
        if job is None:
            return
        done, progress = job.done, job.progress
        if done:
            self._job = None
            self._patience.stop()
            self._say(job.error, "warning")
            if self._live and self._document.history.in_gesture:
                rest = round(1000 * RESTS_PER_JOB * self._spent[0])
                self._rest.start(min(max(rest, REST_MS), LONGEST_REST_MS))
        self._bar.setValue(round(1000 * progress.share))
        if done and job.error:
            self._set_stale(True)
            self.failed.emit(job.error)
        elif done or (progress.value is not None and self._seen and progress.value is not self._seen.value):
            self._seen = progress
            self._set_stale(False)
            if not done:
                self._say("Computing…")
            self.result.emit(progress.value)
        if done:
            self.refresh()


class Following(Computation):
    """A job on the canvas's own outcome, so that nothing is solved twice."""

    def __init__(
        self,
        document: Document,
        steps: Callable[[Outcome], Steps],
        inputs: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(document, lambda: (self._latest(), inputs()), lambda: steps(self._told), True)
        self._outcome = self._told = Outcome(document.scene)
        self._concealed: frozenset[str] = frozenset()
        document.figure_changed.connect(self.refresh)
        document.replaced.connect(self._forget)

    def hideEvent(self, event: QHideEvent) -> None:
        """A hidden view must not keep an old model in memory."""
        super().hideEvent(event)
        self._for, self._seen = self, None
        self._forget()

    def _forget(self) -> None:
        self._outcome = self._told = Outcome(self._document.scene)

    def _latest(self) -> Outcome:
        """While a slow solve has left the edited items without a model, the last model stays."""
        outcome, concealed = self._document.outcome, self._document.concealed
        waiting = outcome.fit is None and not outcome.hint
        if waiting and self._outcome.fit is not None:
            outcome = self._outcome
        if (outcome, concealed) != (self._outcome, self._concealed):
            self._outcome, self._concealed = outcome, concealed
            self._told = self._document.disclosed(outcome)
        return self._told
