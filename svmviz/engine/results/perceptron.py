"""A trained perceptron. It has no objective, margin or certificate."""

from dataclasses import dataclass

from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.results.functions import Expansion
from svmviz.engine.results.predictor import Predictor


@dataclass(frozen=True, eq=False, kw_only=True)
class PerceptronFit(Predictor):
    """`iterations` counts the updates. The status is `optimal` once a whole pass would make none."""

    kernel: Kernel
    b: float
    norm_squared: float  # ‖w‖²
    passes: int
    updates: Floats  # for each example, how often it was a mistake

    @property
    def feature_weights(self) -> Floats | None:
        function = self.preprocessed.function
        if isinstance(function, Expansion):
            return self.kernel.weights(function.centres, function.coefficients)
        return self.w
