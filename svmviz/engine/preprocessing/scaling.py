"""Scaling each column, as scikit-learn's StandardScaler and MinMaxScaler do."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats

DWARFING_RATIO = 30  # of standard deviations, from which a model all but ignores the smaller column
_TYPED_ROWS = 12  # a table with fewer is an exercise to be solved by hand, in its own units


@dataclass(frozen=True, eq=False)
class Scaler:
    centre: Floats  # for each column, the value that becomes 0
    spread: Floats  # for each column, the difference that becomes 1
    adjective: str  # for the name of a scaled column
    note: str
    sklearn_code: str  # the same step, from sklearn.preprocessing

    def __call__(self, table: Floats) -> Floats:
        # Halving is exact, and keeps the difference of two very large values finite.
        return (table / 2 - self.centre / 2) / self.spread * 2


def unit_sized(values: Floats, axis: int | None) -> tuple[Floats, Floats]:
    """The values divided by a power of two, and that divisor. It is exact, and no square overflows."""
    size = np.ldexp(1.0, np.frexp(np.abs(values).max(axis=axis))[1] - 1)
    return values / size, size


def deviations(table: Floats) -> Floats:
    """The standard deviation of each column: exactly 0 for a constant one."""
    unit, size = unit_sized(table, 0)
    return np.where(np.ptp(unit, axis=0) > 0, unit.std(axis=0) * size, 0.0)


def share_a_unit(table: Floats) -> bool:
    """Whether there are many columns on one scale, as pixels and 0/1 features are.

    Many cover half of the table's range, and the others usually hold its lowest value, like an image's edge.
    """
    unit = unit_sized(table, None)[0]
    is_wide = np.ptp(unit, axis=0) >= np.ptp(unit) / 2
    is_blank = (unit == unit.min()).mean(axis=0) > 0.5
    return len(is_wide) >= 8 and bool(is_wide.mean() > 1 / 3 and (is_wide | is_blank).all())


def even_sample(table: Floats) -> Floats:
    """Enough rows to judge the columns' scales by: up to 2,000, and fewer of a wide table."""
    rows = min(2000, max(200, 400_000 // max(table.shape[1], 1)))
    return table[:: len(table) // (rows + 1) + 1]


def scales_differ(table: Floats, ratio: float, offset: float = np.inf) -> bool:
    """Whether the columns are on different scales. NaN is a gap.

    Either one's standard deviation is over `ratio` times another's, or their means are scattered over
    `offset` times the usual standard deviation, which makes γ = "scale" far too small.
    """
    table = even_sample(table)
    known = np.isfinite(table)
    if not known.any():
        return False
    unit = unit_sized(np.where(known, table, 0.0), None)[0]
    means = unit.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    varies = np.where(known, unit, np.inf).min(axis=0) < np.where(known, unit, -np.inf).max(axis=0)
    if not varies.any():
        return False
    unit = np.where(known, unit, means)[:, varies]
    spreads = deviations(unit)
    if means.std() / offset > np.sqrt(np.mean(spreads**2)):
        return True
    return bool(spreads.max() / ratio > spreads.min()) and not share_a_unit(unit)


def calls_for_scaling(table: Floats) -> bool:
    """Whether to standardise a data file's features. Points on a plane keep their units for longer."""
    if len(table) < _TYPED_ROWS:
        return scales_differ(table, DWARFING_RATIO, DWARFING_RATIO)
    return scales_differ(table, 3, 2.5) if table.shape[1] <= 2 else scales_differ(table, 2, 1.5)


def standard_scaler(table: Floats) -> Scaler:
    unit, size = unit_sized(table, 0)
    spread = deviations(table)
    return Scaler(
        np.where(spread > 0, unit.mean(axis=0) * size, table[0]),
        np.where(spread > 0, spread, 1.0),
        "standardised",
        "Standardised each feature to mean 0 and standard deviation 1.",
        "StandardScaler()",
    )


def range_scaler(table: Floats) -> Scaler:
    """A constant column becomes −1."""
    low, high = table.min(axis=0), table.max(axis=0)
    half = high / 2 - low / 2
    spread = np.where(half > 0, half, 0.5)
    note = "Scaled each feature to the range from −1 to 1."
    return Scaler(low + spread, spread, "scaled", note, "MinMaxScaler((-1, 1))")


SCALINGS = {"standard": standard_scaler, "range": range_scaler}
