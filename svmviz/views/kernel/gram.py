"""The Gram matrix, its eigenvalues, the verdict on the kernel, and K of two points by the explicit map."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.draw.axis import Axis, counting_ticks
from svmviz.draw.box import Box
from svmviz.draw.chart import Cell, CellChart, Chart, ColourBar, cell_box
from svmviz.draw.events import ARROWS, Key, Pointer
from svmviz.draw.frame import TICK_SIZE
from svmviz.draw.layout import Column, Part, Tiles
from svmviz.draw.marks import Mark, point_mark
from svmviz.draw.numerals import count, number, shortened
from svmviz.draw.painter import Painter
from svmviz.draw.plot import Plot
from svmviz.draw.table import LazyLines, Table, TableLine
from svmviz.draw.text import Text, elided
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.kernels.composite import walk
from svmviz.engine.kernels.inspection import Inspection, inspect
from svmviz.engine.kernels.polynomial import PolynomialMap, raised
from svmviz.engine.kernels.standard import Poly
from svmviz.errors import InputError
from svmviz.figure.captions import point_name
from svmviz.figure.layers import similarity
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.points import marker_reach
from svmviz.figure.outcome import Outcome
from svmviz.figure.weight_names import mapped_feature_names
from svmviz.live.document import Document
from svmviz.live.job import Steps
from svmviz.live.recomputation import Recomputation, one_step
from svmviz.scene import preprocessed
from svmviz.scene.scene import Scene
from svmviz.scene.training import inputs
from svmviz.views.kernel.comparison import KernelComparison, compare, kernel_equation, selected_ids
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View, ViewOptions

_DIGITS = 8  # of K(x, z) and of φ(x)ᵀφ(z)
_MOST_NAMED = 12  # rows of a matrix whose points are named, and whose entries are written if they fit
_MOST_OUTLINED = 6  # selected rows that are outlined across the matrix
_CLASS_ROOM, _NAME_ROOM = 18, 30  # pixels at scale 1, beside the matrix


@dataclass(frozen=True, eq=False)
class GramPicture:
    scene: Scene
    inspection: Inspection  # its rows are the scene's
    order: str  # in words

    @property
    def ids(self) -> Ints:
        return self.scene.points.ids[self.inspection.rows]


def gram_of(outcome: Outcome) -> Generator[None, None, GramPicture]:
    scene, rows = outcome.scene, outcome.scene.training_rows
    if not len(rows):
        raise InputError("There are no training points, so there is no Gram matrix.")
    kernel = outcome.scene_kernel
    items, labels = inputs(outcome.preprocessed.scene), scene.labels
    order, key = scene.task.gram_order(scene, items)
    rows = rows[np.argsort(key[rows], kind="stable")]
    yield
    found = inspect(kernel, items[rows], labels[rows])
    return GramPicture(scene, replace(found, rows=rows[found.rows]), order)


@dataclass(frozen=True, eq=False)
class ExplicitMap:
    """The features of one or two points, as a table, and what follows from them."""

    headings: list[str]
    names: list[str]
    columns: Floats  # (columns of the table, features)
    sentence: str


def explicit_map(outcome: Outcome, comparison: KernelComparison) -> ExplicitMap | str:
    """Without one, the reason if the kernel is poly, and otherwise nothing."""
    kernel, scene, rows = outcome.scene_kernel, outcome.scene, comparison.rows
    pair, leaf = inputs(outcome.preprocessed.scene)[rows], next(walk(kernel))
    poly = leaf if isinstance(leaf, Poly) and leaf.text == kernel.text else None
    try:
        width = pair.shape[-1]
        phi = PolynomialMap(width, poly.degree, poly.gamma, poly.coef0) if poly else kernel.feature_map(width)
    except InputError as error:
        return str(error)
    if phi is None:
        return ""
    names = mapped_feature_names(
        preprocessed.feature_names(scene, outcome.preprocessor, brief=True), width, phi
    )
    features, points = phi(pair), [point_name(scene, row) for row in rows]
    headings = ["feature", *(f"φ({name})" for name in points)]
    if len(rows) == 1:
        sentence = f"φ has {count(len(names), 'feature')}. Select two points to see their K."
        return ExplicitMap(headings, names, features, sentence)
    products, direct = features.prod(axis=0), comparison.equation(rows[1], _DIGITS)
    if poly:
        inside = f"{number(poly.gamma, 3)} × {number(pair[0] @ pair[1])} + {number(poly.coef0, 3)}"
        direct += f" = ({inside}){raised(poly.degree)}"
    sentence = f"The products add up to {number(products.sum(), _DIGITS)}.\n{direct}"
    return ExplicitMap([*headings, "product"], names, np.vstack([features, products]), sentence)


def _details(outcome: Outcome, ids: Sequence[int]) -> tuple[KernelComparison, ExplicitMap | str] | None:
    """Of the selected points or, with none or too many, of the first two."""
    points = outcome.scene.points
    if not len(points):
        return None
    rows = points.rows(ids)
    comparison = compare(outcome, rows if 1 <= len(rows) <= 2 else np.arange(min(2, len(points))))
    return comparison, explicit_map(outcome, comparison)


class GramChart(CellChart):
    """Row 0 of the matrix is at the top. A cell stands for two points, and choosing it selects them."""

    name, description = "gram_matrix", "K for every two points. A click or the arrow keys select a pair."
    square, right_margin, aspect, stretch, tallest = True, ColourBar.WIDTH, 1.15, 1.4, 0.9
    gram: GramPicture

    def __init__(self, document: Document, pointed_changed: Callable[[], object]) -> None:
        self._document, self._pointed_changed = document, pointed_changed
        self._chosen: Cell | None = None

    @property
    def size(self) -> int:
        return len(self.gram.inspection.rows)

    def show(self, gram: GramPicture) -> None:
        if not hasattr(self, "gram") or len(gram.inspection.rows) != self.size:
            self.pointed = self._chosen = None
        self.gram = gram

    def entry(self, cell: Cell) -> tuple[int, int]:
        """The row and the column of the matrix."""
        return self.size - 1 - cell[1], cell[0]

    def cell(self, row: int, column: int) -> Cell:
        return column, self.size - 1 - row

    @property
    def marked(self) -> Ints:
        """The rows of the matrix whose points are selected."""
        return np.flatnonzero(np.isin(self.gram.ids, self._document.selection))

    @property
    def present(self) -> Cell:
        return self._chosen or self.cell(0, 0)

    def activate(self, cell: Cell, extend: bool) -> None:
        self._chosen = cell
        self._document.select(self.gram.ids[list(self.entry(cell))])

    def point_at(self, cell: Cell | None) -> None:
        if cell != self.pointed:
            self.pointed = cell
            self._pointed_changed()

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        self.click(pointer)

    def key(self, key: Key) -> bool:
        used = super().key(key)
        if key.name in ARROWS and self.pointed:
            self.activate(self.pointed, False)
        return used

    def axes(self) -> tuple[Axis, Axis]:
        return (Axis(-0.5, self.size - 0.5, ticks=None),) * 2

    def paint(self, painter: Painter, box: Box) -> None:
        classes, named = _CLASS_ROOM * (self.gram.order == "class"), self.size <= _MOST_NAMED
        left, top = np.array([classes + _NAME_ROOM * named, classes + 16 * named]) * painter.style.scale
        super().paint(painter, box.inset(round(left), round(top), 0, 0))

    def _tones(self, values: Floats) -> Floats:
        """Paler in a small matrix, where the entries are written on the colours."""
        strength = 0.55 if self.size <= _MOST_NAMED else 1.0
        return strength * values / (np.abs(self.gram.inspection.gram).max() or 1.0)

    def draw(self, plot: Plot) -> None:
        colours = similarity.tinted(plot.theme, self._tones(self.gram.inspection.gram))
        plot.painter.image(colours, plot.box, smooth=self.size > plot.box.width)
        if self.size <= _MOST_NAMED:
            self._draw_entries(plot)

    def _draw_entries(self, plot: Plot) -> None:
        """With the most digits and the largest type that fit in a cell."""
        values, room = self.gram.inspection.gram, plot.box.width / self.size - 3
        largest = np.abs(values).max()
        for digits, size in ((4, 14), (3, 12), (2, 12), (2, 10), (2, 8.5)):
            texts = [_entry_text(value, largest, digits) for value in values.ravel().tolist()]
            if plot.measure(max(texts, key=len), size)[0] <= room:
                for (row, column), text in zip(np.ndindex(values.shape), texts, strict=True):
                    plot.text(text, plot.to_pixels(*self.cell(row, column)), plot.theme.foreground, size)
                return

    def draw_outside(self, plot: Plot) -> None:
        values, named = self.gram.inspection.gram, self.size <= _MOST_NAMED
        plot.painter.rectangle(plot.box, None, plot.style.stroke(plot.theme.rule, 1))
        low, high = min(float(values.min()), 0.0), max(float(values.max()), 0.0)
        colours = similarity.tinted(plot.theme, self._tones(np.linspace(low, high, 64)))
        ColourBar(colours, [(0, number(low, 2)), (0.5, "K(x, z)"), (1, number(high, 3))]).draw(plot)
        if named:
            self._draw_names(plot)
        if self.gram.order == "class":
            inner = np.array([_NAME_ROOM, 16]) * named + 2 + _CLASS_ROOM / 2
            self._draw_classes(plot, *(plot.box.corners[0] - inner * plot.style.scale))
        if not plot.style.on_page:
            self._draw_selection(plot)

    def _draw_names(self, plot: Plot) -> None:
        box, style, colour = plot.box, plot.style, plot.theme.foreground
        names = [point_name(self.gram.scene, row) for row in self.gram.inspection.rows.tolist()]
        room = box.width / self.size
        is_tight = any(elided(name, room, style, TICK_SIZE) != name for name in names)
        for index, name in enumerate(names):
            x, y = plot.to_pixels(*self.cell(index, index))
            above = elided(name.removeprefix("#") if is_tight else name, room, style, TICK_SIZE)
            plot.text(above, (x, box.top - 10 * style.scale), colour, TICK_SIZE)
            beside = elided(name, (_NAME_ROOM - 3) * style.scale, style, TICK_SIZE)
            plot.text(beside, (box.left - 5 * style.scale, y), colour, TICK_SIZE, anchor=1)

    def _draw_classes(self, plot: Plot, left: float, top: float) -> None:
        """A line with the class's marker along its rows, and with its name too along its columns."""
        labels, style, box = self.gram.inspection.labels, plot.style, plot.box
        for label in np.unique(labels).tolist():
            first, last = np.searchsorted(labels, [label, label + 1]) * box.width / self.size + (1, -1)
            colour, mark = style.class_colour(label), point_mark(style, label, 4.5 * style.scale)
            stroke, middle = style.stroke(colour, 2), (first + last) / 2
            plot.painter.line((left, box.top + first), (left, box.top + last), stroke)
            plot.painter.mark(mark, (left, box.top + middle))
            plot.painter.line((box.left + first, top), (box.left + last, top), stroke)
            name = shortened(self.gram.scene.class_names[label], 20)
            half = plot.measure(name, TICK_SIZE)[0] / 2
            fits = 2 * half + 30 * style.scale < last - first
            if fits:
                at = box.left + middle + 7 * style.scale, top
                plot.text(name, at, plot.theme.foreground, TICK_SIZE, boxed=True)
            plot.painter.mark(mark, (box.left + middle - fits * (half + 2 * style.scale), top))

    def _draw_selection(self, plot: Plot) -> None:
        box, marked, foreground = plot.box, self.marked.tolist(), plot.theme.foreground
        ticks = []
        for index in marked:
            cell = cell_box(plot, self.cell(index, index)).inset(0, 0, -1, -1)
            ticks.append(Box(cell.left, box.top - 3, max(cell.width, 1), 3))
            ticks.append(Box(box.left - 3, cell.top, 3, max(cell.height, 1)))
            if len(marked) <= _MOST_OUTLINED:
                stroke = plot.style.stroke(foreground, 0.8, opacity=0.45)
                plot.painter.rectangle(box._replace(top=cell.top, height=cell.height), None, stroke)
                plot.painter.rectangle(box._replace(left=cell.left, width=cell.width), None, stroke)
        plot.painter.rectangles(ticks, foreground)
        for entry in (marked, marked[::-1]) if len(marked) == 2 else ():
            outline = cell_box(plot, self.cell(*entry)).inset(-1, -1, -2, -2)
            plot.painter.rectangle(outline, None, plot.style.stroke(foreground, 1.6))


