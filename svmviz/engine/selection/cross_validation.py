"""A prediction for each example from a model that was trained without it."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import make_kernel, resolve_gamma
from svmviz.engine.preprocessing.preprocessor import changes_examples, preprocess
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.multiclass import Multiclass, kernel_machines
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.parallel import in_parallel
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.selection.folds import FOLDS, FoldCount, Folds
from svmviz.engine.selection.metrics import Predictions, Score, predicting
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.solve import train
from svmviz.errors import InputError


def fold_settings(settings: Settings, examples: TrainingSet) -> Settings:
    """The same model from the solver that gains most by warm starts, with one γ for all folds."""
    solver = "smo" if solver_of(settings).is_exact else settings.solver
    if not isinstance(settings.gamma, str):
        return replace(settings, solver=solver)
    items = preprocess(examples, settings)[1].items
    make_kernel(settings, items)  # refuses points that are too large or small for gamma="scale"
    return replace(settings, solver=solver, gamma=resolve_gamma(settings.gamma, items))


def _removable(model: Predictor) -> Bools:
    """The examples without which the model is the same: those with α = 0 in a C-SVM.

    Every example counts in preprocessing, in balanced weights and in the sums that ν fixes. It bounds b if no
    α is free.
    """
    machines, examples, model_type = kernel_machines(model), model.original, model.model_type
    is_exact = model.status == "optimal" and solver_of(model.settings).is_exact
    counts_all = changes_examples(examples, model.settings) or examples.is_balanced or model_type.fixed_sums
    if counts_all or model_type.has_pairs or not (is_exact and machines):
        return np.zeros(len(examples.items), bool)
    support = model.support if isinstance(model, Multiclass) else machines[0].alpha > 0
    return ~support & all(machine.free.any() for machine in machines)


class CrossValidator:
    """Trains a model in each fold, preprocessing included, for one C after another."""

    def __init__(self, folds: Folds, settings: Settings) -> None:
        self._folds, self._settings, self._model_type = folds, settings, model_type_of(settings)
        examples = folds.examples
        shape = (len(examples.items), *(examples.class_count,) * examples.is_multiclass)
        self._decision, self._scores = np.zeros((2, *shape))
        self._models: dict[int, Predictor] = {}
        self._done = 0

    @property
    def starts_from_whole_model(self) -> bool:
        """Leaving one example out changes the model of them all so little that no other start is as good."""
        return self._folds.leaves_one_out

    @property
    def progress(self) -> float:
        return self._done / len(self._folds)

    def run(self, C: float, whole: Predictor | None = None) -> Sliced[None]:
        """`whole` is the model of all the examples at this C, where it is known."""
        settings, self._done = replace(self._settings, C=C), 0
        whole = whole if self.starts_from_whole_model else None
        removable = _removable(whole) if whole else np.zeros(len(self._decision), bool)
        folds = (self._predict(index, settings, whole, removable) for index in range(len(self._folds)))
        yield from in_parallel(folds, len(self._decision))

    def _predict(
        self, index: int, settings: Settings, whole: Predictor | None, removable: Bools
    ) -> Sliced[None]:
        held_out, model = self._folds.held_out(index), whole or self._models.get(index)
        if model is None or not removable[held_out].all():
            examples = self._folds.train(index) if model is whole or model is None else model.original
            try:
                model = yield from train(examples, settings, model)
            except InputError as error:
                raise InputError(f"Fold {index + 1} failed. {error}") from None
        if model.status == "not_separable":
            raise InputError(f"Fold {index + 1} has no model. {model.note}")
        if whole is None:
            self._models[index] = model
        found = yield from predicting(model, self._folds.test(index))
        self._decision[held_out], self._scores[held_out] = found.decision, found.scores
        self._done += 1

    @property
    def predictions(self) -> Predictions:
        """Of the last run. An example that no fold holds out has the weight 0."""
        return Predictions(self._folds.tested, self._decision, self._scores)

    def score(self, score: Score) -> tuple[float, float]:
        """The score of the last run, and the standard deviation of the folds' own scores."""
        own: Floats = np.array([score.measure(self._model_type, each) for each in self._of_each_fold()])
        own = own[np.isfinite(own)]
        is_averaged = score.is_averaged and len(own) == len(self._folds)
        found = own.mean() if is_averaged else score.measure(self._model_type, self.predictions)
        return float(found), math.sqrt(np.square(own - own.mean()).mean()) if len(own) else math.nan

    def _of_each_fold(self) -> Iterator[Predictions]:
        for index in range(0 if self._folds.leaves_one_out else len(self._folds)):
            held_out = self._folds.held_out(index)
            yield Predictions(self._folds.test(index), self._decision[held_out], self._scores[held_out])


class CrossValPredict:
    """Cross-validates a trained model. Exhaust `run`, then read `predictions`."""

    def __init__(self, model: Predictor, count: FoldCount = FOLDS, settings: Settings | None = None) -> None:
        folds = Folds(model.original, model.model_type, count, model.settings.random_state)
        if not len(folds):
            raise InputError("There are too few examples to cross-validate.")
        settings = fold_settings(settings or model.settings, model.original)
        self._model, self._validator, self._C = model, CrossValidator(folds, settings), settings.C

    def run(self) -> Iterator[float]:
        """Yields the share of the folds done, every few milliseconds."""
        for _ in self._validator.run(self._C, self._model):
            yield self._validator.progress

    @property
    def predictions(self) -> Predictions:
        return self._validator.predictions
