"""The dock in which every point sits on the curve of its loss, beside the sigmoid of a calibrated model."""

from collections.abc import Collection

import numpy as np
from PySide6.QtGui import QPen

from svmviz.draw.marks import point_mark
from svmviz.engine.data.arrays import Floats
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.settings import Settings
from svmviz.figure.diagnostics.losses import LossPicture, curves, loss_name, loss_picture, span
from svmviz.figure.diagnostics.sigmoid import SigmoidPicture, sigmoid_picture
from svmviz.live.document import Document
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.plot import DASHES, Plot
from svmviz.ui.dock_view import DockView, one_step
from svmviz.ui.features.watch.linked import LinkedChart
from svmviz.ui.features.watch.sigmoid_chart import SigmoidChart
from svmviz.ui.host import Host
from svmviz.ui.widgets import named

_SERIES = {"0/1": 5, "hinge": 2, "epsilon": 2, "logistic": 3, "square": 4}  # each loss's colour


def loss_axes(settings: Settings, xs: Floats) -> tuple[Axis, Axis]:
    """Axes that hold these x values and the loss at each."""
    left, right = span(settings, xs)
    ends = [left, right] if model_type_of(settings).has_targets else [-1.4]
    top = 1.1 * float(curves(settings, np.r_[xs, ends])[settings.loss].max())
    return Axis(left, right, model_type_of(settings).loss_argument_name), Axis(-0.07 * top, top, "loss")


def draw_loss(plot: Plot, settings: Settings, loss: str) -> QPen:
    """Returns its pen, which is heavy for the loss in use."""
    kinks = (-settings.epsilon, 0, 1e-9, settings.epsilon, 1)
    xs = np.union1d(np.linspace(plot.x.low, plot.x.high, 160), np.clip(kinks, plot.x.low, plot.x.high))
    if loss == settings.loss:
        pen = plot.style.pen(plot.theme.foreground, 2.4)
    else:
        pen = plot.style.pen(plot.theme.series[_SERIES[loss]], 1.3, DASHES if loss == "0/1" else ())
    plot.curve(xs, curves(settings, xs)[loss], pen)
    return pen


class LossChart(LinkedChart):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Losses", "The thick curve is the loss in use. Each dot is one point.")
        self.settings = document.scene.settings
        self.others: Collection[str] | None = None  # the losses to draw beside the one in use; None for all

    def show_picture(self, picture: LossPicture) -> None:
        self.settings, self.dots = picture.settings, picture.dots
        self.set_axes(*loss_axes(self.settings, picture.dots.places[:, 0]))

    def draw(self, plot: Plot) -> None:
        assert self.dots is not None
        settings, style, landmarks = self.settings, plot.style, {}
        if not model_type_of(settings).has_targets:
            landmarks[0.0] = "tie" if model_type_of(settings).has_pairs else "boundary"
        if settings.loss in ("hinge", "squared_hinge") and model_type_of(settings).has_labels:
            landmarks[1.0] = "margin"
        elif settings.loss == "epsilon" and settings.epsilon:
            landmarks = {-settings.epsilon: "−ε", settings.epsilon: "ε"}
        plot.reference_lines(xs=list(landmarks))
        for loss in curves(settings, np.zeros(1)):
            if loss != settings.loss and (self.others is None or loss in self.others):
                plot.add_to_legend(draw_loss(plot, settings, loss), loss_name(loss))
        in_use = draw_loss(plot, settings, settings.loss)
        plot.legend[0].insert(0, (in_use, f"{loss_name(settings.loss)} (in use)"))
        for x, name in landmarks.items():
            pixel = np.array([plot.to_pixels(x, 0)[0], plot.rect.top() + 9 * style.scale])
            plot.label(name, pixel, 1, plot.theme.muted)
        self.draw_dots(plot, self.dots)
        if self.dots.hollow.any():
            plot.add_to_legend(point_mark(style, 0, 4.5 * style.scale, hollow=True), "test")


class LossPlot(DockView):
    of_machine = True
    reveals_answer = True

    def __init__(self, host: Host) -> None:
        super().__init__(host.document, "loss_plot")
        self.chart = named(LossChart(host.document), "loss_chart")
        self.sigmoid_chart = named(SigmoidChart(host.document), "sigmoid_chart")
        self.follow(one_step(lambda outcome: (loss_picture(outcome), sigmoid_picture(outcome))))
        self.arrange_plots(self.chart, self.sigmoid_chart)

    def show_only(self, losses: Collection[str]) -> None:
        """Leave out all other losses, but for the one in use."""
        self.chart.others = losses
        self.chart.redraw()

    def display(self, pictures: tuple[LossPicture, SigmoidPicture | str | None]) -> None:
        losses, sigmoid = pictures
        self.chart.show_picture(losses)
        self.sigmoid_chart.setVisible(losses.settings.probability)
        self.sigmoid_chart.show_result(sigmoid)
        fitted = self.sigmoid_chart.picture if losses.settings.probability else None
        self.caption.setText(f"{losses.caption} {fitted.caption}" if fitted else losses.caption)
