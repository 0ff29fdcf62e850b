"""Which pixels are taken, so that labels go only where they cover nothing."""

import copy
import math
from functools import lru_cache

import numpy as np

from svmviz.draw.viewport import Viewport, as_complex, as_pairs
from svmviz.engine.data.arrays import Floats, Ints

CELL = 3.0  # pixels


class OccupancyGrid:
    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self._taken = np.zeros((int(viewport.height / CELL) + 1, int(viewport.width / CELL) + 1), bool)

    def copy(self) -> "OccupancyGrid":
        other = copy.copy(self)
        other._taken = self._taken.copy()
        return other

    def take_spots(self, pixels: Floats, radius: float = 0.0) -> None:
        """A square of cells around each pixel that is in view."""
        height, width = self._taken.shape
        xs, ys = (pixels[:, 0] - self._viewport.x) / CELL, (pixels[:, 1] - self._viewport.y) / CELL
        seen = (xs >= 0) & (xs < width) & (ys >= 0) & (ys < height)
        columns, rows = xs[seen].astype(np.int64), ys[seen].astype(np.int64)
        if reach := round(radius / CELL):
            steps = np.arange(-reach, reach + 1)[:, None]
            columns = np.minimum(np.maximum(columns + steps, 0), width - 1)
            rows = np.minimum(np.maximum(rows + steps, 0), height - 1)[:, None]
        self._taken.ravel()[rows * width + columns] = True

    def take_segments(self, starts: Floats, ends: Floats) -> None:
        """The segments must have been clipped to the view."""
        first = as_complex(starts)
        along = as_complex(ends) - first
        counts = (np.maximum(np.abs(along.real), np.abs(along.imag)) / CELL).astype(np.int64) + 1
        steps = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
        self.take_spots(as_pairs(first.repeat(counts) + steps * (along / counts).repeat(counts)))

    def _cells(self, x: float, y: float, width: float, height: float) -> tuple[int, int, int, int]:
        """The cells under a box with this centre: the first column and row, and those after the last."""
        x, y = x - self._viewport.x, y - self._viewport.y
        left, right = math.floor((x - width / 2) / CELL), math.floor((x + width / 2) / CELL)
        top, bottom = math.floor((y - height / 2) / CELL), math.floor((y + height / 2) / CELL)
        return left, top, right + 1, bottom + 1

    def take_box(self, centre: Floats, width: float, height: float) -> None:
        x, y = centre.tolist()
        left, top, right, bottom = (max(cell, 0) for cell in self._cells(x, y, width, height))
        self._taken[top:bottom, left:right] = True

    def claim(self, centres: Floats, width: float, height: float) -> Floats | None:
        """Occupy and return the first of these centres at which a box is in view and overlaps nothing."""
        rows, columns = self._taken.shape
        for index, (x, y) in enumerate(centres.tolist()):
            left, top, right, bottom = self._cells(x, y, width, height)
            if left >= 0 and top >= 0 and bottom < rows and right < columns:
                box = self._taken[top:bottom, left:right]
                if not np.count_nonzero(box):
                    box.fill(True)
                    return centres[index]
        return None


def beside(pixel: Floats, gap: float, width: float, height: float) -> Floats:
    """Candidate centres for a label `gap` pixels from a point, best first."""
    return pixel + _offsets(gap + width / 2 + CELL, gap + height / 2 + CELL)


@lru_cache(maxsize=64)
def _offsets(x: float, y: float) -> Floats:
    return np.array([[x, 0], [-x, 0], [0, -y], [0, y], [x, -y / 2], [-x, -y / 2], [x, y / 2], [-x, y / 2]])


def thinned(pixels: Floats, cell: float) -> Ints:
    """The index of one point in each occupied square of `cell` pixels. The others would be hidden."""
    if not len(pixels):
        return np.empty(0, np.int64)
    columns, rows = (((axis - axis.min()) / cell).astype(np.int64) for axis in pixels.T)
    cells = rows * (columns.max() + 1) + columns
    owner = np.full(cells.max() + 1, -1, np.int32)
    owner[cells] = np.arange(len(pixels), dtype=np.int32)
    return owner.compress(owner >= 0).astype(np.int64)
