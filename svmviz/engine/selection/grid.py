"""Grid search: the error on held-out examples for each C and γ."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import resolve_gamma
from svmviz.engine.preprocessing.preprocessor import preprocess
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.parallel import in_parallel
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.selection.cross_validation import CrossValPredict
from svmviz.engine.selection.folds import (
    FOLDS,
    LEAVE_ONE_OUT,
    Fold,
    FoldCount,
    Folds,
    lone_class_note,
    make_folds,
)
from svmviz.engine.selection.metrics import lowest_indices
from svmviz.engine.selection.sweep import FoldScorer, Score, for_sweeps, pooled_error
from svmviz.engine.settings import Settings
from svmviz.engine.training.applicability import has_c, has_gamma, require_c
from svmviz.engine.training.overrides import overridden
from svmviz.engine.training.parameters import check
from svmviz.engine.training.solve import train
from svmviz.errors import InputError

Cell = tuple[int, int]  # the index of C, then that of γ
Values = tuple[float | None, ...]  # (None,) for a setting that the model does not have
Validation = FoldCount | TrainingSet  # folds of the training set, or test examples


@dataclass(frozen=True, eq=False)
class Grid:
    Cs: Values  # in the order given, as are the gammas
    gammas: Values
    errors: Floats  # of each cell; NaN until it is known, and where there is no model
    validation: Validation  # a number of folds is that in use, which is less for very few examples
    note: str = ""  # on cells without a model, and on a point that is never tested
    progress: float = 0.0  # exactly 1 in the last one

    @property
    def lowest(self) -> list[Cell]:
        """The cells that tie for the lowest error so far, in the order given, C before γ."""
        return [divmod(index, len(self.gammas)) for index in lowest_indices(self.errors).tolist()]

    @property
    def best(self) -> Cell | None:
        return next(iter(self.lowest), None)

    def settings_at(self, cell: Cell) -> dict[str, float]:
        values = {"C": self.Cs[cell[0]], "gamma": self.gammas[cell[1]]}
        return {name: value for name, value in values.items() if value is not None}


def default_gammas(examples: TrainingSet, settings: Settings) -> list[float]:
    """Half decades around "scale", on round values so that the cells stay the same as points move."""
    middle = round(2 * math.log10(resolve_gamma("scale", preprocess(examples, settings)[1].items)))
    return [float(f"{10 ** ((middle + step) / 2):.1g}") for step in range(-4, 5)]


def _axes(settings: Settings, Cs: Sequence[float], gammas: Sequence[float]) -> tuple[Values, Values]:
    if not model_type_of(settings).has_labels:
        raise InputError(f"The model “{model_type_of(settings).title}” has no labels to measure an error by.")
    if len(Cs):
        require_c(settings)
    if len(gammas) and not has_gamma(settings):
        raise InputError(f"The kernel {settings.kernel} takes no γ from the settings.")
    if not has_c(settings) and not has_gamma(settings):
        raise InputError("There is nothing to vary: ν takes the place of C, and the kernel takes no γ.")
    for C in Cs:
        check(replace(settings, C=C))
    for gamma in gammas:
        check(replace(settings, gamma=gamma))
    return (
        tuple(dict.fromkeys(map(float, Cs))) or (settings.C if has_c(settings) else None,),
        tuple(dict.fromkeys(map(float, gammas))) or (float(settings.gamma) if has_gamma(settings) else None,),
    )


class _LeaveOneOutScorer:
    """Like a `FoldScorer`, for all folds at once: each starts from the model of all the examples."""

    def __init__(self, examples: TrainingSet) -> None:
        self._examples = examples
        self._warm: Predictor | None = None
        self.progress = 0.0  # of the setting that is being scored

    def score(self, settings: Settings) -> Sliced[Score]:
        self._warm = yield from train(self._examples, settings, self._warm)
        validation = CrossValPredict(self._warm, LEAVE_ONE_OUT)
        try:
            for share in validation.run():
                self.progress = share
                yield
        finally:
            self.progress = 0.0
        tested, decision = validation.predictions.examples, validation.predictions.decision
        return Score(model_type_of(settings).error(tested, decision), int(np.count_nonzero(tested.weights)))


class _Search:
    """One task scores one fold at one γ for every C. The tasks run on all cores.

    A task goes from the largest C down. Its one cold fit then has few support vectors, and the many of a
    small C come in by warm starts.
    """

    def __init__(
        self, examples: TrainingSet, settings: Settings, grid: Grid, folds: Folds | list[Fold]
    ) -> None:
        """With no `folds`, one task does the whole of leave-one-out at one γ."""
        self.grid, self._settings, self._folds = grid, settings, folds
        self.failures: dict[Cell, str] = {}
        self._leave_one_out = [] if folds else [_LeaveOneOutScorer(examples) for _ in grid.gammas]
        self._scores_per_cell = len(folds) or 1
        self._new_scores: deque[tuple[Cell, Score]] = deque()
        self._scores: defaultdict[Cell, list[Score]] = defaultdict(list)
        self._scored = 0

    def tasks(self) -> Iterator[Sliced[None]]:
        indices = np.ndindex(len(self.grid.gammas), self._scores_per_cell)
        return (self._score_path(gamma_index, fold_index) for gamma_index, fold_index in indices)

    def _score_path(self, gamma_index: int, fold_index: int) -> Sliced[None]:
        scorer = FoldScorer(self._folds[fold_index]) if self._folds else self._leave_one_out[gamma_index]
        Cs = self.grid.Cs
        for c_index in sorted(range(len(Cs)), key=lambda index: Cs[index] or 0.0, reverse=True):
            cell, score = (c_index, gamma_index), Score(math.nan, 1)
            if cell not in self.failures:
                try:
                    score = yield from scorer.score(overridden(self._settings, self.grid.settings_at(cell)))
                except InputError as error:
                    self.failures[cell] = str(error)
                else:
                    if math.isnan(score.error):
                        self.failures[cell] = model_type_of(self._settings).not_separable_note
            self._new_scores.append((cell, score))

    def update(self) -> Grid:
        """Take in the new scores. A cell gets its error once every fold has one."""
        errors = self.grid.errors
        while self._new_scores:
            cell, score = self._new_scores.popleft()
            self._scores[cell].append(score)
            self._scored += 1
            if len(self._scores[cell]) == self._scores_per_cell:
                errors = errors.copy()
                errors[cell] = pooled_error(sorted(self._scores.pop(cell)), model_type_of(self._settings))
        done = self._scored + sum(scorer.progress for scorer in self._leave_one_out)
        progress = 0.999 * done / (errors.size * self._scores_per_cell)
        if errors is not self.grid.errors or progress > self.grid.progress:
            self.grid = replace(self.grid, errors=errors, progress=progress)
        return self.grid


def _folds(examples: TrainingSet, settings: Settings, validation: Validation) -> Folds | list[Fold]:
    if isinstance(validation, TrainingSet):
        return [Fold(examples, validation)]
    folds = make_folds(examples, model_type_of(settings), validation, settings.random_state)
    if not len(folds):
        raise InputError("There are too few examples to cross-validate.")
    return [] if validation == LEAVE_ONE_OUT else folds


def grid_search(
    examples: TrainingSet,
    settings: Settings,
    Cs: Sequence[float] = (),
    gammas: Sequence[float] = (),
    validation: Validation = FOLDS,
) -> Iterator[Grid]:
    """Yield the grid so far every few milliseconds: the same object until there is more to show.

    Without `Cs` or `gammas`, that setting keeps its one value.
    """
    settings = for_sweeps(settings, examples)
    axes, folds = _axes(settings, Cs, gammas), _folds(examples, settings, validation)
    lone = "" if isinstance(validation, TrainingSet) else lone_class_note(examples, model_type_of(settings))
    validation = len(folds) if isinstance(validation, int) else validation
    note = lone and f"{lone}, which cross-validation never tests."
    blank = Grid(*axes, np.full([*map(len, axes)], np.nan), validation, note)
    search = _Search(examples, settings, blank, folds)
    for _ in in_parallel(search.tasks(), len(examples)):
        yield search.update()
    grid = search.update()
    if failures := search.failures:
        reason = failures[min(failures)]
        if grid.best is None:
            raise InputError(f"No cell of the grid has a model. {reason}")
        note = f"{note} There is no model in {len(failures)} of the cells. {reason}".strip()
    yield replace(grid, note=note, progress=1.0)
