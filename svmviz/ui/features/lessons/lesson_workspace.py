"""Arranges the window for a lesson, and restores the user's scene, view and docks afterwards."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

from PySide6.QtCore import QObject, QSize, Qt, QTimer

from svmviz.draw.label_placement import beside
from svmviz.engine.data.arrays import Ints
from svmviz.lessons.names import CURVES, dock_of
from svmviz.scene.history import History
from svmviz.scene.scene import Scene, View
from svmviz.ui.host import Host, Restriction
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.shell import LEFT, Dock
from svmviz.views.registry import all_views

MARK_SIZE = 17  # of the letters on points
PLOT_SHARE = 0.57  # of the room that a step's plot and the canvas have together


@dataclass(frozen=True)
class _State:
    history: History
    view: View
    selection: Ints
    pair: tuple[int, int] | None
    last_finite_c: float
    docks: dict[str, QSize]  # those in front of their tabs come last


class LessonWorkspace(QObject):
    def __init__(self, host: Host, step: Callable[[int], None]) -> None:
        super().__init__(host)
        self._host, self._document, self._step = host, host.document, step
        self._saved: _State | None = None  # the user's own
        self._paused: _State | None = None  # the step's, while the user has stepped out of it
        self._view: View | None = None
        self._plot: str | None = None
        self.marks: Mapping[str, int] = {}
        self._laid_out = QTimer(self, singleShot=True, interval=0)
        self._laid_out.timeout.connect(self._enlarge_plot)
        self._laid_out.timeout.connect(self._show_view)
        self._document.style_changed.connect(self._laid_out.start)

    def enter(self) -> None:
        if not self._saved:
            self._saved = self._state()
            self._host.plane.overlays.append(self._draw_marks)
        self._host.restrict("paused", None)
        self.restrict((), ())

    def leave(self) -> None:
        host = self._host
        saved, self._saved = self._saved, None
        if saved is None:
            return
        self.show_docks(())
        host.plane.overlays.remove(self._draw_marks)
        self._restore(saved)
        host.restrict("lesson", None)
        for name in saved.docks:
            host.open_dock(name)
        for name, size in saved.docks.items():
            host.resize_dock(name, size)

    def pause(self) -> None:
        """Put the step aside, and give a copy of its scene all controls and the usual layers."""
        self._paused = state = self._state()
        if self._plot:
            self.show_plot(self._plot, CURVES.get(self._plot, ()))
            self._host.resize_dock(self._plot, self._host.size() * self._host.docks[self._plot].share)
        self.marks, self._plot = {}, None
        self._restore(replace(state, history=History(replace(self._document.scene, layers={}))))
        self._host.restrict("paused", Restriction((), (), self._step))
        self._host.restrict("lesson", None)

    def resume(self) -> None:
        """Bring back the scene, undo and view of the step that `pause` put aside."""
        self.enter()
        if self._paused:
            self._restore(self._paused)
        self._paused = None

    def forget_pause(self) -> None:
        self._paused = None
        self._host.restrict("paused", None)

    def _state(self) -> _State:
        host, document = self._host, self._document
        document.end_gesture()
        docks = [
            (name, dock) for name, dock in host.docks.items() if name != "lesson" and not dock.isHidden()
        ]
        docks.sort(key=lambda entry: not entry[1].visibleRegion().isEmpty())
        return _State(
            document.history,
            cast(View, tuple(host.plane.viewport.view)),
            document.selection,
            document.selected_pair,
            document.last_finite_c,
            {name: dock.size() for name, dock in docks},
        )

    def _restore(self, state: _State) -> None:
        """All but the docks."""
        document = self._document
        document.swap_history(state.history)
        document.last_finite_c = state.last_finite_c
        document.select(state.selection, state.pair)
        self._view = state.view
        self._laid_out.start()

    def set_scene(self, scene: Scene) -> None:
        """Each step has its own undo, which therefore never leads to another step's scene."""
        self._view = None
        self._document.swap_history(History(scene))
        self._document.last_finite_c = 1.0

    def restrict(self, controls: Collection[str], numbers: Collection[str]) -> None:
        numbers = [key for key in numbers if key != "tool"]
        self._host.restrict("lesson", Restriction(controls, numbers, self._step))

    def show_docks(self, names: Collection[str]) -> None:
        host = self._host
        views = all_views()
        wanted, self._plot = (
            {views[name].group if name in views else dock_of(name): name for name in names},
            None,
        )
        for name, dock in host.docks.items():
            if name != "lesson" and name not in wanted and not dock.isHidden():
                host.close_dock(name)
        for name, asked in wanted.items():
            if asked in views:
                host.workspace.open(asked)
                self._limit_dock_width(host.docks[name])
            elif host.docks[name].isHidden() and host.commands[name].isEnabled():
                content: Any = host.open_dock(name)
                self._limit_dock_width(host.docks[name])
                if name == "feature_space":
                    content.play_lift() if asked == "lift" else content.show_flat()

    def show_plot(self, name: str | None, curves: Collection[str]) -> None:
        """Give an open dock most of the room beside the lesson. With no curves given, it shows all."""
        if view := self._host.workspace.find(name or ""):
            self._host.workspace.open(
                view.name, **({"curves": curves} if hasattr(view.options, "curves") else {})
            )
            return
        host, name = self._host, dock_of(name or "")
        if name not in host.docks or host.docks[name].isHidden():
            return
        content: Any = host.open_dock(name)
        if curves:
            content.show_only(curves)
        self._plot = name
        self._laid_out.start()

    def _enlarge_plot(self) -> None:
        host = self._host
        if self._plot and not (dock := host.docks[self._plot]).isHidden():
            host.resize_dock(self._plot, (dock.size() + host.canvas.size()) * PLOT_SHARE)

    def _limit_dock_width(self, dock: Dock) -> None:
        """A side dock's usual share leaves too little between it and the lesson."""
        host = self._host
        most = 0.47 * (host.width() - host.column.width())
        if host.dockWidgetArea(dock) == LEFT and dock.share * host.width() > most:
            host.resizeDocks([dock], [round(most)], Qt.Orientation.Horizontal)

    def _show_view(self) -> None:
        """Restore the view after the docks are laid out, when the canvas has its earlier size again."""
        view, self._view = self._view, None
        if view:
            layout = self._host.layout()
            assert layout is not None
            layout.activate()
            self._host.plane.set_limits(view)
            self._host.plane.zoom(1.0)  # which makes it the user's choice, so no new figure fits it again

    def _draw_marks(self, ctx: PaintContext) -> None:
        """Each letter goes where there is free space, and otherwise on the left of its point."""
        for name, number in self.marks.items():
            for row in ctx.scene.points.rows([number - 1]):
                if row < len(ctx.pixels) and ctx.in_view[row]:
                    width, height = ctx.measure(name, MARK_SIZE, True)
                    centres = beside(ctx.pixels[row], 2 * ctx.radius, width, 0.7 * height)
                    free = ctx.label_space.claim(centres, width, 0.7 * height)
                    ctx.text(
                        name, centres[1] if free is None else free, ctx.theme.foreground, MARK_SIZE, True
                    )
