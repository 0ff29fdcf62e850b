"""The explicit map φ of the poly kernel, with φ(x)ᵀφ(z) = (γxᵀz + c)^d."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.errors import InputError

MAX_FEATURES = 5_000

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def raised(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def column_names(columns: int) -> list[str]:
    return ["x"] if columns == 1 else [f"x{subscript(k + 1)}" for k in range(columns)]


def feature_count(columns: int, degree: int, coef0: float) -> int:
    """Without a constant, only the monomials of the full degree occur."""
    return math.comb(columns + degree - (coef0 == 0), degree)


def _root(square: float) -> str:
    """√square as people write it: 2, √2, or 0.707."""
    root = math.sqrt(square)
    if root < 1e6 and math.isclose(square, round(square)) and not math.isclose(root, round(root)):
        return f"√{round(square)}"
    return f"{root:.3g}"


@dataclass(frozen=True)
class PolynomialMap:
    """Features run from the highest degree to the constant; within a degree, pure powers come first."""

    columns: int
    degree: int
    gamma: float = 1.0
    coef0: float = 1.0

    def __post_init__(self) -> None:
        if self.coef0 < 0:
            raise InputError("The poly kernel has no explicit map when coef0 is negative.")
        count = feature_count(self.columns, self.degree, self.coef0)
        if count > MAX_FEATURES:
            raise InputError(
                f"The explicit map of degree {self.degree} on {self.columns:,} columns has {count:,} "
                f"features; the limit is {MAX_FEATURES:,}. Lower the degree or use fewer columns."
            )

    def __len__(self) -> int:
        return feature_count(self.columns, self.degree, self.coef0)

    @property
    def ns_per_item(self) -> float:
        return 2.0 * len(self) * self.degree

    @cached_property
    def terms(self) -> list[tuple[int, ...]]:
        """For each feature, the columns that it multiplies: x₁²x₂ is (0, 0, 1)."""
        degrees = range(self.degree, -1, -1) if self.coef0 else [self.degree]
        terms = (t for k in degrees for t in combinations_with_replacement(range(self.columns), k))
        return sorted(terms, key=lambda term: (-len(term), len(set(term))))

    @cached_property
    def ways(self) -> Floats:
        """For each feature, its multinomial coefficient: 2 for x₁x₂ at degree 2."""
        repeats = [[self.degree - len(term), *Counter(term).values()] for term in self.terms]
        return np.array(
            [math.factorial(self.degree) / math.prod(map(math.factorial, row)) for row in repeats]
        )

    @cached_property
    def _padded(self) -> Ints:
        """The terms, filled up to the degree with the index of a constant column."""
        return np.array([term + (self.columns,) * (self.degree - len(term)) for term in self.terms])

    def __call__(self, items: Floats) -> Floats:
        # γ goes in before the powers are taken: it is large just when the points are small.
        extended = np.column_stack(
            [items * math.sqrt(self.gamma), np.full(len(items), math.sqrt(self.coef0))]
        )
        features = np.tile(np.sqrt(self.ways), (len(items), 1))
        for columns in self._padded.T:
            features *= extended[:, columns]
        return features

    def grid(self, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """weightsᵀφ at every (x, y), shaped (len(ys), len(xs)), for a map of two columns."""
        size = self.degree + 1
        of_x, of_y, of_constant = ((self._padded == column).sum(axis=1) for column in range(3))
        table = np.zeros((size, size))
        table[of_y, of_x] = weights * np.sqrt(self.ways) * math.sqrt(self.coef0) ** of_constant
        x_powers, y_powers = (
            np.vander(axis * math.sqrt(self.gamma), size, increasing=True) for axis in (xs, ys)
        )
        return y_powers @ table @ x_powers.T

    def names(self, columns: Sequence[str] | None = None) -> list[str]:
        """Such as x₁² and √2·x₁x₂, or √2·age·height from the names of the columns."""
        words, separator = (column_names(self.columns), "") if columns is None else (columns, "·")
        names = []
        with np.errstate(over="ignore", invalid="ignore"):
            factors = self(np.ones((1, self.columns)))[0].tolist()
        for term, factor in zip(self.terms, factors, strict=True):
            powers = [words[k] + raised(n) * (n > 1) for k, n in Counter(term).items()]
            root, product = _root(factor * factor), separator.join(powers)
            names.append(root if not product else product if root == "1" else f"{root}·{product}")
        return names
