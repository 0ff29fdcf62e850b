"""Pair steps in float32 with shrinking, for rbf and laplacian on a table of up to a hundred columns.

The steps only propose a β. The caller computes its f in float64, and asks again from there if it is not
certified. Each round works on the change in β, so it adds digits, as in iterative refinement.
"""

from typing import NamedTuple

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints, Singles
from svmviz.engine.kernels.exponential import ExponentialGram
from svmviz.engine.kernels.loops import SQUARED
from svmviz.engine.problems.dual import Dual
from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.slices import SLICE, Sliced
from svmviz.engine.solvers.accelerated.decomposition import Decomposition
from svmviz.engine.solvers.accelerated.float32_steps import DEPTH, EXCLUDED, WIDTH, float32_steps
from svmviz.engine.solvers.accelerated.pair_loop import FEW_FREE
from svmviz.engine.solvers.certificate import Iterate
from svmviz.engine.solvers.operators import ImplicitOperator, KernelOperator

_MAX_VARIABLES = 1 << 18  # a variable's index shares the 23 bits of a float32 with its residual
_RANGE = 1e8  # of C, f and K either side of 1, within which float32 neither overflows nor underflows
_MAX_CACHE = 50 << 20  # values, which take 200 MB
_CACHE_PER_COLUMN = 1 << 20  # with few columns, a row is as quick to compute as to read from main memory
_ROUGH = 1e-3  # a violation from which second-order steps on few free variables are quicker, and exact
_FIRST_SLICE = 2e5  # nanoseconds before shrinking is first considered


def can_solve(dual: Dual, operator: KernelOperator) -> bool:
    """Whether the kernel is one of the two, and the problem is within the range of float32."""
    gram = operator.gram if isinstance(operator, ImplicitOperator) else None
    if not isinstance(gram, ExponentialGram) or not gram.has_quick_rows or compilation.is_plain():
        return False
    if dual.hard or len(dual.totals) != 1 or dual.ridge is not None or len(dual) > _MAX_VARIABLES:
        return False
    sizes = float(dual.upper.max()) / dual.unit, dual.unit, operator.size
    return min(sizes) > 1 / _RANGE and max(sizes) < _RANGE


def _aligned(rows: int, columns: int) -> Singles:
    """An empty array that starts on a line of the processor's cache, where vector loads are quickest."""
    space = np.empty(rows * columns + 16, np.float32)
    first = -space.ctypes.data % 64 // 4
    return space[first : first + rows * columns].reshape(rows, columns)


