"""The forms of the decision function f that the solvers return."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import Evaluator, FeatureMap, Kernel
from svmviz.engine.runtime.slices import spans

_FEW_ITEMS = 32  # up to here, preparing the centres takes longer than the kernel values


@dataclass(frozen=True, eq=False)
class Constant:
    b: float

    def __call__(self, items: Items) -> Floats:
        return np.full(len(items), self.b)

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return np.full((len(ys), len(xs)), self.b)


@dataclass(frozen=True, eq=False)
class Expansion:
    """Σ cᵢ K(centreᵢ, x) + b."""

    kernel: Kernel
    centres: Items
    coefficients: Floats
    b: float

    @cached_property
    def _against_centres(self) -> Evaluator:
        return self.kernel.against(self.centres)

    def __call__(self, items: Items) -> Floats:
        if 0 < len(items) <= _FEW_ITEMS and len(self.centres):
            return self._against_centres(items) @ self.coefficients + self.b
        return self.kernel.matvec(self.centres, self.coefficients, items) + self.b

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.kernel.grid(self.centres, self.coefficients, xs, ys) + self.b


@dataclass(frozen=True, eq=False)
class Plane:
    """wᵀ(x − centre) + intercept. A centre among the points keeps the digits that a far origin loses."""

    w: Floats
    centre: Floats
    intercept: float

    def __call__(self, items: Items) -> Floats:
        return (items - self.centre) @ self.w + self.intercept

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return np.add.outer(
            self.w[1] * (ys - self.centre[1]) + self.intercept, self.w[0] * (xs - self.centre[0])
        )


@dataclass(frozen=True, eq=False)
class Polynomial:
    """A plane over the features of a kernel, such as poly."""

    features: FeatureMap
    plane: Plane

    def __call__(self, items: Items) -> Floats:
        values = np.empty(len(items))
        for some in spans(len(items), self.features.ns_per_item):
            values[some] = self.plane(self.features(items[some]))
        return values

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        plane = self.plane
        return self.features.grid(plane.w, xs, ys) + (plane.intercept - plane.w @ plane.centre)
