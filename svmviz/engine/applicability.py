"""Which models the tools that assume a C-SVM apply to."""

from svmviz.engine.registry import has_margin
from svmviz.engine.settings import Settings
from svmviz.errors import InputError


def is_plain_svm(settings: Settings) -> bool:
    """Whether the objective is ½‖w‖² + C Σ ξ, with no ν and no squared slack."""
    model_type = settings.model_type
    return has_margin(settings) and settings.loss == model_type.losses[0] and not model_type.fixed_sums


def require_c(settings: Settings) -> None:
    """Refuse to vary C in a model in which ν takes its place."""
    if "nu" in settings.model_type.parameters and "C" not in settings.model_type.parameters:
        raise InputError("This model has no C to vary: ν takes its place.")
