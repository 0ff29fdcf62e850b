"""What the plane says of the point, the pair or the place under the pointer."""

import math
from dataclasses import replace

import numpy as np

from svmviz.draw.numerals import count, number, percent, shortened
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Items
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.joint import JointMulticlass
from svmviz.engine.results.multiclass import Multiclass
from svmviz.engine.selection.calibration import machine_values
from svmviz.errors import InputError
from svmviz.figure.captions import example_status, item_text, point_name
from svmviz.figure.layers.context import Context
from svmviz.figure.outcome import Outcome, slack_symbol
from svmviz.figure.regions import is_undecided

_MOST_SCORES = 5  # classes, the best first
_MOST_PROBABILITIES = 4  # likewise
_LAYERS_OF_A_MODEL = ("boundary", "margins", "band", "shading", "support", "slack", "mistakes", "direction")


def _dual_lines(outcome: Outcome, index: int) -> list[str]:
    if outcome.machine is None or math.isnan(outcome.slack[index]):
        return [example_status(outcome, index)]
    alpha = f"α = {number(outcome.alpha[index])}, " if outcome.machine.has_support else ""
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
            f = outcome.function(place[None, : 1 if outcome.is_curve else 2].copy())[0]
    except InputError:
        return ["f has no value here"]
    if outcome.scene.is_multiclass:
        return _score_lines(outcome, f)
    return [outcome.task.place_text(outcome.scene, float(f))]


def _score_lines(outcome: Outcome, scores: Floats) -> list[str]:
    model, names = outcome.model, [shortened(name, 30) for name in outcome.scene.class_names]
    assert isinstance(model, Multiclass)
    voting, order = model.function.is_voting, np.argsort(-scores, kind="stable")
    lines = [f"Predicts class {names[order[0]]}"]
    if is_undecided(model.function, scores):
        lines.append(
            "The vote ties, so the first class wins." if voting else "No f > 0, so the largest wins."
        )
    elif voting and round(float(scores[order[0]])) == round(float(scores[order[1]])):
        lines.append("The vote ties, so the most confident class wins.")
    for label in order[np.isfinite(scores[order])][:_MOST_SCORES]:
        score = count(round(float(scores[label])), "vote") if voting else f"f = {number(scores[label], 3)}"
        lines.append(f"class {names[label]}: {score}")
    return lines


def _support_lines(outcome: Outcome, row: int) -> list[str]:
    if outcome.rows is None:
        return []
    example, machines = np.flatnonzero(outcome.rows == row), 0
    if isinstance(model := outcome.model, JointMulticlass):
        against = np.count_nonzero(model.alpha[example])
        return [f"support vector against {against} of the other classes"] if against else []
    for index, classes in enumerate(outcome.machine_classes):
        is_own = classes.includes(outcome.scene.points.labels[row])
        if is_own and isinstance((machine := outcome.machines[index]).model, Fit):
            machines += bool(np.isin(example, machine.rows[machine.model.alpha > 0]).any())
    return [f"support vector of {count(machines, 'machine')}"] if machines else []


def about_many_classes(
    outcome: Outcome, machine: Outcome | None, row: int | None, place: Floats
) -> list[str]:
    """About the point in `row` or else about the place. `machine` is the outcome of the chosen machine."""
    if row is None:
        return about_place(machine or outcome, place)
    lines = about_point(Outcome(outcome.scene), row)
    if machine:
        rows = machine.scene.points.rows(outcome.scene.points.ids[[row]])
        if not len(rows):
            return [*lines, "This machine is not trained on its class."]
        return [lines[0], *about_point(machine, int(rows[0]))[1:]]
    if outcome.model:
        lines += [*_score_lines(outcome, outcome.decision[row]), *_support_lines(outcome, row)]
    return lines


def _probability_lines(outcome: Outcome, probabilities: Floats) -> list[str]:
    """The most probable classes first. A value that would round to 0 or 1 is given as a bound."""
    lines = []
    for label in np.argsort(-probabilities, kind="stable")[:_MOST_PROBABILITIES]:
        value = probabilities[label]
        sign = "≈" if outcome.calibration_is_stale else "="
        text = "< 0.1%" if value < 0.001 else "> 99.9%" if value > 0.999 else f"{sign} {percent(value)}"
        lines.append(f"P({shortened(outcome.scene.class_names[label], 30)}) {text}")
    return lines


def about_probabilities(outcome: Outcome, item: Items | None, place: Floats) -> list[str]:
    """The probabilities of an item, given as an array of length 1, or else of a place on the canvas."""
    calibration, model, function = outcome.calibration, outcome.model, outcome.function
    if calibration is None or model is None:
        return []
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            if item is not None:
                probabilities = calibration.predict_proba(model, item)[0]
            elif function is not None:
                probabilities = calibration.probabilities(machine_values(function, place[None].copy()))[0]
            else:
                return []
    except InputError:  # a typed kernel can be undefined away from the points
        return []
    return _probability_lines(outcome, probabilities) if np.isfinite(probabilities).all() else []


def hover_lines(
    ctx: Context, outcome: Outcome, pointer: Floats, row: int | None, pair: int | None
) -> list[str]:
    """About the point in `row`, the pair, or else the place under the pointer.

    A model of which nothing is drawn is not reported either.
    """
    if not any(ctx.shows(layer) for layer in _LAYERS_OF_A_MODEL):
        outcome = replace(outcome, fit=None)
    if outcome.scene.is_multiclass:
        machine = ctx.machine.outcome if ctx.machine and outcome.fit else None
        lines = about_many_classes(outcome, machine, row, ctx.viewport.to_places(pointer))
    elif row is not None:
        lines = about_point(outcome, row)
    elif pair is not None:
        lines = about_pair(outcome, pair)
    else:
        lines = about_place(outcome, ctx.viewport.to_places(pointer))
    if ctx.shows("probability") and outcome.fit:
        point = None if row is None else ctx.scene.points.items[row : row + 1]
        lines = lines + about_probabilities(
            (ctx.machine or ctx).outcome, point, ctx.viewport.to_places(pointer)
        )
    return lines
