"""The items of a scene, with what is known of each."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.items import Items, Kind, kind_of


def _equal(one: Any, other: Any) -> bool:
    """NaN equals NaN. `np.array_equal` with `equal_nan` takes ten times as long."""
    if one is other or one.shape != other.shape:
        return one is other
    differs = one != other
    return not differs.any() or all(
        column.dtype == float and np.isnan(column[differs]).all() for column in (one, other)
    )


@dataclass(frozen=True, eq=False)
class Points:
    """Columns of equal length, all read-only. A row is a position in them; an id stays with its point."""

    ids: Ints  # ascending, from 0 to below 2³¹
    items: Items  # in regression the last column is the target; NaN is a gap
    labels: Ints  # an index into the scene's class names: 0 is y = −1 and 1 is y = +1
    weights: Floats
    held_out: Bools  # test points, which are never trained on
    grades: Floats  # ranking: a higher grade is better; NaN where there is none
    queries: Ints  # ranking: grades are compared within a query only
    names: Items  # of str; empty where a point goes by its number

    def __post_init__(self) -> None:
        for column in self._columns().values():
            column.flags.writeable = False

    @classmethod
    def of(cls, items: Any, labels: Any = 0, first_id: int = 0, names: Any = "", **columns: Any) -> "Points":
        """Points from copies of the columns given. A scalar is broadcast to its whole column."""
        is_objects = isinstance(items, np.ndarray) and items.dtype == object
        items = np.array(items, dtype=object if is_objects else float, order="C")
        count = len(items)
        defaults = {"labels": 0, "weights": 1.0, "held_out": False, "grades": np.nan, "queries": 0}
        given = defaults | columns | {"labels": labels}
        filled = {name: np.array(np.broadcast_to(given[name], count), type(defaults[name])) for name in given}
        ids = np.arange(first_id, first_id + count, dtype=np.int64)
        return cls(ids=ids, items=items, names=np.full(count, np.array(names, object), object), **filled)

    def _columns(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(self.ids)

    def __eq__(self, other: object) -> bool:
        return other is self or (
            isinstance(other, Points)
            and all(_equal(getattr(self, name), getattr(other, name)) for name in self.__dataclass_fields__)
        )

    @property
    def kind(self) -> Kind:
        return kind_of(self.items)

    @cached_property
    def has_gaps(self) -> bool:
        return self.kind == "numbers" and bool(np.isnan(self.items).any())

    @cached_property
    def has_names(self) -> bool:
        return any(self.names)

    @property
    def signs(self) -> Floats:
        return np.where(self.labels > 0, 1.0, -1.0)

    @property
    def trained(self) -> Bools:
        return ~self.held_out & (self.weights > 0)

    @property
    def next_id(self) -> int:
        return int(self.ids[-1]) + 1 if len(self) else 0

    def rows(self, ids: Any) -> Ints:
        """The rows of those ids that are present, in the order given."""
        ids = np.asarray(ids, np.int64)
        if not len(self):
            return np.empty(0, np.int64)
        has_no_holes = self.ids[-1] - self.ids[0] == len(self) - 1
        rows = ids - self.ids[0] if has_no_holes else np.searchsorted(self.ids, ids)
        rows = np.maximum(np.minimum(rows, len(self) - 1), 0)
        return rows[self.ids[rows] == ids]

    def mask(self, ids: Any) -> Bools:
        """Whether each point has one of these ids."""
        found = np.zeros(len(self), bool)
        found[self.rows(ids)] = True
        return found

    def take(self, rows: Ints | Bools) -> "Points":
        return Points(**{name: column[rows] for name, column in self._columns().items()})

    def joined(self, more: "Points") -> "Points":
        """These points followed by more, which get new ids."""
        theirs = replace(more, ids=np.arange(len(more), dtype=np.int64) + self.next_id)._columns()
        return Points(
            **{name: np.concatenate([mine, theirs[name]]) for name, mine in self._columns().items()}
        )

    def changed(self, rows: Any, **values: Any) -> "Points":
        """A copy with new values in some rows of the columns named."""
        columns = {name: getattr(self, name).copy() for name in values}
        for name, value in values.items():
            columns[name][rows] = value
        return replace(self, **columns)
