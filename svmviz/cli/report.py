"""A fit in words, and as JSON."""

import json
import math
import re
from dataclasses import asdict
from typing import Any

import numpy as np

from svmviz.api.solution import Solution
from svmviz.cli import scores
from svmviz.cli.scores import under_title
from svmviz.draw.numerals import count
from svmviz.engine.kernels.build import resolve_gamma
from svmviz.engine.problems.model_type import nu_in_use
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.joint import JointMulticlass
from svmviz.engine.results.multiclass import Machine, Multiclass, kernel_of
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.selection.calibration import Calibration, calibration_of
from svmviz.engine.sigma import sigma_of
from svmviz.engine.training.applicability import has_gamma
from svmviz.engine.training.parameters import is_least_squares
from svmviz.figure.model_captions import model_name
from svmviz.figure.outcome import Outcome
from svmviz.figure.remarks import remarks
from svmviz.report import QUANTITIES
from svmviz.report.nu import equivalent_sentence, shares_sentence
from svmviz.scene.preprocessed import feature_names
from svmviz.scene.scene import Scene
from svmviz.tasks.base import task_of

MOST_WEIGHTS = 30
MOST_IN_A_ROW = 6  # weights of one class
MOST_MACHINES = 45  # the pairs of ten classes
_JSON_NUMBERS = ("w", "b", "margin", "primal", "dual", "iterations")
_JSON_SUPPORT = ("support", "on_margin", "unique", "alpha", "slack")
_STATUSES = {
    "optimal": "optimal",
    "not_separable": "not separable: a hard margin has no solution",
    "stationary": "stationary: the kernel is not valid on these points",
    "stopped": "stopped before reaching the tolerance",
}


def _features(scene: Scene, fit: Predictor) -> tuple[str, ...]:
    if scene.points.kind != "numbers":
        return ()
    own = kernel.feature_names if (kernel := kernel_of(fit)) else ()
    return own or feature_names(scene, fit.preprocessor)


def _classes(scene: Scene) -> list[Any]:
    """Numbers if all labels are distinct numbers. A code such as 007 stays text."""
    texts = [name.replace("−", "-") for name in scene.classes]
    if all(re.fullmatch(r"[+-]?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", text) for text in texts):
        numbers = [json.loads(text.lstrip("+")) for text in texts]
        if len(set(numbers)) == len(numbers):
            return numbers
    return list(scene.classes)


def _json_value(value: Any) -> Any:
    """The value for strict JSON: arrays become lists, and NaN and infinity become null."""
    if isinstance(value, np.ndarray):
        return [_json_value(entry) for entry in (value if value.ndim > 1 else value.tolist())]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _json_values(solution: Solution, *names: str) -> dict[str, Any]:
    return {name: _json_value(getattr(solution, name)) for name in names}


def _machine_json(machine: Machine, solution: Solution, classes: list[Any]) -> dict[str, Any]:
    return {
        "classes": [None if side is None else classes[side] for side in machine.classes],
        "points": machine.rows.tolist(),
        **_json_values(solution, "status", *_JSON_NUMBERS, *_JSON_SUPPORT),
    }


def _probability_json(fit: Predictor, calibration: Calibration) -> dict[str, Any]:
    return {
        "sigmoids": [asdict(machine.sigmoid) for machine in calibration.machines],
        "probabilities": calibration.predict_proba(fit, fit.original.items),
    }


def as_json(outcome: Outcome, held_out: scores.HeldOut) -> str:
    scene, fit = outcome.scene, outcome.fit
    assert fit is not None
    solution = Solution(fit)
    values = {
        "status": fit.status,
        "task": fit.settings.task,
        "n": len(fit.examples.items),
        "classes": _classes(scene) or None,
        "features": _features(scene, fit),
        **_json_values(solution, *_JSON_NUMBERS),
        **scores.json_values(outcome, held_out),
        **_json_values(solution, *_JSON_SUPPORT),
    }
    if "nu" in fit.model_type.parameters:
        values["nu"] = nu_in_use(fit.settings)
    if isinstance(fit, Fit) and (name := fit.model_type.replaced_by_nu):
        values[f"equivalent_{name}"] = QUANTITIES["equivalent_C" if name == "C" else name].value(outcome)
    if fit.examples.pairs is not None:
        values["pairs"] = fit.examples.pairs
    if isinstance(fit, Multiclass):
        machines, classes = zip(fit.machines, solution.machines or (), strict=True), _classes(scene)
        values["multiclass"] = fit.settings.multiclass
        values["machines"] = [_machine_json(machine, own, classes) for machine, own in machines]
    if calibration := calibration_of(fit):
        values |= _probability_json(fit, calibration)
    return json.dumps({name: _json_value(value) for name, value in values.items()}, allow_nan=False)


