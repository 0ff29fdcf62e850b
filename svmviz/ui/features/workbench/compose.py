"""The dock that composes kernels: the rules, the Gaussian step by step, and its series closing in."""

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from svmviz.engine.arrays import Floats
from svmviz.figure import kernel_rules
from svmviz.figure.kernel_rules import ANCHOR, LINE, MOST_TERMS, STEPS, Example
from svmviz.figure.numerals import count, number
from svmviz.live.document import Document
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.workbench.columns import Column
from svmviz.ui.host import Host
from svmviz.ui.layouts import hbox, set_layout
from svmviz.ui.plot import Plot
from svmviz.ui.style import faded
from svmviz.ui.tables import TextTable
from svmviz.ui.widgets import ElidedLabel, Label, Slider, named

SERIES = {kernel_rules.truncated(terms): terms for terms in range(1, MOST_TERMS + 1)}


class Palette(TextTable):
    """Expressions that apply on a click or on Enter. The one in use is marked."""

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(name, "Click an expression to make it the kernel.")
        self._document = document
        self.examples: list[Example] = []
        self.horizontalHeader().hide()
        self.clicked.connect(self._apply)
        self.activated.connect(self._apply)

    def offer(self, examples: list[Example]) -> Example | None:
        """Gives the one that is in use."""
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


class ComposeView(DockView):
    scrolls = True

    def __init__(self, window: Host) -> None:
        document = window.document
        super().__init__(document, "compose", caption=Label(tone="muted", wrap=True))
        self._series = [kernel_rules.truncated_curve(terms) for terms in SERIES.values()]
        self._present: tuple[str, Floats | None] = ("", None)
        self._offered: object = None
        self.rules = named(Palette(document, "Rules"), "rules")
        self.steps = named(Palette(document, "Steps to the Gaussian"), "gaussian_steps")
        self.plot = Plot(document, "The kernel along a line", f"x, with z = {ANCHOR}", "K(x, z)")
        self._earlier, self.gaussian, self.series, self.present = (self.plot.plot() for _ in range(4))
        self.terms = named(
            Slider("Terms", "How many terms of the series of exp are kept.", 1, MOST_TERMS), "terms"
        )
        self.terms.show_value(3)
        self.gap = named(ElidedLabel(), "series_gap")
        self._key = Label()
        self._key.setTextFormat(Qt.TextFormat.RichText)
        self.follow(kernel_rules.present_curve)
        self._lay_out()
        self.terms.swept.connect(self._sweep)
        self.terms.sliderReleased.connect(document.end_gesture)
        document.style_changed.connect(self._draw)

    def _lay_out(self) -> None:
        sweep = set_layout(QWidget(), hbox(Label("Terms", "heading"), (self.terms, 2), (self.gap, 3)))
        rules = Column(Label("Rules that keep a kernel valid", "heading"), self.rules, grows=self.rules)
        steps = (Label("The Gaussian, step by step", "heading"), self.steps, self.caption, self.work)
        plot = Column(sweep, self.plot, self._key, grows=self.plot, letters=36)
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
            text = "Step 5 with the series cut short. More terms reach further from the origin."
        elif kind != "numbers":
            text = f"The Gaussian needs coordinates, which {kind} do not have."
        else:
            text = "Click a rule or a step to make it the kernel."
        used = rule or step
        self.caption.setText(used.explanation if used else text)
        self._draw()

    def _sweep(self, terms: float) -> None:
        if self.document.scene.points.kind == "numbers":
            self.document.configure(gesture=True, kernel=kernel_rules.truncated(int(terms)))
        self._draw()

    def display(self, present: tuple[str, Floats | None]) -> None:
        before, self._present = self._present, present
        if present[0] != before[0] or not np.array_equal(np.asarray(present[1]), np.asarray(before[1])):
            self._draw()

    def _draw(self) -> None:
        if not self.isVisible():
            return
        style, terms, gaussian = self.document.style, self.terms.value(), kernel_rules.gaussian_curve()
        theme, series = style.theme, self._series[terms - 1]
        kernel, values = self._present
        if kernel in SERIES or kernel != self.document.scene.settings.kernel:
            values = None
        earlier = np.column_stack(
            [np.reshape(self._series[: terms - 1], (-1, len(LINE))), np.full(terms - 1, np.nan)]
        )
        curves = (
            (
                self._earlier,
                np.tile([*LINE, LINE[-1]], terms - 1),
                earlier.ravel(),
                faded(theme.accent, 0.22),
                1,
                (),
            ),
            (self.gaussian, LINE, gaussian, theme.ink, 1.6, (3.0, 2.5)),
            (self.series, LINE, series, theme.accent, 2.4, ()),
            (
                self.present,
                LINE,
                LINE * np.nan if values is None else values.clip(-50, 50),
                theme.ghost,
                2,
                (),
            ),
        )
        for curve, xs, ys, colour, width, dashes in curves:
            pen = style.pen(colour, width, dashes)
            pen.setCosmetic(True)
            curve.setData(xs, ys, pen=pen, connect="finite") if np.isfinite(ys).any() else curve.setData(
                [], []
            )
        self.gaussian.setZValue(1)
        shown = np.nan_to_num(gaussian if values is None else values)
        heights = min(-0.15, max(shown.min(), -1.0)), max(1.05, min(shown.max(), 2.5))
        self.plot.setRange(xRange=(LINE[0], LINE[-1]), yRange=heights, padding=0.02)
        self.gap.setText(f"{terms}: at most {number(np.abs(series - gaussian).max(), 2)} off")
        entries = [(theme.ink, "╍ Gaussian"), (theme.accent, f"━ {count(terms, 'term')}")]
        entries += [] if values is None else [(theme.ghost, "━ kernel in use")]
        self._key.setText(
            " &nbsp; ".join(f'<span style="color:{colour}">{text}</span>' for colour, text in entries)
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._draw()
