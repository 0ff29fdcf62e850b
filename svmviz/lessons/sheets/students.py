"""The students' ids: numbers, or the lines of a list."""

import unicodedata
from pathlib import Path

from svmviz.errors import InputError
from svmviz.files import atomic
from svmviz.files.encoding import decode, guess_note
from svmviz.lessons.sheets import MAX_STUDENTS

MAX_ID_LENGTH = 80
MAX_BYTES = 1_000_000


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_STUDENTS:
        raise InputError(f"The number of students must be from 1 to {MAX_STUDENTS:,}, not {count:,}.")


def numbered(count: int) -> list[str]:
    _check_count(count)
    return [str(number) for number in range(1, count + 1)]


def parse_ids(text: str) -> list[str]:
    """One id on each line. Spacing, and how an accent is encoded, do not change an id."""
    lines: dict[str, int] = {}
    for number, line in enumerate(text.splitlines(), 1):
        student = " ".join(unicodedata.normalize("NFC", line).split())
        if len(student) > MAX_ID_LENGTH:
            raise InputError(f"The id on line {number} is longer than {MAX_ID_LENGTH} characters.")
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in student):
            raise InputError(f"The id on line {number} holds a character that cannot be printed.")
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