def _entry_text(value: float, largest: float, digits: int) -> str:
    """Below 1 the digits are decimal places, so that a tiny entry is no longer than the others."""
    rounded = round(value, digits) if abs(value) < 1 and largest > 0.1 else value
    return "≈ 0" if value and not rounded else number(rounded, digits)


class EigenvalueChart(Chart):
    """It plots absolute values, since a tiny negative eigenvalue still disproves the kernel."""

    description = "The sizes of the eigenvalues, on a logarithmic scale"

    def __init__(self, values: Floats) -> None:
        self.values = values

    def axes(self) -> tuple[Axis, Axis]:
        values = self.values
        powers = np.log10(np.abs(values[values != 0])) if values.any() else np.zeros(1)
        name = "|eigenvalue|" if (values < 0).any() else "eigenvalue"
        y = Axis.logarithmic(np.floor(powers.min() - 0.1), np.ceil(powers.max() + 0.1), name)
        last = np.flatnonzero(values).max(initial=0) + 1
        return Axis(0.5, last + 0.5, "rank", counting_ticks).padded(0.02), y.padded(0.05)

    def draw(self, plot: Plot) -> None:
        kinds = (1, "positive", "circle", plot.theme.accent), (-1, "negative", "triangle", plot.theme.warning)
        for sign, word, shape, colour in kinds:
            if len(at := np.flatnonzero(np.sign(self.values) == sign)):
                mark = Mark(shape, plot.style.scale * (3.5 if len(at) < 40 else 2.25), colour, None)
                plot.scatter(at + 1, np.abs(self.values[at]), mark, f"{len(at)} {word}")
        if zeros := np.count_nonzero(self.values == 0):
            plot.add_to_legend(None, f"{zeros} zero, not drawn")


