import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import nnls
from scipy.spatial import ConvexHull

from svmviz.engine.geometry.hulls import convex_hull, intersection, shortest_segment

SQUARE = np.array([[0.0, 0], [2, 0], [2, 2], [0, 2]])
# A small lattice is full of repeated, collinear and touching cases.
clouds = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=7).map(
    lambda rows: np.array(rows, float)
)


def distance(first, second):
    """Between the hulls, by least-distance programming on all differences."""
    differences = (first[:, None] - second).reshape(-1, 2)
    shares = nnls(np.vstack([differences.T, np.ones(len(differences))]), [0, 0, 1])[0]
    return np.linalg.norm(shares @ differences / shares.sum())


def corners(hull):
    return sorted(map(tuple, hull.tolist()))


@settings(max_examples=400)
@given(clouds, clouds, st.integers(0, 6), st.sampled_from([0, 1e9]))
def test_hulls_either_meet_or_have_a_shortest_segment(first, second, shift, offset):
    second = second + np.array([shift, 0])
    hulls = convex_hull(first + offset), convex_hull(second + offset)
    shared, segment, apart = intersection(*hulls) - offset, shortest_segment(*hulls), distance(first, second)
    assert (segment is None) == (len(shared) > 0) == (apart < 1e-9)
    on_first, on_second = (shared, shared) if segment is None else (segment - offset)[:, None]
    assert all(distance(point[None], first) < 1e-5 for point in on_first)
    assert all(distance(point[None], second) < 1e-5 for point in on_second)
    if segment is not None:
        assert np.linalg.norm(segment[1] - segment[0]) == pytest.approx(apart, abs=1e-6)


@pytest.mark.parametrize(
    ("shift", "shared"),
    [
        ((1, 1), [(1, 1), (1, 2), (2, 1), (2, 2)]),
        ((2, 1), [(2, 1), (2, 2)]),
        ((2, 2), [(2, 2)]),
        ((3, 0), []),
    ],
)
def test_an_intersection_may_be_a_polygon_a_segment_or_a_point(shift, shared):
    assert corners(intersection(SQUARE, SQUARE + shift)) == shared


def test_two_discs_with_many_corners_share_a_lens():
    angles = np.linspace(0, 2 * np.pi, 20_000, endpoint=False)
    disc = convex_hull(np.column_stack([np.cos(angles), np.sin(angles)]))
    x, y = intersection(disc, disc + np.array([0.6, 0.8])).T
    assert (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 == pytest.approx(2 * np.pi / 3 - np.sqrt(3) / 2)
    np.testing.assert_allclose(
        shortest_segment(disc, disc + np.array([3, 4])), [[0.6, 0.8], [2.4, 3.2]], atol=1e-3
    )


def test_degenerate_hulls():
    assert len(convex_hull(np.empty((0, 2)))) == 0
    assert corners(convex_hull(np.ones((3, 2)))) == [(1, 1)]
    assert corners(convex_hull(np.array([[1.0, 2], [3, 6], [2, 4]]))) == [(1, 2), (3, 6)]
    assert corners(convex_hull(np.vstack([SQUARE, [1, 1]]) + 1e15) - 1e15) == corners(SQUARE)


@pytest.mark.parametrize("spread", [(1, 1), (1e-9, 1e200)])
def test_the_corners_are_those_of_qhull(spread):
    points = np.random.default_rng(0).normal(size=(5000, 2)) @ [[1, 0.9], [0, 0.4]]
    expected, found = points[ConvexHull(points).vertices] * spread, convex_hull(points * spread)
    np.testing.assert_array_equal(
        *(np.roll(hull, -hull[:, 0].argmin(), axis=0) for hull in (found, expected))
    )
