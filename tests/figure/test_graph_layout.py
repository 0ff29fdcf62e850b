import numpy as np
import pytest
from scipy.spatial.distance import pdist

from svmviz.engine.data.items import Graph
from svmviz.figure.graph_layout import MAX_ARRANGED, layout


def test_a_ring_is_a_regular_polygon_every_time():
    ring = Graph((0,) * 6, tuple((node, (node + 1) % 6) for node in range(6)))
    places = layout(ring)
    sides = np.linalg.norm(places - np.roll(places, 1, axis=0), axis=1)
    np.testing.assert_allclose(sides, sides[0], rtol=1e-3)
    np.testing.assert_array_equal(layout.__wrapped__(ring), places)


@pytest.mark.parametrize("count", [0, 1, 2, 3, 9, MAX_ARRANGED + 1])
@pytest.mark.parametrize("star", [False, True])
def test_nodes_fit_the_box_and_never_coincide(count, star):
    places = layout(Graph((0,) * count, tuple((0, node) for node in range(count) if star)))
    assert places.shape == (count, 2)
    assert (np.abs(places) <= 1).all()
    assert (pdist(places) > 1 / max(count, 1)).all()
