"""Lines along which f has a given value, in the coordinates of the plane."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

import contourpy
import numpy as np

from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Bools, Floats
from svmviz.engine.results.predictor import Function
from svmviz.figure.field import Field

Lines = list[Floats]  # each an (n, 2) polyline

MAX_ISLANDS = 400
_ANGLES = np.linspace(0, 2 * np.pi, 17)
_RAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


# `contourpy.contour_generator` would check the grid and look for NaN, which takes longer than tracing.
contour_generator: Callable[..., contourpy.ContourGenerator] = partial(
    contourpy.SerialContourGenerator,
    corner_mask=False,
    line_type=contourpy.LineType.Separate,
    fill_type=contourpy.FillType.ChunkCombinedOffset,
    quad_as_tri=False,
    z_interp=contourpy.ZInterp.Linear,
)


def grid_nodes(xs: Floats, ys: Floats) -> Floats:
    """As `np.meshgrid`, in a tenth of the time."""
    nodes = np.empty((2, len(ys), len(xs)))
    nodes[0], nodes[1] = xs, ys[:, None]
    return nodes


def traced(field: Field, levels: Sequence[float]) -> list[Lines]:
    """The contour lines of each level. A level at the extreme of f has none: it would be rounding noise."""
    low, high = field.values.min(), field.values.max()
    tracer = contour_generator(*grid_nodes(field.xs, field.ys), field.values, field.undefined)
    noise = 1e-9
    return [
        cast(Lines, tracer.lines(level)) if low + noise < level < high - noise else [] for level in levels
    ]


def straight(
    function: Callable[[Floats], Floats], normal: Floats, viewport: Viewport, levels: Sequence[float]
) -> list[Lines]:
    """The contour lines of a linear f, computed from the centre of the view to avoid cancellation."""
    length = np.hypot(*normal)
    across = normal / length
    reach = np.hypot(*(np.array([viewport.width, viewport.height]) / viewport.scale))
    along = reach * np.array([-across[1], across[0]])
    offsets = (np.asarray(levels) - function(viewport.centre[None])[0]) / length
    feet = viewport.centre + offsets[:, None] * across
    return [
        [np.array([foot - along, foot + along])] if abs(offset) < reach else []
        for foot, offset in zip(feet, offsets, strict=True)
    ]


def with_islands(
    lines: Lines, function: Function, field: Field, places: Floats, values: Floats, level: float = 0.0
) -> Lines:
    """The traced lines, with the contours around single points that are smaller than a cell (a large γ).

    The grid misses such an island or, if one node lies in it, draws a diamond as large as a cell.
    """
    cell = np.array([field.xs[1] - field.xs[0], field.ys[1] - field.ys[0]])
    column, row = np.searchsorted(field.xs, places[:, 0]), np.searchsorted(field.ys, places[:, 1])
    seen = (column > 0) & (column < len(field.xs)) & (row > 0) & (row < len(field.ys))
    places, inside, column, row = places[seen], values[seen] > level, column[seen], row[seen]
    corners = np.stack([field.values[row - up, column - back] > level for up in (0, 1) for back in (0, 1)])
    is_lost, diamonds = (corners != inside).all(axis=0), {}
    for index in [index for index, line in enumerate(lines) if len(line) == 5][:MAX_ISLANDS]:
        offsets = np.abs(places - lines[index][:4].mean(axis=0)) / cell
        for point in np.flatnonzero(
            (offsets < 0.5).all(axis=1) & ((corners == inside).sum(axis=0) == 1)
        ).tolist():
            is_lost[point], diamonds[point] = True, index
    lost = np.flatnonzero(is_lost & (np.abs(values[seen] - level) > 1e-9))[:MAX_ISLANDS]
    if not lost.size:
        return lines
    centres, inside = places[lost, None], inside[lost, None]

    def is_inside(radii: Floats) -> Bools:
        probes = centres + radii[..., None] * _RAYS * cell
        return (function(probes.reshape(-1, 2)).reshape(radii.shape) > level) == inside

    # Bisect on the logarithm of the radius: an island can be any amount smaller than a cell.
    far = np.full((len(lost), len(_RAYS)), 1.5)  # in cells
    near = far * 1e-9
    for _ in range(14):
        middle = np.sqrt(near * far)
        within = is_inside(middle)
        near, far = np.where(within, middle, near), np.where(within, far, middle)
    closed = ~is_inside(far)
    loops = centres + np.sqrt(near * far)[..., None] * _RAYS * cell
    replaced = {diamonds.get(point) for point in lost[closed.all(axis=1)].tolist()}
    kept = [line for index, line in enumerate(lines) if index not in replaced]
    return kept + [loop[ends] for loop, ends in zip(loops, closed, strict=True) if ends.sum() > 1]


def curve(function: Function, viewport: Viewport, through: Floats, fine: bool) -> Floats:
    """The graph of f across the view, also sampled at the x in `through` so that no spike is missed."""
    xs = viewport.nodes(1.0 if fine else 3.0)[0]
    through = through[(through > xs[0]) & (through < xs[-1])]
    xs = np.union1d(xs, through) if len(through) < len(xs) else xs
    with np.errstate(over="ignore", invalid="ignore"):
        heights = np.nan_to_num(function(xs[:, None]))
    return np.column_stack([xs, heights])
