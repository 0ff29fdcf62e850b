"""The base of the exercises. It hides the solution, shows a table of numbers and grades an attempt."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.layout import Column, Part, Placed, Row
from svmviz.draw.numerals import number
from svmviz.draw.style import Style
from svmviz.draw.table import Table, TableLine
from svmviz.draw.text import Text
from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.figure.layers.context import Context
from svmviz.live.events import Timer
from svmviz.live.incremental_solver import same_problem
from svmviz.scene.scene import Scene
from svmviz.views.controls import Button, Control
from svmviz.views.exercises.grading import Line, Verdict, boundary
from svmviz.views.exercises.preconditions import (
    UnmetPrecondition,
    fix_buttons,
    soft_margin,
    unmet_precondition,
)
from svmviz.views.exercises.tool import ExerciseTool
from svmviz.views.view import Surroundings, View

SOLUTION = frozenset(
    {"boundary", "margins", "band", "shading", "support", "slack", "slack_values", "mistakes"}
    | {"ghosts", "optimum", "hulls", "numbers"}
)
MANY_POINTS, SLOW_SECONDS = 3000, 0.15  # with more points, the numbers follow a drag only this often
KEYS = "N picks a handle, the arrow keys move it and Enter checks."


class Exercise(View[None]):
    """While it is active it has the plane's pointer. A lesson shows one in its own page."""

    group = "exercises"
    takes_from_plane = ("layers", "limits")
    reveals_answer = False
    drives_plane = True
    area = 300 * 300
    tool_hint: ClassVar[str]
    hovers: ClassVar[bool] = True  # whether the plane describes what is under the pointer
    names: ClassVar[tuple[str, ...]]  # of `values`
    attempt_parts: ClassVar[tuple[str, ...]] = ()  # what a lesson may give to `set_attempt`
    headings: ClassVar[tuple[str, ...]] = ()
    rows: ClassVar[tuple[tuple[str, str], ...]]  # the title and explanation of each
    needs_line: ClassVar[bool] = True
    needs_optimum: ClassVar[bool] = True

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.revealed = False
        self.feedback: Verdict | None = None
        self.on_enter: Callable[[], None] = self.check  # a lesson puts its own check here
        self.table = Table("tool_table")
        self._tool = ExerciseTool(self.plane, self, self.tool_hint, self.hovers)
        self._unmet: UnmetPrecondition | None = None
        self._concealed: frozenset[str] = frozenset()
        self._needs_initial_attempt = self._takes_pointer = True
        self._true_line: tuple[Fit, Line | None] | None = None
        self._checked: Scene | None = None
        self._later = Timer(self.document.loop, SLOW_SECONDS, self._fill_table)
        self.document.replaced.connect(self._points_replaced)
        self.plane.tool_changed.connect(self.redraw)

    # Overridden by each exercise.

    def instruction(self) -> str:
        raise NotImplementedError

    def attempt_controls(self) -> Sequence[Control]:
        return ()

    def set_initial_attempt(self) -> None:
        """Set the attempt that the student starts from."""

    def accept(self, *_: Any, **attempt: Any) -> None:
        raise NotImplementedError

    def attempt(self) -> dict[str, Any]:
        """The present one, as `set_attempt` takes it."""
        raise NotImplementedError

    def measure(self, fit: Fit) -> dict[str, float]:
        raise NotImplementedError

    def cells(self, values: dict[str, float]) -> list[tuple[str, ...]]:
        """The texts of each row of the table. A row with none is left out."""
        raise NotImplementedError

    def judge(self, fit: Fit) -> Verdict:
        raise NotImplementedError

    def solution(self, fit: Fit) -> dict[str, Any]:
        raise NotImplementedError

    def concealed_layers(self) -> frozenset[str]:
        return frozenset() if self.revealed else SOLUTION

    def draw(self, ctx: Context) -> None:
        """Paint the attempt on the plane."""

    def handles(self) -> Floats:
        return np.empty((0, 2))

    def move_handle(self, index: int, place: Floats) -> None: ...

    def clicked(self, place: Floats, point: int | None) -> None: ...

    def dragged(self, start: Floats, end: Floats) -> bool:
        """A drag that began on no handle or point. Whether it was used."""
        return False

    def enter_pressed(self) -> None:
        self.on_enter()

    # What the student, or a lesson, does.

    def set_attempt(self, **attempt: Any) -> None:
        """Set the attempt from plain numbers and lists, under the names that `answer` uses."""
        self.accept(**attempt)
        self.feedback = None
        self.refresh()

    def check(self) -> None:
        self.feedback, self._checked = self.verdict(), self.document.scene
        self.redraw()

    def reveal(self) -> None:
        self.revealed = True
        self.refresh()

    def reset(self) -> None:
        self.revealed, self.feedback, self._needs_initial_attempt = False, None, True
        self.refresh()

    def values(self) -> dict[str, float]:
        """Always all of `names`; NaN for a number that does not exist now."""
        fit = self.fit
        return dict.fromkeys(self.names, math.nan) | (self.measure(fit) if fit else {})

    def verdict(self) -> Verdict:
        if self.document.solved is None and self._unmet is None and not self.document.outcome.hint:
            return Verdict(False, "The solver has not finished yet.")
        try:
            return self.judge(self._usable_fit())
        except InputError as error:
            return Verdict(False, str(error))

    def answer(self) -> dict[str, Any]:
        """A right attempt on the present points."""
        return self.solution(self._usable_fit())

    # The view.

    def start(self) -> None:
        self._takes_pointer = True
        self.refresh()

    def stop(self) -> None:
        """The attempt stays, for a lesson that goes on later."""
        self._later.stop()
        self._conceal()
        self._release_pointer()

    def refresh(self) -> None:
        if not self.active:
            return
        self._follow_scene()
        self._conceal()
        if len(self.document.scene.points) <= MANY_POINTS:
            self._fill_table()
        elif not self._later.active:
            self._later.start()
        self.plane.changed.emit()
        super().refresh()

    @property
    def busy(self) -> bool:
        return super().busy or self._later.active

    def controls(self) -> Sequence[Control]:
        on = self.applies
        return [
            Button("tool_check", "Check", "Judge your attempt against the solver", self.check, enabled=on),
            Button("tool_reveal", "Reveal", "Show the solver's answer", self.reveal, enabled=on),
            Button("tool_reset", "Start again", "Clear your attempt", self.reset, enabled=on),
            *self.tool_controls(),
        ]

    def tool_controls(self, with_attempt: bool = True) -> list[Control]:
        """Those that a lesson shows too."""
        controls = fix_buttons(self.document, self.obstacle)
        if self.applies and self.plane.tool is not self._tool:
            controls.append(
                Button("tool_resume", "Go on with this tool", "Take the canvas back", self._take_pointer)
            )
        return [*controls, *(self.attempt_controls() if self.applies and with_attempt else ())]

    def content(self, result: None) -> Part:
        if obstacle := self.obstacle:
            raise InputError(obstacle.sentence)
        feedback = None
        if self.feedback:
            right, sentence = self.feedback
            feedback = Text(
                f"{'✓' if right else '✗'} {sentence}", "foreground" if right else "warning", right
            )
        return _WithPlane(self.plane, Text(self.instruction(), size=14), self.table, feedback)

    def paint_over(self, ctx: Context) -> None:
        if self.applies:
            self.draw(ctx)

    # Helpers for the exercises.

    @property
    def applies(self) -> bool:
        return self.active and self._unmet is None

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

    @property
    def obstacle(self) -> UnmetPrecondition | None:
        """Why an attempt cannot be judged on this scene."""
        fit, outcome = self.fit, self.document.outcome
        if self._unmet or fit is None:
            return self._unmet or (UnmetPrecondition(outcome.hint) if outcome.hint else None)
        if fit.status == "not_separable":
            return soft_margin(self.document)
        if self.needs_optimum and fit.status not in ("optimal", "running"):
            sentence = f"This needs the optimum, and the fit is {fit.status}. {fit.note}"
            return UnmetPrecondition(sentence.strip())
        if self.needs_line and fit.status != "running" and is_flat(fit):
            return UnmetPrecondition("Here the best w is 0, so there is no boundary. Move some points.")
        return None

    def number_if_revealed(self, value: float, digits: int = 4) -> str:
        return number(value, digits) if self.revealed else "?"

    def _usable_fit(self) -> Fit:
        fit, obstacle = self.fit, self.obstacle
        if obstacle or fit is None:
            raise InputError(obstacle.sentence if obstacle else "There is no model yet.")
        return fit

    def _take_pointer(self) -> None:
        self.plane.set_tool(self._tool)

    def _release_pointer(self) -> None:
        if self.plane.tool is self._tool:
            self.plane.use_default_tool()

    def _conceal(self) -> None:
        """What a lesson has concealed stays so."""
        others = self.document.concealed - self._concealed
        self._concealed = self.concealed_layers() - others if self.applies else frozenset()
        self.document.concealed = others | self._concealed

    def _points_replaced(self) -> None:
        if self.active:
            self._needs_initial_attempt = self._takes_pointer = True
            self.revealed = False

    def _follow_scene(self) -> None:
        scene, earlier = self.document.scene, self._unmet
        self._unmet = unmet_precondition(scene, self.needs_line, self.needs_optimum)
        # Someone who has just added the first point of a class will want to add more.
        takes_pointer, self._takes_pointer = self._takes_pointer or (earlier and earlier.fix), False
        if self._unmet:
            self._release_pointer()
            return
        if self._needs_initial_attempt:
            self._needs_initial_attempt = False
            self.set_initial_attempt()
        if takes_pointer:
            self._take_pointer()
        if self._checked is not None and not same_problem(self._checked, scene):
            self._checked = self.feedback = None

    def _fill_table(self) -> None:
        rows = zip(self.rows, self.cells(self.values()), strict=True)
        lines = [TableLine((title, *cells), explanation) for (title, explanation), cells in rows if cells]
        self.table.fill(("", *self.headings) if self.headings else (), lines)
        if len(self.document.scene.points) > MANY_POINTS:
            self.plane.changed.emit()
            self.redraw()


class _WithPlane(Part):
    """A picture of an exercise needs the plane, which on the screen is beside it anyway."""

    def __init__(self, plane: Part, *parts: Part | None) -> None:
        self._plane, self._parts = plane, parts

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        column = Column(*self._parts, stretch=0.6, centred=style.on_page)
        if not style.on_page:
            return column.place(box, style)
        return (Row if box.width > box.height else Column)(self._plane, column).place(box, style)


def is_flat(fit: Fit) -> bool:
    """Whether a linear fit has no boundary to draw."""
    no_w = fit.status == "not_separable" or fit.w is None or not fit.w.any()
    return no_w or bool(np.ptp(fit.decision) < 1e-9)
