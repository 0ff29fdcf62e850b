from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from svmviz.ui.preferences import preferences


def in_bar(app, name):
    return app.widget("presenter_bar").findChild(QWidget, name)


def test_presenter_mode_keeps_docks_has_the_controls_and_follows_a_clicker(app):
    app.table()
    app.command("present")
    app.settle()
    assert app.window.isFullScreen() and app.document.style.scale > 1
    assert app.widget("table").isVisible() and app.widget("reading_margin").isVisible()
    assert not app.window.controls.isVisible() and not app.shows("gamma")
    seen = []
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
        QTest.keyClick(app.canvas, key)
        seen.append(app.scene.settings.C)
    assert seen == [3, 10, 3] and in_bar(app, "C").text() == "3"
    in_bar(app, "kernel").setCurrentText("poly")
    in_bar(app, "model").setCurrentText("ν-SVR")
    app.settle()
    assert (app.scene.settings.kernel, app.scene.variant.title) == ("poly", "ν-SVR")
    for name in ("gamma", "degree", "coef0", "C", "nu"):
        assert in_bar(app, name).visibleRegion().boundingRect() == in_bar(app, name).rect(), name
    in_bar(app, "kernel").setCurrentText("expression…")
    app.settle()
    assert in_bar(app, "expression").isVisible() and app.widget("presenter_bar").height() < 250
    QTest.keyClick(app.canvas, Qt.Key.Key_Escape)
    assert (
        not app.window.isFullScreen() and app.window.controls.isVisible() and app.widget("table").isVisible()
    )


def test_the_text_size_has_limits_and_is_remembered(app):
    preferences().setValue("presenter_text_steps", -50)
    app.command("present")
    app.command("smaller_text")
    assert app.document.style.scale == 1
    for name in ("larger_text", "present", "present"):
        app.command(name)
    assert app.document.style.scale == 1.1


def test_a_dock_fills_the_screen_and_the_others_keep_their_state(app):
    window = app.window
    exercise = app.open_view("own_line")
    app.open_view("loss_plot")
    QTest.keyClick(app.canvas, Qt.Key.Key_M)
    app.settle()

    def below_bar():
        return window.rect().adjusted(0, app.widget("presenter_bar").height(), 0, 0)

    assert window.isFullScreen() and window.docks["optimum"].geometry() == below_bar()
    app.open_view("gram")
    app.settle()
    assert window.docks["kernel"].geometry() == below_bar()
    QTest.keyClick(app.canvas, Qt.Key.Key_Escape)
    app.settle()
    assert not window.isFullScreen() and window.docks["kernel"].width() < window.width() / 2
    assert window.workspace.find("own_line") is exercise and exercise.applies
    window.docks["kernel"].full_screen_button.click()
    window.docks["kernel"].close_button.click()
    assert not window.isFullScreen() and window.layout().isEnabled()


def test_the_question_mark_lists_the_shortcuts(app):
    QTest.keyClick(app.canvas, Qt.Key.Key_Question)
    texts = [label.text() for label in app.window.findChild(QDialog).findChildren(QLabel)]
    assert texts[texts.index("Undo") - 1] == app.window.commands["undo"].shortcut().toString()


def test_beside_a_view_the_numbers_go_under_the_plane(app):
    window = app.window
    app.command("present")
    app.open_view("c_path")
    assert app.canvas.geometry().right() == window.width() - 1 and app.widget("reading_margin").isVisible()
    assert app.canvas.geometry().bottom() < window.column.y() and app.canvas.height() > 0.7 * window.height()
    app.command("present")
    app.settle()
    assert window.column.x() > app.canvas.geometry().right() and window.column.width() == 284
