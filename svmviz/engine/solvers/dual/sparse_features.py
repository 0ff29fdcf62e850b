"""Features that are mostly zeros, which centring would fill: a sparse table, or the counts of substrings."""

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.sparse import Sparse, SparseProducts, parts
from svmviz.engine.kernels.standard import Linear
from svmviz.engine.kernels.table_grams import SparseGram
from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.functions import Plane
from svmviz.engine.results.predictor import Function
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.dual.kernel_operator import EPS, ImplicitOperator, WeightVector


class SparseOperator(ImplicitOperator):
    needs_rows = False

    def __init__(self, kernel: Kernel, items: Items, features: Sparse) -> None:
        super().__init__(kernel, items, shift=False, gram=SparseGram(kernel, items, features))
        self.matrix = features

    def is_precise_for(self, problem: Problem) -> bool:
        """Whether Σ cφ has enough digits even with every α at C. If not, w itself must be kept."""
        dual = problem.dual
        largest = float((dual.upper - dual.lower).sum())
        return EPS * self.size * largest <= problem.tol * dual.unit

    def block(self, rows: Ints, columns: Ints, damping: Floats | None = None) -> Floats:
        return SparseProducts(self.matrix[columns]).of(parts(self.matrix[rows]))

    def times(self, coefficients: Floats) -> Sliced[Floats]:
        yield
        return self.matrix @ (coefficients @ self.matrix)

    def function(self, model: WeightVector, intercept: float) -> tuple[Function, float]:
        if not isinstance(self.kernel, Linear):
            return super().function(model, intercept)
        w = model.coefficients @ self.matrix if model.values.any() else np.zeros(self.matrix.shape[1])
        return Plane(w, np.zeros(len(w)), intercept), intercept
