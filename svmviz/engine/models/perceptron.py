"""Rosenblatt's perceptron with any kernel. It visits the points in order, and learns from each mistake."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.problems.model_type import Baseline, register_baseline
from svmviz.engine.results.functions import Expansion, Plane
from svmviz.engine.results.predictor import Function, Predictor
from svmviz.engine.runtime.slices import SLICE, Sliced
from svmviz.engine.settings import Settings

MAX_PASSES = 1000  # as in scikit-learn
MAX_UPDATES = 20_000  # no pass starts after this many
_CACHED_VALUES = 10_000_000


@register_baseline
class Perceptron(Baseline):
    name = "perceptron"
    title = "Perceptron"
    summary = "The same kernel; it stops at the first boundary that makes no mistake, however close it passes"

    def settings_beside(self, svm: Settings, own: Settings) -> Settings:
        """It has no C, so a change of C does not train it again."""
        return replace(super().settings_beside(svm, own), C=Settings.C)

    def fit(self, examples: TrainingSet, settings: Settings, warm: Predictor | None) -> Sliced[Predictor]:
        """`warm` is not used, since the result depends on where the perceptron starts."""
        return _train(examples, settings, make_kernel(settings, examples.items))


def _train(examples: TrainingSet, settings: Settings, kernel: Kernel) -> Sliced[Predictor]:
    """Where y·f(x) ≤ 0, add weight·y·(K(x, ·) + 1) to f. It converges when a whole pass adds nothing."""
    present = examples.weights > 0
    items, signs = examples.items[present], examples.targets[present]
    steps = examples.weights[present] * signs

    @lru_cache(maxsize=_CACHED_VALUES // len(items) + 1)
    def gain(row: int) -> Floats:
        """What an update on this point adds to each y·f."""
        return steps[row] * signs * (kernel.matrix(items[row : row + 1], items)[0] + 1.0)

    per_slice = int(SLICE / (5000 + len(items) * kernel.effort_each(items))) + 1
    scores, mistakes = np.zeros((2, len(items)))
    passes = updates = 0
    while passes < MAX_PASSES and updates < MAX_UPDATES and scores.min() <= 0:
        passes, row = passes + 1, 0
        while row < len(items):
            row += int((scores[row:] <= 0).argmax())
            if not scores[row] <= 0:
                break
            scores += gain(row)
            mistakes[row] += 1
            row, updates = row + 1, updates + 1
            if updates % per_slice == 0:
                yield
    centres, coefficients = items[mistakes > 0], (mistakes * steps)[mistakes > 0]
    w, b = coefficients @ centres if kernel.is_linear else None, float(coefficients.sum())
    function: Function = Expansion(kernel, centres, coefficients, b) if w is None else Plane(w, 0 * w, b)
    decision = np.empty(len(examples))
    decision[present], decision[~present] = signs * scores, function(examples.items[~present])
    if scores.min() > 0:
        return Predictor(examples, settings, function, decision, iterations=updates, w=w)
    note = f"It did not converge in {passes:,} passes. It can only if the kernel separates the classes."
    return Predictor(
        examples, settings, function, decision, status="stopped", iterations=updates, note=note, w=w
    )
