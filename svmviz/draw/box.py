"""A rectangle in pixels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svmviz.engine.data.arrays import Floats


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def between(cls, corner: ArrayLike, opposite: ArrayLike) -> "Box":
        (left, top), (right, bottom) = np.sort([corner, opposite], axis=0).tolist()
        return cls(left, top, right - left, bottom - top)

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def corners(self) -> Floats:
        """Clockwise from the top left, shape (4, 2)."""
        return np.array([self.left, self.top]) + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * self[2:]

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Box":
        """Smaller by these margins. Negative ones make it larger."""
        return Box(self.left + left, self.top + top, self.width - left - right, self.height - top - bottom)

    def within(self, other: "Box") -> "Box":
        """The part that lies in both."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, max(right - left, 0), max(bottom - top, 0))

    def rounded(self) -> "Box":
        """With its edges on whole pixels."""
        left, top = round(self.left), round(self.top)
        return Box(left, top, round(self.right) - left, round(self.bottom) - top)

    def contains(self, pixel: Floats) -> bool:
        return bool(self.left <= pixel[0] <= self.right and self.top <= pixel[1] <= self.bottom)
