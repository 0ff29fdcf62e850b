"""The two ways to drive a dual solver: streamed in slices of time, or step by step."""

import copy
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Self

import numpy as np

from svmviz.engine.fit import Fit
from svmviz.engine.kernels.standard import Linear
from svmviz.engine.run import Step
from svmviz.engine.slices import Sliced, finish
from svmviz.engine.solvers.dual.certificate import Iterate
from svmviz.engine.solvers.dual.cold_start import from_zero
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.explicit_features import operator_for
from svmviz.engine.solvers.dual.functions import Constant
from svmviz.engine.solvers.dual.infeasibility import contradiction
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.results import (
    Problem,
    alphas,
    final_fit,
    fit_of,
    provisional_fit,
    warm_start_of,
)
from svmviz.engine.solvers.dual.steps import active_set_step
from svmviz.engine.solvers.dual.warm_start import provisional_fit_after_edit

_SPELL = 0.003  # seconds after which `work` starts nothing new


class Method(ABC):
    """A textbook method, whose steps can be counted and told. A descent certifies or finishes its answer."""

    space: KernelOperator
    steps = 0
    over = False

    @abstractmethod
    def walk(self, steps: int) -> Sliced[None]:
        """Take that many steps, or fewer if it is then over."""

    @abstractmethod
    def iterate(self) -> Sliced[Iterate]: ...

    @abstractmethod
    def last_step(self) -> Step | None: ...

    @abstractmethod
    def conclude(self) -> Sliced[Decomposition]: ...

    @abstractmethod
    def copy(self) -> Self: ...


def refuted(problem: Problem) -> Sliced[Decomposition | None]:
    """A descent that has already ended, if no kernel could give these examples a hard margin."""
    ray = (yield from contradiction(problem.dual, problem.examples.items)) if problem.dual.hard else None
    if ray is None:
        return None
    descent = yield from from_zero(problem, (yield from operator_for(problem.kernel, problem.examples.items)))
    descent.status, descent.ray = "not_separable", ray
    return descent


class Streamed(ABC):
    """A solver that is free to take short cuts."""

    def __init__(self, problem: Problem, warm: Fit | None) -> None:
        self.problem, self.warm = problem, warm
        self.picture: Fit | None = None  # an f from elsewhere, shown until an iterate beats it
        self.shown: tuple[KernelOperator, Iterate] | None = (
            None  # the method's iterate, before there is a descent
        )
        self.descent: Decomposition | None = None
        self.steps = 0  # those taken outside the descent
        self._result: Fit | None = None

    @abstractmethod
    def open(self, warm: Fit | None) -> Sliced[Decomposition]:
        """Do the solver's own part, up to the descent that ends it."""

    def solve(self) -> Sliced[None]:
        warm = self.warm
        if (
            warm is not None and warm.examples is not self.problem.examples
        ):  # else it is drawn only if asked for
            self.picture = yield from provisional_fit_after_edit(self.problem, warm)
            self.warm = None
        self.descent = (yield from refuted(self.problem)) or (yield from self.open(warm))
        yield from self.descent.rounds()
        if self.descent.status == "stopped" and self.descent.resumed and not self.descent.note:
            # Whether the digits suffice can depend on the start, and the answer must not.
            self.steps, self.descent = self.iterations, None
            space = yield from operator_for(self.problem.kernel, self.problem.examples.items)
            self.descent = yield from from_zero(self.problem, space)
            yield from self.descent.rounds()
        self._result, self.warm = final_fit(self.problem, self.descent, self.iterations), None

    @property
    def done(self) -> bool:
        return self._result is not None

    @property
    def iterations(self) -> int:
        return self.steps + (self.descent.steps if self.descent else 0)

    def fit(self) -> Fit:
        with np.errstate(all="ignore"):
            return self._result or self._running()

    def _running(self) -> Fit:
        problem, descent, picture, shown = self.problem, self.descent, self.picture, self.shown
        if picture is None and self.warm is not None:
            picture = finish(provisional_fit_after_edit(problem, self.warm))
        known: dict[str, object] = {"memory": picture.memory if picture else None}
        if descent is not None:
            shown = min(
                [(descent.best_space, descent.best), *([shown] if shown else [])], key=lambda s: s[1].primal
            )
            known = {
                "memory": warm_start_of(problem, descent),
                "dual": max(descent.at.dual, 0.0),
            }
        if shown is not None and (picture is None or problem.dual.hard or shown[1].primal <= picture.primal):
            return fit_of(problem, shown[0], shown[1], self.iterations, **known)
        if picture is None:
            level = problem.dual.offset
            picture = provisional_fit(
                problem, Constant(level), np.full(problem.dual.items, level), level, 0.0
            )
            if isinstance(problem.kernel, Linear):
                known["w"] = np.zeros(problem.examples.items.shape[1])
        if descent is not None:
            known["alpha"] = alphas(problem, descent.at.beta)
        return replace(picture, iterations=self.iterations, **known)  # type: ignore[arg-type]


