"""What each kind of step reports of itself. Importing this module does not import numba."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svmviz.engine.solvers.run import Step

if TYPE_CHECKING:
    from svmviz.engine.solvers.dual.certificate import Iterate
    from svmviz.engine.solvers.dual.decomposition import Decomposition

Pair = tuple[float, float]


@dataclass(frozen=True)
class PairStep(Step):
    """Two α moved along the line signs[0]·α₀ + signs[1]·α₁ = constant, inside the box [0, upper]².

    In regression a sign is +1 for the α that pulls f up to a point above the tube, and −1 for one below it.
    """

    signs: Pair
    uppers: Pair  # infinite with a hard margin
    before: Pair
    unclipped: Pair | None  # the best point of the whole line; None where the dual rises along it for ever
    after: Pair


@dataclass(frozen=True)
class SingleStep(Step):
    """One α moved within [0, upper], as in ranking."""

    upper: float
    before: float
    unclipped: float | None
    after: float


@dataclass(frozen=True)
class NewtonStep(Step):
    """Every α moved at once, and stayed strictly inside its bounds."""

    length: float  # the share of the full Newton step that was taken
    barrier: float  # μ afterwards: the mean product of a distance to a bound and its multiplier


@dataclass(frozen=True)
class ActiveSetStep(Step):
    """The dual was solved exactly in a working set. `examples` are those whose α changed."""


def active_set_step(solver: "Decomposition", before: "Iterate") -> ActiveSetStep:
    changed = np.unique(solver.dual.example[solver.iterate.beta != before.beta])
    size = len(solver.working_set)
    if solver.status == "not_separable":
        outcome = "It found a direction in which the dual rises for ever, so there is no hard margin."
    else:
        outcome = (
            f"It changed {len(changed):,} of them, and the worst KKT violation went from "
            f"{before.violation:.3g} to {solver.iterate.violation:.3g}."
        )
    sentence = (
        f"A second-order step, which is quicker from here: it uses the dual's curvature to solve for "
        f"{size:,} α together, and puts the free ones exactly on their margins. {outcome}"
    )
    return ActiveSetStep(tuple(changed.tolist()), sentence)
