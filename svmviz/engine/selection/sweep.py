"""Solving for one C after another, each warm-started from the one before."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import make_kernel, resolve_gamma
from svmviz.engine.preprocessing.preprocessor import preprocess
from svmviz.engine.problems.model_type import ModelType, model_type_of
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.parallel import in_parallel
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.selection.folds import Fold
from svmviz.engine.selection.metrics import held_out_error
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.applicability import require_c
from svmviz.engine.training.parameters import check
from svmviz.engine.training.solve import train
from svmviz.errors import InputError

Partial = TypeVar("Partial")
Result = TypeVar("Result")


class Score(NamedTuple):
    error: float  # on a fold's held-out examples; NaN where there is no model
    examples: int


def yielding(partial: Partial, work: Generator[None, None, Result]) -> Generator[Partial, None, Result]:
    """Do the work, and yield what is known so far at each of its pauses."""
    try:
        while True:
            next(work)
            yield partial
    except StopIteration as end:
        result: Result = end.value
        return result


def sorted_values(
    values: Sequence[float] | Floats, name: str, settings_at: Callable[[float], Settings]
) -> Floats:
    """The values in ascending order, once each is known to be a valid setting."""
    if not len(values):
        raise InputError(f"At least one value of {name} is needed.")
    for value in values:
        check(settings_at(value))
    return np.sort(np.array(values, float))


def for_sweeps(settings: Settings, examples: TrainingSet) -> Settings:
    """The same model from the solver that gains most by warm starts, with one γ for all folds."""
    solver = "smo" if solver_of(settings).is_exact else settings.solver
    items = preprocess(examples, settings)[1].items
    make_kernel(settings, items)  # refuses points that are too large or small for gamma="scale"
    return replace(settings, solver=solver, gamma=resolve_gamma(settings.gamma, items))


class FoldScorer:
    """Scores one fold for one setting after another. Each model is warm-started from the one before."""

    def __init__(self, fold: Fold, warm: Predictor | None = None) -> None:
        self._fold, self._warm = fold, warm

    def score(self, settings: Settings) -> Sliced[Score]:
        test = self._fold.test
        model = self._warm = yield from train(self._fold.train, settings, self._warm)
        return Score((yield from held_out_error(model, test)), int(np.count_nonzero(test.weights)))


def pooled_error(scores: Sequence[Score], model_type: ModelType) -> float:
    """The error over the held-out examples of all folds together: a share, or a root mean square."""
    if not scores:
        return np.nan
    errors, counts = np.transpose(scores)
    if model_type.error_is_share:
        return float(np.rint(errors * counts).sum() / counts.sum())
    return float(np.sqrt(np.average(errors**2, weights=counts)))


class CrossValidator:
    """Cross-validation in which each fold starts from its own last model."""

    def __init__(self, folds: Iterable[Fold]) -> None:
        made = list(folds)
        self._scorers = [FoldScorer(fold) for fold in made]
        self._size = len(made[0].train) if made else 0

    def errors(self, settings: Settings) -> Sliced[tuple[float, float]]:
        """The pooled error and the standard deviation of the folds' errors; NaN with no folds."""
        scores = yield from in_parallel((scorer.score(settings) for scorer in self._scorers), self._size)
        spread = float(np.std([score.error for score in scores])) if scores else np.nan
        return pooled_error(scores, model_type_of(settings)), spread


def path(
    examples: TrainingSet, settings: Settings, Cs: Sequence[float], warm: Predictor | None = None
) -> list[Predictor]:
    """A model for each C, in the order given. They are solved from the smallest C up."""
    require_c(settings)
    fits = {}
    for C in sorted_values(Cs, "C", lambda C: replace(settings, C=C)).tolist() if len(Cs) else []:
        if C not in fits:
            warm = fits[C] = finish(train(examples, replace(settings, C=C), warm))
    return [fits[float(C)] for C in Cs]
