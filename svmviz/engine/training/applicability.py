"""Which models the tools that assume a C-SVM apply to."""

from svmviz.engine.kernels.build import parameters
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import has_margin
from svmviz.errors import InputError


def is_plain_svm(settings: Settings) -> bool:
    """Whether the objective is ½‖w‖² + C Σ ξ, with no ν and no squared slack."""
    model_type = model_type_of(settings)
    return has_margin(settings) and settings.loss == model_type.losses[0] and not model_type.fixed_sums


def has_c(settings: Settings) -> bool:
    """False for a model in which ν takes the place of C."""
    return "C" in model_type_of(settings).parameters or "nu" not in model_type_of(settings).parameters


def has_gamma(settings: Settings) -> bool:
    """Whether the kernel takes its γ from the settings."""
    return "gamma" in parameters(settings.kernel)


def require_c(settings: Settings) -> None:
    if not has_c(settings):
        raise InputError("This model has no C to vary: ν takes its place.")
