"""Convex hulls in the plane.

A hull is an array of its corners, anticlockwise: two for a segment, one for a point, none if it is empty.
"""

from itertools import product

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints

_ROUNDING = 4 * np.finfo(float).eps


def _left_of(start: Floats, end: Floats, points: Floats) -> Floats:
    """The signed distance of each point from the line, positive on its left."""
    along = (end - start) / np.hypot(*(end - start))
    return along[0] * (points[:, 1] - start[1]) - along[1] * (points[:, 0] - start[0])


def _tolerance(*polygons: Floats) -> float:
    """The distance below which coordinates of this size cannot tell places apart."""
    return float(_ROUNDING * max(np.abs(polygon).max() for polygon in polygons))


def _lower_chain(places: Floats) -> list[int]:
    """The rows of the lower outline's corners, from left to right, by Andrew's monotone chain (1979)."""
    order = places[:, 0].argsort()
    heights = places[order, 1]
    # A corner has no lower point on one of its sides, which leaves few of many points.
    lowest = np.maximum(np.minimum.accumulate(heights), np.minimum.accumulate(heights[::-1])[::-1])
    rows = order[heights <= lowest]
    chain: list[tuple[float, float, int]] = []
    for x, y, row in sorted(zip(*places[rows].T.tolist(), rows.tolist(), strict=True)):
        while len(chain) > 1:
            (x0, y0, _), (x1, y1, _) = chain[-2:]
            if (x1 - x0) * (y - y0) > (y1 - y0) * (x - x0):  # a turn to the left
                break
            chain.pop()
        if not chain or x > chain[-1][0]:
            chain.append((x, y, row))
    return [row for _, _, row in chain]


def convex_hull(points: Floats) -> Floats:
    """Of points shaped (n, 2)."""
    if not len(points):
        return np.empty((0, 2))
    extent = np.array([np.ptp(points[:, 0]), np.ptp(points[:, 1])])
    if not extent.any():
        return points[:1].copy()
    longest = points[:, extent.argmax()]
    ends = points[[longest.argmin(), longest.argmax()]]
    if not extent.all():
        return ends
    places = (points - ends[0]) / extent  # in which no product overflows
    rows = _lower_chain(places) + _lower_chain(-places)
    corners = points[rows][(points[rows] != np.roll(points[rows], 1, axis=0)).any(axis=1)]
    start, end = (ends - ends[0]) / extent
    is_flat = np.abs(_left_of(start, end, places[rows])).max() <= 4 * _ROUNDING
    return ends if is_flat else corners


def _lower_hull(hull: Floats) -> Floats:
    """The lower outline, from left to right."""
    x, y = hull.T
    first, last = np.lexsort((y, x))[0], np.lexsort((y, -x))[0]
    return np.roll(hull, -first, axis=0)[: (last - first) % len(hull) + 1]


def _y_range(hull: Floats, xs: Floats) -> Floats:
    """The lowest and the highest y of the hull at each x, as two rows."""
    lower, upper = _lower_hull(hull), -_lower_hull(-hull)[::-1]
    return np.array([np.interp(xs, outline[:, 0], outline[:, 1]) for outline in (lower, upper)])


def intersection(first: Floats, second: Floats) -> Floats:
    """The hull of all that lies in both hulls. Hulls that only touch share a point or a segment."""
    if not len(first) or not len(second):
        return np.empty((0, 2))
    tolerance, xs = _tolerance(first, second), np.union1d(first[:, 0], second[:, 0])
    for hull in (first, second):
        xs = xs[(hull[:, 0].min() <= xs) & (xs <= hull[:, 0].max())]
    first_range, second_range = _y_range(first, xs), _y_range(second, xs)
    low, high = np.maximum(first_range[0], second_range[0]), np.minimum(first_range[1], second_range[1])
    corners = [np.column_stack([xs, ys])[low <= high + tolerance] for ys in (low, high)]
    # Between two of these x every outline is straight, so any other corner is where two outlines cross.
    for one, other in product(first_range, second_range):
        above, outline = one - other, np.column_stack([xs, one])
        k = np.flatnonzero(np.sign(above[:-1]) * np.sign(above[1:]) < 0)
        share = above[k] / (above[k] - above[k + 1])
        corners.append(outline[k] + share[:, None] * (outline[k + 1] - outline[k]))
    shape = np.concatenate(corners)
    return _without_degenerate_corners(shape, 4 * tolerance) if len(shape) else shape


def _without_degenerate_corners(shape: Floats, tolerance: float) -> Floats:
    """A point or a segment may come as several corners that differ by rounding alone."""
    start = shape[np.hypot(*(shape - shape[0]).T).argmax()]
    end = shape[np.hypot(*(shape - start).T).argmax()]
    if np.hypot(*(end - start)) <= tolerance:
        return shape[:1].copy()
    flat = np.abs(_left_of(start, end, shape)).max() <= tolerance
    return np.array([start, end]) if flat else convex_hull(shape)


def _nearest_on_edges(corners: Floats, hull: Floats) -> Floats:
    """Of the corners and the edges that they face, the nearest corner and its projection on the edge."""
    along = np.roll(hull, -1, axis=0) - hull
    edges, facing = _antipodal_pairs(hull, corners)
    starts, along, points = hull[edges], along[edges], corners[facing]
    squares = (along * along).sum(axis=1)
    share = ((points - starts) * along).sum(axis=1) / np.where(squares > 0, squares, 1)
    projections = starts + share.clip(0, 1)[:, None] * along
    best = np.hypot(*(points - projections).T).argmin()
    return np.array([points[best], projections[best]])


def _edge_angles(hull: Floats) -> Floats:
    along = np.roll(hull, -1, axis=0) - hull
    return np.arctan2(along[:, 1], along[:, 0])


def _antipodal_pairs(hull: Floats, other: Floats) -> Ints:
    """Each edge of the hull with the corners of the other that face it, as two rows of indices.

    These pairs make up the outline of the hulls' Minkowski difference, so the nearest pair is among them.
    """
    angles = _edge_angles(-other)
    order = np.argsort(angles)
    facing = order[np.searchsorted(angles[order], _edge_angles(hull)) % len(other)]
    near = (facing[:, None] + [-1, 0, 1]) % len(other)
    return np.array([np.repeat(np.arange(len(hull)), 3), near.ravel()])


def shortest_segment(first: Floats, second: Floats) -> Floats | None:
    """Its end on the first hull, then its end on the second. None if the hulls meet or one is empty."""
    if not len(first) or not len(second) or len(intersection(first, second)):
        return None
    return min(
        _nearest_on_edges(first, second),
        _nearest_on_edges(second, first)[::-1],
        key=lambda pair: np.hypot(*(pair[1] - pair[0])),
    )
