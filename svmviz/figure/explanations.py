"""Why there is no model, or one that is of no use, and what to try."""

import math
from functools import partial

from svmviz.draw.numerals import number
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.joint import NO_MACHINES
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.figure.outcome import Outcome
from svmviz.figure.remarks import zero_weights
from svmviz.scene.preprocessed import UNEVEN_SCALES, needs_scaling
from svmviz.scene.scene import Scene

ONE_MACHINE = "This view shows one two-class machine at a time, and the model has several."


def why_no_machine(scene: Scene, advice: str = "") -> str:
    """Why a view of one machine cannot show a model of many classes. `advice` says how to choose one."""
    if scene.settings.is_joint:
        return f"This view shows one machine. {NO_MACHINES}"
    return f"{ONE_MACHINE} {advice}".strip()


def explanation(outcome: Outcome) -> str:
    """Why the canvas shows no boundary, or one that is of no use. Empty when all is well."""
    return failure(outcome) or underfitting(outcome)


def failure(outcome: Outcome) -> str:
    """Why there is no model, or one that is not to be trusted."""
    fit = outcome.fit
    if outcome.calibration_hint and not outcome.hint:
        return outcome.calibration_hint
    if fit and outcome.scene.is_multiclass and not outcome.hint:
        is_exact = fit.model_type.is_kernel_machine and solver_of(fit.settings).is_exact
        is_rough = fit.status == "stopped" and is_exact
        return fit.note if is_rough or fit.status == "not_separable" else ""
    if not isinstance(fit, Fit) or outcome.hint:
        return outcome.hint
    if fit.status == "not_separable":
        return outcome.task.not_separable_caption(fit)
    if fit.status == "stopped" and (solver_of(fit.settings).is_exact or not abs(fit.gap) < 0.1):
        return fit.note
    return outcome.task.zero_w_failure(zero_weights(fit, number))


def _general_cause(scene: Scene, model: Predictor, unit: float) -> str:
    """`unit` is the size of f that the targets ask for. With a bounded kernel, f varies by at most nC."""
    C = scene.settings.C
    has_c = "C" in scene.model_type.parameters and math.isfinite(C)
    if needs_scaling(scene):
        return f"{UNEVEN_SCALES}: standardise the features."
    if has_c and C * len(model.examples) < 10 * unit:
        return f"C = {number(C, 3)} is probably too small: try a larger one."
    return f"The kernel may not suit these points: try another{', or a larger C' * has_c}."


def underfitting(outcome: Outcome) -> str:
    """Says that a finished model learnt nothing, and what to try. Empty for any other."""
    scene, model = outcome.scene, outcome.model
    if model is None or model.status == "running":
        return ""
    return scene.task.underfitting(scene, model, partial(_general_cause, scene, model))
