"""The loop that every dual solver can end with: the decomposition method (Osuna, 1997; Joachims, 1999).

Each round chooses a working set, solves the dual in those variables alone, and checks the certificate. It
needs no rows of the Gram matrix, and deals with hard margins, ranking and the limits of float64.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.predictor import Status
from svmviz.engine.runtime.slices import SLICE, Sliced, finish, spans
from svmviz.engine.solvers.accelerated.active_set import active_steps, new_basis
from svmviz.engine.solvers.accelerated.pair_loop import FEW_FREE, IN_ORDER, pair_steps
from svmviz.engine.solvers.accelerated.working_set import (
    apply_changes,
    choose_working_set,
    subproblem,
)
from svmviz.engine.solvers.certificate import Iterate, assess, iterate_at
from svmviz.engine.solvers.explicit_features import ExplicitOperator, operator_for
from svmviz.engine.solvers.infeasibility import contradiction, verified_ray
from svmviz.engine.solvers.loop_helpers import PAUSED, SOLVED, UNBOUNDED
from svmviz.engine.solvers.operators import KernelOperator

_MAX_WORKING_SET = 5000  # variables in a working set: its Gram matrix is then 200 MB
_FREE_SHARE = 0.8  # of that limit: with more free variables, a working set holds only some of them
_WHOLE_FACTOR = 1.6  # a problem within this factor of the working set is solved whole, in one round
_PATIENCE = 8  # rounds without progress before giving up
_MAX_ROTATIONS = 8  # changes of axes before giving up
_MAX_REPEATS = 40  # rounds on the same variables: one would do, were it not for rounding
MAX_ROTATED_FEATURES, _MAX_ROTATED_VECTORS = 500, 2000  # beyond these, the QR factorisation is too slow
_NEAR = 0.1  # a violation below which a good start has as a rule found its support vectors
NEAR_BOUND = 1e-3  # as a share of the largest α: one that near its bound may belong on it
_DIVERGED = 1e24  # α·K past this can only come from rounding


@dataclass(frozen=True, eq=False)
class PrimalEstimate:
    """The best f found so far, which predicts which examples will end near their margins.

    At a large C the f oscillates from round to round, but a line search between them converges early.
    """

    excess: Floats  # for each variable, its residual less b: 0 on the margin
    norm_squared: float
    constraint_term: float = 0.0  # see `Dual.constraint_term`

    @staticmethod
    def of(dual: Dual, iterate: Iterate) -> "PrimalEstimate":
        term = dual.constraint_term(iterate.intercept, iterate.half_width)
        return PrimalEstimate(iterate.residual - iterate.intercept, iterate.weights.norm_squared, term)

    @staticmethod
    def from_fit(dual: Dual, fit: Fit) -> "PrimalEstimate":
        """On the dual's own scale, which in ν-SVC is ρ times the fit's."""
        rho = 1 / fit.equivalent.C if dual.normalised else 1.0
        excess, half_width = dual.targets + dual.offset - rho * dual.scores(fit.decision), 0.0
        if dual.has_groups:
            half_width = -rho if dual.normalised else fit.equivalent.epsilon
            excess -= half_width * dual.sides
        return PrimalEstimate(excess, rho * fit.norm_squared * rho, dual.constraint_term(fit.b, half_width))

    def primal(self, dual: Dual) -> float:
        return self.norm_squared / 2 + dual.loss(self.excess) + self.constraint_term

    def line_search(self, dual: Dual, iterate: Iterate) -> Sliced["PrimalEstimate"]:
        """The f with the least primal value on the line from this one to the iterate's."""
        other = PrimalEstimate.of(dual, iterate)
        if dual.hard or dual.ridge is not None:
            return other
        # The product of the two w.
        shared = float(iterate.beta @ (dual.targets - self.excess)) - self.constraint_term
        change, inside = other.excess - self.excess, self.excess > 0
        slope = shared - self.norm_squared + np.where(inside, dual.upper, dual.lower) @ change
        slope += other.constraint_term - self.constraint_term
        curvature = max(self.norm_squared - 2 * shared + other.norm_squared, 1e-300)
        if not slope < 0:
            return self
        # The slope jumps wherever an example crosses its margin.
        yield
        crossing = np.flatnonzero(inside != (other.excess > 0))
        places = -self.excess[crossing] / change[crossing]
        yield
        order = np.argsort(places)
        yield
        crossing, places = crossing[order], places[order]
        slopes = slope + np.cumsum((dual.upper[crossing] - dual.lower[crossing]) * np.abs(change[crossing]))
        passed = int(np.searchsorted(slopes + curvature * places, 0.0))
        share = -(slopes[passed - 1] if passed else slope) / curvature
        share = float(min(share, places[passed] if passed < len(places) else 1.0))
        rest = 1 - share
        norm_squared = (
            rest * rest * self.norm_squared + 2 * rest * share * shared + share**2 * other.norm_squared
        )
        term = rest * self.constraint_term + share * other.constraint_term
        return PrimalEstimate(self.excess + share * change, norm_squared, term)


