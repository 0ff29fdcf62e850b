"""The table of settings, and how a caller's values are checked against it and put into `Settings`.

Each entry gives a field its check and its flag. Two are no field: `resolve_aliases` turns σ
into γ, and `class_weight` becomes weights of the examples.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any
from weakref import WeakValueDictionary

from svmviz.engine.data.class_weight import ClassWeights
from svmviz.engine.data.items import Kind
from svmviz.engine.kernels.build import check_kernel
from svmviz.engine.kernels.precomputed import Precomputed
from svmviz.engine.kernels.registry import ALIASES, SETTING_RANGES, kernel_type_of
from svmviz.engine.problems.model_type import BASELINES, MODEL_TYPES, model_type_of
from svmviz.engine.ranges import Boolean, Expression, Instance, Integer, Options, Range, Real
from svmviz.engine.settings import Settings
from svmviz.engine.sigma import BOTH_GIVEN, SIGMAS, gamma_of
from svmviz.engine.solvers.solver_type import LEAST_SQUARES, SOLVERS, SolverType, solver_of
from svmviz.errors import InputError

DEFAULTS = asdict(Settings())
LOSSES = {
    "hinge": "max(0, 1 − y·f): the support vector machine.",
    "squared_hinge": "max(0, 1 − y·f)²: the loss of scikit-learn's LinearSVC.",
    "logistic": "log(1 + exp(−y·f)): logistic regression.",
    "epsilon": "max(0, |f − y| − ε): support vector regression.",
    "square": "½(f − y)²: ridge with L2, lasso with L1.",
    "perceptron": "max(0, −y·f): the perceptron, which learns from each mistake in turn.",
}
PENALTIES = {
    "l2": "½‖w‖², which keeps the weights small.",
    "l1": "½‖w‖₁, which sets some weights to exactly 0.",
}
MULTICLASS = {
    "ovo": "One against one: a machine for each pair of classes. The class with the most votes wins.",
    "ovr": "One against the rest: a machine for each class. The class with the largest f wins.",
    "weston_watkins": "Weston-Watkins: an f for each class, all trained together. The largest f wins.",
}
MISSING = {
    "drop": "A row with a gap is left out.",
    "median": "A gap gets its column's median over the training rows, or its most frequent word.",
}
CATEGORIES = {
    "drop": "A column of words is left out.",
    "one-hot": "Each word of a column becomes a feature that is 0 or 1.",
}
SCALES = {
    "standard": "Each feature gets mean 0 and standard deviation 1 over the training rows.",
    "range": "Each feature runs from −1 to 1 over the training rows.",
}
SCHEDULES = ("decay", "sqrt", "constant")


@dataclass(frozen=True)
class Parameter:
    title: str
    explanation: str
    range: Range
    none_word: str = ""  # where None is a valid value, what the control calls it
    is_public: bool = True  # whether it is a keyword and a flag; a baseline's own setting is neither

    @property
    def words(self) -> tuple[str, ...]:
        """What may be typed in place of a number or an option."""
        words = self.range.words if isinstance(self.range, Real) else ()
        return (*words, self.none_word) if self.none_word else words

    def convert(self, value: Any) -> Any:
        is_none = self.none_word and isinstance(value, str) and value == self.none_word
        return None if is_none else self.range.convert(value)


PARAMETERS = {
    "task": Parameter("Task", "What to learn. By default the file decides.", Options(MODEL_TYPES)),
    "multiclass": Parameter(
        "Classes",
        "How three or more classes are told apart.",
        Options(MULTICLASS),
    ),
    "break_ties": Parameter(
        "Break tied votes",
        "Give a tied vote to the class whose machines are most confident, and not to the first class.",
        Boolean(),
    ),
    "kernel": Parameter(
        "Kernel",
        "How the similarity of two items is measured. “linear” gives a straight boundary; others bend.",
        Expression(),
    ),
    "gamma": Parameter(
        "γ",
        "Gamma: the larger it is, the shorter a point's reach. Type “scale” to set it from the data.",
        SETTING_RANGES["gamma"],
    ),
    "sigma": Parameter(
        "σ",
        "Sigma: the width of the Gaussian, in place of gamma. γ = 1/(2σ²).",
        SIGMAS,
    ),
    "degree": Parameter("Degree", "The power d of the poly kernel.", SETTING_RANGES["degree"]),
    "coef0": Parameter(
        "coef0",
        "The constant that poly and sigmoid add to γ⟨x, z⟩.",
        SETTING_RANGES["coef0"],
    ),
    "C": Parameter(
        "C",
        "The cost of slack, which is how far a point lies past its margin. "
        "A large C follows the data; a small C widens the margin; inf allows no slack.",
        Real(above=0, finite=False),
    ),
    "nu": Parameter(
        "ν",
        "Nu: at most this share of the points has slack, and at least this share are support vectors.",
        Real(above=0, at_most=1),
        none_word="none",
    ),
    "epsilon": Parameter("ε", "Epsilon: errors up to this size cost nothing.", Real(at_least=0)),
    "class_weight": Parameter(
        "Class weights",
        "A factor on C for each class: “balanced”, or a list such as cat=2,dog=0.5.",
        ClassWeights(),
    ),
    "solver": Parameter(
        "Solver",
        "The method that finds the optimum.",
        Options({name: solver.summary for name, solver in SOLVERS.items()}),
    ),
    "tol": Parameter("Tolerance", "The bound on the KKT violation and the relative gap.", Real(above=0)),
    "loss": Parameter("Loss", "What a point costs, given f at that point.", Options(LOSSES)),
    "penalty": Parameter("Penalty", "What the weights cost.", Options(PENALTIES)),
    "step_size": Parameter(
        "Step η",
        "The first step size. “auto” chooses it from the data.",
        Real(above=0),
        none_word="auto",
    ),
    "schedule": Parameter(
        "Schedule",
        "How the step size falls as the run goes on.",
        Options(
            dict(zip(SCHEDULES, ("Falls like 1/t.", "Falls like 1/√t.", "Stays as it is."), strict=True))
        ),
    ),
    "epochs": Parameter(
        "Epochs", "Passes over the data. “auto” chooses them.", Integer(1, 10**6), none_word="auto"
    ),
    "average": Parameter(
        "Average",
        "Make the perceptron's f the mean over all its visits to a point, and not the last f.",
        Boolean(),
    ),
    "random_state": Parameter(
        "Seed", "The same seed samples the points in the same order.", Integer(0, 2**32 - 1)
    ),
    "missing": Parameter("Gaps", "What becomes of a row with a gap.", Options(MISSING)),
    "categories": Parameter("Words", "What becomes of a column of words.", Options(CATEGORIES)),
    "scale": Parameter(
        "Scaling",
        "Scale each feature: “standard” to mean 0 and variance 1, “range” to run from −1 to 1.",
        Options(SCALES),
        none_word="none",
    ),
    "project": Parameter(
        "Projection", "Train on so many principal components; with no number, on two.", Integer(0, 10**6)
    ),
    "probability": Parameter(
        "Probabilities",
        "Also estimate each class's probability, by a sigmoid fitted to cross-validated values of f.",
        Boolean(),
    ),
    "neighbours": Parameter(
        "k",
        "How many of the nearest training points vote.",
        Integer(1, 1000),
        is_public=False,
    ),
    "max_iter": Parameter(
        "Steps",
        "The most steps that the solver may take.",
        Integer(0, 2**53),
        none_word="none",
        is_public=False,
    ),
    "precomputed": Parameter(
        "Gram matrix",
        "The kernel's values on the training points.",
        Instance(Precomputed),
        none_word="none",
        is_public=False,
    ),
}


def range_of(name: str, settings: Settings) -> Range:
    """The values that a setting may take. The model type decides which losses there are."""
    if name == "task" and settings.task in tuple(BASELINES):  # the settings of a ghost
        return Options(BASELINES)
    if name == "loss":
        return Options({loss: LOSSES.get(loss, "") for loss in model_type_of(settings).losses})
    return PARAMETERS[name].range


def saved_settings(settings: Settings) -> dict[str, Any]:
    """The settings for a scene file: the public ones, and any other that is not at its default."""
    fields = asdict(settings).items()
    return {name: value for name, value in fields if PARAMETERS[name].is_public or value != DEFAULTS[name]}


def is_least_squares(settings: Settings) -> bool:
    return solver_of(settings) is LEAST_SQUARES


def has_margin(settings: Settings) -> bool:
    """Whether this is the SVM's own problem, which has margins (or a tube) and slack whatever solves it."""
    model_type = model_type_of(settings)
    return model_type.is_kernel_machine and settings.loss in SolverType.losses and settings.penalty == "l2"


