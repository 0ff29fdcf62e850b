"""The one dual problem behind every support vector machine.

    maximise  Σ tᵢβᵢ − ½ ΣΣ βᵢβⱼKᵢⱼ   with  lowerᵢ ≤ βᵢ ≤ upperᵢ  and the equality constraints

Classification and regression have one equality constraint, Σβᵢ = 0, and ranking has none. A one-class
SVM fixes Σβᵢ above 0. A ν-SVM has two groups of variables, whose Σβᵢ are fixed at T and −T.

β is α with its sign: βᵢ = αᵢyᵢ. The gradient along βᵢ is the residual tᵢ − (f(xᵢ) − b), which is also the
intercept that would put example i on its margin.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.problems.model_type import model_type_of, nu_in_use
from svmviz.engine.settings import Settings
from svmviz.errors import InputError

_MAX_EXAMPLES = 2_090_000  # the compiled loops number the variables, two for each example at most, in 22 bits


@dataclass(frozen=True, eq=False)
class Dual:
    targets: Floats
    lower: Floats
    upper: Floats
    example: Ints  # for each variable, the example that it belongs to; regression has two for each
    item: Ints  # for each variable, its item; in ranking, the better one
    worse: Ints | None  # ranking only
    items: int  # how many there are, with those that no variable uses
    hard: bool  # whether C is infinite
    unit: float = 1.0  # the size of f that the tolerance is a share of
    offset: float = 0.0  # taken off the targets, and added back to b
    has_tube: bool = False  # whether the bounds on f are the edges of an ε-tube
    totals: tuple[float, ...] = (0.0,)  # the equality constraints: Σβ over group g must be totals[g]
    group: Ints | None = None  # for each variable, ascending; None puts them all in group 0
    start: Floats | None = None  # a β that meets all the constraints; None for β = 0
    normalised: bool = False  # whether the f that is shown is divided by the margin value ρ, as in ν-SVC
    ridge: Floats | None = None  # for each variable, what a squared loss adds to the diagonal of K

    def __len__(self) -> int:
        return len(self.targets)

    @property
    def has_equality(self) -> bool:
        """Whether there is an equality constraint, whose multiplier is the intercept of f."""
        return bool(self.totals)

    @property
    def has_groups(self) -> bool:
        """Whether there are two equality constraints. The second multiplier is then ρ or ε."""
        return len(self.totals) > 1

    @property
    def is_standard(self) -> bool:
        """Whether it is that of C-SVC or ε-SVR with a finite C: a box, Σβ = 0 and no ridge."""
        return not self.hard and self.totals == (0.0,) and self.ridge is None

    @cached_property
    def edges(self) -> Ints:
        """Where each group of variables begins, and where the last one ends."""
        if self.group is None:
            return np.array([0, len(self)])
        return np.searchsorted(self.group, np.arange(len(self.totals) + 1))

    @cached_property
    def groups(self) -> list[slice]:
        return [slice(first, end) for first, end in pairwise(self.edges.tolist())]

    @cached_property
    def sides(self) -> Floats:
        """+1 for each variable of the first group, and −1 for each of the second."""
        return np.ones(len(self)) if self.group is None else np.where(self.group, -1.0, 1.0)

    def constraint_term(self, intercept: float, half_width: float) -> float:
        """What the equality constraints add to the primal: each total times its multiplier.

        The multipliers of two groups are `intercept` ± `half_width`, which is ε in ν-SVR and −ρ in ν-SVC.
        """
        if self.has_groups:
            return 2 * self.totals[0] * half_width
        return self.totals[0] * intercept if any(self.totals) else 0.0

    def loss(self, excess: Floats) -> float:
        """C Σ ξ or C Σ ξ², from each variable's target less f. C must be finite."""
        if self.ridge is None:
            return float(np.where(excess > 0, self.upper, self.lower) @ excess)
        return float(np.maximum(excess * self.targets, 0.0) ** 2 @ (0.5 / self.ridge))

    @cached_property
    def is_one_to_one(self) -> bool:
        """Whether variables and items are one and the same, as they mostly are in classification."""
        return self.worse is None and len(self) == self.items and bool((self.item[1:] > self.item[:-1]).all())

    def scores(self, values: Floats) -> Floats:
        """From a value at each item to one for each variable."""
        if self.is_one_to_one:
            return values
        return values[self.item] if self.worse is None else values[self.item] - values[self.worse]

    def coefficients(self, beta: Floats) -> Floats:
        """From a weight on each variable to one on each item."""
        if self.is_one_to_one:
            return beta
        total = np.bincount(self.item, beta, self.items)
        return total if self.worse is None else total - np.bincount(self.worse, beta, self.items)  # type: ignore[return-value]

    def equality_error(self, beta: Floats, group: int = 0) -> tuple[float, float]:
        """How far the group's Σβ is above its total, and the rounding within which that counts as 0."""
        if not self.totals:
            return 0.0, 0.0
        members = beta[self.groups[group]]
        error, rounding = float(members.sum()) - self.totals[group], 5e-16 * float(np.abs(members).sum())
        return (error if abs(error) > rounding else 0.0), rounding

    def part(self, chosen: Ints) -> "Dual":
        return replace(
            self,
            targets=self.targets[chosen],
            lower=self.lower[chosen],
            upper=self.upper[chosen],
            example=self.example[chosen],
            item=self.item[chosen],
            worse=None if self.worse is None else self.worse[chosen],
            group=None if self.group is None else self.group[chosen],
            start=None if self.start is None else self.start[chosen],
            ridge=None if self.ridge is None else self.ridge[chosen],
        )

    def per_example(self, beta: Floats, examples: int) -> Floats:
        return beta if self.is_one_to_one else np.bincount(self.example, beta, examples)  # type: ignore[return-value]

    def diagonal(self, block: Callable[[Ints, Ints], Floats], self_kernel: Floats) -> Floats:
        """The kernel of each variable with itself, from `self_kernel`, that of each item."""
        if self.worse is None:
            return self_kernel[self.item]
        runs = [slice(first, first + 64) for first in range(0, len(self), 64)]
        between = np.concatenate([block(self.item[some], self.worse[some]).diagonal() for some in runs])
        return self_kernel[self.item] + self_kernel[self.worse] - 2 * between

    def gram(self, block: Callable[[Ints, Ints], Floats], rows: Ints, columns: Ints) -> Floats:
        """The kernel between variables, from `block`, the kernel between items."""
        if self.worse is None:
            return block(self.item[rows], self.item[columns])
        left, up = np.unique(np.stack([self.item[rows], self.worse[rows]]), return_inverse=True)
        right, across = np.unique(np.stack([self.item[columns], self.worse[columns]]), return_inverse=True)
        between = block(left, right)
        between = between[up[0]] - between[up[1]]
        return between.take(across[0], axis=1) - between.take(across[1], axis=1)


