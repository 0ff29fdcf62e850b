"""An active-set method, for a start that is nearly optimal, as after an edit.

A step puts all the free α on their margins at once, or stops where one reaches a bound. Once they are there,
the worst violator is freed.
"""

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.engine.solvers.weston_watkins.problem import Iterate, JointProblem

_MAX_STEPS = 80
_MAX_FREE = 500
_MAX_VALUES = 2_000_000  # of the kernel, in one step
_RIDGE = 1e-12  # lets a step follow a direction along which the dual is flat
_VIOLATION = 1e-9


def _newton_step(gram: Floats, signs: Floats, right: Floats, size: float) -> tuple[Floats, Floats]:
    """The changes of the free α and of b. `signs` has +1 at an α's own class, and −1 at the other."""
    count, class_count = signs.shape
    system = np.zeros((count + class_count,) * 2)
    system[:count, :count], system[count:, count:] = gram * (signs @ signs.T), -1 / size
    system[:count, count:], system[count:, :count] = signs, signs.T
    system += _RIDGE * np.diag(np.repeat([size, -1 / size], signs.shape))
    step = np.asarray(np.linalg.solve(system, right), float)
    return step[:count], step[count:]


def _signs(problem: JointProblem, points: Ints, others: Ints) -> Floats:
    unit = np.eye(problem.class_count)
    return unit[problem.labels[points]] - unit[others]


def fixes_intercepts(problem: JointProblem, alpha: Floats) -> bool:
    """Whether the free α link all the classes. If not, other b may be optimal too."""
    is_free = (alpha > 1e-9 * alpha.max()) & (alpha < (1 - 1e-9) * problem.upper)
    signs = _signs(problem, *is_free.nonzero())
    return bool(np.linalg.matrix_rank(signs.T @ signs) == problem.class_count - 1)


def refine(problem: JointProblem, start: Iterate) -> Sliced[Iterate | None]:
    """The optimum, or None if a few steps do not reach it."""
    operator, upper, alpha, b = problem.operator, problem.upper, start.alpha.copy(), start.b
    values = np.column_stack([vector.values for vector in (yield from problem.weight_vectors(start))])
    is_free = (alpha > 0) & (alpha < upper)
    for _ in range(_MAX_STEPS):
        free = points, others = is_free.nonzero()
        if not 0 < len(points) <= min(_MAX_FREE, _MAX_VALUES / problem.count):
            return None
        rows, signs = np.empty((len(points), problem.count)), _signs(problem, points, others)
        for some in spans(len(points), problem.count * operator.ns_per_value):
            rows[some] = operator.rows(points[some])
            yield
        right = np.append(1 - problem.margins(values + b)[free], -problem.coefficients(alpha).sum(axis=0))
        try:
            change, shift = _newton_step(rows[:, points], signs, right, operator.size or 1.0)
        except np.linalg.LinAlgError:
            return None
        bounds = np.where(change > 0, upper[free], 0.0)
        lengths = np.where(change != 0, (bounds - alpha[free]) / change, np.inf)
        first = int(lengths.argmin())
        length = min(1.0, lengths[first])
        alpha[free] = (alpha[free] + length * change).clip(0, upper[free])
        values, b = values + rows.T @ (signs * (length * change)[:, None]), b + length * shift
        yield
        if length < 1:
            blocked = points[first], others[first]
            alpha[blocked], is_free[blocked] = bounds[first], False
            continue
        shortfall = 1 - problem.margins(values + b)
        violations = np.where(alpha > 0, -shortfall, shortfall) * ~(is_free | problem.is_own)
        if violations.max() <= _VIOLATION:
            return Iterate(alpha, b, is_close=True)
        is_free.flat[violations.argmax()] = True
    return None
