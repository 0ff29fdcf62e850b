"""A run on preprocessed examples, whose models take items in the original units."""

from typing import Any, Generic, Self, TypeVar

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.preprocessing.preprocessor import preprocess, same_preprocessing, without_preprocessing
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.run import Run, Step, Training

Model = TypeVar("Model", bound=Predictor)


def warm_start_for(settings: Settings, warm: Model | None) -> Model | None:
    """The earlier model as the solver made it. One that was preprocessed another way is of no use."""
    return warm.preprocessed if warm is not None and same_preprocessing(settings, warm.settings) else None


class PreprocessedProblem(Generic[Model]):
    """`examples`, `settings` and `warm` are those that the solver gets."""

    def __init__(self, original: TrainingSet, settings: Settings, warm: Model | None) -> None:
        self._original, self._settings = original, settings
        self.settings, self.warm = without_preprocessing(settings), warm_start_for(settings, warm)
        if warm is not None and warm.original is original and same_preprocessing(settings, warm.settings):
            # The solvers reuse more when the examples are the very same object, as along a path of C.
            self._preprocessor, self.examples = warm.preprocessor, warm.examples
        else:
            self._preprocessor, self.examples = preprocess(original, settings)

    def in_original_units(self, model: Model) -> Model:
        return model.after(self._preprocessor, self._original, self._settings)


Inner = TypeVar("Inner", bound=Training)


class PreprocessedTraining(Training, Generic[Inner]):
    def __init__(self, problem: PreprocessedProblem[Any], run: Inner) -> None:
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


class PreprocessedRun(PreprocessedTraining[Run], Run):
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
