"""From keyword arguments to settings."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from svmviz.engine.kernels import precomputed
from svmviz.engine.problems.model_type import MODEL_TYPES, models_of
from svmviz.engine.settings import DEFAULT_SETTINGS, Settings
from svmviz.engine.training.overrides import overridden
from svmviz.engine.training.parameters import PARAMETERS, check
from svmviz.errors import InputError

NAMES = tuple(name for name, parameter in PARAMETERS.items() if parameter.is_public)


def refuse_unknown(function: str, keywords: Iterable[str], known: list[str]) -> None:
    for name in keywords:
        if name not in known:
            raise InputError(f"{function} has no setting named {name!r}; it takes {', '.join(known)}.")


def checked(base: Settings, keywords: dict[str, Any]) -> Settings:
    settings = overridden(base, {name: value for name, value in keywords.items() if name in PARAMETERS})
    check(settings)
    return settings


@cache
def _keywords_of(task: str, without: str) -> list[str]:
    """Those that the function for this task takes."""
    model_type = MODEL_TYPES[task]
    applies = {"epsilon": "epsilon" in model_type.losses, "C": "C" in model_type.parameters}
    applies |= dict.fromkeys(("multiclass", "break_ties", "class_weight"), model_type.has_classes)
    applies["nu"] = any("nu" in model.parameters for model in models_of(task))
    left_out = ("task", without, *(name for name, is_used in applies.items() if not is_used))
    return [*(name for name in NAMES if name not in left_out), "sample_weight", "warm_start"]


def settings_for(function: str, task: str, keywords: dict[str, Any], without: str = "") -> Settings:
    """`function` is the caller's name, for messages."""
    given = [name for name in keywords if name != "max_iter"]  # the estimators' own
    refuse_unknown(function, given, _keywords_of(task, without))
    if callable(keywords.get("kernel")):  # `inputs.training_items` computes its Gram matrix
        keywords = {**keywords, "kernel": precomputed.NAME}
    return checked(DEFAULT_SETTINGS, {**keywords, "task": task})
