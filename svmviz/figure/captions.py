"""The texts of the canvas: tooltips for points and pairs, axis names, and notes on the model."""

import math

import numpy as np

from svmviz.draw.numerals import count, number, shortened
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Graph, Image
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.problems.model_type import model_type_of, nu_in_use
from svmviz.engine.results.fit import Fit
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome, loss_has_margin
from svmviz.figure.pixel_columns import picture_of
from svmviz.figure.remarks import zero_weights
from svmviz.figure.underfitting import underfitting
from svmviz.scene.preprocessed import written_inputs
from svmviz.scene.scene import Scene

ONE_MACHINE = "This view shows one two-class machine at a time, and the model has several."
_NAMES_BY_LOSS = {
    ("classes", "logistic"): "logistic regression",
    ("classes", "square"): "least-squares classifier",
    ("targets", "square"): "ridge regression",
    ("pairs", "logistic"): "logistic ranking",
    ("pairs", "square"): "least-squares ranking",
}
_SVM_NAMES = {"pairs": "Ranking SVM", "none": "One-class SVM"}


def point_name(scene: Scene, row: int) -> str:
    """What a point is called wherever it is shown: its own name, or else its number, as in #3."""
    return shortened(scene.points.names[row], 20) or f"#{row + 1}"


def item_text(scene: Scene, row: int) -> str:
    item = scene.points.items[row]
    if isinstance(item, str):
        return f"“{shortened(item, 60)}”"
    if isinstance(item, Graph):
        size = f"{count(len(item.labels), 'node')}, {count(len(item.edges), 'edge')}"
        return shortened(item.name, 40) or size
    if isinstance(item, Image):
        return shortened(item.name, 40) or f"{item.width} × {item.height} pixels"
    if picture := picture_of(scene, row):
        return f"{picture.width} × {picture.height} pixels"
    cells = written_inputs(scene, item[None], "gap")[0][:4]
    texts = (number(cell, 5) if isinstance(cell, float) else shortened(str(cell), 16) for cell in cells)
    return f"({', '.join(texts)}{', …' if len(item) > 4 else ''})"


def _is_on_edge(outcome: Outcome, index: int) -> bool:
    """Whether an example with no slack lies on its margin, or on the edge of the tube."""
    if outcome.model_type.has_targets:
        return bool(outcome.free[index] or outcome.bound[index])
    f = outcome.decision
    score = -np.diff(f[outcome.pairs[index]])[0] if outcome.model_type.has_pairs else abs(f[index])
    return bool(outcome.model_type.shortfall(np.array(score), np.array(1.0)) > -1e-4)


def example_status(outcome: Outcome, index: int) -> str:
    """The status in words of a point or, in ranking, of a pair."""
    model_type, points = outcome.model_type, outcome.scene.points
    wrong = model_type.wrong_word
    if not model_type.has_pairs and not outcome.usable[index]:
        return "has a gap, left out"
    if not model_type.has_pairs and points.held_out[index]:
        return f"test point, {wrong}" if outcome.wrong[index] else "test point"
    if outcome.model is None:
        return ""
    if not model_type.has_pairs and not points.weights[index]:
        return "weight 0, not trained on"
    if outcome.wrong[index]:
        place = wrong
    elif outcome.machines or not loss_has_margin(outcome.scene):
        place = model_type.right_word
    else:
        violating, on_edge, satisfied = model_type.slack_regions
        place = (
            violating if outcome.has_slack[index] else on_edge if _is_on_edge(outcome, index) else satisfied
        )
    noun = model_type.support_noun
    support = f"free {noun}, " if outcome.free[index] else f"bound {noun}, " if outcome.bound[index] else ""
    return support + place


def _dual_lines(outcome: Outcome, index: int) -> list[str]:
    if outcome.machine is None or math.isnan(outcome.slack[index]):
        return [example_status(outcome, index)]
    alpha = f"α = {number(outcome.alpha[index])}    " if outcome.machine.has_support else ""
    slack = number(outcome.slack[index] if outcome.has_slack[index] else 0.0)
    symbol = "ξ" if loss_has_margin(outcome.scene) else "loss"
    return [f"{alpha}{symbol} = {slack}", example_status(outcome, index)]


def about_point(outcome: Outcome, row: int) -> list[str]:
    scene, f = outcome.scene, outcome.decision[row]
    title = f"{outcome.model_type.item_noun.title()} {point_name(scene, row)}"
    if outcome.model_type.has_classes:
        title += f", class {shortened(scene.class_names[scene.points.labels[row]], 30)}"
    elif outcome.model_type.has_pairs and not math.isnan(scene.points.grades[row]):
        title += f", grade {number(scene.points.grades[row])}"
    lines = [title, f"x = {item_text(scene, row)}"]
    if scene.points.weights[row] != 1:
        lines.append(f"weight {number(scene.points.weights[row])}")
    if outcome.model and outcome.model_type.has_pairs:
        place = int((outcome.decision > f).sum()) + 1
        lines.append(f"score f(x) = {number(f)}, place {place} of {len(scene.points)}")
    elif outcome.model and outcome.model_type.has_targets:
        lines.append(f"f(x) = {number(f)}    y − f(x) = {number(scene.points.items[row, -1] - f)}")
    elif outcome.model and not outcome.model_type.has_labels:
        lines.append(f"f(x) = {number(f)}")
    elif outcome.model:
        lines.append(f"y·f(x) = {number(scene.points.signs[row] * f)}")
    if not outcome.model_type.has_pairs:
        lines += _dual_lines(outcome, row)
    return [line for line in lines if line]


