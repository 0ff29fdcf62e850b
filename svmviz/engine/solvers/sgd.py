"""Stochastic gradient descent on the primal, for every loss and penalty."""

import math
from dataclasses import replace
from typing import Self

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.compilation import slowdown
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.primal import (
    GRAM_ITEMS,
    SLICE_VALUES,
    PrimalPoint,
    PrimalProblem,
    PrimalRun,
    certified_fit,
    with_final_status,
)
from svmviz.engine.solvers.run import Run
from svmviz.engine.solvers.sgd_loop import (
    EXAMPLE,
    PARAMETERS,
    SCHEDULES,
    STATE,
    Records,
    sgd_steps,
    shuffle,
    slopes,
)
from svmviz.engine.solvers.steps import REPORTED_ENTRIES, SgdStep

_DIVERGED = 1e12  # an f this many times the targets' size has diverged
_TYPICAL_MOVE = 3.0  # how far a first step moves f at a typical example, in units of the targets
_FARTHEST_MOVE = 60.0  # the same for the example that is farthest out
_MANY_FEATURES = 32  # among so many, a constant feature of the same size is too weak to move b far
_START_FACTOR = {"decay": 1.0, "sqrt": 0.2, "constant": 0.02}  # a schedule that decays less starts lower
_SLICE_WORK = 4_000_000  # multiplications in one call of `work`
_CACHED_EXAMPLES = 10_000  # with more, each step waits for memory


