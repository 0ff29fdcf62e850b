"""Kernel PCA: the leading components as contours over the plane, as curves over a line, or as two axes."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from msgspec import Meta

from svmviz.draw.axis import Axis, number_ticks
from svmviz.draw.box import Box
from svmviz.draw.layout import Column, Part, Scaled, Tiles
from svmviz.draw.legend import Entry, Legend
from svmviz.draw.marks import point_mark
from svmviz.draw.numerals import count, number, percent, shortened
from svmviz.draw.painter import Painter
from svmviz.draw.plot import Plot
from svmviz.draw.style import Stroke, Style
from svmviz.draw.text import Text
from svmviz.draw.viewport import Limits, around, squared
from svmviz.engine.data.arrays import Floats
from svmviz.engine.geometry.kernel_pca import MAX_LANDMARKS, KernelPca, kernel_pca
from svmviz.errors import InputError
from svmviz.figure import contours
from svmviz.figure.field import Field
from svmviz.figure.layers.similarity import tinted
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.live.job import Steps
from svmviz.scene.training import inputs
from svmviz.views.controls import Choice, Control, options
from svmviz.views.dots import Dots, LinkedChart, sample
from svmviz.views.registry import register
from svmviz.views.space.features import is_to_scale
from svmviz.views.view import Surroundings, View, ViewOptions

MOST_COMPONENTS = 9
_NODES, _COARSE_NODES = 97, 41  # along each axis
_LEVELS = 9  # about so many contours
_PANEL_AREA = 260 * 260  # pixels at scale 1
_LEAST_LABELLED = 320  # pixels at scale 1, of a panel
_MOST_CLASSES = 12  # in the legend


@dataclass(frozen=True, eq=False)
class Panel:
    """One component over the points' own axes or, for other items, two components against each other."""

    title: str
    axes: tuple[Axis, Axis]
    dots: Dots
    shading: Field | None = None
    levels: tuple[tuple[float, contours.Lines], ...] = ()
    curve: Floats | None = None  # (n, 2)


@dataclass(frozen=True, eq=False)
class Components:
    outcome: Outcome
    found: KernelPca
    panels: list[Panel]
    caption: str


def _axes(limits: Limits, names: tuple[str, ...]) -> tuple[Axis, Axis]:
    return Axis(*limits[:2], names[0], label_width=28), Axis(*limits[2:], names[1], label_width=28)


def _dots(outcome: Outcome, places: Floats) -> Dots:
    points = outcome.scene.points
    labels, drawn = outcome.scene.labels, sample(np.arange(len(points)))
    return Dots(places, points.ids[:, None], labels, points.held_out, drawn)


def _title(found: KernelPca, index: int) -> str:
    return f"PC{index + 1}: λ = {number(found.eigenvalues[index], 3)}, {percent(found.shares[index], 0)}"


def _over_plane(seen: Outcome, found: KernelPca, kept: int, fine: bool) -> Generator[None, None, list[Panel]]:
    items = inputs(seen.scene)
    limits = squared(around(items, 0.1), 1, 1) if is_to_scale(items) else around(items, 0.1)
    xs, ys = (np.linspace(*ends, _NODES if fine else _COARSE_NODES) for ends in (limits[:2], limits[2:]))
    with np.errstate(over="ignore", invalid="ignore"):
        grids = np.nan_to_num(found.functions.grid(xs, ys))
    panels, axes, dots = [], _axes(limits, seen.scene.feature_names), _dots(seen, items)
    for index, values in enumerate(grids[:kept]):
        yield
        field = Field(xs, ys, values)
        levels = (
            [at for at, _ in number_ticks(values.min(), values.max(), 1.5 * _LEVELS)]
            if np.ptp(values)
            else []
        )
        traced = tuple(zip(levels, contours.traced(field, levels), strict=True))
        panels.append(Panel(_title(found, index), axes, dots, field, traced))
    return panels


def _over_line(seen: Outcome, found: KernelPca, kept: int) -> list[Panel]:
    items, panels = inputs(seen.scene), []
    xs = np.linspace(items.min(), items.max(), 4 * _NODES)[:, None]
    for index, (heights, scores) in enumerate(zip(found(xs).T[:kept], found(items).T, strict=False)):
        curve, dots = np.column_stack([xs, heights]), _dots(seen, np.column_stack([items, scores]))
        axes = _axes(around(curve, 0.08), (seen.scene.feature_names[0], f"PC{index + 1}"))
        panels.append(Panel(_title(found, index), axes, dots, curve=curve))
    return panels


def _against_each_other(seen: Outcome, found: KernelPca, kept: int) -> list[Panel]:
    """The second against the first, the fourth against the third, and so on."""
    scores, panels = found(inputs(seen.scene)), []
    for first in range(0, kept, 2):
        pair = [first, first + 1] if first + 1 < kept or not first else [first - 1, first]
        names = tuple(f"PC{index + 1}, {percent(found.shares[index], 0)}" for index in pair)
        panels.append(Panel("", _axes(around(scores[:, pair], 0.08), names), _dots(seen, scores[:, pair])))
    return panels


