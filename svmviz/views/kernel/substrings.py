"""The substrings that two strings share: highlighted in each, and listed with what they add to K."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from svmviz.draw.box import Box
from svmviz.draw.layout import Scrolling
from svmviz.draw.numerals import shortened
from svmviz.draw.painter import Painter
from svmviz.draw.style import Style
from svmviz.draw.table import TableLine
from svmviz.engine.kernels.composite import walk
from svmviz.engine.kernels.strings import common_substrings
from svmviz.figure.layers.similarity import tint
from svmviz.figure.outcome import Outcome
from svmviz.views.kernel.comparison import KernelComparison

MOST_LETTERS = 2000  # of a string that are shown
_SIZES, _LINE_SPACING = (20, 16, 13, 11), 1.45  # of the type; the largest that fits is used


@dataclass(frozen=True, eq=False)
class SharedPieces:
    lines: list[TableLine]  # of the table
    pieces: list[str]  # for each line; empty for a total
    total: str
    equation: str


def shared_pieces(outcome: Outcome, comparison: KernelComparison) -> SharedPieces:
    """Of the comparison's two strings."""
    kernel, pair = outcome.scene_kernel, outcome.scene.points.items[comparison.rows]
    accounts = common_substrings(kernel, pair[0], pair[1]).breakdowns
    rows: list[tuple[str, TableLine]] = []
    for account in accounts:
        for piece in account.pieces:
            cells = f"“{shortened(piece.text, 60)}”", *map(str, (*piece.counts, piece.contribution))
            rows.append((piece.text, TableLine(cells)))
        if account.unlisted:
            rest = account.value - sum(piece.contribution for piece in account.pieces)
            rows.append(("", TableLine((f"{account.unlisted:,} more", "", "", str(rest)))))
        if len(accounts) > 1:
            rows.append(("", TableLine((account.kernel, "", "total", str(account.value)))))
    pieces = [piece for piece, _ in rows]
    totals = ", ".join(f"{account.kernel} = {account.value:,}" for account in accounts)
    total = f"Total: {totals}" if any(pieces) else "They share no piece that this kernel counts."
    leaf, how = next(walk(kernel)), f" with {outcome.scene.settings.kernel}"
    if kernel.text == f"normalize({leaf.text})" and (squares := leaf.diagonal(pair)).all():
        how = f" = {accounts[0].value:,}/√({squares[0]:,.0f}·{squares[1]:,.0f})"
    equation = comparison.equation(comparison.rows[1]) + how
    return SharedPieces([line for _, line in rows], pieces, total, equation)


def coverage(text: str, pieces: Sequence[str]) -> list[int]:
    """For each character, the length of the longest of the substrings that covers it, or 0."""
    lengths = [0] * len(text)
    for piece in sorted(pieces, key=len):
        start = text.find(piece)
        while start >= 0:
            lengths[start : start + len(piece)] = [len(piece)] * len(piece)
            start = text.find(piece, start + 1)
    return lengths


class HighlightedString(Scrolling):
    """A string in a grid of letters. The longer the shared piece that covers one, the stronger its colour."""

    description = "A string, with what is shared highlighted"
    letters = ""
    tones: Sequence[float] = ()  # for each letter, from 0 to 1

    def show(self, text: str, pieces: Sequence[str]) -> None:
        self.letters, longest = shortened(text, MOST_LETTERS), max(map(len, pieces), default=1)
        self.tones = [length / longest for length in coverage(text[: 2 * MOST_LETTERS], pieces)]

    def _grid(self, width: float, style: Style, size: float) -> tuple[float, float, int]:
        """The width and the height of a letter's cell, and how many are in a line."""
        cell = max(style.measure(letter, size)[0] for letter in {"m", *self.letters})
        return cell, _LINE_SPACING * size * style.scale, max(1, int((width - 8) / cell))

    def _height(self, width: float, style: Style, size: float) -> float:
        _, height, columns = self._grid(width, style, size)
        return max(1, math.ceil(len(self.letters) / columns)) * height

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return _LINE_SPACING * _SIZES[0] * style.scale, self._height(width, style, _SIZES[0])

    def paint(self, painter: Painter, box: Box) -> None:
        style = painter.style
        fitting = (size for size in _SIZES if self._height(box.width, style, size) <= box.height + 1)
        size = next(fitting, _SIZES[-1])
        (width, height, columns), letters, offset = self._grid(box.width, style, size), self.letters, 0.0
        if style.on_page:
            letters = shortened(letters, columns * max(1, int((box.height + 1) / height)))
        else:
            self.scroll_within(self._height(box.width, style, size) - 1, box.height)
            offset = self.offset
        first, last = int(offset / height) * columns, math.ceil((offset + box.height) / height) * columns
        with painter.clipped(box):
            for index in range(first, min(last, len(letters))):
                line, column = divmod(index, columns)
                cell = Box(box.left + column * width, box.top + line * height - offset, width, height - 2)
                if self.tones[index]:
                    painter.rectangle(cell.rounded(), tint(style.theme, 0.5 * self.tones[index]))
                painter.text(letters[index], cell.centre, style.theme.foreground, size)
        self.paint_scroll_bar(painter, box)
