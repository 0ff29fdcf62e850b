"""A few points with whole coordinates, and their unique optimum in fractions."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.engine.settings import Settings
from svmviz.report.worked.notation import Number, Root, square_root
from svmviz.report.worked.optimum import Optimum, on_active_set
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
class SolvedExample:
    points: Mapping[str, Point]  # by name
    kernel: PolynomialKernel
    C: Fraction | float
    optimum: Optimum

    def _named(self, values: Iterable[Any]) -> dict[str, Fraction]:
        return dict(zip(self.points, map(Fraction, values), strict=True))

    @cached_property
    def alpha(self) -> dict[str, Fraction]:
        return self._named(self.optimum.alpha)

    @cached_property
    def margins(self) -> dict[str, Fraction]:
        """y·f at each point."""
        return self._named(self.optimum.margins)

    @cached_property
    def slack(self) -> dict[str, Fraction]:
        return self._named(self.optimum.slack)

    @property
    def support(self) -> list[str]:
        return [name for name, alpha in self.alpha.items() if alpha]

    @property
    def free(self) -> list[str]:
        return [name for name in self.support if self.alpha[name] < self.C]

    @property
    def idle(self) -> list[str]:
        """The points that are no support vectors."""
        return [name for name, alpha in self.alpha.items() if not alpha]

    @cached_property
    def w(self) -> tuple[Fraction, ...]:
        """The weight vector, if the kernel is linear."""
        return tuple(self.optimum.signed @ np.array([point.x for point in self.points.values()], object))

    @property
    def b(self) -> Fraction:
        return Fraction(self.optimum.b)

    @cached_property
    def margin(self) -> Number | Root:
        return square_root(1 / self.optimum.norm_squared)

    def f(self, x: Sequence[int]) -> Fraction:
        values = np.array([self.kernel(point.x, x) for point in self.points.values()], object)
        return Fraction(self.optimum.decision(values))

    def scene(self) -> Scene:
        places, labels = zip(*((point.x, point.y > 0) for point in self.points.values()), strict=True)
        settings = Settings(C=float(self.C), gamma=1.0, coef0=1.0, **self.kernel.settings)
        return Scene(Points.of(places, labels, names=list(self.points)), settings)


def solved(
    points: Mapping[str, Point],
    free: Collection[str],
    bound: Collection[str] = (),
    C: Fraction | float = math.inf,
    kernel: PolynomialKernel = LINEAR,
) -> SolvedExample | None:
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
    return SolvedExample(points, kernel, C, found)
