"""A parsed and validated lesson."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from svmviz.engine.results.multiclass import Classes
from svmviz.lessons.language import Expression
from svmviz.lessons.text import Text
from svmviz.scene.scene import Scene


@dataclass(frozen=True)
class Option:
    text: Text
    right: Expression
    why: Text  # told to someone who chose it in error


@dataclass(frozen=True)
class Visibility:
    """What a step shows from the start, or adds when it is revealed."""

    text: Text
    layers: tuple[str, ...] | None  # None leaves the scene's own
    controls: tuple[str, ...]
    numbers: tuple[str, ...]
    docks: tuple[str, ...]  # the last is in front
    view_options: Mapping[str, Mapping[str, Any]]  # by the name of a view among the docks
    plot: str | None  # the dock that gets most of the room
    compare: tuple[str, ...]  # the classifiers to draw beside the SVM
    attempt: Mapping[str, Any]
    select: tuple[int, ...] | None  # the numbers of points. Here and below, None changes nothing
    threshold: float | None
    machine: Classes | None  # of a model of many classes


@dataclass(frozen=True)
class Step:
    title: str
    scene: Scene | None  # None keeps the student's
    settings: Mapping[str, Any]
    marks: Mapping[str, int]
    earlier_marks: Mapping[str, int]  # of the step before, if this one keeps its points
    tool: str | None
    start: Visibility
    question: Text
    options: tuple[Option, ...]
    goal: Expression | None
    answer: Expression | None  # the number that the student must type
    tolerance: float  # as a share of that number
    hint: Text
    change: Expression | None
    reveal: Visibility
    hide_numbers: bool | None  # until the answer is revealed; None leaves that to `concealed`
    hide_tool_controls: bool = False  # such as the β slider

    @property
    def judged_by_tool(self) -> bool:
        return bool(self.question and self.tool and not (self.options or self.goal or self.answer))

    @property
    def can_be_checked(self) -> bool:
        return bool(self.options or self.goal or self.answer or self.judged_by_tool)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    number: int | None = None  # among those that come with the program
