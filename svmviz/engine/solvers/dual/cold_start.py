"""Starting with no earlier α: from zero, or from the answer on a sample of the examples."""

from dataclasses import replace

import numpy as np

from svmviz.engine.fit import Fit
from svmviz.engine.slices import Sliced
from svmviz.engine.solvers.dual.certificate import assess
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.explicit_features import operator_for
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.primal_estimate import PrimalEstimate
from svmviz.engine.solvers.dual.problem import build_dual
from svmviz.engine.solvers.dual.results import Problem
from svmviz.engine.solvers.dual.warm_start import rebalance
from svmviz.engine.training_set import TrainingSet

_THINNING = 4
_SMALLEST = 150  # examples in a sample
_ROUGH = 1e-2  # a sample's answer is only a guess at the whole's, so it need not be exact


def from_zero(problem: Problem, space: KernelOperator) -> Sliced[Decomposition]:
    dual, tol = problem.dual, problem.settings.tol
    model = yield from space.model(
        np.zeros(dual.items), 0.0 if dual.hard else float(dual.upper.max()) / dual.unit
    )
    return Decomposition(dual, space, tol, assess(dual, np.zeros(len(dual)), model, tol))


def sample_of(problem: Problem) -> Problem | None:
    """A quarter of the examples with four times the weight, which have nearly the same f."""
    examples = problem.examples
    present = np.flatnonzero(examples.weights)
    if problem.dual.hard or not problem.kernel.is_psd or len(present) < _THINNING * _SMALLEST:
        return None
    # Steps of the golden ratio are spread evenly, and fall in with no pattern in the order of the examples.
    turns = np.arange(len(present)) * 0.6180339887498949
    chosen = present[turns - np.floor(turns) < 1 / _THINNING]
    targets, weights = examples.targets[chosen], examples.weights[chosen] * (len(present) / len(chosen))
    if problem.settings.model_type.has_classes and abs(targets.sum()) == len(targets):
        return None
    if examples.pairs is None:
        sample = TrainingSet(examples.items.take(chosen, axis=0), targets, weights)
    else:
        sample = TrainingSet(examples.items, targets, weights, examples.pairs[chosen])
    if weights.max() * problem.settings.C > 1e100:
        return None
    return Problem(
        sample, replace(problem.settings, tol=_ROUGH), problem.kernel, build_dual(sample, problem.settings)
    )


def from_sample(problem: Problem, rough: Fit, picture: Fit) -> Sliced[Decomposition]:
    """Put at its bound every α whose example has slack under the sample's f."""
    dual, tol = problem.dual, problem.settings.tol
    space = yield from operator_for(problem.kernel, problem.examples.items)
    free = int(np.count_nonzero(rough.free))
    if np.count_nonzero(rough.bound) < 2 * free:  # too few α are at their bounds for that guess to help
        descent = yield from from_zero(problem, space)
        descent.breadth = max(descent.breadth, min(4 * free, 2500))
        return descent
    guide = PrimalEstimate.drawn(dual, picture)
    beta = np.where(guide.excess > 0, dual.upper, dual.lower)
    yield
    rebalance(dual, beta, guide.excess)
    model = yield from space.model(dual.coefficients(beta), float(dual.upper.max()) / dual.unit)
    yield
    return Decomposition(
        dual, space, tol, assess(dual, beta, model, tol), guide, breadth=64 + int(3 * len(dual) ** 0.5)
    )
