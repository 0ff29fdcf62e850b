import numpy as np
import pytest

from svmviz.draw.axis import number_ticks
from svmviz.draw.label_placement import OccupancyGrid, beside
from svmviz.draw.numerals import number, parse
from svmviz.draw.strokes import runs_in_view
from svmviz.draw.viewport import Viewport, around

VIEWPORT = Viewport((0, 100, 0, 100), 100, 100)


@pytest.mark.parametrize(
    ("low", "high"), [(-3, 3), (5411980, 5412020), (1e-8, 6e-8), (1e9, 1e9 + 3), (0.1, 0.1001)]
)
def test_tick_labels_are_distinct_and_true(low, high):
    found = number_ticks(low, high, 10)
    assert 3 <= len(found) <= 11
    assert [parse(text, "tick") for _, text in found] == pytest.approx(
        [value for value, _ in found], abs=1e-6 * (high - low), rel=0
    )


@pytest.mark.parametrize("places", [[[2, 3]], [[0, 0]], [[0, 1], [4, 1]], [[1e-8, 0], [3e-8, 1e-8]]])
def test_a_view_has_room_around_any_points(places):
    left, right, bottom, top = around(np.array(places, float))
    assert all(left < x < right and bottom < y < top for x, y in places)


def test_a_line_that_leaves_the_view_is_cut_in_two():
    first, second = runs_in_view(np.array([[20.0, 50], [20, 1e12], [80, 1e12], [80, 50]]), VIEWPORT)
    assert first == pytest.approx(np.array([[20, 50], [20, -8]]), abs=1e-3)
    assert second == pytest.approx(np.array([[80, -8], [80, 50]]), abs=1e-3)


def test_labels_never_overlap():
    room, spots = OccupancyGrid(VIEWPORT), np.random.default_rng(0).uniform(0, 100, (40, 2))
    room.take_spots(spots)
    placed = np.array([c for spot in spots if (c := room.claim(beside(spot, 1, 12, 6), 12, 6)) is not None])
    assert len(placed) > 10
    assert (np.abs(placed[:, None] - placed) < (12, 6)).all(axis=2).sum() == len(placed)
    assert not (np.abs(placed[:, None] - spots) < (6, 3)).all(axis=2).any()


def test_numbers_read_well():
    values = (-0.0, -1.5, 12345.6, 1e-7, 2.5e15, np.inf, None)
    assert [number(value) for value in values] == ["0", "−1.5", "12346", "1e−7", "2.5e15", "∞", "—"]
