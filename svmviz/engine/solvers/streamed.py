"""Drive an accelerated solve in slices of time, with a model to show between any two."""

import time
from collections.abc import Callable
from typing import Self

import numpy as np

from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.solvers.accelerated.choice import accelerated
from svmviz.engine.solvers.accelerated.decomposition import (
    MAX_ROTATED_FEATURES,
    Decomposition,
    cold_start,
    infeasible_start,
)
from svmviz.engine.solvers.accelerated.fits import Progress, final_fit
from svmviz.engine.solvers.accelerated.warm_start import provisional_fit_after_edit, warm_start
from svmviz.engine.solvers.explicit_features import ExplicitOperator
from svmviz.engine.solvers.operators import ImplicitOperator
from svmviz.engine.solvers.run import WORK_SECONDS, Run

Initialise = Callable[[Progress, Fit | None], Sliced[Decomposition | None]]


def _second_attempts(progress: Progress, stopped: Decomposition) -> Sliced[Decomposition]:
    """Whether float64 is precise enough can depend on the start and on the form of w. The answer must not."""
    problem, operator = progress.problem, stopped.operator
    if isinstance(operator, ExplicitOperator) and len(operator.sizes) > MAX_ROTATED_FEATURES:
        # A huge feature of a point that is no support vector blurs w, but not the kernel values that count.
        by_kernel = ImplicitOperator(problem.kernel, operator.items, shift=False)
        solver = yield from accelerated(progress, problem, (yield from cold_start(problem, by_kernel)))
        if solver.status == "optimal":
            return solver
    if not stopped.warm_started:
        return stopped
    progress.steps, progress.solver = progress.iterations, None
    solver = progress.solver = yield from cold_start(problem)
    yield from solver.run()
    return solver


def _solve(progress: Progress, initialise: Initialise | None) -> Sliced[None]:
    problem, warm = progress.problem, progress.warm
    if warm is not None and warm.examples is not problem.examples:  # else it is made only if asked for
        progress.provisional, progress.warm = (yield from provisional_fit_after_edit(problem, warm)), None
    start = (yield from infeasible_start(problem)) if problem.dual.hard else None
    if start is None and (initialise or warm):
        start = yield from (initialise or warm_start)(progress, warm)
    progress.solver = start
    solver = yield from accelerated(progress, problem, start)
    if solver.status == "stopped" and not solver.note:
        solver = yield from _second_attempts(progress, solver)
    progress.solver = solver
    progress.result, progress.warm = final_fit(problem, solver, progress.iterations), None


class StreamedRun(Run):
    """An accelerated solve, whose step is one slice of work. `initialise` replaces the warm start."""

    last_step = None

    def __init__(self, problem: Problem, warm: Fit | None, initialise: Initialise | None = None) -> None:
        self._progress = Progress(problem, warm)
        self._work = _solve(self._progress, initialise)  # it does not hold the run, so there is no cycle

    @property
    def done(self) -> bool:
        return self._progress.result is not None

    @property
    def iterations(self) -> int:
        return self._progress.iterations

    def _run_until(self, end: float) -> None:
        with np.errstate(all="ignore"):
            for _ in self._work:
                if time.perf_counter() >= end:
                    return
        if not self.done:
            raise RuntimeError("This run has already ended with an error.")

    def advancing(self, steps: int) -> Sliced[None]:
        for _ in range(steps):
            if self.done:
                return
            self._run_until(0.0)
            yield

    def work(self) -> None:
        self._run_until(time.perf_counter() + WORK_SECONDS)

    def copy(self) -> Self:
        raise TypeError("Only a stepwise run can be copied.")

    def fit(self) -> Fit:
        progress, provisional = self._progress, self._progress.provisional
        with np.errstate(all="ignore"):
            if provisional is None and progress.warm is not None:
                provisional = finish(provisional_fit_after_edit(progress.problem, progress.warm))
            return progress.result or progress.running_fit(provisional)
