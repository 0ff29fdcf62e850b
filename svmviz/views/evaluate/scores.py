"""The table of metrics with the charts of the task, and each chart of a classifier alone."""

from collections.abc import Iterator

from svmviz.draw.box import Box
from svmviz.draw.layout import Column, Part, Placed, Row, Tiles
from svmviz.draw.numerals import shortened
from svmviz.draw.style import Style
from svmviz.draw.table import Table, TableLine
from svmviz.draw.text import Message
from svmviz.errors import InputError
from svmviz.report import scorecard
from svmviz.report.evaluation import SETS, SHORT_NAMES, TEST, Evaluation, Report
from svmviz.report.quantity import area_text
from svmviz.views.dots import MOST_DRAWN, LinkedChart
from svmviz.views.evaluate.base import Evaluations, EvaluationView
from svmviz.views.evaluate.confusion import ConfusionChart
from svmviz.views.evaluate.curves import CurveChart, PrecisionRecallChart, RocChart
from svmviz.views.evaluate.residuals import ActualChart, ResidualChart
from svmviz.views.registry import register
from svmviz.views.view import Surroundings

_NO_CHARTS = "A confusion matrix and ROC curves need a true class for each point, and this task has none."
_CLICK_A_CELL = "Click a cell to select its points."
_DRAG_A_CURVE = "Drag along a curve to move the threshold."
_AREA_FOR_TWO, _AREA_FOR_THREE = 330_000, 420_000  # charts beside the table, in pixels at scale 1


def _classified(view: EvaluationView, report: Report) -> Evaluation:
    if not report.outcome.scene.classes:
        raise InputError(_NO_CHARTS)
    return view.evaluation_of(report)


def _positive_sentence(report: Report) -> str:
    if report.label is None:
        return "Each curve is of one class against the rest."
    name = shortened(report.outcome.scene.class_names[report.label], 30)
    return f"The positive class is {name}{'' if report.has_threshold else ', against the rest'}."


def _sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


class _Overview(Part):
    """The table and the charts. In a small box a classifier's curves are left to their own views."""

    def __init__(self, table: Table, charts: list[Part]) -> None:
        self._table, self._charts = table, charts

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        area, is_wide = box.width * box.height / style.scale**2, box.width > 1.3 * box.height
        if len(self._charts) > 2 and is_wide and area >= _AREA_FOR_TWO:
            confusion, roc, _ = self._charts
            return Row(Column(self._table, confusion), roc).place(box, style)
        if len(self._charts) > 2 and area >= _AREA_FOR_THREE:
            return Tiles(self._table, *self._charts).place(box, style)
        charts = [chart for chart in self._charts if not isinstance(chart, CurveChart)]
        if is_wide:
            return Row(self._table, *charts).place(box, style)
        return Column(self._table, Row(*charts, stretch=0.3), centred=style.on_page).place(box, style)


