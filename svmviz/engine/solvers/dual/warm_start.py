"""Starting from an earlier Fit: its f gives the first picture, and its α the first iterate."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.fit import Fit
from svmviz.engine.items import Items, kind_of
from svmviz.engine.kernels.standard import Linear
from svmviz.engine.slices import Sliced, spans
from svmviz.engine.solvers.dual.certificate import assess
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.explicit_features import operator_for
from svmviz.engine.solvers.dual.functions import Constant, Expansion, Plane, Polynomial
from svmviz.engine.solvers.dual.kernel_operator import EPS, ImplicitOperator, KernelOperator, WeightVector
from svmviz.engine.solvers.dual.primal_estimate import PrimalEstimate
from svmviz.engine.solvers.dual.problem import Dual, upper_bounds
from svmviz.engine.solvers.dual.results import Problem, WarmStart, provisional_fit
from svmviz.engine.training_set import TrainingSet

_FURTHEST = 12.0  # past this factor in C, a fresh start is quicker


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
            yield from function.kernel.summing(function.centres, function.coefficients, items)
        ) + function.b
    explicit = isinstance(function, Plane | Polynomial | Constant) or fit.w is not None
    each = 50.0 if explicit else len(fit.decision) * fit.kernel.effort_each(items)
    values = np.empty(len(items))
    for some in spans(len(items), each):
        values[some] = function(items[some])
        yield
    return values


def provisional_fit_from(problem: Problem, earlier: Fit, decision: Floats) -> Fit:
    """The earlier f, as a running Fit of this problem."""
    w = earlier.w if isinstance(problem.kernel, Linear) else None
    return provisional_fit(
        problem, earlier.function, decision, earlier.b, earlier.norm_squared, w=w, memory=earlier.memory
    )


def provisional_fit_after_edit(problem: Problem, earlier: Fit) -> Sliced[Fit | None]:
    """None if the earlier f cannot stand for this problem's."""
    old, items = earlier.examples, problem.examples.items
    if earlier.model_type is not problem.settings.model_type or earlier.status == "not_separable":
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


def rebalance(dual: Dual, beta: Floats, guide: Floats) -> None:
    """Restore Σβ = 0 by moving the variables nearest to their margins."""
    excess, blur = dual.imbalance(beta)
    if not excess:
        return
    ends = dual.lower if excess > 0 else dual.upper
    rooms = np.minimum(np.abs(ends - beta), abs(excess))
    distances = np.where(rooms > 0, np.abs(guide), np.inf)
    count = 8
    while True:
        nearest = np.argpartition(distances, min(count, len(beta)) - 1)[:count]
        if rooms[nearest].sum() >= abs(excess) or count >= len(beta):
            break
        count *= 16
    nearest = nearest[np.argsort(distances[nearest])]
    last = min(int(np.searchsorted(np.cumsum(rooms[nearest]), abs(excess))), len(nearest) - 1)
    beta[nearest[:last]] = ends[nearest[:last]]
    k = nearest[last]
    beta[k] -= beta.sum()
    if beta[k] <= dual.lower[k] + blur:
        beta[k] = dual.lower[k]
    elif beta[k] >= dual.upper[k] - blur:
        beta[k] = dual.upper[k]


def _alike(old: KernelOperator, problem: Problem) -> bool:
    """Whether the kernel has changed so little that the old α is still a good start."""
    if type(old.kernel) is not type(problem.kernel):
        return False
    sample = old.items[:: 1 + len(old.items) // 12]
    before, after = (kernel.shifted().matrix(sample, sample) for kernel in (old.kernel, problem.kernel))
    return bool(np.abs(after - before).max() <= 0.3 * np.abs(before).max())


def _updated(
    memory: WarmStart, space: ImplicitOperator, found: Match, scale: float, coefficients: Floats
) -> Sliced[WeightVector]:
    """The values for the new coefficients, at the cost of only what has changed."""
    old, known = memory.at.model, found.items >= 0
    carried = np.where(known, scale * old.coefficients[found.items], 0.0)
    carried = np.where(np.abs(coefficients - carried) <= 4 * EPS * np.abs(carried), coefficients, carried)
    values = scale * old.values[found.items]
    if not found.intact:
        # An old item counts once, less once for each new item that stands in for it.
        lost = scale * old.coefficients * (1 - np.bincount(found.items[known], minlength=len(old.values)))
        values -= yield from space.sums(memory.space.items, lost, space.items)
        values[~known] = yield from space.sums(space.items, carried, space.items[~known])
    model = space.holding(carried, values, scale * (old.drift + old.noise / 4))
    if np.array_equal(carried, coefficients) and model.drift <= 8 * model.noise:
        return model
    return (yield from space.moved(model, coefficients, coefficients, 0.0))


def resume(problem: Problem, earlier: Fit, picture: Fit | None) -> Sliced[Decomposition | None]:
    """None where a fresh start is better. With an invalid kernel the start would decide the answer."""
    memory, dual = earlier.memory, problem.dual
    picture = earlier if earlier.examples is problem.examples else picture
    if not isinstance(memory, WarmStart) or picture is None or not problem.kernel.is_psd:
        return None
    old, at = memory.problem, memory.at
    if old.settings.model_type is not problem.settings.model_type or not _comparable(
        memory.space.items, problem.examples.items
    ):
        return None
    found = match(old.examples, memory.space.items, problem.examples)
    same_kernel = old.kernel is problem.kernel or old.kernel.text == problem.kernel.text
    if np.count_nonzero(found.items < 0) > 2 + len(found.items) // 4:
        return None
    if not same_kernel and not _alike(memory.space, problem):
        return None

    signed = old.dual.per_example(at.beta, len(old.examples))
    bound = (np.abs(signed) >= upper_bounds(old.examples, old.settings)) & (signed != 0)
    scale = problem.settings.C / old.settings.C if bound.any() else 1.0
    if not 1 / _FURTHEST <= scale <= _FURTHEST or at.largest * scale > _FURTHEST * dual.upper.max():
        return None
    source = found.examples[dual.example]
    beta = np.where(source >= 0, scale * signed[source], 0.0)
    if not dual.hard:
        beta[bound[source]] *= 1e100  # what was at its bound stays there, whatever its weight is now
    # What was 0 but for rounding, as at ε = 0 where 0 is no bound, would now be free and pin the intercept.
    beta[np.abs(beta) < 1e-14 * scale * at.largest] = 0.0
    beta = np.minimum(np.maximum(beta, dual.lower), dual.upper)
    guide = PrimalEstimate.drawn(dual, picture)
    rebalance(dual, beta, guide.excess)

    unchanged = same_kernel and found.intact
    space = memory.space if unchanged else (yield from operator_for(problem.kernel, problem.examples.items))
    coefficients = dual.coefficients(beta)
    current = same_kernel and math.isfinite(at.model.drift)
    if current and isinstance(space, ImplicitOperator) and isinstance(memory.space, ImplicitOperator):
        model = yield from _updated(memory, space, found, scale, coefficients)
    else:
        model = yield from space.model(
            coefficients, float(np.abs(beta).max()) / dual.unit, at.model.w if same_kernel else None
        )
    at = assess(dual, beta, model, problem.settings.tol)
    breadth = 48 + int(6 * math.sqrt(len(dual)) * min(abs(math.log(scale)), 1.0))
    return Decomposition(
        dual, space, problem.settings.tol, at, guide, True, memory.stiff, breadth, resumed=True
    )
