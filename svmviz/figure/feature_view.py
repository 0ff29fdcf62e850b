"""Feature space in 2D and 3D, and the lift: an animation from the input plane to feature space."""

from collections.abc import Generator
from dataclasses import dataclass, fields

import numpy as np
from contourpy import contour_generator

from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Floats, Ints, stable_sample
from svmviz.engine.geometry.feature_space import LANDMARKS, Embedding
from svmviz.engine.results.predictor import Function
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome, loss_has_margin

MOST_POINTS = 1500  # drawn in three dimensions
RINGS, SPOKES = 18, 48  # cells of the mesh
FLOOR, CEILING = -0.8, 0.8  # of the lift, whose mesh has radius 1
LEAST_HEIGHT = 0.5  # heights in feature space are stretched until the points span ± this
_CHUNK = 1024  # evaluations of f between two yields


class _AgainstPrediction(Outcome):
    """A regression with the prediction as its first axis, which makes the curve a straight line."""

    @property
    def on_plane(self) -> bool:
        return False


def in_feature_space(outcome: Outcome, previous: Embedding | None = None) -> Outcome:
    if outcome.model_type.has_targets:
        return _AgainstPrediction(**{field.name: getattr(outcome, field.name) for field in fields(outcome)})
    if outcome.flat is not None or not len(outcome.scene.points):
        return outcome
    return outcome.flattened(previous)


def has_direction(outcome: Outcome) -> bool:
    """Whether the picture's first axis is w."""
    return outcome.flat is not None and outcome.flat.norm > 0


def caption(outcome: Outcome, view: str) -> str:
    """What the view "flat", "3d" or "lift" of an outcome in feature space shows, and how far to trust it."""
    count = len(outcome.scene.points)
    if outcome.model_type.has_targets:
        if outcome.model is None:
            return outcome.hint or "There is no model to show."
        return "f is linear in feature space, so the curve is a straight line when y is drawn against it."
    if outcome.flat is None:
        return outcome.hint or "There are no points yet."
    if not has_direction(outcome):
        sentences = ["There is no direction w, so the axes are the kernel's principal components."]
    elif view == "lift":
        sentences = ["Each point is f(x)/‖w‖ from the plane f = 0, along w. Heights are stretched to fit."]
    elif outcome.model_type.has_pairs:
        sentences = ["An exact projection of feature space: the score is the place along w."]
    else:
        shape = "flat" if view == "3d" else "straight"
        sentences = [f"An exact projection of feature space: the boundary is {shape}."]
        if loss_has_margin(outcome.scene) and outcome.model_type.has_margin_width:
            sentences.append(
                f"The margins lie at ±{number(1 / outcome.flat.norm, 3)}. Distances are to scale."
            )
    if outcome.kernel and not outcome.kernel.is_psd:
        sentences.append("This kernel may have no feature space: then lengths here have no meaning.")
    if view != "flat" and count > MOST_POINTS:
        sentences.append(f"A sample of {MOST_POINTS:,} of the {count:,} points is drawn.")
    if view != "lift" and outcome.flat.sampled:
        sentences.append(f"The components are those of a sample of {LANDMARKS}.")
    return " ".join(sentences)


@dataclass(frozen=True, eq=False)
class Coordinates3D:
    """The geometry of a 3D figure, scaled to radius 1. The third coordinate is up, and follows f."""

    points: Floats
    mesh: Floats  # (RINGS + 1, SPOKES + 1, 3), or empty
    cut: Floats  # (segments, 2, 3): where the mesh meets f = 0
    levels: Floats  # the heights of f = −1, 0 and +1
    floor: float
    stretch: float = 1.0  # of the heights in feature space, where the points would look flat without it

    def towards(self, other: "Coordinates3D", share: float) -> "Coordinates3D":
        pairs = ((getattr(self, field.name), getattr(other, field.name)) for field in fields(self))
        return Coordinates3D(*(start + share * (end - start) for start, end in pairs))


