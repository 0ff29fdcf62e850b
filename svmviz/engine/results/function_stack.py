"""The decision functions of several machines, evaluated together."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Items
from svmviz.engine.preprocessing.preprocessor import Preprocessor
from svmviz.engine.results.functions import Expansion
from svmviz.engine.results.predictor import Function, PreprocessedFunction


def _keys(items: Items) -> list[Hashable]:
    """A value for each item that is equal for equal items."""
    if items.dtype == object:
        return list(items)
    return np.ascontiguousarray(items).view(f"V{items.itemsize * items.shape[1]}").ravel().tolist()


class _SharedExpansions:
    """Expansions over one kernel. A support vector of several machines has its kernel values found once."""

    def __init__(self, expansions: Sequence[Expansion]) -> None:
        from scipy.sparse import csr_array

        positions: defaultdict[Hashable, int] = defaultdict(count().__next__)
        columns, centres = [], []
        for expansion in expansions:
            known = len(positions)
            own = np.fromiter(map(positions.__getitem__, _keys(expansion.centres)), np.int64)
            distinct, first = np.unique(own, return_index=True)
            centres.append(expansion.centres[first[distinct >= known]])
            columns.append(own)
        starts = np.cumsum([0, *map(len, columns)])
        coefficients = np.concatenate([expansion.coefficients for expansion in expansions])
        table = csr_array((coefficients, np.concatenate(columns), starts), (len(expansions), len(positions)))
        self.centres = np.concatenate(centres)
        self._sums = expansions[0].kernel.matvecs(self.centres, table)
        self._intercepts = np.array([[expansion.b] for expansion in expansions])

    def __call__(self, items: Items) -> Floats:
        return self._sums(items) + self._intercepts


def _gains_by_sharing(function: Expansion) -> bool:
    """With one or two columns, a kernel's own sum is quicker than a matrix of its values."""
    centres = function.centres
    return len(centres) > 0 and (centres.ndim == 1 or centres.shape[1] > 2)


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
        self._functions, self._preprocessor = functions, preprocessor or Preprocessor()
        self._last_grids: _Grids | None = None

    def reuse_grids_of(self, earlier: "FunctionStack") -> None:
        """Spare the next `grid` the functions that an edit left as they were. Both must preprocess alike."""
        self._last_grids = earlier._last_grids

    def __len__(self) -> int:
        return len(self._functions)

    @cached_property
    def _groups(self) -> list[tuple[list[int], Function | _SharedExpansions]]:
        """The positions of some functions, with what evaluates them."""
        groups: list[tuple[list[int], Function | _SharedExpansions]] = []
        by_kernel: dict[str, dict[int, Expansion]] = {}
        for position, function in enumerate(self._functions):
            if isinstance(function, Expansion) and _gains_by_sharing(function):
                by_kernel.setdefault(function.kernel.text, {})[position] = function
            else:
                groups.append(([position], function))
        return groups + [(list(some), _SharedExpansions(list(some.values()))) for some in by_kernel.values()]

    @cached_property
    def values_per_item(self) -> int:
        """How many numbers are held for each item during a call."""
        shared = (len(group.centres) for _, group in self._groups if isinstance(group, _SharedExpansions))
        return len(self._functions) + sum(shared)

    def __call__(self, items: Items) -> Floats:
        values, items = np.empty((len(self._functions), len(items))), self._preprocessor(items)
        for positions, evaluate in self._groups:
            values[positions] = evaluate(items)
        return values

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        values = np.empty((len(self._functions), len(ys), len(xs)))
        last = self._last_grids
        if last and not (np.array_equal(last.xs, xs) and np.array_equal(last.ys, ys)):
            last = None
        for position, function in enumerate(self._functions):
            known = last.find(position, function) if last else None
            original = PreprocessedFunction(self._preprocessor, function)
            values[position] = original.grid(xs, ys) if known is None else known
        self._last_grids = _Grids(xs.copy(), ys.copy(), self._functions, values.copy())
        return values
