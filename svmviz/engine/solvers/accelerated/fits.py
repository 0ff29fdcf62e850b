"""From a solver's state to a Fit."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.standard import Linear
from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.problems.problem import Problem, upper_bounds
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.functions import Constant, Plane
from svmviz.engine.results.predictor import NOT_VALID_NOTE, Function
from svmviz.engine.solvers.accelerated.decomposition import Decomposition, PrimalEstimate
from svmviz.engine.solvers.certificate import Iterate
from svmviz.engine.solvers.explicit_features import ExplicitOperator
from svmviz.engine.solvers.infeasibility import shares_of
from svmviz.engine.solvers.operators import EPS, KernelOperator

_MAX_PSD_CHECK = 600  # items up to which the Gram matrix of a kernel that may not be valid is tested
_LEAST_EPSILON = 1e-11  # of the targets' range: the last linear solve can magnify the rounding of f this far


@dataclass(frozen=True, eq=False)
class WarmStart:
    """What a later solve can start from."""

    problem: Problem
    operator: KernelOperator
    iterate: Iterate
    ill_conditioned: bool  # whether pair steps stalled


def warm_start_of(problem: Problem, solver: Decomposition) -> WarmStart | None:
    rotated = isinstance(solver.operator, ExplicitOperator) and solver.operator.rotation is not None
    return None if rotated else WarmStart(problem, solver.operator, solver.iterate, solver.ill_conditioned)


def provisional_fit(
    problem: Problem,
    function: Function,
    decision: Floats,
    b: float,
    norm_squared: float,
    multiplier: float | None = None,
    **known: Any,
) -> Fit:
    """A Fit that shows some f: running and with α = 0, but for what is `known`."""
    examples, settings, dual = problem.examples, problem.settings, problem.dual
    model_type = model_type_of(settings)
    equivalent = model_type.equivalent(settings, multiplier)
    slack = model_type.slack(examples.scores(decision), examples.targets, equivalent)
    upper = upper_bounds(examples, equivalent)
    if dual.hard or "loss_term" in known:
        loss_term = 0.0
    elif dual.ridge is not None:
        loss_term = dual.loss(dual.targets - dual.scores(decision))
    else:
        loss_term = float(upper @ slack)
        loss_term += 0.0 if dual.normalised else dual.constraint_term(b, equivalent.epsilon)
    unknown: dict[str, Any] = {
        "status": "running",
        "coefficients": np.zeros(len(decision)),
        "alpha": np.zeros(len(examples)),
        "loss_term": loss_term,
        "dual": -math.inf if sum(dual.totals) else 0.0,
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
        multiplier=multiplier,
        norm_squared=norm_squared,
        penalty_term=norm_squared / 2,
        **(unknown | known),
    )


def provisional_fit_from(problem: Problem, earlier: Fit, decision: Floats) -> Fit:
    """The earlier f, as a running Fit of this problem."""
    w = earlier.w if isinstance(problem.kernel, Linear) else None
    known: dict[str, Any] = {"w": w, "warm_start": earlier.warm_start, "multiplier": earlier.multiplier}
    return provisional_fit(problem, earlier.function, decision, earlier.b, earlier.norm_squared, **known)


def alphas(problem: Problem, beta: Floats, multiplier: float | None) -> Floats:
    alpha = np.abs(problem.dual.per_example(beta, len(problem.examples)))
    return alpha * (1 / multiplier) if problem.dual.normalised and multiplier else alpha


def _shown_objective(dual: Dual, value: float, multiplier: float | None) -> float:
    """In ν-SVC, turn a value of its objective into that of the C-SVM at C = 1/ρ."""
    if dual.normalised and multiplier:
        return (value / multiplier + 2 * dual.totals[0]) / multiplier
    return value


def _multiplier(dual: Dual, iterate: Iterate) -> float | None:
    """The ρ of a ν-SVC or the ε of a ν-SVR. An ε within rounding error of 0 is 0."""
    if not dual.has_groups:
        return None
    if dual.normalised:
        return iterate.f_scale
    noise = max(iterate.noise, _LEAST_EPSILON * float(np.ptp(dual.targets)))
    return iterate.half_width if iterate.half_width > noise else 0.0


def fit_of(
    problem: Problem, operator: KernelOperator, iterate: Iterate, iterations: int, **known: Any
) -> Fit:
    """The Fit of an iterate: `running`, unless what is `known` says otherwise."""
    dual, model = problem.dual, iterate.weights
    intercept, noise = iterate.intercept + dual.offset, iterate.noise
    multiplier = _multiplier(dual, iterate)
    if dual.normalised:
        model, intercept, noise = (
            model.scaled(1 / iterate.f_scale),
            intercept / iterate.f_scale,
            noise / iterate.f_scale,
        )
    if not dual.has_equality:  # then b = 0, wherever the features were centred
        intercept -= operator.function(model, 0.0)[1]
    function, b = operator.function(model, intercept)
    if isinstance(problem.kernel, Linear) and not isinstance(function, Plane):
        w = model.coefficients @ operator.items * model.values.any()
        function = Plane(w, np.zeros(len(w)), intercept)
    norm_squared = 0.0 if model.norm_squared < 0 and problem.kernel.is_psd else model.norm_squared
    found: dict[str, Any] = {
        "coefficients": model.coefficients.copy(),
        "alpha": alphas(problem, iterate.beta, multiplier),
        "multiplier": multiplier,
        "dual": _shown_objective(dual, iterate.dual, multiplier),
        "iterations": iterations,
        "w": function.w if isinstance(function, Plane) else None,
    }
    if not dual.normalised or iterate.f_scale == -iterate.half_width:  # else the slack is that of another ρ
        found["loss_term"] = _shown_objective(dual, iterate.loss, multiplier)
    b = b * dual.has_equality + 0.0
    fit = provisional_fit(problem, function, model.values + intercept, b, norm_squared, **(found | known))
    fit.slack[fit.slack <= noise + 4 * EPS * abs(intercept)] = 0.0
    return fit


def _is_psd_here(dual: Dual, operator: KernelOperator) -> bool:
    """Whether the kernel is known to be positive semi-definite on the items that take part."""
    if operator.kernel.is_psd:
        return True
    used = np.unique(dual.item if dual.pair_loser_index is None else [dual.item, dual.pair_loser_index])
    if len(used) > _MAX_PSD_CHECK:
        return False
    for some in (used[:32], used):  # most kernels that fail, fail on the first few
        gram = operator.kernel.matrix(operator.items[some], operator.items[some])
        gram[np.diag_indices(len(some))] += 8 * EPS * len(some) * np.abs(gram).max() + 1e-300
        try:
            np.linalg.cholesky(gram)
        except np.linalg.LinAlgError:
            return False
    return True


def _why_stopped(solver: Decomposition, gap: float, violation: float) -> str:
    dual, operator = solver.dual, solver.operator
    reached = f"The gap is {abs(gap):.1e} and the worst KKT violation {violation:.1e}."
    if solver.note:
        return solver.note.format(reached=reached)
    if dual.hard and not _is_psd_here(dual, operator):
        return (
            "This kernel is not valid on these points, and with a hard margin α grows without end. "
            "Use a finite C."
        )
    if dual.ridge is not None and not _is_psd_here(dual, operator):
        return "This kernel is not valid here, and with the squared hinge α grows without end. Lower C."
    if dual.hard and operator.kernel.separates:
        return (
            f"A hard margin exists, but it is too thin for float64 arithmetic to find. {reached} "
            "Use a finite C or a larger gamma."
        )
    remedy = "Use a finite C" if dual.hard else "Lower C" if dual.targets.any() else "Raise ν"
    return f"float64 arithmetic can get no closer. {reached} {remedy}, standardise the points, or raise tol."


def final_fit(problem: Problem, solver: Decomposition, iterations: int) -> Fit:
    """The Fit of a solver that has ended. For a caller's matrix, `Predictor.proved` completes the proof."""
    iterate, operator, status, note, shares = solver.iterate, solver.operator, solver.status, "", None
    if status == "optimal" and not (problem.kernel.seems_psd or _is_psd_here(problem.dual, operator)):
        status = "stationary"
        note = NOT_VALID_NOTE
    elif solver.ray is not None:
        model_type = model_type_of(problem.settings)
        note = f"{model_type.not_separable_note} {model_type.not_separable_remedy}"
        if problem.dual.normalised:  # there is no ρ to divide by
            iterate = replace(iterate, weights=iterate.weights.zeroed(), intercept=0.0, f_scale=1.0)
        shares = shares_of(problem.dual, solver.ray, len(problem.examples))
    elif status == "stopped":
        if not solver.note and not iterate.primal <= solver.best.primal:
            iterate, operator = replace(solver.best, dual=solver.best_dual), solver.best_operator
        note = _why_stopped(solver, fit_of(problem, operator, iterate, 0).gap, iterate.violation)
    state = warm_start_of(problem, solver) if status == "optimal" or solver.note else None
    return fit_of(
        problem,
        operator,
        iterate,
        iterations,
        status=status,
        note=note,
        infeasibility_certificate=shares,
        warm_start=state,
    )


