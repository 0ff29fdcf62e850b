"""The five classic kernels on rows of numbers: three functions of xᵀz, and two of a distance."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels import chebyshev, loops
from svmviz.engine.kernels.base import Evaluator, Kernel, whole_power
from svmviz.engine.kernels.exponential import Exponential, MinusOne
from svmviz.engine.kernels.polynomial import PolynomialMap, feature_count
from svmviz.engine.kernels.registry import NamedKernel, register
from svmviz.engine.kernels.sparse import Sparse, Table, dot_products, is_sparse, squared_lengths, to_csr
from svmviz.engine.settings import Settings

_MAX_FEATURES = 500  # enough for every degree on offer in the plane
_polynomial_map = lru_cache(maxsize=8)(PolynomialMap)


class _DotProductKernel(NamedKernel):
    """A function of xᵀz, so that a block of it is one matrix product and one pass over the result."""

    is_in_libsvm = takes_sparse_rows = True

    @abstractmethod
    def of_products(self, products: Floats) -> Floats:
        """The kernel's values, given the products xᵀz in a C-ordered array, which it may overwrite."""

    def matrix(self, left: Table, right: Table) -> Floats:
        return self._block(dot_products(right), left)

    def against(self, right: Table) -> Evaluator:
        return partial(self._block, dot_products(right))

    def _block(self, products: Callable[[Any], Floats], left: Table) -> Floats:
        return self.of_products(products(left))

    def diagonal(self, items: Table) -> Floats:
        return self.of_products(squared_lengths(items))

    def estimated_ns(self, centres: Floats, items: Floats) -> float:
        return len(centres) * len(items) * (1.5 + 0.03 * items.shape[1])


@register
@dataclass(frozen=True)
class Linear(_DotProductKernel):
    name = "linear"
    summary = "xᵀz: a straight boundary."
    is_psd = is_linear = True

    def code(self) -> str:
        return "(A @ B.T)"

    def of_products(self, products: Floats) -> Floats:
        return products

    def sparse_features(self, items: Floats) -> Sparse | None:
        return to_csr(items) if is_sparse(items) else None

    def matvec(self, centres: Floats, coefficients: Floats, items: Floats) -> Floats:
        return items @ (coefficients @ centres)

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        w = coefficients @ centres
        return np.add.outer(w[1] * ys, w[0] * xs)


@register
@dataclass(frozen=True)
class Poly(_DotProductKernel):
    gamma: float
    degree: int
    coef0: float

    name = "poly"
    summary = "(γxᵀz + c)^d: products of up to d coordinates."
    parameters = dict.fromkeys(("degree", "gamma", "coef0"))

    @classmethod
    def caption(cls, name: str, gamma: str, degree: int) -> str:
        return f"{name} {degree}"

    @classmethod
    def why_no_explicit_map(cls, settings: Settings) -> str:
        return "and poly has none when coef0 is negative" if settings.coef0 < 0 else ""

    def code(self) -> str:
        return f"(({self.gamma!r} * (A @ B.T) + {self.coef0!r}) ** {self.degree})"

    @property
    def is_psd(self) -> bool:
        return self.coef0 >= 0

    def explicit(self, columns: int) -> PolynomialMap | None:
        """The feature map for |coef0|; None where it has too many features to be quicker than the kernel."""
        if feature_count(columns, self.degree, self.coef0) > _MAX_FEATURES:
            return None
        return _polynomial_map(columns, self.degree, self.gamma, abs(self.coef0))

    def feature_map(self, columns: int) -> PolynomialMap | None:
        return self.explicit(columns) if self.is_psd else None

    def of_products(self, products: Floats) -> Floats:
        products *= self.gamma
        if self.coef0:
            products += self.coef0
        return whole_power(products, self.degree)

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        features = self.explicit(2)
        if features is None:
            return super().grid(centres, coefficients, xs, ys)
        weights = coefficients @ features(centres)
        if self.coef0 < 0:
            weights *= [(-1) ** (self.degree - len(term)) for term in features.terms]
        return features.grid(weights, xs, ys)


@dataclass(frozen=True)
class _DistanceKernel(Exponential, NamedKernel):
    gamma: float

    parameters = dict.fromkeys(("gamma",))
    is_psd = separates = True

    def shifted(self) -> Kernel:
        return MinusOne(self.gamma, self.distance, self)


@register
class Rbf(_DistanceKernel):
    name = "rbf"
    summary = "exp(−γ‖x − z‖²): a smooth bump round each point."
    distance = loops.SQUARED
    is_in_libsvm = True
    code_preamble = "from scipy.spatial.distance import cdist"

    def code(self) -> str:
        return f'np.exp(-{self.gamma!r} * cdist(A, B, "sqeuclidean"))'


@register
class Laplacian(_DistanceKernel):
    name = "laplacian"
    summary = "exp(−γ‖x − z‖₁): a pointed bump round each point."
    distance = loops.ABSOLUTE
    code_preamble = Rbf.code_preamble

    def code(self) -> str:
        return f'np.exp(-{self.gamma!r} * cdist(A, B, "cityblock"))'


@register
@dataclass(frozen=True)
class Sigmoid(_DotProductKernel):
    gamma: float
    coef0: float

    name = "sigmoid"
    summary = "tanh(γxᵀz + c): not a valid kernel in general."
    parameters = dict.fromkeys(("gamma", "coef0"))
    is_psd = False

    def code(self) -> str:
        return f"np.tanh({self.gamma!r} * (A @ B.T) + {self.coef0!r})"

    def of_products(self, products: Floats) -> Floats:
        loops.apply_tanh(float(self.gamma), float(self.coef0), products.reshape(-1))
        return products

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        """Interpolated from a coarser grid along each axis where that loses nothing."""
        if not (len(centres) and len(xs) and len(ys)):
            return np.zeros((len(ys), len(xs)))
        lines: list[Floats] = []
        spreads: list[Floats | None] = []
        for line, reach in zip((xs, ys), np.abs(centres).max(axis=0), strict=True):
            middle, half = chebyshev.span(line)
            count = chebyshev.tanh_nodes(self.gamma * reach * half)
            if half > 0 and count < len(line):
                places, transform = chebyshev.nodes(count)
                lines.append(middle + half * places)
                spreads.append(chebyshev.basis((line - middle) / half, count).T @ transform)
            else:
                lines.append(line)
                spreads.append(None)
        field = super().grid(centres, coefficients, *lines)
        field = field if spreads[0] is None else field @ spreads[0].T
        return field if spreads[1] is None else spreads[1] @ field
