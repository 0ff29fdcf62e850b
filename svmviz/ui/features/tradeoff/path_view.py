"""The C path dock: the chart, a legend with each curve's value at the present C, and a summary."""

import math
from collections.abc import Collection
from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QCheckBox, QGridLayout

from svmviz.draw.numerals import count, number, percent
from svmviz.engine.problems.model_type import ModelType
from svmviz.engine.selection.sweep import WIDE_GAP, model_values
from svmviz.figure.outcome import Outcome
from svmviz.live.tradeoff import PATH_CS, TOO_FEW, Study, path_job, problem_without
from svmviz.report import Scores, held_out_scores
from svmviz.report.quantity import error_text
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.tradeoff.footer import Footer
from svmviz.ui.features.tradeoff.path_chart import HIGH, PathChart, best_c, curve, nearest, power_of
from svmviz.ui.features.tradeoff.series import Series, series_of
from svmviz.ui.features.tradeoff.sweep import Sweep
from svmviz.ui.host import Host
from svmviz.ui.parts import button, sentence
from svmviz.ui.slide.layout import Column, Part, Row
from svmviz.ui.slide.table import TablePart
from svmviz.ui.slide.text import Text
from svmviz.ui.widgets import RIGHT, ElidedLabel, describe, named


def _values_of(outcome: Outcome) -> dict[str, float]:
    """The curves' values at exactly this model's C, except for cross-validation."""
    if outcome.model is None:
        return {}
    test, values = held_out_scores(outcome), model_values(outcome.model)
    values |= {"support": values.get("support_vectors", math.nan), "training_error": outcome.model.error}
    return {**values, "test_error": Scores(test.evaluation).error if test else math.nan}


def _text(series: Series, values: dict[str, float], model_type: ModelType) -> str:
    value = values.get(series.key, math.nan)
    if series.absent or math.isnan(value):
        return "—"
    if series.key == "cv_error":
        spread = error_text(values["cv_spread"], model_type).removesuffix("%")
        return f"{error_text(value, model_type)} ± {spread}"
    if series.key == "loss_term" and value < 1e-4 * values["penalty_term"]:
        return "≈ 0" if value else "0"
    if series.scale == "error":
        return error_text(value, model_type)
    return f"{value:,.0f}" if series.scale == "support" else number(value)


def _summary(study: Study, validates: bool) -> str:
    path, model_type, parts = study.sweep, study.scene.model_type, [study.note, study.sweep.note]
    if path.plateau:
        text = path.plateau.sentence
        if model_type.has_targets:
            text = text.replace("the hard margin is reached", "the tube holds every point")
        parts.append(text)
    if unsolved := int(np.nansum(path.mean("unsolved"))):
        parts.append(
            f"At {count(unsolved, 'value')} of C the solver stopped with a gap above "
            f"{percent(WIDE_GAP)}, so the curves may be off."
        )
    if validates and not path.plan.folds:
        parts.append(TOO_FEW)
    elif validates and path.progress == 1 and (best := best_c(path)) is not None:
        lowest, ties = path.scores[nearest(best)], len(path.ties)
        where = (
            f"C = {number(best)}"
            + f", the {'middle' if ties > 2 else 'smaller'} of {ties} equal values" * (ties > 1)
        )
        parts.append(
            f"Lowest cross-validated {model_type.error_name}: {error_text(lowest, model_type)}, at {where}."
        )
    return " ".join(filter(None, parts))


