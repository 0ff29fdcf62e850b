"""Σ c(rbf − 1) in float64 on a table of a few to a hundred columns, by ‖x‖² + ‖z‖² − 2xᵀz.

Four centres and four axes are taken at once. That is quicker than a matrix product followed by `exp`, since
no block of kernel values leaves the processor's fastest cache.
"""

import numpy as np

from svmviz.engine.arrays import Floats
from svmviz.engine.jit import jit, plain_version_of
from svmviz.engine.kernels.loops import MAX_EXPONENT, SQUARED, evaluate, exp_less
from svmviz.engine.slices import Sliced, spans

_TILE = 128  # items at a time
_CENTRES = 2048  # in one slice; a multiple of 4


def gaussian_sums(gamma: float, centres: Floats, coefficients: Floats, items: Floats) -> Sliced[Floats]:
    """The arrays must be C-ordered and writable."""
    total, (count, width) = np.zeros((1, len(items))), centres.shape
    origin = np.full(count, 1 / count) @ centres
    terms = np.zeros((-(-count // 4) * 4, -(-width // 4) * 4 + 2))  # 2γx, then −γ‖x‖² and c
    offsets = centres - origin
    terms[:count, :width], terms[:count, -1] = 2 * gamma * offsets, coefficients
    terms[:count, -2] = -gamma * np.vecdot(offsets, offsets)
    is_near = terms[:, -2] >= -MAX_EXPONENT
    if not is_near.all():  # the formula would lose digits at the others, so their coordinates are subtracted
        far = np.flatnonzero(~is_near)
        centres, coefficients, terms[far] = centres[far], coefficients[far], 0.0
        terms = terms[np.argsort(~is_near)[: -(-(len(terms) - len(far)) // 4) * 4]]
        for some in spans(len(far), len(items) * (1.0 + 0.1 * width)):
            evaluate(SQUARED, gamma, 1.0, centres[some], coefficients[some], items, total)
            yield
    for first in range(0, len(terms), _CENTRES):
        these = terms[first : first + _CENTRES]
        for tiles in spans(-(-len(items) // _TILE), _TILE * len(these) * (0.6 + 0.03 * width)):
            some = slice(_TILE * tiles.start, _TILE * tiles.stop)
            _add_sums(gamma, these, origin, items[some], total[0, some])
            yield
    return total[0]


@jit(fastmath={"contract"})
def _add_sums(gamma: float, terms: Floats, origin: Floats, items: Floats, total: Floats) -> None:
    tile, exponents = np.zeros((terms.shape[1] - 2, _TILE)), np.empty((4, _TILE))
    lengths, sums = np.zeros(_TILE), np.empty(_TILE)
    for first in range(0, len(items), _TILE):
        count = min(_TILE, len(items) - first)
        for k in range(count):
            length = 0.0
            for axis in range(len(origin)):
                offset = tile[axis, k] = items[first + k, axis] - origin[axis]
                length += offset * offset
            lengths[k], sums[k] = gamma * length, 0.0
        for i in range(0, len(terms), 4):
            for j in range(4):
                own = terms[i + j, -2]
                for k in range(_TILE):
                    exponents[j, k] = own - lengths[k]
            for axis in range(0, len(tile), 4):
                a, b = _four(terms, i, axis), _four(terms, i + 1, axis)
                c, d = _four(terms, i + 2, axis), _four(terms, i + 3, axis)
                for k in range(_TILE):
                    p, q, r, s = tile[axis, k], tile[axis + 1, k], tile[axis + 2, k], tile[axis + 3, k]
                    exponents[0, k] = exponents[0, k] + a[0] * p + a[1] * q + a[2] * r + a[3] * s
                    exponents[1, k] = exponents[1, k] + b[0] * p + b[1] * q + b[2] * r + b[3] * s
                    exponents[2, k] = exponents[2, k] + c[0] * p + c[1] * q + c[2] * r + c[3] * s
                    exponents[3, k] = exponents[3, k] + d[0] * p + d[1] * q + d[2] * r + d[3] * s
            for j in range(4):
                coefficient = terms[i + j, -1]
                for k in range(_TILE):
                    sums[k] += coefficient * exp_less(exponents[j, k], 1.0)
        for k in range(count):
            total[first + k] += sums[k]


@plain_version_of(_add_sums)
def _plain_sums(gamma: float, terms: Floats, origin: Floats, items: Floats, total: Floats) -> None:
    offsets = items - origin
    exponents = terms[:, : len(origin)] @ offsets.T + terms[:, -2:-1] - gamma * np.vecdot(offsets, offsets)
    total += terms[:, -1] @ np.expm1(exponents)


@jit()
def _four(terms: Floats, row: int, first: int) -> tuple[float, float, float, float]:
    return terms[row, first], terms[row, first + 1], terms[row, first + 2], terms[row, first + 3]
