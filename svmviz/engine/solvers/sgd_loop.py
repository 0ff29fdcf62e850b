"""The compiled inner loop of stochastic gradient descent."""

import math

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.problems.losses import HINGE, L2, LOGISTIC, SQUARE
from svmviz.engine.runtime.jit import jit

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


@jit()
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


@jit()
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
    params, state = all_params[0], states[0]
    count, width = len(order), len(vector)
    scale, intercept, step = state["scale"], state["intercept"], state["step"]
    epoch, position = step // count, step % count
    paired = params["paired"]
    while step < until:
        example = examples[order[position]]
        first, second = slots[example["first"]], slots[example["second"]]
        score = 0.0
        if not params["explicit"]:
            score = vector[example["first"]] - paired * vector[example["second"]]
        elif paired:
            for k in range(width):
                score += vector[k] * (rows[first, k] - rows[second, k])
        else:
            for k in range(width):
                score += vector[k] * rows[first, k]
        score = scale * score + intercept
        g = slope(params["loss"], score, example["target"], params["epsilon"])
        eta = params["step_size"] * rate(params["schedule"], step, params["steps"], count)
        change, shrink = -eta * example["weight"] * g, eta * params["strength"]
        # Where kernel rows cancel, the coefficients can overflow while f shows nothing of it.
        overflows = params["penalty"] == L2 and abs(scale * (1 - shrink)) > 1e30
        if overflows or not abs(score) + abs(change) * params["longest"] + shrink < params["limit"]:
            state["diverged"] = 1
            break

        if params["penalty"] == L2:
            scale *= 1 - shrink
            if abs(scale) <= 1e-30:
                for k in range(width):
                    vector[k] *= scale
                for k in range(count):
                    examples[k]["coefficient"] *= scale
                scale = 1.0
        if change != 0:
            amount = change / scale
            example["coefficient"] += amount
            intercept += change * params["intercept_rate"]
            if paired:
                for k in range(width):
                    vector[k] += amount * (rows[first, k] - rows[second, k])
            else:
                for k in range(width):
                    vector[k] += amount * rows[first, k]
        if params["penalty"] != L2:
            # Soft thresholding with a cumulative penalty (Tsuruoka et al., 2009). Without that,
            # each example would move the weight off 0 again. `signs` holds the subgradient of each |wₖ|.
            carried = shrink / 2 * _L1_CARRY * step
            threshold = carried + shrink / 2
            inverse = 1 / max(threshold, 1e-300)
            for k in range(width):
                unpenalised = vector[k] + carried * signs[k]
                penalty = min(max(unpenalised, -threshold), threshold)
                vector[k], signs[k] = unpenalised - penalty, penalty * inverse

        example["mean_slope"] += (g - example["mean_slope"]) * (_SLOPE_WINDOW / (epoch + _SLOPE_WINDOW))
        step, position = step + 1, position + 1
        if step == until:
            state["example"], state["score"], state["slope"], state["rate"] = example["index"], score, g, eta
        if position == count:
            epoch, position = epoch + 1, 0
            shuffle(order, params["seed"], epoch)
    state["scale"], state["intercept"], state["step"] = scale, intercept, step
