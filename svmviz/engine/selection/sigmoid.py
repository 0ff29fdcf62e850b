"""From values of f to probabilities: Platt's sigmoid for two classes, and pairwise coupling for more."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, logistic
from svmviz.engine.runtime.jit import jit

_MAX_STEPS = 100
_DAMPING = 1e-12  # keeps the Hessian invertible when every f is the same
_CONVERGED = 1e-14  # the Newton decrement, as a share of the objective
_SMALLEST_PAIRWISE = 1e-7  # LIBSVM's bound, which keeps the coupling's system regular


@dataclass(frozen=True)
class Sigmoid:
    """P(+1) = 1/(1 + exp(A·f + B))."""

    A: float
    B: float

    def __call__(self, decision: Floats) -> Floats:
        return logistic(-(self.A * decision + self.B))

    def decision_at(self, probability: float) -> float:
        """The f that has this probability. A must not be 0."""
        return float((np.log(1 / probability - 1) - self.B) / self.A)


LOGISTIC = Sigmoid(-1.0, 0.0)  # the probability that the logistic loss itself is the likelihood of


@jit(is_internal=True)
def _cross_entropy(
    values: Floats, targets: Floats, slope: float, offset: float
) -> tuple[float, float, float, float, float, float]:
    """The objective, its gradient in (slope, offset), and the three entries of its Hessian."""
    total = by_slope = by_offset = twice_by_slope = by_both = twice_by_offset = 0.0
    for index in range(len(values)):
        value, exponent = values[index], slope * values[index] + offset
        small = math.exp(-abs(exponent))
        fitted = (small if exponent > 0 else 1.0) / (1 + small)
        residual, curvature = targets[index] - fitted, small / (1 + small) ** 2
        total += math.log1p(small) + max(-exponent, 0.0) + targets[index] * exponent
        by_slope += residual * value
        by_offset += residual
        twice_by_slope += curvature * value * value
        by_both += curvature * value
        twice_by_offset += curvature
    return total, by_slope, by_offset, twice_by_slope + _DAMPING, by_both, twice_by_offset + _DAMPING


@jit()
def _newton(decision: Floats, is_positive: Bools) -> tuple[float, float]:
    count, positives, middle, lowest, highest = len(decision), 0, 0.0, math.inf, -math.inf
    for index in range(count):
        positives += int(is_positive[index])
        middle += decision[index] / count
        lowest, highest = min(lowest, decision[index]), max(highest, decision[index])
    negatives, spread = count - positives, highest - lowest
    if spread <= 1e-12 * abs(middle):  # f differs by rounding at most, and tells nothing
        spread = math.inf
    values, targets = np.empty(count), np.empty(count)
    for index in range(count):
        values[index] = (decision[index] - middle) / spread
        targets[index] = (positives + 1) / (positives + 2) if is_positive[index] else 1 / (negatives + 2)

    slope, offset = 0.0, math.log((negatives + 1) / (positives + 1))
    state = _cross_entropy(values, targets, slope, offset)
    for _ in range(_MAX_STEPS):
        objective, g1, g2, h11, h12, h22 = state
        determinant = h11 * h22 - h12 * h12
        slope_step, offset_step = (h12 * g2 - h22 * g1) / determinant, (h12 * g1 - h11 * g2) / determinant
        decrement, length = -(g1 * slope_step + g2 * offset_step), 1.0
        is_converged = not decrement > _CONVERGED * objective
        while not is_converged:
            state = _cross_entropy(
                values, targets, slope + length * slope_step, offset + length * offset_step
            )
            if not state[0] > objective - 1e-4 * length * decrement:
                break
            length /= 2
        slope, offset = slope + length * slope_step, offset + length * offset_step
        if is_converged:
            break
    return slope / spread, offset - slope / spread * middle


def fit_sigmoid(decision: Floats, is_positive: Bools) -> Sigmoid:
    """Maximise the likelihood of Platt's smoothed targets, given f and the class of each example.

    The method is Newton's with backtracking (Lin, Lin and Weng, 2007), on f scaled to a range of 1.
    """
    A, B = _newton(decision, is_positive)
    return Sigmoid(float(A), float(B))


def couple(pairwise: Floats, class_count: int) -> Floats:
    """Class probabilities, shaped (n, k), by the second method of Wu, Lin and Weng (2004).

    `pairwise` has a column for each pair (0, 1), (0, 2), …, with the probability of its later class. With
    rᵢⱼ = P(i | i or j), the result minimises ΣΣ (rⱼᵢpᵢ − rᵢⱼpⱼ)² under Σp = 1, which is one linear system.
    """
    first, second = np.triu_indices(class_count, 1)
    later = np.clip(pairwise, _SMALLEST_PAIRWISE, 1 - _SMALLEST_PAIRWISE)
    wins = np.zeros((len(later), class_count, class_count))
    wins[:, first, second], wins[:, second, first] = 1 - later, later
    system = np.ones((len(later), class_count + 1, class_count + 1))
    system[:, :-1, :-1] = -wins * wins.transpose(0, 2, 1)
    diagonal = np.arange(class_count)
    system[:, diagonal, diagonal] = (wins**2).sum(axis=1)
    system[:, -1, -1] = 0.0
    solved = np.linalg.solve(system, np.eye(class_count + 1)[-1])
    return np.clip(solved[:, :-1], 0.0, 1.0)
