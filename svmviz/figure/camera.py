"""An orbit camera with mild perspective, aimed at a 3D figure of radius 1."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.engine.data.arrays import Floats

DISTANCE = 7.0


@dataclass(frozen=True)
class Camera:
    azimuth: float = -20.0  # degrees
    elevation: float = 14.0
    zoom: float = 1.0

    def turned(self, around: float, up: float) -> "Camera":
        return replace(self, azimuth=self.azimuth + around, elevation=min(max(self.elevation + up, -89), 89))

    def zoomed(self, factor: float) -> "Camera":
        return replace(self, zoom=min(max(self.zoom * factor, 0.4), 8.0))

    @cached_property
    def axes(self) -> Floats:
        """The camera's unit vectors as rows: right, up, and towards the viewer."""
        around, up = math.radians(self.azimuth), math.radians(self.elevation)
        right = np.array([math.cos(around), -math.sin(around), 0.0])
        near = np.array([-math.sin(around) * math.cos(up), -math.cos(around) * math.cos(up), math.sin(up)])
        return np.array([right, np.cross(near, right), near])

    @property
    def height(self) -> float:
        return DISTANCE * math.sin(math.radians(self.elevation))

    def project(self, places: Floats, width: float, height: float) -> tuple[Floats, Floats]:
        """The pixel of each 3D point, and its depth from about −1 (far) to 1 (near)."""
        seen = places @ self.axes.T
        unit = self.zoom * min(width / 2.3, height / 2.5)
        size = unit * DISTANCE / np.maximum(DISTANCE - seen[..., 2:], 1.0)
        return seen[..., :2] * size * (1, -1) + (width / 2, height / 2), seen[..., 2]
