"""Preparing Qt to draw with no display."""

import os
import sys

from svmviz import display
from svmviz.cli import terminal


def prepare_offscreen() -> None:
    """Call it before Qt is imported. Raises OSError, with advice, if a system library is missing."""
    if missing := display.missing_libraries("offscreen"):
        raise OSError(display.advice(missing))
    if display.lacks_font():
        terminal.tell(display.advice([display.FONT]))
    if sys.platform == "linux":  # elsewhere the usual platform always starts, and knows the fonts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        # That platform warns whenever a window's size limits change.
        os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
