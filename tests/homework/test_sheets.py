"""SVMVIZ_STUDENTS=200 has the independent solvers confirm the keys of a whole class."""

import csv
import hashlib
import math
import os
import re
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.svm import SVC

from svmviz.cli import main
from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.homework.assignment import Assignment
from svmviz.homework.folder import read_assignment
from svmviz.homework.questions import NumberQuestion
from svmviz.homework.students import parse_ids
from svmviz.scene.layers import shows
from svmviz.scene.training import training_split
from tests import reference

STUDENTS = int(os.environ.get("SVMVIZ_STUDENTS", "8"))
IDS = ["007", "=1+1", "<b>Zoë & co</b>", "../up", "a/b", "A/B", 'O"Neil, J', "NUL"]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def make(folder, *arguments):
    assert main(["sheets", *arguments, "-o", str(folder)]) == 0
    return rows_of(folder / "answers.csv")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def pdf_text(path):
    return " ".join(subprocess.check_output(["pdftotext", "-layout", path, "-"]).decode().split())


def plain(lines):
    return "\n".join(lines).replace("\N{NO-BREAK SPACE}", " ").replace("−", "-")


def printed_places(text):
    return {name: (int(a), int(b)) for name, a, b in re.findall(r"([P-Z]) \((-?\d), (-?\d)\)", text)}


def by_name(cell):
    return {name: Fraction(value) for name, value in re.findall(r"(\w)=(\S+)", cell)}


def libsvm(scene):
    examples, settings = training_split(scene).examples, scene.settings
    judge = SVC(C=min(settings.C, 1e4), kernel=settings.kernel, degree=2, gamma=1, coef0=1, tol=1e-9)
    return judge.fit(examples.items, examples.targets), examples.items, examples.targets


def independent_key(problem, solved, asked):
    """The answer to every question, from LIBSVM and Clarabel on the scenes and from the printed words."""
    (judge, x, y), names = libsvm(solved), solved.points.names.tolist()
    text, b = plain(part.text for part in problem.parts), judge.intercept_[0]
    reach = dict(zip(names, y * judge.decision_function(x), strict=True))
    alpha = dict.fromkeys(names, 0.0) | dict(
        zip(np.array(names)[judge.support_], abs(judge.dual_coef_[0]), strict=True)
    )
    key = {f"alpha_{name}": alpha[name] for name in names} | {
        f"slack_{n}": max(0, 1 - reach[n]) for n in names
    }
    key |= {"b": b, "alpha": max(alpha.values()), "sum": sum(alpha.values())}
    key["support"] = " ".join(name for name in names if alpha[name] > 1e-6)
    key["misclassified"] = " ".join(name for name in names if reach[name] < 0)
    key["objective"] = reference.optimum(training_split(solved).examples, solved.settings)[0]
    if problem.number == 5:
        gram, f = reference.gram(solved.settings, x), judge.decision_function([printed_places(text)["Z"]])[0]
        key |= {f"K_{p}{q}": gram[i, j] for i, p in enumerate(names) for j, q in enumerate(names)}
        assert re.search(r"vectors (\w) and (\w)", text).groups() == tuple(key["support"].split())
        return key | {"yf": reach[re.search(r"y·f\((\w)", text)[1]], "f": f, "class": "+1" if f > 0 else "−1"}
    w1, w2 = judge.coef_[0]
    key |= {"w1": w1, "w2": w2, "margin": 1 / np.hypot(w1, w2), "slope": -w1 / w2, "intercept": -b / w2}
    if problem.number == 4:
        (before, x, y), all_names = libsvm(asked), asked.points.names.tolist()
        idle, removed = re.search(r"Put (\w) back, remove (\w)", text).groups()
        assert names == [name for name in all_names if name != removed]
        row = all_names.index(idle)
        without = clone(before).fit(np.delete(x, row, 0), np.delete(y, row))
        stays = np.allclose(without.decision_function(x), before.decision_function(x), atol=1e-4)
        key |= {"yf": (y * before.decision_function(x))[row], "moves": "no" if stays else "yes"}
        key |= {"margin_with": 1 / np.hypot(*before.coef_[0]), "margin_without": key["margin"]}
    return key


