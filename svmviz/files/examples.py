"""The classic data sets that come with the program."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from svmviz.paths import resources
from svmviz.scene.scene import Scene


@dataclass(frozen=True)
class ExampleDataset:
    title: str
    summary: str
    file: str
    credit: str
    licence: str
    choices: Mapping[str, Any]
    settings: Mapping[str, Any]

    def scene(self) -> Scene:
        from svmviz.files.data import Choices, prepared_scene, read  # a menu lists them with no reader

        source = read(resources() / "examples" / self.file)
        return prepared_scene(source, Choices(**self.choices), self.settings, Scene().settings)[0]


def examples() -> list[ExampleDataset]:
    index = tomllib.loads((resources() / "examples" / "index.toml").read_text(encoding="utf-8"))
    return [ExampleDataset(**entry) for entry in index["example"]]
