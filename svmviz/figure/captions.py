"""The texts of the canvas: tooltips for points and pairs, axis names, and notes on the model."""

import math

import numpy as np

from svmviz.draw.numerals import count, number, shortened
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Graph, Image
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.problems.model_type import model_type_of, nu_in_use
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.joint import NO_MACHINES
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome, loss_has_margin, slack_symbol
from svmviz.figure.pixel_columns import picture_of
from svmviz.figure.remarks import zero_weights
from svmviz.figure.underfitting import underfitting
from svmviz.scene.preprocessed import written_inputs
from svmviz.scene.scene import Scene

ONE_MACHINE = "This view shows one two-class machine at a time, and the model has several."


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
    f = outcome.decision[outcome.example_rows[index]]  # at the point, or at the better and the worse item
    is_support = bool(outcome.free[index] or outcome.bound[index])
    return outcome.task.is_on_edge(outcome.model_type, f[0] - f[1:].sum(), is_support)


def example_status(outcome: Outcome, index: int) -> str:
    """The status in words of a point or, in ranking, of a pair."""
    task, has_model = outcome.task, outcome.model is not None
    if (
        status := task.why_not_trained(outcome.scene, index, outcome.wrong[index], has_model)
    ) or not has_model:
        return status
    if outcome.wrong[index]:
        place = task.wrong_word
    elif outcome.scene.is_multiclass or not loss_has_margin(outcome.scene):
        place = task.right_word
    else:
        violating, on_edge, satisfied = task.slack_regions
        place = (
            violating if outcome.has_slack[index] else on_edge if _is_on_edge(outcome, index) else satisfied
        )
    noun = task.support_noun
    support = f"free {noun}, " if outcome.free[index] else f"bound {noun}, " if outcome.bound[index] else ""
    return support + place


def _dual_lines(outcome: Outcome, index: int) -> list[str]:
    if outcome.machine is None or math.isnan(outcome.slack[index]):
        return [example_status(outcome, index)]
    alpha = f"α = {number(outcome.alpha[index])}    " if outcome.machine.has_support else ""
    slack = number(outcome.slack[index] if outcome.has_slack[index] else 0.0)
    return [f"{alpha}{slack_symbol(outcome.scene)} = {slack}", example_status(outcome, index)]


def about_point(outcome: Outcome, row: int) -> list[str]:
    scene, task = outcome.scene, outcome.task
    title = f"{task.item_noun.title()} {point_name(scene, row)}{task.y_text(scene, row)}"
    lines = [title, f"x = {item_text(scene, row)}"]
    if scene.points.weights[row] != 1:
        lines.append(f"weight {number(scene.points.weights[row])}")
    if outcome.model:
        lines.append(task.value_text(scene, outcome.decision, row))
    for index in task.examples_of(row):
        lines += _dual_lines(outcome, index)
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
    return [outcome.task.place_text(outcome.scene, f)]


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


def why_no_machine(scene: Scene, advice: str = "") -> str:
    """Why a view of one machine cannot show a model of many classes. `advice` says how to choose one."""
    if scene.settings.is_joint:
        return f"This view shows one machine. {NO_MACHINES}"
    return f"{ONE_MACHINE} {advice}".strip()


def model_name(scene: Scene) -> str:
    """What a textbook calls the model."""
    return scene.task.model_name(scene.settings)


def model_label(scene: Scene) -> str:
    """A few words that tell one model from another."""
    settings = scene.settings
    if "kernel" not in model_type_of(settings).parameters:
        return model_type_of(settings).title
    gamma = "" if isinstance(settings.gamma, str) else number(settings.gamma, 3)
    parts = [kernel_type_of(settings).caption(shortened(settings.kernel, 24), gamma, settings.degree)]
    if not loss_has_margin(scene):
        name = model_name(scene).lower()
        parts.append(name if settings.penalty == "l2" or name == "lasso" else f"{name}, L1")
    elif settings.penalty != "l2":
        parts.append(f"{settings.loss} loss, {settings.penalty.upper()}")
    elif scene.variant.loss_formula and scene.variant.title:
        parts.append(scene.variant.title.lower())
    parts += [f"{settings.scale} scaling"] if settings.scale else []
    parts += ["Weston-Watkins"] * (scene.is_multiclass and settings.is_joint)
    if "epochs" in model_type_of(settings).parameters:
        parts += ["averaged"] * settings.average + [count(settings.epochs or 0, "epoch")] * bool(
            settings.epochs
        )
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
