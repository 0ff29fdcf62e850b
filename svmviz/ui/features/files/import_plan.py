"""From what the user has said so far about a data file to its scene. No Qt: it runs on another thread."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from svmviz.engine.model_type import MODEL_TYPES
from svmviz.engine.overrides import overridden
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.files import data
from svmviz.files.data.transforms import scales_differ, transformed
from svmviz.scene import edits
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene

Layout = Literal["columns", "components", "all"]

MOST_SKETCHED = 5000
_BARE = dict.fromkeys(("boundary", "margins", "support", "slack", "mistakes", "pairs"), False)


@dataclass(frozen=True)
class ImportOptions:
    """None is left to the file."""

    label: str | int | None = None
    task: str | None = None
    pool: Any = None  # the columns that "all" and "components" use, if the command line named some
    layout: Layout | None = None
    columns: tuple[str, ...] = ()  # for the axes, or the one that holds the strings
    positive: str | None = None
    negative: str | None = None
    standardize: bool | None = None

    @classmethod
    def of(cls, choices: data.Choices) -> "ImportOptions":
        return cls(
            choices.label,
            choices.task,
            choices.features,
            "components" if choices.project else None if choices.features is None else "all",
            positive=choices.positive,
            negative=choices.negative,
            standardize=choices.standardize or None,
        )


@dataclass(frozen=True, eq=False)
class ImportPlan:
    seen: data.Preview
    wish: ImportOptions  # with all that was left to the file filled in
    layouts: tuple[Layout, ...]  # those that the file allows; none unless its items are numbers
    column_options: tuple[str, ...]
    scales_differ: bool
    scene: Scene | None = None
    notes: tuple[str, ...] = ()
    sketch: Scene | None = None  # some of the points, on a plane
    fault: str = ""  # why there is no scene


def scene_of(
    source: data.Source, choices: data.Choices, overrides: Mapping[str, Any]
) -> tuple[Scene, tuple[str, ...]]:
    scene, notes = data.to_scene(source, choices, overridden(Settings(), overrides))
    # The task is settled by now, and the dialog may have changed it.
    settled = (
        ("task", "loss", "solver") if scene.settings.task != overrides.get("task", Settings.task) else ()
    )
    return edits.override(scene, {name: overrides[name] for name in overrides if name not in settled}), tuple(
        notes
    )


def cause(error: InputError) -> str:
    """The sentence without the command line's flag."""
    return error.cause if isinstance(error, data.Ambiguous) else str(error)


def _sketch(scene: Scene) -> Scene | None:
    """A wide table is shown on its principal components; for regression, the first against the target."""
    points, names = scene.points, scene.feature_names
    if points.kind != "numbers":
        return None
    if len(points) > MOST_SKETCHED:
        points = points.take(
            np.sort(np.random.default_rng(0).choice(len(points), MOST_SKETCHED, replace=False))
        )
    items, regress = points.items, scene.model_type.has_targets
    if not scene.is_plane:
        try:
            inputs = items[:, :-1] if regress else items
            places, titles, _ = transformed(
                inputs, list(names), np.ones(len(items), bool), data.Choices(project=True)
            )
        except InputError:
            places, titles = np.column_stack([items[:, 0], np.zeros(len(items))]), [names[0], ""]
        items = np.column_stack([places[:, 0], items[:, -1]]) if regress else places
        names = (titles[0], names[-1] if regress else titles[1])
    points = Points.of(items, points.labels, held_out=points.held_out)
    layers = {**_BARE, "legend": scene.model_type.has_classes}
    return replace(scene, points=points, feature_names=names, layers=layers)


def _classes(seen: data.Preview, wish: ImportOptions) -> tuple[str | None, str | None]:
    names = list(seen.classes)
    if len(names) < 2:
        return None, None
    # A plus sorts before a minus, and a legend that said "+ is −1" would only confuse.
    usual = names[0] if len(names) > 2 or (names[0] == "+" and names[1] in ("-", "−", "–")) else names[1]
    positive = wish.positive if wish.positive in names else usual
    others = [name for name in names if name != positive]
    return positive, others[0] if len(others) == 1 else wish.negative if wish.negative in others else None


def _layouts(seen: data.Preview) -> tuple[Layout, ...]:
    if MODEL_TYPES[seen.task].has_targets:
        return ("columns", "all") if len(seen.features) > 1 else ("columns",)
    return ("columns", "components", "all") if len(seen.features) > 2 else ("columns",)


def make(source: data.Source, wish: ImportOptions, overrides: Mapping[str, Any]) -> ImportPlan:
    """Raises InputError if the label or the task cannot be; any other fault is in the plan."""
    seen = data.preview(source, data.Choices(label=wish.label, features=wish.pool, task=wish.task))
    layouts: tuple[Layout, ...] = ()
    layout, options, on_canvas = None, seen.numeric_columns, 1
    if seen.features and seen.features[0] in seen.numeric_columns:
        layouts, on_canvas = _layouts(seen), 1 if MODEL_TYPES[seen.task].has_targets else 2
        layout = wish.layout if wish.layout in layouts else "components" if len(layouts) > 2 else "columns"
    elif seen.features:
        options = tuple(
            c.name for c in source.columns if c.word_count and not c.is_numeric and c.name != seen.label
        )
    columns = tuple(
        name for name in dict.fromkeys([*wish.columns, *seen.features, *options]) if name in options
    )
    columns = columns[:on_canvas]
    features = columns if layout in ("columns", None) else seen.features
    used = set(features if layouts else ())
    numbers = [c.numbers[np.isfinite(c.numbers)] for c in source.columns if c.name in used]
    differ = scales_differ([column for column in numbers if len(column)])
    standardize = bool(layouts) and (differ if wish.standardize is None else wish.standardize)
    positive, negative = _classes(seen, wish)
    filled = ImportOptions(seen.label, seen.task, wish.pool, layout, columns, positive, negative, standardize)
    plan = ImportPlan(seen, filled, layouts, options, differ)
    # What the reader would choose by itself is left to it, so that its notes give the reasons.
    as_read = features == seen.features and wish.pool is None and seen.question is None
    choices = data.Choices(
        label=seen.label if seen.question or not as_read else wish.label,
        features=None if as_read else features or None,
        positive=positive,
        negative=negative,
        standardize=standardize,
        project=layout == "components",
        task=wish.task,
    )
    try:
        scene, notes = scene_of(source, choices, overrides)
    except InputError as error:
        return replace(plan, fault=cause(error))
    return replace(plan, scene=scene, notes=notes, sketch=_sketch(scene))
