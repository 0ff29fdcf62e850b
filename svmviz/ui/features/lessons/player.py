"""Playing a lesson: its steps, the student's answer, and what is revealed."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.errors import InputError
from svmviz.lessons import course
from svmviz.lessons.evaluator import Evaluator, SolutionCache
from svmviz.lessons.lesson import Lesson, Step
from svmviz.lessons.playthrough import initial_scenes
from svmviz.lessons.step_content import (
    Verdict,
    concealed,
    initial_scene,
    revealed_scene,
    typed_verdict,
    verdict,
)
from svmviz.live.incremental_solver import same_problem
from svmviz.live.jobs import LatestJob
from svmviz.scene.scene import Scene
from svmviz.ui.dialogs import complain
from svmviz.ui.features.lessons.edited_points import EditedPoints
from svmviz.ui.features.lessons.lesson_workspace import LessonWorkspace
from svmviz.ui.host import Host

if TYPE_CHECKING:
    from svmviz.ui.exercise.panel import ExercisePanel


class Player(QObject):
    stepped = Signal()  # a step has been set up, or the lesson has been paused or left
    changed = Signal()  # the verdict, the tool's numbers or what is revealed

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host, self._document = host, host.document
        self.lesson: Lesson | None = None  # it stays when it is left, to be opened again
        self.running = self.revealed = False
        self.paused = False  # the user has stepped out, and the step waits as it was
        self.index = 0
        self.choice: int | None = None
        self.typed = ""  # the answer, where the step asks for a number
        self.verdict: Verdict | None = None
        self.tool: ExercisePanel | None = None
        self.before: Scene | None = None
        self.job = LatestJob(self._document.jobs, self, self._failed)
        self.loading = LatestJob(self._document.jobs, self, lambda reason: complain(host, reason))
        self.edited_points = EditedPoints(host)
        self._workspace = LessonWorkspace(host, self.navigate)
        self._solutions = SolutionCache()
        self._initial_scenes: list[Scene] = []  # of the steps up to this one
        self._after: Scene | None = None
        self._softened = False  # the student has left the step's hard margin, and so needs C's control
        self._judged, self._judged_attempt = self._document.scene, ""
        self._document.scene_changed.connect(self._scene_changed)
        self._document.scene_changed.connect(self._follow_hard_margin)
        host.lesson_exit_requested.connect(self._give_back_canvas)
        host.lesson_pause_requested.connect(self.pause)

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
    def attempt(self) -> str:
        """The tool's numbers, for comparing. As text, because NaN equals nothing."""
        return repr(self.tool.values()) if self.tool else ""

    def evaluator(self) -> Evaluator:
        step, tool = self.step, self.tool.values() if self.tool else {}
        document = self._document
        drawn = None if document.watching else document.solved
        return Evaluator(document.scene, step.marks, step.change, self.before, tool, drawn, self._solutions)

    def open(self, lesson: Lesson | str, index: int = 0) -> None:
        """Go to a step of a lesson, which may be given by its number or its path. −1 is the last step."""

        def load() -> Sliced[tuple[Lesson, list[Scene]]]:
            found = (yield from course.find_lesson(lesson)) if isinstance(lesson, str) else lesson
            return found, (yield from initial_scenes(found, index % len(found.steps)))

        self.loading.submit(load(), lambda loaded: self.begin(*loaded))

    def begin(self, lesson: Lesson, scenes: Sequence[Scene] = ()) -> None:
        """Start at the first step, or at the last of those whose initial scenes are given."""
        self._workspace.forget_pause()
        self._workspace.enter()
        self.lesson, self.running, self.paused, self._initial_scenes = lesson, True, False, list(scenes)
        self.index, self.revealed = 0, False  # the panel reads the step as soon as it is shown
        self._host.open_dock("lesson")
        self._show_step(max(len(scenes) - 1, 0))

    def leave(self) -> None:
        if self.running or self.paused:
            self.running = self.paused = False
            self._clear()
            self._initial_scenes, self._solutions = [], SolutionCache()
            self._workspace.forget_pause()
            self._workspace.leave()
            self._host.close_dock("lesson")
            # Qt would pass the focus on to a control, where one more Page Down changes the user's scene.
            self._host.canvas.setFocus()
            self.edited_points.end_lesson()
            self.stepped.emit()

    def pause(self) -> None:
        """Step out of the lesson with a copy of its scene."""
        if self.running:
            self.running, self.paused = False, True
            self.job.cancel()
            if self.tool:
                self.tool.end()
            self._document.concealed = frozenset()
            self._workspace.pause()
            self._host.canvas.setFocus()
            self.stepped.emit()

    def resume(self) -> None:
        """Return to the step, with its points, answer and tool as they were."""
        if not self.paused:
            return
        self.edited_points.start_step(self._initial_scenes[self.index])
        if self._after:
            self.edited_points.expect(self._after)
        self._workspace.resume()
        self.running, self.paused = True, False
        self._workspace.marks = self.step.marks
        self._document.concealed = frozenset() if self.revealed else concealed(self.step)
        self._arrange()
        if self.tool:
            self.tool.resume()
        self._host.canvas.setFocus()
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
        present = self._document.scene
        self._show_step(self.index, present)
        self.edited_points.expect(self._initial_scenes[self.index])
        self._document.edit(self._initial_scenes[self.index], "restart of the step", wholesale=True)
        self._apply_start_state()

    def ask_again(self) -> None:
        """Ask on the present points, with the step's change taken back if nothing has been edited since."""
        present = self._document.scene
        untouched = self._after is not None and same_problem(self._after, present)
        self._show_step(self.index, self.before if untouched else present)

    def choose(self, choice: int) -> None:
        # The last step's options stay on show until this one's are typeset.
        if choice != self.choice and choice < len(self.step.options):
            self.job.cancel()
            self.choice, self.verdict = choice, None
            self.changed.emit()

    def type_answer(self, text: str) -> None:
        if text != self.typed and not self.revealed:
            self.job.cancel()
            self.typed, self.verdict = text, None
            self.changed.emit()

    def check(self) -> None:
        step = self.step
        if not (self.running and self.pending and step.can_be_checked and self._document.can_solve):
            return
        self._judged, self._judged_attempt = self._document.scene, self.attempt
        if step.judged_by_tool:
            gone = (False, "Another tool has taken the canvas. Reset brings this step's back.")
            self._take_verdict(Verdict(*(self.tool.verdict() if self.tool else gone)))
        elif step.answer:
            self.job.submit(typed_verdict(step, self.evaluator(), self.typed), self._take_verdict)
        elif step.options and self.choice is None:
            self._take_verdict(Verdict(False, "Choose an answer first."))
        else:
            self.job.submit(verdict(step, self.evaluator(), self.choice or 0), self._take_verdict)

    def reveal(self) -> None:
        if self._document.can_solve:  # until then the banner says what is going on
            self._judged = self._document.scene
            self.job.submit(revealed_scene(self.step, self.evaluator()), self._show_answer)

    def _take_verdict(self, found: Verdict) -> None:
        self.verdict = found
        self.changed.emit()
        if found.right:
            self.reveal()

    def _failed(self, reason: str) -> None:
        """A change that cannot be made on these points must not hold up the lesson."""
        self._host.banner.warn(reason)
        self._show_answer(self._document.scene)

    def _show_answer(self, scene: Scene) -> None:
        step, document = self.step, self._document
        self.before, self._after, self.revealed = document.scene, scene, True
        if self.verdict and not self.verdict.right:
            self.verdict = None
        self.edited_points.expect(scene)
        has_other_axes = (scene.is_plane, scene.view) != (document.scene.is_plane, document.scene.view)
        document.edit(scene, "change by the lesson", wholesale=has_other_axes)
        document.concealed -= concealed(step)
        if self.tool:
            if step.judged_by_tool or step.tool != "geometry":  # whose own answer is a value of β
                self.tool.reveal()
            if step.reveal.attempt and not (step.goal and self.verdict):  # a line of their own stays
                self.tool.set_attempt(**step.reveal.attempt)
            self.tool.feedback.hide()
        self._arrange()
        self.changed.emit()

    def _arrange(self) -> None:
        """Show the controls, numbers and docks of the step, with those of its answer once it is revealed."""
        step, workspace = self.step, self._workspace
        parts = (step.start, step.reveal) if self.revealed else (step.start,)
        self._restrict()
        workspace.show_docks([name for part in parts for name in part.docks])
        shown = parts[-1] if parts[-1].plot else step.start
        workspace.show_plot(shown.plot, shown.curves)

    def _restrict(self) -> None:
        step = self.step
        numbers = step.start.numbers + step.reveal.numbers * self.revealed
        self._workspace.restrict(step.controls + ("C",) * self._softened, numbers)

    def _give_back_canvas(self) -> None:
        """The user opens a scene of their own. That ends a running lesson, but a paused one still waits."""
        if self.paused:
            self._workspace.leave()
            self.edited_points.end_lesson()
        else:
            self.leave()

    def _scene_changed(self) -> None:
        """Withdraw the verdict when the points that it was given for change."""
        if self.running and not self.revealed and not same_problem(self._judged, self._document.scene):
            self.job.cancel()
            if self.verdict:
                self.verdict = None
                self.changed.emit()

    def _follow_hard_margin(self) -> None:
        if self.running and not self._softened and math.isfinite(self._document.scene.settings.C):
            self._softened = math.isinf((self._after or self._initial_scenes[self.index]).settings.C)
            if self._softened:
                self._restrict()

    def _tool_changed(self) -> None:
        if self.verdict and not self.verdict.right and self.attempt != self._judged_attempt:
            self.verdict = None
        self.changed.emit()

    def _drop_tool(self) -> None:
        tool, self.tool = self.tool, None
        if tool:
            tool.end()
            tool.hide()
            tool.deleteLater()

    def _clear(self) -> None:
        self.job.cancel()
        self.loading.cancel()
        self._drop_tool()
        self.revealed, self.typed, self._softened = False, "", False
        self.choice = self.verdict = self.before = self._after = None
        self._document.concealed = frozenset()

    def _initial_scene(self, index: int) -> Scene:
        assert self.lesson is not None
        del self._initial_scenes[index + 1 :]
        if index == len(self._initial_scenes):
            step = self.lesson.steps[index]
            try:
                self._initial_scenes.append(initial_scene(step, self._document.scene))
            except InputError:  # the student has brought in items of another kind
                self._initial_scenes.append(initial_scene(step, self._initial_scenes[-1]))
        return self._initial_scenes[index]

    def _show_step(self, index: int, scene: Scene | None = None) -> None:
        try:
            scene = scene or self._initial_scene(index)
        except InputError as error:
            self._host.banner.warn(str(error))
            return
        self._clear()
        self.index, workspace = index, self._workspace
        step = self.step
        workspace.marks = step.marks
        workspace.show_docks(())
        workspace.restrict(step.controls, step.start.numbers)
        self._document.concealed = concealed(step)
        self.edited_points.start_step(scene)
        workspace.set_scene(scene)
        self._arrange()
        if step.tool:
            self.tool = tool = self._host.exercises[step.tool]()
            tool.instruction.hide()
            tool.buttons.hide()
            tool.table.setVisible("tool" in step.start.numbers)
            tool.feedback.hide()
            tool.on_enter = self.check
            tool.changed.connect(self._tool_changed)
            tool.displaced.connect(self._drop_tool)
        self._apply_start_state()
        self.stepped.emit()

    def _apply_start_state(self) -> None:
        self._document.select([number - 1 for number in self.step.select])
        if self.tool and self.step.start.attempt:
            self.tool.set_attempt(**self.step.start.attempt)