def _data(scene: Scene, fit: Predictor) -> list[tuple[str, str]]:
    examples, kind = fit.examples, scene.points.kind
    what = f"in {count(examples.items.shape[1], 'dimension')}" if kind == "numbers" else kind
    rows = [("Points", [f"{len(examples.items):,} {what}"]), *scene.task.data_rows(scene, examples)]
    return [row for title, entries in rows for row in under_title(title, entries)]


def _method(scene: Scene, fit: Predictor) -> list[tuple[str, str]]:
    settings = fit.equivalent if isinstance(fit, Fit) and fit.settings.loss == "epsilon" else fit.settings
    if (kernel := kernel_of(fit)) is None:
        return [("Model", fit.model_type.title)]
    loss = f"ε-insensitive, ε = {settings.epsilon:g}" if settings.loss == "epsilon" else settings.loss
    settings = fit.settings
    solver = "exact least squares" if is_least_squares(settings) else settings.solver
    if isinstance(fit, JointMulticlass):
        loss, solver = "Weston-Watkins hinge", "all classes together"
    rows = [("Model", model_name(scene)), ("Kernel", kernel.rounded_text)]
    if has_gamma(settings):
        gamma = resolve_gamma(settings.gamma, fit.examples.items)
        rows.append(("γ", f"{gamma:g} (σ = {sigma_of(gamma):g})"))
    if not fit.model_type.is_kernel_machine:
        return rows + [("Averaged", "over all visits")] * settings.average
    rows.append(("Loss", f"{loss}, with the {settings.penalty.upper()} penalty"))
    if "C" in fit.model_type.parameters:
        rows.append(("C", "∞ (hard margin)" if math.isinf(settings.C) else f"{settings.C:g}"))
    if "nu" in fit.model_type.parameters:
        rows += under_title("ν", [f"{nu_in_use(settings):g}", *_nu_sentences(fit)])
    return [*rows, ("Solver", f"{solver}, {fit.iterations:,} iterations")]


def _nu_sentences(fit: Predictor) -> list[str]:
    if not isinstance(fit, Fit) or fit.status == "not_separable":
        return []
    return list(filter(None, [shares_sentence(fit), equivalent_sentence(fit, "{:.6g}".format)]))


def _weights(scene: Scene, fit: Predictor) -> list[tuple[str, str]]:
    if (w := fit.feature_weights) is None:
        return []
    named = list(zip(_features(scene, fit), w.tolist(), strict=True))
    rows = [(f"{weight: .6g}".ljust(14) + name) for name, weight in named[:MOST_WEIGHTS]]
    if len(named) > MOST_WEIGHTS:
        rows.append(f" and {len(named) - MOST_WEIGHTS:,} more, which --json lists")
    return under_title("w", rows)


def _kernel_machine(outcome: Outcome, fit: Fit) -> list[tuple[str, str]]:
    scene = outcome.scene
    keys = ("b", "margin", "support", "free", "bound")
    b, margin, support, free, bound = (QUANTITIES[key].value(outcome) for key in keys)
    rows = [*_weights(scene, fit), ("b", f"{b: .6g}" if fit.feature_weights is not None else f"{b:.6g}")]
    if fit.has_support:
        if task_of(fit.model_type).has_margin_width and margin is not None:
            rows.append(("Margin", f"{margin:.6g} on each side (1/‖w‖)"))
        rows.append(("Support vectors", f"{support:,} ({free:,} free, {bound:,} bound)"))
    return rows + _objective(fit)


