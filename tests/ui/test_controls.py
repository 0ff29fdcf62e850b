import math
from dataclasses import replace

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QScrollBar, QWidget
from sklearn.svm import SVC

from svmviz.draw.numerals import parse
from svmviz.scene import edits
from svmviz.scene.points import Points
from svmviz.ui.widgets import Choice
from svmviz.views.registry import all_views
from tests.ui.driver import wait_until


def visible(app, *names):
    return {name for name in names if app.shows(name)}


@pytest.mark.parametrize(
    ("kernel", "shown"),
    [
        ("linear", set()),
        ("poly", {"gamma", "degree", "coef0"}),
        ("rbf", {"gamma"}),
        ("laplacian", {"gamma"}),
        ("sigmoid", {"gamma", "coef0"}),
    ],
)
def test_only_the_parameters_that_apply_are_shown(app, kernel, shown):
    app.choose("kernel", kernel)
    assert visible(app, "gamma", "degree", "coef0", "loss", "epsilon", "expression") == shown
    assert app.settle().boundary


def test_c_takes_any_typed_value(app):
    for typed, value in (("1e3", 1000), ("0,5", 0.5), ("1/4", 0.25), ("3e9", 3e9), ("∞", math.inf)):
        app.type("C", typed)
        assert value == app.scene.settings.C
    assert app.widget("hard").isChecked()


def test_bad_values_are_refused_by_name(app):
    app.choose("kernel", "poly")
    before = app.scene
    for name, typed, cause in (
        ("C", "0", "C must be greater than 0"),
        ("C", "nan", "NaN"),
        ("C", "1,000", "1000 or 1.000"),
        ("gamma", "-1", "gamma must be greater than 0"),
        ("gamma", "inf", "infinity"),
        ("degree", "2.5", "whole number"),
    ):
        shown = app.widget(name).text()
        app.type(name, typed)
        assert cause in app.window.banner.label.text()
        assert app.scene is before and app.widget(name).text() == shown


def test_a_sweep_of_the_slider_is_one_step(app):
    slider = app.widget("C_slider")
    slider.setSliderDown(True)
    slider.setValue(slider.minimum())
    assert app.scene.settings.C == 1e-3
    slider.setValue(slider.maximum())
    slider.setSliderDown(False)
    assert app.scene.settings.C == 1e6
    app.command("undo")
    assert app.scene.settings.C == 1 and app.widget("C").text() == "1" and slider.value() == 0


@pytest.mark.parametrize("solver", ["smo", "platt", "interior-point"])
def test_the_numbers_are_those_of_an_independent_solver(app, solver):
    app.choose("solver", solver)
    app.settle()
    X, y = app.window.points
    model = SVC(kernel="linear", tol=1e-9).fit(X, y)
    w, alpha = model.coef_[0], np.abs(model.dual_coef_[0])
    slack = np.maximum(0, 1 - y * model.decision_function(X))
    expected = {
        "b": model.intercept_[0],
        "margin": (w @ w) ** -0.5,
        "penalty": w @ w / 2,
        "loss": slack.sum(),
    }
    for key, value in expected.items():
        assert parse(app.widget(f"reading_{key}").text(), key) == pytest.approx(value, rel=1e-3)
    assert app.widget("reading_support").text() == f"{(alpha < 1).sum()} free, {(alpha == 1).sum()} bound"
    assert app.widget("reading_error").text().startswith(f"{(slack > 1).sum()} of 30")
    assert app.widget("reading_status").text().startswith("optimal")


def test_a_loss_without_a_margin_claims_none(app):
    app.choose("solver", "sgd")
    app.choose("loss", "logistic")
    figure = app.settle()
    assert figure.boundary and not any(figure.margins) and not figure.outcome.free.any()
    assert not visible(app, "reading_margin", "reading_support")
    assert not app.widget("hard").isEnabled() and "finite C" in app.widget("hard").toolTip()
    app.choose("kernel", "rbf")
    penalties = app.widget("penalty").model()
    assert not penalties.item(1).isEnabled() and "explicit weights" in penalties.item(1).toolTip()
    app.choose("solver", "smo")
    assert app.scene.settings.loss == "hinge"


