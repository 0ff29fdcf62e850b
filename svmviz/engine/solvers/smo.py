"""Sequential minimal optimisation (SMO), as in a textbook. A stepwise run takes these steps one by one.

    maximise  Σ tᵢβᵢ − ½ ΣΣ βᵢβⱼKᵢⱼ   with  lowerᵢ ≤ βᵢ ≤ upperᵢ  and  Σβᵢ fixed

In classification tᵢ = yᵢ and βᵢ = αᵢyᵢ, so β lies in [0, C] for class +1 and in [−C, 0] for class −1. One β
cannot move alone and keep the sum fixed, but two can: βᵢ rises, and βⱼ falls by the same amount.

The gradient is the residual rᵢ = tᵢ − Σⱼ βⱼKᵢⱼ, which is also the intercept b that would put example i on its
margin. Such a pair raises the dual if rᵢ > rⱼ. So β is optimal when no variable that can rise has a larger
residual than one that can fall: these are the KKT conditions.

The method is Platt's (1998), and the choice of the pair that of Fan, Chen and Lin (2005), as in LIBSVM.
Every array has one entry for each variable.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.problems.dual import Dual

_FLAT = 1e-290  # stands in for a curvature of 0 or less
_UNBOUNDED = 1e100  # a step that would change f by this much shows that the dual has no maximum
_ROUNDING = 1e-15  # of a sum, as a share of its terms


class Move(NamedTuple):
    """What a step did. In a step of one variable, j is i."""

    i: int
    j: int
    before: tuple[float, float]  # βᵢ and βⱼ
    slope: float  # of the dual along the line, where the step began
    curvature: float


@dataclass
class Smo:
    """`beta` must meet the constraints, and `residual` be its gradient. A step changes both."""

    dual: Dual
    kernel_row: Callable[[int], Floats]  # of one variable with every variable
    diagonal: Floats  # the kernel of each variable with itself
    beta: Floats
    residual: Floats

    def step(self, tolerance: float) -> Move | None:
        """Take one step. None if the KKT conditions hold to the tolerance, or if the dual has no maximum."""
        return self.pair_step(tolerance) if self.dual.has_equality else self.single_step(tolerance)

    def pair_step(self, tolerance: float) -> Move | None:
        dual, beta, residual = self.dual, self.beta, self.residual
        rising = np.where(beta < dual.upper, residual, -math.inf)
        falling = np.where(beta > dual.lower, residual, math.inf)

        # 1. Stop if no pair breaks the KKT conditions. A ν-SVM has two groups of variables, each with its
        #    own sum, and takes the pair from the group that breaks them most. Other models have one group.
        violations = [rising[group].max() - falling[group].min() for group in dual.groups]
        if not max(violations) > tolerance:
            return None
        group = dual.groups[violations.index(max(violations))]

        # 2. Choose i, the variable with the largest residual among those that can rise.
        i = group.start + int(rising[group].argmax())

        # 3. Along the line of each pair (i, j), the dual is a parabola, whose peak is slope² / (2·curvature)
        #    higher. Choose the j that gains most, among those that can fall.
        row_i = self.kernel_row(i)
        slopes = residual[i] - falling
        curvatures = self.diagonal[i] + self.diagonal - 2 * row_i
        gains = np.where(slopes > tolerance / 100, slopes**2 / np.maximum(curvatures, _FLAT), -1.0)
        j = group.start + int(gains[group].argmax())

        # 4. Step to the peak. Where the parabola is flat or opens upwards, it has none.
        step = slopes[j] / curvatures[j] if curvatures[j] > 0 else math.inf

        # 5. Clip the step, so that both variables stay within their bounds.
        step = min(step, dual.upper[i] - beta[i], beta[j] - dual.lower[j])
        if not step * (abs(self.diagonal[i]) + abs(self.diagonal[j]) + abs(row_i[j])) < _UNBOUNDED:
            return None

        # 6. Update the pair and every residual.
        move = Move(i, j, (beta[i], beta[j]), slopes[j], curvatures[j])
        self._move(i, step)
        self._move(j, -step)
        residual -= step * (row_i - self.kernel_row(j))
        return move

    def single_step(self, tolerance: float) -> Move | None:
        """Ranking has no intercept, and no sum to keep: the variable with the steepest slope moves alone."""
        dual, beta, residual = self.dual, self.beta, self.residual
        can_move = np.where(residual > 0, beta < dual.upper, beta > dual.lower)
        violations = np.abs(residual) * can_move
        i = int(violations.argmax())
        if not violations[i] > tolerance / 2:
            return None

        slope, curvature = residual[i], self.diagonal[i]
        step = slope / curvature if curvature > 0 else slope * math.inf
        step = min(max(step, dual.lower[i] - beta[i]), dual.upper[i] - beta[i])
        if not abs(step * curvature) < _UNBOUNDED:
            return None

        move = Move(i, i, (beta[i], beta[i]), slope, curvature)
        self._move(i, step)
        residual -= step * self.kernel_row(i)
        return move

    def _move(self, k: int, change: float) -> None:
        """A variable that reaches its bound but for rounding lands on it, or it would count as free."""
        bound = self.dual.upper[k] if change > 0 else self.dual.lower[k]
        moved, rounding = self.beta[k] + change, _ROUNDING * max(abs(change), abs(self.beta[k]))
        self.beta[k] = bound if abs(bound - moved) <= rounding else moved
