"""Whether a model learnt nothing from its training points, and the likely cause."""

import math
from functools import partial

from svmviz.draw.numerals import number
from svmviz.engine.results.predictor import Predictor
from svmviz.figure.outcome import Outcome
from svmviz.scene.preprocessed import needs_scaling
from svmviz.scene.scene import Scene


def _general_cause(scene: Scene, model: Predictor, unit: float) -> str:
    """`unit` is the size of f that the targets ask for. With a bounded kernel, f varies by at most nC."""
    C = scene.settings.C
    has_c = "C" in scene.model_type.parameters and math.isfinite(C)
    if needs_scaling(scene):
        return "One column's numbers are much larger than another's: standardise the features."
    if has_c and C * len(model.examples) < 10 * unit:
        return f"C = {number(C, 3)} is probably too small: try a larger one."
    return f"The kernel may not suit these points: try another{', or a larger C' * has_c}."


def underfitting(outcome: Outcome) -> str:
    """Says that a finished model learnt nothing, and what to try. Empty for any other."""
    scene, model = outcome.scene, outcome.model
    if model is None or model.status == "running":
        return ""
    return scene.task.underfitting(scene, model, partial(_general_cause, scene, model))
