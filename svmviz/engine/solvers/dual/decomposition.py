"""The outer loop that every dual solver ends with: rounds on working sets until the certificate holds."""

import math
from dataclasses import dataclass, field

import numpy as np

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.predictor import Status
from svmviz.engine.slices import Sliced, finish
from svmviz.engine.solvers.dual.certificate import Iterate, assess
from svmviz.engine.solvers.dual.explicit_features import ExplicitOperator
from svmviz.engine.solvers.dual.infeasibility import confirmed
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.primal_estimate import PrimalEstimate
from svmviz.engine.solvers.dual.problem import Dual
from svmviz.engine.solvers.dual.scans import choose
from svmviz.engine.solvers.dual.working_set import FEW, Plan, gram_of, improve

_LARGEST = 5000  # variables in a working set: its Gram matrix is then 200 MB
_PATIENCE = 8  # rounds without progress before giving up
_ALIGNMENTS = 8
_REPEATS = 40  # rounds on the same variables: one would do, were it not for rounding
_RUNAWAY = 1e24  # α·K past this can only have been fed by rounding


@dataclass(eq=False)
class Decomposition:
    """A shallow copy is independent between rounds, since no array in it is written to."""

    dual: Dual
    space: KernelOperator
    tol: float
    at: Iterate
    guide: PrimalEstimate | None = None
    near: bool = False  # whether the free variables are thought to be nearly the right ones
    stiff: bool = False  # whether pair steps have failed to pay with many free variables
    breadth: int = 128  # how many variables join the free ones in a working set
    resumed: bool = False  # whether it began from α that were found another way
    steps: int = 0
    status: Status = "running"
    ray: Floats | None = None  # the proof that there is no hard margin
    note: str = ""  # why it stopped, where that was not for want of digits
    best: Iterate = field(init=False)  # the iterate that makes the best picture
    best_space: KernelOperator = field(init=False)
    chosen: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    _whole_gram: Floats | None = None
    _sharpness: float = 0.9  # the working set's tolerance, as a share of the whole problem's
    _idle: int = 0
    _repeats: int = 0
    highest: float = -math.inf  # dual value so far
    _least_violation: float = math.inf
    _reach: float = 0.0
    _alignments: int = 0

    def __post_init__(self) -> None:
        self.best, self.best_space = self.at, self.space
        self._judge()

    def _choose(self) -> Sliced[bool]:
        """Pick the working set, and say whether it holds every free variable."""
        dual, at = self.dual, self.at
        breadth = min(max(self.breadth, at.free // (4 if self.resumed else 1)), _LARGEST - at.free)
        if len(dual) <= min(_LARGEST, 1.6 * (breadth + at.free)):
            self.chosen = np.arange(len(dual))
            return True
        if self.guide is None or (self.steps and self.best is at and at.free > FEW):
            self.guide = PrimalEstimate.of(at)
        elif self.steps:
            self.guide = yield from self.guide.blended(dual, at)
            yield
        whole = at.free < 0.8 * _LARGEST
        worst = breadth // 4 if whole else 1000
        nearest = breadth - 2 * worst if whole else 0
        taken = np.zeros(len(dual), np.int64)
        choose(
            at.residual, at.intercept, self.guide.excess, at.beta, dual.lower, dual.upper,
            whole, worst, nearest, taken,
        )  # fmt: skip
        self.chosen = np.flatnonzero(taken)
        return whole

    def _plan(self, whole: bool) -> Plan:
        dual, at = self.dual, self.at
        tolerance = self._sharpness * self.tol * dual.unit
        if at.free > FEW and not dual.hard and at.dual > 0:
            # Each free variable adds about C times its violation to the gap.
            tolerance = min(tolerance, 4 * self.tol * at.dual / (at.free * float(dual.upper.max())))
        exact = max(min(1e-3 * tolerance, at.noise), at.noise / 8)
        if dual.hard and dual.regression:
            # Points that miss the tube only by the rounding of their coordinates must not prove it too thin.
            exact = max(exact, tolerance / 2)
        if at.free > FEW and len(self.chosen) < len(dual):  # the next round will disturb it anyway
            tolerance = max(tolerance, min(at.violation, dual.unit) * (0.05 if whole else 0.1))
        settled = self.stiff and (self.resumed or at.free <= 4 * FEW or self._idle > 0)
        pairs = not whole or not (settled or (self.near and at.free <= FEW))
        return Plan(pairs, max(tolerance, at.noise / 8), exact if whole else None)

    def round(self) -> Sliced[None]:
        dual, at = self.dual, self.at
        plan = self._plan((yield from self._choose()))
        everything = len(self.chosen) == len(dual) and at.model.damping is None
        gram = self._whole_gram if everything else None
        if gram is None:
            self._whole_gram = None
            gram = yield from gram_of(dual, self.space, self.chosen, at.model.damping)
            self._whole_gram = gram if everything else None
        move = yield from improve(dual, at, self.chosen, gram, plan)
        self.steps += max(1, move.steps)
        self.near, self.stiff = move.second_order, self.stiff or move.stiff
        ray = move.ray
        if ray is None and dual.hard and not move.largest * np.abs(gram[0]).max() < _RUNAWAY * dual.unit:
            ray = np.where(np.abs(move.beta) > 1e-9 * move.largest, move.beta / move.largest, 0.0)
        if ray is not None:
            self.ray = confirmed(dual, self.space, ray, self.tol) if ray.any() else None
            if self.ray is not None:
                self.status = "not_separable"
            elif not self._realign(ray):  # the ray may be a thin direction that rounding has hidden
                self.status = "stopped"
            return
        if not math.isfinite(move.largest):
            self.status = "stopped"
            return
        self._repeats += len(self.chosen) == len(dual) or not move.flips
        yield
        reach = max(move.largest / dual.unit, self._reach)
        model = yield from self.space.moved(at.model, dual.coefficients(move.beta), move.change, reach)
        self.at = assess(dual, move.beta, model, self.tol)
        if move.flips > self.breadth // 8:
            self.breadth = max(self.breadth, min(2 * self.breadth, 128 + int(4 * math.sqrt(len(dual)))))
        self._judge()

    def rounds(self) -> Sliced[None]:
        while self.status == "running":
            yield from self.round()
            yield
        self._whole_gram = None

    def _realign(self, ray: Floats | None = None) -> bool:
        """Look at explicit features from the support vectors' own axes. Say whether that could be done."""
        dual, at, space = self.dual, self.at, self.space
        used = np.flatnonzero((at.beta > dual.lower) & (at.beta < dual.upper) if ray is None else ray)
        if not isinstance(space, ExplicitOperator) or len(space.sizes) > 500 or not 0 < len(used) <= 2000:
            return False
        self._alignments += 1
        if self._alignments > _ALIGNMENTS:
            return False
        features, items = (space.unturned or space).features, dual.item[used]
        differences = features[:, items] - features[:, items[:1] if dual.worse is None else dual.worse[used]]
        self.space = turned = space.aligned(differences, int(items[0]))
        assert turned.turn is not None
        self._reach = 0.0 if ray is None else turned.levelling_reach()
        w = space.weights(at.model) @ turned.turn
        model = turned.holding(at.model.coefficients, w, max(at.largest / dual.unit, self._reach))
        self.at = assess(dual, at.beta, model, self.tol)
        self._idle, self._repeats, self._whole_gram, self.near = 0, 0, None, True
        return True

    def _flatten(self) -> None:
        """Where w is what is left of terms that cancel, and 0 is as good, draw no boundary out of noise."""
        at, model = self.at, self.at.model
        faint = 1e-7 * min(self.dual.unit, self.space.size * at.largest)
        if abs(model.values[0] - model.values[-1]) <= faint and 0 < np.abs(model.values).max() <= faint:
            flat = assess(self.dual, at.beta, model.flattened(), self.tol)
            self.at = flat if flat.certified(self.dual, self.tol) else at

    def _round_to_bounds(self) -> None:
        """Put every α on a bound, where each is very near one and that is as good.

        With no free α, b may lie anywhere in an interval and is given its middle. An α that a solver left
        just off its bound would put b at one end.
        """
        dual, at = self.dual, self.at
        if not (dual.balanced and 0 < at.free <= FEW):
            return
        beta = np.where(at.beta - dual.lower < dual.upper - at.beta, dual.lower, dual.upper)
        change = beta - at.beta
        far = np.abs(change).max() > 1e-3 * at.largest and np.abs(at.model.values).max() > at.noise
        if far or not np.isfinite(beta).all() or dual.imbalance(beta)[0]:
            return
        reach = max(at.largest / dual.unit, self._reach)
        model = finish(self.space.moved(at.model, dual.coefficients(beta), dual.coefficients(change), reach))
        rounded = assess(dual, beta, model, self.tol)
        if rounded.violation <= at.violation and rounded.certified(dual, self.tol):
            self.at = rounded

    def _judge(self) -> None:
        dual, at = self.dual, self.at
        if dual.hard or at.primal <= self.best.primal:
            self.best, self.best_space = at, self.space
        if at.certified(dual, self.tol):
            self._round_to_bounds()
            self._flatten()
            self.status, self.best, self.best_space = "optimal", self.at, self.space
            return
        if at.violation <= self.tol * dual.unit:  # only the gap is wanting, and it falls with the violation
            enough = at.violation / dual.unit / max(2 * at.gap, self.tol)
            self._sharpness = max(min(self._sharpness / 2, enough), 1e-12)
        # A rise of the dual counts as progress only where it is more than the rounding of f explains.
        rose = at.dual > self.highest + 1e-14 * abs(at.dual) and at.violation > 4 * at.model.noise
        rose = rose and (self._repeats < _REPEATS or at.free >= 0.8 * _LARGEST)
        self._idle = 0 if rose or at.violation < self._least_violation / 2 else self._idle + 1
        self.highest = max(self.highest, at.dual)
        self._least_violation = min(self._least_violation, at.violation)
        self.stiff = self.stiff or self._idle > _PATIENCE // 2
        # With a hard margin Σα only grows, and the rounding of f with it.
        hopeless = dual.hard and self.steps and at.model.noise > max(1e3 * self.tol, 1e-3) * dual.unit
        if hopeless or (self._idle >= _PATIENCE and not self._realign()):
            self.status = "stopped"
