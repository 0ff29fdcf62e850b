"""Mehrotra's interior-point method on w and b, in the coordinates of a factor of the Gram matrix.

It takes 10 to 30 Newton steps at any C. Adding one vector to every class's (w, b) changes no margin, so a
step leaves the last class alone, and is then centred.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.engine.solvers.linear_algebra import BlockedCholesky
from svmviz.engine.solvers.low_rank import Factor
from svmviz.engine.solvers.weston_watkins.problem import Iterate, JointProblem

_MAX_STEPS = 120
_ROUGH, _CLOSE, _EXHAUSTED = 0.5, 1e-10, 1e-17  # relative gaps: worth showing, worth proving, and the last
_TO_BOUNDARY = 0.995
_NEAR_BOUND = 1e-5
_RIDGES = (1e-15, 1e-13, 1e-10)  # shares of the diagonal, tried in turn, that keep the system definite


class _Point(NamedTuple):
    """A point or a step. All but the first have an entry for each constraint, and stay above 0."""

    planes: Floats  # a row (w, b) for each class
    alpha: Floats
    room: Floats  # C − α
    surplus: Floats  # margin + ξ − 1
    slack: Floats

    @property
    def complementarity(self) -> float:
        return float(self.alpha @ self.surplus + self.room @ self.slack)

    def moved(self, step: "_Point", length: float) -> "_Point":
        return _Point(*(here + length * change for here, change in zip(self, step, strict=True)))

    def longest(self, step: "_Point") -> float:
        """The length at which the step reaches a bound."""
        rates = (float((change / here).min()) for here, change in zip(self[1:], step[1:], strict=True))
        return -1 / min(*rates, -1e-3)


class _Newton:
    def __init__(self, problem: JointProblem, factor: Factor) -> None:
        self._problem, self._factor, self._is_constraint = problem, factor, ~problem.is_own
        self._features = np.vstack([factor.rows, np.ones(problem.count)])
        self._is_penalised = np.arange(len(self._features)) < len(factor.rows)
        self._members = [np.flatnonzero(is_member) for is_member in problem.is_own.T]
        self._upper = problem.upper[self._is_constraint]

    def start(self) -> _Point:
        planes, ones = np.zeros((self._problem.class_count, len(self._features))), np.ones(len(self._upper))
        return _Point(planes, self._upper / 2, self._upper / 2, ones, 2 * ones)

    def _table(self, values: Floats) -> Floats:
        table = np.zeros(self._is_constraint.shape)
        table[self._is_constraint] = values
        return table

    def _margins(self, planes: Floats) -> Floats:
        return self._problem.margins((planes @ self._features).T)[self._is_constraint]

    def _hessian(self, curvatures: Floats) -> Sliced[Floats]:
        """A constraint between two classes adds to the block of each, and takes from those between them."""
        size, last = len(self._features), self._problem.class_count - 1
        hessian, table = np.zeros((last, size, last, size)), self._table(curvatures)
        each, diagonal = np.arange(last), np.zeros((last + 1, size, size))
        for label, members in enumerate(self._members):
            for others in spans(last + 1, size * size * (20 + 0.1 * len(members))):
                blocks = np.zeros_like(diagonal[others])
                for some in spans(len(members), len(blocks) * size * (2 + 0.02 * size)):
                    features = self._features[:, members[some]]
                    blocks += (features * table[members[some], others].T[:, None]) @ features.T
                    yield
                diagonal[others] += blocks
                diagonal[label] += blocks.sum(axis=0)
                if label < last:
                    hessian[others, :, label] -= blocks[: last - others.start]
                    hessian[label, :, others] -= blocks[: last - others.start].swapaxes(0, 1)
                yield
        hessian[each, :, each] += diagonal[:last]
        (w,) = self._is_penalised.nonzero()
        hessian[:, w, :, w] += np.eye(last) - 1 / (last + 1)
        return hessian.reshape(last * size, -1)

    def _direction(
        self, point: _Point, system: BlockedCholesky, curvatures: Floats, targets: tuple[Floats, Floats]
    ) -> Sliced[_Point]:
        """The Newton step that changes the products α·surplus and room·slack by `targets`."""
        below, above = targets
        residual = self._margins(point.planes) + point.slack - 1 - point.surplus
        wanted = below / point.alpha - above / point.room - residual
        pull = self._features @ self._problem.coefficients(self._table(point.alpha + curvatures * wanted))
        yield
        right = pull.T - point.planes * self._is_penalised
        planes = np.zeros_like(right)
        planes[:-1] = (yield from system.solve(right[:-1].ravel())).reshape(-1, right.shape[1])
        alpha = curvatures * (wanted - self._margins(planes))
        surplus = (below - point.surplus * alpha) / point.alpha
        slack = (above + point.slack * alpha) / point.room
        return _Point(planes - planes.mean(axis=0), alpha, -alpha, surplus, slack)

    def step(self, point: _Point) -> Sliced[_Point | None]:
        """None where rounding leaves no step to take."""
        curvatures = 1 / (point.slack / point.room + point.surplus / point.alpha)
        for ridge in _RIDGES:
            if system := (yield from BlockedCholesky.of((yield from self._hessian(curvatures)), ridge)):
                break
        else:
            return None
        below, above = -point.alpha * point.surplus, -point.room * point.slack
        predictor = yield from self._direction(point, system, curvatures, (below, above))
        left = point.moved(predictor, min(1.0, point.longest(predictor))).complementarity
        barrier = (left / point.complementarity) ** 3 * point.complementarity / (2 * len(below))
        below += barrier - predictor.alpha * predictor.surplus
        above += barrier - predictor.room * predictor.slack
        corrector = yield from self._direction(point, system, curvatures, (below, above))
        moved = point.moved(corrector, min(1.0, _TO_BOUNDARY * point.longest(corrector)))
        return moved if 0 < moved.complementarity < np.inf else None

    def gap(self, point: _Point) -> float:
        return point.complementarity / float(
            np.square(point.planes[:, :-1]).sum() / 2 + self._upper @ point.slack
        )

    def iterate(self, point: _Point, is_close: bool) -> Iterate:
        """Each α that is heading for a bound is put on it."""
        share = point.alpha / np.minimum(self._upper, point.alpha.max())
        alpha = np.where(share < np.minimum(point.surplus, _NEAR_BOUND), 0.0, point.alpha)
        is_bound = point.room / self._upper < np.minimum(point.slack, _NEAR_BOUND)
        alpha = self._table(np.where(is_bound, self._upper, np.minimum(alpha, self._upper)))
        return Iterate(alpha, point.planes[:, -1], is_close, self._factor, point.planes[:, :-1])


def iterates(problem: JointProblem, factor: Factor) -> Iterator[Iterate | None]:
    newton = _Newton(problem, factor)
    point = newton.start()
    for _ in range(_MAX_STEPS):
        if newton.gap(point) < _EXHAUSTED or not (moved := (yield from newton.step(point))):
            break
        point, gap = moved, newton.gap(moved)
        yield newton.iterate(point, gap < _CLOSE) if gap < _ROUGH else None
    yield newton.iterate(point, True)
