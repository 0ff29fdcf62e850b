"""Sequential minimal optimisation (SMO), and the steps that make it fast.

    maximise  Σ tᵢβᵢ − ½ ΣΣ βᵢβⱼKᵢⱼ   with  lowerᵢ ≤ βᵢ ≤ upperᵢ  and  Σβᵢ fixed

In classification tᵢ = yᵢ and βᵢ = αᵢyᵢ. The gradient is the residual rᵢ = tᵢ − Σⱼ βⱼKᵢⱼ. β is optimal when no
variable that can rise has a larger residual than one that can fall: these are the KKT conditions.

`pair_steps` is the whole textbook algorithm, with the pair selection of Fan, Chen and Lin (2005), as in
LIBSVM. A stepwise run calls it on all the variables. `solve`, below it, adds the accelerations.
"""

import math
from collections.abc import Callable

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.jit import jit
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.dual import loop_helpers as loop
from svmviz.engine.solvers.dual.cold_start import cold_start, infeasible_start, sample_start
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.loop_helpers import (
    EXCLUDED,
    PAUSED,
    SOLVED,
    UNBOUNDED,
    StepLoop,
    move_within_bounds,
)
from svmviz.engine.solvers.dual.newton_start import newton_start
from svmviz.engine.solvers.dual.results import Progress, final_fit
from svmviz.engine.solvers.dual.runs import StepwiseRun, StreamedRun
from svmviz.engine.solvers.dual.stepwise_pairs import PairMethod
from svmviz.engine.solvers.dual.warm_start import provisional_fit_after_edit, warm_start
from svmviz.engine.solvers.run import Run


@jit(fastmath={"contract"})
def pair_steps(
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
) -> tuple[int, int]:
    """Take up to `steps` SMO steps, changing `beta` and `residual`. Return how many, and why no more.

    Variable k's kernel row is rows[slots[k]]. If that slot is negative, the loop returns k to ask for it.
    `trace` receives the last step: i, j, their values before it, the slope and the curvature.
    """
    up, low = np.empty(len(beta)), np.empty(len(beta))  # 0 for the variables that can rise, and can fall
    for k in range(len(beta)):
        up[k], low[k] = EXCLUDED * (beta[k] >= upper[k]), EXCLUDED * (beta[k] <= lower[k])
    # 1. Choose i, the variable with the largest residual among those that can rise.
    i, violation = _update_and_choose_first(residual, 0.0, diagonal, diagonal, up, low)
    taken = 0
    # 2. Stop when the KKT conditions hold to the tolerance.
    while violation > tolerance:
        if taken == steps:
            return taken, PAUSED
        if slots[i] < 0:
            return taken, i
        row_i = rows[slots[i]]
        # 3. Choose j, the variable whose fall raises the dual most.
        j = _choose_second(i, row_i, diagonal, residual, low, tolerance)
        if slots[j] < 0:
            return taken, j
        # 4. As βᵢ rises and βⱼ falls by the same amount, the dual is a parabola. Step to its maximum.
        slope, curvature = residual[i] - residual[j], diagonal[i] + diagonal[j] - 2.0 * row_i[j]
        step = slope / curvature if curvature > 0 else math.inf
        # 5. Clip the step, so that both variables stay within their bounds.
        step = min(upper[i] - beta[i], beta[j] - lower[j], step)
        if not step * (abs(diagonal[i]) + abs(diagonal[j]) + abs(row_i[j])) < 1e100:
            return taken, UNBOUNDED
        trace[0], trace[1], trace[2], trace[3], trace[4], trace[5] = i, j, beta[i], beta[j], slope, curvature
        # 6. Update the pair and every residual. The same pass over the residuals chooses the next i.
        move_within_bounds(beta, lower, upper, i, step)
        move_within_bounds(beta, lower, upper, j, -step)
        for k in (i, j):
            up[k], low[k] = EXCLUDED * (beta[k] >= upper[k]), EXCLUDED * (beta[k] <= lower[k])
        i, violation = _update_and_choose_first(residual, step, row_i, rows[slots[j]], up, low)
        taken += 1
    return taken, SOLVED


@jit(inline="always")
def _update_and_choose_first(
    residual: Floats, step: float, row_i: Floats, row_j: Floats, up: Floats, low: Floats
) -> tuple[int, float]:
    """Apply a step to the residuals. Return the next i, and the largest KKT violation of any pair."""
    highest = lowest = EXCLUDED
    for k in range(len(residual)):
        value = residual[k] = residual[k] - step * (row_i[k] - row_j[k])
        highest = loop.fast_max(highest, loop.argmax_key(up[k] + value, k))
        lowest = loop.fast_max(lowest, loop.argmax_key(low[k] - value, k))
    i, j = loop.index_of(highest, len(residual)), loop.index_of(lowest, len(residual))
    return i, -math.inf if min(highest, lowest) < EXCLUDED / 2 else residual[i] - residual[j]


@jit(inline="always")
def _choose_second(
    i: int, row_i: Floats, diagonal: Floats, residual: Floats, low: Floats, tolerance: float
) -> int:
    """The partner of i with the largest gain before clipping, which is slope² / (2·curvature)."""
    residual_i, diagonal_i, best = residual[i], diagonal[i], -1.0
    for k in range(len(residual)):
        slope = residual_i - residual[k] + low[k]
        curvature = diagonal_i + diagonal[k] - 2.0 * row_i[k]
        gain = slope * slope / (curvature if curvature > 1e-290 else 1e-290)
        gain = loop.argmax_key(gain if gain < 1e300 else 1e300, k)  # a key must be finite
        best = loop.fast_max(best, gain if slope > 0.01 * tolerance else -1.0)
    return loop.index_of(best, len(residual))


