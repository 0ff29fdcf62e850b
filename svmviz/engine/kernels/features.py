"""The linear kernel on a feature map that the user types, such as features(x1, x1^2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.base import Evaluator
from svmviz.engine.kernels.formula import Formula
from svmviz.engine.kernels.registry import NamedKernel, register
from svmviz.engine.kernels.sparse import squared_lengths
from svmviz.engine.kernels.syntax import Node


@dataclass(frozen=True)
class FormulaMap:
    """A `FeatureMap` with one formula for each feature."""

    formulas: tuple[Formula, ...]

    def __len__(self) -> int:
        return len(self.formulas)

    @property
    def ns_per_item(self) -> float:
        return 20.0 * len(self)

    def __call__(self, items: Floats) -> Floats:
        return np.column_stack([formula(items) for formula in self.formulas])

    def grid(self, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """NaN where a feature has no value, as a view may reach beyond the data to where log(x1) has none."""
        terms = (
            weight * formula.grid(xs, ys) for weight, formula in zip(weights, self.formulas, strict=True)
        )
        with np.errstate(all="ignore"):
            return sum(terms, np.zeros((len(ys), len(xs))))

    def names(self, columns: Sequence[str] | None = None) -> list[str]:
        """The formulas, whatever the columns are called."""
        return [formula.text for formula in self.formulas]


@register
@dataclass(frozen=True)
class Features(NamedKernel):
    phi: FormulaMap

    name = "features"
    summary = "φ(x)ᵀφ(z), with your own formulas for the features φ."
    example = "features(x1, x1^2)"
    is_psd = True

    @classmethod
    def from_call(cls, call: Node, columns: int | None) -> Self:
        if not call.parts:
            raise call.error(f"List the features, as in {cls.example}.")
        for keyword, part in zip(call.operators, call.parts, strict=True):
            if keyword:
                raise part.error(f"features takes formulas with no names, as in {cls.example}.")
        return cls(FormulaMap(tuple(Formula.of(part, columns) for part in call.parts)))

    @classmethod
    def why_no_explicit_map(cls, settings: object) -> str:
        return ""

    @property
    def text(self) -> str:
        return f"features({', '.join(self.phi.names())})"

    def code(self) -> str:
        return f"np.inner(*({self.map_code('X')} for X in (A, B)))"

    def map_code(self, rows: str) -> str:
        return f"np.column_stack([{', '.join(formula.code(rows) for formula in self.phi.formulas)}])"

    def sklearn_arguments(self) -> str:
        return 'kernel="linear"'

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(self.phi.names())

    def feature_map(self, columns: int) -> FormulaMap:
        return self.phi

    def matrix(self, left: Floats, right: Floats) -> Floats:
        return self.against(right)(left)

    def against(self, right: Floats) -> Evaluator:
        return partial(self._block, self.phi(right))

    def _block(self, right_features: Floats, left: Floats) -> Floats:
        return self.phi(left) @ right_features.T

    def diagonal(self, items: Floats) -> Floats:
        return squared_lengths(self.phi(items))

    def weights(self, items: Floats, coefficients: Floats) -> Floats:
        return coefficients @ self.phi(items)

    def matvec(self, centres: Floats, coefficients: Floats, items: Floats) -> Floats:
        return self.phi(items) @ self.weights(centres, coefficients)

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        return self.phi.grid(self.weights(centres, coefficients), xs, ys)
