"""Marking the responses: each student's marks and feedback, what to check by hand, and how the class did."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from svmviz.draw.numerals import count, number, percent, shortened
from svmviz.errors import InputError
from svmviz.files import atomic, data
from svmviz.files.choices import listed
from svmviz.files.overwriting import TABLE_SUFFIXES, check_output
from svmviz.homework.folder import read_assignment
from svmviz.homework.responses import Response, read_responses
from svmviz.homework.sheet import Sheet
from svmviz.homework.tables import STUDENT, csv_bytes
from svmviz.report.worked.notation import ASCII

SUMMARY_COLUMNS = ("Question", "Right", "Wrong", "Blank", "Unread", "Commonest slip")
_FIRST_COLUMNS = (STUDENT, "total", "out_of")
_MAX_ANSWER_LENGTH = 200
_CHANCE = 0.3  # answers to other sheets get a smaller share right, mostly for each α and ξ that is 0


@dataclass
class Result:
    """A question that was not marked is left out of `marks`, and is never a 0."""

    student: str
    marks: dict[str, int] = field(default_factory=dict)  # by column
    blank: set[str] = field(default_factory=set)
    slips: dict[str, str] = field(default_factory=dict)
    feedback: list[str] = field(default_factory=list)
    to_check: list[str] = field(default_factory=list)  # by the teacher

    @property
    def total(self) -> int | None:
        return sum(self.marks.values()) if self.marks else None


def _mark_response(sheet: Sheet, response: Response) -> Result:
    result, row = Result(sheet.student), f"Row {response.row}"
    if response.extra_cells:
        cause = "so its answers may have shifted, as when 0,5 has no quotes in a file with commas"
        result.to_check.append(
            f"{row} has {count(response.extra_cells, 'cell')} too many, {cause}. Not marked."
        )
        return result
    if not any(response.answers.values()):
        result.to_check.append(f"{row} has no answers.")
    for column, question in sheet.questions.items():
        if (typed := response.answers.get(column)) is None:
            continue
        quoted = f"'{shortened(typed, 40)}'"
        try:
            if len(typed) > _MAX_ANSWER_LENGTH:
                raise InputError(f"it is longer than {_MAX_ANSWER_LENGTH} characters")
            slip = question.mistake(typed) if typed else ""
        except InputError as error:
            key = f"{count(question.marks, 'mark')} for {question.key(ASCII)}"
            result.to_check.append(f"{row}, {column} ({key}): {quoted} is not marked, as {error}.")
            result.feedback.append(f"{column}: {quoted} could not be read.")
            continue
        result.marks[column] = question.marks if slip is None else 0
        if not typed:
            result.blank.add(column)
        if slip:
            result.slips[column] = slip
        if slip is not None:
            verdict = f"{quoted} is wrong{f' ({slip})' * bool(slip)}" if typed else "no answer"
            result.feedback.append(f"{column}: {verdict}. The answer is {question.key(ASCII)}.")
    return result


def _mark_student(sheet: Sheet, responses: Sequence[Response]) -> Result:
    """The empty row of the form does not count as a second response."""
    first, *others = [each for each in responses if any(each.answers.values())] or responses[:1]
    rows = listed([each.row for each in (first, *others)])
    if any(other.answers != first.answers for other in others):
        totals = listed([_mark_response(sheet, each).total for each in (first, *others)])
        note = (
            f"The id is repeated, in rows {rows}, which would get {totals}. Not marked: delete all but one."
        )
        return Result(sheet.student, to_check=[note])
    result = _mark_response(sheet, first)
    if others:
        result.to_check.append(f"The id is repeated, in rows {rows}, with the same answers. Marked once.")
    return result


def _unknown(response: Response) -> Result:
    advice = "" if response.typed_id.isascii() else " If it is garbled, save the file as UTF-8."
    return Result(
        response.typed_id, to_check=[f"Row {response.row}: no sheet has this id. Not marked.{advice}"]
    )


@dataclass(frozen=True)
class Marking:
    columns: list[str]
    out_of: int
    results: list[Result]  # for each student, and then for each unknown id
    notes: list[str]  # on the file as a whole

    @property
    def to_check(self) -> list[str]:
        own = [
            f"Student {shortened(each.student, 80) or 'with no id'}: {note}"
            for each in self.results
            for note in each.to_check
        ]
        return self.notes + own

    @property
    def _attempts(self) -> list[Result]:
        return [each for each in self.results if each.marks.keys() - each.blank]

    @property
    def headline(self) -> str:
        totals = [each.total or 0 for each in self._attempts]
        if not totals:
            return "No student's answers were marked."
        mean, median = (number(average(totals), 3) for average in (statistics.mean, statistics.median))
        spread = f"mean {mean}, median {median}, from {min(totals)} to {max(totals)}"
        return f"{count(len(totals), 'student')} answered. Out of {self.out_of}: {spread}."

    @property
    def summary(self) -> list[tuple[str, ...]]:
        """A row of SUMMARY_COLUMNS for each question, over the students who answered any."""
        attempts, rows = self._attempts, []
        for column in self.columns if attempts else ():
            marks = [each.marks[column] for each in attempts if column in each.marks]
            right, blank = sum(map(bool, marks)), sum(column in each.blank for each in attempts)
            counts = right, len(marks) - right - blank, blank, len(attempts) - len(marks)
            slips = Counter(each.slips[column] for each in attempts if column in each.slips)
            commonest = "".join(f"{slip} ({times})" for slip, times in slips.most_common(1))
            share = f"{right} ({percent(right / len(attempts), 1)})"
            rows.append((column, share, *map(str, counts[1:]), commonest))
        return rows

    def csv(self) -> bytes:
        rows = (
            {
                STUDENT: each.student,
                "total": "" if each.total is None else each.total,
                "out_of": self.out_of,
                **each.marks,
                "feedback": " ".join(each.feedback),
                "to_check": " ".join(each.to_check),
            }
            for each in self.results
        )
        return csv_bytes([*_FIRST_COLUMNS, *self.columns, "feedback", "to_check"], rows)


def _is_chance(results: Sequence[Result]) -> bool:
    """Whether the answers look like those to other sheets."""
    right = [
        bool(marks) for each in results for column, marks in each.marks.items() if column not in each.blank
    ]
    return sum(right) < _CHANCE * len(right)


def _check_target(target: Path, responses: Path) -> None:
    """Only an earlier table of marks is replaced."""
    check_output(target, TABLE_SUFFIXES, [responses])
    start = atomic.read(target, 100).decode("utf-8-sig", "replace") if target.is_file() else ""
    if start and not start.startswith(",".join(_FIRST_COLUMNS)):
        raise InputError(f"{target} is not a table of marks, and is left as it is. Choose another name.")


def mark(
    folder: Path, path: Path, target: Path, choices: data.Choices, report: Callable[[float], object]
) -> Marking:
    """Mark the responses in `path` against the assignment in `folder`, and write the marks to `target`."""
    assignment = read_assignment(folder)
    _check_target(target, path)
    first = assignment.sheet(1)
    responses, notes = read_responses(path, assignment.students, first.questions, choices)
    by_student = defaultdict(list)
    for response in responses:
        by_student[response.student].append(response)
    results = []
    for position, student in enumerate(assignment.students, 1):
        if student in by_student:
            results.append(_mark_student(assignment.sheet(position), by_student[student]))
        else:
            results.append(Result(student, to_check=["No row has this id."]))
        report(position / len(assignment.students))
    results += map(_unknown, by_student[None])
    if _is_chance(results):
        notes.append(f"Very few answers are right. Check that these are responses to the sheets in {folder}.")
    marking = Marking(list(first.questions), first.marks, results, notes)
    atomic.write(target, marking.csv())
    return marking
