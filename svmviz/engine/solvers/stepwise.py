"""Drive a textbook method step by step, so that each step can be shown, copied and replayed."""

import copy
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol, Self

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.slices import SLICE, Sliced, finish, quietly
from svmviz.engine.solvers.accelerated.decomposition import Decomposition, cold_start, infeasible_start
from svmviz.engine.solvers.accelerated.fits import final_fit, fit_of
from svmviz.engine.solvers.certificate import Iterate, iterate_at
from svmviz.engine.solvers.operators import KernelOperator
from svmviz.engine.solvers.row_cache import RowCache
from svmviz.engine.solvers.run import WORK_SECONDS, Run
from svmviz.engine.solvers.smo import Move, Smo
from svmviz.engine.solvers.steps import ActiveSetStep, PairStep, Partner, SingleStep, Step

_CACHED_VALUES = 1 << 23  # 64 MB


def _variable_rows(dual: Dual, operator: KernelOperator, variables: Ints) -> Floats:
    """Rows of the dual's own Gram matrix. They are asked for one at a time, so replays round alike."""
    rows = operator.rows(dual.item[variables])
    if dual.pair_loser_index is not None:
        rows -= operator.rows(dual.pair_loser_index[variables])
    rows = np.array([dual.scores(row) for row in rows])
    if dual.ridge is not None:
        rows[np.arange(len(rows)), variables] += dual.ridge[variables]
    return rows


def _pair(values: Floats) -> tuple[float, float]:
    return float(values[0]) + 0.0, float(values[1]) + 0.0


class SmoMethod:
    """The steps of `Smo` on all the variables, for at most `limit` steps."""

    partner: Partner = "largest_gain"

    def __init__(self, problem: Problem, initial: Decomposition, limit: int) -> None:
        self.problem, self.dual, self.operator = problem, problem.dual, initial.operator
        self.limit, self.steps, self.finished = limit, 0, False
        self.beta, self.residual = initial.iterate.beta.copy(), initial.iterate.residual.copy()
        self.diagonal = self.dual.diagonal(self.operator.block, self.operator.diagonal())
        if self.dual.ridge is not None:
            self.diagonal += self.dual.ridge
        self.tolerance = problem.tol * initial.iterate.f_scale / 10
        self.move: Move | None = None
        self._rows: RowCache | None = None

    @property
    def rows(self) -> RowCache:
        if self._rows is None:
            count = len(self.dual)
            room = np.empty((min(count, max(4, _CACHED_VALUES // count)), count))
            self._rows = RowCache(room, partial(_variable_rows, self.dual, self.operator))
        return self._rows

    def take_steps(self, steps: int) -> Sliced[None]:
        smo = Smo(self.dual, self.rows.row, self.diagonal, self.beta, self.residual)
        per_slice = 1 + int(SLICE / (3e4 + len(self.dual) * (10 + self.operator.ns_per_value)))
        for step in range(steps if not self.finished else 0):
            if step % per_slice == 0:
                yield
            if move := smo.step(self.tolerance):
                self.move, self.steps = move, self.steps + 1
            if move is None or self.steps == self.limit:
                self.finished = True
                return
        # A trial on copies, so that the run ends with its last step and not on being asked for another.
        trial = replace(smo, beta=self.beta.copy(), residual=self.residual.copy())
        self.finished = self.finished or trial.step(self.tolerance) is None

    def current(self) -> Sliced[Iterate]:
        return iterate_at(self.dual, self.operator, self.beta.copy(), self.problem.tol, 0.0)

    def hand_over(self) -> Sliced[Decomposition]:
        iterate = yield from self.current()
        return Decomposition(self.dual, self.operator, self.problem.tol, iterate, ill_conditioned=True)

    def last_step(self) -> Step | None:
        """The last move, in terms of α."""
        dual, move = self.dual, self.move
        if move is None:
            return None
        moved, before, slope = np.array([move.i, move.j]), np.array(move.before), float(move.slope)
        after, examples = self.beta[moved], tuple(dual.example[moved].tolist())
        lower, upper = dual.lower[moved], dual.upper[moved]
        # The bounds of a squared loss only keep the numbers finite, and no optimum reaches them.
        uppers = _pair(np.maximum(upper, -lower) if dual.ridge is None else np.full(2, np.inf))
        peak = before + np.array([slope, -slope]) / move.curvature if move.curvature > 0 else None
        outside = np.ones(2, bool) if peak is None else (peak < lower) | (peak > upper)
        if not dual.has_equality:
            alphas = _pair(before)[0], None if peak is None else _pair(peak)[0], _pair(after)[0]
            return SingleStep(examples[:1], uppers[0], *alphas, abs(slope), bool(outside[0]))
        # With a tube of no width, one variable serves both edges.
        signs = np.where(before + after != 0, np.sign(before + after), np.where(upper > 0, 1.0, -1.0))
        pairs = _pair(signs * before), None if peak is None else _pair(signs * peak), _pair(signs * after)
        return PairStep(examples, _pair(signs), uppers, *pairs, abs(slope), bool(outside.any()), self.partner)

    def copy(self) -> Self:
        """The copy starts with no rows, so a history of copies stays small."""
        clone = copy.copy(self)
        clone.beta, clone.residual, clone._rows = self.beta.copy(), self.residual.copy(), None
        return clone


def textbook_smo(problem: Problem) -> Sliced[SmoMethod]:
    limit = 200 + 10 * len(problem.examples)  # pair steps that converge well end sooner
    return SmoMethod(problem, (yield from cold_start(problem)), limit)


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

    def __init__(self, problem: Problem, make_method: Callable[[Problem], Sliced[Method]]) -> None:
        """`advancing(0)` sets the method up in slices. Otherwise that is done when it is first needed."""
        self.problem, self._make_method = problem, make_method
        self.solver: Decomposition | None = None
        self._prepared = False

    @property
    def done(self) -> bool:
        if not self._prepared:
            self.advance(0)
        return self.solver is not None and self.solver.status != "running"

    def advancing(self, steps: int) -> Sliced[None]:
        return quietly(self._steps(steps))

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
            yield from self.solver.round()
            after, size = self.solver.iterate, len(self.solver.working_set)
            changed = np.unique(self.problem.dual.example[after.beta != before.beta]).tolist()
            self.last_step = ActiveSetStep(tuple(changed), size, (before.violation, after.violation))
            self.iterations += 1

    def work(self) -> None:
        end, steps = time.perf_counter() + WORK_SECONDS, 1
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
