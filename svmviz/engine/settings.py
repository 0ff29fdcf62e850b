"""Everything that chooses a model, as one flat value. `PARAMETERS` describes each field."""

from dataclasses import dataclass
from typing import Any

from svmviz.engine.sigma import sigma_of


@dataclass(frozen=True)
class Settings:
    task: str = "classify"  # the name of a model type
    kernel: str = "rbf"  # a name or an expression
    C: float = 1.0  # infinity is the hard margin
    gamma: float | str = "scale"  # with degree and coef0, the default for each kernel in an expression
    degree: int = 3
    coef0: float = 0.0
    solver: str = "smo"
    tol: float = 1e-6
    loss: str = "hinge"
    penalty: str = "l2"
    epsilon: float = 0.1  # half the width of the regression tube
    step_size: float | None = None  # None lets sgd choose from the data, as for epochs
    schedule: str = "decay"
    epochs: int | None = None
    average: bool = False  # whether the perceptron's f is the mean over all its visits
    random_state: int = 0
    multiclass: str = "ovo"  # how three or more classes are told apart
    break_ties: bool = False  # whether a tied vote goes to the most confident class, and not to the first
    missing: str = "drop"  # this and the next three are the steps of engine/preprocessing/
    categories: str = "drop"
    scale: str | None = None
    project: int = 0  # the number of principal components; 0 is no projection
    probability: bool = False  # whether the model is calibrated; training itself does not depend on it
    neighbours: int = 5
    nu: float | None = None  # a number asks for ν-SVC or ν-SVR
    max_iter: int | None = None  # of the estimators: stop after so many of the textbook's steps
    precomputed: Any = None  # a `kernels.Precomputed`, in place of `kernel`; the items are then its own

    def __post_init__(self) -> None:
        """`project=True` is two components, though True == 1."""
        if isinstance(self.project, bool):
            object.__setattr__(self, "project", 2 * self.project)

    @property
    def sigma(self) -> float | None:
        """The σ that is the same as γ; None while γ is set from the data."""
        return None if isinstance(self.gamma, str) else sigma_of(self.gamma)

    @property
    def is_joint(self) -> bool:
        """Whether three or more classes are trained together, and not split among two-class machines."""
        return self.multiclass == "weston_watkins"

    @property
    def fills_gaps(self) -> bool:
        return self.missing == "median"


DEFAULT_SETTINGS = Settings()
