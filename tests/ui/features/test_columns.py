"""From a table to saved predictions, in the window."""

import csv
import json

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from svmviz.cli import main
from svmviz.files import data
from svmviz.ui.host import Launch
from tests.ui.file_dialogs import answer, choose, idle, open_file, pick, tick

ROWS = [
    f"r{n},{n / 4},{n % 3 / 2},{n % 7 / 3 if n % 5 else ''},{'uv'[n % 2]},{'pq'[n > 9]}\n" for n in range(20)
]


@pytest.fixture
def app(open_app, tmp_path):
    (tmp_path / "train.csv").write_text("id,a,b,c,site,kind\n" + "".join(ROWS))
    (tmp_path / "new.csv").write_text("b,id,a,c,site\n0.5,n1,4.5,1,u\n1,n2,0.25,1,v\n")
    (tmp_path / "labels.txt").write_text("q\np\n")
    app = open_app(settle=False)
    open_file(app, tmp_path / "train.csv")
    return app


def accept(app):
    app.widget("open_accept").click()
    idle(app)


def test_gaps_are_filled_unless_that_is_switched_off(app):
    assert app.widget("open_fill").isChecked() and app.widget("open_summary").text() == "20 points"
    app.widget("open_fill").click()
    idle(app)
    assert "Gaps leave out 4 rows" in app.widget("open_message").text()
    accept(app)
    assert (len(app.scene.points), app.scene.settings.missing) == (16, "drop")


def test_the_window_and_the_command_line_give_one_model(app, tmp_path, capsys):
    accept(app)
    app.settle()
    assert main(["fit", str(tmp_path / "train.csv"), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert app.window.solution.primal == pytest.approx(report["primal"], rel=1e-5) and report["n"] == 20


def test_c_and_epsilon_follow_the_target_when_columns_are_chosen_again(app):
    accept(app)
    for label, expected in (("a", (1.4, 0.14)), ("a", (7, 0.14)), ("kind", (1, 0.1))):
        app.command("choose_columns")
        idle(app)
        pick(app, "open_label", label)
        accept(app)
        assert (app.scene.settings.C, app.scene.settings.epsilon) == expected
        app.document.configure(C=7.0)


def test_columns_are_chosen_again_without_the_file(app, tmp_path):
    accept(app)
    app.document.configure(C=7.0)
    (tmp_path / "train.csv").unlink()
    before = app.scene
    app.command("choose_columns")
    idle(app)
    tick(app, "a", "site")
    accept(app)
    assert (app.scene.feature_names, app.scene.categories) == (("a", "site"), {"site": ("u", "v")})
    assert (len(app.scene.points), app.scene.settings.C, app.scene.settings.categories) == (20, 7, "one-hot")
    app.command("undo")
    assert app.scene is before


def test_a_test_file_with_no_labels_takes_them_from_another(app, tmp_path):
    accept(app)
    app.command("add_test_points")
    choose(app, tmp_path / "new.csv")
    answer(app, "no_labels", "Choose a file of labels…")
    choose(app, tmp_path / "labels.txt")
    assert app.scene.points.labels[app.scene.points.held_out].tolist() == [1, 0]


def test_a_file_that_lacks_a_column_changes_nothing(app, tmp_path):
    accept(app)
    before = app.scene
    (tmp_path / "new.csv").write_text("a,c,site\n1,2,u\n")
    app.command("add_rows_to_predict")
    assert "lacks the column 'b'" in choose(app, tmp_path / "new.csv")["complaint"].text()
    assert app.scene is before


def test_rows_to_predict_are_saved_from_the_banner(app, tmp_path):
    tick(app, "a", "b")
    accept(app)
    app.command("add_rows_to_predict")
    choose(app, tmp_path / "new.csv")
    app.window.grab()
    app.window.banner.button.click()
    idle(app)["ambiguity"].accept()
    choose(app, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open() as file:
        assert [(row["id"], row["prediction"]) for row in csv.DictReader(file)] == [("n1", "q"), ("n2", "p")]


def test_the_command_line_adds_a_test_file(app, tmp_path):
    idle(app)["preview"].reject()
    choices = data.Choices(label="kind", test=tmp_path / "new.csv", test_labels=tmp_path / "labels.txt")
    app.window.launched.emit(Launch(tmp_path / "train.csv", choices, {}, None))
    QTest.qWait(30)
    idle(app)
    assert app.scene.points.held_out.sum() == 2


def test_preprocessing_brings_back_what_the_file_left_out(app):
    app.widget("open_fill").click()
    idle(app)
    tick(app, "a", "b", "c")
    accept(app)
    assert (len(app.scene.points), app.scene.feature_names) == (16, ("a", "b", "c"))
    for command in ("fill_gaps", "one_hot"):
        app.command(command)
        idle(app)
    assert (len(app.scene.points), app.scene.feature_names) == (20, ("a", "b", "c", "site"))


@pytest.mark.parametrize("name", ["train.csv", "new.csv"])
def test_an_export_replaces_no_input(app, tmp_path, name):
    accept(app)
    app.command("add_rows_to_predict")
    choose(app, tmp_path / "new.csv")
    before = (tmp_path / name).read_text()
    app.command("export_csv")
    idle(app)["chooser"].setOption(QFileDialog.Option.DontConfirmOverwrite)
    assert "files that are read" in choose(app, tmp_path / name)["complaint"].text()
    assert (tmp_path / name).read_text() == before
