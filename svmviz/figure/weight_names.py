"""The features that a model has explicit weights for: their names, and those weights."""

import re
from collections.abc import Generator, Sequence

import numpy as np

from svmviz.draw.numerals import repeats, shortened
from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.base import FeatureMap
from svmviz.engine.kernels.features import FormulaMap
from svmviz.engine.kernels.polynomial import PolynomialMap, column_names, raised
from svmviz.engine.kernels.standard import Poly
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.scene import preprocessed
from svmviz.scene.scene import Scene

_VALUES_AT_ONCE = 1 << 18


def polynomial_map(fit: Fit) -> FeatureMap:
    kernel = fit.kernel
    if features := kernel.feature_map(fit.examples.items.shape[-1]):
        return features
    if not isinstance(kernel, Poly):
        raise InputError("This kernel has no explicit weights. Choose linear, poly or features(…).")
    return PolynomialMap(fit.examples.items.shape[1], kernel.degree, kernel.gamma, kernel.coef0)


def iter_feature_weights(fit: Fit, phi: FeatureMap) -> Generator[None, None, Floats]:
    """Compute w = Σ cᵢ φ(xᵢ) over the explicit features, unless the solver already has it."""
    if fit.explicit is not None and len(fit.explicit) == len(phi):
        return np.array(list(fit.explicit.values()))
    assert fit.coefficients is not None
    used, w = np.flatnonzero(fit.coefficients), np.zeros(len(phi))
    block = max(1, _VALUES_AT_ONCE // len(w))
    for first in range(0, len(used), block):
        some = used[first : first + block]
        w += fit.coefficients[some] @ phi(fit.examples.items[some])
        yield
    return w


def _typographic(formula: str, columns: Sequence[str]) -> str:
    """x₁² − 2·x₂ for x1^2 - 2*x2."""
    text = re.sub(r"\bx(\d+)", lambda found: columns[int(found[1]) - 1], formula)
    text = re.sub(r"\^(\d+)(?![\d.e])", lambda found: raised(int(found[1])), text)
    return text.replace("*", "·").replace("-", "−")


def mapped_feature_names(given: Sequence[str], columns: int, polynomial: FeatureMap | None) -> list[str]:
    plain = column_names(columns)
    names = [shortened(name, 40) for name in given[:columns]]
    names = [
        f"#{k + 1} {name}" if same else name
        for k, (name, same) in enumerate(zip(names, repeats(names), strict=True))
    ]
    names = names if len(names) == columns else plain
    if isinstance(polynomial, FormulaMap):
        return [_typographic(formula, plain) for formula in polynomial.names()]
    return names if polynomial is None else polynomial.names(None if names == plain else names)


def weight_names(scene: Scene, fit: Fit) -> list[str]:
    """The fit's explicit features, named after the scene's columns."""
    polynomial = None if fit.w is not None else polynomial_map(fit)
    return mapped_feature_names(
        preprocessed.feature_names(scene, fit.preprocessor, brief=polynomial is not None),
        fit.examples.items.shape[1],
        polynomial,
    )
