"""Calibrated probabilities on the canvas: their contours, their shading and their value under the pointer."""

from collections.abc import Generator

import numpy as np

from svmviz.draw.numerals import percent, shortened
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Items
from svmviz.engine.results.multiclass import MulticlassFunction
from svmviz.engine.runtime.slices import spans
from svmviz.engine.selection.calibration import machine_values
from svmviz.engine.selection.sigmoid import Sigmoid
from svmviz.errors import InputError
from svmviz.figure import contours
from svmviz.figure.contours import Lines
from svmviz.figure.field import Field
from svmviz.figure.outcome import Outcome

TWO_CLASS_LEVELS = (0.5, 0.1, 0.9, 0.25, 0.75)  # of P(+1), in the order in which they get room for a label
MULTICLASS_LEVELS = (0.5, 0.9, 0.75)
_MULTICLASS_CELL = 6.0  # pixels
_MOST_VALUES = 3e7  # entries of the coupling's systems over the grid
_MOST_LISTED = 4  # classes under the pointer


def sigmoid_of(outcome: Outcome) -> Sigmoid | None:
    """The sigmoid of a calibrated model of two classes."""
    calibration = outcome.calibration
    return calibration.machines[0].sigmoid if calibration and calibration.class_count == 2 else None


def decision_levels(sigmoid: Sigmoid) -> dict[float, float]:
    """The value of f at each probability that has a contour."""
    return {level: sigmoid.decision_at(level) for level in TWO_CLASS_LEVELS} if sigmoid.A else {}


def contour_label(outcome: Outcome, level: float) -> str:
    return "≈" * outcome.calibration_is_stale + percent(level)


def multiclass_contours(
    outcome: Outcome, viewport: Viewport
) -> Generator[None, None, list[tuple[float, Lines]]]:
    """Contours of each class's probability. No level is below ½, so those of two classes never cross."""
    function, calibration = outcome.function, outcome.calibration
    if calibration is None or not isinstance(function, MulticlassFunction):
        return []
    each = calibration.class_count**2
    xs, ys = viewport.nodes(
        max(_MULTICLASS_CELL, np.sqrt(viewport.width * viewport.height * each / _MOST_VALUES))
    )
    probabilities = np.empty((len(ys), len(xs), calibration.class_count))
    for rows in spans(len(ys), len(xs) * (50.0 * each + len(outcome.places))):
        with np.errstate(over="ignore", invalid="ignore"):
            values = np.nan_to_num(function.machine_functions.grid(xs, ys[rows]))
            found = calibration.probabilities(values.reshape(len(values), -1))
        probabilities[rows] = found.reshape(-1, *probabilities.shape[1:])
        yield
    traced: list[tuple[float, Lines]] = []
    for of_class in np.moveaxis(probabilities, -1, 0):
        lines = contours.traced(Field(xs, ys, of_class), MULTICLASS_LEVELS)
        traced += zip(MULTICLASS_LEVELS, lines, strict=True)
        yield
    return traced


def _lines(outcome: Outcome, probabilities: Floats) -> list[str]:
    """The most probable classes first. A value that would round to 0 or 1 is given as a bound."""
    lines = []
    for label in np.argsort(-probabilities, kind="stable")[:_MOST_LISTED]:
        value = probabilities[label]
        sign = "≈" if outcome.calibration_is_stale else "="
        text = "< 0.1%" if value < 0.001 else "> 99.9%" if value > 0.999 else f"{sign} {percent(value)}"
        lines.append(f"P({shortened(outcome.scene.class_names[label], 30)}) {text}")
    return lines


def hover_lines(outcome: Outcome, item: Items | None, place: Floats) -> list[str]:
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
    return _lines(outcome, probabilities) if np.isfinite(probabilities).all() else []