def confirm(row, scene, problem):
    """The row against Clarabel and LIBSVM on the scene, and the printed question and key against both."""
    question, key = plain(problem.given), plain(problem.solution)
    examples, settings, (judge, x, y) = training_split(scene).examples, scene.settings, libsvm(scene)
    places, alpha, exact = (
        printed_places(question),
        by_name(row["alpha"]),
        dict(re.findall(r"(\w+)=(\S+)", row["exact"])),
    )
    assert [list(places[name]) for name in alpha] == x.tolist() and list(alpha) == scene.points.names.tolist()
    assert [name in question.splitlines()[0].partition(":")[2] for name in alpha] == (y > 0).tolist()
    for name, fraction in exact.items():
        assert float(row[name]) == pytest.approx(eval(fraction, {"sqrt": math.sqrt}), rel=1e-14)
    objective, f = reference.optimum(examples, settings)
    theirs = np.zeros(len(y))
    theirs[judge.support_] = abs(judge.dual_coef_[0])
    ours, b = np.array(list(alpha.values()), float), Fraction(exact["b"])
    np.testing.assert_allclose(ours, theirs, atol=1e-4)
    np.testing.assert_allclose(reference.gram(settings, x) @ (ours * y) + float(b), f, atol=1e-6)
    assert ((ours > 0) == (y * f < 1 + 1e-4)).all() and 2 <= np.isclose(y * f, 1).sum() <= 3  # so α is unique
    assert max(value.denominator for value in (*alpha.values(), b)) <= 25 and f"b = {b}" in key
    for name, value in re.findall(r"y·f\((\w)\) = ([-\d/]+)", key.partition("(b)")[2]):
        assert float(Fraction(value)) == pytest.approx((y * f)[list(alpha).index(name)], abs=1e-6)
    if row["f"]:
        assert float(row["f"]) == pytest.approx(
            judge.decision_function([printed_places(key)["Z"]])[0], abs=1e-4
        )
        np.testing.assert_allclose(
            np.array(re.findall(r"=(\d+)", row["kernel"]), float),
            reference.gram(settings, x)[np.triu_indices(3)],
        )
        return
    w = np.array([row["w1"], row["w2"]], float)
    np.testing.assert_allclose(x @ w + float(b), f, atol=1e-6)
    assert float(row["margin"]) == pytest.approx(1 / np.hypot(*w))
    assert f"w = ({exact['w1']}, {exact['w2']})" in question + key
    if row["slack"]:
        slack = np.array(list(by_name(row["slack"]).values()), float)
        np.testing.assert_allclose(slack, np.maximum(0, 1 - y * f), atol=1e-6)
        assert float(Fraction(re.search(r"\(c\).* = (\S+)\.", key)[1])) == pytest.approx(objective)
        assert float(row["objective"]) == pytest.approx(objective)
        assert f"C = {Fraction(settings.C)} " in question and (slack > 1).sum() == 1
    for ghost in scene.ghosts:  # the model that the question gives, before the removal
        before = training_split(ghost.scene).examples
        *w, b = map(Fraction, re.search(r"w = \((\S+), (\S+)\) and b = (\S+)\.", question).groups())
        f = reference.optimum(before, ghost.scene.settings)[1]
        np.testing.assert_allclose(before.items @ np.array(w, float) + float(b), f, atol=1e-6)
        assert sorted(map(tuple, before.items.tolist())) == sorted(places.values())


