"""Delimited text: which separator it uses, and its rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from svmviz.errors import InputError
from svmviz.files.choices import Choices
from svmviz.files.column_names import is_header
from svmviz.files.data.cells import parse_cell
from svmviz.files.data.layout import Row
from svmviz.files.data.limits import check_shape
from svmviz.files.data.source import Progress, Source, numbered_lines, places
from svmviz.files.data.table import read_table

_TAB_RUNS, _SPACES = "\t+", " +"
_SEPARATORS = ("\t", ";", "|", ",", _TAB_RUNS, _SPACES)
_ONE_COLUMN = "\x1f"  # a separator that no text holds, so that only the quotes are read
_FENCE = "```"  # around a table that was copied from Markdown
_COMMENT_MARKS = ("#", "%", "//", _FENCE)
_SPACED_CELL = re.compile(r""""[^"]*"(?!\S)|'[^']*'(?!\S)|#\s.*|\S+""")
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_ALL_QUOTED = re.compile(r'^"((?!"{3})(?:[^"\n]|"")*+)"$', re.MULTILINE)
_END = "\0end"


def _split(line: str, separator: str) -> list[str]:
    """One line by itself."""
    if separator == _TAB_RUNS:
        return re.split(separator, line.strip())
    if separator == _SPACES:
        if '"' in line or "'" in line or "#" in line:
            return [cell for cell in _SPACED_CELL.findall(line) if cell[:2].rstrip() != "#"]
        return line.split()
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]


def _score(lines: list[str], separator: str) -> float:
    """How well a separator fits: the share of rows of equal length, plus the share of numeric cells."""
    if len(separator) == 1 and not any(separator in line for line in lines):
        return -1.0
    rows = [_split(line, separator) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return -1.0
    cells = [cell for row in rows[-30:] for cell in row[:50] if cell.strip()]
    numbers = sum(not parse_cell(cell).is_word for cell in cells) / max(len(cells), 1)
    # Spaces also stand inside names and labels, so they have to do clearly better.
    return max(widths.values()) / len(rows) + numbers - (0.3 if separator == _SPACES else 0)


def _is_comment(line: str, marks: tuple[str, ...]) -> bool:
    line = line.lstrip()
    return line.startswith(marks) and not re.match(r"#(N/A|NV|[A-Z/0]{3,5}[!?])", line)


def _inside(quoted: re.Match[str]) -> str:
    return quoted[1].replace('""', '"')


def _sample(lines: Iterable[str]) -> Iterator[str]:
    letters = 0
    for count, line in enumerate(islice(lines, 300)):
        letters += len(line)
        if letters > 200_000 and count > 2:
            return
        yield line


def _separator(sample: list[str], choices: Choices) -> str:
    """The one that is declared, or else the best of those that split a second file's header rightly."""
    declared = _DECLARED.fullmatch(sample[0])
    if declared and declared[1] not in '" ':
        return declared[1]
    candidates, keys, like = list(_SEPARATORS), choices.header_keys, choices.like
    for line in sample[:30] if keys else ():
        if fitting := [each for each in (_ONE_COLUMN, *_SEPARATORS) if is_header(_split(line, each), keys)]:
            candidates = fitting[:1] if fitting[0] == _ONE_COLUMN else fitting
            break
    else:
        first = like.dialect.separator if like and len(like.features) == 1 else ""
        if first and not all(len(_split(line, first)) > 1 for line in sample):
            is_text = not any(parse_cell(cell).is_number for cell in re.split(r"[\t;,|]", sample[-1]))
            return (
                _ONE_COLUMN if is_text or parse_cell(sample[-1]).is_number else _separator(sample, Choices())
            )
    return max(candidates, key=lambda separator: _score(sample, separator))


def _records(
    lines: Iterable[tuple[int, str]],
    separator: str,
    name: str,
    is_row: Callable[[int, str], bool],
    joined: list[int],
) -> Iterator[Row]:
    """Rows by the rules of CSV, in which a quoted cell may run over any lines; `joined` gets those lines."""
    taken: list[int] = []

    def feed() -> Iterator[str]:
        for number, line in chain(lines, [(0, _END)]):
            if number and not taken and not is_row(number, line):
                continue
            taken.append(number)
            yield line + "\n"

    try:
        for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
            if taken == [0]:
                return
            if not taken[-1]:
                break
            if len(taken) > 1:
                joined.extend(taken)
            yield taken[0], cells
            taken.clear()
    except csv.Error:
        if len(taken) == 1:
            limit = csv.field_size_limit()
            raise InputError(f"Line {taken[0]} of {name} has a cell of over {limit:,} characters.") from None
    raise InputError(f"A quotation mark on line {taken[0]} of {name} is never closed.")


def read_delimited(text: str, name: str, progress: Progress, choices: Choices) -> Source:
    def filled() -> Iterator[str]:
        return (line for _, line in numbered_lines(text, name, lambda _: progress(0.0)) if line.strip())

    marks: tuple[str, ...] = (_FENCE,) if choices.every_row else _COMMENT_MARKS
    sample = list(_sample(line for line in filled() if not _is_comment(line, marks)))
    # Every row may begin with a number such as #12, and then # marks no comment.
    if "#" in marks and len(sample) < 2 and text.count("\n#") > 1 and not text.startswith("#"):
        marks = marks[1:]
        sample = list(_sample(line for line in filled() if not _is_comment(line, marks)))
    if not sample:
        raise InputError(f"{name} has no rows of data.")
    separator = _separator(sample, choices)
    is_unsplit = separator != _ONE_COLUMN and _score(sample, separator) < 0
    if is_unsplit and all(_ALL_QUOTED.fullmatch(line) for line in sample):
        # A spreadsheet that had each row in one cell saves it so.
        return read_delimited(_ALL_QUOTED.sub(_inside, text), name, progress, choices)
    if (width := max(len(_split(line, separator)) for line in sample)) > 1000:  # no title is that long
        check_shape(name, text.count("\n") - text.count("\n\n"), width)

    comments: list[int] = []
    joined: list[int] = []
    commented: dict[int, list[str]] = {}  # NumPy, for one, writes the header as a comment

    has_begun = False

    def is_row(number: int, line: str) -> bool:
        nonlocal has_begun
        if not line.strip():  # in one column, that is a row with a gap
            return has_begun and choices.every_row and separator == _ONE_COLUMN
        if line.lstrip().startswith(marks) and _is_comment(line, marks):
            comments.append(number)
            if not has_begun:
                commented.clear()
                commented[number] = _split(line.lstrip("#%/ "), separator)
            return False
        has_begun = has_begun or not _DECLARED.fullmatch(line)
        return has_begun

    lines = numbered_lines(text.rstrip("\n"), name, progress)
    if separator in (_TAB_RUNS, _SPACES):
        rows: Iterator[Row] = ((at, _split(line, separator)) for at, line in lines if is_row(at, line))
    else:
        rows = _records(lines, separator, name, is_row, joined)
    source = read_table(rows, name, choices, "line", commented, separator.strip(_ONE_COLUMN))
    notes = [f"Read {places('line', comments)} as comments."] if comments else []
    if joined:
        notes.append(f"Quoted cells run over {places('line', joined)}.")
    return replace(source, notes=(*notes, *source.notes))
