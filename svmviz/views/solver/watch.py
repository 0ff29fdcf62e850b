"""A solver's run, one step at a time. On a page the plane, with the step's marks, stands beside it."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from svmviz.draw.layout import Column, Part, Sections
from svmviz.draw.numerals import number
from svmviz.draw.text import Text
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.solvers.steps import PairStep, SgdStep
from svmviz.errors import InputError
from svmviz.scene import edits
from svmviz.scene.layers import LAYERS, shows
from svmviz.views.beside_plane import BesidePlane
from svmviz.views.controls import Check, Control
from svmviz.views.registry import register
from svmviz.views.solver.captions import convergence_caption, headline, sgd_rule, step_caption
from svmviz.views.solver.player import StepFrame
from svmviz.views.solver.step_charts import step_chart
from svmviz.views.solver.transport import SolverView
from svmviz.views.view import Surroundings


def _divergence(frame: StepFrame) -> str:
    """sgd ends without a last step only when it diverges. That is told at the steps before."""
    end = frame.timeline.end
    diverges = end and end.step is None and not solver_of(end.fit.settings).is_exact
    return end.fit.note if end and diverges and not frame.state.last else ""


def _paragraphs(frame: StepFrame) -> list[Part]:
    fit, step = frame.state.fit, frame.state.step
    sentences = step_caption(frame.timeline.scene, fit, step)
    if isinstance(step, PairStep) and frame.dual and fit.status == "running":
        sentences += f" The dual rises by {number(-float(frame.dual(np.array(step.before))), 3)}."
    rule, filled = sgd_rule(fit, step) if isinstance(step, SgdStep) else ("", "")
    filled = filled.replace(", ", ",\N{NBSP}").replace("= ", "=\N{NBSP}")  # never wrapped within a vector
    texts = (
        (_divergence(frame), "warning"),
        (sentences, "foreground"),
        (rule, "muted"),
        (filled, "foreground"),
    )
    return [Text(text, tone) for text, tone in texts if text]


@register
class WatchView(SolverView[None]):
    name, title = "watch", "Steps"
    summary = "Run the solver one step at a time, forwards and back"
    brings_plane = True
    takes_from_plane = ("layers", "limits")

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self._text = Sections()  # it scrolls, so that a long sentence never moves the chart
        self._text.stretch, self._text.description = 0.3, "What the step did"

    def start(self) -> None:
        self.player.begin()
        super().start()

    def pose(self) -> None:
        self.player.go(self.player.target or 1)

    def controls(self) -> Sequence[Control]:
        scene, controls = self.document.scene, self.step_controls() + self.timeline_controls()
        if not solver_of(scene.settings).is_exact and scene.is_plane:
            title, about = "Show the exact optimum", LAYERS["optimum"].summary
            controls.append(
                Check(
                    "watch_optimum", title, about, shows(scene, "optimum"), self._show_optimum, new_line=True
                )
            )
        return controls

    def _show_optimum(self, shown: bool) -> None:
        self.document.attempt(partial(edits.show_layer, name="optimum", shown=shown), "change of layers")

    def content(self, result: None) -> Part:
        player = self.player
        if player.reason or player.frame is None:
            waiting = "Starting the run…" if player.timeline else "The run starts again when this edit ends."
            raise InputError(player.reason or self.document.preparing or waiting)
        frame, paragraphs = player.frame, _paragraphs(player.frame)
        fit, step = frame.state.fit, frame.state.step
        title = Text(headline(frame.timeline.scene, fit, step, frame.working_set), bold=True, size=14)
        top = title, Text(convergence_caption(fit), "muted"), step_chart(frame)
        self._text.sections = [[paragraph] for paragraph in paragraphs]
        on_page = Column(*top, *paragraphs, gap=5, stretch=0.8)
        on_page.aspect = 0.9
        return BesidePlane(self.plane, Column(*top, self._text, gap=5, centred=False), on_page)

    def hint(self) -> str:
        if self.workspace.step_views.names:  # a lesson takes the key . for a clicker
            return "Ctrl+R plays."
        return "The keys . and , step forwards and back, and Ctrl+R plays."