def about_pair(outcome: Outcome, index: int) -> list[str]:
    better, worse = outcome.pairs[index]
    lines = [
        f"Item {point_name(outcome.scene, better)} is better than item {point_name(outcome.scene, worse)}"
    ]
    if outcome.model:
        lead = outcome.decision[better] - outcome.decision[worse]
        lines += [f"f(better) − f(worse) = {number(lead)}", *_dual_lines(outcome, index)]
    return lines


def about_place(outcome: Outcome, place: Floats) -> list[str]:
    if outcome.function is None:
        return []
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            f = float(outcome.function(place[None, : 1 if outcome.is_curve else 2].copy())[0])
    except InputError:
        return ["f has no value here"]
    if outcome.model_type.has_classes:
        name = outcome.scene.class_names[f > outcome.scene.threshold]
        return [f"f = {number(f, 3)}, predicts {shortened(name, 30)}"]
    return [f"{outcome.model_type.output_name} = {number(f, 3)}"]


def axis_names(outcome: Outcome) -> tuple[str, str]:
    names = outcome.scene.feature_names
    if outcome.axis_titles:
        return outcome.axis_titles
    if outcome.on_plane:
        return names[0], names[1]
    if outcome.on_line:
        return names[0], "f(x)"
    if outcome.on_features:
        return axis_names(outcome.preprocessed)
    if outcome.is_curve and names:
        return "prediction f(x)", names[-1]
    if outcome.function is None:
        return "first kernel principal component", "second kernel principal component"
    return "f(x)/‖w‖, along w in feature space", "main direction across w"


def model_name(scene: Scene) -> str:
    """What a textbook calls the model."""
    settings, model_type = scene.settings, scene.model_type
    key = (model_type.supervision, settings.loss)
    if not model_type.is_kernel_machine:
        return model_type.title
    if key == ("targets", "square") and settings.penalty == "l1":
        return "Lasso"
    if name := _NAMES_BY_LOSS.get(key):
        return name.capitalize() if kernel_type_of(settings).is_linear else f"Kernel {name}"
    return model_type.variant_title or _SVM_NAMES.get(model_type.supervision, model_type.title)


def model_label(scene: Scene) -> str:
    """A few words that tell one model from another."""
    settings = scene.settings
    if not model_type_of(settings).is_kernel_machine:
        return model_type_of(settings).title
    gamma = "" if isinstance(settings.gamma, str) else number(settings.gamma, 3)
    parts = [kernel_type_of(settings).caption(shortened(settings.kernel, 24), gamma, settings.degree)]
    if not loss_has_margin(scene):
        name = model_name(scene).lower()
        parts.append(name if settings.penalty == "l2" or name == "lasso" else f"{name}, L1")
    elif settings.penalty != "l2":
        parts.append(f"{settings.loss} loss, {settings.penalty.upper()}")
    elif model_type_of(settings).loss_formula and model_type_of(settings).variant_title:
        parts.append(model_type_of(settings).variant_title.lower())
    parts += [f"{settings.scale} scaling"] if settings.scale else []
    if "C" in model_type_of(settings).parameters:
        parts.append(f"C = {number(settings.C, 3)}")
    if nu_in_use(settings):
        parts.append(f"ν = {number(nu_in_use(settings), 3)}")
    elif settings.loss == "epsilon":
        parts.append(f"ε = {number(settings.epsilon, 3)}")
    return ", ".join(parts)


def explanation(outcome: Outcome) -> str:
    """Why the canvas shows no boundary, or one that is of no use. Empty when all is well."""
    return failure(outcome) or underfitting(outcome)


def failure(outcome: Outcome) -> str:
    """Why there is no model, or one that is not to be trusted."""
    fit = outcome.fit
    if outcome.calibration_hint and not outcome.hint:
        return outcome.calibration_hint
    if fit and outcome.machines and not outcome.hint:
        is_rough = fit.status == "stopped" and solver_of(fit.settings).is_exact
        return fit.note if is_rough or fit.status == "not_separable" else ""
    if not isinstance(fit, Fit) or outcome.hint:
        return outcome.hint
    if fit.status == "not_separable":
        if fit.w is not None and fit.model_type.has_classes and fit.settings.nu is None:
            return "No hard margin: the convex hulls of the classes meet, so no line separates them."
        return fit.model_type.not_separable_caption
    if fit.status == "stopped" and (solver_of(fit.settings).is_exact or not abs(fit.gap) < 0.1):
        return fit.note
    return zero_weights(fit, number) if not fit.model_type.has_targets else ""
