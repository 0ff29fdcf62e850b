"""The setting `class_weight`: a factor on C for each class."""

import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.ranges import Range, described
from svmviz.errors import InputError

BALANCED = "balanced"


class ClassWeights(Range):
    def check(self, name: str, value: Any) -> None:
        if isinstance(value, str) and value == BALANCED:
            return
        if not isinstance(value, Mapping):
            raise InputError(f'{name} must be "balanced" or a dict, not {described(value)}.')
        for label, weight in value.items():
            if not (isinstance(weight, numbers.Real) and 0 <= float(weight) < math.inf):
                raise InputError(f"The weight of class {label} must be a finite number ≥ 0, not {weight!r}.")

    def convert(self, value: Any) -> Any:
        """Also reads the text "cat=2,dog=1"."""
        if not isinstance(value, str) or "=" not in value:
            return value
        parts = (part.rpartition("=") for part in value.split(","))
        try:
            return {label.strip(): float(weight) for label, _, weight in parts}
        except ValueError:
            raise InputError(f"Write class weights as cat=2,dog=0.5, not {value!r}.") from None


def balanced_factors(counts: Ints) -> Floats:
    """n / (k · the class's count), as in scikit-learn."""
    return counts.sum() / (max(2, np.count_nonzero(counts)) * np.maximum(counts, 1))


def _as_number(label: Any) -> Any:
    """So that 1, 1.0 and the name "+1" are one class."""
    try:
        return float(label.replace("−", "-") if isinstance(label, str) else label)
    except (TypeError, ValueError):
        return str(label)


def given_factors(weights: Mapping[Any, float], classes: Sequence[Any]) -> Floats:
    """1 for a class that is left out. As in scikit-learn, further keys pass only if no class is left out."""
    factors, unknown = np.full(len(classes), np.nan), []
    for label, weight in weights.items():
        same = [index for index, known in enumerate(classes) if known == label]
        same = same or [
            index for index, known in enumerate(classes) if _as_number(known) == _as_number(label)
        ]
        factors[same] = weight
        unknown += [] if same else [label]
    if unknown and np.isnan(factors).any():
        raise InputError(
            f"There is a weight for class {unknown[0]}, but the classes are {', '.join(map(str, classes))}."
        )
    return np.nan_to_num(factors, nan=1.0)
