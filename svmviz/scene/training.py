"""From a scene to the examples that a solver takes."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.class_weight import balanced_factors
from svmviz.engine.data.items import Items
from svmviz.engine.data.training_set import TrainingSet
from svmviz.errors import InputError
from svmviz.scene.scene import Scene

MAX_PAIRS = 2_000_000


class NothingToLearn(InputError):
    """The scene is fine but has no model yet. The message says what to add."""


@dataclass(frozen=True, eq=False)
class Split:
    examples: TrainingSet
    rows: Ints  # for each item of the examples, its row in the scene's points


def inputs(scene: Scene) -> Items:
    """The input x of every point: its item, less the target column in regression."""
    items = scene.points.items
    return np.ascontiguousarray(items[:, :-1]) if scene.model_type.has_targets else items


def categorical(scene: Scene) -> tuple[int, ...]:
    """The columns whose numbers are codes for words."""
    names = scene.feature_names if scene.categories else ()
    return tuple(column for column, name in enumerate(names) if name in scene.categories)


def usable(scene: Scene) -> Bools:
    """Whether each point can be trained or tested on. One with a gap can only if gaps are filled."""
    if scene.settings.fills_gaps or not scene.points.has_gaps:
        return np.ones(len(scene.points), bool)
    gaps = np.isnan(scene.points.items)
    if scene.settings.categories == "drop":
        gaps[:, list(categorical(scene))] = False
    return gaps.sum(axis=1) == 0


def class_factors(scene: Scene) -> Floats:
    """The factor on C for each class."""
    if scene.class_weights != "balanced":
        return np.array(scene.class_weights, float)
    trained = scene.points.trained & usable(scene)
    counts = np.bincount(scene.points.labels[trained], minlength=len(scene.class_names))
    return balanced_factors(counts)


def all_pairs(scene: Scene) -> Ints:
    """Rows of (better, worse) for the pairs drawn by hand, then for those that follow from the grades."""
    points = scene.points
    found = [points.rows(scene.pairs.ids.ravel()).reshape(-1, 2)]
    graded = np.flatnonzero(~np.isnan(points.grades))
    graded = graded[np.lexsort((points.grades[graded], points.queries[graded]))]
    if graded.size:
        position = np.arange(len(graded))
        new_query = np.r_[True, np.diff(points.queries[graded]) != 0]
        new_grade = new_query | np.r_[True, np.diff(points.grades[graded]) != 0]
        query_start = np.maximum.accumulate(np.where(new_query, position, 0))
        below = np.maximum.accumulate(np.where(new_grade, position, 0)) - query_start
        if below.sum() > MAX_PAIRS:
            raise InputError(f"These grades give {below.sum():,} pairs; the limit is {MAX_PAIRS:,}.")
        worse = np.arange(below.sum()) - np.repeat(np.cumsum(below) - below - query_start, below)
        found.append(np.column_stack([np.repeat(graded, below), graded[worse]]))
    return np.concatenate(found)


def pair_keys(ids: Ints) -> Ints:
    """One number for each row of (better id, worse id)."""
    return (ids[:, 0] << 31) | ids[:, 1]


def _item_split(scene: Scene, chosen: Bools) -> Split:
    points, rows = scene.points, np.flatnonzero(chosen & usable(scene))
    weights = points.weights[rows]
    if scene.model_type.has_classes:
        weights = weights * class_factors(scene)[points.labels[rows]]
    examples = TrainingSet(
        inputs(scene).take(rows, axis=0),
        scene.targets[rows],
        weights,
        ids=points.ids[rows],
        class_count=scene.class_count,
        class_names=scene.class_names if scene.model_type.has_classes else (),
        categorical=categorical(scene),
        whole_set=None if scene.whole_set is None else scene.whole_set.items,
        is_balanced=scene.model_type.has_classes and scene.class_weights == "balanced",
    )
    return Split(examples, rows)


def _pair_split(scene: Scene, held_out: bool) -> Split:
    """A pair of one training and one test item belongs to neither split."""
    points, pairs = scene.points, all_pairs(scene)
    chosen = (points.held_out == held_out) & usable(scene)
    pairs, rows = pairs[chosen[pairs].all(axis=1)], np.flatnonzero(chosen)
    weights, keys = points.weights[pairs].prod(axis=1), pair_keys(points.ids[pairs])
    pairs = np.searchsorted(rows, pairs)
    targets = np.ones(len(pairs))
    examples = TrainingSet(points.items[rows], targets, weights, pairs, keys, categorical=categorical(scene))
    return Split(examples, rows)


def training_split(scene: Scene) -> Split:
    model_type = scene.model_type
    if not len(scene.points):
        raise NothingToLearn("There are no points yet.")
    if model_type.has_targets and (scene.points.kind != "numbers" or scene.points.items.shape[1] < 2):
        raise InputError("Regression needs a table of numbers whose last column is the target.")
    if not usable(scene).any():
        raise NothingToLearn("Every point has a gap, so there is nothing to train on unless gaps are filled.")
    split = _pair_split(scene, False) if model_type.has_pairs else _item_split(scene, ~scene.points.held_out)
    present = split.examples.targets[split.examples.weights > 0]
    if model_type.has_pairs and not present.size:
        raise NothingToLearn("Ranking needs a pair: an item that is better than another.")
    if not present.size:
        raise NothingToLearn("Every point is held out or has weight 0, so there is nothing to train on.")
    if model_type.has_classes and (present == present[0]).all():
        if scene.is_multiclass:
            only = scene.class_names[int(present[0])]
            raise NothingToLearn(f"A boundary needs two classes, and only {only} has points to train on.")
        missing = scene.class_names[0 if present[0] > 0 else 1]
        raise NothingToLearn(f"A boundary needs both classes, and class {missing} has no points to train on.")
    return split


def held_out_split(scene: Scene) -> Split | None:
    if not scene.points.held_out.any():
        return None
    ranking = scene.model_type.has_pairs
    split = _pair_split(scene, True) if ranking else _item_split(scene, scene.points.held_out)
    return split if (split.examples.weights > 0).any() else None
