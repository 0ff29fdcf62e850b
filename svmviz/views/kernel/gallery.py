"""Graphs or images as cards: the selected ones, then those of each class that are most like the first."""

import math

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.events import ARROWS, Cursor, Key, Pointer
from svmviz.draw.layout import Part
from svmviz.draw.marks import point_mark
from svmviz.draw.numerals import shortened
from svmviz.draw.painter import Painter
from svmviz.draw.text import elided
from svmviz.figure.captions import item_text, point_name
from svmviz.figure.layers.items import paint_item
from svmviz.live.document import Document
from svmviz.views.kernel.comparison import KernelComparison

MOST_CARDS = 12
_CARD, _GAP, _LINE = 150, 8, 22  # pixels at scale 1


def card_rows(comparison: KernelComparison) -> list[int]:
    """The classes take turns, so that each is seen however unlike the first item it is."""
    others = np.setdiff1d(np.arange(len(comparison.values)), comparison.rows)
    others = others[np.argsort(-comparison.values[others], kind="stable")]
    labels, ranks = comparison.scene.labels[others], np.empty(len(others), int)
    for label in np.unique(labels):
        ranks[labels == label] = np.arange(np.count_nonzero(labels == label))
    return [*comparison.rows.tolist(), *others[np.argsort(ranks, kind="stable")].tolist()][:MOST_CARDS]


def gallery_caption(comparison: KernelComparison) -> str:
    scene = comparison.scene
    first, kind = point_name(scene, comparison.rows[0]), scene.points.kind
    chosen = f"The selected {kind}" if len(comparison.rows) > 1 else first
    each = " of each class" if scene.labels.any() else ""
    return f"{chosen}, then the {kind}{each} that have the largest K with {first}."


class Gallery(Part):
    name = "gallery"
    description = "Click an item to select it; Shift adds it. The arrow keys step through all."
    interactive = True
    comparison: KernelComparison

    def __init__(self, document: Document) -> None:
        self._document = document
        self._rows: list[int] = []
        self.cards: dict[int, Box] = {}  # on the screen, by the row of the item

    def show(self, comparison: KernelComparison) -> None:
        self.comparison, self._rows = comparison, card_rows(comparison)

    def paint(self, painter: Painter, box: Box) -> None:
        side, gap = _CARD * painter.style.scale, _GAP * painter.style.scale
        columns = int(np.clip(box.width // side, 2, 4))
        lines = int(np.clip(box.height // side, 1, math.ceil(len(self._rows) / columns)))
        width = (box.width + gap) / columns
        height, cards = min((box.height + gap) / lines, 1.2 * width), {}
        for index, row in enumerate(self._rows[: lines * columns]):
            line, column = divmod(index, columns)
            cell = Box(box.left + column * width, box.top + line * height, width - gap, height - gap)
            cards[row] = cell.inset(1, 1, 1, 1)
            self._paint_card(painter, row, cards[row])
        if not painter.style.on_page:
            self.cards = cards

    def _paint_card(self, painter: Painter, row: int, box: Box) -> None:
        style, theme, scene = painter.style, painter.style.theme, self.comparison.scene
        chosen, line = row in self.comparison.rows, _LINE * style.scale
        edge = style.stroke(theme.accent, 2) if chosen else style.stroke(theme.rule, 1)
        painter.rectangle(box, theme.background, edge, radius=5)
        if box.height > 2 * line + 20:
            paint_item(painter, scene.points.items[row], box.inset(10, line + 3, 10, line + 3))
        label, y = int(scene.labels[row]), box.top + line / 2 + 2
        painter.mark(point_mark(style, label, 4.5 * style.scale), (box.left + line / 2 + 2, y))
        name = ", ".join(
            [point_name(scene, row), *(shortened(own, 30) for own in scene.classes[label : label + 1])]
        )
        painter.text(elided(name, box.width - line - 6, style), (box.left + line, y), theme.muted, anchor=0)
        value = elided(self.comparison.equation(row, 3), box.width - 6, style, bold=chosen, cut=0.3)
        painter.text(value, (box.centre[0], box.bottom - line / 2 - 1), theme.foreground, bold=chosen)

    def _row_at(self, pointer: Pointer) -> int | None:
        rows = (row for row, box in self.cards.items() if box.contains(pointer.pixel) and row in self._rows)
        return next(rows, None)

    def tooltip(self, pointer: Pointer) -> list[str]:
        row = self._row_at(pointer)
        return [] if row is None else [item_text(self.comparison.scene, row)]

    def cursor(self, pointer: Pointer) -> Cursor:
        return "default" if self._row_at(pointer) is None else "pointer"

    def click(self, pointer: Pointer) -> None:
        if (row := self._row_at(pointer)) is not None:
            rows = np.setxor1d(self.comparison.rows, [row]) if pointer.extend else [row]
            self._document.select(self.comparison.scene.points.ids[rows])

    def key(self, key: Key) -> bool:
        if key.name in ARROWS:
            ids = self.comparison.scene.points.ids
            self._document.select([ids[(self.comparison.rows[0] + sum(ARROWS[key.name])) % len(ids)]])
        return key.name in ARROWS
