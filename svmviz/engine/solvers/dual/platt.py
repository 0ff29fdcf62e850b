"""SMO as Platt published it in 1998: his two heuristics, one threshold, and nothing but pair steps."""

from typing import Self

import numpy as np

from svmviz.engine.fit import Fit
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.run import Run
from svmviz.engine.settings import Settings
from svmviz.engine.slices import Sliced
from svmviz.engine.solvers.dual.certificate import Iterate
from svmviz.engine.solvers.dual.cold_start import from_zero
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.explicit_features import operator_for
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.pair_steps import SOLVED
from svmviz.engine.solvers.dual.platt_steps import ANY, ANY_FREE, LARGEST_ERROR, SEARCHING, platt_steps
from svmviz.engine.solvers.dual.problem import build_dual
from svmviz.engine.solvers.dual.results import Problem
from svmviz.engine.solvers.dual.runs import Stepwise, Streamed, StreamedRun
from svmviz.engine.solvers.dual.stepwise_pairs import PairWalk, Rows
from svmviz.engine.solvers.dual.warm_start import resume
from svmviz.engine.training_set import TrainingSet

_WORK = 6e9  # a step costs about as much as its variables and 2,000 more: this is some seconds' worth
_RETRIES = 8  # times that the tolerance is tightened when the paper's test passes but the certificate fails

_PARTNERS = {
    LARGEST_ERROR: "Its partner is the free support vector whose error differs most from its own.",
    ANY_FREE: "The free support vector with the most different error gave no progress, so another was taken.",
    ANY: "No free support vector gave any progress, so its partner is the first other point that does.",
}


class _Walk(PairWalk):
    def __init__(self, problem: Problem, space: KernelOperator, at: Iterate) -> None:
        super().__init__(problem, space, at)
        self.limit = int(_WORK / (len(problem.dual) + 2000))
        self.state = np.array([0.0, 1.0, 0.0, at.intercept, 0.0])
        self.retries = 0
        self.verdict: Decomposition | None = None  # that there is no hard margin to walk to

    def take(self, rows: Rows, steps: int) -> tuple[int, int]:
        dual = self.dual
        return platt_steps(
            rows.values, rows.slots, self.diagonal, self.residual, self.beta, dual.lower, dual.upper,
            self.tolerance, steps, self.trace, self.state,
        )  # fmt: skip

    def ends(self, outcome: int) -> Sliced[bool]:
        if outcome != SOLVED:
            return outcome != SEARCHING
        at = yield from self.iterate()
        if at.certified(self.dual, self.problem.settings.tol) or self.retries == _RETRIES:
            return True
        self.retries, self.tolerance = self.retries + 1, max(self.tolerance / 30, at.noise / 16)
        self.residual, self.state[:4] = at.residual.copy(), (0.0, 1.0, 0.0, at.intercept)
        return False

    def reason(self) -> str:
        return f"The sweep came to a point that breaks the KKT conditions. {_PARTNERS[int(self.trace[6])]}"

    def conclude(self) -> Sliced[Decomposition]:
        if self.verdict is not None:
            return self.verdict
        descent = Decomposition(self.dual, self.space, self.problem.settings.tol, (yield from self.iterate()))
        if descent.status != "optimal":
            descent.status = "stopped"
            descent.note = (
                f"Platt's method stopped after {self.steps:,} steps. {{reached}} Pair steps alone crawl at a "
                "large C or on unscaled points: use the smo solver."
            )
        return descent

    def copy(self) -> Self:
        twin = super().copy()
        twin.state = self.state.copy()
        return twin


def _walk(problem: Problem, space: KernelOperator, at: Iterate | None = None) -> Sliced[_Walk]:
    """Pair steps cannot tell that a hard margin does not exist, so second-order steps look first."""
    descent = yield from from_zero(problem, space)
    walk = _Walk(problem, space, at or descent.at)
    if problem.dual.hard:
        yield from descent.rounds()
        if descent.status != "optimal":
            walk.verdict, walk.over = descent, True
    return walk


class Platt(Streamed):
    def open(self, warm: Fit | None) -> Sliced[Decomposition]:
        problem = self.problem
        near = None if warm is None else (yield from resume(problem, warm, self.picture))
        space = near.space if near else (yield from operator_for(problem.kernel, problem.examples.items))
        walk = yield from _walk(problem, space, near.at if near else None)
        while not walk.over:
            for _ in walk.walk(100 + 10_000_000 // (len(problem.dual) + 100)):
                self.steps = walk.steps
                yield
            self.steps, self.shown = walk.steps, (space, (yield from walk.iterate()))
        return (yield from walk.conclude())


def start(examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool) -> Run:
    problem = Problem(examples, settings, kernel, build_dual(examples, settings))
    return Stepwise(problem, _walk) if stepwise else StreamedRun(Platt(problem, warm))
