"""A chart whose dots are the points or pairs of the plane: selecting in either selects in both."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.chart import Chart
from svmviz.draw.events import Cursor, Key, Pointer, nearest_within
from svmviz.draw.marks import point_mark
from svmviz.draw.plot import Plot
from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.figure.explanations import explanation
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document

MOST_DRAWN = 2_000


@dataclass(frozen=True, eq=False)
class Dots:
    places: Floats
    ids: Ints  # for each dot, the id of its point, or those of (better, worse)
    labels: Ints  # which class, for the colour and the shape
    hollow: Bools
    drawn: Ints  # all of them, or a sample

    @property
    def paired(self) -> bool:
        return bool(self.ids.shape[1] == 2)

    def selected(self, selection: Ints, pair: tuple[int, int] | None) -> Ints:
        """A pair counts as selected when either of its items is."""
        chosen = np.isin(self.ids, selection).any(axis=1)
        if pair is not None and self.paired:
            chosen |= (self.ids == pair).all(axis=1)
        return np.flatnonzero(chosen)


def sample(indices: Ints, most: int = MOST_DRAWN) -> Ints:
    """At most `most` of the indices. The seed is fixed, so that a plot does not flicker."""
    if len(indices) <= most:
        return indices
    return indices[np.sort(np.random.default_rng(0).choice(len(indices), most, replace=False))]


def trained_example_rows(outcome: Outcome) -> Ints:
    """For each example that is trained on, its row in the scene, or the rows of (better, worse)."""
    assert outcome.rows is not None
    return outcome.task.example_rows(outcome.rows, outcome.pairs)


def require_machine(outcome: Outcome) -> Fit:
    """The outcome's kernel machine. Raises InputError, with the reason, if there is none."""
    if outcome.model is None:
        raise InputError(explanation(outcome) or "There is no model to show yet.")
    if outcome.machine is None:
        raise InputError(f"This view shows a kernel machine, and “{outcome.model_type.title}” is not one.")
    return outcome.machine


def select(document: Document, dots: Dots, chosen: Ints, extend: bool = False) -> None:
    ids = dots.ids[chosen].ravel()
    if dots.paired and len(chosen) == 1 and not extend:
        document.select(pair=(int(ids[0]), int(ids[1])))
    else:
        document.select(ids, extend=extend)


class LinkedChart(Chart):
    """Give it `dots` before it is drawn, and call `draw_dots` in `draw`."""

    HINT = "To select points, click a dot, drag a box or press the arrow keys."
    interactive = True
    dots: Dots

    def __init__(self, document: Document) -> None:
        self.document = document

    @property
    def selected(self) -> Ints:
        return self.dots.selected(self.document.selection, self.document.selected_pair)

    def draw_dots(self, plot: Plot, largest: float = 4.5) -> None:
        dots, style, accent, selected = self.dots, plot.style, plot.theme.accent, sample(self.selected)
        shrunk = round(2 * largest * (100 / len(dots.drawn)) ** 0.25) / 2  # many dots are drawn smaller
        radius, pixels = style.scale * max(2.0, min(largest, shrunk)), plot.viewport.to_pixels(dots.places)
        plot.mark_selected(pixels[selected], radius + 5 * style.scale)
        drawn = np.union1d(dots.drawn, selected)
        passes = 1 if len(drawn) < 200 else 7  # alternate the classes, or the last would hide the first
        labels = np.unique(dots.labels[drawn]).tolist()
        for hollow, start, label in product((True, False), range(passes), labels):
            some = drawn[start::passes]
            some = some[(dots.labels[some] == label) & (dots.hollow[some] == hollow)]
            plot.marks(point_mark(style, label, radius, hollow), pixels[some])
        if self.start and self.last:
            plot.painter.rectangle(
                Box.between(self.start.pixel, self.last.pixel), accent, style.stroke(accent, 1), 0.08
            )

    def dot_at(self, pointer: Pointer) -> int | None:
        assert self.viewport is not None
        distances = np.hypot(*(self.viewport.to_pixels(self.dots.places[self.dots.drawn]) - pointer.pixel).T)
        nearest = nearest_within(distances, 9 * self.document.style.scale)
        return None if nearest is None else int(self.dots.drawn[nearest])

    def cursor(self, pointer: Pointer) -> Cursor:
        return "default" if self.dot_at(pointer) is None else "pointer"

    def click(self, pointer: Pointer) -> None:
        dot = self.dot_at(pointer)
        select(self.document, self.dots, np.array([] if dot is None else [dot], np.int64), pointer.extend)

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        low, high = np.sort([start.place, pointer.place], axis=0)
        inside = ((self.dots.places >= low) & (self.dots.places <= high)).all(axis=1)
        select(self.document, self.dots, np.flatnonzero(inside), pointer.extend)

    def key(self, key: Key) -> bool:
        direction = {"ArrowLeft": -1, "ArrowRight": 1}.get(key.name)
        if direction is None:
            return False
        order = np.argsort(self.dots.places[:, 0], kind="stable")[::direction]
        here = np.flatnonzero(np.isin(order, self.selected))
        select(self.document, self.dots, order[[min(here[-1] + 1, len(order) - 1) if len(here) else 0]])
        return True
