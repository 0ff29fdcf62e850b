"""A few points with whole coordinates, and their unique optimum in fractions."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.engine.settings import Settings
from svmviz.lessons.worked.optimum import Optimum, on_active_set
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene


@dataclass(frozen=True)
class Point:
    x: tuple[int, int]
    y: int  # ±1


@dataclass(frozen=True)
class PolynomialKernel:
    """(coef0 + x·z)^degree. `settings` ask the solver for the same kernel."""

    degree: int
    coef0: int
    settings: Mapping[str, Any]

    def __call__(self, x: Sequence[Any], z: Sequence[Any]) -> Any:
        return (self.coef0 + x[0] * z[0] + x[1] * z[1]) ** self.degree


LINEAR = PolynomialKernel(1, 0, {"kernel": "linear"})
QUADRATIC = PolynomialKernel(2, 1, {"kernel": "poly", "degree": 2})


@dataclass(frozen=True)
class Example:
    points: Mapping[str, Point]  # by name
    kernel: PolynomialKernel
    C: Fraction | float
    alpha: Mapping[str, Fraction]
    b: Fraction

    @property
    def support(self) -> list[str]:
        return [name for name, alpha in self.alpha.items() if alpha]

    @property
    def free(self) -> list[str]:
        return [name for name in self.support if self.alpha[name] < self.C]

    @cached_property
    def w(self) -> tuple[Fraction, Fraction]:
        """Σαyx, which is the weight vector if the kernel is linear."""
        first, second = (
            sum(
                (self.alpha[name] * point.y * point.x[axis] for name, point in self.points.items()),
                Fraction(),
            )
            for axis in (0, 1)
        )
        return first, second

    @property
    def norm_squared(self) -> Fraction:
        return self.w[0] ** 2 + self.w[1] ** 2

    @cached_property
    def margins(self) -> dict[str, Fraction]:
        """y·f at each point."""
        return {name: point.y * self.f(point.x) for name, point in self.points.items()}

    @property
    def slack(self) -> dict[str, Fraction]:
        return {name: max(Fraction(), 1 - margin) for name, margin in self.margins.items()}

    def f(self, x: Sequence[int]) -> Fraction:
        points = self.points
        terms = (self.alpha[name] * points[name].y * self.kernel(points[name].x, x) for name in self.support)
        return sum(terms, self.b)

    def scene(self) -> Scene:
        points = self.points.values()
        settings = Settings(C=float(self.C), gamma=1.0, coef0=1.0, **self.kernel.settings)
        return Scene(Points.of([point.x for point in points], [point.y > 0 for point in points]), settings)


def solved(
    points: Mapping[str, Point],
    free: Collection[str],
    bound: Collection[str] = (),
    C: Fraction | float = math.inf,
    kernel: PolynomialKernel = LINEAR,
) -> Example | None:
    """The optimum, if it has just these free and bound support vectors and no other point on a margin.

    It is then unique, provided that the free ones are two distinct points or three that are not in line.
    """
    y = np.array([point.y for point in points.values()], object)
    gram = np.array([[kernel(p.x, q.x) for q in points.values()] for p in points.values()], object)
    problem = Optimum(y, gram, np.full(len(y), C, object), np.zeros(len(y), object), Fraction(), 0)
    is_free, is_bound = (np.array([name in chosen for name in points]) for chosen in (free, bound))
    found = on_active_set(problem, np.flatnonzero(is_free), is_bound, np.zeros(len(free) + 1, object))
    if not all(0 < alpha < C for alpha in found.alpha[is_free]):
        return None
    if not found.proved or not np.array_equal(found.margins == 1, is_free):
        return None
    alpha = dict(zip(points, map(Fraction, found.alpha), strict=True))
    return Example(points, kernel, C, alpha, Fraction(found.b))
