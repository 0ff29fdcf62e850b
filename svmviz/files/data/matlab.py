"""MATLAB files. SciPy trusts what a file declares and can crash, so each variable is checked first."""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from svmviz.errors import InputError
from svmviz.files.data.archives import library_errors_as_input_errors
from svmviz.files.data.limits import MAX_BYTES, MAX_ROWS, check_bytes, check_shape
from svmviz.files.data.source import Progress

_MATRIX, _COMPRESSED = 14, 15
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}
_TEXT_TYPES = {1, 2, 4, 16, 17, 18}
_CELL, _CHAR, _SPARSE, _COMPLEX = 1, 4, 5, 0x800
_MARKS_5 = (b"\0\1IM", b"\1\0MI", b"\0\2IM")
_ITEM_SIZES_4 = (8, 4, 4, 2, 2, 1)
_HEADER_4 = 20  # bytes


def _header_4(data: bytes, at: int) -> tuple[int, int, int] | None:
    """The rows, columns and end of the format 4 variable that starts here, if one does."""
    if at + _HEADER_4 > len(data):
        return None
    for order, first_code in (("<", 0), (">", 1000)):
        code, rows, columns, imaginary, letters = struct.unpack_from(order + "5I", data, at)
        precision, kind = divmod(code - first_code, 10)
        if 0 <= precision < len(_ITEM_SIZES_4) and kind <= 2 and imaginary <= 1 and 1 < letters <= 4096:
            size = rows * columns * _ITEM_SIZES_4[precision] * (1 + imaginary)
            return rows, columns, at + _HEADER_4 + letters + size
    return None


def is_matlab(data: bytes) -> bool:
    return data[124:128] in _MARKS_5 or _header_4(data, 0) is not None


def _variables_4(data: bytes, name: str, progress: Progress) -> Iterator[bytes]:
    """Split a format 4 file into one small MATLAB file for each variable."""
    at = 0
    while at < len(data):
        progress(at / len(data))
        header = _header_4(data, at)
        if header is None or header[2] > len(data):
            raise InputError(f"{name} is damaged or incomplete: a variable ends too soon.")
        rows, columns, end = header
        check_shape(name, max(rows, columns), min(rows, columns))
        yield data[at:end]
        at = end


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
        value = value.tocsc()
        value.check_format(full_check=True)
        if (np.diff(value.indptr) < 0).any():
            raise InputError("a sparse matrix is out of order")
        return value.toarray()
    if value.dtype == object:
        return np.array(["".join(cell.ravel()) for cell in value.ravel()], object).reshape(value.shape)
    return value


def _variables_5(data: bytes, name: str, progress: Progress) -> Iterator[bytes | None]:
    """Split a format 5 file likewise, with None for a variable that is not a real matrix or text."""
    if data.startswith(b"MATLAB 7.3"):
        raise InputError(f"{name} is a MATLAB 7.3 file, which does not open; save it again with save -v7.")
    order = "<" if data[126:128] == b"IM" else ">"
    total = 0
    for kind, content in _elements(memoryview(data)[128:], order, name):
        progress(min(total / len(data), 1.0))
        if kind == _COMPRESSED:
            with library_errors_as_input_errors(name):
                inflated = zlib.decompressobj().decompress(content, MAX_BYTES - total + 1)
            check_bytes(name, total + len(inflated), unpacked=True)
            kind, content = next(_elements(memoryview(inflated), order, name), (0, content))
            total += len(inflated) - len(content)
        total += len(content)
        if kind == _MATRIX and _is_plain(content, order, name):
            yield b"".join([data[:128], struct.pack(order + "II", _MATRIX, len(content)), content])
        else:
            yield None


def matlab_arrays(data: bytes, name: str, progress: Progress) -> tuple[dict[str, Any], list[str]]:
    from scipy.io import loadmat

    variables = _variables_5 if data[124:128] in _MARKS_5 else _variables_4
    arrays: dict[str, Any] = {}
    passed = cells = 0
    for alone in variables(data, name, progress):
        if alone is None:
            passed += 1
            continue
        with library_errors_as_input_errors(name), np.errstate(invalid="raise"):
            loaded = {key: value for key, value in loadmat(io.BytesIO(alone)).items() if key[:2] != "__"}
        cells += sum(max(math.prod(value.shape), *value.shape, 0) for value in loaded.values())
        check_bytes(name, 4 * cells, unpacked=True)  # sparse matrices are about to be filled in
        with library_errors_as_input_errors(name):
            arrays |= {key: _dense(value) for key, value in loaded.items()}
    return arrays, [f"Skipped variables that are not real matrices or text: {passed:,}."] if passed else []
