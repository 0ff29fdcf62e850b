import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from svmviz.files import autosave, data, scene_format
from svmviz.paths import resources
from svmviz.scene.generators import opening
from svmviz.scene.history import History
from svmviz.ui import progress_dialog
from svmviz.ui.features.files import save_controller
from svmviz.ui.host import Launch
from svmviz.ui.window import Window
from tests.ui.driver import wait_until
from tests.ui.file_dialogs import answer, choose, idle, open_file, pick, tick

TABLE = "height,weight,kind\n1,2,cat\n2,1,cat\n2,,cat\n1,1.5,cat\n4,5,dog\n5,4,dog\n5,5.5,dog\n"
IRIS = resources() / "examples" / "iris.csv"


@pytest.fixture
def app(open_app):
    return open_app(settle=False)


@pytest.fixture
def pets(tmp_path):
    (tmp_path / "pets.csv").write_text(TABLE)
    return tmp_path / "pets.csv"


def launch(app, path=None, overrides=None, **choices):
    app.window.launched.emit(Launch(path, data.Choices(**choices), overrides or {}, None))
    QTest.qWait(30)
    return idle(app)


def test_a_plain_file_opens_with_no_dialog_as_one_step_and_keeps_its_notes(app, pets):
    before = app.scene
    assert not open_file(app, pets)
    assert (app.scene.class_names, app.scene.feature_names) == (("cat", "dog"), ("height", "weight"))
    assert len(app.scene.points) == 7
    assert "Prepared the data: filled gaps in 1 row." in app.window.banner.label.text()
    assert app.window.windowTitle().startswith("pets.csv")
    assert not app.window.isWindowModified()
    app.command("notes")
    assert "filled gaps" in app.widget("notes").toPlainText()
    app.command("undo")
    assert app.scene is before
    assert app.window.windowTitle().startswith("Untitled")


@pytest.mark.parametrize(("name", "text"), [("&lt;a.csv", "%PDF-1.4"), ("a.svmviz", '{"version": 99}')])
def test_a_failed_load_names_the_file_and_leaves_the_canvas(app, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    before = app.scene
    box = open_file(app, tmp_path / name)["complaint"]
    assert name in box.text()
    assert box.textFormat() == Qt.TextFormat.PlainText
    assert app.scene is before


def test_a_slow_load_shows_progress_and_can_be_cancelled(app, pets, monkeypatch):
    def endless(path, progress, choices):
        while not threading.Event().wait(0.002):
            progress(0.5)

    monkeypatch.setattr(data, "read", endless)
    monkeypatch.setattr(progress_dialog, "DELAY_SECONDS", 0)
    before = app.scene
    app.window.launched.emit(Launch(pets, data.Choices(), {}, None))
    wait_until(lambda: app.window.findChild(progress_dialog.ProgressDialog, "progress"), 20)
    app.widget("progress").reject()
    assert not idle(app)
    assert app.scene is before


def test_the_preview_follows_the_choices(app):
    preview = open_file(app, IRIS)["preview"]
    assert preview.plan.plot_scene.feature_names[0].startswith("PC1")
    tick(app, "sepal length (cm)", "petal width (cm)")
    pick(app, "open_positive", "virginica")
    pick(app, "open_negative", "versicolor")
    assert app.widget("open_summary").text() == "100 points"
    app.widget("open_accept").click()
    assert app.scene.class_names == ("versicolor", "virginica")
    assert app.scene.feature_names == ("sepal length (cm)", "petal width (cm)")


def test_the_preview_offers_all_columns_and_a_numeric_target(app):
    preview = open_file(app, IRIS)["preview"]
    assert preview.plan.scene.points.items.shape == (150, 4) and preview.plan.scene.class_count == 3
    pick(app, "open_label", "petal width (cm)")
    tick(app, "sepal length (cm)")
    app.widget("open_accept").click()
    assert app.scene.settings.task == "regress"
    assert app.scene.feature_names == ("sepal length (cm)", "petal width (cm)")


def test_a_guessed_task_is_noted(app, tmp_path):
    (tmp_path / "a.csv").write_text("dose,effect\n" + "".join(f"{k / 3},{k**0.5}\n" for k in range(20)))
    assert not open_file(app, tmp_path / "a.csv")
    app.command("notes")
    assert "the task is regression" in app.widget("notes").toPlainText()


def test_features_are_standardised_when_scales_differ(app, tmp_path):
    rows = "".join(f"{20 + row * 1.5},{row**2 * 9000.5},{'ab'[row % 2]}\n" for row in range(12))
    (tmp_path / "pay.csv").write_text("age,pay,class\n" + rows)
    assert not open_file(app, tmp_path / "pay.csv")
    assert app.scene.settings.scale == "standard" and app.scene.points.items[1].tolist() == [21.5, 9000.5]


def test_a_workbook_with_two_tables_asks_which(app, tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for sheet, shift in ((book.active, 0), (book.create_sheet("<i>late"), 100)):
        for row in [("a", "b", "class"), *((shift + k + 0.5, k * k / 4, "xy"[k % 2]) for k in range(8))]:
            sheet.append(row)
    book.save(tmp_path / "two.xlsx")
    question = open_file(app, tmp_path / "two.xlsx")["ambiguity"]
    assert "2 sheets" in question.findChild(QLabel).text()
    question.setTextValue("<i>late")
    question.accept()
    assert not idle(app)
    assert app.scene.points.items[0, 0] == 100.5


def test_the_command_line_chooses_as_fit_does(app):
    assert not launch(app, IRIS, {"C": 5.0}, positive="virginica")
    assert app.scene.points.items.shape == (150, 4)
    assert (app.scene.settings.C, app.scene.settings.kernel, app.scene.settings.gamma) == (5, "rbf", "scale")


def test_a_wrong_column_on_the_command_line_is_asked_about(app):
    assert "preview" in launch(app, IRIS, label="colour")
    assert "colour" in app.widget("open_message").text()


def test_a_scene_keeps_the_settings_that_the_command_line_leaves(app, tmp_path):
    scene = opening()
    scene_format.save(replace(scene, settings=replace(scene.settings, kernel="poly")), tmp_path / "a.svmviz")
    launch(app, tmp_path / "a.svmviz", {"C": 7.0})
    assert (app.scene.settings.kernel, app.scene.settings.C) == ("poly", 7)


def test_a_dropped_folder_of_images_opens(app, tmp_path):
    for colour in ("red", "blue"):
        (tmp_path / colour).mkdir()
        for number in range(2):
            Image.new("RGB", (4, 4), colour).save(tmp_path / colour / f"{number}.png")
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(tmp_path))])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPoint(300, 300), actions, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(app.window, event)
        assert event.dropAction() == Qt.DropAction.CopyAction
    assert not idle(app)
    assert (app.scene.points.kind, app.scene.class_names) == ("images", ("blue", "red"))


