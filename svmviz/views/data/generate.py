"""Seeded points, strings, graphs and images. Every change shows on the canvas at once."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.events import Cursor, Pointer
from svmviz.draw.layout import Part, Tiles
from svmviz.draw.marks import point_mark
from svmviz.draw.numerals import number
from svmviz.draw.painter import Painter
from svmviz.draw.style import Style
from svmviz.draw.text import elided
from svmviz.draw.viewport import Viewport, around
from svmviz.errors import InputError
from svmviz.figure.layers.items import paint_item
from svmviz.live.document import Document
from svmviz.scene import generators, structured
from svmviz.scene.generators import GENERATORS
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.structured import EXAMPLES, STRUCTURED
from svmviz.tasks.base import Task, task_named
from svmviz.views.controls import Button, Choice, Control, Number, Option, SliderScale
from svmviz.views.registry import register
from svmviz.views.view import View

MOST_STRUCTURED = 1000  # they are made one by one, and more would hold up the window
MOST_SWEPT = 100  # of those, that are made anew while the noise slider is still held


def generated(scene: Scene, recipe: Recipe) -> Scene:
    return (structured if recipe.name in STRUCTURED else generators).generated(scene, recipe)


def _title(name: str) -> str:
    return f"{name} ({STRUCTURED[name].kind})" if name in STRUCTURED else name


def _task_of(name: str) -> Task:
    return GENERATORS[name].task if name in GENERATORS else task_named("classify")


def generate(document: Document, name: str) -> None:
    """Replace the points by a generator's, keeping the count, noise and seed if they suit its task."""
    recipe = document.scene.recipe
    task = _task_of(name)
    if name in STRUCTURED:
        recipe = recipe if recipe and recipe.name in STRUCTURED else EXAMPLES[STRUCTURED[name].kind]
    elif (
        recipe is None
        or recipe.name not in GENERATORS
        or _task_of(recipe.name) is not task
        or recipe == Recipe(*task.opening)
    ):
        recipe = Recipe(name, task.usual_count, 0.25, 1)
    document.attempt(
        partial(generated, recipe=replace(recipe, name=name)), f"generating {name}", replaces_data=True
    )


def offered(scene: Scene) -> list[str]:
    """The names of the generators that suit the scene's task."""
    return [name for name in (*GENERATORS, *STRUCTURED) if _task_of(name) is scene.task]


@lru_cache
def _sample(name: str) -> Points:
    if name in STRUCTURED:
        return structured.generate(Recipe(name, 2, 0.1, 1))
    return generators.generate(Recipe(name, 90, 0.1, 1))


class _Thumbnail(Part):
    interactive, aspect = True, 1.0

    def __init__(self, document: Document, name: str) -> None:
        self._document, self._generator, self.name = document, name, f"generator_{name}"

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return 0, 1.1 * width

    def paint(self, painter: Painter, box: Box) -> None:
        style, theme, recipe = painter.style, painter.style.theme, self._document.scene.recipe
        is_chosen = recipe is not None and recipe.name == self._generator
        painter.rectangle(
            box, None, style.stroke(theme.classes[0] if is_chosen else theme.rule, 1 + is_chosen), radius=5
        )
        below = box.centre[0], box.bottom - 11 * style.scale
        painter.text(elided(self._generator, box.width - 4, style), below, theme.foreground)
        points, area = _sample(self._generator), box.inset(6, 6, 6, 22 * style.scale)
        if min(area.width, area.height) < 8:
            return
        if points.kind == "numbers":
            places = np.c_[points.items, np.zeros(len(points))][:, :2]
            pixels = Viewport.on(area, around(places, 0.04)).to_pixels(places)
            for label in np.unique(points.labels).tolist():
                painter.marks(point_mark(style, label, 1.7 * style.scale), pixels[points.labels == label])
            return
        for label, item in enumerate(points.items):
            if isinstance(item, str):
                at = area.centre[0], area.top + (label + 1) * area.height / 3
                painter.text(elided(item, area.width, style, 11), at, style.class_colour(label), 11)
            else:
                paint_item(
                    painter,
                    item,
                    Box(area.left + label * area.width / 2, area.top, area.width / 2 - 3, area.height),
                )

    def cursor(self, pointer: Pointer) -> Cursor:
        return "pointer"

    def click(self, pointer: Pointer) -> None:
        generate(self._document, self._generator)


def _whole_number(value: float, name: str, most: int) -> int:
    if not (0 <= value <= most and value == int(value)):
        raise InputError(f"The {name} must be a whole number up to {most:,}, not {number(value, 9)}.")
    return int(value)


@register
class GenerateView(View[None]):
    name, title, group = "generate", "Generate", "data"
    summary = "Seeded points, strings, graphs and images"
    reveals_answer = False
    refresh_seconds = 0.5

    def controls(self) -> list[Control]:
        scene, names = self.document.scene, offered(self.document.scene)
        known = scene.recipe if scene.recipe and scene.recipe.name in names else None
        recipe, enabled = known or Recipe("", len(scene.points), 0.0, 0), known is not None
        is_slow = recipe.name in STRUCTURED
        most = MOST_STRUCTURED if is_slow else Task.most_generated
        shapes = {name: Option(_title(name)) for name in names} | (
            {} if known else {"": Option("", "", "Choose one.")}
        )
        noise = None if is_slow and recipe.count > MOST_SWEPT else SliderScale(0.0, 1.0)
        return [
            Choice(
                "generator",
                "Shape",
                "What to generate.",
                recipe.name,
                shapes,
                partial(generate, self.document),
            ),
            Number(
                "count",
                "Count",
                "How many points.",
                recipe.count,
                lambda count: self._adjust(count=_whole_number(count, "count", most)),
                enabled=enabled,
            ),
            Number(
                "seed",
                "Seed",
                "The same seed always gives the same points.",
                recipe.seed,
                lambda seed: self._adjust(seed=_whole_number(seed, "seed", 2**53)),
                enabled=enabled,
                new_line=True,
            ),
            Button(
                "next_seed",
                "Next",
                "Other points of the same shape.",
                lambda: self._adjust(seed=recipe.seed + 1),
                enabled=enabled,
            ),
            Number(
                "noise",
                "Noise",
                "How far the points scatter.",
                recipe.noise,
                lambda value: self._adjust(noise=value),
                noise,
                enabled=enabled,
                grows=True,
            ),
        ]

    def content(self, result: None) -> Part:
        return Tiles(*(_Thumbnail(self.document, name) for name in offered(self.document.scene)), even=True)

    def _adjust(self, **values: Any) -> None:
        if recipe := self.document.scene.recipe:
            change, label = (
                partial(generated, recipe=replace(recipe, **values)),
                f"change of {', '.join(values)}",
            )
            self.document.attempt(change, label, gesture=True, replaces_data="noise" not in values)
