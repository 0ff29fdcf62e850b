"""A model of three or more classes, made of two-class machines: one against one, or one against the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, Self, cast

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints, Singles
from svmviz.engine.data.items import Items
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.preprocessing.preprocessor import Preprocessor, with_preprocessing_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.function_stack import FunctionStack
from svmviz.engine.results.predictor import Predictor, Status
from svmviz.engine.results.subsets import SolvedSubsets
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.settings import Settings

REST = "the rest"
_BLOCK_VALUES = 1 << 17  # values of f and of the kernel that are held at once: they stay in the cache
_MIN_BLOCK = 32  # items, with fewer of which a matrix product is slow
_WORST_FIRST: tuple[Status, ...] = ("running", "not_separable", "stopped", "stationary", "optimal")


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

    def prefix(self, class_names: Sequence[str]) -> str:
        """What a message about its machine begins with."""
        return f"In the machine “{self.title(class_names)}”"


@dataclass(frozen=True, eq=False)
class Machine:
    classes: Classes
    rows: Ints  # for each of its examples, the index in the whole training set
    model: Predictor


class Machines(Sequence[Machine]):
    """Each is made when it is first asked for: a hundred classes have 4,950."""

    def __init__(self, count: int, make: Callable[[int], Machine]) -> None:
        self._make, self._made = make, cast(list[Machine | None], [None] * count)

    def __len__(self) -> int:
        return len(self._made)

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return tuple(self[k] for k in chosen)
        self._made[chosen] = self._made[chosen] or self._make(chosen)
        return self._made[chosen]


def _machine(classes: Sequence[Classes], solved: SolvedSubsets, k: int) -> Machine:
    return Machine(classes[k], solved.subsets.rows[solved.subsets.entries(k)], solved.model(k))


def _machine_after(
    machines: Sequence[Machine], preprocessor: Preprocessor, original: TrainingSet, settings: Settings, k: int
) -> Machine:
    machine, own = machines[k], machines[k].model
    items = original.items if len(machine.rows) == len(original) else original.items[machine.rows]
    examples = replace(own.examples, items=items, categorical=original.categorical)
    return replace(
        machine, model=own.after(preprocessor, examples, with_preprocessing_of(settings, own.settings))
    )


@lru_cache(maxsize=2)  # the models of a sweep all have the same, and a hundred classes have 500,000
def _signs_of(classes: tuple[Classes, ...], class_count: int) -> Singles:
    signs, machines = np.zeros((class_count, len(classes)), np.float32), np.arange(len(classes))
    negatives, positives = zip(*classes, strict=True)
    signs[negatives, machines], signs[positives, machines] = -1.0, 1.0
    return signs


class ClassScores:
    """A score for each class, from each machine's f. The first of the largest scores is the prediction.

    One against one, a class's score is its number of votes. One against the rest, it is the f of the class's
    machine, or −∞ where the class has no points and so no machine.
    """

    def __init__(self, classes: Sequence[Classes], class_count: int, break_ties: bool = False) -> None:
        """With `break_ties`, the votes always have their confidence added."""
        self.classes, self._class_count, self._break_ties = classes, class_count, break_ties
        self.is_voting = classes[0].negative is not None

    @cached_property
    def _signs(self) -> Singles:
        """One against one: a column for each machine, with −1 and +1 in the rows of its two classes."""
        return _signs_of(tuple(self.classes), self._class_count)

    @cached_property
    def _negative_counts(self) -> Floats:
        """Each class's votes where no f is positive. A positive f moves one vote, as `_signs` says."""
        negatives = [classes.negative or 0 for classes in self.classes]
        return np.bincount(negatives, minlength=self._class_count)[:, None].astype(float)

    def scores(self, values: Floats, confidence: bool = False) -> Floats:
        """From f with the machines along the first axis, to scores with the classes along the last.

        `confidence` adds to the votes a class's summed f, squashed to ±1/3, as scikit-learn does.
        """
        flat = values.reshape(len(values), -1)
        if not self.is_voting:
            scores = np.full((self._class_count, flat.shape[1]), -np.inf)
            scores[[classes.positive for classes in self.classes]] = flat
        else:
            scores = self._signs @ (flat > 0).astype(np.float32) + self._negative_counts
            if confidence or self._break_ties:
                sums = self._signs @ flat
                scores += sums / (3 * (np.abs(sums) + 1))
        return scores.T.reshape(*values.shape[1:], self._class_count)

    def deciding(self, scores: Floats) -> Floats:
        """The scores that predict, given those with confidence, which adds less than ±½ to the votes."""
        return np.rint(scores) if self.is_voting and not self._break_ties else scores


