"""SMO that never stalls: pair steps on a working set, and second-order steps when pairs stop paying."""

from svmviz.engine.fit import Fit
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.run import Run
from svmviz.engine.settings import Settings
from svmviz.engine.slices import Sliced
from svmviz.engine.solvers.dual.cold_start import from_sample, from_zero, sample_of
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.explicit_features import operator_for
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.pair_steps import pair_steps, single_steps
from svmviz.engine.solvers.dual.problem import build_dual
from svmviz.engine.solvers.dual.results import Problem, fit_of
from svmviz.engine.solvers.dual.runs import Method, Stepwise, Streamed, StreamedRun
from svmviz.engine.solvers.dual.stepwise_pairs import PairWalk, Rows
from svmviz.engine.solvers.dual.warm_start import evaluate, provisional_fit_from, resume
from svmviz.engine.training_set import TrainingSet


class Smo(Streamed):
    def open(self, warm: Fit | None) -> Sliced[Decomposition]:
        descent = None if warm is None else (yield from resume(self.problem, warm, self.picture))
        return descent or (yield from self._afresh(self.problem))

    def _afresh(self, problem: Problem) -> Sliced[Decomposition]:
        sample = sample_of(problem)
        yield
        if sample is None:
            return (
                yield from from_zero(
                    problem, (yield from operator_for(problem.kernel, problem.examples.items))
                )
            )
        descent = yield from self._afresh(sample)
        yield from descent.rounds()
        self.steps += descent.steps
        rough = fit_of(sample, descent.best_space, descent.best, 0)
        picture = provisional_fit_from(problem, rough, (yield from evaluate(rough, problem.examples.items)))
        if problem is self.problem:
            self.picture = picture
        elif self.picture is None and len(self.problem.dual) > 20_000:  # the next picture is some way off
            self.picture = provisional_fit_from(
                self.problem, rough, (yield from evaluate(rough, self.problem.examples.items))
            )
        return (yield from from_sample(problem, rough, picture))


class _Walk(PairWalk):
    def take(self, rows: Rows, steps: int) -> tuple[int, int]:
        dual = self.dual
        return (pair_steps if dual.balanced else single_steps)(
            rows.values, rows.slots, self.diagonal, self.residual, self.beta, dual.lower, dual.upper,
            self.tolerance, steps, self.trace,
        )  # fmt: skip

    def ends(self, outcome: int) -> Sliced[bool]:
        yield
        return True

    def reason(self) -> str:
        slope = abs(self.trace[4])
        if not self.dual.balanced:
            return f"This pair of items breaks the KKT conditions most, by {slope:.3g}, so its α moves alone."
        return (
            "Of the points that can still pull f up, the first needs it raised most. Of those that can pull "
            f"it down, the second is the partner that gains most. The two disagree about b by {slope:.3g}."
        )

    def conclude(self) -> Sliced[Decomposition]:
        return Decomposition(
            self.dual, self.space, self.problem.settings.tol, (yield from self.iterate()), stiff=True
        )


def pair_walk(problem: Problem, space: KernelOperator) -> Sliced[Method]:
    walk = _Walk(problem, space, (yield from from_zero(problem, space)).at)
    walk.limit = 200 + 10 * len(problem.examples)  # where pair steps pay, they end sooner
    return walk


def start(examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool) -> Run:
    problem = Problem(examples, settings, kernel, build_dual(examples, settings))
    return Stepwise(problem, pair_walk) if stepwise else StreamedRun(Smo(problem, warm))
