from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmviz.engine.data.items import Kind
from svmviz.engine.kernels.registry import names_for
from svmviz.lessons import course
from svmviz.scene.comparisons import compared
from svmviz.scene.scene import Scene
from svmviz.ui.features.command_search.entries import entries
from svmviz.ui.features.command_search.matching import matches
from svmviz.views.registry import all_views
from tests.ui.features.test_lessons import Student


def search(app, text):
    app.command("search")
    box = QApplication.activePopupWidget().box
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    app.settle()


def test_the_right_entry_comes_first_and_nothing_is_missing(app):
    found = entries(app.window)
    for typed, title in {
        "rbf": "rbf",
        "gaussian": "gaussian (rbf)",
        "linear": "linear",
        "Three classes?": "Three classes: 3 blobs",
        "3 cl": "Three classes: 3 blobs",
        "dual": "Dual variables",
        "logistic": "Logistic regression",
        "logsitic": "Logistic regression",
        "nu svm": "ν-SVM",
        "sgd": "sgd",
        "kernel": "linear",
        "iris three": "Iris: three species",
        "worked": "Worked solution",
        "6.4": f"6.4 {course.step_titles()[5][1][3]}",
    }.items():
        assert matches(found, typed)[0].title == title, typed
    assert matches(found, "qqqq") == []
    for name, action in app.window.commands.items():
        if action.isVisible() and not action.menu() and name != "search":
            assert action.iconText() in [each.title for each in matches(found, action.iconText())], name


def test_the_questions_of_a_room_are_answered_in_presenter_mode(app):
    app.command("present")
    QTest.keyClick(app.canvas, Qt.Key.Key_Slash)
    QTest.keyClick(QApplication.activePopupWidget().box, Qt.Key.Key_Escape)
    assert app.window.isFullScreen() and QApplication.activePopupWidget() is None
    for text in ("rbf", "logistic", "dual", "three classes"):
        search(app, text)
    assert app.scene.settings.kernel == "rbf" and list(compared(app.scene)) == ["logistic"]
    assert app.scene.class_count == 3 and app.window.workspace.find("dual").active


def test_a_step_is_found_with_its_scene_and_a_question_steps_out_of_it(app):
    student = Student(app)
    search(app, "6.3")
    student.rest()
    scene = app.scene
    assert (student.player.index, scene.settings.C) == (2, 10000)  # as the answer of step 2 leaves it
    search(app, "linear")
    assert (
        student.player.paused and app.scene.points == scene.points and app.scene.settings.kernel == "linear"
    )
    search(app, "return")
    assert student.player.running and app.scene is scene


def test_the_usual_words_and_every_view_and_kernel_are_found(app):
    found = entries(app.window)
    for typed, title in {
        "split": "Hold out test points",
        "feature map": "Feature space",
        "kernel map": "Feature space",
        "grid search": "Heat map",
        "gamma": "17.2 γ and σ",
    }.items():
        assert matches(found, typed)[0].title == title, typed
    for kernel in {name for kind in get_args(Kind) for name in names_for(kind)}:
        assert any(kernel in entry.title for entry in matches(found, kernel)), kernel
    app.command("task_rank")
    for name in all_views():
        app.window.workspace.restore_views(Scene())
        matches(entries(app.window), name.replace("_", " "))[0].run()
        assert app.window.workspace.find(name), name
    search(app, "lasso")
    assert (app.scene.settings.task, app.scene.settings.loss, app.scene.settings.penalty) == (
        "regress",
        "square",
        "l1",
    )
