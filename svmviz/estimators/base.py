"""What the estimators share: scikit-learn's validation before a fit, and its attributes after."""

import warnings
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.sparsefuncs import mean_variance_axis
from sklearn.utils.validation import check_is_fitted, validate_data

from svmviz.api.solution import Solution
from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.kernels.build import check_kernel
from svmviz.engine.ranges import Boolean, Integer, Real
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.multiclass import Multiclass
from svmviz.engine.results.subsets import SolvedSubsets
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.errors import InputError

_SETTINGS = ("C", "nu", "epsilon", "kernel", "gamma", "degree", "coef0", "tol")  # named alike in svmviz
_MAX_EXACT_POINTS = 200  # so few are solved to `_EXACT_TOL`, whatever `tol` allows
_EXACT_TOL = 1e-9


def _is_zero(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and value == 0


def _compares_numbers(kernel: Any) -> bool:
    """Whether it is a name or an expression for rows of numbers."""
    return isinstance(kernel, str) and _is_for_numbers(kernel)


@lru_cache
def _is_for_numbers(text: str) -> bool:
    try:
        check_kernel(text, "numbers")
    except InputError:
        return False
    return True


def is_plain(values: Any, ndim: int, kinds: str) -> bool:
    """Whether it is an array, not empty and of one of numpy's `kinds`, that scikit-learn need not convert."""
    return (
        type(values) is np.ndarray and values.ndim == ndim and values.dtype.kind in kinds and values.size > 0
    )


def _weighted_gamma(X: Any, weights: Floats) -> float:
    """The value of gamma="scale" where each row counts as often as its weight says."""
    means, variances = mean_variance_axis(sparse.csr_array(X), axis=0, weights=weights / weights.max())
    variance = variances.mean() + means.var()
    return 1 / (X.shape[1] * variance) if variance > np.square(1e-14 * means).max() else 1.0


class BaseSVM(BaseEstimator):
    """A subclass stores its arguments and implements `_solve`."""

    kernel: str | Callable[[Any, Any], Any]
    tol: float
    shrinking: bool
    cache_size: float
    verbose: bool | int
    max_iter: int

    @classmethod
    @cache
    def _get_param_names(cls) -> list[str]:
        """Cached, since scikit-learn reads the signature again for each copy that a search makes."""
        names: list[str] = super()._get_param_names()
        return names

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "solution_")  # a fit that fails has already set other attributes

    def _store(self, arguments: dict[str, Any]) -> None:
        """Keep each argument of `__init__` under its own name, given that method's `locals()`."""
        for name, value in arguments.items():
            if value is not self:
                setattr(self, name, value)

    def _solve(self, X: Any, y: Any, settings: dict[str, Any]) -> Solution:
        raise NotImplementedError

    def _settings(self) -> dict[str, Any]:
        Boolean().check("shrinking", self.shrinking)
        Real(above=0).check("cache_size", self.cache_size)
        PARAMETERS["tol"].range.check("tol", self.tol)
        Integer(-1, 2**53).check("max_iter", self.max_iter)
        settings = {name: getattr(self, name) for name in _SETTINGS if hasattr(self, name)}
        # scikit-learn allows 0 for these, which makes a kernel that uses it constant.
        for name, users in (("gamma", ("poly", "rbf", "sigmoid")), ("degree", ("poly",))):
            if _is_zero(settings[name]):
                settings |= {name: 1, "kernel": "1" if self.kernel in users else settings["kernel"]}
        return settings | {"max_iter": None if self.max_iter == -1 else self.max_iter}

    def _validated(self, X: Any, y: Any = "no_validation", reset: bool = False) -> Any:
        """The X of a kernel function or a string kernel is left as it is.

        So are plain arrays of the right shapes. svmviz checks their values itself, in a tenth of the time.
        """
        has_y = not (isinstance(y, str) and y == "no_validation")
        if self.kernel != "precomputed" and not _compares_numbers(self.kernel):
            return validate_data(self, X, y, reset=reset, skip_check_array=True)
        if is_plain(X, 2, "f") and X.itemsize == 8 and not hasattr(self, "feature_names_in_"):
            if reset and (not has_y or is_plain(y, 1, "biufU")):
                self.n_features_in_ = X.shape[1]
                return (X, y) if has_y else X
            if not reset and X.shape[1] == self.n_features_in_:
                return X
        return validate_data(self, X, y, reset=reset, accept_sparse="csr", dtype=np.float64)

    def _solution(self, X: Any, y: Any, sample_weight: Any) -> Solution:
        """With few points, a weight of 2 gives the same model as a repeated point, to many digits."""
        settings, count = self._settings(), self.shape_fit_[0]
        if sample_weight is not None and np.asarray(sample_weight).dtype.kind in "if":
            sample_weight = np.maximum(np.asarray(sample_weight), 0)  # as in LIBSVM, below 0 is 0
        if sample_weight is not None:
            weights = settings["sample_weight"] = validation.weights(sample_weight, count)
            if self._has_vectors and np.ptp(weights) and str(settings["gamma"]) == "scale":
                settings["gamma"] = _weighted_gamma(X, weights)
        if count <= _MAX_EXACT_POINTS and self.max_iter == -1 and self.tol > _EXACT_TOL:
            exact = self._solve(X, y, settings | {"tol": _EXACT_TOL})
            if exact._fit.status != "stopped":
                return exact
        return self._solve(X, y, settings)

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> Self:
        self.shape_fit_ = X.shape if hasattr(X, "shape") else (len(X),)
        self._has_vectors = _compares_numbers(self.kernel)
        solution = self._solution(X, y, sample_weight)
        if solution._fit.status == "not_separable":
            raise InputError(solution.note)
        if self._has_vectors:
            solution._columns = tuple(getattr(self, "feature_names_in_", ()))
        self.solution_, self.fit_status_ = solution, int(solution._fit.status == "stopped")
        self._is_sparse = sparse.issparse(X) and self._has_vectors
        self._container = type(X) if self._is_sparse else np.asarray
        support, n_support, dual_coef = self._support()
        self.support_, self.n_support_ = support.astype(np.int32), n_support.astype(np.int32)
        self.support_vectors_ = X[support] if self._has_vectors else np.empty((0, 0))
        self.dual_coef_ = self._container(dual_coef)
        self.intercept_ = self._sign * (self._solved.b if self._solved else np.array([solution.b]))
        if self.verbose:
            print(solution)
        if self.fit_status_:
            warnings.warn(solution.note, ConvergenceWarning, stacklevel=3)
        return self

    @property
    def _solved(self) -> SolvedSubsets | None:
        """With three or more classes, the machines' numbers."""
        model = self.solution_._fit
        return model.solved if isinstance(model, Multiclass) else None

    @property
    def _sign(self) -> float:
        """With three or more classes scikit-learn's f is positive for the earlier class of a pair."""
        return -1.0 if self._solved else 1.0

    def _support(self) -> tuple[Ints, Ints, Floats]:
        """`support_`, `n_support_` and `dual_coef_`."""
        support, model = self.solution_.support, self.solution_._fit
        assert isinstance(model, Fit) and model.coefficients is not None
        return support, np.array([len(support)]), model.coefficients[None, support]

    @property
    def n_iter_(self) -> Any:
        """The solver's steps."""
        return self.solution_.iterations

    @property
    def coef_(self) -> Any:
        """With the linear kernel, the w of each machine."""
        weights = [machine.w for machine in self.solution_.machines or [self.solution_]]
        if weights[0] is None:
            raise AttributeError("coef_ is only available when using a linear kernel")
        coef: Any = self._container(self._sign * np.array(weights))
        (coef.data if self._is_sparse else coef).flags.writeable = False
        return coef

    def _new_rows(self, X: Any) -> Any:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)  # raises scikit-learn's own error
        return self._validated(X)
