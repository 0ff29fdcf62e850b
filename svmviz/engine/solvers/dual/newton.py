"""Mehrotra's predictor-corrector steps on the dual, with the kernel replaced by VᵀV + a diagonal.

Each bound has a distance and a multiplier. Steps drive their products, the barrier, to 0 together, while

    Vᵀw + b + diagonal·β − t = multiplier of the lower bound − multiplier of the upper,   w = Vβ.

Eliminating β leaves a system in w and b alone, so a step costs n·rank².
"""

import copy
import math
from typing import Self

import numpy as np

from svmviz.engine.arrays import Floats
from svmviz.engine.run import Step
from svmviz.engine.slices import Sliced, spans
from svmviz.engine.solvers.dual.certificate import Iterate, assess
from svmviz.engine.solvers.dual.cold_start import from_zero
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.low_rank import Factor
from svmviz.engine.solvers.dual.primal_estimate import PrimalEstimate
from svmviz.engine.solvers.dual.results import Problem
from svmviz.engine.solvers.dual.runs import Method
from svmviz.engine.solvers.dual.steps import NewtonStep
from svmviz.engine.solvers.dual.warm_start import rebalance
from svmviz.engine.solvers.dual.working_set import FEW

_MAX_STEPS = 80
_CLOSE = 1e-9  # the barrier's share of the objective at which it is plain which α are at their bounds
_SIDES = np.array([[1.0], [-1.0]])  # how the distances to the lower and upper bounds change with β


