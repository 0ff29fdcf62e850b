"""Build a scene from a decoded scene file, and validate the rules that span several fields."""

import math
from dataclasses import asdict, replace
from typing import Any

import msgspec
import numpy as np

from svmviz.engine.data.arrays import Ints
from svmviz.engine.data.items import Graph, Image, Items, Kind, objects
from svmviz.engine.data.training_set import MAX_CLASSES
from svmviz.engine.kernels.build import choices
from svmviz.engine.kernels.polynomial import subscript
from svmviz.engine.problems.model_type import MODEL_TYPES, model_type_of
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import check_each, check_kernel_among, resolve_aliases
from svmviz.errors import InputError
from svmviz.files.scene_schema import BareScenePart, PointPart
from svmviz.scene.points import Points
from svmviz.scene.scene import Pairs, Recipe, Scene
from svmviz.tasks.base import task_of

ITEM_FIELDS: dict[Kind, str] = {"numbers": "x", "strings": "text", "graphs": "graph", "images": "image"}


def assemble(part: BareScenePart) -> Scene:
    blank = Scene()
    classes = blank.class_names if part.classes is None else part.classes
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise InputError(f"there must be from 2 to {MAX_CLASSES} class names, not {len(classes)}")
    weights = (1.0,) * len(classes) if part.class_weights is None else part.class_weights
    if weights != "balanced" and len(weights) != len(classes):
        raise InputError(f"there are {len(weights)} class weights for {len(classes)} classes")
    if part.view and not all(0 < high - low < math.inf for low, high in (part.view[:2], part.view[2:])):
        raise InputError("the view must be left, right, bottom and top, with left < right and bottom < top")
    points = _points(part, len(classes))
    scene = Scene(
        points=points,
        settings=_settings(part.settings, blank.settings, points),
        pairs=_pairs(part.pairs, points),
        class_names=classes,
        class_weights=weights,
        threshold=part.threshold,
        automatic_scale=part.automatic_scale,
        open_views=part.open_views,
        view_options=part.view_options,
        feature_names=checked_feature_names(part.features, points.items),
        layers=part.layers,
        recipe=Recipe(**msgspec.structs.asdict(part.recipe)) if part.recipe else None,
        limits=part.view,
        categories=part.categories,
    )
    _check_columns(scene)
    return scene


def _check_columns(scene: Scene) -> None:
    items, names = scene.points.items, scene.feature_names
    for name, words in scene.categories.items():
        if scene.points.kind != "numbers" or names.count(name) != 1:
            raise InputError(f"the categories name {name!r}, which is not the name of one feature")
        codes = items[:, names.index(name)]
        if (wrong := np.flatnonzero(~np.isnan(codes) & ~np.isin(codes, range(len(words))))).size:
            raise InputError(f"point {wrong[0] + 1} has {codes[wrong[0]]:g} for {name!r}, which is no word")
    scene.task.check_y(scene, scene.categories)


def checked_feature_names(given: tuple[str, ...] | None, items: Items) -> tuple[str, ...]:
    if items.ndim == 1:
        return given or ()
    width = items.shape[1]
    if given is not None and len(given) != width:
        raise InputError(f"there are {len(given)} feature names for points of {width} numbers")
    return given or tuple(f"x{subscript(column + 1)}" for column in range(width))


class _SettingsField(msgspec.Struct):
    """Makes msgspec name a wrong setting by its place in the file."""

    settings: Settings


