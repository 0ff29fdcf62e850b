"""Kernels made of other kernels. They work on whole blocks of values, so none needs compiling."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Items
from svmviz.engine.kernels import formula
from svmviz.engine.kernels.base import BLOCK_VALUES, Evaluator, Kernel, whole_power
from svmviz.engine.kernels.sparse import Sparse, squared_lengths
from svmviz.engine.kernels.syntax import Node
from svmviz.errors import InputError

# glibc hands freed memory back to the system beyond twice the largest block yet freed. Until a large one has
# been, each intermediate block would be paged in afresh, at several times the cost of its arithmetic.
np.empty(16 * BLOCK_VALUES)

_FAR = 100  # spreads from 0, at which xᵀz has lost four digits

Evaluate = Callable[[Kernel], Floats]  # the same computation for any kernel, giving a new array


def _operand(kernel: Kernel) -> str:
    return f"({kernel.text})" if isinstance(kernel, Sum | Product | Power | Warped) else kernel.text


@dataclass(frozen=True)
class One(Kernel):
    """The constant kernel, whose feature map is φ(x) = 1."""

    text = "1"
    is_psd = takes_sparse_rows = True

    def code(self) -> str:
        return "np.ones((len(A), len(B)))"

    def matrix(self, left: Items, right: Items) -> Floats:
        return np.ones((len(left), len(right)))

    def diagonal(self, items: Items) -> Floats:
        return np.ones(len(items))

    def estimated_ns(self, centres: Items, items: Items) -> float:
        return 0.5 * len(centres) * len(items)

    def matvec(self, centres: Items, coefficients: Floats, items: Items) -> Floats:
        return np.full(len(items), float(coefficients.sum()))


@dataclass(frozen=True)
class _CentredLinear(Kernel):
    """(x − origin)ᵀ(z − origin), which stands in for a linear term on points far from 0."""

    origin: tuple[float, ...]
    is_psd = True

    @property
    def text(self) -> str:
        return f"linear about {self.origin}"

    def matrix(self, left: Floats, right: Floats) -> Floats:
        return (left - self.origin) @ (right - self.origin).T

    def diagonal(self, items: Floats) -> Floats:
        return squared_lengths(items - self.origin)

    def matvec(self, centres: Floats, coefficients: Floats, items: Floats) -> Floats:
        return (items - self.origin) @ (coefficients @ (centres - self.origin))

    def dropped_terms(self, items: Floats) -> Floats:
        return (items - self.origin) @ np.array(self.origin)


class _Pointwise(Kernel):
    """Its value on a pair depends only on its parts' values on that pair."""

    @abstractmethod
    def combine(self, evaluate: Evaluate) -> Floats: ...

    def matrix(self, left: Items, right: Items) -> Floats:
        return self.combine(lambda part: part.matrix(left, right))

    def against(self, right: Items) -> Evaluator:
        return partial(self._block, {part: part.against(right) for part in self.parts})

    def _block(self, evaluators: dict[Kernel, Evaluator], left: Items) -> Floats:
        return self.combine(lambda part: evaluators[part](left))

    @property
    def takes_sparse_rows(self) -> bool:
        return all(part.takes_sparse_rows for part in self.parts)

    def diagonal(self, items: Items) -> Floats:
        return self.combine(lambda part: np.array(part.diagonal(items)))


class _Distributive(_Pointwise):
    """It is linear in its parts, so their fast ways of summing over centres carry over."""

    def matvec(self, centres: Items, coefficients: Floats, items: Items) -> Floats:
        return self.combine(lambda part: part.matvec(centres, coefficients, items))

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        return self.combine(lambda part: part.grid(centres, coefficients, xs, ys))


@dataclass(frozen=True)
class Sum(_Distributive):
    terms: tuple[tuple[float, Kernel], ...]  # each kernel with its multiple

    @property
    def text(self) -> str:
        text = ""
        for multiple, kernel in self.terms:
            size = repr(abs(multiple)).removesuffix(".0")
            term = f"({kernel.text})" if isinstance(kernel, Sum) else kernel.text
            term = size if isinstance(kernel, One) else term if size == "1" else f"{size}*{term}"
            text += f" - {term}" if multiple < 0 else f" + {term}"
        return text[3:] if text[1] == "+" else f"-{text[3:]}"

    @property
    def parts(self) -> tuple[Kernel, ...]:
        return tuple(kernel for _, kernel in self.terms)

    def code(self) -> str:
        return f"({' + '.join(f'{size!r} * ' * (size != 1) + part.code() for size, part in self.terms)})"

    @property
    def is_psd(self) -> bool:
        return all(multiple >= 0 and kernel.is_psd for multiple, kernel in self.terms)

    @property
    def separates(self) -> bool:
        return self.is_psd and any(multiple > 0 and kernel.separates for multiple, kernel in self.terms)

    def shifted(self) -> Kernel:
        varying = [(multiple, part.shifted()) for multiple, part in self.terms if not isinstance(part, One)]
        return Sum(tuple(varying)) if varying else self

    def estimated_ns(self, centres: Items, items: Items) -> float:
        return sum(kernel.estimated_ns(centres, items) for _, kernel in self.terms)

    def combine(self, evaluate: Evaluate) -> Floats:
        def term(multiple: float, kernel: Kernel) -> Floats:
            values = evaluate(kernel)
            return values if multiple == 1 else np.multiply(values, multiple, out=values)

        total = term(*self.terms[0])
        for multiple, kernel in self.terms[1:]:
            total += term(multiple, kernel)
        return total


