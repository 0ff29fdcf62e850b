"""The dock in which every point sits on the curve of its loss."""

import numpy as np
from PySide6.QtGui import QPen

from svmviz.engine.arrays import Floats
from svmviz.engine.settings import Settings
from svmviz.figure.diagnostics.losses import LossPicture, curves, loss_name, loss_picture, span
from svmviz.live.document import Document
from svmviz.scene.scene import View
from svmviz.ui.dock_view import DockView, one_step
from svmviz.ui.features.watch.chart import DASHES, Entry, rules
from svmviz.ui.features.watch.linked import LinkedChart
from svmviz.ui.host import Host
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.marks import point_mark
from svmviz.ui.style import Style
from svmviz.ui.widgets import named

_SERIES = {"0/1": 5, "hinge": 2, "epsilon": 2, "logistic": 3, "square": 4}


def loss_pen(style: Style, loss: str, used: bool) -> QPen:
    if used:
        return style.pen(style.theme.ink, 2.4)
    return style.pen(style.theme.series[_SERIES[loss]], 1.3, DASHES if loss == "0/1" else ())


def loss_view(settings: Settings, along: Floats) -> View:
    """Holds these places, and the curve in use as far as they go."""
    left, right = span(settings, along)
    bends = [left, right] if settings.model_type.has_targets else [-1.4]
    top = 1.1 * float(curves(settings, np.r_[along, bends])[settings.loss].max())
    return left, right, -0.07 * top, top


def draw_loss(page: PaintContext, settings: Settings, loss: str) -> None:
    left, right = page.viewport.view[:2]
    bends = (-settings.epsilon, 0, 1e-9, settings.epsilon, 1)
    along = np.union1d(np.linspace(left, right, 160), np.clip(bends, left, right))
    pen = loss_pen(page.style, loss, loss == settings.loss)
    page.lines([np.column_stack([along, curves(settings, along)[loss]])], pen)


class LossChart(LinkedChart):
    def __init__(self, document: Document) -> None:
        super().__init__(
            document, "Losses", "The heavy curve is the loss in use, and each dot lies on it.", 1
        )
        self.settings = document.scene.settings

    def show_picture(self, picture: LossPicture) -> None:
        self.settings, self.dots = picture.settings, picture.dots
        self.view = loss_view(self.settings, picture.dots.places[:, 0])
        self.name_axes(bottom=self.settings.model_type.loss_argument_name, left="loss")
        self.redraw()

    def _losses(self) -> list[str]:
        """The one in use comes first."""
        return sorted(curves(self.settings, np.zeros(1)), key=lambda loss: loss != self.settings.loss)

    def entries(self) -> list[list[Entry]]:
        style, row = self.document.style, list[Entry]()
        for loss in self._losses():
            used = loss == self.settings.loss
            row.append((loss_pen(style, loss, used), loss_name(loss) + " (in use)" * used))
        if self.dots is not None and self.dots.hollow.any():
            row.append((point_mark(style, 0, 4.5 * style.scale, hollow=True), "test"))
        return [row]

    def draw(self, page: PaintContext) -> None:
        assert self.dots is not None
        settings, spots = self.settings, {}
        if not settings.model_type.has_targets:
            spots[0.0] = "tie" if settings.model_type.has_pairs else "boundary"
        if settings.loss == "hinge":
            spots[1.0] = "margin"
        elif settings.loss == "epsilon" and settings.epsilon:
            spots = {-settings.epsilon: "−ε", settings.epsilon: "ε"}
        rules(page, page.style.pen(page.theme.rule, 1), xs=list(spots))
        for loss in reversed(self._losses()):
            draw_loss(page, settings, loss)
        for x, name in spots.items():
            spot = np.array([page.viewport.to_pixels((x, 0))[0], page.rect.top() + 9 * page.style.scale])
            page.label(name, spot, 1, page.theme.muted)
        self.draw_dots(page, self.dots)


class LossPlot(DockView):
    reveals_answer = True

    def __init__(self, window: Host) -> None:
        super().__init__(window.document, "loss_plot")
        self.chart = named(LossChart(window.document), "loss_chart")
        self.follow(one_step(loss_picture))
        self.arrange_plots(self.chart)

    def display(self, picture: LossPicture) -> None:
        self.chart.show_picture(picture)
        self.caption.setText(picture.caption)
