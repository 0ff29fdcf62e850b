"""Where the table begins among the first rows of a file or sheet, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from svmviz.files.choices import Choices
from svmviz.files.column_names import is_header, names_label, names_text
from svmviz.files.data.cells import Cell, parse_cell, unquoted
from svmviz.scene.table import Role

Row = tuple[int, list[str]]  # its number in the file, and its cells

_UNIT = re.compile(
    r"[(\[].*[)\]]|:?-+:?|[kcmµμn]?(m|g|s|l|v|hz|pa)[²³23]?|%|°[cf]?|units?|years?|eur|usd", re.I
)
_DISCRETE = ("d", "discrete")
_ORANGE_TYPES = (*_DISCRETE, "c", "continuous", "s", "string", "text", "t", "time")
_ORANGE_FLAGS = re.compile(r"((class|meta|ignore|weight|c|m|i|w|\w+=\S*)( +|$))*")
_ORANGE_PREFIX = re.compile(r"([cmi]?)([CDST]?)#(.+)")
_LOOKED_AT = 200  # columns, the first and the last half of this many


@dataclass(frozen=True)
class Layout:
    start: int  # how many of the first rows are not data
    width: int  # of most rows
    header: Row | None = None
    roles: list[Role] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)  # the numbers of titles, units and the like


def _orange_role(kind: str, flags: list[str]) -> Role:
    if "class" in flags or "c" in flags:
        return "classes" if kind in _DISCRETE or " " in kind else "label"
    return "ignored" if any("=" not in flag for flag in flags) else ""


def _orange(head: list[Row], width: int) -> Layout | None:
    """Orange gives names, types and flags on three lines, or all in one as in cD#name."""
    line, names = head[0]
    prefixed = [_ORANGE_PREFIX.fullmatch(name) for name in names]
    if any(match and match[1] for match in prefixed):
        roles = [_orange_role(m[2].lower(), list(m[1])) if m else "" for m in prefixed]
        bare = [match[3] if match else name for match, name in zip(prefixed, names, strict=True)]
        return Layout(1, width, (line, bare), roles)
    if len(head) < 3 or not all(parse_cell(name).is_word for name in names):
        return None
    kinds = [cell.strip() for cell in head[1][1]]
    if not set(kinds) & set(_ORANGE_TYPES) or not all(k in ("", *_ORANGE_TYPES) or " " in k for k in kinds):
        return None
    has_flags = all(_ORANGE_FLAGS.fullmatch(cell.strip()[:200]) for cell in head[2][1])
    if not has_flags and head[2][0] == head[1][0] + 1:
        return None
    flags = [*(head[2][1] if has_flags else []), *[""] * len(kinds)]
    roles = [_orange_role(kind, flag.split()) for kind, flag in zip(kinds, flags, strict=False)]
    return Layout(2 + has_flags, width, head[0], roles)


