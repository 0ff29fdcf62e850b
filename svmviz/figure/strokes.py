"""Polyline geometry for painting: clipping, dashes and label positions."""

import numpy as np

from svmviz.engine.arrays import Floats
from svmviz.figure.viewport import Viewport


def runs_in_view(places: Floats, viewport: Viewport) -> list[Floats]:
    """Clip a polyline to the view, and return the visible pieces in pixels."""
    pixels = viewport.to_pixels(places)
    if viewport.contains(pixels, 8.0).all():
        return [pixels] if len(pixels) > 1 else []
    starts, ends = viewport.clip(pixels[:-1], pixels[1:])
    breaks = np.flatnonzero(np.abs(starts[1:] - ends[:-1]).max(axis=1) > 1e-3) + 1
    pieces = zip(np.split(starts, breaks), np.split(ends, breaks), strict=True)
    return [np.vstack([first[:1], rest]) for first, rest in pieces if len(first)]


def segments_of(runs: list[Floats]) -> tuple[Floats, Floats]:
    return np.vstack([run[:-1] for run in runs]), np.vstack([run[1:] for run in runs])


def _arc_lengths(run: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(np.hypot(*(run[1:] - run[:-1]).T))])


def _interpolate(run: Floats, lengths: Floats, stops: Floats) -> Floats:
    return np.column_stack([np.interp(stops, lengths, axis) for axis in run.T])


def dashes_of(runs: list[Floats], pattern: Floats) -> tuple[Floats, Floats]:
    """Each dash as one straight segment. The pattern is in pixels: on, off, on, off…"""
    edges = []
    for run in runs:
        lengths = _arc_lengths(run)
        stops = np.arange(0, lengths[-1], pattern.sum())[:, None] + (np.cumsum(pattern) - pattern)
        edges.append(_interpolate(run, lengths, stops.ravel()))
    both = np.vstack(edges)
    return both[0::2], both[1::2]


def hatch_lines(rings: list[Floats], viewport: Viewport, spacing: float) -> tuple[Floats, Floats]:
    """The ends of rising lines that cover the rings' bounding box. Each has a constant x + y."""
    corner = np.array([viewport.x, viewport.y])
    pixels = np.vstack(rings).clip(corner, corner + np.array([viewport.width, viewport.height]))
    (left, top), (right, bottom) = pixels.min(axis=0), pixels.max(axis=0)
    sums = np.arange(left + top, right + bottom, spacing)
    starts, ends = (np.column_stack([sums - y, np.full(len(sums), y)]) for y in (top, bottom))
    return starts, ends


def spots_along(runs: list[Floats], viewport: Viewport, inset: float) -> Floats:
    """Where a line's label might go, those nearest to the top of the view first."""
    found = [np.empty((0, 2))]
    for run in sorted(runs, key=len)[-4:]:
        lengths = _arc_lengths(run)
        if lengths[-1] > 4 * inset:
            found.append(_interpolate(run, lengths, np.arange(inset / 2, lengths[-1], inset / 2)))
    spots = np.vstack(found)
    spots = spots[viewport.contains(spots, -inset)]
    return spots[np.argsort(spots[:, 1], kind="stable")]


def distances_to_segments(pixel: Floats, starts: Floats, ends: Floats) -> Floats:
    along = ends - starts
    share = ((pixel - starts) * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-12)
    return np.hypot(*(starts + np.clip(share, 0, 1)[:, None] * along - pixel).T)
