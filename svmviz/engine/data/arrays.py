"""Names for the kinds of array that pass between the packages, and two functions that numpy lacks."""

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
