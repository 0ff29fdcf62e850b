"""The students' ids: numbers, or the lines of a list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from svmviz.errors import InputError
from svmviz.files import atomic
from svmviz.files.encoding import decode, guess_note
from svmviz.files.exports.table import escape_formula
from svmviz.homework import MAX_STUDENTS

MAX_LINE_LENGTH = 80  # of an id, a title or a date
MAX_BYTES = 1_000_000


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_STUDENTS:
        raise InputError(f"The number of students must be from 1 to {MAX_STUDENTS:,}, not {count:,}.")


def numbered(count: int) -> list[str]:
    _check_count(count)
    return [str(number) for number in range(1, count + 1)]


def check_line(text: str, name: str) -> None:
    """Refuse text that cannot stand on one line of a sheet."""
    if len(text) > MAX_LINE_LENGTH:
        raise InputError(f"{name} is longer than {MAX_LINE_LENGTH} characters.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") or letter in "\ufffe\uffff" for letter in text):
        raise InputError(f"{name} holds a character that cannot be printed.")


def _tidy(student: str) -> str:
    return " ".join(unicodedata.normalize("NFC", student).split())


def parse_ids(text: str) -> list[str]:
    """One id on each line. Spacing, and how an accent is encoded, do not change an id."""
    lines: dict[str, int] = {}
    for number, line in enumerate(text.splitlines(), 1):
        student = _tidy(line)
        check_line(student, f"The id on line {number}")
        if student in lines:
            raise InputError(f"The id “{student}” is on line {lines[student]} and again on line {number}.")
        if student:
            lines[student] = number
    if not lines:
        raise InputError("The list has no ids. Write one on each line.")
    _check_count(len(lines))
    return list(lines)


def read_ids(path: Path) -> tuple[list[str], str]:
    """The ids in a text file, and a note if its encoding had to be guessed."""
    data = atomic.read(path, MAX_BYTES)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path.name} is larger than {MAX_BYTES / 1e6:.0f} MB, too large for a list of ids.")
    text, guess = decode(data, path.name)
    return parse_ids(text), guess_note(path.name, guess) if guess else ""


def _loose(student: str) -> str:
    """Without what a student or a spreadsheet may change: case, an apostrophe, and the zeros of 007.0."""
    return re.sub(r"^0*([0-9]+)([.,]0+)?$", r"\1", student.casefold().replace("’", "'").removeprefix("'"))


def id_finder(students: Sequence[str]) -> Callable[[str], str | None]:
    """A function from an id as it comes back to the student's own, if there is just one that it can be."""
    exact = {escape_formula(each): each for each in students} | {each: each for each in students}
    counts = Counter(map(_loose, students))
    loose = {_loose(each): each for each in students if counts[_loose(each)] == 1}
    return lambda typed: exact.get(_tidy(typed)) or loose.get(_loose(_tidy(typed)))
