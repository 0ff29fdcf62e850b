"""Where to draw the nodes of a graph: distances on the page follow distances along the edges."""

from functools import lru_cache

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Graph

MAX_ARRANGED = 300  # a graph with more nodes is drawn on a circle, as arranging it would cause a pause


def _circle(count: int) -> Floats:
    angles = 2 * np.pi * np.arange(count) / max(count, 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _path_lengths(graph: Graph) -> Floats:
    """Shortest path lengths (Floyd–Warshall). Unconnected nodes are 1 further apart than any others."""
    count = len(graph.labels)
    hops = np.full((count, count), np.inf)
    for one, other in graph.edges:
        hops[one, other] = hops[other, one] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        np.minimum(hops, hops[:, via, None] + hops[via], out=hops)
    return np.minimum(hops, hops[np.isfinite(hops)].max() + 1)


def _stress_layout(hops: Floats) -> Floats:
    """Classical scaling for a start, then stress majorisation with weights 1/hops²."""
    count = len(hops)
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ hops**2 @ centring / 2)
    # Symmetric nodes start at the same position, and only jitter separates them.
    jitter = np.random.default_rng(0).normal(0, 0.05, (count, 2))
    places = vectors[:, -2:] * np.sqrt(np.abs(values[-2:])) + jitter
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / count)
    for _ in range(100 if count <= 100 else 30):
        points = places @ np.array([1, 1j])
        pulls = weights * hops / np.maximum(np.abs(points[:, None] - points), 1e-9)
        places = inverse @ (pulls.sum(axis=1)[:, None] * places - pulls @ places)
    return places @ np.linalg.eigh(places.T @ places)[1][:, ::-1]


@lru_cache(maxsize=512)
def layout(graph: Graph) -> Floats:
    """A read-only (x, y) for each node, centred within −1 to 1 and lying along x. It never varies."""
    count = len(graph.labels)
    places = _stress_layout(_path_lengths(graph)) if 2 < count <= MAX_ARRANGED else _circle(count)
    if count:
        places -= (places.min(axis=0) + places.max(axis=0)) / 2
        places /= np.abs(places).max() or 1
    places.flags.writeable = False
    return places
