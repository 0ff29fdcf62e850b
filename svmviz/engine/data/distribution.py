"""A known distribution of labelled points in the plane, with its Bayes classifier and Bayes error rate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.slices import spans

_REACH = 7.0  # standard deviations beyond which a density is negligible
_NODES = 600  # on each axis, to integrate the error rate


@dataclass(frozen=True, eq=False)
class GaussianMixture:
    """Round Gaussians of one standard deviation, each of which belongs to a class."""

    centres: Floats
    labels: Ints  # the class of each Gaussian
    shares: Floats  # of all points that each Gaussian gives; they sum to 1
    deviation: float

    @property
    def class_count(self) -> int:
        return int(self.labels.max()) + 1

    def log_densities(self, items: Floats) -> Floats:
        """log p(x, class) up to a constant, shaped (n, k). The Bayes classifier predicts the largest."""
        values = np.empty((len(items), self.class_count))
        for label in range(self.class_count):
            centres, shares = self.centres[self.labels == label], self.shares[self.labels == label]
            for some in spans(len(items), 10.0 * len(centres)):
                # ‖x‖² is left out of the squared distances, since it is the same for every class.
                exponents = (items[some] @ centres.T - (centres**2).sum(axis=1) / 2) / self.deviation**2
                largest = exponents.max(axis=1)
                values[some, label] = largest + np.log(np.exp(exponents - largest[:, None]) @ shares)
        return values

    @cached_property
    def bayes_rate(self) -> float:
        """The least expected error of any classifier: the integral of all densities but the largest."""
        factors = []
        for coordinates in self.centres.T:
            reach = _REACH * self.deviation
            nodes, step = np.linspace(
                coordinates.min() - reach, coordinates.max() + reach, _NODES, retstep=True
            )
            scores = (nodes - coordinates[:, None]) / self.deviation
            factors.append(np.exp(-(scores**2) / 2) * step / (self.deviation * np.sqrt(2 * np.pi)))
        across, up = factors
        members = (self.labels == label for label in range(self.class_count))
        masses = np.array([(across[chosen].T * self.shares[chosen]) @ up[chosen] for chosen in members])
        return float((masses.sum(axis=0) - masses.max(axis=0)).sum())
