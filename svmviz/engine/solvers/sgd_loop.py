"""The compiled inner loop of stochastic gradient descent."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.problems.losses import HINGE, L2, LOGISTIC, SQUARE
from svmviz.engine.runtime.jit import jit, plain_version_of
from svmviz.engine.solvers.loop_helpers import add_multiple, dot

DECAY, SQRT, CONSTANT = range(3)
SCHEDULES = {"decay": DECAY, "sqrt": SQRT, "constant": CONSTANT}

# What stays the same through a run.
PARAMETERS = np.dtype(
    [(name, np.int64) for name in ("loss", "penalty", "schedule", "steps", "seed", "explicit", "paired")]
    + [
        (name, np.float64)
        for name in ("epsilon", "step_size", "strength", "intercept_rate", "limit", "longest")
    ]
)
# What changes. The vector and the coefficients are kept divided by `scale`, so that L2 shrinks them for free.
STATE = np.dtype(
    [(name, np.int64) for name in ("step", "diverged", "example")]
    + [(name, np.float64) for name in ("scale", "intercept", "score", "slope", "rate")]
)
# One for each present example. `first` is its item, or the better of its pair.
EXAMPLE = np.dtype(
    [(name, np.int64) for name in ("index", "first", "second")]
    + [(name, np.float64) for name in ("target", "weight", "coefficient", "mean_slope")]
)

Records = NDArray[np.void]

_L1_CARRY = 0.05  # the share of the steps so far over which unused L1 penalty is carried
_SLOPE_WINDOW = 8.0  # mean slopes rest on about the last 1/8 of the epochs
_FEW_FEATURES = 12  # up to so many, a loop over a list is quicker than numpy


@jit(is_internal=True)
def slope(loss: int, f: float, y: float, epsilon: float) -> float:
    """∂loss/∂f."""
    if loss == HINGE:
        return -y if y * f < 1 else 0.0
    if loss == LOGISTIC:
        return -y / (1 + math.exp(y * f))
    if loss == SQUARE:
        return f - y
    return math.copysign(1.0, f - y) if abs(f - y) > epsilon else 0.0


@jit()
def slopes(loss: int, scores: Floats, targets: Floats, epsilon: float) -> None:
    """Replace each score by its slope."""
    for k in range(len(scores)):
        scores[k] = slope(loss, scores[k], targets[k], epsilon)


@jit(is_internal=True)
def rate(schedule: int, step: int, steps: int, per_epoch: int) -> float:
    """η as a share of the step size."""
    if schedule == DECAY:
        left = 1 - step / steps
        return (left * left) * (left * left)
    return 1 / math.sqrt(1 + step / per_epoch) if schedule == SQRT else 1.0


@jit()
def shuffle(order: Ints, seed: int, epoch: int) -> None:
    """Fisher–Yates on SplitMix64, which needs no state but the seed and the epoch."""
    counter = (np.uint64(seed) << np.uint64(32)) + np.uint64(epoch)
    for last in range(len(order) - 1, 0, -1):
        counter += np.uint64(0x9E3779B97F4A7C15)
        bits = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        other = ((bits >> np.uint64(32)) * np.uint64(last + 1)) >> np.uint64(32)
        order[last], order[other] = order[other], order[last]


@plain_version_of(shuffle)
def _plain_shuffle(order: Ints, seed: int, epoch: int) -> None:
    """The same order, with all the random numbers drawn at once."""
    draws = np.arange(1, len(order), dtype=np.uint64)
    bits = draws * 0x9E3779B97F4A7C15 + ((int(seed) << 32) + int(epoch))
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    others = ((bits >> 32) * (draws[::-1] + 1)) >> 32
    for last, other in zip(range(len(order) - 1, 0, -1), others.tolist(), strict=True):
        order[last], order[other] = order[other], order[last]


@jit(inline="always")
def _soft_threshold(vector: Floats, signs: Floats, carried: float, threshold: float) -> None:
    """Soft thresholding with a cumulative penalty (Tsuruoka et al., 2009).

    Without that, each example would move a weight off 0 again. `signs` holds the subgradient of each |wₖ|.
    """
    inverse = 1 / max(threshold, 1e-300)
    for k in range(len(vector)):
        unpenalised = vector[k] + carried * signs[k]
        penalty = threshold if unpenalised > threshold else max(unpenalised, -threshold)
        vector[k], signs[k] = unpenalised - penalty, penalty * inverse


@jit()
def sgd_steps(
    all_params: Records,
    states: Records,
    examples: Records,
    order: Ints,
    rows: Floats,
    slots: Ints,
    vector: Floats,
    signs: Floats,
    until: int,
) -> None:
    """Step until the count is `until`, or until a step would take f past the limit of divergence.

    With explicit features `vector` is w and `rows` holds φ; else it is f − b at each item and `rows` holds
    kernel values. Either way a step adds a multiple of the item's row, rows[slots[item]], to it.
    """
    _steps(all_params[0], states[0], examples, order, rows, slots, vector, signs, until)


@jit(is_internal=True)
def _steps(
    params: Any,
    state: Any,
    examples: Any,
    order: Ints,
    rows: Floats,
    slots: Ints,
    vector: Floats,
    signs: Floats,
    until: int,
) -> None:
    loss, epsilon, schedule, steps = params["loss"], params["epsilon"], params["schedule"], params["steps"]
    is_l2, paired, count = params["penalty"] == L2, params["paired"], len(order)
    firsts, seconds, targets, weights = (
        examples["first"],
        examples["second"],
        examples["target"],
        examples["weight"],
    )
    coefficients, mean_slopes = examples["coefficient"], examples["mean_slope"]
    scale, intercept, step = state["scale"], state["intercept"], state["step"]
    epoch, position = step // count, step % count
    while step < until:
        j = order[position]
        first, second = firsts[j], seconds[j]
        if params["explicit"]:
            score = dot(vector, rows[slots[first]])
            score -= dot(vector, rows[slots[second]]) if paired else 0.0
        else:
            score = float(vector[first] - vector[second] if paired else vector[first])
        score = scale * score + intercept
        g = float(slope(loss, score, targets[j], epsilon))
        eta = params["step_size"] * float(rate(schedule, step, steps, count))
        change, shrink = -eta * weights[j] * g, eta * params["strength"]
        # Where kernel rows cancel, the coefficients can overflow while f shows nothing of it.
        overflows = is_l2 and abs(scale * (1 - shrink)) > 1e30
        if overflows or not abs(score) + abs(change) * params["longest"] + shrink < params["limit"]:
            state["diverged"] = 1
            break

        if is_l2:
            scale *= 1 - shrink
            if abs(scale) <= 1e-30:
                for k in range(len(vector)):
                    vector[k] *= scale
                for k in range(count):
                    coefficients[k] *= scale
                scale = 1.0
        if change != 0:
            amount = change / scale
            coefficients[j] += amount
            intercept += change * params["intercept_rate"]
            add_multiple(vector, amount, rows[slots[first]])
            if paired:
                add_multiple(vector, -amount, rows[slots[second]])
        if not is_l2:
            carried = shrink / 2 * _L1_CARRY * step
            _soft_threshold(vector, signs, carried, carried + shrink / 2)

        mean_slopes[j] += (g - mean_slopes[j]) * (_SLOPE_WINDOW / (epoch + _SLOPE_WINDOW))
        step, position = step + 1, position + 1
        if step == until:
            state["example"], state["score"], state["slope"], state["rate"] = (
                examples["index"][j],
                score,
                g,
                eta,
            )
        if position == count:
            epoch, position = epoch + 1, 0
            shuffle(order, params["seed"], epoch)
    state["scale"], state["intercept"], state["step"] = scale, intercept, step


# Without numba the same loop runs on lists and dictionaries, which Python reads several times faster than
# arrays. A long vector stays an array, so that numpy does the work along it.


@plain_version_of(_soft_threshold)
def _plain_soft_threshold(vector: Any, signs: Any, carried: float, threshold: float) -> None:
    if type(vector) is list:
        _soft_threshold.__wrapped__(vector, signs, carried, threshold)  # type: ignore[attr-defined]
    else:
        vector += carried * signs
        penalties = np.minimum(np.maximum(vector, -threshold), threshold)
        vector -= penalties
        np.multiply(penalties, 1 / max(threshold, 1e-300), out=signs)


@plain_version_of(sgd_steps)
def _plain_sgd_steps(all_params: Records, states: Records, examples: Records, *others: Any) -> None:
    *arrays, until = others
    order, _, _, vector, signs = arrays
    params, state = (
        dict(zip(each.dtype.names or (), each[0].item(), strict=True)) for each in (all_params, states)
    )
    loop: Any = _steps
    if until - state["step"] < len(order) / 8:  # too few steps to repay the copies
        loop.plain(all_params[0], states[0], examples, *others)
        return
    columns = {name: examples[name].tolist() for name in EXAMPLE.names or ()}
    lists = [
        each.tolist() if each.dtype != float or len(vector) <= _FEW_FEATURES else each for each in arrays
    ]
    loop.plain(params, state, columns, *lists, int(until))
    states[0], order[:], vector[:], signs[:] = tuple(state.values()), lists[0], lists[3], lists[4]
    examples["coefficient"], examples["mean_slope"] = columns["coefficient"], columns["mean_slope"]