class _ActiveSet:
    """The variables that shrinking has left, in the arrays that the compiled loop takes."""

    def __init__(
        self, dual: Dual, members: Ints, coordinates: Floats, residual: Floats, beta: Floats, space: Singles
    ) -> None:
        """`space` is for the cache of rows, which starts empty."""
        count, width = len(members), -(-len(members) // WIDTH) * WIDTH
        self.members, self.beta = members, beta[members]
        self.lower, self.upper = dual.lower[members], dual.upper[members]
        block = _aligned(3 + -(-coordinates.shape[1] // DEPTH) * DEPTH, width)
        block.fill(0)
        self.table, self.coordinates = block[:3], block[3:]
        self.coordinates[: coordinates.shape[1], :count] = coordinates.take(dual.item[members], axis=0).T
        self.table[1:, count:] = EXCLUDED
        self.residual, self.up, self.low = self.table[:, :count]
        self.residual[:] = residual
        self.up[self.beta >= self.upper] = self.low[self.beta <= self.lower] = EXCLUDED
        capacity = min(count, space.size // width)
        rows = space[: capacity * width].reshape(capacity, width)
        self.cache = rows, np.full(count + 1, -1), np.full(capacity, count), np.zeros(2, np.int64)

    def free(self) -> int:
        return int(np.count_nonzero(self.up == self.low))

    def gap(self) -> float:
        """The duality gap, to which the variables that meet the KKT conditions add nothing."""
        free = self.residual[self.up == self.low]
        excess = self.residual - free.sum() / max(1, len(free))
        return float((np.where(excess > 0, self.upper, self.lower) - self.beta) @ excess)

    def may_move(self, violation: float) -> Ints:
        """The places of the variables that violate the KKT conditions with some other."""
        return np.flatnonzero(
            np.maximum(self.up + self.residual, self.low - self.residual) > -0.6 * violation
        )


class _Proposal(NamedTuple):
    beta: Floats
    steps: int
    stalled: bool  # whether second-order steps would be quicker from here


def _second_order_effort(free: int, items: int) -> float:
    """Roughly the nanoseconds of a round of second-order steps."""
    return 3e5 + 1.2 * free * items + 0.45 * free**3


def _propose(dual: Dual, operator: KernelOperator, iterate: Iterate, tol: float) -> Sliced[_Proposal]:
    """Run float32 SMO until it converges or active-set steps are cheaper.

    It shrinks (Joachims, 1999) once the steps have wasted as much time on idle variables as that costs.
    """
    gram = operator.gram if isinstance(operator, ImplicitOperator) else None
    assert isinstance(gram, ExponentialGram)
    beta, coordinates, squared = iterate.beta.copy(), gram.scaled_coordinates(), gram.kind == SQUARED
    cached_values = min(_MAX_CACHE, _CACHE_PER_COLUMN * coordinates.shape[1], (len(dual) + WIDTH) ** 2)
    space = _aligned(1, cached_values)[0]
    active = _ActiveSet(
        dual, np.arange(len(dual)), coordinates, iterate.residual - iterate.intercept, beta, space
    )
    row_effort = 1.0 + 0.15 * coordinates.shape[1]  # in steps
    least = 1e-6 * iterate.violation  # that float32 can be trusted to reach
    tolerance = max(0.9 * max(tol, _ROUGH * (iterate.free <= FEW_FREE)) * iterate.unit, least)
    objective, steps, wasted, repeated, stalled = iterate.dual, 0, 0.0, 0.0, False
    budget = 0.0 if iterate.free else _FIRST_SLICE
    while not stalled:
        count = len(active.members)
        each = 60 + 0.15 * count  # nanoseconds for a step
        taken, computed, rise, violation = float32_steps(
            active.coordinates, squared, *active.cache, active.table, active.beta, active.lower, active.upper,
            tolerance, budget / each, row_effort,
        )  # fmt: skip
        steps, objective = steps + taken, objective + rise
        if not violation > tolerance:
            excess = max(violation / iterate.unit, active.gap() / (abs(objective) + 1e-300)) / tol
            if not (excess > 0.9 and violation > least):
                break
            stalled = tol < _ROUGH and active.free() <= FEW_FREE
            tolerance = max(0.7 * violation / excess, least)  # the gap falls with the violation
            continue
        yield
        free, kept = active.free(), active.may_move(violation)
        # On a table the first steps each take new α to their bounds, which is progress however few are free.
        is_first_pass = coordinates.shape[1] > 2 and steps < len(dual) / 2
        repeated += each * max(taken - 2 * computed, 0 if is_first_pass else taken / 16)
        stalled = repeated > _second_order_effort(free, dual.items)
        wasted += each * (taken + row_effort * computed) * (1 - len(kept) / count)
        budget = min(SLICE, max(_FIRST_SLICE, 1.3 * budget, 100.0 * count))
        refilling = 2.5e4 + 0.08 * row_effort * len(kept) * (free + 20)
        if 0 < len(kept) < 0.7 * count and (wasted > refilling or not steps):
            beta[active.members], wasted = active.beta, 0.0
            active = _ActiveSet(dual, active.members[kept], coordinates, active.residual[kept], beta, space)
    beta[active.members] = active.beta
    return _Proposal(beta, steps, stalled)


def float32_smo(solver: Decomposition) -> Sliced[Decomposition]:
    """Rounds on all the variables, for as long as their pair steps converge."""
    while solver.status == "running" and solver.is_improving:
        beta, steps, stalled = yield from _propose(solver.dual, solver.operator, solver.iterate, solver.tol)
        yield from solver.accept(beta, steps)
        if stalled:
            solver.near_optimum = solver.ill_conditioned = True
            break
    return solver
