"""What the mouse does on a canvas. The tools here change no point, so any canvas can have them."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent

from svmviz.engine.data.arrays import Floats
from svmviz.ui.canvas.figure_view import FigureView
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.style import faded

CLICK_SLOP = 4.0  # pixels that the mouse may move before a click is a drag

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


@dataclass(frozen=True)
class Pointer:
    pixel: Floats
    place: Floats
    right: bool  # the right button was pressed or released
    extend: bool  # Shift or Ctrl is down


class Tool:
    """A press becomes `click` if the mouse does not move, or else a series of `drag` and then `drop`."""

    hint = ""  # for the status bar
    hovers = True  # whether the canvas describes what is under the mouse
    waits_for_frames = False  # the drag changes the scene, so the next frame repaints the canvas

    def __init__(self, canvas: FigureView) -> None:
        self.canvas, self.document = canvas, canvas.document
        self.start: Pointer | None = None
        self.last: Pointer | None = None  # of a drag

    def press(self, pointer: Pointer) -> None:
        self.start, self.last = pointer, None

    def move(self, pointer: Pointer) -> None:
        if self.start and (self.last or np.hypot(*(pointer.pixel - self.start.pixel)) >= CLICK_SLOP):
            self.drag(self.start, pointer)
            self.last = pointer

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        if self.start and self.last:
            self.drop(self.start, pointer)
        elif self.start:
            self.click(self.start)

    def finish(self) -> None:
        self.start = self.last = None

    def click(self, pointer: Pointer) -> None: ...

    def drag(self, start: Pointer, pointer: Pointer) -> None: ...

    def drop(self, start: Pointer, pointer: Pointer) -> None: ...

    def paint(self, ctx: PaintContext) -> None: ...

    def cursor(self, pointer: Pointer | None) -> Qt.CursorShape:
        return Qt.CursorShape.ArrowCursor

    def key(self, event: QKeyEvent) -> bool:
        """Whether the key was used."""
        document = self.document
        if event.key() in ARROWS:
            self.canvas.pan(-40.0 * np.array(ARROWS[event.key()]))
        elif event.key() == Qt.Key.Key_Escape and (len(document.selection) or document.selected_pair):
            document.select()
        else:
            return False
        return True

    def nudge(self, event: QKeyEvent) -> Floats:
        """The displacement that an arrow key asks for, in data coordinates."""
        pixels = 20 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 2
        return pixels * np.array(ARROWS[event.key()]) / self.canvas.plane.scale

    def id_at(self, pointer: Pointer) -> int | None:
        """The point under the mouse, if the present scene still has it."""
        row = self.canvas.row_at(pointer.pixel)
        if row is None:
            return None
        found = int(self.canvas.figure.outcome.scene.points.ids[row])
        return found if len(self.document.scene.points.rows([found])) else None

    def pair_at(self, pointer: Pointer) -> tuple[int, int] | None:
        outcome, index = self.canvas.figure.outcome, self.canvas.pair_at(pointer.pixel)
        if index is None:
            return None
        better, worse = outcome.scene.points.ids[outcome.pairs[index]].tolist()
        return better, worse

    def pan(self, start: Pointer, pointer: Pointer) -> None:
        self.canvas.pan(pointer.pixel - (self.last or start).pixel)


class PanTool(Tool):
    hint = "Drag to pan, and scroll to zoom."

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        self.pan(start, pointer)

    def cursor(self, pointer: Pointer | None) -> Qt.CursorShape:
        return Qt.CursorShape.OpenHandCursor


class SelectTool(Tool):
    hint = "Click a point or drag a box to select; Shift adds. Right-drag pans."

    def click(self, pointer: Pointer) -> None:
        found = self.id_at(pointer)
        if found is None and not pointer.extend:
            self.document.select(pair=self.pair_at(pointer))
        elif found is not None:
            others = self.document.selection if pointer.extend else np.empty(0, np.int64)
            self.document.select(np.setxor1d(others, [found], assume_unique=True))

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        if start.right:
            self.pan(start, pointer)

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        outcome = self.canvas.figure.outcome
        if start.right or not len(outcome.places):
            return
        low, high = np.sort([start.place, pointer.place], axis=0)
        inside = outcome.scene.points.ids[((outcome.places >= low) & (outcome.places <= high)).all(axis=1)]
        self.document.select(np.append(self.document.selection, inside) if start.extend else inside)

    def paint(self, ctx: PaintContext) -> None:
        if self.start and self.last and not self.start.right:
            ctx.painter.setPen(ctx.style.pen(ctx.theme.accent, 1))
            ctx.painter.setBrush(faded(ctx.theme.accent, 0.1))
            first, second = (QPointF(*ctx.viewport.to_pixels(end.place)) for end in (self.start, self.last))
            ctx.painter.drawRect(QRectF(first, second).normalized())
