"""What every kernel can do, and the Gram matrix of a set of items, whole or in parts."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, ClassVar, Protocol

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.sparse import Sparse, is_sparse, to_csr
from svmviz.engine.runtime.slices import SLICE, Sliced, spans
from svmviz.engine.settings import Settings
from svmviz.errors import InputError

BLOCK_VALUES = 1 << 16  # kernel values held at once: they stay in the processor's cache
_BLOCK_WIDTH = 512  # items in a block of a sum
_MIN_ROWS = 32  # a matrix product with fewer rows runs well below its full speed
_SIDES = (160, 400)  # of a square block: a smaller one is slow too, and a larger leaves the processor's cache
_NEW_VALUES = 1 << 19  # in the rows that a tile is the first to touch, since fresh memory is slow to get
_MAX_QUICK_COLUMNS = 100  # with more, kernel values are much quicker in blocks, by a matrix product

Evaluator = Callable[[Any], Floats]  # from m items to their kernel values with n fixed ones, shaped (m, n)


def whole_power(base: Floats, exponent: int) -> Floats:
    """By repeated squaring, which is many times faster than numpy's power. The first power is `base`."""
    power = base
    for bit in f"{exponent:b}"[1:]:
        power = np.square(power, out=None if power is base else power)
        if bit == "1":
            power *= base
    return power


