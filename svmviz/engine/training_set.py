"""What a model learns from."""

from dataclasses import dataclass

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.items import Items


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """An example is an item with its target or, in ranking, a pair of items. No array is ever written to."""

    items: Items
    targets: Floats  # for each example: ±1 to classify, a number to regress, 1 to rank
    weights: Floats  # for each example, a factor on its C; 0 means absent, also at C = ∞
    pairs: Ints | None = None  # ranking only: rows of (better, worse) indices into items
    ids: Ints | None = None  # for each example, a key that outlives edits; warm starts match on it

    def __len__(self) -> int:
        return len(self.targets)

    def scores(self, decision: Floats) -> Floats:
        """The score of each example, given f at each item: f itself, or f(better) − f(worse)."""
        return decision if self.pairs is None else decision[self.pairs[:, 0]] - decision[self.pairs[:, 1]]
