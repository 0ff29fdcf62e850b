"""Seeded folds for cross-validation. It imports no numba."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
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


@dataclass(frozen=True, eq=False)
class Fold:
    train: TrainingSet
    test: TrainingSet


def assign_folds(examples: TrainingSet, model_type: ModelType, count: int = FOLDS, seed: int = 0) -> Ints:
    """For each item, the fold that holds it out. Each class is spread evenly over the folds.

    The only point of a class is NEVER held out, since the rest could not be trained; nor is an absent item.
    """
    if count < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {count}.")
    groups = model_type.strata(examples)
    if model_type.has_pairs:
        count = max(1, min(count, len(groups[0]) // 2))  # a fold needs two items to hold a pair
    rng, folds, assigned = np.random.default_rng(seed), np.full(len(examples.items), NEVER), 0
    for group in groups:
        if len(group) > 1:
            folds[rng.permutation(group)] = (assigned + np.arange(len(group))) % count
            assigned += len(group)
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


def _subset(examples: TrainingSet, chosen: Bools) -> TrainingSet:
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


class Folds:
    """A sequence that makes each fold when it is asked for, since leave-one-out has one for each example."""

    def __init__(self, examples: TrainingSet, assigned: Ints) -> None:
        self._examples, self._assigned = examples, assigned
        self._numbers = list(range(assigned.max() + 1))
        if examples.pairs is not None:
            self._numbers = [k for k, fold in enumerate(self) if len(fold.train) and len(fold.test)]

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: int) -> Fold:
        held_out = self.held_out(index)
        return Fold(_subset(self._examples, ~held_out), _subset(self._examples, held_out))

    def __iter__(self) -> Iterator[Fold]:
        return (self[index] for index in range(len(self)))

    def held_out(self, index: int) -> Bools:
        """Whether that fold holds out each item."""
        return self._assigned == self._numbers[index]


def make_folds(
    examples: TrainingSet, model_type: ModelType, count: FoldCount = FOLDS, seed: int = 0
) -> Folds:
    """The folds with something to train on and to test: fewer than `count`, or none, for few examples."""
    if count == LEAVE_ONE_OUT and model_type.has_pairs:
        raise InputError("Leave-one-out cannot score a ranking: one item makes no pair. Use k folds.")
    number = max(2, len(examples)) if count == LEAVE_ONE_OUT else int(count)
    return Folds(examples, assign_folds(examples, model_type, number, seed))
