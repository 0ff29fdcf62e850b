"""f on a grid over the view, computed tile by tile so that a newer edit can cancel it."""

import math
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Bools, Floats

FINE_CELL = 2.5  # pixels
COARSE_CELLS = (9.0, 32.0)
COARSE_REGION_CELLS = (14.0, 32.0)  # regions have flat colours, so they need fewer nodes than shading
USUAL_AREA = 950 * 700  # of a view, in pixels; a larger one gets no more coarse cells than this does
COARSE_SECONDS = 0.006
TILE_SECONDS = 0.012
MAX_TILE_VALUES = 1_000_000
MAX_VALUES = 12_000_000  # of all machines together; with thousands of machines the grid is coarser
LARGEST = 1e30

TONES, COVERS = 129, 16  # steps of the shading from −1 to 1, and of the band's cover of a cell


@dataclass(frozen=True, eq=False)
class Field:
    xs: Floats
    ys: Floats
    values: Floats  # (len(ys), len(xs)), after an axis of machines if there are several
    undefined: Bools | None = None  # likewise: where f has no value, if anywhere. `values` is 0 there


class Sampler:
    """Evaluates f on a grid. The last measured time per node sets the coarse cell size and the tile size."""

    def __init__(self) -> None:
        self._seconds_per_node = 1e-6

    def sample(
        self, grid: Callable[[Floats, Floats], Floats], viewport: Viewport, fine: bool, machines: int = 0
    ) -> Generator[None, None, Field]:
        """With a number of `machines`, `grid` gives the values of each along a first axis."""
        affordable = math.sqrt(viewport.width * viewport.height * self._seconds_per_node / COARSE_SECONDS)
        smallest, largest = COARSE_REGION_CELLS if machines else COARSE_CELLS
        smallest *= max(1.0, math.sqrt(viewport.width * viewport.height / USUAL_AREA))
        cell = FINE_CELL if fine else min(max(affordable, smallest), largest)
        xs, ys = viewport.nodes(
            max(cell, math.sqrt(viewport.width * viewport.height * machines / MAX_VALUES))
        )
        values = np.empty((machines, len(ys), len(xs)) if machines else (len(ys), len(xs)))
        side = max(32, int(math.sqrt(TILE_SECONDS / self._seconds_per_node)))
        side = min(side, math.isqrt(MAX_TILE_VALUES // max(machines, 1)))
        spent = 0.0
        for row in range(0, len(ys), side):
            for column in range(0, len(xs), side):
                rows, columns = slice(row, row + side), slice(column, column + side)
                began = time.perf_counter()
                with np.errstate(over="ignore", invalid="ignore"):
                    values[..., rows, columns] = grid(xs[columns], ys[rows])
                spent += time.perf_counter() - began
                yield
        if not fine:
            self._seconds_per_node = max(spent / (len(xs) * len(ys)), 1e-9)
        # Far from the points a high power can overflow; its sign is all that the picture needs there.
        if -LARGEST < values.min() <= values.max() < LARGEST:
            return Field(xs, ys, values)
        return Field(xs, ys, np.clip(np.nan_to_num(values), -LARGEST, LARGEST), np.isnan(values))


def band_cover(values: Floats) -> Floats:
    """The share of each cell with |f| < 1, which antialiases the edge of the margin band."""
    down, across = np.gradient(values)
    return np.clip((1 - 1e-6 - np.abs(values)) / (np.sqrt(down**2 + across**2) + 1e-12) + 0.5, 0, 1)


def shades(tone: Floats, cover: Floats | None = None) -> NDArray[np.uint16]:
    """Quantise values from −1 to 1 into indices of a table of TONES × COVERS colours, top row first."""
    codes = ((np.clip(tone, -1, 1) + 1) * ((TONES - 1) / 2) + 0.5).astype(np.uint16) * np.uint16(COVERS)
    if cover is not None:
        codes += (cover * (COVERS - 1) + 0.5).astype(np.uint16)
    return codes[::-1]
