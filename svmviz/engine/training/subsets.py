"""Train a model on each of many subsets of one training set: pairs of classes, folds, values of C.

Where the Gram matrix fits in memory they are solved together, in compiled code. Any other model, and any
subset that this leaves unfinished, is trained by itself, on all cores.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import make_kernel, parameters, resolve_gamma
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.multiclass import Classes
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.results.subsets import SolvedSubsets, Subsets
from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.parallel import in_parallel
from svmviz.engine.runtime.slices import Sliced, quietly, spans
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.accelerated.choice import shares_gram
from svmviz.engine.solvers.accelerated.shared_gram import Batch, SharedGram
from svmviz.engine.solvers.run import Training
from svmviz.engine.solvers.solver_type import Smo, solver_of
from svmviz.engine.training.machine import start_machine
from svmviz.errors import InputError

_STATE_NS = 2e5  # nanoseconds to start a machine and make its present model
_FEW_ITEMS = 1500  # up to here the whole Gram matrix is formed at once, whatever is solved on it
_FEW_SUBSETS = 3  # with more, nearly every item is a support vector of some subset


@lru_cache(maxsize=4)
def _sides(present: tuple[int, ...], is_against_rest: bool) -> tuple[Classes, ...]:
    if is_against_rest:
        return tuple(Classes(None, label) for label in present)
    return tuple(Classes(*pair) for pair in combinations(present, 2))


def class_subsets(examples: TrainingSet, settings: Settings) -> tuple[tuple[Classes, ...], Subsets]:
    """The machines that are needed for the classes that have points, and the examples of each, ascending."""
    labels, count = examples.labels, len(examples)
    (present,) = np.bincount(labels, examples.weights).nonzero()
    if len(present) < 2:
        raise InputError("A boundary needs two classes, and only one has points to train on.")
    classes = _sides(tuple(present.tolist()), settings.multiclass == "ovr")
    if settings.multiclass == "ovr":
        rows, lengths, positive = (
            np.tile(np.arange(count), len(present)),
            np.full(len(present), count),
            present,
        )
    else:
        first, second = (present[:, None] < present).nonzero()
        sides, sizes = present[np.concatenate([first, second])], np.bincount(labels)
        by_class, counts, positive = labels.argsort(kind="stable"), sizes[sides], present[second]
        places = (sizes.cumsum()[sides] - counts.cumsum()).repeat(counts) + np.arange(counts.sum())
        machine = (np.arange(len(sides), dtype=np.int64) % len(first)).repeat(counts)
        rows = np.sort(machine << 32 | by_class[places]) & 0xFFFFFFFF
        lengths = counts[: len(first)] + counts[len(first) :]
    signs = np.where(labels[rows] == positive.repeat(lengths), 1.0, -1.0)
    return classes, Subsets(rows, np.concatenate([[0], lengths.cumsum()]), signs, examples.weights[rows])


def _same_examples(one: TrainingSet, other: TrainingSet) -> bool:
    columns = ("ids", "targets", "weights", "items")
    return one is other or all(np.array_equal(getattr(one, name), getattr(other, name)) for name in columns)


class SubsetTrainer:
    """The examples need no preprocessing. Every model takes the γ of the whole set, as in scikit-learn."""

    def __init__(self, examples: TrainingSet, settings: Settings) -> None:
        compilation.wait_if_large(len(examples))
        model_type, self.examples, kernel = model_type_of(settings), examples, None
        if isinstance(settings.gamma, str) and "gamma" in parameters(settings.kernel):
            kernel = make_kernel(settings, examples.items)  # it refuses points too large or small for "scale"
            settings = replace(settings, gamma=resolve_gamma(settings.gamma, examples.items))
        self.settings, self.kernel = settings, None
        self.shared: SharedGram | None = None
        if (
            model_type.is_kernel_machine
            and isinstance(solver_of(settings), Smo)
            and settings.max_iter is None
        ):
            self.kernel = kernel or make_kernel(settings, examples.items)
            self.shared = SharedGram(examples, self.kernel)

    def can_share(self, subsets: Subsets, settings: Settings) -> bool:
        """Whether these subsets are quicker on one Gram matrix."""
        if settings.is_joint and self.examples.is_multiclass:
            return False
        if self.kernel is None or math.isinf(settings.C) or not len(subsets):
            return False
        return shares_gram(self.kernel, self.examples.items, len(subsets.rows) // len(subsets))

    def solve(
        self, subsets: Subsets, C: float | None = None, warm: SolvedSubsets | None = None
    ) -> Sliced[SolvedSubsets]:
        """`warm` is the result for the same `subsets` at another C, best the next smaller one."""
        settings = self.settings if C is None else replace(self.settings, C=C)
        if warm is None or warm.subsets is not subsets:
            return SubsetsRun(self, subsets, settings).training()
        return SubsetsRun(self, subsets, settings, warm.made_models).training(warm.warm_start)


class SubsetsRun:
    """`earlier` are warm starts for the models that are trained by themselves; an unchanged one is kept.

    `title` names a subset in an error.
    """

    def __init__(
        self,
        trainer: SubsetTrainer,
        subsets: Subsets,
        settings: Settings,
        earlier: Mapping[int, Predictor] = {},
        title: Callable[[int], str] | None = None,
    ) -> None:
        self._trainer, self._subsets, self._settings = trainer, subsets, settings
        self._earlier, self._title = earlier, title
        self._batch: Batch | None = None
        self._apart: list[int] = []  # the subsets that are trained by themselves
        self._runs: dict[int, Training] = {}
        self._models: dict[int, Predictor] = {}

    def _named(self, k: int, error: InputError) -> InputError:
        return InputError(f"{self._title(k)}: {error}") if self._title else error

    def _start(self, k: int) -> None:
        if k in self._runs or k in self._models:
            return
        examples, warm = self._subsets.training_set(self._trainer.examples, k), self._earlier.get(k)
        if warm is not None and _same_examples(warm.examples, examples):
            if warm.settings == self._settings and warm.status != "running":
                self._models[k] = warm
                return
            examples = warm.examples  # the solvers reuse more when it is the very same object
        usable = None if warm is None or warm.status == "not_separable" else warm
        try:
            self._runs[k] = start_machine(examples, self._settings, usable)
        except InputError as error:
            raise self._named(k, error) from None

    def _train_apart(self, k: int) -> Sliced[None]:
        self._start(k)
        try:
            self._models[k] = self._models.get(k) or (yield from self._runs[k].completing())
        except InputError as error:
            raise self._named(k, error) from None
        self._runs.pop(k, None)

    def _train_together(self, earlier: object) -> Sliced[SolvedSubsets | None]:
        shared, subsets = self._trainer.shared, self._subsets
        assert shared is not None
        try:
            batch = yield from shared.batch(subsets, self._settings)
            if isinstance(earlier, Batch):
                batch.start_from(earlier)
            self._batch = batch
            yield from shared.solve(batch, len(subsets) > _FEW_SUBSETS or len(batch.examples) <= _FEW_ITEMS)
        except InputError:  # the subset that causes it raises it again, by name
            self._batch = None
            return None
        return (yield from batch.solved(shared.cache))

    def _most_unequal_first(self, chosen: list[int]) -> list[int]:
        """That subset has the smallest feasible ν, so its error is the one that holds for all."""
        subsets = self._subsets
        sums = (
            np.bincount(subsets.owners, subsets.weights * each, len(subsets)) for each in (subsets.targets, 1)
        )
        surplus, total = sums
        imbalance = np.abs(surplus) / np.maximum(total, 1e-300)
        return sorted(chosen, key=lambda k: -imbalance[k])

    def training(self, earlier: object = None, together: bool = True) -> Sliced[SolvedSubsets]:
        trainer, subsets, solved = self._trainer, self._subsets, None
        if together and trainer.can_share(subsets, self._settings):
            solved = yield from quietly(self._train_together(earlier))
        if solved is not None and trainer.kernel is not None and not trainer.kernel.seems_psd:
            for k in (k for k, status in enumerate(solved.statuses) if status == "optimal"):
                solved.set_model(k, solved.model(k))  # it is `stationary` unless its own Gram matrix is valid
                yield
        solved = solved or SolvedSubsets.blank(subsets, trainer.examples, self._settings)
        if "running" in solved.statuses:
            left = [k for k, status in enumerate(solved.statuses) if status == "running"]
            self._apart = self._most_unequal_first(left)
            yield from in_parallel(map(self._train_apart, self._apart), int(np.diff(subsets.starts).max()))
            for k in self._apart:
                solved.set_model(k, self._models[k])
        return solved

    def state(self) -> Sliced[SolvedSubsets]:
        """The models as they are between two slices of `training`."""
        if self._batch is None:
            solved = SolvedSubsets.blank(self._subsets, self._trainer.examples, self._settings)
        else:
            solved = yield from self._batch.copy().solved(None)
        apart = self._apart if self._batch else range(len(self._subsets))
        for some in spans(len(apart), _STATE_NS):
            for k in apart[some]:
                self._start(k)
                solved.set_model(k, self._models.get(k) or self._runs[k].fit())
            yield
        return solved