@register
class SummaryView(EvaluationView):
    name, title = "evaluate", "Summary"
    summary = "The error, precision, recall and more, on the training, test and cross-validated points"

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.table, self.confusion = Table("metrics"), ConfusionChart(self.document)
        self.roc = RocChart(self.slide_threshold, self.document.end_gesture)
        self.precision_recall = PrecisionRecallChart(self.slide_threshold, self.document.end_gesture)
        self._error_charts = ActualChart(self.document), ResidualChart(self.document)

    def arrange(self, report: Report) -> Part:
        self._fill_table(report)
        try:
            charts = self._charts(report)
        except InputError as error:
            charts = [Message(str(error))]
        return _Overview(self.table, charts)

    def _fill_table(self, report: Report) -> None:
        columns = scorecard(report)
        lines = [
            TableLine(
                [metric.title, *(columns[name][row].text if name in columns else "—" for name in SETS)],
                metric.explanation,
            )
            for row, metric in enumerate(columns[SETS[0]])
        ]
        self.table.fill(["", *SHORT_NAMES.values()], lines)
        self.table.marked_column = 1 + SETS.index(report.chosen)
        self.table.faded_column = 1 + SETS.index(report.outdated) if report.outdated else None

    def _charts(self, report: Report) -> list[Part]:
        if report.outcome.model_type.has_targets:
            return [
                chart.show(self.evaluation_of(report), report.chosen == TEST) for chart in self._error_charts
            ]
        evaluation = _classified(self, report)
        curves = (chart.show(report, evaluation) for chart in (self.roc, self.precision_recall))
        return [self.confusion.show(evaluation, report.threshold), *curves]

    def caption(self, result: Evaluations) -> str:
        report, about_cv = self.report_of(result), "CV stands for cross-validation."
        if report.evaluation and report.outcome.model_type.has_targets:
            is_sampled = len(self._error_charts[0].dots.places) > MOST_DRAWN
            sampled = f"A sample of {MOST_DRAWN:,} is drawn." * is_sampled
            return _sentences(f"The charts show {self.subject(report)}.", sampled, about_cv)
        if not (report.evaluation and report.outcome.scene.classes):
            return about_cv
        if self.confusion.pointed:
            return self.confusion.cell_text(self.confusion.pointed)
        is_mean = report.label is None
        positive = (
            "Precision and the rest are means over the classes." if is_mean else _positive_sentence(report)
        )
        matrix = f"The matrix counts {self.subject(report)}."
        return _sentences(matrix, positive, self.threshold_sentence(report), about_cv)

    def hint(self) -> str:
        model_type = self.outcome.model_type
        return _CLICK_A_CELL if model_type.has_classes else LinkedChart.HINT * model_type.has_targets


@register
class ConfusionView(EvaluationView):
    name, title = "confusion", "Confusion"
    summary = "The confusion matrix: how many points of each class are predicted as each class"

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.chart = ConfusionChart(self.document)

    def arrange(self, report: Report) -> Part:
        return self.chart.show(_classified(self, report), report.threshold)

    def caption(self, result: Evaluations) -> str:
        if self.chart.pointed:
            return self.chart.cell_text(self.chart.pointed)
        report = self.report_of(result)
        return _sentences(f"The confusion matrix of {self.subject(report)}.", self.threshold_sentence(report))

    def hint(self) -> str:
        return _CLICK_A_CELL


@register
class RocView(EvaluationView):
    name, title = "roc", "ROC"
    summary = "The ROC curve: the true and the false positive rate at every threshold"
    chart_type: type[CurveChart] = RocChart
    curve_name, area_sentence = "ROC curve", "AUC is the area under a curve"

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.chart = self.chart_type(self.slide_threshold, self.document.end_gesture)

    def arrange(self, report: Report) -> Part:
        return self.chart.show(report, _classified(self, report))

    def caption(self, result: Evaluations) -> str:
        report = self.report_of(result)
        area = self.chart.evaluation.area(self.chart.metric, report.label)
        if report.label is None:
            curves = f"The {self.curve_name}s of {self.subject(report)}."
            return (
                f"{curves} {_positive_sentence(report)} {self.area_sentence}; its mean is {area_text(area)}."
            )
        if self.chart.evaluation.curves_of(report.label) is None:
            return f"There is no {self.curve_name} of {self.subject(report)}: it needs both kinds of point."
        heavy = f"The heavy line is the {self.curve_name} of {self.subject(report)}."
        return f"{heavy} {_positive_sentence(report)} {self.area_sentence}."

    def hint(self) -> str:
        return "" if self.outcome.scene.is_multiclass else _DRAG_A_CURVE


@register
class PrecisionRecallView(RocView):
    name, title = "precision_recall", "Precision-recall"
    summary = "The precision and the recall at every threshold"
    chart_type = PrecisionRecallChart
    curve_name, area_sentence = (
        "precision-recall curve",
        "AP, the average precision, is the area under a curve",
    )
