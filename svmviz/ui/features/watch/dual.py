"""The dock of the dual: a stem for each α, the two sums that balance, and w built up from its terms."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent

from svmviz.draw.marks import point_mark
from svmviz.draw.numerals import number
from svmviz.draw.strokes import distances_to_segments
from svmviz.draw.viewport import around
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.figure.diagnostics.dots import sample
from svmviz.figure.diagnostics.dual import DualPicture, dual_picture, has_two_signs
from svmviz.live.document import Document
from svmviz.ui.chart.axis import Axis, Ticks, integer_ticks
from svmviz.ui.chart.chart import Chart
from svmviz.ui.chart.plot import DASHES, Plot
from svmviz.ui.dock_view import DockView, one_step
from svmviz.ui.features.watch.linked import LinkedChart, select
from svmviz.ui.host import Host
from svmviz.ui.parts import pixel_of
from svmviz.ui.style import faded
from svmviz.ui.widgets import named

_MOST_ARROWS = 150  # a longer chain is drawn as one line


def _counting_ticks(low: float, high: float, most: float) -> Ticks:
    return [(at, text) for at, text in integer_ticks(low, high, most) if at >= 1]


class StemChart(LinkedChart):
    def __init__(self, document: Document) -> None:
        explanation = "Each line is one α: upwards if it raises f, downwards if it lowers f."
        super().__init__(document, "Dual variables", explanation)
        self.bound: float | None = None  # C, if it is in view
        self._bound_label = ""

    def show_picture(self, picture: DualPicture) -> None:
        self.dots, model_type = picture.dots, picture.model_type
        numbers, signed = picture.dots.places.T
        largest = float(np.abs(signed).max())
        near = picture.limit and picture.limit < 5 * (largest or np.inf)  # a far C would flatten the stems
        self.bound = picture.limit if near else None
        self._bound_label = f"α = {model_type.bound_symbol}"
        top, padding = 1.14 * (self.bound or largest or 1.0), 0.6 + 0.015 * numbers[-1]
        x = Axis(1 - padding, numbers[-1] + padding, model_type.example_noun, _counting_ticks)
        self.set_axes(
            x, Axis(-top * (1 if has_two_signs(model_type) else 0.08), top, model_type.coefficient_symbol)
        )

    def draw(self, plot: Plot) -> None:
        assert self.dots is not None
        dots, style = self.dots, plot.style
        plot.add_to_legend(point_mark(style, 0, 4 * style.scale, hollow=True), "α = 0")
        plot.reference_lines(ys=[0])
        if self.bound:
            pen = style.pen(plot.theme.muted, 1, DASHES)
            plot.reference_lines(pen, ys=[-self.bound, self.bound], label=self._bound_label)
        few = len(dots.drawn) < 200
        for label, colour in enumerate(plot.theme.classes):
            xs, ys = dots.places[dots.drawn[(dots.labels[dots.drawn] == label) & ~dots.hollow[dots.drawn]]].T
            pen = style.pen(colour, 1.5) if few else style.pen(faded(colour, 0.25), 1 / style.scale)
            plot.segments(plot.to_pixels(xs, 0), plot.to_pixels(xs, ys), pen)
        self.draw_dots(plot, dots, 3.5)


class BalanceChart(Chart):
    """The negative and the positive dual coefficients, as two stacked bars."""

    of_machine = True
    margins = (5, 8, 12, 39)

    def __init__(self, document: Document) -> None:
        explanation = "The sum of the α that lower f, and of those that raise it. The two sums are equal."
        super().__init__(document, "Balance of the α", explanation)
        self.picture: DualPicture | None = None
        self.setMinimumWidth(80)
        document.selection_changed.connect(self.redraw)

    def show_picture(self, picture: DualPicture) -> None:
        self.picture = picture
        self.set_axes(Axis.categorical("−+", "sign"), Axis(0, 1.05 * max(picture.totals) or 1, ticks=None))

    def draw(self, plot: Plot) -> None:
        assert self.picture is not None
        dots, theme, pen = self.picture.dots, plot.theme, plot.style.pen(plot.theme.foreground, 1.2)
        selected = dots.selected(self.document.selection, None)
        for side, total in enumerate(self.picture.totals):
            stacked = np.flatnonzero(np.sign(dots.places[:, 1]) == 2 * side - 1)
            levels = np.r_[0, np.cumsum(np.abs(dots.places[stacked, 1]))]
            lefts, rights = plot.to_pixels(side - 0.37, levels), plot.to_pixels(side + 0.37, levels)
            plot.painter.fillRect(QRectF(QPointF(*lefts[-1]), QPointF(*rights[0])), theme.classes[side])
            for k in sample(np.flatnonzero(np.isin(stacked, selected)), 200):
                plot.painter.fillRect(QRectF(QPointF(*lefts[k + 1]), QPointF(*rights[k])), theme.accent)
            if len(stacked) < plot.rect.height() / 3:
                plot.segments(lefts[1:-1], rights[1:-1], plot.style.pen(theme.background, 1))
            plot.curve([side - 0.5, side + 0.5], total, pen)
            plot.text(
                number(total, 3), plot.to_pixels(side, plot.y.high / 2), theme.foreground, 11, boxed=True
            )
        plot.add_to_legend(pen, "Σα")


class TermChart(Chart):
    """w as the vector sum of one term for each support vector."""

    of_machine = True

    def __init__(self, document: Document) -> None:
        explanation = "Each arrow is the term of one support vector. Their sum is w. Click one to select it."
        super().__init__(document, "w from its terms", explanation)
        self.picture: DualPicture | None = None
        self.partial_sums: Floats = np.zeros((1, 2))
        self.examples: Ints = np.empty(0, np.int64)
        document.selection_changed.connect(self.redraw)

    def show_picture(self, picture: DualPicture) -> None:
        """With one column the terms are numbers, so they are set one above another."""
        chain = picture.chain
        assert chain is not None
        self.picture, self.examples, self.equal_scales = picture, chain.examples, chain.columns > 1
        self.partial_sums = np.c_[chain.joints, np.arange(len(chain.joints))][:, :2]
        left, right, bottom, top = around(self.partial_sums, 0.1)
        if self.equal_scales:
            self.set_axes(Axis(left, right, "w₁"), Axis(bottom, top, "w₂"))
        else:
            self.set_axes(Axis(left, right, "w"), Axis(bottom, top, "terms added", _counting_ticks))

    def draw(self, plot: Plot) -> None:
        assert self.picture is not None
        dots, style, pixels = self.picture.dots, plot.style, plot.viewport.to_pixels(self.partial_sums)
        plot.reference_lines(xs=[0], ys=[0] if self.equal_scales else [])
        selected = dots.selected(self.document.selection, self.document.selected_pair)
        marked = sample(np.flatnonzero(np.isin(self.examples, selected)), _MOST_ARROWS)
        plot.segments(pixels[marked], pixels[marked + 1], style.pen(faded(plot.theme.accent, 0.4), 8))
        if len(self.examples) > _MOST_ARROWS:
            kept = np.unique(np.linspace(0, len(self.examples), 600).astype(np.int64))
            plot.lines([self.partial_sums[kept]], style.pen(plot.theme.muted, 1 / style.scale))
        else:
            for label, colour in enumerate(plot.theme.classes):
                terms = np.flatnonzero(dots.labels[self.examples] == label)
                plot.arrows(pixels[terms], pixels[terms + 1], style.pen(colour, 1.2))
        tail = pixels[:1] if self.equal_scales else np.array([[pixels[0, 0], pixels[-1, 1]]])
        pen = style.pen(plot.theme.foreground, 2.4)
        plot.arrows(tail, pixels[-1:], pen)
        plot.add_to_legend(pen, f"w = Σ {self.picture.model_type.w_term}")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.picture is not None and len(self.examples):
            pixels = self.plane.to_pixels(self.partial_sums)
            distances = distances_to_segments(pixel_of(event), pixels[:-1], pixels[1:])
            near = [distances.argmin()] if distances.min() <= 6 * self.document.style.scale else []
            select(self.document, self.picture.dots, self.examples[near])


class DualView(DockView):
    of_machine = True
    reveals_answer = True

    def __init__(self, host: Host) -> None:
        super().__init__(host.document, "dual")
        self.stems = named(StemChart(host.document), "dual_stems")
        self.balance = named(BalanceChart(host.document), "dual_balance")
        self.terms = named(TermChart(host.document), "dual_terms")
        self.follow(one_step(dual_picture))
        self.arrange_plots((self.stems, 11), (self.balance, 3), (self.terms, 8))

    def display(self, picture: DualPicture) -> None:
        self.caption.setText(picture.caption)
        applying = {
            self.stems: True,
            self.balance: has_two_signs(picture.model_type),
            self.terms: picture.chain is not None,
        }
        for chart, applies in applying.items():
            chart.setVisible(applies)
            if applies:
                chart.show_picture(picture)
