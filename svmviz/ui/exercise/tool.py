"""The mouse and the keys while a teaching tool has the canvas."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from svmviz.draw.events import ARROWS, Cursor, Key, Pointer
from svmviz.draw.marks import Mark
from svmviz.engine.data.arrays import Floats
from svmviz.scene import edits
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.paint.context import PaintContext
from svmviz.views.plane.tools import Tool

HANDLE_RADIUS = 13.0  # pixels


class Exercise(QWidget):
    """What `ExerciseTool` asks of the panel that it works for."""

    displaced = Signal()  # another exercise has ended this one

    hint = ""  # for the status bar
    hovers = True

    @property
    def applies(self) -> bool:
        raise NotImplementedError

    def end(self) -> None: ...

    def draw(self, ctx: PaintContext) -> None: ...

    def handles(self) -> Floats:
        return np.empty((0, 2))

    def move_handle(self, index: int, place: Floats) -> None: ...

    def clicked(self, place: Floats, point: int | None) -> None: ...

    def dragged(self, start: Floats, end: Floats) -> bool:
        """A drag over empty canvas. Whether it was used."""
        return False

    def enter_pressed(self) -> None: ...


class ExerciseTool(Tool):
    """Drags the panel's handles and the scene's points. `leave` works after the panel is gone."""

    canvas: Canvas

    def __init__(self, canvas: Canvas, panel: Exercise) -> None:
        super().__init__(canvas.plane)
        self.canvas = canvas
        self.panel, self.hint, self.hovers = panel, panel.hint, panel.hovers
        self.active = True
        self._focus = 0  # the handle that the arrow keys move
        self._handle: int | None = None
        self._point: int | None = None
        self._offset = np.zeros(2)
        self._concealed: frozenset[str] = frozenset()
        for overlay in list(self.canvas.plane.overlays):
            if isinstance(earlier := getattr(overlay, "__self__", None), ExerciseTool):
                earlier.panel.end()
                earlier.panel.displaced.emit()
        self.canvas.plane.overlays.append(self._overlay)

    def conceal(self, names: frozenset[str]) -> None:
        """Conceal these layers, besides those that a lesson has concealed."""
        others = self.document.concealed - self._concealed
        self._concealed = names - others
        self.document.concealed = others | names

    def restore_default_tool(self) -> None:
        if self.canvas.plane.tool is self:
            self.canvas.plane.use_default_tool()

    def leave(self) -> None:
        was_active, self.active = self.active, False
        if was_active and isValid(self.canvas):
            self.canvas.plane.overlays.remove(self._overlay)
            self.conceal(frozenset())
            self.restore_default_tool()
            self.canvas.plane.changed.emit()

    def _handles(self) -> Floats:
        return self.panel.handles() if self.panel.applies else np.empty((0, 2))

    def _handle_at(self, pixel: Floats) -> int | None:
        distances = np.hypot(*(self.canvas.plane.viewport.to_pixels(self._handles()) - pixel).T)
        near = distances.size and distances.min() <= HANDLE_RADIUS * self.document.style.scale
        return int(distances.argmin()) if near else None

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        self._handle = None if pointer.right else self._handle_at(pointer.pixel)
        self._point = self.id_at(pointer) if self.document.scene.is_plane else None
        if self._handle is not None:
            self._focus, self._offset = self._handle, self._handles()[self._handle] - pointer.place

    def click(self, pointer: Pointer) -> None:
        if self.panel.applies and self._handle is None and not pointer.right:
            self.panel.clicked(pointer.place, self.id_at(pointer))

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        if start.right or not self.panel.applies:
            self.pan(start, pointer)
        elif self._handle is not None:
            if self._handle < len(self._handles()):
                self.panel.move_handle(self._handle, pointer.place + self._offset)
        elif self._point is not None:
            ids, step = [self._point], pointer.place - (self.last or start).place
            self.document.attempt(lambda scene: edits.shift(scene, ids, step), "move", gesture=True)
        elif not self.panel.dragged(start.place, pointer.place):
            self.pan(start, pointer)

    def cursor(self, pointer: Pointer) -> Cursor:
        if self._handle_at(pointer.pixel) is not None:
            return "move"
        on_point = self.id_at(pointer) is not None
        return "pointer" if on_point else "crosshair"

    def key(self, key: Key) -> bool:
        handles = self._handles()
        if key.name in ("Enter",) and self.panel.applies:
            self.panel.enter_pressed()
        elif len(handles) and key.name == "n":
            self._focus = (self._focus + 1) % len(handles)
        elif len(handles) and key.name in ARROWS:
            index = self._focus % len(handles)
            self.panel.move_handle(index, handles[index] + self.nudge(key))
        else:
            return super().key(key)
        self.canvas.plane.changed.emit()
        return True

    def _overlay(self, ctx: PaintContext) -> None:
        if self.panel.applies:
            self.panel.draw(ctx)

    def paint(self, ctx: PaintContext) -> None:
        pixels, scale, theme = ctx.viewport.to_pixels(self._handles()), ctx.style.scale, ctx.theme
        ctx.marks_in_view(Mark("circle", 6.5 * scale, theme.background, theme.accent, 2.2 * scale), pixels)
        if len(pixels):
            focused = pixels[self._focus % len(pixels)]
            ctx.marks_in_view(Mark("circle", 3 * scale, theme.accent, None), focused[None])
