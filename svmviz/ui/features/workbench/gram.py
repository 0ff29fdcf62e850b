"""The dock that inspects the kernel: its Gram matrix, the eigenvalues, the verdict and the explicit map."""

import numpy as np
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import count, number
from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.polynomial import raised
from svmviz.figure.captions import point_name
from svmviz.figure.kernel_values import Comparison, Explicit, Gram, compare, gram_of
from svmviz.figure.layers.points import extent
from svmviz.live.document import Document
from svmviz.ui.chart.axis import Axis, integer_ticks
from svmviz.ui.chart.chart import Chart
from svmviz.ui.chart.plot import Plot
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.workbench.columns import Column
from svmviz.ui.features.workbench.matrix import GramChart
from svmviz.ui.host import Host
from svmviz.ui.layouts import hbox, set_layout
from svmviz.ui.paint import similarity
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.slide import layout
from svmviz.ui.slide.table import TablePart
from svmviz.ui.slide.text import Text, heading
from svmviz.ui.style import faded
from svmviz.ui.tables import TextTable
from svmviz.ui.widgets import ElidedLabel, Label, named, set_tone

PROMPT = "Select a point or a cell."
DIGITS = 8  # of K(x, z) and of φ(x)ᵀφ(z)


def _value(one: int, other: int, value: float) -> str:
    return f"K(#{one + 1}, #{other + 1}) = {number(value)}"


class EigenvalueChart(Chart):
    """It plots absolute values, since a tiny negative eigenvalue still disproves the kernel."""

    margins = (63, 8, 12, 22)
    legend_rows = 0

    def __init__(self, document: Document) -> None:
        explanation = "Sizes on a logarithmic scale. Those that are 0 within rounding are left out."
        super().__init__(document, "Eigenvalues", explanation)
        self.values: Floats = np.empty(0)
        self.setMinimumHeight(60)

    def show_values(self, values: Floats) -> None:
        self.values = values
        powers = np.log10(np.abs(values[values != 0])) if values.any() else np.zeros(1)
        name = "|eigenvalue|" if (values < 0).any() else "eigenvalue"
        y = Axis.logarithmic(np.floor(powers.min() - 0.1), np.ceil(powers.max() + 0.1), name)
        self.set_axes(Axis(0, len(values) + 1, ticks=integer_ticks).padded(0.02), y.padded(0.05))

    def draw(self, plot: Plot) -> None:
        for sign, colour in ((1, plot.theme.accent), (-1, plot.theme.warning)):
            at = np.flatnonzero(np.sign(self.values) == sign)
            radius = plot.style.scale * (3.5 if len(at) < 40 else 2.25)
            mark = Mark("circle" if sign > 0 else "triangle", radius, colour, None)
            plot.scatter(at + 1, np.abs(self.values[at]), mark)


