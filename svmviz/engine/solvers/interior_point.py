"""A primal-dual interior-point method on a low-rank factor, finished exactly on the true kernel.

It takes Mehrotra's predictor-corrector steps on the dual, with the kernel replaced by VᵀV + a diagonal.
Each bound has a distance and a multiplier. Steps drive their products, the barrier, to 0 together, while

    Vᵀw + b + diagonal·β − t = multiplier of the lower bound − multiplier of the upper,   w = Vβ.

Eliminating β leaves a system in w and b alone, so a step costs n·rank².
"""

import copy
import math
from typing import Self

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.engine.solvers.accelerated.decomposition import Decomposition, PrimalEstimate, cold_start
from svmviz.engine.solvers.accelerated.fits import Progress
from svmviz.engine.solvers.accelerated.pair_loop import FEW_FREE
from svmviz.engine.solvers.accelerated.warm_start import warm_start
from svmviz.engine.solvers.certificate import Iterate, assess, iterate_at
from svmviz.engine.solvers.explicit_features import operator_for
from svmviz.engine.solvers.linear_algebra import MAX_RANK, cholesky_solve
from svmviz.engine.solvers.low_rank import Factor, factorise
from svmviz.engine.solvers.operators import KernelOperator
from svmviz.engine.solvers.run import Run
from svmviz.engine.solvers.steps import NewtonStep, Step
from svmviz.engine.solvers.stepwise import StepwiseRun
from svmviz.engine.solvers.streamed import StreamedRun

_MAX_STEPS = 80
_CONVERGED = 1e-9  # the barrier's share of the objective at which it is plain which α are at their bounds
_TO_BOUNDARY = 0.995  # the share of the way to the nearest bound that a step may go
_SIDES = np.array([[1.0], [-1.0]])  # how the distances to the lower and upper bounds change with β


