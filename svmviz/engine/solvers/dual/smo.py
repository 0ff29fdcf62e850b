"""SMO that never stalls: pair steps on a working set, and second-order steps when pairs stop paying."""

from svmviz.engine.fit import Fit
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.run import Run
from svmviz.engine.settings import Settings
from svmviz.engine.slices import Sliced
from svmviz.engine.solvers.dual.cold_start import from_sample, from_zero, sample_of
from svmviz.engine.solvers.dual.decomposition import Descent
from svmviz.engine.solvers.dual.explicit_features import space_of
from svmviz.engine.solvers.dual.kernel_operator import Space
from svmviz.engine.solvers.dual.pair_steps import pair_steps, single_steps
from svmviz.engine.solvers.dual.problem import pose
from svmviz.engine.solvers.dual.results import Job, report
from svmviz.engine.solvers.dual.runs import Method, Stepwise, Streamed, StreamedRun
from svmviz.engine.solvers.dual.stepwise_pairs import PairWalk, Rows
from svmviz.engine.solvers.dual.warm_start import evaluated, redrawn, resumed
from svmviz.engine.training_set import Examples


class Smo(Streamed):
    def open(self, warm: Fit | None) -> Sliced[Descent]:
        descent = None if warm is None else (yield from resumed(self.job, warm, self.picture))
        return descent or (yield from self._afresh(self.job))

    def _afresh(self, job: Job) -> Sliced[Descent]:
        sample = sample_of(job)
        yield
        if sample is None:
            return (yield from from_zero(job, (yield from space_of(job.kernel, job.examples.items))))
        descent = yield from self._afresh(sample)
        yield from descent.rounds()
        self.steps += descent.steps
        rough = report(sample, descent.best_space, descent.best, 0)
        picture = redrawn(job, rough, (yield from evaluated(rough, job.examples.items)))
        if job is self.job:
            self.picture = picture
        elif self.picture is None and len(self.job.dual) > 20_000:  # the next picture is some way off
            self.picture = redrawn(self.job, rough, (yield from evaluated(rough, self.job.examples.items)))
        return (yield from from_sample(job, rough, picture))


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

    def conclude(self) -> Sliced[Descent]:
        return Descent(self.dual, self.space, self.job.settings.tol, (yield from self.iterate()), stiff=True)


def pair_walk(job: Job, space: Space) -> Sliced[Method]:
    walk = _Walk(job, space, (yield from from_zero(job, space)).at)
    walk.limit = 200 + 10 * len(job.examples)  # where pair steps pay, they end sooner
    return walk


def start(examples: Examples, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool) -> Run:
    job = Job(examples, settings, kernel, pose(examples, settings))
    return Stepwise(job, pair_walk) if stepwise else StreamedRun(Smo(job, warm))
