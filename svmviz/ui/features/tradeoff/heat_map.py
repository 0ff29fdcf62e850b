"""A grid search over C and γ."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from svmviz.engine.selection.plan import Cell
from svmviz.engine.training.applicability import has_gamma
from svmviz.figure.sweep_captions import cell_title, edge_sentence, score_title, tie_sentence
from svmviz.live.tradeoff import SearchRequest, Study, grid_job, problem_without
from svmviz.report.quantity import error_text
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.tradeoff.footer import Footer
from svmviz.ui.features.tradeoff.heat_chart import HeatChart, sweep_cell
from svmviz.ui.features.tradeoff.heat_controls import HeatControls
from svmviz.ui.host import Host
from svmviz.ui.parts import button, sentence
from svmviz.ui.slide.layout import Column, Part
from svmviz.ui.slide.text import Text
from svmviz.ui.widgets import describe, named


class HeatMap(DockView):
    reveals_answer = scrolls = True
    font_size = 12
    full_size = (600, 250)

    def __init__(self, host: Host) -> None:
        document = host.document
        super().__init__(document, "heat_map", caption=sentence())
        self._controls = HeatControls()
        self._all_points = named(QCheckBox("All points"), "heat_map_all_points")
        self._all_points.hide()
        describe(
            self._all_points, "All points", "Search on all the points and not a sample. It takes longer."
        )
        self.run(
            lambda: grid_job(document.scene, self._request),
            lambda: (problem_without(document.scene, "C", "gamma"), self._request),
        )
        self.chart = named(HeatChart(document, self.work), "heat_map_chart")
        tip = "The lowest error. Ties go to the first C, then to the first γ or σ."
        self._best = button("heat_map_best", "Go to best", tip, self._go_to_best)
        tip = "The most common kernel with a γ."
        self._rbf = button(
            "heat_map_rbf", "Use the rbf kernel", tip, partial(document.configure, kernel="rbf")
        )
        tip = "Stop the search and keep the cells that are known, or start it again."
        self._cancel = button("heat_map_cancel", "Cancel", tip, self._cancel_or_restart)
        self._footer = Footer(self, self._best, self._rbf, self._all_points)
        self._footer.addWidget(self._cancel)
        self.arrange(self._controls, (self.replaceable(self.chart), 1), self._footer)
        work = self.work
        for signal in (work.result, work.failed, work.stale_changed, self.chart.pointed_changed):
            signal.connect(self._show)
        for change in (self._controls.changed, self._all_points.toggled):
            change.connect(self.refresh)

    @property
    def _request(self) -> SearchRequest:
        return replace(self._controls.request, all_points=self._all_points.isChecked())

    def refresh(self) -> None:
        scene = self.document.scene
        self._rbf.setVisible(scene.points.kind == "numbers" and not has_gamma(scene.settings))
        self._controls.refresh(scene)
        self.work.refresh()
        self._show()

    def slide_content(self) -> Part:
        self.chart.point_at(None)
        return Column(self.chart.part(), Text(self.caption.text()))

    def _cell_text(self, study: Study, cell: Cell) -> str:
        grid, model_type = study.sweep, study.scene.model_type
        error = f"{score_title(grid)} {error_text(grid.scores[cell], model_type)}"
        return f"{cell_title(grid, cell)}: {error}."

    def _sentences(self, study: Study) -> list[str]:
        chart, grid = self.chart, study.sweep
        if chart.pointed:
            return [
                self._cell_text(study, sweep_cell(grid, chart.pointed)),
                "Click, or press Enter, to apply it.",
            ]
        so_far = "" if grid.progress == 1 else " so far"
        return [
            study.note,
            f"★ Best{so_far} is {self._cell_text(study, grid.best)}" if grid.best else "",
            tie_sentence(grid),
            edge_sentence(grid),
            grid.note,
            "The frame marks the present model."
            if chart.present
            else "The present model is not on this grid.",
        ]

    def _show(self) -> None:
        study, work = self.chart.current, self.work
        self._best.setEnabled(bool(study and study.sweep.best))
        if study:
            self._all_points.setVisible(bool(study.note) or self._all_points.isChecked())
        self._cancel.setText("Start again" if work.cancelled else "Cancel")
        self._cancel.setVisible(work.busy or work.cancelled)
        sentences = ["Cancelled." * work.cancelled, *(self._sentences(study) if study else [])]
        self._footer.set_caption(" ".join(filter(None, sentences)), self.look.scale)
        self.chart.redraw_if_changed((self.chart.present, self.chart.pointed))

    def _cancel_or_restart(self) -> None:
        if self.work.cancelled:
            self.work.restart()
        else:
            self.work.cancel()
        self._show()

    def _go_to_best(self) -> None:
        if (study := self.chart.current) and study.sweep.best:
            self.document.configure(**study.sweep.plan.settings_at(study.sweep.best))
