"""A kernel whose values on the training points are all held in a Gram matrix."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.kernels.base import Kernel

NAME = "precomputed"
_MAX_PSD_CHECK = 2000  # points; of a larger matrix, an evenly spread sample is tested


def _indices(items: Floats) -> Ints:
    return items[:, 0].astype(np.int64)


class Precomputed(Kernel):
    """A training item is its index, in one column. A new item is its row of K with every training item."""

    def __init__(
        self, values: Floats, rows_of: Callable[[Any], Floats], name: str = NAME, features: Any = None
    ) -> None:
        self.values = values  # symmetric, and at least 2 × 2
        self.rows_of = rows_of  # turns a caller's X into new items
        self.name = name
        self.features = features  # the sparse rows whose dot products the values are, if they are

    @property
    def text(self) -> str:
        return self.name

    @property
    def items(self) -> Floats:
        return np.arange(len(self.values), dtype=float)[:, None]

    @cached_property
    def is_psd(self) -> bool:
        from scipy.linalg import cho_factor

        step = -(-len(self.values) // _MAX_PSD_CHECK)
        sample = self.values[::step, ::step].copy()
        rounding = 8 * np.finfo(float).eps * len(sample) * max(sample.max(), -sample.min()) + 1e-300
        sample[np.diag_indices(len(sample))] += rounding
        try:
            cho_factor(sample.T, overwrite_a=True, check_finite=False)
        except np.linalg.LinAlgError:
            return False
        return True

    def matrix(self, left: Floats, right: Floats) -> Floats:
        """The items on the left must be training items."""
        if right.shape[1] > 1:
            return right.T[_indices(left)]
        return self.values.take(len(self.values) * _indices(left)[:, None] + _indices(right))

    def diagonal(self, items: Floats) -> Floats:
        return self.values.diagonal()[_indices(items)]

    def effort(self, centres: Floats, items: Floats) -> float:
        return 3.0 * len(centres) * len(items)

    def weights(self, items: Floats, coefficients: Floats) -> Floats | None:
        """The w of Σ c K(item, ·), where the kernel is linear in known features."""
        return None if self.features is None else coefficients @ self.features[_indices(items)]
