"""Builds a data file's scene from the options chosen so far. No Qt: it runs on another thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.engine.preprocessing.principal_components import principal_components
from svmviz.engine.settings import Settings
from svmviz.engine.training.overrides import overridden
from svmviz.errors import InputError
from svmviz.files import data
from svmviz.files.data.features import holds_categories
from svmviz.files.data.roles import named_features
from svmviz.scene import edits
from svmviz.scene.points import Points
from svmviz.scene.preprocessed import preprocessed_scene, preprocessing_notes, preprocessor_of
from svmviz.scene.scene import Scene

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
    project: bool = False
    fill: bool = False

    @classmethod
    def of(cls, choices: data.Choices, settings: Mapping[str, Any]) -> "ImportOptions":
        return cls(
            choices.label,
            choices.task,
            choices.features,
            choices.positive,
            choices.negative,
            standardize=None if "scale" not in settings else settings["scale"] not in (None, "none"),
            project=bool(settings.get("project")),
            fill=settings.get("missing") == "median",
        )


@dataclass(frozen=True, eq=False)
class ImportPlan:
    preview: data.Preview
    options: ImportOptions  # with the inferred values filled in
    scene: Scene | None = None
    notes: tuple[str, ...] = ()
    plot_scene: Scene | None = None  # some of the points, on a plane
    error: str = ""  # why there is no scene


def scene_of(
    source: data.Source, choices: data.Choices, overrides: Mapping[str, Any], base: Settings | None = None
) -> tuple[Scene, tuple[str, ...]]:
    base = base or Settings()
    scene, notes = data.to_scene(source, choices, overridden(base, overrides))
    # The task is settled by now, and the dialog may have changed it.
    settled = ("task", "loss", "solver") if scene.settings.task != overrides.get("task", base.task) else ()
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
    positive = options.positive if options.positive in names else None
    if len(names) == 2 and positive is None:
        # A plus sorts before a minus, and a legend that said "+ is −1" would only confuse.
        positive = names[0] if names[0] == "+" and names[1] in ("-", "−", "–") else names[1]
    others = [name for name in names if name != positive]
    if positive is None or not others:
        return None, None
    if len(others) == 1:
        return positive, others[0]
    return positive, options.negative if options.negative in others else None


def _categories(source: data.Source, options: ImportOptions, settings: Settings) -> str:
    """Choosing a column of categories asks for one-hot features, unless it holds the strings of the file."""
    if options.features is None or not any(column.is_numeric for column in source.columns):
        return "one-hot" if len(options.features or ()) > 1 else settings.categories
    chosen = named_features(source, data.Choices(features=options.features))
    return "one-hot" if any(map(holds_categories, chosen)) else settings.categories


def make_plan(
    source: data.Source, options: ImportOptions, overrides: Mapping[str, Any], base: Settings | None = None
) -> ImportPlan:
    """Raises InputError for an invalid label, task or feature; any other error is in the plan."""
    settings = overridden(base or Settings(), overrides)
    missing, categories = "median" if options.fill else "drop", _categories(source, options, settings)
    choices = data.Choices(options.label, options.features, task=options.task)
    preview = data.preview(source, replace(choices, missing=missing, categories=categories))
    standardize = preview.scales_differ if options.standardize is None else options.standardize
    standardize, project = standardize and preview.is_table, options.project and preview.can_project
    positive, negative = _classes(preview, options)
    filled = ImportOptions(
        preview.label, preview.task, preview.features, positive, negative, standardize, project, options.fill
    )
    plan = ImportPlan(preview, filled)
    if preview.question:  # otherwise the reader chooses again by itself, so that its notes give the reasons
        choices = replace(choices, label=preview.label, features=preview.features)
    scale = (settings.scale or "standard") if standardize else None
    preprocessing = {"scale": scale, "project": project, "missing": missing, "categories": categories}
    try:
        choices = replace(choices, positive=positive, negative=negative)
        scene, notes = scene_of(source, choices, {**overrides, **preprocessing}, base)
    except InputError as error:
        return replace(plan, error=cause(error))
    return replace(plan, scene=scene, notes=notes, plot_scene=_plot_scene(scene))
