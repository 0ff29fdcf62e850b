"""ν-SVC (Schölkopf, Smola, Williamson and Bartlett, 2000): ν takes the place of C."""

import math
from dataclasses import replace

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.models.classification import Classification
from svmviz.engine.problems.dual import Dual, filled
from svmviz.engine.problems.model_type import register_variant
from svmviz.engine.problems.sklearn_code import Estimator
from svmviz.engine.settings import Settings
from svmviz.errors import InputError


@register_variant
class NuClassification(Classification):
    variant = "nu"
    fixed_sums = 2
    replaced_by_nu = "C"
    parameters = ("kernel", "nu", "solver")
    not_separable_note = (
        "This ν is too small to give a margin: the reduced convex hulls of the classes meet, "
        "to within rounding, so w = 0."
    )
    not_separable_remedy = "Raise ν."

    def applies(self, settings: Settings) -> bool:
        return settings.nu is not None

    def alpha_bound(self, settings: Settings) -> float:
        return 1.0

    def equivalent(self, settings: Settings, multiplier: float | None) -> Settings:
        return replace(settings, nu=None, C=1 / (multiplier or 1.0))

    def build_dual(self, examples: TrainingSet, settings: Settings, present: Ints, upper: Floats) -> Dual:
        """The α of each class sum to νn/2, where n is the total weight. Class +1 comes first."""
        assert settings.nu is not None
        order = np.argsort(-examples.targets[present], kind="stable")
        dual = super().build_dual(examples, settings, present[order], upper[order])
        positive, negative = dual.upper[dual.targets > 0], -dual.lower[dual.targets < 0]
        smaller, whole = float(min(positive.sum(), negative.sum())), float(upper.sum())
        if settings.nu * whole / 2 > smaller * (1 + 1e-12):
            raise InputError(_infeasible(settings.nu, 2 * smaller / whole))
        total = min(settings.nu * whole / 2, smaller)
        return replace(
            dual,
            targets=np.zeros(len(dual)),
            hard=False,
            totals=(total, -total),
            group=(dual.targets < 0).astype(np.int64),
            start=np.concatenate([filled(positive, total), -filled(negative, total)]),
            normalised=True,
        )

    def estimator(self, settings: Settings, kernel_arguments: str) -> Estimator:
        return Estimator(
            "svm", "NuSVC", f"{kernel_arguments}, nu={settings.nu!r}, tol=1e-9", takes_kernel=True
        )


def _infeasible(nu: float, largest: float) -> str:
    """The largest ν is rounded down, so that the number in the sentence is feasible."""
    digits = 10.0 ** (3 - math.floor(math.log10(largest)))
    shown = math.floor(largest * digits + 1e-9) / digits
    return (
        f"ν = {nu:g} is infeasible: the largest feasible ν is {shown:g}, "
        "which is twice the smaller class's share of the points."
    )
