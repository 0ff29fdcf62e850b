"""Bad input, and how it is told apart from a bug in svmviz."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """The user's data, file or settings cannot be used. The message names the cause."""


# Any other exception is a bug in svmviz.
EXPECTED = (InputError, OSError, MemoryError)


def sentence(error: Exception) -> str:
    """What to tell the user of any exception. A bug is called one, and its traceback is logged."""
    if isinstance(error, MemoryError):
        return "There is not enough memory for this input."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, EXPECTED):
        return str(error)
    logging.getLogger("svmviz").error("A computation failed.", exc_info=error)
    cause = f"{type(error).__name__}: {str(error)[:200]}"
    return f"This is a bug in svmviz, not a mistake of yours ({cause}). Your points are unchanged."


@contextmanager
def needing_extra(user: str) -> Iterator[None]:
    """Goes round the imports of scikit-learn, matplotlib or anywidget, to say how to get a missing one."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = 'Install the extra "notebook": pip install "svmviz[notebook]"'
        raise ModuleNotFoundError(f"{user} needs {error.name}. {advice}", name=error.name) from None
