"""The shapes that generated classes lie on, and the distribution of a shape with Gaussian noise."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.truth import GaussianMixture

_NODES = 250  # Gaussians that stand for the points along one curve
_LEAST_DEVIATION = 0.03  # narrower Gaussians would leave gaps along a curve

# The place of each point before its noise, given its class and a position that is uniform from 0 to 1.
Shape = Callable[[Ints, Floats], Floats]


def polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def two_clouds(apart: float, labels: Ints, positions: Floats) -> Floats:
    return np.outer(2 * labels - 1, [0.85 * apart, 0.5 * apart])


def clusters(classes: int, labels: Ints, positions: Floats) -> Floats:
    """A cloud for each class, evenly spaced round a circle."""
    return polar(0.6 + 0.3 * classes, np.pi / 2 + 2 * np.pi * labels / classes)


def corners(labels: Ints, positions: Floats) -> Floats:
    sides = np.where(positions < 0.5, 1.2, -1.2)
    return np.column_stack([(2 * labels - 1) * sides, sides])


def moons(labels: Ints, positions: Floats) -> Floats:
    return (polar(1.6, np.pi * positions) - [0.8, 0.4]) * (1 - 2 * labels)[:, None]


def circles(labels: Ints, positions: Floats) -> Floats:
    return polar(np.where(labels, 0.8, 2.0), 2 * np.pi * positions)


def spirals(classes: int, half_turns: float, labels: Ints, positions: Floats) -> Floats:
    along = np.sqrt(positions)
    return polar(2.6 * along, half_turns * np.pi * along + 2 * np.pi * labels / classes)


@lru_cache(maxsize=4)
def mixture(shape: Shape, deviation: float, priors: tuple[float, ...]) -> GaussianMixture:
    """The distribution of points on a shape with Gaussian noise. `priors` are the classes' shares."""
    labels = np.repeat(np.arange(len(priors)), _NODES)
    positions = np.tile((np.arange(_NODES) + 0.5) / _NODES, len(priors))
    nodes = np.column_stack([shape(labels, positions), labels])
    distinct, counts = np.unique(nodes, axis=0, return_counts=True)
    labels = distinct[:, 2].astype(np.int64)
    shares = np.array(priors)[labels] * counts / _NODES
    return GaussianMixture(distinct[:, :2], labels, shares, max(deviation, _LEAST_DEVIATION))
