"""The Gram matrix, its eigenvalues, and what they say about the kernel."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints, stable_sample
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.composite import terms
from svmviz.errors import InputError

MAX_SHOWN = 400

Verdict = Literal["valid", "not_disproved", "disproved"]


@dataclass(frozen=True, eq=False)
class Inspection:
    rows: Ints  # for each row and column of the matrix, its item; sorted by class
    labels: Ints  # for each row, its class
    gram: Floats
    eigenvalues: Floats  # largest first; those within rounding of 0 are 0
    verdict: Verdict
    sentence: str  # the verdict in words
    note: str  # says so if the items were sampled


def _sample(labels: Ints, limit: int) -> Ints:
    """Rows sorted by class. Each class keeps its share, and none vanishes."""
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    parts = [rows[stable_sample(len(rows), max(1, len(rows) * limit // len(labels)))] for rows in classes]
    return np.concatenate([np.zeros(0, np.int64), *parts])


def _validity(kernel: Kernel, eigenvalues: Floats) -> tuple[Verdict, str]:
    if kernel.is_psd:
        return "valid", "Valid by construction: no set of points gives a negative eigenvalue."
    if not (negative := eigenvalues[eigenvalues < 0]).size:
        return (
            "not_disproved",
            "Not known to be valid: no negative eigenvalue on these points, which proves nothing.",
        )
    lowest = f"{negative[-1]:.3g}".replace("-", "−")
    found = (
        "a negative eigenvalue," if len(negative) == 1 else f"{len(negative)} negative eigenvalues, down to"
    )
    return (
        "disproved",
        f"Disproved: the Gram matrix has {found} {lowest}, so no feature map gives this kernel.",
    )


def _scale(kernel: Kernel, items: Items, gram: Floats) -> float:
    """The size that rounding errors go with. A difference of kernels can be far smaller than its terms."""
    sizes = [np.abs(gram).max(initial=0)]
    for multiple, part in terms(kernel):
        sizes.append(abs(multiple) * np.abs(part.diagonal(items)).max(initial=0))
    return float(max(sizes))


def inspect(kernel: Kernel, items: Items, labels: Ints, limit: int = MAX_SHOWN) -> Inspection:
    rows = _sample(labels, limit)
    shown = items[rows]
    gram = kernel.matrix(shown, shown)
    if not np.isfinite(gram).all():
        raise InputError(f"The kernel {kernel.text} overflows on these items, so it has no Gram matrix.")
    eigenvalues = np.linalg.eigvalsh(gram)[::-1].astype(np.float64)
    rounding = 32 * np.finfo(float).eps * len(rows) * _scale(kernel, shown, gram)
    eigenvalues[np.abs(eigenvalues) <= rounding] = 0
    note = f"A sample of {len(rows):,} of the {len(items):,} items." if len(rows) < len(items) else ""
    return Inspection(rows, labels[rows], gram, eigenvalues, *_validity(kernel, eigenvalues), note)
