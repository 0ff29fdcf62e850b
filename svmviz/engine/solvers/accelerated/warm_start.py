"""Starting from an earlier Fit: its f gives the provisional fit, and its α the first iterate."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items, kind_of
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.standard import Linear
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.problems.problem import Problem, upper_bounds
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.functions import Constant, Expansion, Plane, Polynomial
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.engine.solvers.accelerated.decomposition import Decomposition, PrimalEstimate
from svmviz.engine.solvers.accelerated.fits import Progress, WarmStart, provisional_fit_from
from svmviz.engine.solvers.certificate import assess
from svmviz.engine.solvers.explicit_features import operator_for
from svmviz.engine.solvers.operators import (
    EPS,
    MAX_DRIFT,
    ImplicitOperator,
    KernelOperator,
    WeightVector,
)

MAX_C_FACTOR = 12.0  # past this factor in C, a fresh start is quicker
_MAX_KERNEL_CHANGE = 0.3  # likewise, as a share of the largest kernel value
_MAX_SHIFT = 0.05  # of a column's range: an item that moves less keeps a useful α


@dataclass(frozen=True, eq=False)
class Match:
    """Where things were before an edit; −1 for what is new."""

    examples: Ints
    items: Ints  # an item that has changed is new
    intact: bool  # whether the items are the very same


def _comparable(old: Items, new: Items) -> bool:
    return old.shape[1:] == new.shape[1:] and kind_of(old) == kind_of(new) and len(old) > 0


def _positions(old: int, new: int) -> Ints:
    positions = np.arange(new)
    positions[old:] = -1
    return positions


def match(old: TrainingSet, items: Items, new: TrainingSet) -> Match:
    """`items` are the old items, as the solver kept them."""
    if old is new:
        return Match(np.arange(len(new)), np.arange(len(items)), True)
    if old.ids is None or new.ids is None or np.array_equal(old.ids, new.ids):
        examples = _positions(len(old), len(new))
    else:
        order = np.argsort(old.ids, kind="stable")
        examples = order[np.minimum(np.searchsorted(old.ids, new.ids, sorter=order), len(old) - 1)]
        examples[old.ids[examples] != new.ids] = -1
    if old.pairs is None and new.pairs is None:
        before = examples.copy()
    else:
        before = _positions(len(items), len(new.items))
        if old.pairs is not None and new.pairs is not None and len(items) != len(new.items):
            before[new.pairs[examples >= 0]] = old.pairs[examples[examples >= 0]]
    differs = items.take(before, axis=0) != new.items
    before[np.flatnonzero(differs) // (differs.size // len(differs))] = -1
    intact = len(items) == len(before) and bool((before == np.arange(len(before))).all())
    return Match(examples, before, intact)


def evaluate(fit: Fit, items: Items) -> Sliced[Floats]:
    function = fit.function
    if isinstance(function, Expansion):
        return (
            yield from function.kernel.iter_matvec(function.centres, function.coefficients, items)
        ) + function.b
    explicit = isinstance(function, Plane | Polynomial | Constant) or fit.w is not None
    each = 50.0 if explicit else len(fit.decision) * fit.kernel.ns_per_value(items)
    values = np.empty(len(items))
    for some in spans(len(items), each):
        values[some] = function(items[some])
        yield
    return values


def provisional_fit_after_edit(problem: Problem, earlier: Fit) -> Sliced[Fit | None]:
    """None if the earlier f cannot stand for this problem's."""
    old, items = earlier.examples, problem.examples.items
    if earlier.model_type is not model_type_of(problem.settings) or earlier.status == "not_separable":
        return None
    if not _comparable(old.items, items) or (isinstance(problem.kernel, Linear) and earlier.w is None):
        return None
    found = match(old, old.items, problem.examples)
    decision, new = earlier.decision[found.items], np.flatnonzero(found.items < 0)
    if new.size:
        decision[new] = yield from evaluate(earlier, items[new])
    if not np.isfinite(decision).all():
        return None
    fit = provisional_fit_from(problem, earlier, decision)
    if earlier.has_support and earlier.coefficients is not None:
        kept = found.examples >= 0
        alpha = np.where(earlier.bound[found.examples], fit.upper, earlier.alpha[found.examples])
        np.copyto(fit.alpha, np.minimum(alpha, fit.upper), where=kept & np.isfinite(alpha))
        np.copyto(fit.coefficients, earlier.coefficients[found.items], where=found.items >= 0)  # type: ignore[arg-type]
    return fit


