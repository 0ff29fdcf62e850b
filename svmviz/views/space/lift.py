"""The lift: points leave their plane or their number line for a space in which the boundary is flat."""

import math
import time
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from svmviz.draw.layout import Part
from svmviz.draw.viewport import Limits, around
from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.functions import Plane
from svmviz.errors import InputError
from svmviz.figure.figure import Figure
from svmviz.figure.layers.context import Context
from svmviz.figure.outcome import Outcome
from svmviz.live.events import Timer
from svmviz.live.job import Steps
from svmviz.scene.setting_controls import SliderScale
from svmviz.scene.training import inputs
from svmviz.views.controls import Button, Control, Option, Slider
from svmviz.views.registry import register
from svmviz.views.space import landmarks
from svmviz.views.space.camera import Camera
from svmviz.views.space.feature_space import (
    SpacePicture,
    SpaceView,
    describe,
    embedded,
    iter_figure_3d,
    number_line_note,
    on_two_features,
    sampling_note,
)
from svmviz.views.space.features import FeatureAxes, MappedOutcome, explicit_features
from svmviz.views.space.figure_3d import Figure3D, has_direction, line_nodes
from svmviz.views.view import Surroundings, ViewOptions

LIFT_SECONDS, SLIDE_SECONDS, _FRAME_SECONDS = 3.2, 0.9, 1 / 60
_TARGETS = {
    "height": Option("f(x)", "Move each point up or down by its f, until f = 0 separates the classes."),
    "w": Option("Along w", "Move the points to their places along w and across it."),
    "features": Option("Features", "Move each point x to φ(x), on the kernel's own two or three features."),
}


def _graph_of_f(source: Outcome) -> FeatureAxes:
    """A number and its f, as two coordinates."""
    seen = source.preprocessed
    assert seen.model is not None
    f, names = seen.model.function, [seen.scene.feature_names[0], "f(x)"]
    plane = Plane(np.array([0.0, 1.0]), np.zeros(2), 0.0)
    return FeatureAxes(lambda items: np.column_stack([items, f(items)]), names, plane)


def lifted(
    source: Outcome, wanted: str, last: SpacePicture | None, fine: bool
) -> Generator[None, None, SpacePicture]:
    if note := source.task.no_plane_note:
        raise InputError(f"{note}, which Feature space shows.")
    outcome, seen = embedded(source, last), source.preprocessed.scene
    if not seen.has_own_axes:
        raise InputError("These items do not lie in a plane or on a line, so they cannot be lifted.")
    yield
    features = yield from explicit_features(source)
    refusals = {"features": features} if isinstance(features, str) else {}
    if seen.is_line:
        refusals["w"] = "Feature space shows a number line along w."
        if isinstance(features, FeatureAxes) and len(features.names) == 3:
            refusals["features"] = "A number line lifts to two features. Feature space shows three."
    if not has_direction(outcome):
        refusals["height"] = "There is no direction w to lift the points along."
    is_own = source.scene_kernel.feature_names or seen.is_line
    usual = ("features", "height", "w") if is_own else ("height", "w")
    choice = next((name for name in (wanted, *usual) if name in _TARGETS and name not in refusals), "")
    if not choice:
        raise InputError(source.hint or refusals["height"])
    if seen.is_line and choice == "height":
        features = _graph_of_f(source)
    figure: MappedOutcome | Figure3D
    if (
        (seen.is_line or choice == "features")
        and isinstance(features, FeatureAxes)
        and len(features.names) == 2
    ):
        figure = on_two_features(source, features)
        figure.prepare()
    else:
        figure = yield from iter_figure_3d(outcome, features, last, fine)
    return SpacePicture(source, outcome, choice, refusals, figure)


def on_the_way(target: MappedOutcome, share: float) -> tuple[MappedOutcome, Limits]:
    """The points between their own axes and two features, and the view that holds them.

    They move evenly on the screen while the limits change, so the axes are true at both ends.
    """
    seen = target.preprocessed.scene
    items, end = inputs(seen), np.reshape(around(target.places), (2, 2)).T  # the lower left and upper right
    line, titles = np.empty((0, 2)), (*seen.feature_names, "")[:2]
    if seen.is_line:
        floor = target.places[:, 1].min()
        line = np.insert(line_nodes(items), 1, floor, axis=1)[: len(target.line)]
        items = np.insert(items, 1, floor, axis=1)
    start = np.reshape(around(items), (2, 2)).T
    start[:, 1] = end[:, 1] if seen.is_line else start[:, 1]
    corners = (1 - share) * start + share * end

    def moved(before: Floats, after: Floats) -> Floats:
        first, last = (before - start[0]) / (start[1] - start[0]), (after - end[0]) / (end[1] - end[0])
        return corners[0] + ((1 - share) * first + share * last) * (corners[1] - corners[0])

    kept = (start == end).all(axis=0) | (share == 0)
    named = tuple(title if is_true else "" for title, is_true in zip(titles, kept, strict=True))
    places, line = moved(items, target.places), moved(line, target.line)
    moving = replace(target, fit=None, coordinates=places, line=line, axis_titles=(named[0], named[1]))
    return moving, tuple(corners.T.ravel().tolist())


