"""The Evaluate view: its jobs, its layout and the threshold's line on the canvas."""

from functools import partial

from svmviz.draw.numerals import number
from svmviz.engine.results.predictor import Predictor
from svmviz.errors import InputError
from svmviz.figure.evaluation import CROSS_VALIDATED, TEST, TRAINING, Evaluation, Report
from svmviz.figure.figure import level_lines
from svmviz.figure.layers.surface import label_line
from svmviz.figure.outcome import Outcome
from svmviz.live.evaluation import cross_validation_job, evaluation_job
from svmviz.live.job import Steps
from svmviz.scene.sampling import MOST_POINTS
from svmviz.ui.computation import HIDDEN, Computation, Following
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.evaluate.confusion_chart import ConfusionChart
from svmviz.ui.features.evaluate.curve_charts import PrecisionRecallChart, RocChart
from svmviz.ui.features.evaluate.holdout_form import HoldoutForm
from svmviz.ui.features.evaluate.metric_table import MetricTable
from svmviz.ui.features.evaluate.options import Options
from svmviz.ui.features.evaluate.regression_charts import ActualChart, ResidualChart
from svmviz.ui.features.evaluate.report_chart import THRESHOLD_SERIES, ReportChart
from svmviz.ui.host import Host
from svmviz.ui.layouts import hbox
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.slide.layout import Column, Part, Row
from svmviz.ui.widgets import CENTER, ElidedLabel, Label, named

_NO_TEST = "There are no test points yet. Hold some out, or add a file of them. They are never trained on."
_NO_CHARTS = "A confusion matrix and ROC curves need a true class for each point, and this task has none."


