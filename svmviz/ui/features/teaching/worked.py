"""The worked solution of a small scene, typeset."""

from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from svmviz.engine.fit import Fit
from svmviz.figure.latex import breakable, typeset
from svmviz.figure.preconditions import UnmetPrecondition, small_example, unmet_precondition
from svmviz.lessons.worked.solution import MAX_POINTS, Line, Worked, obstacle, work_out
from svmviz.live.background import Progress, Steps
from svmviz.live.document import Document
from svmviz.ui.computation import Computation
from svmviz.ui.exercise.precondition_notice import PreconditionNotice
from svmviz.ui.formula import EquationLine, Paragraph
from svmviz.ui.host import Host
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.points import extent
from svmviz.ui.widgets import Label, describe, named, set_tone

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _steps(fit: Fit | None) -> Steps:
    """The formulas are set here too, so that the sheet appears all at once."""
    if fit is None:
        return None
    worked = work_out(fit)
    parts = [part for section in worked.sections for line in section.lines for part in breakable(line.latex)]
    for done, part in enumerate(parts):
        yield Progress(done / len(parts))
        typeset(part)
    return worked


@dataclass(frozen=True)
class _Row:
    widget: QWidget
    formula: EquationLine
    remark: Label

    def show(self, line: Line | None) -> None:
        self.widget.setVisible(line is not None)
        self.formula.set_text(line.latex if line else "")
        if line:
            mark = {True: "✓", False: "✗ fails", None: ""}[line.holds]
            self.remark.setText(f"{line.remark} {mark}".strip())
            self.remark.setVisible(bool(self.remark.text()))
            set_tone(self.remark, "warning" if line.holds is False else "muted")


class _Section(QWidget):
    """Its rows are kept from one solution to the next, so the place that is being read stays in view."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.title, self.text = Label(tone="heading"), Paragraph(document, size=12, tone="muted")
        self.rows: list[_Row] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 8)
        self._column.setSpacing(3)
        self._column.addWidget(self.title)
        self._column.addWidget(self.text)

    def show_lines(self, lines: tuple[Line, ...]) -> None:
        while len(self.rows) < len(lines):
            row = _Row(QWidget(), EquationLine(self._document), Label())
            row.remark.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            layout = QHBoxLayout(row.widget)
            layout.setContentsMargins(6, 0, 0, 0)
            layout.addWidget(row.formula, 1)
            layout.addWidget(row.remark)
            self._column.addWidget(row.widget)
            self.rows.append(row)
        for row, line in zip_longest(self.rows, lines):
            row.show(line)


class WorkedSolution(QWidget):
    def __init__(self, window: Host) -> None:
        super().__init__()
        self.worked: Worked | None = None
        self.sections: list[_Section] = []
        self._window, self._document = window, window.document
        self.remedy = PreconditionNotice(self._document)
        self._work = Computation(self._document, self._fit, lambda: _steps(self._fit()))
        self._copy = named(QPushButton("Copy as LaTeX"), "copy_latex")
        self._copy.setEnabled(False)
        describe(self._copy, "Copy as LaTeX", "Copy the whole solution, for a document that uses amsmath")
        self._sheet = QWidget()
        self._column = QVBoxLayout(self._sheet)
        self._column.setContentsMargins(0, 0, 6, 0)
        self._column.addStretch()
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setAccessibleName("Worked solution")
        scroller.setWidget(self._sheet)
        foot = QHBoxLayout()
        foot.addWidget(self._work, 1)
        foot.addWidget(self._copy)
        column = QVBoxLayout(self)
        column.addWidget(self.remedy)
        column.addWidget(scroller, 1)
        column.addLayout(foot)
        self._copy.clicked.connect(self._copy_latex)
        self._work.result.connect(self._show)
        self._work.stale_changed.connect(self._allow_copy)
        self._document.figure_changed.connect(self._refresh)
        self._document.style_changed.connect(self._restyle)
        self._restyle()

    def showEvent(self, event: QShowEvent) -> None:
        if self._name_points not in self._window.canvas.overlays:
            self._window.canvas.overlays.append(self._name_points)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._name_points in self._window.canvas.overlays:
            self._window.canvas.overlays.remove(self._name_points)
            self._window.canvas.repaint_overlays()

    def _lack(self) -> UnmetPrecondition | None:
        scene, solved = self._document.scene, self._document.solved
        if found := unmet_precondition(scene, optimum=True):
            return found
        size = np.count_nonzero(scene.points.weights[~scene.points.held_out])
        if size > MAX_POINTS:
            sentence = f"A worked solution is for at most {MAX_POINTS} points, and there are {size:,}."
            return UnmetPrecondition(sentence, "Use a small example", small_example, True)
        if "numbers" in self._document.concealed:
            return UnmetPrecondition("The solution is hidden until you reveal it.")
        if solved and solved.fit and solved.fit.status == "not_separable":
            return self.remedy.soft_margin()
        reason = obstacle(solved.machine) if solved and solved.machine else self._document.outcome.hint
        return UnmetPrecondition(reason) if reason else None

    def _fit(self) -> Fit | None:
        solved = self._document.solved
        return solved.machine if solved and self._lack() is None else None

    def _refresh(self) -> None:
        if self.isVisible():
            found = self._lack()
            self.remedy.show_lack(found)
            if found:
                self._show(None)
            if found or self._document.solved:
                self._work.refresh()
            self._window.canvas.repaint_overlays()

    def _show(self, worked: Worked | None) -> None:
        if worked is None and self._lack() is None:
            return  # a solve is under way, and the last sheet stays until it ends
        self.worked = worked
        self._allow_copy()
        sections = worked.sections if worked else ()
        while len(self.sections) < len(sections):
            self.sections.append(_Section(self._document))
            self._column.insertWidget(len(self.sections) - 1, self.sections[-1])
        for view, section in zip_longest(self.sections, sections):
            view.setVisible(section is not None)
            if section:
                view.title.setText(section.title)
                view.text.set_text(section.text)
                view.show_lines(section.lines)
        self._window.canvas.repaint_overlays()

    def _allow_copy(self) -> None:
        self._copy.setEnabled(self.worked is not None and not self._work.stale)

    def _copy_latex(self) -> None:
        if self.worked:
            QApplication.clipboard().setText(self.worked.latex)
            self._window.banner.notify("The worked solution is on the clipboard, as LaTeX.")

    def _restyle(self) -> None:
        self.setStyleSheet(f"QWidget {{ font-size: {self._document.style.font(13).pixelSize()}px; }}")

    def _name_points(self, page: PaintContext) -> None:
        """By the numbers that the formulas give them."""
        rows = page.outcome.rows
        if self.worked is None or rows is None or not len(page.pixels):
            return
        gap, normal = extent(page) + 1.6 * page.radius + 10 * page.style.scale, page.outcome.normal
        outwards = np.array([0.7, -0.7]) if normal is None else normal * (1, -1) / np.hypot(*normal)
        for example in np.flatnonzero(page.scene.points.weights[rows])[:MAX_POINTS]:
            if page.in_view[row := rows[example]]:
                spot = page.pixels[row] + gap * page.scene.points.signs[row] * outwards
                page.text(f"x{example + 1}".translate(SUBSCRIPTS), spot, page.theme.ink, 14)
