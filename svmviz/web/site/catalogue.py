"""The scenes and lessons that a site offers by name: the teacher's own, and those that come with svmviz."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from svmviz.draw.numerals import shortened
from svmviz.engine.runtime.slices import Sliced
from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.files.examples import examples
from svmviz.files.links import link_name
from svmviz.lessons import course
from svmviz.scene.scene import Scene

if TYPE_CHECKING:
    from svmviz.lessons.lesson import Lesson

INDEX = "index.json"


@dataclass
class Index:
    """The titles of what is published, by name. NAME.svmviz or NAME/lesson.toml lies beside the index."""

    scenes: dict[str, str] = field(default_factory=dict)
    lessons: dict[str, str] = field(default_factory=dict)


class Entry(NamedTuple):
    title: str
    summary: str
    scene: Callable[[], Scene]


class Catalogue:
    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or Path()
        self.own = msgspec.json.decode((folder / INDEX).read_bytes(), type=Index) if folder else Index()

    @cached_property
    def examples(self) -> dict[str, Entry]:
        """Links hold these names, so a title that changes needs its old name kept here."""
        return {
            f"example.{link_name(each.title)}": Entry(
                each.title, f"{each.summary} Data: {each.credit}; {each.licence}.", each.scene
            )
            for each in examples()
        }

    @cached_property
    def lesson_titles(self) -> list[str]:
        return course.titles()

    def entry(self, name: str) -> Entry:
        if name in self.own.scenes:
            load = partial(scene_format.load, self._folder / f"{name}{scene_format.SUFFIX}")
            return Entry(self.own.scenes[name], "", load)
        if name not in self.examples:
            raise InputError(f"This site has no scene “{shortened(name, 40)}”.")
        return self.examples[name]

    def iter_lesson(self, name: str) -> "Sliced[Lesson]":
        """The formulas of a published one were checked when the site was built."""
        from svmviz.lessons.reader import read_lesson

        if name in self.own.lessons:
            return (yield from read_lesson(self._folder / name / "lesson.toml", formulas=False))
        if not (name.isascii() and name.isdigit() and len(name) < 10):
            raise InputError(f"This site has no lesson “{shortened(name, 40)}”.")
        return (yield from course.find_lesson(name))
