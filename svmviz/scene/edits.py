"""Each edit takes a scene and gives a new one. Points are named by id."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.engine.data.class_weight import BALANCED, given_factors
from svmviz.engine.kernels.build import check_kernel, has_formulas
from svmviz.engine.preprocessing.preprocessor import without_preprocessing
from svmviz.engine.problems.model_type import MODEL_TYPES, model_type_of
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import (
    SOLVERS,
    check,
    class_weight_of,
    conflict,
    overridden,
    resolve_aliases,
)
from svmviz.errors import InputError
from svmviz.scene.classes import with_classes, without_empty_last_classes
from svmviz.scene.layers import LAYERS, has_layer
from svmviz.scene.points import Points
from svmviz.scene.preprocessed import allows_gaps, filled_items
from svmviz.scene.scene import Ghost, Pairs, Scene
from svmviz.tasks.base import task_named
from svmviz.tasks.classification import class_factors
from svmviz.tasks.ranking import all_pairs

LARGEST_COORDINATE = 1e100  # squares and their sums stay finite
MAX_GHOSTS = 6


def _check_target(scene: Scene) -> Scene:
    if scene.categories or scene.points.has_gaps:
        scene.task.check_y(scene, scene.categories)
    return scene


def _check_coordinates(scene: Scene, items: Any) -> None:
    if np.asarray(items).dtype.kind not in "fi":
        return
    if np.isnan(items).any() and not allows_gaps(scene):
        raise InputError("A coordinate must be a number, not NaN.")
    if np.isinf(items).any():
        raise InputError("A coordinate must be finite, not infinity.")
    if (np.abs(items) > LARGEST_COORDINATE).any():
        raise InputError(f"A coordinate must lie within ±{LARGEST_COORDINATE:g}.")


def add(scene: Scene, items: Any, labels: Any = 0, **columns: Any) -> Scene:
    """A label beyond the scene's classes adds classes."""
    _check_coordinates(scene, items)
    scene = with_classes(scene, int(np.max(labels, initial=0)) + 1)
    return _check_target(replace(scene, points=scene.points.joined(Points.of(items, labels, **columns))))


def change(scene: Scene, ids: Any, **values: Any) -> Scene:
    """New items, labels, weights, grades, names or held_out for some points."""
    if "items" in values:
        _check_coordinates(scene, values["items"])
    if "labels" in values:
        scene = with_classes(scene, int(np.max(values["labels"], initial=0)) + 1)
    if "weights" in values and not np.all(np.isfinite(values["weights"]) & (values["weights"] >= 0)):
        raise InputError("A weight must be a finite number, 0 or more.")
    return _check_target(replace(scene, points=scene.points.changed(scene.points.rows(ids), **values)))


def shift(scene: Scene, ids: Any, by: Any) -> Scene:
    return change(scene, ids, items=filled_items(scene)[scene.points.rows(ids)] + by)


def flip(scene: Scene, ids: Any) -> Scene:
    """Give each point the next class: with two classes, the other one."""
    return change(scene, ids, labels=(scene.points.labels[scene.points.rows(ids)] + 1) % scene.class_count)


def remove(scene: Scene, ids: Any) -> Scene:
    points = scene.points.take(~np.isin(scene.points.ids, ids))
    pairs = scene.pairs.ids[~np.isin(scene.pairs.ids, ids).any(axis=1)]
    if not len(points) and points.items.dtype == object:
        return blank(scene)
    table = scene.table.without(np.asarray(ids)) if scene.table else None
    return without_empty_last_classes(replace(scene, points=points, pairs=Pairs(pairs), table=table))


def blank(scene: Scene) -> Scene:
    """An empty plane that keeps the layers, the baselines, and the settings where they suit a plane."""
    settings = without_preprocessing(scene.settings)
    if scene.points.kind != "numbers":
        settings = replace(settings, kernel="linear")
    return Scene(settings=settings, ghosts=scene.baselines, layers=scene.layers)


def add_pair(scene: Scene, better: int, worse: int) -> Scene:
    if better == worse:
        number = scene.points.rows([better])[0] + 1
        raise InputError(f"Item {number} cannot be paired with itself.")
    if (scene.pairs.ids == (better, worse)).all(axis=1).any():
        return scene
    return replace(scene, pairs=Pairs(np.vstack([scene.pairs.ids, [[better, worse]]])))


def remove_pair(scene: Scene, better: int, worse: int) -> Scene:
    """Remove a pair. If it follows from grades, all grades are first converted to explicit pairs."""
    points, pairs = scene.points, scene.pairs.ids
    if not (pairs == (better, worse)).all(axis=1).any():
        pairs = points.ids[all_pairs(scene)]
        points = points.changed(slice(None), grades=np.nan)
    return replace(scene, points=points, pairs=Pairs(pairs[(pairs != (better, worse)).any(axis=1)]))


def reverse_pair(scene: Scene, better: int, worse: int) -> Scene:
    return add_pair(remove_pair(scene, better, worse), worse, better)