def _settings(given: dict[str, Any], blank: Settings, points: Points) -> Settings:
    values, given = asdict(blank), resolve_aliases(given)
    if unknown := given.keys() - values.keys():
        raise InputError(f"there is no setting named {min(unknown)!r}")
    values |= given
    if values["C"] == "inf":
        values["C"] = math.inf
    values["project"] = Settings(project=values["project"]).project  # version 2 has true for two components
    if "loss" not in given and values["task"] in MODEL_TYPES:
        values["loss"] = MODEL_TYPES[values["task"]].losses[0]
    settings = msgspec.convert({"settings": values}, _SettingsField).settings
    # Work can be saved between two changes that only make sense together, and must open again.
    check_each(settings)
    task_of(model_type_of(settings)).check_kind(points.kind)
    if "kernel" not in given and points.kind != "numbers":
        return replace(settings, kernel=next(iter(choices(points.kind))))
    # Once its last graph or image is deleted, a scene's kernel is all that tells of their kind.
    emptied = points.kind != "numbers" and not len(points)
    check_kernel_among(settings.kernel, ("strings", "graphs", "images") if emptied else (points.kind,))
    return settings


def _item(point: PointPart, kind: Kind, number: int) -> Any:
    held = (point.x, point.text, point.graph, point.image)
    if held.count(None) != 3:
        raise InputError(f"point {number} must have exactly one of x, text, graph and image")
    item = getattr(point, ITEM_FIELDS[kind])
    if item is None:
        raise InputError(f"point {number} has no {ITEM_FIELDS[kind]}, and the scene is one of {kind}")
    if kind == "graphs":
        if any(max(edge) >= len(item.labels) for edge in item.edges):
            raise InputError(f"the graph of point {number} has an edge to a node that it lacks")
        return Graph(item.labels, item.edges, item.name)
    if kind == "images":
        if len(item.rgb) != 3 * item.width * item.height:
            raise InputError(f"the image of point {number} must have three bytes for each pixel")
        return Image(item.width, item.height, item.rgb, item.name)
    return item


def _items(part: BareScenePart) -> Items:
    first = part.points[0] if part.points else PointPart()
    present = (kind for kind, name in ITEM_FIELDS.items() if getattr(first, name) is not None)
    kind: Kind = part.kind or next(present, "numbers")
    items = [_item(point, kind, number) for number, point in enumerate(part.points, 1)]
    if kind != "numbers":
        return objects(items)
    width = len(items[0]) if items else len(part.features or "xy")
    for number, item in enumerate(items, 1):
        if len(item) != width:
            raise InputError(f"point {number} has {len(item)} numbers, and the first has {width}")
    rows = (item for item in items)  # a generator lets other threads have the GIL
    return np.fromiter(rows, (float, (width,)), len(items)) if items else np.empty((0, width))


def _ids(points: tuple[PointPart, ...]) -> Ints:
    ids, last = [], -1
    for number, point in enumerate(points, 1):
        present = last + 1 if point.id is None else point.id
        if not last < present < 2**31:
            raise InputError(f"ids must ascend below 2³¹, and point {number} has id {present} after {last}")
        ids.append(last := present)
    return np.array(ids, np.int64)


def _points(part: BareScenePart, class_count: int) -> Points:
    points = part.points
    for number, point in enumerate(points, 1):
        if point.label >= class_count:
            known = "0 and 1" if class_count == 2 else f"0 to {class_count - 1}"
            raise InputError(f"point {number} has class {point.label}, and the classes are {known}")
    return Points(
        ids=_ids(points),
        items=_items(part),
        labels=np.array([point.label for point in points], np.int64),
        weights=np.array([point.weight for point in points], float),
        held_out=np.array([point.test for point in points], bool),
        grades=np.array([math.nan if point.grade is None else point.grade for point in points], float),
        queries=np.array([point.query for point in points], np.int64),
        names=objects([point.name for point in points]),
    )


def _pairs(given: tuple[tuple[int, int], ...], points: Points) -> Pairs:
    ids = np.array(given, np.int64).reshape(-1, 2)
    if (missing := ids[~np.isin(ids, points.ids)]).size:
        raise InputError(f"a pair names id {missing[0]}, which no point has")
    if (alone := ids[ids[:, 0] == ids[:, 1]]).size:
        raise InputError(f"the point with id {alone[0, 0]} is paired with itself")
    return Pairs(ids)
