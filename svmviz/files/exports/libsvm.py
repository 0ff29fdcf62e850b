"""The points in the format of LIBSVM and SVMlight.

It has no place for weights or test marks. So the test points get a file of their own, and a point of weight 0
is in neither.
"""

from dataclasses import replace
from pathlib import Path

from svmviz.draw.numerals import exact
from svmviz.errors import InputError
from svmviz.scene.preprocessed import filled_inputs, preprocessor_of
from svmviz.scene.scene import Scene


def _features(values: list[float]) -> str:
    """Zeros are left out, but for the last column, from which a reader learns how many there are."""
    return " ".join(
        f"{index}:{exact(value)}" for index, value in enumerate(values, 1) if value or index == len(values)
    )


def libsvm_text(scene: Scene, held_out: bool = False) -> str:
    """The training points, or the test points, as LIBSVM text."""
    points = scene.points
    if points.kind != "numbers":
        raise InputError(f"The LIBSVM format holds rows of numbers, and these items are {points.kind}.")
    lines = scene.task.libsvm_lines(scene, (points.held_out == held_out) & (points.weights > 0))
    if not scene.usable.all():
        raise InputError("The LIBSVM format has no place for a gap: fill the gaps, or delete those points.")
    unscaled = replace(scene, settings=replace(scene.settings, scale=None, project=0))
    items = preprocessor_of(unscaled)(filled_inputs(scene))  # gaps filled and words encoded
    return "".join(f"{start} {_features(items[row].tolist())}\n" for start, row in lines)


def held_out_path(path: Path) -> Path:
    """Where the test points go, beside the training file. LIBSVM's own data sets add .t to its name."""
    return path.with_name(f"{path.name}.t")
