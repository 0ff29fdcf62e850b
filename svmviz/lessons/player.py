"""Playing a lesson on a workspace: its steps, the student's answer, and what is revealed."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.errors import InputError
from svmviz.lessons import course
from svmviz.lessons.edited_points import EditedPoints
from svmviz.lessons.evaluator import Evaluator, SolutionCache
from svmviz.lessons.lesson import Lesson, Step, Visibility
from svmviz.lessons.stage import Stage
from svmviz.lessons.step_content import (
    concealed,
    initial_scene,
    initial_scenes,
    revealed_scene,
    typed_verdict,
    verdict,
)
from svmviz.live.events import Signal
from svmviz.live.incremental_solver import same_problem
from svmviz.live.jobs import LatestJob
from svmviz.scene.scene import Scene
from svmviz.views.exercises import EXERCISES
from svmviz.views.exercises.exercise import Exercise
from svmviz.views.exercises.grading import Verdict
from svmviz.views.view import StepViews
from svmviz.views.workspace import Workspace

LONGEST_ANSWER = 60  # characters
_ADVICE = frozenset({"advice"})  # the banner's, which is concealed since a step does its own explaining


class Offer(NamedTuple):
    """All that a front end shows of its settings and numbers during a step."""

    controls: tuple[str, ...]  # settings, or groups of them
    numbers: tuple[str, ...]  # keys of `report.SUMMARY`


class Bookmark(NamedTuple):
    """Where a student is in a lesson, and what they have done there."""

    step: int = 0  # counted from 0; −1 is the last
    scene: Scene | None = None  # as it was before the answer was revealed
    revealed: bool = False
    choice: int | None = None
    typed: str = ""
    attempt: Mapping[str, Any] | None = None


class Player:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.document = workspace, workspace.document
        loop, jobs = self.document.loop, self.document.jobs
        self.stepped = Signal(loop)  # a step has been set up, or the lesson has been paused or left
        self.arranged = Signal(loop)  # `offer`, `docks` or `plot`
        self.changed = Signal(loop)  # the answer, the verdict, the tool's numbers or what is revealed
        self.failed = Signal(loop)  # with the reason why a lesson does not open
        self.lesson: Lesson | None = None  # it stays when it is left, to be opened again
        self.running = self.revealed = False
        self.paused = False  # the user has stepped out, and the step waits as it was
        self.index = 0
        self.choice: int | None = None
        self.typed = ""  # the answer, where the step asks for a number
        self.verdict: Verdict | None = None
        self.tool: Exercise | None = None
        self.before: Scene | None = None
        self.edited_points, self.stage = EditedPoints(self.document), Stage(workspace)
        self._job, self._loading = LatestJob(jobs, self, self._failed), LatestJob(jobs, self, self.failed)
        self._solutions = SolutionCache()
        self._initial_scenes: list[Scene] = []  # of the steps up to this one
        self._after: Scene | None = None
        self._softened = False  # the student has left the step's hard margin, and so needs C's control
        self._judged, self._judged_state = self.document.scene, ""
        self.document.scene_changed.connect(self._scene_changed)
        self.document.scene_changed.connect(self._follow_hard_margin)
        workspace.views_changed.connect(self._give_way_to_exercise)

    @property
    def busy(self) -> bool:
        return self._loading.busy or self._job.busy or bool(self.tool and self.tool.busy)

    @property
    def step(self) -> Step:
        assert self.lesson is not None
        return self.lesson.steps[self.index]

    @property
    def pending(self) -> bool:
        """Whether something is still to be revealed."""
        return bool(self.step.question) and not self.revealed

    @property
    def is_last(self) -> bool:
        return self.lesson is not None and self.index == len(self.lesson.steps) - 1

    def adjacent_lesson(self, direction: int) -> int | None:
        return course.adjacent(self.lesson.number if self.lesson else None, direction)

    @property
    def _shown(self) -> tuple[Visibility, ...]:
        return (self.step.start, self.step.reveal) if self.revealed else (self.step.start,)

    @property
    def numbers(self) -> tuple[str, ...]:
        return tuple(name for part in self._shown for name in part.numbers)

    @property
    def offer(self) -> Offer | None:
        """None unless a step is running."""
        if not self.running:
            return None
        controls = tuple(name for part in self._shown for name in part.controls) + ("C",) * self._softened
        return Offer(controls, tuple(name for name in self.numbers if name != "tool"))

    @property
    def docks(self) -> tuple[str, ...]:
        """The names of the views that the step has opened."""
        return tuple(name for part in self._shown for name in part.docks)

    @property
    def plot(self) -> str | None:
        """The view that the step is about, which should get most of the room."""
        return self._shown[-1].plot or self.step.start.plot

    @property
    def bookmark(self) -> Bookmark:
        scene, attempt = self.before or self.document.scene, self.tool.attempt() if self.tool else None
        return Bookmark(
            self.index, scene if self.running else None, self.revealed, self.choice, self.typed, attempt
        )

    @property
    def tool_state(self) -> str:
        """The tool's numbers, for comparing. As text, because NaN equals nothing."""
        return repr(self.tool.values()) if self.tool else ""

    def evaluator(self) -> Evaluator:
        step, tool = self.step, self.tool.values() if self.tool else {}
        document = self.document
        drawn = None if document.watching else document.solved
        return Evaluator(document.scene, step.marks, step.change, self.before, tool, drawn, self._solutions)

    def open(self, lesson: Lesson | str, at: int | Bookmark = 0) -> None:
        """Go to a step of a lesson, which may be given by its number or its path. −1 is the last step."""
        bookmark = at if isinstance(at, Bookmark) else Bookmark(at)

        def load() -> Sliced[tuple[Lesson, list[Scene]]]:
            found = (yield from course.find_lesson(lesson)) if isinstance(lesson, str) else lesson
            return found, (yield from initial_scenes(found, bookmark.step % len(found.steps)))

        def loaded(result: tuple[Lesson, list[Scene]]) -> None:
            self.begin(*result)
            self._restore(bookmark)

        self._loading.submit(load(), loaded)

    def begin(self, lesson: Lesson, scenes: Sequence[Scene] = ()) -> None:
        """Start at the first step, or at the last of those whose initial scenes are given."""
        self.stage.enter()
        self._clear()
        self.lesson, self.running, self.paused, self._initial_scenes = lesson, True, False, list(scenes)
        self.index = max(len(scenes) - 1, 0)
        self._show_step(self.index)

    def leave(self) -> None:
        if self.running or self.paused:
            self.running = self.paused = False
            self._clear()
            self._initial_scenes, self._solutions = [], SolutionCache()
            self._end_turn()
            self.stepped.emit()

    def give_back_canvas(self) -> None:
        """The user opens a scene of their own. That ends a running lesson, but a paused one still waits."""
        if self.paused:
            self._end_turn()
        else:
            self.leave()

    def pause(self) -> None:
        """Step out of the lesson with a copy of its scene."""
        if self.running:
            self.running, self.paused = False, True
            self._job.cancel()
            if self.tool:
                self.tool.set_active(False)
            self.document.concealed, self.workspace.step_views = frozenset(), StepViews()
            self.stage.pause()
            self.arranged.emit()
            self.stepped.emit()

    def resume(self) -> None:
        """Return to the step, with its points, answer and tool as they were."""
        if not self.paused:
            return
        self.edited_points.start_step(self._initial_scenes[self.index])
        if self._after:
            self.edited_points.expect(self._after)
        self.workspace.step_views = StepViews(self.docks, self.plot)
        self.stage.resume()
        self.running, self.paused = True, False
        self.document.concealed = _ADVICE if self.revealed else _ADVICE | concealed(self.step)
        self.arranged.emit()
        if self.tool:
            self.tool.set_active(True)
        self.stepped.emit()

    def navigate(self, direction: int) -> None:
        """Go back (−1) or forward (+1). Forward first reveals the answer, and then goes to the next step."""
        adjacent = self.adjacent_lesson(direction)
        if self.paused:
            self.resume()
        elif direction < 0 and (self.revealed or self.index > 0):
            self._show_step(self.index if self.revealed else self.index - 1)
        elif direction < 0:
            if adjacent:
                self.open(str(adjacent), -1)
        elif self.pending:
            self.reveal()
        elif not self.is_last:
            self._show_step(self.index + 1)
        elif adjacent:
            self.begin(finish(course.find_lesson(str(adjacent))))
        else:
            self.leave()

    def restart(self) -> None:
        """Restore the step's own points, as an edit that can be undone."""
        present = self.document.scene
        self._show_step(self.index, present)
        self.edited_points.expect(self._initial_scenes[self.index])
        self.document.edit(self._initial_scenes[self.index], "restart of the step", replaces_data=True)
        self._apply_start_state()

    def ask_again(self) -> None:
        """Ask on the present points, with the step's change taken back if nothing has been edited since."""
        present = self.document.scene
        untouched = self._after is not None and same_problem(self._after, present)
        self._show_step(self.index, self.before if untouched else present)

    def choose(self, choice: int) -> None:
        if choice != self.choice and 0 <= choice < len(self.step.options) and not self.revealed:
            self._job.cancel()
            self.choice, self.verdict = choice, None
            self.changed.emit()

    def type_answer(self, text: str) -> None:
        if text != self.typed and not self.revealed:
            self._job.cancel()
            self.typed, self.verdict = text[:LONGEST_ANSWER], None
            self.changed.emit()

    def check(self) -> None:
        step = self.step
        if not (self.running and self.pending and step.can_be_checked and self.document.can_solve):
            return
        self._judged, self._judged_state = self.document.scene, self.tool_state
        if step.judged_by_tool:
            gone = Verdict(False, "Another tool has taken the canvas. Reset brings this step's back.")
            self._take_verdict(self.tool.verdict() if self.tool else gone)
        elif step.answer:
            self._job.submit(typed_verdict(step, self.evaluator(), self.typed), self._take_verdict)
        elif step.options and self.choice is None:
            self._take_verdict(Verdict(False, "Choose an answer first."))
        else:
            self._job.submit(verdict(step, self.evaluator(), self.choice or 0), self._take_verdict)

    def reveal(self) -> None:
        if self.running and self.document.can_solve:  # until then the banner says what is going on
            self._judged = self.document.scene
            self._job.submit(revealed_scene(self.step, self.evaluator()), self._show_answer)

    def _take_verdict(self, found: Verdict) -> None:
        self.verdict = found
        self.changed.emit()
        if found.right:
            self.reveal()

    def _failed(self, reason: str) -> None:
        """A change that cannot be made on these points must not hold up the lesson."""
        self.document.refused.emit(reason)
        self._show_answer(self.document.scene)

    def _show_answer(self, scene: Scene) -> None:
        step, document = self.step, self.document
        self.before, self._after, self.revealed = document.scene, scene, True
        if self.verdict and not self.verdict.right:
            self.verdict = None
        self.edited_points.expect(scene)
        has_other_axes = (scene.is_plane, scene.limits) != (document.scene.is_plane, document.scene.limits)
        document.edit(scene, "change by the lesson", replaces_data=has_other_axes)
        document.concealed -= concealed(step)
        if self.tool:
            if step.judged_by_tool or step.tool != "geometry":  # whose own answer is a value of β
                self.tool.reveal()
            if step.reveal.attempt and not (step.goal and self.verdict):  # a line of their own stays
                self.tool.set_attempt(**step.reveal.attempt)
        self._apply(step.reveal)
        self._open_views(step.reveal)
        self.changed.emit()

    def _restore(self, bookmark: Bookmark) -> None:
        if bookmark.scene:
            self.document.edit(bookmark.scene, "earlier work on the step")
        if self.tool and bookmark.attempt:
            with suppress(InputError, TypeError):  # the lesson has changed since
                self.tool.set_attempt(**bookmark.attempt)
        if bookmark.choice is not None:
            self.choose(bookmark.choice)
        self.type_answer(bookmark.typed)
        if bookmark.revealed and self.pending:
            self.reveal()

    def _end_turn(self) -> None:
        self.stage.leave()
        self.arranged.emit()
        self.edited_points.end_lesson()

    def _apply(self, part: Visibility) -> None:
        """Select the points and the machine that a step's start or answer is about."""
        if part.select is not None:
            self.document.select([number - 1 for number in part.select])
        if part.machine is not None:
            self.document.choose_machine(part.machine)

    def _open_views(self, part: Visibility) -> None:
        self.workspace.step_views = StepViews(self.docks, self.plot)
        self.stage.open_views(part.docks, part.view_options)
        self.arranged.emit()

    def _scene_changed(self) -> None:
        """Withdraw the verdict when the points that it was given for change."""
        if self.running and not self.revealed and not same_problem(self._judged, self.document.scene):
            self._job.cancel()
            if self.verdict:
                self.verdict = None
                self.changed.emit()

    def _follow_hard_margin(self) -> None:
        if self.running and not self._softened and math.isfinite(self.document.scene.settings.C):
            self._softened = math.isinf((self._after or self._initial_scenes[self.index]).settings.C)
            if self._softened:
                self.arranged.emit()

    def _tool_changed(self) -> None:
        if self.verdict and not self.verdict.right and self.tool_state != self._judged_state:
            self.verdict = None
        self.changed.emit()

    def _give_way_to_exercise(self) -> None:
        if self.running and self.tool and any(map(self.workspace.find, EXERCISES)):
            self._drop_tool()
            self.changed.emit()

    def _drop_tool(self) -> None:
        tool, self.tool = self.tool, None
        if tool:
            tool.set_active(False)

    def _clear(self) -> None:
        self._job.cancel()
        self._loading.cancel()
        self._drop_tool()
        self.revealed, self.typed, self._softened = False, "", False
        self.choice = self.verdict = self.before = self._after = None
        self.document.concealed, self.workspace.step_views = frozenset(), StepViews()

    def _initial_scene(self, index: int) -> Scene:
        assert self.lesson is not None
        del self._initial_scenes[index + 1 :]
        if index == len(self._initial_scenes):
            try:
                self._initial_scenes.append(initial_scene(self.lesson.steps[index], self.document.scene))
            except InputError:  # the student has brought in items of another kind, perhaps steps ago
                self._initial_scenes.append(finish(initial_scenes(self.lesson, index))[-1])
        return self._initial_scenes[index]

    def _show_step(self, index: int, scene: Scene | None = None) -> None:
        try:
            scene = scene or self._initial_scene(index)
        except InputError as error:
            self.document.refused.emit(str(error))
            return
        self._clear()
        self.index = index
        step = self.step
        self.arranged.emit()
        self.document.concealed = _ADVICE | concealed(step)
        self.edited_points.start_step(scene)
        self.stage.set_scene(scene)
        self._open_views(step.start)
        if step.tool:
            self.tool = tool = EXERCISES[step.tool](self.workspace)
            tool.on_enter = self.check
            tool.changed.connect(self._tool_changed)
            tool.set_active(True)
        self._apply_start_state()
        self.stepped.emit()

    def _apply_start_state(self) -> None:
        self._apply(self.step.start)
        if self.tool and self.step.start.attempt:
            self.tool.set_attempt(**self.step.start.attempt)
