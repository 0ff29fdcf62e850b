"""Seeded folds for cross-validation. It imports no numba."""

from dataclasses import replace
from functools import cached_property
from typing import Final, Literal

import numpy as np

from svmviz.engine.data.arrays import Bools, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import ModelType
from svmviz.errors import InputError

FoldCount = int | Literal["loo"]

FOLDS = 5
LEAVE_ONE_OUT: Final = "loo"
NEVER = -1


def assign_folds(examples: TrainingSet, model_type: ModelType, count: int = FOLDS, seed: int = 0) -> Ints:
    """For each item, the fold that holds it out. Each class is spread evenly over the folds.

    The only point of a class is NEVER held out, since the rest could not be trained; nor is an absent item.
    """
    if count < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {count}.")
    groups = model_type.strata(examples)
    if model_type.has_pairs:
        count = max(1, min(count, len(groups[0]) // 2))  # a fold needs two items to hold a pair
    folds = np.full(len(examples.items), NEVER)
    folds[np.concatenate(groups)] = deal(tuple(map(len, groups)), count, seed)
    return folds


def deal(sizes: tuple[int, ...], count: int, seed: int) -> Ints:
    """The fold of each member of groups of these sizes, one group after another."""
    random, folds, first, dealt = np.random.default_rng(seed), np.full(sum(sizes), NEVER), 0, 0
    for size in sizes:
        if size > 1:
            folds[first + random.permutation(size)] = np.arange(dealt, dealt + size) % count
            dealt += size
        first += size
    return folds


def lone_class_note(examples: TrainingSet, model_type: ModelType) -> str:
    """The start of a sentence that names a class with only one point. Empty if there is none."""
    if not model_type.has_classes:
        return ""
    lone = np.flatnonzero(np.bincount(examples.labels[examples.weights > 0]) == 1)
    return f"The class {examples.names[lone[0]]} has only one point" if len(lone) else ""


def require_two_of_each_class(examples: TrainingSet, model_type: ModelType, purpose: str) -> None:
    """For a `purpose`, such as "cross-validation", that must hold out every point."""
    if note := lone_class_note(examples, model_type):
        raise InputError(f"{note}, and {purpose} needs at least two: one to train on and one to test.")


def subset(examples: TrainingSet, chosen: Bools) -> TrainingSet:
    """The present examples that involve the chosen items only."""
    pairs = examples.pairs
    kept = (examples.weights > 0) & (chosen if pairs is None else chosen[pairs].all(axis=1))
    return replace(
        examples,
        items=examples.items[kept if pairs is None else chosen],
        targets=examples.targets[kept],
        weights=examples.weights_within(kept)[kept],
        pairs=None if pairs is None else (np.cumsum(chosen) - 1)[pairs[kept]],
        ids=np.flatnonzero(kept) if examples.ids is None else examples.ids[kept],
    )


def first_rows(examples: TrainingSet, model_type: ModelType, among: Bools, size: int, seed: int) -> Bools:
    """A seeded sample of `size` of those items, with each class in proportion. A larger one contains it."""
    shuffled = np.random.default_rng([seed, 1]).random(len(among))
    places = np.full(len(among), np.inf)
    for group in model_type.strata(examples):
        rows = group[among[group]]
        places[rows[shuffled[rows].argsort()]] = np.arange(len(rows)) / max(1, len(rows))
    chosen = np.zeros(len(among), bool)
    chosen[np.lexsort((shuffled, places))[:size]] = True
    return chosen & np.isfinite(places)


class Folds:
    """The folds with something to train on and to test: fewer than `count`, or none, for few examples.

    With a `size`, each trains on only so many items. A fold is made when it is asked for, since leave-one-out
    has one for each example.
    """

    def __init__(
        self,
        examples: TrainingSet,
        model_type: ModelType,
        count: FoldCount = FOLDS,
        seed: int = 0,
        size: int | None = None,
    ) -> None:
        if count == LEAVE_ONE_OUT and model_type.has_pairs:
            raise InputError("Leave-one-out cannot score a ranking: one item makes no pair. Use k folds.")
        self.examples, self._model_type, self._seed, self._size = examples, model_type, seed, None
        self.leaves_one_out = count == LEAVE_ONE_OUT
        number = max(2, len(examples)) if count == LEAVE_ONE_OUT else int(count)
        self._assigned = assign_folds(examples, model_type, number, seed)
        self._numbers = list(range(self._assigned.max() + 1))
        if examples.pairs is not None:
            self._numbers = [k for k in self._numbers if len(self.train(k)) and len(self.test(k))]
        self._size = size

    def __len__(self) -> int:
        return len(self._numbers)

    def held_out(self, index: int) -> Bools:
        """Whether that fold holds out each item."""
        return self._assigned == self._numbers[index]

    def trained(self, index: int) -> Bools:
        """Whether that fold may train on each item."""
        others = ~self.held_out(index)
        if self._size is None:
            return others
        return first_rows(self.examples, self._model_type, others, self._size, self._seed)

    def train(self, index: int) -> TrainingSet:
        return subset(self.examples, self.trained(index))

    def test(self, index: int) -> TrainingSet:
        return subset(self.examples, self.held_out(index))

    @property
    def trains_on_the_rest(self) -> bool:
        return self._size is None

    @property
    def most_held_out(self) -> int:
        """The number of items in the largest fold."""
        return int(np.bincount(self._assigned[self._assigned != NEVER]).max())

    @cached_property
    def tested(self) -> TrainingSet:
        """The examples, with the weight 0 for each that no fold holds out, as a pair across two folds."""
        folds, pairs = self._assigned, self.examples.pairs
        if pairs is not None:
            folds = np.where(folds[pairs[:, 0]] == folds[pairs[:, 1]], folds[pairs[:, 0]], NEVER)
        return replace(self.examples, weights=self.examples.weights * np.isin(folds, self._numbers))
