"""The drawing primitives of all layers, on a `QPainter`."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTransform,
)

from svmviz.draw.marks import Mark
from svmviz.draw.strokes import dashes_of, hatch_lines, segments_of
from svmviz.draw.style import Stroke
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Image
from svmviz.figure.figure import Figure
from svmviz.figure.layers.context import Box, Context, TextLayout
from svmviz.ui.paint.items import as_qimage
from svmviz.ui.paint.marks import paint_mark, stamp
from svmviz.ui.style import Style, as_pen, faded

MOVING_BLOCK = 3  # pixels of one colour in the shading of a coarse figure: copying is quicker than blending


def polygon(pixels: Floats) -> QPolygonF:
    result: QPolygonF = create_qpolygonf(len(pixels))
    if len(pixels):
        ndarray_from_qpolygonf(result)[:] = np.clip(pixels, -3e4, 3e4)
    return result


def _path(rings: list[Floats]) -> QPainterPath:
    path = QPainterPath()
    for ring in rings:
        path.addPolygon(polygon(ring))
    return path


def _stretched(image: QImage, size: QSize) -> QImage:
    """`QImage.scaled` is several times slower."""
    result = QImage(size, image.format())
    with QPainter(result) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(result.rect(), image)
    return result


@lru_cache(maxsize=8)
def _hatch_tile(colour: str, width: float, side: int) -> QImage:
    tile = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    tile.fill(Qt.GlobalColor.transparent)
    with QPainter(tile) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), width))
        for total in (0, side, 2 * side):
            painter.drawLine(QLineF(total + side, -side, -side, total + side))
    return tile


class PaintContext(Context):
    """With `vector`, marks are shapes, not sprites. It takes a `QPen` wherever it takes a `Stroke`."""

    style: Style

    def __init__(
        self,
        painter: QPainter,
        figure: Figure,
        viewport: Viewport,
        style: Style,
        vector: bool = False,
        concealed: frozenset[str] = frozenset(),
    ) -> None:
        super().__init__(figure, viewport, style, concealed)
        self.painter, self.vector = painter, vector
        self.rect = QRectF(viewport.x, viewport.y, viewport.width, viewport.height)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    @property
    def point_geometry(self) -> dict[str, object]:
        """The cached properties that another context of the same figure and viewport can reuse."""
        names = ("pixels", "in_view", "radius", "label_space")
        return {name: value for name, value in vars(self).items() if name in names}

    def reuse(self, point_geometry: dict[str, object]) -> None:
        """Take over that of the context that painted the figure. Labels then avoid the figure's own."""
        vars(self).update(point_geometry)
        if "label_space" in point_geometry:
            self.label_space = self.label_space.copy()

    def marks(self, mark: Mark, pixels: Floats, opacity: float = 1.0) -> None:
        if not len(pixels):
            return
        before = self.painter.opacity()
        self.painter.setOpacity(before * opacity)
        if self.vector:
            for x, y in pixels.tolist():
                paint_mark(self.painter, mark, x, y)
        else:
            stamp(self.painter, mark, pixels)
        self.painter.setOpacity(before)

    def draw_segments(self, starts: Floats, ends: Floats, pen: Stroke | QPen) -> None:
        if not len(starts):
            return
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(starts))
        np.concatenate([starts, ends], axis=1, out=lines.ndarray())
        self.painter.setPen(as_pen(pen))
        self.painter.drawLines(*lines.drawargs())

    def draw_polylines(self, runs: list[Floats], pen: Stroke | QPen) -> None:
        pen = as_pen(pen)
        if not (self.vector or self.figure.fine):
            self._draw_unjoined(runs, pen)
            return
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        for run in runs:
            self.painter.drawPolyline(polygon(run))

    def _draw_unjoined(self, runs: list[Floats], pen: QPen) -> None:
        """Qt paints loose segments several times faster than a joined line, and in motion they look alike."""
        pattern = [length * pen.widthF() for length in pen.dashPattern()]
        starts, ends = dashes_of(runs, pattern) if len(pattern) else segments_of(runs)
        overlap = 0 if len(pattern) or pen.color().alpha() < 255 else 0.08 * (ends - starts)
        self.draw_segments(starts, ends + overlap, QPen(pen.color(), pen.widthF(), c=Qt.PenCapStyle.FlatCap))

    def area(self, pixels: Floats, colour: str | QColor, opacity: float = 1.0) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(faded(colour, opacity) if isinstance(colour, str) else colour)
        self.painter.drawPolygon(polygon(pixels))

    def region(self, rings: list[Floats], colour: str) -> None:
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.fillPath(_path(rings), QColor(colour))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def hatch(self, rings: list[Floats], stroke: Stroke, spacing: float) -> None:
        path = _path(rings)
        self.draw_polylines([ring.clip(-3e4, 3e4) for ring in rings], stroke)
        self.painter.save()
        if self.vector:  # several times slower than a tile, which would be a bitmap in SVG and PDF
            self.painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
            self.segments(*hatch_lines(rings, self.viewport, spacing), stroke)
        else:
            ratio = self.painter.deviceTransform().m11()
            brush = QBrush(_hatch_tile(stroke.colour, stroke.width * ratio, round(spacing * ratio)))
            brush.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
            self.painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform, False
            )
            self.painter.fillPath(path, brush)
        self.painter.restore()

    def rectangle(self, box: Box, fill: str | None, edge: Stroke | None = None, opacity: float = 1.0) -> None:
        if fill:
            self.painter.fillRect(QRectF(*box), faded(fill, opacity))
        if edge:
            self.painter.setPen(as_pen(edge))
            self.painter.setBrush(Qt.BrushStyle.NoBrush)
            self.painter.drawRect(QRectF(*box))

    def rectangles(self, boxes: list[Box], fill: str, opacity: float) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(faded(fill, opacity))
        self.painter.drawRects([QRectF(*box) for box in boxes])

    def image(self, colours: NDArray[np.uint32], box: Box) -> None:
        rows, columns = colours.shape
        image = QImage(colours.data, columns, rows, 4 * columns, QImage.Format.Format_RGB32)
        if not (self.vector or self.figure.fine) and MOVING_BLOCK * columns < box[2] < 2 * self.rect.width():
            image = _stretched(image, QSizeF(*box[2:]).toSize() / MOVING_BLOCK)
            self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        else:
            self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.painter.drawImage(QRectF(*box), image.copy() if self.vector else image)

    def thumbnail(self, item: Image, box: Box) -> None:
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.painter.drawImage(QRectF(*box), as_qimage(item))

    def arrows(self, starts: Floats, ends: Floats, pen: Stroke | QPen, gap: float = 0.0) -> None:
        if isinstance(pen, QPen):
            pen = Stroke(pen.color().name(), pen.widthF(), tuple(pen.dashPattern()), pen.color().alphaF())
        super().arrows(starts, ends, pen, gap)

    def text(
        self,
        text: str,
        centre: Floats,
        colour: str,
        size: float = 12,
        bold: bool = False,
        boxed: bool = False,
        layout: TextLayout = "centred",
    ) -> None:
        if layout == "vertical":
            self.painter.save()
            self.painter.translate(*centre.tolist())
            self.painter.rotate(-90)
            self.text(text, np.zeros(2), colour, size, bold, boxed)
            self.painter.restore()
            return
        (x, y), (width, height, ascent) = centre.tolist(), self.style.metrics(text, size, bold)
        left, top = x - (width / 2 if layout == "centred" else 0), y - height / 2
        if boxed:
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(faded(self.theme.background, 0.92))
            self.painter.drawRoundedRect(QRectF(left - 3, top, width + 6, height), 4, 4)
        self.painter.setFont(self.style.font(size, bold))
        self.painter.setPen(QColor(colour))
        self.painter.drawText(QPointF(left, top + ascent), text)


Overlay = Callable[[PaintContext], None]  # paints over the figure