@dataclass(frozen=True, eq=False)
class Orientation:
    """The rotation of feature space in the figure. It is kept between frames, so that nothing flips."""

    up: float  # +1 where w points up, −1 where it points down
    turn: Floats  # orthogonal, 2 × 2


@dataclass(frozen=True, eq=False)
class Figure3D:
    outcome: Outcome
    rows: Ints  # the points that are drawn
    mesh_values: Floats  # f at each node of the mesh
    orientation: Orientation
    exact: Coordinates3D  # feature space itself
    lifted: Coordinates3D | None  # the graph of f over the input plane, if there is one

    def pose(self, stage: float) -> Coordinates3D:
        """Interpolate the lift: 0 is the flat plane, 1 the graph of f over it, and 2 is feature space."""
        if self.lifted is None:
            return self.exact
        if stage >= 1:
            return self.lifted.towards(self.exact, stage - 1)
        lifted = self.lifted
        on_floor = (part * (1, 1, 0) + (0, 0, FLOOR) for part in (lifted.points, lifted.mesh, lifted.cut))
        points, mesh, cut = on_floor
        return Coordinates3D(points, mesh, cut, np.full(3, FLOOR), FLOOR).towards(lifted, stage)


def _evaluated(function: Function, places: Floats) -> Generator[None, None, Floats]:
    flat, parts = places.reshape(-1, 2), [np.empty(0)]
    for first in range(0, len(flat), _CHUNK):
        with np.errstate(over="ignore", invalid="ignore"):
            parts.append(function(flat[first : first + _CHUNK].copy()))
        yield
    return np.clip(np.nan_to_num(np.concatenate(parts)), -1e30, 1e30).reshape(places.shape[:-1])


def _bounding_ellipse(places: Floats) -> tuple[Floats, Floats]:
    """The centre and the half-axes of an ellipse that holds the places."""
    centre, spans = (places.min(axis=0) + places.max(axis=0)) / 2, np.ptp(places, axis=0)
    spans = np.where(spans > 0, spans, spans.max() or 1.0)
    return centre, spans * 1.06 * (np.hypot(*((places - centre) / spans).T).max() or 1.0)


def _mesh(
    outcome: Outcome, centre: Floats, radii: Floats
) -> Generator[None, None, tuple[Floats, Floats, Floats]]:
    """The nodes of a polar mesh on the unit disc, f at each, and the segments along which f = 0."""
    assert outcome.model is not None
    angles = np.linspace(0, 2 * np.pi, 2 * SPOKES + 1)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    nodes = np.linspace(0, 1, 2 * RINGS + 1)[:, None, None] * circle
    try:
        values = yield from _evaluated(outcome.model.function, centre + radii * nodes)
    except InputError:  # the kernel has no value between the points
        return np.empty((0, 0, 2)), np.empty((0, 0)), np.empty((0, 2, 2))
    tracer = contour_generator(nodes[..., 0], nodes[..., 1], values)
    lines = [np.asarray(line) for line in tracer.lines(0.0)] if not outcome.model_type.has_pairs else []
    cut = np.concatenate([np.empty((0, 2, 2)), *(np.stack([line[:-1], line[1:]], axis=1) for line in lines)])
    return nodes[::2, ::2], values[::2, ::2], cut


def _choose_orientation(plane: Floats, across: Floats, f: Floats) -> Orientation:
    """Rotate feature space to match the plane (orthogonal Procrustes), with the surface opening upwards."""
    left, _, right = np.linalg.svd((across - across.mean(axis=0)).T @ (plane - plane.mean(axis=0)))
    radii = np.hypot(*plane.T)
    opens_down = np.mean((f - f.mean()) * radii) < -0.4 * f.std() * radii.std()
    is_planar = np.ptp(across[:, 1]) <= 1e-6 * np.ptp(across[:, 0])  # a linear kernel's could be seen edge on
    return Orientation(-1.0 if opens_down else 1.0, np.eye(2) if is_planar else left @ right)


