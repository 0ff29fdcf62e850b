"""The base of the exercises. It hides the solution, shows a table of numbers and grades an attempt."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from svmviz.draw.numerals import number
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.figure.grading import Line, Verdict, boundary
from svmviz.figure.preconditions import UnmetPrecondition, unmet_precondition
from svmviz.live.incremental_solver import same_problem
from svmviz.scene.scene import Scene
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.exercise.precondition_notice import PreconditionNotice
from svmviz.ui.exercise.tool import Exercise, ExerciseTool
from svmviz.ui.layouts import hbox, set_layout, vbox
from svmviz.ui.parts import button
from svmviz.ui.widgets import ElidedLabel, Label, describe, named, set_tone

SOLUTION = frozenset(
    {"boundary", "margins", "band", "shading", "support", "slack", "slack_values", "mistakes"}
    | {"ghosts", "optimum", "hulls", "numbers"}
)
MANY_POINTS = 3000  # with more, the numbers follow a drag at a slower pace
KEYS = "N picks a handle, the arrow keys move it and Enter checks."


class ExercisePanel(Exercise):
    changed = Signal()  # the attempt, or what it is compared with

    names: tuple[str, ...] = ()  # of `values`
    headings: tuple[str, ...] = ()
    rows: tuple[tuple[str, str], ...] = ()  # the title and explanation of each
    needs_line = needs_optimum = True

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.document, self.canvas = canvas.document, canvas
        self.revealed = False
        self._unmet: UnmetPrecondition | None = None
        self._needs_initial_attempt = True
        self._replaced = False
        self._true_line: tuple[Fit, Line | None] | None = None
        self._checked: Scene | None = None
        self.instruction = Label(wrap=True)
        self.notice = PreconditionNotice(self.document)
        self.controls = QVBoxLayout()
        self.table = QWidget()
        self.feedback = named(Label(wrap=True), "tool_feedback")
        self._resume = button(
            "tool_resume", "Go on with this tool", "Take the canvas back", self._activate_tool
        )
        self.on_enter: Callable[[], None] = self.check  # a lesson puts its own check here
        check = button("tool_check", "Check", "Judge your attempt against the solver", self.check)
        reveal = button("tool_reveal", "Reveal", "Show the solver's answer", self.reveal)
        reset = button("tool_reset", "Start again", "Clear your attempt", self.reset)
        self.buttons = set_layout(QWidget(), hbox(check, reveal, reset))
        self._cells = self._build_table()
        head = self.instruction, self.notice, self._resume
        set_layout(self, vbox(*head, self.controls, self.table, self.buttons, self.feedback, spacing=9))
        self._refresh_timer = QTimer(self, interval=150, singleShot=True)
        self._refresh_timer.timeout.connect(self._refresh)
        self._tool = self._new_tool()
        self.document.replaced.connect(self._points_replaced)
        self.document.scene_changed.connect(self._follow_scene)
        self.document.figure_changed.connect(self._request_refresh)
        self.canvas.plane.tool_changed.connect(self._update_resume_button)
        self.prepare()
        self._replaced = True
        self._follow_scene()

    # Called by lessons.

    def end(self) -> None:
        """Restore the default tool and show the solution again."""
        self._tool.leave()
        self.setEnabled(False)

    def resume(self) -> None:
        """Go on after `end`, with the attempt as it was. The same points must be on the canvas again."""
        self._tool, self._replaced = self._new_tool(), True
        self.setEnabled(True)
        self._follow_scene()

    def reveal(self) -> None:
        self.revealed = True
        self._refresh()

    def reset(self) -> None:
        self.revealed, self._needs_initial_attempt = False, True
        self.feedback.clear()
        self._follow_scene()

    def values(self) -> dict[str, float]:
        """Always all of `names`; NaN for a number that does not exist now."""
        fit = self.fit
        return dict.fromkeys(self.names, math.nan) | (self.measure(fit) if fit else {})

    def verdict(self) -> Verdict:
        if self.document.solved is None and self._unmet is None and not self.document.outcome.hint:
            return False, "The solver has not finished yet."
        fit, unmet = self.fit, self._why_unavailable()
        if unmet or fit is None:
            return False, unmet.sentence if unmet else "There is no model yet."
        return self.judge(fit)

    def set_attempt(self, **attempt: Any) -> None:
        """Set the attempt from plain numbers and lists, under the names that `answer` uses."""
        self.accept(**attempt)
        self.attempted()

    def answer(self) -> dict[str, Any]:
        """A right attempt on the present points."""
        fit, unmet = self.fit, self._why_unavailable()
        if unmet or fit is None:
            raise InputError(unmet.sentence if unmet else "There is no model yet.")
        return self.solution(fit)

    def check(self) -> None:
        right, sentence = self.verdict()
        self._checked = self.document.scene
        self.feedback.setText(f"{'✓' if right else '✗'} {sentence}")
        set_tone(self.feedback, "heading" if right else "warning")

    # Overridden by each exercise.

    def prepare(self) -> None:
        """Add widgets to `controls`."""

    def set_initial_attempt(self) -> None:
        """Set the attempt that the student starts from."""

    def instruction_text(self) -> str:
        raise NotImplementedError

    def accept(self, *_: Any, **attempt: Any) -> None:
        raise NotImplementedError

    def measure(self, fit: Fit) -> dict[str, float]:
        raise NotImplementedError

    def cells(self, values: dict[str, float]) -> list[tuple[str, ...]]:
        """The texts of each row of the table. A row with none is hidden."""
        raise NotImplementedError

    def judge(self, fit: Fit) -> Verdict:
        raise NotImplementedError

    def solution(self, fit: Fit) -> dict[str, Any]:
        raise NotImplementedError

    def concealed_layers(self) -> frozenset[str]:
        return frozenset() if self.revealed else SOLUTION

    def enter_pressed(self) -> None:
        self.on_enter()

    # Helpers for the exercises.

    @property
    def applies(self) -> bool:
        return self._tool.active and self._unmet is None

    @property
    def fit(self) -> Fit | None:
        """The fit on the canvas, finished or not, unless it belongs to a scene that the tool cannot use."""
        outcome = self.document.outcome
        if not self.applies or unmet_precondition(outcome.scene, self.needs_line, self.needs_optimum):
            return None
        return outcome.fit if isinstance(outcome.fit, Fit) else None

    @property
    def true_line(self) -> Line | None:
        """The boundary of `fit`, if it has a straight one."""
        if (fit := self.fit) is None:
            return None
        if self._true_line is None or self._true_line[0] is not fit:
            self._true_line = fit, None if is_flat(fit) else boundary(fit)
        return self._true_line[1]

    def number_if_revealed(self, value: float, digits: int = 4) -> str:
        return number(value, digits) if self.revealed else "?"

    def attempted(self) -> None:
        self.feedback.clear()
        self._request_refresh()

    def _why_unavailable(self) -> UnmetPrecondition | None:
        fit, outcome = self.fit, self.document.outcome
        if self._unmet or fit is None:
            return self._unmet or (UnmetPrecondition(outcome.hint) if outcome.hint else None)
        if fit.status == "not_separable":
            return self.notice.soft_margin()
        if self.needs_optimum and fit.status not in ("optimal", "running"):
            sentence = f"This needs the optimum, and the fit is {fit.status}. {fit.note}"
            return UnmetPrecondition(sentence.strip())
        if self.needs_line and fit.status != "running" and is_flat(fit):
            return UnmetPrecondition("Here the best w is 0, so there is no boundary. Move some points.")
        return None

    def _build_table(self) -> list[list[Label]]:
        grid = QGridLayout(self.table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        right, columns = Qt.AlignmentFlag.AlignRight, range(1, max(1, len(self.headings)) + 1)
        for column, heading in enumerate(self.headings, 1):
            grid.addWidget(Label(heading, "heading"), 0, column, right)
        cells: list[list[Label]] = []
        for row, (title, explanation) in enumerate(self.rows, 1):
            cells.append([Label(title, "muted"), *(ElidedLabel() for _ in columns)])
            for column, label in enumerate(cells[-1]):
                label.setAlignment(right if column else Qt.AlignmentFlag.AlignLeft)
                describe(label, title, explanation)
                grid.addWidget(label, row, column)
                grid.setColumnStretch(column, int(column > 0))
        return cells

    def _new_tool(self) -> ExerciseTool:
        tool = ExerciseTool(self.canvas, self)
        self.destroyed.connect(lambda: tool.leave())
        return tool

    def _activate_tool(self) -> None:
        self.canvas.plane.set_tool(self._tool)
        self.canvas.setFocus()

    def _update_resume_button(self) -> None:
        self._resume.setVisible(self.applies and self.canvas.plane.tool is not self._tool)

    def _points_replaced(self) -> None:
        if self._tool.active:
            self._needs_initial_attempt = self._replaced = True
            self.revealed = False

    def _follow_scene(self) -> None:
        if not self._tool.active:
            return
        scene, earlier = self.document.scene, self._unmet
        self._unmet = unmet_precondition(scene, self.needs_line, self.needs_optimum)
        if self._unmet:
            self._tool.restore_default_tool()
        else:
            if self._needs_initial_attempt:
                self._needs_initial_attempt = False
                self.set_initial_attempt()
            # Someone who has just added the first point of a class will want to add more.
            if self._replaced or (earlier and earlier.fix):
                self._activate_tool()
        self._replaced = False
        if self._checked is not None and not same_problem(self._checked, scene):
            self._checked = None
            self.feedback.clear()
        self._tool.conceal(self.concealed_layers() if self.applies else frozenset())
        self._update_resume_button()
        self._request_refresh()

    def _request_refresh(self) -> None:
        self.canvas.plane.changed.emit()
        if len(self.document.scene.points) <= MANY_POINTS:
            self._refresh()
        elif not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def _refresh(self) -> None:
        if not self._tool.active:
            return
        self._tool.conceal(self.concealed_layers() if self.applies else frozenset())
        self.instruction.setText(self.instruction_text())
        self.notice.show_unmet(self._why_unavailable())
        for widget in (self.table, self.buttons):
            widget.setEnabled(self.applies)
        for labels, texts in zip(self._cells, self.cells(self.values()), strict=True):
            for label in labels:
                label.setVisible(bool(texts))
            for label, text in zip(labels[1:], texts, strict=False):
                label.setText(text)
        self.canvas.plane.changed.emit()
        self.changed.emit()


def is_flat(fit: Fit) -> bool:
    """Whether a linear fit has no boundary to draw."""
    no_w = fit.status == "not_separable" or fit.w is None or not fit.w.any()
    return no_w or bool(np.ptp(fit.decision) < 1e-9)
