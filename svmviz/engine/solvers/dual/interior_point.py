"""A primal-dual interior-point method on a low-rank factor, finished exactly on the true kernel."""

from svmviz.engine.fit import Fit
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.run import Run
from svmviz.engine.settings import Settings
from svmviz.engine.slices import Sliced
from svmviz.engine.solvers.dual import smo
from svmviz.engine.solvers.dual.cold_start import from_zero
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.explicit_features import operator_for
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.low_rank import factorise
from svmviz.engine.solvers.dual.newton import Newton
from svmviz.engine.solvers.dual.problem import build_dual
from svmviz.engine.solvers.dual.results import Problem
from svmviz.engine.solvers.dual.runs import Method, Stepwise, Streamed, StreamedRun
from svmviz.engine.solvers.dual.warm_start import resume
from svmviz.engine.training_set import TrainingSet


def _newton(problem: Problem, space: KernelOperator) -> Sliced[Method]:
    """The factor may miss what moves f by about 1e-5: the exact finish mends that in a step or two."""
    factor = yield from factorise(space, 1e-5 * problem.dual.unit / float(problem.dual.upper.max()))
    newton = Newton(problem, space, factor)
    newton.over = (
        yield from from_zero(problem, space)
    ).status == "optimal"  # as when the tube holds every point
    return newton


class InteriorPoint(Streamed):
    def open(self, warm: Fit | None) -> Sliced[Decomposition]:
        problem = self.problem
        # Newton steps cannot start on the bounds, so after a small edit only the exact finish is run again.
        own = warm is not None and warm.settings.solver == problem.settings.solver
        if warm is not None and own and (descent := (yield from resume(problem, warm, self.picture))):
            return descent
        space = yield from operator_for(problem.kernel, problem.examples.items)
        newton = yield from _newton(problem, space)
        while not newton.over:
            yield from newton.walk(1)
            self.steps, self.shown = newton.steps, (space, (yield from newton.iterate()))
        return (yield from newton.conclude())


def start(examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool) -> Run:
    if not kernel.is_psd:  # its Gram matrix may have no Cholesky factor
        return smo.start(examples, settings, kernel, warm, stepwise)
    problem = Problem(examples, settings, kernel, build_dual(examples, settings))
    return Stepwise(problem, _newton) if stepwise else StreamedRun(InteriorPoint(problem, warm))
