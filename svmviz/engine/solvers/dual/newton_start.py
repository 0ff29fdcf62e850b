"""A start for the squared hinge, by the finite Newton method of Keerthi and DeCoste (2005).

With this loss every point with slack is a free support vector, so the dual has thousands of free α where
the hinge has a few. The primal on a low-rank factor of the Gram matrix has only rank + 1 unknowns.
"""

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.problems.problem import Problem
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.engine.solvers.certificate import iterate_at
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.explicit_features import ExplicitOperator, operator_for
from svmviz.engine.solvers.dual.low_rank import factorise
from svmviz.engine.solvers.dual.warm_start import restore_equalities

_MIN_VARIABLES = 400  # with fewer, the working-set solver is quick at any C
_MIN_CONDITION = 6.0  # K over the ridge: below this, pair steps cost less than the factor
_MANY_VARIABLES = 2000  # with more, the factor costs less at any C
_MAX_STEPS = 50
_MAX_CORRECTIONS = 4


def _minimise(
    rows: Floats, signs: Floats, targets: Floats, costs: Floats, point: Floats
) -> Sliced[tuple[Floats, int]]:
    """Minimise ½‖w‖² + ½ Σ cost·ξ² from `point`, which is (w, b) and is changed. Returns β and the steps."""
    penalised = np.append(np.ones(len(rows) - 1), 0.0)

    def objective(point: Floats, excess: Floats) -> float:
        return float(penalised @ point**2 + costs @ np.maximum(signs * excess, 0.0) ** 2)

    excess, was_settled, steps = targets - point @ rows, False, 0
    while steps < _MAX_STEPS:
        steps += 1
        has_slack = signs * excess > 0
        active, hessian = np.flatnonzero(has_slack), np.diag(np.maximum(penalised, 1e-12))
        for some in spans(len(active), 0.04 * len(rows) ** 2 + 4 * len(rows)):
            part = rows.take(active[some], axis=1) * np.sqrt(costs[active[some]])
            hessian += part @ part.T
            yield
        step = np.linalg.solve(hessian, rows @ (costs * has_slack * excess) - penalised * point)
        change, length, before = step @ rows, 1.0, objective(point, excess)
        # A full step that leaves the same points with slack is exact. One more removes its rounding.
        is_settled = np.array_equal(signs * (excess - change) > 0, has_slack)
        while not is_settled and length > 1e-9:
            if objective(point + length * step, excess - length * change) < before:
                break
            length /= 2
        point += length * step
        excess = excess - length * change
        if (is_settled and was_settled) or length <= 1e-9:
            break
        was_settled = is_settled
        yield
    return costs * np.where(signs * excess > 0, excess, 0.0), steps


def newton_start(problem: Problem) -> Sliced[Decomposition | None]:
    """None for any other loss, and where the problem is small, easy or of high rank."""
    dual = problem.dual
    if dual.ridge is None or len(dual) < _MIN_VARIABLES or not problem.kernel.is_psd:
        return None
    operator, ridge = (yield from operator_for(problem)), float(dual.ridge.min())
    is_easy = operator.size < _MIN_CONDITION * ridge and len(dual) < _MANY_VARIABLES
    if is_easy and not isinstance(operator, ExplicitOperator):
        return None
    factor = yield from factorise(operator, 1e-3 * ridge / len(dual))
    if factor.remainder.sum() > ridge:  # the corrections below might not converge
        return None
    rows = np.vstack([factor.rows.take(dual.item, axis=1), np.ones(len(dual))])
    point, targets, steps = np.zeros(len(rows)), dual.targets, 0
    for _ in range(_MAX_CORRECTIONS):
        try:
            beta, taken = yield from _minimise(rows, dual.targets, targets, 1 / dual.ridge, point)
        except np.linalg.LinAlgError:
            return None
        steps += taken
        beta = np.clip(beta, dual.lower, dual.upper)
        restore_equalities(dual, beta, (beta == 0).astype(float))
        w = point[:-1].copy() if factor.pivots is None else None
        iterate = yield from iterate_at(problem.dual, operator, beta, problem.tol, 0.0, w)
        if iterate.is_certified:
            break
        # Move the targets by what the factor misses of the true kernel.
        targets = dual.targets - dual.scores(iterate.model.values) + (rows[:-1] @ beta) @ rows[:-1]
    if not np.isfinite(iterate.residual).all():
        return None
    return Decomposition(dual, operator, problem.tol, iterate, warm_started=True, steps=steps)
