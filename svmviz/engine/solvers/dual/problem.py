"""The one dual problem behind classification, regression and ranking.

    maximise  Σ tᵢβᵢ − ½ ΣΣ βᵢβⱼKᵢⱼ   with  lowerᵢ ≤ βᵢ ≤ upperᵢ  and, except in ranking,  Σβᵢ = 0

β is α with its sign: βᵢ = αᵢyᵢ. The slope along βᵢ is the residual tᵢ − (f(xᵢ) − b), which is also the
intercept that would put example i on its margin.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.settings import Settings
from svmviz.engine.training_set import TrainingSet
from svmviz.errors import InputError

_MOST = 2_090_000  # the compiled loops number the variables, two for each example at most, in 22 bits


@dataclass(frozen=True, eq=False)
class Dual:
    targets: Floats
    lower: Floats
    upper: Floats
    example: Ints  # for each variable, the example that it belongs to; regression has two for each
    item: Ints  # for each variable, its item; in ranking, the better one
    worse: Ints | None  # ranking only
    items: int  # how many there are, with those that no variable uses
    hard: bool
    unit: float = 1.0  # the size of f that the tolerance is a share of
    offset: float = 0.0  # taken off the targets, and so owed to b
    regression: bool = False

    def __len__(self) -> int:
        return len(self.targets)

    @property
    def balanced(self) -> bool:
        """Whether Σβ = 0 is required, which is to say that f has an intercept."""
        return self.worse is None

    @cached_property
    def plain(self) -> bool:
        """Whether variables and items are one and the same, as they mostly are in classification."""
        return self.worse is None and len(self) == self.items and bool((self.item[1:] > self.item[:-1]).all())

    def scores(self, values: Floats) -> Floats:
        """From a value at each item to one for each variable."""
        if self.plain:
            return values
        return values[self.item] if self.worse is None else values[self.item] - values[self.worse]

    def coefficients(self, beta: Floats) -> Floats:
        """From a weight on each variable to one on each item."""
        if self.plain:
            return beta
        total = np.bincount(self.item, beta, self.items)
        return total if self.worse is None else total - np.bincount(self.worse, beta, self.items)  # type: ignore[return-value]

    def imbalance(self, beta: Floats) -> tuple[float, float]:
        """What must come off Σβ, and the rounding of that sum, within which it counts as 0."""
        if not self.balanced:
            return 0.0, 0.0
        total, blur = float(beta.sum()), 5e-16 * float(np.abs(beta).sum())
        return (total if abs(total) > blur else 0.0), blur

    def part(self, chosen: Ints) -> "Dual":
        return replace(
            self,
            targets=self.targets[chosen],
            lower=self.lower[chosen],
            upper=self.upper[chosen],
            example=self.example[chosen],
            item=self.item[chosen],
            worse=None if self.worse is None else self.worse[chosen],
        )

    def per_example(self, beta: Floats, examples: int) -> Floats:
        return beta if self.plain else np.bincount(self.example, beta, examples)  # type: ignore[return-value]

    def diagonal(self, block: Callable[[Ints, Ints], Floats], own: Floats) -> Floats:
        """The kernel of each variable with itself, from `own`, that of each item."""
        if self.worse is None:
            return own[self.item]
        runs = [slice(first, first + 64) for first in range(0, len(self), 64)]
        between = np.concatenate([block(self.item[some], self.worse[some]).diagonal() for some in runs])
        return own[self.item] + own[self.worse] - 2 * between

    def gram(self, block: Callable[[Ints, Ints], Floats], rows: Ints, columns: Ints) -> Floats:
        """The kernel between variables, from `block`, the kernel between items."""
        if self.worse is None:
            return block(self.item[rows], self.item[columns])
        left, up = np.unique(np.stack([self.item[rows], self.worse[rows]]), return_inverse=True)
        right, across = np.unique(np.stack([self.item[columns], self.worse[columns]]), return_inverse=True)
        between = block(left, right)
        between = between[up[0]] - between[up[1]]
        return between.take(across[0], axis=1) - between.take(across[1], axis=1)


def upper_bounds(examples: TrainingSet, settings: Settings) -> Floats:
    """C times each weight. A weight of 0 gives 0 at C = ∞ too."""
    if math.isinf(settings.C):
        return np.where(examples.weights > 0, math.inf, 0.0)
    return examples.weights * float(settings.C)


def build_dual(examples: TrainingSet, settings: Settings) -> Dual:
    """Examples of weight 0 get no variable."""
    limits, hard = upper_bounds(examples, settings), math.isinf(settings.C)
    present = np.flatnonzero(limits)
    if not present.size:
        raise InputError("There is nothing to train on: no example has a weight above 0.")
    limit = limits[present]
    if not hard and limit.max() > 1e150:
        raise InputError("C times the weights is too large to compute with. For the hard margin, use C = ∞.")
    if len(present) > _MOST:
        raise InputError(f"There are {len(present):,} examples to train on; the limit is {_MOST:,}.")
    return settings.model_type.build_dual(examples, settings, present, limit)