@jit(fastmath={"contract"})
def grouped_pair_steps(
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
    edges: Ints,
) -> tuple[int, int]:
    """`pair_steps` where each group of variables keeps its own Σβ, as in the ν-SVM (Chang and Lin, 2001).

    Group g runs from edges[g] up to edges[g + 1]. Both of a pair come from the group that violates most.
    """
    up, low = np.empty(len(beta)), np.empty(len(beta))
    for k in range(len(beta)):
        up[k], low[k] = EXCLUDED * (beta[k] >= upper[k]), EXCLUDED * (beta[k] <= lower[k])
    step, row_i, row_j = 0.0, diagonal, diagonal
    for taken in range(steps + 1):
        i, first, end, worst = -1, 0, 0, tolerance
        for g in range(len(edges) - 1):
            a, b = edges[g], edges[g + 1]
            k, violation = _update_and_choose_first(
                residual[a:b], step, row_i[a:b], row_j[a:b], up[a:b], low[a:b]
            )
            if violation > worst:
                i, first, end, worst = a + k, a, b, violation
        if i < 0:
            return taken, SOLVED
        if taken == steps:
            break
        if slots[i] < 0:
            return taken, i
        row_i = rows[slots[i]]
        j = first + _choose_second(
            i - first, row_i[first:end], diagonal[first:end], residual[first:end], low[first:end], tolerance
        )
        if slots[j] < 0:
            return taken, j
        row_j = rows[slots[j]]
        slope, curvature = residual[i] - residual[j], diagonal[i] + diagonal[j] - 2.0 * row_i[j]
        step = min(upper[i] - beta[i], beta[j] - lower[j], slope / curvature if curvature > 0 else math.inf)
        trace[0], trace[1], trace[2], trace[3], trace[4], trace[5] = i, j, beta[i], beta[j], slope, curvature
        move_within_bounds(beta, lower, upper, i, step)
        move_within_bounds(beta, lower, upper, j, -step)
        for k in (i, j):
            up[k], low[k] = EXCLUDED * (beta[k] >= upper[k]), EXCLUDED * (beta[k] <= lower[k])
    return steps, PAUSED


def _pair_loop(problem: Problem) -> StepLoop:
    return grouped_pair_steps if problem.dual.has_groups else pair_steps


@jit(fastmath={"contract"})
def single_steps(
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
) -> tuple[int, int]:
    """Greedy coordinate ascent: `pair_steps` with no equality constraint, so one variable can move alone."""
    for taken in range(steps + 1):
        i, worst = -1, tolerance / 2
        for k in range(len(beta)):
            if abs(residual[k]) > worst and (beta[k] < upper[k] if residual[k] > 0 else beta[k] > lower[k]):
                i, worst = k, abs(residual[k])
        if i < 0:
            return taken, SOLVED
        if taken == steps:
            break
        if slots[i] < 0:
            return taken, i
        row, slope, curvature = rows[slots[i]], residual[i], diagonal[i]
        step = slope / curvature if curvature > 0 else slope * math.inf
        step = max(lower[i] - beta[i], min(upper[i] - beta[i], step))
        if not abs(step * curvature) < 1e100:
            return taken, UNBOUNDED
        trace[0], trace[1], trace[2], trace[3], trace[4], trace[5] = i, i, beta[i], beta[i], slope, curvature
        move_within_bounds(beta, lower, upper, i, step)
        for k in range(len(beta)):
            residual[k] -= step * row[k]
    return steps, PAUSED


def _initialise(progress: Progress, warm: Fit | None) -> Sliced[Decomposition]:
    """Start near the optimum: from the α of an earlier fit, or else from the solution on a sample."""
    solver = (yield from newton_start(progress.problem)) or (yield from warm_start(progress, warm))
    return solver or (yield from sample_start(progress, progress.problem, _pair_loop(progress.problem)))


def solve(
    progress: Progress, initialise: Callable[[Progress, Fit | None], Sliced[Decomposition]]
) -> Sliced[None]:
    """SMO with its accelerations. The other dual solvers end here too, with their own `initialise`."""
    problem, warm = progress.problem, progress.warm
    if warm is not None and warm.examples is not problem.examples:  # else it is made only if asked for
        progress.provisional, progress.warm = (yield from provisional_fit_after_edit(problem, warm)), None
    solver = progress.solver = (yield from infeasible_start(problem)) or (
        yield from initialise(progress, warm)
    )
    # Working sets: each round takes pair steps on a few variables, and second-order steps if those stall.
    yield from solver.run(_pair_loop(problem))
    if solver.status == "stopped" and solver.warm_started and not solver.note:
        # Whether float64 is precise enough can depend on the start, and the answer must not.
        progress.steps, progress.solver = progress.iterations, None
        solver = progress.solver = yield from cold_start(problem)
        yield from solver.run(_pair_loop(problem))
    progress.result, progress.warm = final_fit(problem, solver, progress.iterations), None


def _textbook_method(problem: Problem) -> Sliced[PairMethod]:
    initial = yield from cold_start(problem)
    step_loop = _pair_loop(problem) if problem.dual.has_equality else single_steps
    limit = 200 + 10 * len(problem.examples)  # pair steps that converge well end sooner
    return PairMethod(problem, initial, step_loop, limit)


def start(examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool) -> Run:
    progress = Progress(Problem(examples, settings, kernel), warm)
    if stepwise:
        return StepwiseRun(progress.problem, _textbook_method, _pair_loop(progress.problem))
    return StreamedRun(progress, solve(progress, _initialise))
