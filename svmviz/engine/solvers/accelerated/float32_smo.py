"""Pair steps in float32 with shrinking, for rbf and laplacian on up to a hundred columns.

A kernel row is computed when a step needs it, and only for the variables that shrinking has left. It holds
1 − K, which is half the curvature of each pair. The coordinates have a column for each variable, and are
scaled so that K = 2^−distance.

The steps only propose a β. Its f is then computed in float64, and they go on from there if it is not
certified. Each round works on the change in β, so it adds digits, as in iterative refinement.
"""

from typing import Any, NamedTuple

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints, Singles
from svmviz.engine.kernels.exponential import ExponentialGram
from svmviz.engine.kernels.loops import SQUARED
from svmviz.engine.problems.dual import Dual
from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.jit import jit
from svmviz.engine.runtime.slices import SLICE, Sliced
from svmviz.engine.solvers.accelerated.decomposition import Decomposition
from svmviz.engine.solvers.accelerated.pair_loop import FEW_FREE, OVER_RELAXATION
from svmviz.engine.solvers.certificate import Iterate
from svmviz.engine.solvers.loop_helpers import fast_max, moved_within
from svmviz.engine.solvers.operators import ImplicitOperator, KernelOperator

_WIDTH, _DEPTH = 64, 4  # they divide the coordinates' columns and rows, so loops have no remainder
_EXCLUDED = np.float32(-1e30)  # added to the key of a variable that cannot move

_ZERO, _ONE, _TINY, _FAR = (np.float32(each) for each in (0, 1, 1e-12, 40))
_ROUNDER = np.float32(1.5 * 2**23 + 127)  # adding it leaves a whole number's exponent field in the low bits
_NODES = np.cos(np.pi * (np.arange(6) + 0.5) / 6) / 2  # Chebyshev's, for |x| ≤ ½
# (2^x − 1)/x there, to within the rounding of float32
_A, _B, _C, _D, _E, _F = np.polyfit(_NODES, np.expm1(_NODES * np.log(2)) / _NODES, 5)[::-1].astype(np.float32)
_SMALL_CACHE = 1 << 19  # values; beyond them, the row of a variable at a bound makes way for a new one
_MAX_VARIABLES = 1 << 18  # a variable's index shares the 23 bits of a float32 with its residual
_RANGE = 1e8  # of C, f and K either side of 1, within which float32 neither overflows nor underflows
_MAX_CACHE = 50 << 20  # values, which take 200 MB
_CACHE_PER_COLUMN = 1 << 20  # with few columns, a row is as quick to compute as to read from main memory
_ROUGH = 1e-3  # a violation from which second-order steps on few free variables are quicker, and exact
_FIRST_SLICE = 2e5  # nanoseconds before shrinking is first considered


@jit(fastmath={"contract"}, is_internal=True)
def _compute_row(coordinates: Singles, squared: bool, i: int, out: Singles) -> None:
    for k in range(len(out)):
        out[k] = _ZERO
    for axis in range(0, len(coordinates), _DEPTH):
        one, two = coordinates[axis], coordinates[axis + 1]
        three, four = coordinates[axis + 2], coordinates[axis + 3]
        a, b, c, d = one[i], two[i], three[i], four[i]
        if squared:
            for k in range(len(out)):
                p, q, r, s = one[k] - a, two[k] - b, three[k] - c, four[k] - d
                out[k] = out[k] + p * p + q * q + r * r + s * s
        else:
            for k in range(len(out)):
                out[k] += abs(one[k] - a) + abs(two[k] - b) + abs(three[k] - c) + abs(four[k] - d)
    for k in range(len(out)):
        distance = out[k] if out[k] < _FAR else _FAR
        rounded = _ROUNDER - distance
        x = (_ROUNDER - rounded) - distance
        power = np.int32(np.float32(rounded).view(np.int32) << 23).view(np.float32)
        out[k] = (_ONE - power) - power * x * (_A + x * (_B + x * (_C + x * (_D + x * (_E + x * _F)))))


