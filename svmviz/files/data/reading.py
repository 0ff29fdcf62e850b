"""Which format a file has, judged by its content, and the reader for it."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from svmviz.draw.numerals import count
from svmviz.engine.data.items import Items
from svmviz.errors import InputError
from svmviz.files.choices import Ambiguous, Choices
from svmviz.files.data.archives import read_limited, unpacked, zip_members
from svmviz.files.data.arff import is_arff, read_arff
from svmviz.files.data.arrays import from_arrays, numpy_arrays
from svmviz.files.data.columns import distinct_names, text_column
from svmviz.files.data.delimited import read_delimited
from svmviz.files.data.images import read_image_folder
from svmviz.files.data.limits import check_bytes
from svmviz.files.data.matlab import is_matlab, matlab_arrays
from svmviz.files.data.source import Progress, Source, ignore_progress, part, with_plain_line_ends
from svmviz.files.data.sparse import is_sparse, read_sparse
from svmviz.files.data.tu import is_tu, read_tu
from svmviz.files.data.workbook import read_workbook
from svmviz.files.encoding import ENCODINGS, WrongEncoding, decode, guess_note

_SAVE_AS = "save the table as .csv or .xlsx"
_OTHER_FILES = (
    (rb"%PDF", f"a PDF document; {_SAVE_AS}"),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
        "a picture; pictures open as a folder with a subfolder for each class",
    ),
    (rb"\xd0\xcf\x11\xe0", f"an old (.xls) or password-protected Office file; {_SAVE_AS}"),
    (rb"\x80[\x02-\x05]", f"a Python pickle, which could run code and is never loaded; {_SAVE_AS}"),
    (rb"\x89HDF|# Created by Octave", "in a format that does not open; in MATLAB or Octave, use save -v7"),
    (rb"PAR1|SQLite format|RD[XA][23]\n", f"a Parquet, SQLite or R data file; {_SAVE_AS}"),
)
_OTHER_TEXTS = (
    (r'\s*(\{\s*["{}]|\[\s*[\[{"]|\[\s*\n)', f"JSON; {_SAVE_AS}"),
    (
        r"(?i)\s*<(\?xml|!doctype|html|svg|table)",
        "a web page or XML; if it was downloaded, fetch the raw file",
    ),
    (r"\{\\rtf", f"rich text; {_SAVE_AS}"),
    (r"version https://git-lfs", "a Git LFS pointer; fetch the file that it stands for"),
)


def _from_items(items: Items, labels: list[str], notes: list[str], name: str) -> Source:
    label = text_column("label", labels, "label")
    return Source(name, (label,), np.arange(1, len(items) + 1), tuple(notes), "item", items)


def _from_zip(data: bytes, name: str, progress: Progress, choices: Choices) -> Source:
    members = zip_members(data, name, part(progress, 0.0, 0.1))
    if "xl/workbook.xml" in {path.lower().replace("\\", "/") for path in members}:
        return read_workbook(members, name, part(progress, 0.1, 1.0), choices)
    if members and all(path.endswith(".npy") for path in members):
        return from_arrays(*numpy_arrays(members, name, choices.encoding), name, choices)
    raise InputError(f"{name} is an archive or a document, not .xlsx or .npz; unpack it, or {_SAVE_AS}.")


def _from_bytes(data: bytes, name: str, progress: Progress, choices: Choices) -> Source:
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _from_zip(data, name, progress, choices)
    if data.startswith(b"\x93NUMPY"):
        return from_arrays(*numpy_arrays({"X": data}, name, choices.encoding), name, choices)
    if is_matlab(data):
        return from_arrays(*matlab_arrays(data, name, progress), name, choices)
    for magic, what in _OTHER_FILES:
        if re.match(magic, data):
            raise InputError(f"{name} is {what}.")
    try:
        text, guess = decode(data, name, choices.encoding)
    except WrongEncoding as error:
        raise Ambiguous(error.cause, "encoding", list(ENCODINGS)) from None
    if guess and choices.like and (first := choices.like.dialect.encoding):
        with suppress(WrongEncoding):
            text, guess = decode(data, name, first).text, first
    source = read_text(text, name, progress, choices)
    dialect = source.dialect._replace(encoding=choices.encoding or guess)
    notes = [guess_note(name, guess)] if guess else []
    return replace(source, notes=(*notes, *source.notes), guessed_encoding=guess, dialect=dialect)


def _read_path(path: Path, progress: Progress, choices: Choices) -> Source:
    name = path.name or str(path)
    if is_tu(path):
        return _from_items(*read_tu(path, progress, choices.encoding), name)
    if os.path.isdir(path):
        return _from_items(*read_image_folder(path, progress), name)
    try:
        check_bytes(name, size := path.stat().st_size)
        if not path.is_file():
            raise InputError(f"{name} is not an ordinary file.")
        file = path.open("rb")
    except OSError as error:
        reason = (error.strerror or "it cannot be reached").lower()
        raise type(error)(f"Cannot open {path}: {reason}.") from error
    with file:
        data = read_limited(file, name, part(progress, 0.0, 0.02), size, unpacked=False)
    data = unpacked(data, name, part(progress, 0.02, 0.05))
    return _from_bytes(data, name, part(progress, 0.05, 1.0), choices)


def _with_labels(source: Source, path: Path, choices: Choices) -> Source:
    """Add the last column of another file as the label. One row too many is taken as its header."""
    parsing = Choices(decimal=choices.decimal, encoding=choices.encoding)
    found = _read_path(path, ignore_progress, parsing)
    if len(found) == len(source) + 1 and not found.columns[-1].named:
        found = _read_path(path, ignore_progress, replace(parsing, header="yes"))
    if len(found) != len(source):
        rows, labels = count(len(source), "row"), count(len(found), "label")
        raise InputError(f"{source.name} has {rows}, but {found.name} has {labels}.")
    others = [
        replace(column, role="feature") if column.role == "label" else column for column in source.columns
    ]
    name = distinct_names([*(column.name for column in others), "label"])[-1]
    label = replace(found.columns[-1], name=name, role="label", named=others[-1].named)
    return replace(
        source, columns=(*others, label), notes=(*source.notes, f"Read the labels from {found.name}.")
    )


def read(
    path: str | os.PathLike[str], progress: Progress | None = None, choices: Choices | None = None
) -> Source:
    """Parse a file or folder. `progress` gets the fraction done, and may raise to cancel."""
    choices = choices or Choices()
    source = _read_path(Path(path), progress or ignore_progress, choices)
    return source if choices.labels is None else _with_labels(source, Path(choices.labels), choices)


def read_rows(path: str | os.PathLike[str], choices: Choices | None = None) -> list[tuple[int, list[str]]]:
    """The number and the cells of every row as written, with no guess at a header. Short rows are padded."""
    source = read(path, None, replace(choices or Choices(), header="no", decimal="point", every_row=True))
    rows = zip(source.lines.tolist(), *(column.cells() for column in source.columns), strict=True)
    return [(line, cells) for line, *cells in rows]


def read_text(
    text: str, name: str, progress: Progress | None = None, choices: Choices | None = None
) -> Source:
    """Parse text, such as cells pasted from a spreadsheet. `name` stands for it in messages."""
    progress = progress or ignore_progress
    check_bytes(name, len(text))
    text = with_plain_line_ends(text, name)
    if not text or text.isspace():
        raise InputError(f"{name} is empty.")
    for start, what in _OTHER_TEXTS:
        if re.match(start, text[:1000]):
            raise InputError(f"{name} is {what}.")
    if is_arff(text):
        source = read_arff(text, name, progress)
    elif is_sparse(text):
        source = read_sparse(text, name, progress)
    else:
        source = read_delimited(text, name, progress, choices or Choices())
    progress(1.0)
    return source
