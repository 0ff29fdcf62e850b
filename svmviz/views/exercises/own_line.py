"""Draw your own line, and compare it with the optimum."""

import math
from typing import Any

import numpy as np

from svmviz.draw.marks import cross_mark
from svmviz.draw.numerals import number
from svmviz.engine.results.fit import Fit
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.points import markers
from svmviz.views.exercises.drawn_line import LineExercise, draw_margins
from svmviz.views.exercises.exercise import KEYS
from svmviz.views.exercises.grading import Line, LineScore, Verdict, boundary, grade_line, score
from svmviz.views.registry import register

MAX_MARKED = 300
_MEASURES = {"margin": 4, "slack": 4, "mistakes": 9, "objective": 5}  # with their significant digits


@register
class OwnLine(LineExercise):
    name, title = "own_line", "Draw your own line"
    summary = "Compare your line's margin and objective with the optimum's"
    attempt_parts = ("line",)
    tool_hint = f"Drag a handle, or drag over empty canvas to draw a new line. {KEYS}"
    names = tuple(f"{whose}_{name}" for whose in ("my", "best") for name in _MEASURES)
    headings = ("Yours", "Optimum")
    rows = (
        ("Margin 1/‖w‖", "On each side of the line. Your line is given the ‖w‖ that suits it best."),
        ("Slack Σξ", "The sum of max(0, 1 − y·f) over the points."),
        ("Mistakes", "Training points on the wrong side."),
        ("Objective", "½‖w‖² + C·Σξ. Less is better."),
    )
    _scored: tuple[Line, Fit, LineScore] | None = None

    def instruction(self) -> str:
        if math.isinf(self.document.scene.settings.C):
            return "Drag the handles until your line separates the classes with the widest margin."
        return "Drag the handles until your line has the least objective: a wide margin with little slack."

    def accept(self, line: Any) -> None:
        self.line = Line.through(line)

    def attempt(self) -> dict[str, Any]:
        return {"line": self.line.ends.tolist()}

    def measure(self, fit: Fit) -> dict[str, float]:
        if not (self._scored and self._scored[0] is self.line and self._scored[1] is fit):
            self._scored = self.line, fit, score(self.line, fit)
        mine, present = self._scored[2], fit.examples.weights > 0
        slack = math.nan if math.isnan(mine.margin) else mine.slack.sum()
        found = [mine.margin, slack, mine.wrong.sum(), mine.objective]
        if fit.status == "optimal":
            slack = 0.0 if math.isinf(fit.settings.C) else fit.slack[present].sum()
            mistakes = fit.model_type.mistakes(fit.examples, fit.decision)[present].sum()
            found += [fit.margin, slack, mistakes, fit.primal]
        return dict(zip(self.names, map(float, found), strict=False))

    def cells(self, values: dict[str, float]) -> list[tuple[str, ...]]:
        absent = ("slack", "objective") if math.isinf(self.document.scene.settings.C) else ()
        return [
            (number(values[f"my_{name}"], digits), self.number_if_revealed(values[f"best_{name}"], digits))
            if name not in absent
            else ()
            for name, digits in _MEASURES.items()
        ]

    def judge(self, fit: Fit) -> Verdict:
        return grade_line(self.line, fit)

    def solution(self, fit: Fit) -> dict[str, Any]:
        return {"line": boundary(fit).ends.tolist()}

    def draw(self, ctx: Context) -> None:
        if self._scored and self._scored[1] is ctx.outcome.fit:
            line, fit, mine = self._scored
            if math.isfinite(mine.margin):
                draw_margins(ctx, self.line, mine.margin)
            if not self.revealed and line is self.line:
                self._draw_slack_and_mistakes(ctx, fit, mine)
        self.draw_line(ctx)

    def _draw_slack_and_mistakes(self, ctx: Context, fit: Fit, mine: LineScore) -> None:
        places, to_pixels = fit.examples.items, ctx.viewport.to_pixels
        rows = np.flatnonzero(mine.slack > 1e-9)
        if len(rows) <= MAX_MARKED and math.isfinite(mine.margin):
            lengths = mine.side * fit.examples.targets[rows] * mine.slack[rows] * mine.margin
            ends = places[rows] + np.outer(lengths, self.line.normal)
            stroke = ctx.style.stroke(ctx.theme.accent, 1.3, opacity=0.6)
            ctx.segments(to_pixels(places[rows]), to_pixels(ends), stroke)
        if mine.wrong.sum() <= MAX_MARKED:
            ctx.marks_in_view(cross_mark(ctx.style, ctx.radius), to_pixels(places[mine.wrong]))
            if not ctx.crowded:
                markers(ctx)
