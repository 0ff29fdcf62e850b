"""The position of the watched solver in its run, and the timer that advances it."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Ints
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.solvers.steps import PairStep
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.live.events import Timer
from svmviz.live.incremental_solver import same_problem
from svmviz.live.job import Progress, Steps
from svmviz.live.recomputation import Recomputation
from svmviz.live.timeline import SolverState, Timeline
from svmviz.scene.training import training_split
from svmviz.views.dots import trained_example_rows
from svmviz.views.solver.pair_dual import PairDual, pair_dual
from svmviz.views.view import View

SURVEY_SECONDS = 10.0  # of processor time to look for the end; playing goes further
_TICK_SECONDS = 0.03
_END = 1 << 60


@dataclass(frozen=True, eq=False)
class StepFrame:
    """A solver state and what is drawn for it. A point has one row of the scene, a pair two."""

    timeline: Timeline
    state: SolverState
    working_set: Ints  # the rows of each example that the step worked on
    violators: Ints | None  # the rows of each KKT violator, for a solver that has α
    dual: PairDual | None  # after a step on a pair of α


def _iter_frame(timeline: Timeline | None, position: int) -> Steps:
    if timeline is None:
        return None
    state = yield from timeline.seek(position)
    fit, step, scene = state.fit, state.step, timeline.scene
    rows = trained_example_rows(Outcome(scene, fit, training_split(scene).rows))
    working_set = rows[np.array(step.examples if step else (), np.int64)]
    has_alpha = fit.has_support and fit.status != "not_separable"
    dual = pair_dual(fit, step) if isinstance(step, PairStep) and has_alpha else None
    return StepFrame(timeline, state, working_set, rows[fit.violators] if has_alpha else None, dual)


def _iter_survey(timeline: Timeline | None) -> Steps:
    if timeline is None:
        return
    try:
        for _ in timeline.survey(SURVEY_SECONDS):
            yield Progress(min(1.0, timeline.survey_seconds / SURVEY_SECONDS), timeline.reached)
    except InputError:  # seeking raises the same error, and reports it
        return


class SolverPlayer:
    """From its first move until `end`, the plane shows the solver's state in place of the solution.

    Its jobs, which seek a step and look for the last one, are those of its view.
    """

    def __init__(self, view: View[Any], speed: Callable[[], float]) -> None:
        """`speed` gives the steps a second."""
        self._document, self._redraw, self._speed = view.document, view.redraw, speed
        self.begun = False
        self.timeline: Timeline | None = None
        self.target = 0  # the position asked for
        self.reason = ""  # why there is no frame
        self._frames: deque[StepFrame] = deque(maxlen=4)  # the plane may be a frame or two behind
        self._steps_due = self._last_tick = 0.0
        self._timer = Timer(view.document.loop, _TICK_SECONDS, self._tick)
        self._seeking: Recomputation[StepFrame] = view.add_job(
            lambda: (self.timeline, self.target), lambda: _iter_frame(self.timeline, self.target)
        )
        self._surveying: Recomputation[int] = view.add_job(
            lambda: self.timeline, lambda: _iter_survey(self.timeline), live=False
        )
        self._seeking.delivered.connect(self._take_frame)
        view.document.scene_changed.connect(self._follow_scene)
        view.document.figure_changed.connect(self._follow_machine)

    @property
    def frame(self) -> StepFrame | None:
        return self._frames[-1] if self._frames else None

    @property
    def playing(self) -> bool:
        return self._timer.active

    def frame_of(self, fit: Predictor | None) -> StepFrame | None:
        states = (fit, fit and fit.preprocessed)
        return next((frame for frame in self._frames if frame.state.fit in states), None)

    def begin(self) -> None:
        self.begun = True
        self._follow_scene()

    def end(self) -> None:
        """Show the solution on the plane again, and free the recorded run."""
        was_begun, self.begun = self.begun, False
        self._timer.stop()
        self._follow_scene()
        self._seeking.forget()
        if was_begun and self._document.watching:
            self._document.watch(None)

    def go(self, position: int) -> None:
        self.begin()
        self._timer.stop()
        self._seek(position)

    def step(self, steps: int) -> None:
        """Relative to the target, or to the step shown while the end is still being searched for."""
        frame = self.frame
        self.go((frame.state.position if frame and self.target == _END else self.target) + steps)

    def go_to_end(self) -> None:
        self.go(_END)

    def toggle(self) -> None:
        if self.playing:
            self._timer.stop()
            self._redraw()
            return
        frame = self.frame
        again = frame is None or frame.state.last
        self.go(0 if frame is None or again else frame.state.position)
        self._steps_due, self._last_tick = float(not again), time.perf_counter()
        self._timer.start()

    def _seek(self, position: int) -> None:
        end = self.timeline.end if self.timeline else None
        self.target = max(0, min(position, end.position if end else _END))
        self._seeking.refresh()
        self._redraw()

    def _tick(self) -> None:
        """A step is asked for only once the last is on the plane, so a slow problem plays more slowly."""
        now, speed = time.perf_counter(), self._speed()
        self._steps_due = min(self._steps_due + (now - self._last_tick) * speed, 1 + speed / 10)
        self._last_tick = now
        if not self.reason:
            self._timer.start()
        if self._steps_due >= 1 and self.frame and not self._seeking.busy and self._document.at_rest:
            steps = int(self._steps_due)
            self._steps_due -= steps
            self._seek(self.target + steps)

    def _follow_machine(self) -> None:
        if self._document.scene.is_multiclass:
            self._follow_scene()

    def _follow_scene(self) -> None:
        """An edit restarts the run. During a drag the plane follows the solution, as it always does."""
        document, timeline = self._document, self.timeline
        scene = document.machine_scene if self.begun else None
        if scene and timeline is not None and same_problem(timeline.scene, scene):
            return
        fresh = Timeline(scene) if scene and not document.history.in_gesture else None
        if fresh is not timeline:
            self.timeline, self.reason = fresh, ""
            self._frames.clear()
            self._seek(0)
            self._surveying.refresh()

    def _take_frame(self) -> None:
        frame = self._seeking.result
        if self._seeking.reason:
            self.reason = self._seeking.reason if self.timeline else ""
        elif frame is not None and frame.timeline is self.timeline and self._document.machine_scene:
            self.reason = ""
            self._frames.append(frame)
            if frame.state.last and self.target >= frame.state.position:
                self.target = frame.state.position
                self._timer.stop()
            self._document.watch(frame.state.fit)
