"""The tools that change the points."""

from typing import Any

import numpy as np

from svmviz.draw.events import ARROWS, Cursor, Key, Pointer
from svmviz.draw.marks import Mark
from svmviz.draw.strokes import distances_to_segments
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.predictor import Function
from svmviz.figure.figure import Figure
from svmviz.figure.layers.context import Context
from svmviz.live.events import Timer
from svmviz.scene import edits
from svmviz.scene.classes import next_class
from svmviz.scene.preprocessed import filled_items, own_places
from svmviz.views.plane.tools import SelectTool, Tool, ToolTarget

BRUSH_RADIUS = 26.0  # pixels
SPRAY_SECONDS = 0.035


def _add(tool: Tool, places: Any, other_class: bool, label: str, gesture: bool = False) -> None:
    document = tool.document
    if document.scene.has_own_axes:
        items = document.scene.coordinates_of(places)
        chosen = next_class(document.scene, document.label) if other_class else document.label
        document.attempt(lambda scene: edits.add(scene, items, chosen), label, gesture=gesture)


class PointTool(SelectTool):
    """Adds, selects and moves points, and drags the edge of the regression tube."""

    _grabbed: int | None = None
    _on_tube = False

    @property
    def hint(self) -> str:  # type: ignore[override]
        scene = self.document.scene
        if not scene.has_own_axes:
            return "The model places these items. Click one to select it, or right-click to edit it."
        if scene.is_multiclass:
            return "Click to add a point, and right-click for the next class. Digit keys choose the class."
        return scene.variant.canvas_hint

    @property
    def waits_for_frames(self) -> bool:
        return self.last is not None and self._moves_points and len(self.document.scene.points) <= 10_000

    @property
    def _draws_pair(self) -> bool:
        ranking = "pair" in self.document.scene.task.tools
        return bool(ranking and self.start and self.start.right and self._grabbed is not None)

    @property
    def _moves_points(self) -> bool:
        held = self.start and not self.start.right and self._grabbed is not None
        return bool(held and self.document.scene.has_own_axes and not self._draws_pair)

    def _is_on_tube(self, pointer: Pointer) -> bool:
        return is_on_tube(self.plane.figure, self.plane.viewport, pointer.pixel)

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        self._grabbed = self.id_at(pointer)
        self._on_tube = self._grabbed is None and not pointer.right and self._is_on_tube(pointer)
        self._before, self._curve = self.document.scene, self.plane.figure.outcome.function

    def click(self, pointer: Pointer) -> None:
        pair = None if self._grabbed is not None else self.pair_at(pointer)
        if pointer.right and (self._grabbed is not None or pair):
            if pair or self._grabbed not in self.document.selection:
                self.document.select([] if pair else [self._grabbed], pair)
            self.plane.menu_requested.emit(pointer.pixel)
        elif self._grabbed is not None or pair or pointer.extend or not self.document.scene.has_own_axes:
            super().click(pointer)
        else:
            self.document.select()
            _add(self, [pointer.place], pointer.right, "new point")

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        document = self.document
        if self._moves_points:
            if self.last is None and self._grabbed not in document.selection:
                document.select([self._grabbed], extend=start.extend)
            # From where the points were at the press, so that rounding does not pile up.
            before = self._before.points
            rows = before.rows(document.selection)
            moved = self._before.coordinates_of(pointer.place - start.place)
            ids, places = before.ids[rows], filled_items(self._before)[rows] + moved
            document.attempt(lambda scene: edits.change(scene, ids, items=places), "move", gesture=True)
        elif self._on_tube:
            # From the curve as it was at the press: it moves with ε, and the drag would follow it.
            if self._curve is not None:
                document.configure(gesture=True, epsilon=epsilon_at(self._curve, pointer.place))
        elif not self._draws_pair:
            super().drag(start, pointer)

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        better, worse = self._grabbed, self.id_at(pointer)
        if self._draws_pair:
            if better is not None and worse is not None:
                self.document.attempt(lambda scene: edits.add_pair(scene, better, worse), "new pair")
        elif not (self._moves_points or self._on_tube):
            super().drop(start, pointer)

    def paint(self, ctx: Context) -> None:
        if self.start and self.last and self._draws_pair:
            tail = ctx.pixels[ctx.scene.points.rows([self._grabbed])]
            ctx.arrows(tail, self.last.pixel[None][: len(tail)], ctx.style.stroke(ctx.theme.accent, 2.2))
        elif not (self._moves_points or self._on_tube):
            super().paint(ctx)

    def cursor(self, pointer: Pointer) -> Cursor:
        plane = self.document.scene.has_own_axes
        if self.id_at(pointer) is not None:
            return "grab" if plane else "pointer"
        if self._is_on_tube(pointer):
            return "ns-resize"
        return "crosshair" if plane else "default"

    def key(self, key: Key) -> bool:
        document = self.document
        if key.name not in ARROWS or not len(document.selection) or not document.scene.has_own_axes:
            return super().key(key)
        by = document.scene.coordinates_of(self.nudge(key))
        document.attempt(lambda scene: edits.shift(scene, document.selection, by), "nudge", gesture=True)
        return True


