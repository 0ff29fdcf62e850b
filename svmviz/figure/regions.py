"""The regions of a model of many classes, as polygons, and the borders between them.

Marching squares finds the edges of the grid along which the label changes. Each vertex is then moved along
its edge to where the machines' f, interpolated linearly, change the label, so a border is as smooth as f.
"""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from svmviz.draw.viewport import Complex, Viewport, as_pairs
from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.results.joint import JointFunction
from svmviz.engine.results.multiclass import Classes, MulticlassFunction
from svmviz.engine.results.predictor import Function
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings
from svmviz.figure.contours import Lines, contour_generator, grid_nodes, traced
from svmviz.figure.field import Field, Sampler

Labelling = Callable[[Floats], Ints | Bools]  # from each machine's f, along the first axis, to labels from 0

_BLOCK_VALUES = 1 << 19  # of the machines' f that are bisected at once
_BISECTION_STEPS = (1 / 4, 1 / 8, 1 / 16, 1 / 32, 1 / 64)  # in cells
MOST_LINES = 21  # the pairs of seven classes; more would hide the points
MachineLines = dict[Classes, Lines]


@dataclass(frozen=True, eq=False)
class Regions:
    """A polygon is a list of closed rings, to be filled by the even-odd rule."""

    polygons: Mapping[int, Lines]  # by class
    borders: Lines
    undecided: Lines  # the polygon in which the vote ties, or no machine claims a point
    machine_lines: MachineLines  # empty unless they were asked for


