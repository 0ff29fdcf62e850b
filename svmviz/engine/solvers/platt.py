"""SMO as Platt published it in 1998: his two heuristics, one threshold, and nothing but pair steps."""

import math
from typing import Self

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.compilation import slowdown
from svmviz.engine.runtime.jit import jit
from svmviz.engine.runtime.slices import SLICE, Sliced
from svmviz.engine.solvers.accelerated.decomposition import Decomposition, cold_start
from svmviz.engine.solvers.accelerated.fits import Progress
from svmviz.engine.solvers.accelerated.warm_start import warm_start
from svmviz.engine.solvers.loop_helpers import PAUSED, SOLVED, UNBOUNDED, moved_within
from svmviz.engine.solvers.run import Run
from svmviz.engine.solvers.smo import Move
from svmviz.engine.solvers.steps import Partner
from svmviz.engine.solvers.stepwise import SmoMethod, StepwiseRun
from svmviz.engine.solvers.streamed import StreamedRun

SEARCHING = -4  # it has looked for long, and has not found the next step yet

LARGEST_ERROR, ANY_FREE, ANY = 0, 1, 2  # how the partner was chosen
_WORK = 6e9  # a step costs about as much as its variables and 2,000 more: this is some seconds' worth
_RETRIES = 8  # times that the tolerance is tightened when the paper's test passes but the certificate fails

_PARTNERS: tuple[Partner, ...] = ("largest_error", "any_free", "any")


@jit(is_internal=True)
def _step(
    row: Floats,
    diagonal: Floats,
    residual: Floats,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    i: int,
    j: int,
) -> float:
    """How far βᵢ should rise and βⱼ fall; 0 if that would be no progress."""
    slope, curvature = residual[i] - residual[j], diagonal[i] + diagonal[j] - 2.0 * row[j]
    if i == j or abs(slope) <= 1e-15 * abs(residual[i]):
        return 0.0
    least = max(lower[i] - beta[i], beta[j] - upper[j])
    most = min(upper[i] - beta[i], beta[j] - lower[j])
    step = max(least, min(most, slope / curvature if curvature > 0 else slope * math.inf))
    # A step to a bound counts however short it is: an α left just above 0 would fix the threshold.
    at_bound = (step == least) | (step == most)
    return step if at_bound or abs(step) > 1e-14 * (abs(beta[i]) + abs(beta[j])) else 0.0


@jit()
def platt_steps(
    rows: Floats,
    slots: Ints,
    diagonal: Floats,
    residual: Floats,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    tolerance: float,
    steps: int,
    trace: Floats,
    state: Floats,
) -> tuple[int, int]:
    """Take up to `steps`, changing `beta` and `residual`. Return how many, and why no more.

    Variable k's kernel row is rows[slots[k]]. If that slot is negative, the loop returns k to ask for it.
    `trace` receives the last step: the fields of a `Move`, then how the partner was chosen.

    `state` carries the place in the sweep, whether it is over all the variables or only the free ones, the
    steps taken in it, the threshold b, and the number of violators examined.
    """
    count, taken, spent = len(beta), 0, 0
    while spent < 1_000_000:
        if state[0] == count:
            if state[1] and not state[2]:
                return taken, SOLVED
            state[0], state[1], state[2] = 0.0, 0.0 if state[1] or state[2] else 1.0, 0.0
        i, b = int(state[0]), state[3]
        rises, falls, error = beta[i] < upper[i], beta[i] > lower[i], residual[i] - b
        spent += 1
        if not (
            (state[1] or (rises and falls)) and abs(error) > tolerance and (rises if error > 0 else falls)
        ):
            state[0] += 1
            continue
        if slots[i] < 0:
            return taken, i
        row, j, widest, choice = rows[slots[i]], i, 0.0, LARGEST_ERROR
        for k in range(count):
            if lower[k] < beta[k] < upper[k] and abs(residual[k] - residual[i]) > widest:
                j, widest = k, abs(residual[k] - residual[i])
        step = _step(row, diagonal, residual, beta, lower, upper, i, j)
        first = int(state[4] * 0.6180339887498949 % 1.0 * count)  # stands in for the paper's random start
        for attempt in range(0 if step else 2 * count):
            choice, j = ANY_FREE if attempt < count else ANY, (first + attempt) % count
            if choice == ANY or lower[j] < beta[j] < upper[j]:
                step = _step(row, diagonal, residual, beta, lower, upper, i, j)
                spent += 8
                if step:
                    break
        spent += 2 * count if choice == LARGEST_ERROR else 6 * count
        if step:
            if not abs(step) * (abs(diagonal[i]) + abs(diagonal[j]) + abs(row[j])) < 1e100:
                return taken, UNBOUNDED
            if taken == steps:
                return taken, PAUSED
            if slots[j] < 0:
                return taken, j
            other = rows[slots[j]]
            trace[0], trace[1], trace[2], trace[3] = i, j, beta[i], beta[j]
            trace[4], trace[5] = residual[i] - residual[j], diagonal[i] + diagonal[j] - 2.0 * row[j]
            trace[6] = choice
            beta[i] = moved_within(beta[i], step, lower[i], upper[i])
            beta[j] = moved_within(beta[j], -step, lower[j], upper[j])
            for k in range(count):
                residual[k] -= step * (row[k] - other[k])
            if lower[i] < beta[i] < upper[i]:
                state[3] = residual[i]
            else:
                state[3] = residual[j] if lower[j] < beta[j] < upper[j] else (residual[i] + residual[j]) / 2
            state[2] += 1
            taken += 1
        state[0] += 1
        state[4] += 1
    return taken, SEARCHING


