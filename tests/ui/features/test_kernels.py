import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.views.space.camera import Camera
from tests.ui.driver import LEFT, PLAIN


@pytest.mark.parametrize(("typed", "marked"), [("rbf + <b>", "&lt;"), ("2*", " "), ("x3*rbf*z3", "x3")])
def test_a_mistake_is_pointed_at_and_the_kernel_stays(app, typed, marked):
    app.choose("kernel", "expression…")
    app.type("expression", typed)
    place = app.widget("expression_mistake")
    assert place.isVisible() and f">{marked}</b>" in place.text()
    assert app.scene.settings.kernel == "linear"
    app.type("expression", "rbf + linear")
    app.settle()
    assert not place.isVisible() and app.widget("expression_verdict").text() == "Valid by construction."


def test_a_string_is_typed_predicted_and_added(app):
    view = app.open_view("strings")
    app.widget("example_strings").click()
    app.settle()
    QTest.keyClicks(app.widget("new_string"), "a<a")
    assert "Predicted: " in app.text(view)
    app.screen()
    app.widget("add_string_1").click()
    app.settle()
    assert (app.scene.points.items[-1], app.scene.points.labels[-1]) == ("a<a", 1)
    assert app.widget("new_string").text() == ""


def test_the_3d_picture_turns_by_mouse_and_keys_and_selects(open_app):
    app = open_app(edits.configure(opening(), kernel="rbf"))
    view = app.open_view("feature_space")
    app.widget("space_picture_3d").click()
    widget = app.surface(view)
    before = widget.grab().toImage()
    QTest.mousePress(widget, LEFT, PLAIN, QPoint(20, 200))
    QTest.mouseMove(widget, QPoint(120, 200))
    QTest.mouseRelease(widget, LEFT, PLAIN, QPoint(120, 200))
    assert view.options.camera.azimuth == Camera().azimuth + 45 and widget.grab().toImage() != before
    QTest.keyClick(widget, Qt.Key.Key_Down)
    assert view.options.camera.elevation > Camera().elevation
    QTest.keyClick(widget, Qt.Key.Key_Home)
    assert view.options.camera == Camera()
    app.surface(view)
    row = int(view.orbit.pixels[:, 1].argmin())
    QTest.mouseClick(widget, LEFT, PLAIN, QPoint(*np.rint(view.orbit.pixels[row]).astype(int).tolist()))
    assert app.document.selection.tolist() == [app.scene.points.ids[row]]
