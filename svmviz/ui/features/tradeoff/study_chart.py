"""The base of the charts that show a background job's study."""

from svmviz.live.tradeoff import Study
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.chart import Chart
from svmviz.ui.computation import Computation


class StudyChart(Chart):
    """It fades while the study is out of date, and shows the job's message if there is no study."""

    study: Study | None = None
    _state: object = None

    def follow(self, work: Computation) -> None:
        self.setMinimumSize(240, 130)
        work.result.connect(self.show_study)
        work.failed.connect(self.show_study)
        work.stale_changed.connect(self.set_stale)

    @property
    def current(self) -> Study | None:
        """The study, unless it is out of date."""
        return None if self.stale else self.study

    def redraw_if_changed(self, state: object) -> None:
        """`state` is what is marked on the study. Dragging a point changes none of it."""
        if state != self._state:
            self._state = state
            self.redraw()

    def show_study(self, result: Study | str) -> None:
        if isinstance(result, str):
            self.study = None
            self.show_message(result)
        else:
            self.study = result
            self.set_axes(*self.axes_of(result))

    def axes_of(self, study: Study) -> tuple[Axis, Axis]:
        raise NotImplementedError
