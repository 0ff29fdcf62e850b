"""A problem as it is printed, and a student's sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from svmviz.lessons.sheets.example import Example
from svmviz.scene.scene import Scene, View

_PADDING = 0.7


@dataclass(frozen=True)
class Diagram:
    example: Example
    coordinates: range  # of both axes
    layers: tuple[str, ...] = ()  # any of boundary, margins and support
    earlier: Example | None = None  # its boundary is drawn as a ghost
    queries: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # named places that have no class

    @property
    def view(self) -> View:
        low, high = self.coordinates[0] - _PADDING, self.coordinates[-1] + _PADDING
        return low, high, low, high


@dataclass(frozen=True)
class Passage:
    """What the sheet, or the key, says and shows of a problem. A line that starts with a tab is indented."""

    lines: tuple[str, ...]
    diagram: Diagram


@dataclass(frozen=True)
class Problem:
    title: str
    question: Passage
    solution: Passage
    scene: Scene  # its solution is the answer
    answers: Mapping[str, str]  # by column of answers.csv


@dataclass(frozen=True)
class Sheet:
    student: str
    problems: tuple[Problem, ...]
