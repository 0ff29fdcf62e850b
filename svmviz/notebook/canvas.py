"""The widget's canvas: its view, what the pointer does to the points, and the shapes to paint."""

from dataclasses import dataclass, replace

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.frame import draw_frame
from svmviz.draw.painter import Painter, TextRecorder
from svmviz.draw.viewport import Viewport, around
from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.predictor import Function
from svmviz.figure.layers import layout, legend, pointer
from svmviz.figure.layers.context import Context
from svmviz.live.document import Document
from svmviz.notebook.canvas_context import CanvasPainter, Shape
from svmviz.scene import edits
from svmviz.scene.classes import next_class
from svmviz.scene.preprocessed import filled_items
from svmviz.scene.scene import Scene, View

WIDTH, HEIGHT = 620, 480  # in pixels; a narrower cell scales the picture down
DRAG_PIXELS = 4  # a press that moves less is a click


@dataclass
class _Press:
    pixel: Floats
    is_right: bool
    point: int | None  # the id of the point under it
    curve: Function | None  # the regression curve as it was, if an edge of its tube is under it
    scene: Scene
    viewport: Viewport
    has_moved: bool = False


class Canvas:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._press: _Press | None = None
        self._pointer: Floats | None = None
        self._view: View = around(np.empty((0, 2)))
        self._follows_points = True  # until the user pans or zooms
        self.viewport = Viewport(self._view, WIDTH, HEIGHT)
        document.figure_changed.connect(self._update_viewport)
        self.fit_to_data()

    def fit_to_data(self) -> None:
        self._follows_points = True
        self._set_view(around(self._document.outcome.places))

    def _set_view(self, view: View) -> None:
        if (
            np.all(np.diff(view)[::2] > max(1e-11 * np.abs(view).max(), 1e-140))
            and np.abs(view).max() < 1e120
        ):
            self._view = view
        self._update_viewport(force=True)

    def _update_viewport(self, force: bool = False) -> None:
        """It keeps still under a drag. Points that the model places are kept in view."""
        outcome = self._document.outcome
        if self._press and not force:
            return
        if self._follows_points and not outcome.on_plane and len(outcome.places):
            self._view = around(outcome.places)
        area = layout.plane_area(Box(0, 0, WIDTH, HEIGHT), outcome.scene, self._document.style)
        self.viewport = layout.fitted_viewport(area, outcome, self._view)
        self._document.set_viewport(self.viewport)

    def _point_at(self, pixel: Floats) -> int | None:
        """Its id. Points of a plane are found where the newest edit put them, even before it is solved."""
        outcome, scene = self._document.outcome, self._document.scene
        outcome = replace(outcome, scene=scene) if outcome.on_plane else outcome
        row = pointer.row_at(outcome, self.viewport, pixel)
        return None if row is None else int(outcome.scene.points.ids[row])

    def press(self, pixel: Floats, is_right: bool) -> None:
        if self.viewport.contains(pixel):
            document, point = self._document, self._point_at(pixel)
            on_tube = point is None and pointer.is_on_tube(document.figure, self.viewport, pixel)
            curve = document.outcome.function if on_tube else None
            self._press = _Press(pixel, is_right, point, curve, document.scene, self.viewport)

    def move(self, pixel: Floats | None) -> None:
        """None when the pointer has left."""
        press, document = self._press, self._document
        self._pointer = pixel if pixel is not None and self.viewport.contains(pixel) else None
        if press is None or pixel is None:
            return
        press.has_moved |= bool(np.hypot(*(pixel - press.pixel)) >= DRAG_PIXELS)
        if not press.has_moved or press.is_right:
            return
        shift = (pixel - press.pixel) / press.viewport.scale
        if press.curve is not None:
            epsilon = pointer.epsilon_at(press.curve, press.viewport.to_places(pixel))
            document.configure(gesture=True, epsilon=epsilon)
        elif press.point is None or not press.scene.is_plane:
            self._follows_points = False
            self._set_view(tuple((press.viewport.view - np.repeat(shift, 2)).tolist()))
        else:
            ids = [press.point]
            places = filled_items(press.scene)[press.scene.points.rows(ids)] + shift
            document.select(ids)
            document.attempt(lambda scene: edits.change(scene, ids, items=places), "move", gesture=True)

    def release(self, pixel: Floats) -> None:
        self.move(pixel)
        press, self._press, document = self._press, None, self._document
        document.end_gesture()
        if press is None:
            return
        if not press.has_moved:
            self._click(press)
        elif press.is_right and document.scene.model_type.has_pairs:
            better, worse = press.point, self._point_at(pixel)
            if better is not None and worse is not None:
                document.attempt(lambda scene: edits.add_pair(scene, better, worse), "new pair")
        self._update_viewport()

    def _click(self, press: _Press) -> None:
        document = self._document
        document.select([] if press.point is None else [press.point])
        if press.point is None and document.scene.is_plane:
            label = min(document.label, len(document.scene.class_names))
            label = next_class(document.scene, label) if press.is_right else label
            place = self.viewport.to_places(press.pixel)
            document.attempt(lambda scene: edits.add(scene, [place], label), "new point")

    def zoom(self, pixel: Floats, factor: float) -> None:
        fixed, self._follows_points = np.repeat(self.viewport.to_places(pixel), 2), False
        self._set_view(tuple((fixed + (self.viewport.view - fixed) / factor).tolist()))

    def _context(self, painter: Painter) -> Context:
        return Context(painter, self._document.figure, self.viewport)

    def shapes(self) -> list[Shape]:
        ctx = self._context(painter := CanvasPainter(self._document.style))
        painter.rectangle(Box(0, 0, WIDTH, HEIGHT), ctx.theme.background)
        draw_frame(ctx)
        legend.paint(ctx)
        layout.paint_plane(ctx)
        pointer.selection(ctx, self._document.selection, None)
        return painter.shapes

    def hover(self) -> tuple[list[str], str]:
        """The lines about what is under the pointer, and the CSS name of its cursor."""
        outcome, pixel = self._document.outcome, self._pointer
        if self._press or pixel is None:
            return [], "grabbing" if self._press and self._press.has_moved else "default"
        row, pair = (find(outcome, self.viewport, pixel) for find in (pointer.row_at, pointer.pair_at))
        on_point, elsewhere = ("grab", "crosshair") if outcome.scene.is_plane else ("pointer", "default")
        if pointer.is_on_tube(self._document.figure, self.viewport, pixel):
            elsewhere = "ns-resize"
        lines = pointer.hover_lines(
            self._context(TextRecorder(self._document.style)), outcome, pixel, row, pair
        )
        return lines, elsewhere if row is None else on_point
