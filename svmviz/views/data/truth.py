"""Where the points' truth comes from, and the model's true error beside the errors that estimate it."""

from dataclasses import replace
from functools import partial

from svmviz.draw.layout import Column, Part
from svmviz.draw.numerals import shortened
from svmviz.draw.table import Table, TableLine
from svmviz.engine.truth import ProbabilityGrid, TrueCurve
from svmviz.errors import InputError
from svmviz.figure.explanations import explanation
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Steps
from svmviz.live.recomputation import one_step
from svmviz.report import QUANTITIES
from svmviz.scene.comparisons import BAYES, compare_with, stop_comparing, with_true_curve
from svmviz.scene.scene import Scene
from svmviz.scene.truth import draws_truth, input_count, known_truth, truth_of
from svmviz.views.beside_plane import BesidePlane
from svmviz.views.controls import Button, Check, Control, TextBox
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View

_CURVE = "Type the true curve as a formula in x1, x2, …, such as sin(x1)."
_GRID = (
    "Open a table with a row for each node of a grid: the features, prob = P(+1) and optionally marginal, "
    "the density of the points there."
)


def _source(scene: Scene) -> str:
    truth = truth_of(scene)
    if isinstance(truth, ProbabilityGrid):
        size = " × ".join(f"{len(axis):,}" for axis in truth.axes)
        return f"The true probabilities are those of {shortened(truth.name, 60)}, on {size} nodes."
    origin = "" if scene.truth else ", which the generator knows"
    if isinstance(truth, TrueCurve):
        return f"The true curve is {shortened(truth.formula.text, 120)}{origin}."
    return f"The points come from true densities{origin}."


def _errors(outcome: Outcome) -> tuple[list[TableLine], str]:
    """The rows of the table, and the caption."""
    scene = outcome.scene
    input_count(scene)
    if scene.truth is None and known_truth(scene) is None:
        raise InputError(
            f"These points' truth is not known. {_CURVE if scene.model_type.has_targets else _GRID}"
        )
    source = _source(scene)
    if outcome.model is None:
        raise InputError(explanation(outcome) or "Solving…")
    _ = outcome.true_error  # a job has the time for it, also during a drag
    keys = ["error", *["test"] * QUANTITIES["test"].applies(scene), *scene.task.true_errors]
    found = [QUANTITIES[key].read(scene, outcome) for key in keys]
    about = " ".join(
        f"{each.title}: {each.explanation[0].lower()}{each.explanation[1:]}"
        for each in found[keys.index("true_error") :]
    )
    return [TableLine((each.title, each.text), each.explanation) for each in found], f"{source}\n{about}"


@register
class TruthView(View[tuple[list[TableLine], str]]):
    name, title, group = "truth", "Truth", "data"
    summary = "Give the true probabilities or the true curve, and see the model's true error"
    brings_plane = True
    takes_from_plane = ("layers", "limits")

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.table = Table("true_errors")

    def controls(self) -> list[Control]:
        scene, controls = self.document.scene, list[Control]()
        truth = known_truth(scene)
        if scene.model_type.has_targets:
            text = truth.formula.text if isinstance(truth, TrueCurve) else ""
            controls.append(
                TextBox("true_curve", "y =", _CURVE, text, self._set_curve, placeholder="sin(x1)", grows=True)
            )
        elif scene.model_type.has_classes and (choose := self.workspace.dialogs.get("truth_file")):
            controls.append(Button("truth_file", "Open a grid…", _GRID, choose))
        if scene.truth:
            controls.append(
                Button("truth_remove", "Remove", "Forget the truth that was given.", self._remove)
            )
        if truth:
            title, about = (
                f"Draw the {scene.task.truth_title}",
                "On the canvas, with the true error in the numbers.",
            )
            controls.append(Check("truth_drawn", title, about, draws_truth(scene), self._draw, new_line=True))
        return controls

    def _set_curve(self, text: str) -> None:
        if text.strip():
            self.document.edit(with_true_curve(self.document.scene, text), "change of the true curve")
        else:
            self._remove()

    def _remove(self) -> None:
        scene = replace(self.document.scene, truth=None)
        self.document.edit(
            scene if known_truth(scene) else stop_comparing(scene, BAYES), "removal of the truth"
        )

    def _draw(self, is_drawn: bool) -> None:
        self.document.attempt(partial(compare_with if is_drawn else stop_comparing, name=BAYES), "comparison")

    def job(self) -> Steps:
        return one_step(_errors, self.outcome)

    def content(self, result: tuple[list[TableLine], str]) -> Part:
        table = self.table.fill(("Measure", "Value"), result[0])
        return BesidePlane(self.plane, table, Column(table, stretch=0.5))

    def caption(self, result: tuple[list[TableLine], str]) -> str:
        return result[1]
