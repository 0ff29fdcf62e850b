"""The loss plot: the curve of each loss function, with a dot for each example."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from svmviz.draw.axis import Axis
from svmviz.draw.layout import Part, Tiles
from svmviz.draw.legend import Entry
from svmviz.draw.marks import point_mark
from svmviz.draw.numerals import count, number
from svmviz.draw.plot import DASHES, Plot
from svmviz.draw.style import Stroke
from svmviz.draw.text import Message
from svmviz.engine.data.arrays import Floats
from svmviz.engine.problems.losses import LOSSES
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.settings import Settings
from svmviz.figure.model_captions import loss_name
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Steps
from svmviz.live.recomputation import one_step
from svmviz.tasks.base import task_named, task_of, variant_of
from svmviz.views.controls import Check, Control
from svmviz.views.dots import Dots, LinkedChart, require_machine, sample
from svmviz.views.optimum.sigmoid import SigmoidChart, SigmoidPicture, sigmoid_picture
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View, ViewOptions


@dataclass(frozen=True, eq=False)
class LossPicture:
    settings: Settings
    dots: Dots
    caption: str


def curves(settings: Settings, along: Floats) -> dict[str, Floats]:
    """Each loss of the task against y·f or, in regression, against the residual."""
    model_type = model_type_of(settings)
    found = task_of(model_type).loss_curves(settings, along)
    if variant_of(model_type).loss_formula:
        found[settings.loss] = model_type.loss(model_type.slack(along, np.ones_like(along), settings))
    return found


def loss_picture(outcome: Outcome) -> LossPicture:
    fit, points = require_machine(outcome), outcome.scene.points
    settings, model_type = fit.equivalent, fit.model_type
    rows, along = (
        outcome.example_rows,
        outcome.task.loss_arguments(outcome.scene, outcome.decision, outcome.pairs),
    )
    labels = outcome.scene.labels[rows[:, 0]]
    places = np.column_stack([along, curves(settings, along)[settings.loss]])
    hollow = points.held_out[rows[:, 0]]
    dots = Dots(places, points.ids[rows], labels, hollow, sample(np.arange(len(rows))))

    noun, weights = outcome.task.example_noun, fit.examples.weights
    total = float(weights @ model_type.loss(fit.slack))
    formula = variant_of(model_type).loss_formula or LOSSES[settings.loss].formula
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


_SERIES = {"0/1": 5, "hinge": 2, "epsilon": 2, "logistic": 3, "square": 4, "squared_hinge": 0, "huberised": 1}
_FORMULAS = {name: loss.formula for name, loss in LOSSES.items()} | {
    "0/1": "1 for a mistake, and otherwise 0",
    "squared_hinge": "max(0, 1 − y·f)²",
    "huberised": "−4·y·f below y·f = −1, and otherwise max(0, 1 − y·f)²",
}


def loss_axes(settings: Settings, xs: Floats) -> tuple[Axis, Axis]:
    """Axes that hold these x values and the loss at each."""
    task = task_named(settings.task)
    left, right, ends = task.loss_span(settings, xs)
    top = 1.1 * float(curves(settings, np.r_[xs, ends])[settings.loss].max())
    return Axis(left, right, task.loss_argument_name), Axis(-0.07 * top, top, "loss")


def draw_loss(plot: Plot, settings: Settings, loss: str) -> Stroke:
    """Returns its stroke, which is heavy for the loss in use."""
    kinks = (-settings.epsilon, 0, 1e-9, settings.epsilon, 1)
    xs = np.union1d(np.linspace(plot.x.low, plot.x.high, 160), np.clip(kinks, plot.x.low, plot.x.high))
    if loss == settings.loss:
        stroke = plot.style.stroke(plot.theme.foreground, 2.4)
    else:
        stroke = plot.style.stroke(
            plot.theme.series[_SERIES[loss]], 1.3, DASHES if loss in ("0/1", "huberised") else ()
        )
    plot.curve(xs, curves(settings, xs)[loss], stroke)
    return stroke


class LossChart(LinkedChart):
    name = "loss_chart"
    description = "The thick curve is the loss in use. Each dot is one point."
    settings: Settings
    others: Collection[str] = ()

    def axes(self) -> tuple[Axis, Axis]:
        if "huberised" not in self.others or "huberised" not in curves(self.settings, np.zeros(1)):
            return loss_axes(self.settings, self.dots.places[:, 0])
        x, y = loss_axes(self.settings, np.r_[self.dots.places[:, 0], -2])  # so that its straight part shows
        return x, replace(y, high=max(y.high, 8.5))

    def draw(self, plot: Plot) -> None:
        settings, style = self.settings, plot.style
        landmarks = task_named(settings.task).loss_landmarks(settings)
        plot.reference_lines(xs=list(landmarks))
        for loss in curves(settings, np.zeros(1)):
            if loss != settings.loss and loss in self.others:
                plot.add_to_legend(draw_loss(plot, settings, loss), loss_name(loss))
        in_use = draw_loss(plot, settings, settings.loss)
        plot.legend.insert(0, Entry(f"{loss_name(settings.loss)} (in use)", in_use))
        for x, name in landmarks.items():
            pixel = np.array([plot.to_pixels(x, 0)[0], plot.box.top + 9 * style.scale])
            plot.label(name, pixel, 1, plot.theme.muted)
        self.draw_dots(plot)
        if self.dots.hollow.any():
            plot.add_to_legend(point_mark(style, 0, 4.5 * style.scale, hollow=True), "test")


Curve = Literal["0/1", "hinge", "logistic", "square", "epsilon", "squared_hinge", "huberised"]
_USUAL = ("0/1", "hinge", "logistic", "square", "epsilon")


@dataclass(frozen=True)
class LossOptions(ViewOptions):
    CURVES: ClassVar = tuple(_SERIES)
    curves: tuple[Curve, ...] = ()  # the losses to draw beside the one in use; with none, the usual ones


LossResult = tuple[LossPicture, SigmoidPicture | str | None]


@register
class LossView(View[LossResult]):
    name, title, group = "loss_plot", "Losses", "optimum"
    summary = "Every point on the curve of its loss, beside the other losses"
    of_machine = True
    options = LossOptions()

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.chart, self.sigmoid_chart = LossChart(self.document), SigmoidChart(self.document)
        self._sigmoid: SigmoidPicture | str = "Fitting the sigmoid…"

    @property
    def _drawn(self) -> tuple[str, ...]:
        return self.options.curves or _USUAL

    def controls(self) -> Sequence[Control]:
        if self.work.result is None:
            return ()
        settings = self.work.result[0].settings
        return [
            Check(
                f"curve_{loss}",
                loss_name(loss),
                _FORMULAS[loss],
                loss in self._drawn,
                partial(self._draw_curve, loss, settings.loss),
            )
            for loss in curves(settings, np.zeros(1))
            if loss != settings.loss
        ]

    def _draw_curve(self, loss: str, in_use: str, is_drawn: bool) -> None:
        others = tuple(name for name in self._drawn if name != loss)
        self.set(curves=(*others, loss) if is_drawn else others or (in_use,))

    def job(self) -> Steps:
        return one_step(lambda outcome: (loss_picture(outcome), sigmoid_picture(outcome)), self.outcome)

    def take(self, result: LossResult) -> None:
        """During a drag there is no new sigmoid, and the last one stays."""
        self._sigmoid = result[1] or self._sigmoid

    def content(self, result: LossResult) -> Part:
        losses, chart = result[0], self.chart
        chart.settings, chart.dots, chart.others = losses.settings, losses.dots, self._drawn
        if not losses.settings.probability:
            return chart
        if isinstance(self._sigmoid, str):
            return Tiles(chart, Message(self._sigmoid))
        self.sigmoid_chart.picture, self.sigmoid_chart.dots = self._sigmoid, self._sigmoid.dots
        return Tiles(chart, self.sigmoid_chart)

    def caption(self, result: LossResult) -> str:
        if result[0].settings.probability and isinstance(self._sigmoid, SigmoidPicture):
            return f"{result[0].caption} {self._sigmoid.caption}"
        return result[0].caption

    def hint(self) -> str:
        return LinkedChart.HINT
