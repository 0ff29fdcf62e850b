"""The step size and the epochs that sgd chooses from the data."""

import math

import numpy as np

from svmviz.engine.registry import SCHEDULES
from svmviz.engine.solvers.primal.problem import GRAM_ITEMS, Problem
from svmviz.engine.solvers.primal.sgd_loop import PLAN, Records

_BLOW_UP = 1e12  # an f this many times the targets' size has diverged
_BOLDNESS = 3.0  # how far a first step moves f at a typical example, in units of the targets
_FARTHEST_MOVE = 60.0  # the same for the example that is farthest out
_MANY_FEATURES = 32  # among so many, a constant feature of the same size is too weak to move b far
_GENTLER = {"decay": 1.0, "sqrt": 0.2, "constant": 0.02}  # a schedule that ends high must start low


def _epochs(problem: Problem, typical: float) -> int:
    """As many as fit a fixed amount of work, and never too few to settle."""
    count, items = len(problem.present), len(problem.examples.items)
    if problem.features is not None:
        steps = 80_000 * int(np.clip(problem.features.shape[1] // 2, 6, 50))
        return int(np.clip(steps // count, 40 if count <= 100_000 else 10, 10_000))
    if items <= GRAM_ITEMS:
        work = 60_000_000 * int(np.clip(typical / 40, 1, 8))  # large kernel values act as a large C does
        return int(np.clip(work // (count * (items + 100)), 40, 10_000))
    return int(np.clip(400_000_000 // (count * items), 2, 40))


def _level_rate(problem: Problem, typical: float, strength: float) -> float:
    """b is the weight of a constant feature. This is its square: 1, unless φ is on quite another scale."""
    if problem.examples.pairs is not None:
        return 0.0
    width = 1 if problem.features is None else problem.features.shape[1]
    each = typical / width
    if problem.settings.penalty == "l2":
        each = max(each, min(strength, 1))  # the penalty keeps η small, and b must still move
    crowd = 10.0 if width >= _MANY_FEATURES else 1.0
    return crowd * (100.0 ** round(math.log(each, 100)) if each > 1e-100 else 1.0)


def make_plan(problem: Problem) -> Records:
    examples, settings, present = problem.examples, problem.settings, problem.present
    squares = np.abs(problem.squares)
    squares = squares[present] if examples.pairs is None else squares[examples.pairs[present]].sum(axis=1)
    weights = examples.weights[present]
    strength = 1 / (settings.C * len(present))
    level_rate = _level_rate(problem, float(squares.mean()), strength)
    # A step moves the example's own f by η·|slope|·reach. For a pair, ‖x − z‖² ≤ 2(‖x‖² + ‖z‖²).
    reach = weights * (squares + level_rate)
    longest = float(reach.max()) * (1 if examples.pairs is None else 2)
    spread = float(np.abs(problem.targets[present]).mean()) or 1.0

    # Only a slope without a bound can diverge. The others afford the bold steps that separable points need.
    bold = max(float(reach.mean()) / _BOLDNESS, longest / _FARTHEST_MOVE) / spread
    stiffness = bold if problem.loss.bounded else longest
    stiffness += strength if settings.penalty == "l2" or not stiffness else 0
    plan = np.zeros(1, PLAN)
    plan["loss"], plan["penalty"] = problem.loss.code, problem.penalty.code
    plan["schedule"], plan["seed"] = SCHEDULES.index(settings.schedule), settings.random_state
    plan["steps"] = (settings.epochs or _epochs(problem, float(squares.mean()))) * len(present)
    plan["explicit"], plan["paired"] = problem.features is not None, examples.pairs is not None
    plan["step_size"] = settings.step_size or _GENTLER[settings.schedule] / stiffness
    plan["epsilon"], plan["strength"], plan["level_rate"] = settings.epsilon, strength, level_rate
    plan["longest"] = float(squares.max()) + level_rate
    plan["limit"] = _BLOW_UP * max(1.0, float(np.abs(examples.targets[present]).max()))
    return plan
