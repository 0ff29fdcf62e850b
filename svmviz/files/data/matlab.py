"""MATLAB files. SciPy trusts what a file declares and can crash, so each variable is checked first."""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from svmviz.errors import InputError
from svmviz.files.data.limits import MAX_BYTES, MAX_ROWS, check_bytes, check_shape
from svmviz.files.data.packed import damage_named
from svmviz.files.data.source import Progress

_MATRIX, _COMPRESSED = 14, 15
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}
_TEXT_TYPES = {1, 2, 4, 16, 17, 18}
_CELL, _CHAR, _SPARSE, _COMPLEX = 1, 4, 5, 0x800


def _elements(data: memoryview, order: str, name: str) -> Iterator[tuple[int, memoryview]]:
    at = 0
    while at + 8 <= len(data):
        kind, size = struct.unpack_from(order + "II", data, at)
        if kind >> 16:  # up to four bytes are kept in the tag itself
            kind, size, start, end = kind & 0xFFFF, kind >> 16, at + 4, at + 8
        else:
            start, end = at + 8, at + 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if start + size > min(end, len(data)):
            raise InputError(f"{name} is damaged or incomplete: a variable ends too soon.")
        yield kind, data[start : start + size]
        at = end


def _is_plain(matrix: memoryview, order: str, name: str, nested: bool = False) -> bool:
    """Whether it is a real matrix, text, or cell array of texts, with just the parts that it should have."""
    parts = _elements(matrix, order, name)
    nothing = (0, matrix[:0])
    (_, flags), (_, sizes), (name_type, _) = (next(parts, nothing) for _ in range(3))
    if len(flags) != 8 or len(sizes) != 8 or name_type not in _TEXT_TYPES:
        return False
    bits, shape = struct.unpack_from(order + "I", flags)[0], struct.unpack(order + "II", sizes)
    kind = bits & 0xFF
    if bits & _COMPLEX or (nested and kind != _CHAR) or not (kind == _CELL or _CHAR <= kind <= 15):
        return False
    check_shape(name, max(shape), min(shape))
    expected = math.prod(shape) if kind == _CELL else 3 if kind == _SPARSE else 1
    count = 0
    for count, (part_type, content) in enumerate(parts, 1):
        if kind == _CELL:
            is_right = part_type == _MATRIX and _is_plain(content, order, name, nested=True)
        elif kind == _CHAR:
            is_right = part_type in _TEXT_TYPES and len(content) >= math.prod(shape)
        else:
            is_right = part_type in _NUMBER_TYPES
        if not is_right or count > min(expected, MAX_ROWS):
            return False
    return count == expected


def _dense(value: Any) -> Any:
    if hasattr(value, "toarray"):
        value.check_format(full_check=True)
        if (np.diff(value.indptr) < 0).any():
            raise InputError("a sparse matrix is out of order")
        return value.toarray()
    if value.dtype == object:
        return np.array(["".join(cell.ravel()) for cell in value.ravel()], object).reshape(value.shape)
    return value


def matlab_arrays(data: bytes, name: str, progress: Progress) -> tuple[dict[str, Any], list[str]]:
    from scipy.io import loadmat

    if data.startswith(b"MATLAB 7.3"):
        raise InputError(f"{name} is a MATLAB 7.3 file, which does not open; save it again with save -v7.")
    order = "<" if data[126:128] == b"IM" else ">"
    arrays: dict[str, Any] = {}
    total = passed = cells = 0
    for kind, content in _elements(memoryview(data)[128:], order, name):
        progress(min(total / len(data), 1.0))
        if kind == _COMPRESSED:
            with damage_named(name):
                inflated = zlib.decompressobj().decompress(content, MAX_BYTES - total + 1)
            check_bytes(name, total + len(inflated), unpacked=True)
            kind, content = next(_elements(memoryview(inflated), order, name), (0, content))
            total += len(inflated) - len(content)
        total += len(content)
        if kind != _MATRIX or not _is_plain(content, order, name):
            passed += 1
            continue
        alone = b"".join([data[:128], struct.pack(order + "II", _MATRIX, len(content)), content])
        with damage_named(name):
            loaded = {key: value for key, value in loadmat(io.BytesIO(alone)).items() if key[:2] != "__"}
        cells += sum(math.prod(value.shape) for value in loaded.values())
        check_bytes(name, 4 * cells, unpacked=True)  # sparse matrices are about to be filled in
        with damage_named(name):
            arrays |= {key: _dense(value) for key, value in loaded.items()}
    return arrays, [f"Skipped variables that are not real matrices or text: {passed:,}."] if passed else []