@dataclass(frozen=True)
class Product(_Pointwise):
    factors: tuple[Kernel, ...]

    @property
    def text(self) -> str:
        return "*".join(map(_operand, self.factors))

    @property
    def parts(self) -> tuple[Kernel, ...]:
        return self.factors

    def code(self) -> str:
        return f"({' * '.join(factor.code() for factor in self.factors)})"

    @property
    def is_psd(self) -> bool:
        return all(factor.is_psd for factor in self.factors)

    @property
    def separates(self) -> bool:
        return all(factor.separates for factor in self.factors)

    def estimated_ns(self, centres: Items, items: Items) -> float:
        each = super().estimated_ns(centres, items)
        return sum(max(each, factor.estimated_ns(centres, items)) for factor in self.factors)

    def combine(self, evaluate: Evaluate) -> Floats:
        total = evaluate(self.factors[0])
        for factor in self.factors[1:]:
            total *= evaluate(factor)
        return total


@dataclass(frozen=True)
class _Wrapper(Kernel):
    inner: Kernel

    @property
    def is_psd(self) -> bool:
        return self.inner.is_psd

    @property
    def separates(self) -> bool:
        return self.inner.separates

    @property
    def parts(self) -> tuple[Kernel, ...]:
        return (self.inner,)

    def estimated_ns(self, centres: Items, items: Items) -> float:
        return self.inner.estimated_ns(centres, items)


@dataclass(frozen=True)
class Power(_Wrapper, _Pointwise):
    exponent: int

    @property
    def text(self) -> str:
        return f"{_operand(self.inner)}^{self.exponent}"

    def code(self) -> str:
        return f"({self.inner.code()} ** {self.exponent})"

    def estimated_ns(self, centres: Items, items: Items) -> float:
        return Kernel.estimated_ns(self, centres, items) + self.inner.estimated_ns(centres, items)

    def combine(self, evaluate: Evaluate) -> Floats:
        return whole_power(evaluate(self.inner), self.exponent)


@dataclass(frozen=True)
class Exp(_Wrapper, _Pointwise):
    degree: int | None = None  # where the series 1 + K + K²/2! + … is cut off

    @property
    def separates(self) -> bool:
        return self.degree != 0 and self.inner.separates

    @property
    def text(self) -> str:
        return (
            f"exp({self.inner.text})" if self.degree is None else f"series({self.inner.text}, {self.degree})"
        )

    @property
    def code_preamble(self) -> str:
        return "" if self.degree is None else "from math import factorial"

    def code(self) -> str:
        if self.degree is None:
            return f"np.exp({self.inner.code()})"
        return f"sum({self.inner.code()} ** n / factorial(n) for n in range({self.degree + 1}))"

    def estimated_ns(self, centres: Items, items: Items) -> float:
        series = 2.0 * (self.degree or 0) * len(centres) * len(items)
        return Kernel.estimated_ns(self, centres, items) + self.inner.estimated_ns(centres, items) + series

    def combine(self, evaluate: Evaluate) -> Floats:
        values = evaluate(self.inner)
        if self.degree is None:
            return np.exp(values, out=values)
        total = np.ones_like(values)
        for order in range(self.degree, 0, -1):
            total *= values
            total /= order
            total += 1
        return total


class _Rescaled(_Wrapper):
    """g(x)·K(x, z)·g(z)."""

    @abstractmethod
    def g(self, items: Items) -> Floats: ...

    def matrix(self, left: Items, right: Items) -> Floats:
        return self._block(partial(self.inner.matrix, right=right), self.g(right), left)

    def against(self, right: Items) -> Evaluator:
        return partial(self._block, self.inner.against(right), self.g(right))

    def _block(self, inner: Evaluator, right_factors: Floats, left: Items) -> Floats:
        values = inner(left)
        values *= self.g(left)[:, None]
        values *= right_factors
        return values

    def diagonal(self, items: Items) -> Floats:
        factors = self.g(items)
        return factors * self.inner.diagonal(items) * factors

    def matvec(self, centres: Items, coefficients: Floats, items: Items) -> Floats:
        return self.inner.matvec(centres, coefficients * self.g(centres), items) * self.g(items)

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        field = self.inner.grid(centres, coefficients * self.g(centres), xs, ys)
        return field * self.g(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)).reshape(field.shape)


