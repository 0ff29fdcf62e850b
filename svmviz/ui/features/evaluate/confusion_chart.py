"""The confusion matrix, with each class's recall beside its row and its precision under its column."""

import math

import numpy as np
from PySide6.QtGui import QInputEvent

from svmviz.draw.numerals import count, number, shortened
from svmviz.engine.data.arrays import Ints
from svmviz.engine.selection.metrics import class_metrics
from svmviz.figure.evaluation import Evaluation
from svmviz.live.document import Document
from svmviz.report.quantity import share_text
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.grid import Cell, GridChart, cell_rect
from svmviz.ui.chart.plot import Plot
from svmviz.ui.features.evaluate.report_chart import SHORT_NAMES, ReportChart
from svmviz.ui.parts import extends
from svmviz.ui.style import faded

_ABOUT = "A row for each true class and a column for each predicted one. Click a cell to select its points."


def _fitted(plot: Plot, name: str, width: float) -> str:
    """The name, shortened to the width."""
    texts = (shortened(name, most) for most in range(24, 1, -1))
    return next((text for text in texts if plot.measure(text, 11)[0] <= width), name[:1])


class ConfusionChart(GridChart, ReportChart):
    """A cell is the predicted class, then minus the true class, so that the first class is the top row."""

    margins = (64, 38, 46, 22)
    counts: Ints

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Confusion matrix", _ABOUT)
        self._clicked: Cell | None = None
        self.setToolTip("")  # it would cover the cells
        self.setMinimumSize(170, 120)
        document.selection_changed.connect(self.redraw)
        self.pointed_changed.connect(self.redraw)

    def axes_of(self, evaluation: Evaluation) -> tuple[Axis, Axis]:
        self.counts = evaluation.confusion(self.report.threshold)
        size = len(self.counts)
        if self.pointed and max(self.pointed[0], -self.pointed[1]) >= size:
            self.pointed = None
        return Axis(-0.5, size - 0.5, ticks=None), Axis(0.5 - size, 0.5, ticks=None)

    def cell_text(self, cell: Cell) -> str:
        names, true, predicted = self.evaluation.outcome.scene.class_names, -cell[1], cell[0]
        points = count(self.counts[true, predicted], "point")
        return (
            f"{points} of class {shortened(names[true], 30)}, predicted as {shortened(names[predicted], 30)}."
        )

    def draw(self, plot: Plot) -> None:
        theme, totals = plot.theme, self.counts.sum(axis=1)
        plot.painter.fillRect(plot.rect, theme.panel)
        for true, predicted in np.argwhere((self.counts > 0) | (len(totals) <= 12)).tolist():
            rect, amount = cell_rect(plot, (predicted, -true)), self.counts[true, predicted]
            strength = 0.14 + 0.4 * math.sqrt(amount / totals[true]) if amount else 0.0
            plot.painter.fillRect(rect, faded(theme.accent if true == predicted else theme.warning, strength))
            for size in (15, 11, 9):
                width, height = plot.measure(f"{amount:,}", size)
                if width + size - 8 <= rect.width() and 0.8 * height + 2 * (size - 9) <= rect.height():
                    colour = theme.foreground if amount else theme.muted
                    plot.aligned_text(f"{amount:,}", rect.center().x(), rect.center().y(), colour, size=size)
                    break
        self._draw_labels(plot)
        for cell, colour in ((self.present, theme.accent), (self.pointed, theme.foreground)):
            if cell:
                plot.outline(cell_rect(plot, cell), plot.style.pen(colour, 2))

    def _draw_labels(self, plot: Plot) -> None:
        """Where classes are too many for all their names, every second or third is named."""
        area, scale, text, muted = plot.rect, plot.style.scale, plot.theme.foreground, plot.theme.muted
        names, each = self.evaluation.outcome.scene.class_names, class_metrics(self.counts)
        width, height = area.width() / len(names), area.height() / len(names)
        above, below, gap = area.top() - 9 * scale, area.bottom() + 10 * scale, 5 * scale
        for label in range(0, len(names), math.ceil(11 * scale / height)):
            y = plot.to_pixels(0, -label)[1]
            plot.aligned_text(_fitted(plot, names[label], 56 * scale), area.left() - gap, y, text, 1)
            plot.aligned_text(share_text(each.recall[label]), area.right() + gap, y, muted, 0)
        step, has_precision = math.ceil(11 * scale / width), width >= 33 * scale
        for label in range(0, len(names), step):
            x = plot.to_pixels(label, 0)[0]
            plot.aligned_text(_fitted(plot, names[label], step * width - 2), x, above, text)
            if has_precision:
                plot.aligned_text(share_text(each.precision[label]), x, below, muted)
        plot.aligned_text("true", area.left() - gap, above, muted, 1)
        plot.aligned_text("recall", area.right() + gap, above, muted, 0)
        plot.aligned_text("precision" * has_precision, area.left() - gap, below, muted, 1)
        title = f"{self.report.chosen}: predicted as"
        if self.report.threshold:
            title = f"{SHORT_NAMES[self.report.chosen]}, threshold {number(self.report.threshold, 3)}"
        plot.aligned_text(title, area.center().x(), area.top() - 27 * scale, text, size=12)

    def _ids(self, cell: Cell) -> Ints:
        return self.evaluation.ids_in_cell(-cell[1], cell[0], self.report.threshold)

    @property
    def present(self) -> Cell | None:
        """The cell last clicked, as long as its points are the selection."""
        selection = np.sort(self.document.selection)
        is_selected = (
            self._clicked and len(selection) and np.array_equal(np.sort(self._ids(self._clicked)), selection)
        )
        return self._clicked if is_selected else None

    def activate(self, cell: Cell, event: QInputEvent) -> None:
        self._clicked, ids = cell, self._ids(cell)
        self.document.select(np.union1d(ids, self.document.selection) if extends(event) else ids)
