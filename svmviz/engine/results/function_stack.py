"""The decision functions of several machines, evaluated together.

A support vector of several machines has its kernel values found once, and planes are one matrix product.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import Evaluator, Kernel
from svmviz.engine.kernels.sparse import Sparse
from svmviz.engine.preprocessing.preprocessor import Preprocessor
from svmviz.engine.results.functions import Expansion, Plane, Polynomial
from svmviz.engine.results.predictor import Function, PreprocessedFunction

_MIN_DENSITY = 1 / 4  # from here on, a table of coefficients is quicker as a dense matrix
_MOST_GRIDS = 200  # more functions than this share so many centres that they are quicker together
_MANY_IN_PLANE = 200  # support vectors for each machine, from which its own interpolated sum is quicker


class _Planes:
    """k planes wᵀ(x − centre) + intercept, with w shaped (k, d)."""

    def __init__(self, w: Floats, centre: Floats, intercepts: Floats) -> None:
        self._w, self._centre, self._intercepts, self.width = w, centre, intercepts, len(centre)

    @classmethod
    def of(cls, planes: Sequence[Plane]) -> "_Planes":
        centre = planes[0].centre
        intercepts = [plane.intercept + (centre - plane.centre) @ plane.w for plane in planes]
        return cls(np.array([plane.w for plane in planes]), centre, np.array(intercepts))

    def functions(self) -> list[Function]:
        return [Plane(w, self._centre, b) for w, b in zip(self._w, self._intercepts.tolist(), strict=True)]

    def __call__(self, items: Items) -> Floats:
        return self._w @ (items - self._centre).T + self._intercepts[:, None]


class _Polynomials:
    """Planes over the same features of the poly kernel."""

    def __init__(self, polynomials: Sequence[Polynomial]) -> None:
        self._features, self.width = polynomials[0].features, len(polynomials[0].features)
        self._planes = _Planes.of([polynomial.plane for polynomial in polynomials])

    def __call__(self, items: Items) -> Floats:
        return self._planes(self._features(items))


class _Expansions:
    """k sums over n centres, whose coefficients are the rows of `table` (k, n)."""

    def __init__(self, kernel: Kernel, centres: Items, table: Sparse, intercepts: Floats) -> None:
        self._kernel, self._centres, self._table, self._intercepts = kernel, centres, table, intercepts
        self.width = len(centres)

    @classmethod
    def of(cls, expansions: Sequence[Expansion]) -> "_Expansions":
        """Equal centres become one."""
        centres = np.concatenate([expansion.centres for expansion in expansions])
        positions: defaultdict[Hashable, int] = defaultdict(count().__next__)
        columns = np.fromiter(map(positions.__getitem__, _keys(centres)), np.int64)
        starts = np.cumsum([0, *(len(expansion.centres) for expansion in expansions)])
        coefficients = np.concatenate([expansion.coefficients for expansion in expansions])
        table = Sparse.of(starts, columns, coefficients, len(positions))
        distinct = centres[np.unique(columns, return_index=True)[1]]
        return cls(expansions[0].kernel, distinct, table, np.array([each.b for each in expansions]))

    def functions(self) -> list[Function]:
        rows = (self._table[k : k + 1] for k in range(len(self._table)))
        return [
            Expansion(self._kernel, self._centres[row.columns], row.values, b)
            for row, b in zip(rows, self._intercepts.tolist(), strict=True)
        ]

    @cached_property
    def _prepared(self) -> tuple[Evaluator, Floats | Sparse]:
        table = self._table
        is_dense = table.nnz >= _MIN_DENSITY * len(table) * table.width
        return self._kernel.against(self._centres), table.toarray() if is_dense else table

    @cached_property
    def _each(self) -> list[Function]:
        """The functions, where they are quicker one by one."""
        in_plane = self._centres.ndim == 2 and self._centres.shape[1] == 2
        return self.functions() if in_plane and self.width > _MANY_IN_PLANE * len(self._table) else []

    def __call__(self, items: Items) -> Floats:
        if self._each:
            return np.array([function(items) for function in self._each])
        against, table = self._prepared
        return table @ against(items).T + self._intercepts[:, None]


def _keys(items: Items) -> list[Hashable]:
    """A value for each item that is equal for equal items."""
    if items.dtype == object:
        return list(items)
    return np.ascontiguousarray(items).view(f"V{items.itemsize * items.shape[1]}").ravel().tolist()


def _family(function: Function) -> tuple[Callable[..., Callable[[Items], Floats]], object] | None:
    """What evaluates functions like this one together, and what they must have in common."""
    if isinstance(function, Plane):
        return _Planes.of, None
    if isinstance(function, Polynomial):
        return _Polynomials, function.features
    if isinstance(function, Expansion) and len(function.centres):
        return _Expansions.of, function.kernel.text
    return None


class _Grids(NamedTuple):
    """The values of some functions on one grid."""

    xs: Floats
    ys: Floats
    functions: Sequence[Function]
    values: Floats

    def find(self, position: int, function: Function) -> Floats | None:
        is_known = position < len(self.functions) and self.functions[position] is function
        return self.values[position] if is_known else None


class FunctionStack:
    """Its results have a first axis with one entry for each function. Items are preprocessed once for all."""

    def __init__(self, functions: Sequence[Function], preprocessor: Preprocessor | None = None) -> None:
        self._functions, self._count = functions, len(functions)
        self._preprocessor = preprocessor or Preprocessor()
        self._shared: _Planes | _Expansions | None = None
        self._last_grids: _Grids | None = None

    @classmethod
    def shared(
        cls,
        kernel: Kernel,
        centres: Items,
        starts: Ints,
        columns: Ints,
        coefficients: Floats,
        intercepts: Floats,
        preprocessor: Preprocessor | None = None,
        origin: Floats | None = None,
    ) -> "FunctionStack":
        """Function k is its intercept plus Σ coefficients[e]·K(centres[columns[e]], x).

        The sum runs over the entries e from starts[k] to starts[k + 1]. With the linear kernel, `origin` is
        what was subtracted from the centres, and is to be subtracted from x.
        """
        (entries,) = coefficients.nonzero()
        is_used = np.bincount(columns[entries], minlength=len(centres)) > 0
        places, centres = is_used.cumsum() - 1, centres[is_used]
        table = Sparse.of(
            entries.searchsorted(starts), places[columns[entries]], coefficients[entries], len(centres)
        )
        stack = cls((), preprocessor)
        if kernel.is_linear:
            origin = np.zeros(centres.shape[1]) if origin is None else origin
            stack._shared = _Planes(table @ centres, origin, intercepts)
        else:
            stack._shared = _Expansions(kernel, centres, table, intercepts)
        stack._count = len(intercepts)
        return stack

    def reuse_grids_of(self, earlier: "FunctionStack") -> None:
        """Spare the next `grid` the functions that an edit left as they were. Both must preprocess alike."""
        self._last_grids = earlier._last_grids

    def __len__(self) -> int:
        return self._count

    @cached_property
    def functions(self) -> Sequence[Function]:
        """Each by itself. They take preprocessed items."""
        return self._functions if self._shared is None else self._shared.functions()

    @cached_property
    def _groups(self) -> list[tuple[list[int] | slice, Callable[[Items], Floats]]]:
        """The positions of some functions, with what evaluates them."""
        if self._shared is not None:
            return [(slice(None), self._shared)]
        groups: list[tuple[list[int] | slice, Callable[[Items], Floats]]] = []
        families = defaultdict(list)
        for position, function in enumerate(self._functions):
            if family := _family(function):
                families[family].append(position)
            else:
                groups.append(([position], function))
        for (together, _), positions in families.items():
            groups.append((positions, together([self._functions[position] for position in positions])))
        return groups

    @cached_property
    def values_per_item(self) -> int:
        """How many numbers are held for each item during a call."""
        return len(self) + sum(getattr(group, "width", 0) for _, group in self._groups)

    def __call__(self, items: Items) -> Floats:
        values, items = np.empty((len(self), len(items))), self._preprocessor(items)
        for positions, evaluate in self._groups:
            values[slice(None) if len(self._groups) == 1 else positions] = evaluate(items)
        return values

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        if len(self) > _MOST_GRIDS:
            return self(np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])).reshape(
                -1, len(ys), len(xs)
            )
        values = np.empty((len(self), len(ys), len(xs)))
        last = self._last_grids
        if last and not (np.array_equal(last.xs, xs) and np.array_equal(last.ys, ys)):
            last = None
        for position, function in enumerate(self.functions):
            known = last.find(position, function) if last else None
            original = PreprocessedFunction(self._preprocessor, function)
            values[position] = original.grid(xs, ys) if known is None else known
        self._last_grids = _Grids(xs.copy(), ys.copy(), self.functions, values.copy())
        return values
