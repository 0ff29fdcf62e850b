"""Names for the kinds of array that pass between the packages."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Singles = NDArray[np.float32]


def read_only(array: Floats) -> Floats:
    """A view. numba compiles once for read-only arrays and once for others, and only this way needs no copy."""
    view = array.view()
    view.flags.writeable = False
    return view
