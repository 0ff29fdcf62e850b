"""The points in the format of LIBSVM and SVMlight, which has no place for weights or test marks."""

import re
from dataclasses import replace

import numpy as np

from svmviz.draw.numerals import exact
from svmviz.engine.results.predictor import Predictor
from svmviz.errors import InputError
from svmviz.scene.preprocessed import filled_inputs, preprocessor_of
from svmviz.scene.scene import Scene
from svmviz.scene.training import usable


def _features(values: list[float]) -> str:
    """Zeros are left out, but for the last column, from which a reader learns how many there are."""
    return " ".join(
        f"{index}:{exact(value)}" for index, value in enumerate(values, 1) if value or index == len(values)
    )


def _ranked(scene: Scene) -> list[tuple[str, int]]:
    """Graded items by query, then each pair that was drawn by hand as a query of its own."""
    points = scene.points
    graded = np.flatnonzero(~np.isnan(points.grades))
    graded = graded[np.argsort(points.queries[graded], kind="stable")]
    queries = points.queries[graded]
    if (queries < 1).any():  # SVMlight counts them from 1
        queries = np.unique(queries, return_inverse=True)[1] + 1
    lines = [
        (f"{exact(grade)} qid:{query}", row)
        for grade, query, row in zip(points.grades[graded].tolist(), queries, graded.tolist(), strict=True)
    ]
    drawn = points.rows(scene.pairs.ids.ravel()).reshape(-1, 2)
    for query, (better, worse) in enumerate(drawn, int(queries.max(initial=0)) + 1):
        lines += [(f"1 qid:{query}", better), (f"0 qid:{query}", worse)]
    if not lines:
        raise InputError("A ranking file needs grades or pairs, and these items have neither.")
    return lines


def _class_numbers(scene: Scene) -> tuple[str, ...]:
    """Three or more classes keep their names if all are whole numbers, and otherwise count from 0."""
    if not scene.is_multiclass:
        return ("-1", *["+1"] * (len(scene.class_names) - 1))
    names = tuple(name.replace("−", "-") for name in scene.class_names)
    if all(re.fullmatch("[+-]?[0-9]{1,9}", name) for name in names) and len(set(map(int, names))) == len(
        names
    ):
        return names
    return tuple(map(str, range(len(names))))


def libsvm_text(scene: Scene, fit: Predictor | None = None) -> str:
    """The points as LIBSVM text. `fit` is unused, and gives all exports one signature."""
    points = scene.points
    if points.kind != "numbers":
        raise InputError(f"The LIBSVM format holds rows of numbers, and these items are {points.kind}.")
    if scene.model_type.has_pairs:
        lines = _ranked(scene)
    elif scene.model_type.has_targets:
        lines = [(exact(target), row) for row, target in enumerate(points.items[:, -1].tolist())]
    elif not scene.model_type.has_labels:  # LIBSVM reads a label and ignores it
        lines = [("+1", row) for row in range(len(points))]
    else:
        numbers = _class_numbers(scene)
        lines = [(numbers[label], row) for row, label in enumerate(points.labels)]
    if not usable(scene).all():
        raise InputError("The LIBSVM format has no place for a gap: fill the gaps, or delete those points.")
    unscaled = replace(scene, settings=replace(scene.settings, scale=None, project=0))
    items = preprocessor_of(unscaled)(filled_inputs(scene)).tolist()  # gaps filled and words encoded
    return "".join(f"{start} {_features(items[row])}\n" for start, row in lines)
