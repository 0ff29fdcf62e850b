"""Which pixels are taken, so that labels go only where they cover nothing."""

import copy

import numpy as np

from svmviz.engine.arrays import Floats, Ints
from svmviz.figure.viewport import Viewport

CELL = 3.0  # pixels


class OccupancyGrid:
    def __init__(self, viewport: Viewport) -> None:
        self._corner = np.array([viewport.x, viewport.y])
        self._taken = np.zeros((int(viewport.height / CELL) + 1, int(viewport.width / CELL) + 1), bool)

    def copy(self) -> "OccupancyGrid":
        return copy.deepcopy(self)

    def _cells(self, pixels: Floats) -> Ints:
        return np.floor(((pixels - self._corner) / CELL).clip(-1e6, 1e6)).astype(np.int64)

    def take_spots(self, pixels: Floats, radius: float = 0.0) -> None:
        columns, rows = self._cells(pixels).T
        height, width = self._taken.shape
        seen = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        spots = np.zeros_like(self._taken) if radius else self._taken
        spots[rows[seen], columns[seen]] = True
        for _ in range(round(radius / CELL)):
            spots[1:] |= spots[:-1]
            spots[:-1] |= spots[1:]
            spots[:, 1:] |= spots[:, :-1]
            spots[:, :-1] |= spots[:, 1:]
        self._taken |= spots

    def take_segments(self, starts: Floats, ends: Floats) -> None:
        """The segments must have been clipped to the view."""
        counts = (np.abs(ends - starts).max(axis=1, initial=0) / CELL).astype(np.int64) + 1
        owner = np.repeat(np.arange(len(starts)), counts)
        along = (np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]) / counts[owner]
        self.take_spots(starts[owner] + along[:, None] * (ends - starts)[owner])

    def take_box(self, centre: Floats, width: float, height: float) -> None:
        half = np.array([width, height]) / 2
        (left, top), (right, bottom) = np.maximum(self._cells(np.array([centre - half, centre + half])), 0)
        self._taken[top : bottom + 1, left : right + 1] = True

    def claim(self, centres: Floats, width: float, height: float) -> Floats | None:
        """Occupy and return the first of these centres at which a box is in view and overlaps nothing."""
        half = np.array([width, height]) / 2
        boxes = np.hstack([self._cells(centres - half), self._cells(centres + half) + 1]).tolist()
        for centre, (left, top, right, bottom) in zip(centres, boxes, strict=True):
            if left >= 0 and top >= 0 and bottom < self._taken.shape[0] and right < self._taken.shape[1]:
                box = self._taken[top:bottom, left:right]
                if not box.any():
                    box[:] = True
                    return centre
        return None


def beside(pixel: Floats, gap: float, width: float, height: float) -> Floats:
    """Candidate centres for a label `gap` pixels from a point, best first."""
    x, y = gap + width / 2 + CELL, gap + height / 2 + CELL
    return pixel + np.array(
        [[x, 0], [-x, 0], [0, -y], [0, y], [x, -y / 2], [-x, -y / 2], [x, y / 2], [-x, y / 2]]
    )


def thinned(pixels: Floats, cell: float) -> Ints:
    """The index of one point in each occupied square of `cell` pixels. The others would be hidden."""
    if not len(pixels):
        return np.empty(0, np.int64)
    columns, rows = (((axis - axis.min()) / cell).astype(np.int64) for axis in pixels.T)
    owner = np.full((rows.max() + 1) * (columns.max() + 1), -1)
    owner[rows * (columns.max() + 1) + columns] = np.arange(len(pixels))
    return owner[owner >= 0]
