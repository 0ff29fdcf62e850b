"""Start from the solution on a sample of the examples."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.problems.problem import Problem
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.accelerated.decomposition import Decomposition, PrimalEstimate, cold_start
from svmviz.engine.solvers.accelerated.fits import Progress, fit_of, provisional_fit_from
from svmviz.engine.solvers.accelerated.warm_start import evaluate
from svmviz.engine.solvers.certificate import iterate_at
from svmviz.engine.solvers.operators import KernelOperator
from svmviz.errors import InputError

_SAMPLE_RATIO = 4
MIN_SAMPLED = 600  # examples; a sample of fewer says too little about f
_SAMPLE_TOL = 1e-2  # a sample's solution is only an estimate, so it need not be exact
_SLOW_VARIABLES = 20_000  # with more, the largest sample takes long, so a smaller one's f is shown first


def _sample_of(problem: Problem) -> Problem | None:
    """A quarter of the examples with four times the weight, which have nearly the same f."""
    examples = problem.examples
    present = np.flatnonzero(examples.weights)
    if len(present) < MIN_SAMPLED:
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


def sample_start(
    progress: Progress,
    problem: Problem,
    operator: KernelOperator,
    solve: Callable[[Problem], Sliced[Decomposition]],
) -> Sliced[Decomposition | None]:
    """Solve a sample, and put at its bound every α whose example has slack under that f."""
    dual, full, sample = problem.dual, progress.problem, _sample_of(problem)
    yield
    if sample is None:
        return None
    solver = yield from solve(sample)
    progress.steps += solver.steps
    if solver.status == "not_separable":
        return None
    rough = fit_of(sample, solver.best_operator, solver.best, 0)
    free = int(np.count_nonzero(rough.free))
    # With few α at their bounds, α = 0 is a better guess, where it is feasible.
    few_bound = dual.start is None and np.count_nonzero(rough.bound) < 2 * free
    provisional = provisional_fit_from(problem, rough, (yield from evaluate(rough, problem.examples.items)))
    if problem is full:
        progress.provisional = provisional
    elif progress.provisional is None and len(full.dual) > _SLOW_VARIABLES:
        decision = yield from evaluate(rough, full.examples.items)
        progress.provisional = provisional_fit_from(full, rough, decision)

    if few_bound:
        solver = yield from cold_start(problem, operator)
        solver.n_new = max(solver.n_new, min(4 * free, 2500))
        return solver
    estimate = PrimalEstimate.from_fit(dual, provisional)
    beta = np.where(estimate.excess > 0, dual.upper, dual.lower)
    yield
    dual.restore_equalities(beta, estimate.excess)
    iterate = yield from iterate_at(problem.dual, operator, beta, problem.tol, float(dual.upper.max()))
    yield
    return Decomposition(dual, operator, problem.tol, iterate, estimate, n_new=64 + int(3 * len(dual) ** 0.5))
