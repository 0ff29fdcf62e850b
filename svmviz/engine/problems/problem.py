"""A training set with its settings and its kernel, and the dual problem that they give."""

import math

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.settings import Settings
from svmviz.errors import InputError

_MAX_EXAMPLES = 2_090_000  # a solve holds some dozens of numbers for each


def upper_bounds(examples: TrainingSet, settings: Settings) -> Floats:
    """The bound on each α: as a rule C times the weight. A weight of 0 gives 0 at C = ∞ too."""
    bound = model_type_of(settings).alpha_bound(settings)
    if math.isinf(bound):
        return np.where(examples.weights > 0, math.inf, 0.0)
    return examples.weights * bound


def build_dual(examples: TrainingSet, settings: Settings) -> Dual:
    """Examples of weight 0 get no variable."""
    model_type, limits = model_type_of(settings), upper_bounds(examples, settings)
    (present,), hard = limits.nonzero(), math.isinf(model_type.alpha_bound(settings))
    if not present.size:
        raise InputError("There is nothing to train on: no example has a weight above 0.")
    limit = limits[present]
    if not hard and limit.max() > 1e150:
        raise InputError("C times the weights is too large to compute with. For the hard margin, use C = ∞.")
    if len(present) > _MAX_EXAMPLES:
        raise InputError(f"There are {len(present):,} examples to train on; the limit is {_MAX_EXAMPLES:,}.")
    if (nu := settings.nu or model_type.default_nu) and nu * limit.sum() < 1e-100:
        raise InputError("ν times the weights is too small to compute with.")
    return model_type.build_dual(examples, settings, present, limit)


class Problem:
    """A training set, its settings and its kernel, with the dual problem that they give."""

    def __init__(
        self, examples: TrainingSet, settings: Settings, kernel: Kernel, dual: Dual | None = None
    ) -> None:
        self.examples, self.settings, self.kernel, self.tol = examples, settings, kernel, settings.tol
        self.dual = build_dual(examples, settings) if dual is None else dual