@dataclass(frozen=True)
class LiftOptions(ViewOptions):
    to: Literal["auto", "height", "w", "features"] = "auto"
    camera: Camera = field(default_factory=Camera)


@register
class LiftView(SpaceView):
    name, title = "lift", "Lift"
    main_controls = "play_lift", "lift", "landmark_1", "landmark_2", "landmark_gamma"
    summary = "The points rise from their plane or their line, until a flat boundary separates them"
    options: LiftOptions = LiftOptions()

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.share = 0.0  # how far the points have moved
        self._origin = "input"  # the pose that they move from
        self._is_waiting = True  # the lift plays with the next picture
        self._began, self._timer = 0.0, Timer(self.document.loop, _FRAME_SECONDS, self._advance)

    @property
    def playing(self) -> bool:
        return self._is_waiting or self._timer.active

    def controls(self) -> list[Control]:
        scale, explanation = SliderScale(0.0, 1.0), "How far the points have moved."
        share = self.share if self._origin == "input" else 1.0
        is_line = self.document.scene.is_line
        targets = {key: option for key, option in _TARGETS.items() if not (is_line and key == "w")}
        return [
            Button("play_lift", "Play", "Play the lift from its start.", self.play, "play"),
            Slider("lift", "Lift", explanation, share, scale, self._scrub, labelled=False, grows=True),
            self.choice("to", "To", targets),
            *(landmarks.controls(self.document, self._use_features) if is_line else ()),
        ]

    def choose(self, name: str, value: Any) -> None:
        self.set(**{name: value})
        self._is_waiting = self.last is None or isinstance(self.last.figure, MappedOutcome) or self.share < 1

    def _use_features(self, kernel: str) -> None:
        if self.document.configure(kernel=kernel):
            self.set(to="features")
            self._is_waiting = self.outcome.scene.settings.kernel != kernel

    def play(self, origin: str = "input") -> None:
        self._is_waiting, self._origin, self._began = False, origin, time.monotonic()
        self._advance()

    def _advance(self) -> None:
        seconds = LIFT_SECONDS if self._origin == "input" else SLIDE_SECONDS
        elapsed = (time.monotonic() - self._began) / seconds
        if elapsed >= 1:
            self.pose()
        else:
            self._timer.start()
            self._move((1 - math.cos(math.pi * elapsed)) / 2)

    def _scrub(self, share: float) -> None:
        self._timer.stop()
        self._is_waiting, self._origin = False, "input"
        self._move(share)

    def pose(self) -> None:
        self._scrub(1.0)

    def stop(self) -> None:
        super().stop()
        if self._timer.active:
            self.pose()

    def _move(self, share: float, has_new_axes: bool = False) -> None:
        was_moving, self.share = self.share < 1, share
        if self.last and isinstance(target := self.last.figure, MappedOutcome):
            if share < 1:
                moving, limits = on_the_way(target, share)
                self.flat.show(moving)
                self.flat.show_figure(Figure(moving))
                self.flat.move_to(limits)
            else:
                self.flat.show(target, fit=was_moving or has_new_axes)
        self.redraw()

    def inputs(self) -> object:
        return self.outcome, self.options.to, self.document.history.in_gesture

    def job(self) -> Steps:
        return lifted(self.outcome, self.options.to, self.last, not self.document.history.in_gesture)

    def take(self, shown: SpacePicture) -> None:
        last, self.last = self.last, shown
        if self._is_waiting and self._is_solved(shown.source):
            self.play()
        elif last and last.choice != shown.choice and self.share == 1 and isinstance(last.figure, Figure3D):
            self.play(last.choice if isinstance(shown.figure, Figure3D) else "input")
        else:
            self._move(self.share, last is None or last.choice != shown.choice)

    def _is_solved(self, outcome: Outcome) -> bool:
        """Whether the solver has ended for the present kernel, with a model or a reason why there is none."""
        has_ended = outcome.fit.status != "running" if outcome.fit else bool(outcome.hint) or self.concealed
        return has_ended and outcome.scene.settings.kernel == self.document.scene.settings.kernel

    def content(self, shown: SpacePicture) -> Part:
        if isinstance(shown.figure, MappedOutcome):
            return self.flat
        poses = shown.figure.poses
        pose = poses.get(self._origin, poses["input"]).towards(poses[shown.choice], self.share)
        opacity = min(max((self.share - 0.6) / 0.4, 0.0), 1.0) if self._origin == "input" else 1.0
        return self.orbit.show(shown.figure, pose, self.options.camera, opacity)

    def caption(self, shown: SpacePicture) -> str:
        curve = number_line_note(shown)
        if shown.choice != "height":
            return describe(shown) + curve
        lead = "Each point rises to its f(x), which is ‖w‖ times its place along w in feature space."
        cut = " The plane f = 0 cuts the surface at the boundary." * (0 in shown.source.task.levels)
        return lead + (curve or cut) + sampling_note(shown)

    def paint_over(self, ctx: Context) -> None:
        landmarks.paint_bumps(ctx)
