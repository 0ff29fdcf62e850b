"""The table of metrics, with a column for each set."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QMouseEvent

from svmviz.figure.evaluation import SETS, Report
from svmviz.live.document import Document
from svmviz.report import Reading, scorecard
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.chart import Chart
from svmviz.ui.chart.plot import Plot
from svmviz.ui.features.evaluate.report_chart import SHORT_NAMES
from svmviz.ui.parts import pixel_of
from svmviz.ui.style import faded
from svmviz.ui.widgets import tip

_ROWS = 10  # with the headings
_EDGES = (0.36, 0.59, 0.79, 1.0)  # of the columns of values, as shares of the width


class MetricTable(Chart):
    """Row k from the top is at y = −k."""

    margins = (8, 4, 6, 4)
    legend_rows = 0
    full_size = (260, 180)

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Metrics")
        self._columns: dict[str, list[Reading]] = {}
        self._metrics: list[Reading] = []
        self._chosen = self._outdated = ""
        self.setMinimumSize(245, 140)

    def plot_rect(self, rect: QRectF, scale: float) -> QRectF:
        area = super().plot_rect(rect, scale)
        area.setHeight(min(area.height(), 30 * _ROWS * scale))
        return area

    def texts(self) -> dict[str, list[str]]:
        """For each metric, its value on each of SETS."""
        return {
            metric.title: [self._columns[name][row].text if name in self._columns else "—" for name in SETS]
            for row, metric in enumerate(self._metrics)
        }

    def show_report(self, report: Report) -> None:
        self._columns, self._chosen, self._outdated = scorecard(report), report.chosen, report.outdated
        self._metrics = self._columns[SETS[0]]
        rows = (f"{title}: {', '.join(values)}." for title, values in self.texts().items())
        self.setAccessibleDescription(" ".join([f"{', '.join(SETS)}.", *rows]))
        self.set_axes(Axis(0, 1, ticks=None), Axis(0.5 - _ROWS, 0.5, ticks=None))

    def draw(self, plot: Plot) -> None:
        theme, rows, column = (
            plot.theme,
            [("", list(SHORT_NAMES.values())), *self.texts().items()],
            SETS.index(self._chosen),
        )
        (left, top), (right, bottom) = plot.to_pixels(_EDGES[column : column + 2], (0.5, 0.5 - len(rows)))
        plot.painter.fillRect(QRectF(left, top, right - left, bottom - top), faded(theme.accent, 0.1))
        plot.reference_lines(ys=[-0.5])
        for row, (title, values) in enumerate(rows):
            x, y = plot.to_pixels(0, -row)
            plot.aligned_text(title, x, y, theme.foreground, 0, 12)
            for name, edge, value in zip(SETS, _EDGES[1:], values, strict=True):
                colour = theme.rule if row and name == self._outdated else theme.foreground
                plot.aligned_text(
                    value, plot.to_pixels(edge, 0)[0] - 5, y, colour if row else theme.muted, 1, 12
                )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = -round(self.plane.to_places(pixel_of(event))[1]) - 1
        about = self._metrics[row].explanation if 0 <= row < len(self._metrics) else "CV is cross-validated."
        self.setToolTip(tip(about))
