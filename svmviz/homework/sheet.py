"""A student's sheet: the one description behind its pages, its key, the forms, the quizzes and the marks."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from svmviz.draw.viewport import Limits
from svmviz.homework import PROBLEMS
from svmviz.homework.example import SolvedExample
from svmviz.homework.questions import Question
from svmviz.report.worked.notation import Number, Root
from svmviz.scene import edits
from svmviz.scene.scene import Scene

_PADDING = 0.7


@dataclass(frozen=True)
class Diagram:
    example: SolvedExample
    coordinates: range  # of both axes
    layers: tuple[str, ...] = ()  # any of boundary, margins and support
    earlier: SolvedExample | None = None  # its boundary is drawn as a ghost
    queries: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # named places that have no class

    @property
    def limits(self) -> Limits:
        low, high = self.coordinates[0] - _PADDING, self.coordinates[-1] + _PADDING
        return low, high, low, high

    def scene(self) -> Scene:
        scene = replace(self.example.scene(), limits=self.limits)
        if self.earlier is None:
            return scene
        (removed,) = self.earlier.points.keys() - self.example.points.keys()
        return edits.pin(scene, f"with {removed}", self.earlier.scene())


@dataclass(frozen=True)
class ProblemPart:
    letter: str
    text: str
    questions: tuple[Question, ...]
    solution: tuple[str, ...]  # a line that starts with a tab is indented

    @property
    def marks(self) -> int:
        return sum(question.marks for question in self.questions)


@dataclass(frozen=True)
class SheetProblem:
    number: int
    given: tuple[str, ...]  # the lines before the parts
    parts: tuple[ProblemPart, ...]
    diagram: Diagram
    solved_diagram: Diagram
    results: Mapping[str, Number | Root | Mapping[str, Fraction]]  # by column of answers.csv

    @property
    def title(self) -> str:
        return PROBLEMS[self.number]

    @property
    def marks(self) -> int:
        return sum(part.marks for part in self.parts)

    @property
    def solution(self) -> list[str]:
        return [
            f"({part.letter}) {line}" if not index else line
            for part in self.parts
            for index, line in enumerate(part.solution)
        ]

    def column(self, part: ProblemPart, question: Question) -> str:
        """The question's name in the form, such as 1b_w1."""
        return f"{self.number}{part.letter}_{question.name}"


@dataclass(frozen=True)
class Sheet:
    position: int  # in the list of students, from 1
    student: str
    problems: tuple[SheetProblem, ...]

    @property
    def marks(self) -> int:
        return sum(problem.marks for problem in self.problems)

    @property
    def questions(self) -> dict[str, Question]:
        """By their columns, which are the same on every sheet."""
        return {
            problem.column(part, question): question
            for problem in self.problems
            for part in problem.parts
            for question in part.questions
        }

    @property
    def file_name(self) -> str:
        """The position keeps apart ids that differ only in case, or in what a file name lacks."""
        unaccented = unicodedata.normalize("NFKD", self.student[:30]).encode("ascii", "ignore").decode()
        words = re.findall("[A-Za-z0-9]+", unaccented) if self.student != str(self.position) else []
        return "-".join([f"{self.position:03}", *words])