def _similar_kernel(old: KernelOperator, problem: Problem) -> bool:
    """Whether the kernel has changed so little that the old α is still a good start."""
    if type(old.kernel) is not type(problem.kernel):
        return False
    sample = old.items[:: 1 + len(old.items) // 12]
    before, after = (kernel.shifted().matrix(sample, sample) for kernel in (old.kernel, problem.kernel))
    return bool(np.abs(after - before).max() <= _MAX_KERNEL_CHANGE * np.abs(before).max())


def _moved_far(old: Items, new: TrainingSet, found: Match) -> int:
    """How many items are new or far from where they were. A scaling that is learnt again moves them all."""
    before = found.examples if new.pairs is None else _positions(len(old), len(new.items))
    if old.dtype == object:
        return len(before)
    far = np.abs(old[before] - new.items) > _MAX_SHIFT * np.ptp(new.items, axis=0)
    return int(np.count_nonzero(far.any(axis=1) | (before < 0)))


def _updated(
    saved: WarmStart, operator: ImplicitOperator, found: Match, scale: float, coefficients: Floats
) -> Sliced[WeightVector]:
    """The values for the new coefficients, at the cost of only what has changed."""
    old, known = saved.iterate.weights, found.items >= 0
    carried = np.where(known, scale * old.coefficients[found.items], 0.0)
    carried = np.where(np.abs(coefficients - carried) <= 4 * EPS * np.abs(carried), coefficients, carried)
    values = scale * old.values[found.items]
    if not found.intact:
        # An old item counts once, less once for each new item that stands in for it.
        lost = scale * old.coefficients * (1 - np.bincount(found.items[known], minlength=len(old.values)))
        values -= yield from operator.sums(saved.operator.items, lost, operator.items)
        values[~known] = yield from operator.sums(operator.items, carried, operator.items[~known])
    model = operator.make_model(carried, values, scale * (old.drift + old.reach / 4))
    if np.array_equal(carried, coefficients) and model.drift <= MAX_DRIFT * model.reach:
        return model
    return (yield from operator.after_step(model, coefficients, coefficients, 0.0))


def warm_start(progress: Progress, earlier: Fit | None) -> Sliced[Decomposition | None]:
    """None where a fresh start is better. With an invalid kernel the start would decide the answer."""
    if earlier is None:
        return None
    problem, saved, dual = progress.problem, earlier.warm_start, progress.problem.dual
    provisional = earlier if earlier.examples is problem.examples else progress.provisional
    if not isinstance(saved, WarmStart) or provisional is None or not problem.kernel.is_psd:
        return None
    old, iterate = saved.problem, saved.iterate
    same_type = model_type_of(old.settings) is model_type_of(problem.settings)
    if not same_type or not _comparable(saved.operator.items, problem.examples.items):
        return None
    found = match(old.examples, saved.operator.items, problem.examples)
    same_kernel = old.kernel is problem.kernel or old.kernel.text == problem.kernel.text
    most_new = 2 + len(found.items) // 4
    rescaled = np.count_nonzero(found.items < 0) > most_new
    if rescaled and _moved_far(saved.operator.items, problem.examples, found) > most_new:
        return None
    if not same_kernel and not _similar_kernel(saved.operator, problem):
        return None

    signed = old.dual.per_example(iterate.beta, len(old.examples))
    bound = (np.abs(signed) >= upper_bounds(old.examples, old.settings)) & (signed != 0)
    alpha_bound = model_type_of(problem.settings).alpha_bound
    scale = alpha_bound(problem.settings) / alpha_bound(old.settings) if bound.any() else 1.0
    if not 1 / MAX_C_FACTOR <= scale <= MAX_C_FACTOR:
        return None
    if iterate.largest * scale > MAX_C_FACTOR * dual.upper.max():
        return None
    source = found.examples[dual.example]
    beta = np.where(source >= 0, scale * signed[source], 0.0)
    if not dual.hard:
        beta[bound[source]] *= 1e100  # what was at its bound stays there, whatever its weight is now
    # What was 0 but for rounding, as at ε = 0 where 0 is no bound, would now be free and fix the intercept.
    beta[np.abs(beta) < 1e-14 * scale * iterate.largest] = 0.0
    beta = np.minimum(np.maximum(beta, dual.lower), dual.upper)
    estimate = PrimalEstimate.from_fit(dual, provisional)
    dual.restore_equalities(beta, estimate.excess)

    unchanged = same_kernel and found.intact
    operator = saved.operator if unchanged else (yield from operator_for(problem))
    coefficients = dual.coefficients(beta)
    current = same_kernel and not rescaled and math.isfinite(iterate.weights.drift)
    if (
        current
        and isinstance(operator, ImplicitOperator)
        and isinstance(saved.operator, ImplicitOperator)
        and (unchanged or operator.shifted.text == saved.operator.shifted.text)
    ):
        model = yield from _updated(saved, operator, found, scale, coefficients)
    else:
        f_scale = iterate.f_scale if dual.normalised else dual.f_scale
        model = yield from operator.model(
            coefficients, float(np.abs(beta).max()) / f_scale, iterate.weights.w if same_kernel else None
        )
    iterate = assess(dual, beta, model, problem.tol)
    n_new = 48 + int(6 * math.sqrt(len(dual)) * min(abs(math.log(scale)), 1.0))
    solver = Decomposition(dual, operator, problem.tol, iterate, estimate, n_new=n_new, warm_started=True)
    solver.near_optimum, solver.ill_conditioned = True, saved.ill_conditioned
    return solver
