"""The drawing primitives on a `QPainter`: for the screen, PNG, SVG, PDF and GIF."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF, QTransform
from PySide6.QtSvg import QSvgRenderer

from svmviz.draw import style as draw_style
from svmviz.draw.box import Box
from svmviz.draw.latex import Typeset
from svmviz.draw.marks import Mark
from svmviz.draw.painter import Colours, Painter, Pixel
from svmviz.draw.strokes import dashes_of, segments_of
from svmviz.draw.style import Stroke
from svmviz.engine.data.arrays import Floats
from svmviz.ui.paint.marks import paint_mark, stamp
from svmviz.ui.style import Style, as_pen, faded

_ANTIALIASING, _SMOOTH_IMAGES = QPainter.RenderHint.Antialiasing, QPainter.RenderHint.SmoothPixmapTransform
MOVING_BLOCK = 3  # pixels of one colour in the shading of a coarse figure: copying is quicker than blending


def _polygon(pixels: Floats) -> QPolygonF:
    result: QPolygonF = create_qpolygonf(len(pixels))
    if len(pixels):
        ndarray_from_qpolygonf(result)[:] = np.clip(pixels, -3e4, 3e4)
    return result


def _path(rings: Sequence[Floats]) -> QPainterPath:
    path = QPainterPath()
    for ring in rings:
        path.addPolygon(_polygon(ring))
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


@lru_cache(maxsize=200)
def _formula_image(formula: Typeset, em: float, colour: str) -> QImage:
    """`em` is in device pixels. The baseline falls between two rows of them, which keeps it sharp."""
    above = math.ceil(formula.ascent * em)
    size = QSize(math.ceil(formula.width * em) + 1, above + math.ceil(formula.descent * em) + 1)
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    box = QRectF(0, above - formula.ascent * em, formula.width * em, (formula.ascent + formula.descent) * em)
    with QPainter(image) as painter:
        renderer = QSvgRenderer(formula.svg.encode())
        renderer.render(painter, box)
        painter.setOpacity(0.5)  # hairlines would fade beside hinted text
        renderer.render(painter, box)
        painter.setOpacity(1.0)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), QColor(colour))
    return image


class QtPainter(Painter):
    style: Style

    def __init__(self, painter: QPainter, style: draw_style.Style, vector: bool = False) -> None:
        """With `vector`, as for SVG and PDF, marks and formulas are outlines and not small images."""
        assert isinstance(style, Style)  # which has the fonts
        super().__init__(style)
        self.qt, self.vector = painter, vector
        painter.setRenderHint(_ANTIALIASING)

    def marks(self, mark: Mark, pixels: Floats, opacity: float = 1.0) -> None:
        if not len(pixels):
            return
        before = self.qt.opacity()
        self.qt.setOpacity(before * opacity)
        if self.vector:
            for x, y in pixels.tolist():
                paint_mark(self.qt, mark, x, y)
        else:
            stamp(self.qt, mark, pixels)
        self.qt.setOpacity(before)

    def mark(self, mark: Mark, at: Pixel) -> None:
        """One mark is placed exactly, and not on whole pixels."""
        paint_mark(self.qt, mark, *at)

    def segments(self, starts: Floats, ends: Floats, stroke: Stroke) -> None:
        if not len(starts):
            return
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(starts))
        np.concatenate([starts, ends], axis=1, out=lines.ndarray())
        self.qt.setPen(as_pen(stroke))
        self.qt.drawLines(*lines.drawargs())

    def polylines(self, runs: Sequence[Floats], stroke: Stroke) -> None:
        if self.in_motion and len(runs) and isinstance(stroke, Stroke):
            # Qt paints loose segments several times faster than a joined line, and in motion they look alike.
            pattern = [length * stroke.width for length in stroke.dashes]
            starts, ends = dashes_of(runs, pattern) if pattern else segments_of(runs)
            overlap = 0 if pattern or stroke.opacity < 1 else 0.08 * (ends - starts)
            self.segments(starts, ends + overlap, Stroke(stroke.colour, stroke.width, (), stroke.opacity))
            return
        self.qt.setPen(as_pen(stroke))
        self.qt.setBrush(Qt.BrushStyle.NoBrush)
        for run in runs:
            self.qt.drawPolyline(_polygon(run))

    def fill(
        self, rings: Sequence[Floats], colour: str, opacity: float = 1.0, seamless: bool = False
    ) -> None:
        self.qt.setRenderHint(_ANTIALIASING, not seamless)
        self.qt.fillPath(_path(rings), faded(colour, opacity))
        self.qt.setRenderHint(_ANTIALIASING)

    def cells(self, corners: Floats, colours: Colours, opacity: float = 1.0) -> None:
        """One polygon is filled again and again, since making it takes longer than painting it."""
        shape = _polygon(np.zeros(corners.shape[1:]))
        vertices = ndarray_from_qpolygonf(shape)
        codes = colours & 0xFFFFFF | np.uint32(round(255 * opacity) << 24)
        self.qt.setPen(Qt.PenStyle.NoPen)
        self.qt.setRenderHint(_ANTIALIASING, False)
        for polygon, code in zip(corners.clip(-3e4, 3e4), codes.tolist(), strict=True):
            vertices[:] = polygon
            self.qt.setBrush(QColor.fromRgba(code))
            self.qt.drawConvexPolygon(shape)
        self.qt.setRenderHint(_ANTIALIASING)

    def hatch(self, rings: Sequence[Floats], stroke: Stroke, spacing: float, within: Box) -> None:
        """A tile is several times faster than clipped lines, but would be a bitmap in SVG and PDF."""
        rings = [ring.clip(-3e4, 3e4) for ring in rings]
        if self.vector:
            super().hatch(rings, stroke, spacing, within)
            return
        self.polylines(rings, stroke)
        ratio = self.qt.deviceTransform().m11()
        brush = QBrush(_hatch_tile(stroke.colour, stroke.width * ratio, round(spacing * ratio)))
        brush.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        self.qt.setRenderHints(_ANTIALIASING | _SMOOTH_IMAGES, False)
        self.qt.fillPath(_path(rings), brush)
        self.qt.setRenderHint(_ANTIALIASING)

    def rectangle(
        self,
        box: Box,
        fill: str | None,
        edge: Stroke | None = None,
        opacity: float = 1.0,
        radius: float = 0.0,
    ) -> None:
        if fill and not (edge or radius):
            self.qt.fillRect(QRectF(*box), faded(fill, opacity))
            return
        self.qt.setPen(as_pen(edge) if edge else Qt.PenStyle.NoPen)
        self.qt.setBrush(faded(fill, opacity) if fill else Qt.BrushStyle.NoBrush)
        self.qt.drawRoundedRect(QRectF(*box), radius, radius)

    def rectangles(self, boxes: Sequence[Box], fill: str, opacity: float = 1.0) -> None:
        self.qt.setPen(Qt.PenStyle.NoPen)
        self.qt.setBrush(faded(fill, opacity))
        self.qt.drawRects([QRectF(*box) for box in boxes])

    def image(self, colours: Colours, box: Box, smooth: bool = True) -> None:
        rows, columns = colours.shape
        if self.vector and not smooth:  # or a viewer might blur it
            zoom = max(1, 1200 // max(rows, columns))
            colours, rows, columns = colours.repeat(zoom, 0).repeat(zoom, 1), rows * zoom, columns * zoom
        colours = np.ascontiguousarray(colours)
        image = QImage(colours.data, columns, rows, 4 * columns, QImage.Format.Format_RGB32)
        if self.in_motion and smooth and MOVING_BLOCK * columns < box.width < 4000 and box.height > 100:
            image, smooth = _stretched(image, QSizeF(box.width, box.height).toSize() / MOVING_BLOCK), False
        self.qt.setRenderHint(_SMOOTH_IMAGES, smooth)
        if self.vector:  # in a PDF, an image takes the opacity of the last pen and brush
            self.qt.setPen(Qt.GlobalColor.black)
            self.qt.setBrush(Qt.GlobalColor.black)
        self.qt.drawImage(QRectF(*box), image.copy() if self.vector else image)

    def text(
        self,
        text: str,
        at: Pixel,
        colour: str,
        size: float = 12,
        bold: bool = False,
        boxed: bool = False,
        anchor: float = 0.5,
        vertical: bool = False,
    ) -> None:
        x, y = float(at[0]), float(at[1])
        if vertical:
            self.qt.save()
            self.qt.translate(x, y)
            self.qt.rotate(-90)
            self.text(text, (0, 0), colour, size, bold, boxed, anchor)
            self.qt.restore()
            return
        width, height, ascent = self.style.metrics(text, size, bold)
        left, top = x - anchor * width, y - height / 2
        if boxed:
            self.rectangle(Box(left - 3, top, width + 6, height), self.style.theme.background, None, 0.92, 4)
        self.qt.setFont(self.style.font(size, bold))
        self.qt.setPen(QColor(colour))
        self.qt.drawText(QPointF(left, top + ascent), text)

    def formula(self, formula: Typeset, left: float, baseline: float, em: float, colour: str) -> None:
        if self.vector:
            box = QRectF(
                left,
                baseline - formula.ascent * em,
                formula.width * em,
                (formula.ascent + formula.descent) * em,
            )
            QSvgRenderer(formula.svg.replace('"black"', f'"{colour}"').encode()).render(self.qt, box)
            return
        ratio = self.qt.deviceTransform().m11()
        image = _formula_image(formula, em * ratio, colour)
        x, y = round(left * ratio), round(baseline * ratio) - math.ceil(formula.ascent * em * ratio)
        self.qt.drawImage(QRectF(x / ratio, y / ratio, image.width() / ratio, image.height() / ratio), image)

    @contextmanager
    def clipped(self, region: Box | Sequence[Floats]) -> Iterator[None]:
        self.qt.save()
        operation = Qt.ClipOperation.IntersectClip if self.qt.hasClipping() else Qt.ClipOperation.ReplaceClip
        if isinstance(region, Box):
            self.qt.setClipRect(QRectF(*region), operation)
        else:
            self.qt.setClipPath(_path(region), operation)
        try:
            yield
        finally:
            self.qt.restore()
