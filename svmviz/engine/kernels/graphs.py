"""The Weisfeiler-Lehman subtree kernel (Shervashidze et al., 2011).

In each of h rounds a node's label becomes its own label with the sorted labels of its neighbours. The feature
map counts the labels of every round, the original ones included.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from types import MappingProxyType

from svmviz.engine.data.items import Graph
from svmviz.engine.kernels.indexed import CountIndex, Index, IndexedKernel
from svmviz.engine.kernels.registry import Argument, register
from svmviz.engine.ranges import Integer


@register
@dataclass(frozen=True)
class WeisfeilerLehman(IndexedKernel):
    h: int

    name = "wl"
    summary = "Weisfeiler-Lehman: matching neighbourhoods up to h steps wide."
    kind = "graphs"
    parameters = MappingProxyType({"h": Argument(3, Integer(0, 10))})

    def index(self, members: list[Graph]) -> Index:
        return _LabelIndex(self.h, members)


class _LabelIndex(CountIndex):
    def __init__(self, rounds: int, members: list[Graph]) -> None:
        self._rounds = rounds
        self._codes: dict[Hashable, int] = {}
        codes = self._codes
        super().__init__(
            self._counts(graph, lambda label: codes.setdefault(label, len(codes))) for graph in members
        )

    def _counts(self, graph: Graph, code: Callable[[Hashable], int]) -> Counter[int]:
        neighbours = graph.neighbours()
        labels = [code(label) for label in graph.labels]
        counts = Counter(labels)
        for _ in range(self._rounds):
            labels = [
                code((own, *sorted([labels[node] for node in around])))
                for own, around in zip(labels, neighbours, strict=True)
            ]
            counts.update(labels)
        return counts

    def weighted_counts(self, item: Graph) -> Counter[int]:
        # A label that no member has is -1, and so is every later label that is built on it.
        return self._counts(item, lambda label: self._codes.get(label, -1))
