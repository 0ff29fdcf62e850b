"""The geometry of the 3D pictures: the points, the bent input space and the boundary, in several poses."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.draw.axis import NO_AXIS, Axis
from svmviz.engine.data.arrays import Floats, Ints, stable_sample
from svmviz.engine.results.functions import Plane
from svmviz.errors import InputError
from svmviz.figure.contours import contour_generator
from svmviz.figure.outcome import Outcome
from svmviz.views.space.features import FeatureAxes

MOST_POINTS = 1500  # that are drawn
HALF = np.array([1.0, 1.0, 0.85])  # the half sides of the box in which a figure is drawn
_RINGS, _SPOKES = 18, 48  # cells of the mesh over a plane
_CURVE_NODES = 160  # along a number line
_CHUNK = 1024  # evaluations of f between two yields
_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True, eq=False)
class Pose:
    """Places in the box. f is linear there: it is −1, 0 and +1 where normal · place is one of `levels`."""

    points: Floats  # (n, 3)
    nodes: Floats  # (m, 3), of the mesh
    cut: Floats  # (segments, 2, 3): where the mesh meets f = 0
    normal: Floats  # it never points down
    along_w: Floats  # the direction of w, which differs from `normal` where the axes have different scales
    levels: Floats
    axes: tuple[Axis, ...]  # each runs from one side of the box to the other

    def towards(self, other: "Pose", share: float) -> "Pose":
        """On the way, only an axis that both have is labelled."""
        if share <= 0 or share >= 1:
            return other if share >= 1 else self
        names = ("points", "nodes", "cut", "normal", "along_w", "levels")
        moved = {name: (1 - share) * getattr(self, name) + share * getattr(other, name) for name in names}
        axes = tuple(one if one == two else NO_AXIS for one, two in zip(self.axes, other.axes, strict=True))
        return Pose(**moved, axes=axes)


@dataclass(frozen=True, eq=False)
class Mesh:
    """Nodes that cover the input space around the points: a polar grid, a line, or none."""

    nodes: Floats  # (m, columns)
    values: Floats  # f at each
    cells: Ints  # (k, 4), the nodes at the corners of each
    lines: Ints  # (l, 2), the nodes at the ends of each segment of the grid
    cut: Floats  # (segments, 2, columns), along which f = 0

    @classmethod
    def empty(cls, columns: int = 2) -> "Mesh":
        indices = np.empty((0, 4), np.int64)
        return cls(np.empty((0, columns)), np.empty(0), indices, indices[:, :2], np.empty((0, 2, columns)))


@dataclass(frozen=True, eq=False)
class Orientation:
    """The rotation of feature space in the figure. It is kept between frames, so that nothing flips."""

    up: float  # +1 where w points up, −1 where it points down
    turn: Floats  # orthogonal, 2 × 2


@dataclass(frozen=True, eq=False)
class Figure3D:
    """Its poses are "w", perhaps "features", and for points in a plane "input" and "height"."""

    outcome: Outcome  # placed in feature space
    rows: Ints  # the points that are drawn
    mesh: Mesh
    orientation: Orientation
    poses: Mapping[str, Pose]


def has_direction(outcome: Outcome) -> bool:
    """Whether the first coordinate in feature space is along w."""
    return outcome.embedding is not None and outcome.embedding.norm > 0


def _evaluated(outcome: Outcome, places: Floats) -> Generator[None, None, Floats]:
    if outcome.model is None:
        return np.zeros(len(places))
    parts = []
    for first in range(0, len(places), _CHUNK):
        with np.errstate(over="ignore", invalid="ignore"):
            parts.append(outcome.model.function(places[first : first + _CHUNK].copy()))
        yield
    return np.clip(np.nan_to_num(np.concatenate(parts)), -1e30, 1e30)


def _bounding_ellipse(places: Floats) -> tuple[Floats, Floats]:
    """The centre and the half-axes of an ellipse that holds the places."""
    centre, spans = (places.min(axis=0) + places.max(axis=0)) / 2, np.ptp(places, axis=0)
    spans = np.where(spans > 0, spans, spans.max() or 1.0)
    return centre, spans * 1.06 * (np.hypot(*((places - centre) / spans).T).max() or 1.0)


def _segments(lines: Iterable[NDArray[Any]]) -> NDArray[Any]:
    """The two ends of each segment of polylines, whose vertices are places or indices."""
    return np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])


def _polar_mesh(outcome: Outcome, centre: Floats, radii: Floats, fine: bool) -> Generator[None, None, Mesh]:
    """f = 0 is traced on a grid twice as fine as the cells."""
    angles = np.linspace(0, 2 * np.pi, 2 * _SPOKES + 1)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    grid = centre + radii * np.linspace(0, 1, 2 * _RINGS + 1)[:, None, None] * circle
    values = (yield from _evaluated(outcome, grid.reshape(-1, 2))).reshape(grid.shape[:2])
    traced = contour_generator(grid[..., 0].copy(), grid[..., 1].copy(), values, None).lines(0.0)
    has_cut = len(traced) and 0 in outcome.task.levels
    cut = _segments([np.asarray(line) for line in traced]) if has_cut else np.empty((0, 2, 2))
    index = np.arange((_RINGS + 1) * (_SPOKES + 1)).reshape(_RINGS + 1, -1)
    corners = index if fine else index[::2, ::2]
    cells = np.stack([corners[:-1, :-1], corners[1:, :-1], corners[1:, 1:], corners[:-1, 1:]], axis=2)
    lines = np.concatenate([_segments(index[2::2]), _segments(index[:, :-1:2].T)])
    return Mesh(grid[::2, ::2].reshape(-1, 2), values[::2, ::2].ravel(), cells.reshape(-1, 4), lines, cut)


def line_nodes(items: Floats) -> Floats:
    """Evenly spaced numbers from the least of one column to its largest, shaped (m, 1)."""
    return np.linspace(items.min(), items.max(), _CURVE_NODES)[:, None]


def _mesh(outcome: Outcome, items: Floats, fine: bool) -> Generator[None, None, Mesh]:
    try:
        if outcome.scene.is_plane:
            return (yield from _polar_mesh(outcome, *_bounding_ellipse(items), fine))
        if outcome.scene.is_line:
            values, lines = (yield from _evaluated(outcome, line_nodes(items))), np.arange(_CURVE_NODES)[None]
            return replace(Mesh.empty(1), nodes=line_nodes(items), values=values, lines=_segments(lines))
    except InputError:  # the kernel has no value between the points
        pass
    return Mesh.empty()


def _choose_orientation(items: Floats, across: Floats, f: Floats) -> Orientation:
    """Rotate feature space to match the plane (orthogonal Procrustes), with the surface opening upwards."""
    centre, half_axes = _bounding_ellipse(items)
    plane = (items - centre) / half_axes
    left, _, right = np.linalg.svd((across - across.mean(axis=0)).T @ (plane - plane.mean(axis=0)))
    radii = np.hypot(*plane.T)
    opens_down = np.mean((f - f.mean()) * radii) < -0.4 * f.std() * radii.std()
    is_planar = np.ptp(across[:, 1]) <= 1e-6 * np.ptp(across[:, 0])  # a linear kernel's could be seen edge on
    return Orientation(-1.0 if opens_down else 1.0, np.eye(2) if is_planar else left @ right)


def _axis(name: str, points: Floats, nodes: Floats, reach: float, up: float = 1.0) -> Axis:
    """It holds the points, and those nodes of the mesh that lie within `reach` times their span of them."""
    low, high = float(points.min()), float(points.max())
    span = high - low if high - low > 1e-9 * max(abs(low), abs(high)) else max(abs(low), 1.0)
    low = max(nodes.min(initial=low), low - reach * span) - 0.04 * span
    high = min(nodes.max(initial=high), high + reach * span) + 0.04 * span
    return Axis(low, high, name) if up > 0 else Axis(high, low, name)


def _pose(parts: Sequence[Floats], axes: Sequence[Axis], f: Plane | None) -> Pose:
    """Fit the coordinates of the points, the nodes and the cut into the box."""
    low, high = np.array([(axis.low, axis.high) for axis in axes]).T
    centre, unit = (low + high) / 2, (high - low) / 2 / HALF
    points, nodes, cut = ((part - centre) / unit for part in parts)
    if f is None or not f.w.any():
        return Pose(points, nodes, cut, _UP, _UP, np.zeros(3), tuple(axes))
    gradient = f.w * unit
    size = np.copysign(np.linalg.norm(gradient), gradient[2])
    along, levels = f.w / unit / (f.w @ f.w) * size, (np.array([-1.0, 0.0, 1.0]) - f(centre[None])) / size
    return Pose(points, nodes, cut, gradient / size, along, levels, tuple(axes))


def _along_w(parts: Sequence[Floats], orientation: Orientation, norm: float) -> Pose:
    """The parts are in the coordinates of the embedding. The two level axes get the same scale."""
    turned = [np.concatenate([p[..., 1:] @ orientation.turn, p[..., :1]], axis=-1) for p in parts]
    points, nodes = turned[0].T, turned[1].T
    names = ["across w", "across w", "f(x)/‖w‖, along w"] if norm else [f"component {k}" for k in (2, 3, 1)]
    middles, spans = (points.min(axis=1) + points.max(axis=1)) / 2, np.ptp(points, axis=1)
    half = 0.58 * (spans[:2].max() if spans[:2].max() > 1e-9 * spans[2] else spans[2] or 1.0)
    level = [Axis(middles[k] - half, middles[k] + half, names[k]) for k in (0, 1)]
    upright = _axis(names[2], points[2], nodes[2], 0.25, orientation.up)
    return _pose(turned, [*level, upright], Plane(norm * _UP, np.zeros(3), 0.0))


def _over_input(outcome: Outcome, rows: Ints, mesh: Mesh, up: float) -> dict[str, Pose]:
    """The points lying in their plane, and each at the height f over it."""
    items, f, names = outcome.scene.points.items[rows], outcome.decision[rows], outcome.scene.feature_names
    f, (centre, radii) = np.nan_to_num(f), _bounding_ellipse(items)
    level = [Axis(centre[k] - radii[k], centre[k] + radii[k], names[k]) for k in (0, 1)]
    heights = (f, mesh.values, np.zeros(mesh.cut.shape[:-1]))
    parts = [
        np.concatenate([part, height[..., None]], axis=-1)
        for part, height in zip((items, mesh.nodes, mesh.cut), heights, strict=True)
    ]
    lifted = _pose(parts, [*level, _axis("f(x)", f, mesh.values, 1.0, up)], Plane(_UP, np.zeros(3), 0.0))
    points, nodes, cut = (part * (1, 1, 0) - HALF * _UP for part in (lifted.points, lifted.nodes, lifted.cut))
    lying = Pose(points, nodes, cut, _UP, _UP, np.full(3, -HALF[2]), (*level, NO_AXIS))
    return {"input": lying, "height": lifted} if outcome.model else {"input": lying}


def _on_features(features: FeatureAxes, items: Floats, mesh: Mesh) -> Pose:
    parts = [features.phi(items), np.empty((0, 3)), np.empty((0, 2, 3))]
    if len(mesh.nodes):
        cut = features.phi(mesh.cut.reshape(-1, items.shape[1])).reshape(-1, 2, 3)
        parts[1:] = features.phi(mesh.nodes), cut
    axes = [_axis(name, parts[0][:, k], parts[1][:, k], 0.35) for k, name in enumerate(features.names)]
    return _pose(parts, axes, features.plane)


def figure_3d(
    outcome: Outcome,
    features: FeatureAxes | None = None,
    orientation: Orientation | None = None,
    fine: bool = True,
) -> Generator[None, None, Figure3D]:
    """The figure of an outcome that is placed in feature space. By default it is oriented for the lift."""
    embedding, seen = outcome.embedding, outcome.preprocessed
    assert embedding is not None
    rows = stable_sample(len(seen.scene.points), MOST_POINTS)
    items, places, is_plane = seen.scene.points.items[rows], embedding.places[rows], seen.scene.is_plane
    mesh = yield from _mesh(seen, items, fine)
    if orientation is None and is_plane and embedding.norm:
        orientation = _choose_orientation(items, places[:, 1:], outcome.decision[rows])
    orientation = orientation or Orientation(1.0, np.eye(2))
    try:
        mapped = [places]
        for part, values in ((mesh.nodes, mesh.values), (mesh.cut, np.zeros(mesh.cut.shape[:-1]))):
            found = embedding.projection(part.reshape(-1, part.shape[-1]), values.ravel())
            mapped.append(np.nan_to_num(found).reshape(*part.shape[:-1], 3))
            yield
    except InputError:  # as in `_mesh`, where there is no model to evaluate
        mesh, mapped = Mesh.empty(), [places, np.empty((0, 3)), np.empty((0, 2, 3))]
    poses = {"w": _along_w(mapped, orientation, embedding.norm)}
    if is_plane:
        poses |= _over_input(seen, rows, mesh, orientation.up)
    if features and len(features.names) == 3:
        poses["features"] = _on_features(features, items, mesh)
    return Figure3D(outcome, rows, mesh, orientation, poses)
