"""Painting a mark, and a quick way to paint thousands of them."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF
from shiboken6 import wrapInstance

from svmviz.draw.marks import POLYGONS, Mark, point_mark
from svmviz.engine.data.arrays import Floats
from svmviz.ui.style import Style

_SMOOTHING = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


def paint_mark(painter: QPainter, mark: Mark, x: float, y: float) -> None:
    pen = QPen(Qt.PenStyle.NoPen)
    if mark.edge:
        pen = QPen(QColor(mark.edge), mark.width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    radius = mark.radius
    if mark.dashes:
        pen.setDashPattern(list(mark.dash_pattern))
    painter.setPen(pen)
    painter.setBrush(QColor(mark.fill) if mark.fill else Qt.BrushStyle.NoBrush)
    if mark.shape == "circle":
        painter.drawEllipse(QPointF(x, y), radius, radius)
    elif mark.shape in POLYGONS:
        corners = [QPointF(x + dx * radius, y + dy * radius) for dx, dy in POLYGONS[mark.shape]]
        painter.drawPolygon(QPolygonF(corners))
    else:
        painter.drawLine(QLineF(x - radius, y - radius, x + radius, y + radius))
        painter.drawLine(QLineF(x - radius, y + radius, x + radius, y - radius))


def class_icon(style: Style, label: int) -> QIcon:
    mark, pixmap = point_mark(style, label, 26), QPixmap(80, 80)
    heights = [y for _, y in POLYGONS.get(mark.shape, [(0.0, 0.0)])]
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_mark(painter, mark, 40, 40 - 12 * (min(heights) + max(heights)))
    return QIcon(pixmap)


@lru_cache(maxsize=1024)
def _sprite(mark: Mark, ratio: float) -> tuple[QPixmap, Floats]:
    """The mark in device pixels, and the fields of a `PixmapFragment` that shows it."""
    reach = np.abs(POLYGONS.get(mark.shape, 1.0)).max()
    half = math.ceil((mark.radius * reach + mark.width) * ratio)
    sprite = QPixmap(2 * half, 2 * half)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        paint_mark(painter, mark, half / ratio, half / ratio)
    return sprite, np.array([0, 0, 0, 0, 2 * half, 2 * half, 1, 1, 0, 1], float)


def stamp(painter: QPainter, mark: Mark, pixels: Floats) -> None:
    """Copy one rendering of the mark to whole device pixels, which keeps it sharp."""
    ratio = painter.deviceTransform().m11()
    sprite, fields = _sprite(mark, ratio)
    # `wrapInstance` returns any wrapper that PySide6 still has for an address, even that of a freed object
    # of another type. No object starts 8 bytes into an allocation, so the table does.
    table = np.empty(1 + len(pixels) * len(fields))[1:].reshape(-1, len(fields))
    table[:] = fields
    np.rint(pixels * ratio, out=table[:, :2])
    fragments = wrapInstance(table.ctypes.data, QPainter.PixmapFragment)
    painter.save()
    painter.scale(1 / ratio, 1 / ratio)
    painter.setRenderHints(_SMOOTHING, False)
    painter.drawPixmapFragments(fragments, len(table), sprite)  # type: ignore[arg-type]
    painter.restore()
