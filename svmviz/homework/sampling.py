"""Random examples whose solutions are simple fractions.

Every choice is made in whole numbers and fractions from `Random.random`, the one method whose sequence Python
keeps from version to version. So a seed gives the same examples on any machine.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import TypeVar

from svmviz.homework.example import QUADRATIC, Point, SolvedExample, solved

MAX_DENOMINATOR = 25
NAMES = "PQRSTUV"
COORDINATES = range(7)
KERNEL_COORDINATES = range(-2, 3)

_NORMALS = [(a * s, b * t) for a, b in ((1, 1), (1, 2), (2, 1)) for s, t in product((1, -1), repeat=2)]
_PRICES = (Fraction(1, 4), Fraction(1, 2), Fraction(1), Fraction(2))

T = TypeVar("T")
Place = tuple[int, int]


def _choice(random: Random, options: Sequence[T]) -> T:
    return options[int(random.random() * len(options))]


def _sample(random: Random, options: Iterable[T], count: int) -> list[T]:
    """Fewer than `count` if there are no more."""
    left = list(options)
    return [left.pop(int(random.random() * len(left))) for _ in range(min(count, len(left)))]


def _grid(coordinates: range) -> list[Place]:
    return [(first, second) for first in coordinates for second in coordinates]


def _are_simple(*values: Fraction) -> bool:
    return all(value.denominator <= MAX_DENOMINATOR for value in values)


def _is_simple(example: SolvedExample) -> bool:
    return _are_simple(*example.alpha.values(), *example.w, example.b)


def _named(random: Random, points: Sequence[Point]) -> dict[str, Point]:
    """In random order, so that a name says nothing about a point's role."""
    return dict(zip(NAMES, _sample(random, points, len(points)), strict=False))


def _names_of(named: dict[str, Point], chosen: Sequence[Point]) -> list[str]:
    return [name for name, point in named.items() if point in chosen]


class _Band:
    """The strip between two random parallel lines of the grid, as the margins of a model."""

    def __init__(self, random: Random) -> None:
        self._random, self._normal = random, _choice(random, _NORMALS)
        self._width = _choice(random, (2, 3, 4) if abs(self._normal[0] * self._normal[1]) == 1 else (4, 5, 6))
        self._low = self._level(_choice(random, _grid(COORDINATES)))

    def _level(self, x: Place) -> int:
        return self._normal[0] * x[0] + self._normal[1] * x[1]

    def points(self, y: int, count: int, depths: range) -> list[Point]:
        """Points of a class that lie this many grid lines outside its margin; inside, if negative."""
        margin = self._low + self._width * (y > 0)
        places = [x for x in _grid(COORDINATES) if y * (self._level(x) - margin) in depths]
        return [Point(x, y) for x in _sample(self._random, places, count)]

    def on_margins(self, y: int) -> list[Point]:
        """Two points of class y and one of the other."""
        return self.points(y, 2, range(1)) + self.points(-y, 1, range(1))

    def outside(self, y: int, count: int) -> list[Point]:
        return self.points(y, count, range(1, 7))

    def inside(self, y: int) -> list[Point]:
        """One point between its margin and the boundary."""
        return self.points(y, 1, range(-((self._width - 1) // 2), 0))

    def misclassified(self, y: int) -> list[Point]:
        return self.points(y, 1, range(-self._width - 1, -(self._width // 2)))


def _is_opposite(first: Point, second: Point, lone: Point) -> bool:
    """Whether the lone point's foot on the other margin lies between the two, as a hard margin needs."""
    along = [q - p for p, q in zip(first.x, second.x, strict=True)]
    reach = sum(a * (r - p) for a, p, r in zip(along, first.x, lone.x, strict=True))
    return 0 < reach < along[0] ** 2 + along[1] ** 2


def _separable(random: Random, extra: int) -> tuple[_Band, list[Point], list[Point]]:
    """A band, its three support vectors, and two other points plus `extra`."""
    while True:
        band, y = _Band(random), _choice(random, (-1, 1))
        support = band.on_margins(y)
        if len(support) == 3 and _is_opposite(*support):
            others = band.outside(y, 1) + band.outside(-y, 1 + extra)
            if len(others) == 2 + extra:
                return band, support, others


def hard_margin(random: Random) -> SolvedExample:
    """Six points with three support vectors."""
    while True:
        _, support, others = _separable(random, 1)
        points = _named(random, support + others)
        example = solved(points, _names_of(points, support))
        if example and _is_simple(example):
            return example


def soft_margin(random: Random) -> SolvedExample:
    """Seven points: three on the margins, one inside its margin, one misclassified and two outside."""
    while True:
        band, free, others = _separable(random, 0)
        y = _choice(random, (-1, 1))
        bound = band.inside(y) + band.misclassified(-y)
        if len({point.x for point in free + others + bound}) < 7:
            continue
        points = _named(random, free + others + bound)
        example = solved(points, _names_of(points, free), _names_of(points, bound), _choice(random, _PRICES))
        if example and _is_simple(example):
            return example


def removal(random: Random) -> tuple[SolvedExample, SolvedExample]:
    """Six points, and the five that are left when a support vector is removed and the boundary turns."""
    while True:
        band, support, others = _separable(random, 0)
        removed = band.inside(_choice(random, (-1, 1)))
        points = _named(random, support + others + removed)
        rest = {name: point for name, point in points.items() if point not in removed}
        after = solved(rest, _names_of(points, support)) if removed else None
        if after is None or not _is_simple(after):
            continue
        for partners in (*combinations(support, 1), *combinations(support, 2)):
            if all(partner.y == removed[0].y for partner in partners):
                continue
            before = solved(points, _names_of(points, [*removed, *partners]))
            if before and _is_simple(before) and before.w[0] * after.w[1] != before.w[1] * after.w[0]:
                return before, after


def quadratic(random: Random) -> tuple[SolvedExample, Place]:
    """Three points with two support vectors under the quadratic kernel, and a place to classify."""
    while True:
        *places, query = _sample(random, filter(any, _grid(KERNEL_COORDINATES)), 4)  # K is 1 at the origin
        drawn = [Point(x, y) for x, y in zip(places, (1, -1, _choice(random, (-1, 1))), strict=True)]
        points = _named(random, drawn)
        example = solved(points, _names_of(points, drawn[:2]), kernel=QUADRATIC)
        if example and example.f(query) and _are_simple(*example.alpha.values(), example.b, example.f(query)):
            return example, query
