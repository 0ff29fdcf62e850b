"""The one way to start training: check the settings, preprocess, and choose one machine or several."""

from typing import Any, Generic, Literal, Self, TypeVar, overload

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.preprocessing.preprocessor import (
    needs_preprocessing,
    preprocess,
    same_preprocessing,
    without_preprocessing,
)
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.joint import NO_MACHINES
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.run import Run, Training
from svmviz.engine.solvers.steps import Step
from svmviz.engine.solvers.weston_watkins.run import WestonWatkinsRun
from svmviz.engine.training.machine import start_machine, start_solver
from svmviz.engine.training.multiclass_run import MulticlassRun
from svmviz.engine.training.parameters import check
from svmviz.errors import InputError

Model = TypeVar("Model", bound=Predictor)


def _warm_start_for(settings: Settings, warm: Model | None) -> Model | None:
    """The earlier model as the solver made it. One that was preprocessed another way is of no use."""
    return warm.preprocessed if warm is not None and same_preprocessing(settings, warm.settings) else None


class _PreprocessedProblem(Generic[Model]):
    """`examples`, `settings` and `warm` are those that the solver gets."""

    def __init__(self, original: TrainingSet, settings: Settings, warm: Model | None) -> None:
        self._original, self._settings = original, settings
        self.settings, self.warm = without_preprocessing(settings), _warm_start_for(settings, warm)
        if warm is not None and warm.original is original and same_preprocessing(settings, warm.settings):
            # The solvers reuse more when the examples are the very same object, as along a path of C.
            self._preprocessor, self.examples = warm.preprocessor, warm.examples
        else:
            self._preprocessor, self.examples = preprocess(original, settings)

    def in_original_units(self, model: Model) -> Model:
        return model.after(self._preprocessor, self._original, self._settings)


Inner = TypeVar("Inner", bound=Training)


class _PreprocessedTraining(Training, Generic[Inner]):
    def __init__(self, problem: _PreprocessedProblem[Any], run: Inner) -> None:
        self._problem, self._run = problem, run

    @property
    def done(self) -> bool:
        return self._run.done

    def work(self) -> None:
        self._run.work()

    def fit(self) -> Predictor:
        return self._problem.in_original_units(self._run.fit())

    def fitting(self) -> Sliced[Predictor]:
        return self._problem.in_original_units((yield from self._run.fitting()))


class _PreprocessedRun(_PreprocessedTraining[Run], Run):
    @property
    def iterations(self) -> int:
        return self._run.iterations

    @property
    def last_step(self) -> Step | None:
        return self._run.last_step

    def advancing(self, steps: int) -> Sliced[None]:
        return self._run.advancing(steps)

    def copy(self) -> Self:
        return type(self)(self._problem, self._run.copy())

    def fit(self) -> Fit:
        return self._problem.in_original_units(self._run.fit())


@overload
def start(examples: TrainingSet, settings: Settings, warm: Predictor | None = None) -> Training: ...
@overload
def start(examples: TrainingSet, settings: Settings, *, stepwise: Literal[True]) -> Run: ...


def start(
    examples: TrainingSet, settings: Settings, warm: Predictor | None = None, *, stepwise: bool = False
) -> Training:
    """Start training a model of any type, from an earlier model `warm` where that saves time.

    A stepwise run is of one kernel machine. It takes only the textbook's steps, and reports each.
    """
    check(settings)
    model_type = model_type_of(settings)
    if stepwise and not model_type.is_kernel_machine:
        raise InputError(f"This needs a kernel machine, and “{model_type.title}” is not one.")
    if stepwise and examples.is_multiclass:
        if settings.is_joint:
            raise InputError(NO_MACHINES)
        raise InputError(f"This needs two classes, and there are {examples.class_count}. Choose one machine.")
    problem = (
        _PreprocessedProblem(examples, settings, warm) if needs_preprocessing(examples, settings) else None
    )
    if problem is None:
        warm = _warm_start_for(settings, warm)
    else:
        examples, settings, warm = problem.examples, problem.settings, problem.warm
    if stepwise:
        steps = start_solver(examples, settings, None, stepwise=True)
        return steps if problem is None else _PreprocessedRun(problem, steps)
    if examples.is_multiclass and model_type.is_binary:
        run: Training = (WestonWatkinsRun if settings.is_joint else MulticlassRun)(examples, settings, warm)
    else:
        run = start_machine(examples, settings, warm)
    return run if problem is None else _PreprocessedTraining(problem, run)


def train(examples: TrainingSet, settings: Settings, warm: Predictor | None = None) -> Sliced[Predictor]:
    """`start`, and work to the end in slices: `model = yield from train(...)`."""
    return (yield from start(examples, settings, warm).completing())


def solve(examples: TrainingSet, settings: Settings, warm: Predictor | None = None) -> Fit:
    """`train` all at once, for one kernel machine."""
    fit = finish(train(examples, settings, warm))
    if not isinstance(fit, Fit):
        raise InputError("This needs one kernel machine, with at most two classes.")
    return fit
