"""Arranges a workspace for a lesson, and gives the user their own scene, view and open views back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from svmviz.draw.viewport import Limits
from svmviz.engine.data.arrays import Ints
from svmviz.engine.results.multiclass import Classes
from svmviz.scene.history import History
from svmviz.scene.scene import Scene
from svmviz.views.workspace import Workspace


@dataclass(frozen=True)
class _State:
    history: History
    limits: Limits
    selection: Ints
    pair: tuple[int, int] | None
    machine: Classes | None
    last_finite_c: float
    views: Scene  # which names the open views and their options


class Stage:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._document, self._plane = workspace, workspace.document, workspace.plane
        self._own: _State | None = None  # the user's
        self._paused: _State | None = None  # the step's, while the user has stepped out of it

    @property
    def is_taken(self) -> bool:
        """Whether the user's own scene is put aside."""
        return self._own is not None

    def enter(self) -> None:
        self._paused = None
        if not self._own:
            self._own = self._state()

    def leave(self) -> None:
        own, self._own = self._own, None
        if own:
            self._restore(own)

    def pause(self) -> None:
        """Put the step aside, and go on with a copy of its scene that has the usual layers and curves."""
        self._paused = state = self._state()
        options = {
            name: {option: value for option, value in chosen.items() if option != "curves"}
            for name, chosen in state.views.view_options.items()
        }
        copy = History(replace(self._document.scene, layers={}))
        self._restore(replace(state, history=copy, views=replace(state.views, view_options=options)))

    def resume(self) -> None:
        """Bring back the scene, undo and views of the step that `pause` put aside."""
        paused = self._paused
        self.enter()
        if paused:
            self._restore(paused)

    def set_scene(self, scene: Scene) -> None:
        """Each step has its own undo, which therefore never leads to another step's scene."""
        self._workspace.restore_views(Scene())
        self._document.swap_history(History(scene))
        self._document.last_finite_c = 1.0

    def open_views(self, names: Sequence[str], options: Mapping[str, Mapping[str, Any]]) -> None:
        """The last is in front."""
        for name in names:
            self._workspace.open(name, **options.get(name, {}))

    def _state(self) -> _State:
        document = self._document
        document.end_gesture()
        return _State(
            document.history,
            self._plane.limits,
            document.selection,
            document.selected_pair,
            document.chosen_machine,
            document.last_finite_c,
            self._workspace.scene_to_save(),
        )

    def _restore(self, state: _State) -> None:
        document = self._document
        self._workspace.restore_views(Scene())
        document.swap_history(state.history)
        document.last_finite_c = state.last_finite_c
        document.select(state.selection, state.pair)
        document.choose_machine(state.machine)
        if document.scene.has_own_axes:  # other items are placed by the model, which the view follows
            self._plane.move_to(state.limits)
        self._workspace.restore_views(state.views)
