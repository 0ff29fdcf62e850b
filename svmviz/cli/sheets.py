"""The command `svmviz sheets`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from svmviz.cli import terminal
from svmviz.lessons.sheets import PAPERS

ABOUT = "Write a different homework sheet for each student, with a worked key and a table of answers."


def add_arguments(parser: ArgumentParser) -> None:
    students = parser.add_mutually_exclusive_group(required=True).add_argument
    students("--count", type=int, metavar="N", help="the number of students, whose ids are then 1 to N")
    students("--ids", type=Path, metavar="FILE", help="a text file with one student's id on each line")
    add = parser.add_argument
    add("--seed", type=int, default=0, metavar="S", help="another seed gives other problems (default 0)")
    add("--paper", choices=PAPERS, default=PAPERS[0], help=f"default {PAPERS[0]}")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write into")


class _ProgressLine:
    """One line that is rewritten on a terminal. Elsewhere, a new line for each tenth of the students."""

    def __init__(self, total: int) -> None:
        self._total, self._tenths = total, 0

    def __call__(self, share: float | None) -> None:
        if share is None:
            return
        line = f"Sheet {round(share * self._total):,} of {self._total:,}"
        if sys.stderr.isatty():
            print(f"\r{line}", end="\n" * (share == 1), file=sys.stderr, flush=True)
        elif int(10 * share) > self._tenths:
            self._tenths = int(10 * share)
            terminal.tell(line)


def make_sheets(options: Namespace) -> None:
    from svmviz.cli.offscreen import prepare_offscreen
    from svmviz.draw.numerals import count
    from svmviz.lessons.sheets.students import numbered, read_ids

    students, note = read_ids(options.ids) if options.ids else (numbered(options.count), "")
    if note:
        terminal.tell(note)
    prepare_offscreen()

    from svmviz.ui.picture.page_setup import start_qt
    from svmviz.ui.sheets import MAIN_FILES, write_sheets

    start_qt()
    write_sheets(students, options.seed, options.output, options.paper, _ProgressLine(len(students)))
    written = f"{', '.join(MAIN_FILES)} and the scenes for {count(len(students), 'student')}"
    print(terminal.escape_controls(f"Wrote {written} into {options.output}."), flush=True)
