"""Scaling each column, as scikit-learn's StandardScaler and MinMaxScaler do."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats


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
    """Whether there are many columns and most span the very same range, as pixels and 0/1 features do."""
    full = (table.min(axis=0) == table.min()) & (table.max(axis=0) == table.max())
    return len(full) >= 8 and bool(full.mean() > 0.5)


def scales_differ(table: Floats, ratio: float) -> bool:
    """Whether one column's standard deviation is over `ratio` times another's, so that scaling would help."""
    table = table[:: len(table) // 2000 + 1]
    known = np.isfinite(table)
    if not known.any():
        return False
    if not known.all():
        unit, size = unit_sized(np.where(known, table, 0.0), 0)
        table = np.where(known, table, unit.sum(axis=0) / np.maximum(known.sum(axis=0), 1) * size)
    spreads = deviations(table)
    table, spreads = table[:, spreads > 0], spreads[spreads > 0]
    return bool(spreads.size > 1 and spreads.max() / ratio > spreads.min()) and not share_a_unit(table)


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
