"""From keyword arguments to settings."""

from typing import Any

from svmviz.engine.kernels import precomputed
from svmviz.engine.problems.model_type import MODEL_TYPES, models_of
from svmviz.engine.settings import Settings
from svmviz.engine.training.overrides import overridden
from svmviz.engine.training.parameters import PARAMETERS, check
from svmviz.errors import InputError

NAMES = tuple(name for name, parameter in PARAMETERS.items() if parameter.is_public)


def refuse_unknown(function: str, keywords: dict[str, Any], known: list[str]) -> None:
    for name in keywords:
        if name not in known:
            raise InputError(f"{function} has no setting named {name!r}; it takes {', '.join(known)}.")


def checked(base: Settings, keywords: dict[str, Any]) -> Settings:
    settings = overridden(base, {name: value for name, value in keywords.items() if name in PARAMETERS})
    check(settings)
    return settings


def settings_for(function: str, task: str, keywords: dict[str, Any], without: str = "") -> Settings:
    model_type = MODEL_TYPES[task]
    applies = {"epsilon": "epsilon" in model_type.losses, "multiclass": model_type.has_classes}
    applies["class_weight"] = model_type.has_classes
    applies["C"] = "C" in model_type.parameters
    applies["nu"] = any("nu" in model.parameters for model in models_of(task))
    left_out = ("task", without, *(name for name, is_used in applies.items() if not is_used))
    known = [name for name in NAMES if name not in left_out]
    public = {name: value for name, value in keywords.items() if name != "max_iter"}  # the estimators' own
    refuse_unknown(function, public, [*known, "sample_weight", "warm_start"])
    if callable(keywords.get("kernel")):  # `inputs.training_items` computes its Gram matrix
        keywords = {**keywords, "kernel": precomputed.NAME}
    return checked(Settings(), {**keywords, "task": task})
