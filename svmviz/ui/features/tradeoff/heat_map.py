"""The cross-validated error over C and γ."""

from functools import partial

from svmviz.engine.kernels.build import parameters
from svmviz.engine.selection.grid import Grid
from svmviz.figure.numerals import number
from svmviz.figure.scorecard import error_text
from svmviz.live.tradeoff import Study, grid_job, problem_without
from svmviz.ui.chart.grid import Cell
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.tradeoff.footer import Footer
from svmviz.ui.features.tradeoff.heat_chart import HeatChart
from svmviz.ui.host import Host
from svmviz.ui.parts import button, sentence
from svmviz.ui.widgets import named


def _cell_text(study: Study[Grid], cell: Cell) -> str:
    grid, model_type, (column, row) = study.table, study.scene.model_type, cell
    error = f"cross-validated {model_type.error_name} {error_text(grid.cv_error[row, column], model_type)}"
    return f"C = {number(grid.Cs[column])}, γ = {number(grid.gammas[row])}: {error}."


class HeatMap(DockView):
    reveals_answer = scrolls = True
    font_size = 12
    full_size = (600, 220)

    def __init__(self, host: Host) -> None:
        document = host.document
        super().__init__(document, "heat_map", caption=sentence())
        self.run(lambda: grid_job(document.scene), lambda: problem_without(document.scene, "C", "gamma"))
        self.chart = named(HeatChart(document, self.work), "heat_map_chart")
        tip = "The lowest error. Ties go to the smallest C, then γ."
        self._best = button("heat_map_best", "Go to best", tip, self._go_to_best)
        tip = "The commonest kernel with a γ."
        self._rbf = button(
            "heat_map_rbf", "Use the rbf kernel", tip, partial(document.configure, kernel="rbf")
        )
        self._footer = Footer(self, self._best, self._rbf)
        self.arrange((self.replaceable(self.chart), 1), self._footer)
        work = self.work
        for signal in (work.result, work.failed, work.stale_changed, self.chart.pointed_changed):
            signal.connect(self._show)

    def refresh(self) -> None:
        scene = self.document.scene
        offer = scene.points.kind == "numbers" and "gamma" not in parameters(scene.settings.kernel)
        self._rbf.setVisible(offer)
        self._best.setVisible(not offer)
        self.work.refresh()
        self._show()

    def _sentences(self, study: Study[Grid]) -> list[str]:
        chart, best = self.chart, study.table.best
        if chart.pointed:
            return [_cell_text(study, chart.pointed), "Click, or press Enter, to apply it."]
        cell = chart.cell_of(*best) if best else None
        so_far = "" if study.table.progress == 1 else " so far"
        return [
            study.note,
            f"★ Best{so_far} is {_cell_text(study, cell)}" if cell else "",
            "The frame marks the present model." if chart.present else "The present model is off the map.",
        ]

    def _show(self) -> None:
        study = self.chart.current
        self._best.setEnabled(bool(study and study.table.best))
        sentences = self._sentences(study) if study else []
        self._footer.set_caption(" ".join(filter(None, sentences)), self.look.scale)
        self.chart.redraw_if_changed((self.chart.present, self.chart.pointed))

    def _go_to_best(self) -> None:
        if self.chart.current:
            C, gamma = self.chart.current.table.best
            self.document.configure(C=C, gamma=gamma)
