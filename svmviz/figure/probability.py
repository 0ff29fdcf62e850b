"""Calibrated probabilities on the canvas: their contours, and the labels of those."""

from collections.abc import Generator

import numpy as np

from svmviz.draw.numerals import percent
from svmviz.draw.viewport import Viewport
from svmviz.engine.results.multiclass import MulticlassFunction
from svmviz.engine.runtime.slices import spans
from svmviz.engine.selection.sigmoid import Sigmoid
from svmviz.figure import contours
from svmviz.figure.contours import Lines
from svmviz.figure.field import Field
from svmviz.figure.outcome import Outcome

TWO_CLASS_LEVELS = (0.5, 0.1, 0.9, 0.25, 0.75)  # of P(+1), in the order in which they get room for a label
MULTICLASS_LEVELS = (0.5, 0.9, 0.75)
_MULTICLASS_CELL = 6.0  # pixels
_MOST_VALUES = 3e7  # entries of the coupling's systems over the grid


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
