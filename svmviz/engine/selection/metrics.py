"""How a model does on examples. Each present example counts once, whatever its weight."""

import numpy as np

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.items import Items
from svmviz.engine.predictor import Predictor
from svmviz.engine.slices import Sliced
from svmviz.engine.training_set import TrainingSet, predicted_labels

_SLICE_VALUES = 1 << 20


def evaluating(model: Predictor, items: Items) -> Sliced[Floats]:
    """The model's decision function at some items, in slices."""
    centres = len(model.decision) if model.w is None else 1
    rows, parts = max(1, _SLICE_VALUES // centres), []
    for first in range(0, len(items), rows):
        parts.append(model.function(items[first : first + rows]))
        yield
    return np.concatenate(parts)


def held_out_error(model: Predictor, examples: TrainingSet) -> Sliced[float]:
    """The error on other examples, in slices; NaN where there is no model."""
    if model.status == "not_separable":
        return np.nan
    return model.model_type.error(examples, (yield from evaluating(model, examples.items)))


def confusion(examples: TrainingSet, decision: Floats) -> Ints:
    """Counts with a row for the true class and a column for the predicted one. Of two, −1 is first."""
    count = examples.class_count
    cells = count * examples.labels + predicted_labels(examples.scores(decision))
    return np.bincount(cells[examples.weights > 0], minlength=count**2).reshape(count, count)


def lowest_indices(errors: Floats) -> Ints:
    """The flat indices of the errors that are lowest but for rounding; none while none is known."""
    return np.flatnonzero(errors <= np.nanmin(errors, initial=np.inf) * (1 + 1e-9))