class MulticlassFunction(ClassScores):
    """The classes' scores at any items."""

    def __init__(
        self,
        classes: Sequence[Classes],
        class_count: int,
        machine_functions: FunctionStack,
        break_ties: bool = False,
    ) -> None:
        super().__init__(classes, class_count, break_ties)
        self.machine_functions = machine_functions

    def _in_blocks(self, items: Items, combine: Callable[[Floats], Floats]) -> Sliced[Floats]:
        scores = np.empty((len(items), self._class_count))
        length = max(_MIN_BLOCK, _BLOCK_VALUES // self.machine_functions.values_per_item)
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
        """scikit-learn's decision function."""
        return finish(self._in_blocks(items, partial(self.scores, confidence=True)))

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
    machines: Sequence[Machine]  # pairs in the order (0, 1), (0, 2), …, or one for each class
    scores: TrainingScores
    solved: SolvedSubsets | None = None  # the machines' numbers as arrays; None for another library's model
    decision: Floats = field(
        default=property(lambda self: finish(self.scores.computing())),  # type: ignore[arg-type]
        init=False,
        repr=False,
    )

    @classmethod
    def of(
        cls, examples: TrainingSet, settings: Settings, classes: Sequence[Classes], solved: SolvedSubsets
    ) -> Self:
        function, known = (
            MulticlassFunction(classes, examples.class_count, solved.functions(), settings.break_ties),
            None,
        )
        if not function.is_voting:  # each machine already has its f at every item
            known = function.scores(solved.decision.reshape(len(classes), -1))
        status = next(each for each in _WORST_FIRST if each in solved.statuses)
        worst = solved.statuses.index(status)
        note = "" if status in ("running", "optimal") else solved.model(worst).note
        return cls(
            examples=examples,
            settings=settings,
            function=function,
            scores=TrainingScores(function, examples.items, known),
            machines=Machines(len(classes), partial(_machine, classes, solved)),
            solved=solved,
            status=status,
            iterations=int(solved.steps.sum()),
            note=note and f"{classes[worst].prefix(examples.names)}: {note}",
        )

    def after(self, preprocessor: Preprocessor, original: TrainingSet, settings: Settings) -> Self:
        """All machines share the one preprocessor, which was learnt from the rows of every class."""
        assert self.solved is not None
        make = partial(_machine_after, self.machines, preprocessor, original, settings)
        functions = self.solved.functions(preprocessor)
        return replace(
            super().after(preprocessor, original, settings),
            function=MulticlassFunction(
                self.function.classes, original.class_count, functions, settings.break_ties
            ),
            machines=Machines(len(self.machines), make),
        )

    @cached_property
    def support(self) -> Bools:
        """Whether each example is a support vector of any machine."""
        assert self.solved is not None
        support = np.zeros(len(self.examples), bool)
        support[self.solved.subsets.rows[self.solved.is_support]] = True
        return support


def two_class_models(model: Predictor) -> list[Predictor]:
    """The machines of a multiclass model. Any other model is its own only machine."""
    return [machine.model for machine in model.machines] if isinstance(model, Multiclass) else [model]


def kernel_machines(model: Predictor) -> list[Fit]:
    """`two_class_models`, if they are kernel machines; otherwise none."""
    return [machine for machine in two_class_models(model) if isinstance(machine, Fit)]


def kernel_of(model: Predictor | None) -> Kernel | None:
    """The kernel of a model that has one. Its machines all have the same."""
    first = model.machines[0].model if isinstance(model, Multiclass) and model.machines else model
    return getattr(first, "kernel", None)
