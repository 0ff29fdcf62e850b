"""A further plane within a view, which shows an outcome of the view's own."""

from typing import Any

from svmviz.figure.field import Sampler
from svmviz.figure.figure import Figure, iter_figure
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Steps
from svmviz.live.recomputation import Recomputation
from svmviz.scene.scene import Scene
from svmviz.views.plane.plane import PlanePart
from svmviz.views.view import View


class OutcomePlane(PlanePart):
    """Make it in the view's `__init__`, and call `show`. Its figure is computed in the background."""

    def __init__(self, view: View[Any], name: str, with_legend: bool = False) -> None:
        super().__init__(view.document, name, with_legend)
        self._outcomes: tuple[Outcome, Outcome | None] = Outcome(Scene()), None
        self._sampler = Sampler()
        self.figure = Figure(self._outcomes[0])
        self._work: Recomputation[Figure] = view.add_job(self._inputs, self._job)
        self._work.delivered.connect(self._take)
        self.viewport_changed.connect(self._work.refresh)
        self.changed.connect(view.redraw)

    @property
    def outcomes(self) -> tuple[Outcome, Outcome | None]:
        return self._outcomes

    def show(self, outcome: Outcome, machine: Outcome | None = None, fit: bool = False) -> None:
        """With `fit`, or if it showed no points before, the view is fitted to the new ones."""
        is_first, self._outcomes = not len(self._outcomes[0].scene.points), (outcome, machine)
        if fit or is_first:
            self.show_figure(Figure(outcome))
            self.fit_to_data()
        self._work.refresh()

    def _inputs(self) -> object:
        return self._outcomes, self.viewport, self.document.history.in_gesture

    def _job(self) -> Steps:
        fine = not self.document.history.in_gesture
        return iter_figure(self._outcomes[0], self.viewport, fine, self._sampler, machine=self._outcomes[1])

    def _take(self) -> None:
        self.show_figure(self._work.result or Figure(self._outcomes[0]))
