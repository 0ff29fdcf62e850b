"""Writing a folder of homework sheets, with no window."""

from collections.abc import Sequence
from pathlib import Path

from svmviz.files import atomic
from svmviz.lessons.sheets.answers import SCENES, TABLE, answer_files
from svmviz.lessons.sheets.kinds import make_sheet
from svmviz.live.job import Report
from svmviz.ui.sheets.booklet import booklet

SHEETS, KEY = "sheets.pdf", "key.pdf"
MAIN_FILES = (SHEETS, KEY, TABLE)


def write_sheets(students: Sequence[str], seed: int, folder: Path, paper: str, report: Report) -> None:
    """Needs a running Qt application. Files are written after the last report, so cancelling changes none."""
    try:
        (folder / SCENES).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OSError(f"Could not write into {folder}: {(error.strerror or str(error)).lower()}.") from error
    sheets = []
    # The seed is not on the sheets, since a student could make the key from it.
    with booklet(paper, "Homework") as questions, booklet(paper, "Key", f"Seed {seed}. ") as key:
        for student in students:
            sheet = make_sheet(student, seed)
            questions.add(sheet, [problem.question for problem in sheet.problems])
            key.add(sheet, [problem.solution for problem in sheet.problems])
            sheets.append(sheet)
            report(len(sheets) / len(students))
    files = {SHEETS: questions.pdf(), KEY: key.pdf(), **answer_files(sheets)}
    report(None)
    for name, data in files.items():
        atomic.write(folder / name, data)
