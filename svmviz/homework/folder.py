"""The folder of an assignment: the names of its files, and writing them without losing any."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import msgspec

from svmviz.errors import InputError
from svmviz.files import atomic, scene_format
from svmviz.files.choices import listed
from svmviz.files.overwriting import HOMEWORK_FILES, HOMEWORK_RECORD
from svmviz.homework.assignment import Assignment
from svmviz.homework.sheet import Sheet, SheetProblem

RECORD = HOMEWORK_RECORD
SHEETS, KEY, ANSWERS, FORM, FORM_KEY = HOMEWORK_FILES
MOODLE, QTI = "quiz-moodle.xml", "quiz-qti.zip"
SCENES, STUDENTS = "scenes", "students"

_OWN_FILES = (
    *(*HOMEWORK_FILES, MOODLE, QTI),
    *(f"{SCENES}/*.svmviz", f"{STUDENTS}/*.pdf", f"{STUDENTS}/{SCENES}/*.svmviz"),
)
_MAX_RECORD_BYTES = 10_000_000


class _Record(msgspec.Struct):
    svmviz_homework: Literal[1]
    assignment: Assignment
    digests: set[str]  # the SHA-256 of each file as it was written, by which an edited one is known


class OtherSeed(InputError):
    """The folder holds the key of other sheets."""


def scene_path(sheet: Sheet, problem: SheetProblem) -> str:
    return f"{SCENES}/{sheet.file_name}-problem{problem.number}.svmviz"


def scene_files(sheets: Sequence[Sheet]) -> dict[str, bytes]:
    """Each problem solved for the teacher, and unsolved for its student."""
    files = {}
    for sheet in sheets:
        for problem in sheet.problems:
            path, unsolved = (
                scene_path(sheet, problem),
                replace(problem.diagram.scene(), layers={"unsolved": True}),
            )
            files[path] = scene_format.dumps(problem.solved_diagram.scene())
            files[f"{STUDENTS}/{path}"] = scene_format.dumps(unsolved)
    return files


def _read_record(folder: Path) -> _Record:
    try:
        return msgspec.json.decode(atomic.read(folder / RECORD, _MAX_RECORD_BYTES), type=_Record)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{folder / RECORD} is damaged, or is not from this svmviz: {error}.") from None


def read_assignment(folder: Path) -> Assignment:
    if not (folder / RECORD).is_file():
        raise InputError(
            f"{folder} has no {RECORD}. Choose the folder that holds the sheets and their {KEY}."
        )
    return _read_record(folder).assignment


def replaceable_files(folder: Path, seed: int) -> dict[Path, str | None]:
    """The files of an earlier run, with their digests. Raises InputError if any must not be replaced."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"Could not write into {folder}: it is a file.")
    record = _read_record(folder) if (folder / RECORD).exists() else None
    if record and record.assignment.seed != seed:
        raise OtherSeed(
            f"{folder} holds the key of sheets with another seed, so nothing was written. Choose another "
            f"folder, or give the seed in its {RECORD} to make those sheets again."
        )
    present = {path: atomic.digest(path) for pattern in _OWN_FILES for path in sorted(folder.glob(pattern))}
    known = record.digests if record else ()
    if others := [path.relative_to(folder) for path, digest in present.items() if digest not in known]:
        cause = (
            "changed or added since the sheets were made" if record else f"with no {RECORD} to give the seed"
        )
        raise InputError(
            f"{folder} has {listed(others, most=3)}, {cause}, so nothing was written. "
            f"Move {'them' if len(others) > 1 else 'it'} away, or choose another folder."
        )
    return present


def _write_record(folder: Path, assignment: Assignment, digests: Collection[str | None]) -> None:
    record = _Record(1, assignment, set(filter(None, digests)))
    atomic.write(folder / RECORD, msgspec.json.format(msgspec.json.encode(record, order="deterministic")))


def write_folder(folder: Path, assignment: Assignment, files: Mapping[str, bytes]) -> None:
    """Write the files, by their paths within the folder, and delete those that are left of an earlier run."""
    earlier = replaceable_files(folder, assignment.seed)
    try:
        for inner in (SCENES, f"{STUDENTS}/{SCENES}"):
            (folder / inner).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OSError(f"Could not write into {folder}: {(error.strerror or str(error)).lower()}.") from error
    digests = {folder / name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    # A run that stops halfway leaves its seed, and files that the next run may replace.
    _write_record(folder, assignment, [*earlier.values(), *digests.values()])
    # Before writing, since on some disks a new name that differs only in case is the same file.
    for path in earlier.keys() - digests.keys():
        path.unlink()
    for name, data in files.items():
        atomic.write(folder / name, data)
    _write_record(folder, assignment, digests.values())
