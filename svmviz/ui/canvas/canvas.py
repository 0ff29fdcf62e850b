"""The widget of the main plane."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsView, QGraphicsWidget, QWidget

from svmviz.draw.box import Box
from svmviz.draw.surface import Surface
from svmviz.ui.canvas.cached_image import CachedImage
from svmviz.ui.paint.painter import QtPainter
from svmviz.ui.surface import SurfaceEvents
from svmviz.views.plane.plane import PlanePart


class Canvas(SurfaceEvents, pg.PlotWidget):
    """Its `ViewBox` covers the plane's area and has its range, so a script can read or set that as usual."""

    def __init__(self, plane: PlanePart) -> None:
        super().__init__(enableMenu=False, background=None)
        self.plane, self.document, self.surface = plane, plane.document, Surface(lambda: plane)
        self._image = CachedImage(self.viewport(), plane.with_legend)
        self._box, self._placing = self.getViewBox(), False
        for side in ("left", "bottom"):
            self.plotItem.hideAxis(side)
        self.plotItem.hideButtons()
        self._box.disableAutoRange()
        self.setObjectName(plane.name)
        self.setAccessibleName("Canvas")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)  # files dropped here go to the window
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(200, 160)
        self._box.sigRangeChanged.connect(self._take_range)
        plane.changed.connect(self._repaint)
        plane.viewport_changed.connect(self._place_view_box)
        self.document.style_changed.connect(self._lay_out)
        self._lay_out()

    def painted_widget(self) -> QWidget:
        return self.viewport()

    def drawBackground(self, qt: QPainter, rect: QRectF) -> None:
        qt.save()
        qt.resetTransform()
        ctx = self.plane.context(QtPainter(qt, self.document.style))
        self._image.draw(qt, ctx, self.viewport().size(), self.devicePixelRatioF())
        self.plane.paint_foreground(ctx)
        qt.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "_placing" in vars(self):  # pyqtgraph resizes while it is being constructed
            self._lay_out()

    def viewportEvent(self, event: QEvent) -> bool:
        return self.pinched(event) or bool(super().viewportEvent(event))

    def _repaint(self) -> None:
        self.viewport().update()

    def _lay_out(self) -> None:
        box = Box(0, 0, self.width(), self.height())
        self.surface.lay_out(box, self.document.style)
        self.plane.resize(box, self.document.style)
        self._place_view_box()
        self._repaint()

    def _place_view_box(self) -> None:
        area, limits, self._placing = self.plane.viewport.box, self.plane.viewport.limits, True
        # `plotItem.layout` is the layout or Qt's method, depending on pyqtgraph's version.
        grid = QGraphicsWidget.layout(self.plotItem)
        grid.setContentsMargins(area.left, area.top, self.width() - area.right, self.height() - area.bottom)
        grid.activate()
        self._box.setRange(xRange=limits[:2], yRange=limits[2:], padding=0)
        self._placing = False

    def _take_range(self) -> None:
        (left, right), (bottom, top) = self._box.viewRange()
        if not self._placing and (left, right, bottom, top) != self.plane.viewport.limits:
            self.plane.move_to((left, right, bottom, top))