class StreamedRun:
    """Its step is one slice of the solver's work.

    It holds the generator, which holds the solver. With no cycle, a dropped run frees its memory at once.
    """

    last_step = None

    def __init__(self, solver: Streamed) -> None:
        self.solver, self._work = solver, solver.solve()

    @property
    def done(self) -> bool:
        return self.solver.done

    @property
    def iterations(self) -> int:
        return self.solver.iterations

    def _resume(self, more: Callable[[int], bool]) -> None:
        with np.errstate(all="ignore"):
            for count, _ in enumerate(self._work, 1):
                if not more(count):
                    return
        if not self.done:
            raise RuntimeError("This run has already ended with an error.")

    def advance(self, steps: int) -> None:
        if steps > 0:
            self._resume(lambda count: count < steps)

    def advancing(self, steps: int) -> Sliced[None]:
        for _ in range(steps):
            if self.done:
                return
            self.advance(1)
            yield

    def work(self) -> None:
        end = time.perf_counter() + _SPELL
        self._resume(lambda count: time.perf_counter() < end)

    def copy(self) -> Self:
        raise TypeError("Only a stepwise run can be copied.")

    def fit(self) -> Fit:
        return self.solver.fit()


class Stepwise:
    """A method's steps one by one, then a descent's rounds as steps of their own."""

    def __init__(
        self, problem: Problem, method_for: Callable[[Problem, KernelOperator], Sliced[Method]]
    ) -> None:
        """The run can be used once `advancing(0)` has ended."""
        self.problem, self.iterations = problem, 0
        self.descent: Decomposition | None = None
        self._last: Step | None = None
        self._method_for = method_for
        self._opened = False

    def _open(self) -> Sliced[None]:
        problem = self.problem
        self.descent = yield from refuted(problem)
        if self.descent is None:
            space = yield from operator_for(problem.kernel, problem.examples.items)
            self.method = yield from self._method_for(problem, space)
        self._opened = True

    @property
    def done(self) -> bool:
        return self.descent is not None and self.descent.status != "running"

    @property
    def last_step(self) -> Step | None:
        return self._last

    def advance(self, steps: int) -> None:
        with np.errstate(all="ignore"):
            finish(self._steps(steps))

    def advancing(self, steps: int) -> Sliced[None]:
        work = self._steps(steps)
        while True:
            with np.errstate(all="ignore"):  # it must not stay in force while the caller does other work
                if next(work, True):
                    return
            yield

    def _steps(self, steps: int) -> Sliced[None]:
        end = self.iterations + steps
        if not self._opened:
            yield from self._open()
        if self.descent is None:
            yield from self.method.walk(steps)
            self.iterations, self._last = self.method.steps, self.method.last_step()
            if self.method.over:
                self.descent = yield from self.method.conclude()
        while self.descent is not None and not self.done and self.iterations < end:
            before = self.descent.at
            yield from self.descent.round()
            self.iterations, self._last = self.iterations + 1, active_set_step(self.descent, before)

    def work(self) -> None:
        end, steps = time.perf_counter() + _SPELL, 1
        while not self.done and time.perf_counter() < end:
            self.advance(steps)
            steps = 2 * steps if self.descent is None else 1

    def copy(self) -> Self:
        twin = copy.copy(self)
        if self.descent is None:
            twin.method = self.method.copy()
        else:
            twin.descent = copy.copy(self.descent)
        return twin

    def fit(self) -> Fit:
        with np.errstate(all="ignore"):
            if self.descent is None:
                return fit_of(self.problem, self.method.space, finish(self.method.iterate()), self.iterations)
            if self.done:
                return final_fit(self.problem, self.descent, self.iterations)
            return fit_of(self.problem, self.descent.space, self.descent.at, self.iterations)
