"""Pair steps on all the variables, with each kernel row computed when a step first needs it, as in LIBSVM.

With more than two columns the Gram matrix has a high rank, and few pair steps are needed for each support
vector. A step that sees every variable is then worth its cost, since hardly a row is computed in vain.
"""

import numpy as np

from svmviz.engine.data.arrays import Bools
from svmviz.engine.problems.problem import Problem
from svmviz.engine.runtime.compilation import slowdown
from svmviz.engine.runtime.slices import SLICE, Sliced
from svmviz.engine.solvers.certificate import assess, iterate_at
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.loop_helpers import PAUSED, SOLVED, StepLoop
from svmviz.engine.solvers.dual.row_cache import CachedOperator, with_row_cache

_SMALL = 300  # items up to which one matrix product gives all rows sooner than single ones give those needed
_SMALL_IF_WIDE = 1500  # the same, where single rows are slow
_ROUND_EFFORT = 1e6  # roughly the nanoseconds that the least finish by working sets takes
_STEPS_PER_ROW = 20  # more steps than this for each new row show that the support vectors have been found


def cache_for_smo(problem: Problem, operator: KernelOperator) -> CachedOperator | None:
    """The cache that `cached_smo_start` needs, or None where that start is not to be used."""
    dual = problem.dual
    if not dual.is_standard or dual.has_tube or not problem.kernel.is_psd:
        return None
    cache = with_row_cache(dual, operator)
    return cache if cache and (cache.gram.has_quick_rows or dual.items <= _SMALL_IF_WIDE) else None


class _Steps:
    """The dual with a variable for each item, as a row has a value for each. Absent ones are fixed at 0."""

    def __init__(self, problem: Problem, cache: CachedOperator, pair_steps: StepLoop) -> None:
        dual = problem.dual
        self.cache, self.pair_steps, self.taken = cache, pair_steps, 0
        self.targets, self.lower, self.upper = (
            np.array(dual.coefficients(values)) for values in (dual.targets, dual.lower, dual.upper)
        )
        self.beta = np.zeros(dual.items)
        self.residual, self.diagonal = self.targets.copy(), np.array(cache.diagonal())

    def free(self) -> Bools:
        return (self.beta > self.lower) & (self.beta < self.upper)

    def take(self, tolerance: float, steps: int) -> Sliced[tuple[int, int]]:
        """Take up to that many steps. Return why no more, and how many rows were computed."""
        cache, count, end = self.cache, len(self.beta), self.taken + steps
        arrays = cache.rows, cache.slot, self.diagonal, self.residual, self.beta, self.lower, self.upper
        trace, rows, effort = np.empty(6), 0, 0.0
        while True:
            most = min(1 + int(SLICE / slowdown() / count), end - self.taken)
            taken, outcome = self.pair_steps(*arrays, tolerance, most, trace)
            self.taken += taken
            effort += count * (taken + 2 * cache.effort * (outcome >= 0))
            if outcome >= 0:
                if not cache.room and not cache.keep_only(self.free()):
                    return outcome, rows
                cache.add_row(outcome)
                rows += 1
            elif outcome != PAUSED or self.taken == end:
                return outcome, rows
            if effort > SLICE / slowdown():
                effort = 0.0
                yield


def _patience(count: int, free: int) -> float:
    """How many steps that need no new rows take as long as it would take to finish by working sets."""
    steps = (_ROUND_EFFORT + 2 * free * count) / (count - min(2 * free, count // 2))
    return steps if count > 3 * free else max(steps, free * free / 20)


def cached_smo_start(
    problem: Problem, operator: KernelOperator, cache: CachedOperator, pair_steps: StepLoop
) -> Sliced[Decomposition]:
    """A solver that has ended, or that goes on from where working sets became quicker."""
    dual, tol = problem.dual, problem.tol
    if dual.items <= (_SMALL if cache.gram.has_quick_rows else _SMALL_IF_WIDE):
        yield from cache.fill()
    steps = _Steps(problem, cache, pair_steps)
    tolerance, batch, idle = 0.9 * tol * dual.unit, 100 + dual.items // 16, 0
    while True:
        outcome, rows = yield from steps.take(tolerance, batch)
        if outcome == SOLVED:
            model = cache.make_model(steps.beta, steps.targets - steps.residual, 0.0)
            rough = assess(dual, dual.scores(steps.beta), model, tol)
            if not rough.gap > tol or rough.violation <= rough.noise:
                break
            tighter = max(0.7 * rough.violation * tol / rough.gap, rough.noise)  # the gap falls with it
            if tighter >= tolerance:  # the steps would end at once, where they are
                break
            tolerance = tighter
        elif outcome != PAUSED:
            break
        elif rows * _STEPS_PER_ROW < batch:
            idle += batch
            if idle > _patience(dual.items, int(np.count_nonzero(steps.free()))):
                break
    iterate = yield from iterate_at(
        problem.dual, cache, dual.scores(steps.beta), problem.tol, float(dual.upper.max())
    )
    return Decomposition(dual, operator, tol, iterate, warm_started=True, steps=steps.taken, cache=cache)
