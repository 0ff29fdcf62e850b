"""Which files an output may replace: never an input, a homework's own file or one of another kind."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from svmviz.errors import InputError
from svmviz.files import scene_format

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", "")
HOMEWORK_RECORD = "assignment.json"  # marks a folder of homework
HOMEWORK_FILES = ("sheets.pdf", "key.pdf", "answers.csv", "responses.csv", "responses-key.csv")
_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")


def check_output(output: Path, suffixes: Collection[str], inputs: Iterable[Path | None] = ()) -> None:
    """Refuse an output before any work is done. `suffixes` are those of the kind of file to be written."""
    if not output.parent.is_dir():
        raise OSError(f"Could not write {output}: there is no folder {output.parent}.")
    suffix, exists = output.suffix.lower(), output.is_file()
    if exists and any(path and os.path.exists(path) and output.samefile(path) for path in inputs):
        cause = "is one of the files that are read"
    elif scene_format.is_scene(output):
        cause = "is a scene" if exists else "is the name of a scene"
    elif exists and output.name.lower() in HOMEWORK_FILES and output.with_name(HOMEWORK_RECORD).exists():
        cause = "belongs to the homework in its folder"
    elif suffix in suffixes:
        return
    elif suffix in _WORKBOOK_SUFFIXES:
        raise InputError(f"The output is not a workbook: use {output.stem}{next(iter(suffixes))}.")
    elif exists:
        cause = "is a file of another kind"
    else:
        return
    raise InputError(f"{output.name} {cause}; choose another name for the output.")
