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
from svmviz.engine.solvers.dual.decomposition import Descent
from svmviz.engine.solvers.dual.explicit_features import FeatureSpace
from svmviz.engine.solvers.dual.functions import Plane
from svmviz.engine.solvers.dual.infeasibility import witness_of
from svmviz.engine.solvers.dual.kernel_operator import EPS, Space
from svmviz.engine.solvers.dual.problem import Dual, uppers
from svmviz.engine.training_set import Examples

_CHECKED = 600  # items up to which the Gram matrix of a doubtful kernel is tested


@dataclass(frozen=True, eq=False)
class Job:
    """What is to be solved."""

    examples: Examples
    settings: Settings
    kernel: Kernel
    dual: Dual


@dataclass(frozen=True, eq=False)
class Memory:
    """What a later solve can start from."""

    job: Job
    space: Space
    at: Iterate
    stiff: bool  # whether pair steps failed to pay


def memory_of(job: Job, descent: Descent) -> Memory | None:
    turned = isinstance(descent.space, FeatureSpace) and descent.space.turn is not None
    return None if turned else Memory(job, descent.space, descent.at, descent.stiff)


def sketched(
    job: Job, function: Function, decision: Floats, b: float, norm_squared: float, **known: Any
) -> Fit:
    """A Fit that shows some f: running and with α = 0, but for what is `known`."""
    examples, settings = job.examples, job.settings
    slack = settings.model_type.slack(examples.scores(decision), examples.targets, settings)
    upper = uppers(examples, settings)
    unknown: dict[str, Any] = {
        "status": "running",
        "coefficients": np.zeros(len(decision)),
        "alpha": np.zeros(len(examples)),
        "loss_term": 0.0 if job.dual.hard or "loss_term" in known else float(upper @ slack),
        "dual": 0.0,
        "iterations": 0,
    }
    return Fit(
        examples=examples,
        settings=settings,
        kernel=job.kernel,
        function=function,
        decision=decision,
        b=b,
        upper=upper,
        slack=slack,
        norm_squared=norm_squared,
        penalty_term=norm_squared / 2,
        **(unknown | known),
    )


def alphas(job: Job, beta: Floats) -> Floats:
    return np.abs(job.dual.per_example(beta, len(job.examples)))


def report(job: Job, space: Space, at: Iterate, iterations: int, **known: Any) -> Fit:
    """The Fit of an iterate: `running`, unless what is `known` says otherwise."""
    dual, model = job.dual, at.model
    height = at.height + dual.offset
    if not dual.balanced:
        height -= space.function(model, 0.0)[1]  # a ranking has b = 0, wherever the features were centred
    function, b = space.function(model, height)
    norm_squared = max(model.norm_squared, 0.0) if job.kernel.valid else model.norm_squared
    found = {
        "coefficients": model.coefficients.copy(),
        "alpha": alphas(job, at.beta),
        "loss_term": at.loss,
        "dual": at.dual,
        "iterations": iterations,
        "w": function.w if isinstance(function, Plane) else None,
    }
    fit = sketched(
        job, function, model.values + height, b * dual.balanced + 0.0, norm_squared, **(found | known)
    )
    fit.slack[fit.slack <= at.noise + 4 * EPS * abs(height)] = 0.0
    return fit


def _valid_here(dual: Dual, space: Space) -> bool:
    """Whether the kernel is known to be positive semi-definite on the items that take part."""
    if space.kernel.valid:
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


def _why_stopped(descent: Descent, gap: float, violation: float) -> str:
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


def conclusion(job: Job, descent: Descent, iterations: int) -> Fit:
    """The Fit of a descent that has ended."""
    at, space, status, note, witness = descent.at, descent.space, descent.status, "", None
    if status == "optimal" and not _valid_here(job.dual, space):
        status = "stationary"
        note = "This kernel is not valid in general, so this is a stationary point and may not be the best."
    elif descent.ray is not None:
        note = f"{job.settings.model_type.not_separable_note} Use a finite C for a soft margin."
        witness = witness_of(job.dual, descent.ray, len(job.examples))
    elif status == "stopped":
        if not descent.note and not at.primal <= descent.best.primal:
            at, space = replace(descent.best, dual=descent.highest), descent.best_space
        note = _why_stopped(descent, report(job, space, at, 0).gap, at.violation)
    memory = memory_of(job, descent) if status == "optimal" or descent.note else None
    return report(job, space, at, iterations, status=status, note=note, witness=witness, memory=memory)
