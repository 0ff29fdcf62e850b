"""What is on the canvas at one moment, from which another thread makes figures of any size."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from svmviz.draw.numerals import count, number
from svmviz.draw.viewport import Limits
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.multiclass import Classes
from svmviz.engine.selection.plan import TRAIN_SIZE
from svmviz.errors import InputError
from svmviz.figure.figure import Figure, iter_figure
from svmviz.figure.layers.context import Overlay
from svmviz.figure.outcome import Outcome
from svmviz.live import jit_warmup
from svmviz.live.incremental_solver import IncrementalSolver
from svmviz.live.job import Report
from svmviz.live.pipeline import Pipeline
from svmviz.live.timeline import Timeline
from svmviz.report.sweep_captions import symbol
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split
from svmviz.ui.picture.formats import Paint
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.views.tune.variables import present_value, with_value

T = TypeVar("T")

Subject = Callable[[PageSetup, Report], Paint]  # does the slow work of a picture, on any thread

SURVEY_SECONDS = 20.0  # a longer run is animated as far as it gets in this time


def finish_reporting(steps: Generator[None, None, T], report: Report, share: float | None = None) -> T:
    """Run to its end, or until the job is cancelled."""
    while True:
        report(share)
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result


def _wait_for_solver(scene: Scene, report: Report) -> None:
    while not jit_warmup.can_solve(scene):  # the canvas's worker is loading it
        report(None)
        time.sleep(0.02)


@dataclass(frozen=True, eq=False)
class Snapshot:
    scene: Scene
    limits: Limits | None
    shown: Outcome | None  # None while the canvas is still solving
    selected: int | None = None  # the id of the point whose kernel shades the canvas
    machine: Outcome | None = None  # the chosen one, of a model of many classes

    @property
    def _sides(self) -> Classes | None:
        return self.machine.sides if self.machine else None

    def outcome(self, report: Report) -> Outcome:
        if self.shown:
            return self.shown
        _wait_for_solver(self.scene, report)
        return finish_reporting(IncrementalSolver().outcome(self.scene), report)

    def figure(self, page_setup: PageSetup, report: Report) -> Figure:
        if self.shown and (self.machine or not (self.shown.on_plane and self.shown.fit)):
            # Laid out afresh, a picture of feature space might be the canvas's mirror image.
            viewport = page_setup.viewport(self.shown, self.limits)
            return finish_reporting(iter_figure(self.shown, viewport, machine=self.machine), report)
        _wait_for_solver(self.scene, report)
        fit = self.shown.fit if self.shown else None
        return finish_reporting(
            page_setup.compose(Pipeline(), self.scene, self.limits, fit, self.selected, self._sides), report
        )

    def drawing(self, page_setup: PageSetup, report: Report, overlay: Overlay | None = None) -> Paint:
        figure = self.figure(page_setup, report)
        return lambda painter, vector: page_setup.paint(painter, figure, vector, overlay)

    def sweep(
        self, page_setup: PageSetup, name: str, values: Sequence[float], report: Report
    ) -> Iterator[Figure]:
        _wait_for_solver(self.scene, report)
        pipeline = Pipeline()
        for index, value in enumerate(values):
            scene = with_value(self.scene, name, value)
            yield self._frame(page_setup, pipeline, scene, None, report, index / len(values))

    def run(self, page_setup: PageSetup, frames: int, report: Report) -> Iterator[Figure]:
        """Early steps change the most, so they are shown one by one and later ones ever further apart."""
        _wait_for_solver(self.scene, report)
        if self.scene.is_multiclass and self.machine is None:
            raise InputError("A solver works on one machine at a time. Choose one under Show.")
        timeline, pipeline = (
            Timeline(self.machine.preprocessed.scene if self.machine else self.scene),
            Pipeline(),
        )
        finish_reporting(timeline.survey(SURVEY_SECONDS), report)
        length = timeline.reached
        if length < 2:
            raise InputError("The solver reaches this answer at once, so there is no run to show.")
        frames = min(frames, length + 1)
        spread = np.rint(np.geomspace(1, length - frames + 2, frames)).astype(int) - 1
        for index, position in enumerate((np.arange(frames) + spread).tolist()):
            state = finish_reporting(timeline.seek(position), report, index / frames)
            yield self._frame(page_setup, pipeline, self.scene, state.fit, report, index / frames)

    def _frame(
        self,
        page_setup: PageSetup,
        pipeline: Pipeline,
        scene: Scene,
        fit: Fit | None,
        report: Report,
        share: float,
    ) -> Figure:
        """Items that the model places move with it, so their limits are fitted to each frame."""
        limits = self.limits if scene.has_own_axes else None
        figure = finish_reporting(
            page_setup.compose(pipeline, scene, limits, fit, machine=self._sides), report, share
        )
        if figure.outcome.fit is None:
            raise InputError(figure.outcome.hint)
        return figure


def value_caption(name: str, figure: Figure) -> str:
    scene = figure.outcome.scene
    if name == TRAIN_SIZE:
        return count(len(training_split(scene).rows), "training row")
    return f"{symbol(name)} = {number(present_value(scene, name), 2)}"


def step_caption(figure: Figure) -> str:
    fit = (figure.machine or figure).outcome.fit
    assert fit is not None
    return f"{fit.settings.solver}, step {fit.iterations:,}"
