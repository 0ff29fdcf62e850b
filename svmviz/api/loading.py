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
    missing: Literal["drop", "median"] = "drop",
    categories: Literal["drop", "one-hot"] = "drop",
    labels: str | os.PathLike[str] | None = None,
) -> data.Dataset:
    """Read a data file into a `Dataset`, whose `notes` tell all that was guessed or skipped.

    Parameters
    ----------
    path : str or path-like
    label, features : optional
        The column to predict and the columns to learn from, by name or by number from 1.
    sheet, decimal, header, encoding : optional
        The workbook's sheet, the decimal mark ("point" or "comma"), whether there is a header row ("yes" or
        "no"), and the text encoding. Whatever is None is inferred from the file.
    missing : "drop" or "median"
        Whether a row with a gap is skipped, or filled with the column's median or most frequent word.
    categories : "drop" or "one-hot"
        Whether a column of words is left out, or gives a feature for each word, such as "island=Dream".
    labels : str or path-like, optional
        A file with a label for each row, for a table that has none.

    Examples
    --------
    >>> pets = svmviz.load("pets.csv", label="animal")
    >>> pets.feature_names, pets.X.shape
    (['height', 'mass'], (4, 2))
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the name of a file, not {type(path).__name__}.")
    if not isinstance(labels, str | os.PathLike | None):
        raise InputError(f"labels must be the name of a file, not {type(labels).__name__}.")
    if not os.fspath(path):
        raise FileNotFoundError("The path is empty, so it names no file.")
    columns: Any = features
    if features is not None and not isinstance(features, str):
        columns = list(features) if isinstance(features, Iterable) else [features]
    choices = data.Choices(
        label=label,
        features=columns,
        sheet=sheet,
        decimal=decimal,
        header=header,
        encoding=encoding,
        missing=missing,
        categories=categories,
        labels=labels,
    )
    try:
        return data.dataset(data.read(path, choices=choices), choices)
    except data.Ambiguous as question:
        raise InputError(question.message(f"{question.field}=")) from None