class PathView(DockView):
    reveals_answer = scrolls = True
    refresh_ms = 30
    font_size = 12
    full_size = (720, 240)
    slide_size = (820, 400)

    def __init__(self, host: Host) -> None:
        document = host.document
        super().__init__(document, "c_path", caption=sentence())
        self.run(lambda: path_job(document.scene), lambda: problem_without(document.scene, "C"))
        self.chart = named(PathChart(document, self.work), "c_path_chart")
        self.sweep = Sweep(document, self)
        tip = "Raise C slowly from small to large. Undo restores it."
        self._play = button("c_path_play", "Play", tip, self._toggle_sweep)
        tip = "The C with the lowest cross-validated error; of several, the middle one."
        self._best = button("c_path_best", "Go to best C", tip, self._go_to_best)
        self._footer = Footer(self, self._play, self._best)
        self._position = named(ElidedLabel(tone="muted"), "c_path_at")
        describe(
            self._position, "Where the curves are read", "Cross-validation is read at the nearest computed C."
        )
        self._rows: dict[str, tuple[QCheckBox, ElidedLabel]] = {}
        self._legend_for: object = None
        self._legend = QGridLayout()
        self._lay_out()
        for signal in (self.work.result, self.work.failed, self.work.stale_changed, self.sweep.toggled):
            signal.connect(self._show)

    def refresh(self) -> None:
        self.work.refresh()
        self._show()

    def show_only(self, curves: Collection[str]) -> None:
        """Leave all other curves out of the chart and the legend."""
        for row, (key, (box, value)) in enumerate(self._rows.items(), 1):
            box.setChecked(key in curves)
            box.setVisible(key in curves)
            value.setVisible(key in curves)
            self._legend.setRowStretch(row, 0)
        self._legend.setRowStretch(0, 0)
        self._legend.setRowStretch(len(self._rows) + 1, 1)
        self._legend.setVerticalSpacing(6)
        self._show()

    def slide_content(self) -> Part:
        curves = [s for s in series_of(self.document.scene) if not (s.absent or s.key in self.chart.hidden)]
        rows = [(series.title, self._rows[series.key][1].text()) for series in curves]
        legend = TablePart((), rows, pens=[series.pen for series in curves])
        beside = Column(Text(self._position.text(), "muted", size=12), legend, stretch=3)
        return Column(Row(self.chart.part(7), beside), Text(self.caption.text()))

    def hideEvent(self, event: QHideEvent) -> None:
        self.sweep.pause()

    def _lay_out(self) -> None:
        legend = self._legend
        legend.setSpacing(0)
        legend.addWidget(self._position, 0, 0, 1, 2)
        for row, series in enumerate(series_of(self.document.scene), 1):
            box = named(QCheckBox(), f"c_path_show_{series.key}")
            value = named(ElidedLabel(align=RIGHT), f"c_path_{series.key}")
            box.setChecked(True)
            box.toggled.connect(partial(self._show_series, series.key))
            legend.addWidget(box, row, 0)
            legend.addWidget(value, row, 1)
            self._rows[series.key] = box, value
        for row in range(legend.rowCount()):
            legend.setRowStretch(row, 1)
        self.arrange((self.replaceable((self.chart, 1), legend, spacing=10), 1), self._footer)

    def _swatch(self, series: Series) -> QIcon:
        style = self.look
        pixmap = QPixmap(round(40 * style.scale), round(16 * style.scale))
        pixmap.setDevicePixelRatio(2)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setPen(series.pen(style))
            painter.drawLine(0, round(4 * style.scale), pixmap.width(), round(4 * style.scale))
        return QIcon(pixmap)

    def _label_legend(self, curves: list[Series]) -> None:
        scale = self.look.scale
        self._legend.setColumnMinimumWidth(1, round(96 * scale))
        for series in curves:
            box, value = self._rows[series.key]
            box.setText(series.title)
            box.setIconSize(QSize(round(20 * scale), round(8 * scale)))
            box.setIcon(self._swatch(series))
            box.setEnabled(not series.absent)
            for widget in (box, value):
                describe(widget, series.title, series.absent or series.explanation)

    def _legend_values(self, study: Study, curves: list[Series]) -> tuple[str, dict[str, float]]:
        """The canvas's own model if it is one of the path's, so that the legend and the numbers agree."""
        outcome = self.outcome
        finished = outcome.fit is not None and outcome.fit.status != "running"
        on_path = finished and problem_without(outcome.scene, "C") == problem_without(study.scene, "C")
        C = (outcome.scene if on_path else self.document.scene).settings.C
        index, keys = (
            nearest(C),
            ["cv_error", "cv_spread"] if on_path else ["cv_spread", *(s.key for s in curves)],
        )
        values, near = {key: float(curve(study.sweep, key)[index]) for key in keys}, number(PATH_CS[index])
        if not on_path:
            return f"At C = {near}{', on the sample' * bool(study.note)}", values
        aside = f", cross-validated at {near}" * (PATH_CS[index] != C and bool(study.sweep.plan.folds))
        return f"At C = {number(C)}{aside}", values | _values_of(outcome)

    def _show(self) -> None:
        study, curves = self.chart.current, series_of(self.document.scene)
        if self._legend_for != (curves, self.look):
            self._legend_for = curves, self.look
            self._label_legend(curves)
        validates = not self._rows["cv_error"][0].isHidden()
        where, values = self._legend_values(study, curves) if study else ("", {})
        self._position.setText(where if validates else where.partition(", cross-validated")[0])
        for series in curves:
            self._rows[series.key][1].setText(_text(series, values, self.document.scene.model_type))
        self._footer.set_caption(_summary(study, validates) if study else "", self.look.scale)
        self._best.setVisible(validates)
        self._best.setEnabled(bool(study and study.sweep.best))
        self._play.setEnabled(self.chart.study is not None)
        self._play.setText("Pause" if self.sweep.playing else "Play")
        self.chart.redraw_if_changed(self.document.scene.settings.C)

    def _show_series(self, key: str, shown: bool) -> None:
        (self.chart.hidden.discard if shown else self.chart.hidden.add)(key)
        self.chart.redraw()

    def _toggle_sweep(self) -> None:
        plateau = self.chart.current.sweep.plateau if self.chart.current else None
        if self.sweep.playing:
            self.sweep.pause()
        else:  # go on for a decade into the plateau, to show that nothing changes there
            self.sweep.play(min(HIGH, power_of(plateau.C) + 1) if plateau else HIGH)

    def _go_to_best(self) -> None:
        if self.chart.current:
            self.document.configure(C=best_c(self.chart.current.sweep))
