"""From text to numbered lines."""

from collections.abc import Iterator

from svmviz.errors import InputError
from svmviz.files.data.limits import MAX_LINE, MAX_ROWS, check_shape
from svmviz.files.data.source import Progress

_STEP = 1 << 16


def with_plain_line_ends(text: str, name: str) -> str:
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        # Python's csv module doubles the carriage return on Windows unless it is told not to.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (count := text.count("\n")) > MAX_ROWS:
        check_shape(name, count - text.count("\n\n") - 1000, 1)  # titles and comments are not rows
    return text


def numbered_lines(text: str, name: str, progress: Progress) -> Iterator[tuple[int, str]]:
    start, number = 0, 1
    while start < len(text):
        progress(start / len(text))
        end = text.find("\n", start + _STEP)
        end = len(text) if end < 0 else end
        if end - start > MAX_LINE + _STEP:
            line = number + text.count("\n", start, end)
            raise InputError(f"Line {line} of {name} is longer than the limit of {MAX_LINE:,} characters.")
        lines = text[start:end].split("\n")
        yield from enumerate(lines, number)
        start, number = end + 1, number + len(lines)