def test_independent_solvers_confirm_every_key(qapp, tmp_path):
    rows, assignment = make(tmp_path, "--count", str(STUDENTS), "--seed", "1"), read_assignment(tmp_path)
    sheets = {student: assignment.sheet(int(student)) for student in assignment.students}
    filled = {row["student"]: row for row in rows_of(tmp_path / "responses-key.csv")}
    assert len(rows) == 5 * STUDENTS
    for row in rows:
        problem = sheets[row["student"]].problems[int(row["problem"]) - 1]
        solved, asked = (
            scene_format.load(folder / row["scene"]) for folder in (tmp_path, tmp_path / "students")
        )
        confirm(row, solved, problem)
        key = independent_key(problem, solved, asked)
        for part in problem.parts:
            assert part.questions
            for question in part.questions:
                cell = filled[row["student"]][problem.column(part, question)]
                if isinstance(question, NumberQuestion):
                    assert float(cell) == pytest.approx(key[question.name], abs=2e-4), question
                else:
                    assert cell.replace("-", "−") == key[question.name], question
    assert len({tuple(problem.given for problem in sheet.problems) for sheet in sheets.values()}) == STUDENTS


@pytest.mark.parametrize(
    ("seed", "students", "digest"),
    [
        (0, tuple(map(str, range(1, 41))), "d83811569ecbc4be"),
        (7, ("Zoë", "007"), "187a14ab52e47dfc"),
        (2**80 + 5, ("Ada Lovelace",), "f1ce09e819a31870"),
    ],
)
def test_a_seed_and_an_id_give_the_problems_of_the_first_release_with_sheets(seed, students, digest):
    assignment, lines = Assignment(seed, students), []
    for position in range(1, len(students) + 1):
        for problem in assignment.sheet(position).problems:
            asked, solved = problem.diagram, problem.solved_diagram.example
            points = [(name, *point.x, point.y) for name, point in asked.example.points.items()]
            lines.append(f"{points} {list(solved.points)} {solved.C} {solved.b} {dict(asked.queries)}")
    assert hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16] == digest


def test_ids_stay_text(qapp, tmp_path):
    (tmp_path / "ids.txt").write_text("\r\n".join(IDS), "utf-16", newline="")
    folder = tmp_path / "new" / "out"
    rows = make(folder, "--ids", str(tmp_path / "ids.txt"), "--paper", "letter", "--seed", "0")
    assert [row["student"] for row in rows[::5]] == ["007", "'=1+1", *IDS[2:]]
    assert all(re.fullmatch(r"scenes/[\w-]+\.svmviz", row["scene"], re.ASCII) for row in rows)
    assert len({path.name.lower() for path in (folder / "scenes").iterdir()}) == len(rows)
    assert by_name(rows[-5]["alpha"]) == Assignment(0, (IDS[-1],)).sheet(1).problems[0].results["alpha"]
    for name in ("sheets.pdf", "key.pdf"):
        assert len(re.findall(rb"/Type /Page\b", (folder / name).read_bytes())) == 2 * len(IDS)
        if shutil.which("pdftotext"):
            text = pdf_text(folder / name)
            assert all(student in text for student in IDS) and ("Seed 0" in text) == (name == "key.pdf")


def test_students_get_the_chosen_problems_unsolved_and_never_the_secret_seed(qapp, tmp_path):
    rows = make(tmp_path / "a", "--count", "2", "--problems", "4,3", "--title", "Week <2>", "--due", "1 May")
    make(tmp_path / "b", "--count", "1", "--problems", "1")
    seed, students = read_assignment(tmp_path / "a").seed, tmp_path / "a" / "students"
    assert seed.bit_length() > 64 and seed != read_assignment(tmp_path / "b").seed
    assert [row["problem"] for row in rows] == ["3", "4", "3", "4"]
    holders = [path.name for path, data in contents(tmp_path / "a").items() if str(seed).encode() in data]
    assert holders == ["assignment.json"]
    form = rows_of(tmp_path / "a" / "responses.csv")
    assert [row.pop("student") for row in form] == ["1", "2"] and not any(form[0].values())
    assert {column[0] for column in form[0]} == {"3", "4"}
    scene = scene_format.load(students / rows[1]["scene"])
    assert scene.points.names.tolist() == list("PQRSTU") and not scene.ghosts and shows(scene, "points")
    assert not any(shows(scene, layer) for layer in ("boundary", "margins", "band", "shading", "support"))
    assert sorted(path.name for path in students.glob("*.*")) == ["001.pdf", "002.pdf"]
    if shutil.which("pdftotext"):
        text = pdf_text(students / "002.pdf")
        assert all(
            part in text for part in ("Week <2>", "Student: 2", "Due: 1 May", "24 marks", "Problem 4.")
        )
        assert "Problem 1" not in text and "Student: 1" not in text
        assert str(seed) not in text + pdf_text(tmp_path / "a" / "sheets.pdf")
        assert str(seed) in pdf_text(tmp_path / "a" / "key.pdf")


