"""Print to any console, whatever its encoding and whatever is in the names from a user's file."""

import codecs
import io
import os
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_PLAIN = {
    "α": "alpha",
    "ξ": "xi",
    "γ": "gamma",
    "σ": "sigma",
    "ε": "epsilon",
    "Σ": "sum ",
    "∞": "inf",
    "½": "1/2 ",
    "−": "-",
    "‖": "|",
    "²": "^2",
    "·": "*",
    "×": "x",
    "≥": ">=",
    "≤": "<=",
    "…": "...",
    "±": "+/-",
    **dict(zip("₀₁₂₃₄₅₆₇₈₉“”‘’", "0123456789\"\"''", strict=True)),
}


def _spell_out(error: UnicodeError) -> tuple[str | bytes, int]:
    if not isinstance(error, UnicodeEncodeError):  # a caller that captures the output also reads the stream
        return codecs.replace_errors(error)
    letters = error.object[error.start : error.end]
    return "".join(_PLAIN.get(letter, ascii(letter)[1:-1]) for letter in letters), error.end


def prepare() -> None:
    codecs.register_error("svmviz", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="svmviz")


def escape_controls(line: str) -> str:
    """Write control characters as escapes, so that the terminal does not act on them."""
    return "".join(
        letter if letter.isprintable() or unicodedata.category(letter) == "Zs" else ascii(letter)[1:-1]
        for letter in line
    )


def tell(sentence: str) -> None:
    """Notes, progress and errors go to standard error."""
    print(escape_controls(sentence), file=sys.stderr, flush=True)


@contextmanager
def progress(title: str) -> Iterator[Callable[[float], object]]:
    """Gives a function that takes the share done. On a terminal, work that lasts gets a progress bar."""
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {remaining} left; Ctrl+C cancels"
    with tqdm(
        desc=title, total=1, bar_format=layout, disable=None, delay=0.5, leave=False, miniters=0
    ) as bar:
        yield lambda share: bar.update(share - bar.n)


def drop_output() -> None:
    """Discard further output after a broken pipe, so that the flush at exit does not fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
