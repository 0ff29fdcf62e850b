"""A decision function that is a plane over the explicit polynomial map."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.arrays import Floats
from svmviz.engine.items import Items
from svmviz.engine.kernels.base import BLOCK_VALUES
from svmviz.engine.polynomial import PolynomialMap
from svmviz.engine.solvers.dual.functions import Plane


@dataclass(frozen=True, eq=False)
class Mapped:
    polynomial: PolynomialMap
    plane: Plane

    def __call__(self, items: Items) -> Floats:
        blocks = np.array_split(items, 1 + len(items) * len(self.polynomial) // BLOCK_VALUES)
        return np.concatenate([self.plane(self.polynomial(block)) for block in blocks])

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        w = self.plane.w
        return self.polynomial.grid(w, xs, ys) + (self.plane.intercept - w @ self.plane.centre)
