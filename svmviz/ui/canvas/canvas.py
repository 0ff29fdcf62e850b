"""A view of one figure that can be panned and zoomed. What a click does is up to its tool."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QMarginsF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsView

from svmviz.engine.arrays import Floats
from svmviz.figure.figure import Figure
from svmviz.figure.outcome import Outcome
from svmviz.figure.strokes import distances_to_segments
from svmviz.figure.viewport import Viewport, around
from svmviz.live.document import Document
from svmviz.scene.scene import View
from svmviz.ui.canvas import hover
from svmviz.ui.canvas.picture import CachedImage
from svmviz.ui.canvas.tool import PanTool, Pointer, SelectTool, Tool
from svmviz.ui.paint import layout
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.plot import set_margins

ZOOM_PER_NOTCH = 1.2


class Canvas(pg.PlotWidget):
    plane_changed = Signal()
    tool_changed = Signal()

    def __init__(self, document: Document, with_legend: bool = True) -> None:
        """It shows what `show_figure` gives it, and shares the document's style and selection."""
        super().__init__(enableMenu=False, background=None)
        self.document = document
        self.figure = Figure(Outcome(document.scene))
        self.overlays: list[
            Callable[[PaintContext], None]
        ] = []  # painted over the figure; call `repaint_overlays`
        self.pointer: Floats | None = None  # the pixel under the mouse
        self.tool: Tool = SelectTool(self)
        self._with_legend = with_legend
        self._held: tuple[Tool, Qt.MouseButton] | None = None
        self._space = False
        self._following = True  # a picture that the model lays out stays in view, until the user takes over
        self._borders = QMarginsF()
        self._picture = CachedImage(with_legend)
        self._box = self.getViewBox()
        for side in ("left", "bottom"):
            self.plotItem.hideAxis(side)
        self.plotItem.hideButtons()
        self._box.disableAutoRange()
        self._box.setAspectLocked(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)  # files dropped here go to the window
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleName("Canvas")
        self.setMinimumSize(200, 160)
        self.plane = self._measure()  # what is in view, and on which pixels
        self._box.sigRangeChanged.connect(self._moved)
        self._box.geometryChanged.connect(self._moved)
        document.selection_changed.connect(self.repaint_overlays)
        document.style_changed.connect(self._lay_out)
        document.scene_changed.connect(self._follow)
        self._lay_out()

    def _measure(self) -> Viewport:
        (left, right), (bottom, top) = self._box.viewRange()
        x, y, width, height = self._box.geometry().getRect()
        return Viewport((left, right, bottom, top), max(width, 20.0), max(height, 20.0), x, y)

    def show_figure(self, figure: Figure) -> None:
        before, self.figure = self.figure.outcome.scene, figure
        if figure.outcome.scales_freely == bool(self._box.state["aspectLocked"]):
            self._box.setAspectLocked(not figure.outcome.scales_freely)
        scene = figure.outcome.scene
        if any(
            getattr(scene, name) is not getattr(before, name)
            for name in ("settings", "layers", "class_names")
        ):
            self._lay_out()
        self.repaint_overlays()
        self._follow()

    def set_tool(self, tool: Tool) -> None:
        self._let_go()
        self.tool = tool
        self.viewport().setCursor(tool.cursor(None))
        self.tool_changed.emit()
        self.repaint_overlays()

    def repaint_overlays(self) -> None:
        self.viewport().update()

    def set_view(self, view: View) -> None:
        left, right, bottom, top = view
        spans, size = (right - left, top - bottom), np.abs(view).reshape(2, 2).max(axis=1)
        # Past these limits neighbouring pixels would share a coordinate, or a square would overflow.
        if np.all(spans > np.maximum(1e-11 * size, 1e-140)) and size.max() < 1e120:
            self._box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def fit_to_data(self) -> None:
        self._following = True
        self.set_view(around(self.figure.outcome.places))

    def zoom(self, factor: float | Floats, about: Floats | None = None) -> None:
        """By a factor, or one for each axis, about a pixel."""
        plane, self._following = self.plane, False
        fixed = plane.centre if about is None else plane.to_places(about)
        ranges = fixed[:, None] + (np.reshape(plane.view, (2, 2)) - fixed[:, None]) / np.reshape(
            factor, (-1, 1)
        )
        self.set_view(tuple(ranges.ravel().tolist()))

    def pan(self, pixels: Floats) -> None:
        plane, self._following = self.plane, False
        self.set_view(tuple((plane.view - np.repeat(pixels / plane.scale, 2)).tolist()))

    def row_at(self, pixel: Floats) -> int | None:
        """The row, in the figure's scene, of the point under a pixel."""
        places = self.figure.outcome.places
        if not len(places):
            return None
        offsets = self.plane.to_pixels(places) - pixel
        distances = np.einsum("ij,ij->i", offsets, offsets)[::-1]  # the newest point lies on top
        row = int(distances.argmin())
        reach = (16 if self.figure.outcome.scene.points.kind == "images" else 8) * self.document.style.scale
        return len(places) - 1 - row if distances[row] <= reach**2 else None

    def pair_at(self, pixel: Floats) -> int | None:
        """The index, among the figure's pairs, of the arrow under a pixel."""
        outcome = self.figure.outcome
        if not (0 < len(outcome.pairs) <= 400 and len(outcome.places)):
            return None
        ends = self.plane.to_pixels(outcome.places)[outcome.pairs]
        distances = distances_to_segments(pixel, ends[:, 0], ends[:, 1])
        return int(distances.argmin()) if distances.min() <= 4 * self.document.style.scale else None

    def paint_overlays(self, page: PaintContext) -> None:
        page.painter.save()
        page.painter.setClipRect(page.rect)
        for overlay in self.overlays:
            overlay(page)
        page.painter.restore()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        page = PaintContext(
            painter, self.figure, self.plane, self.document.style, concealed=self.document.concealed
        )
        painter.save()
        painter.resetTransform()
        painter.drawImage(0, 0, self._picture.of(page, self.viewport().size(), self.devicePixelRatioF()))
        self.paint_overlays(page)
        painter.setClipRect(page.rect)
        hover.selection(page, self.document)
        (self._held[0] if self._held else self.tool).paint(page)
        if self.pointer is not None and self._held is None and self.tool.hovers:
            told = self.document.disclosed(page.outcome)
            hover.card(page, told, self.pointer, self.row_at(self.pointer), self.pair_at(self.pointer))
        painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "plane" in vars(self):  # pyqtgraph resizes while it is being constructed
            self._lay_out()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer_of(event)
        self.setFocus()
        if self._held is None and self.plane.contains(pointer.pixel):
            panning = self._space or event.button() == Qt.MouseButton.MiddleButton
            if panning or event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
                self._held = PanTool(self) if panning else self.tool, event.button()
                self._held[0].press(pointer)
                self.repaint_overlays()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)  # two quick clicks are two clicks

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer_of(event)
        self.pointer = pointer.pixel if self.plane.contains(pointer.pixel) else None
        if self._held:
            self._held[0].move(pointer)
            if self._held and self._held[0].waits_for_frames:
                return
        else:
            self.viewport().setCursor(
                self.tool.cursor(pointer) if self.pointer is not None else Qt.CursorShape.ArrowCursor
            )
        self.repaint_overlays()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held and self._held[1] == event.button():
            self._held[0].release(self._pointer_of(event))
            self._let_go()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.repaint_overlays()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Over an axis that scales freely, only that axis is zoomed."""
        pixel, plane = np.array([event.position().x(), event.position().y()]), self.plane
        axes = np.array([pixel[0] >= plane.x, pixel[1] <= plane.y + plane.height])
        notches = event.angleDelta().y() / 120 * (axes if self.figure.outcome.scales_freely else 1)
        self.zoom(ZOOM_PER_NOTCH**notches, pixel)

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), self.pointer)
            return True
        return bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._space = True
        elif not self.tool.key(event):
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space = False

    def focusOutEvent(self, event: QEvent) -> None:
        self._space = False
        super().focusOutEvent(event)

    def _pointer_of(self, event: QMouseEvent) -> Pointer:
        pixel = np.array([event.position().x(), event.position().y()])
        extend = event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier)
        return Pointer(
            pixel, self.plane.to_places(pixel), event.button() == Qt.MouseButton.RightButton, bool(extend)
        )

    def _let_go(self) -> None:
        if self._held:
            self._held[0].finish()
            self._held = None
            self.document.end_gesture()
            self.repaint_overlays()

    def _moved(self) -> None:
        before, self.plane = self.plane, self._measure()
        if self.plane != before:
            self.plane_changed.emit()
        self.repaint_overlays()

    def _lay_out(self) -> None:
        borders = layout.borders(
            self.figure.outcome.scene, self.document.style, self.width(), self._with_legend
        )
        if borders != self._borders:
            self._borders = borders
            set_margins(self.plotItem, borders.left(), borders.top(), borders.right(), borders.bottom())
        self.repaint_overlays()

    def _follow(self) -> None:
        outcome = self.figure.outcome
        unsettled = self.document.history.in_gesture or (outcome.fit and outcome.fit.status == "running")
        if outcome.on_plane or not self._following or unsettled or not len(outcome.places):
            return
        plane = self.plane
        pixels = plane.to_pixels(outcome.places)
        shares = np.ptp(pixels, axis=0) / (plane.width, plane.height)
        filled = shares[shares > 1e-9].min(initial=1) if outcome.scales_freely else shares.max()
        if filled < 0.55 or not plane.contains(pixels, -6).all():
            self.fit_to_data()


class MainCanvas(Canvas):
    """The canvas whose view the document draws for."""

    default_tool_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.setObjectName("canvas")
        document.figure_changed.connect(self._take_figure)
        document.replaced.connect(self._choose_view)
        self._take_figure()
        self._choose_view()

    def start(self) -> None:
        self.plane_changed.connect(self._send_plane)
        self._send_plane()

    def _send_plane(self) -> None:
        self.document.set_viewport(self.plane)

    def _take_figure(self) -> None:
        self.show_figure(self.document.figure)

    def _choose_view(self) -> None:
        self._let_go()
        self.fit_to_data()
        if self.document.scene.view:
            self.set_view(self.document.scene.view)
