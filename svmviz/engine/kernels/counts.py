"""An index for kernels whose feature map counts the pieces of an item: its substrings or node labels."""

from abc import abstractmethod
from array import array
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.kernels.indexed import Index
from svmviz.engine.kernels.sparse import Sparse, SparseProducts
from svmviz.errors import InputError

MAX_ENTRIES = 10_000_000


class CountIndex(Index):
    """K(x, z) = Σ weight(piece) · count of it in x · count of it in z."""

    def __init__(self, counts: Iterable[Mapping[Any, int]]) -> None:
        self._column_of: dict[Hashable, int] = {}
        features = self._sparse(counts, learn=True)
        self._weights = np.fromiter(map(self.weight, self._column_of), float)
        self._weighted = features.with_values(features.values * self._weights[features.columns])
        self.diagonal = features.with_values(features.values**2) @ self._weights
        self._products = SparseProducts(features)
        self.size = 16 * features.nnz + self._products.size + 400 * len(self._column_of)

    def weight(self, piece: Any) -> int:
        return 1

    @abstractmethod
    def weighted_counts(self, item: Any) -> Mapping[Any, int]:
        """Weight times count for the pieces of any item. Those that no member has may be left out."""

    def _sparse(self, rows: Iterable[Mapping[Any, int]], learn: bool) -> Sparse:
        column_of, columns, values, ends = self._column_of, array("i"), array("d"), array("i", [0])
        for row in rows:
            if learn:
                columns.extend([column_of.setdefault(piece, len(column_of)) for piece in row])
                values.extend(row.values())
            else:
                known = [piece for piece in row if piece in column_of]
                columns.extend(map(column_of.__getitem__, known))
                values.extend(map(row.__getitem__, known))
            if len(columns) > MAX_ENTRIES:
                raise InputError(
                    f"These items have over {MAX_ENTRIES:,} pieces to count: use fewer or smaller ones."
                )
            ends.append(len(columns))
        return Sparse.of(ends, columns, values, len(column_of))

    def sparse_features(self, rows: Ints) -> Sparse | None:
        features = self._weighted[rows]
        roots = np.sqrt(self._weights)[features.columns]
        return features.with_values(features.values / roots) if features.nnz else None

    def among(self, rows: Ints) -> Floats:
        return self._products(self._weighted[rows])

    def against(self, items: list[Any]) -> Floats:
        return self._products(self._sparse(map(self.weighted_counts, items), learn=False))