class EvaluateView(DockView):
    scrolls = True
    full_size = (900, 280)
    slide_size = (640, 460)

    def __init__(self, host: Host) -> None:
        document = host.document
        super().__init__(document, "evaluate", host.canvas, ElidedLabel(tone="muted"))
        self.report: Report | None = None
        self._evaluations: dict[str, Evaluation] = {}  # of the training and the test points
        self._validated: Evaluation | str = ""  # or why there is none
        self.options, self._holdout = Options(document), HoldoutForm(host)
        self.table, self.confusion = MetricTable(document), ConfusionChart(document)
        self.roc, self.precision_recall = RocChart(document), PrecisionRecallChart(document)
        self._groups: dict[str, tuple[ReportChart, ...]] = {
            "classes": (self.confusion, self.roc, self.precision_recall),
            "targets": (ActualChart(document), ResidualChart(document)),
        }
        self._absence = named(Label(tone="muted", wrap=True, align=CENTER), "evaluate_absence")
        self._absence.setMargin(16)
        self.work = Following(document, self._evaluation_job, self._ghosts, of_machine=True)
        self.validation = Computation(document, self._validation_inputs, self._validation_job)
        charts = [(chart, 8) for group in self._groups.values() for chart in group]
        self._row = hbox((self.table, 9), *charts, (self._absence, 24), spacing=1)
        footer = hbox((self.caption, 1), self.work, self.validation)
        self.arrange(self.options, self._holdout, (self.replaceable(self._row), 1), footer)
        for work, take in ((self.work, self._take), (self.validation, self._take_validated)):
            work.result.connect(take)
            work.failed.connect(take)
        self.validation.stale_changed.connect(self._show)
        self.options.changed.connect(self.refresh)
        self.confusion.pointed_changed.connect(self._show_caption)
        for chart in (self.roc, self.precision_recall):
            chart.threshold_dragged.connect(partial(self.options.set_threshold, gesture=True))
        document.replaced.connect(self._start_afresh)
        self._start_afresh()

    def choose(self, name: str) -> None:
        self.options.choose(name)

    def refresh(self) -> None:
        self._holdout.setVisible(self.options.chosen == TEST)
        self._holdout.refresh()
        self.validation.refresh()
        self._show()

    def display(self, result: dict[str, Evaluation]) -> None:
        self._evaluations = result
        outcome = result[TRAINING].outcome
        self.options.adapt_to(outcome)
        self._row.setStretchFactor(self.confusion, 8 if outcome.scene.class_count < 5 else 13)
        self.refresh()

    def show_reason(self, reason: str) -> None:
        self._evaluations, self.report = {}, None
        super().show_reason(HIDDEN if self.concealed else reason)
        self.repaint_overlay()

    def paint_over(self, ctx: PaintContext) -> None:
        """The threshold of one machine of many. That of a two-class scene is the canvas's own boundary."""
        if ctx.machine is None:
            return
        ctx = ctx.machine
        if self.report and self.report.threshold and ctx.shows("boundary") and not self.concealed:
            lines = level_lines(ctx.figure, self.report.threshold)
            colour = ctx.theme.series[THRESHOLD_SERIES]
            ctx.lines(lines, ctx.style.pen(colour, 2.4))
            label_line(ctx, lines, f"threshold {number(self.report.threshold)}", colour)

    def slide_content(self) -> Part:
        if self.report is None:
            raise InputError("There is no model to evaluate.")
        shown = [chart.part() for group in self._groups.values() for chart in group if not chart.isHidden()]
        parts = [self.table.part(tallest=0.6), *shown]
        return Column(*(Row(*parts[first : first + 2]) for first in range(0, len(parts), 2)))

    def _start_afresh(self) -> None:
        self._validated = ""
        self.show_reason("")
        if self.document.scene.points.held_out.any():
            self.choose(TEST)
        elif self.options.chosen == TEST:
            self.choose(TRAINING)

    def _ghosts(self) -> list[tuple[str, Predictor | None]]:
        figure = self.document.figure
        if figure.machine or "ghosts" in self.document.concealed:
            return []
        return [(title, model) for (title, _), model in zip(figure.ghosts, figure.ghost_models, strict=True)]

    def _evaluation_job(self, outcome: Outcome) -> Steps:
        return evaluation_job(outcome, self._ghosts() if outcome is self.document.outcome else [])

    def _to_validate(self) -> Outcome | None:
        """The finished outcome. Many points are cross-validated only once the user asks for it."""
        outcome = self.document.disclosed(self.document.machine_outcome)
        if self.document.solved is None or outcome.model is None:
            return None
        is_asked = self.options.chosen == CROSS_VALIDATED
        return outcome if is_asked or len(outcome.model.examples) <= MOST_POINTS else None

    def _validation_inputs(self) -> object:
        outcome = self._to_validate()
        return outcome and outcome.model, self.options.folds

    def _validation_job(self) -> Steps:
        return cross_validation_job(self._to_validate(), self.options.folds)

    def _take_validated(self, result: Evaluation | str | None) -> None:
        """While the model is being solved there is no result, and the last one stays as out of date."""
        self._validated = result or self._validated
        self._show()

    def _make_report(self) -> Report:
        evaluations, validated, options = dict(self._evaluations), self._validated, self.options
        outcome, outdated = evaluations[TRAINING].outcome, ""
        if isinstance(validated, Evaluation) and _same_task(validated.outcome, outcome):
            evaluations[CROSS_VALIDATED] = validated
            if self.validation.stale or validated.outcome.model is not outcome.model:
                outdated = CROSS_VALIDATED
        return Report(evaluations, options.chosen, options.label, options.threshold, outdated)

    def _show(self) -> None:
        for strip in (self.work, self.validation):
            strip.setFixedWidth(round(260 * self.look.scale) if strip.busy and strip.stale else 1)
        if not self._evaluations:
            return
        before, self.report = self.report, self._make_report()
        self._absence.setText(self._why_no_charts(self.report))
        self._absence.setVisible(bool(self._absence.text()))
        if self.report != before:
            self._show_charts(self.report)
            self._show_caption()
        if self.report.threshold != (before.threshold if before else 0):
            self.repaint_overlay()

    def _show_charts(self, report: Report) -> None:
        self.table.show_report(report)
        for supervision, charts in self._groups.items():
            applies = supervision == report.outcome.model_type.supervision
            for chart in charts:
                chart.setVisible(applies and report.evaluation is not None)
                if applies:
                    chart.show_report(report)

    def _why_no_charts(self, report: Report) -> str:
        if report.evaluation:
            return "" if report.outcome.model_type.supervision in self._groups else _NO_CHARTS
        if report.chosen == TEST:
            return _NO_TEST
        return (
            self._validated if isinstance(self._validated, str) and self._validated else "Cross-validating…"
        )

    def _show_caption(self) -> None:
        report, cell = self.report, self.confusion.pointed
        if not (report and report.evaluation and report.outcome.model_type.has_classes):
            self.caption.setText("")
        elif cell:
            self.caption.setText(f"{self.confusion.cell_text(cell)} Click to select them.")
        elif report.threshold and report.outcome.sides:
            self.caption.setText(
                f"This machine alone, at the threshold {number(report.threshold)}. The whole model uses 0."
            )
        elif report.has_threshold:
            self.caption.setText(
                "Click a cell to select its points. Drag along a curve to move the threshold."
            )
        else:
            self.caption.setText(
                "Click a cell to select its points. A curve is of one class against the rest."
            )


def _same_task(one: Outcome, other: Outcome) -> bool:
    return (one.model_type.supervision, one.scene.class_names) == (
        other.model_type.supervision,
        other.scene.class_names,
    )
