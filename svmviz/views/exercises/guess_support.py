"""Guess the support vectors by clicking on them."""

from typing import Any

import numpy as np

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.results.fit import Fit
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.points import marker_reach
from svmviz.views.exercises.exercise import Exercise
from svmviz.views.exercises.grading import Verdict, grade_support, support_errors
from svmviz.views.registry import register

MAX_NAMED = 40


@register
class GuessSupport(Exercise):
    name, title = "guess_support", "Guess the support vectors"
    summary = "Click the points that you think have α > 0"
    tool_hint = "Click a point to mark or unmark it. By keyboard, [ and ] select a point and Enter marks it."
    names = ("guessed", "support_count", "missing", "extra")
    rows = (
        ("Marked", "The points that you have marked."),
        ("Support vectors", "The points to which the solver gives α > 0."),
        ("Missed", "Support vectors that you have not marked."),
        ("Marked in error", "Marked points that lie outside the margin."),
    )
    needs_line = False
    _ids: Ints = np.empty(0, np.int64)
    _judged: tuple[Ints, Fit, Ints, Ints] | None = None

    def set_initial_attempt(self) -> None:
        self._ids = np.empty(0, np.int64)

    def instruction(self) -> str:
        if self.document.scene.is_plane:
            return "Click the points that you think are support vectors."
        return (
            "Click the items that you think are support vectors. They are laid out from left to right by f."
        )

    def accept(self, ids: Any) -> None:
        self._ids = np.unique(np.array(ids, np.int64))

    def clicked(self, place: Floats, point: int | None) -> None:
        if point is not None:
            self.set_attempt(ids=np.setxor1d(self._ids, [point]))

    def enter_pressed(self) -> None:
        if len(self.document.selection):
            self.set_attempt(ids=np.setxor1d(self._ids, self.document.selection))
        else:
            self.on_enter()

    def _marked(self) -> Bools:
        return np.isin(self.document.outcome.scene.points.ids, self._ids)

    def _errors(self, fit: Fit) -> tuple[Ints, Ints]:
        """The rows of the points that are missed, and of those marked in error, test points among them."""
        if not (self._judged and self._judged[0] is self._ids and self._judged[1] is fit):
            outcome, marked = self.document.outcome, self._marked()
            assert outcome.rows is not None
            missing, extra = support_errors(marked[outcome.rows], fit)
            untrained = np.flatnonzero(marked & outcome.scene.points.held_out)
            self._judged = self._ids, fit, outcome.rows[missing], np.r_[outcome.rows[extra], untrained]
        return self._judged[2:]

    def attempt(self) -> dict[str, Any]:
        return {"ids": self._ids.tolist()}

    def measure(self, fit: Fit) -> dict[str, float]:
        found = [self._marked().sum()]
        if fit.status == "optimal":
            found += [np.count_nonzero(fit.alpha), *map(len, self._errors(fit))]
        return dict(zip(self.names, map(float, found), strict=False))

    def cells(self, values: dict[str, float]) -> list[tuple[str, ...]]:
        hidden = [(self.number_if_revealed(values[name], 9),) for name in self.names[1:]]
        if self.revealed and not values["guessed"]:  # no guess was made, so none is wrong
            hidden[1:] = [("—",), ("—",)]
        return [(number(values["guessed"], 9),), *hidden]

    def judge(self, fit: Fit) -> Verdict:
        missing, extra = self._errors(fit)
        is_exact = np.array_equal(self._marked(), self.document.outcome.alpha > 0)
        return grade_support(len(missing), len(extra), is_exact)

    def solution(self, fit: Fit) -> dict[str, Any]:
        outcome = self.document.outcome
        return {"ids": outcome.scene.points.ids[outcome.alpha > 0].tolist()}

    def draw(self, ctx: Context) -> None:
        if not len(ctx.pixels):
            return
        radius, theme = marker_reach(ctx) + 2.1 * ctx.radius, ctx.theme
        rows = ctx.rows(np.isin(ctx.scene.points.ids, self._ids), cell=3 * ctx.radius)
        ctx.marks(Mark("circle", radius, None, theme.accent, 2.4 * ctx.style.scale), ctx.pixels[rows])
        if self.revealed and len(self._ids) and self._judged and self._judged[1] is ctx.outcome.fit:
            ctx.label_space.take_spots(ctx.pixels[rows], radius)
            for word, wrong in zip(("missed", "not one"), self._judged[2:], strict=True):
                for row in wrong[ctx.in_view[wrong]][:MAX_NAMED]:
                    ctx.label(word, ctx.pixels[row], radius + 2, theme.warning, 12)
