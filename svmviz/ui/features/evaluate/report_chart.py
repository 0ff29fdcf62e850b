"""The base of the Evaluate view's charts."""

from svmviz.figure.evaluation import CROSS_VALIDATED, TEST, TRAINING, Evaluation, Report
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.chart import Chart
from svmviz.ui.chart.plot import Plot

SHORT_NAMES = {TRAINING: TRAINING, TEST: TEST, CROSS_VALIDATED: "CV"}
SERIES = {TRAINING: 5, TEST: 1, CROSS_VALIDATED: 0}  # the index of each set's colour, as on the C path
THRESHOLD_SERIES = 4


class ReportChart(Chart):
    """It is blank while the chosen set has no evaluation, and faded while that is out of date."""

    of_machine = True
    full_size = (230, 190)
    report: Report
    evaluation: Evaluation  # of the chosen set

    def show_report(self, report: Report) -> None:
        self.report, self.stale = report, report.outdated == report.chosen
        if report.evaluation is None:
            self.show_message("")
        else:
            self.evaluation = report.evaluation
            self.set_axes(*self.axes_of(report.evaluation))

    def axes_of(self, evaluation: Evaluation) -> tuple[Axis, Axis]:
        raise NotImplementedError

    def draw_title(self, plot: Plot, title: str) -> None:
        """Above the plot, in the row of the legend."""
        plot.painter.setClipping(False)
        plot.aligned_text(
            title, plot.rect.left(), plot.rect.top() - 15 * plot.style.scale, plot.theme.foreground, 0, 12
        )
