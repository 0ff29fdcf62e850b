"""The commands `svmviz sheets`, `svmviz mark` and `svmviz handout`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from svmviz.cli import terminal
from svmviz.homework import PAPERS, PROBLEMS, TITLE

_GUESSABLE = 2**64


def _add_sheets_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(run=sheets)
    parser.description = "Write a different homework sheet for each student, with a key, a form and quizzes."
    students = parser.add_mutually_exclusive_group(required=True).add_argument
    students("--count", type=int, metavar="N", help="the number of students, whose ids are then 1 to N")
    students("--ids", type=Path, metavar="FILE", help="a text file with one student's id on each line")
    add = parser.add_argument
    problems = "; ".join(f"{number}: {title.lower()}" for number, title in PROBLEMS.items())
    add("--problems", metavar="A,B", default=f"1-{len(PROBLEMS)}", help=f"by default all. {problems}")
    add("--title", metavar="TEXT", default=TITLE, help=f"default {TITLE}")
    add("--due", metavar="DATE", default="", help="printed on each sheet as it is typed")
    add("--seed", metavar="S", help="that of earlier sheets, to make them again; by default a new secret one")
    add("--paper", choices=PAPERS, default=PAPERS[0], help=f"default {PAPERS[0]}")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write into")


def _add_mark_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(run=mark)
    parser.description = "Mark the students' responses to homework sheets, and print how the class did."
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the folder that svmviz sheets wrote")
    add(
        "responses",
        type=Path,
        metavar="RESPONSES",
        help="a CSV or Excel file with the columns of responses.csv",
    )
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help="a CSV file for the marks and feedback",
    )
    add("--sheet", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1250; by default detected")


def _add_handout_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(run=handout)
    parser.description = "Write a lesson as a PDF, with each step's text, question and pictures."
    add = parser.add_argument
    add("lesson", metavar="LESSON", help="the number of a lesson that comes with svmviz, or a lesson file")
    add("--slides", action="store_true", help="a 16:9 slide for each step, in place of a handout")
    add("--answers", action="store_true", help="follow each question with its answer")
    add("--paper", choices=PAPERS, default=PAPERS[0], help=f"of a handout; default {PAPERS[0]}")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="a .pdf file")


ARGUMENTS = {"sheets": _add_sheets_arguments, "mark": _add_mark_arguments, "handout": _add_handout_arguments}


def _say(line: str) -> None:
    print(terminal.escape_controls(line), flush=True)


def sheets(options: Namespace) -> int:
    from svmviz.cli.offscreen import prepare_offscreen
    from svmviz.draw.numerals import count
    from svmviz.homework.assignment import Assignment, parse_problems, parse_seed, secret_seed
    from svmviz.homework.folder import RECORD, SHEETS, STUDENTS
    from svmviz.homework.students import numbered, read_ids

    students, note = read_ids(options.ids) if options.ids else (numbered(options.count), "")
    if note:
        terminal.tell(note)
    seed = secret_seed() if options.seed is None else parse_seed(options.seed)
    problems = parse_problems(options.problems)
    assignment = Assignment(seed, tuple(students), problems, options.title, options.due, options.paper)
    prepare_offscreen()

    from svmviz.ui.picture.page_setup import start_qt
    from svmviz.ui.sheets import write_sheets

    start_qt()
    with terminal.progress("Making the sheets") as report:
        write_sheets(assignment, options.output, report)
    _say(f"Wrote the homework for {count(len(students), 'student')} into {options.output}.")
    _say(f"Print {SHEETS}, or hand out the files in {STUDENTS}/. Keep the rest, with the seed in {RECORD}.")
    if abs(seed) < _GUESSABLE:
        terminal.tell("A student could guess so short a seed, and make the key. Without --seed it is secret.")
    return 0


def mark(options: Namespace) -> int:
    from svmviz.draw.numerals import count
    from svmviz.files.data import Choices
    from svmviz.homework import marking

    choices = Choices(sheet=options.sheet, encoding=options.encoding)
    with terminal.progress("Marking") as report:
        marked = marking.mark(options.folder, options.responses, options.output, choices, report)
    _say(f"Wrote the marks and feedback to {options.output}.")
    if marked.to_check:
        _say("")
        _say("To check by hand:")
        for note in marked.to_check:
            _say(f"  {note}")
    _say("")
    _say(marked.headline + f" See {count(len(marked.to_check), 'note')} above." * bool(marked.to_check))
    table = [marking.SUMMARY_COLUMNS, *marked.summary] if marked.summary else []
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for name, *counts, slip in table:
        _say("  ".join([name.ljust(widths[0]), *map(str.rjust, counts, widths[1:]), slip]).rstrip())
    return 0


def handout(options: Namespace) -> int:
    from svmviz.cli.offscreen import prepare_offscreen
    from svmviz.engine.runtime.slices import finish
    from svmviz.errors import InputError
    from svmviz.files.overwriting import check_output
    from svmviz.lessons.course import find_lesson

    if options.output.suffix.lower() != ".pdf":
        raise InputError(f"A handout is a .pdf file, which {options.output.name} is not.")
    check_output(options.output, [".pdf"], [Path(options.lesson)])
    lesson = finish(find_lesson(options.lesson))
    prepare_offscreen()

    from svmviz.ui.picture.handout import write_handout
    from svmviz.ui.picture.page_setup import start_qt

    start_qt()
    with terminal.progress("Playing the lesson") as report:
        write_handout(lesson, options.output, options.slides, options.answers, options.paper, report)
    return 0