class _Crossings:
    """Where the label changes along the edges of the grid.

    Positions are (column, row) in half cells, so that a node has two even coordinates, the middle of an edge
    one, and the middle of a cell none. The arrays have an entry for each position, row after row.
    """

    def __init__(self, values: Floats, labels: Ints | Bools, labelling: Labelling) -> None:
        self.labels = labels
        height, width = labels.shape
        self._nodes = grid_nodes(np.arange(0.0, 2 * width, 2), np.arange(0.0, 2 * height, 2))
        self._width = 2 * width - 1
        crossed = np.zeros((2 * height - 1, self._width), bool)
        crossed[::2, 1::2] = labels[:, 1:] != labels[:, :-1]
        crossed[1::2, ::2] = labels[1:] != labels[:-1]
        self._crossed = crossed.ravel()
        (edges,) = self._crossed.nonzero()
        rows, columns = np.divmod(edges, self._width)
        low, high = rows // 2 * width + columns // 2, (rows + 1) // 2 * width + (columns + 1) // 2
        flat, first = values.reshape(len(values), -1), labels.take(low)
        share, length = np.full(len(edges), 0.5), max(1, _BLOCK_VALUES // len(values))
        for some in (slice(at, at + length) for at in range(0, len(edges), length)):
            start = flat.take(low[some], axis=1)
            change = flat.take(high[some], axis=1) - start
            for step in _BISECTION_STEPS:
                share[some] += np.where(labelling(start + share[some] * change) == first[some], step, -step)
        self._places = np.zeros(crossed.size, complex)  # of the crossings, as column + i·row of the grid
        self._places[edges] = columns // 2 + 1j * (rows // 2) + share * np.where(columns % 2, 1, 1j)
        self._larger_label = np.zeros(crossed.size, np.int16)  # of the two at the ends of a crossed edge
        self._larger_label[edges] = np.maximum(first, labels.take(high))

    def _junctions(self, cells: Ints) -> tuple[Bools, Complex]:
        """Whether three or four borders meet in each cell, and where: at the mean of their crossings."""
        edges = cells + np.array([[1], [-1], [self._width], [-self._width]])
        counts = self._crossed[edges].sum(axis=0)
        return counts > 2, self._places[edges].sum(axis=0) / np.maximum(counts, 1)

    def outlines(self, labels: Sequence[int]) -> Generator[None, None, tuple[Floats, dict[int, Ints], Bools]]:
        """The vertices of all rings, where each label's rings start and end, and which segments are borders.

        A segment is indexed by its first vertex. A border belongs to the lower of its two labels.
        """
        rings, bounds, count = [], {}, 0
        for label in labels:
            yield
            filled: Any = contour_generator(*self._nodes, self.labels == label, None).filled(0.5, 2.0)
            rings.append(filled[0][0])
            bounds[label] = filled[1][0].astype(np.int64) + count
            count += len(rings[-1])
        columns, rows = np.rint(np.concatenate(rings)).astype(np.int64).T
        positions = rows * self._width + columns
        is_crossing = self._crossed[positions]  # the other vertices are nodes on the edge of the view
        vertices = np.where(is_crossing, self._places[positions], columns / 2 + 0.5j * rows)
        has_border = self._larger_label[positions] > np.repeat(labels, [len(ring) for ring in rings])
        is_inner = np.append(is_crossing[:-1] & is_crossing[1:], False)
        is_inner[np.concatenate(list(bounds.values())) - 1] = False
        (inner,) = is_inner.nonzero()
        cell_row, cell_column = ((axis[inner] + axis[inner + 1]) // 4 * 2 + 1 for axis in (rows, columns))
        is_junction, meetings = self._junctions(cell_row * self._width + cell_column)
        after = inner[is_junction] + 1
        return (
            as_pairs(np.insert(vertices, after, meetings[is_junction])),
            {label: each + after.searchsorted(each) for label, each in bounds.items()},
            np.insert(is_inner & has_border, after, has_border[after]),
        )


def _partition(
    field: Field, crossings: _Crossings, labels: Sequence[int] = ()
) -> Generator[None, None, tuple[dict[int, Lines], Lines]]:
    """The polygon of each label given or else of each that occurs, and each border once."""
    labels = labels or np.bincount(crossings.labels.ravel()).nonzero()[0].tolist()
    vertices, bounds, is_border = yield from crossings.outlines(labels)
    cell = [(axis[-1] - axis[0]) / (len(axis) - 1) for axis in (field.xs, field.ys)]
    places = vertices * cell + (field.xs[0], field.ys[0])
    polygons = {label: [places[a:b] for a, b in pairwise(each.tolist())] for label, each in bounds.items()}
    runs = np.flatnonzero(np.diff(is_border, prepend=False)).reshape(-1, 2).tolist()
    return polygons, [places[first : last + 1] for first, last in runs]


def can_be_undecided(settings: Settings) -> bool:
    return not (settings.is_joint or (settings.multiclass == "ovo" and settings.break_ties))


def is_undecided(function: MulticlassFunction, scores: Floats) -> Bools:
    """Whether the vote ties or, one against the rest, no machine has f > 0."""
    best = scores.max(axis=-1)
    if function.is_voting:
        return (scores == best[..., None]).sum(axis=-1) > 1
    return (best <= 0) & (not isinstance(function, JointFunction))


def trace(
    function: MulticlassFunction, viewport: Viewport, fine: bool, sampler: Sampler, with_lines: bool = False
) -> Generator[None, None, Regions]:
    machines = function.machine_functions
    field = yield from sampler.sample(machines.grid, viewport, fine, len(machines))
    scores = function.scores(field.values)
    classes = _Crossings(field.values, scores.argmax(axis=-1), lambda f: function.scores(f).argmax(axis=-1))
    polygons, borders = yield from _partition(field, classes)
    lines = (yield from machine_lines(function, field, scores.argmax(axis=-1))) if with_lines else {}
    if not (unsure := is_undecided(function, scores)).any():
        return Regions(polygons, borders, [], lines)
    crossings = _Crossings(field.values, unsure, lambda f: is_undecided(function, function.scores(f)))
    undecided, _ = yield from _partition(field, crossings, [1])
    return Regions(polygons, borders, undecided[1], lines)


def borders_of_scores(
    function: Function, class_count: int, viewport: Viewport, fine: bool, sampler: Sampler
) -> Generator[None, None, Lines]:
    """The borders of a model that has no machines, and gives each class's score directly."""
    field = yield from sampler.sample(
        lambda xs, ys: np.moveaxis(function.grid(xs, ys), -1, 0), viewport, fine, class_count
    )
    classes = _Crossings(field.values, field.values.argmax(axis=0), lambda f: f.argmax(axis=0))
    return (yield from _partition(field, classes))[1]


def _most_telling(sides: list[Classes], labels: Ints) -> list[Classes]:
    """The pairs whose regions share the longest borders or, against the rest, the largest regions."""
    count = max(each.positive for each in sides) + 1
    if sides[0].negative is None:
        sizes = np.bincount(labels.ravel(), minlength=count)[None]
    else:
        neighbours = (labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])
        pairs = np.concatenate([(count * one + other).ravel() for one, other in neighbours])
        sizes = np.bincount(pairs, minlength=count * count).reshape(count, count)
        sizes = sizes + sizes.T
    each = sizes[[own.negative or 0 for own in sides], [own.positive for own in sides]]
    return [sides[k] for k in np.sort(np.argsort(-each, kind="stable")[:MOST_LINES]) if each[k]]


def machine_lines(function: MulticlassFunction, field: Field, labels: Ints) -> Sliced[MachineLines]:
    """From the grid that gave the regions their `labels`. A joint model's lines are where two f are equal."""
    values, found = dict(zip(function.classes, field.values, strict=True)), {}
    sides, is_joint = list(values), isinstance(function, JointFunction)
    if is_joint:
        sides = [Classes(one.positive, other.positive) for one, other in combinations(sides, 2)]
    for classes in sides if len(sides) <= MOST_LINES else _most_telling(sides, labels):
        if is_joint and classes.negative is not None:
            f = values[Classes(None, classes.positive)] - values[Classes(None, classes.negative)]
        else:
            f = values[classes]
        (found[classes],) = traced(Field(field.xs, field.ys, f), [0.0])
        yield
    return found
