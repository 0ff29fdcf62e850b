"""The part that shows a 3D figure: the pointer and the keys turn it, and a click selects a point."""

from collections.abc import Callable

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.events import ARROWS, Cursor, Key, Pointer, nearest_within
from svmviz.draw.layout import Part
from svmviz.draw.legend import draw_legend, legend_height
from svmviz.draw.painter import Painter
from svmviz.draw.style import Style
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats
from svmviz.figure.figure import Figure
from svmviz.figure.layers.context import Context
from svmviz.live.document import Document
from svmviz.views.plane.tooltips import about_point
from svmviz.views.space.camera import Camera
from svmviz.views.space.figure_3d import Figure3D, Pose
from svmviz.views.space.painter_3d import Painter3D

DEGREES_PER_PIXEL, DEGREES_PER_KEY = 0.45, 6.0
HINT = "Drag or use the arrow keys to turn it. Scroll zooms, and Home resets."


class Orbit(Part):
    """Call `show` before it is drawn. It leaves keeping the camera to `turn`."""

    name, description = "orbit", "Feature space in three dimensions"
    interactive = True
    aspect = 1.1
    figure: Figure3D
    pose: Pose

    def __init__(self, document: Document, turn: Callable[[Camera], object]) -> None:
        self._document, self._turn = document, turn
        self.camera, self._opacity = Camera(), 1.0
        self.pixels: Floats = np.empty((0, 2))  # where each of the figure's points is on the screen
        self._rows = np.empty(0, np.int64)

    def show(self, figure: Figure3D, pose: Pose, camera: Camera, opacity: float = 1.0) -> "Orbit":
        self.figure, self.pose, self.camera, self._opacity = figure, pose, camera, opacity
        return self

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return 0, 1.1 * width

    def _frame(self, painter: Painter, box: Box) -> Painter3D:
        viewport = Viewport.on(box, (0.0, 1.0, 0.0, 1.0))
        ctx = Context(painter, Figure(self.figure.outcome), viewport, self._document.concealed)
        return Painter3D(ctx, self.figure, self.pose, self.camera, self._opacity)

    def paint(self, painter: Painter, box: Box) -> None:
        style, trial = painter.style, self._frame(painter, box)
        entries = trial.legend() if trial.ctx.shows("legend") else []
        area = box.inset(0, legend_height(entries, style, box.width), 0, 0)
        area = area._replace(height=max(area.height, 20))  # in a tiny box the legend takes all the room
        frame, ids = self._frame(painter, area), self.figure.outcome.scene.points.ids[self.figure.rows]
        draw_legend(painter, entries, box.left, area.top, box.width)
        with painter.clipped(area):
            frame.paint(np.isin(ids, () if style.on_page else self._document.selection))
        if not style.on_page:
            self.pixels, self._outcome, self._rows = frame.pixels, self.figure.outcome, self.figure.rows

    def _row_at(self, pointer: Pointer) -> int | None:
        nearest = nearest_within(np.hypot(*(self.pixels - pointer.pixel).T), 8 * self._document.style.scale)
        return None if nearest is None else int(self._rows[nearest])

    def tooltip(self, pointer: Pointer) -> list[str]:
        row = self._row_at(pointer)
        return [] if row is None else about_point(self._outcome, row)

    def cursor(self, pointer: Pointer) -> Cursor:
        return "grab" if self._row_at(pointer) is None else "pointer"

    def click(self, pointer: Pointer) -> None:
        row, selection = self._row_at(pointer), self._document.selection
        ids = self._outcome.scene.points.ids[[] if row is None else [row]]
        self._document.select(np.setxor1d(selection, ids) if pointer.extend else ids)

    def _move_camera(self, camera: Camera) -> bool:
        self.camera = camera
        self._turn(camera)
        return True

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        moved = pointer.pixel - (self.last or start).pixel
        self._move_camera(self.camera.turned(*(DEGREES_PER_PIXEL * moved)))

    def wheel(self, pixel: Floats, notches: float) -> bool:
        return self._move_camera(self.camera.zoomed(1.15**notches))

    def key(self, key: Key) -> bool:
        if key.name in ARROWS:
            return self._move_camera(self.camera.turned(*(DEGREES_PER_KEY * np.array(ARROWS[key.name]))))
        return key.name == "Home" and self._move_camera(Camera())
