"""The table of points, and a box in which to type a new one."""

import re
from collections.abc import Callable
from functools import cache

import numpy as np

from svmviz.draw import numerals
from svmviz.draw.layout import Part
from svmviz.draw.table import LazyLines, Table, TableLine
from svmviz.draw.viewport import around
from svmviz.engine.data.items import objects
from svmviz.errors import InputError
from svmviz.scene import edits
from svmviz.scene.preprocessed import own_places
from svmviz.scene.scene import Scene
from svmviz.views.controls import Button, Control, TextBox
from svmviz.views.data.columns import columns, parse_cell, y_columns
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View


def _needed(scene: Scene) -> str:
    return numerals.count(len(scene.feature_names), "value" if scene.categories else "number")


def _last_field(scene: Scene) -> tuple[str, Callable[[Scene, int, str], Scene]] | None:
    """What may be typed after a point's values, and the edit that stores it."""
    return next(((column.title, column.write) for column in y_columns(scene) if column.write), None)


def _with_typed_point(scene: Scene, typed: str, label: int) -> Scene:
    if scene.points.kind == "strings":
        return edits.add(scene, objects([typed]), label)
    size, last = len(scene.feature_names), _last_field(scene)
    typed = re.sub(r"^[(\[]([^)\]]*)[)\]]", r"\1", typed.strip())
    # With semicolons or spaces between the numbers, a comma inside one is a decimal comma.
    parts = (
        typed.split(";") if ";" in typed else [part.rstrip(",") for part in typed.replace(" ,", ",").split()]
    )
    parts = typed.split(",") if len(parts) == 1 else parts
    if len(parts) < size or (len(parts) > size and last is None):
        raise InputError(f"A point needs {_needed(scene)}, with spaces between them.")
    scene = edits.add(
        scene, [[parse_cell(scene, axis, part) for axis, part in enumerate(parts[:size])]], label
    )
    if last and parts[size:]:
        try:
            return last[1](scene, int(scene.points.ids[-1]), " ".join(parts[size:]))
        except InputError as error:
            raise InputError(
                f"A point needs {_needed(scene)}, and then may have its {last[0]}. {error}"
            ) from None
    return scene


@register
class PointsView(View[None]):
    """The window shows a table of its own in place of `content`, whose cells can be sorted and edited."""

    name, title, group = "points", "Table", "data"
    summary = "Every point with its f, α and ξ"
    reveals_answer = False
    refresh_seconds = 0.25

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.table, self._typed = Table("points", self._select), ""

    def controls(self) -> list[Control]:
        scene = self.document.scene
        if scene.points.kind not in ("numbers", "strings"):
            return []
        last = _last_field(scene)
        numbers = _needed(scene) + (f" and its {last[0]}" if last else "")
        prompt = (
            "New string" if scene.points.kind == "strings" else f"New point: {numbers}, with spaces between"
        )
        explanation = "Type a point and its class, as in 5 2 +1. With no class, it gets the toolbar's."
        return [
            TextBox(
                "new_point",
                "New point",
                explanation,
                self._typed,
                self._keep,
                True,
                prompt,
                submit=self._add,
                labelled=False,
                grows=True,
            ),
            Button("add_point", "Add", "Add the typed point.", self._add),
        ]

    def content(self, result: None) -> Part:
        outcome, points = self.outcome, self.outcome.scene.points
        if not len(points):
            raise InputError("There are no points.")
        shown = columns(outcome.scene)
        values = cache(lambda index: shown[index].values(outcome))

        def line(row: int) -> TableLine:
            return TableLine([column.cell(outcome, values(index), row) for index, column in enumerate(shown)])

        self.table.text_columns = [index for index, column in enumerate(shown) if column.text]
        self.table.selected = set(points.rows(self.document.selection).tolist())
        return self.table.fill([column.title for column in shown], LazyLines(len(points), line))

    def bring_into_view(self, point: int) -> None:
        """Items that are not in the plane are placed by the model, and the plane follows those itself."""
        scene, viewport = self.document.scene, self.plane.viewport
        if scene.has_own_axes:
            place = own_places(scene)[scene.points.rows([point])]
            if not viewport.contains(viewport.to_pixels(place)).all():
                self.plane.set_limits(around(np.vstack([np.reshape(viewport.limits, (2, 2)).T, place]), 0.06))

    def _select(self, row: int, extend: bool) -> None:
        self.document.select([self.outcome.scene.points.ids[row]], extend=extend)

    def _keep(self, typed: str) -> None:
        self._typed = typed

    def _add(self) -> None:
        document, typed = self.document, self._typed
        if typed and document.attempt(
            lambda scene: _with_typed_point(scene, typed, document.label), "new point"
        ):
            self._typed = ""
            document.select(document.scene.points.ids[-1:])
            self.bring_into_view(int(document.scene.points.ids[-1]))
