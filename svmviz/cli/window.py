"""The command that opens the window. It stands apart so that the first paint waits for no file reader."""

from argparse import Namespace

from svmviz import display
from svmviz.cli.flags import given_choices, given_settings
from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError


def window(options: Namespace) -> int:
    overrides, choices = given_settings(options), given_choices(options)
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
