"""`OneClassSVM`."""

from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin

from svmviz.api.inputs import KernelFunction
from svmviz.api.models import one_class
from svmviz.api.solution import Solution
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.estimators.base import BaseSVM


class OneClassSVM(OutlierMixin, BaseSVM):
    """Outlier detection, with the arguments and attributes of scikit-learn's `OneClassSVM`.

    Examples
    --------
    >>> OneClassSVM(gamma=0.1).fit([[0], [1], [2], [3]]).predict([[1.5], [9]]).tolist()
    [1, -1]
    """

    def __init__(
        self,
        *,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
    ) -> None:
        self._store(locals())

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find the outline of the points. y is not used."""
        self._fit(self._validated(X, reset=True), None, sample_weight)
        self.offset_ = -self.intercept_
        return self

    def _solve(self, X: Any, y: Any, settings: dict[str, Any]) -> Solution:
        return one_class(X, **settings)

    def decision_function(self, X: Any) -> Floats:
        """f, which is negative for an outlier and for no point on the outline."""
        X = self._new_rows(X)
        decision = self.solution_.decision_function(X)
        is_inside = self.solution_._fit.model_type.predictions(decision) > 0
        return np.where(is_inside, np.maximum(decision, 0.0), decision)

    def score_samples(self, X: Any) -> Floats:
        """f without its intercept."""
        return self.decision_function(X) + self.offset_

    def predict(self, X: Any) -> Ints:
        """+1 inside or on the outline, and −1 outside."""
        X = self._new_rows(X)
        return self.solution_.predict(X)
