"""The regularisation path: errors, margin and objective as functions of C."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.multiclass import Multiclass, kernel_machines
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.selection.folds import FOLDS, lone_class_note, make_folds
from svmviz.engine.selection.metrics import held_out_error, lowest_indices
from svmviz.engine.selection.plateau import Plateau, plateau
from svmviz.engine.selection.sweep import CrossValidator, for_sweeps, sorted_values, yielding
from svmviz.engine.settings import Settings
from svmviz.engine.training.applicability import require_c
from svmviz.engine.training.parameters import has_margin
from svmviz.engine.training.solve import train

DEFAULT_CS = np.logspace(-3, 4, 36)
WIDE_GAP = 0.1


@dataclass(frozen=True, eq=False)
class CPath:
    """Each curve has a value for each C: NaN until it is known, and where it means nothing."""

    Cs: Floats  # ascending
    training_error: Floats
    test_error: Floats
    margin: Floats  # 1/‖w‖
    support: Floats  # the number of support vectors
    penalty_term: Floats
    loss_term: Floats
    cv_error: Floats
    cv_spread: Floats  # the standard deviation over the folds
    folds: int  # 0 if the examples are too few to cross-validate
    plateau: Plateau | None = None
    unsolved: int = 0  # the values of C at which the solver stopped with a gap above WIDE_GAP
    note: str = ""  # on a point that cross-validation never tests
    progress: float = 0.0  # exactly 1 in the last one

    @property
    def best_C(self) -> float | None:
        """The C with the lowest cross-validated error so far; of several, the middle one, which is safest."""
        ties = lowest_indices(self.cv_error)
        return float(self.Cs[ties[(len(ties) - 1) // 2]]) if len(ties) else None

    def with_values(self, index: int, progress: float, values: dict[str, float]) -> "CPath":
        curves = {name: getattr(self, name).copy() for name in values}
        for name, value in values.items():
            curves[name][index] = value
        return replace(self, progress=self.progress + progress, **curves)


def path_values(model: Predictor) -> dict[str, float]:
    """A multiclass model has no one margin. Its objective is the sum over its machines."""
    if model.status == "not_separable":
        return {}
    values, fits = {"training_error": model.error}, kernel_machines(model)
    if not fits:
        return values
    margin = model.margin if isinstance(model, Fit) and has_margin(model.settings) else None
    support = model.support if isinstance(model, Multiclass) else fits[0].alpha
    return values | {
        "margin": math.nan if margin is None or math.isinf(margin) else margin,
        "support": int(np.count_nonzero(support)) if fits[0].has_support else math.nan,
        "penalty_term": sum(fit.penalty_term for fit in fits),
        "loss_term": sum(fit.loss_term for fit in fits),
    }


def _is_unsolved(model: Predictor) -> bool:
    return any(fit.status == "stopped" and not fit.gap <= WIDE_GAP for fit in kernel_machines(model))


def c_path(
    examples: TrainingSet,
    settings: Settings,
    Cs: Sequence[float] | Floats = DEFAULT_CS,
    test: TrainingSet | None = None,
    folds: int = FOLDS,
) -> Iterator[CPath]:
    """Yield the path so far every few milliseconds: the same object until a value is added.

    The curves of the whole training set come first, then cross-validation, then the plateau.
    """
    require_c(settings)
    values = sorted_values(Cs, "C", lambda C: replace(settings, C=C))
    settings = for_sweeps(settings, examples)
    split = make_folds(examples, model_type_of(settings), folds, settings.random_state)
    blank = np.full(len(values), np.nan)
    path = CPath(values, blank, blank, blank, blank, blank, blank, blank, blank, folds=len(split))
    if split and (lone := lone_class_note(examples, model_type_of(settings))):
        path = replace(path, note=f"{lone}, which cross-validation never tests.")
    progress = 1 / (len(values) * (1 + len(split)) + 1)
    fit: Predictor | None = None
    for index, C in enumerate(values.tolist()):
        fit = yield from yielding(path, train(examples, replace(settings, C=C), fit))
        error = math.nan if test is None else (yield from yielding(path, held_out_error(fit, test)))
        path = path.with_values(index, progress, {**path_values(fit), "test_error": error})
        path = replace(path, unsolved=path.unsolved + _is_unsolved(fit))
        yield path
    validator = CrossValidator(split)
    for index, C in enumerate(values.tolist()):
        mean, spread = yield from yielding(path, validator.errors(replace(settings, C=C)))
        path = path.with_values(index, progress * len(split), {"cv_error": mean, "cv_spread": spread})
        yield path
    highest = float(values[np.isfinite(values)].max(initial=1))
    assert fit is not None
    found = yield from yielding(path, plateau(kernel_machines(fit.preprocessed), highest))
    yield replace(path, plateau=found, progress=1.0)
