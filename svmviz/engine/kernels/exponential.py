"""How exp(−γ·distance) is evaluated, for the rbf and laplacian kernels.

With few columns the coordinates are subtracted. With many, rbf goes by ‖x‖² + ‖z‖² − 2xᵀz, which is one
matrix product. In the plane K is a product over the two axes, which makes grids and long sums quick.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats, read_only
from svmviz.engine.kernels import chebyshev, loops
from svmviz.engine.kernels.base import Evaluator, Gram, Kernel
from svmviz.engine.kernels.sparse import (
    Sparse,
    Table,
    dot_products,
    fill_sparse_gaps,
    is_sparse,
    parts,
    squared_lengths,
)
from svmviz.engine.runtime.slices import Sliced, finish, spans
from svmviz.errors import InputError

_MANY_COLUMNS = 8  # from here on, distances are quicker by a matrix product
_MIN_PRODUCT = 200_000  # multiplications; a smaller product does not repay centring the table
_GRID_CENTRES = 512  # centres in one matrix product, which bounds its memory
_MAX_NODES = 400  # along one axis of an interpolated sum


def _check_width(left: Table, width: int) -> None:
    if left.shape[1] != width:
        raise InputError(f"Rows of {left.shape[1]} and {width} numbers cannot be compared.")


def _fill_gaps(gamma: float, less: float, left: Any, right: Any, block: Floats) -> None:
    """The tables are both sparse, or both dense."""
    if isinstance(right, Sparse):
        fill_sparse_gaps(gamma, less, parts(left), parts(right), block)
    else:
        loops.fill_gaps(gamma, less, read_only(left), read_only(right), block)


class _ByProducts:
    """The `Evaluator` of rbf by a matrix product. A dense table far from the origin is centred first."""

    @np.errstate(all="ignore")  # values that overflow are found again by subtracting
    def __init__(self, gamma: float, less: float, right: Table) -> None:
        self._gamma, self._less, self._right, self._origin = gamma, less, right, None
        self._moved, self._squares = right, squared_lengths(right)
        if not isinstance(right, Sparse) and len(right):
            mean = np.full(len(right), 1 / len(right)) @ right
            if 2 * len(right) * (mean @ mean) > self._squares.sum():
                self._origin, self._moved = mean, right - mean
                self._squares = squared_lengths(self._moved)
        self._products = dot_products(self._moved)

    @np.errstate(all="ignore")
    def __call__(self, left: Table) -> Floats:
        _check_width(left, self._right.shape[1])
        if left is self._right:  # numpy takes half the time over a table times its own transpose
            moved, squares = self._moved, self._squares
        else:
            moved = left if self._origin is None else left - self._origin
            squares = squared_lengths(moved)
        block, right = self._products(moved), self._right
        if loops.decay_of_products(self._gamma, self._less, squares, self._squares, block):
            _fill_gaps(self._gamma, self._less, left, right, block)
        return block


class ExponentialGram(Gram):
    """rbf or laplacian, less 1 or not. `kind` names the distance, as in `loops`."""

    def __init__(self, kernel: Kernel, items: Floats, kind: int, gamma: float) -> None:
        super().__init__(kernel, items)
        self.kind, self.gamma = kind, gamma

    def scaled_coordinates(self) -> Floats:
        """The items, centred and scaled so that K = 2^−distance."""
        scale, mean = self.gamma / math.log(2), np.full(len(self.items), 1 / len(self.items)) @ self.items
        return (self.items - mean) * (scale if self.kind else math.sqrt(scale))


class Exponential(Kernel):
    """exp(−γ·distance) − less."""

    gamma: float
    distance: int  # `loops.SQUARED` or `loops.ABSOLUTE`
    less = 0.0

    @property
    def takes_sparse_rows(self) -> bool:
        return self.distance == loops.SQUARED

    def _suits_products(self, table: Table) -> bool:
        return self.distance == loops.SQUARED and table.shape[1] >= _MANY_COLUMNS

    def _by_differences(self, columns: Floats, left: Floats) -> Floats:
        _check_width(left, len(columns))
        return loops.decay_of_differences(
            self.distance, float(self.gamma), self.less, read_only(left), columns
        )

    def against(self, right: Table) -> Evaluator:
        if isinstance(right, Sparse) or self._suits_products(right):
            return _ByProducts(float(self.gamma), self.less, right)
        return partial(self._by_differences, np.array(right.T, float, order="C"))

    def matrix(self, left: Table, right: Table) -> Floats:
        if isinstance(left, Sparse) or isinstance(right, Sparse) or len(left) * right.size > _MIN_PRODUCT:
            return self.against(right)(left)
        return self._by_differences(np.array(right.T, float, order="C"), left)

    def diagonal(self, items: Table) -> Floats:
        return np.full(len(items), 1.0 - self.less)

    def gram(self, items: Floats) -> Gram:
        if self.takes_sparse_rows and is_sparse(items):
            return super().gram(items)
        return ExponentialGram(self, items, self.distance, float(self.gamma))

    def estimated_ns(self, centres: Floats, items: Floats) -> float:
        per_column = 0.03 if self._suits_products(items) else 0.12
        return len(centres) * len(items) * (1.2 + per_column * items.shape[1])

    def matvec(self, centres: Floats, coefficients: Floats, items: Floats) -> Floats:
        return self.shifted().matvec(centres, coefficients, items) + coefficients.sum()

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        return self.shifted().grid(centres, coefficients, xs, ys) + coefficients.sum()


@dataclass(frozen=True)
class MinusOne(Exponential):
    """K − 1, which keeps its digits when γ is so small that K is close to 1."""

    gamma: float
    distance: int
    original: Kernel

    less = 1.0
    is_psd = False

    @property
    def text(self) -> str:
        return f"{self.original.text} - 1"

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        """With a and b the values along each axis, K − 1 = a(b + 1) + b: one matrix product."""
        total = np.zeros((len(ys), len(xs)))
        across, upwards = self.against(xs[:, None]), self.against(ys[:, None])
        for first in range(0, len(centres), _GRID_CENTRES):
            some = slice(first, first + _GRID_CENTRES)
            up, weights = upwards(centres[some, 1:]), coefficients[some]
            total += (weights @ up)[:, None]
            up += 1.0
            up *= weights[:, None]
            total += up.T @ across(centres[some, :1])
        return total

    def matvec(self, centres: Floats, coefficients: Floats, items: Floats) -> Floats:
        if plan := self._interpolation_grid(centres, items):
            return finish(self._interpolated(centres, coefficients, items, *plan))
        return Kernel.matvec(self, centres, coefficients, items)

    def iter_matvec(self, centres: Floats, coefficients: Floats, items: Floats) -> Sliced[Floats]:
        if plan := self._interpolation_grid(centres, items):
            return self._interpolated(centres, coefficients, items, *plan)
        return super().iter_matvec(centres, coefficients, items)

    def _interpolation_grid(self, centres: Floats, items: Floats) -> tuple[Floats, Floats, list[int]] | None:
        """The middle of the items, their half widths and the nodes along each axis, if that is quicker."""
        values = len(centres) * len(items)
        is_long = values >= 200_000 and min(len(centres), len(items)) >= 100
        if not is_long or items.shape[1] > 2 or self.distance != loops.SQUARED:
            return None
        middle, half = np.array([chebyshev.span(column) for column in items.T]).T
        counts = [chebyshev.gaussian_nodes(self.gamma * width * width) for width in half.tolist()]
        cost = (len(centres) + len(items)) * _interpolation_ns(counts) + 1e5
        return (middle, half, counts) if cost < values and max(counts) <= _MAX_NODES else None

    def _interpolated(
        self,
        centres: Floats,
        coefficients: Floats,
        items: Floats,
        middle: Floats,
        half: Floats,
        counts: list[int],
    ) -> Sliced[Floats]:
        """A sum of Gaussians in one or two columns, to within rounding, from its values on a small grid."""
        centres, places = centres - middle, ((items - middle) / np.where(half > 0, half, 1.0)).T
        if len(counts) == 1:
            centres, places = np.pad(centres, ((0, 0), (0, 1))), np.pad(places, ((0, 1), (0, 0)))
            half, counts = np.append(half, 0.0), [*counts, 1]
        (xs, across), (ys, up) = map(chebyshev.nodes, counts)
        each = 8 * (_interpolation_ns(counts) + 20)  # short runs stay in the processor's cache
        table, total = np.zeros(counts[::-1]), np.empty(len(items))
        for some in spans(len(centres), each):
            table += self.grid(centres[some], coefficients[some], half[0] * xs, half[1] * ys)
            yield
        table = up @ table @ across.T
        for some in spans(len(items), each):
            rows = table @ chebyshev.basis(places[0, some], counts[0])
            total[some] = np.einsum("ij,ij->j", rows, chebyshev.basis(places[1, some], counts[1]))
            yield
        return total


def _interpolation_ns(counts: list[int]) -> float:
    """The time for one centre or one item, with this many nodes along each axis."""
    return 0.06 * math.prod(counts) + 1.5 * sum(counts)
