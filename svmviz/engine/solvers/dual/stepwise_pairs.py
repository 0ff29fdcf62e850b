"""Textbook SMO on the whole problem, with kernel rows computed on demand and each step described."""

import copy
from typing import Self

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.problem import Problem
from svmviz.engine.runtime.compilation import slowdown
from svmviz.engine.runtime.slices import SLICE, Sliced
from svmviz.engine.solvers.certificate import Iterate, iterate_at
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.loop_helpers import PAUSED, StepLoop
from svmviz.engine.solvers.steps import PairStep, Partner, SingleStep, Step

_CACHED_VALUES = 1 << 23  # 64 MB


class RowCache:
    """The kernel rows used most recently. A row is always computed the same way, so replays agree."""

    def __init__(self, dual: Dual, operator: KernelOperator) -> None:
        self.dual, self.operator = dual, operator
        self.values = np.empty((min(len(dual), max(4, _CACHED_VALUES // len(dual))), len(dual)))
        self.slots = np.full(len(dual), -1)
        self._owners = np.full(len(self.values), -1)
        self._fetched = 0

    def fetch(self, k: int) -> None:
        dual, slot = self.dual, self._fetched % len(self.values)
        own = (
            dual.item[k : k + 1]
            if dual.pair_loser_index is None
            else np.array([dual.item[k], dual.pair_loser_index[k]])
        )
        block = self.operator.block(own, np.arange(dual.items))
        self.values[slot] = dual.scores(block[0] if dual.pair_loser_index is None else block[0] - block[1])
        if dual.ridge is not None:
            self.values[slot, k] += dual.ridge[k]
        if self._owners[slot] >= 0:
            self.slots[self._owners[slot]] = -1
        self._owners[slot], self.slots[k] = k, slot
        self._fetched += 1


class PairMethod:
    """Runs a compiled step loop on all the variables, for at most `limit` steps."""

    def __init__(self, problem: Problem, initial: Decomposition, loop: StepLoop, limit: int) -> None:
        self.loop, self.limit, self.steps, self.finished = loop, limit, 0, False
        # The loop's further arguments, which it may change.
        self.loop_state: tuple[Floats | Ints, ...] = (problem.dual.edges,) if problem.dual.has_groups else ()
        self.problem, self.dual, self.operator = problem, problem.dual, initial.operator
        self.beta, self.residual = initial.iterate.beta.copy(), initial.iterate.residual.copy()
        self.diagonal = self.dual.diagonal(self.operator.block, self.operator.diagonal())
        if self.dual.ridge is not None:
            self.diagonal += self.dual.ridge
        self.tolerance = problem.tol * initial.iterate.unit / 10
        self.trace = np.zeros(7)
        self._rows: RowCache | None = None

    def ends(self, outcome: int) -> Sliced[bool]:
        """The loop has stopped by itself: say whether the method is finished, or prepare it to go on."""
        yield
        return True

    def partner(self) -> Partner:
        return "largest_gain"

    def hand_over(self) -> Sliced[Decomposition]:
        iterate = yield from self.current()
        return Decomposition(self.dual, self.operator, self.problem.tol, iterate, ill_conditioned=True)

    def take_steps(self, steps: int) -> Sliced[None]:
        rows = self._rows = self._rows or RowCache(self.dual, self.operator)
        dual, end = self.dual, min(self.steps + steps, self.limit)
        arrays = rows.values, rows.slots, self.diagonal, self.residual, self.beta, dual.lower, dual.upper
        while not self.finished:
            count = min(end - self.steps, 1 + int(SLICE / slowdown() / (2 * len(dual) + 100)))
            taken, outcome = self.loop(*arrays, self.tolerance, count, self.trace, *self.loop_state)
            self.steps += taken
            if outcome >= 0:
                rows.fetch(outcome)
            elif outcome != PAUSED:
                self.finished = yield from self.ends(outcome)
            elif self.steps == end:
                self.finished = end == self.limit
                return
            yield

    def current(self) -> Sliced[Iterate]:
        return iterate_at(self.problem.dual, self.operator, self.beta.copy(), self.problem.tol, 0.0)

    def last_step(self) -> Step | None:
        if not self.steps:
            return None
        dual, (slope, curvature) = self.dual, self.trace[4:6].tolist()
        moved, before = self.trace[:2].astype(int), self.trace[2:4]
        after, examples = self.beta[moved], dual.example[moved].tolist()
        # With a tube of no width, one variable serves both edges.
        signs = np.where(
            before + after != 0, np.sign(before + after), np.where(dual.upper[moved] > 0, 1.0, -1.0)
        )
        uppers = np.maximum(dual.upper[moved], -dual.lower[moved])
        if dual.ridge is not None:  # its bounds only keep the numbers finite, and no optimum reaches them
            uppers = np.full(2, np.inf)
        best = before + np.array([1.0, -1.0]) * slope / curvature if curvature > 0 else None
        outside = True if best is None else (best < dual.lower[moved]) | (best > dual.upper[moved])
        is_clipped = bool(np.any(outside))

        def two(values: Floats) -> tuple[float, float]:
            return float(values[0]) + 0.0, float(values[1]) + 0.0

        if not dual.has_equality:
            peak = None if best is None else float(best[0])
            return SingleStep(
                (examples[0],),
                two(uppers)[0],
                two(before)[0],
                peak,
                two(after)[0],
                abs(slope),
                peak != after[0],
            )
        unclipped = None if best is None else two(signs * best)
        start, end = two(signs * before), two(signs * after)
        return PairStep(
            tuple(examples),
            two(signs),
            two(uppers),
            start,
            unclipped,
            end,
            abs(slope),
            is_clipped,
            self.partner(),
        )

    def copy(self) -> Self:
        """The copy starts with no rows, so a history of copies stays small."""
        clone = copy.copy(self)
        clone.beta, clone.residual, clone.trace = self.beta.copy(), self.residual.copy(), self.trace.copy()
        clone.loop_state, clone._rows = tuple(state.copy() for state in self.loop_state), None
        return clone
