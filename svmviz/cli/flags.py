"""The settings and the choices for reading a file that the flags give, checked before any file is read."""

from argparse import Namespace
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, get_args

from svmviz.engine.data.items import Kind
from svmviz.engine.settings import Settings
from svmviz.engine.sigma import BOTH_GIVEN
from svmviz.engine.training.parameters import PARAMETERS, check_each, check_kernel_among, overridden
from svmviz.errors import InputError
from svmviz.files.choices import Choices

_FLAGS_OF_OTHER_FILES = ("truth", "test", "test-labels", "sheet", "decimal", "header", "encoding")


def given_flags(options: Namespace, names: Iterable[str]) -> dict[str, Any]:
    values = {name: getattr(options, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None and value is not False}


def given_settings(options: Namespace) -> dict[str, Any]:
    """The settings given as flags, validated early because reading the file may take long."""
    overrides = given_flags(options, PARAMETERS)
    if overrides.keys() >= {"gamma", "sigma"}:
        raise InputError(BOTH_GIVEN)
    likely_task = {"task": "regress"} if overrides.get("loss") == "epsilon" else {}
    check_each(overridden(Settings(), likely_task | overrides))
    if "kernel" in overrides:
        check_kernel_among(overrides["kernel"], get_args(Kind))
    return overrides


def given_choices(options: Namespace) -> Choices:
    choices = given_flags(options, (field.name for field in fields(Choices)))
    flags = [name.replace("_", "-") for name in choices if name not in PARAMETERS]
    if flags and options.file is None:
        raise InputError(f"--{flags[0]} needs a data file.")
    if options.test_labels and not options.test:
        raise InputError("--test-labels needs --test.")
    if options.test or options.truth or getattr(options, "new", None):
        flags = [flag for flag in flags if flag not in _FLAGS_OF_OTHER_FILES]
    if flags:
        from svmviz.files import scene_format  # a window with no file starts without it

        if scene_format.is_scene(options.file):
            raise InputError(f"--{flags[0]} is for data files, and {options.file.name} is a scene.")
    return Choices(**choices)
