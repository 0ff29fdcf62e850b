"""Polyline geometry for painting: clipping, dashes and label positions."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.viewport import Viewport, as_complex, as_pairs
from svmviz.engine.data.arrays import Floats


def runs_in_view(places: Floats, viewport: Viewport) -> list[Floats]:
    """Clip a polyline to the view, and return the visible pieces in pixels."""
    pixels = viewport.to_pixels(places)
    if viewport.contains(pixels, 8.0).all():
        return [pixels] if len(pixels) > 1 else []
    starts, ends = viewport.clip(pixels[:-1], pixels[1:])
    breaks = np.flatnonzero(np.abs(starts[1:] - ends[:-1]).max(axis=1) > 1e-3) + 1
    pieces = zip(np.split(starts, breaks), np.split(ends, breaks), strict=True)
    return [np.vstack([first[:1], rest]) for first, rest in pieces if len(first)]


def segments_of(runs: Sequence[Floats]) -> tuple[Floats, Floats]:
    return np.concatenate([run[:-1] for run in runs]), np.concatenate([run[1:] for run in runs])


def _arc_lengths(run: Floats) -> Floats:
    points, lengths = as_complex(run), np.zeros(len(run))
    np.abs(points[1:] - points[:-1]).cumsum(out=lengths[1:])
    return lengths


def _interpolate(run: Floats, lengths: Floats, stops: Floats) -> Floats:
    return as_pairs(np.interp(stops, lengths, as_complex(run)))


def dashes_of(runs: Sequence[Floats], pattern: Sequence[float]) -> tuple[Floats, Floats]:
    """Each dash as one straight segment. The pattern is in pixels: on, off, on, off…"""
    *offsets, period = accumulate(pattern, initial=0.0)
    edges = []
    for run in runs:
        lengths = _arc_lengths(run)
        stops = np.arange(0, lengths[-1], period)[:, None] + offsets
        edges.append(_interpolate(run, lengths, stops.ravel()))
    both = np.concatenate(edges)
    return both[0::2], both[1::2]


def hatch_lines(rings: Sequence[Floats], within: Box, spacing: float) -> tuple[Floats, Floats]:
    """The ends of rising lines that cover the rings' bounding box. Each has a constant x + y."""
    pixels = np.vstack(rings).clip(*within.corners[::2])
    (left, top), (right, bottom) = pixels.min(axis=0), pixels.max(axis=0)
    sums = np.arange(left + top, right + bottom, spacing)
    starts, ends = (np.column_stack([sums - y, np.full(len(sums), y)]) for y in (top, bottom))
    return starts, ends


def spots_along(runs: Sequence[Floats], viewport: Viewport, inset: float) -> Floats:
    """Where a line's label might go, those nearest to the top of the view first."""
    found = [np.empty((0, 2))]
    for run in sorted(runs, key=len)[-4:]:
        lengths = _arc_lengths(run)
        if lengths[-1] > 4 * inset:
            found.append(_interpolate(run, lengths, np.arange(inset / 2, lengths[-1], inset / 2)))
    spots = np.concatenate(found)
    spots = spots.compress(viewport.contains(spots, -inset), axis=0)
    return spots.take(spots[:, 1].argsort(kind="stable"), axis=0)


def distances_to_segments(pixel: Floats, starts: Floats, ends: Floats) -> Floats:
    along = ends - starts
    share = ((pixel - starts) * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-12)
    return np.hypot(*(starts + np.clip(share, 0, 1)[:, None] * along - pixel).T)
