"""Projection onto the first two principal components."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.preprocessing.scaling import unit_sized
from svmviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Projection:
    mean: Floats
    axes: Floats  # two rows of length 1, each with its largest entry positive
    shares: Floats  # of the variance, along each axis

    def __call__(self, table: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            scores = (table - self.mean) @ self.axes.T
        if not np.isfinite(scores).all() and np.isfinite(table).all():
            raise InputError("These values are too large to project; standardise them as well.")
        return scores

    @property
    def names(self) -> list[str]:
        return [f"PC{number} ({share:.0%})" for number, share in enumerate(self.shares, 1)]

    @property
    def note(self) -> str:
        return (
            f"Projected {len(self.mean):,} features onto two principal components, "
            f"which keep {self.shares.sum():.0%} of the variance."
        )


def _axes(centred: Floats) -> Floats:
    if centred.shape[1] <= 500:
        axes = np.linalg.eigh(centred.T @ centred)[1].T[::-1][:2]
    elif len(centred) <= 500:
        axes = np.linalg.svd(centred, full_matrices=False)[2][:2]
    else:
        from scipy.sparse.linalg import svds

        _, values, axes = svds(centred, 2, v0=np.random.default_rng(0).normal(size=min(centred.shape)))
        axes = axes[np.argsort(-values)]
    return axes * np.sign(axes[[0, 1], np.abs(axes).argmax(axis=1)])[:, None]


def principal_components(table: Floats) -> Projection:
    unit, size = unit_sized(table, None)
    mean = unit.mean(axis=0)
    unit -= mean
    if table.shape[1] < 2 or not (total := np.vdot(unit, unit)):
        raise InputError("Principal components need two or more features, and rows that differ.")
    axes = _axes(unit)
    return Projection(mean * size, axes, ((unit @ axes.T) ** 2).sum(axis=0) / total)
