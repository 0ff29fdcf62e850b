"""Solve the dual in a few of its variables, with the others held fixed."""

import math
from itertools import pairwise

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.kernels.loops import gather
from svmviz.engine.problems.dual import Dual
from svmviz.engine.runtime.slices import SLICE, Sliced, spans
from svmviz.engine.solvers.dual.active_set import active_steps
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.loop_helpers import PAUSED, SOLVED, UNBOUNDED, StepLoop
from svmviz.engine.solvers.dual.row_cache import CachedOperator

FEW_FREE = 80  # with this few free variables, second-order steps cost about as little as pair steps
_SHRINKING_SIZE = 600  # from this size, shrinking (setting aside variables that stay at a bound) saves time
_SHRINKING_SHARE = 0.7  # if more than this share stays active, copying their Gram matrix costs more


def gram_of(dual: Dual, operator: KernelOperator, chosen: Ints, damping: Floats | None) -> Sliced[Floats]:
    """The Hessian of the dual in the chosen variables, negated."""
    gram = yield from _kernel_gram(dual, operator, chosen, damping)
    if dual.ridge is not None:
        gram[np.diag_indices(len(chosen))] += dual.ridge[chosen]
    return gram


def _kernel_gram(
    dual: Dual, operator: KernelOperator, chosen: Ints, damping: Floats | None
) -> Sliced[Floats]:
    """With no equality constraint, an unbounded slack variable is added, so that pair steps still apply."""

    def block(rows: Ints, columns: Ints) -> Floats:
        return operator.block(rows, columns, damping)

    count = len(chosen)
    if isinstance(operator, CachedOperator):  # it works by rows
        strips = operator.gram.row_spans(count, count)
        if len(strips) == 1:
            return dual.gram(block, chosen, chosen)
        gram = np.empty((count, count))
        for rows in strips:
            gram[rows] = dual.gram(block, chosen[rows], chosen)
            yield
        return gram
    tiles = spans(count, math.sqrt(SLICE * (2 + operator.effort) * (1 if dual.has_equality else 4)))
    if len(tiles) == 1 and dual.has_equality:
        return dual.gram(block, chosen, chosen)
    gram = np.empty((count + (not dual.has_equality),) * 2)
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


class Subproblem:
    """Its variables are the changes in β, which keep digits that adding them to β would lose."""

    def __init__(self, gram: Floats, table: Floats, pair_steps: StepLoop, edges: Ints | None = None) -> None:
        """`edges` are where the groups of variables begin and end, if each group has its own Σβ."""
        self.edges = np.array([0, len(gram)]) if edges is None else np.unique(edges)
        self._loop_state = () if edges is None else (self.edges,)
        self.gram, self.table, self.pair_steps, self.steps = gram, table, pair_steps, 0
        self.rows = table[0], table[1], table[2], table[3]
        self.residual, self.change, self.lower, self.upper = self.rows
        self.took_second_order = False
        self.stalled = False  # whether pair steps failed to converge with many variables free

    def solve(self, pairs_first: bool, tolerance: float, exact: float | None) -> Sliced[Floats | None]:
        """Pair steps down to a violation of `tolerance`, then second-order steps to `exact` if it is given.

        The result is a ray along which the dual seems unbounded, if one was met.
        """
        outcome, free = (yield from self._pairs(tolerance)) if pairs_first else (PAUSED, 0)
        self.stalled = outcome == PAUSED and free > FEW_FREE
        if exact is None:
            self.took_second_order = outcome != SOLVED and not self.stalled
        else:
            self.took_second_order = outcome != SOLVED or free <= FEW_FREE
        return (yield from self._second_order(exact or tolerance)) if self.took_second_order else None

    def remove_excess(self, excess: float, group: slice) -> None:
        """Take what rounding has added to a group's Σβ off its variable that is farthest from its bounds."""
        distances = self.distances_to_bounds()[group]
        if distances.max(initial=0.0) > abs(excess):
            farthest = group.start + int(distances.argmax())
            self.change[farthest] = -excess
            self.residual += excess * self.gram[farthest]

    def distances_to_bounds(self) -> Floats:
        return np.minimum(self.change - self.lower, self.upper - self.change)

    def _take_pair_steps(self, tolerance: float, steps: int) -> Sliced[int]:
        count = len(self.gram)
        slots, diagonal, trace = np.arange(count), self.gram.diagonal().copy(), np.empty(6)
        for some in spans(steps, 3 * count):
            if some.start:
                yield
            size = some.stop - some.start
            taken, outcome = self.pair_steps(
                self.gram, slots, diagonal, *self.rows, tolerance, size, trace, *self._loop_state
            )
            self.steps += taken
            if outcome != PAUSED:
                break
        return outcome

    def _solve_shrunk(self, tolerance: float, active: Ints) -> Sliced[None]:
        """Pair steps on only the variables that are likely to move."""
        gram = np.empty((len(active), len(active)))
        for some in spans(len(active), 2 * len(self.gram)):
            gather(self.gram, active[some], active, gram[some])
            yield
        edges = np.searchsorted(active, self.edges) if self._loop_state else None
        part = Subproblem(gram, self.table.take(active, axis=1), self.pair_steps, edges)
        yield from part._take_pair_steps(tolerance, 6 * len(active))
        self.steps += part.steps
        change = np.zeros(len(self.gram))
        change[active] = part.change - self.change[active]
        self.change[active] = part.change
        for some in spans(len(change), len(change)):
            self.residual -= change[some] @ self.gram[some]
            yield

    def _pairs(self, tolerance: float) -> Sliced[tuple[int, int]]:
        """Pair steps, until they have cost what second-order ones would. Also counts the free variables."""
        count = len(self.gram)
        batch = count if count < _SHRINKING_SIZE else count // 2
        while True:
            outcome = yield from self._take_pair_steps(tolerance, batch)
            free = int(np.count_nonzero(self.distances_to_bounds()))
            if outcome != PAUSED or self.steps >= count + (free > FEW_FREE) * free * free // 20:
                return outcome, free
            yield
            if count >= _SHRINKING_SIZE and free > FEW_FREE:
                rises, falls = self.change < self.upper, self.change > self.lower
                top, bottom = self.residual[rises].max(), self.residual[falls].min()
                active = np.flatnonzero(rises & (self.residual >= bottom) | falls & (self.residual <= top))
                if len(active) < _SHRINKING_SHARE * count:
                    yield from self._solve_shrunk(tolerance, active)

    def _second_order(self, tolerance: float) -> Sliced[Floats | None]:
        count = len(self.gram)
        factor, basis, pending = np.empty((count, count)), np.empty(count + 2, np.int64), np.zeros(count)
        state, anchor_of = np.array([0, 0, -1, 1], np.int64), np.empty(count, np.int64)
        distances = self.distances_to_bounds()
        for first, end in pairwise(self.edges):
            anchor_of[first:end] = first + distances[first:end].argmax()
        limit = self.steps + 30 * count + 200
        while True:
            effort = min(3 * SLICE, 2000.0 * (limit - self.steps + count))
            taken, outcome = active_steps(
                self.gram, *self.rows, tolerance, effort, factor, basis, self.edges, anchor_of, state, pending
            )
            self.steps += taken
            if outcome != PAUSED or self.steps >= limit:
                return pending if outcome == UNBOUNDED else None
            yield
