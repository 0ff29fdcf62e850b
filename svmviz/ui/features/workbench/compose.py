"""The dock that composes kernels: the closure rules, and the Gaussian built from its Taylor series."""

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QHeaderView, QWidget

from svmviz.draw.numerals import count, number
from svmviz.engine.data.arrays import Floats
from svmviz.figure import kernel_rules
from svmviz.figure.kernel_rules import ANCHOR, LINE, MOST_TERMS, STEPS, Example
from svmviz.live.document import Document
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.chart import Chart
from svmviz.ui.chart.plot import Plot
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.workbench.columns import Column
from svmviz.ui.host import Host
from svmviz.ui.layouts import hbox, set_layout
from svmviz.ui.slide import layout
from svmviz.ui.slide.table import TablePart
from svmviz.ui.slide.text import heading
from svmviz.ui.style import faded
from svmviz.ui.tables import TextTable
from svmviz.ui.widgets import ElidedLabel, Label, Slider, named

_RULES, _STEPS = "Rules that keep a kernel valid", "The Gaussian, step by step"
SERIES = {kernel_rules.truncated(terms): terms for terms in range(1, MOST_TERMS + 1)}


class ExpressionTable(TextTable):
    """Expressions that apply on a click or on Enter. The one in use is marked."""

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(name, "Click an expression to make it the kernel.")
        self._document = document
        self.examples: list[Example] = []
        self.horizontalHeader().hide()
        self.setWordWrap(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().sectionResized.connect(self.resizeRowsToContents)
        self.clicked.connect(self._apply)
        self.activated.connect(self._apply)

    def offer(self, examples: list[Example]) -> Example | None:
        """List the examples, and return the one that is in use."""
        self.examples, kernel = examples, self._document.scene.settings.kernel
        self.fill(("", ""), [(e.title, e.expression, f"{e.expression}. {e.explanation}") for e in examples])
        for row, example in enumerate(examples):
            if example.expression == kernel:
                self.selectRow(row)
                return example
        self.clearSelection()
        return None

    def _apply(self, index: QModelIndex) -> None:
        if not self._document.configure(kernel=self.examples[index.row()].expression):
            self.offer(self.examples)


class SeriesChart(Chart):
    """K(x, z) along a line: the Gaussian, the partial sums of its series, and the kernel in use."""

    margins = (63, 5, 12, 39)
    full_size = (320, 160)

    def __init__(self, document: Document) -> None:
        super().__init__(document, "The kernel along a line")
        self.gaussian = kernel_rules.gaussian_curve()
        self.partial_sums = [kernel_rules.truncated_curve(terms) for terms in SERIES.values()]
        self.terms = 1
        self.in_use: Floats | None = None

    def show_curves(self, terms: int, in_use: Floats | None) -> None:
        self.terms, self.in_use = terms, in_use
        shown = np.nan_to_num(self.gaussian if in_use is None else in_use)
        y = Axis(np.clip(shown.min(), -1.0, -0.15), np.clip(shown.max(), 1.05, 2.5), "K(x, z)")
        self.set_axes(Axis(LINE[0], LINE[-1], f"x, with z = {ANCHOR}").padded(0.02), y.padded(0.02))

    def draw(self, plot: Plot) -> None:
        pen, theme = plot.style.pen, plot.theme
        for earlier in self.partial_sums[: self.terms - 1]:
            plot.curve(LINE, earlier, pen(faded(theme.accent, 0.22), 1))
        plot.curve(LINE, self.partial_sums[self.terms - 1], pen(theme.accent, 2.4), count(self.terms, "term"))
        if self.in_use is not None:
            plot.curve(LINE, self.in_use.clip(-50, 50), pen(theme.ghost, 2), "kernel in use")
        plot.curve(LINE, self.gaussian, pen(theme.foreground, 1.6, (3, 2.5)), "Gaussian")


class ComposeView(DockView):
    scrolls = True
    full_size = (900, 240)
    slide_size = (860, 480)

    def __init__(self, host: Host) -> None:
        document = host.document
        super().__init__(document, "compose", caption=Label(tone="muted", wrap=True))
        self._curve: tuple[str, Floats | None] = ("", None)
        self._offered: object = None
        self.rules = named(ExpressionTable(document, "Rules"), "rules")
        self.steps = named(ExpressionTable(document, "Steps to the Gaussian"), "gaussian_steps")
        self.plot = SeriesChart(document)
        self.terms = named(
            Slider("Terms", "How many terms of the series of exp are kept.", 1, MOST_TERMS), "terms"
        )
        self.terms.show_value(3)
        self.gap = named(ElidedLabel(), "series_gap")
        self.follow(kernel_rules.present_curve)
        self._lay_out()
        self.terms.swept.connect(self._sweep)
        self.terms.sliderReleased.connect(document.end_gesture)

    def _lay_out(self) -> None:
        sweep = set_layout(QWidget(), hbox(Label("Terms", "heading"), (self.terms, 2), (self.gap, 3)))
        rules = Column(Label(_RULES, "heading"), self.rules, grows=self.rules)
        steps = (Label(_STEPS, "heading"), self.steps, self.caption, self.work)
        plot = Column(sweep, self.plot, grows=self.plot, letters=36)
        self.arrange(hbox((rules, 9), (Column(*steps, grows=self.steps), 9), (plot, 11), spacing=12))

    def refresh(self) -> None:
        scene = self.document.scene
        kernel, kind = scene.settings.kernel, scene.points.kind
        if (kernel, kind) == self._offered:
            return
        self._offered = kernel, kind
        rule, step = self.rules.offer(kernel_rules.rules(kind)), self.steps.offer(STEPS)
        self.steps.setEnabled(kind == "numbers")
        if kernel in SERIES:
            self.terms.show_value(SERIES[kernel])
            text = "Step 5 with only the first terms. More terms match the Gaussian further from 0."
        elif kind != "numbers":
            text = f"The Gaussian needs coordinates, which {kind} do not have."
        else:
            text = "Click a rule or a step to make it the kernel."
        used = rule or step
        self.caption.setText(used.explanation if used else text)
        self._draw()

    def slide_content(self) -> layout.Part:
        tables = layout.Row(TablePart.of(self.rules.model()), TablePart.of(self.steps.model(), 1.2))
        return layout.Column(layout.Row(heading(_RULES), heading(_STEPS)), tables, self.plot.part())

    def _sweep(self, terms: float) -> None:
        if self.document.scene.points.kind == "numbers":
            self.document.configure(gesture=True, kernel=kernel_rules.truncated(int(terms)))
        self._draw()

    def display(self, curve: tuple[str, Floats | None]) -> None:
        before, self._curve = self._curve, curve
        if curve[0] != before[0] or not np.array_equal(np.asarray(curve[1]), np.asarray(before[1])):
            self._draw()

    def _draw(self) -> None:
        terms, (kernel, values) = self.terms.value(), self._curve
        shown = kernel not in SERIES and kernel == self.document.scene.settings.kernel
        self.plot.show_curves(terms, values if shown else None)
        gap = np.abs(self.plot.partial_sums[terms - 1] - self.plot.gaussian).max()
        self.gap.setText(f"{terms}: largest error {number(gap, 2)}")
