"""How a model does on examples. Each present example counts once, whatever its weight."""

from collections.abc import Generator

import numpy as np

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.fit import Fit
from svmviz.engine.training_set import TrainingSet

_SLICE_VALUES = 1 << 20


def held_out_error(fit: Fit, examples: TrainingSet) -> Generator[None, None, float]:
    """The error on other examples, in slices; NaN where there is no model."""
    if fit.status == "not_separable":
        return np.nan
    centres = len(fit.decision) if fit.explicit is None and fit.w is None else 1
    rows, parts = max(1, _SLICE_VALUES // centres), []
    for first in range(0, len(examples.items), rows):
        parts.append(fit.function(examples.items[first : first + rows]))
        yield
    return fit.model_type.error(examples, np.concatenate(parts))


def confusion(examples: TrainingSet, decision: Floats) -> Ints:
    """Counts with a row for the true class and a column for the predicted one, −1 first."""
    cells = 2 * (examples.targets > 0) + (examples.scores(decision) > 0)
    return np.bincount(cells[examples.weights > 0], minlength=4).reshape(2, 2)


def lowest_indices(errors: Floats) -> Ints:
    """The flat indices of the errors that are lowest but for rounding; none while none is known."""
    return np.flatnonzero(errors <= np.nanmin(errors, initial=np.inf) * (1 + 1e-9))
