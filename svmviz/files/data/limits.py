"""How large a data file may be. Each limit is checked before the memory is taken."""

from svmviz.errors import InputError

MAX_BYTES = 200 * 2**20  # of a file, and of what it unpacks to
MAX_ROWS = 1_100_000
MAX_COLUMNS = 11_000
MAX_CELLS = 50_000_000
MAX_LINE = 2_000_000  # letters


def check_bytes(name: str, size: int, unpacked: bool = False) -> None:
    if size > MAX_BYTES:
        verb = "unpacks to more" if unpacked else "is larger"
        raise InputError(f"{name} {verb} than the limit of {MAX_BYTES >> 20} MB.")


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells (rows × columns)"),
    ):
        if count > limit:
            raise InputError(f"{name} has {count:,} {what} or more; the limit is {limit:,}.")
