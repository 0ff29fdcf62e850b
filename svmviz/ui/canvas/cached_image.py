"""The canvas's figure, cached as an image."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from svmviz.figure.figure import Figure
from svmviz.ui.paint import layout
from svmviz.ui.paint.context import PaintContext


class CachedImage:
    """Hovering then repaints no point, and a drag repaints neither the axes nor the legend."""

    def __init__(self, with_legend: bool) -> None:
        self._with_legend = with_legend
        self._image = QImage()
        self._figure: Figure | None = None
        self._frame_key: object = None
        self._point_geometry: dict[str, object] = {}

    def render(self, target: PaintContext, size: QSize, ratio: float) -> QImage:
        frame_key = (layout.frame_key(target), size, ratio)
        if target.figure is not self._figure or frame_key != self._frame_key:
            self._paint(target, size, ratio, frame_key)
        vars(target).update(self._point_geometry)
        return self._image

    def _paint(self, target: PaintContext, size: QSize, ratio: float, frame_key: object) -> None:
        if self._image.size() != size * ratio:
            self._image = QImage(size * ratio, QImage.Format.Format_RGB32)
        self._image.setDevicePixelRatio(ratio)
        with QPainter(self._image) as painter:
            ctx = PaintContext(
                painter, target.figure, target.viewport, target.style, concealed=target.concealed
            )
            if frame_key == self._frame_key:
                layout.paint_plane(ctx)
            else:
                layout.paint(ctx, QRectF(-2, -2, size.width() + 4, size.height() + 4), self._with_legend)
        self._figure, self._frame_key, self._point_geometry = target.figure, frame_key, ctx.point_geometry
