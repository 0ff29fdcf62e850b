"""Build a `Source` from the rows of a text file or a sheet, skipping titles, totals and stray lines."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain

import numpy as np

from svmviz.draw.numerals import count
from svmviz.engine.data.arrays import Bools
from svmviz.errors import InputError
from svmviz.files.choices import Choices
from svmviz.files.column_names import (
    MULTICLASS_RESULTS,
    PROBABILITY_PREFIX,
    SCORE_PREFIX,
    TEST,
    WEIGHT,
    names_summary,
    names_train_flag,
)
from svmviz.files.data.cells import parse_cell, unquoted
from svmviz.files.data.columns import TableBuilder
from svmviz.files.data.layout import Layout, Row, find_layout
from svmviz.files.data.limits import check_shape
from svmviz.files.data.source import Source, places
from svmviz.scene.table import DataColumn, Role

_FLAGS = dict.fromkeys(("1", "t", "true", "yes"), True) | dict.fromkeys(("0", "f", "false", "no"), False)
_SCORES, _PROBABILITIES = f"(,{SCORE_PREFIX})+", f"(,{PROBABILITY_PREFIX})*"
# Saved predictions stand after all the original columns, and the results of an export before the label.
_RESULTS = re.compile(
    rf"((,alpha)?,slack,f|{_SCORES},{','.join(MULTICLASS_RESULTS)}){_PROBABILITIES}"
    rf"(?=(,qid)?(,[^,]*)?$|,prediction)|(,prediction(,f|{_SCORES}){_PROBABILITIES})+$"
)


def _head(rows: Iterator[Row], name: str) -> list[Row]:
    head: list[Row] = []
    cells = 0
    for row in rows:
        head.append(row)
        check_shape(name, 1, len(row[1]))
        cells += len(row[1])
        if len(head) == 200 or (cells > 200_000 and len(head) > 20):
            break
    return head


def _names(layout: Layout, data: list[Row], name: str, unit: str) -> list[str]:
    if layout.header is None:
        return [""] * layout.width
    line, cells = layout.header
    names = [unquoted(cell) for cell in cells]
    body = [row for row in data if len(row[1]) == layout.width]
    if len(names) < layout.width and any("".join(cells[len(names) :]).strip() for _, cells in body):
        firsts = {cells[0] for _, cells in body}
        # R writes no name over its row names.
        is_r = len(firsts) == len(body) and not any(parse_cell(cell).number % 1 > 0 for cell in firsts)
        is_split_label = all(parse_cell(cell).is_word for _, cells in body for cell in cells[-2:])
        counts_up = {"1", "2"} <= firsts
        # Some UCI files have none over their classes. A decimal point shows that no number was split.
        has_classes = all(parse_cell(cell).is_word for cell in firsts) and any("." in c[1] for _, c in body)
        if len(names) + 1 == layout.width and (is_r or has_classes) and (counts_up or not is_split_label):
            return ["", *names]
        raise InputError(
            f"{unit.capitalize()} {line} of {name} names {count(len(names), 'column')}, "
            f"but {unit} {body[0][0]} has {layout.width} cells; a cell that holds the separator needs quotes."
        )
    return names + [""] * (layout.width - len(names))


def _roles(layout: Layout, names: list[str]) -> list[Role]:
    """The columns' roles. svmviz's own results would leak the label, so are neither label nor features."""
    roles = layout.roles[: len(names)]
    roles.extend("" for _ in names[len(roles) :])
    # A result is "f (5)" if the data had a column f, and a score is named after its class.
    kinds = (re.sub(rf" \(\d+\)$|(?<=^{SCORE_PREFIX}).*|(?<=^{PROBABILITY_PREFIX}).*", "", n) for n in names)
    header = "".join(f",{kind.replace(',', '')}" for kind in kinds)
    for found in _RESULTS.finditer(header, 1):
        first = header.count(",", 0, found.start())
        roles[first : first + found[0].count(",")] = ["result"] * found[0].count(",")
    return roles


def _test_rows(column: DataColumn) -> Bools | None:
    """The rows that the column marks as test rows, if it is a flag such as test_point or train."""
    if column.name != TEST and not names_train_flag(column.name):
        return None
    flags = [_FLAGS.get(text.lower()) for text in column.texts()]
    held_out = np.array(flags, bool) == (column.name == TEST)
    return None if None in flags or held_out.all() else held_out


def _with_marks(source: Source) -> Source:
    """Read sample weights and test rows from the columns that are named for them."""
    columns, notes = list(source.columns), list(source.notes)
    for place, column in enumerate(source.columns):
        values = column.numbers
        if column.name == WEIGHT and np.isfinite(values).all() and values.min() >= 0:
            source = replace(source, weights=values)
            notes.append(f"{WEIGHT} holds the weights of the points, and is no feature.")
        elif (held_out := _test_rows(column)) is not None:
            source = replace(source, held_out=held_out)
            notes.append(f"{column.name} marks {count(int(held_out.sum()), 'row')} as not to be trained on.")
        else:
            continue
        columns[place] = replace(column, role="mark")
    return replace(source, columns=tuple(columns), notes=tuple(notes))


def _is_summary(cells: list[str], above: list[Row]) -> bool:
    place = next(place for place, cell in enumerate(cells) if cell.strip())
    return names_summary(cells[place]) and all(row[place : place + 1] != [cells[place]] for _, row in above)


def _without_summaries(rows: Iterable[Row], head: list[Row], found: list[int]) -> Iterator[Row]:
    """Drop rows of totals or means at the end of the table, and add their numbers to `found`."""
    waiting: list[Row] = []
    for row in rows:
        waiting.append(row)
        if len(waiting) == 20:
            yield from waiting[:15]
            del waiting[:15]
    for row in waiting:
        if _is_summary(row[1], [other for other in head + waiting if other is not row]):
            found.append(row[0])
        else:
            yield row


def read_table(
    rows: Iterable[Row],
    name: str,
    choices: Choices,
    unit: str,
    commented: Mapping[int, list[str]],
    separator: str = "",
) -> Source:
    """`commented` holds the comment just above the table, if any, by the time the first row is taken."""
    filled = (row for row in rows if choices.every_row or "".join(row[1]).strip())
    head = _head(filled, name)
    if not head:
        raise InputError(f"{name} has no rows of data.")
    layout = find_layout(head, choices, commented)
    data = head[layout.start :]
    names = _names(layout, data, name, unit)
    width, header = len(names), layout.header[1] if layout.header else None
    table = TableBuilder(name, names, _roles(layout, names), unit)
    uneven: list[int] = []
    repeats: list[int] = []
    summaries: list[int] = []
    body = chain(data, filled)
    for line, cells in body if choices.every_row else _without_summaries(body, data, summaries):
        if cells == header and not choices.every_row:
            repeats.append(line)
        elif len(cells) == width:
            table.add(line, cells)
        elif not "".join(cells[width:]).strip() and (
            choices.every_row
            or len(cells) >= layout.width
            or not any("".join(row[len(cells) :]).strip() for _, row in data)
        ):
            table.add(line, (cells + [""] * width)[:width])
        else:
            uneven.append(line)
    if len(uneven) > (0 if choices.every_row else max(3, len(table) / 10)):
        raise InputError(
            f"The rows of {name} differ in length: {count(len(table), 'row')} with {width} cells, "
            f"but not {places(unit, uneven[:5])}{' and others' if len(uneven) > 5 else ''}."
        )
    notes = [
        f"Skipped {places(unit, lines)}: {reason}."
        for lines, reason in (
            (layout.skipped, "text above the data"),
            (repeats, "the header again"),
            (summaries, "a total or mean"),
            (uneven, f"not {width} cells like the others"),
        )
        if lines
    ]
    if layout.header is None:
        notes.append("Found no header, so the columns go by their numbers.")
    elif layout.skipped or layout.header[0] in commented or any(parse_cell(n).is_number for n in names):
        notes.append(f"Took the column names from {unit} {layout.header[0]}.")
    like = choices.like.dialect if choices.like else None
    return _with_marks(table.source(notes, choices.decimal, separator, like))
