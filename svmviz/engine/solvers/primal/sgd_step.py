"""One step of sgd, in numbers and in words."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.solvers.primal.problem import PrimalPoint, Problem
from svmviz.engine.solvers.primal.sgd_loop import Records
from svmviz.engine.solvers.run import Step

_SHOWN = 4  # entries of a vector


@dataclass(frozen=True)
class SgdStep(Step):
    epoch: int  # from 1
    score: float  # f of the example before the step; for a pair, the difference of the two
    loss: float
    gradient: float  # ∂loss/∂f
    eta: float
    rule: str  # the update in symbols
    filled: str  # the same with the numbers, a line for w and one for b


def _number(value: float) -> str:
    return f"{value + 0.0:.4g}".replace("-", "−")


def _factor(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)


def _vector(values: Floats) -> str:
    return f"({', '.join([*map(_number, values[:_SHOWN]), *['…'] * (len(values) > _SHOWN)])})"


def _feature(problem: Problem, example: int) -> tuple[str, str]:
    """The example's φ as a symbol, and as numbers where it is explicit."""
    pairs, rows = problem.examples.pairs, problem.features
    x, z = ("x", "z") if rows is not None and problem.polynomial is None else ("φ(x)", "φ(z)")
    symbol = f"({x} − {z})" if pairs is not None else f"({x} − mean)" if problem.centre.any() else x
    if rows is None:
        return symbol, symbol
    return symbol, _vector(
        rows[example] if pairs is None else rows[pairs[example, 0]] - rows[pairs[example, 1]]
    )


def describe_step(
    problem: Problem, params: Records, state: Records, before: PrimalPoint, after: PrimalPoint
) -> SgdStep:
    example = int(state["example"][0])
    score, g, eta = (float(state[name][0]) for name in ("score", "slope", "rate"))
    strength, intercept_rate = float(params["strength"][0]), float(params["intercept_rate"][0])
    target, weight = problem.examples.targets[example], problem.examples.weights[example]
    loss = float(problem.loss.value(np.array(score), np.array(target), problem.settings.epsilon))
    symbol, feature = _feature(problem, example)
    slope, slope_value = "∂loss/∂f", _factor(g)
    if weight != 1:
        slope, slope_value = f"weight·{slope}", f"{_number(weight)}·{slope_value}"

    old = "w" if before.w is None else _vector(before.w)
    new = "" if after.w is None else f" = {_vector(after.w)}"
    if problem.settings.penalty == "l2":
        rule = [f"w ← w − η·((λ/N)·2w + {slope}·{symbol})"]
        filled = [
            f"w ← {old} − {_number(eta)}·({_number(strength / 2)}·2·{old} + {slope_value}·{feature}){new}"
        ]
    else:
        rule = [f"w ← shrink(w − η·{slope}·{symbol}, η·λ/N)"]
        moved = f"{old} − {_number(eta)}·{slope_value}·{feature}"
        filled = [f"w ← shrink({moved}, {_number(eta * strength / 2)}){new}"]
    if intercept_rate:
        name = "f(mean)" if problem.centre.any() else "b"
        factor = "" if intercept_rate == 1 else f"{_number(intercept_rate)}·"
        rule.append(f"{name} ← {name} − {factor}η·{slope}")
        change = f"{factor}{_number(eta)}·{slope_value}"
        filled.append(f"{name} ← {_number(before.intercept)} − {change} = {_number(after.intercept)}")

    seen = f"The sampled point has y = {_number(target)} and f = {_number(score)}"
    if problem.examples.pairs is not None:
        seen = f"The sampled pair has f(x) − f(z) = {_number(score)}"
    effect = f"f moves {'up' if g < 0 else 'down'} there" if g else "only the penalty acts"
    sentence = f"{seen}, so its loss is {_number(loss)} and ∂loss/∂f = {_number(g)}: {effect}."
    if problem.settings.penalty == "l1":
        sentence += (
            " Shrinking stops each weight at 0, and what a weight did not need is saved for later steps."
        )
    epoch = (int(state["step"][0]) - 1) // len(problem.present) + 1
    return SgdStep((example,), sentence, epoch, score, loss, g, eta, "\n".join(rule), "\n".join(filled))
