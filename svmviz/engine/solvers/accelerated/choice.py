"""Which acceleration applies when, and why.

`ACCELERATIONS` is tried from the top, until the certificate holds. Each entry only proposes α, and passes on
what it reached. Whatever is left is finished by `decomposition`, which can solve any dual alone.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.problems.problem import Problem
from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.accelerated import float32_smo, gram_rounds, primal_newton, squared_hinge
from svmviz.engine.solvers.accelerated.coordinate_descent import coordinate_descent
from svmviz.engine.solvers.accelerated.decomposition import (
    Decomposition,
    cold_start,
)
from svmviz.engine.solvers.accelerated.fits import Progress
from svmviz.engine.solvers.accelerated.sample_start import MIN_SAMPLED, sample_start
from svmviz.engine.solvers.explicit_features import ExplicitOperator, operator_for
from svmviz.engine.solvers.operators import EPS, ImplicitOperator, KernelOperator, SparseOperator

_MAX_LOW_RANK_ROWS = 1000  # items; with more and a low rank, sums that need no rows are quicker
_MAX_SHARED_LOW_RANK = 2500  # the same, where several solves share the rows
_MAX_WHOLE_MATRIX = 1500  # items; with more, too many rows of the whole matrix would go unused
_WIDE = 10.0  # nanoseconds for a kernel value; most such tables need most rows, so twice as many are formed
_MIN_NEWTON = 400  # variables; fewer need only a working set or two
_MAX_NEWTON_FEATURES = 400  # a Newton step costs their cube
_MAX_NEWTON_VALUES = 25_000_000  # variables times features, which are copied: 200 MB
_MIN_FLOAT32 = 400  # variables; for fewer, the whole Gram matrix costs less than setting float32 up
_MAX_PLANE_FLOAT32 = 12_000  # variables; more are quicker by interpolated sums
_MAX_PLANE_C = 2e6  # C·n, beyond which pair steps in the plane zigzag for long
_MAX_UNSAMPLED = 20_000  # variables of a table; with fewer, a sample saves less than it costs


@dataclass
class Attempt:
    """The problem is that of `progress`, or a sample of it."""

    progress: Progress
    problem: Problem
    operator: KernelOperator
    solver: Decomposition | None  # None until there is a better start than the dual's own

    @property
    def is_cold(self) -> bool:
        return self.solver is None


def has_low_rank(operator: KernelOperator) -> bool:
    """Whether f at every item is far cheaper than the rows of the support vectors."""
    if not isinstance(operator, ImplicitOperator) or isinstance(operator, SparseOperator):
        return True
    return operator.kernel.separates_in_plane(operator.items)


def _suits_squared_newton(attempt: Attempt) -> bool:
    dual = attempt.problem.dual
    if dual.ridge is None or len(dual) < _MIN_NEWTON or not attempt.problem.kernel.seems_psd:
        return False
    is_easy = attempt.operator.size < 6 * dual.ridge.min()  # the ridge then makes pair steps converge quickly
    return not is_easy or has_low_rank(attempt.operator)


def _squared_newton(attempt: Attempt) -> Sliced[Decomposition | None]:
    start = attempt.solver or (yield from cold_start(attempt.problem, attempt.operator))
    return (yield from squared_hinge.newton(attempt.problem, attempt.operator, start.iterate))


def _suits_hinge_newton(attempt: Attempt) -> bool:
    dual, operator = attempt.problem.dual, attempt.operator
    if not (attempt.is_cold and isinstance(operator, ExplicitOperator) and dual.is_box):
        return False
    width = len(operator.features)
    is_tall = len(dual) >= max(4 * width, _MIN_NEWTON // 2) and width <= _MAX_NEWTON_FEATURES
    fits = is_tall and len(dual) * width <= _MAX_NEWTON_VALUES and not compilation.is_plain()
    return fits and float(dual.upper.max()) * operator.size <= primal_newton.MAX_CONDITION * dual.f_scale


def _hinge_newton(attempt: Attempt) -> Sliced[Decomposition]:
    assert isinstance(attempt.operator, ExplicitOperator)
    return primal_newton.solve_hinge(attempt.problem, attempt.operator)


def _suits_coordinate_descent(attempt: Attempt) -> bool:
    dual = attempt.problem.dual
    return (
        attempt.is_cold and isinstance(attempt.operator, SparseOperator) and dual.is_box and dual.has_equality
    )


def _coordinate_descent(attempt: Attempt) -> Sliced[Decomposition]:
    assert isinstance(attempt.operator, SparseOperator)
    return coordinate_descent(attempt.problem, attempt.operator)


def _suits_sample(attempt: Attempt) -> bool:
    dual = attempt.problem.dual
    if not attempt.is_cold or len(dual) < MIN_SAMPLED or dual.hard or not attempt.problem.kernel.seems_psd:
        return False
    return len(attempt.progress.problem.dual) > _MAX_UNSAMPLED or not (
        _suits_float32(attempt) or _suits_gram_rounds(attempt)
    )


def _suits_float32(attempt: Attempt) -> bool:
    dual = attempt.problem.dual
    if len(dual) < _MIN_FLOAT32 or not float32_smo.can_solve(dual, attempt.operator):
        return False
    if not has_low_rank(attempt.operator):
        return True
    is_easy = len(dual) < _MAX_PLANE_FLOAT32 and dual.upper.max() * len(dual) <= _MAX_PLANE_C * dual.f_scale
    return is_easy and dual.start is None and (attempt.solver is None or not attempt.solver.iterate.largest)


def _float32(attempt: Attempt) -> Sliced[Decomposition]:
    solver = attempt.solver or (yield from cold_start(attempt.problem, attempt.operator))
    attempt.progress.solver = solver if attempt.problem is attempt.progress.problem else None
    return (yield from float32_smo.float32_smo(solver))


def _sample(attempt: Attempt) -> Sliced[Decomposition | None]:
    return sample_start(
        attempt.progress, attempt.problem, attempt.operator, lambda part: accelerated(attempt.progress, part)
    )


def _suits_gram_rounds(attempt: Attempt) -> bool:
    dual, operator = attempt.problem.dual, attempt.operator
    if dual.hard or not dual.has_equality or dual.items * 256 > gram_rounds.MAX_VALUES:
        return False
    if not has_low_rank(operator):
        return not (attempt.solver and attempt.solver.ill_conditioned)
    has_digits = (
        EPS * operator.size * len(dual) * float(dual.upper.max()) <= attempt.problem.tol * dual.f_scale
    )
    return attempt.is_cold and dual.items <= _MAX_LOW_RANK_ROWS and has_digits


def _gram_rounds(attempt: Attempt) -> Sliced[Decomposition]:
    dual, operator, tol = attempt.problem.dual, attempt.operator, attempt.problem.tol
    variables, drift = gram_rounds.Variables.at_start(dual), 0.0
    if attempt.solver is not None:
        iterate = attempt.solver.iterate
        variables.beta[:] = variables.applied[:] = iterate.beta
        variables.values[:], drift = dual.scores(iterate.weights.values), min(iterate.weights.drift, 1e300)
    records = np.array([gram_rounds.record_of(dual, drift)], gram_rounds.RECORD)
    is_whole = attempt.is_cold and dual.items <= _MAX_WHOLE_MATRIX * (
        2 if operator.ns_per_value > _WIDE else 1
    )
    cache = yield from gram_rounds.cache_for(operator, needs_most_rows=is_whole)
    record, before = records[0], attempt.progress.steps
    for _ in gram_rounds.take_rounds(cache, operator.lengths, variables, records, tol):
        attempt.progress.steps = before + int(record["steps"])
        yield
    attempt.progress.steps = before
    solver = yield from gram_rounds.hand_over(dual, operator, tol, variables.beta, variables.values, record)
    return solver


def shares_gram(kernel: Kernel, items: Items, subset_size: int) -> bool:
    """Whether subsets of about this size are quicker together, on one Gram matrix, than by the table."""
    is_low_rank = kernel.separates_in_plane(items) or kernel.is_linear
    return len(items) ** 2 <= gram_rounds.MAX_VALUES and not (
        is_low_rank and subset_size > _MAX_SHARED_LOW_RANK
    )


class Acceleration(NamedTuple):
    name: str
    why: str
    applies: Callable[[Attempt], bool]
    run: Callable[[Attempt], Sliced[Decomposition | None]]


ACCELERATIONS = (
    Acceleration(
        "squared Newton",
        "With the squared hinge every point with slack is free, but one linear system finds all their α.",
        _suits_squared_newton,
        _squared_newton,
    ),
    Acceleration(
        "hinge Newton",
        "With few features and many examples, one Newton step moves thousands of α to their bounds.",
        _suits_hinge_newton,
        _hinge_newton,
    ),
    Acceleration(
        "coordinate descent",
        "With sparse features and w at hand, a step costs only the non-zero values of one row.",
        _suits_coordinate_descent,
        _coordinate_descent,
    ),
    Acceleration(
        "sample",
        "The f of a quarter of the examples tells which α belong at C, and their rows are never needed.",
        _suits_sample,
        _sample,
    ),
    Acceleration(
        "float32",
        "On few columns a row of rbf or laplacian is so cheap in float32 that it need hardly be kept.",
        _suits_float32,
        _float32,
    ),
    Acceleration(
        "Gram rounds",
        "With kernel rows in memory, a whole solve runs in compiled code, and no row is computed twice.",
        _suits_gram_rounds,
        _gram_rounds,
    ),
)


def accelerated(
    progress: Progress, problem: Problem, solver: Decomposition | None = None
) -> Sliced[Decomposition]:
    """Solve the problem to the end, from `solver` if one is given."""
    operator = solver.operator if solver else (yield from operator_for(problem))
    attempt, is_shown = Attempt(progress, problem, operator, solver), problem is progress.problem
    for acceleration in ACCELERATIONS:
        if solver is not None and solver.status != "running":
            return solver
        if acceleration.applies(attempt) and (better := (yield from acceleration.run(attempt))):
            progress.steps += solver.steps if solver and solver is not better else 0
            solver = attempt.solver = better
            progress.solver = solver if is_shown else None
    solver = solver or (yield from cold_start(problem, operator))
    progress.solver = solver if is_shown else None
    yield from solver.run()
    return solver
