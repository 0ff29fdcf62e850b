"""From a solver's state to a Fit."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.engine.arrays import Floats
from svmviz.engine.fit import Fit
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.predictor import Function
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.dual.certificate import Iterate
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.explicit_features import ExplicitOperator
from svmviz.engine.solvers.dual.functions import Plane
from svmviz.engine.solvers.dual.infeasibility import witness_of
from svmviz.engine.solvers.dual.kernel_operator import EPS, KernelOperator
from svmviz.engine.solvers.dual.problem import Dual, upper_bounds
from svmviz.engine.training_set import TrainingSet

_CHECKED = 600  # items up to which the Gram matrix of a doubtful kernel is tested


@dataclass(frozen=True, eq=False)
class Problem:
    """What is to be solved."""

    examples: TrainingSet
    settings: Settings
    kernel: Kernel
    dual: Dual


@dataclass(frozen=True, eq=False)
class WarmStart:
    """What a later solve can start from."""

    problem: Problem
    space: KernelOperator
    at: Iterate
    stiff: bool  # whether pair steps failed to pay


def warm_start_of(problem: Problem, descent: Decomposition) -> WarmStart | None:
    turned = isinstance(descent.space, ExplicitOperator) and descent.space.turn is not None
    return None if turned else WarmStart(problem, descent.space, descent.at, descent.stiff)


def provisional_fit(
    problem: Problem, function: Function, decision: Floats, b: float, norm_squared: float, **known: Any
) -> Fit:
    """A Fit that shows some f: running and with α = 0, but for what is `known`."""
    examples, settings = problem.examples, problem.settings
    slack = settings.model_type.slack(examples.scores(decision), examples.targets, settings)
    upper = upper_bounds(examples, settings)
    unknown: dict[str, Any] = {
        "status": "running",
        "coefficients": np.zeros(len(decision)),
        "alpha": np.zeros(len(examples)),
        "loss_term": 0.0 if problem.dual.hard or "loss_term" in known else float(upper @ slack),
        "dual": 0.0,
        "iterations": 0,
    }
    return Fit(
        examples=examples,
        settings=settings,
        kernel=problem.kernel,
        function=function,
        decision=decision,
        b=b,
        upper=upper,
        slack=slack,
        norm_squared=norm_squared,
        penalty_term=norm_squared / 2,
        **(unknown | known),
    )


def alphas(problem: Problem, beta: Floats) -> Floats:
    return np.abs(problem.dual.per_example(beta, len(problem.examples)))


def fit_of(problem: Problem, space: KernelOperator, at: Iterate, iterations: int, **known: Any) -> Fit:
    """The Fit of an iterate: `running`, unless what is `known` says otherwise."""
    dual, model = problem.dual, at.model
    intercept = at.intercept + dual.offset
    if not dual.balanced:
        intercept -= space.function(model, 0.0)[1]  # a ranking has b = 0, wherever the features were centred
    function, b = space.function(model, intercept)
    norm_squared = max(model.norm_squared, 0.0) if problem.kernel.is_psd else model.norm_squared
    found = {
        "coefficients": model.coefficients.copy(),
        "alpha": alphas(problem, at.beta),
        "loss_term": at.loss,
        "dual": at.dual,
        "iterations": iterations,
        "w": function.w if isinstance(function, Plane) else None,
    }
    fit = provisional_fit(
        problem, function, model.values + intercept, b * dual.balanced + 0.0, norm_squared, **(found | known)
    )
    fit.slack[fit.slack <= at.noise + 4 * EPS * abs(intercept)] = 0.0
    return fit


def _valid_here(dual: Dual, space: KernelOperator) -> bool:
    """Whether the kernel is known to be positive semi-definite on the items that take part."""
    if space.kernel.is_psd:
        return True
    used = np.unique(dual.item if dual.worse is None else [dual.item, dual.worse])
    if len(used) > _CHECKED:
        return False
    for some in (used[:32], used):  # most kernels that fail, fail on the first few
        gram = space.kernel.matrix(space.items[some], space.items[some])
        gram[np.diag_indices(len(some))] += 8 * EPS * len(some) * np.abs(gram).max() + 1e-300
        try:
            np.linalg.cholesky(gram)
        except np.linalg.LinAlgError:
            return False
    return True


def _why_stopped(descent: Decomposition, gap: float, violation: float) -> str:
    dual, space = descent.dual, descent.space
    reached = f"The gap is {abs(gap):.1e} and the worst KKT violation {violation:.1e}."
    if descent.note:
        return descent.note.format(reached=reached)
    if dual.hard and not _valid_here(dual, space):
        return (
            "This kernel is not valid on these points, and with a hard margin α grows without end. "
            "Use a finite C."
        )
    if dual.hard and space.kernel.separates:
        return (
            f"A hard margin exists, but it is too thin for float64 arithmetic to find. {reached} "
            "Use a finite C or a larger gamma."
        )
    remedy = "Use a finite C" if dual.hard else "Lower C"
    return f"float64 arithmetic can get no closer. {reached} {remedy}, standardise the points, or raise tol."


def final_fit(problem: Problem, descent: Decomposition, iterations: int) -> Fit:
    """The Fit of a descent that has ended."""
    at, space, status, note, witness = descent.at, descent.space, descent.status, "", None
    if status == "optimal" and not _valid_here(problem.dual, space):
        status = "stationary"
        note = "This kernel is not valid in general, so this is a stationary point and may not be the best."
    elif descent.ray is not None:
        note = f"{problem.settings.model_type.not_separable_note} Use a finite C for a soft margin."
        witness = witness_of(problem.dual, descent.ray, len(problem.examples))
    elif status == "stopped":
        if not descent.note and not at.primal <= descent.best.primal:
            at, space = replace(descent.best, dual=descent.highest), descent.best_space
        note = _why_stopped(descent, fit_of(problem, space, at, 0).gap, at.violation)
    memory = warm_start_of(problem, descent) if status == "optimal" or descent.note else None
    return fit_of(problem, space, at, iterations, status=status, note=note, witness=witness, memory=memory)