@dataclass(frozen=True)
class GramOptions(ViewOptions):
    eigenvalues: bool = True  # whether their chart is drawn


@register
class GramView(View[GramPicture]):
    name, title, group = "gram", "Gram matrix", "kernel"
    summary = "K for every two points, and whether the kernel is valid"
    reveals_answer = False
    options: GramOptions = GramOptions()

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.matrix, self.features = GramChart(self.document, self.plane.changed), Table("explicit_map")
        self.details: Recomputation[tuple[KernelComparison, ExplicitMap | str]] = self.add_job(
            lambda: (self.outcome, selected_ids(self.document, 3)),
            lambda: one_step(_details, self.outcome, selected_ids(self.document, 3)),
        )
        self.details.delivered.connect(self._repaint_rings)
        self.document.selection_changed.connect(self.details.refresh)

    def start(self) -> None:
        self.document.shade_similarity = True

    def stop(self) -> None:
        self.document.shade_similarity = False

    def job(self) -> Steps:
        return gram_of(self.outcome)

    def take(self, gram: GramPicture) -> None:
        self.matrix.show(gram)

    def content(self, gram: GramPicture) -> Part:
        found = gram.inspection
        verdict = Text(found.sentence, "warning" if found.verdict == "disproved" else "foreground", align=0.5)
        beside = Tiles(
            EigenvalueChart(found.eigenvalues) if self.options.eigenvalues else None, self._explicit_map()
        )
        return Column(Tiles(self.matrix, beside), verdict, gap=4)

    def caption(self, gram: GramPicture) -> str:
        size = gram.inspection.note or f"All {count(len(gram.inspection.rows), 'training point')}."
        return f"{size} Sorted by {gram.order}. {self._reading(gram)}".strip()

    def hint(self) -> str:
        return "Click a cell or press the arrow keys to select its two points."

    def _reading(self, gram: GramPicture) -> str:
        """The entry under the pointer, or that of the selection."""
        if self.matrix.pointed:
            entry = self.matrix.entry(self.matrix.pointed)
            one, other = gram.inspection.rows[list(entry)]
            return kernel_equation(gram.scene, one, other, gram.inspection.gram[entry])
        if self.details.result and 1 <= len(selected_ids(self.document, 3)) <= 2:
            return self.details.result[0].equation(self.details.result[0].rows[-1])
        return ""

    def _explicit_map(self) -> Part | None:
        found = self.details.result[1] if self.details.result else ""
        if isinstance(found, str):
            return Text(found, "muted") if found else None

        def line(row: int) -> TableLine:
            return TableLine([found.names[row], *map(number, found.columns[:, row].tolist())])

        self.features.fill(found.headings, LazyLines(len(found.names), line))
        return Column(self.features, Text(found.sentence, size=12), gap=4, stretch=1.3)

    def _repaint_rings(self) -> None:
        if not self.document.history.in_gesture:
            self.plane.changed.emit()

    def paint_over(self, ctx: Context) -> None:
        rows, details = ctx.scene.points.rows(self.document.selection), self.details.result
        if len(rows) == 1 and not ctx.figure.similarity and details and np.array_equal(details[0].rows, rows):
            similarity.rings(ctx, int(rows[0]), details[0].values)
        if self.matrix.pointed and len(ctx.pixels):
            ids = self.matrix.gram.ids[list(self.matrix.entry(self.matrix.pointed))]
            ends = ctx.pixels[ctx.scene.points.rows(ids)]
            ctx.segments(ends[:1], ends[-1:], ctx.style.stroke(ctx.theme.accent, 2, opacity=0.7))
            ctx.marks(Mark("circle", marker_reach(ctx) + ctx.radius, None, ctx.theme.accent, 2.5), ends)
