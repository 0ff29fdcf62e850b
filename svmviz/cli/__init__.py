"""The command line."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from svmviz import errors
from svmviz.cli import terminal

BAD_INPUT, INTERRUPTED, BROKEN_PIPE, BUG = 2, 130, 141, 70


def main(arguments: Sequence[str] | None = None) -> int:
    # The solvers' matrices are small, and BLAS threads would only fight the window for the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    terminal.prepare()
    try:
        return _run(sys.argv[1:] if arguments is None else arguments)
    except BrokenPipeError:
        terminal.drop_output()
        return BROKEN_PIPE
    except KeyboardInterrupt:
        terminal.tell("Interrupted.")
        return INTERRUPTED
    except errors.EXPECTED as error:
        terminal.tell(errors.sentence(error))
        return BAD_INPUT
    except Exception:
        # Python's own status would be 1, which here means that the points are not separable.
        sys.excepthook(*sys.exc_info())
        return BUG


def _run(arguments: Sequence[str]) -> int:
    from svmviz.cli.arguments import parse

    try:
        options = parse(arguments)
    except SystemExit:  # after the help or the version
        return 0

    if "run" in options:
        run = options.run
    else:
        module = import_module("svmviz.cli.window" if options.command == "window" else "svmviz.cli.commands")
        run = getattr(module, options.command)
    status: int = run(options)
    return status
