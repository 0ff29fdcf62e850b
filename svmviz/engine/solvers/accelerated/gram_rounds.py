"""Many duals on one Gram matrix, solved and certified in compiled code.

Pairs of classes, folds and values of C all use subsets of the same items, and a single fit is a batch of one.
Each dual is solved by the decomposition method (Joachims, 1999): a round brings f up to date, checks the
certificate, and solves the dual in a working set. Rows of the matrix are fetched when a round first needs
them, for all the duals together. A dual that this cannot finish is left to `decomposition`.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.kernels.loops import add_rows
from svmviz.engine.problems.dual import NU_CLASSES, Dual
from svmviz.engine.runtime.compilation import slowdown
from svmviz.engine.runtime.jit import jit, plain_version_of
from svmviz.engine.runtime.slices import SLICE, Sliced
from svmviz.engine.solvers.accelerated.active_set import active_steps, new_basis
from svmviz.engine.solvers.accelerated.decomposition import NEAR_BOUND, Decomposition
from svmviz.engine.solvers.accelerated.pair_loop import FEW_FREE, OVER_RELAXATION, gather_row, pair_steps
from svmviz.engine.solvers.accelerated.working_set import (
    apply_changes,
    choose_working_set,
    subproblem,
)
from svmviz.engine.solvers.certificate import NO_RIDGE, assess, certify
from svmviz.engine.solvers.loop_helpers import FAST_SUMS, PAUSED, SOLVED, fast_max
from svmviz.engine.solvers.operators import EPS, LEAST_SIGNAL, MAX_DRIFT, ImplicitOperator, KernelOperator
from svmviz.engine.solvers.row_cache import RowCache

MAX_VALUES = 50_000_000  # of the Gram matrix that are held: 400 MB
_SMALL_MATRIX = 1e5  # nanoseconds: the whole matrix then costs less than asking for its rows
_SMALL_DUAL = 128  # variables; so few are one working set
_MIN_NEW = 64  # variables that join the free ones in a working set; half as many as are free, if that is more
_MAX_WORKING_SET = 2048  # its Gram matrix, 32 MB, is gathered anew in each round
_MAX_SECOND_ORDER = 400  # free variables: a factor of more takes too long to be one slice
_SWEPT = 0.3  # a violation, as a share of f, at which sweeps have found about the right support vectors
_ROUGH, _FINE = 0.2, 0.005  # the share of its violation that a round leaves, with many and with few violators
_VECTOR = 16  # a working set is padded to a multiple of this, so that its loops have no remainder
_KEPT, _NEEDED = 1, 2  # how much a row is wanted

RUNNING, CERTIFIED, GAVE_UP = range(3)

# One for each dual. Its variables are start:end, and `kind` to `given_scale` are its `Dual.form`.
# The last seven are those of its latest certificate.
RECORD = np.dtype(
    [(name, np.int64) for name in ("start", "end", "status", "rounds", "steps", "kind", "split")]
    + [(name, np.float64) for name in ("total", "given_scale", "offset", "drift", "reach")]
    + [(name, np.float64) for name in ("intercept", "half_width", "f_scale", "norm_squared", "loss", "dual")]
)
Records = NDArray[np.void]


def record_of(dual: Dual, drift: float = 0.0) -> tuple[float, ...]:
    """The RECORD of a dual that is alone in its batch, before any round."""
    return (0, len(dual), RUNNING, 0, 0, *dual.form, dual.offset, drift) + (0.0,) * 7


class Variables(NamedTuple):
    """Each array has an entry for each variable of each dual. `ridge` is empty but for a squared loss."""

    item: Ints
    targets: Floats
    lower: Floats
    upper: Floats
    ridge: Floats
    beta: Floats
    applied: Floats  # the β that `values` are of
    values: Floats  # Σ βK

    @classmethod
    def at_start(cls, dual: Dual) -> "Variables":
        count, ridge = len(dual), NO_RIDGE if dual.ridge is None else dual.ridge
        beta = np.zeros(count) if dual.start is None else dual.start.copy()
        return cls(
            dual.item, dual.targets, dual.lower, dual.upper, ridge, beta, np.zeros(count), np.zeros(count)
        )


class _Rows(NamedTuple):
    """A `RowCache`, with two more arrays that have an entry for each item."""

    values: Floats
    slots: Ints
    wanted: Ints
    lengths: Floats  # ‖φ‖
    is_whole: bool


@jit(fastmath={"contract"}, is_internal=True)
def _add_columns(matrix: Floats, rows: Ints, weights: Floats, columns: Ints, total: Floats) -> None:
    """Add weights @ matrix[rows][:, columns] to `total`."""
    count, width = len(rows), matrix.shape[1]
    if 4 * len(columns) < width:
        for a in range(count):
            row, weight = matrix[rows[a]], weights[a]
            for k in range(len(columns)):
                total[k] += weight * row[np.uint64(columns[k])]
        return
    whole = np.zeros(width)
    add_rows(matrix, rows, weights, whole)
    for k in range(len(columns)):
        total[k] += whole[np.uint64(columns[k])]


@plain_version_of(_add_columns)
def _plain_add_columns(matrix: Floats, rows: Ints, weights: Floats, columns: Ints, total: Floats) -> None:
    total += weights @ matrix[np.ix_(rows, columns)]


@jit(is_internal=True)
def _catch_up(rows: _Rows, own: Variables) -> tuple[int, int, float]:
    """Update the values, as far as rows are held. Returns the rows used and missing, and the drift."""
    item, beta, applied = own.item, own.beta, own.applied
    slots, changes, used, missing, drift = np.empty(len(beta), np.int64), np.empty(len(beta)), 0, 0, 0.0
    for k in range(len(beta)):
        if beta[k] != applied[k] and rows.slots[item[k]] < 0:
            rows.wanted[item[k]] = _NEEDED
            missing += 1
        elif beta[k] != applied[k]:
            slots[used], changes[used], applied[k] = rows.slots[item[k]], beta[k] - applied[k], beta[k]
            drift += abs(changes[used]) * rows.lengths[item[k]]
            used += 1
    if used:
        _add_columns(rows.values, slots[:used], changes[:used], item, own.values)
    return used, missing, drift


@jit(fastmath=FAST_SUMS, is_internal=True)
def _residuals(lengths: Floats, own: Variables) -> tuple[Floats, tuple[float, float, float, float]]:
    """The gradient of the dual, and `WeightVector.sizes`."""
    beta, values, targets, item = own.beta, own.values, own.targets, own.item
    residual, norm, reach, longest = np.empty(len(beta)), 0.0, 0.0, 0.0
    for k in range(len(beta)):
        residual[k], length = targets[k] - values[k], lengths[np.uint64(item[k])]
        norm, reach = norm + beta[k] * values[k], reach + abs(beta[k]) * length
        longest = fast_max(longest, length if beta[k] else 0.0)
    for k in range(len(own.ridge)):
        residual[k] -= own.ridge[k] * beta[k]
    return residual, (norm, norm, EPS * reach * longest, reach)


@jit(fastmath=FAST_SUMS, is_internal=True)
def _excess(beta: Floats, total: float) -> float:
    """As `Dual.equality_error`."""
    excess, size = -total, 0.0
    for k in range(len(beta)):
        excess, size = excess + beta[k], size + abs(beta[k])
    return excess if len(beta) and abs(excess) > 5e-16 * size else 0.0


@jit(is_internal=True)
def _choose(
    rows: _Rows, own: Variables, split: int, residual: Floats, b: float, free: int, band: float
) -> tuple[Ints, int]:
    """A working set, and how many variables violate the KKT conditions beside the free ones in it."""
    count, beta, lower, upper = len(own.beta), own.beta, own.lower, own.upper
    limit = (
        _MAX_WORKING_SET if len(rows.values) == len(rows.slots) else min(_MAX_WORKING_SET, len(rows.values))
    )
    new = min(max(_MIN_NEW, free // 2), limit // 2)
    if count <= min(_SMALL_DUAL, limit):
        return np.arange(count), 0
    taken, violators, groups = np.empty(count, np.bool_), 0, 2 if split < count else 1
    with_free = free + new + new // 4 <= limit
    new = new if with_free else limit - limit // 8
    for group in range(groups):
        some = slice(split if group else 0, count if group else split)
        arrays = residual[some], beta[some], lower[some], upper[some]
        violators += choose_working_set(
            *arrays, b, with_free, new // (2 * groups), band, residual, 0 * count, taken[some]
        )
    chosen, size = np.empty(count + 1, np.int64), 0
    for k in range(count):
        chosen[size] = k
        size += taken[k]
    return chosen[: min(size, limit)], violators


@jit(is_internal=True)
def _sweep(matrix: Floats, own: Variables, residual: Floats, split: int, tolerance: float, steps: int) -> int:
    """Pair steps on all the variables, in the whole matrix itself. Returns how many were taken.

    While most variables violate, each step then sees what the last one did, which a working set would hide.
    """
    count, table = len(own.beta), np.empty((5, len(own.beta)))
    is_in_order = count == len(matrix)
    for k in range(count):
        table[0, k], table[1, k], table[2, k], table[3, k] = (
            residual[k],
            own.beta[k],
            own.lower[k],
            own.upper[k],
        )
        table[4, k], is_in_order = matrix[own.item[k], own.item[k]], is_in_order & (own.item[k] == k)
    taken = pair_steps(matrix, own.item[: 0 if is_in_order else count], table, split, tolerance, steps, 1.0)[
        0
    ]
    for k in range(count):
        own.beta[k] = table[1, k]
    return taken


@jit(is_internal=True)
def _has_both_classes(lower: Floats, upper: Floats) -> bool:
    rises = falls = False
    for k in range(len(lower)):
        rises, falls = rises | (upper[k] > 0), falls | (lower[k] < 0)
    return rises and falls


@jit(is_internal=True)
def _asks_for_rows(rows: _Rows, own: Variables, chosen: Ints) -> bool:
    """If a row of the working set is missing, mark them all as needed, and those of the free β as kept."""
    missing = False
    for k in chosen:
        missing |= rows.slots[own.item[k]] < 0
    for k in range(len(own.beta) if missing else 0):
        if own.lower[k] < own.beta[k] < own.upper[k]:
            rows.wanted[own.item[k]] = max(rows.wanted[own.item[k]], _KEPT)
    for k in chosen[: len(chosen) if missing else 0]:
        rows.wanted[own.item[k]] = _NEEDED
    return missing


@jit(is_internal=True)
def _gram_of(rows: _Rows, own: Variables, chosen: Ints) -> Floats:
    """The Hessian of the dual in the chosen variables, negated, and padded with columns of 0."""
    count, items = len(chosen), np.empty(len(chosen), np.int64)
    for a in range(count):
        items[a] = own.item[chosen[a]]
    gram = np.empty((count, -(-count // _VECTOR) * _VECTOR))
    for a in range(count):
        gather_row(rows.values, rows.slots[items[a]], items, gram, a)
        for k in range(count, gram.shape[1]):
            gram[a, k] = 0.0
        gram[a, a] += own.ridge[chosen[a]] if len(own.ridge) else 0.0
    return gram


@jit(inline="always")
def _solve_working_set(
    gram: Floats, table: Floats, split: int, tolerance: float, exact: float, polish: int, budget: float
) -> tuple[int, int, float]:
    """Pair steps to `tolerance`, then second-order steps to `exact` if fewer than `polish` are free.

    Pair steps also give way once they have cost what second-order steps would.
    Returns the steps, their outcome and the nanoseconds spent.
    """
    (count, width), in_order = gram.shape, np.empty(0, np.int64)
    end = split if split < count else width  # of the first group, which takes the padding if it is alone
    each, steps, outcome, free, stalled = 45.0 + 0.35 * width, 0, PAUSED, 0, False
    while outcome == PAUSED and steps * each < budget and not stalled:
        relaxation = OVER_RELAXATION if steps > 2 * count + 50 else 1.0  # it slows an easy problem down
        taken, outcome, free = pair_steps(gram, in_order, table, end, tolerance, max(count, 50), relaxation)
        steps += taken
        is_dearer = steps * each >= 2000 + 0.6 * free**3
        stalled = outcome == PAUSED and free <= _MAX_SECOND_ORDER and is_dearer
    spent = 0.5 * count * width + steps * each
    if stalled or (outcome == SOLVED and free < polish):
        # Steps beyond some dozens for each variable only chase rounding.
        most = free**3 + min(4 * budget, 30 * (count + 8) * (3.0 * free * free + 10 * count + 200))
        taken, outcome = active_steps(gram, table, new_basis(table, count, split), exact, most)
        steps, spent = steps + taken, spent + 0.3 * free**3 + taken * (free * free + 0.2 * free * count + 100)
    return steps, outcome, spent


@jit(inline="always")
def _round(
    rows: _Rows, own: Variables, record: np.void, tol: float, polish: int, budget: float
) -> tuple[float, bool]:
    """One round of one dual. Returns the nanoseconds spent, and whether it waits for rows."""
    beta, lower, upper, split, count = own.beta, own.lower, own.upper, record["split"], len(own.beta)

    # 1. Bring f up to date.
    used, missing, drift = _catch_up(rows, own)
    record["drift"] += drift
    spent = 500.0 + count * (10.0 + 0.4 * used)
    if missing:
        return spent, True

    # 2. Check the certificate. An f that has gathered too much rounding is first computed afresh.
    residual, sizes = _residuals(rows.lengths, own)
    form, rounding, reach = (
        (record["kind"], split, record["total"], record["given_scale"]),
        sizes[2],
        sizes[3],
    )
    found = certify(residual, beta, lower, upper, own.targets, own.ridge, form, sizes, tol, math.nan)
    b, half_width, violation, loss, dual, gap, _, f_scale, noise, largest, spare, free, holds = found
    record["intercept"], record["half_width"], record["f_scale"] = b, half_width, f_scale
    record["norm_squared"], record["loss"], record["dual"], record["reach"] = sizes[0], loss, dual, reach
    if record["drift"] > MAX_DRIFT * reach and (holds or rounding * record["drift"] >= violation * reach):
        own.applied[:], own.values[:], record["drift"] = 0.0, 0.0, 0.0
        return spent, False
    has_digits = 16 * rounding <= f_scale * (min(tol, 1 / LEAST_SIGNAL) if form[0] == NU_CLASSES else tol)
    fixes_b = not 0 < spare <= NEAR_BOUND * largest  # else it may be the middle of an interval
    if holds and has_digits and fixes_b and (largest or _has_both_classes(lower, upper)):
        record["status"] = CERTIFIED
        return spent, False
    is_slow = (
        _MAX_SECOND_ORDER < free < 2 * _MAX_WORKING_SET and record["steps"] > 10 * count + free * free // 6
    )
    is_stuck = record["rounds"] > 50 + count // 4 or not violation > noise or not math.isfinite(gap)
    if holds or is_slow or is_stuck or (form[0] == NU_CLASSES and not has_digits):
        record["status"] = GAVE_UP
        return spent, False

    # 3. Choose a working set. While it would leave out too many violators, sweep over all instead.
    for k in range(count if half_width else 0):
        residual[k] -= half_width if k < split else -half_width
    chosen, violators = _choose(rows, own, split, residual, b, free, violation + tol * f_scale)
    record["rounds"] += 1
    is_far = violators > len(chosen) and violation > 2 * _SWEPT * f_scale and record["steps"] < count
    if is_far and rows.is_whole and not len(own.ridge):
        steps = _sweep(
            rows.values, own, residual, split, _SWEPT * f_scale, min(count // 2, 1 + int(budget / count))
        )
        record["steps"] += steps
        return spent + steps * count, False
    if not len(chosen) or _asks_for_rows(rows, own, chosen):
        record["status"] = RUNNING if len(chosen) else GAVE_UP
        return spent, len(chosen) > 0

    # 4. Solve the dual in it: roughly, if the next round will disturb the answer. The gap falls with the
    #    violation, so that tells how exact the last round must be.
    last = max(min(0.9 * tol * f_scale, 0.5 * violation * tol / gap), noise / 8)
    rough = min(violation, 2 * f_scale) * (_ROUGH if violators > 8 + free // 8 else _FINE)
    is_last = len(chosen) == count or rough * _FINE < last or (free <= FEW_FREE and violators <= 8)
    gram, own_split = _gram_of(rows, own, chosen), 0 * count  # numba compiles a callee again for a literal 0
    for k in chosen:
        own_split += k < split
    excesses = _excess(beta[:split], form[2]), _excess(beta[split:], -form[2])
    table = subproblem(gram, chosen, own_split, residual, b, beta, lower, upper, excesses)
    expected = (
        EPS * rows.lengths[own.item[chosen[0]]] ** 2 * (upper[chosen[0]] - lower[chosen[0]])
    )  # noise at C
    exact = max(min(1e-3 * last, max(noise, 4 * expected)), noise / 8)
    steps, outcome, solving = _solve_working_set(
        gram, table, own_split, last if is_last else rough, exact, polish * is_last, budget
    )
    if outcome in (SOLVED, PAUSED):
        apply_changes(beta, lower, upper, chosen, table, gram[0], f_scale)
    else:
        record["status"] = GAVE_UP
    record["steps"] += steps
    return spent + solving, False


@jit()
def _take_rounds(rows: _Rows, variables: Variables, records: Records, tol: float, budget: float) -> int:
    """Work for about `budget` nanoseconds. Returns SOLVED, PAUSED, or how many duals wait for rows."""
    spent, waiting = 0.0, 0
    polish = FEW_FREE // len(records)  # many duals cannot afford to be more exact than `tol` asks
    item, targets, lower, upper, ridge, beta, applied, values = variables
    for record in records:
        if record["status"] != RUNNING:
            continue
        k = slice(record["start"], record["end"])
        own = Variables(item[k], targets[k], lower[k], upper[k], ridge[k], beta[k], applied[k], values[k])
        waits = False
        while record["status"] == RUNNING and not waits:
            if spent > budget:
                return waiting or PAUSED
            more, waits = _round(rows, own, record, tol, polish, 2 * budget)
            spent, waiting = spent + more, waiting + waits
    return waiting or SOLVED


def take_rounds(
    cache: RowCache, lengths: Floats, variables: Variables, records: Records, tol: float
) -> Sliced[None]:
    """Change `variables` and `records` until no dual is running. `lengths` are the ‖φ‖ of the items."""
    rows = _Rows(cache.values, cache.slots, np.zeros(len(lengths), np.int64), lengths, cache.is_whole)
    while (outcome := _take_rounds(rows, variables, records, float(tol), 2 * SLICE / slowdown())) != SOLVED:
        yield
        if outcome != PAUSED:
            yield from cache.fetch((rows.wanted == _NEEDED).nonzero()[0], rows.wanted)
            rows.wanted.fill(0)


def cache_for(operator: KernelOperator, needs_most_rows: bool) -> Sliced[RowCache]:
    """The whole matrix is symmetric, so it costs half as much as all its rows one block after another."""
    count = len(operator.items)
    if count * count <= MAX_VALUES and (
        needs_most_rows or count * count * operator.ns_per_value <= _SMALL_MATRIX
    ):
        return RowCache((yield from operator.iter_matrix()))
    return RowCache(np.empty((min(count, MAX_VALUES // count), count)), operator.rows, operator.ns_per_value)


@jit()
def kernel_sums(
    matrix: Floats, slots: Ints, item: Ints, beta: Floats, starts: Ints, columns: Ints, ranges: Ints
) -> Floats:
    """Σ βK of each of p duals at some items, one dual after another. The rows of its β ≠ 0 must be held.

    The variables of dual k are starts[k]:starts[k + 1], and its items columns[ranges[0, k]:ranges[1, k]].
    """
    size = 0
    for k in range(len(starts) - 1):
        size += ranges[1, k] - ranges[0, k]
    sums, used, weights, first = np.zeros(size), np.empty(len(beta), np.int64), np.empty(len(beta)), 0
    for k in range(len(starts) - 1):
        count, wanted = 0, columns[ranges[0, k] : ranges[1, k]]
        for a in range(starts[k], starts[k + 1]):
            used[count], weights[count] = slots[item[a]], beta[a]
            count += beta[a] != 0
        if len(wanted):
            _add_columns(matrix, used[:count], weights[:count], wanted, sums[first : first + len(wanted)])
        first += len(wanted)
    return sums


def hand_over(
    dual: Dual, operator: KernelOperator, tol: float, beta: Floats, values: Floats | None, record: np.void
) -> Sliced[Decomposition]:
    """The solver of one dual whose rounds have ended. It has ended too, unless they gave up."""
    is_certified, coefficients = record["status"] == CERTIFIED, dual.coefficients(beta)
    has_all_items = dual.is_one_to_one or np.bincount(dual.item, minlength=dual.items).all()
    if is_certified and values is not None and has_all_items and isinstance(operator, ImplicitOperator):
        at_items = np.empty(dual.items)
        at_items[dual.item] = values
        model = operator.make_model(coefficients, at_items, float(record["drift"]))
    else:
        model = yield from operator.model(coefficients, 0.0)
    iterate = assess(dual, beta, model, tol)
    solver = Decomposition(dual, operator, tol, iterate, near_optimum=True, warm_started=True)
    solver.steps, solver.ill_conditioned = int(record["steps"]), not is_certified
    return solver
