"""The loss plot: the curve of each loss function, with a dot for each example."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.draw.numerals import count, number
from svmviz.engine.data.arrays import Floats
from svmviz.engine.problems.losses import LOSSES, margin_curves
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.settings import Settings
from svmviz.figure.diagnostics.dots import Dots, model_of, sample
from svmviz.figure.outcome import Outcome


@dataclass(frozen=True, eq=False)
class LossPicture:
    settings: Settings
    dots: Dots
    caption: str


def loss_name(loss: str) -> str:
    return "ε-insensitive" if loss == "epsilon" else loss.replace("_", " ")


def curves(settings: Settings, along: Floats) -> dict[str, Floats]:
    """Each loss of the task against y·f or, in regression, against the residual."""
    model_type = model_type_of(settings)
    if not model_type.has_targets:
        found = margin_curves(along) if model_type.has_labels else {}
        if model_type.loss_formula:
            found[settings.loss] = model_type.loss(model_type.slack(along, np.ones_like(along), settings))
        return found
    return {
        name: LOSSES[name].value(0 * along, along, settings.epsilon)
        for name in model_type_of(settings).losses
    }


def span(settings: Settings, along: Floats) -> tuple[float, float]:
    """A range of the horizontal axis that includes these values and the kinks of the losses."""
    if model_type_of(settings).has_targets:
        reach = 1.1 * max(float(np.abs(along).max(initial=0)), 2 * settings.epsilon) or 1.0
        return -reach, reach
    low, high = float(along.min(initial=-1.4)), float(along.max(initial=2.4))
    return low - 0.03 * (high - low), high + 0.03 * (high - low)


def loss_picture(outcome: Outcome) -> LossPicture:
    fit, points = model_of(outcome), outcome.scene.points
    settings, model_type = fit.equivalent, fit.model_type
    if outcome.model_type.has_pairs:
        rows, along = outcome.pairs, fit.examples.scores(fit.decision)
    else:
        rows = np.arange(len(points))[:, None]
        along = fit.model_type.loss_argument(outcome.decision, outcome.scene.targets)
    labels = points.labels if outcome.model_type.has_classes else np.zeros(len(rows), np.int64)
    places = np.column_stack([along, curves(settings, along)[settings.loss]])
    hollow = points.held_out[rows[:, 0]]
    dots = Dots(places, points.ids[rows], labels, hollow, sample(np.arange(len(rows))))

    noun, weights = outcome.model_type.example_noun, fit.examples.weights
    total = float(weights @ model_type.loss(fit.slack))
    formula = model_type.loss_formula or LOSSES[settings.loss].formula
    caption = f"The {loss_name(settings.loss)} loss is {formula}. "
    caption += f"Its {'sum' if (weights == 1).all() else 'weighted sum'} over {count(len(weights), noun)} "
    if math.isinf(settings.C):
        caption += f"is {number(total)}; a hard margin allows none."
    elif "C" not in model_type_of(settings).parameters:
        caption += f"is {number(total)}."
    else:
        caption += f"is {number(total)}, and C times that is {number(settings.C * total)}."
    if len(dots.drawn) < len(rows):
        caption += f" A sample of {len(dots.drawn):,} is drawn."
    return LossPicture(settings, dots, caption)