@dataclass(eq=False)
class Progress:
    """How far a streamed solve has come. The solver writes it, and `running_fit` reads it between slices."""

    problem: Problem
    warm: Fit | None  # the earlier fit, for as long as `provisional` may be made from it
    provisional: Fit | None = None  # an earlier fit's or a sample's f, shown until an iterate is better
    method_iterate: tuple[KernelOperator, Iterate] | None = None  # of Platt's or the interior-point method
    solver: Decomposition | None = None
    steps: int = 0  # those not taken by `solver`
    result: Fit | None = None

    @property
    def iterations(self) -> int:
        return self.steps + (self.solver.steps if self.solver else 0)

    def _primal(self, fit: Fit) -> float:
        """The fit's primal value, on the scale of an iterate's."""
        dual = self.problem.dual
        return PrimalEstimate.from_fit(dual, fit).primal(dual) if dual.normalised else fit.primal

    def _dual_bound(self, multiplier: float | None) -> dict[str, float]:
        """The field `dual` of a running fit. It is at least 0 wherever α = 0 is feasible."""
        if self.solver is None:
            return {}
        value = _shown_objective(self.problem.dual, self.solver.iterate.dual, multiplier)
        return {"dual": value if sum(self.problem.dual.totals) else max(value, 0.0)}

    def running_fit(self, provisional: Fit | None) -> Fit:
        """Whichever of the provisional fit and the iterates has the least primal value."""
        problem, solver, shown = self.problem, self.solver, self.method_iterate
        known: dict[str, Any] = {"warm_start": provisional.warm_start if provisional else None}
        if solver is not None:
            if shown is None or not shown[1].primal < solver.best.primal:
                shown = solver.best_operator, solver.best
            known = {"warm_start": warm_start_of(problem, solver)}
        if shown and (
            provisional is None or problem.dual.hard or shown[1].primal <= self._primal(provisional)
        ):
            known |= self._dual_bound(_multiplier(problem.dual, shown[1]))
            return fit_of(problem, *shown, self.iterations, **known)
        if provisional is None:
            b = problem.dual.offset
            provisional = provisional_fit(problem, Constant(b), np.full(problem.dual.items, b), b, 0.0)
            if isinstance(problem.kernel, Linear):
                known["w"] = np.zeros(problem.examples.items.shape[1])
        if solver is not None:
            known["alpha"] = alphas(problem, solver.iterate.beta, provisional.multiplier)
        known |= self._dual_bound(provisional.multiplier)
        return replace(provisional, iterations=self.iterations, **known)
