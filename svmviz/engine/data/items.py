"""The things that a kernel compares: rows of numbers, strings, graphs or images."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Kind = Literal["numbers", "strings", "graphs", "images"]

# An (n, d) float64 array, or an (n,) object array of str, Graph or Image. Both index alike.
Items = NDArray[Any]


@dataclass(frozen=True)
class Graph:
    """An undirected graph. Nodes count from 0, each has a label, and an edge is listed once."""

    labels: tuple[int, ...]
    edges: tuple[tuple[int, int], ...]
    name: str = ""

    def neighbours(self) -> list[list[int]]:
        """For each node, the nodes that share an edge with it. A loop makes a node its own neighbour once."""
        around: list[list[int]] = [[] for _ in self.labels]
        for one, other in self.edges:
            around[one].append(other)
            if one != other:
                around[other].append(one)
        return around


@dataclass(frozen=True)
class Image:
    """A small picture: three bytes for each pixel, row by row from the top."""

    width: int
    height: int
    rgb: bytes
    name: str = ""

    @property
    def pixels(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.rgb, np.uint8).reshape(self.height, self.width, 3)


def objects(values: Iterable[str | Graph | Image]) -> Items:
    return np.fromiter(values, dtype=object)


def kind_of(items: Items) -> Kind:
    """An empty object array counts as strings, the one kind that can be typed in."""
    if items.dtype != object:
        return "numbers"
    first = items[0] if len(items) else ""
    return "graphs" if isinstance(first, Graph) else "images" if isinstance(first, Image) else "strings"
