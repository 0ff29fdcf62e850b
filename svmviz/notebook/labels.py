"""A caller's labels, matched with the classes of a fitted model."""

from typing import Any

import numpy as np

from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Ints
from svmviz.errors import InputError


def class_indices(classes: Any, y: Any, count: int) -> Ints:
    """Each label's place among a model's classes."""
    found, labels = validation.labels(y, count)
    places = {label: place for place, label in enumerate(np.asarray(classes).tolist())}
    if unknown := [label for label in found.tolist() if label not in places]:
        raise InputError(f"y has the class {unknown[0]!r}, which the model was not trained on.")
    return np.array([places[label] for label in found.tolist()])[labels]