@jit(is_internal=True)
def _free_slot(owners: Ints, counts: Ints, up: Singles, low: Singles, kept: int) -> int:
    """Where to put a new row. `counts` holds how many slots are in use, and the last one that was reused."""
    used = counts[0]
    is_full = used == len(owners)
    if is_full or used * len(up) > _SMALL_CACHE:
        for tried in range(min(used, 64)):
            slot = counts[1] = (counts[1] + 1) % used
            owner = owners[slot]
            if owner != kept and (up[owner] + low[owner] < 0 or (is_full and tried >= min(used, 64) - 2)):
                return slot
    counts[0] += 1
    return used


@jit(inline="always")
def _key(value: float, index: int, mask: int) -> Any:
    """The value with the index in its last bits, so that a plain maximum tells where it was."""
    bits = np.int32(np.float32(value).view(np.int32) & np.int32(~mask))  # numba would widen each term
    return np.int32(bits + np.int32(index)).view(np.float32)


@jit(fastmath={"contract"}, is_internal=True)
def _update_and_choose_first(
    residual: Singles,
    step: np.float32,
    middle: np.float32,
    row_i: Singles,
    row_j: Singles,
    up: Singles,
    low: Singles,
    mask: int,
) -> tuple[Any, Any]:
    """Apply a step. Return the variables of the worst violation, or −1 if none can rise or none can fall."""
    highest = lowest = _EXCLUDED
    for k in range(len(residual)):
        value = residual[k] = residual[k] + (step * (row_i[k] - row_j[k]) - middle)
        highest = fast_max(highest, _key(up[k] + value, k, mask))
        lowest = fast_max(lowest, _key(low[k] - value, k, mask))
    if min(highest, lowest) < _EXCLUDED / 2:
        return -1, -1
    return np.float32(highest).view(np.int32) & mask, np.float32(lowest).view(np.int32) & mask


@jit(fastmath={"contract"}, is_internal=True)
def _choose_second(i: int, row_i: Singles, residual: Singles, low: Singles, mask: int) -> Any:
    top, best = residual[i], _EXCLUDED
    for k in range(len(residual)):
        slope = fast_max(top - residual[k] + low[k], _ZERO)
        best = fast_max(best, _key(slope * slope / (row_i[k] + _TINY), k, mask))
    return np.float32(best).view(np.int32) & mask


@jit(fastmath={"contract"})
def _float32_steps(
    coordinates: Singles,
    squared: bool,
    rows: Singles,
    slots: Ints,
    owners: Ints,
    counts: Ints,
    table: Singles,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    tolerance: float,
    budget: float,
    steps_per_row: float,
) -> tuple[int, int, float, float]:
    """Work for `budget` steps' time. Return the steps, the rows computed, the dual's rise and the violation.

    The rows of `table` are the residuals, and 0 or `_EXCLUDED` for rising and for falling. The residuals are
    kept centred on 0, where float32 has most digits.
    """
    residual, up, low = table[0], table[1], table[2]
    mask = _WIDTH - 1
    while mask < len(residual) - 1:
        mask = 2 * mask + 1
    taken, computed, rise = 0, 0, 0.0
    step, middle, row_i, row_j = 0.0, _ZERO, up, up
    while True:
        i, j = _update_and_choose_first(residual, np.float32(step), middle, row_i, row_j, up, low, mask)
        violation = 0.0 if i < 0 else np.float64(residual[i] - residual[j])
        if not violation > tolerance or taken + steps_per_row * computed >= budget:
            return taken, computed, rise, violation
        middle = np.float32((residual[i] + residual[j]) / 2)
        for is_second in range(2):
            k = j = _choose_second(i, row_i, residual, low, mask) if is_second else i
            if slots[k] < 0:
                slot = _free_slot(owners, counts, up, low, i)
                slots[owners[slot]] = -1
                slots[k], owners[slot] = slot, k
                _compute_row(coordinates, squared, k, rows[slot])
                computed += 1
            row_i = rows[slots[i]]
        row_j = rows[slots[j]]
        slope, curvature = np.float64(residual[i] - residual[j]), 2.0 * (row_i[j] + _TINY)
        step = min(upper[i] - beta[i], beta[j] - lower[j], OVER_RELAXATION * slope / curvature)
        beta[i] = moved_within(beta[i], step, lower[i], upper[i])
        beta[j] = moved_within(beta[j], -step, lower[j], upper[j])
        for k in (i, j):
            up[k], low[k] = _EXCLUDED * (beta[k] >= upper[k]), _EXCLUDED * (beta[k] <= lower[k])
        rise += step * (slope - step * curvature / 2)
        taken += 1


