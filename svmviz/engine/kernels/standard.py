"""The five classic kernels on rows of numbers. Importing this module does not import numba."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from svmviz.engine.data.arrays import Floats, read_only
from svmviz.engine.kernels import chebyshev
from svmviz.engine.kernels.base import Kernel, whole_power
from svmviz.engine.kernels.gram import MAX_QUICK_COLUMNS, Gram
from svmviz.engine.kernels.polynomial import PolynomialMap, feature_count
from svmviz.engine.kernels.registry import NamedKernel, register
from svmviz.engine.kernels.sparse import Sparse, is_sparse, to_csr
from svmviz.engine.kernels.table_grams import ExponentialGram, GaussianGram, SparseGaussianGram, SparseGram
from svmviz.engine.runtime.slices import SLICE, Sliced, finish, spans
from svmviz.errors import InputError

if TYPE_CHECKING:
    from svmviz.engine.settings import Settings

_MAX_FEATURES = 500  # enough for every degree on offer in the plane
_polynomial_map = lru_cache(maxsize=8)(PolynomialMap)

_MANY_COLUMNS = 8  # from here on, distances are quicker by a matrix product
_GRID_CENTRES = 512  # centres in one matrix product, which bounds its memory


def _contiguous(array: Floats) -> Floats:
    """numba would compile anew for each other layout, and for arrays that are read-only."""
    return array if array.flags.carray and array.dtype == np.float64 else np.array(array, float, order="C")


def _squares(items: Floats) -> Floats:
    return np.einsum("ij,ij->i", items, items)


@register
@dataclass(frozen=True)
class Linear(NamedKernel):
    name = "linear"
    summary = "xᵀz: a straight boundary."
    is_psd = is_linear = is_in_libsvm = True

    def code(self) -> str:
        return "(A @ B.T)"

    def matrix(self, left: Floats, right: Floats) -> Floats:
        return left @ right.T

    def of_products(self, products: Floats, left_squares: Floats, right_squares: Floats) -> Floats:
        return products

    def diagonal(self, items: Floats) -> Floats:
        return _squares(items)

    def sparse_features(self, items: Floats) -> Sparse | None:
        return to_csr(items) if is_sparse(items) else None

    def effort(self, centres: Floats, items: Floats) -> float:
        return len(centres) * len(items) * (0.5 + 0.05 * items.shape[1])

    def matvec(self, centres: Floats, coefficients: Floats, items: Floats) -> Floats:
        return items @ (coefficients @ centres)

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        w = coefficients @ centres
        return np.add.outer(w[1] * ys, w[0] * xs)


@register
@dataclass(frozen=True)
class Poly(NamedKernel):
    gamma: float
    degree: int
    coef0: float

    name = "poly"
    summary = "(γxᵀz + c)^d: products of up to d coordinates."
    parameters = dict.fromkeys(("degree", "gamma", "coef0"))
    is_in_libsvm = True

    @classmethod
    def caption(cls, name: str, gamma: str, degree: int) -> str:
        return f"{name} {degree}"

    @classmethod
    def why_no_explicit_map(cls, settings: "Settings") -> str:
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

    def effort(self, centres: Floats, items: Floats) -> float:
        return len(centres) * len(items) * (2.0 + 0.05 * items.shape[1])

    def _raised(self, products: Floats) -> Floats:
        return whole_power(self.gamma * products + self.coef0, self.degree)

    def matrix(self, left: Floats, right: Floats) -> Floats:
        return self._raised(left @ right.T)

    def of_products(self, products: Floats, left_squares: Floats, right_squares: Floats) -> Floats:
        return self._raised(products)

    def diagonal(self, items: Floats) -> Floats:
        return self._raised(_squares(items))

    def gram(self, items: Floats) -> Gram:
        return (
            SparseGram(self, items, to_csr(items), self.of_products)
            if is_sparse(items)
            else super().gram(items)
        )

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        features = self.explicit(2)
        if features is None:
            return super().grid(centres, coefficients, xs, ys)
        weights = coefficients @ features(centres)
        if self.coef0 < 0:
            weights *= [(-1) ** (self.degree - len(term)) for term in features.terms]
        return features.grid(weights, xs, ys)


class _Compiled(Kernel):
    """A kernel whose values come from the compiled loop."""

    @abstractmethod
    def _loop_arguments(self) -> tuple[int, float, float]:
        """The loop's kind, gamma and shift."""

    def _evaluate(self, centres: Floats, coefficients: Floats, items: Floats, out: Floats) -> Floats:
        from svmviz.engine.kernels.loops import evaluate

        if len(centres):
            if centres.shape[1] != items.shape[1]:
                raise InputError(
                    f"Rows of {centres.shape[1]} and {items.shape[1]} numbers cannot be compared."
                )
            evaluate(
                *self._loop_arguments(),
                _contiguous(centres),
                _contiguous(coefficients),
                _contiguous(items),
                out,
            )
        return out

    def matrix(self, left: Floats, right: Floats) -> Floats:
        return self._evaluate(left, np.empty(0), right, np.empty((len(left), len(right))))

    def effort(self, centres: Floats, items: Floats) -> float:
        return len(centres) * len(items) * (1.0 + 0.15 * items.shape[1])

    def matvec(self, centres: Floats, coefficients: Floats, items: Floats) -> Floats:
        return self._evaluate(centres, coefficients, items, np.zeros((1, len(items))))[0]


