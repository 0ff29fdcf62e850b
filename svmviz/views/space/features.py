"""A kernel's explicit features as the axes of a picture, and an outcome laid out on any two such axes."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.standard import Poly
from svmviz.engine.results.functions import Plane
from svmviz.engine.results.predictor import Function
from svmviz.figure.outcome import Outcome
from svmviz.figure.weight_names import iter_feature_weights, mapped_feature_names
from svmviz.scene import preprocessed
from svmviz.scene.training import inputs

_MOST_STRETCH = 2.5  # the ratio of the points' two spans up to which the axes get equal scales


@dataclass(frozen=True, eq=False)
class FeatureAxes:
    """Two or three coordinates of an item, in which f is linear."""

    phi: Callable[[Floats], Floats]  # of preprocessed items
    names: list[str]
    plane: Plane | None  # f of the coordinates; None with no model


def explicit_features(outcome: Outcome) -> Generator[None, None, FeatureAxes | str]:
    """Those of `features(…)` or of a small poly kernel, or else the reason why they cannot be axes."""
    kernel, items = outcome.scene_kernel, inputs(outcome.preprocessed.scene)
    if note := outcome.task.no_plane_note:
        return f"{note}, which the 2D picture shows."
    phi = kernel.feature_map(items.shape[-1])
    if phi is None:
        return "This kernel does not list its features. Try features(x1, x1^2)."
    # A constant feature would be an axis along which nothing moves.
    kept = len(phi) - (isinstance(kernel, Poly) and kernel.coef0 != 0)
    if not 2 <= kept <= 3:
        return f"The features can be axes when there are two or three, and this kernel has {kept:,}."
    columns = preprocessed.feature_names(outcome.scene, outcome.preprocessor, brief=True)
    names, plane = mapped_feature_names(columns, items.shape[1], phi)[:kept], None
    if fit := outcome.preprocessed.machine:
        w = yield from iter_feature_weights(fit, phi)
        plane = Plane(w[:kept], phi(fit.examples.items[:1])[0, :kept], float(fit.decision[0]))
    return FeatureAxes(lambda rows: phi(rows)[:, :kept], names, plane)


def is_to_scale(places: Floats) -> bool:
    """Whether equal scales leave the points a picture, and not a sliver."""
    spans = np.ptp(places, axis=0)
    return bool(spans.max() <= _MOST_STRETCH * spans.min())


@dataclass(frozen=True, eq=False)
class MappedOutcome(Outcome):
    """An outcome on two axes of feature space, so that a plane can draw it with all its layers."""

    coordinates: Floats = field(kw_only=True)  # of each point
    plane: Plane | None = field(kw_only=True)  # f of a place; in regression, of its first coordinate
    to_scale: bool = field(default=False, kw_only=True)
    line: Floats = field(default_factory=lambda: np.empty((0, 2)), kw_only=True)  # the number line's image

    @classmethod
    def of(cls, outcome: Outcome, **changes: Any) -> "MappedOutcome":
        return cls(**{each.name: getattr(outcome, each.name) for each in fields(Outcome)} | changes)

    @property
    def on_plane(self) -> bool:
        return False

    on_features = on_line = on_plane

    @property
    def scales_freely(self) -> bool:
        return not self.to_scale

    @property
    def places(self) -> Floats:
        return self.coordinates

    @property
    def function(self) -> Function | None:
        return self.plane if self.model else None

    @property
    def normal(self) -> Floats | None:
        is_straight = self.model and not self.is_curve
        return self.plane.w if is_straight and self.plane and self.plane.w.any() else None
