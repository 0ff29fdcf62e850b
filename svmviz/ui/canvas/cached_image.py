"""The canvas's figure, cached as an image."""

import weakref
from collections.abc import Callable

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from svmviz.figure.figure import Figure
from svmviz.figure.layers import layout
from svmviz.figure.layers.context import Context
from svmviz.ui.paint.painter import QtPainter

MANY_POINTS = 20_000
DELAY_MS = 4


class CachedImage:
    """Hovering then repaints no point, and a drag repaints neither the axes nor the legend.

    A figure of many points is painted a moment later, in a turn of the event loop that does nothing else.
    Opening a dock resizes the canvas several times in one turn, and would paint it each time.
    """

    def __init__(self, widget: QWidget, with_legend: bool) -> None:
        self._with_legend = with_legend
        self._image = QImage()
        # Weak references, so that a canvas that is covered does not keep an old solution in memory.
        self._figure: Callable[[], Figure | None] = lambda: None  # in the image
        self._last: Callable[[], Figure | None] = lambda: None  # that was drawn
        self._frame_key: object = None
        self._point_geometry: dict[str, object] = {}
        self._is_delayed = False
        self._delay = QTimer(widget, interval=DELAY_MS, singleShot=True)
        self._delay.timeout.connect(widget.update)

    def draw(self, painter: QPainter, target: Context, size: QSize, ratio: float) -> None:
        figure, whole = target.figure, QRect(QPoint(), size)
        frame_key = (layout.frame_key(target), target.concealed, size, ratio)
        has_frame, is_new = frame_key == self._frame_key, figure is not self._last()
        self._last = weakref.ref(figure)
        is_due, self._is_delayed = self._is_delayed and not self._delay.isActive(), False
        is_small = len(target.scene.points) < MANY_POINTS
        parts = [whole]  # of the image, to be shown
        if has_frame and figure is self._figure():
            target.reuse(self._point_geometry)
        elif has_frame and is_new and is_small and not figure.fine:  # a frame of a drag is shown only once
            ctx = _context(painter, target)
            layout.paint_plane(ctx)
            target.reuse(ctx.point_geometry)
            parts = list(QRegion(whole) - QRegion(QRectF(*target.box).toRect()))  # type: ignore[call-overload]
        elif is_due or is_small:
            self._paint(target, size, ratio, frame_key)
            target.reuse(self._point_geometry)
        else:
            self._is_delayed = True
            painter.fillRect(whole, QColor(target.theme.background))
            if not self._delay.isActive():
                self._delay.start()
        for part in parts:  # several times quicker than a clip region
            source = QRectF(QPointF(part.topLeft()) * ratio, part.size().toSizeF() * ratio)
            painter.drawImage(QPointF(part.topLeft()), self._image, source)

    def _paint(self, target: Context, size: QSize, ratio: float, frame_key: object) -> None:
        if self._image.size() != size * ratio:
            self._image = QImage(size * ratio, QImage.Format.Format_RGB32)
        self._image.setDevicePixelRatio(ratio)
        with QPainter(self._image) as painter:
            ctx = _context(painter, target)
            if frame_key == self._frame_key:
                layout.paint_plane(ctx)
            else:
                self._image.fill(QColor(target.theme.background))
                layout.paint_figure(ctx, self._with_legend)
        self._figure = weakref.ref(target.figure)
        self._frame_key, self._point_geometry = frame_key, ctx.point_geometry


def _context(painter: QPainter, like: Context) -> Context:
    own = QtPainter(painter, like.painter.style)
    own.in_motion = like.painter.in_motion
    return Context(own, like.figure, like.viewport, like.concealed)