class PlattMethod(SmoMethod):
    def __init__(self, problem: Problem, initial: Decomposition) -> None:
        super().__init__(problem, initial, int(_WORK / (len(problem.dual) + 2000)))
        self.state = np.array([0.0, 1.0, 0.0, initial.iterate.intercept, 0.0])  # see `platt_steps`
        self.retries = 0
        self.infeasible: Decomposition | None = None  # the solver that found no hard margin

    def take_steps(self, steps: int) -> Sliced[None]:
        dual, rows, end, trace = self.dual, self.rows, min(self.steps + steps, self.limit), np.empty(7)
        arrays = rows.values, rows.slots, self.diagonal, self.residual, self.beta, dual.lower, dual.upper
        while not self.finished:
            count = min(end - self.steps, 1 + int(SLICE / slowdown() / (2 * len(dual) + 100)))
            taken, outcome = platt_steps(*arrays, self.tolerance, count, trace, self.state)
            if taken:
                i, j, beta_i, beta_j, slope, curvature, partner = trace.tolist()
                self.move = Move(int(i), int(j), (beta_i, beta_j), slope, curvature)
                self.steps, self.partner = self.steps + taken, _PARTNERS[int(partner)]
            if outcome >= 0:
                rows.row(outcome)
            elif outcome == SOLVED:
                self.finished = yield from self._is_finished()
            elif outcome == UNBOUNDED or (outcome == PAUSED and self.steps == end):
                self.finished = outcome == UNBOUNDED or end == self.limit
                return
            yield

    def _is_finished(self) -> Sliced[bool]:
        """The paper's test has passed. If the certificate fails, prepare to go on with a tighter one."""
        iterate = yield from self.current()
        if iterate.is_certified or self.retries == _RETRIES:
            return True
        self.retries, self.tolerance = self.retries + 1, max(self.tolerance / 30, iterate.noise / 16)
        self.residual[:], self.state[:4] = iterate.residual, (0.0, 1.0, 0.0, iterate.intercept)
        return False

    def copy(self) -> Self:
        clone = super().copy()
        clone.state = self.state.copy()
        return clone

    def hand_over(self) -> Sliced[Decomposition]:
        if self.infeasible is not None:
            return self.infeasible
        solver = Decomposition(self.dual, self.operator, self.problem.tol, (yield from self.current()))
        if solver.status != "optimal":
            solver.status = "stopped"
            solver.note = (
                f"Platt's method stopped after {self.steps:,} steps. {{reached}} Pair steps alone crawl at a "
                "large C or on unscaled points: use the smo solver."
            )
        return solver


def _method(problem: Problem, initial: Decomposition | None = None) -> Sliced[PlattMethod]:
    """Pair steps cannot prove that there is no hard margin, so second-order steps check that first."""
    solver = yield from cold_start(problem, initial.operator if initial else None)
    method = PlattMethod(problem, initial or solver)
    if problem.dual.hard:
        yield from solver.run()
        if solver.status != "optimal":
            method.infeasible, method.finished = solver, True
    return method


def _initialise(progress: Progress, warm: Fit | None) -> Sliced[Decomposition]:
    method = yield from _method(progress.problem, (yield from warm_start(progress, warm)))
    while not method.finished:
        for _ in method.take_steps(100 + 10_000_000 // (len(method.dual) + 100)):
            progress.steps = method.steps
            yield
        progress.steps = method.steps
        progress.method_iterate = method.operator, (yield from method.current())
    return (yield from method.hand_over())


def start(problem: Problem, warm: Fit | None, stepwise: bool) -> Run:
    return StepwiseRun(problem, _method) if stepwise else StreamedRun(problem, warm, _initialise)
