"""The one dual problem behind every support vector machine.

    maximise  Σ tᵢβᵢ − ½ ΣΣ βᵢβⱼKᵢⱼ   with  lowerᵢ ≤ βᵢ ≤ upperᵢ  and the equality constraints

Classification and regression have one equality constraint, Σβᵢ = 0, and ranking has none. A one-class
SVM fixes Σβᵢ above 0. A ν-SVM has two groups of variables, whose Σβᵢ are fixed at T and −T.

β is α with its sign: βᵢ = αᵢyᵢ. The gradient along βᵢ is the residual tᵢ − (f(xᵢ) − b), which is also the
intercept that would put example i on its margin.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints

# The kinds of equality constraint: none; Σβ = 0; one sum above 0; the two sums of ν-SVR, and of ν-SVC.
NO_SUM, ZERO_SUM, ONE_SUM, NU_TUBE, NU_CLASSES = range(5)


@dataclass(frozen=True, eq=False)
class Dual:
    targets: Floats
    lower: Floats
    upper: Floats
    example: Ints  # for each variable, the example that it belongs to; regression has two for each
    item: Ints  # for each variable, its item; in ranking, the better one
    pair_loser_index: Ints | None  # ranking only: for each variable, the worse item
    items: int  # how many there are, with those that no variable uses
    hard: bool  # whether C is infinite
    f_scale: float = 1.0  # the size of f that the tolerance is a share of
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
    def is_box(self) -> bool:
        """Whether it has a finite C, no fixed sum above 0 and no ridge: C-SVC, ε-SVR or ranking."""
        return not self.hard and not any(self.totals) and self.ridge is None

    @cached_property
    def form(self) -> tuple[int, int, float, float]:
        """For compiled code: the kind of constraint, where a second group begins, totals[0], `f_scale`."""
        total = float(self.totals[0]) if self.totals else 0.0
        if self.has_groups:
            return NU_CLASSES if self.normalised else NU_TUBE, int(self.edges[1]), total, self.f_scale
        return ONE_SUM if total else ZERO_SUM if self.totals else NO_SUM, len(self), total, self.f_scale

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
        return (
            self.pair_loser_index is None
            and len(self) == self.items
            and bool((self.item[1:] > self.item[:-1]).all())
        )

    def scores(self, values: Floats) -> Floats:
        """From a value at each item to one for each variable."""
        if self.is_one_to_one:
            return values
        return (
            values[self.item]
            if self.pair_loser_index is None
            else values[self.item] - values[self.pair_loser_index]
        )

    def coefficients(self, beta: Floats) -> Floats:
        """From a weight on each variable to one on each item."""
        if self.is_one_to_one:
            return beta
        total = np.asarray(np.bincount(self.item, beta, self.items), float)
        losers = self.pair_loser_index
        return total if losers is None else total - np.bincount(losers, beta, self.items)

    def equality_error(self, beta: Floats, group: int = 0) -> tuple[float, float]:
        """How far the group's Σβ is above its total, and the rounding within which that counts as 0."""
        if not self.totals:
            return 0.0, 0.0
        members = beta[self.groups[group]]
        error, rounding = float(members.sum()) - self.totals[group], 5e-16 * float(np.abs(members).sum())
        return (error if abs(error) > rounding else 0.0), rounding

    def restore_equalities(self, beta: Floats, estimate: Floats) -> None:
        """Make each group's Σβ its total, by moving the variables whose `estimate` is nearest to 0."""
        for group in range(len(self.totals)):
            self._restore_equality(beta, estimate, group)

    def _restore_equality(self, beta: Floats, estimate: Floats, group: int) -> None:
        excess, rounding = self.equality_error(beta, group)
        if not excess:
            return
        spare = np.minimum(beta - self.lower, self.upper - beta)[self.groups[group]]
        if abs(excess) < 1e-6 * spare.max():  # little more than rounding, which one free variable can take
            beta[self.groups[group].start + spare.argmax()] -= excess
            return
        members = True if self.group is None else self.group == group
        ends = self.lower if excess > 0 else self.upper
        movable = np.minimum(np.abs(ends - beta), abs(excess)) * members
        distances = np.where(movable > 0, np.abs(estimate), np.inf)
        count = 8
        while True:
            nearest = np.argpartition(distances, min(count, len(beta)) - 1)[:count]
            if movable[nearest].sum() >= abs(excess) or count >= len(beta):
                break
            count *= 16
        nearest = nearest[np.argsort(distances[nearest])]
        last = min(int(np.searchsorted(np.cumsum(movable[nearest]), abs(excess))), len(nearest) - 1)
        beta[nearest[:last]] = ends[nearest[:last]]
        k = nearest[last]
        beta[k] -= (beta * members).sum() - self.totals[group]
        if beta[k] <= self.lower[k] + rounding:
            beta[k] = self.lower[k]
        elif beta[k] >= self.upper[k] - rounding:
            beta[k] = self.upper[k]

    def part(self, chosen: Ints) -> "Dual":
        return replace(
            self,
            targets=self.targets[chosen],
            lower=self.lower[chosen],
            upper=self.upper[chosen],
            example=self.example[chosen],
            item=self.item[chosen],
            pair_loser_index=None if self.pair_loser_index is None else self.pair_loser_index[chosen],
            group=None if self.group is None else self.group[chosen],
            start=None if self.start is None else self.start[chosen],
            ridge=None if self.ridge is None else self.ridge[chosen],
        )

    def per_example(self, beta: Floats, examples: int) -> Floats:
        return beta if self.is_one_to_one else np.bincount(self.example, beta, examples)  # type: ignore[return-value]

    def diagonal(self, block: Callable[[Ints, Ints], Floats], self_kernel: Floats) -> Floats:
        """The kernel of each variable with itself, from `self_kernel`, that of each item."""
        if self.pair_loser_index is None:
            return self_kernel[self.item]
        runs = [slice(first, first + 64) for first in range(0, len(self), 64)]
        between = np.concatenate(
            [block(self.item[some], self.pair_loser_index[some]).diagonal() for some in runs]
        )
        return self_kernel[self.item] + self_kernel[self.pair_loser_index] - 2 * between

    def gram(self, block: Callable[[Ints, Ints], Floats], rows: Ints, columns: Ints) -> Floats:
        """The kernel between variables, from `block`, the kernel between items."""
        if self.pair_loser_index is None:
            return block(self.item[rows], self.item[columns])
        left, up = np.unique(np.stack([self.item[rows], self.pair_loser_index[rows]]), return_inverse=True)
        right, across = np.unique(
            np.stack([self.item[columns], self.pair_loser_index[columns]]), return_inverse=True
        )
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
