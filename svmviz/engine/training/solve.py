"""Start the solver that the settings ask for."""

from dataclasses import replace

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.preprocessing.preprocessor import needs_preprocessing
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.run import Run, Training
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.multiclass_run import MulticlassRun
from svmviz.engine.training.parameters import PARAMETERS, check
from svmviz.engine.training.preprocessed_run import (
    PreprocessedProblem,
    PreprocessedRun,
    PreprocessedTraining,
    warm_start_for,
)
from svmviz.errors import InputError

_STEPS_AT_ONCE = 1000


class _GeneratorRun(Training):
    """The `fit` of a model type that is no kernel machine, as a run whose only state to show is the last."""

    def __init__(self, work: Sliced[Predictor]) -> None:
        self._work = work
        self._result: Predictor | None = None

    @property
    def done(self) -> bool:
        return self._result is not None

    def work(self) -> None:
        try:
            next(self._work)
        except StopIteration as end:
            self._result = end.value

    def fit(self) -> Predictor:
        while self._result is None:
            self.work()
        return self._result


class _LimitedRun(Training):
    """A stepwise run that stops after `max_iter` steps, finished or not."""

    def __init__(self, run: Run, max_iter: int) -> None:
        self._run, self._max_iter = run, max_iter

    @property
    def done(self) -> bool:
        return self._run.done or self._run.iterations >= self._max_iter

    def work(self) -> None:
        self._run.advance(min(_STEPS_AT_ONCE, self._max_iter - self._run.iterations))

    def fit(self) -> Fit:
        fit = self._run.fit()
        if self._run.done or not self.done:
            return fit
        return replace(fit, status="stopped", note=f"Solver terminated early (max_iter={self._max_iter}).")


def _kernel(examples: TrainingSet, settings: Settings, warm: Fit | None) -> Kernel:
    """Reuse the kernel of the warm start where possible: along a path of C, making it takes much time."""
    names = [name for name, parameter in PARAMETERS.items() if parameter.group == "kernel"]
    if warm is None or warm.examples is not examples:
        return make_kernel(settings, examples.items)
    same = all(getattr(settings, name) == getattr(warm.settings, name) for name in names)
    return warm.kernel if same else make_kernel(settings, examples.items)


def starting(
    examples: TrainingSet, settings: Settings, warm: Fit | None = None, stepwise: bool = False
) -> Sliced[Run]:
    """Set up the solver, in slices. A stepwise run takes only the textbook's steps, and reports each."""
    check(settings)
    if not model_type_of(settings).is_kernel_machine:
        raise InputError(f"This needs a kernel machine, and “{model_type_of(settings).title}” is not one.")
    if examples.is_multiclass:
        raise InputError(f"This needs two classes, and there are {examples.class_count}. Choose one machine.")
    if needs_preprocessing(examples, settings):
        problem = PreprocessedProblem(examples, settings, warm)
        inner = yield from starting(problem.examples, problem.settings, problem.warm, stepwise)
        return PreprocessedRun(problem, inner)
    warm = warm_start_for(settings, warm)
    kernel = _kernel(examples, settings, warm)
    compilation.wait_if_large(max(len(examples), len(examples.items)))
    run = solver_of(settings).module().start(examples, settings, kernel, warm, stepwise)
    yield from run.advancing(0)  # whatever must be done before the first step
    return run


def start(examples: TrainingSet, settings: Settings, warm: Fit | None = None, stepwise: bool = False) -> Run:
    """`starting`, all at once."""
    return finish(starting(examples, settings, warm, stepwise))


def start_training(examples: TrainingSet, settings: Settings, warm: Predictor | None = None) -> Training:
    """Like `start`, for a model of any type and any number of classes."""
    check(settings)
    if needs_preprocessing(examples, settings):
        problem = PreprocessedProblem(examples, settings, warm)
        return PreprocessedTraining(problem, start_training(problem.examples, problem.settings, problem.warm))
    warm = warm_start_for(settings, warm)
    if examples.is_multiclass and model_type_of(settings).is_binary:
        compilation.wait_if_large(len(examples))
        return MulticlassRun(examples, settings, warm, start_training)
    if model_type_of(settings).is_kernel_machine and settings.max_iter is not None:
        return _LimitedRun(start(examples, settings, stepwise=True), settings.max_iter)
    if model_type_of(settings).is_kernel_machine:
        return start(examples, settings, warm if isinstance(warm, Fit) else None)
    return _GeneratorRun(model_type_of(settings).fit(examples, settings, warm))


def _run_to_end(run: Training) -> Sliced[None]:
    while not run.done:
        run.work()
        yield


def train(examples: TrainingSet, settings: Settings, warm: Predictor | None = None) -> Sliced[Predictor]:
    """Like `solving`, for a model of any type."""
    yield from _run_to_end(run := start_training(examples, settings, warm))
    return run.fit()


def solving(examples: TrainingSet, settings: Settings, warm: Fit | None = None) -> Sliced[Fit]:
    """Solve in slices, for a caller with other things to do: `fit = yield from solving(...)`."""
    yield from _run_to_end(run := start(examples, settings, warm))
    return run.fit()


def solve(examples: TrainingSet, settings: Settings, warm: Fit | None = None) -> Fit:
    return finish(solving(examples, settings, warm))