def _in_feature_space(parts: list[Floats], orientation: Orientation, norm: float) -> Coordinates3D:
    """Rotate, centre and scale the feature-space coordinates of the points, the mesh and the boundary."""
    turned = [
        np.concatenate([p[..., 1:] @ orientation.turn, orientation.up * p[..., :1]], axis=-1) for p in parts
    ]
    levels = orientation.up * np.array([-1.0, 0.0, 1.0]) / (norm or np.inf)
    centre = (turned[0].min(axis=0) + turned[0].max(axis=0)) / 2
    offsets = turned[0] - centre
    size = max(1.08 * np.hypot(*offsets[:, :2].T).max(), np.abs(offsets[:, 2]).max() / 0.72) or 1.0
    tallest = np.abs(offsets[:, 2]).max() / size
    stretch = max(1.0, LEAST_HEIGHT / tallest) if norm and tallest else 1.0
    zoom = np.array([1.0, 1.0, stretch]) / size
    points, mesh, cut = ((part - centre) * zoom for part in turned)
    return Coordinates3D(points, mesh, cut, (levels - centre[2]) * zoom[2], FLOOR, stretch)


def _lifted(parts: list[Floats], f: Floats, mesh_values: Floats, up: float) -> Coordinates3D:
    """Give the points, the mesh and the boundary, which lie on the unit disc, the height f."""
    low, high = (up * f).min(), (up * f).max()
    reach = (high - low) or 1.0  # between and beyond the points f can grow far larger than at any of them
    low = max((up * mesh_values).min(initial=low), low - reach)
    high = min((up * mesh_values).max(initial=high), high + reach)

    def height(values: Floats) -> Floats:
        return FLOOR + 0.06 + (up * values - low) / ((high - low) or 1.0) * (CEILING - FLOOR - 0.06)

    values = (f, mesh_values, np.zeros(parts[2].shape[:-1]))
    points, mesh, cut = (
        np.concatenate([part, height(value)[..., None]], axis=-1)
        for part, value in zip(parts, values, strict=True)
    )
    return Coordinates3D(points, mesh, cut, height(np.array([-1.0, 0.0, 1.0])), FLOOR)


def figure_3d(outcome: Outcome, orientation: Orientation | None = None) -> Generator[None, None, Figure3D]:
    """The 3D figure of an outcome in feature space. By default it is oriented to show the lift best."""
    flat, scene = outcome.flat, outcome.preprocessed.scene
    assert flat is not None
    rows = stable_sample(len(scene.points), MOST_POINTS)
    places = flat.places[rows]
    if not (scene.is_plane and flat.norm):
        orientation = orientation or Orientation(1.0, np.eye(2))
        exact = _in_feature_space([places, np.empty((0, 0, 3)), np.empty((0, 2, 3))], orientation, flat.norm)
        return Figure3D(outcome, rows, np.empty((0, 0)), orientation, exact, None)
    centre, radii = _bounding_ellipse(scene.points.items[rows])
    plane, f = (scene.points.items[rows] - centre) / radii, outcome.decision[rows]
    nodes, mesh_values, cut = yield from _mesh(outcome.preprocessed, centre, radii)
    orientation = orientation or _choose_orientation(plane, places[:, 1:], f)
    mapped = [places]
    for part, values in ((nodes, mesh_values), (cut, np.zeros(cut.shape[:-1]))):
        found = flat.projection((centre + radii * part).reshape(-1, 2), values.ravel())
        mapped.append(np.nan_to_num(found).reshape(*part.shape[:-1], 3))
        yield
    lifted = _lifted([plane, nodes, cut], f, mesh_values, orientation.up)
    return Figure3D(
        outcome, rows, mesh_values, orientation, _in_feature_space(mapped, orientation, flat.norm), lifted
    )
