"""The dock that shows feature space beside the canvas."""

from dataclasses import dataclass

from PySide6.QtCore import QEasingCurve, QSignalBlocker, Qt, QVariantAnimation
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QToolBar, QToolButton

from svmviz.draw.viewport import Viewport
from svmviz.engine.geometry.feature_space import Embedding
from svmviz.errors import InputError
from svmviz.figure.feature_view import (
    Figure3D,
    Orientation,
    caption,
    figure_3d,
    has_direction,
    in_feature_space,
)
from svmviz.figure.figure import Figure, draw
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Steps
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.workbench.orbit import Orbit
from svmviz.ui.host import Host
from svmviz.ui.layouts import hbox
from svmviz.ui.parts import Caption
from svmviz.ui.slide.layout import Column, Painted, Part
from svmviz.ui.slide.plane import PlanePart
from svmviz.ui.slide.text import Text
from svmviz.ui.widgets import Slider, describe, named
from svmviz.views.plane.plane import PlanePart as Plane

LIFT_MS, SLIDE_MS = 3200, 900
VIEWS = {
    "flat": ("2D", "Feature space along w, and along the main direction across it."),
    "3d": ("3D", "Feature space along w and two directions across it, with the separating plane."),
    "lift": ("Lift", "Move each point up or down by its f, until a plane separates the classes."),
}


@dataclass(frozen=True, eq=False)
class _Result:
    source: Outcome
    projected: Outcome
    figure: Figure | Figure3D | None


def _project(
    source: Outcome,
    projected: Outcome | None,
    previous: Embedding | None,
    viewport: Viewport | None,
    orientation: Orientation | None,
    fine: bool,
) -> Steps:
    """Project into feature space, and draw in 2D for a viewport, or in 3D without one."""
    projected = projected or in_feature_space(source, previous)
    _ = projected.decision, projected.pairs  # cached now, so that the GUI thread need not compute them
    yield None
    if viewport is not None:
        return _Result(source, projected, (yield from draw(projected, viewport, fine)))
    return _Result(
        source, projected, None if projected.flat is None else (yield from figure_3d(projected, orientation))
    )


