"""What a model learns from."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.class_weight import balanced_factors
from svmviz.engine.data.items import Items

MAX_CLASSES = 100


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """An example is an item with its target or, in ranking, a pair of items. No array is ever written to."""

    items: Items
    targets: Floats  # for each example: ±1 or a class index to classify, a number to regress, 1 to rank
    weights: Floats  # for each example, a factor on its C; 0 means absent, also at C = ∞
    pairs: Ints | None = None  # ranking only: rows of (better, worse) indices into items
    ids: Ints | None = None  # for each example, a key that outlives edits; warm starts match on it
    class_count: int = 2  # with more than two, the targets are class indices
    class_names: tuple[str, ...] = ()  # for messages
    categorical: tuple[int, ...] = ()  # the columns whose numbers are codes for words
    whole_set: Items | None = None  # given, preprocessing is learnt from these rows and not from `items`
    is_balanced: bool = False  # whether `weights` hold balanced class weights, which a fold learns again

    def __len__(self) -> int:
        return len(self.targets)

    @property
    def is_multiclass(self) -> bool:
        return self.class_count > 2

    @property
    def labels(self) -> Ints:
        """The class index of each example. Of two classes, 0 is y = −1."""
        return (self.targets if self.is_multiclass else self.targets > 0).astype(np.int64)

    @property
    def names(self) -> tuple[str, ...]:
        """What a message calls each class."""
        unnamed = tuple(map(str, range(self.class_count))) if self.is_multiclass else ("−1", "+1")
        return self.class_names or unnamed

    def weights_within(self, chosen: Bools) -> Floats:
        """The weights for training on the chosen examples alone: 0 for the others.

        Balanced class weights are learnt again. Those of the whole set would tell a fold what it left out.
        """
        weights = self.weights * chosen
        if self.is_balanced:
            labels, count = self.labels, self.class_count
            before, after = (
                np.bincount(labels[each > 0], minlength=count) for each in (self.weights, weights)
            )
            weights *= (balanced_factors(after) / balanced_factors(before))[labels]
        return weights

    def scores(self, decision: Floats) -> Floats:
        """The score of each example, given f at each item: f itself, or f(better) − f(worse)."""
        return decision if self.pairs is None else decision[self.pairs[:, 0]] - decision[self.pairs[:, 1]]


def class_targets(labels: Ints, class_count: int) -> Floats:
    """The targets for these class indices: ±1 with two classes, otherwise the indices themselves."""
    return labels.astype(float) if class_count > 2 else np.where(labels > 0, 1.0, -1.0)


def predicted_labels(decision: Floats) -> Ints:
    """The class index for each item: 1 where f > 0 or, given a score for each class, the first largest."""
    return decision.argmax(axis=1) if decision.ndim == 2 else (decision > 0).astype(np.int64)
