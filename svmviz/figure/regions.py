"""The regions of a model of many classes, as polygons, and the borders between them.

Marching squares finds the edges of the grid along which the label changes. Each vertex is then moved along
its edge to where the machines' f, interpolated linearly, change the label, so a border is as smooth as f.
"""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import contourpy
import numpy as np

from svmviz.engine.arrays import Bools, Floats, Ints
from svmviz.engine.multiclass import MulticlassFunction
from svmviz.engine.predictor import Function
from svmviz.figure.contours import Lines
from svmviz.figure.field import Field, Sampler
from svmviz.figure.viewport import Viewport

Labelling = Callable[[Floats], Ints | Bools]  # from each machine's f, along the first axis, to labels from 0

_BISECTIONS = 5  # to 1/64 of a cell

# `contourpy.contour_generator` would check the grid again for each label, which takes longer than tracing.
_contour_generator: Callable[..., contourpy.ContourGenerator] = partial(
    contourpy.SerialContourGenerator,
    corner_mask=False,
    line_type=contourpy.LineType.Separate,
    fill_type=contourpy.FillType.ChunkCombinedOffset,
    quad_as_tri=False,
    z_interp=contourpy.ZInterp.Linear,
)


@dataclass(frozen=True, eq=False)
class Regions:
    """A polygon is a list of closed rings, to be filled by the even-odd rule."""

    polygons: Mapping[int, Lines]  # by class
    borders: Lines
    undecided: Lines  # the polygon in which the vote ties, or no machine claims a point


class _Crossings:
    """Where the label changes along the edges of the grid.

    Positions are (column, row) in half cells, so that a node has two even coordinates, the middle of an edge
    one, and the middle of a cell none. The arrays have an entry for each position.
    """

    def __init__(self, values: Floats, labels: Ints | Bools, labelling: Labelling) -> None:
        self.labels = labels
        self._nodes = 2.0 * np.indices(labels.shape)[::-1]
        shape = (2 * labels.shape[0] - 1, 2 * labels.shape[1] - 1)
        crossed = np.zeros(shape, bool)
        crossed[::2, 1::2] = labels[:, 1:] != labels[:, :-1]
        crossed[1::2, ::2] = labels[1:] != labels[:-1]
        rows, columns = np.divmod(np.flatnonzero(crossed), shape[1])
        low, high = (rows // 2, columns // 2), ((rows + 1) // 2, (columns + 1) // 2)
        start, change = values[:, *low], values[:, *high] - values[:, *low]
        share, first = np.full(len(rows), 0.5), labels[low]
        for step in 0.25 / 2 ** np.arange(_BISECTIONS):
            share += np.where(labelling(start + share * change) == first, step, -step)
        self.places = np.zeros((*shape, 2))  # of the crossings, as fractional (column, row) of the grid
        self.places[rows, columns] = np.column_stack(
            [low[1] + share * (columns % 2), low[0] + share * (rows % 2)]
        )
        self.larger_label = np.full(shape, -1, np.int16)  # of the two at the ends of a crossed edge
        self.larger_label[rows, columns] = np.maximum(first, labels[high])
        self._crossed = crossed

    def junctions(self, cells: Ints) -> tuple[Bools, Floats]:
        """Whether three or four borders meet in each cell, and where: at the mean of their crossings."""
        columns, rows = (cells[:, None] + [(1, 0), (-1, 0), (0, 1), (0, -1)]).T
        counts = self._crossed[rows, columns].sum(axis=0)
        return counts > 2, self.places[rows, columns].sum(axis=0) / np.maximum(counts, 1)[:, None]

    def outline(self, label: int) -> tuple[Floats, Ints, Bools]:
        """The vertices of a label's rings, where each ring starts, and which segments are borders.

        A segment is indexed by its first vertex. A border belongs to the lower of its two labels.
        """
        tracer = _contour_generator(*self._nodes, (self.labels == label).astype(float), None)
        filled: Any = tracer.filled(0.5, 2.0)
        halves, starts = np.rint(filled[0][0]).astype(np.int64), filled[1][0].astype(np.int64)
        columns, rows = halves.T
        is_crossing = self._crossed[rows, columns]  # the other vertices are nodes on the edge of the view
        vertices = np.where(is_crossing[:, None], self.places[rows, columns], halves / 2)
        has_border = self.larger_label[rows, columns] > label
        is_inner = np.append(is_crossing[:-1] & is_crossing[1:], False)
        is_inner[starts[1:] - 1] = False
        inner = np.flatnonzero(is_inner)
        is_junction, meetings = self.junctions((halves[inner] + halves[inner + 1]) // 4 * 2 + 1)
        after = inner[is_junction] + 1
        return (
            np.insert(vertices, after, meetings[is_junction], axis=0),
            starts + np.searchsorted(after, starts),
            np.insert(is_inner & has_border, after, has_border[after]),
        )


def _places(field: Field, vertices: Floats) -> Floats:
    """The coordinates on the plane of fractional (column, row) of the grid."""
    cell = [np.ptp(axis) / (len(axis) - 1) for axis in (field.xs, field.ys)]
    return vertices * cell + (field.xs[0], field.ys[0])


def _partition(field: Field, crossings: _Crossings) -> Generator[None, None, tuple[dict[int, Lines], Lines]]:
    """The polygon of each label that occurs, and each border once."""
    polygons, borders = {}, []
    for label in np.flatnonzero(np.bincount(crossings.labels.ravel())).tolist():
        yield
        vertices, starts, is_border = crossings.outline(label)
        places = _places(field, vertices)
        polygons[label] = np.split(places, starts[1:-1])
        runs = np.flatnonzero(np.diff(is_border, prepend=False)).reshape(-1, 2)
        borders += [places[first : last + 1] for first, last in runs]
    return polygons, borders


def is_undecided(function: MulticlassFunction, scores: Floats) -> Bools:
    """Whether the vote ties or, one against the rest, no machine has f > 0."""
    best = scores.max(axis=-1)
    return (scores == best[..., None]).sum(axis=-1) > 1 if function.is_voting else best <= 0


def trace(
    function: MulticlassFunction, viewport: Viewport, fine: bool, sampler: Sampler
) -> Generator[None, None, Regions]:
    machines = function.machine_functions
    field = yield from sampler.sample(machines.grid, viewport, fine, len(machines))
    scores = function.scores(field.values)
    classes = _Crossings(field.values, scores.argmax(axis=-1), lambda f: function.scores(f).argmax(axis=-1))
    polygons, borders = yield from _partition(field, classes)
    if not (unsure := is_undecided(function, scores)).any():
        return Regions(polygons, borders, [])
    crossings = _Crossings(field.values, unsure, lambda f: is_undecided(function, function.scores(f)))
    vertices, starts, _ = crossings.outline(1)
    return Regions(polygons, borders, np.split(_places(field, vertices), starts[1:-1]))


def borders_of_scores(
    function: Function, class_count: int, viewport: Viewport, fine: bool, sampler: Sampler
) -> Generator[None, None, Lines]:
    """The borders of a model that has no machines, and gives each class's score directly."""
    field = yield from sampler.sample(
        lambda xs, ys: np.moveaxis(function.grid(xs, ys), -1, 0), viewport, fine, class_count
    )
    best = partial(np.argmax, axis=0)
    return (yield from _partition(field, _Crossings(field.values, best(field.values), best)))[1]
