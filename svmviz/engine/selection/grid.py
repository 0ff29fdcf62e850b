"""The cross-validated error over C and γ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.engine.applicability import require_c
from svmviz.engine.arrays import Floats
from svmviz.engine.kernels.build import parameters, resolve_gamma
from svmviz.engine.preprocessing import preprocess
from svmviz.engine.selection.folds import FOLDS, make_folds
from svmviz.engine.selection.metrics import lowest_indices
from svmviz.engine.selection.sweep import CrossValidator, for_sweeps, sorted_values, yielding
from svmviz.engine.settings import Settings
from svmviz.engine.training_set import TrainingSet
from svmviz.errors import InputError

DEFAULT_CS = np.logspace(-2, 3, 11)


@dataclass(frozen=True, eq=False)
class Grid:
    Cs: Floats  # ascending, as are the gammas
    gammas: Floats
    cv_error: Floats  # a row for each γ and a column for each C; NaN until known
    folds: int  # 0 if the examples are too few to cross-validate
    progress: float = 0.0  # exactly 1 in the last one

    @property
    def best(self) -> tuple[float, float] | None:
        """(C, γ) of the lowest error so far. Ties go to the smallest C, then to the smallest γ."""
        ties = lowest_indices(self.cv_error.T)
        if not len(ties):
            return None
        column, row = divmod(int(ties[0]), len(self.gammas))
        return float(self.Cs[column]), float(self.gammas[row])


def default_gammas(examples: TrainingSet, settings: Settings) -> Floats:
    """Half decades around "scale", on round values so that the cells stay the same as points move."""
    middle = round(2 * np.log10(resolve_gamma("scale", preprocess(examples, settings)[1].items)))
    return 10 ** ((middle + np.arange(-4, 5)) / 2)


def c_gamma_grid(
    examples: TrainingSet,
    settings: Settings,
    Cs: Sequence[float] | Floats = DEFAULT_CS,
    gammas: Sequence[float] | Floats | None = None,
    folds: int = FOLDS,
    seed: int = 0,
) -> Iterator[Grid]:
    """Yield the grid so far every few milliseconds: the same object until a value is added."""
    if "gamma" not in parameters(settings.kernel):
        raise InputError(f"The kernel {settings.kernel} takes no gamma from the settings.")
    require_c(settings)
    columns = sorted_values(Cs, "C", lambda C: replace(settings, C=C))
    gammas = default_gammas(examples, settings) if gammas is None else gammas
    rows = sorted_values(gammas, "gamma", lambda gamma: replace(settings, gamma=gamma))
    settings, split = for_sweeps(settings, examples), make_folds(examples, settings.model_type, folds, seed)
    known = Grid(columns, rows, np.full((len(rows), len(columns)), np.nan), len(split))
    for row, gamma in enumerate(rows.tolist()):
        validator = CrossValidator(split)
        for column, C in enumerate(columns.tolist()):
            errors = known.cv_error.copy()
            errors[row, column], _ = yield from yielding(
                known, validator.errors(replace(settings, C=C, gamma=gamma))
            )
            known = replace(known, cv_error=errors, progress=(row * len(columns) + column + 1) / errors.size)
            yield known
