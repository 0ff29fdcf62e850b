"""What each kind of step reports of itself: numbers only, which a view turns into a sentence or a picture."""

from dataclasses import dataclass
from typing import Literal

Pair = tuple[float, float]

# How the second α of a pair was chosen: as in LIBSVM, or by the first, second or third of Platt's rules.
Partner = Literal["largest_gain", "largest_error", "any_free", "any"]

REPORTED_ENTRIES = 5  # of a vector


@dataclass(frozen=True)
class Step:
    examples: tuple[int, ...]  # those that the step worked on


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
    slope: float  # of the dual along the line: the difference of the two b that the examples ask for
    is_clipped: bool
    partner: Partner


@dataclass(frozen=True)
class SingleStep(Step):
    """One α moved within [0, upper], as in ranking."""

    upper: float
    before: float
    unclipped: float | None
    after: float
    slope: float
    is_clipped: bool


@dataclass(frozen=True)
class NewtonStep(Step):
    """Every α moved at once, and stayed strictly inside its bounds."""

    length: float  # the share of the full Newton step that was taken
    barrier: float  # μ afterwards: the mean product of a distance to a bound and its multiplier
    is_rounded: bool  # whether each α that was heading for a bound was then put on it


@dataclass(frozen=True)
class ActiveSetStep(Step):
    """The dual was solved exactly in a working set. `examples` are those whose α changed."""

    size: int  # of the working set
    violations: Pair  # the worst KKT violation, before and after


@dataclass(frozen=True)
class SgdStep(Step):
    """A vector holds its first REPORTED_ENTRIES, and is None where the features are not explicit."""

    epoch: int  # from 1
    score: float  # f of the example before the step; for a pair, the difference of the two
    loss: float
    gradient: float  # ∂loss/∂f
    eta: float
    shrinkage: float  # λ/N
    intercept_rate: float  # the factor on η in the step of b; 0 where there is no b
    is_centred: bool  # whether the features are measured from their mean
    features: tuple[float, ...] | None
    w_before: tuple[float, ...] | None
    w_after: tuple[float, ...] | None
    intercepts: Pair  # before and after


@dataclass(frozen=True)
class RidgeStep(Step):
    is_direct: bool  # one linear system was solved; otherwise it is a conjugate gradient step


@dataclass(frozen=True)
class LassoStep(Step):
    entered: int | None  # the feature that got a weight
    slope: float  # of the loss along that feature
    dropped: int | None  # the feature whose weight reached 0
