"""The worked solution of a small scene, typeset."""

from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from svmviz.draw.latex import breakable, typeset
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.figure.layers.points import extent
from svmviz.figure.outcome import Outcome
from svmviz.figure.preconditions import (
    UnmetPrecondition,
    small_example,
    unmet_by_preprocessing,
    unmet_precondition,
)
from svmviz.lessons.worked.solution import MAX_POINTS, Line, Worked, obstacle, point_labels, work_out
from svmviz.live.document import Document
from svmviz.live.job import Progress, Steps
from svmviz.ui.dock_view import DockView
from svmviz.ui.exercise.precondition_notice import PreconditionNotice
from svmviz.ui.formula import EquationLine, Paragraph
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox, scroller, set_layout, vbox
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.parts import button
from svmviz.ui.slide.layout import Part, TextColumns
from svmviz.ui.slide.text import Formulas, Text
from svmviz.ui.text_flow import equation_parts, paragraph_parts
from svmviz.ui.widgets import Label, set_tone

SUPERSCRIPTS = str.maketrans("()0123456789", "⁽⁾⁰¹²³⁴⁵⁶⁷⁸⁹")


def _steps(fit: Fit | None, labels: list[str]) -> Steps:
    """The formulas are typeset here too, so that the solution appears all at once."""
    if fit is None:
        return None
    worked = work_out(fit, labels)
    parts = [part for section in worked.sections for line in section.lines for part in breakable(line.latex)]
    for done, part in enumerate(parts):
        yield Progress(done / len(parts))
        typeset(part)
    return worked


def _remark(line: Line) -> str:
    mark = {True: "✓", False: "✗ fails", None: ""}[line.holds]
    return f"{line.remark} {mark}".strip()


@dataclass(frozen=True)
class _Row:
    widget: QWidget
    formula: EquationLine
    remark: Label

    def show(self, line: Line | None) -> None:
        self.widget.setVisible(line is not None)
        self.formula.set_text(line.latex if line else "")
        if line:
            self.remark.setText(_remark(line))
            self.remark.setVisible(bool(self.remark.text()))
            set_tone(self.remark, "warning" if line.holds is False else "muted")


