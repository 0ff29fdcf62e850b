"""What the teacher chooses, from which every sheet follows."""

import re
import secrets
from dataclasses import dataclass

from svmviz.errors import InputError
from svmviz.homework import PAPERS, PROBLEMS, TITLE
from svmviz.homework.problems import make_problem
from svmviz.homework.sheet import Sheet
from svmviz.homework.students import check_line

_SEED_BITS = 80  # too many to try them all
_MAX_SEED_DIGITS = 40


def secret_seed() -> int:
    return 2**_SEED_BITS + secrets.randbits(_SEED_BITS)


def parse_seed(text: str) -> int:
    digits = text.strip().replace("−", "-")
    if not re.fullmatch(rf"[+-]?[0-9]{{1,{_MAX_SEED_DIGITS}}}", digits):
        raise InputError(f"The seed must be a whole number of at most {_MAX_SEED_DIGITS} digits.")
    return int(digits)


def parse_problems(text: str) -> tuple[int, ...]:
    """From a list such as 1,3 or 1-3,5."""
    chosen: set[int] = set()
    for entry in re.findall(r"[^,;\s]+", text):
        ends = re.fullmatch(r"([0-9])(?:[-–]([0-9]))?", entry)
        if not ends or not (span := range(int(ends[1]), int(ends[2] or ends[1]) + 1)):
            raise InputError(
                f"“{entry[:20]}” is not a problem from 1 to {len(PROBLEMS)}; list them like 1,3."
            )
        chosen.update(span)
    return tuple(sorted(chosen))


@dataclass(frozen=True)
class Assignment:
    seed: int
    students: tuple[str, ...]
    problems: tuple[int, ...] = tuple(PROBLEMS)
    title: str = TITLE
    due: str = ""  # printed as it was typed
    paper: str = PAPERS[0]

    def __post_init__(self) -> None:
        if not self.problems or not set(self.problems) <= set(PROBLEMS):
            raise InputError(f"Choose one or more of the problems 1 to {len(PROBLEMS)}.")
        if not self.title.strip():
            raise InputError("The title is empty.")
        check_line(self.title, "The title")
        check_line(self.due, "The due date")

    def sheet(self, position: int) -> Sheet:
        """That of the student at this place in the list, counted from 1."""
        student = self.students[position - 1]
        problems = (make_problem(problem, student, self.seed) for problem in self.problems)
        return Sheet(position, student, tuple(problems))
