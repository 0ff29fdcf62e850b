"""Which settings and tools apply to a model."""

from svmviz.engine.kernels.build import parameters
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.parameters import has_margin
from svmviz.errors import InputError


def settings_in_effect(settings: Settings) -> set[str]:
    """The names of the settings that have a control and an effect on this model."""
    names = set(model_type_of(settings).parameters)
    if model_type_of(settings).is_kernel_machine:
        names.update(solver_of(settings).parameters)
    if "kernel" in names:
        names.update(parameters(settings.kernel))
    if "gamma" in names:
        names.add("sigma")
    if settings.loss == "epsilon" and settings.nu is None:
        names.add("epsilon")
    return names


def is_plain_svm(settings: Settings) -> bool:
    """Whether the objective is ½‖w‖² + C Σ ξ, with no ν and no squared slack."""
    model_type = model_type_of(settings)
    return has_margin(settings) and settings.loss == model_type.losses[0] and not model_type.fixed_sums


def main_setting(settings: Settings) -> str:
    """C, or the setting that takes its place."""
    return next((name for name in ("C", "nu", "epochs") if name in model_type_of(settings).parameters), "C")


def has_c(settings: Settings) -> bool:
    return main_setting(settings) == "C"


def has_gamma(settings: Settings) -> bool:
    """Whether the kernel takes its γ from the settings."""
    return "gamma" in parameters(settings.kernel)


def require_c(settings: Settings) -> None:
    if not has_c(settings):
        other = "ν takes" if main_setting(settings) == "nu" else "the number of epochs takes"
        raise InputError(f"This model has no C to vary: {other} its place.")