def _gram_of(dual: Dual, operator: KernelOperator, chosen: Ints, damping: Floats | None) -> Sliced[Floats]:
    """The Hessian of the dual in the chosen variables, negated.

    With no equality constraint, an unbounded slack variable is added, so that pair steps still apply.
    """

    def block(rows: Ints, columns: Ints) -> Floats:
        return operator.block(rows, columns, damping)

    count = len(chosen)
    tiles = spans(count, math.sqrt(SLICE * (2 + operator.ns_per_value) * (1 if dual.has_equality else 4)))
    if len(tiles) == 1 and dual.has_equality:
        gram = dual.gram(block, chosen, chosen)
    else:
        gram = np.empty((count + (not dual.has_equality),) * 2)
        for rows in spans(len(gram), 4 * count):  # fresh memory is slow to touch, and a tile touches much
            gram[rows, -1] = gram[rows, ::512] = 0.0
            yield
        gram[-1] = 0.0
        for last, rows in enumerate(tiles):
            for columns in tiles[: last + 1]:
                tile = dual.gram(block, chosen[rows], chosen[columns])
                gram[rows, columns], gram[columns, rows] = tile, tile.T
                yield
    if dual.ridge is not None:
        gram[np.diag_indices(count)] += dual.ridge[chosen]
    return gram


