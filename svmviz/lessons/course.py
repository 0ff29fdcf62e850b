"""The lessons that come with the program. Listing them is quick enough for a menu."""

import re
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from svmviz.engine.runtime.slices import Sliced
from svmviz.errors import InputError
from svmviz.paths import resources

if TYPE_CHECKING:
    from svmviz.lessons.lesson import Lesson

# The order in which the lessons are taught. A lesson's number never changes, since teachers cite it.
SUBJECTS = {
    "The widest margin": (1, 2, 3, 4),
    "Slack and losses": (5, 6, 7, 11),
    "The dual": (8, 16, 9, 10),
    "Kernels": (13, 17, 14, 15),
    "Real data": (18, 22),
    "Other tasks": (20, 19, 21, 12),
}
ORDER = tuple(number for numbers in SUBJECTS.values() for number in numbers)


def adjacent(number: int | None, direction: int) -> int | None:
    """The lesson that is taught before (−1) or after (+1) this one, if there is one."""
    index = ORDER.index(number) + direction if number in ORDER else -1
    return ORDER[index] if 0 <= index < len(ORDER) else None


@cache
def files() -> list[Path]:
    return sorted((resources() / "lessons").glob("*.toml"))


def titles() -> list[str]:
    return [tomllib.loads(path.read_text("utf-8").partition("[[step]]")[0])["title"] for path in files()]


@cache
def step_titles() -> list[tuple[str, list[str]]]:
    """Each lesson's title, with those of its steps."""
    lessons = (tomllib.loads(path.read_text("utf-8")) for path in files())
    return [(lesson["title"], [step["title"] for step in lesson["step"]]) for lesson in lessons]


def find_lesson(name: str) -> "Sliced[Lesson]":
    """Read a built-in lesson by its number, or any lesson by its path."""
    from svmviz.lessons.reader import read_lesson

    if not re.fullmatch(r"[+-]?[0-9]{1,9}", name):
        return (yield from read_lesson(Path(name)))
    number = int(name)
    if not 1 <= number <= len(files()):
        raise InputError(f"There is no lesson {number}: they are numbered from 1 to {len(files())}.")
    return replace((yield from read_lesson(files()[number - 1], formulas=False)), number=number)
