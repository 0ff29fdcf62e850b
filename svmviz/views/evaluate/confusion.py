"""The confusion matrix, with each class's recall beside its row and its precision above its column."""

import math

import numpy as np

from svmviz.draw.axis import Axis
from svmviz.draw.box import Box
from svmviz.draw.chart import Cell, CellChart, cell_box
from svmviz.draw.frame import TICK_SIZE
from svmviz.draw.numerals import count, shortened
from svmviz.draw.painter import Painter
from svmviz.draw.plot import Plot
from svmviz.draw.style import Style
from svmviz.engine.data.arrays import Ints
from svmviz.engine.selection.metrics import class_metrics
from svmviz.live.document import Document
from svmviz.report.evaluation import Evaluation
from svmviz.report.quantity import share_text

_PRECISION_ROW = 32  # pixels at scale 1
_MOST_WITH_ZEROS = 12  # classes; with more, an empty cell is left blank


class ConfusionChart(CellChart):
    """The first class is the top row and the left column."""

    name = "confusion_chart"
    description = "A row for each true class and a column for each predicted one. Click a cell to select it."
    square, aspect, right_margin = True, 1.1, 44
    counts: Ints  # by the true class, then the predicted one
    evaluation: Evaluation
    threshold: float

    def __init__(self, document: Document) -> None:
        self.document = document
        self._clicked: Cell | None = None
        self._names: tuple[str, ...] = ()

    def show(self, evaluation: Evaluation, threshold: float) -> "ConfusionChart":
        self.evaluation, self.threshold, self.counts = evaluation, threshold, evaluation.confusion(threshold)
        if self._names != evaluation.outcome.scene.class_names:
            self._names, self.pointed, self._clicked = evaluation.outcome.scene.class_names, None, None
        return self

    def _classes(self, cell: Cell) -> tuple[int, int]:
        """The true class and the predicted one."""
        return len(self.counts) - 1 - cell[1], cell[0]

    def cell_text(self, cell: Cell) -> str:
        true, predicted = (shortened(self._names[label], 30) for label in self._classes(cell))
        points = count(self.counts[self._classes(cell)], "point")
        return f"{points} of class {true}, predicted as {predicted}."

    def axes(self) -> tuple[Axis, Axis]:
        names = [shortened(name, 24) for name in self._names]
        width = min(4 + max(Style().measure(name, TICK_SIZE)[0] for name in names), 62)
        return Axis.categorical(names, "predicted class"), Axis.categorical(names[::-1], "true class", width)

    def paint(self, painter: Painter, box: Box) -> None:
        super().paint(painter, box.inset(0, round(_PRECISION_ROW * painter.style.scale), 0, 0))

    def draw(self, plot: Plot) -> None:
        theme, totals, scale = plot.theme, self.counts.sum(axis=1), plot.style.scale
        plot.painter.rectangle(plot.box, theme.panel)
        for true, predicted in np.argwhere((self.counts > 0) | (len(totals) <= _MOST_WITH_ZEROS)).tolist():
            box, amount = cell_box(plot, (predicted, len(totals) - 1 - true)), self.counts[true, predicted]
            if amount:
                colour = theme.accent if true == predicted else theme.warning
                plot.painter.rectangle(box, colour, opacity=0.14 + 0.4 * math.sqrt(amount / totals[true]))
            for size, padding in ((24, 60), (15, 12), (11, 3), (9, 1)):
                width, height = plot.measure(f"{amount:,}", size)
                if max(width, 0.8 * height) + padding * scale <= box.width:
                    plot.text(f"{amount:,}", box.centre, theme.foreground if amount else theme.muted, size)
                    break
        for cell, colour in ((self.present, theme.accent), (self.pointed, theme.foreground)):
            if cell and not plot.style.on_page:
                plot.painter.rectangle(cell_box(plot, cell), None, plot.style.stroke(colour, 2))

    def draw_outside(self, plot: Plot) -> None:
        """The recalls and the precisions, where there is room for one of each class."""
        area, scale, muted, each = plot.box, plot.style.scale, plot.theme.muted, class_metrics(self.counts)
        side, right = area.width / len(self.counts), area.right + 5 * scale
        middles = side * (np.arange(len(self.counts)) + 0.5)
        if side >= 11 * scale:
            plot.text("recall", (right, area.top - 9 * scale), muted, TICK_SIZE, anchor=0)
            for y, share in zip(area.top + middles, each.recall, strict=True):
                plot.text(share_text(share), (right, y), muted, TICK_SIZE, anchor=0)
        if side >= 36 * scale:
            plot.text("precision", (area.centre[0], area.top - 24 * scale), muted, TICK_SIZE)
            for x, share in zip(area.left + middles, each.precision, strict=True):
                plot.text(share_text(share), (x, area.top - 9 * scale), muted, TICK_SIZE)

    def _ids(self, cell: Cell) -> Ints:
        return self.evaluation.ids_in_cell(*self._classes(cell), self.threshold)

    @property
    def present(self) -> Cell | None:
        """The cell last clicked, as long as its points are the selection."""
        selection = self.document.selection
        if self._clicked is None or not len(selection):
            return None
        return (
            self._clicked if np.array_equal(np.sort(self._ids(self._clicked)), np.sort(selection)) else None
        )

    def activate(self, cell: Cell, extend: bool) -> None:
        self._clicked = cell
        self.document.select(self._ids(cell), extend=extend)
