"""An orbit camera with mild perspective, aimed at the box that holds a 3D figure."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from msgspec import Meta

from svmviz.draw.box import Box
from svmviz.engine.data.arrays import Floats

DISTANCE = 9.0
_STEEPEST, _LEAST_ZOOM, _MOST_ZOOM = 89, 0.4, 8.0


@dataclass(frozen=True)
class Camera:
    azimuth: Annotated[float, Meta(ge=-180, le=180)] = -28.0  # degrees
    elevation: Annotated[float, Meta(ge=-_STEEPEST, le=_STEEPEST)] = 16.0
    zoom: Annotated[float, Meta(ge=_LEAST_ZOOM, le=_MOST_ZOOM)] = 1.0

    def turned(self, around: float, up: float) -> "Camera":
        elevation = min(max(self.elevation + up, -_STEEPEST), _STEEPEST)
        return replace(self, azimuth=math.remainder(self.azimuth + around, 360), elevation=float(elevation))

    def zoomed(self, factor: float) -> "Camera":
        return replace(self, zoom=min(max(self.zoom * factor, _LEAST_ZOOM), _MOST_ZOOM))

    @property
    def axes(self) -> Floats:
        """The camera's unit vectors as rows: right, up, and towards the viewer."""
        around, up = math.radians(self.azimuth), math.radians(self.elevation)
        sin, cos = math.sin(around), math.cos(around)
        return np.array(
            [
                (cos, -sin, 0.0),
                (sin * math.sin(up), cos * math.sin(up), math.cos(up)),
                (-sin * math.cos(up), -cos * math.cos(up), math.sin(up)),
            ]
        )

    @property
    def position(self) -> Floats:
        return DISTANCE * self.axes[2]

    def project(self, places: Floats, box: Box) -> tuple[Floats, Floats]:
        """The pixel of each 3D point, and its depth from about −1 (far) to 1 (near)."""
        seen = places @ self.axes.T
        unit = self.zoom * min(box.width / 2.85, box.height / 2.7)
        size = unit * DISTANCE / np.maximum(DISTANCE - seen[..., 2:], 1.0)
        return seen[..., :2] * size * (1, -1) + box.centre, seen[..., 2]
