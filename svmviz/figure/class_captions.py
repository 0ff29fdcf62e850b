"""What hovering says with three or more classes: the votes or the scores, or a chosen machine's numbers."""

import numpy as np

from svmviz.draw.numerals import count, number, shortened
from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.joint import JointMulticlass
from svmviz.engine.results.multiclass import Multiclass
from svmviz.errors import InputError
from svmviz.figure import captions
from svmviz.figure.outcome import Outcome
from svmviz.figure.regions import is_undecided

MAX_LISTED = 5  # classes, the best first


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
    for label in order[np.isfinite(scores[order])][:MAX_LISTED]:
        score = count(round(float(scores[label])), "vote") if voting else f"f = {number(scores[label], 3)}"
        lines.append(f"class {names[label]}: {score}")
    return lines


def _about_place(outcome: Outcome, place: Floats) -> list[str]:
    if outcome.function is None:
        return []
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            scores = outcome.function(place[None].copy())[0]
    except InputError:
        return ["f has no value here"]
    return _score_lines(outcome, scores)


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


def hover_lines(outcome: Outcome, machine: Outcome | None, row: int | None, place: Floats) -> list[str]:
    """About the point in `row` or else about the place. `machine` is the outcome of the chosen machine."""
    if row is None:
        return captions.about_place(machine, place) if machine else _about_place(outcome, place)
    lines = captions.about_point(Outcome(outcome.scene), row)
    if machine:
        rows = machine.scene.points.rows(outcome.scene.points.ids[[row]])
        if not len(rows):
            return [*lines, "This machine is not trained on its class."]
        return [lines[0], *captions.about_point(machine, int(rows[0]))[1:]]
    if outcome.model:
        lines += [*_score_lines(outcome, outcome.decision[row]), *_support_lines(outcome, row)]
    return lines
