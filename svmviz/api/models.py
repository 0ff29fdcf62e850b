"""Fit models from arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.api.inputs import NAMES, KernelFunction, checked, refuse_unknown, settings_for, training_items
from svmviz.api.solution import Solution
from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.class_weight import BALANCED, balanced_factors, given_factors
from svmviz.engine.data.columns import column_names, series_name
from svmviz.engine.data.items import Items, kind_of
from svmviz.engine.data.training_set import TrainingSet, class_targets
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.registry import KERNELS
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import finish
from svmviz.engine.selection import path
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import class_weight_of
from svmviz.engine.training.solve import train
from svmviz.errors import InputError


def _labelled(items: Items, y: Any, keywords: dict[str, Any]) -> tuple[TrainingSet, NDArray[Any]]:
    classes, labels = validation.labels(y, len(items))
    if len(classes) < 2:
        raise InputError(f"y has only one class, {classes.tolist()[0]!r}, and a boundary needs two classes.")
    weights = validation.weights(keywords.get("sample_weight"), len(items))
    if (class_weight := class_weight_of(keywords)) == BALANCED:
        weights = validation.frozen(weights * balanced_factors(np.bincount(labels))[labels])
    elif class_weight:
        weights = validation.frozen(weights * given_factors(class_weight, classes.tolist())[labels])
    if np.count_nonzero(totals := np.bincount(labels, weights)) < 2:
        absent = classes.tolist()[totals.argmin()]
        raise InputError(f"Class {absent!r} has zero weight throughout, and a boundary needs two classes.")
    examples = TrainingSet(
        items,
        validation.frozen(class_targets(labels, len(classes))),
        weights,
        class_count=len(classes),
        class_names=tuple(map(str, classes.tolist())),
        is_balanced=class_weight == BALANCED,
    )
    return examples, classes


def _warm(earlier: Any, examples: TrainingSet, settings: Settings) -> Predictor | None:
    """The fit to start from. A solution of another kind of problem is ignored."""
    if earlier is None:
        return None
    if not isinstance(earlier, Solution):
        raise InputError(f"warm_start must be an earlier Solution, not {type(earlier).__name__}.")
    before, now = earlier._fit.settings.precomputed, settings.precomputed
    if (before or now) and not (before and now and before.is_same(now)):
        return None
    old, new = earlier._fit.original.items, examples.items
    alike = kind_of(old) == kind_of(new) and old.shape[1:] == new.shape[1:]
    return earlier._fit if alike and earlier._fit.model_type is model_type_of(settings) else None


def _solved(X: Any, examples: TrainingSet, settings: Settings, earlier: Any, classes: Any = None) -> Solution:
    model = finish(train(examples, settings, _warm(earlier, examples, settings)))
    return Solution(model, classes, column_names(X))


def _calibrated(solution: Solution) -> Solution:
    if solution._fit.settings.probability:
        _ = solution._calibration  # so that points which cannot be calibrated are refused now
    return solution


def classify(X: Any, y: Any, keywords: dict[str, Any]) -> Solution:
    """`fit`, with its calibration left for later."""
    items, settings = training_items(X, settings_for("fit", "classify", keywords), keywords["kernel"])
    examples, classes = _labelled(items, y, keywords)
    return _solved(X, examples, settings, keywords.get("warm_start"), classes)


def fit(
    X: Any,
    y: Any,
    kernel: str | KernelFunction = "rbf",
    C: float = 1.0,
    gamma: float | str = "scale",
    degree: int = 3,
    coef0: float = 0.0,
    solver: str = "smo",
    tol: float = 1e-6,
    sample_weight: Any = None,
    warm_start: Solution | None = None,
    loss: str = "hinge",
    penalty: str = "l2",
    random_state: int = 0,
    multiclass: str = "ovo",
    probability: bool = False,
    nu: float | None = None,
    class_weight: Mapping[Any, float] | str | None = None,
    **sgd: Any,
) -> Solution:
    """Train a support vector classifier: minimise ½‖w‖² + C Σ ξ.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n, d), or list of str for a string kernel
    y : array-like of shape (n,)
        From 2 to 100 different labels. Of two, the later in sorted order is class +1.
    kernel : str or callable
        linear, poly, rbf, laplacian, sigmoid, or an expression such as "2*rbf(gamma=0.5) + linear".
        With "precomputed", X is the Gram matrix. A function of two arrays must return theirs.
    C : float
        The cost of slack. math.inf is the hard margin.
    gamma, degree, coef0
        The kernel's parameters, as in scikit-learn. gamma is a number, "scale" or "auto".
    sigma : float, optional
        In place of gamma, the width of the Gaussian: gamma = 1/(2·sigma²).
    solver : {"smo", "interior-point", "platt", "sgd"}
    tol : float
        Bounds the KKT violation and the relative duality gap.
    sample_weight : array-like of shape (n,), optional
        A factor on each point's C.
    class_weight : dict or "balanced", optional
        A factor on each class's C. "balanced" is n / (k · the number of points in the class).
    warm_start : Solution, optional
        Where the solver starts. It changes the speed, never the answer.
    multiclass : {"ovo", "ovr", "weston_watkins"}
        With three or more classes: a machine for each pair of classes, one for each class against the rest,
        or an f for each class, all trained together.
    break_ties : bool, optional
        Give a tied vote to the class with the largest `decision_function`, and not to the first.
    probability : bool
        Also fit the calibration that `predict_proba` needs. random_state chooses its five folds.
    nu : float in (0, 1], optional
        Train a ν-SVC, in which C plays no part. At most this share of the points has slack, and at least
        this share are support vectors. f has the scale of scikit-learn's `NuSVC`.
    loss : {"hinge", "squared_hinge", "logistic", "square", "perceptron"}
        "logistic" and "square" need solver="sgd". "perceptron" is the perceptron, in which C plays no part.
    epochs, average : optional
        The perceptron's number of passes, and whether f is the mean over all its visits.
    penalty, random_state, **sgd
        For solver="sgd", which also takes step_size, schedule and epochs.
    scale : {"standard", "range"}, optional
        Scale each column as learnt from X. `predict` still takes the original units.
    missing, project : optional
        missing="median" fills each NaN, and project=K trains on K principal components (True is 2).

    Examples
    --------
    >>> solution = svmviz.fit([[0, 0], [2, 0]], ["cat", "dog"], kernel="linear", C=10)
    >>> round(solution.margin, 3), solution.predict([[3, 0]]).tolist()
    (1.0, ['dog'])
    """
    model = {
        "kernel": kernel,
        "C": C,
        "gamma": gamma,
        "degree": degree,
        "coef0": coef0,
        "multiclass": multiclass,
        "probability": probability,
        "nu": nu,
    }
    method = {"solver": solver, "tol": tol, "loss": loss, "penalty": penalty, "random_state": random_state}
    data = {"sample_weight": sample_weight, "class_weight": class_weight, "warm_start": warm_start}
    return _calibrated(classify(X, y, {**model, **method, **sgd, **data}))


def c_path(X: Any, y: Any, Cs: Any, **settings: Any) -> list[Solution]:
    """Train a classifier for each C, and return the solutions in the order given.

    Parameters
    ----------
    X, y, **settings
        As in `fit`, without C.
    Cs : sequence of float

    Examples
    --------
    >>> path = svmviz.c_path([[0], [2]], [-1, 1], [0.25, 10], kernel="linear")
    >>> [round(solution.margin, 3) for solution in path]
    [2.0, 1.0]
    """
    chosen = settings_for("c_path", "classify", settings, without="C")
    costs = validation.costs(Cs)
    items, chosen = training_items(X, chosen, settings.get("kernel"))
    examples, classes = _labelled(items, y, settings)
    warm, columns = _warm(settings.get("warm_start"), examples, chosen), column_names(X)
    return [
        _calibrated(Solution(found, classes, columns)) for found in path.c_path(examples, chosen, costs, warm)
    ]


def regress(X: Any, y: Any, loss: str = "epsilon", epsilon: float = 0.1, **settings: Any) -> Solution:
    """Train support vector regression, ridge regression or the lasso.

    Parameters
    ----------
    X, **settings
        As in `fit`.
    y : array-like of shape (n,)
        The numbers to predict.
    loss : {"epsilon", "square"}
        The square loss gives ridge regression or, with penalty="l1", the lasso.
    epsilon : float
        Half the width of the tube in which an error costs nothing. With `nu` the model is a ν-SVR, which
        finds the ε that leaves at most that share of the points outside.

    Examples
    --------
    >>> solution = svmviz.regress([[0], [1], [2]], [0, 2, 4], epsilon=0.5, kernel="linear", C=10)
    >>> solution.w.round(3).tolist()
    [1.5]
    """
    chosen = settings_for("regress", "regress", {"loss": loss, "epsilon": epsilon, **settings})
    items, chosen = training_items(X, chosen, settings.get("kernel"))
    weights = validation.weights(settings.get("sample_weight"), len(items))
    examples = TrainingSet(items, validation.targets(y, len(items)), weights)
    solution = _solved(X, examples, chosen, settings.get("warm_start"))
    solution._target = series_name(y)
    return _calibrated(solution)


def rank(X: Any, pairs: Any, **settings: Any) -> Solution:
    """Train a ranking SVM, whose `decision_function` scores the better item of each pair higher.

    Parameters
    ----------
    X, **settings
        As in `fit`, but sample_weight has a value for each pair, as do the result's `alpha` and `slack`.
    pairs : array-like of shape (m, 2)
        Each row is (index of the better item, index of the worse).

    Examples
    --------
    >>> solution = svmviz.rank([[1], [2], [3]], [(1, 0), (2, 1)], kernel="linear", C=10)
    >>> solution.decision_function([[1], [3]]).round(3).tolist()
    [1.0, 3.0]
    """
    chosen = settings_for("rank", "rank", settings)
    items, chosen = training_items(X, chosen, settings.get("kernel"))
    indices = validation.pairs(pairs, len(items))
    weights = validation.weights(settings.get("sample_weight"), len(indices), "pairs")
    examples = TrainingSet(items, validation.frozen(np.ones(len(indices))), weights, indices)
    return _calibrated(_solved(X, examples, chosen, settings.get("warm_start")))


def one_class(X: Any, nu: float = 0.5, **settings: Any) -> Solution:
    """Train a one-class SVM, whose `predict` gives +1 inside the outline of the points and −1 outside.

    Parameters
    ----------
    X, **settings
        As in `fit`, without C.
    nu : float in (0, 1]
        At most this share of the points lies outside, and at least this share are support vectors.

    Examples
    --------
    >>> solution = svmviz.one_class([[0], [1], [2], [3]], nu=0.5, gamma=0.1)
    >>> solution.predict([[1.5], [9]]).tolist()
    [1, -1]
    """
    chosen = settings_for("one_class", "one_class", {"nu": nu, **settings})
    items, chosen = training_items(X, chosen, settings.get("kernel"))
    weights = validation.weights(settings.get("sample_weight"), len(items))
    examples = TrainingSet(items, validation.frozen(np.ones(len(items))), weights)
    return _calibrated(_solved(X, examples, chosen, settings.get("warm_start")))


def gram(kernel: str, items: Any, others: Any = None, **parameters: Any) -> Floats:
    """Compute the Gram matrix, whose entry (i, j) is K(items[i], others[j]).

    Parameters
    ----------
    kernel, items
        As kernel and X in `fit`.
    others : optional
        Items of the same kind. By default, `items` again.
    **parameters
        gamma or sigma, degree and coef0 as in `fit`, and a named kernel's own, such as k of "spectrum".
        gamma="scale" is computed from `items`.

    Examples
    --------
    >>> svmviz.gram("linear", [[1, 0], [1, 2]]).tolist()
    [[1.0, 1.0], [1.0, 5.0]]
    """
    entry = KERNELS.get(kernel) if isinstance(kernel, str) else None
    own = [name for name in entry.parameters if name not in NAMES] if entry else []
    refuse_unknown("gram", parameters, ["gamma", "sigma", "degree", "coef0", *own])
    if written := [f"{name}={parameters[name]}" for name in own if name in parameters]:
        kernel = f"{kernel}({', '.join(written)})"
    settings = checked(Settings(), {"kernel": kernel, **parameters})
    left = validation.items(items, "items")
    right = left
    if others is not None:
        right = validation.items_like(left, others, "others", "items", column_names(items))
    made = make_kernel(settings, left)
    return made.matrix(left, right) if len(right) else np.empty((len(left), 0))
