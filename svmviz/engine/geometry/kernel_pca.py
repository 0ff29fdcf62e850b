"""Kernel principal component analysis (Schölkopf, Smola and Müller, 1998)."""

import numpy as np

from svmviz.engine.data.arrays import Floats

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
