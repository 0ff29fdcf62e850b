"""Feature space beside the plane: along w in two or three dimensions, or on the kernel's own features."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from svmviz.draw.layout import Part
from svmviz.draw.numerals import number
from svmviz.draw.style import Stroke
from svmviz.engine.geometry.feature_space import LANDMARKS
from svmviz.engine.results.functions import Plane
from svmviz.errors import InputError
from svmviz.figure.captions import axis_names
from svmviz.figure.layers.context import Context
from svmviz.figure.outcome import Outcome, loss_has_margin
from svmviz.live.job import Steps
from svmviz.scene.training import inputs
from svmviz.views.controls import Choice, Control, Option
from svmviz.views.outcome_plane import OutcomePlane
from svmviz.views.registry import register
from svmviz.views.space import orbit
from svmviz.views.space.camera import Camera
from svmviz.views.space.features import FeatureAxes, MappedOutcome, explicit_features, is_to_scale
from svmviz.views.space.figure_3d import MOST_POINTS, Figure3D, figure_3d, has_direction, line_nodes
from svmviz.views.view import Surroundings, View, ViewOptions

_PICTURES = {
    "2d": Option("2D", "Feature space along w, and along the main direction across it."),
    "3d": Option("3D", "Feature space along w and two directions across it, with the separating plane."),
    "features": Option("Features", "The kernel's own two or three features as the axes."),
}


@dataclass(frozen=True, eq=False)
class SpacePicture:
    source: Outcome
    embedded: Outcome  # the same, placed in feature space unless it is a regression
    choice: str  # the one that was asked for, or the nearest that applies
    refusals: Mapping[str, str]  # for each choice that does not apply, why
    figure: MappedOutcome | Figure3D


def embedded(source: Outcome, last: SpacePicture | None) -> Outcome:
    """The axes continue those of the last picture."""
    if not len(source.scene.points):
        raise InputError("There are no points yet.")
    if last and last.source is source:
        return last.embedded
    outcome = source
    if source.embedding is None and not source.is_curve:
        outcome = source.embedded(last.embedded.embedding if last else None)
    outcome.prepare()
    return outcome


def along_w(outcome: Outcome) -> MappedOutcome:
    """The first two coordinates in feature space or, in regression, y against f(x)."""
    if outcome.embedding is None:
        if outcome.model is None:
            raise InputError(outcome.hint or "There is no model to show.")
        places = np.column_stack([outcome.decision, outcome.scene.targets])
        return MappedOutcome.of(outcome, coordinates=places, plane=Plane(np.ones(1), np.zeros(1), 0.0))
    places, norm = outcome.embedding.places[:, :2], outcome.embedding.norm
    plane = Plane(np.array([norm, 0.0]), np.zeros(2), 0.0) if norm else None
    return MappedOutcome.of(outcome, coordinates=places, plane=plane, to_scale=is_to_scale(places))


def on_two_features(source: Outcome, features: FeatureAxes) -> MappedOutcome:
    seen = source.preprocessed.scene
    places, titles = features.phi(inputs(seen)), tuple(features.names)
    mapped = MappedOutcome.of(
        source, embedding=None, axis_titles=titles, coordinates=places, plane=features.plane
    )
    try:
        return replace(mapped, line=features.phi(line_nodes(inputs(seen)))) if seen.is_line else mapped
    except InputError:  # a feature has no value between the points
        return mapped


def iter_figure_3d(
    outcome: Outcome, features: FeatureAxes | str, last: SpacePicture | None, fine: bool
) -> Generator[None, None, Figure3D]:
    """It keeps the orientation of the last figure, if that was of a finished model."""
    before = last.figure if last and isinstance(last.figure, Figure3D) else None
    is_settled = before and before.outcome.model and before.outcome.model.status != "running"
    orientation = before.orientation if before and is_settled else None
    return figure_3d(outcome, None if isinstance(features, str) else features, orientation, fine)


def picture(
    source: Outcome, wanted: str, last: SpacePicture | None, fine: bool
) -> Generator[None, None, SpacePicture]:
    outcome, scene = embedded(source, last), source.scene
    yield
    features = yield from explicit_features(source)
    refusals = {"features": features} if isinstance(features, str) else {}
    if source.task.no_plane_note:
        refusals["3d"] = refusals["features"]
    own = "features" if source.scene_kernel.feature_names else ""
    usual = own, "2d" if scene.has_own_axes else "3d", "2d"
    choice = next(name for name in (wanted, *usual) if name in _PICTURES and name not in refusals)
    if choice == "2d":
        figure = along_w(outcome)
    elif choice == "features" and isinstance(features, FeatureAxes) and len(features.names) == 2:
        figure = on_two_features(source, features)
        figure = replace(figure, to_scale=is_to_scale(figure.places))
    else:
        figure_in_3d = yield from iter_figure_3d(outcome, features, last, fine)
        return SpacePicture(source, outcome, choice, refusals, figure_in_3d)
    if not fine and last and last.choice == choice and isinstance(last.figure, MappedOutcome):
        figure = replace(figure, to_scale=last.figure.to_scale)  # or the axes would jump during a drag
    figure.prepare()
    return SpacePicture(source, outcome, choice, refusals, figure)


def describe(shown: SpacePicture) -> str:
    """What a picture of feature space shows, and how far to trust it."""
    outcome, figure = shown.embedded, shown.figure
    if outcome.embedding is None:
        return "f is linear in feature space, so the curve is a straight line when y is drawn against it."
    shape, is_projection = (
        "straight" if isinstance(figure, MappedOutcome) else "flat",
        shown.choice != "features",
    )
    lead = "An exact projection of feature space" if is_projection else "Each point x is drawn at φ(x)"
    if not has_direction(outcome):
        no_w = "There is no direction w, so the axes are the kernel's principal components."
        sentences = [no_w if is_projection else f"{lead}."]
    elif 0 not in outcome.task.levels:
        sentences = [f"{lead}: the score is the place along w."]
    else:
        sentences = [f"{lead}: the boundary is {shape}."]
        if loss_has_margin(outcome.scene) and outcome.task.has_margin_width:
            sentences.append(f"The margins lie {number(1 / outcome.embedding.norm, 3)} from it.")
    if not outcome.scene_kernel.is_psd:
        sentences.append("This kernel may have no feature space: then lengths here have no meaning.")
    elif isinstance(figure, MappedOutcome) and figure.to_scale:
        sentences.append("Both axes have the same scale.")
    else:
        sentences.append("The axes have different scales.")
    if not is_projection and outcome.preprocessor.changes_units:
        sentences.append(f"x is in {outcome.preprocessor.units_name}.")
    if is_projection and outcome.embedding.sampled:
        sentences.append(f"The components are those of a sample of {LANDMARKS}.")
    return " ".join(sentences) + sampling_note(shown)


def number_line_note(shown: SpacePicture) -> str:
    has_line = isinstance(shown.figure, MappedOutcome) and len(shown.figure.line)
    return " The grey curve is the number line, bent." if has_line else ""


def sampling_note(shown: SpacePicture) -> str:
    count = len(shown.source.scene.points)
    is_sampled = isinstance(shown.figure, Figure3D) and count > MOST_POINTS
    return f" A sample of {MOST_POINTS:,} of the {count:,} points is drawn." if is_sampled else ""


class SpaceView(View[SpacePicture]):
    """What Feature space and Lift share: a plane and an orbit, of which a picture needs one."""

    group = "space"
    takes_from_plane = ("layers",)
    of_machine, reveals_answer = True, False

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.flat = OutcomePlane(self, "flat_picture", with_legend=True)
        self.flat.overlays.append(_paint_number_line)
        self.orbit = orbit.Orbit(self.document, lambda camera: self.set(camera=camera))
        self.last: SpacePicture | None = None
        self.document.replaced.connect(self.stop)

    def stop(self) -> None:
        self.last = None

    def choice(self, name: str, title: str, options: Mapping[str, Option]) -> Choice:
        """The control of the option `name`, with what the last picture says of each value."""
        shown, wanted = self.work.result, getattr(self.options, name)
        refusals = shown.refusals if shown else {}
        value = wanted if wanted in options and wanted not in refusals else shown.choice if shown else ""
        options = {key: replace(option, refusal=refusals.get(key, "")) for key, option in options.items()}
        return Choice(f"space_{name}", title, "", value, options, partial(self.choose, name), True)

    def choose(self, name: str, value: Any) -> None:
        self.set(**{name: value})

    def hint(self) -> str:
        return orbit.HINT if self.work.result and isinstance(self.work.result.figure, Figure3D) else ""


def _paint_number_line(ctx: Context) -> None:
    if isinstance(ctx.outcome, MappedOutcome) and len(ctx.outcome.line):
        ctx.lines([ctx.outcome.line], Stroke(ctx.theme.muted, ctx.style.scale, opacity=0.6))


@dataclass(frozen=True)
class FeatureSpaceOptions(ViewOptions):
    picture: Literal["auto", "2d", "3d", "features"] = "auto"
    camera: Camera = field(default_factory=Camera)


@register
class FeatureSpaceView(SpaceView):
    name, title = "feature_space", "Feature space"
    summary = "The space in which the boundary is flat"
    options: FeatureSpaceOptions = FeatureSpaceOptions()

    def controls(self) -> list[Control]:
        return [self.choice("picture", "Axes", _PICTURES)]

    def inputs(self) -> object:
        return self.outcome, self.options.picture, self.document.history.in_gesture

    def job(self) -> Steps:
        return picture(self.outcome, self.options.picture, self.last, not self.document.history.in_gesture)

    def take(self, shown: SpacePicture) -> None:
        last, self.last = self.last, shown
        if isinstance(shown.figure, MappedOutcome):
            has_other_axes = axis_names(self.flat.outcomes[0]) != axis_names(shown.figure)
            self.flat.show(shown.figure, fit=last is None or has_other_axes)

    def content(self, shown: SpacePicture) -> Part:
        if isinstance(shown.figure, MappedOutcome):
            return self.flat
        pose = shown.figure.poses["features" if shown.choice == "features" else "w"]
        return self.orbit.show(shown.figure, pose, self.options.camera)

    def caption(self, shown: SpacePicture) -> str:
        return describe(shown) + number_line_note(shown)
