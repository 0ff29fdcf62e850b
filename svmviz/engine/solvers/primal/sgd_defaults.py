"""The step size and the epochs that sgd chooses from the data."""

import math

import numpy as np

from svmviz.engine.solvers.primal.problem import GRAM_ITEMS, Problem
from svmviz.engine.solvers.primal.sgd_loop import PARAMETERS, Records
from svmviz.engine.training.parameters import SCHEDULES

_DIVERGED = 1e12  # an f this many times the targets' size has diverged
_TYPICAL_MOVE = 3.0  # how far a first step moves f at a typical example, in units of the targets
_FARTHEST_MOVE = 60.0  # the same for the example that is farthest out
_MANY_FEATURES = 32  # among so many, a constant feature of the same size is too weak to move b far
_START_FACTOR = {"decay": 1.0, "sqrt": 0.2, "constant": 0.02}  # a schedule that decays less starts lower


def _epochs(problem: Problem, typical: float) -> int:
    """As many as fit a fixed amount of work, and never too few to converge."""
    count, items = len(problem.present), len(problem.examples.items)
    if problem.features is not None:
        steps = 80_000 * int(np.clip(problem.features.shape[1] // 2, 6, 50))
        return int(np.clip(steps // count, 40 if count <= 100_000 else 10, 10_000))
    if items <= GRAM_ITEMS:
        work = 60_000_000 * int(np.clip(typical / 40, 1, 8))  # large kernel values act as a large C does
        return int(np.clip(work // (count * (items + 100)), 40, 10_000))
    return int(np.clip(400_000_000 // (count * items), 2, 40))


def _intercept_rate(problem: Problem, typical: float, strength: float) -> float:
    """b is the weight of a constant feature. This is its square: 1, unless φ is on quite another scale."""
    if problem.examples.pairs is not None:
        return 0.0
    width = 1 if problem.features is None else problem.features.shape[1]
    each = typical / width
    if problem.settings.penalty == "l2":
        each = max(each, min(strength, 1))  # the penalty keeps η small, and b must still move
    boost = 10.0 if width >= _MANY_FEATURES else 1.0
    return boost * (100.0 ** round(math.log(each, 100)) if each > 1e-100 else 1.0)


def sgd_parameters(problem: Problem) -> Records:
    examples, settings, present = problem.examples, problem.settings, problem.present
    squares = np.abs(problem.squares)
    squares = squares[present] if examples.pairs is None else squares[examples.pairs[present]].sum(axis=1)
    weights = examples.weights[present]
    strength = 1 / (settings.C * len(present))
    intercept_rate = _intercept_rate(problem, float(squares.mean()), strength)
    # A step moves the example's own f by η·|slope|·reach. For a pair, ‖x − z‖² ≤ 2(‖x‖² + ‖z‖²).
    sensitivity = weights * (squares + intercept_rate)
    longest = float(sensitivity.max()) * (1 if examples.pairs is None else 2)
    spread = float(np.abs(problem.targets[present]).mean()) or 1.0

    # Only a slope without a bound can diverge. The others allow the long steps that separable points need.
    relaxed = max(float(sensitivity.mean()) / _TYPICAL_MOVE, longest / _FARTHEST_MOVE) / spread
    lipschitz = relaxed if problem.loss.bounded else longest
    lipschitz += strength if settings.penalty == "l2" or not lipschitz else 0
    params = np.zeros(1, PARAMETERS)
    params["loss"], params["penalty"] = problem.loss.code, problem.penalty.code
    params["schedule"], params["seed"] = SCHEDULES.index(settings.schedule), settings.random_state
    params["steps"] = (settings.epochs or _epochs(problem, float(squares.mean()))) * len(present)
    params["explicit"], params["paired"] = problem.features is not None, examples.pairs is not None
    params["step_size"] = settings.step_size or _START_FACTOR[settings.schedule] / lipschitz
    params["epsilon"], params["strength"] = settings.epsilon, strength
    params["intercept_rate"] = intercept_rate
    params["longest"] = float(squares.max()) + intercept_rate
    params["limit"] = _DIVERGED * max(1.0, float(np.abs(examples.targets[present]).max()))
    return params
