"""The two ways to drive a dual solver: streamed in slices of time, or step by step."""

import copy
import time
from collections.abc import Callable
from typing import Protocol, Self

import numpy as np

from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.solvers.certificate import Iterate
from svmviz.engine.solvers.dual.cold_start import infeasible_start
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.loop_helpers import StepLoop
from svmviz.engine.solvers.dual.results import Progress, final_fit, fit_of
from svmviz.engine.solvers.dual.warm_start import provisional_fit_after_edit
from svmviz.engine.solvers.run import Run
from svmviz.engine.solvers.steps import ActiveSetStep, Step

_WORK_SECONDS = 0.003  # after which `work` starts nothing new


class StreamedRun(Run):
    """A step is one slice of `work`. That holds `progress`, not the run, to avoid a reference cycle."""

    last_step = None

    def __init__(self, progress: Progress, work: Sliced[None]) -> None:
        self._progress, self._work = progress, work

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
        self._run_until(time.perf_counter() + _WORK_SECONDS)

    def copy(self) -> Self:
        raise TypeError("Only a stepwise run can be copied.")

    def fit(self) -> Fit:
        progress, provisional = self._progress, self._progress.provisional
        with np.errstate(all="ignore"):
            if provisional is None and progress.warm is not None:
                provisional = finish(provisional_fit_after_edit(progress.problem, progress.warm))
            return progress.result or progress.running_fit(provisional)


class Method(Protocol):
    """A textbook method, whose steps can be counted and described."""

    operator: KernelOperator
    steps: int
    finished: bool

    def take_steps(self, steps: int) -> Sliced[None]:
        """Take that many steps, or fewer if it is then finished."""

    def current(self) -> Sliced[Iterate]: ...

    def last_step(self) -> Step | None: ...

    def copy(self) -> Self: ...

    def hand_over(self) -> Sliced[Decomposition]:
        """The working-set solver that certifies or completes its answer."""


class StepwiseRun(Run):
    """A method's steps one by one, then each round of the working-set solver as a step."""

    iterations = 0
    last_step: Step | None = None

    def __init__(
        self, problem: Problem, make_method: Callable[[Problem], Sliced[Method]], pair_steps: StepLoop
    ) -> None:
        """`advancing(0)` sets the method up in slices. Otherwise that is done when it is first needed."""
        self.problem, self._make_method, self._pair_steps = problem, make_method, pair_steps
        self.solver: Decomposition | None = None
        self._prepared = False

    @property
    def done(self) -> bool:
        if not self._prepared:
            self.advance(0)
        return self.solver is not None and self.solver.status != "running"

    def advancing(self, steps: int) -> Sliced[None]:
        work = self._steps(steps)
        while True:
            with np.errstate(all="ignore"):  # it must not stay in force while the caller does other work
                if next(work, True):
                    return
            yield

    def _steps(self, steps: int) -> Sliced[None]:
        end = self.iterations + steps
        if not self._prepared:
            self.solver = yield from infeasible_start(self.problem)
            if self.solver is None:
                self.method = yield from self._make_method(self.problem)
            self._prepared = True
        if self.solver is None and (steps or not self.iterations):
            yield from self.method.take_steps(steps)
            self.iterations, self.last_step = self.method.steps, self.method.last_step()
            if self.method.finished:
                self.solver = yield from self.method.hand_over()
        while self.solver is not None and not self.done and self.iterations < end:
            before = self.solver.iterate
            yield from self.solver.round(self._pair_steps)
            after, size = self.solver.iterate, len(self.solver.working_set)
            changed = np.unique(self.problem.dual.example[after.beta != before.beta]).tolist()
            self.last_step = ActiveSetStep(tuple(changed), size, (before.violation, after.violation))
            self.iterations += 1

    def work(self) -> None:
        end, steps = time.perf_counter() + _WORK_SECONDS, 1
        while not self.done and time.perf_counter() < end:
            self.advance(steps)
            steps = 2 * steps if self.solver is None else 1

    def copy(self) -> Self:
        self.advance(0)
        clone = copy.copy(self)
        if self.solver is None:
            clone.method = self.method.copy()
        clone.solver = copy.copy(self.solver)
        return clone

    def fit(self) -> Fit:
        self.advance(0)
        problem, solver = self.problem, self.solver
        with np.errstate(all="ignore"):
            if solver is None:
                return fit_of(problem, self.method.operator, finish(self.method.current()), self.iterations)
            if self.done:
                return final_fit(problem, solver, self.iterations)
            return fit_of(problem, solver.operator, solver.iterate, self.iterations)