class FeatureMap(Protocol):
    """A φ with k features, for which K(x, z) = φ(x)ᵀφ(z)."""

    @property
    def ns_per_item(self) -> float:
        """Roughly the nanoseconds for one item."""

    def __len__(self) -> int: ...

    def __call__(self, items: Floats) -> Floats:
        """φ of n items, shaped (n, k)."""

    def grid(self, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """weightsᵀφ at every (x, y), shaped (len(ys), len(xs)), for a map of two columns."""

    def names(self, columns: Sequence[str] | None = None) -> list[str]:
        """One for each feature, given the names of the columns."""


class Kernel(ABC):
    """A kernel with all its parameters fixed. It is immutable, and any thread may use it."""

    is_linear: ClassVar[bool] = False
    is_stored: ClassVar[bool] = False  # whether it holds its whole Gram matrix already

    @property
    @abstractmethod
    def text(self) -> str:
        """An expression that gives this kernel again. Kernels with the same text are the same."""

    @property
    def rounded_text(self) -> str:
        """`text` for a reader, with its numbers rounded to six digits."""
        return re.sub(r"\d+\.\d{6,}(e[+-]?\d+)?", lambda found: f"{float(found[0]):.6g}", self.text)

    @property
    @abstractmethod
    def is_psd(self) -> bool:
        """Whether it is positive semi-definite by construction or, for a caller's matrix, by a test."""

    @property
    def seems_psd(self) -> bool:
        """A quick guess at `is_psd`, where that takes long. Steps may rely on it, but a proof must not."""
        return self.is_psd

    @abstractmethod
    def matrix(self, left: Items, right: Items) -> Floats:
        """K of every item on the left with every item on the right, in a new array."""

    @abstractmethod
    def diagonal(self, items: Items) -> Floats:
        """K of each item with itself."""

    def against(self, right: Items) -> Evaluator:
        """`matrix` for any items on the left, with the work that only `right` needs done once."""
        return partial(self.matrix, right=right)

    @property
    def takes_sparse_rows(self) -> bool:
        """Whether `matrix`, `against` and `diagonal` take `Sparse` tables in place of items."""
        return False

    @property
    def separates(self) -> bool:
        """Whether it is known to be strictly positive definite, and so to separate any distinct items."""
        return False

    def separates_in_plane(self, items: Items) -> bool:
        """Whether it `separates`, and the items are rows of one or two numbers."""
        return items.ndim == 2 and items.shape[1] <= 2 and self.separates

    @property
    def parts(self) -> tuple["Kernel", ...]:
        """The kernels that it is made of."""
        return ()

    @classmethod
    def caption(cls, name: str, gamma: str, degree: int) -> str:
        """The name with the parameter that matters most. `gamma` is empty where the data decide it."""
        return name

    @classmethod
    def why_no_explicit_map(cls, settings: Settings) -> str:
        """The end of a sentence that says why φ(x) cannot be listed. Empty where it can."""
        return "" if cls.is_linear else "so the kernel must be linear or poly, or list its features"

    def feature_map(self, columns: int) -> FeatureMap | None:
        """φ on rows of this many numbers, where it is not x itself and has few enough features to be used."""
        return None

    @property
    def feature_names(self) -> tuple[str, ...]:
        """Of the entries of w, where the user chose the features."""
        return ()

    def weights(self, items: Items, coefficients: Floats) -> Floats | None:
        """w = Σ cφ(item), where the user knows the features and they are not the items' own columns."""
        return None

    def map_code(self, rows: str) -> str:
        """Python for φ of the rows in that variable, where a script should train on φ. Otherwise empty."""
        return ""

    def sklearn_arguments(self) -> str | None:
        """The arguments of SVC and SVR that give this kernel, where they have it built in."""
        return None

    @property
    def code_preamble(self) -> str:
        """The imports and definitions that `code` needs."""
        return ""

    def code(self) -> str:
        """Python for `matrix(A, B)`, with numpy as np. It can stand as a factor, and holds no typed text."""
        raise InputError(f"The kernel {self.text} cannot be written as a script.")

    def shifted(self) -> "Kernel":
        """The kernel less terms that only move the intercept when Σ cᵢ = 0, where that saves digits."""
        return self

    def dropped_terms(self, items: Items) -> Floats | None:
        """Of a `shifted` kernel: h at each item, where an intercept b on it is b − Σ cᵢhᵢ on the original.

        None where h is 0, so that b is the same for both.
        """
        return None

    def gram(self, items: Items) -> "Gram":
        """The Gram matrix of these items, which must be C-ordered and stay unchanged."""
        if items.ndim == 2 and is_sparse(items) and self.takes_sparse_rows:
            return SparseGram(self, items, to_csr(items), self)
        return Gram(self, items)

    def sparse_features(self, items: Items) -> Sparse | None:
        """φ of each item as a row, where that is finite, mostly zeros and quicker to use than the kernel."""
        return None

    def estimated_ns(self, centres: Items, items: Items) -> float:
        """Roughly how many nanoseconds `matvec` takes, so that long sums can be cut into slices."""
        return len(centres) * len(items) * (200.0 if items.dtype == object else 10.0 + items.shape[1])

    def ns_per_value(self, items: Items) -> float:
        """`estimated_ns` for one value among many."""
        some = items[:64]
        return self.estimated_ns(some, some) / max(1, len(some) ** 2)

    def iter_matvec(self, centres: Items, coefficients: Floats, items: Items) -> Sliced[Floats]:
        """`matvec`, in slices."""
        if self.estimated_ns(centres, items) <= SLICE:
            return self.matvec(centres, coefficients, items)
        total, cost = np.zeros(len(items)), self.ns_per_value(items)
        for some in spans(len(items), cost * min(len(centres), 512)):
            for these in spans(len(centres), cost * (some.stop - some.start)):
                total[some] += self.matvec(centres[these], coefficients[these], items[some])
                yield
        return total

    def matvec(self, centres: Items, coefficients: Floats, items: Items) -> Floats:
        """Σ cᵢ K(centreᵢ, x) for each item x."""
        if len(centres) * len(items) <= BLOCK_VALUES:
            return coefficients @ self.matrix(centres, items)
        total, width = np.zeros(len(items)), len(items) if items.dtype == object else _BLOCK_WIDTH
        height = 1 + BLOCK_VALUES // min(width, len(items))
        for left in range(0, len(items), width):
            against, part = self.against(items[left : left + width]), total[left : left + width]
            for top in range(0, len(centres), height):
                part += coefficients[top : top + height] @ against(centres[top : top + height])
        return total

    def grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        """`matvec` at every (x, y), shaped (len(ys), len(xs))."""
        nodes = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        return self.matvec(centres, coefficients, nodes).reshape(len(ys), len(xs))


class Gram:
    """K of every two of n items. Any thread may use it."""

    def __init__(self, kernel: Kernel, items: Items) -> None:
        self.kernel, self.items = kernel, items
        self.ns_per_value = kernel.ns_per_value(items)  # nanoseconds for one value
        self.computes_whole_rows = items.dtype == object  # so that part of a row costs as much as all of it
        # Whether a row alone is nearly as quick as a row in a block.
        self.has_quick_rows = items.dtype != object and items.shape[1] <= _MAX_QUICK_COLUMNS

    @cached_property
    def _against_all(self) -> Evaluator:
        return self.kernel.against(self.items)

    def _whole_rows(self, rows: Ints | slice) -> Floats:
        return self._against_all(self.items[rows])

    def block(self, rows: Ints, columns: Ints | None = None) -> Floats:
        """In a new array, shaped (len(rows), len(columns)). With no `columns` it holds whole rows."""
        if columns is None:
            return self._whole_rows(rows)
        left = self.items.take(rows, axis=0)
        return self.kernel.matrix(left, left if columns is rows else self.items.take(columns, axis=0))

    def diagonal(self) -> Floats:
        return self.kernel.diagonal(self.items)

    def _row_spans(self, rows: int) -> list[slice]:
        """Split whole rows into batches that take a few milliseconds each."""
        each = self.ns_per_value * len(self.items)
        return spans(rows, max(min(each, SLICE / _MIN_ROWS), each / 8))

    def iter_matrix(self) -> Sliced[Floats]:
        """The whole matrix (n, n), C-ordered. The caller must not change it.

        Where parts of rows can be had, only half of it is computed, in square tiles.
        """
        count = len(self.items)
        side = max(
            _SIDES[0],
            int(min(math.sqrt(2 * SLICE / self.ns_per_value), _NEW_VALUES / (count + 1), _SIDES[1])),
        )
        if count <= side and not self.computes_whole_rows:
            return self.kernel.matrix(self.items, self.items)
        out = np.empty((count, count))
        if self.computes_whole_rows:
            for some in self._row_spans(count):
                out[some] = self._whole_rows(some)
                yield
            return out
        tiles = [slice(first, first + side) for first in range(0, count, side)]
        for place, columns in enumerate(tiles):
            right = self.items[columns]
            against = self.kernel.against(right)
            out[columns, columns] = against(right)
            yield
            for rows in tiles[place + 1 :]:
                out[rows, columns] = tile = against(self.items[rows])
                out[columns, rows] = tile.T
                yield
        return out

    def times(self, coefficients: Floats) -> Sliced[Floats]:
        """The matrix times a vector (n,), from the rows whose coefficient is not 0."""
        used, total = np.flatnonzero(coefficients), np.zeros(len(self.items))
        if used.size and not self.computes_whole_rows:
            centres = self.items.take(used, axis=0)
            return (yield from self.kernel.iter_matvec(centres, coefficients[used], self.items))
        for some in self._row_spans(len(used)):
            total += coefficients[used[some]] @ self._whole_rows(used[some])
            yield
        return total


class SparseGram(Gram):
    """Of items that have sparse rows, `matrix` (n, d). The kernel `on_rows` takes those."""

    def __init__(self, kernel: Kernel, items: Items, matrix: Sparse, on_rows: Kernel) -> None:
        super().__init__(kernel, items)
        self.matrix: Any = matrix
        self._on_rows, self.ns_per_value = on_rows, 3.0 + 0.1 * matrix.nnz / len(items)
        self.computes_whole_rows = self.has_quick_rows = True

    @cached_property
    def _against_all(self) -> Evaluator:
        return self._on_rows.against(self.matrix)

    def _whole_rows(self, rows: Ints | slice) -> Floats:
        return self._against_all(self.matrix[rows])

    def block(self, rows: Ints, columns: Ints | None = None) -> Floats:
        whole = self._whole_rows(rows)
        return whole if columns is None else whole.take(columns, axis=1)

    def diagonal(self) -> Floats:
        return self._diagonal

    @cached_property
    def _diagonal(self) -> Floats:
        return self._on_rows.diagonal(self.matrix)