@dataclass(frozen=True)
class _Exponential(_Compiled, NamedKernel):
    """exp(−γ · distance), where the distance is a sum over the axes: so K is a product over them."""

    gamma: float
    parameters = dict.fromkeys(("gamma",))
    is_psd = separates = True
    code_preamble = "from sklearn.metrics import pairwise"

    def code(self) -> str:
        return f"pairwise.{self.name}_kernel(A, B, gamma={self.gamma!r})"

    def shifted(self) -> Kernel:
        return _MinusOne(self)

    def diagonal(self, items: Floats) -> Floats:
        return np.ones(len(items))

    def gram(self, items: Floats) -> Gram:
        return ExponentialGram(self, items, *self._loop_arguments()[:2])

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        return self.shifted().grid(centres, coefficients, xs, ys) + coefficients.sum()


@dataclass(frozen=True)
class _MinusOne(_Compiled):
    """K − 1, which avoids cancellation when γ is so small that K is close to 1."""

    original: _Exponential
    is_psd = False

    @property
    def text(self) -> str:
        return f"{self.original.text} - 1"

    def _loop_arguments(self) -> tuple[int, float, float]:
        return *self.original._loop_arguments()[:2], 1.0

    def diagonal(self, items: Floats) -> Floats:
        return np.zeros(len(items))

    def gram(self, items: Floats) -> Gram:
        return ExponentialGram(self, items, *self._loop_arguments()[:2])

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        """With a and b the values along each axis, K − 1 = a(b + 1) + b: one matrix product."""
        total = np.zeros((len(ys), len(xs)))
        for first in range(0, len(centres), _GRID_CENTRES):
            some, weights = (
                centres[first : first + _GRID_CENTRES],
                coefficients[first : first + _GRID_CENTRES],
            )
            up = self.matrix(some[:, 1:], ys[:, None])
            total += (weights @ up)[:, None]
            up += 1.0
            up *= weights[:, None]
            total += up.T @ self.matrix(some[:, :1], xs[:, None])
        return total


def _suits_gaussian_sums(centres: Floats) -> bool:
    return 2 < centres.shape[1] <= MAX_QUICK_COLUMNS and len(centres) > 16


