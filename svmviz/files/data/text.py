"""From bytes to text, and from text to numbered lines."""

import codecs
import re
from collections.abc import Iterator

from svmviz.errors import InputError
from svmviz.files.data.limits import MAX_LINE, MAX_ROWS, check_shape
from svmviz.files.data.source import Progress

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEGACY = ["cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_STEP = 1 << 16


def _legacy_encoding(data: bytes) -> str:
    """Lone accented letters are taken as Western, since detectors go wrong on the few words of a table."""
    first = re.search(rb"[\x80-\xff]", data)
    start = data.rfind(b"\n", 0, first.start() if first else 0) + 1
    sample = b"\n".join(line for line in data[start : start + _STEP].splitlines()[:500] if not line.isascii())
    if not re.search(rb"[\x80-\xff]{4}|(?:[\x81-\x9f][\x40-\xfc]){3}", sample):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_LEGACY).best()
    return best.encoding if best else "cp1252"


def decode(data: bytes, name: str) -> tuple[str, list[str]]:
    """The text, and a note if its encoding had to be guessed."""
    head = data[:4096]
    encoding = next((encoding for bom, encoding in _BOMS if head.startswith(bom)), "utf-8")
    even, odd = head[::2].count(0), head[1::2].count(0)
    if encoding == "utf-8" and max(even, odd) > len(head) / 4:
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    if _CONTROL.search(head.decode(encoding, "replace")):
        raise InputError(f"{name} is not text, a workbook, a MATLAB file or a NumPy file.")
    try:
        return data.decode(encoding), []
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise InputError(f"{name} is damaged: byte {error.start:,} is not {encoding.upper()}.") from None
    data = data.removeprefix(codecs.BOM_UTF8)
    encoding = _legacy_encoding(data)
    return data.decode(encoding, "replace"), [f"The file is not UTF-8, so it was read as {encoding}."]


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
