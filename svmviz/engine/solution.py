"""The result that the public functions return."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.engine import validation
from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.columns import Names
from svmviz.engine.fit import Fit
from svmviz.errors import InputError


class Solution:
    """A model with its certificate, as `fit`, `c_path`, `regress` and `rank` return it.

    When `status` is "not_separable" there is no model: `w`, `b`, `margin`, `primal` and `dual` are None,
    `alpha` and `slack` are NaN, `support` is empty, and predicting raises InputError.
    """

    __module__ = "svmviz"

    def __init__(
        self, fit: Fit, classes: Any = (-1, 1), columns: Names = (), class_names: Names = ()
    ) -> None:
        self._fit = fit
        self._columns, self._class_names = columns, class_names
        self._classes = np.array(classes) if fit.model_type.has_classes else None
        self._exists = fit.status != "not_separable"

    def _number(self, value: float | None) -> float | None:
        return float(value) if self._exists and value is not None else None

    def _each(self, values: Floats) -> Floats:
        return np.array(values) if self._exists else np.full(len(self._fit.examples), np.nan)

    @property
    def status(self) -> str:
        """One of "optimal", "not_separable", "stationary" and "stopped"."""
        return self._fit.status

    @property
    def note(self) -> str:
        """Why the status is not "optimal", and what would help."""
        return self._fit.note

    @cached_property
    def alpha(self) -> Floats:
        """The dual variable α ≥ 0 of each point, or of each pair in ranking."""
        return self._each(self._fit.alpha)

    @cached_property
    def slack(self) -> Floats:
        """The loss of each point or pair: ξ for the hinge and the ε-tube."""
        return self._each(self._fit.slack)

    @cached_property
    def support(self) -> Ints:
        """The indices with α > 0, ascending."""
        return np.flatnonzero(self._each(self._fit.alpha) > 0)

    @cached_property
    def on_margin(self) -> Ints:
        """The indices with y·f = 1, ascending, whatever their α. In regression, those on the tube's edge."""
        return self._fit.uniqueness.on_margin.copy()

    @property
    def unique(self) -> bool | None:
        """False where other α are equally optimal, True where none are, None where that was not decided."""
        return self._fit.uniqueness.alpha_is_unique

    @cached_property
    def w(self) -> Floats | None:
        """The weights of f(x) = w·x + b. None unless the kernel is linear."""
        return np.array(self._fit.w) if self._exists and self._fit.w is not None else None

    @property
    def b(self) -> float | None:
        """The intercept."""
        return self._number(self._fit.b)

    @property
    def margin(self) -> float | None:
        """1/‖w‖, on each side of the boundary. None where an invalid kernel leaves ‖w‖ undefined."""
        return self._number(self._fit.margin)

    @property
    def primal(self) -> float | None:
        """The objective of this model."""
        return self._number(self._fit.primal)

    @property
    def dual(self) -> float | None:
        """A value that no model's objective is below, if the kernel is valid."""
        return self._number(self._fit.dual)

    @property
    def iterations(self) -> int:
        """The solver's steps."""
        return int(self._fit.iterations)

    @property
    def classes(self) -> NDArray[Any] | None:
        """The two labels, −1's first. None in regression and ranking."""
        return None if self._classes is None else self._classes.copy()

    @property
    def class_names(self) -> NDArray[np.str_] | None:
        """`classes` as text or, in the solution of a window, the names that the window shows for them."""
        return None if self._classes is None else np.array(self._class_names or self._classes).astype(str)

    def decision_function(self, X: Any) -> Floats:
        """f at each item of X. The columns of a data frame are matched by name with those trained on."""
        if not self._exists:
            raise InputError("There is no model, as the data are not separable: use a finite C.")
        items = validation.items_like(self._fit.examples.items, X, "X", "the training data", self._columns)
        return self._fit.function(items) if len(items) else np.empty(0)

    def predict(self, X: Any, *, names: bool = False) -> NDArray[Any]:
        """The label of each item: the later class where f > 0. In regression and ranking, f itself.

        The labels are those of `classes` or, with `names`, of `class_names`.
        """
        decision = self.decision_function(X)
        labels = self.class_names if names else self._classes
        return decision if labels is None else labels[(decision > 0).astype(np.intp)]

    def __repr__(self) -> str:
        fit = self._fit
        parts = [self.status, fit.kernel.text, f"C={fit.settings.C:g}"]
        if self._exists and fit.has_support:
            parts.append(f"{len(self.support):,} of {len(fit.examples):,} are support vectors")
        if self._exists:
            parts.append(f"objective {fit.primal:.6g}")
        return f"<Solution: {', '.join(parts)}>"
