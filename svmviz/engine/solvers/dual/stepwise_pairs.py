"""Textbook SMO on the whole problem, one pair at a time, with kernel rows worked out as they are needed."""

import copy
from abc import abstractmethod
from typing import Self

import numpy as np

from svmviz.engine.arrays import Floats
from svmviz.engine.run import Step
from svmviz.engine.slices import SLICE, Sliced
from svmviz.engine.solvers.dual.certificate import Iterate, assess
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.pair_steps import PAUSED
from svmviz.engine.solvers.dual.problem import Dual
from svmviz.engine.solvers.dual.results import Problem
from svmviz.engine.solvers.dual.runs import Method
from svmviz.engine.solvers.dual.steps import PairStep, SingleStep

_CACHED_VALUES = 1 << 23  # 64 MB


class Rows:
    """The kernel rows used most recently. A row is always computed the same way, so replays agree."""

    def __init__(self, dual: Dual, space: KernelOperator) -> None:
        self.dual, self.space = dual, space
        self.values = np.empty((min(len(dual), max(4, _CACHED_VALUES // len(dual))), len(dual)))
        self.slots = np.full(len(dual), -1)
        self._owners = np.full(len(self.values), -1)
        self._fetched = 0

    def fetch(self, k: int) -> None:
        dual, slot = self.dual, self._fetched % len(self.values)
        own = dual.item[k : k + 1] if dual.worse is None else np.array([dual.item[k], dual.worse[k]])
        block = self.space.block(own, np.arange(dual.items))
        self.values[slot] = dual.scores(block[0] if dual.worse is None else block[0] - block[1])
        if self._owners[slot] >= 0:
            self.slots[self._owners[slot]] = -1
        self._owners[slot], self.slots[k] = k, slot
        self._fetched += 1


class PairWalk(Method):
    limit: int  # the steps after which it is over, solved or not

    def __init__(self, problem: Problem, space: KernelOperator, at: Iterate) -> None:
        self.problem, self.dual, self.space = problem, problem.dual, space
        self.beta, self.residual = at.beta.copy(), at.residual.copy()
        self.diagonal = self.dual.diagonal(space.block, space.diagonal())
        self.tolerance = problem.settings.tol * self.dual.unit / 10
        self.trace = np.zeros(7)
        self._rows: Rows | None = None

    @abstractmethod
    def take(self, rows: Rows, steps: int) -> tuple[int, int]:
        """Run the compiled loop."""

    @abstractmethod
    def ends(self, outcome: int) -> Sliced[bool]:
        """The loop can go no further: say whether the walk is over, or ready it to go on."""

    @abstractmethod
    def reason(self) -> str:
        """Why the last step chose as it did."""

    def walk(self, steps: int) -> Sliced[None]:
        rows = self._rows = self._rows or Rows(self.dual, self.space)
        end, burst = min(self.steps + steps, self.limit), 1 + int(SLICE / (2 * len(self.dual) + 100))
        while not self.over:
            taken, outcome = self.take(rows, min(end - self.steps, burst))
            self.steps += taken
            if outcome >= 0:
                rows.fetch(outcome)
            elif outcome != PAUSED:
                self.over = yield from self.ends(outcome)
            elif self.steps == end:
                self.over = end == self.limit
                return
            yield

    def iterate(self) -> Sliced[Iterate]:
        beta = self.beta.copy()
        model = yield from self.space.model(self.dual.coefficients(beta), 0.0)
        return assess(self.dual, beta, model, self.problem.settings.tol)

    def last_step(self) -> Step | None:
        if not self.steps:
            return None
        dual, (slope, curvature) = self.dual, self.trace[4:6].tolist()
        moved, before = self.trace[:2].astype(int), self.trace[2:4]
        after, examples = self.beta[moved], dual.example[moved].tolist()
        # With a tube of no width, one variable serves both edges.
        signs = np.where(
            before + after != 0, np.sign(before + after), np.where(dual.upper[moved] > 0, 1.0, -1.0)
        )
        uppers = np.maximum(dual.upper[moved], -dual.lower[moved])
        best = before + np.array([1.0, -1.0]) * slope / curvature if curvature > 0 else None
        if best is None:
            outcome = "The dual has no peak along this line, so the step runs to the edge of the box."
        elif ((best < dual.lower[moved]) | (best > dual.upper[moved]))[: 1 + dual.balanced].any():
            outcome = "The peak lies outside the box, so the step is clipped at its edge."
        else:
            outcome = "The peak lies inside the box, so the step lands on it."
        sentence = f"{self.reason()} {outcome}"

        def two(values: Floats) -> tuple[float, float]:
            return float(values[0]) + 0.0, float(values[1]) + 0.0

        if not dual.balanced:
            peak = None if best is None else float(best[0])
            return SingleStep((examples[0],), sentence, two(uppers)[0], two(before)[0], peak, two(after)[0])
        unclipped = None if best is None else two(signs * best)
        return PairStep(
            tuple(examples),
            sentence,
            two(signs),
            two(uppers),
            two(signs * before),
            unclipped,
            two(signs * after),
        )

    def copy(self) -> Self:
        """The copy starts with no rows, so a history of copies stays small."""
        twin = copy.copy(self)
        twin.beta, twin.residual, twin.trace = self.beta.copy(), self.residual.copy(), self.trace.copy()
        twin._rows = None
        return twin