def _nu_conflict(settings: Settings) -> str:
    model_type = model_type_of(settings)
    if model_type.fixed_sums and math.isinf(settings.C):
        return "A model with ν has no hard margin, so C cannot be infinite."
    if settings.nu is None:
        return ""
    if "nu" not in model_type.parameters:
        return f"The task “{model_type.title}” has no ν."
    if settings.loss != model_type.losses[0]:
        return f"ν needs the {model_type.losses[0]} loss, not the {settings.loss} loss."
    return ""


def conflict(settings: Settings) -> str | None:
    """Why these settings, each valid alone, cannot be solved together."""
    if (reason := model_type_of(settings).conflict(settings)) or not model_type_of(
        settings
    ).is_kernel_machine:
        return reason or None
    solver, loss, penalty = solver_of(settings), settings.loss, settings.penalty
    if reason := _nu_conflict(settings) or solver.why_not(model_type_of(settings)):
        return reason
    if loss not in solver.losses or penalty not in solver.penalties:
        what = f"{penalty.upper()} penalty" if loss in solver.losses else f"{loss} loss"
        able = (
            other.name for other in SOLVERS.values() if loss in other.losses and penalty in other.penalties
        )
        return f"The {what} needs the {' or '.join(able)} solver: {solver.name} solves the SVM's own dual."
    if penalty == "l1" and (reason := kernel_type_of(settings).why_no_explicit_map(settings)):
        return f"The L1 penalty needs explicit weights, {reason}."
    if math.isinf(settings.C) and not solver.has_hard_margin:
        return f"{solver.name} needs a finite C: it weighs the loss against the penalty."
    return None


