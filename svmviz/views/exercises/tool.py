"""The pointer and the keys while an exercise has the plane."""

from typing import Protocol

import numpy as np

from svmviz.draw.events import ARROWS, Cursor, Key, Pointer, nearest_within
from svmviz.draw.marks import Mark
from svmviz.engine.data.arrays import Floats
from svmviz.figure.layers.context import Context
from svmviz.scene import edits
from svmviz.views.plane.tools import Tool, ToolTarget

HANDLE_RADIUS = 13.0  # pixels


class ExerciseTarget(Protocol):
    """What the tool needs of its exercise."""

    def handles(self) -> Floats: ...

    def move_handle(self, index: int, place: Floats) -> None: ...

    def clicked(self, place: Floats, point: int | None) -> None: ...

    def dragged(self, start: Floats, end: Floats) -> bool: ...

    def enter_pressed(self) -> None: ...


class ExerciseTool(Tool):
    """Drags the attempt's handles and the scene's points. It is in use only while the exercise applies."""

    def __init__(self, plane: ToolTarget, attempt: ExerciseTarget, hint: str, hovers: bool) -> None:
        super().__init__(plane)
        self.attempt, self.hint, self.hovers = attempt, hint, hovers
        self._focus = 0  # the handle that the arrow keys move
        self._handle: int | None = None
        self._point: int | None = None
        self._offset = np.zeros(2)

    def _handle_at(self, pixel: Floats) -> int | None:
        distances = np.hypot(*(self.plane.viewport.to_pixels(self.attempt.handles()) - pixel).T)
        return nearest_within(distances, HANDLE_RADIUS * self.document.style.scale)

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        self._handle = None if pointer.right else self._handle_at(pointer.pixel)
        self._point = self.id_at(pointer) if self.document.scene.is_plane else None
        if self._handle is not None:
            self._focus, self._offset = self._handle, self.attempt.handles()[self._handle] - pointer.place

    def click(self, pointer: Pointer) -> None:
        if self._handle is None and not pointer.right:
            self.attempt.clicked(pointer.place, self.id_at(pointer))

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        if start.right:
            self.pan(start, pointer)
        elif self._handle is not None:
            if self._handle < len(self.attempt.handles()):
                self.attempt.move_handle(self._handle, pointer.place + self._offset)
        elif self._point is not None:
            ids, step = [self._point], pointer.place - (self.last or start).place
            self.document.attempt(lambda scene: edits.shift(scene, ids, step), "move", gesture=True)
        elif not self.attempt.dragged(start.place, pointer.place):
            self.pan(start, pointer)

    def cursor(self, pointer: Pointer) -> Cursor:
        if self._handle_at(pointer.pixel) is not None:
            return "move"
        on_point = self.id_at(pointer) is not None
        return "pointer" if on_point else "crosshair"

    def key(self, key: Key) -> bool:
        handles = self.attempt.handles()
        if key.name == "Enter":
            self.attempt.enter_pressed()
        elif len(handles) and key.name == "n":
            self._focus = (self._focus + 1) % len(handles)
        elif len(handles) and key.name in ARROWS:
            index = self._focus % len(handles)
            self.attempt.move_handle(index, handles[index] + self.nudge(key))
        else:
            return super().key(key)
        return True

    def paint(self, ctx: Context) -> None:
        pixels, scale, theme = ctx.viewport.to_pixels(self.attempt.handles()), ctx.style.scale, ctx.theme
        ctx.marks_in_view(Mark("circle", 6.5 * scale, theme.background, theme.accent, 2.2 * scale), pixels)
        if len(pixels):
            focused = pixels[self._focus % len(pixels)]
            ctx.marks_in_view(Mark("circle", 3 * scale, theme.accent, None), focused[None])
