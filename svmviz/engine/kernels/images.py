"""Histogram intersection with a spatial pyramid (Lazebnik, Schmid and Ponce, 2006).

Level l cuts an image into 2ˡ × 2ˡ cells, each with a histogram of colours as shares of the whole image. With
L levels, level 0 weighs 1/2ᴸ and level l weighs 1/2ᴸ⁻ˡ⁺¹. K = Σ weight · min(share, share), so K(x, x) = 1.
"""

from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints, read_only
from svmviz.engine.data.items import Image
from svmviz.engine.kernels import loops
from svmviz.engine.kernels.indexed import Index, IndexedKernel
from svmviz.engine.kernels.registry import Argument, register
from svmviz.engine.ranges import Integer

_BINS = Argument(4, Integer(2, 6))


@register
@dataclass(frozen=True)
class Pyramid(IndexedKernel):
    bins: int  # for each of red, green and blue
    levels: int = 0

    name = "pyramid"
    summary = "Colours in common, counting more where they lie alike."
    kind = "images"
    parameters = MappingProxyType({"levels": Argument(2, Integer(0, 3)), "bins": _BINS})

    def histograms(self, image: Image) -> Floats:
        """The weighted shares of every cell of every level."""
        colours = (image.pixels.astype(np.int64) * self.bins >> 8) @ self.bins ** np.arange(3)
        parts = []
        for level in range(self.levels + 1):
            side = 1 << level
            rows, columns = (np.arange(length) * side // length for length in colours.shape)
            places = (rows[:, None] * side + columns) * self.bins**3 + colours
            weight = 0.5 ** (self.levels - max(level, 1) + 1)
            parts.append(
                np.bincount(places.ravel(), minlength=side**2 * self.bins**3) * (weight / colours.size)
            )
        return np.concatenate(parts)

    def index(self, members: list[Image]) -> Index:
        return _HistogramIndex(self, members)


@register
class Intersection(Pyramid):
    name = "intersection"
    summary = "Colours in common, wherever they lie."
    parameters = MappingProxyType({"bins": _BINS})


class _HistogramIndex(Index):
    def __init__(self, kernel: Pyramid, members: list[Image]) -> None:
        histograms = np.array([kernel.histograms(image) for image in members])
        self._kernel, self._used = kernel, histograms.any(axis=0)
        self._columns = np.ascontiguousarray(histograms[:, self._used].T)  # (bins, members)
        self.diagonal = self._columns.sum(axis=0)
        self.size = self._columns.nbytes + sum(len(image.rgb) for image in members)

    def _intersections(self, histograms: Floats) -> Floats:
        """min(a, b) = (a + b − |a − b|) / 2, summed over the bins."""
        distances = loops.distances(loops.ABSOLUTE, read_only(histograms), self._columns)
        return np.maximum(histograms.sum(axis=1)[:, None] + self.diagonal - distances, 0) / 2

    def among(self, rows: Ints) -> Floats:
        return self._intersections(self._columns[:, rows].T)

    def against(self, items: list[Image]) -> Floats:
        return self._intersections(np.array([self._kernel.histograms(image)[self._used] for image in items]))