def can_solve(dual: Dual, operator: KernelOperator) -> bool:
    """Whether the kernel is one of the two, and the problem is within the range of float32."""
    gram = operator.gram if isinstance(operator, ImplicitOperator) else None
    if not isinstance(gram, ExponentialGram) or not gram.has_quick_rows or compilation.is_plain():
        return False
    if dual.hard or len(dual.totals) != 1 or dual.ridge is not None or len(dual) > _MAX_VARIABLES:
        return False
    sizes = float(dual.upper.max()) / dual.f_scale, dual.f_scale, operator.size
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
        count, width = len(members), -(-len(members) // _WIDTH) * _WIDTH
        self.members, self.beta = members, beta[members]
        self.lower, self.upper = dual.lower[members], dual.upper[members]
        block = _aligned(3 + -(-coordinates.shape[1] // _DEPTH) * _DEPTH, width)
        block.fill(0)
        self.table, self.coordinates = block[:3], block[3:]
        self.coordinates[: coordinates.shape[1], :count] = coordinates.take(dual.item[members], axis=0).T
        self.table[1:, count:] = _EXCLUDED
        self.residual, self.up, self.low = self.table[:, :count]
        self.residual[:] = residual
        self.up[self.beta >= self.upper] = self.low[self.beta <= self.lower] = _EXCLUDED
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


def _second_order_ns(free: int, items: int) -> float:
    """Roughly the nanoseconds of a round of second-order steps."""
    return 3e5 + 1.2 * free * items + 0.45 * free**3


def _propose(dual: Dual, operator: KernelOperator, iterate: Iterate, tol: float) -> Sliced[_Proposal]:
    """Run float32 SMO until it converges or active-set steps are cheaper.

    It shrinks (Joachims, 1999) once the steps have wasted as much time on idle variables as that costs.
    """
    gram = operator.gram if isinstance(operator, ImplicitOperator) else None
    assert isinstance(gram, ExponentialGram)
    beta, coordinates, squared = iterate.beta.copy(), gram.scaled_coordinates(), gram.kind == SQUARED
    cached_values = min(_MAX_CACHE, _CACHE_PER_COLUMN * coordinates.shape[1], (len(dual) + _WIDTH) ** 2)
    space = _aligned(1, cached_values)[0]
    active = _ActiveSet(
        dual, np.arange(len(dual)), coordinates, iterate.residual - iterate.intercept, beta, space
    )
    steps_per_row = 1.0 + 0.15 * coordinates.shape[1]  # in steps
    least = 1e-6 * iterate.violation  # that float32 can be trusted to reach
    tolerance = max(0.9 * max(tol, _ROUGH * (iterate.free <= FEW_FREE)) * iterate.f_scale, least)
    objective, steps, wasted, repeated, stalled = iterate.dual, 0, 0.0, 0.0, False
    budget = 0.0 if iterate.free else _FIRST_SLICE
    while not stalled:
        count = len(active.members)
        each = 60 + 0.15 * count  # nanoseconds for a step
        taken, computed, rise, violation = _float32_steps(
            active.coordinates, squared, *active.cache, active.table, active.beta, active.lower, active.upper,
            tolerance, budget / each, steps_per_row,
        )  # fmt: skip
        steps, objective = steps + taken, objective + rise
        if not violation > tolerance:
            excess = max(violation / iterate.f_scale, active.gap() / (abs(objective) + 1e-300)) / tol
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
        stalled = repeated > _second_order_ns(free, dual.items)
        wasted += each * (taken + steps_per_row * computed) * (1 - len(kept) / count)
        budget = min(SLICE, max(_FIRST_SLICE, 1.3 * budget, 100.0 * count))
        refilling = 2.5e4 + 0.08 * steps_per_row * len(kept) * (free + 20)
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
