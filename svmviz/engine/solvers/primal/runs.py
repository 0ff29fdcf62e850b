"""What the runs of the primal solvers share."""

import copy
from abc import abstractmethod
from typing import Self

from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.primal.problem import Problem
from svmviz.engine.solvers.run import Run


class PrimalRun(Run):
    def __init__(self, problem: Problem, stepwise: bool) -> None:
        self._problem, self._stepwise = problem, stepwise
        self._work: Sliced[None] | None = None
        self._final: Fit | None = None

    @abstractmethod
    def _solve(self) -> Sliced[None]:
        """Go on from the present step to the end, and set `_final`."""

    @property
    def done(self) -> bool:
        return self._final is not None

    def work(self) -> None:
        if not self.done:
            self._work = self._work or self._solve()
            next(self._work, None)

    def copy(self) -> Self:
        clone = copy.copy(self)
        clone._work = None  # a generator cannot be copied
        return clone