def _reconciled(settings: Settings, chosen: set[str]) -> Settings:
    """Adjust the settings that are not in `chosen` until the combination is valid."""
    if "task" in chosen and "nu" not in chosen:
        settings = replace(settings, nu=None)
    own_loss = model_type_of(settings).losses[0]
    if "loss" not in chosen and ("task" in chosen or settings.loss not in model_type_of(settings).losses):
        settings = replace(settings, loss=own_loss)
    if "solver" not in chosen and not SOLVERS[settings.solver].can_solve(model_type_of(settings)):
        settings = replace(settings, solver="smo")
    if "probability" not in chosen and "probability" not in task_named(settings.task).own_settings:
        settings = replace(settings, probability=False)
    if "multiclass" not in chosen and settings.is_joint and model_type_of(settings).conflict(settings):
        settings = replace(settings, multiclass=Settings.multiclass)
    finite = {"C": 1000.0} if math.isinf(settings.C) else {}
    adjustments: list[dict[str, Any]] = [{}, finite, {"penalty": "l2"}, {"loss": own_loss, "penalty": "l2"}]
    if settings.loss in SOLVERS["smo"].losses:
        adjustments.append({"solver": "smo", "penalty": "l2"})
    for adjustment in adjustments:
        if not chosen & adjustment.keys() and not conflict(replace(settings, **adjustment)):
            return replace(settings, **adjustment)
    return settings


def _with_class_weight(scene: Scene, values: Mapping[str, Any]) -> Scene:
    if (class_weight := class_weight_of(values)) is None:
        return scene
    if "class_weight" not in scene.task.own_settings:
        raise InputError(f"Class weights need classes, and the task “{scene.model_type.title}” has none.")
    if class_weight == BALANCED:
        return replace(scene, class_weights=class_weight)
    return replace(scene, class_weights=tuple(given_factors(class_weight, scene.class_names).tolist()))


def _with_settings(scene: Scene, settings: Settings, chosen: Mapping[str, Any]) -> Scene:
    """A formula such as log(x1) means the file's own numbers, so automatic scaling gives way to it."""
    automatic = None if "scale" in chosen else scene.automatic_scale
    if automatic and "kernel" in chosen:
        settings = replace(settings, scale=None if has_formulas(settings.kernel) else automatic)
    scene = replace(scene, settings=settings, automatic_scale=automatic)
    return _with_class_weight(_check_target(scene), chosen)


def configure(scene: Scene, **values: Any) -> Scene:
    """Change settings, and adjust others to suit them. Raises InputError for an invalid value."""
    fields = {name: value for name, value in resolve_aliases(values).items() if name != "class_weight"}
    settings = replace(scene.settings, **fields)
    is_registered = settings.solver in SOLVERS and settings.task in MODEL_TYPES
    if is_registered and values.keys() & {"task", "solver", "loss", "nu"}:
        settings = _reconciled(settings, set(values))
    check(settings)
    if "kernel" in values:
        check_kernel(settings.kernel, scene.points.kind)
    return _with_settings(scene, settings, values)


def override(scene: Scene, overrides: Mapping[str, Any]) -> Scene:
    """Apply settings from flags or keywords. Unlike `configure`, it adjusts no other setting."""
    settings, points = overridden(scene.settings, overrides), scene.points
    check(settings)
    keeps_columns = points.kind == "numbers" and not (scene.categories or settings.project)
    check_kernel(settings.kernel, points.kind, points.items.shape[1] if keeps_columns else None)
    return _with_settings(scene, settings, overrides)


def set_threshold(scene: Scene, threshold: float) -> Scene:
    if not math.isfinite(threshold):
        raise InputError("The threshold must be a finite number.")
    return replace(scene, threshold=threshold)


def show_only_layers(scene: Scene, names: Collection[str]) -> Scene:
    for name in LAYERS:
        if name in names or not LAYERS[name].setting:
            scene = show_layer(scene, name, name in names)
    return scene


def show_layer(scene: Scene, name: str, shown: bool) -> Scene:
    if setting := LAYERS[name].setting:
        if shown and not has_layer(scene, name):
            raise InputError(f"The model “{scene.model_type.title}” has no {LAYERS[name].title.lower()}.")
        return replace(scene, settings=overridden(scene.settings, {setting: shown}))
    layers = {**scene.layers, name: shown}
    if shown and not LAYERS[name].is_common:
        layers.pop("unsolved", None)
    return replace(scene, layers=layers)


def pin(scene: Scene, label: str, model: Scene | None = None) -> Scene:
    """Pin a model, by default the current one, for comparison. Past MAX_GHOSTS the oldest is dropped."""
    ghost = Ghost(
        label, replace(model or scene, ghosts=(), layers={}, limits=None, threshold=0.0, truth=None)
    )
    return replace(scene, ghosts=(*scene.ghosts, ghost)[-MAX_GHOSTS:])


def weigh_class(scene: Scene, label: int, weight: float) -> Scene:
    """Set one class's factor on C. The others keep the factors that they have now."""
    if not 0 < weight < math.inf:
        raise InputError(f"A class weight must be a finite number greater than 0, not {weight:g}.")
    factors = [factor or 1.0 for factor in class_factors(scene).tolist()]  # balanced gives 0 with no points
    factors[label] = weight
    return replace(scene, class_weights=tuple(factors))
