"""The present scene, its history, its selection and its newest figure. Every view reads from here."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Ints
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.multiclass import Classes
from svmviz.engine.runtime import compilation
from svmviz.errors import InputError
from svmviz.figure.figure import Figure
from svmviz.figure.outcome import Outcome
from svmviz.live import jit_warmup
from svmviz.live.events import EventLoop, Signal, Timer
from svmviz.live.incremental_solver import same_problem
from svmviz.live.jobs import Jobs
from svmviz.live.pipeline import Request
from svmviz.live.worker import Worker
from svmviz.scene import edits
from svmviz.scene.history import History
from svmviz.scene.layers import shows
from svmviz.scene.scene import Scene

GESTURE_SECONDS = 0.7  # a sweep by wheel or keys ends after this long a pause
OVERDUE_SECONDS = 0.4  # with no frame for this long, the new points are drawn without a model


class Document:
    """Use it on the thread of its event loop only, and `close` it to end its own threads."""

    def __init__(
        self, scene: Scene, loop: EventLoop, style: Any = None, solved: Outcome | None = None
    ) -> None:
        """`style` is the front end's frozen dataclass of colours and sizes, which all views share.

        `solved` is an outcome of the scene that is already known, and is then not trained again.
        """
        self.loop = loop
        self.scene_changed = Signal(loop)
        self.figure_changed = Signal(loop)  # every frame, finished or not
        self.selection_changed = Signal(loop)
        self.style_changed = Signal(loop)
        self.replaced = Signal(loop)  # the points are all new, so the limits should be chosen again
        self.refused = Signal(loop)  # with the reason, as text
        self.history = History(scene)
        self.own_history = self.history  # the user's, also while a lesson works on another
        self.figure = Figure(Outcome(scene))  # may be of an older scene than the present one
        self.selection: Ints = np.empty(0, np.int64)  # ids of points
        self.selected_pair: tuple[int, int] | None = None  # ids of (better, worse)
        self.style = style
        self.label = 1  # the class of the next point
        self.chosen_machine: Classes | None = None  # of a model of many classes; None shows them all
        self.last_finite_c = 1.0  # what leaving the hard margin returns to
        self.too_large: Callable[[Scene], str] | None = None  # why a front end cannot take a scene
        self._viewport: Viewport | None = None
        self._watched: Fit | None = None
        self._concealed: frozenset[str] = frozenset()
        self._shade_similarity = self._stopped = False
        self._serial = self._scene_serial = self._oldest_drawable = 0
        self._finished = -1
        self._worker = Worker(loop, self._take_frame, lambda: self.jobs.background.wake(), solved)
        self.jobs: Jobs = Jobs(loop, self._worker.idle)
        self._pause = Timer(loop, GESTURE_SECONDS, self._end_unheld_gesture)
        self._overdue = Timer(loop, OVERDUE_SECONDS, self._show_points_only)

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @property
    def outcome(self) -> Outcome:
        """What is on the canvas now."""
        return self.figure.outcome

    @property
    def machine_outcome(self) -> Outcome:
        """That of the machine on the canvas if one is chosen, and otherwise `outcome`."""
        return (self.figure.machine or self.figure).outcome

    @property
    def machine_scene(self) -> Scene | None:
        """The problem of one solver: the scene or, with many classes, that of the chosen machine, if any."""
        if not self.scene.is_multiclass:
            return self.scene
        machine = self.figure.machine
        is_chosen = self.figure.sides == self.chosen_machine or len(self.outcome.machines) == 1
        is_present = is_chosen and same_problem(self.outcome.scene, self.scene)
        return machine.outcome.preprocessed.scene if machine and is_present else None

    @property
    def solved(self) -> Outcome | None:
        """The outcome, if it has a finished fit of the present points and settings."""
        outcome = self.outcome
        finished = outcome.fit is not None and not outcome.is_running
        return outcome if finished and same_problem(outcome.scene, self.scene) else None

    @property
    def at_rest(self) -> bool:
        """Whether the figure is the final one of the present scene and view."""
        return self._finished == self._serial

    @property
    def can_solve(self) -> bool:
        """False while the present scene must wait for the compiled solver."""
        return jit_warmup.can_solve(self.scene)

    @property
    def preparing(self) -> str:
        """What the solver is busy with before its first solve, or nothing."""
        if self.can_solve or self.at_rest:
            return ""
        if compilation.is_compiling():
            limit = compilation.MAX_PLAIN_EXAMPLES
            return f"Compiling the solver, which happens once. More than {limit:,} examples must wait for it."
        return "Preparing the solver…"

    @property
    def watching(self) -> bool:
        return self._watched is not None

    @property
    def concealed(self) -> frozenset[str]:
        """Layers, and "numbers", that would give an answer away. Hiding them is no edit of the scene."""
        return self._concealed | self._concealed_by_scene

    @concealed.setter
    def concealed(self, names: frozenset[str]) -> None:
        names -= self._concealed_by_scene - self._concealed
        if names != self._concealed:
            self._concealed = frozenset(names)
            self.figure_changed.emit()

    @property
    def _concealed_by_scene(self) -> frozenset[str]:
        return frozenset(["numbers"] if shows(self.scene, "unsolved") else [])

    def disclosed(self, outcome: Outcome) -> Outcome:
        """The outcome without its fit, while the numbers are concealed."""
        return replace(outcome, fit=None) if "numbers" in self.concealed else outcome

    @property
    def shade_similarity(self) -> bool:
        """Whether a selected point x shades the canvas with K(x, ·), by its layer or for an open view."""
        return self._shade_similarity or shows(self.scene, "similarity")

    @shade_similarity.setter
    def shade_similarity(self, wanted: bool) -> None:
        self._shade_similarity = wanted
        self._request()

    def edit(self, scene: Scene, label: str, gesture: bool = False, replaces_data: bool = False) -> None:
        """One step of undo, or with `gesture` a part of one. `replaces_data` is for all-new points."""
        before = self.scene
        if scene == before and not replaces_data:
            return
        if self.too_large and (reason := self.too_large(scene)):
            self.refused.emit(reason)
            return
        self.history.push(scene, label, gesture, replaces_data)
        self.jobs.background.gesture = gesture
        if gesture:
            self._pause.start()
        self._after_change(before, replaces_data)

    def attempt(self, change: Callable[[Scene], Scene], label: str, **how: bool) -> bool:
        """An edit that may be refused: the reason is announced, and the scene stays."""
        try:
            scene = change(self.scene)
        except InputError as error:
            self.refused.emit(str(error))
            return False
        self.edit(scene, label, **how)
        return not (self.too_large and self.too_large(scene))

    def configure(self, gesture: bool = False, **settings: Any) -> bool:
        label = f"change of {', '.join(name.replace('_', ' ') for name in settings)}"
        return self.attempt(lambda scene: edits.configure(scene, **settings), label, gesture=gesture)

    def end_gesture(self) -> None:
        self._pause.stop()
        self.jobs.background.gesture = False
        if self.history.in_gesture:
            self.history.end_gesture()
            self.scene_changed.emit()

    def undo(self) -> None:
        self._travel(-1)

    def redo(self) -> None:
        self._travel(+1)

    def swap_history(self, history: History) -> History:
        """Work on another scene, with its own undo, and return the history that was in use."""
        self.end_gesture()
        aside, self.history = self.history, history
        self._after_change(aside.scene, replaces_data=True)
        return aside

    def select(self, ids: Any = (), pair: tuple[int, int] | None = None, extend: bool = False) -> None:
        """With `extend`, the points that are selected stay so."""
        points = self.scene.points
        ids = points.ids[points.mask(np.append(ids, self.selection) if extend else ids)]
        if np.array_equal(ids, self.selection) and pair == self.selected_pair:
            return
        self.selection, self.selected_pair = ids, pair
        self.selection_changed.emit()
        if self.shade_similarity:
            self._request()

    def choose_machine(self, classes: Classes | None) -> None:
        self.chosen_machine, self._watched = classes, None
        self._request()

    def restyle(self, **changes: Any) -> None:
        self.style = replace(self.style, **changes)
        self.style_changed.emit()

    def watch(self, fit: Fit | None) -> None:
        """Draw a solver's state in place of the solution, until the points or the settings change."""
        self._watched = fit
        self._request()

    def stop(self) -> None:
        """End the present solve where it is."""
        self._stopped = True
        self._request()

    def set_viewport(self, viewport: Viewport) -> None:
        """Nothing is solved before the first call."""
        if viewport != self._viewport:
            self._viewport = viewport
            self._request()

    def close(self) -> None:
        self._pause.stop()
        self._overdue.stop()
        self._worker.close()
        self.jobs.close()

    def _travel(self, step: int) -> None:
        before = self.scene
        self.end_gesture()
        self._after_change(before, self.history.travel(step))

    def _end_unheld_gesture(self) -> None:
        if not self.loop.is_pointer_down():
            self.end_gesture()
        else:
            self._pause.start()

    def _after_change(self, before: Scene, replaces_data: bool) -> None:
        scene, self._scene_serial = self.scene, self._serial + 1
        if math.isfinite(before.settings.C):
            self.last_finite_c = before.settings.C
        if (self._watched or self._stopped) and not same_problem(before, scene):
            self._watched, self._stopped = None, False
        if replaces_data or not self.can_solve:
            self._show_points_only()
        elif not self._overdue.active:
            self._overdue.start()
        if replaces_data:
            self.chosen_machine = None
            self.select()
            self.replaced.emit()
        elif self.selected_pair or scene.points.ids is not before.points.ids:
            self.select(self.selection)
        self._request()
        self.scene_changed.emit()

    def _show_points_only(self) -> None:
        """From here on, only frames of the present scene or a later one are drawn."""
        if not (self.can_solve and same_problem(self.outcome.scene, self.scene)):
            self.figure, self._oldest_drawable = Figure(Outcome(self.scene)), self._scene_serial
            self.figure_changed.emit()

    def _request(self) -> None:
        self._serial += 1
        if self._viewport is not None:
            alone = len(self.selection) == 1 and self.shade_similarity
            selected = int(self.selection[0]) if alone else None
            request = Request(
                self.scene, self._viewport, selected, self._watched, self._stopped, self.chosen_machine
            )
            self._worker.submit(self._serial, request)

    def _take_frame(self) -> None:
        frame = self._worker.take()
        if frame is not None and frame.serial >= self._oldest_drawable:
            self.figure = frame.figure
            if frame.last:
                self._finished = frame.serial
            if frame.serial == self._serial:
                self._overdue.stop()
            else:
                self._overdue.start()
        elif not self.preparing:
            return
        self.figure_changed.emit()
