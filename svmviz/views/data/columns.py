"""The columns of the table of points: what each shows, and what typing in it does."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from svmviz.draw import numerals
from svmviz.engine.data.items import objects
from svmviz.errors import InputError
from svmviz.figure import captions
from svmviz.figure.outcome import Outcome, has_support, slack_symbol
from svmviz.scene import edits
from svmviz.scene.preprocessed import allows_gaps
from svmviz.scene.scene import Scene

MOST_COLUMNS = 200


@dataclass(frozen=True)
class PointColumn:
    title: str
    values: Callable[[Outcome], Any]  # one for each point, by which the table sorts
    text: Callable[[Outcome, int], str] | None = None  # None for a number
    write: Callable[[Scene, int, Any], Scene] | None = None  # takes a point's id and what was typed
    is_check: bool = False

    def cell(self, outcome: Outcome, values: Any, row: int) -> str:
        """The text in a row, given the column's `values`."""
        if self.text:
            return numerals.shortened(self.text(outcome, row), 80)
        if self.is_check:
            return "✓" * int(values[row])
        return "" if math.isnan(values[row]) else numerals.number(values[row], 5 if self.write else 4)


def parse_cell(scene: Scene, axis: int, typed: str) -> float:
    """What an item holds for a typed value: the number, the code of a word, or NaN for a gap."""
    name = scene.feature_names[axis]
    words = scene.categories.get(name, ())
    folded = [word.casefold() for word in words]
    if typed in words or typed.strip().casefold() in folded:
        return words.index(typed) if typed in words else folded.index(typed.strip().casefold())
    if typed.strip() in ("", "?", "NA") and allows_gaps(scene):
        return math.nan
    if name in scene.categories:
        raise InputError(f"{name} must be one of {numerals.shortened(', '.join(words), 120)}.")
    return numerals.parse(typed, name)


def _write_coordinate(axis: int, scene: Scene, point: int, typed: str) -> Scene:
    item = scene.points.items[scene.points.rows([point])].copy()
    item[:, axis] = parse_cell(scene, axis, typed)
    return edits.change(scene, [point], items=item)


def write_class(scene: Scene, point: int, typed: str) -> Scene:
    *names, wanted = (
        name.casefold().replace("−", "-").removeprefix("+") for name in (*scene.class_names, typed.strip())
    )
    if typed in scene.class_names:
        return edits.change(scene, [point], labels=scene.class_names.index(typed))
    if wanted not in names:
        listed = numerals.shortened(", ".join(scene.class_names[:-1]), 120)
        raise InputError(f"The class must be {listed} or {scene.class_names[-1]}.")
    return edits.change(scene, [point], labels=names.index(wanted))


def _predicted_name(outcome: Outcome, row: int) -> str:
    return outcome.scene.class_names[outcome.predicted[row]] if outcome.model else ""


def write_weight(scene: Scene, points: Any, typed: str) -> Scene:
    return edits.change(scene, np.atleast_1d(points), weights=numerals.parse(typed, "A weight"))


def write_grade(scene: Scene, points: Any, typed: str) -> Scene:
    grade = numerals.parse(typed, "A grade") if typed.strip() else math.nan
    if typed.strip() and not math.isfinite(grade):
        raise InputError("A grade must be a finite number, or empty for none.")
    return edits.change(scene, np.atleast_1d(points), grades=grade)


def _coordinate(axis: int, outcome: Outcome) -> Any:
    return outcome.scene.points.items[:, axis]


def _word(axis: int, outcome: Outcome, row: int) -> str:
    scene, code = outcome.scene, outcome.scene.points.items[row, axis]
    return "" if math.isnan(code) else scene.categories[scene.feature_names[axis]][int(code)]


def _item_columns(scene: Scene) -> list[PointColumn]:
    kind = scene.points.kind
    if kind == "numbers":
        return [
            PointColumn(
                numerals.shortened(name, 24),
                partial(_coordinate, k),
                partial(_word, k) if name in scene.categories else None,
                partial(_write_coordinate, k),
            )
            for k, name in enumerate(scene.feature_names[:MOST_COLUMNS])
        ]
    if kind == "strings":
        return [
            PointColumn(
                "string",
                lambda outcome: outcome.scene.points.items,
                lambda outcome, row: outcome.scene.points.items[row],
                lambda scene, point, typed: edits.change(scene, [point], items=objects([typed])),
            )
        ]
    names = PointColumn(
        kind.removesuffix("s"),
        lambda outcome: objects(item.name for item in outcome.scene.points.items),
        lambda outcome, row: captions.item_text(outcome.scene, row),
    )
    return [names]


_WRITTEN = {
    "class": PointColumn(
        "class",
        lambda outcome: outcome.scene.points.labels,
        lambda outcome, row: outcome.scene.class_names[outcome.scene.points.labels[row]],
        write_class,
    ),
    "grade": PointColumn("grade", lambda outcome: outcome.scene.points.grades, write=write_grade),
}


def y_columns(scene: Scene) -> list[PointColumn]:
    """The class or the grade, where the task has one."""
    return [_WRITTEN[key] for key in scene.task.table_columns if key in _WRITTEN]


def _results(scene: Scene) -> list[PointColumn]:
    if scene.is_multiclass:
        return [PointColumn("predicted", lambda outcome: outcome.predicted, _predicted_name)]
    found = {
        "y·f(x)": PointColumn("y·f(x)", lambda outcome: outcome.scene.points.signs * outcome.decision),
        "f(x)": PointColumn("f(x)", lambda outcome: outcome.decision),
        "ξ": PointColumn(slack_symbol(scene), lambda o: o.slack * o.has_slack),
    }
    if has_support(scene):
        found["α"] = PointColumn("α", lambda outcome: outcome.alpha)
    return [found[key] for key in scene.task.table_columns if key in found]


def columns(scene: Scene) -> list[PointColumn]:
    inputs, results = _item_columns(scene) + y_columns(scene), _results(scene)
    roles = [
        PointColumn("weight", lambda outcome: outcome.scene.points.weights, write=write_weight),
        PointColumn(
            "test",
            lambda outcome: outcome.scene.points.held_out,
            write=lambda scene, point, checked: edits.change(scene, [point], held_out=checked),
            is_check=True,
        ),
    ]
    if "status" in scene.task.table_columns:
        roles.append(
            PointColumn("status", lambda o: 4 * o.wrong + 2 * o.bound + o.free, captions.example_status)
        )
    number = PointColumn(
        "#",
        lambda outcome: outcome.scene.points.ids,
        lambda outcome, row: captions.point_name(outcome.scene, row),
    )
    if len(inputs) > 5:  # the features go last, or the model's columns would be out of sight
        return [number, inputs[-1], *results, *roles, *inputs[:-1]]
    return [number, *inputs, *results, *roles]
