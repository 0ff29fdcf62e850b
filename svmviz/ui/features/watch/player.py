"""The position of the watched solver in its run, and the timer that advances it."""

import time
from collections import deque
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from svmviz.engine.data.arrays import Ints
from svmviz.engine.results.predictor import Predictor
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.live.incremental_solver import same_problem
from svmviz.live.job import Progress, Steps
from svmviz.live.timeline import SolverState, Timeline
from svmviz.scene.training import training_split
from svmviz.ui.computation import Computation
from svmviz.views.dots import example_rows

SURVEY_SECONDS = 10.0  # of processor time to look for the end; playing goes further
_FRAME_MS = 30
_END = 1 << 60


@dataclass(frozen=True, eq=False)
class Frame:
    """A solver state and what the canvas marks for it. A point has one row of the scene, a pair two."""

    timeline: Timeline
    state: SolverState
    working_set: Ints  # the rows of each example that the step worked on
    violators: Ints | None  # the rows of each KKT violator, for a solver that has α


def _seeking(timeline: Timeline | None, position: int) -> Steps:
    """Gives a Frame, or the reason why the scene has none."""
    if timeline is None:
        return None
    try:
        state = yield from timeline.seek(position)
    except InputError as error:
        return str(error)
    fit, scene = state.fit, timeline.scene
    rows = example_rows(Outcome(scene, fit, training_split(scene).rows))
    working_set = rows[np.array(state.step.examples if state.step else (), np.int64)]
    has_alpha = fit.has_support and fit.status != "not_separable"
    return Frame(timeline, state, working_set, rows[fit.violators] if has_alpha else None)


def _surveying(timeline: Timeline | None) -> Steps:
    if timeline is None:
        return
    try:
        for _ in timeline.survey(SURVEY_SECONDS):
            yield Progress(min(1.0, timeline.survey_seconds / SURVEY_SECONDS), timeline.reached)
    except InputError:  # seeking raises the same error, and reports it
        return


class Player(QObject):
    """Its jobs, `seeking` a step and `surveying` for the last, run only while their strips are visible."""

    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.timeline: Timeline | None = None
        self.target = 0  # the position asked for
        self.speed = 2.0  # steps a second
        self.reason = ""  # why there is no frame
        self._frames: deque[Frame] = deque(maxlen=4)  # the canvas may be a frame or two behind
        self._active = False
        self._steps_due = self._last_tick = 0.0
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._tick)
        self.seeking = Computation(
            document,
            lambda: (self.timeline, self.target),
            lambda: _seeking(self.timeline, self.target),
            live=True,
        )
        self.surveying = Computation(document, lambda: self.timeline, lambda: _surveying(self.timeline))
        self.seeking.result.connect(self._take_frame)
        self.seeking.failed.connect(self._take_frame)
        self.surveying.result.connect(self.changed)
        document.scene_changed.connect(self._follow_scene)
        document.figure_changed.connect(self._follow_machine)

    @property
    def frame(self) -> Frame | None:
        return self._frames[-1] if self._frames else None

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def frame_of(self, fit: Predictor | None) -> Frame | None:
        states = (fit, fit and fit.preprocessed)
        return next((frame for frame in self._frames if frame.state.fit in states), None)

    def begin(self) -> None:
        self._active = True
        self._follow_scene()

    def end(self) -> None:
        """Show the solution on the canvas again, and free the recorded run."""
        self._active = False
        self._timer.stop()
        self._follow_scene()
        if self._document.watching:
            self._document.watch(None)

    def go(self, position: int) -> None:
        self._timer.stop()
        self._seek(position)

    def step(self, steps: int) -> None:
        """Relative to the target, or to the step shown while the end is still being searched for."""
        frame = self.frame
        self.go((frame.state.position if frame and self.target == _END else self.target) + steps)

    def go_to_end(self) -> None:
        self.go(_END)

    def pause(self) -> None:
        self._timer.stop()
        self.changed.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            return
        frame = self.frame
        again = frame is None or frame.state.last
        self._steps_due, self._last_tick = float(not again), time.perf_counter()
        self._timer.start()
        self._seek(0 if frame is None or again else frame.state.position)

    def _seek(self, position: int) -> None:
        end = self.timeline.end if self.timeline else None
        self.target = max(0, min(position, end.position if end else _END))
        self.seeking.refresh()
        self.changed.emit()

    def _tick(self) -> None:
        """A step is asked for only once the last is on the canvas, so a slow problem plays more slowly."""
        now = time.perf_counter()
        self._steps_due = min(self._steps_due + (now - self._last_tick) * self.speed, 1 + self.speed / 10)
        self._last_tick = now
        if self._steps_due >= 1 and self.frame and not self.seeking.busy and self._document.at_rest:
            steps = int(self._steps_due)
            self._steps_due -= steps
            self._seek(self.target + steps)

    def _follow_machine(self) -> None:
        if self._document.scene.is_multiclass:
            self._follow_scene()

    def _follow_scene(self) -> None:
        """An edit restarts the run. During a drag the canvas follows the solution, as it always does."""
        document, timeline = self._document, self.timeline
        scene = document.machine_scene if self._active else None
        if scene and timeline is not None and same_problem(timeline.scene, scene):
            return
        fresh = Timeline(scene) if scene and not document.history.in_gesture else None
        if fresh is not timeline:
            self.timeline, self.reason = fresh, ""
            self._frames.clear()
            self._seek(0)
            self.surveying.refresh()

    def _take_frame(self, frame: Frame | str | None) -> None:
        if isinstance(frame, str):
            self.reason = frame if self.timeline else ""
            self._timer.stop()
        elif frame is not None and frame.timeline is self.timeline and self._document.machine_scene:
            self.reason = ""
            self._frames.append(frame)
            if frame.state.last and self.target >= frame.state.position:
                self.target = frame.state.position
                self._timer.stop()
            self._document.watch(frame.state.fit)
        self.changed.emit()