def components(outcome: Outcome, wanted: int, fine: bool = True) -> Generator[None, None, Components]:
    seen = outcome.preprocessed
    items, rows = inputs(seen.scene), outcome.scene.training_rows
    if not len(rows):
        raise InputError("There are no training points, so there are no components.")
    yield
    found = kernel_pca(outcome.scene_kernel, items[rows], max(wanted, 2))
    if not (kept := min(wanted, int(np.count_nonzero(found.eigenvalues)))):
        raise InputError("The points do not vary in this kernel's feature space, so there are no components.")
    yield
    if items.shape[1:] == (2,):
        panels = yield from _over_plane(seen, found, kept, fine)
        across, up = (shortened(name, 30) for name in seen.scene.feature_names[:2])
        sentences = [f"The contours of each principal component (PC), with {across} across and {up} up."]
    elif items.shape[1:] == (1,):
        panels, sentences = (
            _over_line(seen, found, kept),
            ["Each curve is a principal component (PC) as a function of x."],
        )
    else:
        panels = _against_each_other(seen, found, kept)
        sentences = ["These items lie in no plane, so they are drawn at their principal components (PC)."]
    sentences.append("A percentage is a share of the variance in feature space.")
    if kept < wanted:
        sentences.append(f"This kernel gives only {count(kept, 'component')} here.")
    if not outcome.scene_kernel.is_psd:
        sentences.append("It may have no feature space: only positive eigenvalues are used.")
    if found.sampled:
        sentences.append(f"The components are those of a sample of {MAX_LANDMARKS:,}.")
    return Components(outcome, found, panels, " ".join(sentences))


def _contour_stroke(style: Style, level: float) -> Stroke:
    if level == 0:
        return style.stroke(style.theme.foreground, 1.6)
    return (
        style.stroke(style.theme.accent, 1) if level > 0 else style.stroke(style.theme.ghost, 1, (3.0, 2.0))
    )


class ComponentChart(LinkedChart):
    description = "A kernel principal component, with the points"
    has_legend = False
    panel: Panel
    _is_small = False

    def __init__(self, document: Document, index: int) -> None:
        super().__init__(document)
        self.name = f"component_{index + 1}"

    def show(self, panel: Panel) -> Part:
        self.panel, self.dots, self.square = panel, panel.dots, panel.curve is None
        part = Column(Text(panel.title, bold=True, align=0.5, size=12), self, gap=0)
        part.aspect = 1.0 if self.square else 1.5
        return Scaled(part, _PANEL_AREA, 0.8)

    def paint(self, painter: Painter, box: Box) -> None:
        self._is_small = min(box.width, box.height) < _LEAST_LABELLED * painter.style.scale
        super().paint(painter, box)

    def axes(self) -> tuple[Axis, Axis]:
        """The labels would take much of a small panel of contours, so the caption names its axes."""
        x, y = self.panel.axes
        if self._is_small and self.panel.shading:
            return replace(x, name="", labelled=False), replace(y, name="", labelled=False)
        return x, y

    def draw(self, plot: Plot) -> None:
        if field := self.panel.shading:
            half = plot.box.width / (len(field.xs) - 1) / 2  # a node is the middle of an image pixel
            tones = 0.4 * field.values[::-1] / (np.abs(field.values).max() or 1.0)
            plot.painter.image(tinted(plot.theme, tones), plot.box.inset(*[-half] * 4))
        for level, lines in self.panel.levels:
            plot.lines(lines, _contour_stroke(plot.style, level))
        if self.panel.curve is not None:
            plot.reference_lines(ys=[0.0])
            plot.lines([self.panel.curve], plot.style.stroke(plot.theme.foreground, 1.6))
        self.draw_dots(plot, 3.0 if field else 4.0)


def _legend(result: Components, style: Style) -> list[Entry]:
    scene, radius = result.outcome.scene, 4.5 * style.scale
    listed = np.unique(scene.labels)[:_MOST_CLASSES].tolist()
    named = ((label, name) for label, name in enumerate(scene.classes) if label in listed)
    entries = [Entry(shortened(name, 18), point_mark(style, label, radius)) for label, name in named]
    if scene.points.held_out.any():
        entries.append(Entry("test", point_mark(style, 0, radius, True)))
    signs = {np.sign(level) for panel in result.panels for level, lines in panel.levels if lines}
    words = {1: "above 0", 0: "0", -1: "below 0"}
    return entries + [
        Entry(word, _contour_stroke(style, sign)) for sign, word in words.items() if sign in signs
    ]


@dataclass(frozen=True)
class KernelPcaOptions(ViewOptions):
    components: Annotated[int, Meta(ge=1, le=MOST_COMPONENTS)] = 4


@register
class KernelPcaView(View[Components]):
    name, title, group = "kernel_pca", "Kernel PCA", "space"
    summary = "The directions in feature space along which the points vary most"
    reveals_answer = False
    options: KernelPcaOptions = KernelPcaOptions()

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.charts = [ComponentChart(self.document, index) for index in range(MOST_COMPONENTS)]

    def controls(self) -> list[Control]:
        counts = options({str(number): "" for number in range(1, MOST_COMPONENTS + 1)})
        explanation, value = "How many of the leading components are drawn.", str(self.options.components)
        return [Choice("components", "Components", explanation, value, counts, self._choose_count)]

    def _choose_count(self, value: str) -> None:
        self.set(components=int(value))

    def inputs(self) -> object:
        return self.outcome, self.options, self.document.history.in_gesture

    def job(self) -> Steps:
        return components(self.outcome, self.options.components, not self.document.history.in_gesture)

    def content(self, result: Components) -> Part:
        panels = (chart.show(panel) for chart, panel in zip(self.charts, result.panels, strict=False))
        return Column(Legend(lambda style: _legend(result, style)), Tiles(*panels, even=True), gap=4)

    def caption(self, result: Components) -> str:
        return result.caption

    def hint(self) -> str:
        return LinkedChart.HINT
