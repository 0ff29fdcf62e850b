"""The worked solution of a small scene, typeset."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.layout import Part, Placed, Sections
from svmviz.draw.style import Style
from svmviz.draw.text import Content, Text, equation_sources, iter_typeset
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.points import marker_reach
from svmviz.live.job import Progress, Steps
from svmviz.report.worked.solution import MAX_POINTS, FormulaLine, Worked, obstacle, point_labels, work_out
from svmviz.views.controls import Button, Choice, Control, Option
from svmviz.views.exercises.preconditions import (
    UnmetPrecondition,
    fix_buttons,
    small_example,
    soft_margin,
    unmet_by_preprocessing,
    unmet_precondition,
)
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View, ViewOptions

SUPERSCRIPTS = str.maketrans("()0123456789", "⁽⁾⁰¹²³⁴⁵⁶⁷⁸⁹")
SECTIONS = {  # with their titles in a `Worked`
    "all": "All steps",
    "primal": "The primal",
    "dual": "The dual",
    "solution": "The solution",
    "kkt": "The KKT conditions",
    "gap": "The duality gap",
}


class _Equation(Part):
    """A line of the calculation, with its remark and verdict at the right."""

    def __init__(self, line: FormulaLine, formula: Content) -> None:
        mark = {True: "✓", False: "✗ fails", None: ""}[line.holds]
        self._words = f"{line.remark} {mark}".strip()
        self._formula = Text(formula, size=14, centres_formulas=False)
        self._remark = Text(self._words, "warning" if line.holds is False else "muted", align=1, size=12)

    def _aside(self, width: float, style: Style) -> float:
        return min(style.measure(self._words)[0] + 10 * style.scale, 0.4 * width) if self._words else 0

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        aside = self._aside(width, style)
        height = max(self._formula.heights(width - aside, style)[0], self._remark.heights(aside, style)[0])
        return height, height

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        aside = self._aside(box.width, style)
        yield Placed(self._formula, box.inset(0, 0, aside, 0).rounded(), style)
        above = (box.height - self._remark.heights(aside, style)[0]) / 2
        yield Placed(self._remark, box.inset(box.width - aside, above, 0, 0).rounded(), style)


class TypesetSolution(NamedTuple):
    worked: Worked
    parts: list[list[Part]]  # of each section


def _iter_sheet(fit: Fit, labels: list[str]) -> Steps:
    """The formulas are typeset here too, so that the solution appears all at once."""
    worked, parts = work_out(fit, labels), list[list[Part]]()
    for done, section in enumerate(worked.sections):
        yield Progress(done / len(worked.sections))
        parts.append([Text(section.title, bold=True), Text(section.text, "muted", size=12)])
        for line in section.lines:
            parts[-1].append(_Equation(line, (yield from iter_typeset(equation_sources(line.latex)))))
    return TypesetSolution(worked, parts)


@dataclass(frozen=True)
class WorkedOptions(ViewOptions):
    section: Literal["all", "primal", "dual", "solution", "kkt", "gap"] = "all"


@register
class WorkedSolution(View[TypesetSolution]):
    name, group, title = "worked", "exercises", "Worked solution"
    summary = "The primal, the dual, their solution and the KKT conditions of a small scene"
    of_machine = True
    live = False
    area = 380 * 400
    options: WorkedOptions = WorkedOptions()

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self._sections = Sections(column_width=400)

    @property
    def worked(self) -> Worked | None:
        return self.work.result.worked if self.work.result else None

    def controls(self) -> Sequence[Control]:
        if unmet := self._unmet():
            return fix_buttons(self.document, unmet)
        offered = {name: Option(title) for name, title in SECTIONS.items()}
        tip, ready = "Copy the whole solution, for a document that uses amsmath", not self.work.stale
        return [
            Choice(
                "worked_section",
                "Show",
                "The whole solution, or one step of it",
                self.options.section,
                offered,
                lambda section: self.set(section=section),
            ),
            Button("copy_latex", "Copy as LaTeX", tip, self._copy, enabled=ready and bool(self.worked)),
        ]

    def inputs(self) -> object:
        unmet = self._unmet()
        return unmet.sentence if unmet else (self.outcome.machine, self._labels())

    def job(self) -> Steps | None:
        if unmet := self._unmet():
            raise InputError(unmet.sentence)
        return _iter_sheet(self.outcome.machine, self._labels()) if self.outcome.machine else None

    def content(self, result: TypesetSolution) -> Part:
        titled = zip(result.worked.sections, result.parts, strict=True)
        chosen = [parts for section, parts in titled if section.title == SECTIONS[self.options.section]]
        self._sections.sections = chosen or result.parts
        return self._sections

    def paint_over(self, ctx: Context) -> None:
        """Label the points with the numbers that the formulas give them."""
        rows = ctx.outcome.rows
        if self.worked is None or rows is None or not len(ctx.pixels):
            return
        gap, normal = marker_reach(ctx) + 1.6 * ctx.radius + 13 * ctx.style.scale, ctx.outcome.normal
        outwards = np.array([0.7, -0.7]) if normal is None else normal * (1, -1) / np.hypot(*normal)
        labels = point_labels(ctx.scene.points, rows)
        for example in np.flatnonzero(ctx.scene.points.weights[rows])[:MAX_POINTS]:
            if ctx.in_view[row := rows[example]] and labels[example].isdigit():  # the canvas writes names
                spot = ctx.pixels[row] + gap * ctx.scene.points.signs[row] * outwards
                ctx.text(f"x({labels[example]})".translate(SUPERSCRIPTS), spot, ctx.theme.foreground, 15)

    def _unmet(self) -> UnmetPrecondition | None:
        scene, fit = self.document.machine_scene or self.document.scene, self.outcome.machine
        if found := unmet_precondition(scene, optimum=True) or unmet_by_preprocessing(scene):
            return found
        size = np.count_nonzero(scene.points.weights[~scene.points.held_out])
        if size > MAX_POINTS:
            sentence = f"A worked solution is for at most {MAX_POINTS} points, and there are {size:,}."
            return UnmetPrecondition(sentence, "Use a small example", small_example, True)
        if fit and fit.status == "not_separable":
            return soft_margin(self.document)
        reason = obstacle(fit) if fit else self.outcome.hint
        return UnmetPrecondition(reason) if reason else None

    def _labels(self) -> list[str]:
        rows = self.outcome.rows
        return [] if rows is None else point_labels(self.outcome.scene.points, rows)

    def _copy(self) -> None:
        if self.worked:
            self.workspace.copied.emit(self.worked.latex)
            self.workspace.notified.emit("The worked solution is on the clipboard, as LaTeX.")
