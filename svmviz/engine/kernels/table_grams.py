"""The Gram matrices of the classic kernels on tables: dense or sparse, by single rows or in blocks."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints, read_only
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.gram import Gram, SummedGram
from svmviz.engine.kernels.sparse import Sparse, SparseProducts, parts, squared_lengths, to_csr
from svmviz.engine.runtime.slices import Sliced

OfProducts = Callable[[Floats, Floats, Floats], Floats]  # with the signature of `Kernel.of_products`


class SparseGram(Gram):
    """A function of xᵀz, ‖x‖² and ‖z‖², by default xᵀz itself. The rows of `matrix` are the items' x."""

    def __init__(
        self, kernel: Kernel, items: Items, matrix: Sparse, of_products: OfProducts | None = None
    ) -> None:
        super().__init__(kernel, items)
        self.matrix, self._of_products = matrix, of_products
        self._rows, self._lengths, self.has_quick_rows = parts(matrix), squared_lengths(matrix), True
        self.effort, self.computes_whole_rows = 3.0 + 0.1 * matrix.nnz / len(items), True

    @cached_property
    def _products(self) -> SparseProducts:
        return SparseProducts(self.matrix)

    def _values(self, products: Floats, rows: Ints, columns: Ints | None) -> Floats:
        if self._of_products is None:
            return products
        return self._of_products(
            products, self._lengths[rows], self._lengths if columns is None else self._lengths[columns]
        )

    def diagonal(self) -> Floats:
        if self._of_products is None:
            return self._lengths
        runs = np.split(self._lengths, range(32, len(self.items), 32))  # `of_products` gives whole blocks
        return np.concatenate([self._of_products(np.diag(run), run, run).diagonal() for run in runs])

    def block(self, rows: Ints, columns: Ints | None = None) -> Floats:
        products = self._products.of(parts(self.matrix[rows]))
        return self._values(products if columns is None else products.take(columns, axis=1), rows, columns)

    def write_row(self, item: int, out: Floats) -> None:
        starts, columns, values = self._rows
        products = self._products.of((starts[item : item + 2], columns, values))
        out[:] = self._values(products, np.array([item]), None)[0]


class SparseGaussianGram(SparseGram):
    """rbf less 1 by ‖x‖² + ‖z‖² − 2xᵀz, on a table that `is_sparse`."""

    def __init__(self, kernel: Kernel, items: Floats, gamma: float) -> None:
        super().__init__(kernel, items, to_csr(items))
        self._decay = _Decay(items, self._lengths, gamma)

    def _values(self, products: Floats, rows: Ints, columns: Ints | None) -> Floats:
        return self._decay(products, rows, columns)

    def diagonal(self) -> Floats:
        return np.zeros(len(self.items))


class ExponentialGram(SummedGram):
    """rbf or laplacian, less 1 or not. `kind` names the distance, as in `loops`."""

    def __init__(self, kernel: Kernel, items: Floats, kind: int, gamma: float) -> None:
        super().__init__(kernel, items)
        self.kind, self.gamma = kind, gamma

    def centred(self) -> Floats:
        """The items themselves, if their mean is too near the origin to cost digits."""
        mean = np.full(len(self.items), 1 / len(self.items)) @ self.items
        spread = np.square(self.items[:: 1 + len(self.items) // 8] - mean).sum(axis=1).min()
        return self.items if mean @ mean <= spread / 4 else self.items - mean

    def scaled_coordinates(self) -> Floats:
        """The items, centred and scaled so that K = 2^−distance."""
        scale = self.gamma / math.log(2)
        return self.centred() * (scale if self.kind else math.sqrt(scale))


class GaussianGram(ExponentialGram):
    """rbf less 1, with blocks by ‖x‖² + ‖z‖² − 2xᵀz on the centred table."""

    def times(self, coefficients: Floats) -> Sliced[Floats]:
        return super().times(coefficients) if self.has_quick_rows else Gram.times(self, coefficients)

    @cached_property
    def _centred(self) -> Floats:
        return self.centred()

    @cached_property
    def _decay(self) -> "_Decay":
        return _Decay(self.items, np.vecdot(self._centred, self._centred), self.gamma)

    def block(self, rows: Ints, columns: Ints | None = None) -> Floats:
        right = self._centred if columns is None else self._of_items(columns)
        return self._decay(self._of_items(rows) @ right.T, rows, columns)

    def _of_items(self, items: Ints) -> Floats:
        """A view if they are consecutive: numpy takes half the time over a view times its own transpose."""
        is_run = len(items) and (items[1:] - items[:-1] == 1).all()
        return self._centred[items[0] : items[-1] + 1] if is_run else self._centred.take(items, axis=0)


class _Decay:
    """Turns the dot products in a block into rbf less 1, in place."""

    def __init__(self, items: Floats, lengths: Floats, gamma: float) -> None:
        from svmviz.engine.kernels.loops import decay

        self._decay, self._items, self._lengths, self._gamma = decay, read_only(items), lengths, gamma
        self._everything = np.arange(len(items))

    def __call__(self, products: Floats, rows: Ints, columns: Ints | None) -> Floats:
        lengths = self._lengths[rows], self._lengths if columns is None else self._lengths[columns]
        columns = self._everything if columns is None else columns
        self._decay(products, self._gamma, *lengths, self._items, rows, self._items, columns)
        return products
