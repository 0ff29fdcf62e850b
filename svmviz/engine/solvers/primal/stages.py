"""What the exact methods have in common: each is a generator of the models that it passes through."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.primal.problem import PrimalPoint, Problem
from svmviz.engine.solvers.run import Step
from svmviz.errors import InputError

_SLICE_WORK = 10_000_000


@dataclass(frozen=True, eq=False)
class Stage:
    model: PrimalPoint
    sentence: str
    slopes: Floats | None = None  # an estimate of f − y at the optimum, besides the model's own
    features: tuple[int, ...] = ()  # whose names fill the sentence's braces


@dataclass(frozen=True)
class ExactStep(Step):
    template: str
    features: tuple[int, ...]

    def about(self, names: Sequence[str]) -> str:
        """The sentence, with other names for the features."""
        return self.template.format(*(names[feature] for feature in self.features))


Stages = Generator[Stage | None, None, None]  # None is a pause within a step


def finite(values: Floats) -> Floats:
    """The values, unless they have overflowed."""
    if not np.isfinite(values).all():
        raise InputError("The square loss overflows here. Lower C, or scale the points and targets down.")
    return values


def triangle_of(matrix: Floats) -> Floats:
    """R of the QR factorisation."""
    return finite(np.asarray(np.linalg.qr(matrix, mode="r")))


def least_squares(problem: Problem) -> Sliced[Floats]:
    """[A t], reduced by QR to at most a square, with ½‖Aw − t‖² the loss term at the best intercept."""
    features = problem.features
    assert features is not None
    width = features.shape[1] + 1
    system, rows = np.empty((0, width)), max(width, min(_SLICE_WORK // width**2, 50_000))
    for first in range(0, len(problem.present), rows):
        block = problem.present[first : first + rows]
        more = np.column_stack([features[block], problem.targets[block]]) * np.sqrt(
            problem.upper[block, None]
        )
        system = triangle_of(np.vstack([system, more]))
        yield
    return system
