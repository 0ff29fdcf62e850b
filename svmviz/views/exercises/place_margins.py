"""Given the support vectors, place the margins, and with a hard margin the boundary too."""

import math
from typing import Any

import numpy as np

from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.figure.layers.context import Context
from svmviz.views.exercises.drawn_line import LineExercise, draw_margins
from svmviz.views.exercises.exercise import KEYS, SOLUTION
from svmviz.views.exercises.grading import Line, Verdict, boundary, grade_margins, reach
from svmviz.views.registry import register


@register
class PlaceMargins(LineExercise):
    name, title = "place_margins", "Place the margins"
    summary = "Find the boundary and margins from the support vectors"
    attempt_parts = ("line", "margin")
    tool_hint = f"Drag a handle on a dashed line to move the margins. {KEYS}"
    names = ("my_margin", "best_margin", "angle")
    headings = ("Yours", "Optimum")
    rows = (
        ("Margin", "The distance from the boundary to each margin, 1/‖w‖."),
        ("Band", "The distance between the two margins, 2/‖w‖."),
    )
    _margin = 1.0

    @property
    def _hard(self) -> bool:
        return math.isinf(self.document.scene.settings.C)

    def _boundary(self) -> Line | None:
        """The user's own, or the one that is given."""
        return self.line if self._hard else self.true_line

    def set_initial_attempt(self) -> None:
        super().set_initial_attempt()
        self._margin = 0.04 * reach(self.document.scene.points.items)

    def instruction(self) -> str:
        if self._hard:
            return "The rings mark the support vectors. Place the boundary and its two margins."
        return "Place the margins. Solid rings mark free support vectors, and dashed rings bound ones."

    def concealed_layers(self) -> frozenset[str]:
        return frozenset() if self.revealed else SOLUTION - {"support", "" if self._hard else "boundary"}

    def accept(self, line: Any = None, margin: float | None = None) -> None:
        if margin is not None and not 0 <= margin < math.inf:
            raise InputError("A margin must be a finite distance, 0 or more.")
        self.line = self.line if line is None else Line.through(line)
        self._margin = self._margin if margin is None else float(margin)

    def handles(self) -> Floats:
        line = self._boundary()
        if line is None:
            return np.empty((0, 2))
        # Set apart along the line, so that no handle hides another when the band is thin.
        beside = (line.ends + line.middle) / 2 + np.outer([-self._margin, self._margin], line.normal)
        return np.vstack([super().handles(), beside]) if self._hard else beside

    def move_handle(self, index: int, place: Floats) -> None:
        if self._hard and index < 3:
            super().move_handle(index, place)
        else:
            self.clicked(place, None)

    def clicked(self, place: Floats, point: int | None) -> None:
        if line := self._boundary():
            self.set_attempt(margin=abs(float(line.distances(place))))

    def dragged(self, start: Floats, end: Floats) -> bool:
        return self._hard and super().dragged(start, end)

    def attempt(self) -> dict[str, Any]:
        return {"line": self.line.ends.tolist(), "margin": self._margin}

    def measure(self, fit: Fit) -> dict[str, float]:
        found, line = {"my_margin": self._margin}, self._boundary()
        if fit.status == "optimal" and line and (true := self.true_line):
            cosine = min(1.0, abs(float(line.normal @ true.normal)))
            found |= {"best_margin": fit.margin or math.nan, "angle": math.degrees(math.acos(cosine))}
        return found

    def cells(self, values: dict[str, float]) -> list[tuple[str, ...]]:
        return [
            (number(k * values["my_margin"]), self.number_if_revealed(k * values["best_margin"]))
            for k in (1, 2)
        ]

    def judge(self, fit: Fit) -> Verdict:
        return grade_margins(self.line if self._hard else None, self._margin, fit)

    def solution(self, fit: Fit) -> dict[str, Any]:
        return {"line": boundary(fit).ends.tolist(), "margin": fit.margin}

    def draw(self, ctx: Context) -> None:
        if line := self._boundary():
            draw_margins(ctx, line, self._margin)
        if self._hard:
            self.draw_line(ctx)
