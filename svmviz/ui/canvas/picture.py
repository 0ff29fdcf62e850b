"""The canvas's figure, kept as an image."""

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
        self._surround: object = None
        self._layout: dict[str, object] = {}

    def of(self, like: PaintContext, size: QSize, ratio: float) -> QImage:
        surround = (layout.surround(like), size, ratio)
        if like.figure is not self._figure or surround != self._surround:
            self._paint(like, size, ratio, surround)
        vars(like).update(self._layout)
        return self._image

    def _paint(self, like: PaintContext, size: QSize, ratio: float, surround: object) -> None:
        if self._image.size() != size * ratio:
            self._image = QImage(size * ratio, QImage.Format.Format_RGB32)
        self._image.setDevicePixelRatio(ratio)
        with QPainter(self._image) as painter:
            page = PaintContext(painter, like.figure, like.viewport, like.style, concealed=like.concealed)
            if surround == self._surround:
                layout.paint_plane(page)
            else:
                layout.paint(page, QRectF(-2, -2, size.width() + 4, size.height() + 4), self._with_legend)
        self._figure, self._surround, self._layout = like.figure, surround, page.layout
