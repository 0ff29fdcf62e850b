"""The weights of a model on features that have names."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from svmviz.draw.numerals import count, number, repeats, shortened
from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.polynomial import PolynomialMap, column_names
from svmviz.engine.kernels.standard import Poly
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.figure.diagnostics.dots import model_of
from svmviz.figure.outcome import Outcome
from svmviz.scene import preprocessed
from svmviz.scene.scene import Scene

_VALUES_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class WeightPicture:
    names: list[str]
    values: Floats
    caption: str

    def largest(self, most: int) -> "WeightPicture":
        """With only that many weights, in their own order."""
        if len(self.names) <= most:
            return self
        kept = np.sort(np.argsort(-np.abs(self.values), kind="stable")[:most])
        caption = f"The {most} of {len(self.names):,} weights that are furthest from 0. {self.caption}"
        return WeightPicture([self.names[index] for index in kept], self.values[kept], caption)


def _polynomial_weights(fit: Fit, polynomial: PolynomialMap) -> Generator[None, None, Floats]:
    """Compute w = Σ cᵢ φ(xᵢ) in the polynomial feature space, unless the solver already has it."""
    if fit.explicit is not None and len(fit.explicit) == len(polynomial):
        return np.array(list(fit.explicit.values()))
    assert fit.coefficients is not None
    used, w = np.flatnonzero(fit.coefficients), np.zeros(len(polynomial))
    block = max(1, _VALUES_AT_ONCE // len(w))
    for first in range(0, len(used), block):
        some = used[first : first + block]
        w += fit.coefficients[some] @ polynomial(fit.examples.items[some])
        yield
    return w


def _caption(fit: Fit, values: Floats) -> str:
    zeros = int((values == 0).sum())
    caption = f"{zeros:,} of {count(len(values), 'weight')} {'is' if zeros == 1 else 'are'} exactly 0."
    if not zeros:
        caption = "No weight is exactly 0."
    if fit.preprocessor.changes_units:
        caption += f" The features are in {fit.preprocessor.units_name}."
    if fit.model_type.has_intercept:
        caption += f" The intercept b = {number(fit.b)} is not penalised."
    if fit.settings.penalty == "l2":
        return f"{caption} The L2 penalty makes weights small; L1 can make them 0."
    advice = "Raise C for fewer zeros." if zeros == len(values) else "Lower C for more zeros."
    return f"{caption} {advice}"


def _polynomial(fit: Fit) -> PolynomialMap:
    kernel = fit.kernel
    if not isinstance(kernel, Poly):
        raise InputError("This kernel has no explicit weights. Choose the linear or the poly kernel.")
    return PolynomialMap(fit.examples.items.shape[1], kernel.degree, kernel.gamma, kernel.coef0)


def feature_names(given: Sequence[str], columns: int, polynomial: PolynomialMap | None) -> list[str]:
    plain = column_names(columns)
    names = [shortened(name, 40) for name in given[:columns]]
    names = [
        f"#{k + 1} {name}" if same else name
        for k, (name, same) in enumerate(zip(names, repeats(names), strict=True))
    ]
    names = names if len(names) == columns else plain
    return names if polynomial is None else polynomial.names(None if names == plain else names)


def weight_names(scene: Scene, fit: Fit) -> list[str]:
    """The fit's explicit features, named after the scene's columns."""
    polynomial = None if fit.w is not None else _polynomial(fit)
    return feature_names(
        preprocessed.feature_names(scene, fit.preprocessor, brief=polynomial is not None),
        fit.examples.items.shape[1],
        polynomial,
    )


def weight_picture(outcome: Outcome) -> Generator[None, None, WeightPicture]:
    fit = model_of(outcome)
    names = weight_names(outcome.scene, fit)
    if fit.w is not None:
        return WeightPicture(names, fit.w, _caption(fit, fit.w))
    values = yield from _polynomial_weights(fit, _polynomial(fit))
    if isinstance(fit.kernel, Poly) and fit.kernel.coef0:  # b does the constant's work, so its weight is 0
        names, values = names[:-1], values[:-1]
    return WeightPicture(names, values, _caption(fit, values))
