"""Regression with the square loss, solved exactly: ridge with L2, the lasso with L1."""

from dataclasses import replace

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.primal.certificate import certified_fit
from svmviz.engine.solvers.primal.lasso import lasso
from svmviz.engine.solvers.primal.problem import PrimalPoint, Problem, with_final_status
from svmviz.engine.solvers.primal.ridge import MAX_INVALID_ITEMS, ridge
from svmviz.engine.solvers.primal.runs import PrimalRun
from svmviz.engine.solvers.primal.stages import ExactStep, Stage
from svmviz.engine.solvers.run import Run, Step
from svmviz.errors import InputError


class LeastSquaresRun(PrimalRun):
    iterations = 0

    def __init__(self, problem: Problem, stepwise: bool) -> None:
        super().__init__(problem, stepwise)
        count, intercept = len(problem.examples), problem.start_intercept
        w = None if problem.features is None else np.zeros(problem.features.shape[1])
        coefficients = np.zeros(count) if problem.settings.penalty == "l2" else None
        self._stage = Stage(PrimalPoint(w, coefficients, intercept, np.full(count, intercept)), "")

    @property
    def last_step(self) -> Step | None:
        if not (self._stepwise and self.iterations):
            return None
        template, features = self._stage.sentence, self._stage.features
        sentence = template.format(*(self._problem.names[feature] for feature in features))
        return ExactStep((), sentence, template, features)

    def advancing(self, steps: int) -> Sliced[None]:
        until = self.iterations + steps
        while not self.done and self.iterations < until:
            self.work()
            yield

    def fit(self) -> Fit:
        problem = self._problem
        if self._final is not None:
            return self._final
        if not self.iterations or (problem.features is None and problem.gram is None):
            return problem.fit(self._stage.model, problem.no_bound, self.iterations)
        return finish(self._certified_fit())

    def _solve(self) -> Sliced[None]:
        """A copy of the run starts again from the first step, and passes over those already taken."""
        problem, replayed = self._problem, 0
        for stage in lasso(problem) if problem.settings.penalty == "l1" else ridge(problem, self._stepwise):
            replayed += stage is not None
            if stage is not None and replayed > self.iterations:
                self._stage, self.iterations = stage, replayed
            yield
        fit = yield from self._certified_fit()
        if problem.kernel.is_psd:
            note = (
                f"Rounding leaves a duality gap of {abs(fit.gap):.2g} of the objective. "
                "Standardize the points, or lower C or the degree."
            )
            self._final = with_final_status(fit, note)
        else:
            note = (
                "This kernel is not valid in general, so the gradient is 0 here but this may be no minimum."
            )
            self._final = replace(fit, status="stationary", dual=fit.primal, note=note)

    def _certified_fit(self) -> Sliced[Fit]:
        model, slopes = self._stage.model, self._stage.slopes
        residuals = model.decision - self._problem.examples.targets
        estimates = [residuals if slopes is None else slopes]
        return (yield from certified_fit(self._problem, model, estimates, self.iterations))


def start(examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool) -> Run:
    """`warm` is not used: a cold solve takes few steps."""
    if not kernel.is_psd and len(examples) > MAX_INVALID_ITEMS:
        raise InputError(
            f"With a kernel that is not valid, the square loss takes at most {MAX_INVALID_ITEMS:,} points, "
            f"not {len(examples):,}. Choose another kernel."
        )
    return LeastSquaresRun(Problem(examples, settings, kernel, centred=True), stepwise)
