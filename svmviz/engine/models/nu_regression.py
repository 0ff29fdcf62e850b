"""ν-SVR: the solver finds the tube's ε, so that at most a share ν of the points lies outside it."""

from dataclasses import replace

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.models.regression import Regression
from svmviz.engine.problems.dual import Dual, filled
from svmviz.engine.problems.model_type import register_variant
from svmviz.engine.problems.sklearn_code import Estimator
from svmviz.engine.settings import Settings


@register_variant
class NuRegression(Regression):
    variant = "nu"
    fixed_sums = 2
    replaced_by_nu = "epsilon"
    parameters = ("kernel", "C", "nu", "solver")

    def applies(self, settings: Settings) -> bool:
        return settings.nu is not None

    def equivalent(self, settings: Settings, multiplier: float | None) -> Settings:
        return replace(settings, nu=None, epsilon=multiplier or 0.0)

    def build_dual(self, examples: TrainingSet, settings: Settings, present: Ints, upper: Floats) -> Dual:
        """The α of each edge of the tube sum to Cνn/2, where n is the total weight."""
        assert settings.nu is not None
        dual = super().build_dual(examples, replace(settings, epsilon=0.0), present, upper)
        total, none = settings.nu * float(upper.sum()) / 2, np.zeros(len(present))
        alpha, twice = filled(upper, total), np.tile(present, 2)
        return replace(
            dual,
            targets=np.tile(dual.targets, 2),
            lower=np.concatenate([none, -upper]),
            upper=np.concatenate([upper, none]),
            example=twice,
            item=twice,
            totals=(total, -total),
            group=np.repeat([0, 1], len(present)),
            start=np.concatenate([alpha, -alpha]),
        )

    def estimator(self, settings: Settings, kernel_arguments: str) -> Estimator:
        arguments = f"{kernel_arguments}, C=C, nu={settings.nu!r}, tol=1e-6"
        return Estimator("svm", "NuSVR", arguments, "model.predict({})", takes_kernel=True)