def test_typing_in_a_box_triggers_no_shortcut(app):
    box = app.widget("C")
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "1e-2")
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert app.scene.settings.C == 0.01 and app.window.commands["tool_point"].isChecked()


@pytest.mark.parametrize("spread", [0.2, 300.0, 1e-3])
def test_the_gamma_in_use_is_shown_under_scale_and_a_nudge_starts_from_it(app, spread):
    app.document.configure(kernel="rbf", gamma="scale")
    X = spread * np.random.default_rng(0).normal(size=(20, 2))
    scene = replace(app.scene, points=Points.of(X, np.arange(20) % 2))
    app.document.edit(edits.change(scene, [0], held_out=True), "opening", replaces_data=True)
    gamma = 1 / (2 * X[1:].var())
    assert app.settle().outcome.fit.kernel.gamma == pytest.approx(gamma)
    assert parse(app.widget("gamma").text(), "γ") == pytest.approx(gamma, rel=5e-3)
    assert visible(app, "gamma_rule") and app.scene.settings.gamma == "scale"
    QTest.keyClick(app.widget("gamma_slider"), Qt.Key.Key_Right)
    assert app.scene.settings.gamma == pytest.approx(gamma * 10**0.1, rel=0.08)
    assert not visible(app, "gamma_rule")


def test_a_refilled_choice_has_items_made_in_python(qtbot):
    choice = Choice("Letters")
    qtbot.addWidget(choice)
    for letters in ("abc", "de"):
        choice.offer(dict.fromkeys(letters, ""), letters[1], {letters[0]: "Not now."})
        items = [choice.model().item(row) for row in range(choice.count())]
        assert "".join(item.text() for item in items) == letters and choice.currentText() == letters[1]
        assert all(map(shiboken6.createdByPython, items)) and not items[0].isEnabled()


def test_no_two_commands_share_a_shortcut(app):
    keys = [key.toString() for action in app.window.commands.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_every_control_has_a_name_and_no_dock_outgrows_a_small_screen(app):
    for name in (*all_views(), "lesson"):
        if name == "lesson":  # it starts once it is read
            app.command(name)
            wait_until(lambda: app.window.in_lesson)
        dock = app.window.docks[name if name == "lesson" else app.open_view(name).group]
        content = dock.widget()
        app.settle()
        assert content.isVisible(), name
        assert app.window.size().toTuple() == (1280, 690), name
        for widget in content.findChildren(QWidget) + app.window.controls.findChildren(QWidget):
            own = (
                widget.isVisible()
                and not widget.objectName().startswith("qt_")
                and not isinstance(widget, QScrollBar)
            )
            if own and isinstance(widget, QAbstractButton | QAbstractSlider | QComboBox | QLineEdit):
                assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), (
                    name,
                    widget,
                )
        dock.close()
        wait_until(lambda: not app.window.in_lesson)


def test_docks_that_share_a_side_keep_their_room_and_only_the_front_one_works(app):
    behind, front = app.open_view("c_path"), app.open_view("dual")
    app.settle()
    assert app.surface(front).height() > 0.35 * app.window.height()
    assert front.active and not behind.active


def test_sigma_and_gamma_follow_each_other(app):
    app.document.configure(kernel="rbf", gamma=2.0)
    assert visible(app, "gamma", "sigma") == {"gamma"}
    app.widget("width_sigma").click()
    assert visible(app, "gamma", "sigma") == {"sigma"}
    assert app.widget("sigma").text() == "0.5"
    app.widget("sigma").setText("0.03")
    app.widget("sigma").editingFinished.emit()
    assert app.scene.settings.gamma == pytest.approx(1 / (2 * 0.03**2))
    app.widget("width_gamma").click()
    assert (app.widget("sigma").text(), app.widget("gamma").text()) == ("0.03", "556")
