"""A table of texts, ruled as in a book. It scrolls on the screen, and on a page says what it leaves out."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from svmviz.draw.box import Box
from svmviz.draw.events import Cursor, Key, Pointer
from svmviz.draw.layout import Scrolling
from svmviz.draw.legend import Sample, draw_sample
from svmviz.draw.numerals import count
from svmviz.draw.painter import Painter
from svmviz.draw.style import Style
from svmviz.draw.text import elided

_ROW, _PADDING, _WIDEST_PADDING, _SAMPLE = 21, 14, 56, 26  # pixels at scale 1
_GUTTER = 14  # more between numbers and a column of text after them, which would otherwise meet
_MOST_ELIDED = 5  # columns; a table with more leaves some out
_LEAST_ZOOM = 0.8  # a table that would fit at this size is shrunk, not elided
_MEASURED_ROWS = 60


@dataclass(frozen=True)
class TableLine:
    """A row of a table."""

    cells: Sequence[str]
    tooltip: str = ""
    tone: str = "foreground"  # a colour of the theme
    sample: Callable[[Style], Sample] | None = None  # drawn before it, as in a legend


@dataclass(frozen=True)
class LazyLines(Sequence[TableLine]):
    """The rows of a long table, each made only when it is shown."""

    length: int
    make: Callable[[int], TableLine]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, row: Any) -> Any:
        return self.make(range(self.length)[row])


class Table(Scrolling):
    def __init__(
        self, name: str = "", choose: Callable[[int, bool], object] | None = None, stretch: float = 1
    ) -> None:
        """`choose` takes a row that is clicked, and whether Shift or Ctrl is down."""
        self.name, self.choose, self.stretch = name, choose, stretch
        self.headings: Sequence[str] = ()  # with none, it has no rules
        self.lines: Sequence[TableLine] = ()  # only those in view are read, so they may be made on demand
        self.text_columns: Collection[int] = (0,)  # flush left; the others hold numbers
        self.selected: Collection[int] = ()
        self.marked_column: int | None = None  # shaded, as the one that a chart beside it shows
        self.faded_column: int | None = None  # whose values are out of date
        self._body, self._row_height = Box(0, 0, 0, 0), 1.0

    def fill(self, headings: Sequence[str], lines: Sequence[TableLine]) -> "Table":
        self.headings, self.lines = headings, lines
        return self

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        rows, height = len(self.lines) + bool(self.headings), _ROW * style.scale
        return min(rows, 4) * height, rows * height

    def _gutter(self, column: int, style: Style) -> float:
        follows_numbers = column > 0 and column - 1 not in self.text_columns
        return _GUTTER * style.scale * (follows_numbers and column in self.text_columns)

    def _full_widths(self, rows: Sequence[Sequence[str]], style: Style) -> list[float]:
        return [
            max(style.measure(text, bold=True)[0] for text in texts)
            + _PADDING * style.scale
            + self._gutter(column, style)
            for column, texts in enumerate(zip(*rows, strict=True))
        ]

    def _widths(self, rows: Sequence[Sequence[str]], room: float, style: Style) -> dict[int, float]:
        """Of the columns that are shown. Of many, those before the middle are left out first."""
        widths = dict(enumerate(self._full_widths(rows, style)))
        while len(widths) > _MOST_ELIDED and sum(widths.values()) > room:
            del widths[list(widths)[len(widths) // 3]]
        spare = room - sum(widths.values())
        if spare < 0:
            widest = max(widths, key=lambda index: widths[index])
            widths[widest] = max(widths[widest] + spare, room / len(widths))
            return {index: width * room / sum(widths.values()) for index, width in widths.items()}
        extra = min(spare / max(1, len(widths)), _WIDEST_PADDING * style.scale)
        return {index: width + extra for index, width in widths.items()}

    def paint(self, painter: Painter, box: Box) -> None:
        measured = [self.lines[index] for index in range(min(len(self.lines), _MEASURED_ROWS))]
        rows = [self.headings] * bool(self.headings) + [line.cells for line in measured]
        if not rows:
            return
        style, samples = painter.style, _SAMPLE * any(line.sample for line in measured)
        needed = samples * style.scale + sum(self._full_widths(rows, style)) + 8
        if _LEAST_ZOOM * needed <= box.width < needed:
            style = replace(style, scale=style.scale * box.width / needed)
        indent = samples * style.scale
        with painter.styled(style):
            self._paint(painter, box, self._widths(rows, box.width - indent - 6, style), indent, len(rows[0]))

    def _paint(
        self, painter: Painter, box: Box, widths: dict[int, float], indent: float, columns: int
    ) -> None:
        style, theme, height = painter.style, painter.style.theme, _ROW * painter.style.scale
        width, head = indent + sum(widths.values()), height * bool(self.headings)
        body = Box(round(box.centre[0] - width / 2), box.top + head, width, box.height - head + 1)
        shown, hidden_columns, offset = len(self.lines), columns - len(widths), 0.0
        if style.on_page:
            fitting = max(2, int(body.height / height))
            shown = min(shown, fitting - (shown > fitting or (shown == fitting and hidden_columns > 0)))
        else:
            self.scroll_within(shown * height, body.height)
            self._body, self._row_height, offset = body, height, self.offset
        body = body._replace(height=min(body.height, shown * height))
        with painter.clipped(body):
            for row in range(int(offset / height), min(shown, math.ceil((offset + body.height) / height))):
                place = Box(body.left, body.top + row * height - offset, width, height)
                if row in self.selected and not style.on_page:
                    painter.rectangle(place, theme.accent, opacity=0.18)
                self._paint_line(painter, self.lines[row], place, widths, indent)
        if self.headings:
            self._paint_line(
                painter, TableLine(self.headings), Box(body.left, box.top, width, head), widths, indent, True
            )
            for y, thickness in ((box.top, 1.2), (body.top, 0.6), (body.bottom - 1, 1.2)):
                painter.rectangle(Box(body.left, round(y), width, thickness), theme.foreground)
        self.paint_scroll_bar(painter, Box(box.left, body.top, box.width, body.height))
        unshown = {"row": len(self.lines) - shown, "column": hidden_columns * style.on_page}
        if words := " and ".join(count(amount, noun) for noun, amount in unshown.items() if amount):
            painter.text(f"Not shown: {words}", (box.centre[0], body.bottom + height / 2), theme.muted, 11)

    def _paint_line(
        self,
        painter: Painter,
        line: TableLine,
        box: Box,
        widths: dict[int, float],
        indent: float,
        bold: bool = False,
    ) -> None:
        style, left, y = painter.style, box.left + indent, box.centre[1]
        if line.sample:
            draw_sample(painter, line.sample(style), box.left + indent / 2, y)
        for column, width in widths.items():
            anchor, gutter = float(column not in self.text_columns), self._gutter(column, style)
            text = elided(line.cells[column], width - gutter - 10, style, bold=bold)
            at = left + gutter + 5 + anchor * (width - 10)
            if column == self.marked_column:
                painter.rectangle(
                    Box(left, box.top, width, box.height).rounded(), style.theme.accent, opacity=0.1
                )
            tone = "rule" if column == self.faded_column and not bold else line.tone
            painter.text(text, (at, y), getattr(style.theme, tone), bold=bold, anchor=anchor)
            left += width

    def row_at(self, pointer: Pointer) -> int | None:
        row = int((pointer.pixel[1] - self._body.top + self.offset) // self._row_height)
        return row if self._body.contains(pointer.pixel) and 0 <= row < len(self.lines) else None

    def row_centre(self, row: int) -> tuple[float, float]:
        """The pixel of a row on the screen."""
        return self._body.centre[0], self._body.top + (row + 0.5) * self._row_height - self.offset

    def scroll_to_row(self, row: int) -> None:
        top = row * self._row_height
        self.scroll_to(min(max(self.offset, top + self._row_height - self._body.height), top))

    def tooltip(self, pointer: Pointer) -> list[str]:
        row = self.row_at(pointer)
        return [self.lines[row].tooltip] if row is not None and self.lines[row].tooltip else []

    def cursor(self, pointer: Pointer) -> Cursor:
        return "pointer" if self.choose and self.row_at(pointer) is not None else "default"

    def click(self, pointer: Pointer) -> None:
        if self.choose and (row := self.row_at(pointer)) is not None:
            self.choose(row, pointer.extend)

    def key(self, key: Key) -> bool:
        step = {"ArrowUp": -1, "ArrowDown": 1}.get(key.name)
        if not (self.choose and step and self.lines):
            return super().key(key)
        row = min(max(max(self.selected, default=-step if step > 0 else 1) + step, 0), len(self.lines) - 1)
        self.choose(row, key.shift)
        self.scroll_to_row(row)
        return True