class PairTool(PointTool):
    hint = "Drag from a better item to a worse one. Click an arrow, then R reverses it and Del deletes it."

    @property
    def _draws_pair(self) -> bool:
        return self.start is not None and self._grabbed is not None


class _Brush(Tool):
    hovers = False

    @property
    def radius(self) -> float:
        return BRUSH_RADIUS * self.document.style.scale

    def cursor(self, pointer: Pointer) -> Cursor:
        return "crosshair"

    def paint(self, ctx: Context) -> None:
        if self.plane.pointer is not None:
            ring = Mark("circle", self.radius, None, ctx.theme.muted, 1.2 * ctx.style.scale, dashes=24)
            ctx.painter.mark(ring, self.plane.pointer)


class SprayTool(_Brush):
    hint = "Hold the left button to spray points, or the right button for the next class."

    def __init__(self, plane: ToolTarget) -> None:
        super().__init__(plane)
        self._timer = Timer(self.document.loop, SPRAY_SECONDS, self._spray)

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        self._spray()

    def finish(self) -> None:
        super().finish()
        self._timer.stop()

    def _spray(self) -> None:
        if self.start:
            self._timer.start()
            random = np.random.default_rng(self.document.scene.points.next_id)
            reach, angle = self.radius * np.sqrt(random.random()), random.uniform(0, 2 * np.pi)
            pixel = (self.last or self.start).pixel + reach * np.array([np.cos(angle), np.sin(angle)])
            _add(self, [self.plane.viewport.to_places(pixel)], self.start.right, "spray", gesture=True)


class EraseTool(_Brush):
    hint = "Drag over points to erase them."

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        self._erase(pointer.pixel, pointer.pixel)

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        self._erase((self.last or start).pixel, pointer.pixel)

    def _erase(self, first: Floats, last: Floats) -> None:
        """Along the whole stroke, however fast the mouse went."""
        scene = self.document.scene
        if scene.has_own_axes and len(scene.points):
            pixels = self.plane.viewport.to_pixels(own_places(scene))
            gone = scene.points.ids[distances_to_segments(pixels, first[None], last[None]) <= self.radius]
            if len(gone):
                self.document.edit(edits.remove(scene, gone), "erasing", gesture=True)


def is_on_tube(figure: Figure, viewport: Viewport, pixel: Floats) -> bool:
    """Whether a pixel is on an edge of the tube that can be dragged: not with ν, which finds ε."""
    outcome = figure.outcome
    if not (outcome.is_curve and figure.margins[0]) or outcome.scene.settings.nu is not None:
        return False
    edges = (viewport.to_pixels(lines[0]) for lines in figure.margins)
    return any(distances_to_segments(pixel, edge[:-1], edge[1:]).min() <= 5 for edge in edges)


def epsilon_at(curve: Function, place: Floats) -> float:
    """The ε, to three digits, that puts an edge of the tube at this place."""
    return float(f"{abs(place[1] - curve(place[None, :1].copy())[0]):.3g}")