class _Section(QWidget):
    """Its rows are kept from one solution to the next, so the place that is being read stays in view."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.title, self.text = Label(tone="heading"), Paragraph(document, size=12, tone="muted")
        self.rows: list[_Row] = []
        self._column = vbox(self.title, self.text, spacing=3)
        set_layout(self, self._column, (0, 0, 0, 8))

    def show_lines(self, lines: tuple[Line, ...]) -> None:
        while len(self.rows) < len(lines):
            row = _Row(QWidget(), EquationLine(self._document), Label())
            row.remark.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            set_layout(row.widget, hbox((row.formula, 1), row.remark), (6, 0, 0, 0))
            self._column.addWidget(row.widget)
            self.rows.append(row)
        for row, line in zip_longest(self.rows, lines):
            row.show(line)


class WorkedSolution(DockView):
    of_machine = True

    def __init__(self, host: Host) -> None:
        super().__init__(host.document, "worked", host.canvas)
        self.worked: Worked | None = None
        self.sections: list[_Section] = []
        self._host = host
        self.notice = PreconditionNotice(self.document)
        self.run(lambda: _steps(self._fit(), self._labels()), lambda: (self._fit(), self._labels()))
        explanation = "Copy the whole solution, for a document that uses amsmath"
        self._copy = button("copy_latex", "Copy as LaTeX", explanation, self._copy_latex)
        self._copy.setEnabled(False)
        self._column = vbox(STRETCH)
        sheet = scroller(set_layout(QWidget(), self._column, (0, 0, 6, 0)))
        sheet.setAccessibleName("Worked solution")
        self.arrange(self.notice, (sheet, 1), hbox((self.work, 1), self._copy), spacing=6)
        self.document.figure_changed.connect(self.request_refresh)  # at once when the answer is concealed
        self.work.stale_changed.connect(self._allow_copy)

    @property
    def _solved(self) -> Outcome | None:
        return self.document.solved and self.document.machine_outcome

    def _unmet_precondition(self) -> UnmetPrecondition | None:
        scene, solved = self.document.machine_scene or self.document.scene, self._solved
        if found := unmet_precondition(scene, optimum=True) or unmet_by_preprocessing(scene):
            return found
        size = np.count_nonzero(scene.points.weights[~scene.points.held_out])
        if size > MAX_POINTS:
            sentence = f"A worked solution is for at most {MAX_POINTS} points, and there are {size:,}."
            return UnmetPrecondition(sentence, "Use a small example", small_example, True)
        if self.concealed:
            return UnmetPrecondition("The solution is hidden until you reveal it.")
        if solved and solved.fit and solved.fit.status == "not_separable":
            return self.notice.soft_margin()
        reason = obstacle(solved.machine) if solved and solved.machine else self.document.outcome.hint
        return UnmetPrecondition(reason) if reason else None

    def _fit(self) -> Fit | None:
        solved = self._solved
        return solved.machine if solved and self._unmet_precondition() is None else None

    def _labels(self) -> list[str]:
        solved = self._solved
        if solved is None or solved.rows is None or self._fit() is None:
            return []
        return point_labels(solved.scene.points, solved.rows)

    def refresh(self) -> None:
        found = self._unmet_precondition()
        self.notice.show_unmet(found)
        if found:
            self.display(None)
        if found or self.document.solved:
            self.work.refresh()
        self.repaint_overlay()

    def display(self, worked: Worked | None) -> None:
        if worked is None and self._unmet_precondition() is None:
            return  # a solve is under way, and the last solution stays until it ends
        self.worked = worked
        self._allow_copy()
        sections = worked.sections if worked else ()
        while len(self.sections) < len(sections):
            self.sections.append(_Section(self.document))
            self._column.insertWidget(len(self.sections) - 1, self.sections[-1])
        for view, section in zip_longest(self.sections, sections):
            view.setVisible(section is not None)
            if section:
                view.title.setText(section.title)
                view.text.set_text(section.text)
                view.show_lines(section.lines)
        self.repaint_overlay()

    def slide_content(self) -> Part:
        if self.worked is None:
            raise InputError(self.notice.label.text() or "There is no solution to show.")
        sections = [
            [
                Text(section.title, bold=True),
                Formulas(paragraph_parts(section.text), tone="muted", size=12),
                *(Formulas(equation_parts(line.latex), _remark(line)) for line in section.lines),
            ]
            for section in self.worked.sections
        ]
        return TextColumns(sections, least_width=400)

    def _allow_copy(self) -> None:
        self._copy.setEnabled(self.worked is not None and not self.work.stale)

    def _copy_latex(self) -> None:
        if self.worked:
            QApplication.clipboard().setText(self.worked.latex)
            self._host.banner.notify("The worked solution is on the clipboard, as LaTeX.")

    def paint_over(self, ctx: PaintContext) -> None:
        """Label the points with the numbers that the formulas give them."""
        rows = ctx.outcome.rows
        if self.worked is None or rows is None or not len(ctx.pixels):
            return
        gap, normal = extent(ctx) + 1.6 * ctx.radius + 13 * ctx.style.scale, ctx.outcome.normal
        outwards = np.array([0.7, -0.7]) if normal is None else normal * (1, -1) / np.hypot(*normal)
        labels = point_labels(ctx.scene.points, rows)
        for example in np.flatnonzero(ctx.scene.points.weights[rows])[:MAX_POINTS]:
            if ctx.in_view[row := rows[example]] and labels[example].isdigit():  # the canvas writes names
                spot = ctx.pixels[row] + gap * ctx.scene.points.signs[row] * outwards
                ctx.text(f"x({labels[example]})".translate(SUPERSCRIPTS), spot, ctx.theme.foreground, 15)
