"""A kernel machine with its α and its certificate: the result of a solver, finished or not."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from svmviz.engine.data.arrays import Bools, Floats
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.results.functions import Polynomial
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.results.uniqueness import Undecided, Uniqueness
from svmviz.engine.settings import Settings


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit(Predictor):
    kernel: Kernel
    coefficients: Floats | None  # for each item, c of f = Σ c K(item, ·) + b; None with the L1 penalty
    b: float
    alpha: Floats  # for each example, ≥ 0; exactly 0 or exactly `upper` where it is at a bound
    upper: Floats  # for each example, C times its weight
    slack: Floats  # for each example, its loss: ξ for the hinge and the tube
    norm_squared: float  # ‖w‖²; may be negative where the kernel is not valid
    penalty_term: float  # ½‖w‖², or ½‖w‖₁
    loss_term: float  # C Σ weight · loss; 0 with a hard margin
    dual: float
    explicit: dict[str, float] | None = None  # weights on named features, where the solver holds those
    # With `not_separable`, each example's weight in the point that the convex hulls share.
    infeasibility_certificate: Floats | None = None
    multiplier: float | None = None  # what a ν-SVM finds: the ρ that f was divided by, or the tube's ε
    has_support: bool = True  # False where α, support vectors and the margin mean nothing
    warm_start: object = field(default=None, repr=False)  # the solver's state, for a later solve

    @cached_property
    def equivalent(self) -> Settings:
        """The settings, but in a ν-SVM those of the C-SVM or ε-SVR that has the same solution."""
        return self.model_type.equivalent(self.settings, self.multiplier)

    @property
    def feature_weights(self) -> Floats | None:
        function = self.preprocessed.function
        if self.kernel.feature_names and isinstance(function, Polynomial):
            return function.plane.w
        if self.w is None and self.coefficients is not None:
            return self.kernel.weights(self.examples.items, self.coefficients)
        return self.w

    @property
    def primal(self) -> float:
        return self.penalty_term + self.loss_term

    @property
    def gap(self) -> float:
        """The duality gap as a share of the objective."""
        size = max(abs(self.primal), abs(self.dual))
        return (self.primal - self.dual) / size if size else 0.0

    @property
    def margin(self) -> float | None:
        """1/‖w‖, on each side of the boundary; None where ‖w‖ does not exist."""
        if self.norm_squared < 0:
            return None
        return 1 / math.sqrt(self.norm_squared) if self.norm_squared else math.inf

    @cached_property
    def bound(self) -> Bools:
        return (self.alpha > 0) & (self.alpha >= self.upper) & self.has_support

    @cached_property
    def free(self) -> Bools:
        return (self.alpha > 0) & (self.alpha < self.upper) & self.has_support

    @cached_property
    def violators(self) -> Bools:
        """The examples that break the KKT conditions: slack while α < C, or α > 0 beyond the margin."""
        scores, targets, tol = self.examples.scores(self.decision), self.examples.targets, self.settings.tol
        shortfall = self.model_type.kkt_shortfall(
            scores, targets, self.alpha, self.coefficients, self.equivalent
        )
        broken = ((shortfall > tol) & (self.alpha < self.upper)) | ((shortfall < -tol) & (self.alpha > 0))
        return broken & (self.has_support and self.status not in ("optimal", "stationary"))

    @cached_property
    def uniqueness(self) -> Uniqueness | Undecided:
        if not self.has_support or self.status == "not_separable":
            return Undecided()
        has_signs = self.model_type.has_intercept and self.coefficients is not None
        signed = cast(Floats, self.coefficients) if has_signs else self.alpha
        return Uniqueness(self, self.kernel, self.equivalent, signed, self.b)
