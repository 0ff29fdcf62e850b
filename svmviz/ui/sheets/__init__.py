"""Writing a folder of homework, with no window. Qt paints the pages and figures."""

from collections.abc import Callable
from pathlib import Path

from svmviz.homework import quizzes
from svmviz.homework.assignment import Assignment
from svmviz.homework.folder import (
    KEY,
    MOODLE,
    QTI,
    SHEETS,
    STUDENTS,
    replaceable_files,
    scene_files,
    write_folder,
)
from svmviz.homework.tables import table_files
from svmviz.ui.sheets.booklet import Booklet
from svmviz.ui.sheets.diagram import diagram_png


def write_sheets(assignment: Assignment, folder: Path, report: Callable[[float], object]) -> None:
    """Needs a running Qt application. Files are written after the last report, so cancelling changes none."""
    replaceable_files(folder, assignment.seed)  # a refusal should come before the work
    sheets, files = [], {}
    figures: dict[str, bytes] = {}
    with Booklet(assignment) as whole_class, Booklet(assignment, is_key=True) as key:
        for position in range(1, len(assignment.students) + 1):
            sheet = assignment.sheet(position)
            with Booklet(assignment) as own:
                for booklet in (own, whole_class, key):
                    booklet.add(sheet)
            files[f"{STUDENTS}/{sheet.file_name}.pdf"] = own.pdf
            figures |= {
                quizzes.figure_name(sheet, each): diagram_png(each.diagram) for each in sheet.problems
            }
            sheets.append(sheet)
            report(position / len(assignment.students))
    files |= {SHEETS: whole_class.pdf, KEY: key.pdf, **table_files(sheets), **scene_files(sheets)}
    files[MOODLE] = quizzes.moodle_xml(assignment, sheets, figures)
    files[QTI] = quizzes.qti_package(assignment, sheets, figures)
    report(1.0)
    write_folder(folder, assignment, files)