class Newton(Method):
    """A step replaces arrays and never writes to them, so a shallow copy is independent."""

    def __init__(self, problem: Problem, space: KernelOperator, factor: Factor) -> None:
        self.problem, self.dual, self.space, self.factor = problem, problem.dual, space, factor
        dual = problem.dual
        self.diagonal = factor.remainder[dual.item] + (
            0 if dual.worse is None else factor.remainder[dual.worse]
        )
        self.size = float(np.einsum("ij,ij->j", factor.rows, factor.rows).max() + self.diagonal.max()) or 1.0
        self.scale = float(np.abs(dual.targets).max()) or 1.0
        bounds = np.stack([dual.lower, dual.upper])
        self.bounded = np.isfinite(bounds)
        self.bounds = int(np.count_nonzero(self.bounded)) or 1
        beta = np.where(self.bounded, bounds, -_SIDES * 2 * self.scale / self.size).mean(axis=0)
        rising, falling = beta[beta > 0].sum(), -beta[beta < 0].sum()
        if dual.balanced and rising and falling:
            beta = beta * np.where(beta > 0, min(1, falling / rising), min(1, rising / falling))
        self.beta, self.w, self.b = beta, np.zeros(len(factor.rows)), 0.0
        self.distances = np.where(self.bounded, _SIDES * (beta - bounds), 1.0)
        self.multipliers = self.bounded * (np.maximum(-_SIDES * dual.targets, 0) + self.scale)
        self.at_bound = np.zeros_like(self.bounded)
        self.length, self.close = 0.0, False

    def _barrier(self, distances: Floats, multipliers: Floats) -> float:
        return float(np.vdot(distances, multipliers)) / self.bounds

    def _gathered(self, weights: Floats) -> Sliced[Floats]:
        """V · weights."""
        coefficients, total = self.dual.coefficients(weights), np.empty(len(self.w))
        for some in spans(len(total), len(coefficients)):
            total[some] = self.factor.rows[some] @ coefficients
            yield
        return total

    def _spread(self, w: Floats) -> Sliced[Floats]:
        """Vᵀw."""
        values = np.zeros(self.dual.items)
        for some in spans(len(w), len(values)):
            values += w[some] @ self.factor.rows[some]
            yield
        return self.dual.scores(values)

    def _system(self, ease: Floats) -> Sliced[Floats]:
        """The matrix of the equations in w and, last, b."""
        dual, rows, rank = self.dual, self.factor.rows, len(self.w)
        system = np.eye(rank + 1)
        roots = np.sqrt(dual.coefficients(ease) if dual.worse is None else ease)
        for some in spans(len(roots), 0.04 * rank * rank + 4 * rank + 1):
            if dual.worse is None:
                part = np.vstack([rows[:, some] * roots[some], roots[some]])
                system += part @ part.T
            else:
                part = (rows[:, dual.item[some]] - rows[:, dual.worse[some]]) * roots[some]
                system[:rank, :rank] += part @ part.T
            yield
        if dual.balanced:
            system[rank, rank] = ease.sum()
        return system

    def _step(self) -> Sliced[None]:
        from scipy.linalg import cho_factor, cho_solve

        dual, distances, multipliers = self.dual, self.distances, self.multipliers
        ease = 1 / ((multipliers / distances).sum(axis=0) + self.diagonal + 1e-15 * self.size * dual.hard)
        system = yield from self._system(ease)
        system[np.diag_indices(len(system))] *= 1 + 1e-14
        try:
            triangle = cho_factor(system)
        except ValueError:  # rounding has overtaken the barrier
            self.over = True
            return
        residual = dual.targets - self.b - self.diagonal * self.beta - (yield from self._spread(self.w))
        lag = (yield from self._gathered(self.beta)) - self.w
        barrier = self._barrier(distances, multipliers)
        aim = np.zeros_like(distances)  # for each product; the predictor aims straight at 0
        for _ in ("predictor", "corrector"):
            pull = residual + (aim[0] / distances[0] - aim[1] / distances[1])
            intercept = dual.balanced * (ease @ pull + self.beta.sum())
            right = np.append(lag + (yield from self._gathered(ease * pull)), intercept)
            change = cho_solve(triangle, right, check_finite=False)
            beta_change = ease * (pull - change[-1] - (yield from self._spread(change[:-1])))
            nearer = self.bounded * (_SIDES * beta_change)
            harder = (aim - multipliers * nearer) / distances - multipliers
            yield
            steepest = min((nearer / distances).min(), (harder / (multipliers + ~self.bounded)).min())
            length = min(1.0, 0.995 / -steepest) if steepest < 0 else 1.0
            moved, pressed = distances + length * nearer, multipliers + length * harder
            yield
            centring = (self._barrier(moved, pressed) / barrier) ** 3 if barrier else 0.0
            aim = self.bounded * (centring * barrier - length * nearer * harder)
        if not math.isfinite(beta_change.sum() + pressed.sum()):
            self.over = True
            return
        # Near the end a distance that is heading for 0 shrinks faster than its multiplier, at any scale.
        self.at_bound = self.bounded & (moved * multipliers < pressed * distances)
        self.distances, self.multipliers, self.length = moved, pressed, length
        self.beta = self.beta + length * beta_change
        self.w, self.b = self.w + length * change[:-1], self.b + length * float(change[-1])
        self.steps += 1
        objective = abs(dual.targets @ self.beta - self.w @ self.w / 2)
        endless = dual.hard and np.abs(self.beta).max() * self.size > 1e13 * self.scale
        self.close = bool(np.vdot(moved, pressed) <= _CLOSE * objective and not endless)
        self.over = bool(self.close or endless or self.steps == _MAX_STEPS)

    @property
    def _lost(self) -> bool:
        """With a hard margin, steps that never closed in may have been chasing a dual with no maximum.

        With no bounds and more points than coordinates, α drifts along directions that leave w unchanged.
        """
        drifting = not self.bounded.any() and len(self.dual) > len(self.w) + 1
        return not self.steps or drifting or (self.dual.hard and not self.close)

    def walk(self, steps: int) -> Sliced[None]:
        for _ in range(steps):
            if not self.over:
                yield from self._step()

    def iterate(self) -> Sliced[Iterate]:
        dual = self.dual
        summed = yield from self._gathered(self.beta)
        dual_norm = float(summed @ summed + self.diagonal @ self.beta**2)
        model = self.factor.model(self.w, dual.coefficients(self.beta), dual_norm)
        yield
        intercept = self.b + float(self.w @ self.factor.rows[:, 0] - model.values[0])
        return assess(
            dual, np.clip(self.beta, dual.lower, dual.upper), model, self.problem.settings.tol, intercept
        )

    def last_step(self) -> Step | None:
        if not self.steps:
            return None
        barrier = self._barrier(self.distances, self.multipliers)
        sentence = (
            f"A Newton step moved every α at once. It went {self.length:.0%} of the way, which keeps each α "
            f"inside its bounds, and the barrier that holds them there is now {barrier:.3g}."
        )
        if self.over and not self._lost:
            sentence += " Then each α that was heading for a bound was put exactly on it."
        return NewtonStep((), sentence, self.length, barrier)

    def conclude(self) -> Sliced[Decomposition]:
        """Round to the bounds. The descent then makes the answer exact on the true kernel."""
        dual, tol = self.dual, self.problem.settings.tol
        if self._lost:
            return (yield from from_zero(self.problem, self.space))
        last = yield from self.iterate()
        beta = np.where(self.at_bound[0], dual.lower, np.where(self.at_bound[1], dual.upper, last.beta))
        guide = PrimalEstimate(self.multipliers[1] - self.multipliers[0], last.model.norm_squared)
        rebalance(dual, beta, guide.excess)
        model = yield from self.space.model(
            dual.coefficients(beta), float(np.abs(beta).max()) / dual.unit, last.model.w
        )
        at = assess(dual, beta, model, tol)
        descent = Decomposition(dual, self.space, tol, at, guide, near=True, resumed=True)
        if (
            descent.status == "optimal" and at.free <= FEW
        ):  # within tol, but exact is only one cheap round away
            descent.status = "running"
        return descent

    def copy(self) -> Self:
        return copy.copy(self)
