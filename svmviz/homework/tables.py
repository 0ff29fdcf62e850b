"""The table of answers and the form for responses, as CSV that a spreadsheet leaves as it is."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from svmviz.files.encoding import encode_csv
from svmviz.files.exports.table import escape_formula
from svmviz.homework.folder import ANSWERS, FORM, FORM_KEY, scene_path
from svmviz.homework.questions import NumberQuestion, Question
from svmviz.homework.sheet import Sheet, SheetProblem
from svmviz.report.worked.notation import ASCII, Number, Root

STUDENT = "student"
_COLUMNS = (
    *(STUDENT, "problem", "scene", "w1", "w2", "b", "title", "C", "margin", "alpha", "slack", "f"),
    *("objective", "kernel", "exact"),
)


def csv_bytes(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """No cell is a formula."""
    text = io.StringIO()
    table = csv.DictWriter(text, columns)
    table.writeheader()
    table.writerows({column: escape_formula(str(cell)) for column, cell in row.items()} for row in rows)
    return encode_csv(text.getvalue())


def _decimal(value: Number | Root) -> str:
    """A spreadsheet takes 4/5 for a date, and keeps 15 digits."""
    return f"{float(value):.15g}"


def _named(values: Mapping[str, Number | Root]) -> str:
    """Such as P=1/2 Q=0, which a spreadsheet takes for text."""
    return " ".join(f"{name}={ASCII.number(value)}" for name, value in values.items())


def _answers(sheet: Sheet, problem: SheetProblem) -> dict[str, object]:
    numbers = {name: value for name, value in problem.results.items() if not isinstance(value, Mapping)}
    return {
        STUDENT: sheet.student,
        "problem": problem.number,
        "scene": scene_path(sheet, problem),
        "title": problem.title,
        "exact": _named(numbers),
        **{name: _decimal(value) for name, value in numbers.items()},
        **{name: _named(values) for name, values in problem.results.items() if isinstance(values, Mapping)},
    }


def _response(question: Question) -> str:
    return _decimal(question.value) if isinstance(question, NumberQuestion) else question.key(ASCII)


def table_files(sheets: Sequence[Sheet]) -> dict[str, bytes]:
    columns = [STUDENT, *sheets[0].questions]
    keys = (
        {STUDENT: sheet.student} | {column: _response(each) for column, each in sheet.questions.items()}
        for sheet in sheets
    )
    return {
        ANSWERS: csv_bytes(_COLUMNS, (_answers(sheet, each) for sheet in sheets for each in sheet.problems)),
        FORM: csv_bytes(columns, ({STUDENT: sheet.student} for sheet in sheets)),
        FORM_KEY: csv_bytes(columns, keys),
    }
