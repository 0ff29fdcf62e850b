"""What is known of the source of some points: their classes' true probabilities, or their true curve."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import Self

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.training_set import predicted_labels
from svmviz.engine.kernels.formula import Formula, values
from svmviz.engine.results.predictor import Function, PointwiseFunction
from svmviz.engine.runtime.slices import spans
from svmviz.errors import InputError

MAX_NODES, MAX_AXES = 1_000_000, 6  # of a given grid
_REACH = 7.0  # standard deviations beyond which a density is negligible
_NODES = 600  # on each axis, to integrate an error


class Truth:
    columns: int  # of an input x

    @property
    def class_count(self) -> int:
        return 2

    @property
    def bayes_error(self) -> float | None:
        """The least error that any model can expect, if that is known."""
        return None

    @property
    def node_count(self) -> int:
        """About how many values of f a true error takes."""
        return _NODES

    @cached_property
    def function(self) -> Function:
        """The best f. It is always the same object, so that it is not traced again after an edit."""
        return PointwiseFunction(self._best)

    def _best(self, items: Floats) -> Floats:
        raise NotImplementedError

    def covers(self, items: Floats) -> Bools:
        """Whether it is known at each of the rows."""
        return np.ones(len(items), bool)

    def error_of(self, function: Function, threshold: float, items: Floats) -> float:
        """The true error of a model, whose points are `items`."""
        raise NotImplementedError


class TrueClasses(Truth):
    """The probability of each class at each node of a rectangular grid."""

    @property
    def grid(self) -> tuple[tuple[Floats, ...], Floats]:
        """The values on each axis, and the masses, shaped (classes, nodes). The first axis varies fastest."""
        raise NotImplementedError

    @property
    def node_count(self) -> int:
        return int(self.grid[1].shape[1])

    @cached_property
    def bayes_error(self) -> float:
        """The sum of all masses but the largest at each node."""
        masses = self.grid[1]
        return float((masses.sum(axis=0) - masses.max(axis=0)).sum())

    def error_of(self, function: Function, threshold: float, items: Floats) -> float:
        """The sum of all masses but the predicted class's at each node."""
        axes, masses = self.grid
        if len(axes) == 2:
            decision = function.grid(*axes)
            decision = decision.reshape(-1, *decision.shape[2:])
        else:
            mesh = np.meshgrid(*axes[::-1], indexing="ij")
            decision = function(np.column_stack([each.ravel() for each in mesh[::-1]]))
        predicted = predicted_labels(decision - threshold)
        return float(sum(mass.sum(where=predicted != label) for label, mass in enumerate(masses)))


@dataclass(frozen=True, eq=False)
class GaussianMixture(TrueClasses):
    """Round Gaussians in the plane, of one standard deviation, each of which belongs to a class."""

    centres: Floats
    labels: Ints  # the class of each Gaussian
    shares: Floats  # of all points that each Gaussian gives; they sum to 1
    deviation: float
    columns = 2

    @property
    def class_count(self) -> int:
        return int(self.labels.max()) + 1

    def log_densities(self, items: Floats) -> Floats:
        """log p(x, class) up to a constant, shaped (n, k). The Bayes classifier predicts the largest."""
        found = np.empty((len(items), self.class_count))
        for label in range(self.class_count):
            centres, shares = self.centres[self.labels == label], self.shares[self.labels == label]
            for some in spans(len(items), 10.0 * len(centres)):
                # ‖x‖² is left out of the squared distances, since it is the same for every class.
                exponents = (items[some] @ centres.T - (centres**2).sum(axis=1) / 2) / self.deviation**2
                largest = exponents.max(axis=1)
                found[some, label] = largest + np.log(np.exp(exponents - largest[:, None]) @ shares)
        return found

    def _best(self, items: Floats) -> Floats:
        """With two classes, the log odds."""
        scores = self.log_densities(items)
        return scores if self.class_count > 2 else scores[:, 1] - scores[:, 0]

    @cached_property
    def grid(self) -> tuple[tuple[Floats, ...], Floats]:
        axes, factors, reach = [], [], _REACH * self.deviation
        for coordinates in self.centres.T:
            nodes, step = np.linspace(
                coordinates.min() - reach, coordinates.max() + reach, _NODES, retstep=True
            )
            scores = (nodes - coordinates[:, None]) / self.deviation
            axes.append(nodes)
            factors.append(np.exp(-(scores**2) / 2) * step / (self.deviation * np.sqrt(2 * np.pi)))
        across, up = factors
        members = (self.labels == label for label in range(self.class_count))
        masses = [(up[chosen].T * self.shares[chosen]) @ across[chosen] for chosen in members]
        return tuple(axes), np.reshape(masses, (self.class_count, -1))


