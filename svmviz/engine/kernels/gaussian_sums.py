"""Σ c(rbf − 1) in float64 on a table of a few to a hundred columns, by ‖x‖² + ‖z‖² − 2xᵀz.

Four centres and four axes are taken at once. That is quicker than a matrix product followed by `exp`, since
no block of kernel values leaves the processor's fastest cache.
"""

from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints, read_only
from svmviz.engine.kernels.loops import MAX_EXPONENT, exp_less
from svmviz.engine.runtime.jit import jit, plain_version_of
from svmviz.engine.runtime.slices import Sliced, finish, spans
from svmviz.errors import InputError

_TILE = 128  # items at a time
_CENTRES = 4096  # in one slice; a multiple of 4

Coefficients = tuple[Ints, Ints, Floats]  # where each centre's entries start; the sum that each is in; its c


class GaussianSums:
    """Several sums over the same centres. The results have a row for each."""

    def __init__(self, gamma: float, centres: Floats, coefficients: Coefficients, sums: int) -> None:
        count, width = centres.shape
        self._gamma, self._coefficients, self._sums = gamma, coefficients, sums
        self._centres, self._origin = read_only(centres), np.full(count, 1 / count) @ centres
        offsets = centres - self._origin
        self._terms = np.zeros((-(-count // 4) * 4, -(-width // 4) * 4 + 1))  # 2γx, and last −γ‖x‖²
        self._terms[:count, :width] = 2 * gamma * offsets
        self._terms[:count, -1] = -gamma * np.vecdot(offsets, offsets)

    def summing(self, items: Floats) -> Sliced[Floats]:
        if items.shape[1] != len(self._origin):
            raise InputError(f"Rows of {len(self._origin)} and {items.shape[1]} numbers cannot be compared.")
        total, items = np.zeros((self._sums, len(items))), read_only(items)
        starts, sums, values = self._coefficients
        each = 0.5 + 0.03 * items.shape[1] + 0.1 * len(values) / len(self._centres)
        for first in range(0, len(self._centres), _CENTRES):
            these = slice(first, first + _CENTRES)
            centres = self._centres[these], self._terms[these], starts[first:], sums, values
            for tiles in spans(-(-len(items) // _TILE), _TILE * len(centres[0]) * each):
                start, stop = _TILE * tiles.start, _TILE * tiles.stop
                _add_sums(self._gamma, self._origin, *centres, items[start:stop], total, start)
                yield
        return total

    def __call__(self, items: Floats) -> Floats:
        return finish(self.summing(items))


@jit(fastmath={"contract"})
def _add_sums(
    gamma: float,
    origin: Floats,
    centres: Floats,
    terms: Floats,
    starts: Ints,
    sums: Ints,
    coefficients: Floats,
    items: Floats,
    total: Floats,
    first_column: int,
) -> None:
    given, tile = np.zeros((len(origin), _TILE)), np.zeros((terms.shape[1] - 1, _TILE))
    lengths, values, found = np.zeros(_TILE), np.empty((4, _TILE)), np.zeros((len(total), _TILE))
    for first in range(0, len(items), _TILE):
        count = min(_TILE, len(items) - first)
        for k in range(count):
            length = 0.0
            for axis in range(len(origin)):
                given[axis, k] = items[first + k, axis]
                offset = tile[axis, k] = given[axis, k] - origin[axis]
                length += offset * offset
            lengths[k] = gamma * length
        for i in range(0, len(centres), 4):
            if max(terms[i, -1], terms[i + 1, -1], terms[i + 2, -1], terms[i + 3, -1]) >= -MAX_EXPONENT:
                _four_exponents(terms, i, tile, lengths, values)
            for j in range(min(4, len(centres) - i)):
                if not terms[i + j, -1] >= -MAX_EXPONENT:  # the formula has lost digits
                    for k in range(_TILE):
                        values[j, k] = 0.0
                    for axis in range(len(origin)):
                        at = centres[i + j, axis]
                        for k in range(_TILE):
                            values[j, k] -= gamma * (given[axis, k] - at) * (given[axis, k] - at)
                for k in range(_TILE):
                    values[j, k] = exp_less(values[j, k], 1.0)
                for entry in range(starts[i + j], starts[i + j + 1]):
                    target, coefficient = np.uint64(sums[entry]), coefficients[entry]
                    for k in range(_TILE):
                        found[target, k] += coefficient * values[j, k]
        for row in range(len(total)):
            for k in range(count):
                total[row, first_column + first + k] += found[row, k]
                found[row, k] = 0.0


@plain_version_of(_add_sums)
def _plain_sums(gamma: float, origin: Floats, centres: Floats, terms: Floats, *others: Any) -> None:
    starts, sums, coefficients, items, total, first = others
    for i, centre in enumerate(centres):
        values, entries = np.expm1(-gamma * np.square(items - centre).sum(axis=1)), slice(*starts[i : i + 2])
        np.add.at(total[:, first : first + len(items)], sums[entries], coefficients[entries, None] * values)


@jit(inline="always")
def _four_exponents(terms: Floats, i: int, tile: Floats, lengths: Floats, out: Floats) -> None:
    for j in range(4):
        own = terms[i + j, -1]
        for k in range(_TILE):
            out[j, k] = own - lengths[k]
    for axis in range(0, len(tile), 4):
        a, b = _four(terms, i, axis), _four(terms, i + 1, axis)
        c, d = _four(terms, i + 2, axis), _four(terms, i + 3, axis)
        for k in range(_TILE):
            p, q, r, s = tile[axis, k], tile[axis + 1, k], tile[axis + 2, k], tile[axis + 3, k]
            out[0, k] = out[0, k] + a[0] * p + a[1] * q + a[2] * r + a[3] * s
            out[1, k] = out[1, k] + b[0] * p + b[1] * q + b[2] * r + b[3] * s
            out[2, k] = out[2, k] + c[0] * p + c[1] * q + c[2] * r + c[3] * s
            out[3, k] = out[3, k] + d[0] * p + d[1] * q + d[2] * r + d[3] * s


@jit()
def _four(terms: Floats, row: int, first: int) -> tuple[float, float, float, float]:
    return terms[row, first], terms[row, first + 1], terms[row, first + 2], terms[row, first + 3]
