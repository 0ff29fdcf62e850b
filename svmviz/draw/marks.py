"""The small shapes that stand for points."""

import math
from dataclasses import dataclass

from svmviz.draw.style import Style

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

    @property
    def dash_pattern(self) -> tuple[float, ...]:
        """On and off, in units of the width. Empty for a solid edge."""
        if not self.dashes:
            return ()
        period = 2 * math.pi * self.radius / self.dashes / self.width
        return 0.62 * period, 0.38 * period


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


def ring_mark(style: Style, radius: float, bound: bool, weight: float = 1.0) -> Mark:
    if bound:
        return Mark("circle", radius, None, style.theme.muted, 1.2 * weight * style.scale, dashes=8)
    return Mark("circle", radius, None, style.theme.foreground, 1.7 * style.scale * max(weight, 0.75))


def cross_mark(style: Style, radius: float) -> Mark:
    """Drawn behind a point of this radius, so that its class can still be seen."""
    return Mark("cross", 1.35 * radius, None, style.theme.foreground, max(0.8, radius / 3.6))
