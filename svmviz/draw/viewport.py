"""The mapping between data coordinates and pixels."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.draw.box import Box
from svmviz.engine.data.arrays import Floats

Complex = NDArray[np.complex128]
Limits = tuple[float, float, float, float]  # left, right, bottom and top, in data coordinates


def as_complex(pairs: Floats) -> Complex:
    """Each (x, y) as x + iy, in the same memory if it can be. numpy is slow to work on rows of two."""
    return np.ascontiguousarray(pairs, float).view(complex)[..., 0]


def as_pairs(points: Complex) -> Floats:
    return points[..., None].view(float)


@dataclass(frozen=True)
class Viewport:
    limits: Limits
    width: float  # in logical pixels
    height: float
    x: float = 0.0  # the pixel of the top left corner
    y: float = 0.0

    @classmethod
    def on(cls, box: Box, limits: Limits) -> "Viewport":
        return cls(limits, box.width, box.height, box.left, box.top)

    @cached_property
    def box(self) -> Box:
        return Box(self.x, self.y, self.width, self.height)

    @cached_property
    def scale(self) -> Floats:
        """Pixels for each unit. The second is negative, since pixels count downwards."""
        left, right, bottom, top = self.limits
        return np.array([self.width / (right - left), self.height / (bottom - top)])

    @property
    def centre(self) -> Floats:
        return np.array(self.limits).reshape(2, 2).mean(axis=1)

    def to_pixels(self, places: Any) -> Floats:
        pixels = np.array(places, float, order="C")
        points = as_complex(pixels)
        points -= complex(self.limits[0], self.limits[3])
        points.real *= self.scale[0]
        points.imag *= self.scale[1]
        points += complex(self.x, self.y)
        return pixels

    def to_places(self, pixels: Any) -> Floats:
        return (np.asarray(pixels) - (self.x, self.y)) / self.scale + (self.limits[0], self.limits[3])

    def contains(self, pixels: Floats, border: float = 0.0) -> Any:
        x, y, left, top = pixels[..., 0], pixels[..., 1], self.x - border, self.y - border
        right, bottom = self.x + self.width + border, self.y + self.height + border
        return (x >= left) & (x <= right) & (y >= top) & (y <= bottom)

    def nodes(self, cell: float) -> tuple[Floats, Floats]:
        """The x and y of a grid that spans the limits, with about `cell` pixels between its lines."""
        left, right, bottom, top = self.limits
        columns, rows = (max(2, math.ceil(length / cell) + 1) for length in (self.width, self.height))
        return np.linspace(left, right, columns), np.linspace(bottom, top, rows)

    def clip(self, starts: Floats, ends: Floats, border: float = 8.0) -> tuple[Floats, Floats]:
        """The parts in view of segments given in pixels. At high zoom their ends are too far off to paint."""
        if self.contains(np.concatenate([starts, ends]), border).all():
            return starts, ends
        low = np.array([self.x, self.y]) - border
        high = np.array([self.x + self.width, self.y + self.height]) + border
        along = ends - starts
        with np.errstate(divide="ignore", invalid="ignore"):
            first, second = (low - starts) / along, (high - starts) / along
        enter = np.fmax(np.fmin(first, second).max(axis=1, initial=0.0), 0.0)
        leave = np.fmin(np.fmax(first, second).min(axis=1, initial=1.0), 1.0)
        seen = enter < leave
        starts, along = starts[seen], along[seen]
        return starts + enter[seen, None] * along, starts + leave[seen, None] * along


def is_drawable(limits: Limits) -> bool:
    """False if they are reversed, so close that pixels would share a coordinate, or too large to square."""
    left, right, bottom, top = limits
    spans, size = (right - left, top - bottom), np.abs(limits).reshape(2, 2).max(axis=1)
    return bool(np.all(spans > np.maximum(1e-11 * size, 1e-140)) and size.max() < 1e120)


def around(places: Floats, padding: float = 0.12) -> Limits:
    """Padded limits of the points. An axis on which they are all equal still gets a positive range."""
    if not len(places):
        return (-4.0, 4.0, -3.0, 3.0)
    low, high = np.array([(axis.min(), axis.max()) for axis in places.T]).T
    span, size = high - low, np.maximum(-low, high)
    usable = span > 1e-12 * size
    fallback = span[usable].max() / 2 if usable.any() else max(4.0, 1e-6 * float(size.max()))
    half = np.where(usable, span, fallback) * (0.5 + padding)
    (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
    return (float(left), float(right), float(bottom), float(top))


def squared(limits: Limits, width: float, height: float, units: Floats | None = None) -> Limits:
    """The limits, widened along one axis until a unit is as long on both. `units` has each axis's unit."""
    left, right, bottom, top = limits
    if units is not None:
        width, height = width * float(units[0]), height * float(units[1])
    unit = max((right - left) / width, (top - bottom) / height)
    x, y = (left + right) / 2, (bottom + top) / 2
    return (x - unit * width / 2, x + unit * width / 2, y - unit * height / 2, y + unit * height / 2)
