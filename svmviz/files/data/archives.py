"""Unpacking within the size limit, whatever size the file declares."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from svmviz.errors import InputError
from svmviz.files.choices import short
from svmviz.files.data.limits import check_bytes
from svmviz.files.data.source import Progress

_STREAMS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}


@contextmanager
def library_errors_as_input_errors(name: str) -> Iterator[None]:
    """Libraries fail on damaged files in many ways. Report no progress inside: Cancel would be caught."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is not an Exception
        raise InputError(f"{name} is damaged or incomplete ({short(str(error))}).") from error


def read_limited(stream: Any, name: str, progress: Progress, expected: int, unpacked: bool = True) -> bytes:
    whole = io.BytesIO()
    while True:
        progress(whole.tell() / max(expected, 1))
        with library_errors_as_input_errors(name):
            block = stream.read(1 << 20)
        if not block:
            return whole.getvalue()
        whole.write(block)
        check_bytes(name, whole.tell(), unpacked)


def unpacked(data: bytes, name: str, progress: Progress) -> bytes:
    """The content of a gzip, bzip2 or xz file; any other data as it is."""
    for magic, opener in _STREAMS.items():
        if data.startswith(magic):
            with opener(io.BytesIO(data)) as stream:
                return read_limited(stream, name, progress, 5 * len(data))
    return data


def zip_members(data: bytes, name: str, progress: Progress) -> dict[str, bytes]:
    """A member that is larger than it declares fails its checksum, so the declared sizes can be trusted."""
    with library_errors_as_input_errors(name):
        archive = zipfile.ZipFile(io.BytesIO(data))
    entries = archive.infolist()
    check_bytes(name, sum(entry.file_size for entry in entries), unpacked=True)
    members = {}
    for done, entry in enumerate(entries):
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or entry.filename in members:
            raise InputError(f"{name} is a ZIP archive that no spreadsheet or NumPy wrote; unpack it first.")
        with library_errors_as_input_errors(name):
            stream = archive.open(entry)
        share = done / len(entries)
        members[entry.filename] = read_limited(stream, name, lambda _, share=share: progress(share), 1)  # type: ignore[misc]
    return members