def test_cells_are_pasted_unless_a_text_box_has_focus(app):
    QApplication.clipboard().setText(TABLE.replace(",", "\t"))
    wait_until(app.window.isActiveWindow, 10)
    for target, count in ((app.widget("C"), len(app.scene.points)), (app.canvas, 7)):
        target.setFocus()
        QTest.keyClick(target, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        target.setProperty("text", "1")
        idle(app)
        assert len(app.scene.points) == count
    assert app.window.isWindowModified()


def test_every_example_opens_with_no_question(app):
    menu = app.window.menus["Examples"]
    menu.aboutToShow.emit()
    kinds = set()
    for action in filter(lambda action: action.text(), menu.actions()):
        action.trigger()
        assert not idle(app)
        assert app.window.windowTitle().startswith(action.text())
        kinds.add(app.scene.points.kind)
        assert ("Data: " in app.window.banner.label.text()) == (app.scene.points.kind == "numbers")
    assert kinds == {"numbers", "strings", "graphs", "images"}


def test_a_saved_scene_comes_back_with_its_view_from_the_recent_files(app, tmp_path):
    app.document.configure(C=3.0)
    app.canvas.plane.zoom(2.0)
    scene, view = app.scene, app.canvas.plane.viewport.limits
    assert app.window.isWindowModified()
    app.command("save")
    choose(app, tmp_path / "a&b.csv")
    assert not app.window.isWindowModified()
    assert [path.name for path in tmp_path.iterdir()] == ["a&b.csv.svmviz"]
    app.command("new")
    assert not len(app.scene.points)
    menu = app.window.menus["Open recent"]
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    idle(app)
    assert replace(app.scene, limits=None) == scene
    assert app.canvas.plane.viewport.limits == pytest.approx(view)


def test_after_undoing_an_opening_save_writes_the_earlier_file(app, tmp_path):
    first, second = tmp_path / "first.svmviz", tmp_path / "second.svmviz"
    for path, task in ((first, "classify"), (second, "regress")):
        scene_format.save(opening(task), path)
        open_file(app, path)
    app.command("undo")
    app.document.configure(C=9.0)
    app.command("save")
    idle(app)
    assert scene_format.load(first).settings.C == 9
    assert scene_format.load(second) == opening("regress")


def test_unsaved_work_is_asked_about_before_it_is_replaced(app, pets, tmp_path):
    app.click((-1.5, 0.9))
    mine = app.scene
    open_file(app, pets)
    answer(app, "unsaved", "Cancel")
    assert app.scene is mine
    open_file(app, pets)
    answer(app, "unsaved", "Save")
    choose(app, tmp_path / "mine")
    assert scene_format.load(tmp_path / "mine.svmviz").points == mine.points
    assert app.scene.class_names == ("cat", "dog")


def test_a_failed_save_is_a_sentence_and_keeps_the_window(app, tmp_path):
    (tmp_path / "gone").mkdir()
    app.command("save")
    choose(app, tmp_path / "gone" / "a.svmviz")
    (tmp_path / "gone").rename(tmp_path / "moved")
    app.document.configure(C=3.0)
    app.command("quit")
    assert "Could not write" in answer(app, "unsaved", "Save")["complaint"].text()
    assert app.window.isVisible()
    assert app.window.isWindowModified()


def test_only_a_user_is_asked_on_closing(open_app):
    scripted, clicked, untouched = (open_app(settle=False) for _ in range(3))
    for app in (scripted, clicked):
        app.document.configure(C=3.0)
    assert scripted.window.close()
    clicked.command("quit")
    answer(clicked, "unsaved", "Don't save")
    wait_until(lambda: not clicked.window.isVisible(), 10)
    for task in ("regress", "rank"):
        untouched.command(f"task_{task}")
        assert not untouched.window.isWindowModified()
    untouched.command("quit")
    assert not untouched.window.isVisible()


def test_a_lesson_is_saved_as_a_copy_and_the_users_work_stays_unsaved(app, tmp_path):
    app.document.configure(C=3.0)
    app.document.swap_history(History(opening("regress")))
    app.command("save")
    choose(app, tmp_path / "copy")
    assert scene_format.load(tmp_path / "copy.svmviz").settings.task == "regress"
    assert app.window.windowTitle().startswith("Untitled")
    assert app.window.isWindowModified()


def test_each_window_autosaves_until_its_work_is_saved_or_dropped(open_app, state_folder, monkeypatch):
    monkeypatch.setattr(save_controller, "AUTOSAVE_MS", 1)
    one, other = open_app(settle=False), open_app(settle=False)
    one.document.configure(C=3.0)
    other.document.configure(C=4.0)

    def copies():
        return list(state_folder.glob("autosave/*.svmviz"))

    wait_until(lambda: len(copies()) == 2, 20)
    assert {scene_format.load(path).settings.C for path in copies()} == {3, 4}
    assert not autosave.orphans()
    one.command("undo")
    other.window.close()
    wait_until(lambda: not copies(), 20)


def test_the_work_of_two_crashed_windows_is_restored(app, tmp_path):
    for task in ("regress", "rank"):
        slot = autosave.Slot()
        slot.save(opening(task), autosave.Title(f"{task}.svmviz", tmp_path / f"{task}.svmviz"))
        slot.release()
    before = set(QApplication.topLevelWidgets())
    launch(app)
    answer(app, "recovery", "Restore")
    (second,) = (w for w in set(QApplication.topLevelWidgets()) - before if isinstance(w, Window))
    windows = {window.document.scene.settings.task: window for window in (app.window, second)}
    for task in ("regress", "rank"):
        assert windows[task].windowTitle().startswith(f"{task}.svmviz")
        assert windows[task].isWindowModified()
        assert np.array_equal(windows[task].document.scene.points.items, opening(task).points.items)
    second.close()
    second.deleteLater()


def test_a_recovered_edit_of_a_data_file_keeps_its_name(app, pets):
    slot = autosave.Slot()
    slot.save(opening("classify"), autosave.Title("pets.csv", source=pets))
    slot.release()
    app.command("recover")
    app.widget("recovery").buttons()[0].click()
    idle(app)
    assert app.window.windowTitle().startswith("pets.csv")
    assert save_controller.SaveController.of(app.window).origin.suggestion(".png") == pets.with_suffix(".png")


def test_a_plus_is_the_positive_class(app, tmp_path):
    (tmp_path / "signs.csv").write_text(TABLE.replace("cat", "+").replace("dog", "-"))
    open_file(app, tmp_path / "signs.csv")
    assert app.scene.class_names == ("-", "+")
    assert app.window.points[1].tolist() == ["+", "+", "+", "+", "-", "-", "-"]


def test_opening_a_file_leaves_the_lesson_and_shows_all_its_points(app, tmp_path):
    (tmp_path / "far.csv").write_text("a,b,kind\n101.5,102,cat\n102,101,cat\n104,105.5,dog\n105,104,dog\n")
    app.command("lesson_1")
    wait_until(lambda: app.window.in_lesson, 20)
    open_file(app, tmp_path / "far.csv")
    wait_until(lambda: app.scene.class_names == ("cat", "dog") and app.document.at_rest, 60)
    assert not app.window.in_lesson and app.document.history is app.document.own_history
    left, right, _, _ = app.window.canvas.plane.viewport.limits
    assert 90 < left < 101.5 < 105 < right


def test_the_preview_names_the_sheet_that_was_found(app, tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["About these data"])
    sheet = book.create_sheet("Pets")
    for number in range(9):
        sheet.append([number / 3, number % 4 / 7, "pqr"[number % 3]])
    book.save(tmp_path / "pets.xlsx")
    open_file(app, tmp_path / "pets.xlsx")
    assert app.widget("open_sheet").currentText() == "Pets"


def test_enter_in_the_preview_opens_the_file(app):
    preview = open_file(app, IRIS)["preview"]
    QTest.qWait(50)
    QTest.keyClick(preview.focusWidget(), Qt.Key.Key_Return)
    idle(app)
    assert len(app.scene.points) == 150
