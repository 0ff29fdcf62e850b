"""Dual coordinate descent on sparse features, as in LIBLINEAR (Hsieh et al., 2008).

With w at hand, a step on one α costs only the non-zero values of its row. One α cannot move alone and keep
Σβ = 0, so that sum is penalised, and b follows it: the augmented Lagrangian method.
"""

import math
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.kernels.sparse import parts
from svmviz.engine.problems.problem import Problem
from svmviz.engine.runtime.jit import jit
from svmviz.engine.runtime.slices import SLICE, Sliced
from svmviz.engine.solvers.accelerated.decomposition import Decomposition
from svmviz.engine.solvers.certificate import iterate_at
from svmviz.engine.solvers.operators import SparseOperator

_ROUGH = 0.05  # a violation at which about the right α are free
_MAX_PASSES = 40  # to reach it, over all the variables, or as many steps on fewer
_STEPS_PER_VALUE = 0.3  # that take as long as a value of a working set's Gram matrix
_PENALTY = 0.1  # on (Σβ)², as a share of the mean ‖x‖²


def coordinate_descent(problem: Problem, operator: SparseOperator) -> Sliced[Decomposition]:
    """Find about which α are free. Then go on for as long as a working set of those would take."""
    dual, matrix = problem.dual, operator.matrix
    # The rows are centred, which speeds convergence. To keep them sparse, the mean's terms are held apart.
    mean = np.ones(dual.items) @ matrix / dual.items
    on_mean, mean_length = (matrix @ mean)[dual.item], float(mean @ mean)
    lengths = np.maximum(operator.diagonal()[dual.item] - 2 * on_mean + mean_length, 0.0)
    penalty = _PENALTY * float(lengths.mean()) or 1.0
    table = np.stack([dual.targets, dual.lower, dual.upper, on_mean, lengths + penalty])
    beta, w, sums = np.zeros(len(dual)), np.zeros(matrix.shape[1]), np.zeros(3)
    rows, random, each = parts(matrix), np.random.default_rng(0), 20 + 2 * matrix.nnz / dual.items
    steps, spent, tolerance, limit = 0, 0.0, 1.0, _MAX_PASSES * len(dual)
    while True:
        active, worst = np.arange(len(dual)), math.inf  # the variables that were set aside return
        while worst > tolerance * dual.f_scale and steps < limit:
            random.shuffle(active)
            steps, spent = steps + len(active), spent + each * len(active)
            kept, worst = _one_pass(
                *rows, dual.item, table, mean_length, penalty, worst, active, beta, w, sums
            )
            active = active[:kept]
            if spent > SLICE:
                spent = 0.0
                yield
        spare = np.minimum(beta - dual.lower, dual.upper - beta)
        if tolerance == _ROUGH:
            further = int(_STEPS_PER_VALUE * np.count_nonzero(spare) ** 2)
            limit = steps + further * (further > steps)  # the last digits take as many steps as the first
        if tolerance < problem.tol or steps >= limit:
            feasible = beta.copy()
            dual.restore_equalities(feasible, 1 / (1e-300 + spare))
            iterate = yield from iterate_at(
                problem.dual, operator, feasible, problem.tol, float(dual.upper.max())
            )
            if steps >= limit or iterate.is_certified or tolerance < 1e-14:
                return Decomposition(dual, operator, problem.tol, iterate, warm_started=True, steps=steps)
        tolerance *= _ROUGH if tolerance > min(20 * problem.tol, _ROUGH) else 0.3


@jit(fastmath={"contract", "reassoc"})
def _one_pass(
    starts: Ints,
    columns: Any,
    values: Floats,
    item: Ints,
    table: Floats,
    mean_length: float,
    penalty: float,
    shrink_beyond: float,
    active: Ints,
    beta: Floats,
    w: Floats,
    sums: Floats,
) -> tuple[int, float]:
    """Step on each active variable. Return how many stay active, at the front, and the worst violation.

    `w` is Σ βx on the rows as they are, and `sums` holds Σβ, w·mean and b. A variable that is held at its
    bound by a slope of more than `shrink_beyond` is set aside.
    """
    targets, lower, upper, on_mean, curvature = table[0], table[1], table[2], table[3], table[4]
    total, w_on_mean, b = sums[0], sums[1], sums[2]
    kept, worst = 0, 0.0
    for k in active:
        first, end = starts[item[k]], starts[item[k] + 1]
        used, row, product = columns[first:end], values[first:end], 0.0
        for a in range(len(row)):
            product += w[used[a]] * row[a]
        slope = targets[k] - (product - w_on_mean + total * (mean_length - on_mean[k] + penalty) + b)
        is_held = beta[k] >= upper[k] if slope > 0 else beta[k] <= lower[k]
        if not (is_held and abs(slope) > shrink_beyond):
            active[kept] = k
            kept += 1
        if not is_held:
            moved = min(max(beta[k] + slope / curvature[k], lower[k]), upper[k])
            step, beta[k], worst = moved - beta[k], moved, max(worst, abs(slope))
            for a in range(len(row)):
                w[used[a]] += step * row[a]
            total += step
            w_on_mean += step * on_mean[k]
    sums[0], sums[1], sums[2] = total, w_on_mean, b + penalty * total
    return kept, max(worst, abs(penalty * total))