class _GaussianMinusOne(_MinusOne):
    """With one or two columns, a long sum is found on a small grid and interpolated to within rounding."""

    def matrix(self, left: Floats, right: Floats) -> Floats:
        """With many columns, ‖x‖² + ‖z‖² − 2xᵀz is far quicker."""
        if left.shape[1] >= _MANY_COLUMNS and min(len(left), len(right)) >= 8:
            from svmviz.engine.kernels.loops import decay

            left, right = read_only(left), read_only(right)
            middle = left.mean(axis=0)
            near, far = left - middle, right - middle
            lengths = _squares(near), _squares(far)
            if np.isfinite(lengths[0].sum() + lengths[1].sum()):
                products, rows, columns = near @ far.T, np.arange(len(left)), np.arange(len(right))
                decay(products, float(self.original.gamma), *lengths, left, rows, right, columns)
                return products
        return super().matrix(left, right)

    def gram(self, items: Floats) -> Gram:
        if items.shape[1] < _MANY_COLUMNS or not np.vdot(items, items) < 1e300:
            return super().gram(items)
        if is_sparse(items):
            return SparseGaussianGram(self, items, float(self.original.gamma))
        return GaussianGram(self, items, *self._loop_arguments()[:2])

    def effort(self, centres: Floats, items: Floats) -> float:
        return len(centres) * len(items) * (1.5 + 0.05 * items.shape[1])

    def _interpolation_grid(self, centres: Floats, items: Floats) -> tuple[Floats, Floats, list[int]] | None:
        """The middle of the items, their half widths and the nodes along each axis, if that is quicker."""
        if items.shape[1] > 2 or min(len(centres), len(items)) < 100 or len(centres) * len(items) < 200_000:
            return None
        middle, half = np.array([chebyshev.span(column) for column in items.T]).T
        counts = [chebyshev.gaussian_nodes(self.original.gamma * width * width) for width in half.tolist()]
        effort = (len(centres) + len(items)) * (0.06 * math.prod(counts) + 1.5 * sum(counts)) + 1e5
        return (middle, half, counts) if effort < len(centres) * len(items) and max(counts) <= 400 else None

    def matvecs(self, centres: Floats, coefficients: Sparse) -> Callable[[Floats], Floats]:
        if not _suits_gaussian_sums(centres):
            return super().matvecs(centres, coefficients)
        from svmviz.engine.kernels.gaussian_sums import GaussianSums

        by_centre = coefficients.tocsc()
        entries = by_centre.indptr.astype(np.int64), by_centre.indices.astype(np.int64), by_centre.data
        return GaussianSums(float(self.original.gamma), centres, entries, coefficients.shape[0])

    def summing(self, centres: Floats, coefficients: Floats, items: Floats) -> Sliced[Floats]:
        if _suits_gaussian_sums(centres) and len(items) > 16:
            from svmviz.engine.kernels.gaussian_sums import GaussianSums

            entries = np.arange(len(centres) + 1), np.zeros(len(centres), np.int64), _contiguous(coefficients)
            return (yield from GaussianSums(float(self.original.gamma), centres, entries, 1).summing(items))[
                0
            ]
        if items.shape[1] >= _MANY_COLUMNS:
            total = np.zeros(len(items))
            for these in spans(len(centres), SLICE / 256):
                for some in spans(len(items), self.effort(centres[these], items[:1])):
                    total[some] += coefficients[these] @ self.matrix(centres[these], items[some])
                    yield
            return total
        plan = self._interpolation_grid(centres, items)
        if plan is None:
            return (yield from _MinusOne(self.original).summing(centres, coefficients, items))
        middle, half, counts = plan
        centres, places = centres - middle, ((items - middle) / np.where(half > 0, half, 1.0)).T
        if len(counts) == 1:
            centres, places = np.pad(centres, ((0, 0), (0, 1))), np.pad(places, ((0, 1), (0, 0)))
            half, counts = np.append(half, 0.0), [*counts, 1]
        (xs, across), (ys, up) = map(chebyshev.nodes, counts)
        each = 8 * (0.06 * math.prod(counts) + 1.5 * sum(counts) + 20)  # short runs stay in the cache
        table, total = np.zeros(counts[::-1]), np.empty(len(items))
        for some in spans(len(centres), each):
            table += self.grid(centres[some], coefficients[some], half[0] * xs, half[1] * ys)
            yield
        table = up @ table @ across.T
        for some in spans(len(items), each):
            rows = table @ chebyshev.basis(places[0, some], counts[0])
            total[some] = np.einsum("ij,ij->j", rows, chebyshev.basis(places[1, some], counts[1]))
            yield
        return total

    def matvec(self, centres: Floats, coefficients: Floats, items: Floats) -> Floats:
        return finish(self.summing(centres, coefficients, items))


@register
class Rbf(_Exponential):
    name = "rbf"
    summary = "exp(−γ‖x − z‖²): a smooth bump round each point."
    is_in_libsvm = True

    def shifted(self) -> Kernel:
        return _GaussianMinusOne(self)

    def matvec(self, centres: Floats, coefficients: Floats, items: Floats) -> Floats:
        return self.shifted().matvec(centres, coefficients, items) + coefficients.sum()

    def _loop_arguments(self) -> tuple[int, float, float]:
        return 0, float(self.gamma), 0.0

    def of_products(self, products: Floats, left_squares: Floats, right_squares: Floats) -> Floats:
        return np.exp(-self.gamma * np.maximum(np.add.outer(left_squares, right_squares) - 2 * products, 0))


@register
class Laplacian(_Exponential):
    name = "laplacian"
    summary = "exp(−γ‖x − z‖₁): a pointed bump round each point."

    def _loop_arguments(self) -> tuple[int, float, float]:
        return 1, float(self.gamma), 0.0


@register
@dataclass(frozen=True)
class Sigmoid(_Compiled, NamedKernel):
    gamma: float
    coef0: float

    name = "sigmoid"
    summary = "tanh(γxᵀz + c): not a valid kernel in general."
    parameters = dict.fromkeys(("gamma", "coef0"))
    is_psd = False
    is_in_libsvm = True

    def code(self) -> str:
        return f"np.tanh({self.gamma!r} * (A @ B.T) + {self.coef0!r})"

    def _loop_arguments(self) -> tuple[int, float, float]:
        return 2, float(self.gamma), float(self.coef0)

    def of_products(self, products: Floats, left_squares: Floats, right_squares: Floats) -> Floats:
        return np.tanh(self.gamma * products + self.coef0)

    def diagonal(self, items: Floats) -> Floats:
        return np.tanh(self.gamma * _squares(items) + self.coef0)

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