class SpaceView(DockView):
    """Lessons call `show_flat`, `show_3d` and `play_lift`."""

    of_machine = True

    def __init__(self, host: Host) -> None:
        document = host.document
        super().__init__(document, "space", caption=Caption(3))
        self._wanted = "flat" if document.scene.is_plane else "3d"
        self._result: _Result | None = None
        self._orientation: Orientation | None = None
        self._resets = 0  # of the orientation, each of which needs a new figure
        self._lift_pending = False  # the lift starts with the next 3D figure
        self.flat = named(Canvas(Plane(document, "", with_legend=False)), "flat_picture")
        self.flat.setAccessibleName("Feature space, flat")
        self.orbit = named(Orbit(document), "orbit")
        self.height_slider = named(Slider("Lift", "How far the points have moved.", 0.0, 1.0), "lift")
        self.height_slider.swept.connect(self._scrub_lift)
        self.buttons = {view: named(QToolButton(), f"space_{view}") for view in VIEWS}
        self._pages = QStackedWidget()
        self._animation = QVariantAnimation(self)
        self._animation.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._animation.valueChanged.connect(self._set_stage)
        self.follow(self._steps, self._inputs)
        self._lay_out()
        self.flat.plane.viewport_changed.connect(self.work.refresh)
        document.replaced.connect(self._reset)
        document.scene_changed.connect(self._follow_scene)
        self._update_buttons()

    @property
    def view(self) -> str:
        """The one that was asked for, or the nearest that applies."""
        return next(view for view in (self._wanted, "3d", "flat") if not self._refusal(view))

    @property
    def playing(self) -> bool:
        return self._lift_pending or self._animation.state() == QVariantAnimation.State.Running

    def show_flat(self) -> None:
        self._switch("flat")

    def show_3d(self) -> None:
        """Coming from the lift, the points move smoothly to their places in feature space."""
        slide = self.view == "lift"
        self._switch("3d")
        self._animate(self.orbit.stage if slide else 2.0, 2.0, SLIDE_MS if slide else 0)

    def play_lift(self) -> None:
        self._resets += 1
        self._orientation = None
        self._switch("lift")
        self._lift_pending = self.view == "lift"
        self._set_stage(0.0 if self._lift_pending else 1.0)

    def pose(self, name: str) -> None:
        if name == "lift":
            if refusal := self._refusal(name):
                raise InputError(refusal)
            self._switch(name)
            self._set_stage(1.0)

    def slide_content(self) -> Part:
        picture = PlanePart(self.flat) if self.view == "flat" else Painted(self.orbit.paint)
        return Column(picture, Text(self.caption.text()))

    def hideEvent(self, event: QHideEvent) -> None:
        self._animation.setCurrentTime(self._animation.duration())

    def _lay_out(self) -> None:
        group, toolbar = QButtonGroup(self), QToolBar()
        toolbar.setStyleSheet("QToolBar { border: 0; padding: 0; }")
        for button, run in zip(
            self.buttons.values(), (self.show_flat, self.show_3d, self.play_lift), strict=True
        ):
            button.setCheckable(True)
            button.setMinimumWidth(46)
            button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            button.clicked.connect(run)
            group.addButton(button)
            toolbar.addWidget(button)
        self._pages.addWidget(self.flat)
        self._pages.addWidget(self.orbit)
        bar = hbox(toolbar, (self.height_slider, 100), spacing=10)
        bar.addStretch(1)
        self.arrange(bar, (self.replaceable(self._pages), 1), self.caption, self.work)

    def _refusal(self, view: str) -> str:
        scene = self.document.scene
        if view != "flat" and scene.model_type.has_targets:
            return "A regression has no separating plane: its height is y, which the 2D view shows."
        if view == "lift" and not (scene.is_plane or scene.settings.project == 2):
            return "These items do not lie in a plane, so there is none to lift them from."
        return ""

    def _switch(self, view: str) -> None:
        self._animation.stop()
        self._wanted, self._lift_pending = view, False
        self._update_buttons()
        self.work.refresh()

    def _update_buttons(self) -> None:
        view = self.view
        for name, button in self.buttons.items():
            button.setText(VIEWS[name][0])
            button.setEnabled(not self._refusal(name))
            describe(button, VIEWS[name][0], self._refusal(name) or VIEWS[name][1])
        self.buttons[view].setChecked(True)
        self.height_slider.setVisible(view == "lift")
        self._pages.setCurrentWidget(self.flat if view == "flat" else self.orbit)
        if self._result and not self.reason.text():
            self._set_caption(self._result.projected)

    def _set_caption(self, projected: Outcome) -> None:
        view = "3d" if self.view == "lift" and not has_direction(projected) else self.view
        self.caption.setText(caption(projected, view))

    def _follow_scene(self) -> None:
        """The end of a drag may bring no new frame, but it allows a fine figure."""
        if not self.document.history.in_gesture:
            self._update_buttons()
            if self.document.at_rest:
                self.work.refresh()

    def _reset(self) -> None:
        self._result = self._orientation = None
        self._resets += 1

    def _inputs(self) -> object:
        viewport = self.flat.plane.viewport if self.view == "flat" else None
        return viewport, self._resets, self.document.history.in_gesture

    def _steps(self, source: Outcome) -> Steps:
        result = self._result
        projected = result.projected if result and result.source is source else None
        viewport = self.flat.plane.viewport if self.view == "flat" else None
        fine = not self.document.history.in_gesture
        return _project(
            source, projected, result.projected.flat if result else None, viewport, self._orientation, fine
        )

    def display(self, result: _Result) -> None:
        first, self._result = self._result is None, result
        self._set_caption(result.projected)
        if isinstance(result.figure, Figure):
            other_axes = first or result.projected.is_curve != self.flat.plane.figure.outcome.is_curve
            self.flat.plane.show_figure(result.figure)
            if other_axes:
                self.flat.plane.fit_to_data()
            return
        self.orbit.show_figure(result.figure)
        fit = result.projected.fit
        if result.figure and result.figure.lifted and fit and fit.status != "running":
            self._orientation = self._orientation or result.figure.orientation
            if self._lift_pending:
                self._lift_pending = False
                self._animate(0.0, 1.0, LIFT_MS)

    def _animate(self, start: float, end: float, milliseconds: int) -> None:
        self._animation.stop()
        with QSignalBlocker(self._animation):
            self._animation.setStartValue(float(start))
            self._animation.setEndValue(end)
            self._animation.setDuration(milliseconds)
        self._set_stage(start)
        self._animation.start()

    def _set_stage(self, stage: float) -> None:
        self.orbit.set_stage(stage)
        self.height_slider.show_value(min(stage, 1.0))

    def _scrub_lift(self, stage: float) -> None:
        self._animation.stop()
        self._lift_pending = False
        self.orbit.set_stage(stage)