@dataclass(frozen=True)
class Normalized(_Rescaled):
    """The cosine of the angle in feature space. An item with φ(x) = 0 stays at the origin."""

    code_preamble = """def normalized(kernel, A, B):
    a, b = (np.sqrt([kernel(X[i : i + 1], X[i : i + 1])[0, 0] for i in range(len(X))]) for X in (A, B))
    return kernel(A, B) / np.outer(np.where(a > 0, a, np.inf), np.where(b > 0, b, np.inf))"""

    def code(self) -> str:
        return f"normalized(lambda A, B: {self.inner.code()}, A, B)"

    @property
    def text(self) -> str:
        return f"normalize({self.inner.text})"

    def diagonal(self, items: Items) -> Floats:
        """The inner diagonal is computed once: twice would double the time with each level of nesting."""
        squares = self.inner.diagonal(items)
        factors = self._inverse_roots(squares)
        return factors * squares * factors

    def sparse_features(self, items: Items) -> Sparse | None:
        features = self.inner.sparse_features(items)
        if features is None:
            return None
        return features.with_values(features.values * self.g(items)[features.rows()])

    @property
    def takes_sparse_rows(self) -> bool:
        return self.inner.takes_sparse_rows

    def g(self, items: Items) -> Floats:
        return self._inverse_roots(self.inner.diagonal(items))

    def _inverse_roots(self, squares: Floats) -> Floats:
        if (squares < 0).any():
            raise InputError(
                f"normalize needs K(x, x) ≥ 0, and {self.inner.text} is negative for some items."
            )
        # An overflow must not pass for a factor of 0.
        return np.where(squares == 0, 0.0, np.where(np.isinf(squares), np.nan, 1 / np.sqrt(squares)))


@dataclass(frozen=True)
class Warped(_Rescaled):
    factors: tuple[tuple[str, Node], ...]  # g, as formulas that each multiply (*) or divide (/)
    separates = False  # g may be 0

    def code(self) -> str:
        return f"({self.inner.code()} * np.outer(*({formula.chain_code(self.factors)} for X in (A, B))))"

    def _factors_text(self, point: str) -> str:
        return "".join(operator + formula.canonical_text(node, point) for operator, node in self.factors)

    @property
    def text(self) -> str:
        return _operand(self.inner) + self._factors_text("x") + self._factors_text("z")

    @cached_property
    def _factor_text(self) -> str:
        return f"1{self._factors_text('x')}".removeprefix("1*")

    def g(self, items: Items) -> Floats:
        total = np.ones(len(items))
        for operator, node in self.factors:
            total = (
                total * formula.values(node, items)
                if operator == "*"
                else total / formula.values(node, items)
            )
        formula.require_finite(total, items, f"The kernel's factor {self._factor_text}")
        return total


@dataclass(frozen=True)
class Finite(_Wrapper, _Distributive):
    """The outermost part of every composed kernel: it turns an overflow anywhere inside into an error."""

    original: Kernel | None = None  # the kernel before `shifted`, which is what messages name
    origin: tuple[float, ...] | None = None  # a point among the items, for `shifted`; see `centred_on`

    def code(self) -> str:
        return self.inner.code()

    @property
    def text(self) -> str:
        return self.inner.text

    def shifted(self) -> Kernel:
        inner = self.inner.shifted()
        if self.origin is not None:
            centred = _CentredLinear(self.origin)
            inner = Sum(tuple((size, centred if term.is_linear else term) for size, term in terms(inner)))
        return Finite(inner, self.original or self.inner)

    def dropped_terms(self, items: Items) -> Floats | None:
        found = [(size, term.dropped_terms(items)) for size, term in terms(self.inner)]
        scaled = [size * values for size, values in found if values is not None]
        return np.sum(scaled, axis=0) if scaled else None

    def sparse_features(self, items: Items) -> Sparse | None:
        return self.inner.sparse_features(items)

    def against(self, right: Items) -> Evaluator:
        with np.errstate(all="ignore"):
            return super().against(right)

    def combine(self, evaluate: Evaluate) -> Floats:
        with np.errstate(all="ignore"):
            values = evaluate(self.inner)
        if not np.isfinite(values).all():
            text = (self.original or self).text
            raise InputError(f"The kernel {text} overflows here. Scale the data or the kernel down.")
        return values


def terms(kernel: Kernel) -> Iterator[tuple[float, Kernel]]:
    """The kernel as a sum of multiples of kernels that are no sums."""
    if isinstance(kernel, Finite):
        yield from terms(kernel.inner)
    elif isinstance(kernel, Sum):
        for multiple, part in kernel.terms:
            yield from ((multiple * inner, term) for inner, term in terms(part))
    else:
        yield 1.0, kernel


def centred_on(kernel: Kernel, items: Items) -> Kernel:
    """The same kernel. If it has a linear term and the items lie far from 0, `shifted` centres that term."""
    if not (isinstance(kernel, Finite) and len(items) and any(term.is_linear for _, term in terms(kernel))):
        return kernel
    with np.errstate(all="ignore"):
        mean = items.mean(axis=0)
        is_far = np.abs(mean).max() > _FAR * np.abs(items - mean).mean()
    return replace(kernel, origin=tuple(mean.tolist())) if is_far else kernel


def walk(kernel: Kernel) -> Iterator[Kernel]:
    """All the kernels that a kernel is made of, innermost first, and then itself."""
    for part in kernel.parts:
        yield from walk(part)
    yield kernel