def _objective(fit: Fit | JointMulticlass) -> list[tuple[str, str]]:
    penalty, loss, dual = fit.penalty_term, fit.loss_term, fit.dual
    sign = "−" if loss < 0 else "+"  # the loss of one class includes −νnρ
    terms = f"{penalty:.6g} for the penalty {sign} {abs(loss):.6g} for the loss"
    rows = [("Objective", f"{fit.primal:.8g} = {terms}")]
    if math.isfinite(dual):
        rows.append(("Dual", f"{dual:.8g} (relative gap {max(fit.gap, 0.0):.1e})"))
    return rows


def _joint(scene: Scene, fit: JointMulticlass) -> list[tuple[str, str]]:
    entries = []
    for label in np.flatnonzero(np.isfinite(fit.b)).tolist():
        w = fit.w[label] if fit.w is not None and fit.w.shape[1] <= MOST_IN_A_ROW else ()
        weights = f"w = ({', '.join(map('{:.6g}'.format, w))}), " if len(w) else ""
        entries.append(f"{scene.class_names[label]}: {weights}b = {fit.b[label]:.6g}")
    return [
        *under_title("Functions", entries),
        ("Support vectors", f"{fit.support.sum():,}"),
        *_objective(fit),
    ]


def _machine_summary(scene: Scene, model: Predictor) -> str:
    parts = [scene.variant.status_words.get(model.status, model.status.replace("_", " "))]
    if isinstance(model, Fit) and model.has_support:
        parts.append(count(int(np.count_nonzero(model.alpha)), "support vector"))
        if model.margin is not None:
            parts.append(f"margin {model.margin:.6g}")
    return ", ".join([*parts, f"training error {model.error:.2%}"])


def _machines(scene: Scene, fit: Multiclass) -> list[tuple[str, str]]:
    strategy = "one against one" if fit.function.is_voting else "one against the rest"
    entries = [f"{len(fit.machines):,}, {strategy}"]
    for machine in fit.machines[:MOST_MACHINES]:
        entries.append(
            f"{machine.classes.title(scene.class_names)}: {_machine_summary(scene, machine.model)}"
        )
    if len(fit.machines) > MOST_MACHINES:
        entries.append(f"and {len(fit.machines) - MOST_MACHINES:,} more, which --json lists")
    rows = under_title("Machines", entries)
    if fit.support.any():
        rows.append(("Support vectors", f"{fit.support.sum():,} in at least one machine"))
    return rows


def _model(outcome: Outcome, fit: Predictor, held_out: scores.HeldOut) -> list[tuple[str, str]]:
    scene, errors = outcome.scene, scores.rows(outcome, held_out)
    if isinstance(fit, Fit):
        notes = [("Note", remark) for remark in remarks(fit, "{:.6g}".format)]
        return _kernel_machine(outcome, fit) + errors + notes
    if isinstance(fit, JointMulticlass):
        return _joint(scene, fit) + errors
    rows = _machines(scene, fit) if isinstance(fit, Multiclass) else _weights(scene, fit)
    for quantity in (QUANTITIES[key] for key in ("b", "updates", "passes")):
        if quantity.applies(scene):
            rows.append((quantity.title(scene), quantity.read(scene, outcome).text))
    return rows + errors


def _probabilities(calibration: Calibration) -> tuple[str, str]:
    if calibration.class_count > 2:
        return "Probabilities", "from a sigmoid for each machine, which --json lists"
    sigmoid = calibration.machines[0].sigmoid
    return "Probabilities", f"P(+1) = 1/(1 + exp(A·f + B)), A = {sigmoid.A:.6g}, B = {sigmoid.B:.6g}"


def lines(outcome: Outcome, held_out: scores.HeldOut) -> list[str]:
    scene, fit = outcome.scene, outcome.fit
    assert fit is not None
    has_no_margin = fit.status == "not_separable" and fit.settings.nu is not None
    status = "not separable: ν is too small to give a margin" if has_no_margin else _STATUSES[fit.status]
    rows = [
        ("Status", scene.variant.status_words.get(fit.status, status)),
        *_data(scene, fit),
        *_method(scene, fit),
    ]
    if fit.status != "not_separable":
        rows += _model(outcome, fit, held_out)
    if calibration := calibration_of(fit):
        rows.append(_probabilities(calibration))
    return [f"{name:<16} {value}" for name, value in rows]
