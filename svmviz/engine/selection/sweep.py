"""Vary one or two settings, and score the model in each cell: the C path, grid search and learning curves."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.preprocessing.preprocessor import changes_examples
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.joint import JointMulticlass
from svmviz.engine.results.multiclass import Multiclass
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.parallel import in_parallel
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.selection.cross_validation import CrossValidator, fold_settings
from svmviz.engine.selection.folds import FOLDS, Folds, first_rows, lone_class_note, subset
from svmviz.engine.selection.metrics import SCORES, Predictions, evaluating, predicting
from svmviz.engine.selection.path import Path
from svmviz.engine.selection.plan import QUANTITIES, TEST, TRAIN_SIZE, Cell, Plan, Sweep, checked_plan
from svmviz.engine.selection.plateau import Plateau, plateau
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.parameters import has_margin, overridden
from svmviz.errors import InputError

WIDE_GAP = 0.1  # a solver that stops with a wider relative gap has not solved its problem
_ALMOST_DONE = 0.999


def model_values(model: Predictor) -> dict[str, float]:
    """The quantities of a model's geometry and objective. With many classes there is no one margin."""
    values: dict[str, float] = {}
    if model.status == "not_separable" or not model.model_type.is_kernel_machine:
        return {}
    if isinstance(model, Multiclass) and (solved := model.solved):
        support, terms = model.support, (solved.penalty_term.sum(), solved.loss_term.sum(), solved.dual.sum())
    elif isinstance(model, JointMulticlass):
        support, terms = model.support, (model.penalty_term, model.loss_term, model.dual)
    elif isinstance(model, Fit):
        support, terms = model.alpha > 0, (model.penalty_term, model.loss_term, model.dual)
        if has_margin(model.settings) and model.margin is not None and math.isfinite(model.margin):
            values["margin"] = model.margin
    else:
        return {}
    if solver_of(model.settings).has_alpha:
        values["support_vectors"] = int(np.count_nonzero(support))
    penalty, loss, dual = map(float, terms)
    is_unsolved = model.status == "stopped" and not penalty + loss - dual <= WIDE_GAP * abs(penalty + loss)
    return values | {"penalty_term": penalty, "loss_term": loss, "unsolved": is_unsolved}


class _Line:
    """The cells of one repeat that differ only in C."""

    def __init__(
        self,
        examples: TrainingSet,
        test: TrainingSet | None,
        settings: Settings,
        plan: Plan,
        seed: int,
        size: int | None,
    ) -> None:
        """`size` limits the number of rows that each model is trained on."""
        self._plan, self._test, self._score = plan, test, SCORES[plan.score].at(plan.threshold)
        settings, model_type = fold_settings(settings, examples), model_type_of(settings)
        self.validator = self.path = None
        if plan.folds:
            folds = Folds(examples, model_type, plan.folds, seed, size)
            self.validator = CrossValidator(folds, settings, self._score.ranks)
        if size is not None:
            every = np.ones(len(examples.items), bool)
            examples = subset(examples, first_rows(examples, model_type, every, size, seed))
        if plan.measures_training or self.validator is None or self.validator.starts_from_whole_model:
            self.path = Path(examples, settings)

    def measure(self, C: float, values: dict[str, float]) -> Sliced[None]:
        """Fill in the quantities of one cell. An InputError leaves those that were found before it."""
        model = None
        if self.path is not None:
            model = yield from self.path.at(C)
            yield from self._measure_model(model, values)
        if self.validator is not None:
            yield from self.validator.run(C, model)
            values["score"], values["fold_sd"] = self.validator.score(
                self._score, self._plan.measures_training
            )

    def _predicting(self, model: Predictor, examples: TrainingSet) -> Sliced[Predictions]:
        if isinstance(model, Multiclass) and self._score.ranks:
            return (yield from predicting(model, examples))
        is_known = examples is model.original and not isinstance(model, Multiclass)
        decision = model.decision if is_known else (yield from evaluating(model, examples.items))
        return Predictions(examples, decision, decision)

    def _measure_model(self, model: Predictor, values: dict[str, float]) -> Sliced[None]:
        if model.status == "not_separable":
            raise InputError(model.note)
        if self._plan.measures_training:
            values |= model_values(model)
            found = yield from self._predicting(model, model.original)
            values["training_score"] = self._score.measure(model.model_type, found)
        if self._test is not None and (self._plan.measures_training or self._plan.validation == TEST):
            found = yield from self._predicting(model, self._test)
            values["test_score"] = self._score.measure(model.model_type, found)
        if self._plan.validation == TEST:
            values["score"] = values["test_score"]