@dataclass(eq=False)
class Decomposition:
    """A shallow copy is independent between rounds, since no array in it is written to."""

    dual: Dual
    operator: KernelOperator
    tol: float
    iterate: Iterate
    estimate: PrimalEstimate | None = None
    near_optimum: bool = False  # whether the free variables are thought to be nearly the right ones
    ill_conditioned: bool = False  # whether pair steps have stalled with many free variables
    n_new: int = 128  # how many variables join the free ones in a working set
    warm_started: bool = False  # whether it began from α that were found another way
    steps: int = 0
    status: Status = "running"
    ray: Floats | None = None  # the proof that there is no hard margin
    note: str = ""  # why it stopped, where that was not the precision of float64
    best: Iterate = field(init=False)  # the iterate with the least primal value
    best_operator: KernelOperator = field(init=False)
    working_set: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    _whole_gram: Floats | None = None
    _tolerance_share: float = 0.9  # the working set's tolerance, as a share of the whole problem's
    _stalls: int = 0  # rounds without progress
    _repeats: int = 0
    best_dual: float = -math.inf  # so far
    _least_violation: float = math.inf
    _alpha_scale: float = 0.0
    _rotations: int = 0

    def __post_init__(self) -> None:
        self.best, self.best_operator = self.iterate, self.operator
        self._update_status()

    def _choose_working_set(self) -> Sliced[bool]:
        """Pick the working set, and say whether it holds every free variable."""
        dual, iterate = self.dual, self.iterate
        n_new = max(self.n_new, iterate.free // (4 if self.warm_started else 1))
        n_new = min(n_new, _MAX_WORKING_SET - iterate.free)
        if len(dual) <= min(_MAX_WORKING_SET, _WHOLE_FACTOR * (n_new + iterate.free)):
            self.working_set = np.arange(len(dual))
            return True
        if self.estimate is None or (self.steps and self.best is iterate and iterate.free > FEW_FREE):
            self.estimate = PrimalEstimate.of(dual, iterate)
        elif self.steps:
            self.estimate = yield from self.estimate.line_search(dual, iterate)
            yield
        all_free = iterate.free < _FREE_SHARE * _MAX_WORKING_SET
        worst = n_new // 4 if all_free else 1000
        nearest = n_new - 2 * worst if all_free else 0
        taken, groups = np.empty(len(dual), bool), len(dual.groups)
        for group in dual.groups:
            arrays = iterate.residual[group], iterate.beta[group], dual.lower[group], dual.upper[group]
            near = self.estimate.excess[group], nearest // groups
            choose_working_set(
                *arrays, iterate.intercept, all_free, worst // groups, 0.0, *near, taken[group]
            )
        self.working_set = np.flatnonzero(taken)
        return all_free

    def _tolerances(self, all_free: bool) -> tuple[bool, float, float | None]:
        """Whether to try pair steps, their tolerance, and that of second-order steps if they are wanted."""
        dual, iterate, few_free = self.dual, self.iterate, self.iterate.free <= FEW_FREE
        tolerance = self._tolerance_share * self.tol * iterate.f_scale
        objective = iterate.dual + iterate.shift
        if not few_free and not dual.hard and dual.ridge is None and objective > 0:
            # Each free variable adds about C times its violation to the gap.
            tolerance = min(tolerance, 4 * self.tol * objective / (iterate.free * float(dual.upper.max())))
        exact = max(min(1e-3 * tolerance, iterate.noise), iterate.noise / 8)
        if dual.hard and dual.has_tube:
            # Points that miss the tube only by the rounding of their coordinates must not prove it too thin.
            exact = max(exact, tolerance / 2)
        may_be_last = self.warm_started and iterate.violation < _NEAR * iterate.f_scale
        if not (few_free or may_be_last) and len(self.working_set) < len(dual):  # the next will disturb it
            tolerance = max(tolerance, min(iterate.violation, iterate.f_scale) * (0.05 if all_free else 0.1))
        prefer_exact = self.warm_started or iterate.free <= 4 * FEW_FREE or self._stalls > 0
        exact_only = (self.ill_conditioned and prefer_exact) or (self.near_optimum and few_free)
        return not (all_free and exact_only), max(tolerance, iterate.noise / 8), exact if all_free else None

    def _solve_subproblem(
        self,
        gram: Floats,
        table: Floats,
        split: int,
        pairs_first: bool,
        tolerance: float,
        exact: float | None,
    ) -> Sliced[Floats | None]:
        """Pair steps down to a violation of `tolerance`, then second-order steps to `exact` if it is given.

        The result is a ray along which the dual seems unbounded, if one was met.
        """
        count, first, outcome, free = len(gram), self.steps, PAUSED, 0
        # Pair steps go on until they have cost about what second-order steps would.
        batch = min(count, 1 + int(SLICE / count))
        while (
            pairs_first
            and outcome == PAUSED
            and self.steps - first < count + (free > FEW_FREE) * free * free // 20
        ):
            taken, outcome, free = pair_steps(gram, IN_ORDER, table, split, float(tolerance), batch, 1.0)
            self.steps += taken
            yield
        stalled = outcome == PAUSED and free > FEW_FREE
        self.ill_conditioned |= stalled
        if exact is None:
            self.near_optimum = outcome != SOLVED and not stalled
        else:
            self.near_optimum = outcome != SOLVED or free <= FEW_FREE
        if not self.near_optimum:
            return None
        basis, limit = new_basis(table, count, split), self.steps + 30 * count + 200
        while True:
            budget = min(3 * SLICE, 2000.0 * (limit - self.steps + count))
            taken, outcome = active_steps(gram, table, basis, float(exact or tolerance), budget)
            self.steps += taken
            if outcome != PAUSED or self.steps >= limit:
                return basis.pending if outcome == UNBOUNDED else None
            yield

    def round(self) -> Sliced[None]:
        """Choose a working set, solve the dual in it, and update f and the status."""
        dual, iterate = self.dual, self.iterate
        tolerances = self._tolerances((yield from self._choose_working_set()))
        everything = len(self.working_set) == len(dual) and iterate.weights.damping is None
        gram = self._whole_gram if everything else None
        if gram is None:
            self._whole_gram = None
            gram = yield from _gram_of(dual, self.operator, self.working_set, iterate.weights.damping)
            self._whole_gram = gram if everything else None
        chosen, beta = self.working_set, iterate.beta.copy()
        split = int(chosen.searchsorted(dual.edges[1])) if dual.has_groups else len(chosen)
        excesses = dual.equality_error(beta)[0], dual.equality_error(beta, 1)[0] if dual.has_groups else 0.0
        bounds = dual.lower, dual.upper
        table = subproblem(gram, chosen, split, iterate.residual, iterate.intercept, beta, *bounds, excesses)
        if not dual.has_equality:
            table[2:4, -1], split = (-math.inf, math.inf), len(gram)
        self.steps += 1
        ray = yield from self._solve_subproblem(gram, table, split, *tolerances)
        n_released = apply_changes(beta, *bounds, chosen, table, gram[0], iterate.f_scale)
        largest = float(np.abs(beta).max())
        if ray is not None:
            ray = np.bincount(chosen, ray[: len(chosen)], len(dual)).astype(float)
        elif dual.hard and not largest * np.abs(gram[0]).max() < _DIVERGED * dual.f_scale:
            ray = np.where(np.abs(beta) > 1e-9 * largest, beta / largest, 0.0)
        if ray is not None:
            self.ray = verified_ray(dual, self.operator, ray, self.tol) if ray.any() else None
            if self.ray is not None:
                self.status = "not_separable"
            elif not (yield from self._precondition(ray)):  # it may be a thin direction that rounding hid
                self.status = "stopped"
            return
        if not math.isfinite(largest):
            self.status = "stopped"
            return
        self._repeats += len(self.working_set) == len(dual) or not n_released
        yield
        change = np.zeros(len(dual))
        change[chosen] = table[1, : len(chosen)]
        self.iterate = yield from self._moved_to(beta, change, largest)
        if n_released > self.n_new // 8:
            self.n_new = max(self.n_new, min(2 * self.n_new, 128 + int(4 * math.sqrt(len(dual)))))
        self._update_status()
        if self.status == "running" and self._stalls >= _PATIENCE and not (yield from self._precondition()):
            self.status = "stopped"

    def _moved_to(self, beta: Floats, change: Floats, largest: float) -> Sliced[Iterate]:
        """`change` is the step in β before it was rounded, and `largest` the largest |β|."""
        dual, scale = self.dual, max(largest / self.iterate.f_scale, self._alpha_scale)
        change = dual.coefficients(change)
        model = yield from self.operator.after_step(
            self.iterate.weights, dual.coefficients(beta), change, scale
        )
        return assess(dual, beta, model, self.tol)

    @property
    def is_improving(self) -> bool:
        return not self._stalls

    def accept(self, beta: Floats, steps: int) -> Sliced[None]:
        """Go to a β that another method has found in so many steps."""
        self.steps, self.warm_started = self.steps + steps, True
        self.iterate = yield from self._moved_to(beta, beta - self.iterate.beta, 0.0)
        self._update_status()

    def run(self) -> Sliced[None]:
        while self.status == "running":
            yield from self.round()
            yield
        self._whole_gram = None

    def _precondition(self, ray: Floats | None = None) -> Sliced[bool]:
        """Precondition explicit features by a QR rotation to the support vectors. Say if that was done."""
        dual, iterate, operator = self.dual, self.iterate, self.operator
        free = (iterate.beta > dual.lower) & (iterate.beta < dual.upper)
        used = np.flatnonzero(free if ray is None else ray)
        if not isinstance(operator, ExplicitOperator) or len(operator.sizes) > MAX_ROTATED_FEATURES:
            return False
        if not 0 < len(used) <= _MAX_ROTATED_VECTORS or self._rotations == _MAX_ROTATIONS:
            return False
        self._rotations += 1
        features, items = (operator.unrotated or operator).features, dual.item[used]
        differences = (
            features[:, items]
            - features[:, items[:1] if dual.pair_loser_index is None else dual.pair_loser_index[used]]
        )
        self.operator = rotated = yield from operator.rotated(differences, int(items[0]))
        assert rotated.rotation is not None
        self._alpha_scale = 0.0 if ray is None else rotated.equalising_scale()
        w = operator.weights(iterate.weights) @ rotated.rotation
        scale = max(iterate.largest / iterate.f_scale, self._alpha_scale)
        model = rotated.make_model(iterate.weights.coefficients, w, scale)
        self.iterate = assess(dual, iterate.beta, model, self.tol)
        self._stalls, self._repeats, self._whole_gram, self.near_optimum = 0, 0, None, True
        return True

    def _round_w_to_zero(self) -> None:
        """Set w to 0 where it is only the rounding of terms that cancel, and 0 is certified too."""
        iterate, values = self.iterate, self.iterate.weights.values
        negligible = 1e-7 * min(iterate.f_scale, self.operator.size * iterate.largest)
        if abs(values[0] - values[-1]) <= negligible and 0 < np.abs(values).max() <= negligible:
            flat = assess(self.dual, iterate.beta, iterate.weights.zeroed(), self.tol)
            self.iterate = flat if flat.is_certified else iterate

    def _round_to_bounds(self) -> None:
        """Put every α on a bound, where each is very near one and that is as good.

        With no free α, b may lie anywhere in an interval and is given its middle. An α that a solver left
        just off its bound would put b at one end.
        """
        dual, iterate = self.dual, self.iterate
        if not (dual.has_equality and 0 < iterate.free <= FEW_FREE):
            return
        values = iterate.weights.values
        w_is_zero = abs(values[0]) <= iterate.noise and np.abs(values).max() <= iterate.noise
        if iterate.spare > NEAR_BOUND * iterate.largest and not w_is_zero:
            return
        beta = np.where(iterate.beta - dual.lower < dual.upper - iterate.beta, dual.lower, dual.upper)
        if not np.isfinite(beta).all():
            return
        if any(dual.equality_error(beta, group)[0] for group in range(len(dual.totals))):
            return
        rounded = finish(self._moved_to(beta, beta - iterate.beta, iterate.largest))
        if rounded.violation <= iterate.violation and rounded.is_certified:
            self.iterate = rounded

    def _update_status(self) -> None:
        """End as `optimal` if the certificate holds. Otherwise count the rounds without progress."""
        dual, iterate = self.dual, self.iterate
        if dual.hard or iterate.primal <= self.best.primal:
            self.best, self.best_operator = iterate, self.operator
        if dual.normalised and self.operator.is_rounding(iterate.weights):
            self.status, self.ray = "not_separable", iterate.beta  # the reduced convex hulls meet
            return
        if iterate.is_certified:
            self._round_to_bounds()
        if meets_kkt := iterate.violation <= self.tol * iterate.f_scale:
            self._round_w_to_zero()
        if self.iterate.is_certified:
            self.status, self.best, self.best_operator = "optimal", self.iterate, self.operator
            return
        if meets_kkt:  # only the gap is too large, and it falls with the violation
            enough = iterate.violation / iterate.f_scale / max(2 * iterate.gap, self.tol)
            self._tolerance_share = max(min(self._tolerance_share / 2, enough), 1e-12)
        # A rise of the dual counts as progress only where it is more than the rounding of f explains.
        rose = iterate.dual > self.best_dual + 1e-14 * abs(iterate.dual)
        rose = rose and iterate.violation > 4 * iterate.weights.noise
        rose = rose and (self._repeats < _MAX_REPEATS or iterate.free >= _FREE_SHARE * _MAX_WORKING_SET)
        self._stalls = 0 if rose or iterate.violation < self._least_violation / 2 else self._stalls + 1
        self.best_dual = max(self.best_dual, iterate.dual)
        self._least_violation = min(self._least_violation, iterate.violation)
        self.ill_conditioned |= self._stalls > _PATIENCE // 2
        # With a hard margin Σα only grows, and the rounding of f with it.
        imprecise = (
            dual.hard and self.steps and iterate.weights.noise > max(1e3 * self.tol, 1e-3) * dual.f_scale
        )
        if imprecise:
            self.status = "stopped"


def cold_start(problem: Problem, operator: KernelOperator | None = None) -> Sliced[Decomposition]:
    """Start at the dual's own feasible point."""
    dual, operator = problem.dual, operator or (yield from operator_for(problem))
    beta = np.zeros(len(dual)) if dual.start is None else dual.start
    iterate = yield from iterate_at(
        problem.dual, operator, beta, problem.tol, 0.0 if dual.hard else float(dual.upper.max())
    )
    return Decomposition(dual, operator, problem.tol, iterate)


def infeasible_start(problem: Problem) -> Sliced[Decomposition | None]:
    """A solver that has already ended, if no kernel could give these examples a hard margin."""
    ray = (yield from contradiction(problem.dual, problem.examples.items)) if problem.dual.hard else None
    if ray is None:
        return None
    solver = yield from cold_start(problem)
    solver.status, solver.ray = "not_separable", ray
    return solver