class _Head:
    """The first rows, parsed. The second half of them is taken as data, to find the numeric columns."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        body = rows[len(rows) // 2 :]
        widths = Counter(len(cells) for _, cells in body)
        self.width = max(widths, key=lambda width: (width > 1, widths[width], width))
        half = _LOOKED_AT // 2
        self.places = [place for place in range(self.width) if not half <= place < self.width - half]
        self.cells = [
            {p: parse_cell(row[p]) if p < len(row) else Cell() for p in self.places} for _, row in rows
        ]
        self.body = self.cells[len(rows) // 2 :]
        self.numeric = [p for p in self.places if sum(c[p].is_number - c[p].is_word for c in self.body) > 0]
        # More words than a header has lines: a column of names, some of which are numbers.
        full = [
            cells
            for cells, (_, row) in zip(self.cells, rows, strict=True)
            if 2 < len(row) == self.width and all(cell.strip() for cell in row)
        ]
        self.numeric = [p for p in self.numeric if len({c[p].word for c in full if c[p].is_word}) <= 4]
        self.textual = [p for p in self.places if p not in self.numeric and any(c[p].word for c in self.body)]
        fills = sorted(self.filled_cells(index) for index in range(len(rows) // 2, len(rows)))
        self.usual_filled = fills[len(fills) // 2]

    def filled_cells(self, index: int) -> int:
        return sum(bool(cell.word) or cell.is_number for cell in self.cells[index].values())

    def numbers(self, index: int) -> int:
        return sum(self.cells[index][place].is_number for place in self.numeric)

    def words(self, index: int) -> int:
        return sum(self.cells[index][place].is_word for place in self.numeric)

    def first_data_row(self) -> int:
        first_data = (
            index
            for index in range(len(self.rows))
            if self.filled_cells(index) >= self.usual_filled
            and self.numbers(index) > 2 * self.words(index) - (not self.numeric)
        )
        return next(first_data, len(self.rows) // 2)

    def header_score(self, index: int) -> tuple[int, int]:
        """Sort key for header candidates: the row with the most names wins, then the lowest."""
        names = {cell.strip() for cell in self.rows[index][1]} - {""}
        units = sum(bool(_UNIT.fullmatch(name)) for name in names)
        return (min(len(names), self.width) if units < len(names) / 2 + 0.5 else 0), index

    def is_data_like_header(self, index: int) -> bool:
        """Whether a row that looks like data is a header, such as pandas' 0, 1, 2 or words above words."""
        row, below = self.cells[index], self.cells[index + 1 :]
        words = {p: row[p].word.lower() for p in self.textual if row[p].word}
        odd = [p for p, word in words.items() if all(cells[p].word.lower() != word for cells in below)]
        if any(names_label(row[p].word) or names_text(row[p].word) for p in odd):
            return True
        repeating = [p for p in odd if len({cells[p].word for cells in below}) <= len(below) / 4]
        if not self.numeric:
            return bool(repeating) and len(odd) == len(self.textual)
        values = [row[p].number for p in self.numeric[: _LOOKED_AT // 2] if row[p].is_number]
        if len(values) < 2 or values != [values[0] + step for step in range(len(values))]:
            return False
        if repeating:
            return True
        is_bare = all(cell.strip().isdigit() for cell in self.rows[index][1][1:]) and values[0] == 0
        last = self.numeric[-1]
        is_new = len(below) > 5 and all(cells[last].number != row[last].number for cells in below)
        fractions = any(cells[p].number % 1 > 0 for cells in below for p in self.numeric)
        return is_bare and (not self.rows[index][1][0].strip() or (is_new and fractions))


def _guessed_layout(head: _Head, header: str | None, commented: Mapping[int, list[str]]) -> Layout:
    rows = head.rows
    first_data = head.first_data_row()
    wordy = [
        index for index in range(first_data) if head.words(index) > head.numbers(index) or not head.numeric
    ]
    # A header with numbers among its names has a word over some column of numbers, and no gaps.
    wide = [
        index
        for index in range(first_data)
        if head.filled_cells(index) >= max(min(2, head.usual_filled), head.usual_filled * 0.6)
        and head.numeric
        and (index in wordy or any(names_label(cell.word) for cell in head.cells[index].values()))
    ]
    if (
        not wide
        and first_data
        and head.filled_cells(first_data - 1) > 2
        and names_label(rows[first_data - 1][1][-1])
    ):
        wide = [first_data - 1]  # too short for its rows, which is for the caller to refuse
    chosen = None
    if header != "no" and wide:
        chosen = max(wide, key=head.header_score)
    elif header == "yes" or (header is None and head.is_data_like_header(first_data)):
        chosen = first_data
    titles = [index for index in range(first_data) if index in wordy or not head.numbers(index)]
    start = max([-1, *titles, *([] if chosen is None else [chosen])]) + 1
    skipped = [rows[index][0] for index in range(start) if index != chosen]
    if chosen is not None:
        return Layout(start, head.width, rows[chosen], skipped=skipped)
    for line, cells in commented.items():
        if header == "no" or len(cells) != head.width:
            continue
        if all(parse_cell(cell).is_word for cell in cells[1:]) and not parse_cell(cells[0]).is_number:
            return Layout(start, head.width, (line, [unquoted(cell) for cell in cells]), skipped=skipped)
    return Layout(start, head.width, skipped=skipped)


def find_layout(rows: list[Row], choices: Choices, commented: Mapping[int, list[str]]) -> Layout:
    """The header of a second file is the row that names the features. Otherwise it is guessed."""
    if choices.every_row and choices.header == "no":
        return Layout(0, max(len(cells) for _, cells in rows))
    head = _Head(rows)
    if choices.header != "no" and (orange := _orange(rows, head.width)):
        return orange
    layout, keys = _guessed_layout(head, choices.header, commented), choices.header_keys
    index = next((index for index, (_, cells) in enumerate(rows) if keys and is_header(cells, keys)), None)
    if index is not None and (choices.every_row or layout.header != rows[index]):
        return Layout(index + 1, head.width, rows[index], skipped=[line for line, _ in rows[:index]])
    if not choices.every_row:
        return layout
    # Below a header every row counts. With none, so does a first row of gaps.
    start = rows.index(layout.header) + 1 if layout.header else 0
    while not layout.header and start < layout.start and any(c.is_word for c in head.cells[start].values()):
        start += 1
    skipped = [row[0] for row in rows[:start] if row is not layout.header]
    return replace(layout, start=start, skipped=skipped)
