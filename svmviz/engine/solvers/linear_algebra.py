"""The factorisations that numpy lacks."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.slices import Sliced, spans

MAX_RANK = 500  # of a low-rank factor, as a rule: a Newton step on it costs n·rank²
_MAX_FACTOR_VALUES = 20_000_000  # 160 MB
_BLOCK = 64  # rows of a triangular system that LAPACK solves at a time


def solve_upper(triangle: Floats, right: Floats) -> Floats:
    """x with triangle @ x = right, by back substitution. `triangle` is upper triangular, (r, r)."""
    x = np.zeros(len(right))
    for first in reversed(range(0, len(x), _BLOCK)):
        rows = slice(first, first + _BLOCK)
        x[rows] = np.linalg.solve(triangle[rows, rows], right[rows] - triangle[rows] @ x)
    return x


def solve_lower(triangle: Floats, right: Floats) -> Floats:
    """`solve_upper` for a lower triangle."""
    return solve_upper(np.ascontiguousarray(triangle[::-1, ::-1]), right[::-1])[::-1]


def cholesky_solve(factor: NDArray[np.floating], right: Floats) -> Floats:
    """x with L Lᵀ x = right, for the lower triangular `factor` L."""
    return solve_upper(np.asarray(factor.T, float), solve_lower(np.asarray(factor, float), right))


def pivoted_cholesky(
    row_of: Callable[[int], Floats], diagonal: Floats, negligible: float, max_rank: int = MAX_RANK
) -> Sliced[tuple[Floats, Floats, Ints]]:
    """A factor V with VᵀV ≈ K, by Cholesky's method with the largest pivot first (Fine and Scheinberg, 2001).

    K is positive semi-definite, (n, n), and given by its rows and its diagonal. It stops when no entry of the
    diagonal of K − VᵀV is above `negligible`, or V is at its size limit.
    Returns V (rank, n), that diagonal (n,) and the pivots (rank,).
    """
    count, remainder = len(diagonal), diagonal.copy()
    rows = np.empty((min(max_rank, count, 1 + _MAX_FACTOR_VALUES // count), count))
    pivots: list[int] = []
    while len(pivots) < len(rows) and remainder[pivot := int(remainder.argmax())] > negligible:
        rank, row = len(pivots), row_of(pivot)
        for some in spans(rank, count):
            row -= rows[some, pivot] @ rows[some]
            yield
        row[pivot] = remainder[pivot]  # equal but for rounding, which could leave a 0 on the diagonal
        rows[rank] = row / math.sqrt(remainder[pivot])
        remainder -= rows[rank] ** 2
        remainder[pivot] = 0.0
        pivots.append(pivot)
    return rows[: len(pivots)], np.maximum(remainder, 0.0), np.array(pivots, np.int64)


def pivoted_qr(matrix: Floats) -> Sliced[tuple[Floats, Floats]]:
    """Q (m, m) and R (m, n) by Householder reflections, with the longest remaining column first.

    Q R is the matrix with its columns in that order (Businger and Golub, 1965).
    """
    axes, triangle = np.eye(len(matrix)), matrix.copy()
    for k in range(min(matrix.shape)):
        lengths = np.linalg.norm(triangle[k:, k:], axis=0)
        if not lengths.max() > 0:
            break
        pivot = k + int(lengths.argmax())
        triangle[:, [k, pivot]] = triangle[:, [pivot, k]]
        normal = triangle[k:, k] / lengths.max()
        normal[0] += math.copysign(1.0, normal[0])
        scaled = normal * (2 / (normal @ normal))
        triangle[k:] -= np.outer(scaled, normal @ triangle[k:])
        axes[:, k:] -= np.outer(axes[:, k:] @ normal, scaled)
        triangle[k + 1 :, k] = 0.0
        yield
    return axes, triangle


class BlockedCholesky:
    """L with L Lᵀ = A, found a block of columns at a time so that the work can be cancelled."""

    def __init__(self, lower: Floats, inverses: list[tuple[slice, Floats]]) -> None:
        self._lower, self._inverses = lower, inverses  # of the blocks on the diagonal

    @classmethod
    def of(cls, matrix: Floats, ridge: float = 0.0) -> "Sliced[BlockedCholesky | None]":
        """It overwrites A, whose diagonal grows by the share `ridge`. None if that is not definite."""
        inverses = []
        matrix.flat[:: len(matrix) + 1] *= 1 + ridge
        for first in range(0, len(matrix), _BLOCK):
            own, below = slice(first, first + _BLOCK), slice(first + _BLOCK, None)
            matrix[first:, own] -= matrix[first:, :first] @ matrix[own, :first].T
            try:
                # The transpose is inverted without row exchanges, which would mix rows of unlike sizes.
                inverse = np.linalg.inv(np.linalg.cholesky(matrix[own, own]).T).T
            except np.linalg.LinAlgError:
                return None
            matrix[below, own] = matrix[below, own] @ inverse.T
            inverses.append((own, inverse))
            yield
        return cls(matrix, inverses)

    def solve(self, right: Floats) -> Floats:
        x = right.copy()
        for own, inverse in self._inverses:
            x[own] = inverse @ (x[own] - self._lower[own, : own.start] @ x[: own.start])
        for own, inverse in reversed(self._inverses):
            x[own] = x[own] @ inverse
            x[: own.start] -= x[own] @ self._lower[own, : own.start]
        return x
