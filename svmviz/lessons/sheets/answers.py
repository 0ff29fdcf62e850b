"""The table of answers, and the scene file of each problem."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace

from svmviz.files import scene_format
from svmviz.files.exports.table import escape_formula
from svmviz.lessons.sheets.problem import Sheet

TABLE = "answers.csv"
SCENES = "scenes"
COLUMNS = ("student", "problem", "scene", "w1", "w2", "b", "title", "C", "margin", "alpha", "slack", "f")


def _scene_name(position: int, student: str, problem: int) -> str:
    """The position in the list keeps apart ids that differ only in case, or in what a file name lacks."""
    words = re.findall("[A-Za-z0-9]+", student[:30]) if student != str(position) else []
    return f"{SCENES}/{'-'.join([f'{position:03}', *words, f'problem{problem}'])}.svmviz"


def answer_files(sheets: Sequence[Sheet]) -> dict[str, bytes]:
    """The content of each file, by its path within the folder of the sheets."""
    files, text = {}, io.StringIO()
    table = csv.DictWriter(text, COLUMNS)
    table.writeheader()
    for position, sheet in enumerate(sheets, 1):
        for index, problem in enumerate(sheet.problems, 1):
            name = _scene_name(position, sheet.student, index)
            files[name] = scene_format.dumps(replace(problem.scene, view=problem.solution.diagram.view))
            row = {"student": escape_formula(sheet.student), "problem": index, "scene": name}
            answers = {key: re.sub(r"(\d?)√(\d+)", _as_sqrt, value) for key, value in problem.answers.items()}
            table.writerow({**row, "title": problem.title, **answers})
    return files | {TABLE: text.getvalue().encode()}


def _as_sqrt(root: re.Match[str]) -> str:
    """A spreadsheet that does not expect UTF-8 would garble √."""
    return f"{root[1]}{'*' * bool(root[1])}sqrt({root[2]})"