def check_each(settings: Settings) -> None:
    """Refuse, by name, a setting that is wrong by itself. Settings that only conflict pass."""
    for name, default in DEFAULTS.items():
        value = getattr(settings, name)
        is_default = value is default and (name != "loss" or settings.task is DEFAULTS["task"])
        if not is_default and (value is not None or not PARAMETERS[name].none_word):
            range_of(name, settings).check(name, value)


_PASSED: WeakValueDictionary[int, Settings] = WeakValueDictionary()  # by id, since True == 1 == 1.0


def check(settings: Settings) -> None:
    """Refuse settings that are wrong for any data, alone or together."""
    if id(settings) not in _PASSED:
        check_each(settings)
        if reason := conflict(settings):
            raise InputError(reason)
        _PASSED[id(settings)] = settings


def resolve_aliases(given: Mapping[str, Any]) -> dict[str, Any]:
    """The same values as `Settings` holds them: γ for σ, and a kernel's own name for its alias."""
    values = dict(given)
    if (sigma := values.pop("sigma", None)) is not None:
        gamma = values.get("gamma", Settings.gamma)
        if not isinstance(gamma, str) or gamma != Settings.gamma:
            raise InputError(BOTH_GIVEN)
        values["gamma"] = gamma_of(_converted("sigma", sigma))
    if isinstance(kernel := values.get("kernel"), str):
        values["kernel"] = ALIASES.get(kernel.strip(), kernel)
    return values


def overridden(settings: Settings, overrides: Mapping[str, Any]) -> Settings:
    """A new task brings its own loss and no ν, unless they are given with it."""
    given, present = resolve_aliases(overrides), vars(settings)
    class_weight_of(given)
    given.pop("class_weight", None)  # the examples hold it
    values = {name: _converted(name, value, present[name]) for name, value in given.items()}
    task = values.get("task", settings.task)
    if not isinstance(task, str) or task != settings.task:
        PARAMETERS["task"].range.check("task", task)
        values.setdefault("loss", MODEL_TYPES[task].losses[0])
        values.setdefault("nu", None)
    return Settings(**present | values)


def class_weight_of(given: Mapping[str, Any]) -> Any:
    """The checked setting `class_weight`: a mapping, "balanced" or None."""
    if (value := given.get("class_weight")) is not None:
        value = _converted("class_weight", value)
        PARAMETERS["class_weight"].range.check("class_weight", value)
    return value


def _converted(name: str, value: Any, present: Any = None) -> Any:
    """numpy's numbers become Python's, which print and save alike everywhere.

    A value like the `present` one becomes that very object, so that `check_each` knows a default at once.
    """
    if type(value) is type(present) and value == present:
        return present
    if name == "random_state" and value is None:  # scikit-learn's way to say that any seed will do
        return Settings.random_state
    try:
        return PARAMETERS[name].convert(value)
    except OverflowError:
        raise InputError(f"{name} is too large for floating point.") from None


def check_kernel_among(text: str, kinds: Iterable[Kind]) -> None:
    """Refuse a kernel that suits none of these kinds of item, with the reason of the first."""
    errors = []
    for kind in kinds:
        try:
            return check_kernel(text, kind)
        except InputError as error:
            errors.append(error)
    raise errors[0]
