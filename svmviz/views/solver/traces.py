"""Runs several solvers on the same points, and records each one's objective as it goes."""

import math
import time
from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.results.fit import Fit
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.parameters import SOLVERS, conflict, is_least_squares
from svmviz.engine.training.solve import start
from svmviz.errors import InputError
from svmviz.live.clock import work_time
from svmviz.live.job import Progress, Steps
from svmviz.live.timeline import Stride
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split
from svmviz.tasks.base import task_of

SECONDS = 10.0  # of processor time for each solver
_GROWTH = 1.08  # from one recorded step to the next
_UPDATE_SECONDS = 0.25  # between two partial results


@dataclass(frozen=True, eq=False)
class Trace:
    method: str
    steps: Floats
    seconds: Floats  # spent on the steps, without the time to evaluate the objective
    primal: Floats  # infinite while the hard margin's constraints are not met
    dual: Floats
    gap: Floats  # as a share of the objective
    status: str
    note: str  # why it stopped


def bounds(fit: Fit) -> tuple[float, float, float]:
    """Bounds on the optimum from a solver's state: the primal, the dual, and their relative gap.

    Under a hard margin, a model that misclassifies gives no upper bound. One that separates the classes is
    scaled up until it meets the constraints.
    """
    if fit.status in ("optimal", "stationary"):
        return fit.primal, fit.dual, abs(fit.gap)  # what is left may be rounding, of either sign
    if math.isfinite(fit.settings.C):
        return fit.primal, fit.dual, fit.gap
    worst = float(fit.slack[fit.upper > 0].max())
    if fit.status == "not_separable" or worst >= task_of(fit.model_type).feasible_slack(fit.settings):
        return math.inf, fit.dual, 1.0
    primal = fit.primal / (1 - worst) ** 2
    return primal, fit.dual, (primal - fit.dual) / primal if primal else 0.0


def method_name(settings: Settings) -> str:
    if is_least_squares(settings):
        return "exact lasso" if settings.penalty == "l1" else "exact ridge"
    return settings.solver


def refusals(settings: Settings) -> dict[str, str]:
    """For each solver that cannot race on this problem, why not."""
    exact = settings.solver if solver_of(settings).is_exact else "smo"
    found = {}
    for solver in SOLVERS:
        candidate = replace(settings, solver=solver)
        if reason := conflict(candidate):
            found[solver] = reason
        elif is_least_squares(candidate) and solver != exact:
            found[solver] = "The square loss has one exact method, whichever of these solvers is chosen."
    return found


def tracing(examples: TrainingSet, settings: Settings, seconds: float) -> Generator[Trace | None, None, None]:
    """Yields the trace so far whenever it has grown."""
    stride, position, next_record, overhead = Stride(), 0, 0, 0.0
    run = start(examples, settings, stepwise=True)
    yield from stride.timed(run.advancing(0))
    records: list[tuple[float, ...]] = []
    while True:
        if position < next_record:
            position += yield from stride.advance(run, next_record - position)
        began, trace = work_time(), None
        over = run.done or stride.seconds + overhead > seconds
        if over or position == next_record:
            fit, next_record = run.fit(), max(next_record + 1, int(next_record * _GROWTH))
            if records and records[-1][0] == fit.iterations:
                records.pop()
            records.append((fit.iterations, stride.seconds, *bounds(fit)))
            steps, times, primal, dual, gap = np.array(records).T
            falls_back = solver_of(settings).needs_psd_kernel and fit.has_support and not fit.kernel.is_psd
            method = method_name(settings) + " (as smo, for this kernel)" * falls_back
            trace = Trace(method, steps, times, primal, dual, gap, fit.status, fit.note)
        overhead += work_time() - began
        yield trace
        if over:
            return


def race(scene: Scene, solvers: tuple[str, ...], seconds: float = SECONDS) -> Steps:
    """A job whose result is a Trace for each solver, or its error message. They take turns."""
    examples, last_update = training_split(scene).examples, time.monotonic()
    running = {name: tracing(examples, replace(scene.settings, solver=name), seconds) for name in solvers}
    traces: dict[str, Trace | str] = {}
    while running:
        for name, steps in list(running.items()):
            try:
                trace = next(steps)
            except StopIteration:
                del running[name]
                continue
            except InputError as error:
                traces[name] = str(error)
                continue
            if trace is not None:
                traces[name] = trace
            if len(traces) == len(solvers) and time.monotonic() - last_update > _UPDATE_SECONDS:
                last_update = time.monotonic()
                yield Progress(1 - len(running) / len(solvers), dict(traces))
            else:
                yield None
    if all(isinstance(trace, str) for trace in traces.values()):
        raise InputError(traces[solvers[0]])
    return traces
