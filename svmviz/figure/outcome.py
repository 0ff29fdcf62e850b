"""A scene with its model, laid out by the rows of the scene's points."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.training_set import predicted_labels
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.preprocessing.preprocessor import Preprocessor
from svmviz.engine.problems.model_type import ModelType
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.functions import Plane
from svmviz.engine.results.multiclass import Classes, Machine, Multiclass, kernel_of
from svmviz.engine.results.perceptron import PerceptronFit
from svmviz.engine.results.predictor import Function, Predictor
from svmviz.engine.solvers.solver_type import SolverType, solver_of
from svmviz.errors import InputError
from svmviz.figure.along_line import AlongFirstAxis, along_line
from svmviz.figure.remarks import remarks
from svmviz.scene.classes import machine_scene
from svmviz.scene.preprocessed import (
    filled_inputs,
    has_uneven_scales,
    own_places,
    preprocessed_scene,
    preprocessor_of,
)
from svmviz.scene.scene import Scene
from svmviz.scene.training import inputs
from svmviz.scene.truth import known_truth, reports_truth, truth_of
from svmviz.tasks.base import Task

if TYPE_CHECKING:
    from svmviz.engine.geometry.feature_space import Embedding
    from svmviz.engine.selection.calibration import Calibration

# Points whose spans differ more than this would be a sliver at equal scales. Those drawn by hand span less
# than the length, so that the view never changes under the pointer.
_SLIVER_RATIO, _SLIVER_LENGTH = 4, 12
_QUICK_TERMS = 4e6  # kernel values that a frame of a drag can spare for the true error
_HIGHEST_F, _HIGHEST_TERM = 8.0, 4.0  # that the view of a number line holds, so that f = ±1 can be made out


@dataclass(frozen=True, eq=False)
class Outcome:
    """A scene with its model. `alpha`, `slack` and the masks are per point or, in ranking, per pair."""

    scene: Scene
    fit: Predictor | None = None
    rows: Ints | None = None  # for each item of the fit, its row in the scene
    hint: str = ""  # why there is no fit, or no picture of it
    seconds: float = 0.0
    embedding: "Embedding | None" = None  # given, the items are placed in feature space
    sides: Classes | None = None  # of one machine of a larger model: the classes that are its −1 and +1
    calibration: "Calibration | None" = None
    calibration_is_stale: bool = False  # during a drag, it is that of an earlier model
    calibration_hint: str = ""  # why there is none, though the settings ask for it
    axis_titles: tuple[str, str] | None = None  # of a view's own axes

    @property
    def model_type(self) -> ModelType:
        return self.scene.model_type

    @property
    def task(self) -> Task:
        return self.scene.task

    @property
    def model(self) -> Predictor | None:
        """The fit, if it has a function to draw."""
        return self.fit if self.fit and self.fit.status != "not_separable" else None

    @property
    def machine(self) -> Fit | None:
        """The model, if it is a kernel machine and so has α, slack and a kernel."""
        return self.model if isinstance(self.model, Fit) else None

    @property
    def is_running(self) -> bool:
        """Whether the fit is a solver's state on its way to the solution."""
        return self.fit is not None and self.fit.status == "running"

    @property
    def kernel(self) -> Kernel | None:
        return kernel_of(self.fit)

    @cached_property
    def scene_kernel(self) -> Kernel:
        """The model's kernel or, with no model, the one that it would have. It takes preprocessed items."""
        if self.kernel is None and inputs(self.scene).shape[1:] == (0,):
            raise InputError("The only column is the target, so the kernel has no input.")
        return self.kernel or make_kernel(self.scene.settings, inputs(self.preprocessed.scene))

    @property
    def machines(self) -> Sequence[Machine]:
        """The two-class machines of a model of three or more classes; otherwise none."""
        return self.fit.machines if isinstance(self.fit, Multiclass) else ()

    @property
    def machine_classes(self) -> Sequence[Classes]:
        """What each of `machines` separates. This makes none of them, which takes long for thousands."""
        return self.fit.function.classes if isinstance(self.fit, Multiclass) and self.machines else ()

    def machine_outcome(self, index: int) -> "Outcome":
        """One of `machines`, on a two-class scene of its own points. They keep their ids, not their rows."""
        machine = self.machines[index]
        scene = machine_scene(self.scene, machine.classes, machine.model.settings.gamma)
        calibration = self.calibration and self.calibration.of_machine(index)
        own = replace(self, scene=scene, fit=machine.model, rows=scene.training_rows, hint="", embedding=None)
        return replace(own, sides=machine.classes, calibration=calibration)

    @cached_property
    def true_error(self) -> float:
        """The model's error under the scene's truth. NaN without either, or where f cannot be worked out."""
        truth = known_truth(self.scene)
        if truth and self.model:
            with suppress(InputError):
                return truth.error_of(self.model.function, self.scene.threshold, inputs(self.scene))
        return np.nan

    @cached_property
    def _postponed(self) -> set[str]:
        """The slow properties that `prepare` has left for the fine figure."""
        return set()

    def is_postponed(self, name: str) -> bool:
        """Whether reading this property now would hold up a drag."""
        return name in self._postponed and name not in vars(self)

    @cached_property
    def preprocessor(self) -> Preprocessor:
        """That of the fit or, without one, what the scene's points give."""
        try:
            return self.fit.preprocessor if self.fit else preprocessor_of(self.scene)
        except InputError:  # the hint gives the cause
            return Preprocessor()

    @property
    def preprocessed(self) -> "Outcome":
        """The same outcome as the model sees it. A view that puts items into the kernel, or w, takes this."""
        return self._preprocessed if self.preprocessor.changes_units or self.scene.points.has_gaps else self

    @cached_property
    def _preprocessed(self) -> "Outcome":
        scene = preprocessed_scene(self.scene, self.preprocessor)
        return replace(self, scene=scene, fit=self.fit and self.fit.preprocessed)

    @property
    def epsilon(self) -> float:
        """Half the width of the tube: the setting, or what a ν-SVR has found."""
        found = self.machine and self.machine.multiplier is not None
        return (self.machine.equivalent if self.machine and found else self.scene.settings).epsilon

    @property
    def on_plane(self) -> bool:
        """Whether the canvas shows the items' own two coordinates, and not a projection."""
        return self.scene.is_plane and self.embedding is None

    @property
    def on_line(self) -> bool:
        """Whether the canvas shows the items on a number line, with f as the height over it."""
        return self.scene.is_line and self.embedding is None

    @property
    def on_features(self) -> bool:
        """Whether the canvas shows the two features that preprocessing makes of other columns."""
        if self.fit is None or self.embedding is not None or self.scene.has_own_axes or self.is_curve:
            return False
        return self.fit.examples.items.shape[1:] == (2,)

    @property
    def is_curve(self) -> bool:
        """Whether the model is drawn as a height over the first axis."""
        return self.model_type.has_targets and self.embedding is None

    @property
    def scales_freely(self) -> bool:
        """Whether the axes may have any scales: no distance is read diagonally, or none could be read."""
        is_along_w = self.embedding is not None and self.embedding.norm > 0
        return self.is_curve or self.on_line or is_along_w or self._is_stripe

    @cached_property
    def _is_stripe(self) -> bool:
        """Whether equal scales would put the points on one line, or in a sliver, as with (x, x²)."""
        if not self.on_plane or len(self.places) < 5:
            return False
        short, long = sorted(
            np.ptp(column) / unit for column, unit in zip(self.places.T, self.units, strict=True)
        )
        return bool(0 < _SLIVER_RATIO * short < long > _SLIVER_LENGTH) or has_uneven_scales(self.scene)

    @property
    def units(self) -> Floats:
        """For each axis of the canvas, the length that is 1 to the model. Both get as many pixels."""
        scaler = self.preprocessor.scaler if self.on_plane and not self.is_curve else None
        return scaler.spread if scaler else np.ones(2)

    @cached_property
    def places(self) -> Floats:
        """The canvas coordinates of each point; empty if they need a projection that is not there yet."""
        if self.embedding is not None:
            return self.embedding.places[:, :2]
        if self.on_plane or self.on_line:
            return own_places(self.scene)
        if self.on_features:
            return self.preprocessed.places
        if self.is_curve and self.model:
            return np.column_stack([self.decision, self.scene.points.items[:, -1]])
        return np.empty((0, 2))

    @property
    def extent(self) -> Floats:
        """Places that a view must hold: the points and, on a number line, the heights of f and its terms."""
        if not (self.on_line and len(self.places)):
            return self.places
        heights = np.array([-1.2, 1.2]) * self.model_type.has_labels
        if self.scene.is_multiclass:
            heights *= 2
        elif self.model:
            heights = np.append(heights, np.nan_to_num(self.decision).clip(-_HIGHEST_F, _HIGHEST_F))
        fit = self.machine
        if fit and fit.coefficients is not None and not (fit.kernel.is_linear or fit.kernel.feature_map(1)):
            peaks = fit.coefficients * fit.kernel.diagonal(fit.examples.items)  # of terms that are bumps
            heights = np.append(heights, peaks.clip(-_HIGHEST_TERM, _HIGHEST_TERM))
        xs = self.places[:, 0]
        return np.array([(xs.min(), heights.min()), (xs.max(), heights.max())])

    @property
    def function(self) -> Function | None:
        """f of a place on the canvas; for a curve, of its first coordinate."""
        if self.model is None:
            return None
        if self.on_plane:
            return self.model.function
        if self.on_line:
            return along_line(self.model.function)
        if self.on_features:
            return self.model.preprocessed.function
        if self.embedding is not None and not self.embedding.norm:
            return None
        slope = (
            1.0 if self.embedding is None else self.embedding.norm
        )  # the first axis is f itself, up to this factor
        return AlongFirstAxis(Plane(np.array([slope]), np.zeros(1), 0.0))

    @property
    def normal(self) -> Floats | None:
        """The gradient of f on the canvas where it is the same everywhere and not 0."""
        if self.model is None or self.is_curve or self.on_line:
            return None
        w = self.model.w if self.embedding is None else np.array([self.embedding.norm, 0.0])
        if w is not None and self.on_plane:
            w = self.preprocessor.gradient(w)
        return w if w is not None and len(w) == 2 and w.any() else None

    @cached_property
    def decision(self) -> Floats:
        """f at each point, test points included; NaN with no model. With many classes, rows of scores."""
        columns = self.model.decision.shape[1:] if self.model else ()
        values = np.full((len(self.scene.points), *columns), np.nan)
        if self.model:
            values[self.rows] = self.model.decision
            if len(self.model.decision) < len(values):
                others = np.ones(len(values), bool)
                others[self.rows] = False
                values[others] = self.model.function(filled_inputs(self.scene)[others])
        return values

    @cached_property
    def predicted(self) -> Ints:
        """The predicted class index of each point, test points included; −1 with no model."""
        if self.model is None:
            return np.full(len(self.scene.points), -1)
        return predicted_labels(self.decision - self.scene.threshold)

    @cached_property
    def pairs(self) -> Ints:
        """The rows of (better, worse) that are trained on."""
        if self.fit and self.rows is not None and self.fit.examples.pairs is not None:
            return self.rows[self.fit.examples.pairs]
        try:
            pairs = self.task.pairs(self.scene)
        except InputError:  # too many, which the hint says
            return np.empty((0, 2), np.int64)
        return pairs[~self.scene.points.held_out[pairs].any(axis=1)]

    @cached_property
    def example_rows(self) -> Ints:
        """The rows of each example's points, shaped (examples, 1 or 2), in the order of `alpha`."""
        return self.task.example_rows(np.arange(len(self.scene.points)), self.pairs)

    def on_points(self, values: Any, absent: Any = False) -> Any:
        """A value of each example, as it is marked on each point. Those of pairs are marked on none."""
        return self.task.on_points(values, len(self.scene.points), absent)

    def _by_row(self, name: str, absent: Any) -> Any:
        values = np.full(len(self.example_rows), absent)
        if self.machine and self.rows is not None:
            values[self.task.example_indices(self.rows, self.pairs)] = getattr(self.machine, name)
        return values

    @cached_property
    def alpha(self) -> Floats:
        return self._by_row("alpha", np.nan)

    @cached_property
    def slack(self) -> Floats:
        return self._by_row("slack", np.nan)

    @cached_property
    def free(self) -> Bools:
        return self._by_row("free", False)

    @cached_property
    def bound(self) -> Bools:
        return self._by_row("bound", False)

    @cached_property
    def wrong(self) -> Bools:
        if self.model is None:
            return np.zeros(len(self.example_rows), bool)
        return self.task.mistakes(self.scene, self.model, self.decision)

    @cached_property
    def has_slack(self) -> Bools:
        """Whether each example's slack exceeds the solver's tolerance."""
        unit = self.task.slack_unit(self.scene) if self.model else 1.0
        return self.slack > max(1e-4, 10 * self.scene.settings.tol) * unit

    @cached_property
    def remarks(self) -> str:
        """Whether α or b is not unique, or w = 0, in words. Too slow for the frames of a drag."""
        return " ".join(remarks(self.machine, number)) if self.machine else ""

    def prepare(self, fine: bool = False) -> None:
        """Fill the caches that the window reads, so that the GUI thread need not."""
        if fine:
            _ = self.remarks
        if self.model and reports_truth(self.scene):
            terms = 1 if self.machine and self.machine.w is not None else len(self.scene.points)
            if fine or terms * truth_of(self.scene).node_count <= _QUICK_TERMS:
                _ = self.true_error
            else:
                self._postponed.add("true_error")
        for name in ("decision", "places", "pairs", "alpha", "free", "bound", "wrong", "has_slack"):
            getattr(self, name)

    def embedded(self, previous: "Embedding | None" = None) -> "Outcome":
        """The same outcome, with its items placed in feature space."""
        from svmviz.engine.geometry.feature_space import embed

        seen = self.preprocessed
        model = seen.model if isinstance(seen.model, Fit | PerceptronFit) else None
        return replace(self, embedding=embed(self.scene_kernel, inputs(seen.scene), model, previous))


def loss_has_margin(scene: Scene) -> bool:
    """Whether the loss is 0 beyond a margin, as the hinge and the ε-insensitive loss are."""
    return scene.model_type.is_kernel_machine and scene.settings.loss in SolverType.losses


def slack_symbol(scene: Scene) -> str:
    """What an example's cost is called. Only a loss with a margin has slack."""
    return "ξ" if loss_has_margin(scene) else "loss"


def bound_words(scene: Scene) -> str:
    """What a support vector at its bound is called; empty where α has no bound, as with a hard margin."""
    return "" if np.isinf(scene.model_type.alpha_bound(scene.settings)) else scene.variant.bound_words


def has_support(scene: Scene) -> bool:
    return loss_has_margin(scene) and solver_of(scene.settings).has_alpha
