"""The view of items that are not numbers: two strings compared and a new one predicted, or a gallery."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from svmviz.draw.layout import Column, Enlarged, Part, Tiles
from svmviz.draw.marks import Mark
from svmviz.draw.numerals import count, number, shortened
from svmviz.draw.table import Table
from svmviz.draw.text import Text
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Kind, objects
from svmviz.errors import InputError
from svmviz.figure.captions import item_text, point_name
from svmviz.figure.layers.context import Context
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Steps
from svmviz.live.recomputation import Recomputation, one_step
from svmviz.scene import edits
from svmviz.scene.structured import EXAMPLES, generated
from svmviz.views.controls import Button, Control, Number, TextBox
from svmviz.views.kernel.comparison import KernelComparison, against_all, compare, selected_ids
from svmviz.views.kernel.gallery import MOST_CARDS, Gallery, gallery_caption
from svmviz.views.kernel.substrings import HighlightedString, SharedPieces, shared_pieces
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View, ViewOptions

Compared = tuple[KernelComparison, SharedPieces | None]  # graphs and images have no pieces


def _compared(outcome: Outcome, pair: Sequence[int], ids: Sequence[int]) -> Generator[None, None, Compared]:
    """Strings are chosen by the `pair` of their numbers, and other items by their `ids`."""
    points = outcome.scene.points
    if points.kind == "numbers":
        raise InputError("This view needs strings, graphs or images, and these points are numbers.")
    if not len(points):
        raise InputError(f"There are no {points.kind} yet.")
    yield
    if points.kind != "strings":
        rows = points.rows(ids)
        return compare(outcome, rows if len(rows) else np.zeros(1, np.int64)), None
    comparison = compare(outcome, np.array([min(max(each, 1), len(points)) - 1 for each in pair]))
    yield
    return comparison, shared_pieces(outcome, comparison)


@dataclass(frozen=True, eq=False)
class NewString:
    """A string that is not among the items."""

    text: str
    place: Floats | None  # on the plane
    sentence: str


def _prediction(outcome: Outcome, text: str) -> str:
    if outcome.model is None:
        return "There is no model to predict with."
    return outcome.task.prediction_sentence(outcome.scene, outcome.model.function(objects([text])))


def new_string(outcome: Outcome, text: str) -> NewString | None:
    scene, item = outcome.scene, objects([text])
    if not text or scene.points.kind != "strings":
        return None
    values, sentence = against_all(outcome, item), _prediction(outcome, text)
    if values.any():
        row = int(values.argmax())
        nearest = f"{point_name(scene, row)}, {item_text(scene, row)}"
        sentence += f" The largest is K = {number(values[row], 3)} with {nearest}."
    else:
        sentence += f" K is 0 with all {count(len(values), 'string')}, so f = b."
    return NewString(
        text, None if outcome.embedding is None else outcome.embedding.place(item)[0, :2], sentence
    )


@dataclass(frozen=True)
class StringsOptions(ViewOptions):
    pair: tuple[int, int] = (1, 2)  # the numbers of the two strings that are compared
    text: str = ""  # the new string


@register
class StringsView(View[Compared]):
    name, title, group = "strings", "Strings, graphs and images", "kernel"
    main_controls = ("new_string",)
    summary = "What two items share, and the prediction for a new string"
    reveals_answer = False
    options: StringsOptions = StringsOptions()

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.gallery, self.strings = Gallery(self.document), (HighlightedString(), HighlightedString())
        self.pieces = Table("pieces", self._choose_piece)
        self.typed: Recomputation[NewString] = self.add_job(
            lambda: (self.outcome, self.options.text),
            lambda: one_step(new_string, self.outcome, self.options.text),
        )
        self.typed.delivered.connect(self._show_typed)
        self.document.selection_changed.connect(self._follow_selection)

    def start(self) -> None:
        self._follow_selection()

    def controls(self) -> list[Control]:
        kind = self.document.scene.points.kind
        if kind == "numbers":
            tip = "Replace the points with an example of {}. Undo brings them back."
            return [
                Button(f"example_{kind}", f"Try {kind}", tip.format(kind), partial(self._open_example, kind))
                for kind in EXAMPLES
            ]
        return self._string_controls() if kind == "strings" else []

    def _string_controls(self) -> list[Control]:
        scene, text = self.document.scene, self.options.text
        tip = "Its number in the table. You can also click two strings on the plane."
        one, other = (min(each, len(scene.points)) for each in self.options.pair)
        about = "Type a string to see its place and its prediction."
        controls: list[Control] = [
            Number("string_one", "Compare #", tip, one, partial(self._pick, 0)),
            Number("string_other", "with #", tip, other, partial(self._pick, 1)),
            TextBox("new_string", "New string", about, text, self._type, True, new_line=True, grows=True),
        ]
        titles = [f"Add as {shortened(name, 14)}" for name in scene.classes[:2]] or ["Add"]
        tip, enabled = "Add the new string to the training items.", bool(text) and not self.typed.reason
        return controls + [
            Button(f"add_string_{label}", title, tip, partial(self._add, label), enabled=enabled)
            for label, title in enumerate(titles)
        ]

    def _open_example(self, kind: Kind) -> None:
        self.document.attempt(
            partial(generated, recipe=EXAMPLES[kind]), f"example of {kind}", replaces_data=True
        )

    def _type(self, text: str) -> None:
        self.set(text=text)

    def _add(self, label: int) -> None:
        items = objects([self.options.text])
        if self.document.attempt(lambda scene: edits.add(scene, items, label), "new string"):
            self.set(text="")
            self.document.select(self.document.scene.points.ids[-1:])

    def _pick(self, side: int, typed: float) -> None:
        ids, pair = self.document.scene.points.ids, list(self.options.pair)
        if not (1 <= typed <= len(ids) and typed == round(typed)):
            raise InputError(f"A string's number is a whole number from 1 to {len(ids):,}.")
        pair[side] = round(typed)
        self.set(pair=tuple(pair))
        self.document.select(ids[np.clip(pair, 1, len(ids)) - 1])

    def _follow_selection(self) -> None:
        """Two strings are picked by selecting both, or one after the other."""
        points, pair = self.document.scene.points, self.options.pair
        numbers = (points.rows(selected_ids(self.document, 2)) + 1).tolist()
        if points.kind == "strings" and not set(numbers) <= set(pair):
            self.set(pair=(pair[1], *numbers)[-2:])
        self.refresh()

    def inputs(self) -> object:
        return self.outcome, self.options.pair, selected_ids(self.document, MOST_CARDS)

    def job(self) -> Steps:
        return _compared(self.outcome, self.options.pair, selected_ids(self.document, MOST_CARDS))

    def take(self, result: Compared) -> None:
        comparison, shared = result
        if shared is None:
            self.gallery.show(comparison)
            return
        names = [f"in {point_name(comparison.scene, row)}" for row in comparison.rows]
        self.pieces.fill(("piece", *names, "adds") if shared.lines else (), shared.lines)
        self._choose_piece(None)

    def _choose_piece(self, row: int | None, extend: bool = False) -> None:
        """Highlight one piece alone. With none, or with the same one again, all are highlighted."""
        assert self.work.result is not None and self.work.result[1] is not None
        comparison, shared = self.work.result[0], self.work.result[1]
        self.pieces.selected = [] if row is None or row in self.pieces.selected else [row]
        chosen = [shared.pieces[row] for row in self.pieces.selected if shared.pieces[row]]
        for string, item in zip(self.strings, comparison.scene.points.items[comparison.rows], strict=True):
            string.show(item, chosen or list(filter(None, shared.pieces)))

    def content(self, result: Compared) -> Part:
        comparison, shared = result
        if shared is None:
            return self.gallery
        one, other = (Text(point_name(comparison.scene, row), "muted", bold=True) for row in comparison.rows)
        pair = Column(one, self.strings[0], other, self.strings[1], Text(shared.equation, bold=True), gap=4)
        pieces = Column(self.pieces, Text(shared.total, align=0.5), gap=4)
        pair.aspect = pieces.aspect = 3.0
        is_short = max(len(string.letters) for string in self.strings) <= 40
        return Enlarged(Tiles(pair, pieces), 560, 1.7 if is_short else 1.0)

    def caption(self, result: Compared) -> str:
        if result[1] is None:
            return gallery_caption(result[0])
        typed = self.typed.result
        return f"“{shortened(typed.text, 40)}”. {typed.sentence}" if typed else self.typed.reason

    def hint(self) -> str:
        if self.document.scene.points.kind == "strings":
            return "Click two strings to compare them, and a piece to see where it lies."
        return "Click an item to compare the others with it."

    def _show_typed(self) -> None:
        if self.document.scene.points.kind == "strings":
            self.plane.changed.emit()

    def paint_over(self, ctx: Context) -> None:
        """The new string, or an arrow towards it."""
        typed, scale, theme = self.typed.result, ctx.style.scale, ctx.theme
        if typed is None or typed.place is None or ctx.scene.points.kind != "strings":
            return
        position, text = ctx.viewport.to_pixels(typed.place), shortened(typed.text, 24)
        pixel = np.clip(position, *ctx.box.inset(*[14 * scale] * 4).corners[::2])
        if ctx.viewport.contains(position):
            ctx.marks(Mark("circle", 10 * scale, None, theme.accent, 2 * scale), position[None])
            ctx.marks(Mark("circle", 5 * scale, theme.accent, theme.background), position[None])
        else:
            away = (position - pixel) / np.hypot(*(position - pixel)) * 11 * scale
            ctx.arrows((pixel - away)[None], (pixel + away)[None], ctx.style.stroke(theme.accent, 2))
            text += " (out of view)"
        anchor = float(pixel[0] > ctx.box.centre[0])
        beside = pixel[0] + (1 - 2 * anchor) * 17 * scale, pixel[1]
        ctx.text(text, beside, theme.accent, 13, True, boxed=True, anchor=anchor)
