"""The solvers on offer and the settings that make sense. It imports no numba, so controls can read it."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from svmviz.engine.model_type import MODEL_TYPES, ModelType
from svmviz.engine.settings import Settings
from svmviz.errors import InputError


@dataclass(frozen=True)
class Solver:
    module: str  # has start(examples, settings, kernel, warm, stepwise) -> Run
    summary: str
    parameters: tuple[str, ...] = ()
    needs_intercept: bool = False

    def can_solve(self, model_type: ModelType) -> bool:
        return model_type.has_intercept or not self.needs_intercept


SOLVERS = {
    "smo": Solver(
        "svmviz.engine.solvers.dual.smo",
        "Updates the most promising pair of α, and takes second-order steps when pairs stop paying.",
    ),
    "interior-point": Solver(
        "svmviz.engine.solvers.dual.interior_point", "Moves every α at once: a few Newton steps at any C."
    ),
    "platt": Solver(
        "svmviz.engine.solvers.dual.platt",
        "The textbook SMO of 1998. Slow at large C.",
        needs_intercept=True,
    ),
    "sgd": Solver(
        "svmviz.engine.solvers.primal.sgd",
        "Stochastic gradient descent on the primal, with a choice of loss and penalty.",
        ("step_size", "schedule", "epochs", "random_state"),
    ),
}

PENALTIES = ("l2", "l1")
SCHEDULES = ("decay", "sqrt", "constant")
EXPLICIT_KERNELS = ("linear", "poly")
MAX_DEGREE = 30


def is_least_squares(settings: Settings) -> bool:
    """Ridge and lasso have exact methods of their own, which stand in for the dual solvers."""
    return settings.model_type.has_targets and settings.loss == "square" and settings.solver != "sgd"


def has_margin(settings: Settings) -> bool:
    """Whether this is the SVM's own problem, which has margins (or a tube) and slack whatever solves it."""
    model_type = settings.model_type
    return model_type.is_kernel_machine and settings.loss == model_type.losses[0] and settings.penalty == "l2"


def module_for(settings: Settings) -> str:
    return (
        "svmviz.engine.solvers.primal.least_squares"
        if is_least_squares(settings)
        else SOLVERS[settings.solver].module
    )


def conflict(settings: Settings) -> str | None:
    """Why these choices, each valid alone, make no sense together."""
    if not settings.model_type.is_kernel_machine:
        return None
    dual = settings.solver != "sgd" and not is_least_squares(settings)
    if not SOLVERS[settings.solver].can_solve(settings.model_type):
        return (
            f"The {settings.solver} solver moves α in pairs, and ranking has no constraint that pairs them."
        )
    if dual and settings.loss != settings.model_type.losses[0]:
        return f"The {settings.loss} loss needs the sgd solver: {settings.solver} solves the SVM's own dual."
    if dual and settings.penalty != "l2":
        return f"The L1 penalty needs the sgd solver: {settings.solver} solves the SVM's own dual."
    if settings.penalty == "l1" and settings.kernel.strip() not in EXPLICIT_KERNELS:
        return "The L1 penalty needs explicit weights, so the kernel must be linear or poly."
    if settings.penalty == "l1" and settings.kernel.strip() == "poly" and settings.coef0 < 0:
        return "The L1 penalty needs explicit weights, and poly has none when coef0 is negative."
    if math.isinf(settings.C) and not dual:
        which = "sgd" if settings.solver == "sgd" else "The square loss"
        return f"{which} needs a finite C: it weighs the loss against the penalty."
    return None


def _number(name: str, value: object, positive: bool = True, finite: bool = True) -> None:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"{name} must be a number, not {value!r}.")
    if math.isnan(value):
        raise InputError(f"{name} must be a number, not NaN.")
    if positive and float(value) <= 0:
        raise InputError(f"{name} must be greater than 0, not {float(value):g}.")
    if finite and math.isinf(value):
        raise InputError(f"{name} must be finite, not infinity.")


def _whole(name: str, value: object, lowest: int, highest: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise InputError(f"{name} must be a whole number from {lowest} to {highest:,}, not {value!r}.")


def _one_of(name: str, value: object, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def check_each(settings: Settings) -> None:
    """Refuse, by name, a setting that is wrong by itself, and let pass those that only conflict."""
    _one_of("task", settings.task, tuple(MODEL_TYPES))
    _one_of("solver", settings.solver, tuple(SOLVERS))
    _one_of("loss", settings.loss, settings.model_type.losses)
    _one_of("penalty", settings.penalty, PENALTIES)
    _one_of("schedule", settings.schedule, SCHEDULES)
    if not isinstance(settings.kernel, str):
        raise InputError(f"kernel must be a name or an expression, not {settings.kernel!r}.")
    _number("C", settings.C, finite=False)
    if not isinstance(settings.gamma, str):
        _number("gamma", settings.gamma)
    elif settings.gamma not in ("scale", "auto"):
        raise InputError(f"gamma must be a number, 'scale' or 'auto', not {settings.gamma!r}.")
    _whole("degree", settings.degree, 1, MAX_DEGREE)
    _number("coef0", settings.coef0, positive=False)
    _number("tol", settings.tol)
    _number("epsilon", settings.epsilon, positive=False)
    if settings.epsilon < 0:
        raise InputError(f"epsilon must be 0 or more, not {settings.epsilon:g}.")
    if settings.step_size is not None:
        _number("step_size", settings.step_size)
    if settings.epochs is not None:
        _whole("epochs", settings.epochs, 1, 1_000_000)
    _whole("random_state", settings.random_state, 0, 2**32 - 1)


def check(settings: Settings) -> None:
    """Refuse settings that no data could make right, alone or together."""
    check_each(settings)
    if reason := conflict(settings):
        raise InputError(reason)
