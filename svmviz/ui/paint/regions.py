"""The layers of a whole model of many classes: tinted regions, hatching and support vectors."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QTransform

from svmviz.engine.multiclass import Multiclass
from svmviz.figure.contours import Lines
from svmviz.ui.paint.context import PaintContext, polygon
from svmviz.ui.paint.marks import Mark
from svmviz.ui.style import Style, mixed

TINT = 0.18  # the share of a class's colour in its region
HATCH_SPACING = 8  # pixels at scale 1, along a row


def _path(ctx: PaintContext, rings: Lines) -> QPainterPath:
    path = QPainterPath()
    for ring in rings:
        path.addPolygon(polygon(ctx.viewport.to_pixels(ring)))
    return path


def _hatch_pen(style: Style) -> QPen:
    return style.pen(mixed(style.theme.background, style.theme.muted, 0.7), 1)


def areas(ctx: PaintContext) -> None:
    regions = ctx.figure.regions
    if regions is None or ctx.figure.similarity or not ctx.shows("shading"):
        return
    ctx.painter.save()
    ctx.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # or neighbours would leave a seam
    for label, rings in regions.polygons.items():
        tint = mixed(ctx.theme.background, ctx.style.class_colour(label), TINT)
        ctx.painter.fillPath(_path(ctx, rings), QColor(tint))
    ctx.painter.restore()


def hatching(ctx: PaintContext) -> None:
    regions = ctx.figure.regions
    if regions is None or not regions.undecided or not ctx.shows("shading"):
        return
    path, pen, spacing = _path(ctx, regions.undecided), _hatch_pen(ctx.style), HATCH_SPACING * ctx.style.scale
    ctx.painter.strokePath(path, pen)
    ctx.painter.save()
    if ctx.vector:
        _hatch_with_lines(ctx, path, pen, spacing)
    else:
        ratio = ctx.painter.deviceTransform().m11()
        brush = QBrush(_hatch_tile(pen.color().name(), pen.widthF() * ratio, round(spacing * ratio)))
        brush.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        ctx.painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform, False
        )
        ctx.painter.fillPath(path, brush)
    ctx.painter.restore()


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


def _hatch_with_lines(ctx: PaintContext, path: QPainterPath, pen: QPen, spacing: float) -> None:
    """Several times slower than a tile, which would be a bitmap in SVG and PDF."""
    box = path.boundingRect().intersected(ctx.rect)
    left, top, right, bottom = box.left(), box.top(), box.right(), box.bottom()
    sums = np.arange(left + top, right + bottom, spacing)  # each line has a constant x + y
    starts, ends = (np.column_stack([sums - y, np.full(len(sums), y)]) for y in (top, bottom))
    ctx.painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
    ctx.segments(starts, ends, pen)


def hatch_sample(style: Style, painter: QPainter, x: float, y: float) -> None:
    half = 5 * style.scale
    painter.setPen(_hatch_pen(style))
    for middle in (x - half, x, x + half):
        painter.drawLine(QLineF(middle - half, y + half, middle + half, y - half))


def support_mark(style: Style, radius: float) -> Mark:
    """The ring round a marker of this radius."""
    return Mark("circle", 1.75 * radius, None, style.theme.muted, min(1.1 * style.scale, radius / 4))


def support_rings(ctx: PaintContext) -> None:
    """A point has an α in each of its machines, so one plain ring says that any of them is above 0."""
    model, rows = ctx.outcome.model, ctx.outcome.rows
    if isinstance(model, Multiclass) and rows is not None and ctx.shows("support") and len(ctx.pixels):
        support = np.zeros(len(ctx.pixels), bool)
        support[rows] = model.support
        ctx.marks(support_mark(ctx.style, ctx.radius), ctx.pixels[ctx.rows(support, cell=3 * ctx.radius)])
