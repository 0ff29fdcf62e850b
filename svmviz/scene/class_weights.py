"""A factor on C for each class."""

import math
from dataclasses import replace

from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.scene.training import class_factors


def weigh_class(scene: Scene, label: int, weight: float) -> Scene:
    """The other class keeps the factor that it has now."""
    if not 0 < weight < math.inf:
        raise InputError(f"A class weight must be a finite number greater than 0, not {weight:g}.")
    factors = [factor or 1.0 for factor in class_factors(scene).tolist()]  # balanced gives 0 with no points
    factors[label] = weight
    return replace(scene, class_weights=tuple(factors))
