"""A widget that paints one figure, pans and zooms it, and finds the point under a pixel."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QMarginsF, QRectF, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsView, QGraphicsWidget

from svmviz.draw.viewport import Viewport, around
from svmviz.engine.data.arrays import Floats
from svmviz.figure.figure import Figure
from svmviz.figure.layers import pointer
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.scene.scene import Scene, View
from svmviz.ui.canvas.cached_image import CachedImage
from svmviz.ui.paint import layout
from svmviz.ui.paint.context import Overlay, PaintContext

ZOOM_PER_NOTCH = 1.2
ASPECT_TOLERANCE = 0.03  # a smaller change of scaling leaves the view alone, and no eye sees it
_LEGEND_FIELDS = ("settings", "layers", "class_names")  # of a scene; the height of the legend depends on them


def _scaling(scene: Scene) -> tuple[str | None, bool]:
    return scene.settings.scale, scene.settings.project


class FigureView(pg.PlotWidget):
    plane_changed = Signal()

    def __init__(self, document: Document, with_legend: bool = True) -> None:
        """It shows the figure given to `show_figure`, with the document's style and selection."""
        super().__init__(enableMenu=False, background=None)
        self.document = document
        self.figure = Figure(Outcome(document.scene))
        self.overlays: list[Overlay] = []  # painted over the figure; call `repaint_overlays`
        self.pointer: Floats | None = None  # the pixel under the mouse
        self._with_legend = with_legend
        self._auto_fit = True  # keep items that the model places in view, until the user pans or zooms
        self._borders = QMarginsF()
        self._image = CachedImage(self.viewport(), with_legend)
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
        self._box.sigRangeChanged.connect(self._range_changed)
        self._box.geometryChanged.connect(self._range_changed)
        document.selection_changed.connect(self.repaint_overlays)
        document.style_changed.connect(self._update_margins)
        document.scene_changed.connect(self._follow_aspect)
        document.scene_changed.connect(self._refit)
        self._update_margins()

    def _measure(self) -> Viewport:
        (left, right), (bottom, top) = self._box.viewRange()
        x, y, width, height = self._box.geometry().getRect()
        return Viewport((left, right, bottom, top), max(width, 20.0), max(height, 20.0), x, y)

    def show_figure(self, figure: Figure) -> None:
        before, self.figure = self.figure.outcome.scene, figure
        self._follow_aspect()
        scene = figure.outcome.scene
        if any(getattr(scene, name) is not getattr(before, name) for name in _LEGEND_FIELDS):
            self._update_margins()
        self.repaint_overlays()
        if _scaling(scene) != _scaling(before):
            self.fit_to_data()
        self._refit()

    def _follow_aspect(self) -> None:
        """Space the axes as the model sees them. A drag changes the scaling, but must not move the view."""
        outcome, present = self.figure.outcome, float(self._box.state["aspectLocked"])
        if self.document.history.in_gesture and outcome.on_plane:
            return
        wanted = 0.0 if outcome.scales_freely else float(outcome.units[1] / outcome.units[0])
        if not math.isclose(wanted, present, rel_tol=0.0 if wanted == 1 else ASPECT_TOLERANCE):
            self._box.setAspectLocked(bool(wanted), wanted)

    def repaint_overlays(self) -> None:
        self.viewport().update()

    def set_view(self, view: View) -> None:
        left, right, bottom, top = view
        spans, size = (right - left, top - bottom), np.abs(view).reshape(2, 2).max(axis=1)
        # Past these limits neighbouring pixels would share a coordinate, or a square would overflow.
        if np.all(spans > np.maximum(1e-11 * size, 1e-140)) and size.max() < 1e120:
            self._box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def fit_to_data(self) -> None:
        self._auto_fit = True
        self.set_view(around(self.figure.outcome.places))

    def zoom(self, factor: float | Floats, about: Floats | None = None) -> None:
        """Zoom by a factor, or by one for each axis, keeping the pixel `about` fixed."""
        plane, self._auto_fit = self.plane, False
        fixed = plane.centre if about is None else plane.to_places(about)
        offsets = np.reshape(plane.view, (2, 2)) - fixed[:, None]
        ranges = fixed[:, None] + offsets / np.reshape(factor, (-1, 1))
        self.set_view(tuple(ranges.ravel().tolist()))

    def pan(self, pixels: Floats) -> None:
        plane, self._auto_fit = self.plane, False
        self.set_view(tuple((plane.view - np.repeat(pixels / plane.scale, 2)).tolist()))

    def row_at(self, pixel: Floats) -> int | None:
        """The row, in the figure's scene, of the point under a pixel."""
        return pointer.row_at(self.figure.outcome, self.plane, pixel, self.document.style.scale)

    def pair_at(self, pixel: Floats) -> int | None:
        """The index, among the figure's pairs, of the arrow under a pixel."""
        return pointer.pair_at(self.figure.outcome, self.plane, pixel, self.document.style.scale)

    def paint_overlays(self, ctx: PaintContext) -> None:
        ctx.painter.save()
        ctx.painter.setClipRect(ctx.rect)
        for overlay in self.overlays:
            overlay(ctx)
        ctx.painter.restore()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        document = self.document
        ctx = PaintContext(painter, self.figure, self.plane, document.style, concealed=document.concealed)
        painter.save()
        painter.resetTransform()
        self._image.draw(ctx, self.viewport().size(), self.devicePixelRatioF())
        self.paint_overlays(ctx)
        painter.setClipRect(ctx.rect)
        pointer.selection(ctx, document.selection, document.selected_pair)
        self._paint_tool(ctx)
        painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "plane" in vars(self):  # pyqtgraph resizes while it is being constructed
            self._update_margins()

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
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom(1 + event.value(), self.pointer)
            return True
        return bool(super().viewportEvent(event))

    def _paint_tool(self, ctx: PaintContext) -> None:
        """Paint what belongs to the mouse, last of all."""

    def _range_changed(self) -> None:
        before, self.plane = self.plane, self._measure()
        if self.plane != before:
            self.plane_changed.emit()
        self.repaint_overlays()

    def _update_margins(self) -> None:
        scene, style = self.figure.outcome.scene, self.document.style
        borders = layout.borders(scene, style, self.width(), self._with_legend)
        if borders != self._borders:
            self._borders = borders
            # `plotItem.layout` is the layout or Qt's method, depending on pyqtgraph's version.
            grid = QGraphicsWidget.layout(self.plotItem)
            grid.setContentsMargins(borders.left(), borders.top(), borders.right(), borders.bottom())
            grid.activate()
        self.repaint_overlays()

    def _refit(self) -> None:
        """Fit the view again if the items that the model places have left it, or fill too little of it."""
        outcome = self.figure.outcome
        changing = self.document.history.in_gesture or (outcome.fit and outcome.fit.status == "running")
        if outcome.on_plane or not self._auto_fit or changing or not len(outcome.places):
            return
        plane = self.plane
        pixels = plane.to_pixels(outcome.places)
        shares = np.array([np.ptp(pixels[:, 0]) / plane.width, np.ptp(pixels[:, 1]) / plane.height])
        filled = shares[shares > 1e-9].min(initial=1) if outcome.scales_freely else shares.max()
        if filled < 0.55 or not plane.contains(pixels, -6).all():
            self.fit_to_data()
