"""Starting with no earlier α: from the dual's feasible point, or from the solution on a sample."""

from dataclasses import replace

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.problems.problem import Problem
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.certificate import iterate_at
from svmviz.engine.solvers.dual.cached_smo import cache_for_smo, cached_smo_start
from svmviz.engine.solvers.dual.coordinate_descent import coordinate_descent_start, suits_coordinate_descent
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.explicit_features import operator_for
from svmviz.engine.solvers.dual.float32_smo import suits_float32
from svmviz.engine.solvers.dual.infeasibility import contradiction
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.loop_helpers import StepLoop
from svmviz.engine.solvers.dual.primal_estimate import PrimalEstimate
from svmviz.engine.solvers.dual.primal_newton import primal_newton_start, suits_primal_newton
from svmviz.engine.solvers.dual.results import Progress, fit_of, provisional_fit_from
from svmviz.engine.solvers.dual.row_cache import CachedOperator
from svmviz.engine.solvers.dual.warm_start import evaluate, restore_equalities
from svmviz.errors import InputError

_SAMPLE_RATIO = 4
_MIN_SAMPLE = 150  # examples; fewer say too little about f
_SAMPLE_TOL = 1e-2  # a sample's solution is only an estimate, so it need not be exact
_MIN_TO_SAMPLE_WITH_CACHE = 4000  # variables; `cached_smo_start` needs no guess for fewer
_SLOW_VARIABLES = 20_000  # with more, the largest sample takes long, so a smaller one's f is shown first


def cold_start(problem: Problem, operator: KernelOperator | None = None) -> Sliced[Decomposition]:
    """Start at the dual's own feasible point."""
    dual, operator = problem.dual, operator or (yield from operator_for(problem))
    beta = np.zeros(len(dual)) if dual.start is None else dual.start
    iterate = yield from iterate_at(
        problem.dual, operator, beta, problem.tol, 0.0 if dual.hard else float(dual.upper.max())
    )
    return Decomposition(dual, operator, problem.tol, iterate)


def _from_feasible_point(
    problem: Problem, operator: KernelOperator, cache: CachedOperator | None, pair_steps: StepLoop
) -> Sliced[Decomposition]:
    return cached_smo_start(problem, operator, cache, pair_steps) if cache else cold_start(problem, operator)


def infeasible_start(problem: Problem) -> Sliced[Decomposition | None]:
    """A solver that has already ended, if no kernel could give these examples a hard margin."""
    ray = (yield from contradiction(problem.dual, problem.examples.items)) if problem.dual.hard else None
    if ray is None:
        return None
    solver = yield from cold_start(problem)
    solver.status, solver.ray = "not_separable", ray
    return solver


def _sample_of(problem: Problem) -> Problem | None:
    """A quarter of the examples with four times the weight, which have nearly the same f."""
    examples = problem.examples
    present = np.flatnonzero(examples.weights)
    if problem.dual.hard or not problem.kernel.is_psd or len(present) < _SAMPLE_RATIO * _MIN_SAMPLE:
        return None
    # The golden-ratio sequence is spread evenly, and follows no pattern in the order of the examples.
    sequence = np.arange(len(present)) * 0.6180339887498949
    chosen = present[sequence - np.floor(sequence) < 1 / _SAMPLE_RATIO]
    targets, weights = examples.targets[chosen], examples.weights[chosen] * (len(present) / len(chosen))
    one_class = model_type_of(problem.settings).has_classes and abs(targets.sum()) == len(targets)
    if one_class or problem.dual.upper.max() > 1e100:
        return None
    if examples.pairs is None:
        sample = TrainingSet(examples.items.take(chosen, axis=0), targets, weights)
    else:
        sample = TrainingSet(examples.items, targets, weights, examples.pairs[chosen])
    try:
        return Problem(sample, replace(problem.settings, tol=_SAMPLE_TOL), problem.kernel)
    except InputError:  # a ν near the largest may be infeasible for the sample's share of each class
        return None


def sample_start(progress: Progress, problem: Problem, pair_steps: StepLoop) -> Sliced[Decomposition]:
    """Solve a sample, recursively, and put at its bound every α whose example has slack under that f."""
    dual, full = problem.dual, progress.problem
    operator = yield from operator_for(problem)
    if suits_primal_newton(operator, problem):
        return (yield from primal_newton_start(problem, operator))
    if suits_coordinate_descent(operator, problem):
        return (yield from coordinate_descent_start(problem, operator))
    if len(full.dual) <= _SLOW_VARIABLES and suits_float32(dual, operator, from_zero=True):
        return (yield from cold_start(problem, operator))
    cache = None if suits_float32(dual, operator, from_zero=False) else cache_for_smo(problem, operator)
    sample = None if cache and len(dual) < _MIN_TO_SAMPLE_WITH_CACHE else _sample_of(problem)
    yield
    if sample is None:
        return (yield from _from_feasible_point(problem, operator, cache, pair_steps))
    solver = yield from sample_start(progress, sample, pair_steps)
    yield from solver.run(pair_steps)
    progress.steps += solver.steps
    if solver.status == "not_separable":
        return (yield from cold_start(problem))
    rough = fit_of(sample, solver.best_operator, solver.best, 0)
    free = int(np.count_nonzero(rough.free))
    # With few α at their bounds, α = 0 is a better guess, where it is feasible.
    few_bound = dual.start is None and np.count_nonzero(rough.bound) < 2 * free
    if few_bound and cache and len(full.dual) <= _SLOW_VARIABLES:
        return (yield from cached_smo_start(problem, operator, cache, pair_steps))
    provisional = provisional_fit_from(problem, rough, (yield from evaluate(rough, problem.examples.items)))
    if problem is full:
        progress.provisional = provisional
    elif progress.provisional is None and len(full.dual) > _SLOW_VARIABLES:
        decision = yield from evaluate(rough, full.examples.items)
        progress.provisional = provisional_fit_from(full, rough, decision)

    if few_bound:
        solver = yield from _from_feasible_point(problem, operator, cache, pair_steps)
        solver.n_new = max(solver.n_new, 0 if cache else min(4 * free, 2500))
        return solver
    estimate = PrimalEstimate.from_fit(dual, provisional)
    beta = np.where(estimate.excess > 0, dual.upper, dual.lower)
    yield
    restore_equalities(dual, beta, estimate.excess)
    iterate = yield from iterate_at(problem.dual, operator, beta, problem.tol, float(dual.upper.max()))
    yield
    return Decomposition(dual, operator, problem.tol, iterate, estimate, n_new=64 + int(3 * len(dual) ** 0.5))
