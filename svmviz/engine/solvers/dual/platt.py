"""SMO as Platt published it in 1998: his two heuristics, one threshold, and nothing but pair steps."""

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.dual import smo
from svmviz.engine.solvers.dual.cold_start import cold_start
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.loop_helpers import SOLVED
from svmviz.engine.solvers.dual.platt_steps import SEARCHING, platt_steps
from svmviz.engine.solvers.dual.results import Progress
from svmviz.engine.solvers.dual.runs import StepwiseRun, StreamedRun
from svmviz.engine.solvers.dual.stepwise_pairs import PairMethod
from svmviz.engine.solvers.dual.warm_start import warm_start
from svmviz.engine.solvers.run import Run
from svmviz.engine.solvers.steps import Partner

_WORK = 6e9  # a step costs about as much as its variables and 2,000 more: this is some seconds' worth
_RETRIES = 8  # times that the tolerance is tightened when the paper's test passes but the certificate fails

_PARTNERS: tuple[Partner, ...] = ("largest_error", "any_free", "any")


class PlattMethod(PairMethod):
    def __init__(self, problem: Problem, initial: Decomposition) -> None:
        super().__init__(problem, initial, platt_steps, int(_WORK / (len(problem.dual) + 2000)))
        self.loop_state = (np.array([0.0, 1.0, 0.0, initial.iterate.intercept, 0.0]),)
        self.retries = 0
        self.infeasible: Decomposition | None = None  # the solver that found no hard margin

    def ends(self, outcome: int) -> Sliced[bool]:
        if outcome != SOLVED:
            return outcome != SEARCHING
        iterate = yield from self.current()
        if iterate.is_certified or self.retries == _RETRIES:
            return True
        self.retries, self.tolerance = self.retries + 1, max(self.tolerance / 30, iterate.noise / 16)
        self.residual[:], self.loop_state[0][:4] = iterate.residual, (0.0, 1.0, 0.0, iterate.intercept)
        return False

    def partner(self) -> Partner:
        return _PARTNERS[int(self.trace[6])]

    def hand_over(self) -> Sliced[Decomposition]:
        if self.infeasible is not None:
            return self.infeasible
        solver = Decomposition(self.dual, self.operator, self.problem.tol, (yield from self.current()))
        if solver.status != "optimal":
            solver.status = "stopped"
            solver.note = (
                f"Platt's method stopped after {self.steps:,} steps. {{reached}} Pair steps alone crawl at a "
                "large C or on unscaled points: use the smo solver."
            )
        return solver


def _method(problem: Problem, initial: Decomposition | None = None) -> Sliced[PlattMethod]:
    """Pair steps cannot prove that there is no hard margin, so second-order steps check that first."""
    solver = yield from cold_start(problem, initial.operator if initial else None)
    method = PlattMethod(problem, initial or solver)
    if problem.dual.hard:
        yield from solver.run(smo.pair_steps)
        if solver.status != "optimal":
            method.infeasible, method.finished = solver, True
    return method


def _initialise(progress: Progress, warm: Fit | None) -> Sliced[Decomposition]:
    method = yield from _method(progress.problem, (yield from warm_start(progress, warm)))
    while not method.finished:
        for _ in method.take_steps(100 + 10_000_000 // (len(method.dual) + 100)):
            progress.steps = method.steps
            yield
        progress.steps = method.steps
        progress.method_iterate = method.operator, (yield from method.current())
    return (yield from method.hand_over())


def start(examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool) -> Run:
    progress = Progress(Problem(examples, settings, kernel), warm)
    if stepwise:
        return StepwiseRun(progress.problem, _method, smo.pair_steps)
    return StreamedRun(progress, smo.solve(progress, _initialise))
