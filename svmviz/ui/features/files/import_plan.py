"""Builds a data file's scene from the options chosen so far. No Qt: it runs on another thread."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from svmviz.engine.model_type import MODEL_TYPES
from svmviz.engine.overrides import overridden
from svmviz.engine.principal_components import principal_components
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.files import data
from svmviz.files.data.suggestions import suggests_scaling
from svmviz.scene import edits
from svmviz.scene.points import Points
from svmviz.scene.preprocessed import preprocessed_scene, preprocessing_notes, preprocessor_of
from svmviz.scene.scene import Scene

Layout = Literal["columns", "components", "all"]

MAX_PLOTTED = 5000
_POINTS_ONLY = dict.fromkeys(("boundary", "margins", "support", "slack", "mistakes", "pairs"), False)


@dataclass(frozen=True)
class ImportOptions:
    """A field that is None is inferred from the file."""

    label: str | int | None = None
    task: str | None = None
    pool: Any = None  # the columns that "all" and "components" use, if the command line named some
    layout: Layout | None = None
    columns: tuple[str, ...] = ()  # for the axes, or the one that holds the strings
    positive: str | None = None
    negative: str | None = None
    standardize: bool | None = None

    @classmethod
    def of(cls, choices: data.Choices, overrides: Mapping[str, Any]) -> "ImportOptions":
        return cls(
            choices.label,
            choices.task,
            choices.features,
            "components" if overrides.get("project") else None if choices.features is None else "all",
            positive=choices.positive,
            negative=choices.negative,
            standardize=None if "scale" not in overrides else overrides["scale"] != "none",
        )


@dataclass(frozen=True, eq=False)
class ImportPlan:
    preview: data.Preview
    options: ImportOptions  # with the inferred values filled in
    layouts: tuple[Layout, ...]  # those that the file allows; none unless its items are numbers
    column_options: tuple[str, ...]
    scales_differ: bool
    scene: Scene | None = None
    notes: tuple[str, ...] = ()
    plot_scene: Scene | None = None  # some of the points, on a plane
    error: str = ""  # why there is no scene


def scene_of(
    source: data.Source, choices: data.Choices, overrides: Mapping[str, Any]
) -> tuple[Scene, tuple[str, ...]]:
    scene, notes = data.to_scene(source, choices, overridden(Settings(), overrides))
    # The task is settled by now, and the dialog may have changed it.
    settled = (
        ("task", "loss", "solver") if scene.settings.task != overrides.get("task", Settings.task) else ()
    )
    scene = edits.override(scene, {name: overrides[name] for name in overrides if name not in settled})
    return scene, (*notes, *preprocessing_notes(scene))


def cause(error: InputError) -> str:
    """The sentence without the command line's flag."""
    return error.cause if isinstance(error, data.Ambiguous) else str(error)


def _plot_scene(scene: Scene) -> Scene | None:
    """A wide table is shown on its principal components; for regression, the first against the target."""
    if scene.points.kind != "numbers":
        return None
    if not scene.is_plane or scene.points.has_gaps:
        scene = preprocessed_scene(scene, preprocessor_of(scene))
    points, names = scene.points, scene.feature_names
    if len(points) > MAX_PLOTTED:
        points = points.take(
            np.sort(np.random.default_rng(0).choice(len(points), MAX_PLOTTED, replace=False))
        )
    items, regress = points.items, scene.model_type.has_targets
    if not scene.is_plane:
        try:
            inputs = items[:, :-1] if regress else items
            projection = principal_components(inputs)
            places, titles = projection(inputs), projection.names
        except InputError:
            places, titles = np.column_stack([items[:, 0], np.zeros(len(items))]), [names[0], ""]
        items = np.column_stack([places[:, 0], items[:, -1]]) if regress else places
        names = (titles[0], names[-1] if regress else titles[1])
    points = Points.of(items, points.labels, held_out=points.held_out)
    layers = {**_POINTS_ONLY, "legend": scene.model_type.has_classes}
    return replace(scene, points=points, feature_names=names, layers=layers)


def _classes(preview: data.Preview, options: ImportOptions) -> tuple[str | None, str | None]:
    names = list(preview.classes)
    if len(names) < 2:
        return None, None
    # A plus sorts before a minus, and a legend that said "+ is −1" would only confuse.
    usual = names[0] if len(names) > 2 or (names[0] == "+" and names[1] in ("-", "−", "–")) else names[1]
    positive = options.positive if options.positive in names else usual
    others = [name for name in names if name != positive]
    return positive, others[0] if len(
        others
    ) == 1 else options.negative if options.negative in others else None


def _layouts(preview: data.Preview) -> tuple[Layout, ...]:
    if MODEL_TYPES[preview.task].has_targets:
        return ("columns", "all") if len(preview.features) > 1 else ("columns",)
    return ("columns", "components", "all") if len(preview.features) > 2 else ("columns",)


def make_plan(source: data.Source, options: ImportOptions, overrides: Mapping[str, Any]) -> ImportPlan:
    """Raises InputError if the label or the task is invalid; any other error is in the plan."""
    preview = data.preview(
        source, data.Choices(label=options.label, features=options.pool, task=options.task)
    )
    layouts: tuple[Layout, ...] = ()
    layout, candidates, on_canvas = None, preview.numeric_columns, 1
    if preview.features and preview.features[0] in preview.numeric_columns:
        layouts, on_canvas = _layouts(preview), 1 if MODEL_TYPES[preview.task].has_targets else 2
        layout = (
            options.layout if options.layout in layouts else "components" if len(layouts) > 2 else "columns"
        )
    elif preview.features:
        candidates = tuple(
            c.name for c in source.columns if c.word_count and not c.is_numeric and c.name != preview.label
        )
    columns = tuple(
        name
        for name in dict.fromkeys([*options.columns, *preview.features, *candidates])
        if name in candidates
    )
    columns = columns[:on_canvas]
    features = columns if layout in ("columns", None) else preview.features
    used = set(features if layouts else ())
    differ = suggests_scaling([c.numbers for c in source.columns if c.name in used and c.is_numeric])
    standardize = bool(layouts) and (differ if options.standardize is None else options.standardize)
    positive, negative = _classes(preview, options)
    filled = ImportOptions(
        preview.label, preview.task, options.pool, layout, columns, positive, negative, standardize
    )
    plan = ImportPlan(preview, filled, layouts, candidates, differ)
    # What the reader would choose by itself is left to it, so that its notes give the reasons.
    as_read = features == preview.features and options.pool is None and preview.question is None
    choices = data.Choices(
        label=preview.label if preview.question or not as_read else options.label,
        features=None if as_read else features or None,
        positive=positive,
        negative=negative,
        task=options.task,
    )
    scale = ("range" if overrides.get("scale") == "range" else "standard") if standardize else None
    preprocessing = {"scale": scale, "project": layout == "components"}
    try:
        scene, notes = scene_of(source, choices, {**overrides, **preprocessing})
    except InputError as error:
        return replace(plan, error=cause(error))
    return replace(plan, scene=scene, notes=notes, plot_scene=_plot_scene(scene))
