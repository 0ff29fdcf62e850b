"""A scene's truth as a user gives it: a table of true probabilities on a grid, or a formula."""

import math
import os
from dataclasses import replace

import numpy as np

from svmviz.draw.numerals import count, number
from svmviz.engine.data.arrays import Floats
from svmviz.engine.truth import MAX_NODES, ProbabilityGrid
from svmviz.errors import InputError
from svmviz.files.choices import Choices, listed, short
from svmviz.files.column_names import name_key
from svmviz.files.data.reading import read
from svmviz.files.data.source import Progress, Source
from svmviz.scene.comparisons import with_true_curve, with_truth
from svmviz.scene.scene import Scene
from svmviz.scene.table import DataColumn
from svmviz.scene.truth import input_count

_ABOUT_GRID = "a table with the features, prob = P(+1) and optionally marginal"


def _numbers(source: Source, column: DataColumn, low: float = -math.inf, high: float = math.inf) -> Floats:
    if (wrong := ~np.isfinite(column.numbers)).any():
        raise InputError(f"{short(column.name)} in {source.name} has no number at {source.where(wrong)}.")
    if (wrong := (column.numbers < low) | (column.numbers > high)).any():
        allowed = f"from {low:g} to {high:g}" if high < math.inf else f"{low:g} or more"
        found = (
            f"{number(column.numbers[wrong][0])} at {source.where(np.arange(len(wrong)) == wrong.argmax())}"
        )
        raise InputError(f"{short(column.name)} in {source.name} must be {allowed}, and is {found}.")
    return column.numbers


def _features(
    source: Source, others: dict[str, DataColumn], scene: Scene
) -> tuple[list[DataColumn], list[str]]:
    """By name or, where either side has only names such as x1 and x2, by position. With notes."""
    keys = [name_key(name) for name in scene.feature_names]
    if set(keys) <= others.keys() and len(set(keys)) == len(keys):
        return [others[key] for key in keys], []
    numbered = [f"x{place}" for place in range(1, len(keys) + 1)]
    if len(others) == len(keys) and numbered in (keys, list(others)) and not set(keys) & others.keys():
        names = listed([column.name for column in others.values()])
        return list(others.values()), [f"Took {names} in {source.name} as {listed(scene.feature_names)}."]
    lacking = [name for name in scene.feature_names if name_key(name) not in others] or scene.feature_names
    raise InputError(f"{source.name} has no column {listed(lacking, 'or')}. It must be {_ABOUT_GRID}.")


def probability_grid(source: Source, scene: Scene) -> tuple[ProbabilityGrid, list[str]]:
    """The rows may come in any order, but each node of a rectangular grid needs exactly one."""
    if len(source) > MAX_NODES:
        raise InputError(f"{source.name} has {len(source):,} rows; the limit for a grid is {MAX_NODES:,}.")
    others = {name_key(column.name): column for column in source.columns}
    probability, marginal = others.pop("prob", None), others.pop("marginal", None)
    if probability is None:
        raise InputError(f"{source.name} has no column prob. It must be {_ABOUT_GRID}.")
    features, notes = _features(source, others, scene)
    axes, places = zip(
        *(np.unique(_numbers(source, column), return_inverse=True) for column in features), strict=True
    )
    shape = [len(axis) for axis in axes]
    if math.prod(shape) > len(source):
        sizes = " and ".join(
            f"{count(len(axis), 'value')} of {short(c.name)}" for axis, c in zip(axes, features, strict=True)
        )
        raise InputError(
            f"{source.name} is not a whole grid: its {sizes} need {math.prod(shape):,} rows, "
            f"and it has {len(source):,}."
        )
    order = np.unique(np.ravel_multi_index(places, shape, order="F"), return_index=True)[1]
    if len(order) < len(source):
        repeated = ~np.isin(np.arange(len(source)), order)
        raise InputError(f"{source.name} repeats a node of its grid at {source.where(repeated)}.")
    density = np.ones(len(source)) if marginal is None else _numbers(source, marginal, 0)
    chances = _numbers(source, probability, 0, 1)
    if marginal is None:
        notes.append(f"{source.name} has no column marginal, so every node counts the same.")
    try:
        return ProbabilityGrid(axes, chances[order], density[order], source.name), notes
    except InputError as error:
        raise InputError(f"{source.name} cannot be the truth: {error}.") from None


def add_truth(
    scene: Scene,
    given: str | os.PathLike[str],
    choices: Choices | None = None,
    progress: Progress | None = None,
) -> tuple[Scene, list[str]]:
    """The scene with this formula as its true curve, or this file as its true probabilities, and notes."""
    input_count(scene)
    text = os.fspath(given)
    if scene.model_type.has_targets:
        if os.path.isfile(text) or os.path.splitext(text)[1][1:].isalpha():
            raise InputError(
                f"The truth of a regression is a formula, such as sin(x1), and {short(text)} is a file."
            )
        return with_true_curve(scene, text), []
    if scene.is_multiclass:
        raise InputError(f"A grid of P(+1) is for two classes, and there are {scene.class_count}.")
    if not os.path.exists(text):
        raise InputError(
            f"There is no file “{short(text)}”. The truth of a classifier is {_ABOUT_GRID}; "
            "a formula is for regression."
        )
    source = read(text, progress, replace(choices or Choices(), labels=None, sheet=None, header=None))
    grid, notes = probability_grid(source, scene)
    if outside := np.count_nonzero(~grid.covers(scene.points.items)):
        notes.append(f"The grid does not cover {outside:,} of the {count(len(scene.points), 'point')}.")
    taken = f"Took prob in {source.name} as the true probability of the class {short(scene.class_names[1])}."
    return with_truth(scene, grid), [taken, *source.notes, *notes]
