"""Standardising and principal components. Both are fitted to the training rows alone."""

import numpy as np

from svmviz.engine.arrays import Bools, Floats
from svmviz.errors import InputError
from svmviz.files.data.choices import Choices

WIDE_SCALES = 10  # the ratio of standard deviations from which standardising is suggested


def _unit_sized(values: Floats, axis: int | None) -> tuple[Floats, Floats]:
    """The values divided by a power of two, and that divisor. It is exact, and no square overflows."""
    size = np.ldexp(1.0, np.frexp(np.abs(values).max(axis=axis))[1] - 1)
    return values / size, size


def scales_differ(columns: list[Floats]) -> bool:
    scaled = (_unit_sized(column, None) for column in columns)
    spreads = [float(unit.std()) * float(size) for unit, size in scaled if np.ptp(unit)]
    return bool(spreads) and max(spreads) > WIDE_SCALES * min(spreads)


def _standardized(table: Floats, fitted: Bools) -> Floats:
    table, _ = _unit_sized(table, 0)
    train = table[fitted]
    varies = np.ptp(train, axis=0) > 0
    spread = train.std(axis=0)
    centre = np.where(varies, train.mean(axis=0), train[0])
    return (table - centre) / np.where(varies & (spread > 0), spread, 1.0)


def _axes(centred: Floats) -> Floats:
    """The first two principal axes as rows, each with its largest entry positive."""
    if centred.shape[1] <= 500:
        axes = np.linalg.eigh(centred.T @ centred)[1].T[::-1][:2]
    elif len(centred) <= 500:
        axes = np.linalg.svd(centred, full_matrices=False)[2][:2]
    else:
        from scipy.sparse.linalg import svds

        _, values, axes = svds(centred, 2, v0=np.random.default_rng(0).normal(size=min(centred.shape)))
        axes = axes[np.argsort(-values)]
    return axes * np.sign(axes[[0, 1], np.abs(axes).argmax(axis=1)])[:, None]


def _projected(table: Floats, fitted: Bools) -> tuple[Floats, Floats]:
    """The components, and the share of the variance in each."""
    table, size = _unit_sized(table, None)
    table -= table[fitted].mean(axis=0)
    train = table[fitted]
    if table.shape[1] < 2 or not (total := np.vdot(train, train)):
        raise InputError("Principal components need two or more features, and rows that differ.")
    scores = table @ _axes(train).T
    if float(np.abs(scores).max()) * float(size) == np.inf:
        raise InputError("These values are too large to project; standardise them as well.")
    return scores * size, (scores[fitted] ** 2).sum(axis=0) / total


def transformed(
    table: Floats, names: list[str], fitted: Bools, choices: Choices
) -> tuple[Floats, list[str], list[str]]:
    """The table as the choices want it, the names of its columns, and notes."""
    notes = []
    if choices.standardize:
        table = _standardized(table, fitted)
        names = [f"{name} (standardised)" for name in names]
        notes.append("Standardised each feature to mean 0 and standard deviation 1.")
    if choices.project:
        table, shares = _projected(table, fitted)
        notes.append(
            f"Projected {len(names):,} features onto two principal components, "
            f"which keep {shares.sum():.0%} of the variance."
        )
        names = [f"PC{number} ({share:.0%})" for number, share in enumerate(shares, 1)]
    return table, names, notes
