"""Solve the dual in a few of its variables, with the others held still."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.slices import SLICE, Sliced, spans
from svmviz.engine.solvers.dual.active_set import active_steps
from svmviz.engine.solvers.dual.certificate import Iterate
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.pair_steps import PAUSED, SOLVED, UNBOUNDED, pair_steps
from svmviz.engine.solvers.dual.problem import Dual
from svmviz.engine.solvers.dual.scans import apply_changes, open_subproblem

FEW = 80  # with this few free variables, second-order steps cost about as little as pair steps
_SHRUNK = 600  # from this size, it pays to set aside the variables that are settled at a bound


@dataclass(frozen=True)
class Plan:
    pairs: bool  # whether to try pair steps first
    tolerance: float  # the violation at which pair steps are enough
    exact: float | None  # that at which second-order steps are; None if they are not worth taking


@dataclass(frozen=True, eq=False)
class Move:
    beta: Floats  # all the variables afterwards
    change: Floats  # for each item, the change in its coefficient, before rounding
    largest: float  # |β|
    flips: int  # how many variables left a bound
    steps: int
    second_order: bool
    stiff: bool  # whether pair steps ran out of time with many variables free
    ray: Floats | None  # a direction in which the dual seems to grow for ever


def gram_of(dual: Dual, space: KernelOperator, chosen: Ints, damping: Floats | None) -> Sliced[Floats]:
    """Ranking gets a last variable more, with no kernel and no bounds: with it Σβ = 0 constrains nothing."""

    def block(rows: Ints, columns: Ints) -> Floats:
        return space.block(rows, columns, damping)

    count = len(chosen)
    tiles = spans(count, math.sqrt(SLICE * (2 + space.effort) * (1 if dual.balanced else 4)))
    if len(tiles) == 1 and dual.balanced:
        return dual.gram(block, chosen, chosen)
    gram = np.empty((count + (not dual.balanced),) * 2)
    for rows in spans(len(gram), 4 * count):  # fresh memory is slow to touch, and a tile touches much of it
        gram[rows, -1] = 0.0
        gram[rows, ::512] = 0.0
        yield
    gram[-1] = 0.0
    for last, rows in enumerate(tiles):
        for columns in tiles[: last + 1]:
            tile = dual.gram(block, chosen[rows], chosen[columns])
            gram[rows, columns], gram[columns, rows] = tile, tile.T
            yield
    return gram


class _Subproblem:
    """Its variables are the changes in β, which keep digits that β itself has no room for."""

    def __init__(self, gram: Floats, table: Floats) -> None:
        self.gram, self.table, self.steps = gram, table, 0
        self.rows = table[0], table[1], table[2], table[3]
        self.residual, self.change, self.lower, self.upper = self.rows

    def rooms(self) -> Floats:
        return np.minimum(self.change - self.lower, self.upper - self.change)

    def _burst(self, tolerance: float, steps: int) -> Sliced[int]:
        count = len(self.gram)
        slots, diagonal, trace = np.arange(count), self.gram.diagonal().copy(), np.empty(6)
        for some in spans(steps, 3 * count):
            if some.start:
                yield
            length = some.stop - some.start
            taken, outcome = pair_steps(self.gram, slots, diagonal, *self.rows, tolerance, length, trace)
            self.steps += taken
            if outcome != PAUSED:
                break
        return outcome

    def _shrunk(self, tolerance: float, active: Ints) -> Sliced[None]:
        """Pair steps on only the variables that are likely to move."""
        gram = np.empty((len(active), len(active)))
        for some in spans(len(active), 2 * len(self.gram)):
            gram[some] = self.gram[active[some]].take(active, axis=1)
            yield
        part = _Subproblem(gram, self.table.take(active, axis=1))
        yield from part._burst(tolerance, 6 * len(active))
        self.steps += part.steps
        change = np.zeros(len(self.gram))
        change[active] = part.change - self.change[active]
        self.change[active] = part.change
        for some in spans(len(change), len(change)):
            self.residual -= change[some] @ self.gram[some]
            yield

    def pairs(self, tolerance: float) -> Sliced[tuple[int, int]]:
        """Pair steps, until they have cost what second-order ones would. Also counts the free."""
        count = len(self.gram)
        while True:
            outcome = yield from self._burst(tolerance, count if count < _SHRUNK else count // 2)
            free = int(np.count_nonzero(self.rooms()))
            if outcome != PAUSED or self.steps >= count + (free > FEW) * free * free // 20:
                return outcome, free
            yield
            if count >= _SHRUNK and free > FEW:
                rises, falls = self.change < self.upper, self.change > self.lower
                top, bottom = self.residual[rises].max(), self.residual[falls].min()
                active = np.flatnonzero(
                    (rises & (self.residual >= bottom)) | (falls & (self.residual <= top))
                )
                if len(active) < 0.7 * count:
                    yield from self._shrunk(tolerance, active)

    def second_order(self, tolerance: float) -> Sliced[Floats | None]:
        count = len(self.gram)
        factor, basis, pending = np.empty((count, count)), np.empty(count + 2, np.int64), np.zeros(count)
        state = np.array([0, self.rooms().argmax(), 0, -1, 1], np.int64)
        limit = self.steps + 30 * count + 200
        while True:
            effort = min(3 * SLICE, 2000.0 * (limit - self.steps + count))
            taken, outcome = active_steps(
                self.gram, *self.rows, tolerance, effort, factor, basis, state, pending
            )
            self.steps += taken
            if outcome != PAUSED or self.steps >= limit:
                return pending if outcome == UNBOUNDED else None
            yield


def improve(dual: Dual, at: Iterate, chosen: Ints, gram: Floats, plan: Plan) -> Sliced[Move]:
    excess, _ = dual.imbalance(at.beta)
    sub = _Subproblem(gram, np.empty((4, len(gram))))
    open_subproblem(
        gram, at.residual, at.intercept, at.beta, dual.lower, dual.upper, chosen, excess, sub.table
    )
    outcome, free = (yield from sub.pairs(plan.tolerance)) if plan.pairs else (PAUSED, 0)
    if plan.exact is None:
        second_order = outcome == UNBOUNDED or (outcome == PAUSED and free <= FEW)
    else:
        second_order = outcome != SOLVED or free <= FEW
    ray = (yield from sub.second_order(plan.exact or plan.tolerance)) if second_order else None
    beta = at.beta.copy()
    largest, flips = apply_changes(beta, dual.lower, dual.upper, chosen, sub.table, gram[0], dual.unit)
    change = np.zeros(len(dual))
    change[chosen] = sub.change[: len(chosen)]
    if ray is not None:
        ray = np.bincount(chosen, ray[: len(chosen)], len(dual)).astype(float)
    stiff = outcome == PAUSED and free > FEW
    return Move(beta, dual.coefficients(change), largest, flips, sub.steps, second_order, stiff, ray)
