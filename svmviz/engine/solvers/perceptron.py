"""Rosenblatt's rule: visit the points in order from f = 0, and where y·f ≤ 0, add weight·y·(K(x, ·) + 1)."""

import time

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.results.functions import Expansion, Plane
from svmviz.engine.results.perceptron import PerceptronFit
from svmviz.engine.results.predictor import Function, Status
from svmviz.engine.runtime.jit import jit
from svmviz.engine.runtime.slices import SLICE, Sliced, finish
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.loop_helpers import add_multiple, dot
from svmviz.engine.solvers.operators import overflow
from svmviz.engine.solvers.run import WORK_SECONDS, Training

MAX_PASSES = 1000  # with epochs=None, as in scikit-learn
MAX_UPDATES = 20_000  # with epochs=None, no pass starts after this many
_CACHED_VALUES = 10_000_000
_VISITS = 3000  # at a time: a few milliseconds without numba


@jit()
def _visit(
    rows: Floats,
    slots: Ints,
    is_linear: bool,
    steps: Floats,
    state: Floats,
    tally: Floats,
    counters: Ints,
    end: int,
    most_updates: int,
) -> int:
    """Go on to the visit `end`, or until it is done. Returns a point whose row it needs first, or else −1.

    If `is_linear`, a row is (x, 1) and the `state` is (w, b). Otherwise a row is K(x, ·) + 1, and the state
    is f at each point. `tally` has each point's number of updates, and the sum of the visits that made them.
    `counters` has the numbers of visits, of updates, and of visits up to the last update.
    """
    count = len(steps)
    while counters[0] < min(end, counters[2] + count):
        visit = counters[0]
        i = visit % count
        if i == 0 and counters[1] >= most_updates:
            break
        if not steps[i] * (dot(rows[i], state) if is_linear else state[i]) > 0:
            if slots[i] < 0:
                return int(i)
            add_multiple(state, steps[i], rows[slots[i]])
            tally[0, i] += 1
            tally[1, i] += visit
            counters[1] += 1
            counters[2] = visit + 1
        counters[0] += 1
    return -1


class PerceptronRun(Training):
    """It takes no warm start, since the result depends on where it starts."""

    def __init__(self, examples: TrainingSet, settings: Settings) -> None:
        self._examples, self._settings, self._present = examples, settings, examples.weights > 0
        self._kernel, self._items = make_kernel(settings, examples.items), examples.items[self._present]
        self._steps = (examples.weights * examples.targets)[self._present]
        count, self._done = len(self._steps), False
        if self._kernel.is_linear:
            self._rows = np.ascontiguousarray(np.column_stack([self._items, np.ones(count)]))
            self._slots = np.arange(count, dtype=np.int64)
        else:
            self._rows = np.empty((min(count, _CACHED_VALUES // count + 1), count))
            self._slots, self._against = np.full(count, -1, np.int64), self._kernel.against(self._items)
        self._stored = 0  # rows so far; the oldest makes way when the cache is full
        self._state, self._tally = np.zeros(self._rows.shape[1]), np.zeros((2, count))
        self._counters = np.zeros(3, np.int64)

    @property
    def done(self) -> bool:
        return self._done

    def _store_row(self, point: int) -> None:
        slot = self._stored % len(self._rows)
        self._slots[self._slots == slot] = -1
        self._rows[slot] = self._against(self._items[point : point + 1])[0] + 1.0
        self._slots[point], self._stored = slot, self._stored + 1

    def work(self) -> None:
        epochs, until = self._settings.epochs, time.perf_counter() + WORK_SECONDS
        last, most_updates = (epochs or MAX_PASSES) * len(self._steps), 2**62 if epochs else MAX_UPDATES
        arrays = self._rows, self._slots, self._kernel.is_linear, self._steps, self._state, self._tally
        while not self._done and time.perf_counter() < until:
            end = min(last, int(self._counters[0]) + min(_VISITS, 1 + int(SLICE / len(self._state))))
            if (point := _visit(*arrays, self._counters, end, most_updates)) >= 0:
                with np.errstate(over="ignore", invalid="ignore"):
                    self._store_row(point)
            else:
                self._done = bool(self._counters[0] < end or end == last)
        if not np.isfinite(self._state).all():
            raise overflow(self._kernel)

    def fit(self) -> PerceptronFit:
        return finish(self.fitting())

    def fitting(self) -> Sliced[PerceptronFit]:
        examples, settings, kernel, count = self._examples, self._settings, self._kernel, len(self._steps)
        visits, updates, last_update = self._counters.tolist()
        scores = self._rows @ self._state if kernel.is_linear else self._state
        status: Status = "optimal" if (self._steps * scores > 0).all() else "stopped"
        if self._done and status == "optimal":  # the passes that change nothing still count in the mean
            visits = count * (settings.epochs or min(MAX_PASSES, -(-last_update // count) + 1))
        counts, times = self._tally
        coefficients = self._steps * (counts - times / max(visits, 1) if settings.average else counts)
        function: Function
        decision = np.empty(len(examples))
        if kernel.is_linear:
            plane = coefficients @ self._rows if settings.average else self._state.copy()
            w, b = plane[:-1], float(plane[-1])
            function = Plane(w, np.zeros(len(w)), b)
            decision = function(examples.items)
        else:
            centres, own, b = self._items[counts > 0], coefficients[counts > 0], float(coefficients.sum())
            w, function = None, Expansion(kernel, centres, own, b)
            decision[self._present], is_unknown = scores, ~self._present | settings.average
            if is_unknown.any():
                sums = (
                    (yield from kernel.iter_matvec(centres, own, examples.items[is_unknown]))
                    if updates
                    else 0
                )
                decision[is_unknown] = sums + b
        each, passes = np.zeros(len(examples)), -(-visits // count)
        each[self._present] = counts
        note = (
            f"It did not converge in {passes:,} pass{'es' * (passes != 1)}. "
            "It can only if the kernel separates the classes."
        )
        return PerceptronFit(
            *(examples, settings, function, decision),
            status=status if self._done else "running",
            iterations=updates,
            note=note if self._done and status == "stopped" else "",
            w=w,
            kernel=kernel,
            b=b,
            norm_squared=float(coefficients @ (decision[self._present] - b) if w is None else w @ w),
            passes=passes,
            updates=each,
        )
