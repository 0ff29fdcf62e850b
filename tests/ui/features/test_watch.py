"""The widgets and commands of the Evaluate views and of the solver's."""

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from svmviz.files.data import Choices
from svmviz.scene.generators import opening
from svmviz.ui.host import Launch
from svmviz.views.solver.marks import HIGHLIGHT
from tests.ui.driver import LEFT, wait_until


def highlighted(app, row):
    x, y = app.pixel(app.document.outcome.places[row]).toTuple()
    around = app.screen()[y - 20 : y + 21, x - 20 : x + 21]
    return (abs(around - QColor(HIGHLIGHT).getRgb()[:3]).max(axis=2) < 12).sum() > 60


def test_a_step_lights_its_pair_and_stepping_back_restores_the_picture(app):
    app.command("watch_step")
    app.settle()
    player, picture = app.window.workspace.find("watch").player, app.screen()
    QTest.mouseClick(app.widget("watch_step"), LEFT)
    app.settle()
    assert app.widget("watch_position").text() == "2"
    assert all(highlighted(app, row) for row in player.frame.working_set[:, 0])
    app.command("watch_back")
    app.settle()
    assert np.array_equal(app.screen(), picture)
    app.widget("watch_timeline").setValue(4)
    app.settle()
    assert app.document.outcome.fit.iterations == 4
    app.type("watch_position", "2.5")
    assert "whole number" in app.window.banner.label.text()


def test_watching_goes_on_behind_another_tab(open_app):
    app = open_app(opening("rank"))
    app.open_view("watch")
    app.open_view("ranking")
    assert app.document.watching
    app.command("watch_step")
    app.settle()
    assert app.document.watching and app.document.outcome.fit.iterations == 1


def test_points_are_held_out_from_the_data_menu_and_the_threshold_reaches_the_solution(app):
    app.command("test_points")
    app.settle()
    app.widget("test_hold_out").click()
    app.settle()
    plain = app.screen()
    app.type("threshold", "-1")
    outcome = app.settle().outcome
    assert app.scene.points.held_out.sum() == 8 and (app.screen() != plain).any()
    assert (app.window.solution.predict(outcome.places) > 0).tolist() == (outcome.decision > -1).tolist()


def test_a_file_opens_with_its_truth_and_its_test_points(app, tmp_path):
    for name, text in (
        ("train", "a,b,label\n0,0,0\n0.2,1,0\n1,0.1,1\n0.9,1,1\n"),
        ("test", "a,b,label\n0.1,0.5,0\n"),
        ("grid", "a,b,prob\n0,0,0.1\n1,0,0.8\n0,1,0.1\n1,1,0.8\n"),
    ):
        (tmp_path / f"{name}.csv").write_text(text)
    choices = Choices(label="label", test=tmp_path / "test.csv", truth=str(tmp_path / "grid.csv"))
    app.window.launched.emit(Launch(tmp_path / "train.csv", choices, {"kernel": "linear"}, None))
    wait_until(lambda: app.scene.points.held_out.any(), 30)
    assert [label for label, _ in app.settle().ghosts] == ["Bayes boundary"]
    assert app.widget("reading_true_error").text() == "15.0%"
