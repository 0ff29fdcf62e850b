"""The result that the public functions return."""

import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.columns import Names
from svmviz.engine.data.items import Items
from svmviz.engine.data.training_set import predicted_labels
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.joint import JointMulticlass
from svmviz.engine.results.multiclass import Classes, Multiclass, kernel_of
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.selection.calibration import Calibration, calibration_of
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.parameters import has_margin
from svmviz.errors import InputError

if TYPE_CHECKING:
    from svmviz.figure.outcome import Outcome


class Solution:
    """A model with its certificate, as `fit`, `c_path`, `regress`, `rank` and `one_class` return it.

    When `status` is "not_separable" there is no model: `w`, `b`, `margin`, `primal` and `dual` are None,
    `alpha` and `slack` are NaN, `support` is empty, and predicting raises InputError.

    With three or more classes, `alpha`, `slack`, `w`, `b` and `margin` are None: see `machines`.
    Weston-Watkins has no machines, and its `alpha`, `slack`, `w` and `b` have an entry for each class.
    """

    __module__ = "svmviz"

    def __init__(
        self,
        fit: Predictor,
        classes: Any = None,
        columns: Names = (),
        class_names: Names = (),
        target: str = "",
        threshold: float = 0.0,
    ) -> None:
        self._fit, self._threshold = fit, threshold
        self._machine = fit if isinstance(fit, Fit) else None
        self._columns, self._class_names, self._target = columns, class_names, target
        if classes is None:
            classes = np.arange(fit.examples.class_count) if fit.examples.is_multiclass else (-1, 1)
        self._classes = np.array(classes) if fit.model_type.has_classes else None
        self._exists = fit.status != "not_separable"

    def _number(self, name: str) -> float | None:
        value = getattr(self._fit, name, None) if self._exists else None
        return None if value is None else float(value)

    def _total(self, name: str) -> float | None:
        """A number of the certificate, summed over the machines."""
        if not (isinstance(self._fit, Multiclass) and self._fit.solved and self._exists):
            return self._number(name)
        total = float(getattr(self._fit.solved, name).sum())
        return None if math.isnan(total) else total

    def _each(self, name: str) -> Floats | None:
        if not isinstance(self._fit, Fit | JointMulticlass):
            return None
        values = np.array(getattr(self._fit, name))
        return values if self._exists else np.full(values.shape, np.nan)

    def _machine_solution(self, model: Predictor, sides: Classes) -> "Solution":
        assert self._classes is not None and self.class_names is not None
        labels = None if sides.negative is None else self._classes[[sides.negative, sides.positive]]
        return Solution(model, labels, self._columns, sides.names(self.class_names.tolist()))

    @cached_property
    def machines(self) -> "list[Solution] | None":
        """With three or more classes, the two-class solutions, each on its own points. Otherwise None.

        They are the pairs in the order (0, 1), (0, 2), …, or each class (+1) against the rest (−1).
        """
        if not (isinstance(self._fit, Multiclass) and self._fit.machines):
            return None
        return [self._machine_solution(machine.model, machine.classes) for machine in self._fit.machines]

    @property
    def status(self) -> str:
        """One of "optimal", "not_separable", "stationary" and "stopped". Of machines, the worst."""
        return self._fit.proved().status

    @property
    def note(self) -> str:
        """Why the status is not "optimal", and what would help."""
        return self._fit.proved().note

    @cached_property
    def alpha(self) -> Floats | None:
        """The dual variable α ≥ 0 of each point, or of each pair in ranking."""
        return self._each("alpha")

    @cached_property
    def slack(self) -> Floats | None:
        """The loss of each point or pair: ξ for the hinge and the ε-tube."""
        return self._each("slack")

    @cached_property
    def support(self) -> Ints:
        """The indices with α > 0, in any machine, ascending."""
        if self._exists and isinstance(self._fit, Multiclass):
            return self._fit.support.nonzero()[0]
        return (
            (self._machine.alpha > 0).nonzero()[0]
            if self._exists and self._machine
            else np.empty(0, np.int64)
        )

    @cached_property
    def on_margin(self) -> Ints:
        """The indices with y·f = 1, ascending, whatever their α. In regression, those on the tube's edge."""
        if isinstance(self._fit, JointMulticlass) and self._exists:
            return self._fit.on_margin.nonzero()[0]
        if not (
            isinstance(self._fit, Multiclass) and self._exists and self._fit.model_type.is_kernel_machine
        ):
            return self._machine.uniqueness.on_margin.copy() if self._machine else np.empty(0, np.int64)
        pairs = zip(self._fit.machines, self.machines or (), strict=True)
        return np.unique(np.concatenate([machine.rows[own.on_margin] for machine, own in pairs]))

    @property
    def unique(self) -> bool | None:
        """False where other α are equally optimal, True where none are, None where that was not decided."""
        if self.machines:
            answers = {machine.unique for machine in self.machines}
            return False if False in answers else None if None in answers else True
        return self._machine.proved().uniqueness.alpha_is_unique if self._machine else None

    @cached_property
    def w(self) -> Floats | None:
        """The weights of f(x) = w·x + b. None unless the kernel is linear, or `features(…)`.

        With `scale` or `project`, x is the scaled or projected row: w, b and the margin are in those units.
        """
        weights = self._fit.feature_weights if self._exists else None
        return None if weights is None else np.array(weights)

    @property
    def feature_names(self) -> list[str] | None:
        """With the kernel `features(…)`, the formula that goes with each entry of `w`. Otherwise None."""
        kernel = None if self.machines else kernel_of(self._fit)
        return list(kernel.feature_names) or None if kernel else None

    @property
    def b(self) -> Any:
        """The intercept, a float. Weston-Watkins has an array, with one for each class."""
        if isinstance(self._fit, JointMulticlass) and self._exists:
            return self._fit.b.copy()
        return self._number("b")

    @property
    def margin(self) -> float | None:
        """1/‖w‖, on each side of the boundary. None where an invalid kernel leaves ‖w‖ undefined."""
        return self._number("margin")

    @property
    def primal(self) -> float | None:
        """The objective of this model, summed over its machines."""
        return self._total("primal")

    @property
    def dual(self) -> float | None:
        """A value that no model's objective is below, if the kernel is valid."""
        return self._total("dual")

    @property
    def iterations(self) -> int:
        """The solver's steps, or the perceptron's updates."""
        return int(self._fit.iterations)

    @property
    def classes(self) -> NDArray[Any] | None:
        """The labels in sorted order: of two, −1's first. None in regression and ranking."""
        return None if self._classes is None else self._classes.copy()

    @property
    def class_names(self) -> NDArray[np.str_] | None:
        """`classes` as text or, in the solution of a window, the names that the window shows for them."""
        return None if self._classes is None else np.array(self._class_names or self._classes).astype(str)

    def _items(self, X: Any) -> Items:
        if not self._exists:
            raise InputError(f"There is no model, as the data are not separable. {self._fit.note}")
        if precomputed := self._fit.settings.precomputed:
            return precomputed.rows_of(X)
        known, gaps = self._fit.original.items, self._fit.settings.fills_gaps
        return validation.items_like(known, X, "X", "the training data", self._columns, gaps)

    def _decision(self, items: Items) -> Floats:
        return self._fit.function(items) if len(items) else self._fit.decision[:0].copy()

    def decision_function(self, X: Any) -> Floats:
        """f at each item of X. The columns of a data frame are matched by name with those trained on.

        With three or more classes there is a column for each, with the values of scikit-learn's `SVC` or
        `OneVsRestClassifier`.
        """
        if isinstance(self._fit, Multiclass):
            return self._fit.function.with_confidence(self._items(X))
        return self._decision(self._items(X))

    def predict(self, X: Any, *, names: bool = False) -> NDArray[Any]:
        """The label of each item: the later class where f > 0. In regression and ranking, f itself.

        A tied vote among three or more classes goes to the first or, with `break_ties`, the most confident.
        The labels are those of `classes` or, with `names`, of `class_names`.
        A one-class SVM gives +1 inside or on its outline, and −1 outside.
        The solution of a window has the window's threshold in place of 0.
        """
        decision = self._decision(self._items(X))
        labels = self.class_names if names else self._classes
        return (
            self._fit.model_type.predictions(decision)
            if labels is None
            else labels[predicted_labels(decision - self._threshold)]
        )

    @cached_property
    def _calibration(self) -> Calibration | None:
        """Computed on first use, so that asking a window for its solution stays quick."""
        return calibration_of(self._fit)

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each class for each item, shaped (n, k), in the order of `classes`.

        It needs the setting probability=True. Near the boundary the most probable class can differ from that
        of `predict`, as in scikit-learn.
        """
        items = self._items(X)
        if self._calibration is None:
            raise InputError("predict_proba needs a classifier that was fitted with probability=True.")
        return self._calibration.predict_proba(self._fit, items)

    def _outcome(self) -> "Outcome":
        """The model with its training points as a scene, which is what front ends draw."""
        from svmviz.figure.outcome import Outcome
        from svmviz.live.training_scene import training_scene

        names = () if self.class_names is None else tuple(self.class_names.tolist())
        scene = replace(
            training_scene(self._fit, self._columns, names, self._target), threshold=self._threshold
        )
        return Outcome(scene, self._fit.proved(), np.arange(len(scene.points)))

    def _drawable_outcome(self) -> "Outcome":
        outcome = self._outcome()
        if outcome.model_type.has_targets and outcome.scene.settings.precomputed:
            raise InputError("A regression that was trained on a Gram matrix has no x to draw it over.")
        return replace(outcome, calibration=self._calibration)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        """IPython's hook: a notebook displays the picture and the numbers."""
        from svmviz.notebook.display import mime_bundle, png_of

        return mime_bundle(lambda: png_of(self._drawable_outcome()), self._outcome(), repr(self))

    def __repr__(self) -> str:
        fit, kernel, parts = self._fit, kernel_of(self._fit), [self.status]
        if isinstance(fit, Multiclass):
            parts.append(f"{fit.examples.class_count} classes ({fit.settings.multiclass})")
        parts += [fit.model_type.title] * (not fit.model_type.is_kernel_machine)
        parts += [kernel.rounded_text] if kernel else []
        for name in ("C", "nu"):
            if name in fit.model_type.parameters and getattr(fit.settings, name) is not None:
                parts.append(f"{name}={getattr(fit.settings, name):g}")
        if self._exists and has_margin(fit.settings) and solver_of(fit.settings).has_alpha:
            parts.append(f"{len(self.support):,} of {len(fit.examples):,} are support vectors")
        if self.primal is not None:
            parts.append(f"objective {self.primal:.6g}")
        return f"<Solution: {', '.join(parts)}>"
