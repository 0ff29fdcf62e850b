"""Builds a data file's scene from the options chosen so far. No Qt: it runs on another thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.engine.preprocessing.principal_components import principal_components
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import overridden
from svmviz.errors import InputError
from svmviz.files import data
from svmviz.files.data.scenes import compares_strings
from svmviz.scene.points import Points
from svmviz.scene.preprocessed import preprocessed_scene, preprocessor_of
from svmviz.scene.scene import Scene
from svmviz.views.dots import sample

MAX_PLOTTED = 5000
_POINTS_ONLY = dict.fromkeys(
    ("boundary", "margins", "support", "slack", "mistakes", "pairs", "shading"), False
)


@dataclass(frozen=True)
class ImportOptions:
    """A label, task, features or `standardize` that is None is inferred from the file."""

    label: str | int | None = None
    task: str | None = None
    features: Sequence[str | int] | None = None
    positive: str | None = None  # with more than two classes, None keeps them all
    negative: str | None = None
    standardize: bool | None = None
    project: int = 0
    fill: bool = True

    @classmethod
    def of(cls, choices: data.Choices, settings: Mapping[str, Any]) -> "ImportOptions":
        return cls(
            choices.label,
            choices.task,
            choices.features,
            choices.positive,
            choices.negative,
            standardize=None if "scale" not in settings else settings["scale"] not in (None, "none"),
            project=overridden(Settings(), settings).project,
            fill=settings.get("missing") != "drop",
        )


@dataclass(frozen=True, eq=False)
class ImportPlan:
    preview: data.ImportPreview
    options: ImportOptions  # with the inferred values filled in
    scene: Scene | None = None
    notes: tuple[str, ...] = ()
    plot_scene: Scene | None = None  # some of the points, on a plane
    error: str = ""  # why there is no scene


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
        points = points.take(sample(np.arange(len(points)), MAX_PLOTTED))
    task, items = scene.task, points.items
    if not scene.is_plane:
        try:
            projection = principal_components(task.inputs(items))
            places, titles = projection(task.inputs(items)), projection.names
        except InputError:
            places, titles = np.column_stack([items[:, 0], np.zeros(len(items))]), [names[0], ""]
        items = task.point_columns(places[:, : task.plane_inputs], items[:, -1])["items"]
        names = task.column_names(tuple(titles[: task.plane_inputs]), names[-1])
    points = Points.of(items, points.labels, held_out=points.held_out)
    layers = {**_POINTS_ONLY, "legend": "classes" in task.legend}
    return replace(scene, points=points, feature_names=names, layers=layers)


def _classes(preview: data.ImportPreview, options: ImportOptions) -> tuple[str | None, str | None]:
    """The chosen classes, as far as this label has them."""
    positive = options.positive if options.positive in preview.classes else None
    others = [name for name in preview.classes if name != positive]
    return positive, options.negative if positive is not None and options.negative in others else None


def _kept_settings(base: Scene, preview: data.ImportPreview) -> tuple[Settings, dict[str, Any]]:
    """The settings of a scene whose columns are chosen again, and those of them that must stay.

    A regression's C and ε are in the units of its target, so they do not outlast it.
    """
    settings, names = base.settings, base.task.settings_in_units_of_y
    if (preview.task, preview.label) == (settings.task, base.task.target_name(base)):
        return settings, {name: getattr(settings, name) for name in names}
    return replace(settings, **{name: getattr(Settings, name) for name in names}), {}


def make_plan(
    source: data.Source, options: ImportOptions, overrides: Mapping[str, Any], base: Scene | None = None
) -> ImportPlan:
    """Raises InputError for an invalid label, task or feature; any other error is in the plan."""
    start = overridden(base.settings if base else Settings(), overrides)
    # A column of words that is ticked is always encoded.
    categories = overrides.get("categories", "one-hot") if options.features is None else "one-hot"
    given: dict[str, Any] = {"missing": "median" if options.fill else "drop", "categories": categories}
    choices = data.Choices(options.label, options.features, task=options.task)
    preview = data.preview(source, replace(choices, strings=compares_strings(start.kernel), **given))
    if preview.question:  # otherwise the reader chooses again by itself, so that its notes give the reasons
        choices = replace(choices, label=preview.label, features=preview.features, task=preview.task)
    positive, negative = _classes(preview, options)
    given["project"] = options.project * preview.can_project
    if options.standardize is not None:
        given["scale"] = (start.scale or "standard") if options.standardize and preview.is_table else None
    settings, kept = _kept_settings(base, preview) if base else (Settings(), {})
    if preview.task != overrides.get("task", preview.task):  # the dialog has changed it
        overrides = {name: overrides[name] for name in overrides.keys() - {"task", "loss", "solver"}}
    filled = replace(options, label=preview.label, task=preview.task, features=preview.features)
    filled = replace(filled, positive=positive, negative=negative, project=given["project"])
    try:
        choices = replace(choices, positive=positive, negative=negative)
        scene, notes = data.prepared_scene(source, choices, {**overrides, **kept, **given}, settings)
        plot_scene = _plot_scene(scene)
    except InputError as error:
        return ImportPlan(preview, filled, error=cause(error))
    if len(preview.classes) == 2:
        filled = replace(filled, negative=scene.class_names[0], positive=scene.class_names[1])
    filled = replace(filled, standardize=scene.settings.scale is not None)
    return ImportPlan(preview, filled, scene, tuple(notes), plot_scene)
