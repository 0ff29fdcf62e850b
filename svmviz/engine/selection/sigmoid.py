"""From values of f to probabilities: Platt's sigmoid for two classes, and pairwise coupling for more."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, logistic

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


def fit_sigmoid(decision: Floats, is_positive: Bools) -> Sigmoid:
    """Maximise the likelihood of Platt's smoothed targets, by Newton's method with backtracking."""
    positives, negatives = np.count_nonzero(is_positive), np.count_nonzero(~is_positive)
    targets = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    middle, spread = float(decision.mean()), float(np.ptp(decision))
    if spread <= 1e-12 * abs(middle):  # f differs by rounding at most, and tells nothing
        spread = np.inf
    design = np.column_stack([(decision - middle) / spread, np.ones(len(decision))])

    def cross_entropy(parameters: Floats) -> float:
        exponents = design @ parameters
        return float((np.logaddexp(0.0, -exponents) + targets * exponents).sum())

    parameters = np.array([0.0, np.log((negatives + 1) / (positives + 1))])
    for _ in range(_MAX_STEPS):
        fitted, objective = logistic(-design @ parameters), cross_entropy(parameters)
        gradient = (targets - fitted) @ design
        hessian = (design.T * (fitted * (1 - fitted))) @ design + _DAMPING * np.eye(2)
        step = -np.linalg.solve(hessian, gradient)
        if -gradient @ step <= _CONVERGED * objective:
            parameters = parameters + step
            break
        while cross_entropy(parameters + step) > objective + 1e-4 * (gradient @ step):
            step /= 2
        parameters = parameters + step
    slope = float(parameters[0] / spread)
    return Sigmoid(slope, float(parameters[1] - slope * middle))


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
