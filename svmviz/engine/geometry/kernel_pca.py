"""Kernel principal component analysis (Schölkopf, Smola and Müller, 1998)."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats, stable_sample
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.results.function_stack import FunctionStack
from svmviz.errors import InputError

MAX_LANDMARKS = 1000  # of more items, the components are those of a sample
_BLOCK = 8  # vectors that the Krylov space grows by, at the least
_TESTED_STEPS = (5, 8, 11, 15, 20, 26, 34, 45)  # at which convergence is tested, which is costly
_MIN_FOR_LANCZOS = 150  # rows; a smaller matrix is quicker to decompose whole
_RESIDUAL = 1e-7  # as a share of the largest eigenvalue


def centred(gram: Floats) -> Floats:
    """The Gram matrix (n, n) of the items once their mean in feature space is the origin."""
    means = gram.mean(axis=0)
    return gram - means - (means - means.mean())[:, None]


def leading_eigenpairs(matrix: Floats, count: int, exact: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues of a symmetric matrix (n, n), descending, and their vectors (n, count).

    It uses the block Lanczos method with full reorthogonalisation (Golub and Van Loan, section 10.3), until
    the first `exact` have converged. The others are Ritz pairs, for which VᵀAV is diagonal all the same.
    """
    size, width = len(matrix), max(count, _BLOCK)
    if size >= _MIN_FOR_LANCZOS:
        # The noise lets the space grow on where the matrix has a low rank.
        random, noise = np.random.default_rng(0), 1e-13 * np.abs(matrix).max() + 1e-290
        basis, images, block = np.empty((size, 0)), np.empty((size, 0)), random.normal(size=(size, width))
        for step in range(1, min(size // 2 // width, _TESTED_STEPS[-1]) + 1):
            for _ in range(2):
                block = np.linalg.qr(block - basis @ (basis.T @ block))[0]
            basis, images = np.hstack([basis, block]), np.hstack([images, matrix @ block])
            block = images[:, -width:] + noise * random.random((size, width))
            if step in _TESTED_STEPS:
                values, weights = np.linalg.eigh(basis.T @ images)
                values, weights = values[::-1][:count], weights[:, ::-1][:, :count]
                residuals = np.linalg.norm(images @ weights - basis @ weights * values, axis=0)
                if residuals[:exact].max() <= _RESIDUAL * values[0]:
                    return values, basis @ weights
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def principal_axes(
    gram: Floats, count: int, exact: int, without: Floats | None = None
) -> tuple[Floats, Floats]:
    """`leading_eigenpairs` of the centred Gram matrix, with zeros for those that are not above rounding.

    `without` (n,) holds the items' centred coordinates along a direction to leave out. As in scikit-learn,
    the largest entry of each vector is positive.
    """
    matrix = centred(gram)
    noise = 1e-14 * len(gram) * np.abs(gram).max() + 1e-10 * abs(np.trace(matrix))
    if without is not None:
        matrix -= np.outer(without, without)
    found, directions = leading_eigenpairs(matrix, count, exact)
    kept = np.count_nonzero(found > noise)
    values, vectors = np.zeros(count), np.zeros((len(gram), count))
    values[:kept], vectors[:, :kept] = found[:kept], directions[:, :kept]
    vectors -= vectors.mean(axis=0)
    return values, vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(count)])


@dataclass(frozen=True, eq=False)
class KernelPca:
    """The component of x for the eigenpair (λ, v) is Σ vᵢK̃(xᵢ, x)/√λ, where K̃ is the centred kernel."""

    eigenvalues: Floats  # (k,), descending; 0 for a component that does not exist, and is 0 everywhere
    shares: Floats  # (k,), of the variance in feature space
    sampled: bool  # whether the components are those of a sample
    functions: FunctionStack  # one for each component; its `grid` gives their contours

    def __call__(self, items: Items) -> Floats:
        """The components of any n items, shaped (n, k)."""
        runs = np.array_split(items, 1 + len(items) // MAX_LANDMARKS)
        return np.concatenate([self.functions(run).T for run in runs])


def kernel_pca(kernel: Kernel, items: Items, count: int, limit: int = MAX_LANDMARKS) -> KernelPca:
    """The first `count` components. Of a kernel that is not valid, only those with positive eigenvalues."""
    if not len(items):
        raise InputError("Kernel PCA needs at least one point.")
    landmarks, shifted = items[stable_sample(len(items), limit)], kernel.shifted()
    # Products of points far from the origin would lose the differences between them.
    origin = landmarks.mean(axis=0) if kernel.is_linear else None
    landmarks = landmarks if origin is None else landmarks - origin
    gram, size = shifted.matrix(landmarks, landmarks), len(landmarks)
    if not np.isfinite(gram).all():
        raise InputError(f"The kernel {kernel.text} overflows on these items, so it has no components.")
    values, vectors = principal_axes(gram, count, count)
    # Each v sums to 0, so centring the kernel only adds a constant to the component.
    weights = (vectors / np.sqrt(np.where(values > 0, values, 1))).T
    entries = size * np.arange(count + 1), np.tile(np.arange(size), count), weights.ravel()
    functions = FunctionStack.shared(
        shifted, landmarks, *entries, -weights @ gram.mean(axis=0), origin=origin
    )
    total = max(np.trace(gram) - size * gram.mean(), values.sum()) or 1.0
    return KernelPca(values, values / total, size < len(items), functions)
