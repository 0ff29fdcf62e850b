"""Read a data file into arrays."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from svmviz.errors import InputError
from svmviz.files import data


def load(
    path: str | os.PathLike[str],
    label: str | int | None = None,
    features: Sequence[str | int] | None = None,
    *,
    sheet: str | int | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: Literal["yes", "no"] | None = None,
    encoding: str | None = None,
) -> data.Dataset:
    """Read a table with the reader that the window uses. A column is a name or a number from 1.

    What is left as None is worked out from the file, and the result's `notes` say how.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the name of a file, not {type(path).__name__}.")
    if not os.fspath(path):
        raise FileNotFoundError("The path is empty, so it names no file.")
    columns: Any = features
    if features is not None and not isinstance(features, str):
        columns = list(features) if isinstance(features, Iterable) else [features]
    choices = data.Choices(
        label=label, features=columns, sheet=sheet, decimal=decimal, header=header, encoding=encoding
    )
    try:
        return data.dataset(data.read(path, choices=choices), choices)
    except data.Ambiguous as question:
        raise InputError(question.message(f"{question.field}=")) from None
