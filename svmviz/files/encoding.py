"""From the bytes of a file to its text, and back."""

import re
from contextlib import suppress
from typing import NamedTuple

from svmviz.errors import InputError

# What a user is offered, and chardet chooses from.
ENCODINGS = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")))


class Decoded(NamedTuple):
    text: str
    guess: str  # the code page, if one had to be guessed


class WrongEncoding(InputError):
    """The bytes are not valid in the given or detected encoding, or none was detected."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}.")
        self.cause = cause


def encoding_title(encoding: str) -> str:
    return f"{ENCODINGS[encoding]} ({encoding})" if encoding in ENCODINGS else encoding


def guess_note(name: str, encoding: str) -> str:
    return f"{name} is not UTF-8, so its encoding was guessed: {encoding_title(encoding)}."


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise InputError(f"There is no encoding {encoding!r:.40}; use one like utf-8 or cp1252.") from None


def _not_text(data: bytes, name: str) -> InputError:
    control = re.search(rb"[\x00-\x08\x0e-\x1f]", data)
    if not control:
        return WrongEncoding(f"{name} does not look like text")
    line = data.count(b"\n", 0, control.start()) + 1
    return InputError(f"{name} is not text: line {line} holds the control byte 0x{control[0][0]:02X}.")


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    """The text in the given encoding, or else in the one that chardet detects."""
    import chardet

    used = (
        encoding
        or chardet.detect(
            data.removesuffix(b"\x1a"),  # the end-of-file mark of DOS is no part of the text
            max_bytes=len(data) + 1,  # the only accent may be in the last row
            include_encodings=[*_UNICODE, *ENCODINGS],
            compat_names=False,
        )["encoding"]
    )
    if used is None:
        raise _not_text(data, name)
    try:
        text = data.decode(used)
    except UnicodeError as error:
        place = f" at byte {error.start + 1:,}" if isinstance(error, UnicodeDecodeError) else ""
        raise WrongEncoding(f"{name} is not valid {used}{place}") from None
    return Decoded(text, "" if encoding or used in _UNICODE or data.isascii() else used)


def decode_unicode(data: bytes, name: str) -> str:
    """The text of a format that must be Unicode, such as JSON or TOML."""
    if b"\0" not in data:  # as it would be in UTF-16 and UTF-32
        with suppress(UnicodeError):  # the usual case needs no chardet, which is slow to load
            return data.decode("utf-8-sig")
    text, guess = decode(data, name)
    if guess:
        raise InputError(f"{name} is damaged or not in UTF-8; save it as UTF-8.")
    return text


def encode_csv(text: str) -> bytes:
    """A byte-order mark tells Excel of UTF-8, so plain ASCII needs none."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")