class InteriorPointMethod:
    """A step replaces arrays and never writes to them, so a shallow copy is independent."""

    def __init__(self, problem: Problem, operator: KernelOperator, factor: Factor) -> None:
        self.problem, self.dual, self.operator, self.factor = problem, problem.dual, operator, factor
        dual = problem.dual
        self.diagonal = factor.remainder[dual.item]
        if dual.pair_loser_index is not None:
            self.diagonal += factor.remainder[dual.pair_loser_index]
        self.remainder = self.diagonal
        if dual.ridge is not None:
            self.diagonal = self.remainder + dual.ridge
        self.size = float(np.einsum("ij,ij->j", factor.rows, factor.rows).max() + self.diagonal.max()) or 1.0
        self.scale = float(np.abs(dual.targets).max()) or 1.0
        bounds = np.stack([dual.lower, dual.upper])
        self.bounded = np.isfinite(bounds)
        self.bounds = int(np.count_nonzero(self.bounded)) or 1
        beta = np.where(self.bounded, bounds, -_SIDES * 2 * self.scale / self.size).mean(axis=0)
        rising, falling = beta[beta > 0].sum(), -beta[beta < 0].sum()
        if dual.has_equality and rising and falling:
            beta = beta * np.where(beta > 0, min(1, falling / rising), min(1, rising / falling))
        self.beta, self.w, self.b = beta, np.zeros(len(factor.rows)), 0.0
        self.distances = np.where(self.bounded, _SIDES * (beta - bounds), 1.0)
        self.multipliers = self.bounded * (np.maximum(-_SIDES * dual.targets, 0) + self.scale)
        self.at_bound = np.zeros_like(self.bounded)
        self.length, self.converged, self.steps, self.finished = 0.0, False, 0, False

    def _barrier(self, distances: Floats, multipliers: Floats) -> float:
        return float(np.vdot(distances, multipliers)) / self.bounds

    def _times_v(self, weights: Floats) -> Sliced[Floats]:
        """V · weights."""
        coefficients, total = self.dual.coefficients(weights), np.empty(len(self.w))
        for some in spans(len(total), len(coefficients)):
            total[some] = self.factor.rows[some] @ coefficients
            yield
        return total

    def _times_v_transposed(self, w: Floats) -> Sliced[Floats]:
        """Vᵀw."""
        values = np.zeros(self.dual.items)
        for some in spans(len(w), len(values)):
            values += w[some] @ self.factor.rows[some]
            yield
        return self.dual.scores(values)

    def _system(self, scaling: Floats) -> Sliced[Floats]:
        """The matrix of the equations in w and, last, b."""
        dual, rows, rank = self.dual, self.factor.rows, len(self.w)
        system = np.eye(rank + 1)
        roots = np.sqrt(dual.coefficients(scaling) if dual.pair_loser_index is None else scaling)
        for some in spans(len(roots), 0.04 * rank * rank + 4 * rank + 1):
            if dual.pair_loser_index is None:
                part = np.vstack([rows[:, some] * roots[some], roots[some]])
                system += part @ part.T
            else:
                part = (rows[:, dual.item[some]] - rows[:, dual.pair_loser_index[some]]) * roots[some]
                system[:rank, :rank] += part @ part.T
            yield
        if dual.has_equality:
            system[rank, rank] = scaling.sum()
        return system

    def _step(self) -> Sliced[None]:
        dual, distances, multipliers = self.dual, self.distances, self.multipliers
        scaling = 1 / ((multipliers / distances).sum(axis=0) + self.diagonal + 1e-15 * self.size * dual.hard)
        system = yield from self._system(scaling)
        system[np.diag_indices(len(system))] *= 1 + 1e-14
        try:
            triangle = np.linalg.cholesky(system)
        except np.linalg.LinAlgError:  # the rounding is now larger than the barrier
            self.finished = True
            return
        scores = yield from self._times_v_transposed(self.w)
        residual = dual.targets - self.b - self.diagonal * self.beta - scores
        w_residual = (yield from self._times_v(self.beta)) - self.w
        barrier = self._barrier(distances, multipliers)
        target = np.zeros_like(distances)  # for each product; the predictor aims straight at 0
        for _ in ("predictor", "corrector"):
            rhs = residual + (target[0] / distances[0] - target[1] / distances[1])
            intercept = dual.has_equality * (scaling @ rhs + self.beta.sum())
            right = np.append(w_residual + (yield from self._times_v(scaling * rhs)), intercept)
            change = cholesky_solve(triangle, right)
            beta_change = scaling * (rhs - change[-1] - (yield from self._times_v_transposed(change[:-1])))
            d_distances = self.bounded * (_SIDES * beta_change)
            d_multipliers = (target - multipliers * d_distances) / distances - multipliers
            yield
            relative = d_distances / distances, d_multipliers / (multipliers + ~self.bounded)
            steepest = min(relative[0].min(), relative[1].min())
            length = min(1.0, _TO_BOUNDARY / -steepest) if steepest < 0 else 1.0
            new_distances = distances + length * d_distances
            new_multipliers = multipliers + length * d_multipliers
            yield
            centring = (self._barrier(new_distances, new_multipliers) / barrier) ** 3 if barrier else 0.0
            target = self.bounded * (centring * barrier - length * d_distances * d_multipliers)
        if not math.isfinite(beta_change.sum() + new_multipliers.sum()):
            self.finished = True
            return
        # Near the end a distance that is heading for 0 shrinks faster than its multiplier, at any scale.
        self.at_bound = self.bounded & (new_distances * multipliers < new_multipliers * distances)
        self.distances, self.multipliers, self.length = new_distances, new_multipliers, length
        self.beta = self.beta + length * beta_change
        self.w, self.b = self.w + length * change[:-1], self.b + length * float(change[-1])
        self.steps += 1
        objective = abs(dual.targets @ self.beta - self.w @ self.w / 2)
        unbounded = dual.hard and np.abs(self.beta).max() * self.size > 1e13 * self.scale
        self.converged = not unbounded and bool(
            np.vdot(new_distances, new_multipliers) <= _CONVERGED * objective
        )
        self.finished = bool(self.converged or unbounded or self.steps == _MAX_STEPS)

    @property
    def _failed(self) -> bool:
        """With a hard margin, steps that never converged may mean that the dual has no maximum.

        With no bounds and more points than coordinates, α drifts along directions that leave w unchanged.
        """
        drifting = not self.bounded.any() and len(self.dual) > len(self.w) + 1
        return not self.steps or drifting or (self.dual.hard and not self.converged)

    def take_steps(self, steps: int) -> Sliced[None]:
        for _ in range(steps):
            if not self.finished:
                yield from self._step()

    def current(self) -> Sliced[Iterate]:
        dual = self.dual
        summed = yield from self._times_v(self.beta)
        dual_norm = float(summed @ summed + self.remainder @ self.beta**2)
        model = self.factor.model(self.w, dual.coefficients(self.beta), dual_norm)
        yield
        intercept = self.b + float(self.w @ self.factor.rows[:, 0] - model.values[0])
        return assess(dual, np.clip(self.beta, dual.lower, dual.upper), model, self.problem.tol, intercept)

    def last_step(self) -> Step | None:
        if not self.steps:
            return None
        barrier = self._barrier(self.distances, self.multipliers)
        return NewtonStep((), self.length, barrier, self.finished and not self._failed)

    def hand_over(self) -> Sliced[Decomposition]:
        """Round to the bounds. The working-set solver then makes the answer exact on the true kernel."""
        dual, operator, tol = self.dual, self.operator, self.problem.tol
        if self._failed:
            return (yield from cold_start(self.problem, self.operator))
        last = yield from self.current()
        beta = np.where(self.at_bound[0], dual.lower, np.where(self.at_bound[1], dual.upper, last.beta))
        estimate = PrimalEstimate(self.multipliers[1] - self.multipliers[0], last.weights.norm_squared)
        dual.restore_equalities(beta, estimate.excess)
        iterate = yield from iterate_at(
            self.problem.dual, operator, beta, self.problem.tol, float(np.abs(beta).max()), last.weights.w
        )
        if dual.hard and dual.start is None and iterate.dual < 0:  # worse than α = 0
            return (yield from cold_start(self.problem, self.operator))
        solver = Decomposition(dual, operator, tol, iterate, estimate, near_optimum=True, warm_started=True)
        if solver.status == "optimal" and iterate.free <= FEW_FREE:  # one cheap round makes it exact
            solver.status = "running"
        return solver

    def copy(self) -> Self:
        return copy.copy(self)


