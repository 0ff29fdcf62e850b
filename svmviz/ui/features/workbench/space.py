"""The dock that shows feature space beside the canvas."""

from dataclasses import dataclass

from PySide6.QtCore import QEasingCurve, QSignalBlocker, Qt, QVariantAnimation
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QStackedWidget,
    QToolBar,
    QToolButton,
)

from svmviz.engine.feature_space import FlatPicture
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
from svmviz.figure.viewport import Viewport
from svmviz.live.job import Steps
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.workbench.orbit import Orbit
from svmviz.ui.host import Host
from svmviz.ui.layouts import hbox
from svmviz.ui.parts import Caption
from svmviz.ui.widgets import Slider, describe, named

LIFT_MS, SLIDE_MS = 3200, 900
VIEWS = {
    "flat": ("2D", "Feature space along w, and along the main direction across it."),
    "3d": ("3D", "Feature space along w and two directions across it, with the separating plane."),
    "lift": ("Lift", "Play the points rising from the plane, until a flat cut separates them."),
}


@dataclass(frozen=True, eq=False)
class _Seen:
    source: Outcome
    placed: Outcome
    shown: Figure | Figure3D | None


def _look(
    source: Outcome,
    placed: Outcome | None,
    previous: FlatPicture | None,
    viewport: Viewport | None,
    bearing: Orientation | None,
    fine: bool,
) -> Steps:
    """The flat figure for a viewport, or with none the solid."""
    placed = placed or in_feature_space(source, previous)
    _ = placed.decision, placed.pairs  # cached now, so that the GUI thread need not compute them
    yield None
    if viewport is not None:
        return _Seen(source, placed, (yield from draw(placed, viewport, fine)))
    return _Seen(source, placed, None if placed.flat is None else (yield from figure_3d(placed, bearing)))


class SpaceView(DockView):
    """Lessons call `show_flat`, `show_3d` and `play_lift`."""

    def __init__(self, window: Host) -> None:
        document = window.document
        super().__init__(document, "space", caption=Caption(3))
        self._wanted = "flat" if document.scene.is_plane else "3d"
        self._seen: _Seen | None = None
        self._bearing: Orientation | None = None
        self._settings = 0  # counts the times that the stage was to be set afresh
        self._due = False  # the lift starts with the next solid
        self.flat = named(Canvas(document, with_legend=False), "flat_picture")
        self.flat.setAccessibleName("Feature space, flat")
        self.orbit = named(Orbit(document), "orbit")
        self.height_slider = named(Slider("Lift", "How far the points have risen.", 0.0, 1.0), "lift")
        self.height_slider.swept.connect(self._hold_lift)
        self.buttons = {view: named(QToolButton(), f"space_{view}") for view in VIEWS}
        self._pages = QStackedWidget()
        self._motion = QVariantAnimation(self)
        self._motion.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._motion.valueChanged.connect(self._set_stage)
        self.follow(self._steps, self._inputs)
        self._lay_out()
        self.flat.plane_changed.connect(self.work.refresh)
        document.replaced.connect(self._start_afresh)
        document.scene_changed.connect(self._follow_scene)
        self._update_buttons()

    @property
    def view(self) -> str:
        """The one that was asked for, or the nearest that applies."""
        return next(view for view in (self._wanted, "3d", "flat") if not self._refusal(view))

    @property
    def playing(self) -> bool:
        return self._due or self._motion.state() == QVariantAnimation.State.Running

    def show_flat(self) -> None:
        self._switch("flat")

    def show_3d(self) -> None:
        """Straight after the lift, the points slide into their places."""
        slide = self.view == "lift"
        self._switch("3d")
        self._move(self.orbit.stage if slide else 2.0, 2.0, SLIDE_MS if slide else 0)

    def play_lift(self) -> None:
        self._settings += 1
        self._bearing = None
        self._switch("lift")
        self._due = self.view == "lift"
        self._set_stage(0.0 if self._due else 1.0)

    def hideEvent(self, event: QHideEvent) -> None:
        self._motion.setCurrentTime(self._motion.duration())

    def _lay_out(self) -> None:
        group, strip = QButtonGroup(self), QToolBar()
        strip.setStyleSheet("QToolBar { border: 0; padding: 0; }")
        for button, run in zip(
            self.buttons.values(), (self.show_flat, self.show_3d, self.play_lift), strict=True
        ):
            button.setCheckable(True)
            button.setMinimumWidth(46)
            button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            button.clicked.connect(run)
            group.addButton(button)
            strip.addWidget(button)
        self._pages.addWidget(self.flat)
        self._pages.addWidget(self.orbit)
        bar = hbox(strip, (self.height_slider, 100), spacing=10)
        bar.addStretch(1)
        self.arrange(bar, (self.replaceable(self._pages), 1), self.caption, self.work)

    def _refusal(self, view: str) -> str:
        scene = self.document.scene
        if view != "flat" and scene.model_type.has_targets:
            return "A regression has no separating plane: its height is y, which the 2D view shows."
        if view == "lift" and not scene.is_plane:
            return "These items do not lie in a plane, so there is none to lift them from."
        return ""

    def _switch(self, view: str) -> None:
        self._motion.stop()
        self._wanted, self._due = view, False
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
        if self._seen and not self.reason.text():
            self._say(self._seen.placed)

    def _say(self, placed: Outcome) -> None:
        view = "3d" if self.view == "lift" and not has_direction(placed) else self.view
        self.caption.setText(caption(placed, view))

    def _follow_scene(self) -> None:
        """The end of a drag may bring no new frame, but it allows a fine figure."""
        if not self.document.history.in_gesture:
            self._update_buttons()
            if self.document.at_rest:
                self.work.refresh()

    def _start_afresh(self) -> None:
        self._seen = self._bearing = None
        self._settings += 1

    def _inputs(self) -> object:
        viewport = self.flat.plane if self.view == "flat" else None
        return viewport, self._settings, self.document.history.in_gesture

    def _steps(self, source: Outcome) -> Steps:
        seen = self._seen
        placed = seen.placed if seen and seen.source is source else None
        viewport = self.flat.plane if self.view == "flat" else None
        fine = not self.document.history.in_gesture
        return _look(source, placed, seen.placed.flat if seen else None, viewport, self._bearing, fine)

    def display(self, seen: _Seen) -> None:
        first, self._seen = self._seen is None, seen
        self._say(seen.placed)
        if isinstance(seen.shown, Figure):
            other_axes = first or seen.placed.is_curve != self.flat.figure.outcome.is_curve
            self.flat.show_figure(seen.shown)
            if other_axes:
                self.flat.fit_to_data()
            return
        self.orbit.show_solid(seen.shown)
        fit = seen.placed.fit
        if seen.shown and seen.shown.lifted and fit and fit.status != "running":
            self._bearing = self._bearing or seen.shown.bearing
            if self._due:
                self._due = False
                self._move(0.0, 1.0, LIFT_MS)

    def _move(self, start: float, end: float, milliseconds: int) -> None:
        self._motion.stop()
        with QSignalBlocker(self._motion):
            self._motion.setStartValue(float(start))
            self._motion.setEndValue(end)
            self._motion.setDuration(milliseconds)
        self._set_stage(start)
        self._motion.start()

    def _set_stage(self, stage: float) -> None:
        self.orbit.set_stage(stage)
        self.height_slider.show_value(min(stage, 1.0))

    def _hold_lift(self, stage: float) -> None:
        self._motion.stop()
        self._due = False
        self.orbit.set_stage(stage)
