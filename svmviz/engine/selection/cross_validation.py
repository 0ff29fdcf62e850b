"""A prediction for each example from a model that was trained without it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import make_kernel, resolve_gamma
from svmviz.engine.preprocessing.preprocessor import changes_examples, preprocess, without_preprocessing
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.multiclass import ClassScores, Multiclass, kernel_machines
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.results.subsets import SolvedSubsets, Subsets
from svmviz.engine.runtime.parallel import in_parallel
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.engine.selection.folds import FOLDS, FoldCount, Folds
from svmviz.engine.selection.metrics import Predictions, Score, predicting
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.solve import train
from svmviz.engine.training.subsets import SubsetTrainer, class_subsets
from svmviz.errors import InputError

_MAX_SHARED_VALUES = 20_000_000  # of the Gram matrices that the folds keep: 160 MB
_FEW_COLUMNS = 10
_MAX_SHARED_NARROW = 2500  # examples; with more and few columns, a kernel value is quicker made than fetched
_MAX_SHARED_FOLDS = 300  # of leave-one-out; more are quicker from the model of all the examples
_MAX_SHARED_ENTRIES = 2_000_000  # examples over all machines and folds, each with about 100 bytes of state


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
    if counts_all or not (is_exact and machines):
        return np.zeros(len(examples.items), bool)
    support = model.support if isinstance(model, Multiclass) else machines[0].alpha > 0
    return ~support & all(machine.free.any() for machine in machines)


class _SharedFolds:
    """Folds whose machines are all subsets of one Gram matrix, and so are solved in one call."""

    def __init__(self, folds: Folds, indices: Sequence[int], settings: Settings) -> None:
        """With preprocessing there is only one fold, which learns it."""
        examples = folds.examples
        weights = np.array([examples.weights_within(folds.trained(index)) for index in indices])
        if changes_examples(examples, settings):
            items = preprocess(replace(examples, weights=weights[0]), settings)[1].items
            examples = replace(examples, items=items, categorical=())
        self._trainer = SubsetTrainer(examples, without_preprocessing(settings))
        self._class_scores, machines = None, Subsets.whole(examples)
        if examples.is_multiclass:
            classes, machines = class_subsets(examples, settings)
            self._class_scores = ClassScores(classes, examples.class_count, settings.break_ties)
        self._subsets, self._each = in_each_fold(machines, weights[:, machines.rows], False), len(machines)
        self._held_out = {index: np.flatnonzero(folds.held_out(index)) for index in indices}
        self._solved: SolvedSubsets | None = None
        self.is_quicker = self._trainer.can_share(self._subsets, replace(settings, C=1.0))

    def predict(self, C: float, decision: Floats, scores: Floats, ranks: bool) -> Sliced[None]:
        """Write the rows of the held-out examples, as in `Predictions`."""
        try:
            solved = self._solved = yield from self._trainer.solve(self._subsets, C, self._solved)
        except InputError as error:
            raise InputError(f"A fold failed. {error}") from None
        if "not_separable" in solved.statuses:
            raise InputError(
                f"A fold has no model. {solved.model(solved.statuses.index('not_separable')).note}"
            )
        for place, rows in enumerate(self._held_out.values()):
            machines = slice(place * self._each, (place + 1) * self._each)
            for some in spans(len(rows), len(self._subsets.rows) / len(self._held_out) + 20 * self._each):
                values, own = solved.decision_at(rows[some], machines), self._class_scores
                found = own.scores(values, confidence=ranks) if own else values[0]
                decision[rows[some]], scores[rows[some]] = own.deciding(found) if own else found, found
                if own or some.stop < len(rows):
                    yield


def in_each_fold(machines: Subsets, weights: Floats, keeps_held_out: bool) -> Subsets:
    """The machines once for each row of `weights`, which has a column for each of their entries."""
    folds, entries = np.nonzero(np.ones_like(weights) if keeps_held_out else weights)
    starts = (folds * len(machines) + machines.owners[entries]).searchsorted(
        np.arange(len(weights) * len(machines) + 1)
    )
    return Subsets(machines.rows[entries], starts, machines.targets[entries], weights[folds, entries])


def suits_sharing(examples: TrainingSet, settings: Settings, matrices: int = 1) -> bool:
    """Whether folds are quicker on so many whole Gram matrices than each by itself, from a warm start."""
    items = examples.items
    is_narrow = items.ndim == 2 and items.shape[1] < _FEW_COLUMNS and not settings.precomputed
    is_small = matrices * len(items) ** 2 <= _MAX_SHARED_VALUES
    return is_small and not (is_narrow and len(items) > _MAX_SHARED_NARROW)


def _shared_folds(folds: Folds, settings: Settings) -> list[_SharedFolds]:
    """Empty where the folds are better trained one by one."""
    examples, model_type, indices = folds.examples, model_type_of(settings), range(len(folds))
    groups = [[index] for index in indices] if changes_examples(examples, settings) else [list(indices)]
    is_small = suits_sharing(examples, settings, len(groups))
    is_small &= len(folds) * len(examples) * examples.class_count <= _MAX_SHARED_ENTRIES
    if folds.leaves_one_out:
        is_small &= len(groups) == 1 and len(folds) <= _MAX_SHARED_FOLDS
    if not (model_type.trains_on_subsets and is_small):
        return []
    try:
        shared = [_SharedFolds(folds, group, settings) for group in groups]
    except InputError:  # the fold that causes it raises it again, by name
        return []
    return shared if all(each.is_quicker for each in shared) else []


class CrossValidator:
    """Trains a model in each fold, preprocessing included, for one C after another."""

    def __init__(self, folds: Folds, settings: Settings, ranks: bool = True) -> None:
        """Unless it `ranks`, the `scores` of its predictions may be only the votes, which is quicker."""
        self._ranks = ranks
        self._folds, self._settings, self._model_type = folds, settings, model_type_of(settings)
        examples = folds.examples
        shape = (len(examples.items), *(examples.class_count,) * examples.is_multiclass)
        self._decision, self._scores = np.zeros((2, *shape))
        self._shared = _shared_folds(folds, settings)
        self._models: dict[int, Predictor] = {}  # the last of each fold, where they are trained one by one
        self._done = 0

    @property
    def starts_from_whole_model(self) -> bool:
        """Leaving one example out changes the model of them all very little, so that is the best start."""
        return self._folds.leaves_one_out and self._folds.trains_on_the_rest and not self._shared

    @property
    def goes_down_in_c(self) -> bool:
        """A fold that is trained by itself starts best at a large C, where it has few support vectors."""
        return not self._shared

    @property
    def progress(self) -> float:
        return self._done / len(self._folds)

    def run(self, C: float, whole: Predictor | None = None) -> Sliced[None]:
        """`whole` is the model of all the examples at this C, where it is known."""
        self._done = 0
        if self._shared:
            for shared in self._shared:
                yield from shared.predict(C, self._decision, self._scores, self._ranks)
                self._done += len(self._folds) // len(self._shared)
            return
        removable = np.zeros(len(self._decision), bool)
        if whole is not None and self.starts_from_whole_model:
            removable = _removable(whole)
        settings = replace(self._settings, C=C)
        folds = (self._predict(index, settings, whole, removable) for index in range(len(self._folds)))
        yield from in_parallel(folds, len(self._decision))

    def _predict(
        self, index: int, settings: Settings, whole: Predictor | None, removable: Bools
    ) -> Sliced[None]:
        held_out, last, model = self._folds.held_out(index), self._models.get(index), whole
        if model is None or not removable[held_out].all():
            try:
                model = yield from train(
                    last.original if last else self._folds.train(index), settings, last or whole
                )
            except InputError as error:
                raise InputError(f"Fold {index + 1} failed. {error}") from None
        if model.status == "not_separable":
            raise InputError(f"Fold {index + 1} has no model. {model.note}")
        if not self._folds.leaves_one_out:
            self._models[index] = model
        found = yield from predicting(model, self._folds.test(index))
        self._decision[held_out], self._scores[held_out] = found.decision, found.scores
        self._done += 1

    @property
    def predictions(self) -> Predictions:
        """Of the last run. An example that no fold holds out has the weight 0."""
        return Predictions(self._folds.tested, self._decision, self._scores)

    @cached_property
    def _tests(self) -> list[tuple[TrainingSet, Bools]]:
        """Each fold's examples and their items. A single example has no score worth comparing."""
        indices = range(0 if self._folds.leaves_one_out else len(self._folds))
        return [(self._folds.test(index), self._folds.held_out(index)) for index in indices]

    def score(self, score: Score, by_fold: bool = True) -> tuple[float, float]:
        """The score of the last run and, `by_fold`, the standard deviation of the folds' own scores."""
        tests = self._tests if by_fold or score.ranks else []
        each = (Predictions(test, self._decision[items], self._scores[items]) for test, items in tests)
        own = [value for found in each if math.isfinite(value := score.measure(self._model_type, found))]
        mean = sum(own) / len(own) if own else math.nan
        spread = math.sqrt(sum((value - mean) ** 2 for value in own) / len(own)) if own else math.nan
        is_averaged = score.ranks and len(own) == len(self._folds)
        return mean if is_averaged else score.measure(self._model_type, self.predictions), spread


class CrossValPredict:
    """Cross-validates a trained model. Exhaust `run`, then read `predictions`."""

    def __init__(self, model: Predictor, count: FoldCount = FOLDS) -> None:
        folds = Folds(model.original, model.model_type, count, model.settings.random_state)
        if not len(folds):
            raise InputError("There are too few examples to cross-validate.")
        settings = fold_settings(model.settings, model.original)
        self._model, self._validator, self._C = model, CrossValidator(folds, settings), settings.C

    def run(self) -> Iterator[float]:
        """Yields the share of the folds done, every few milliseconds."""
        for _ in self._validator.run(self._C, self._model):
            yield self._validator.progress

    @property
    def predictions(self) -> Predictions:
        return self._validator.predictions
