"""An orthogonal projection of a kernel machine's feature space onto three axes.

The first axis is f(x)/‖w‖. The other two are kernel principal components of what remains of φ(x) once the
direction w is removed. All three are perpendicular unit directions in feature space, so in the projection
the boundary is flat, the margins lie at ±1/‖w‖, and slack is a true length.
"""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats, stable_sample
from svmviz.engine.data.items import Items, kind_of
from svmviz.engine.geometry.kernel_pca import principal_axes
from svmviz.engine.kernels.base import BLOCK_VALUES, Kernel
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.perceptron import PerceptronFit
from svmviz.engine.results.predictor import Function
from svmviz.errors import InputError

LANDMARKS = 300  # the components are those of at most this many items; every item is then placed exactly
_COMPONENTS = 8  # the axes turn within the span of this many leading components
_ROTATION_RATE = 2.0  # radians that an axis may turn when the projection changes by its own size


@dataclass(frozen=True, eq=False)
class _Projection:
    """The coordinates of x are K(x, landmarks) @ weights + f(x) · slopes + offsets."""

    kernel: Kernel
    function: Function | None
    origin: Floats | None
    landmarks: Items
    weights: Floats
    slopes: Floats
    offsets: Floats

    def __call__(self, items: Items, decision: Floats | None = None) -> Floats:
        places = np.tile(self.offsets, (len(items), 1))
        if not len(items) or not len(self.landmarks):
            return places
        if self.function is not None:
            places += np.outer(self.function(items) if decision is None else decision, self.slopes)
        moved = items if self.origin is None else items - self.origin
        # Strings and graphs are indexed a block at a time, and large blocks share that work.
        rows = BLOCK_VALUES * (16 if items.dtype == object else 2) // len(self.landmarks)
        for first in range(0, len(items), rows):
            block = self.kernel.matrix(self.landmarks, moved[first : first + rows])
            places[first : first + rows] += block.T @ self.weights
        return places


@dataclass(frozen=True, eq=False)
class Embedding:
    places: Floats  # (n, 3)
    norm: float  # ‖w‖, so f = norm · places[:, 0]; 0 with no direction w, and then all axes are components
    sampled: bool  # whether the components are those of a sample
    variances: Floats  # of the leading components, largest first
    projection: _Projection

    def place(self, items: Items) -> Floats:
        """The coordinates of any other items under the same projection."""
        return self.projection(items)


def _direction(fit: Fit | PerceptronFit | None, items: Items) -> tuple[float, Floats]:
    """‖w‖ and f at each item, or zeros where there is no direction w."""
    if fit is not None and 0 < fit.norm_squared < math.inf:
        trained = fit.examples.items
        same = trained is items or (trained.shape == items.shape and np.array_equal(trained, items))
        # An f that varies only by rounding comes from w = 0.
        if len(trained) == 1 or np.ptp(fit.decision) > 1e-12 * np.abs(fit.decision).max():
            return math.sqrt(fit.norm_squared), fit.decision if same else fit.function(items)
    return 0.0, np.zeros(len(items))


def _rotated_axes(values: Floats, wanted: Floats, max_angle: float) -> Floats:
    """Perpendicular unit axes, each turned from the wanted one towards the leading component that is left."""
    axes = np.zeros_like(wanted)
    for column in range(wanted.shape[1]):
        free = np.eye(_COMPONENTS) - axes @ axes.T
        # Adding the identity keeps the axes already taken last, also where no variance is left.
        leading = np.linalg.eigh(free @ np.diag(1 + values / values[0]) @ free)[1][:, -1]
        start = free @ wanted[:, column]
        if (length := np.linalg.norm(start)) > 1e-6:
            start /= length
            leading *= math.copysign(1, leading @ start)
            angle = math.acos(min(1.0, leading @ start))
            if angle > max_angle + 1e-6:
                turned = math.sin(angle - max_angle) * start + math.sin(max_angle) * leading
                leading = turned / math.sin(angle)
        axes[:, column] = leading
    return axes


