"""A prediction for each example from a model that was trained without it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmviz.engine.data.arrays import Bools
from svmviz.engine.results.multiclass import Multiclass, kernel_machines
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.parallel import in_parallel
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.selection.folds import FOLDS, FoldCount, make_folds
from svmviz.engine.selection.metrics import Predictions, predicting
from svmviz.engine.selection.sweep import for_sweeps
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.solve import train
from svmviz.errors import InputError


def _removable(model: Predictor) -> Bools:
    """The examples without which the model is the same: those with α = 0 in a C-SVM.

    Every example counts in preprocessing, in balanced weights and in the sums that ν fixes. It bounds b if no
    α is free.
    """
    machines = kernel_machines(model)
    is_exact = model.status == "optimal" and solver_of(model.settings).is_exact
    counts_all = (
        model.original is not model.examples or model.model_type.fixed_sums or model.model_type.has_pairs
    )
    if (
        counts_all
        or model.examples.is_balanced
        or not (is_exact and machines and all(machine.free.any() for machine in machines))
    ):
        return np.zeros(len(model.original.items), bool)
    return ~model.support if isinstance(model, Multiclass) else machines[0].alpha == 0


class CrossValPredict:
    """Trains a model again in each fold, preprocessing included. Exhaust `run`, then read `predictions`."""

    def __init__(self, model: Predictor, count: FoldCount = FOLDS, settings: Settings | None = None) -> None:
        """`settings` are those of the folds, if other ones than the model's give the same model."""
        self._model, self._settings = model, for_sweeps(settings or model.settings, model.original)
        self._folds = make_folds(model.original, model.model_type, count, model.settings.random_state)
        if not len(self._folds):
            raise InputError("There are too few examples to cross-validate.")
        self._removable = _removable(model)
        self._decision, self._scores = np.zeros((2, *model.decision.shape))
        self._scored, self._done = np.zeros(len(model.original), bool), np.zeros(len(self._folds), bool)

    def run(self) -> Iterator[float]:
        """Yields the share of the folds done, every few milliseconds."""
        for _ in in_parallel(map(self._predict, range(len(self._folds))), len(self._scored)):
            yield float(self._done.mean())

    @property
    def predictions(self) -> Predictions:
        """An example that no fold holds out has the weight 0. So has a pair whose items are in two folds."""
        examples = self._model.original
        scored = replace(examples, weights=examples.weights * self._scored)
        return Predictions(scored, self._decision, self._scores)

    def _predict(self, index: int) -> Sliced[None]:
        fold, held_out, pairs = self._folds[index], self._folds.held_out(index), self._model.original.pairs
        try:
            is_same = self._removable[held_out].all()
            fitted = self._model if is_same else (yield from train(fold.train, self._settings, self._model))
        except InputError as error:
            raise InputError(f"Fold {index + 1} failed. {error}") from None
        if fitted.status == "not_separable":
            raise InputError(f"Fold {index + 1} has no model. {fitted.note}")
        found = yield from predicting(fitted, fold.test)
        self._decision[held_out], self._scores[held_out] = found.decision, found.scores
        self._scored[held_out if pairs is None else held_out[pairs].all(axis=1)] = True
        self._done[index] = True
