"""A model of three or more classes, made of two-class machines: one against one, or one against the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.preprocessing.preprocessor import Preprocessor, with_preprocessing_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.function_stack import FunctionStack
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.settings import Settings

REST = "the rest"
_BLOCK_VALUES = 1 << 20  # values of f and of the kernel that are held at once


class Classes(NamedTuple):
    """The indices of the classes that a machine separates."""

    negative: int | None  # None is all the other classes
    positive: int

    def includes(self, labels: Floats | Ints) -> Bools:
        """Whether each label belongs to one of the two sides."""
        return (labels == self.positive) | (True if self.negative is None else labels == self.negative)

    def names(self, class_names: Sequence[str]) -> tuple[str, str]:
        """The names of the sides −1 and +1."""
        return REST if self.negative is None else class_names[self.negative], class_names[self.positive]

    def title(self, class_names: Sequence[str]) -> str:
        negative, positive = self.names(class_names)
        return f"{positive} against {negative}" if self.negative is None else f"{negative} against {positive}"


@dataclass(frozen=True, eq=False)
class Machine:
    classes: Classes
    rows: Ints  # for each of its examples, the index in the whole training set
    model: Predictor


class MulticlassFunction:
    """A score for each class, along the last axis. The first of the largest scores is the prediction.

    One against one, a class's score is its number of votes. One against the rest, it is the f of the class's
    machine, or −∞ where the class has no points and so no machine.
    """

    def __init__(
        self, machines: Sequence[Machine], class_count: int, preprocessor: Preprocessor | None = None
    ) -> None:
        self._classes = [machine.classes for machine in machines]
        self._class_count = class_count
        self.machine_functions = FunctionStack([machine.model.function for machine in machines], preprocessor)
        self.is_voting = self._classes[0].negative is not None

    @cached_property
    def _signs(self) -> Floats:
        """One against one: a column for each machine, with −1 and +1 in the rows of its two classes."""
        signs = np.zeros((self._class_count, len(self._classes)))
        np.put_along_axis(signs, np.array(self._classes).T, np.array([[-1.0], [1.0]]), axis=0)
        return signs

    @cached_property
    def _negative_counts(self) -> Ints:
        """Each class's votes where no f is positive. A positive f moves one vote, as `_signs` says."""
        return (self._signs < 0).sum(axis=1, keepdims=True)

    def scores(self, values: Floats) -> Floats:
        """The classes' scores, given each machine's f along the first axis."""
        flat = values.reshape(len(values), -1)
        if self.is_voting:
            scores = self._signs @ (flat > 0).astype(float) + self._negative_counts
        else:
            scores = np.full((self._class_count, flat.shape[1]), -np.inf)
            scores[[classes.positive for classes in self._classes]] = flat
        return scores.T.reshape(*values.shape[1:], self._class_count)

    def _scores_with_confidence(self, values: Floats) -> Floats:
        if not self.is_voting:
            return self.scores(values)
        sums = self._signs @ values
        return self.scores(values) + (sums / (3 * (np.abs(sums) + 1))).T

    def _in_blocks(self, items: Items, combine: Callable[[Floats], Floats]) -> Sliced[Floats]:
        scores = np.empty((len(items), self._class_count))
        length = max(16, _BLOCK_VALUES // self.machine_functions.values_per_item)
        length = length if length < 32 else -(-length // 128) * 128  # compiled loops take 128 items at a time
        for first in range(0, len(items), length):
            scores[first : first + length] = combine(self.machine_functions(items[first : first + length]))
            yield
        return scores

    def evaluating(self, items: Items) -> Sliced[Floats]:
        """The scores of these items, in slices."""
        return self._in_blocks(items, self.scores)

    def __call__(self, items: Items) -> Floats:
        return finish(self.evaluating(items))

    def with_confidence(self, items: Items) -> Floats:
        """scikit-learn's decision function: to the votes it adds a class's summed f, squashed to ±1/3."""
        return finish(self._in_blocks(items, self._scores_with_confidence))

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.scores(self.machine_functions.grid(xs, ys))


class TrainingScores:
    """The classes' scores at the training items, found when first asked for.

    One against one, that takes every machine's f at every item: much work, which predicting does not need.
    """

    def __init__(self, function: MulticlassFunction, items: Items, known: Floats | None = None) -> None:
        self._function, self._items, self._values = function, items, known

    def computing(self) -> Sliced[Floats]:
        if self._values is None:
            self._values = yield from self._function.evaluating(self._items)
        return self._values


@dataclass(frozen=True, eq=False, kw_only=True)
class Multiclass(Predictor):
    """`decision` has a column for each class. A class with no points has no machine."""

    function: MulticlassFunction
    machines: tuple[Machine, ...]  # pairs in the order (0, 1), (0, 2), …, or one for each class
    scores: TrainingScores
    decision: Floats = field(
        default=property(lambda self: finish(self.scores.computing())),  # type: ignore[arg-type]
        init=False,
        repr=False,
    )

    def after(self, preprocessor: Preprocessor, original: TrainingSet, settings: Settings) -> Self:
        """All machines share the one preprocessor, which was learnt from the rows of every class."""
        machines = []
        for machine in self.machines:
            own, has_all_rows = machine.model, len(machine.rows) == len(original)
            items = original.items if has_all_rows else original.items[machine.rows]
            examples = replace(own.examples, items=items, categorical=original.categorical)
            own = own.after(preprocessor, examples, with_preprocessing_of(settings, own.settings))
            machines.append(replace(machine, model=own))
        function = MulticlassFunction(self.machines, original.class_count, preprocessor)
        model = super().after(preprocessor, original, settings)
        return replace(model, function=function, machines=tuple(machines))

    @cached_property
    def support(self) -> Bools:
        """Whether each example is a support vector of any machine."""
        support = np.zeros(len(self.examples), bool)
        for machine in self.machines:
            if isinstance(machine.model, Fit):
                support[machine.rows[machine.model.alpha > 0]] = True
        return support


def two_class_models(model: Predictor) -> list[Predictor]:
    """The machines of a multiclass model. Any other model is its own only machine."""
    return [machine.model for machine in model.machines] if isinstance(model, Multiclass) else [model]


def kernel_machines(model: Predictor) -> list[Fit]:
    """`two_class_models`, if they are kernel machines; otherwise none."""
    return [machine for machine in two_class_models(model) if isinstance(machine, Fit)]
