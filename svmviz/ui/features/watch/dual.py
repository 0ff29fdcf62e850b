"""The dock of the dual: a stem for each α, the two sums that balance, and w built up from its terms."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QMouseEvent

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.polynomial import subscript
from svmviz.figure.diagnostics.dots import sample
from svmviz.figure.diagnostics.dual import DualPicture, dual_picture
from svmviz.figure.numerals import number
from svmviz.figure.strokes import distances_to_segments
from svmviz.figure.viewport import around, ticks
from svmviz.live.document import Document
from svmviz.ui.dock_view import DockView, one_step
from svmviz.ui.features.watch.chart import DASHES, Chart, Entry, Ticks, rules, short_ticks
from svmviz.ui.features.watch.linked import LinkedChart, select
from svmviz.ui.host import Host
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.marks import point_mark
from svmviz.ui.parts import pixel_of
from svmviz.ui.style import faded
from svmviz.ui.widgets import named

_MOST_ARROWS = 150  # a longer chain is drawn as one line


def _whole_ticks(low: float, high: float, most: float) -> Ticks:
    return [(at, f"{at:,.0f}") for at, _ in ticks(low, high, most) if at >= 1 and at == round(at)]


class Stems(LinkedChart):
    def __init__(self, document: Document) -> None:
        explanation = "Each stem is an α with the sign of its pull on f. A hollow dot has α = 0."
        super().__init__(document, "Dual variables", explanation, 1)
        self.tickers["bottom"] = _whole_ticks
        self.picture: DualPicture | None = None

    def show_picture(self, picture: DualPicture) -> None:
        self.picture, self.dots = picture, picture.dots
        numbers, signed = picture.dots.places.T
        top = float(np.abs(signed).max())
        if picture.limit and picture.limit < 5 * (top or np.inf):  # a far C would flatten the stems
            top = picture.limit
        top, air = 1.14 * (top or 1.0), 0.6 + 0.015 * numbers[-1]
        self.view = (1 - air, numbers[-1] + air, -top * (0.08 if picture.model_type.has_pairs else 1), top)
        self.name_axes(bottom=picture.model_type.example_noun, left=picture.model_type.coefficient_symbol)
        self.redraw()

    def entries(self) -> list[list[Entry]]:
        style = self.document.style
        row: list[Entry] = [(point_mark(style, 0, 4 * style.scale, hollow=True), "α = 0")]
        if self.picture and self.picture.limit and self.view and self.picture.limit < self.view[3]:
            row.append((style.pen(style.theme.muted, 1, DASHES), "α = C"))
        return [row]

    def draw(self, page: PaintContext) -> None:
        assert self.picture is not None
        dots, limit, style = self.picture.dots, self.picture.limit, page.style
        rules(page, style.pen(page.theme.rule, 1), ys=[0])
        rules(page, style.pen(page.theme.muted, 1, DASHES), ys=[-limit, limit] if limit else [])
        few = len(dots.drawn) < 200
        for label, colour in enumerate(page.theme.classes):
            tips = dots.places[dots.drawn[(dots.labels[dots.drawn] == label) & ~dots.hollow[dots.drawn]]]
            ends = (page.viewport.to_pixels(places) for places in (tips * (1, 0), tips))
            pen = style.pen(colour, 1.5) if few else style.pen(faded(colour, 0.25), 1 / style.scale)
            page.segments(next(ends), next(ends), pen)
        self.draw_dots(page, dots, 3.5)


class Balance(Chart):
    def __init__(self, document: Document) -> None:
        explanation = "The α that pull f down and those that pull it up, stacked. The dual keeps them level."
        super().__init__(document, "Balance of the α", explanation, 1)
        self.picture: DualPicture | None = None
        self.tickers["bottom"] = lambda *_: [(0.0, "−"), (1.0, "+")]
        self.name_axes(bottom="pull on f")
        self.plotItem.hideAxis("left")
        self.setMinimumWidth(80)
        document.selection_changed.connect(self.viewport().update)

    def show_picture(self, picture: DualPicture) -> None:
        self.picture, self.view = picture, (-0.6, 1.6, 0.0, 1.05 * max(picture.totals) or 1.0)
        self.redraw()

    def entries(self) -> list[list[Entry]]:
        return [[(self.document.style.pen(self.document.style.theme.ink, 1.2), "Σα")]]

    def draw(self, page: PaintContext) -> None:
        assert self.picture is not None
        dots, to_pixels = self.picture.dots, page.viewport.to_pixels
        selected = dots.selected(self.document.selection, None)
        for side, total in enumerate(self.picture.totals):
            mine = np.flatnonzero(np.sign(dots.places[:, 1]) == 2 * side - 1)
            levels = np.r_[0, np.cumsum(np.abs(dots.places[mine, 1]))]
            lefts, rights = (
                to_pixels(np.column_stack([side + edge + 0 * levels, levels])) for edge in (-0.4, 0.4)
            )
            blocks = [(0, len(mine), page.theme.classes[side])]
            blocks += [
                (k, k + 1, page.theme.accent) for k in sample(np.flatnonzero(np.isin(mine, selected)), 200)
            ]
            for low, high, colour in blocks:
                page.painter.fillRect(QRectF(QPointF(*lefts[high]), QPointF(*rights[low])), QColor(colour))
            if len(mine) < page.rect.height() / 3:
                page.segments(lefts[1:-1], rights[1:-1], page.style.pen(page.theme.paper, 1))
            page.lines(
                [np.array([(side - 0.5, total), (side + 0.5, total)])], page.style.pen(page.theme.ink, 1.2)
            )
            middle = to_pixels((side, page.viewport.view[3] / 2))
            page.text(number(total, 3), middle, page.theme.ink, 11, plate=True)


class Terms(Chart):
    def __init__(self, document: Document) -> None:
        explanation = (
            "Each support vector's term, head to tail: together they make w. Click one to select it."
        )
        super().__init__(document, "w from its terms", explanation, 1)
        self.picture: DualPicture | None = None
        self.joints: Floats = np.zeros((1, 2))
        self.examples: Ints = np.empty(0, np.int64)
        document.selection_changed.connect(self.viewport().update)

    def show_picture(self, picture: DualPicture) -> None:
        """With one column the terms are numbers, so they are set one above another."""
        chain = picture.chain
        assert chain is not None
        self.picture, self.examples, self.equal = picture, chain.examples, chain.columns > 1
        self.joints = chain.joints if self.equal else np.c_[chain.joints, np.arange(len(chain.joints))]
        self.view = around(self.joints, 0.1)
        self.tickers["left"] = short_ticks if self.equal else _whole_ticks
        bottom, left = (f"w{subscript(k)}" for k in (1, 2)) if self.equal else ("w", "terms added")
        self.name_axes(bottom=bottom, left=left)
        self.redraw()

    def entries(self) -> list[list[Entry]]:
        style, term = self.document.style, self.picture.model_type.w_term if self.picture else ""
        return [[(style.pen(style.theme.ink, 2.4), f"w = Σ {term}")]]

    def draw(self, page: PaintContext) -> None:
        assert self.picture is not None
        dots, style, pixels = self.picture.dots, page.style, page.viewport.to_pixels(self.joints)
        rules(page, style.pen(page.theme.rule, 1), xs=[0], ys=[0] if self.equal else [])
        selected = dots.selected(self.document.selection, self.document.selected_pair)
        lit = sample(np.flatnonzero(np.isin(self.examples, selected)), _MOST_ARROWS)
        page.segments(pixels[lit], pixels[lit + 1], style.pen(faded(page.theme.accent, 0.4), 8))
        if len(self.examples) > _MOST_ARROWS:
            kept = np.linspace(0, len(self.examples), 600).astype(np.int64)
            page.lines([self.joints[np.unique(kept)]], style.pen(page.theme.muted, 1 / style.scale))
        else:
            for label, colour in enumerate(page.theme.classes):
                mine = np.flatnonzero(dots.labels[self.examples] == label)
                page.arrows(pixels[mine], pixels[mine + 1], style.pen(colour, 1.2))
        tail = pixels[:1] if self.equal else np.array([[pixels[0, 0], pixels[-1, 1]]])
        page.arrows(tail, pixels[-1:], style.pen(page.theme.ink, 2.4))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.picture is not None and len(self.examples):
            pixels = self.plane.to_pixels(self.joints)
            distances = distances_to_segments(pixel_of(event), pixels[:-1], pixels[1:])
            near = [distances.argmin()] if distances.min() <= 6 * self.document.style.scale else []
            select(self.document, self.picture.dots, self.examples[near])


class DualView(DockView):
    reveals_answer = True

    def __init__(self, window: Host) -> None:
        super().__init__(window.document, "dual")
        self.stems = named(Stems(window.document), "dual_stems")
        self.balance = named(Balance(window.document), "dual_balance")
        self.terms = named(Terms(window.document), "dual_terms")
        self.follow(one_step(dual_picture))
        self.arrange_plots((self.stems, 11), (self.balance, 3), (self.terms, 8))

    def display(self, picture: DualPicture) -> None:
        self.caption.setText(picture.caption)
        applying = {
            self.stems: True,
            self.balance: not picture.model_type.has_pairs,
            self.terms: picture.chain is not None,
        }
        for chart, applies in applying.items():
            chart.setVisible(applies)
            if applies:
                chart.show_picture(picture)