class GramView(DockView):
    scrolls = True
    full_size = (900, 240)

    def __init__(self, host: Host) -> None:
        document = host.document
        super().__init__(document, "gram", host.canvas, Label(wrap=True))
        self._comparison: Comparison | None = None
        self.matrix = named(GramChart(document), "gram_matrix")
        self.plot = EigenvalueChart(document)
        self.tally = named(ElidedLabel(), "eigenvalues")
        self.sampling = named(ElidedLabel(tone="muted"), "sampling")
        self.reading = named(ElidedLabel(tone="heading"), "gram_reading")
        self.features = named(
            TextTable("Explicit map", "The features of the poly kernel.", 8), "explicit_map"
        )
        self.unlisted = Label(tone="muted", wrap=True)
        self.long_way, self.short_way = ElidedLabel(), ElidedLabel()
        self._explicit = Column(
            self.unlisted, self.features, self.long_way, self.short_way, grows=self.features, letters=38
        )
        self._explicit.hide()
        self.follow(gram_of)
        self._pair = self.add_job(
            lambda outcome: compare(outcome, self._chosen()), self._chosen, self._show_comparison
        )
        foot = set_layout(QWidget(), hbox((self.tally, 3), (self.work, 1), (self._pair, 1)))
        words = (self.caption, self.sampling, self.plot, foot, self.reading)
        middle = Column(*words, grows=self.plot, letters=32)
        self.arrange(hbox(self.matrix, (middle, 1), (self._explicit, 1), spacing=12))
        self.matrix.pointed_changed.connect(self._show_value)
        document.selection_changed.connect(self._pair.refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_matrix()

    def _fit_matrix(self) -> None:
        others = sum(part.minimumWidth() + 12 for part in self.findChildren(Column) if not part.isHidden())
        self.matrix.fit(self.width() - others - 24, self.height() - 6)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.document.shade_similarity = True

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.document.shade_similarity = False

    def paint_over(self, ctx: PaintContext) -> None:
        rows, found = ctx.scene.points.rows(self.document.selection), self._comparison
        unshaded = ctx.outcome.is_curve or not ctx.outcome.function or not ctx.outcome.on_plane
        if len(rows) == 1 and unshaded and found and np.array_equal(found.rows, rows):
            similarity.rings(ctx, int(rows[0]), found.values)
        if self.matrix.pointed and len(ctx.pixels):
            ends = ctx.pixels[ctx.scene.points.rows(self.matrix.ids(self.matrix.pointed))]
            ctx.segments(ends[:1], ends[-1:], ctx.style.pen(faded(ctx.theme.accent, 0.7), 2))
            ctx.marks(Mark("circle", extent(ctx) + ctx.radius, None, ctx.theme.accent, 2.5), ends)

    def _chosen(self) -> list[int]:
        selection = self.document.selection
        return list(self.document.selected_pair or (selection.tolist() if len(selection) <= 2 else ()))

    def show_reason(self, reason: str) -> None:
        super().show_reason(reason)
        if not reason:
            return
        self.matrix.show_gram(None)
        set_tone(self.caption, "")
        self.sampling.clear()
        self.tally.clear()
        self.plot.show_message("")

    def display(self, gram: Gram) -> None:
        found = gram.inspection
        self.matrix.show_gram(gram)
        self.caption.setText(found.sentence)
        set_tone(self.caption, "warning" if found.verdict == "disproved" else "")
        size = found.note or f"All {count(len(found.rows), 'training point')}."
        self.sampling.setText(f"{size} Sorted by {gram.order}.")
        signs = np.bincount(np.sign(found.eigenvalues).astype(int) + 1, minlength=3)
        kinds = zip(signs[::-1], ("positive", "zero", "negative"), strict=True)
        self.tally.setText(", ".join(f"{amount} {kind}" for amount, kind in kinds if amount))
        self.plot.show_values(found.eigenvalues)
        self._show_value()

    def _show_comparison(self, result: Comparison | str) -> None:
        self._comparison = found = None if isinstance(result, str) else result
        self._explicit.setVisible(found is not None and bool(found.explicit or found.unlisted))
        self._fit_matrix()
        self.unlisted.setText(found.unlisted if found else "")
        self.unlisted.setVisible(bool(self.unlisted.text()))
        for widget in (self.features, self.long_way, self.short_way):
            widget.setVisible(not self.unlisted.text())
        if found and found.explicit:
            self._show_explicit(found, found.explicit)
        self._show_value()

    def _show_explicit(self, found: Comparison, explicit: Explicit) -> None:
        columns, headings = [*explicit.features], [f"φ({point_name(found.scene, row)})" for row in found.rows]
        if explicit.inner is None:
            self.long_way.setText(f"φ has {count(len(explicit.names), 'feature')}.")
            self.short_way.setText("Select two points to compare both ways.")
        else:
            columns.append(explicit.features.prod(axis=0))
            headings.append("product")
            kernel = explicit.kernel
            inside = f"{number(kernel.gamma, 3)} × {number(explicit.inner)} + {number(kernel.coef0, 3)}"
            direct = number(found.values[found.rows[1]], DIGITS)
            self.long_way.setText(f"φ(x)ᵀφ(z) = {number(columns[-1].sum(), DIGITS)}, the sum of the products")
            self.short_way.setText(f"K(x, z) = {direct} = ({inside}){raised(kernel.degree)}")
        rows = zip(explicit.names, *(map(number, values.tolist()) for values in columns), strict=True)
        self.features.fill(["Feature", *headings], list(rows))

    def slide_content(self) -> layout.Part:
        eigenvalues = (
            heading("Eigenvalues"),
            self.plot.part(tallest=0.8),
            Text(self.tally.text(), centred=True),
        )
        beside: tuple[layout.Part, ...] = eigenvalues
        if (found := self._comparison) and found.explicit and found.explicit.inner is not None:
            ways = Text(f"{self.long_way.text()}\n{self.short_way.text()}", size=12)
            beside = (*eigenvalues, TablePart.of(self.features.model()), ways)
        row = layout.Row(self.matrix.part(4, tallest=0.87), layout.Column(*beside, stretch=3))
        return layout.Column(row, Text(f"{self.sampling.text()} {self.caption.text()}"))

    def _show_value(self) -> None:
        gram, cell, found = self.matrix.gram, self.matrix.pointed, self._comparison
        if gram and cell:
            column, row = gram.inspection.rows[list(cell)]
            text = _value(row, column, gram.inspection.gram[cell[::-1]])
        elif found and len(found.rows):
            text = _value(found.rows[0], found.rows[-1], found.values[found.rows[-1]])
        else:
            text = PROMPT if gram else ""
        self.reading.setText(text)
        self.repaint_overlay()
