"""Where each machine of a model of many classes has f = 0, and which of those lines are drawn."""

from itertools import combinations

import numpy as np

from svmviz.engine.data.arrays import Ints
from svmviz.engine.results.joint import JointFunction
from svmviz.engine.results.multiclass import Classes, MulticlassFunction
from svmviz.engine.runtime.slices import Sliced
from svmviz.figure.contours import Lines, traced
from svmviz.figure.field import Field

MOST_LINES = 21  # the pairs of seven classes; more would hide the points

MachineLines = dict[Classes, Lines]


def _most_telling(sides: list[Classes], labels: Ints) -> list[Classes]:
    """The pairs whose regions share the longest borders or, against the rest, the largest regions."""
    count = max(each.positive for each in sides) + 1
    if sides[0].negative is None:
        sizes = np.bincount(labels.ravel(), minlength=count)[None]
    else:
        neighbours = (labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])
        pairs = np.concatenate([(count * one + other).ravel() for one, other in neighbours])
        sizes = np.bincount(pairs, minlength=count * count).reshape(count, count)
        sizes = sizes + sizes.T
    each = sizes[[own.negative or 0 for own in sides], [own.positive for own in sides]]
    return [sides[k] for k in np.sort(np.argsort(-each, kind="stable")[:MOST_LINES]) if each[k]]


def machine_lines(function: MulticlassFunction, field: Field, labels: Ints) -> Sliced[MachineLines]:
    """From the grid that gave the regions their `labels`. A joint model's lines are where two f are equal."""
    values, found = dict(zip(function.classes, field.values, strict=True)), {}
    sides, is_joint = list(values), isinstance(function, JointFunction)
    if is_joint:
        sides = [Classes(one.positive, other.positive) for one, other in combinations(sides, 2)]
    for classes in sides if len(sides) <= MOST_LINES else _most_telling(sides, labels):
        if is_joint and classes.negative is not None:
            f = values[Classes(None, classes.positive)] - values[Classes(None, classes.negative)]
        else:
            f = values[classes]
        (found[classes],) = traced(Field(field.xs, field.ys, f), [0.0])
        yield
    return found
