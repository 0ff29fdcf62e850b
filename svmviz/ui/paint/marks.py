"""The small shapes that stand for points, and a quick way to paint thousands of them."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF

from svmviz.engine.arrays import Floats
from svmviz.ui.style import Style

Corners = list[tuple[float, float]]


def _turned(corners: Corners, *quarters: int) -> Corners:
    """The corners rotated by each of these numbers of quarter turns."""
    points = [complex(x, y) * 1j**quarter for quarter in quarters for x, y in corners]
    return [(point.real, point.imag) for point in points]


_TRIANGLE = [(0.0, -1.35), (1.17, 0.675), (-1.17, 0.675)]
_STAR = [(0.68 if tip % 2 else 1.55, tip * math.pi / 5) for tip in range(10)]
# In units of the radius, with y downwards. Each looks about as large as the circle.
POLYGONS: dict[str, Corners] = {
    "triangle": _TRIANGLE,
    "square": _turned([(0.9, 0.9)], 0, 1, 2, 3),
    "diamond": _turned([(1.05, 0.0), (0.0, 1.4)], 0, 2),
    "triangle down": _turned(_TRIANGLE, 2),
    "plus": _turned([(1.25, -0.44), (1.25, 0.44), (0.44, 0.44)], 0, 1, 2, 3),
    "star": [(reach * math.sin(angle), -reach * math.cos(angle)) for reach, angle in _STAR],
    "triangle right": _turned(_TRIANGLE, 1),
    "bar": _turned([(1.35, -0.6), (1.35, 0.6)], 0, 2),
    "hourglass": _turned([(-1.05, -1.1), (1.05, -1.1), (0.3, 0.0)], 0, 2),
}
CLASS_SHAPES = ("circle", *POLYGONS)


@dataclass(frozen=True)
class Mark:
    shape: str  # one of CLASS_SHAPES, or "cross"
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
        elif self.shape in POLYGONS:
            corners = [QPointF(x + dx * radius, y + dy * radius) for dx, dy in POLYGONS[self.shape]]
            painter.drawPolygon(QPolygonF(corners))
        else:
            painter.drawLine(QLineF(x - radius, y - radius, x + radius, y + radius))
            painter.drawLine(QLineF(x - radius, y + radius, x + radius, y - radius))


def class_shape(style: Style, label: int) -> str:
    """The shapes move on by one each time the colours repeat, so that 100 classes all look different."""
    if style.sides:
        index = style.sides[label]
        if index is None:
            return "square" if class_shape(style, 1) == "circle" else "circle"
        label = index
    return CLASS_SHAPES[sum(divmod(label, len(CLASS_SHAPES))) % len(CLASS_SHAPES)]


def point_mark(style: Style, label: int | None, radius: float, hollow: bool = False) -> Mark:
    """`label` is None where points have no class."""
    theme = style.theme
    colour, shape = style.class_colour(label or 0), class_shape(style, label or 0)
    if hollow:
        return Mark(shape, 0.88 * radius, theme.background, colour, max(0.8, radius / 4))
    return Mark(shape, radius, colour, theme.background if radius > 2.5 else None, radius / 7)


def class_icon(style: Style, label: int) -> QIcon:
    mark, pixmap = point_mark(style, label, 26), QPixmap(80, 80)
    heights = [y for _, y in POLYGONS.get(mark.shape, [(0.0, 0.0)])]
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        mark.paint(painter, 40, 40 - 12 * (min(heights) + max(heights)))
    return QIcon(pixmap)


def ring_mark(style: Style, radius: float, bound: bool, weight: float = 1.0) -> Mark:
    if bound:
        return Mark("circle", radius, None, style.theme.muted, 1.2 * weight * style.scale, dashes=8)
    return Mark("circle", radius, None, style.theme.foreground, 1.7 * style.scale * max(weight, 0.75))


def cross_mark(style: Style, radius: float) -> Mark:
    return Mark("cross", 0.85 * radius, None, style.theme.foreground, max(0.8, radius / 3.6))


@lru_cache(maxsize=1024)
def _sprite(mark: Mark, ratio: float) -> QPixmap:
    reach = np.abs(POLYGONS.get(mark.shape, 1.0)).max()
    half = math.ceil((mark.radius * reach + mark.width) * ratio)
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
