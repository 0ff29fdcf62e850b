"""Fit models from arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.api.keywords import NAMES, checked, refuse_unknown, settings_for
from svmviz.engine import validation
from svmviz.engine.arrays import Floats
from svmviz.engine.columns import column_names
from svmviz.engine.fit import Fit
from svmviz.engine.items import kind_of
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.registry import KERNELS
from svmviz.engine.selection.sweep import path
from svmviz.engine.settings import Settings
from svmviz.engine.solution import Solution
from svmviz.engine.solve import solve
from svmviz.engine.training_set import TrainingSet
from svmviz.errors import InputError


def _labelled(X: Any, y: Any, sample_weight: Any) -> tuple[TrainingSet, NDArray[Any]]:
    items = validation.items(X)
    classes, labels = validation.labels(y, len(items))
    if len(classes) < 2:
        raise InputError(f"y has only one class, {classes.tolist()[0]!r}, and a boundary needs two classes.")
    weights = validation.weights(sample_weight, len(items))
    for index, label in enumerate(classes.tolist()):
        if not weights[labels == index].any():
            raise InputError(f"Class {label!r} has zero weight throughout, and a boundary needs two classes.")
    return TrainingSet(items, validation.frozen(2.0 * labels - 1), weights), classes


def _warm(earlier: Any, examples: TrainingSet, settings: Settings) -> Fit | None:
    """A solution of quite another problem is no help, and no error either."""
    if earlier is None:
        return None
    if not isinstance(earlier, Solution):
        raise InputError(f"warm_start must be an earlier Solution, not {type(earlier).__name__}.")
    theirs, mine = earlier._fit.examples.items, examples.items
    alike = kind_of(theirs) == kind_of(mine) and theirs.shape[1:] == mine.shape[1:]
    return earlier._fit if alike and earlier._fit.model_type is settings.model_type else None


def _solved(X: Any, examples: TrainingSet, settings: Settings, earlier: Any, classes: Any = None) -> Solution:
    return Solution(solve(examples, settings, _warm(earlier, examples, settings)), classes, column_names(X))


def fit(
    X: Any,
    y: Any,
    kernel: str = "rbf",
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
    **sgd: Any,
) -> Solution:
    """Minimise ½‖w‖² + C Σ ξ for two classes.

    X is an (n, d) array-like, or a list of strings for a string kernel. y has any two labels, of which the
    later in sorted order is +1. The kernel is linear, poly, rbf, laplacian, sigmoid or an expression such as
    "2*rbf(gamma=0.5) + linear". C=math.inf is the hard margin. The solver is smo, interior-point, platt or
    sgd; the last also takes step_size, schedule and epochs, and other losses and penalties. A weight
    multiplies its point's C. A warm start changes the speed, never the answer.
    """
    model = {"kernel": kernel, "C": C, "gamma": gamma, "degree": degree, "coef0": coef0}
    method = {"solver": solver, "tol": tol, "loss": loss, "penalty": penalty, "random_state": random_state}
    settings = settings_for("fit", "classify", {**model, **method, **sgd})
    examples, classes = _labelled(X, y, sample_weight)
    return _solved(X, examples, settings, warm_start, classes)


def c_path(X: Any, y: Any, Cs: Any, **settings: Any) -> list[Solution]:
    """A solution for each C, in the order given. The other settings are those of `fit`."""
    chosen = settings_for("c_path", "classify", settings, without="C")
    costs = validation.costs(Cs)
    examples, classes = _labelled(X, y, settings.get("sample_weight"))
    warm = _warm(settings.get("warm_start"), examples, chosen)
    return [Solution(found, classes, column_names(X)) for found in path(examples, chosen, costs, warm)]


def regress(X: Any, y: Any, loss: str = "epsilon", epsilon: float = 0.1, **settings: Any) -> Solution:
    """Support vector regression or, with loss="square", ridge (penalty="l2") and lasso (penalty="l1").

    epsilon is half the width of the tube in which errors are free. The other settings are those of `fit`.
    """
    chosen = settings_for("regress", "regress", {"loss": loss, "epsilon": epsilon, **settings})
    items = validation.items(X)
    weights = validation.weights(settings.get("sample_weight"), len(items))
    examples = TrainingSet(items, validation.targets(y, len(items)), weights)
    return _solved(X, examples, chosen, settings.get("warm_start"))


def rank(X: Any, pairs: Any, **settings: Any) -> Solution:
    """Learn a score from pairs of (better index, worse index) into X.

    `alpha`, `slack` and sample_weight have a value for each pair. The settings are those of `fit`.
    """
    chosen = settings_for("rank", "rank", settings)
    items = validation.items(X)
    indices = validation.pairs(pairs, len(items))
    weights = validation.weights(settings.get("sample_weight"), len(indices), "pairs")
    examples = TrainingSet(items, validation.frozen(np.ones(len(indices))), weights, indices)
    return _solved(X, examples, chosen, settings.get("warm_start"))


def gram(kernel: str, items: Any, others: Any = None, **parameters: Any) -> Floats:
    """K of each of the items with each of the others, or with each other.

    The parameters are gamma, degree and coef0, with the defaults of `fit` ("scale" looks at the items), and
    those of a single named kernel, such as k of "spectrum".
    """
    entry = KERNELS.get(kernel) if isinstance(kernel, str) else None
    own = [name for name in entry.parameters if name not in NAMES] if entry else []
    refuse_unknown("gram", parameters, ["gamma", "degree", "coef0", *own])
    if written := [f"{name}={parameters[name]}" for name in own if name in parameters]:
        kernel = f"{kernel}({', '.join(written)})"
    settings = checked(Settings(), {"kernel": kernel, **parameters})
    left = validation.items(items, "items")
    right = (
        left
        if others is None
        else validation.items_like(left, others, "others", "items", column_names(items))
    )
    made = make_kernel(settings, left)
    return made.matrix(left, right) if len(right) else np.empty((len(left), 0))
