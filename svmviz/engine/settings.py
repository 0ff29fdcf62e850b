"""Everything that chooses a model, as one flat value."""

from dataclasses import dataclass

from svmviz.engine.model_type import MODEL_TYPES, ModelType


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
    random_state: int = 0

    @property
    def model_type(self) -> ModelType:
        return MODEL_TYPES[self.task]
