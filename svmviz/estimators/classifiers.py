"""`SVC` and `NuSVC`."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import column_or_1d, compute_class_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from svmviz.api.inputs import KernelFunction
from svmviz.api.models import classify
from svmviz.api.solution import Solution
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.ranges import Boolean, Options
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.multiclass import Multiclass
from svmviz.engine.selection.calibration import calibration_of, machine_values
from svmviz.errors import InputError
from svmviz.estimators.base import BaseSVM, is_plain

_UNSET = "deprecated"  # scikit-learn's own default for `probability`
_SHAPES = Options({"ovr": "a column for each class", "ovo": "a column for each pair of classes"})


class BaseSVC(ClassifierMixin, BaseSVM):
    probability: bool
    class_weight: dict[Any, float] | str | None
    decision_function_shape: str
    break_ties: bool
    random_state: Any

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train a machine for each pair of classes. `sample_weight` is a factor on each point's C."""
        _SHAPES.check("decision_function_shape", self.decision_function_shape)
        Boolean().check("break_ties", self.break_ties)
        X, y = self._validated(X, y, reset=True)
        if not is_plain(y, 1, "biuU"):
            y = column_or_1d(y, warn=True)
            check_classification_targets(y)
        self.classes_ = np.unique(y)
        self.class_weight_ = np.ones(len(self.classes_))
        if self.class_weight is not None:
            self.class_weight_ = compute_class_weight(self.class_weight, classes=self.classes_, y=y)
        return self._fit(X, y, sample_weight)

    def _class_weight(self) -> dict[Any, float] | str | None:
        if self.class_weight is None or isinstance(self.class_weight, str):
            return self.class_weight
        return dict(zip(self.classes_.tolist(), self.class_weight_, strict=True))

    def _solve(self, X: Any, y: Any, settings: dict[str, Any]) -> Solution:
        seed = self.random_state
        if isinstance(seed, np.random.RandomState):
            seed = seed.randint(2**31 - 1)
        probability = False if self.probability == _UNSET else self.probability
        own = {"class_weight": self._class_weight(), "probability": probability, "random_state": seed}
        solution = classify(X, y, settings | own)
        # An ensemble's sample may have one point of a class, and scikit-learn then gives probabilities too.
        solution._calibration = calibration_of(solution._fit, allow_lone_points=True)
        return solution

    def _support(self) -> tuple[Ints, Ints, Floats]:
        """As in LIBSVM: class by class, with a row of coefficients for each of the other classes."""
        model, count = self.solution_._fit, len(self.classes_)
        labels = model.examples.labels
        if isinstance(model, Multiclass) and (solved := model.solved):
            subsets, coefficients = solved.subsets, np.zeros((count - 1, len(labels)))
            earlier, later = np.array(model.function.classes).T[:, subsets.owners]
            coefficients[
                np.where(subsets.targets > 0, earlier, later - 1), subsets.rows
            ] = -solved.coefficients
        else:
            assert isinstance(model, Fit)
            coefficients = (model.alpha * model.examples.targets)[None]
        support = self.solution_.support
        support = support[np.argsort(labels[support], kind="stable")]
        return support, np.bincount(labels[support], minlength=count), coefficients[:, support]

    @property
    def n_iter_(self) -> NDArray[np.int32]:
        """The solver's steps for each machine."""
        return np.array(self._solved.steps if self._solved else [self.solution_.iterations], np.int32)

    def _sigmoids(self) -> Floats:
        calibration = self.solution_._calibration
        machines = calibration.machines if calibration else ()
        return np.array([(machine.sigmoid.A, machine.sigmoid.B) for machine in machines]).reshape(-1, 2)

    @property
    def probA_(self) -> Floats:
        """For each pair, A of P(earlier class) = 1/(1 + exp(A·f + B)), where f > 0 for that class."""
        return self._sigmoids()[:, 0]

    @property
    def probB_(self) -> Floats:
        """For each pair, B: see `probA_`."""
        return -self._sigmoids()[:, 1]

    def decision_function(self, X: Any) -> Floats:
        """f with two classes. With more, a column for each class or pair, by `decision_function_shape`."""
        X, solution = self._new_rows(X), self.solution_
        if self._solved and self.decision_function_shape == "ovo":
            return -machine_values(solution._fit.function, solution._items(X)).T
        return solution.decision_function(X)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the most votes. Of a tie, the first or, with `break_ties`, the most confident."""
        if self.break_ties and self.decision_function_shape == "ovo":
            raise InputError("break_ties must be False when decision_function_shape is 'ovo'.")
        X = self._new_rows(X)
        if self.break_ties and self._solved:
            return self.classes_[self.solution_.decision_function(X).argmax(axis=1)]
        return self.solution_.predict(X).astype(self.classes_.dtype)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the labels y that are predicted rightly."""
        if sample_weight is None and is_plain(y, 1, "biuU"):  # scikit-learn's checks take longer than a fit
            predicted = self.predict(X)
            if (y.shape, y.dtype) == (predicted.shape, predicted.dtype):
                return int(np.count_nonzero(predicted == y)) / len(y)
        return float(super().score(X, y, sample_weight))

    def _check_probability(self) -> bool:
        if self.probability in (False, _UNSET):
            raise AttributeError("predict_proba is not available when probability=False")
        return True

    @available_if(_check_probability)
    def predict_proba(self, X: Any) -> Floats:
        """The probability of each class, in the order of `classes_`."""
        X = self._new_rows(X)
        if not self.probA_.size:
            raise NotFittedError("predict_proba is not available when fitted with probability=False")
        return self.solution_.predict_proba(X)

    @available_if(_check_probability)
    def predict_log_proba(self, X: Any) -> Floats:
        """The logarithm of `predict_proba`."""
        return np.log(self.predict_proba(X))


class SVC(BaseSVC):
    """C-support vector classification, with the arguments and attributes of scikit-learn's `SVC`.

    Examples
    --------
    >>> model = SVC(kernel="linear", C=10).fit([[0, 0], [2, 0]], ["cat", "dog"])
    >>> model.predict([[3, 0]]).tolist(), model.solution_.status
    (['dog'], 'optimal')
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool | int = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        self._store(locals())


class NuSVC(BaseSVC):
    """ν-support vector classification, with the arguments and attributes of scikit-learn's `NuSVC`.

    Examples
    --------
    >>> NuSVC(nu=0.5, kernel="linear").fit([[0], [1], [3], [4]], [0, 0, 1, 1]).support_.tolist()
    [1, 2]
    """

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool | int = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def _class_weight(self) -> None:
        if (self.class_weight_ != 1).any():
            message = "As in scikit-learn, class_weight has no effect on NuSVC. Give sample_weight instead."
            warnings.warn(message, UserWarning, stacklevel=5)
