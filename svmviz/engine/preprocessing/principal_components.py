"""Projection onto the first principal components."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.preprocessing.scaling import unit_sized
from svmviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Projection:
    mean: Floats
    axes: Floats  # a row of length 1 for each component, with its largest entry positive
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
        onto = "1 principal component, which keeps"
        if len(self.axes) > 1:
            onto = f"{len(self.axes):,} principal components, which keep"
        return f"Projected {len(self.mean):,} features onto {onto} {self.shares.sum():.0%} of the variance."


def _by_lanczos(centred: Floats, count: int) -> Floats:
    """The first `count` eigenvectors of CᵀC, as rows, for C (n, d).

    The method is block Lanczos with full reorthogonalisation (Golub and Van Loan, section 10.3).
    """
    width = centred.shape[1]
    block, basis, images = np.random.default_rng(0).normal(size=(count, width)), *np.empty((2, 0, width))
    tested = 0
    while len(basis) + count <= width:
        for _ in range(2):  # once is too little where the block is nearly in the span of the basis
            block = np.linalg.qr((block - (block @ basis.T) @ basis).T)[0].T
        basis, block = np.vstack([basis, block]), (block @ centred.T) @ centred
        images = np.vstack([images, block])
        if len(basis) > 1.2 * tested:  # a test costs the cube of that
            tested, (values, vectors) = len(basis), np.linalg.eigh(basis @ images.T)
            values, vectors = values[::-1][:count, None], vectors.T[::-1][:count]
            if np.abs(vectors @ images - values * (vectors @ basis)).max() <= 1e-13 * values[0, 0]:
                return vectors @ basis
    return np.linalg.svd(centred, full_matrices=False)[2][:count]


def _axes(centred: Floats, count: int) -> Floats:
    rows, columns = centred.shape
    if columns <= 500:
        axes = np.linalg.eigh(centred.T @ centred)[1].T[::-1][:count]
    elif rows <= 500 or count > min(rows, columns) // 10:  # Lanczos pays only for a few components
        axes = np.linalg.svd(centred, full_matrices=False)[2][:count]
    else:
        axes = _by_lanczos(centred, count)
    return axes * np.sign(axes[np.arange(count), np.abs(axes).argmax(axis=1)])[:, None]


def principal_components(table: Floats, count: int = 2) -> Projection:
    unit, size = unit_sized(table, None)
    mean = unit.mean(axis=0)
    unit -= mean
    if not (total := np.vdot(unit, unit)):
        raise InputError("Principal components need rows that differ.")
    for available, what in zip(table.shape, ("training rows", "features"), strict=True):
        if count > available:
            raise InputError(
                f"{count:,} principal components need {count:,} or more {what}, not {available:,}."
            )
    axes = _axes(unit, count)
    return Projection(mean * size, axes, ((unit @ axes.T) ** 2).sum(axis=0) / total)
