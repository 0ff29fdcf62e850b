"""Reading the table of responses: whose each row is, and which question each column answers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from svmviz.errors import InputError
from svmviz.files import data
from svmviz.files.choices import listed
from svmviz.homework.students import id_finder
from svmviz.homework.tables import STUDENT

_ID_COLUMNS = (STUDENT, "studentid", "id")  # the first that is there


@dataclass(frozen=True)
class Response:
    row: int  # in the file, from 1
    typed_id: str
    student: str | None  # None if no sheet has that id
    answers: dict[str, str]  # by column; a column that the file lacks is left out
    extra_cells: int  # beyond the header's


def _plain(heading: str) -> str:
    """Case, spacing and punctuation do not change a heading."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def _width(cells: Sequence[str]) -> int:
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def read_responses(
    path: Path, students: Sequence[str], columns: Collection[str], choices: data.Choices
) -> tuple[list[Response], list[str]]:
    """The rows below the header, and notes on what the file lacks or has in excess."""
    rows, notes = data.read_rows(path, choices), []
    known = {_plain(column): column for column in columns}
    headed = (index for index, (_, cells) in enumerate(rows) if known.keys() & map(_plain, cells))
    if (start := next(headed, None)) is None:
        raise InputError(
            f"{path.name} has none of the columns of this homework, such as {listed([*columns][:2])}."
        )
    header = rows[start][1]
    headings = [_plain(cell) for cell in header]
    if (id_column := next((name for name in _ID_COLUMNS if name in headings), None)) is None:
        raise InputError(f"{path.name} has no column “{STUDENT}”, for the id that is printed on each sheet.")
    used = known | {id_column: STUDENT}
    if repeated := [used[name] for name, count in Counter(headings).items() if name in used and count > 1]:
        raise InputError(f"{path.name} has more than one column {listed(repeated)}.")
    places = {used[name]: place for place, name in enumerate(headings) if name in used}
    if missing := [column for column in columns if column not in places]:
        notes.append(f"{path.name} has no column {listed(missing, 'or')}, so no one was marked there.")
    if unused := [cell for cell in header if cell.strip() and _plain(cell) not in used]:
        notes.append(f"These columns are no questions, and were left out: {listed(unused)}.")

    find, width, responses = id_finder(students), _width(header), []
    for row, cells in rows[start + 1 :]:
        if cells != header and _width(cells):
            answers = {column: cells[place].strip() for column, place in places.items()}
            typed_id = answers.pop(STUDENT)
            responses.append(Response(row, typed_id, find(typed_id), answers, max(0, _width(cells) - width)))
    return responses, notes
