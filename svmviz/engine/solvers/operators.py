"""Blocks of the Gram matrix and products with it, which is all that the dual solvers need of the items."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import Gram, Kernel, SparseGram
from svmviz.engine.kernels.sparse import Sparse, SparseProducts
from svmviz.engine.kernels.standard import Linear
from svmviz.engine.problems.dual import Dual
from svmviz.engine.results.functions import Constant, Expansion, Plane
from svmviz.engine.results.predictor import Function
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.errors import InputError

EPS = float(np.finfo(float).eps)
MAX_DRIFT = 8.0  # updates of f may gather this many times the rounding of computing it afresh
LEAST_SIGNAL = 1e5  # f over its rounding: with less, no f can be certified to the default tol
_PROBE_NS = 500  # nanoseconds spent on the kernel values from which their size is estimated


def overflow(kernel: Kernel) -> InputError:
    return InputError(
        f"The kernel {kernel.text} overflows on these points. "
        "Standardise them, or lower the kernel's gamma or degree."
    )


@dataclass(frozen=True, eq=False)
class WeightVector:
    """The vector w, by what the solvers need of it."""

    coefficients: Floats  # for each item
    values: Floats  # wᵀφ at each item
    norm_squared: float  # ‖w‖²
    dual_norm: float  # ‖Σ cφ‖², the same but for rounding
    noise: float  # how far rounding may have moved the value at a support vector
    reach: float = 0.0  # Σ |c|·‖φ‖, the size of the terms of w
    drift: float = 0.0  # the same, summed over the updates since the values were computed afresh
    w: Floats | None = None
    damping: Floats | None = None  # for each feature, the share of a change in Σ cφ that w follows
    converged: bool = True  # whether w has converged to Σ cφ

    @property
    def sizes(self) -> tuple[float, float, float, float]:
        return self.norm_squared, self.dual_norm, self.noise, self.reach

    def scaled(self, factor: float) -> "WeightVector":
        return replace(
            self,
            coefficients=factor * self.coefficients,
            values=factor * self.values,
            norm_squared=factor * self.norm_squared * factor,
            dual_norm=factor * self.dual_norm * factor,
            noise=factor * self.noise,
            reach=factor * self.reach,
            drift=factor * self.drift,
            w=None if self.w is None else factor * self.w,
        )

    def zeroed(self) -> "WeightVector":
        """With w = 0. A ‖Σ cφ‖² that is no larger than its own rounding counts as 0, as slack does."""
        w = None if self.w is None else np.zeros(len(self.w))
        dual_norm = self.dual_norm if abs(self.dual_norm) > 4 * EPS * self.reach * self.reach else 0.0
        zeros = np.zeros(len(self.values))
        return replace(self, values=zeros, norm_squared=0.0, dual_norm=dual_norm, drift=math.inf, w=w)


class KernelOperator(ABC):
    size: float  # of a large kernel value
    lengths: Floats  # for each item ‖φ‖, or a bound with |Kᵢⱼ| ≤ lengthᵢ·lengthⱼ
    ns_per_value: float  # nanoseconds for one value

    def __init__(self, kernel: Kernel, items: Items) -> None:
        self.kernel = kernel
        self.items = np.ascontiguousarray(items, object if items.dtype == object else float)

    @abstractmethod
    def block(self, rows: Ints, columns: Ints, damping: Floats | None = None) -> Floats:
        """The kernel between items, up to terms that cancel when the coefficients sum to 0."""

    @abstractmethod
    def rows(self, rows: Ints) -> Floats:
        """`block` with every item, (len(rows), n)."""

    def iter_matrix(self) -> Sliced[Floats]:
        """All the rows, (n, n)."""
        count = len(self.items)
        matrix, every = np.empty((count, count)), np.arange(count)
        for some in spans(count, count * self.ns_per_value):
            matrix[some] = self.rows(every[some])
            yield
        return matrix

    @abstractmethod
    def diagonal(self) -> Floats:
        """`block` of each item with itself."""

    @abstractmethod
    def model(self, coefficients: Floats, scale: float, w: Floats | None = None) -> Sliced[WeightVector]:
        """`scale` is the size of α over that of f, and `w` a guess to use where rounding hides Σ cφ."""

    @abstractmethod
    def after_step(
        self, model: WeightVector, coefficients: Floats, change: Floats, scale: float
    ) -> Sliced[WeightVector]:
        """The model after a step. `change` is the step before it was rounded into the coefficients."""

    @abstractmethod
    def function(self, model: WeightVector, intercept: float) -> tuple[Function, float]:
        """The f that is `intercept` above the model's values, and its intercept."""

    @abstractmethod
    def is_rounding(self, model: WeightVector) -> bool:
        """Whether Σ cφ is 0, or so near it that f would have too few digits."""


