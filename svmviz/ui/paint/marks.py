"""The small shapes that stand for points, and a quick way to paint thousands of them."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from svmviz.engine.arrays import Floats
from svmviz.ui.style import Style

Shape = Literal["circle", "triangle", "cross"]
CLASS_SHAPES: tuple[Shape, Shape] = ("circle", "triangle")


@dataclass(frozen=True)
class Mark:
    shape: Shape
    radius: float
    fill: str | None
    edge: str | None
    width: float = 1.0
    dashes: int = 0  # around a circle

    def paint(self, painter: QPainter, x: float, y: float) -> None:
        pen = QPen(Qt.PenStyle.NoPen)
        if self.edge:
            pen = QPen(QColor(self.edge), self.width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
        radius = self.radius
        if self.dashes:
            period = 2 * math.pi * radius / self.dashes / self.width
            pen.setDashPattern([0.62 * period, 0.38 * period])
        painter.setPen(pen)
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        if self.shape == "circle":
            painter.drawEllipse(QPointF(x, y), radius, radius)
        elif self.shape == "triangle":
            across, up = 1.17 * radius, 1.35 * radius  # looks as large as the circle
            corners = [QPointF(x, y - up), QPointF(x + across, y + up / 2), QPointF(x - across, y + up / 2)]
            painter.drawPolygon(QPolygonF(corners))
        else:
            painter.drawLine(QLineF(x - radius, y - radius, x + radius, y + radius))
            painter.drawLine(QLineF(x - radius, y + radius, x + radius, y - radius))


def point_mark(style: Style, label: int | None, radius: float, hollow: bool = False) -> Mark:
    """`label` is None where points have no class."""
    theme = style.theme
    colour, shape = theme.classes[label or 0], CLASS_SHAPES[label or 0]
    if hollow:
        return Mark(shape, 0.88 * radius, theme.background, colour, max(0.8, radius / 4))
    return Mark(shape, radius, colour, theme.background if radius > 2.5 else None, radius / 7)


def ring_mark(style: Style, radius: float, bound: bool, weight: float = 1.0) -> Mark:
    if bound:
        return Mark("circle", radius, None, style.theme.muted, 1.2 * weight * style.scale, dashes=8)
    return Mark("circle", radius, None, style.theme.foreground, 1.7 * style.scale * max(weight, 0.75))


def cross_mark(style: Style, radius: float) -> Mark:
    return Mark("cross", 0.85 * radius, None, style.theme.foreground, max(0.8, radius / 3.6))


@lru_cache(maxsize=256)
def _sprite(mark: Mark, ratio: float) -> QPixmap:
    half = math.ceil((mark.radius * (1.35 if mark.shape == "triangle" else 1) + mark.width) * ratio)
    sprite = QPixmap(2 * half, 2 * half)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        mark.paint(painter, half / ratio, half / ratio)
    return sprite


def stamp(painter: QPainter, mark: Mark, pixels: Floats) -> None:
    """Copy one rendering of the mark to whole device pixels, which keeps it sharp."""
    to_device = painter.deviceTransform()
    ratio = to_device.m11()
    sprite = _sprite(mark, ratio)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(pixels))
    table = fragments.ndarray()
    table[:, :2] = np.rint(pixels * ratio)
    table[:, 2:] = (*QRectF(sprite.rect()).getRect(), 1, 1, 0, 1)  # type: ignore[misc]
    painter.save()
    painter.scale(1 / ratio, 1 / ratio)
    smoothing = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    painter.setRenderHints(smoothing, False)
    painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]
    painter.restore()
