"""The names of the features that a model has explicit weights for."""

from collections.abc import Sequence

from svmviz.draw.numerals import repeats, shortened
from svmviz.engine.kernels.base import FeatureMap
from svmviz.engine.kernels.polynomial import PolynomialMap, column_names
from svmviz.engine.kernels.standard import Poly
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.scene import preprocessed
from svmviz.scene.scene import Scene


def polynomial_map(fit: Fit) -> FeatureMap:
    kernel = fit.kernel
    if features := kernel.feature_map(fit.examples.items.shape[-1]):
        return features
    if not isinstance(kernel, Poly):
        raise InputError("This kernel has no explicit weights. Choose the linear or the poly kernel.")
    return PolynomialMap(fit.examples.items.shape[1], kernel.degree, kernel.gamma, kernel.coef0)


def feature_names(given: Sequence[str], columns: int, polynomial: FeatureMap | None) -> list[str]:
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
    polynomial = None if fit.w is not None else polynomial_map(fit)
    return feature_names(
        preprocessed.feature_names(scene, fit.preprocessor, brief=polynomial is not None),
        fit.examples.items.shape[1],
        polynomial,
    )
