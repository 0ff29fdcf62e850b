"""The things that the command line does. Each returns the exit status."""

import sys
from argparse import Namespace
from dataclasses import fields
from typing import Any, get_args

from svmviz import display
from svmviz.cli import report, terminal
from svmviz.cli.offscreen import prepare_offscreen
from svmviz.cli.sheets import make_sheets
from svmviz.engine.items import Kind
from svmviz.engine.overrides import check_kernel_among, overridden
from svmviz.engine.predictor import Predictor
from svmviz.engine.registry import PARAMETERS, check_each
from svmviz.engine.settings import Settings
from svmviz.engine.slices import finish
from svmviz.engine.solve import train
from svmviz.errors import InputError
from svmviz.files import data, scene_format
from svmviz.scene import edits
from svmviz.scene.preprocessed import needs_scaling, preprocessing_notes
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split

NOT_SEPARABLE = 1


def _given(options: Namespace, shape: type) -> dict[str, Any]:
    values = {field.name: getattr(options, field.name, None) for field in fields(shape)}
    return {name: value for name, value in values.items() if value is not None and value is not False}


def _overrides(options: Namespace) -> dict[str, Any]:
    """The settings given as flags, validated early because reading the file may take long."""
    overrides = _given(options, Settings)
    likely_task = {"task": "regress"} if overrides.get("loss") == "epsilon" else {}
    check_each(overridden(Settings(), likely_task | overrides))
    if "kernel" in overrides:
        check_kernel_among(overrides["kernel"], get_args(Kind))
    return overrides


def _choices(options: Namespace) -> data.Choices:
    choices = _given(options, data.Choices)
    flags = [name for name in choices if name not in PARAMETERS]
    if flags and options.file is None:
        raise InputError(f"--{flags[0]} needs a data file.")
    if flags and scene_format.is_scene(options.file):
        raise InputError(f"--{flags[0]} is for data files, and {options.file.name} is a scene.")
    return data.Choices(**choices)


def _scene(options: Namespace) -> Scene:
    overrides, choices = _overrides(options), _choices(options)
    if scene_format.is_scene(options.file):
        scene, notes = scene_format.load(options.file), list[str]()
    else:
        source = data.read(options.file, choices=choices)
        scene, notes = data.to_scene(source, choices, overridden(Settings(), overrides))
    scene = edits.override(scene, overrides)
    for note in [*notes, *preprocessing_notes(scene)]:
        terminal.tell(note)
    if needs_scaling(scene):
        terminal.tell("One column's scale dwarfs another's; --scale standard gives each an equal say.")
    return scene


def _status(found: Predictor | None) -> int:
    if found and found.note:
        terminal.tell(found.note)
    return NOT_SEPARABLE if found and found.status == "not_separable" else 0


def _announce_compiling() -> None:
    from svmviz.engine import code_cache

    folder = code_cache.folder()
    if sys.stderr.isatty() and not (folder and any(folder.iterdir())):
        terminal.tell("Compiling the solver, which later runs will not need to do.")


def fit(options: Namespace) -> int:
    scene = _scene(options)
    examples = training_split(scene).examples
    _announce_compiling()
    found = finish(train(examples, scene.settings))
    if options.json:
        print(report.as_json(scene, found), flush=True)
    else:
        print("\n".join(map(terminal.escape_controls, report.lines(scene, found))), flush=True)
    return _status(found)


def render(options: Namespace) -> int:
    if not options.output.parent.is_dir():
        raise OSError(f"Could not write {options.output}: there is no folder {options.output.parent}.")
    scene = _scene(options)
    prepare_offscreen()

    from svmviz.ui import picture

    _announce_compiling()
    found = picture.render(scene, options.output, options.size, options.theme)
    if found is None:
        terminal.tell("There is no model for these points, so the picture shows them alone.")
    return _status(found)


def sheets(options: Namespace) -> int:
    make_sheets(options)
    return 0


def window(options: Namespace) -> int:
    overrides, choices = _overrides(options), _choices(options)
    if options.file and options.lesson:
        raise InputError("Give a file or --lesson, not both.")
    if options.file:
        options.file.stat()
    if options.lesson is not None:
        from svmviz.lessons.course import find_lesson

        finish(find_lesson(options.lesson))  # a mistake is told here, before any window opens
    if obstacle := display.obstacle(instead="`svmviz fit FILE`"):
        raise OSError(obstacle)

    from svmviz.ui import app

    status: int = app.run(options.file, choices, overrides, options.lesson)
    return status