class _Runner:
    """One task works through one `_Line`. The tasks run on all cores, and `update` collects their cells."""

    def __init__(self, blank: Sweep, test: TrainingSet | None, draw: Callable[[int], TrainingSet]) -> None:
        self.sweep, self._test, self._draw = blank, test, draw
        self.failures: dict[Cell, str] = {}
        self.plateau: Plateau | None = None
        self._finished: deque[tuple[tuple[int, ...], dict[str, float]]] = deque()
        self._under_way: set[_Line] = set()
        self._done = 0

    def tasks(self) -> Iterator[Sliced[None]]:
        plan, lines = self.sweep.plan, dict[object, list[Cell]]()
        for cell in sorted(np.ndindex(plan.shape), key=lambda cell: plan.values_at(cell).get("C", 0)):
            others = tuple(index for name, index in zip(plan.varied, cell, strict=True) if name != "C")
            lines.setdefault(others, []).append(cell)
        return (self._task(repeat, cells) for repeat in range(plan.repeats) for cells in lines.values())

    def _task(self, repeat: int, cells: list[Cell]) -> Sliced[None]:
        plan, base = self.sweep.plan, self.sweep.settings
        settings, size = overridden(base, plan.settings_at(cells[0])), plan.size_at(cells[0])
        seed = base.random_state + repeat
        line = _Line(self._draw(repeat), self._test, settings, plan, seed, size)
        self._under_way.add(line)
        goes_down = line.path is None and line.validator is not None and line.validator.goes_down_in_c
        for cell in reversed(cells) if goes_down else cells:
            values: dict[str, float] = {}
            try:
                yield from line.measure(plan.values_at(cell).get("C", settings.C), values)
            except InputError as error:
                self.failures.setdefault(cell, str(error))
            self._finished.append(((repeat, *cell), values))
            yield
        self._under_way.remove(line)
        if plan.finds_plateau and line.path and line.path.model:
            highest = max(filter(math.isfinite, plan.varied["C"]), default=1)
            self.plateau = yield from plateau(line.path.model, highest)

    def update(self) -> Sweep:
        """The sweep so far: the same object until there is more to show."""
        measured = self.sweep.measured.copy() if self._finished else self.sweep.measured
        while self._finished:
            place, values = self._finished.popleft()
            measured[place] = [values.get(name, math.nan) for name in QUANTITIES]
            self._done += 1
        begun = sum(line.validator.progress % 1 for line in self._under_way if line.validator)
        progress = _ALMOST_DONE * (self._done + begun) / measured[..., 0].size
        if measured is not self.sweep.measured or progress > self.sweep.progress:
            self.sweep = replace(self.sweep, measured=measured, progress=max(progress, self.sweep.progress))
        return self.sweep


def _check_sizes(plan: Plan, examples: TrainingSet, settings: Settings, folds: Folds | None) -> None:
    strata = model_type_of(settings).strata(examples)
    least, most = max(2, len(strata)), sum(map(len, strata)) - (folds.most_held_out if folds else 0)
    for size in plan.varied.get(TRAIN_SIZE, ()):
        if not least <= size <= most:
            rows = "a fold trains on" if folds else "there are to train on"
            raise InputError(
                f"train_size must be from {least} to {most:,}, the rows that {rows}, not {size:g}."
            )


def _blank(examples: TrainingSet, settings: Settings, plan: Plan, is_redrawn: bool) -> Sweep:
    """With the numbers of folds and repeats that these examples allow."""
    model_type, notes, folds = model_type_of(settings), [], None
    if plan.folds:
        folds = Folds(examples, model_type, plan.folds, settings.random_state)
        if not len(folds):
            raise InputError("There are too few examples to cross-validate.")
        if lone := lone_class_note(examples, model_type):
            notes.append(f"{lone}, which cross-validation never tests.")
        if isinstance(plan.validation, int):
            plan = replace(plan, validation=len(folds))
    _check_sizes(plan, examples, settings, folds)
    is_random = is_redrawn or TRAIN_SIZE in plan.varied or isinstance(plan.validation, int)
    if plan.repeats > 1 and not is_random:
        notes.append(
            "There are no folds to shuffle and no points to draw again, so one repeat stands for all."
        )
        plan = replace(plan, repeats=1)
    measured = np.full((plan.repeats, *plan.shape, len(QUANTITIES)), np.nan)
    return Sweep(plan, settings, measured, " ".join(notes))


def sweep(
    examples: TrainingSet,
    settings: Settings,
    plan: Plan,
    test: TrainingSet | None = None,
    redraw: Callable[[int], TrainingSet] | None = None,
) -> Iterator[Sweep]:
    """Yield the sweep so far every few milliseconds. The last has a progress of 1. To cancel, stop asking.

    Each repeat after the first shuffles the folds anew, and trains on `redraw(repeat)` if that is given.
    """
    plan = checked_plan(plan, settings)
    if plan.validation == TEST and test is None:
        raise InputError("There are no test points to score by.")
    blank = _blank(examples, settings, plan, redraw is not None)
    runner = _Runner(blank, test, lambda repeat: redraw(repeat) if redraw and repeat else examples)
    # A task's memory limits the threads, and a fold with preprocessing has its own Gram matrix.
    matrices = 1 + (FOLDS if changes_examples(examples, settings) else 1)
    for _ in in_parallel(runner.tasks(), round(len(examples) * math.sqrt(matrices))):
        yield runner.update()
    found = runner.update()
    if failures := runner.failures:
        reason = failures[min(failures)]
        if len(failures) == math.prod(plan.shape):
            raise InputError(f"No cell of the grid has a model. {reason}")
        note = f"{found.note} There is no model in {len(failures)} of the cells. {reason}"
        found = replace(found, note=note.strip())
    yield replace(found, plateau=runner.plateau, progress=1.0)
