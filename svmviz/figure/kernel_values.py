"""Kernel values on a scene's items: the Gram matrix, one row of it, and one entry in detail."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items, objects
from svmviz.engine.data.training_set import predicted_labels
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.composite import walk
from svmviz.engine.kernels.inspection import Inspection, inspect
from svmviz.engine.kernels.polynomial import PolynomialMap
from svmviz.engine.kernels.standard import Poly
from svmviz.engine.kernels.strings import CommonSubstrings, common_substrings
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.figure.weight_names import feature_names
from svmviz.scene import preprocessed
from svmviz.scene.scene import Scene
from svmviz.scene.training import inputs, usable


def kernel_of(outcome: Outcome) -> Kernel:
    return outcome.kernel or make_kernel(outcome.scene.settings, inputs(outcome.preprocessed.scene))


@dataclass(frozen=True, eq=False)
class Gram:
    scene: Scene
    inspection: Inspection  # its rows are the scene's
    order: str  # in words


def gram_of(outcome: Outcome) -> Generator[None, None, Gram]:
    scene, points = outcome.scene, outcome.scene.points
    rows = np.flatnonzero(~points.held_out & usable(scene))
    if not len(rows):
        raise InputError("There are no training points, so there is no Gram matrix.")
    items, labels, order = inputs(outcome.preprocessed.scene), points.labels, "class"
    if not outcome.model_type.has_labels and items.ndim == 1:
        order, labels = "number", np.zeros_like(labels)
    elif not outcome.model_type.has_classes:
        order = "grade" if outcome.model_type.has_pairs else "first input"
        key = points.grades if outcome.model_type.has_pairs else items[:, 0]
        rows, labels = rows[np.argsort(key[rows], kind="stable")], np.zeros_like(labels)
    yield
    found = inspect(kernel_of(outcome), items[rows], labels[rows])
    return Gram(scene, replace(found, rows=rows[found.rows]), order)


@dataclass(frozen=True, eq=False)
class Explicit:
    """The poly kernel's map, and its values at up to two points."""

    kernel: Poly
    names: list[str]
    features: Floats  # a row for each point
    inner: float | None  # xᵀz


@dataclass(frozen=True, eq=False)
class Comparison:
    """One selected item's kernel values with all items, and how K of a selected pair comes about."""

    scene: Scene
    rows: Ints  # the chosen items
    values: Floats  # K of the first of them with every item; empty if none is chosen
    explicit: Explicit | None = None
    unlisted: str = ""  # why a poly kernel has no explicit map here
    shared: CommonSubstrings | None = None
    squares: tuple[int, ...] = ()  # where K is one string kernel, normalised: its value of each with itself


def _against_all(kernel: Kernel, item: Items, items: Items) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        return kernel.matrix(item, items)[0]


def compare(outcome: Outcome, ids: Sequence[int]) -> Generator[None, None, Comparison]:
    scene, rows = outcome.scene, outcome.scene.points.rows(ids)
    if not len(scene.points):
        return Comparison(scene, rows, np.empty(0))
    kernel, items = kernel_of(outcome), inputs(outcome.preprocessed.scene)
    values = _against_all(kernel, items[rows[:1]], items) if len(rows) else np.empty(0)
    found = Comparison(scene, rows, values)
    yield
    pair, leaf = items[rows[:2]], next(walk(kernel))
    if scene.points.kind == "strings" and len(pair) == 2:
        squares = leaf.diagonal(pair) if kernel.text == f"normalize({leaf.text})" else np.zeros(1)
        whole = tuple(map(round, squares.tolist())) if squares.all() else ()
        return replace(found, shared=common_substrings(kernel, pair[0], pair[1]), squares=whole)
    if not isinstance(leaf, Poly) or leaf.text != kernel.text:
        return found
    try:
        phi = PolynomialMap(items.shape[1], leaf.degree, leaf.gamma, leaf.coef0)
    except InputError as error:
        return replace(found, unlisted=str(error))
    inner = float(pair[0] @ pair[1]) if len(pair) == 2 else None
    names = preprocessed.feature_names(scene, outcome.preprocessor, brief=True)
    explicit = Explicit(leaf, feature_names(names, items.shape[1], phi), phi(pair), inner)
    return replace(found, explicit=explicit)


@dataclass(frozen=True, eq=False)
class NewString:
    """A string that is not among the items."""

    outcome: Outcome
    text: str
    place: Floats | None  # on the outcome's canvas
    f: float | None  # None with no model, or with many classes
    predicted: int | None  # the class
    values: Floats  # K with every item


def evaluate_string(outcome: Outcome, text: str) -> Generator[None, None, NewString]:
    item = objects([text])
    values = _against_all(kernel_of(outcome), item, outcome.scene.points.items)
    yield
    place = None if outcome.flat is None else outcome.flat.place(item)[0, :2]
    if outcome.model is None:
        return NewString(outcome, text, place, None, None, values)
    decision = outcome.model.function(item)
    f = None if outcome.machines else float(decision[0])
    return NewString(
        outcome, text, place, f, int(predicted_labels(decision - outcome.scene.threshold)[0]), values
    )


def coverage(text: str, pieces: Sequence[str]) -> list[int]:
    """For each character, the length of the longest of the substrings that covers it, or 0."""
    lengths = [0] * len(text)
    for piece in sorted(pieces, key=len):
        start = text.find(piece)
        while start >= 0:
            lengths[start : start + len(piece)] = [len(piece)] * len(piece)
            start = text.find(piece, start + 1)
    return lengths
