"""A document with its plane and its open views: all that a front end shows, apart from its widgets."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from svmviz.draw.style import Style
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.live.events import Signal
from svmviz.live.polled_loop import PolledLoop
from svmviz.scene.scene import Scene
from svmviz.views.controls import Choice, Control, Option
from svmviz.views.plane.main_plane import MainPlane
from svmviz.views.registry import view_named, views_of
from svmviz.views.view import StepViews, View

_TAB_CHARACTERS = 64  # that fit side by side in a dock; with more, the views of a group are a list


class Workspace:
    def __init__(self, document: Document) -> None:
        self.document, self.plane = document, MainPlane(document)
        self.views: dict[str, View[Any]] = {}  # the open ones, by their group; the last is in front
        self.views_changed = Signal(document.loop)
        self.notified = Signal(document.loop)  # with a sentence for the user
        self.copied = Signal(document.loop)  # with a text for the clipboard
        self.dialogs: dict[str, Callable[[], object]] = {}  # that the front end offers to views, by name
        self.step_views = StepViews()
        self._options: dict[str, Mapping[str, Any]] = {}  # of views that have been closed, by name
        self._last: dict[str, str] = {}  # for each group, the view that was open last

    def open(self, name: str, **options: Any) -> View[Any]:
        """Bring a view to the front, in place of another of its group. The options are checked."""
        kind = view_named(name)
        view = self.find(name)
        if view is None:
            view = kind(self)
            with suppress(InputError):  # a scene from elsewhere opens even if a view's options are wrong
                view.set_plain(self._options.get(name, {}))
            if sibling := self.views.get(kind.group):
                view.take_over(sibling)
        view.set_plain(options)
        if (other := self.views.pop(kind.group, view)) is not view:
            self._put_away(other)
        self.views[kind.group], self._last[kind.group] = view, name
        view.set_active(True)
        self.views_changed.emit()
        return view

    def open_group(self, group: str) -> View[Any]:
        return self.open(self._last.get(group) or views_of(group)[0].name)

    def close_group(self, group: str) -> None:
        if view := self.views.pop(group, None):
            self._put_away(view)
            self.views_changed.emit()

    def close(self, name: str) -> None:
        if view := self.find(name):
            self.close_group(view.group)

    def find(self, name: str) -> View[Any] | None:
        """The view of this name, if it is open."""
        return next((view for view in self.views.values() if view.name == name), None)

    @property
    def busy(self) -> bool:
        return not self.document.at_rest or any(view.busy for view in self.views.values())

    def tabs(self, view: View[Any]) -> list[Control]:
        """The choice among the views of its group."""
        siblings = [other for other in views_of(view.group) if other.listed or other is type(view)]
        if view.name in self.step_views.names:
            siblings = [other for other in siblings if other.name in self.step_views.names]
        options = {other.name: Option(other.title, other.summary) for other in siblings}
        fit = sum(len(other.title) + 3 for other in siblings) * self.document.style.scale <= _TAB_CHARACTERS
        choice = Choice(
            f"{view.group}_views",
            "View",
            "",
            view.name,
            options,
            self.open,
            fit,
            labelled=False,
            grows=not fit,
        )
        return [choice] if len(options) > 1 else []

    def scene_to_save(self) -> Scene:
        """The scene with what is in view, which views are open, and what was chosen in them."""
        options = {**self._options, **{view.name: view.chosen_options for view in self.views.values()}}
        scene = self.document.scene
        return replace(
            scene,
            limits=self.plane.limits if scene.has_own_axes else None,
            open_views=tuple(view.name for view in self.views.values()),
            view_options={name: chosen for name, chosen in options.items() if chosen},
        )

    def restore_views(self, scene: Scene) -> None:
        """Open the views that a scene was saved with, and close all others."""
        for group in list(self.views):
            self.close_group(group)
        self._options = dict(scene.view_options)
        for name in scene.open_views:
            with suppress(InputError):
                self.open(name)

    def _put_away(self, view: View[Any]) -> None:
        self._options[view.name] = view.chosen_options
        view.set_active(False)


@contextmanager
def finished_view(
    scene: Scene, name: str, style: Style, solved: Outcome | None = None, **options: Any
) -> Iterator[View[Any]]:
    """A view of the scene whose jobs have all ended, with no front end: for a picture of it.

    `solved` is the scene's model, if the caller has it.
    """
    loop = PolledLoop()
    workspace = Workspace(Document(scene, loop, style, solved))
    try:
        workspace.restore_views(replace(scene, open_views=()))
        workspace.plane.request_figures()
        loop.run(lambda: not workspace.busy)
        view = workspace.open(name, **options)
        view.pose()
        loop.run(lambda: not workspace.busy)
        yield view
    finally:
        workspace.close(name)
        workspace.document.close()
