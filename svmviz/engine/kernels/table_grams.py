"""Gram matrices that a solver can say more about than their values."""

import math

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Items
from svmviz.engine.kernels import gram
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.sparse import Sparse


class SparseGram(gram.SparseGram):
    """xᵀz, where the rows of `matrix` are the items' x."""

    def __init__(self, kernel: Kernel, items: Items, matrix: Sparse) -> None:
        from svmviz.engine.kernels.standard import Linear

        super().__init__(kernel, items, matrix, Linear())


class ExponentialGram(gram.Gram):
    """rbf or laplacian, less 1 or not. `kind` names the distance, as in `loops`."""

    def __init__(self, kernel: Kernel, items: Floats, kind: int, gamma: float) -> None:
        super().__init__(kernel, items)
        self.kind, self.gamma = kind, gamma

    def scaled_coordinates(self) -> Floats:
        """The items, centred and scaled so that K = 2^−distance."""
        scale, mean = self.gamma / math.log(2), np.full(len(self.items), 1 / len(self.items)) @ self.items
        return (self.items - mean) * (scale if self.kind else math.sqrt(scale))