def filled(upper: Floats, total: float) -> Floats:
    """α that sum to `total`, with the first ones at their upper bounds: LIBSVM's feasible start."""
    if total >= upper.sum():
        return upper.copy()
    alpha = np.where(np.cumsum(upper) <= total, upper, 0.0)
    partial = int(alpha.argmin())
    alpha[partial] = np.clip(total - alpha.sum(), 0.0, upper[partial])
    return alpha


def upper_bounds(examples: TrainingSet, settings: Settings) -> Floats:
    """The bound on each α: as a rule C times the weight. A weight of 0 gives 0 at C = ∞ too."""
    bound = model_type_of(settings).alpha_bound(settings)
    if math.isinf(bound):
        return np.where(examples.weights > 0, math.inf, 0.0)
    return examples.weights * bound


def build_dual(examples: TrainingSet, settings: Settings) -> Dual:
    """Examples of weight 0 get no variable."""
    limits, hard = upper_bounds(examples, settings), math.isinf(model_type_of(settings).alpha_bound(settings))
    present = np.flatnonzero(limits)
    if not present.size:
        raise InputError("There is nothing to train on: no example has a weight above 0.")
    limit = limits[present]
    if not hard and limit.max() > 1e150:
        raise InputError("C times the weights is too large to compute with. For the hard margin, use C = ∞.")
    if len(present) > _MAX_EXAMPLES:
        raise InputError(f"There are {len(present):,} examples to train on; the limit is {_MAX_EXAMPLES:,}.")
    if nu_in_use(settings) and nu_in_use(settings) * limit.sum() < 1e-100:
        raise InputError("ν times the weights is too small to compute with.")
    return model_type_of(settings).build_dual(examples, settings, present, limit)


class Problem:
    """A training set, its settings and its kernel, with the dual problem that they give."""

    def __init__(self, examples: TrainingSet, settings: Settings, kernel: Kernel) -> None:
        self.examples, self.settings, self.kernel, self.tol = examples, settings, kernel, settings.tol
        self.dual = build_dual(examples, settings)
