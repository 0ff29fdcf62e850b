"""Where the watched solver is in its run, and the clock that moves it on."""

import time
from collections import deque
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from svmviz.engine.arrays import Ints
from svmviz.engine.predictor import Predictor
from svmviz.errors import InputError
from svmviz.figure.diagnostics.dots import example_rows
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.live.job import Progress, Steps
from svmviz.live.pipeline import same_problem
from svmviz.live.timeline import SolverState, Timeline
from svmviz.scene.training import training_split
from svmviz.ui.computation import Computation

SURVEY_SECONDS = 10.0  # of processor time to look for the end; playing goes further
_FRAME_MS = 30
_FAR = 1 << 60


@dataclass(frozen=True, eq=False)
class Frame:
    """A moment, with what the canvas marks at it. Rows are the scene's: one for a point, two for a pair."""

    timeline: Timeline
    moment: SolverState
    worked: Ints  # the rows of each example that the step worked on
    violating: Ints | None  # the rows of each KKT violator, for a solver that has α


def _seeking(timeline: Timeline | None, position: int) -> Steps:
    """Gives a Frame, or the reason why the scene has none."""
    if timeline is None:
        return None
    try:
        moment = yield from timeline.seek(position)
    except InputError as error:
        return str(error)
    fit, scene = moment.fit, timeline.scene
    rows = example_rows(Outcome(scene, fit, training_split(scene).rows))
    worked = rows[np.array(moment.step.examples if moment.step else (), np.int64)]
    has_alpha = fit.has_support and fit.status != "not_separable"
    return Frame(timeline, moment, worked, rows[fit.violators] if has_alpha else None)


def _surveying(timeline: Timeline | None) -> Steps:
    if timeline is None:
        return
    try:
        for _ in timeline.survey(SURVEY_SECONDS):
            yield Progress(min(1.0, timeline.survey_seconds / SURVEY_SECONDS), timeline.reached)
    except InputError:  # seeking meets the same one, and tells it
        return


class Player(QObject):
    """Its two strips must be visible for it to move."""

    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.timeline: Timeline | None = None
        self.target = 0  # the position asked for
        self.speed = 2.0  # steps a second
        self.reason = ""  # why there is no frame
        self._frames: deque[Frame] = deque(maxlen=4)  # the canvas may be a frame or two behind
        self._on = False
        self._owed = self._ticked = 0.0
        self._clock = QTimer(self, interval=_FRAME_MS)
        self._clock.timeout.connect(self._tick)
        self.seeking = Computation(
            document,
            lambda: (self.timeline, self.target),
            lambda: _seeking(self.timeline, self.target),
            live=True,
        )
        self.surveying = Computation(document, lambda: self.timeline, lambda: _surveying(self.timeline))
        self.seeking.result.connect(self._arrive)
        self.seeking.failed.connect(self._arrive)
        self.surveying.result.connect(self.changed)
        document.scene_changed.connect(self._follow)

    @property
    def frame(self) -> Frame | None:
        return self._frames[-1] if self._frames else None

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    def frame_of(self, fit: Predictor | None) -> Frame | None:
        return next((frame for frame in self._frames if frame.moment.fit is fit), None)

    def begin(self) -> None:
        self._on = True
        self._follow()

    def end(self) -> None:
        """Give the canvas back to the solution, and the run's memory to the system."""
        self._on = False
        self._clock.stop()
        self._follow()
        if self._document.watching:
            self._document.watch(None)

    def go(self, position: int) -> None:
        self._clock.stop()
        self._head_for(position)

    def step(self, steps: int) -> None:
        """From the step on show, if the one asked for is still being searched for at the far end."""
        frame = self.frame
        self.go((frame.moment.position if frame and self.target == _FAR else self.target) + steps)

    def go_to_end(self) -> None:
        self.go(_FAR)

    def pause(self) -> None:
        self._clock.stop()
        self.changed.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            return
        frame = self.frame
        again = frame is None or frame.moment.last
        self._owed, self._ticked = float(not again), time.perf_counter()
        self._clock.start()
        self._head_for(0 if frame is None or again else frame.moment.position)

    def _head_for(self, position: int) -> None:
        end = self.timeline.end if self.timeline else None
        self.target = max(0, min(position, end.position if end else _FAR))
        self.seeking.refresh()
        self.changed.emit()

    def _tick(self) -> None:
        """A step is asked for only once the last is on the canvas, so a slow problem plays more slowly."""
        now = time.perf_counter()
        self._owed = min(self._owed + (now - self._ticked) * self.speed, 1 + self.speed / 10)
        self._ticked = now
        if self._owed >= 1 and self.frame and not self.seeking.busy and self._document.at_rest:
            steps = int(self._owed)
            self._owed -= steps
            self._head_for(self.target + steps)

    def _follow(self) -> None:
        """An edit restarts the run. During a drag the canvas follows the solution, as it always does."""
        document, timeline = self._document, self.timeline
        if self._on and timeline is not None and same_problem(timeline.scene, document.scene):
            return
        fresh = Timeline(document.scene) if self._on and not document.history.in_gesture else None
        if fresh is not timeline:
            self.timeline, self.reason = fresh, ""
            self._frames.clear()
            self._head_for(0)
            self.surveying.refresh()

    def _arrive(self, frame: Frame | str | None) -> None:
        if isinstance(frame, str):
            self.reason = frame if self.timeline else ""
            self._clock.stop()
        elif frame is not None and frame.timeline is self.timeline:
            self.reason = ""
            self._frames.append(frame)
            if frame.moment.last and self.target >= frame.moment.position:
                self.target = frame.moment.position
                self._clock.stop()
            self._document.watch(frame.moment.fit)
        self.changed.emit()
