"""`SVR` and `NuSVR`."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d

from svmviz.api.inputs import KernelFunction
from svmviz.api.models import regress
from svmviz.api.solution import Solution
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.columns import series_name
from svmviz.estimators.base import BaseSVM


class BaseSVR(RegressorMixin, BaseSVM):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on the targets y. `sample_weight` is a factor on each point's C."""
        X, targets = self._validated(X, y, reset=True)
        self._fit(X, column_or_1d(targets, dtype=np.float64, warn=True), sample_weight)
        self.solution_._target = series_name(y)
        return self

    def _solve(self, X: Any, y: Any, settings: dict[str, Any]) -> Solution:
        return regress(X, y, **settings)

    def predict(self, X: Any) -> Floats:
        """f at each row of X."""
        X = self._new_rows(X)
        return self.solution_.predict(X)


class SVR(BaseSVR):
    """ε-support vector regression, with the arguments and attributes of scikit-learn's `SVR`.

    Examples
    --------
    >>> SVR(kernel="linear", C=10, epsilon=0.5).fit([[0], [1], [2]], [0, 2, 4]).coef_.round(3).tolist()
    [[1.5]]
    """

    def __init__(
        self,
        *,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
    ) -> None:
        self._store(locals())


class NuSVR(BaseSVR):
    """ν-support vector regression, with the arguments and attributes of scikit-learn's `NuSVR`.

    Examples
    --------
    >>> NuSVR(kernel="linear", C=10).fit([[0], [1], [2]], [0, 2, 4]).predict([[3]]).round(3).tolist()
    [6.0]
    """

    def __init__(
        self,
        *,
        nu: float = 0.5,
        C: float = 1.0,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
    ) -> None:
        self._store(locals())