def _epochs(problem: PrimalProblem, typical: float) -> int:
    """As many as fit a fixed amount of work, and never too few to converge."""
    count, items = len(problem.present), len(problem.examples.items)
    if problem.features is not None:
        steps = 80_000 * int(np.clip(problem.features.shape[1] // 2, 6, 50))
        return int(np.clip(steps // count, 40 if count <= 100_000 else 10, 10_000))
    if items <= GRAM_ITEMS:
        work = 60_000_000 * int(np.clip(typical / 40, 1, 8))  # large kernel values act as a large C does
        return int(np.clip(work // (count * (items + 100)), 40, 10_000))
    return int(np.clip(400_000_000 // (count * items), 2, 40))


def _intercept_rate(problem: PrimalProblem, typical: float, strength: float) -> float:
    """b is the weight of a constant feature. This is its square: 1, unless φ is on quite another scale."""
    if problem.examples.pairs is not None:
        return 0.0
    width = 1 if problem.features is None else problem.features.shape[1]
    each = typical / width
    if problem.settings.penalty == "l2":
        each = max(each, min(strength, 1))  # the penalty keeps η small, and b must still move
    boost = 10.0 if width >= _MANY_FEATURES else 1.0
    return boost * (100.0 ** round(math.log(each, 100)) if each > 1e-100 else 1.0)


def sgd_parameters(problem: PrimalProblem) -> Records:
    """What stays the same through a run, with the step size and the epochs chosen from the data."""
    examples, settings, present = problem.examples, problem.settings, problem.present
    squares = np.abs(problem.squares)
    squares = squares[present] if examples.pairs is None else squares[examples.pairs[present]].sum(axis=1)
    weights = examples.weights[present]
    strength = 1 / (settings.C * len(present))
    intercept_rate = _intercept_rate(problem, float(squares.mean()), strength)
    # A step moves the example's own f by η·|slope|·reach. For a pair, ‖x − z‖² ≤ 2(‖x‖² + ‖z‖²).
    sensitivity = weights * (squares + intercept_rate)
    longest = float(sensitivity.max()) * (1 if examples.pairs is None else 2)
    spread = float(np.abs(problem.targets[present]).mean()) or 1.0

    # Only a slope without a bound can diverge. The others allow the long steps that separable points need.
    relaxed = max(float(sensitivity.mean()) / _TYPICAL_MOVE, longest / _FARTHEST_MOVE) / spread
    lipschitz = relaxed if problem.loss.bounded else longest
    lipschitz += strength if settings.penalty == "l2" or not lipschitz else 0
    params = np.zeros(1, PARAMETERS)
    params["loss"], params["penalty"] = problem.loss.code, problem.penalty.code
    params["schedule"], params["seed"] = SCHEDULES[settings.schedule], settings.random_state
    params["steps"] = (settings.epochs or _epochs(problem, float(squares.mean()))) * len(present)
    params["explicit"], params["paired"] = problem.features is not None, examples.pairs is not None
    params["step_size"] = settings.step_size or _START_FACTOR[settings.schedule] / lipschitz
    params["epsilon"], params["strength"] = settings.epsilon, strength
    params["intercept_rate"] = intercept_rate
    params["longest"] = float(squares.max()) + intercept_rate
    params["limit"] = _DIVERGED * max(1.0, float(np.abs(examples.targets[present]).max()))
    return params


class SgdRun(PrimalRun):
    last_step: SgdStep | None = None

    def __init__(self, problem: PrimalProblem, stepwise: bool) -> None:
        super().__init__(problem, stepwise)
        self._params = sgd_parameters(problem)
        examples, present = problem.examples, problem.present
        items = len(examples.items)
        self._examples = np.zeros(len(present), EXAMPLE)
        ends = (present, present) if examples.pairs is None else examples.pairs[present].T
        self._examples["index"], (self._examples["first"], self._examples["second"]) = present, ends
        self._examples["target"] = examples.targets[present]
        self._examples["weight"] = examples.weights[present]
        self._state = np.zeros(1, STATE)
        self._state["scale"] = 1
        self._state["intercept"] = problem.start_intercept
        self._order = np.arange(len(present))
        shuffle(self._order, int(problem.settings.random_state), 0)
        self._vector = np.zeros(items if problem.features is None else problem.features.shape[1])
        self._signs = np.zeros(0 if problem.settings.penalty == "l2" else len(self._vector))
        # Without features or a Gram matrix, kernel rows are computed for one block of steps at a time.
        self._in_blocks = problem.features is None and items > GRAM_ITEMS
        self._rows, self._slots, self._rows_until = np.zeros((0, 0)), np.arange(items), 0

    @property
    def iterations(self) -> int:
        return int(self._state["step"][0])

    @property
    def _steps_left(self) -> int:
        return 0 if self._state["diverged"][0] else int(self._params["steps"][0]) - self.iterations

    def advancing(self, steps: int) -> Sliced[None]:
        if self.done or steps <= 0:
            return
        self._work = None
        yield from self._problem.compute_gram()
        self._take_steps(steps)
        if not self._steps_left:
            yield from self._finish()

    def copy(self) -> Self:
        clone = super().copy()
        for name in ("_examples", "_state", "_order", "_vector", "_signs"):
            setattr(clone, name, getattr(self, name).copy())
        if self._in_blocks:
            clone._rows, clone._rows_until = np.zeros((0, 0)), 0
        return clone

    def fit(self) -> Fit:
        if self._final is not None:
            return self._final
        if self._in_blocks or not self.iterations:  # a bound would cost a whole epoch, or be 0 anyway
            return self._problem.fit(self._model(), self._problem.no_bound, self.iterations)
        return finish(self._certified_fit())

    def _solve(self) -> Sliced[None]:
        yield from self._problem.compute_gram()
        overhead = 40 if len(self._order) <= _CACHED_EXAMPLES else 250  # of a step, in multiplications
        while self._steps_left:
            work = _SLICE_WORK // slowdown()
            self._take_steps(self._block if self._in_blocks else 1 + work // (len(self._vector) + overhead))
            yield
        yield from self._finish()

    @property
    def _block(self) -> int:
        return max(1, SLICE_VALUES // (len(self._vector) * (1 + int(self._params["paired"][0]))))

    def _take_steps(self, steps: int) -> None:
        until = self.iterations + min(steps, self._steps_left)
        if self._stepwise and until > self.iterations:
            self._run_loop(until - 1)
            before = self._model()
            self._run_loop(until)
            self.last_step = None
            if not self._state["diverged"][0]:
                self.last_step = self._report(before, self._model())
        else:
            self._run_loop(until)

    def _report(self, before: PrimalPoint, after: PrimalPoint) -> SgdStep:
        problem, example = self._problem, int(self._state["example"][0])
        score, gradient, eta = (float(self._state[name][0]) for name in ("score", "slope", "rate"))
        target, pairs, rows = problem.examples.targets[example], problem.examples.pairs, problem.features
        if rows is not None:
            rows = rows[example] if pairs is None else rows[pairs[example, 0]] - rows[pairs[example, 1]]
        features, w_before, w_after = (
            None if vector is None else tuple(vector[:REPORTED_ENTRIES].tolist())
            for vector in (rows, before.w, after.w)
        )
        return SgdStep(
            examples=(example,),
            epoch=(self.iterations - 1) // len(problem.present) + 1,
            score=score,
            loss=float(problem.loss.value(np.array(score), np.array(target), problem.settings.epsilon)),
            gradient=gradient,
            eta=eta,
            shrinkage=float(self._params["strength"][0]) / 2,
            intercept_rate=float(self._params["intercept_rate"][0]),
            is_centred=bool(problem.centre.any()),
            features=features,
            w_before=w_before,
            w_after=w_after,
            intercepts=(before.intercept, after.intercept),
        )

    def _run_loop(self, until: int) -> None:
        while self._steps_left and self.iterations < until:
            if self.iterations >= self._rows_until:
                self._fetch_rows()
            arrays = self._examples, self._order, self._rows, self._slots, self._vector, self._signs
            sgd_steps(self._params, self._state, *arrays, min(until, self._rows_until))

    def _fetch_rows(self) -> None:
        problem = self._problem
        whole = problem.gram if problem.features is None else problem.features
        if whole is not None:
            self._rows, self._rows_until = whole, int(self._params["steps"][0])
            return
        # Blocks start at fixed steps, since a kernel's rounding may depend on the shape of the block.
        position = self.iterations % len(self._order)
        first = position - position % self._block
        block = self._examples[self._order[first : first + self._block]]
        needed, items = np.union1d(block["first"], block["second"]), problem.examples.items
        self._rows = np.require(problem.kernel.matrix(items[needed], items), float, ["C", "W"])
        self._slots = np.zeros(len(items), np.int64)
        self._slots[needed] = np.arange(len(needed))
        self._rows_until = self.iterations - position + first + len(block)

    def _column(self, name: str) -> Floats:
        values = np.zeros(len(self._problem.examples))
        values[self._problem.present] = self._examples[name]
        return values

    def _model(self) -> PrimalPoint:
        problem, scale, intercept = (
            self._problem,
            float(self._state["scale"][0]),
            float(self._state["intercept"][0]),
        )
        vector, coefficients = scale * self._vector, problem.on_items(scale * self._column("coefficient"))
        if problem.features is None:
            return PrimalPoint(None, coefficients, intercept, vector + intercept)
        if problem.centre.any():
            coefficients -= coefficients.sum() * problem.mean_weights
        if problem.examples.pairs is not None:
            intercept = float(vector @ problem.centre)  # so that b is 0
        kept = coefficients if problem.settings.penalty == "l2" else None
        return PrimalPoint(vector, kept, intercept, problem.features @ vector + intercept)

    def _certified_fit(self) -> Sliced[Fit]:
        problem, model = self._problem, self._model()
        examples = problem.examples
        if model.w is None and model.coefficients is not None:
            model = replace(
                model, decision=(yield from problem.product(model.coefficients)) + model.intercept
            )
        estimates = [self._column("mean_slope")]
        if problem.loss.smooth:  # where the loss has no kink, the present slopes tend to the optimum's
            estimates.append(examples.scores(model.decision).copy())
            targets = np.array(examples.targets, float)
            slopes(problem.loss.code, estimates[-1], targets, float(problem.settings.epsilon))
        return (yield from certified_fit(problem, model, estimates, self.iterations))

    def _finish(self) -> Sliced[None]:
        fit = yield from self._certified_fit()
        self._final = with_final_status(fit, self._note(fit))

    def _note(self, fit: Fit) -> str:
        problem, step_size = self._problem, float(self._params["step_size"][0])
        if not fit.kernel.is_psd and (fit.norm_squared < 0 or fit.settings.step_size is None):
            return (
                "This kernel is not valid in general, so sgd may have no minimum to reach and proves no gap."
            )
        if self._state["diverged"][0]:
            return (
                f"The step size {step_size:.3g} is too large: each step overshot by more than the last, and "
                f"sgd diverged at step {self.iterations + 1:,}. Lower the step size or let sgd choose it."
            )
        epochs = self.iterations // len(self._order)
        ended = f"sgd ended after {epochs:,} epoch{'s' * (epochs != 1)}"
        at_start = problem.loss.value(np.zeros(len(fit.slack)), problem.targets, fit.settings.epsilon)
        if fit.primal > 1.5 * (problem.upper @ at_start):
            return f"{ended}, worse off than it began. Lower the step size from {step_size:.3g}."
        return f"{ended} with a duality gap of {100 * fit.gap:.3g}% of the objective. More epochs narrow it."


def start(examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool) -> Run:
    """`warm` is not used: where sgd ends depends on where it starts, and the answer must not."""
    return SgdRun(PrimalProblem(examples, settings, kernel, centred=False), stepwise)