class ImplicitOperator(KernelOperator):
    """The items by their kernel alone."""

    def __init__(self, kernel: Kernel, items: Items, shift: bool = True, gram: Gram | None = None) -> None:
        super().__init__(kernel, items)
        self.shifted = kernel.shifted() if shift else kernel
        self.gram = gram or self.shifted.gram(self.items)
        self.ns_per_value = self.gram.ns_per_value
        if self.shifted.seems_psd:  # then |Kᵢⱼ| ≤ ‖φᵢ‖·‖φⱼ‖, so one far item does not blur the others
            self.lengths = np.sqrt(np.abs(self.diagonal()))
            self.size = float(np.square(self.lengths.max()))
        else:
            probes = max(8, min(256, int(_PROBE_NS / self.ns_per_value)))
            probe = self.shifted.matrix(self.items[:1], self.items[:: 1 + len(items) // probes])
            self.size = float(np.maximum(np.abs(probe).max(), np.abs(self.diagonal()).max()))
            self.lengths = np.full(len(items), math.sqrt(self.size))
        if not self.size < 1e290:
            raise overflow(kernel)

    def block(self, rows: Ints, columns: Ints, damping: Floats | None = None) -> Floats:
        return self._checked(self.gram.block(rows, columns))

    def rows(self, rows: Ints) -> Floats:
        return self._checked(self.gram.block(rows))

    def iter_matrix(self) -> Sliced[Floats]:
        matrix = self._checked((yield from self.gram.iter_matrix()))
        return matrix if matrix.flags.writeable else matrix.copy()  # numba would compile anew

    def _checked(self, block: Floats) -> Floats:
        """The values of a valid kernel are bounded by its diagonal, which is known to be finite."""
        if not (self.kernel.seems_psd or math.isfinite(block.sum())):
            raise overflow(self.kernel)
        return np.ascontiguousarray(block, float)

    def diagonal(self) -> Floats:
        return self.gram.diagonal()

    def sums(self, centres: Items, coefficients: Floats, items: Items) -> Sliced[Floats]:
        """Σ cK at each item, over the centres whose c is not 0."""
        (used,) = coefficients.nonzero()
        if not (used.size and len(items)):
            return np.zeros(len(items))
        return (yield from self.shifted.iter_matvec(centres.take(used, axis=0), coefficients[used], items))

    def times(self, coefficients: Floats) -> Sliced[Floats]:
        """Σ cK at each of its own items."""
        return self.gram.times(coefficients)

    def make_model(self, coefficients: Floats, values: Floats, drift: float) -> WeightVector:
        """The model whose values are already known."""
        reach = float(np.abs(coefficients) @ self.lengths)
        noise = EPS * reach * float((self.lengths * (coefficients != 0)).max())
        norm = float(coefficients @ values)
        if not math.isfinite(norm):
            raise overflow(self.kernel)
        return WeightVector(coefficients, values, norm, norm, noise, reach, drift)

    def model(self, coefficients: Floats, scale: float, w: Floats | None = None) -> Sliced[WeightVector]:
        values = yield from self.times(coefficients)
        return self.make_model(coefficients, values, 0.0)

    def after_step(
        self, model: WeightVector, coefficients: Floats, change: Floats, scale: float
    ) -> Sliced[WeightVector]:
        change = coefficients - model.coefficients
        drift = model.drift + float(np.abs(change) @ self.lengths)
        stale = drift > MAX_DRIFT * float(np.abs(coefficients) @ self.lengths)
        if stale or np.count_nonzero(change) >= np.count_nonzero(coefficients):
            return (yield from self.model(coefficients, scale))
        values = model.values + (yield from self.times(change))
        return self.make_model(coefficients, values, drift)

    def is_rounding(self, model: WeightVector) -> bool:
        return bool(np.ptp(model.values) <= LEAST_SIGNAL * model.noise)

    def function(self, model: WeightVector, intercept: float) -> tuple[Function, float]:
        if not model.values.any():
            return Constant(intercept), intercept
        (used,) = model.coefficients.nonzero()
        centres, coefficients = self.items.take(used, axis=0), model.coefficients[used]
        dropped = self.shifted.dropped_terms(centres)
        b = intercept if dropped is None else intercept - float(coefficients @ dropped)
        return Expansion(self.shifted, centres, coefficients, intercept), b


class SparseOperator(ImplicitOperator):
    """Features that are mostly zeros, which centring would fill: a sparse table, or counts of substrings."""

    def __init__(self, kernel: Kernel, items: Items, features: Sparse) -> None:
        super().__init__(kernel, items, shift=False, gram=SparseGram(kernel, items, features, Linear()))
        self.matrix = features

    def is_precise_for(self, dual: Dual, tol: float) -> bool:
        """Whether Σ cφ has enough digits even with every α at C. If not, w itself must be kept."""
        return EPS * self.size * float((dual.upper - dual.lower).sum()) <= tol * dual.f_scale

    def block(self, rows: Ints, columns: Ints, damping: Floats | None = None) -> Floats:
        return SparseProducts(self.matrix[columns])(self.matrix[rows])

    def times(self, coefficients: Floats) -> Sliced[Floats]:
        yield
        return self.matrix @ (coefficients @ self.matrix)

    def function(self, model: WeightVector, intercept: float) -> tuple[Function, float]:
        if not isinstance(self.kernel, Linear):
            return super().function(model, intercept)
        w = model.coefficients @ self.matrix if model.values.any() else np.zeros(self.matrix.shape[1])
        return Plane(w, np.zeros(len(w)), intercept), intercept
