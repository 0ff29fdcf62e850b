"""Steps on one α at a time, for a Gram matrix that has a high rank or is not positive semi-definite.

The constraints Σ_i β_ic = 0 enter by the augmented Lagrangian method, whose multipliers are the b.
"""

from collections.abc import Iterator

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.jit import jit
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.engine.solvers.loop_helpers import add_multiple
from svmviz.engine.solvers.operators import KernelOperator
from svmviz.engine.solvers.weston_watkins import active_set
from svmviz.engine.solvers.weston_watkins.problem import Iterate, JointProblem

_MAX_SWEEPS = 3000
_SWEEPS_PER_PROOF = 20
_CLOSE = 1e-7  # the largest violation of the KKT conditions


@jit()
def _sweep(
    order: Ints, gram: Floats, penalty: float, labels: Ints, upper: Floats, alpha: Floats, scores: Floats
) -> float:
    """Move each α of these points to its best value, and return the largest violation that was met.

    `scores` has a row for each class, and `gram` has the `penalty` added to every entry.
    """
    worst = 0.0
    for i in order:
        own, curvature = labels[i], 2 * max(gram[i, i], penalty)
        for other in range(len(scores)):
            shortfall = 1 - scores[own, i] + scores[other, i]
            moved = min(max(alpha[i, other] + shortfall / curvature, 0.0), upper[i, other])
            if moved != alpha[i, other]:
                add_multiple(scores[own], moved - alpha[i, other], gram[i])
                add_multiple(scores[other], alpha[i, other] - moved, gram[i])
                alpha[i, other], worst = moved, max(worst, abs(shortfall))
    return worst


def centred_gram(operator: KernelOperator) -> Sliced[tuple[Floats, Floats]]:
    """The Gram matrix of the features less their mean, and the mean of each row before that."""
    gram = yield from operator.iter_matrix()
    means, batches = np.empty(len(gram)), spans(len(gram), 2 * len(gram))
    for some in batches:
        means[some] = gram[some].mean(axis=1)
        yield
    centred = np.empty_like(gram)  # the operator may keep its own
    for some in batches:
        centred[some] = gram[some] - means - (means[some, None] - means.mean())
        yield
    return centred, means


def iterates(problem: JointProblem, start: Iterate) -> Iterator[Iterate | None]:
    gram, means = yield from centred_gram(problem.operator)
    alpha, penalty = start.alpha.copy(), float(np.abs(gram.diagonal()).mean()) * 0.1 or 1.0
    coefficients = problem.coefficients(alpha)
    b, scores = start.b + means @ coefficients, np.empty((problem.class_count, problem.count))
    for some in spans(problem.count, problem.count * problem.class_count):
        gram[some] += penalty
        scores[:, some] = (gram[some] @ coefficients + b).T
        yield None
    random, next_refinement = np.random.default_rng(0), _SWEEPS_PER_PROOF
    for sweep in range(1, _MAX_SWEEPS + 1):
        order, worst = random.permutation(problem.count).astype(np.int64), 0.0
        for some in spans(problem.count, problem.class_count * (1000 + problem.count / 2)):
            arrays = problem.labels, problem.upper, alpha, scores
            worst = max(worst, _sweep(order[some], gram, penalty, *arrays))
            yield None
        coefficients = problem.coefficients(alpha)
        shift = penalty * coefficients.sum(axis=0)
        b, scores = b + shift, scores + shift[:, None]
        is_close = (worst <= _CLOSE and sweep % _SWEEPS_PER_PROOF == 0) or sweep == _MAX_SWEEPS
        yield (iterate := Iterate(alpha.copy(), b - means @ coefficients, is_close))
        if sweep == next_refinement:
            next_refinement *= 2
            yield (yield from active_set.refine(problem, iterate))