def _aligned(scores: Floats, values: Floats, before: Floats, variances_before: Floats) -> Floats:
    """Axes that continue the previous projection, in which the landmarks lay at `before`.

    Leading components swap at once when their eigenvalues cross. So the axes turn towards them only as fast
    as the projection itself changes: a small edit turns them a little, and a new model all the way.
    """
    before = before - before.mean(axis=0)
    leading, variances = values[: before.shape[1]], values / len(scores)
    size, overlaps = math.sqrt(leading.sum()), scores.T @ before
    explained = scores @ (overlaps / np.where(values > 0, values, 1)[:, None])
    variance_change = np.linalg.norm(variances - variances_before) / np.linalg.norm(variances)
    uncertainty = min(0.25, variance_change + np.linalg.norm(explained - before) / size)
    # Least squares, but a component whose variance is below the change must not decide an axis.
    wanted = overlaps / np.maximum(values[:, None], uncertainty * leading + 1e-12 * values[0])
    change = variance_change + np.linalg.norm(scores @ _rotated_axes(values, wanted, 0.0) - before) / size
    return _rotated_axes(values, wanted, _ROTATION_RATE * float(change))


def _previous_coordinates(previous: Embedding | None, landmarks: Items) -> Floats | None:
    """The present landmarks under the previous projection, which needs no matching of items."""
    if previous is None:
        return None
    earlier = previous.projection.landmarks
    if kind_of(earlier) != kind_of(landmarks) or earlier.shape[1:] != landmarks.shape[1:]:
        return None
    try:
        places = previous.place(landmarks)
    except InputError:  # the previous kernel has no value on these items
        return None
    return places if np.isfinite(places).all() else None


def embed(
    kernel: Kernel, items: Items, fit: Fit | PerceptronFit | None = None, previous: Embedding | None = None
) -> Embedding:
    """Project the items. With no fit, w = 0 or ‖w‖² < 0 this is plain kernel PCA.

    Where the kernel is not valid, only the components with positive eigenvalues are used.
    """
    if not len(items):
        empty = _Projection(kernel, None, None, items, np.zeros((0, 3)), np.zeros(3), np.zeros(3))
        return Embedding(np.zeros((0, 3)), 0.0, False, np.zeros(_COMPONENTS), empty)
    norm, decision = _direction(fit, items)
    rows = stable_sample(len(items), LANDMARKS)
    # Products of points far from the origin would lose the differences between them.
    origin = items[rows].mean(axis=0) if kernel.is_linear else None
    landmarks = items[rows] if origin is None else items[rows] - origin
    gram = kernel.matrix(landmarks, landmarks)
    if not np.isfinite(gram).all():
        raise InputError(f"The kernel {kernel.text} overflows on these items, so they cannot be placed.")
    per_f = 1 / norm if norm else 0.0
    along = (decision[rows] - decision[rows].mean()) * per_f
    values, vectors = principal_axes(gram, _COMPONENTS, 3, without=along)

    first = 1 if norm else 0
    axes = np.eye(_COMPONENTS, 3 - first)
    if (
        previous is not None
        and values[0]
        and (before := _previous_coordinates(previous, items[rows])) is not None
    ):
        axes = _aligned(vectors * np.sqrt(values), values, before[:, first:], previous.variances)
    weights = np.zeros((len(rows), 3))
    weights[:, first:] = vectors / np.sqrt(np.where(values > 0, values, 1)) @ axes
    slopes = -(along @ weights) * per_f
    offsets = -gram.mean(axis=0) @ weights - decision[rows].mean() * slopes
    slopes[:first] = per_f

    function = fit.function if fit is not None and norm else None
    projection = _Projection(kernel, function, origin, landmarks, weights, slopes, offsets)
    sampled = len(rows) < len(items)
    places = projection(items, decision) if sampled else gram @ weights + np.outer(decision, slopes) + offsets
    return Embedding(places, norm, sampled, values / len(rows), projection)