def _method(problem: Problem) -> Sliced[InteriorPointMethod]:
    """The factor may miss what moves f by about 1e-5: the exact finish corrects that in a step or two."""
    operator = yield from operator_for(problem)
    factor = yield from factorise(
        operator, 1e-5 * problem.dual.f_scale / float(problem.dual.upper.max()), MAX_RANK
    )
    method = InteriorPointMethod(problem, operator, factor)
    initial = yield from cold_start(problem, operator)
    method.finished = initial.status == "optimal"  # as when the tube holds every point
    return method


def _initialise(progress: Progress, warm: Fit | None) -> Sliced[Decomposition]:
    # Newton steps cannot start on the bounds, so after a small edit only the exact finish is run again.
    same_solver = warm is not None and warm.settings.solver == progress.problem.settings.solver
    if same_solver and (solver := (yield from warm_start(progress, warm))):
        return solver
    method = yield from _method(progress.problem)
    while not method.finished:
        yield from method.take_steps(1)
        progress.steps = method.steps
        progress.method_iterate = method.operator, (yield from method.current())
    return (yield from method.hand_over())


def start(problem: Problem, warm: Fit | None, stepwise: bool) -> Run:
    return StepwiseRun(problem, _method) if stepwise else StreamedRun(problem, warm, _initialise)