def test_no_cell_is_one_that_a_spreadsheet_takes_for_a_date_or_a_formula(qapp, tmp_path):
    rows = make(tmp_path, "--count", "3") + rows_of(tmp_path / "responses-key.csv")
    for cell in (cell for row in rows for cell in row.values()):
        assert re.fullmatch(r"|[-+]?\d+(\.\d+)?|[A-Za-z].*", cell)


def test_making_a_folder_again_leaves_no_old_files_and_keeps_the_teachers_own(qapp, tmp_path):
    make(tmp_path, "--count", "3", "--seed", "5", "--problems", "1-2")
    (tmp_path / "students" / "notes.txt").write_text("mine")
    make(tmp_path, "--count", "2", "--seed", "5", "--problems", "2")
    scenes = ["001-problem2.svmviz", "002-problem2.svmviz"]
    found = sorted(path.name for path in contents(tmp_path) if path.parent != tmp_path)
    assert found == sorted([*scenes, *scenes, "001.pdf", "002.pdf", "notes.txt"])


@pytest.mark.parametrize(
    ("changed", "seed", "message"),
    [
        (None, [], "another seed"),
        (None, ["--seed", "6"], "another seed"),
        ("answers.csv", ["--seed", "5"], "answers.csv, changed"),
        ("responses.csv", ["--seed", "5"], "responses.csv, changed"),
        ("scenes/mine.svmviz", ["--seed", "5"], "mine.svmviz, changed or added"),
        ("assignment.json", ["--seed", "5"], "is damaged"),
    ],
)
def test_a_used_folder_loses_nothing(qapp, tmp_path, capsys, changed, seed, message):
    make(tmp_path, "--count", "1", "--seed", "5", "--problems", "1")
    if changed:
        (tmp_path / changed).write_text("Ada\n")
    before = contents(tmp_path)
    assert main(["sheets", "--count", "2", *seed, "-o", str(tmp_path)]) == 2
    assert message in capsys.readouterr().err and contents(tmp_path) == before


def test_an_input_or_an_earlier_releases_key_is_not_replaced(qapp, tmp_path, capsys):
    (tmp_path / "answers.csv").write_bytes(b"Ada\n")
    assert main(["sheets", "--ids", str(tmp_path / "answers.csv"), "-o", str(tmp_path)]) == 2
    assert "answers.csv" in capsys.readouterr().err and list(contents(tmp_path).values()) == [b"Ada\n"]


def test_spacing_and_the_encoding_of_accents_do_not_change_an_id():
    assert parse_ids("\n  Zoe\u0308 \t Ng \r\n\n007\n") == ["Zoë Ng", "007"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\nb\n a", "line 1 and again on line 3"),
        (" \n", "no ids"),
        ("a" * 81, "longer than 80"),
        ("a\x07", "cannot be printed"),
        ("\n".join(map(str, range(2001))), "from 1 to 2,000"),
    ],
    ids=range(5),
)
def test_a_bad_list_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_ids(text)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-o out", "--count --ids"),
        ("--count 0 -o out", "from 1 to"),
        ("--ids none.txt -o out", "Could not read"),
        ("--count 1 --problems 6 -o out", "problems 1 to 5"),
        ("--count 1 --problems 3-1 -o out", "“3-1” is not a problem"),
        ("--count 1 --seed 1.5 -o out", "whole number"),
        ("--count 1 --title \a -o out", "The title holds"),
        ("--count 1 -o taken", "Could not write into taken"),
    ],
)
def test_a_bad_command_is_refused(qapp, line, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").touch()
    assert main(["sheets", *line.split()]) == 2 and message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
