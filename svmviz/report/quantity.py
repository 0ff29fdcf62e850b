"""One row of a table of numbers: what it is called, how it is computed and how it is written."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from svmviz.draw.numerals import number, percent
from svmviz.engine.problems.model_type import ModelType
from svmviz.scene.scene import Scene
from svmviz.tasks.base import task_of

Subject = TypeVar("Subject")

# A text can name the words of the scene's task, as in "Training {task.error_name}".
Words = str | Callable[[Scene], str]
Format = Callable[[Any, Any], str]  # takes the value, and the subject that it is of


def share_text(value: float) -> str:
    return "—" if math.isnan(value) else percent(value)


def area_text(value: float) -> str:
    return "—" if math.isnan(value) else f"{value:.3f}"


def error_text(value: float, model_type: ModelType) -> str:
    return share_text(value) if task_of(model_type).error_is_share else number(value, 3)


def plain(write: Callable[[Any], str]) -> Format:
    """A format that needs only the value."""
    return lambda value, _: write(value)


def digits(count: int) -> Format:
    return lambda value, _: number(value, count)


COUNT, NUMBER, SHARE, AREA = plain("{:,}".format), digits(4), plain(share_text), plain(area_text)


def worded(words: Words, scene: Scene) -> str:
    return words(scene) if callable(words) else words.format(task=scene.task)


class Reading(NamedTuple):
    """A quantity as it is shown."""

    title: str
    text: str
    explanation: str


@dataclass(frozen=True)
class Quantity(Generic[Subject]):
    key: str
    name: Words
    symbol: Words
    explanation: Words
    value: Callable[[Subject], Any]  # NaN or None where it does not exist
    format: Format = NUMBER
    applies: Callable[[Scene], bool] = lambda scene: True  # by the settings, so none comes or goes in a drag

    def title(self, scene: Scene) -> str:
        return f"{worded(self.name, scene)} {worded(self.symbol, scene)}".strip()

    def read(self, scene: Scene, subject: Subject | None) -> Reading:
        """Without a subject, the value is a dash."""
        text = "—" if subject is None else self.format(self.value(subject), subject)
        return Reading(self.title(scene), text, worded(self.explanation, scene))
