"""Excel workbooks. Calamine lays a sheet out in full, so its extent is measured first."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, islice
from typing import Any

from svmviz.errors import InputError
from svmviz.files.choices import Ambiguous, Choices, listed, short
from svmviz.files.data.archives import library_errors_as_input_errors
from svmviz.files.data.cells import parse_cell
from svmviz.files.data.delimited import read_delimited
from svmviz.files.data.layout import Row
from svmviz.files.data.limits import MAX_BYTES, check_bytes, check_shape
from svmviz.files.data.source import Progress, Source, part
from svmviz.files.data.table import read_table
from svmviz.scene.table import number_text

MAX_SHEET_CELLS = 20_000_000

_TAG = rb"<(?:[^\s<>:]{1,40}:)?"
_ATTRIBUTES = rb"""(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+')*+"""
_CELL_START = re.compile(_TAG + rb"c(?=[\s>/])")
_CELL = re.compile(_CELL_START.pattern + rb"(" + _ATTRIBUTES + rb"(?:/?>)?)")
_ROW = re.compile(_TAG + rb"row(?=[\s>/])(" + _ATTRIBUTES + rb")")
_REFERENCE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*+)0*([0-9]{1,18})""")
_SHARED = re.compile(rb"""\st\s*=\s*["']s["']""")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters[:8].upper())))


def _extent(xml: bytes, name: str, progress: Progress) -> tuple[int, int, int]:
    """Upper bounds on the last row and column with a value, and how many cells refer to a shared text."""
    rows = columns = shared = start = unplaced_rows = unplaced_cells = 0
    while start < len(xml):
        progress(start / len(xml))
        cut = _ROW.search(xml, start + (1 << 18))
        end = cut.start() if cut else len(xml)
        block, start = xml[start:end], end
        cells = [tag for tag in _CELL.findall(block) if tag[-2:] != b"/>"]
        if not all(tag[-1:] == b">" for tag in cells):
            raise InputError(f"{name} is damaged: a sheet is not well-formed XML.")
        attributes = b"".join(cells)
        references = _REFERENCE.findall(attributes)
        shared += len(_SHARED.findall(attributes))
        if len(references) != len(cells):  # a cell that gives no place follows the one before
            tags = _ROW.findall(block)
            references = _REFERENCE.findall(block)
            unplaced_rows += len(tags) - len(_REFERENCE.findall(b"".join(tags)))
            widths = (len(_CELL_START.findall(row)) for row in _ROW.split(block))
            unplaced_cells = max(unplaced_cells, *widths)
        rows = max([rows, *(int(number) for _, number in references)])
        columns = max([columns, *map(_column_number, {letters for letters, _ in references})])
    return rows + unplaced_rows, columns + unplaced_cells, shared


def _check_size(members: dict[str, bytes], name: str, progress: Progress) -> None:
    area = shared = longest = 0
    for done, (path, xml) in enumerate(members.items()):
        if b"sheetData" in xml:
            stage = part(progress, done / len(members), (done + 1) / len(members))
            rows, columns, count = _extent(xml, name, stage)
            check_shape(name, rows, columns)
            area, shared = area + rows * columns, shared + count
        if "sharedstrings" in path.lower():
            longest = max(longest, *map(len, re.split(rb"</(?:\w+:)?si>", xml)))
            if any(int(n) > MAX_BYTES // 8 for n in re.findall(rb"ount\s*=\s*.\+?0*(\d{1,30})", xml[:4096])):
                raise InputError(f"{name} is damaged: it declares more texts than it can hold.")
    if area > MAX_SHEET_CELLS:
        raise InputError(f"The sheets of {name} span {area:,} cells; the limit is {MAX_SHEET_CELLS:,}.")
    # Each cell gets its own copy of a shared text. Most texts are far shorter than the longest.
    check_bytes(name, shared * longest // 5, unpacked=True)


def _repacked(members: dict[str, bytes]) -> io.BytesIO:
    """A new ZIP of the members that were checked, so that Calamine cannot find others in the file."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in members.items():
            # Calamine would give a cell with an error, such as #NAME?, as an empty one.
            archive.writestr(
                path, content.replace(b' t="e"', b' t="str"') if b"sheetData" in content else content
            )
    packed.seek(0)
    return packed


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, float):
        return str(value)
    text = number_text(value)
    return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.2340 cannot be 1234


def _rows(sheet: Any, name: str, progress: Progress) -> Iterator[Row]:
    if not sheet.height:
        return
    rows, last = sheet.iter_rows(), sheet.end[0] + 1
    for first in range(1, last + 1, 100):
        progress(first / last)
        with library_errors_as_input_errors(name):
            block = list(islice(rows, 100))
        for number, values in enumerate(block, first):
            yield number, [_text(value) for value in values]


def _table_score(sheet: Any, name: str) -> int:
    """2 for a table with numbers, 1 for any other table, 0 for less; −1 if it is empty."""
    filled = (cells for _, cells in _rows(sheet, name, lambda _: None) if any(cells))
    rows = [[cell for cell in cells[:100] if cell] for cells in islice(filled, 60)]
    wide = [row for row in rows if len(row) > 1]
    numeric = sum(any(parse_cell(cell).is_number for cell in row) for row in wide)
    return 2 if numeric > max(1, len(wide) / 2) else 1 if len(wide) > 1 else 0 if rows else -1


def _chosen_sheet(book: Any, name: str, wanted: str | int | None, progress: Progress) -> Any:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    def opened(title: str) -> Any:
        progress(0.0)
        with library_errors_as_input_errors(name):
            return book.get_sheet_by_name(title)

    titles = book.sheet_names
    if wanted is not None:
        numbered = {str(number): title for number, title in enumerate(titles, 1)}
        named = {title.strip().casefold(): title for title in titles} if isinstance(wanted, str) else {}
        if title := (numbered | named).get(str(wanted).strip().casefold()):
            return opened(title)
        raise Ambiguous(f"{name} has no sheet “{short(str(wanted))}”", "sheet", titles)
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    visible = [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown]
    if len(visible) > 200:
        raise Ambiguous(f"{name} has {len(visible):,} sheets", "sheet", visible)
    best: list[Any] = []
    most = 0
    for sheet in map(opened, visible):
        if (score := _table_score(sheet, name)) > most:
            best, most = [], score
        if score == most:
            best.append(sheet)
    if not best:
        raise InputError(f"{name} has no rows of data.")
    if len(best) > 1:
        raise Ambiguous(f"{name} has data on {len(best)} sheets", "sheet", [sheet.name for sheet in best])
    return best[0]


def read_workbook(members: dict[str, bytes], name: str, progress: Progress, choices: Choices) -> Source:
    from python_calamine import CalamineWorkbook

    _check_size(members, name, part(progress, 0.0, 0.3))
    with library_errors_as_input_errors(name):
        book = CalamineWorkbook.from_filelike(_repacked(members))
    members.clear()
    sheet = _chosen_sheet(book, name, choices.sheet, part(progress, 0.3, 0.5))
    rows = dropwhile(lambda row: not any(row[1]), _rows(sheet, name, part(progress, 0.5, 1.0)))
    if sheet.width == 1:  # a CSV file that the spreadsheet did not split
        lines = {number: cells[0].replace("\n", " ") for number, cells in rows}
        text = "\n".join(lines.get(number, "") for number in range(1, max(lines, default=0) + 1))
        source = read_delimited(text, name, part(progress, 1.0, 1.0), choices)
    else:
        source = read_table(rows, name, choices, "row", {})
    others = [title for title in book.sheet_names if title != sheet.name]
    notes = [f"Read the sheet {short(sheet.name)}, and not {listed(others, 'or')}."] if others else []
    return replace(source, notes=(*notes, *source.notes), sheets=tuple(book.sheet_names), sheet=sheet.name)
