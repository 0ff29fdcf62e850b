"""A small, a medium and a large C side by side."""

import numpy as np

from svmviz.draw.viewport import around
from svmviz.figure.figure import Figure
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Steps
from svmviz.live.tradeoff import compare_job, problem_without
from svmviz.scene.preprocessed import filled_items
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.tradeoff.pane import CS, Pane
from svmviz.ui.host import Host
from svmviz.ui.layouts import hbox
from svmviz.ui.slide.layout import Column, Part, Row
from svmviz.ui.slide.plane import PlaneLegend
from svmviz.ui.slide.text import Text
from svmviz.ui.widgets import ElidedLabel


class Compare(DockView):
    scrolls = True
    refresh_ms = 40
    font_size = 12
    full_size = (720, 260)
    slide_size = (780, 340)

    def __init__(self, host: Host) -> None:
        super().__init__(host.document, "compare", caption=ElidedLabel(tone="muted"))
        self._main_canvas = host.canvas
        self._fitted_for: object = None  # what the panes' view was last chosen for
        self._note = ""
        self.panes = [Pane(self.document, size) for size in CS]
        self.run(self._steps, self._inputs, live=True)
        for pane in self.panes:
            pane.c_changed.connect(self.request_refresh)
            pane.canvas.plane.viewport_changed.connect(self.schedule_refresh)
            pane.canvas.view_changed.connect(self._set_view)
        self._main_canvas.plane.viewport_changed.connect(self.schedule_refresh)
        self.arrange((hbox(*((pane, 1) for pane in self.panes)), 1), hbox((self.caption, 3), (self.work, 1)))

    def refresh(self) -> None:
        for pane in self.panes:
            pane.refresh(self.look.scale)
        self._fit_views()
        self.work.refresh()

    def slide_content(self) -> Part:
        return Column(
            Row(*(pane.part() for pane in self.panes)), PlaneLegend(self.panes[1].canvas), Text(self._note)
        )

    def _fit_views(self) -> None:
        """Show the part of the main view that has points in it, since the panes have another shape."""
        scene, main = self.document.scene, self._main_canvas.plane.viewport
        sizes = [pane.canvas.size() for pane in self.panes]
        wanted = (main.view, scene.points, scene.settings.task, sizes)
        if (
            not scene.is_plane
            or wanted == self._fitted_for
            or (self._fitted_for and self.document.history.in_gesture)
        ):
            return
        self._fitted_for = wanted
        both = np.array([main.view, around(filled_items(scene), 0.08)])
        (left, bottom), (right, top) = both[:, ::2].max(axis=0), both[:, 1::2].min(axis=0)
        for pane in self.panes:
            if (
                not pane.canvas.plane.figure.outcome.on_plane
                or pane.canvas.plane.figure.outcome.model_type is not scene.model_type
            ):
                pane.show_figure(Figure(Outcome(scene)))  # which decides whether the axes scale alike
            pane.canvas.plane.set_limits(
                (left, right, bottom, top) if left < right and bottom < top else main.view
            )

    def _set_view(self, view: tuple[float, float, float, float]) -> None:
        for pane in self.panes:
            if self.document.scene.is_plane and pane.canvas.plane.viewport.view != view:
                pane.canvas.plane.set_limits(view)

    def _inputs(self) -> object:
        scene = self.document.scene
        panes = [(pane.C, pane.canvas.plane.viewport) for pane in self.panes]
        appearance = scene.layers, scene.feature_names, self.document.concealed
        return problem_without(scene, "C"), appearance, panes, self._dragging

    @property
    def _dragging(self) -> bool:
        """A sweep of C changes nothing here, so it is no reason to draw coarsely."""
        shown = self.panes[0].canvas.plane.figure
        same = problem_without(shown.outcome.scene, "C") == problem_without(self.document.scene, "C")
        return self.document.history.in_gesture and not (same and shown.fine)

    def _steps(self) -> Steps:
        panes = [(pane.pipeline, pane.C, pane.canvas.plane.viewport) for pane in self.panes]
        return compare_job(self.document.scene, panes, fine=not self._dragging)

    def display(self, result: tuple[list[Figure], str]) -> None:
        figures, note = result
        for pane, figure in zip(self.panes, figures, strict=True):
            pane.show_figure(figure)
            pane.canvas.plane.tool.hovers = not note  # a sample's rows and weights are not the user's
        if not self.document.scene.is_plane:
            self._fitted_for, note = None, f"{note} Each model lays the items out on axes of its own."
        self._note = note.strip()
        self.caption.setText(f"{note} Click a picture to use its C.".strip())
