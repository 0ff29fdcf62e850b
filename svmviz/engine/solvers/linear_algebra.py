"""The factorisations that numpy lacks."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.slices import Sliced, spans

MAX_RANK = 500  # of a low-rank factor, as a rule: a Newton step on it costs n·rank²
_MAX_FACTOR_VALUES = 20_000_000  # 160 MB
_BLOCK = 64  # rows of a triangular system that LAPACK solves at a time
_CACHED_VALUES, _MAX_BLOCK_VALUES = 1 << 17, 1 << 20  # 1 MB, and 8 MB: fresh memory is slow to touch
_LEAST_PIVOT = 0.05  # as a share of the largest; a smaller one would cost digits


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


def _candidates(remainder: Floats, rank: int, negligible: float) -> Ints:
    """The largest pivot and, once the factor has outgrown the processor's cache, a spread of large ones."""
    best, count = np.array([remainder.argmax()], np.int64), len(remainder)
    wanted = min(rank * count // _CACHED_VALUES, rank // 2, _BLOCK, _MAX_BLOCK_VALUES // count)
    if wanted < 4:
        return best
    large = np.flatnonzero(remainder > max(negligible, _LEAST_PIVOT * remainder[best[0]]))
    return np.union1d(best, large[rank % 7 :: 1 + len(large) // wanted])


def pivoted_cholesky(
    rows_of: Callable[[Ints], Floats], diagonal: Floats, negligible: float, max_rank: int = MAX_RANK
) -> Sliced[tuple[Floats, Floats, Ints]]:
    """A factor V with VᵀV ≈ K, by Cholesky's method with large pivots first (Fine and Scheinberg, 2001).

    K is positive semi-definite, (n, n), and given by its rows and its diagonal. It stops when no entry of the
    diagonal of K − VᵀV is above `negligible`, or V is at its size limit. The rows of several candidates for
    the next pivots are reduced together, since one matrix product is ten times as quick as one for each.
    Returns V (rank, n), that diagonal (n,) and the pivots (rank,).
    """
    count, remainder = len(diagonal), diagonal.copy()
    rows = np.empty((min(max_rank, count, 1 + _MAX_FACTOR_VALUES // count), count))
    pivots: list[int] = []
    while len(pivots) < len(rows) and remainder.max() > max(negligible, 0.0):
        first, candidates = len(pivots), _candidates(remainder, len(pivots), negligible)
        block, known = rows_of(candidates), rows[:first, candidates].T
        for some in spans(count, first * (0.5 + 0.03 * len(candidates))):
            block[:, some] -= known @ rows[:first, some]
            yield
        for rank in range(first, min(first + len(candidates), len(rows))):
            place = int(remainder[candidates].argmax())
            pivot = int(candidates[place])
            if not remainder[pivot] > max(negligible, _LEAST_PIVOT * remainder.max()):
                break
            row = block[place] - rows[first:rank, pivot] @ rows[first:rank]
            row[pivot] = remainder[pivot]  # equal but for rounding, which could leave a 0 on the diagonal
            rows[rank] = row / math.sqrt(remainder[pivot])
            remainder -= rows[rank] ** 2
            remainder[pivot] = 0.0
            pivots.append(pivot)
            yield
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


class _Panel(NamedTuple):
    """Some rows of a Cholesky factor."""

    rows: slice
    left: Floats  # their entries just left of the block on the diagonal; any others are 0
    inverse: Floats  # of the block on the diagonal

    @property
    def columns(self) -> slice:
        return slice(self.rows.start - self.left.shape[1], self.rows.start)


class BlockedCholesky:
    """L with L Lᵀ = A, found a panel of rows at a time so that the work can be cancelled.

    L has the zeros with which A's rows begin, so a band of width b costs only n·b² (George and Liu, 1981).
    """

    def __init__(self, panels: list[_Panel]) -> None:
        self._panels = panels

    @classmethod
    def of(cls, matrix: Floats, ridge: float = 0.0) -> "Sliced[BlockedCholesky | None]":
        """Of A (n, n), whose diagonal grows by the share `ridge`. It overwrites A."""
        matrix.flat[:: len(matrix) + 1] *= 1 + ridge
        return cls.of_band(lambda rows, columns: matrix[rows, columns], np.zeros(len(matrix), np.int64))

    @classmethod
    def of_band(
        cls, block_of: Callable[[slice, slice], Floats], firsts: Ints
    ) -> "Sliced[BlockedCholesky | None]":
        """Row i of A is 0 before column firsts[i], which ascends. Blocks are overwritten.

        None if A is not positive definite.
        """
        count, panels = len(firsts), list[_Panel]()
        height = _BLOCK if count < 16 * _BLOCK else 2 * _BLOCK
        for top in range(0, count, height):
            rows, first = slice(top, min(top + height, count)), int(firsts[top]) // height * height
            block = block_of(rows, slice(first, rows.stop))
            for earlier in panels[first // height :]:
                done = earlier.rows.start - first
                own = block[:, done : done + height]
                own -= block[:, :done] @ earlier.left[:, earlier.left.shape[1] - done :].T
                own[:] = own @ earlier.inverse.T
                yield
            left, corner = block[:, : top - first], block[:, top - first :]
            try:
                # The transpose is inverted without row exchanges, which would mix rows of unlike sizes.
                inverse = np.linalg.inv(np.linalg.cholesky(corner - left @ left.T).T).T
            except np.linalg.LinAlgError:
                return None
            panels.append(_Panel(rows, left, inverse))
            yield
        return cls(panels)

    def solve(self, right: Floats) -> Sliced[Floats]:
        """x with A x = right, which is (n,) or (n, k)."""
        x = right.copy()
        for panel in self._panels:
            x[panel.rows] = panel.inverse @ (x[panel.rows] - panel.left @ x[panel.columns])
            yield
        for panel in reversed(self._panels):
            x[panel.rows] = panel.inverse.T @ x[panel.rows]
            x[panel.columns] -= panel.left.T @ x[panel.rows]
            yield
        return x
