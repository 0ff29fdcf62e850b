"""The dual objective as a function of the two α that a step moves, with all others held fixed."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.problems.problem import build_dual
from svmviz.engine.results.fit import Fit
from svmviz.engine.solvers.steps import PairStep


@dataclass(frozen=True, eq=False)
class PairDual:
    """D(α) − D(end) = gᵀd − ½ dᵀQd, where d = α − end. It is exact, as the dual is quadratic."""

    end: Floats  # the two α after the step
    gradient: Floats  # g, shape (2,)
    curvature: Floats  # Q, shape (2, 2): the kernel of the two points, times their signs

    def __call__(self, alpha: Floats) -> Floats:
        """`alpha` has shape (..., 2)."""
        offset = alpha - self.end
        return offset @ self.gradient - ((offset @ self.curvature) * offset).sum(axis=-1) / 2


def pair_dual(fit: Fit, step: PairStep) -> PairDual:
    """`fit` is the model after the step.

    It uses the kernel and the targets as the user knows them. A solver may shift both, which changes the
    dual everywhere but on the constraint's line.
    """
    examples, pair, signs, end = fit.examples, list(step.examples), np.array(step.signs), np.array(step.after)
    dual = build_dual(examples, fit.settings)
    variables = [
        np.flatnonzero((dual.example == example) & ((dual.upper if sign > 0 else -dual.lower) > 0))[0]
        for example, sign in zip(pair, signs, strict=True)
    ]
    ridge = np.zeros(2) if dual.ridge is None else dual.ridge[variables]
    rho = end.sum() / fit.alpha[pair].sum() if dual.normalised else 1.0  # the fit's α and f are divided by it
    residuals = dual.targets[variables] + dual.offset - rho * (fit.decision[pair] - fit.b)
    kernel = fit.kernel.matrix(examples.items[pair], examples.items[pair])
    return PairDual(end, signs * residuals - ridge * end, np.outer(signs, signs) * kernel + np.diag(ridge))
