"""What a sweep is asked to do, and the table of its results."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Literal

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.problems.model_type import ModelType, model_type_of, models_of
from svmviz.engine.ranges import Integer, Range, Real
from svmviz.engine.selection.folds import FOLDS, FoldCount
from svmviz.engine.selection.metrics import SCORES
from svmviz.engine.selection.plateau import Plateau
from svmviz.engine.settings import Settings
from svmviz.engine.training.applicability import require_c, settings_in_effect
from svmviz.engine.training.parameters import PARAMETERS, check, overridden
from svmviz.errors import InputError

Cell = tuple[int, ...]  # an index into the values of each varied setting

TRAIN_SIZE: Final = "train_size"
TEST: Final = "test"
MAX_CELLS = 10_000  # over all repeats
QUANTITIES = (
    "score",  # on the held-out examples of the folds, or on the test examples
    "fold_sd",  # the standard deviation of the folds' own scores
    "training_score",  # this and those below are of the model that is trained on all the training rows
    "test_score",
    "support_vectors",
    "margin",  # 1/‖w‖
    "penalty_term",
    "loss_term",
    "unsolved",  # 1 where the solver stopped with a wide gap
)


@dataclass(frozen=True)
class Plan:
    varied: Mapping[str, Sequence[float]]  # one or two numeric settings, or train_size, with their values
    score: str = "error"  # a key of SCORES
    validation: FoldCount | Literal["test"] | None = FOLDS  # with None, no example is held out
    repeats: int = 1
    measures_training: bool = True  # if not, only the score is found
    finds_plateau: bool = False  # where C alone is varied
    threshold: float = 0.0  # of two classes, +1 is predicted where f is above it

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.varied.values()))

    @property
    def folds(self) -> FoldCount | None:
        return None if self.validation == TEST else self.validation

    def values_at(self, cell: Cell) -> dict[str, float]:
        return {name: values[index] for (name, values), index in zip(self.varied.items(), cell, strict=True)}

    def settings_at(self, cell: Cell) -> dict[str, float]:
        """`values_at`, without train_size, which is no setting."""
        return {name: value for name, value in self.values_at(cell).items() if name != TRAIN_SIZE}

    def size_at(self, cell: Cell) -> int | None:
        """The number of rows to train on; None for all of them."""
        return int(self.values_at(cell)[TRAIN_SIZE]) if TRAIN_SIZE in self.varied else None


def variable_range(name: str) -> Range:
    """The values that a sweep may give to `name`."""
    ranges = {
        other: parameter.range
        for other, parameter in PARAMETERS.items()
        if parameter.is_public and isinstance(parameter.range, Real | Integer)
    } | {TRAIN_SIZE: Integer(2, 10**9)}
    if name not in ranges:
        cause = f"{name} is not a number" if name in PARAMETERS else f"There is no setting named {name!r}"
        raise InputError(f"{cause}. You can vary {', '.join(ranges)}.")
    return ranges[name]


def variables(settings: Settings) -> list[str]:
    """What is worth varying in this model."""
    names = settings_in_effect(settings) | {"tol", "project"}
    if any("nu" in model.parameters for model in models_of(settings.task)):
        names.add("nu")
    numeric = (name for name, own in PARAMETERS.items() if isinstance(own.range, Real | Integer))
    return [*(name for name in numeric if name in names), TRAIN_SIZE]


def checked_values(name: str, values: Sequence[float]) -> tuple[float, ...]:
    """Each value once, in the order given, as an int where `name` takes whole numbers."""
    allowed = variable_range(name)
    if not len(values):
        raise InputError(f"At least one value of {name} is needed.")
    converted = tuple(dict.fromkeys(map(allowed.convert, values)))
    for value in converted:
        allowed.check(name, value)
    return converted


def why_not_scored(score: str, model_type: ModelType) -> str:
    """Why this score does not apply to the model. Empty if it does."""
    applies = model_type.has_classes or not SCORES[score].needs_classes
    return "" if applies else f"The {SCORES[score].title} needs classes, and this model has none."


def check_size(plan: Plan) -> None:
    """Refuse a plan that is too large, whatever the model."""
    if not 1 <= len(plan.varied) <= 2:
        raise InputError(f"Vary one setting or two, not {len(plan.varied)}.")
    if plan.repeats < 1:
        raise InputError(f"The number of repeats must be at least 1, not {plan.repeats}.")
    if (cells := math.prod(plan.shape)) * plan.repeats > MAX_CELLS:
        raise InputError(
            f"The sweep is too large: {cells:,} cells × {plan.repeats:,} repeats, and the limit is "
            f"{MAX_CELLS:,} in all. Give fewer values or repeats."
        )


def check_effect(name: str, settings: Settings) -> None:
    if name == "C":
        require_c(settings)
    if name in variables(settings):
        return
    if name in ("gamma", "sigma", "degree", "coef0"):
        word = "γ" if name in ("gamma", "sigma") else name
        raise InputError(f"The kernel {settings.kernel} takes no {word} from the settings.")
    raise InputError(f"{name} has no effect on this model. You can vary {', '.join(variables(settings))}.")


def checked_plan(plan: Plan, settings: Settings) -> Plan:
    """The plan with `checked_values`, or a sentence on why it does not apply to these settings."""
    plan = replace(plan, varied={name: checked_values(name, values) for name, values in plan.varied.items()})
    model_type = model_type_of(settings)
    if not model_type.has_labels:
        raise InputError(f"The model “{model_type.title}” has no labels to measure an error by.")
    check_size(plan)
    if plan.score not in SCORES:
        raise InputError(f"The score must be one of {', '.join(SCORES)}, not {plan.score!r}.")
    if reason := why_not_scored(plan.score, model_type):
        raise InputError(reason)
    if {"gamma", "sigma"} <= plan.varied.keys():
        raise InputError("Vary gamma or sigma, not both: each sets the other.")
    first = overridden(settings, plan.settings_at((0,) * len(plan.varied)))
    for name, values in plan.varied.items():
        check_effect(name, first)
        for value in values if name != TRAIN_SIZE else ():
            check(overridden(first, {name: value}))
    return plan


@dataclass(frozen=True, eq=False)
class Sweep:
    """Its arrays have the plan's shape, with NaN where a value is not known or has no meaning."""

    plan: Plan  # with the numbers of folds and repeats that are in use
    settings: Settings
    measured: Floats  # shaped (repeats, *plan.shape, len(QUANTITIES))
    note: str = ""  # on cells without a model, and on a point that is never tested
    plateau: Plateau | None = None
    progress: float = 0.0  # exactly 1 in the last one

    def of_repeats(self, quantity: str = "score") -> Floats:
        """Shaped (repeats, *plan.shape)."""
        return self.measured[..., QUANTITIES.index(quantity)]

    def mean(self, quantity: str = "score") -> Floats:
        """Over the repeats so far. In the end, a cell has a value only if it has one in every repeat."""
        return self._mean(self.of_repeats(quantity))

    def _mean(self, values: Floats) -> Floats:
        if self.progress == 1:
            return values.mean(axis=0)
        with np.errstate(invalid="ignore"):
            return np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0)

    @cached_property
    def scores(self) -> Floats:
        return self.mean()

    @cached_property
    def sd(self) -> Floats:
        """The score's standard deviation over the repeats or, with one repeat of k folds, over the folds."""
        if self.plan.repeats == 1 and isinstance(self.plan.validation, int):
            return self.mean("fold_sd")
        return np.sqrt(self._mean((self.of_repeats() - self.scores) ** 2))

    def _best_of(self, scores: Floats) -> Ints:
        """The flat indices of the scores that are best but for rounding."""
        losses = scores if SCORES[self.plan.score].is_error else 1 - scores
        lowest = np.nanmin(losses, initial=np.inf)
        return np.flatnonzero(losses <= lowest + 1e-9 * abs(lowest))

    @cached_property
    def ties(self) -> list[Cell]:
        """The cells with the best score so far, in the order given."""
        indices = np.unravel_index(self._best_of(self.scores), self.plan.shape)
        return list(zip(*(each.tolist() for each in indices), strict=True))

    @property
    def best(self) -> Cell | None:
        return next(iter(self.ties), None)

    @cached_property
    def wins(self) -> Ints:
        """In how many repeats each cell has the best score. A tie goes to the first in the order given."""
        winners = np.concatenate([self._best_of(scores)[:1] for scores in self.of_repeats()])
        return np.bincount(winners, minlength=self.scores.size).reshape(self.plan.shape)

    @property
    def edges(self) -> dict[str, str]:
        """The settings whose best value is the "smallest" or "largest" tried, and could go further."""
        found = {}
        for name, value in self.plan.settings_at(self.best).items() if self.best else ():
            values, allowed = self.plan.varied[name], variable_range(name)
            if len(values) > 1 and value in (min(values), max(values)) and value not in allowed.limits:
                found[name] = "smallest" if value == min(values) else "largest"
        return found
