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
from sklearn.svm import SVC

from svmviz.cli import main
from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.lessons.sheets.kinds import make_sheet
from svmviz.lessons.sheets.students import parse_ids
from svmviz.scene.training import training_split
from tests import reference

STUDENTS = int(os.environ.get("SVMVIZ_STUDENTS", "8"))
IDS = ["007", "=1+1", "<b>Zoë & co</b>", "../up", "a/b", "A/B", 'O"Neil, J', "NUL"]


def make(folder, *arguments):
    assert main(["sheets", *arguments, "-o", str(folder)]) == 0
    with (folder / "answers.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def plain(passage):
    return "\n".join(passage.lines).replace("\N{NO-BREAK SPACE}", " ").replace("−", "-")


def printed_places(text):
    return {name: (int(a), int(b)) for name, a, b in re.findall(r"([P-Z]) \((-?\d), (-?\d)\)", text)}


def by_name(cell):
    return {name: Fraction(value) for name, value in re.findall(r"(\w)=(\S+)", cell)}


def confirm(row, scene, problem):
    """The row against Clarabel and LIBSVM on the scene, and the printed question and key against both."""
    question, key = plain(problem.question), plain(problem.solution)
    examples, settings = training_split(scene).examples, scene.settings
    x, y, places, alpha = examples.items, examples.targets, printed_places(question), by_name(row["alpha"])
    assert [list(places[name]) for name in alpha] == x.tolist()
    assert [name in question.splitlines()[0].partition(":")[2] for name in alpha] == (y > 0).tolist()
    objective, f = reference.optimum(examples, settings)
    judge = SVC(C=min(settings.C, 1e4), kernel=settings.kernel, degree=2, gamma=1, coef0=1, tol=1e-9).fit(
        x, y
    )
    theirs = np.zeros(len(y))
    theirs[judge.support_] = abs(judge.dual_coef_[0])
    ours, b = np.array(list(alpha.values()), float), Fraction(row["b"])
    np.testing.assert_allclose(ours, theirs, atol=1e-4)
    np.testing.assert_allclose(reference.gram(settings, x) @ (ours * y) + float(b), f, atol=1e-6)
    assert ((ours > 0) == (y * f < 1 + 1e-4)).all() and 2 <= np.isclose(y * f, 1).sum() <= 3  # so α is unique
    assert max(value.denominator for value in (*alpha.values(), b)) <= 25 and f"b = {b}" in key
    for name, value in re.findall(r"y·f\((\w)\) = ([-\d/]+)", key.partition("(b)")[2]):
        assert float(Fraction(value)) == pytest.approx((y * f)[list(alpha).index(name)], abs=1e-6)
    if row["f"]:
        assert float(Fraction(row["f"])) == pytest.approx(judge.decision_function([places["Z"]])[0], abs=1e-4)
        return
    w = np.array([Fraction(row["w1"]), Fraction(row["w2"])], float)
    np.testing.assert_allclose(x @ w + float(b), f, atol=1e-6)
    assert eval(row["margin"], {"sqrt": math.sqrt}) == pytest.approx(1 / np.hypot(*w))
    assert f"w = ({row['w1']}, {row['w2']})" in key
    if row["slack"]:
        slack = np.array(list(by_name(row["slack"]).values()), float)
        np.testing.assert_allclose(slack, np.maximum(0, 1 - y * f), atol=1e-6)
        assert float(Fraction(re.search(r"\(c\).* = (\S+)\.", key)[1])) == pytest.approx(objective)
        assert f"C = {Fraction(settings.C)} " in question and (slack > 1).sum() == 1
    for ghost in scene.ghosts:  # the model that the question gives, before the removal
        before = training_split(ghost.scene).examples
        *w, b = map(Fraction, re.search(r"w = \((\S+), (\S+)\) and b = (\S+)\.", question).groups())
        f = reference.optimum(before, ghost.scene.settings)[1]
        np.testing.assert_allclose(before.items @ np.array(w, float) + float(b), f, atol=1e-6)
        assert sorted(map(tuple, before.items.tolist())) == sorted(places.values())


def test_independent_solvers_confirm_every_key(qapp, tmp_path, capsys):
    rows = make(tmp_path, "--count", str(STUDENTS), "--seed", "1")
    assert len(rows) == 5 * STUDENTS and f"Sheet {STUDENTS} of {STUDENTS}" in capsys.readouterr().err
    sheets = {student: make_sheet(student, 1) for student in {row["student"] for row in rows}}
    for row in rows:
        problem = sheets[row["student"]].problems[int(row["problem"]) - 1]
        confirm(row, scene_format.load(tmp_path / row["scene"]), problem)
    questions = {tuple(problem.question.lines for problem in sheet.problems) for sheet in sheets.values()}
    assert len(questions) == STUDENTS


def test_a_seed_and_an_id_give_the_same_points_on_any_machine():
    def digest(student, seed):
        points = [problem.question.lines[:2] for problem in make_sheet(student, seed).problems]
        return hashlib.sha256("".join(map("".join, points)).encode()).hexdigest()[:12]

    assert digest("Zoë", 7) == "6f8ec744ab45"
    assert len({digest("Zoë", 7), digest("Zoe", 7), digest("Zoë", 8)}) == 3


def test_ids_stay_text(qapp, tmp_path):
    (tmp_path / "ids.txt").write_text("\r\n".join(IDS), "utf-16", newline="")
    folder = tmp_path / "new" / "out"
    rows = make(folder, "--ids", str(tmp_path / "ids.txt"), "--paper", "letter")
    assert [row["student"] for row in rows[::5]] == ["007", "'=1+1", *IDS[2:]]
    assert all(re.fullmatch(r"scenes/[\w-]+\.svmviz", row["scene"], re.ASCII) for row in rows)
    assert len({path.name.lower() for path in (folder / "scenes").iterdir()}) == len(rows)
    assert rows[-5]["alpha"] == make_sheet(IDS[-1], 0).problems[0].answers["alpha"]
    for name in ("sheets.pdf", "key.pdf"):
        assert len(re.findall(rb"/Type /Page\b", (folder / name).read_bytes())) == 2 * len(IDS)
        if shutil.which("pdftotext"):
            text = subprocess.check_output(["pdftotext", "-layout", folder / name, "-"]).decode()
            assert all(student in " ".join(text.split()) for student in IDS)
            assert ("Seed 0" in text) == (name == "key.pdf")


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
        ("--count 1 -o taken", "Could not write into taken"),
    ],
)
def test_a_bad_command_is_refused(qapp, line, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").touch()
    assert main(["sheets", *line.split()]) == 2 and message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