@dataclass(frozen=True, eq=False)
class ProbabilityGrid(TrueClasses):
    """P(+1) and the density of x, as a user gives them. A bad one raises InputError, with a clause."""

    axes: tuple[Floats, ...]  # ascending
    probability: Floats  # at each node, with the first axis varying fastest
    marginal: Floats  # likewise, in any unit
    name: str = ""  # of its file

    def __post_init__(self) -> None:
        nodes = math.prod(map(len, self.axes))
        if not 1 <= len(self.axes) <= MAX_AXES or nodes > MAX_NODES:
            raise InputError(f"a grid has from 1 to {MAX_AXES} features, and at most {MAX_NODES:,} nodes")
        if not all(len(axis) > 1 and (axis[1:] > axis[:-1]).all() for axis in self.axes):
            raise InputError("a grid needs two or more ascending values of each feature")
        if not len(self.probability) == len(self.marginal) == nodes:
            raise InputError(f"the grid needs a prob and a marginal for each of its {nodes:,} nodes")
        if not ((self.probability >= 0) & (self.probability <= 1)).all():
            raise InputError("every prob must be from 0 to 1")
        if self.marginal.min() < 0 or not self.marginal.any():
            raise InputError("no marginal may be negative, and some must be above 0")

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, ProbabilityGrid):
            return self is other
        own, theirs = ((each.probability, each.marginal, *each.axes) for each in (self, other))
        return len(own) == len(theirs) and all(map(np.array_equal, own, theirs))

    @property
    def columns(self) -> int:  # type: ignore[override]
        return len(self.axes)

    @cached_property
    def grid(self) -> tuple[tuple[Floats, ...], Floats]:
        density = self.marginal / self.marginal.max()
        return self.axes, np.array([1 - self.probability, self.probability]) * (density / density.sum())

    def covers(self, items: Floats) -> Bools:
        low, high = np.transpose([axis[[0, -1]] for axis in self.axes])
        return ((items >= low) & (items <= high)).all(axis=1)

    def _best(self, items: Floats) -> Floats:
        """2·P(+1) − 1, interpolated linearly along each axis. Beyond the grid it keeps the edge's value."""
        table = self.probability.reshape([len(axis) for axis in self.axes], order="F")
        positions = np.array(
            [
                np.interp(np.nan_to_num(column, nan=np.median(axis)), axis, np.arange(len(axis)))
                for column, axis in zip(items.T, self.axes, strict=True)
            ]
        )
        below = np.minimum(positions.astype(np.int64), np.array(table.shape)[:, None] - 2)
        found = np.zeros(len(items))
        for offsets in product((0, 1), repeat=table.ndim):
            corner = below + np.array(offsets)[:, None]
            found += table[tuple(corner)] * (1 - np.abs(positions - corner)).prod(axis=0)
        return 2 * found - 1


@dataclass(frozen=True)
class TrueCurve(Truth):
    """The y of a regression before its noise."""

    formula: Formula
    columns: int

    @classmethod
    @lru_cache(maxsize=16)
    def parse(cls, text: str, columns: int) -> Self:
        return cls(Formula.parse(text, columns), columns)

    def _best(self, items: Floats) -> Floats:
        return np.broadcast_to(values(self.formula.tree, items), len(items))

    def covers(self, items: Floats) -> Bools:
        return np.isfinite(self._best(items)) & np.isfinite(items).all(axis=1)

    def error_of(self, function: Function, threshold: float, items: Floats) -> float:
        """The RMS distance between f and the curve: evenly over the range of one x, or else at the items."""
        items = items[self.covers(items)]
        if self.columns == 1 and len(items):
            edges = np.linspace(items.min(), items.max(), _NODES + 1)[:, None]
            middles = (edges[:-1] + edges[1:]) / 2
            items = middles[self.covers(middles)]
        return float(np.sqrt(np.mean((function(items) - self._best(items)) ** 2))) if len(items) else math.nan
