"""Chebyshev interpolation, which finds a smooth sum of kernels to within rounding from a few values."""

import math
from functools import lru_cache

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.runtime.jit import jit, plain_version_of

_ELLIPSES = np.geomspace(0.05, 20, 48)  # log radii of the Bernstein ellipses on which the error is bounded
_DIGITS = 38.0  # the error allowed is e to the minus this, below the rounding of float64


def gaussian_nodes(sharpness: float) -> int:
    """How many nodes give exp(−sharpness · (x − c)²) − 1 on [−1, 1], whatever c is."""
    if not 0 < sharpness < 1e6:
        return 1 if sharpness == 0 else 1 << 20
    digits = _DIGITS + max(0.0, -math.log(sharpness))
    return 1 + math.ceil(((sharpness * np.sinh(_ELLIPSES) ** 2 + digits) / _ELLIPSES).min())


def tanh_nodes(slope: float) -> int:
    """How many nodes give tanh(slope · x + c) on [−1, 1]. Its nearest poles are π/2 off the real line."""
    return 2 + math.ceil(0.85 * _DIGITS / math.asinh(1.5 / min(max(slope, 1e-9), 1e6)))


@lru_cache(maxsize=32)
def nodes(count: int) -> tuple[Floats, Floats]:
    """The nodes in [−1, 1], and the matrix that turns values there into Chebyshev coefficients."""
    odd = 2 * np.arange(count) + 1
    transform = np.cos(np.outer(np.arange(count), odd) % (4 * count) * (np.pi / (2 * count))) * (2 / count)
    transform[0] /= 2
    return np.cos(odd * (np.pi / (2 * count))), transform


def basis(places: Floats, count: int) -> Floats:
    """The first Chebyshev polynomials at n places in [−1, 1], shaped (count, n)."""
    return _basis(np.array(places), count)


@jit(fastmath={"contract"})
def _basis(places: Floats, count: int) -> Floats:
    rows = np.empty((count, len(places)))
    for degree in range(count):
        row, last, before = rows[degree], rows[max(degree - 1, 0)], rows[max(degree - 2, 0)]
        if degree < 2:
            for k in range(len(places)):
                row[k] = places[k] if degree else 1.0
        else:
            for k in range(len(places)):
                row[k] = 2.0 * places[k] * last[k] - before[k]
    return rows


@plain_version_of(_basis)
def _plain_basis(places: Floats, count: int) -> Floats:
    return np.polynomial.chebyshev.chebvander(places, count - 1).T.astype(float, copy=False)


def span(values: Floats) -> tuple[float, float]:
    """The middle and the half width."""
    lowest, highest = float(values.min()), float(values.max())
    middle = lowest / 2 + highest / 2
    return middle, max(highest - middle, middle - lowest)
