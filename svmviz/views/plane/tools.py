"""What the pointer and the keys do on a plane. The tools here change no point, so any plane can have them."""

from typing import Protocol

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.events import ARROWS, Cursor, Handler, Key, Pointer
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats
from svmviz.figure.figure import Figure
from svmviz.figure.layers.context import Context
from svmviz.live.document import Document
from svmviz.live.events import Signal


class ToolTarget(Protocol):
    """What a tool needs of the plane that it works on."""

    document: Document
    figure: Figure
    viewport: Viewport
    pointer: Floats | None
    menu_requested: Signal

    def pan(self, pixels: Floats) -> None: ...

    def row_at(self, pixel: Floats) -> int | None: ...

    def pair_at(self, pixel: Floats) -> int | None: ...


class Tool(Handler):
    hint = ""  # for the status bar
    hovers = True  # whether the plane describes what is under the pointer

    def __init__(self, plane: ToolTarget) -> None:
        self.plane, self.document = plane, plane.document

    def paint(self, ctx: Context) -> None: ...

    def key(self, key: Key) -> bool:
        document = self.document
        if key.name in ARROWS:
            self.plane.pan(-40.0 * np.array(ARROWS[key.name]))
        elif key.name == "Escape" and (len(document.selection) or document.selected_pair):
            document.select()
        else:
            return False
        return True

    def nudge(self, key: Key) -> Floats:
        """The displacement that an arrow key asks for, in data coordinates."""
        return (20 if key.shift else 2) * np.array(ARROWS[key.name]) / self.plane.viewport.scale

    def id_at(self, pointer: Pointer) -> int | None:
        """The point under the mouse, if the present scene still has it."""
        row = self.plane.row_at(pointer.pixel)
        if row is None:
            return None
        found = int(self.plane.figure.outcome.scene.points.ids[row])
        return found if len(self.document.scene.points.rows([found])) else None

    def pair_at(self, pointer: Pointer) -> tuple[int, int] | None:
        outcome, index = self.plane.figure.outcome, self.plane.pair_at(pointer.pixel)
        if index is None:
            return None
        better, worse = outcome.scene.points.ids[outcome.pairs[index]].tolist()
        return better, worse

    def pan(self, start: Pointer, pointer: Pointer) -> None:
        self.plane.pan(pointer.pixel - (self.last or start).pixel)


class PanTool(Tool):
    hint = "Drag to pan, and scroll to zoom."

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        self.pan(start, pointer)

    def cursor(self, pointer: Pointer) -> Cursor:
        return "grab"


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
        outcome = self.plane.figure.outcome
        if start.right or not len(outcome.places):
            return
        low, high = np.sort([start.place, pointer.place], axis=0)
        inside = outcome.scene.points.ids[((outcome.places >= low) & (outcome.places <= high)).all(axis=1)]
        self.document.select(inside, extend=start.extend)

    def paint(self, ctx: Context) -> None:
        if self.start and self.last and not self.start.right:
            box = Box.between(*ctx.viewport.to_pixels([self.start.place, self.last.place]))
            ctx.painter.rectangle(box, ctx.theme.accent, ctx.style.stroke(ctx.theme.accent, 1), 0.1)
