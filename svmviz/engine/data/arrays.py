"""Names for the kinds of array that pass between the packages, and a few functions that numpy lacks."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Singles = NDArray[np.float32]


def read_only(array: Floats) -> Floats:
    """numba compiles anew for read-only arrays. Making all so needs no copy, unlike making all writable."""
    view = np.ascontiguousarray(array, float).view()
    view.flags.writeable = False
    return view


def logistic(values: Floats) -> Floats:
    """1/(1 + exp(−value)), without overflow."""
    return np.exp(-np.logaddexp(0.0, -values))


def stable_sample(count: int, limit: int) -> Ints:
    """At most `limit` evenly spread rows, ascending. One more row at the end changes at most one of them."""
    if count <= limit:
        return np.arange(count)
    priority = np.arange(count) * ((math.sqrt(5) - 1) / 2) % 1
    return np.sort(np.argpartition(priority, limit)[:limit])
