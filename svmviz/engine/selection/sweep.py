"""Solving for one C after another, each warm-started from the one before."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from svmviz.engine.applicability import require_c
from svmviz.engine.arrays import Floats
from svmviz.engine.kernels.build import make_kernel, resolve_gamma
from svmviz.engine.predictor import Predictor
from svmviz.engine.preprocessing import preprocess
from svmviz.engine.registry import check
from svmviz.engine.selection.folds import Fold
from svmviz.engine.selection.metrics import held_out_error
from svmviz.engine.settings import Settings
from svmviz.engine.slices import finish
from svmviz.engine.solve import train
from svmviz.engine.training_set import TrainingSet
from svmviz.errors import InputError

Partial = TypeVar("Partial")
Result = TypeVar("Result")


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
    solver = "smo" if settings.solver_type.is_exact else settings.solver
    items = preprocess(examples, settings)[1].items
    make_kernel(settings, items)  # refuses points that are too large or small for gamma="scale"
    return replace(settings, solver=solver, gamma=resolve_gamma(settings.gamma, items))


class CrossValidator:
    """Cross-validation in which each fold starts from its own last model."""

    def __init__(self, folds: list[Fold]) -> None:
        self._folds = folds
        self._warm: list[Predictor | None] = [None] * len(folds)

    def errors(self, settings: Settings) -> Generator[None, None, tuple[float, float]]:
        """The mean and the standard deviation of the folds' errors; NaN with no folds."""
        errors = []
        for k, fold in enumerate(self._folds):
            fit = self._warm[k] = yield from train(fold.train, settings, self._warm[k])
            errors.append((yield from held_out_error(fit, fold.test)))
        return (float(np.mean(errors)), float(np.std(errors))) if errors else (np.nan, np.nan)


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
