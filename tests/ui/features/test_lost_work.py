import os
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmviz.files import atomic, autosave, scene_format
from svmviz.lessons import course
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.ui.features.files import save_controller
from svmviz.ui.features.lessons import panel_of
from svmviz.ui.features.lessons.builder import Builder
from tests.ui.driver import wait_until
from tests.ui.file_dialogs import answer, choose, idle, open_file

LESSON = Path(__file__).parents[2] / "lessons" / "version-1" / "lesson.toml"


@pytest.fixture
def app(open_app, monkeypatch):
    monkeypatch.setattr(save_controller, "AUTOSAVE_MS", 20)
    return open_app(settle=False)


@pytest.fixture
def path(tmp_path):
    scene_format.save(opening(), tmp_path / "mine.svmviz")
    return tmp_path / "mine.svmviz"


def add_point(app, x):
    app.document.edit(edits.add(app.scene, [[x, 0.0]], 1), "adding")


def last_x(scene):
    return scene.points.items[-1, 0]


def start_lesson(app, number):
    app.command(f"lesson_{number}")
    wait_until(lambda: app.window.in_lesson, 20)
    return panel_of(app.window).player


def autosaves(state_folder, suffix):
    return list((state_folder / "autosave").glob(f"*{suffix}"))


def test_saving_over_a_file_that_changed_on_disk_asks_first(app, open_app, path):
    other = open_app(settle=False)
    for each, x in ((app, 7), (other, 8)):
        open_file(each, path)
        add_point(each, x)
    app.command("save")
    assert not idle(app)
    other.command("save")
    answer(other, "changed_on_disk", "Cancel")
    assert last_x(scene_format.load(path)) == 7 and other.window.isWindowModified()
    other.command("save")
    answer(other, "changed_on_disk", "Replace")
    assert last_x(scene_format.load(path)) == 8 and not other.window.isWindowModified()
    add_point(app, 9)
    app.command("quit")
    answer(app, "unsaved", "Save")
    answer(app, "changed_on_disk", "Save as…")
    choose(app, path.with_name("second.svmviz"))
    wait_until(lambda: not app.window.isVisible(), 20)
    assert [last_x(scene_format.load(each)) for each in (path, path.with_name("second.svmviz"))] == [8, 9]


def test_a_file_that_was_only_touched_deleted_or_saved_twice_is_not_asked_about(app, path):
    open_file(app, path)
    for x, disturb in enumerate((lambda: os.utime(path, (1, 1)), path.unlink, lambda: app.command("save"))):
        add_point(app, x)
        disturb()
        app.command("save")
        assert not idle(app) and last_x(scene_format.load(path)) == x


@pytest.mark.parametrize("changed", [False, True])
def test_recovered_work_asks_if_its_file_changed_since_the_crash(app, path, changed):
    slot = autosave.Slot()
    slot.save(opening("rank"), autosave.Title(path.name, path, digest=atomic.digest(path)))
    slot.release()
    if changed:
        scene_format.save(opening("regress"), path)
    app.command("recover")
    answer(app, "recovery", "Restore")
    app.command("save")
    assert ("changed_on_disk" in idle(app)) == changed
    assert scene_format.load(path).settings.task == ("regress" if changed else "rank")


def test_an_autosave_without_a_digest_keeps_its_title():
    slot = autosave.Slot()
    slot.save(opening())
    slot.path.with_suffix(".origin").write_text('["a.svmviz", "a.svmviz", null]')
    assert slot.title == autosave.Title("a.svmviz", Path("a.svmviz"))
    slot.discard()


def type_a_draft(app, text):
    app.command("build_lesson")
    app.widget("builder_take").click()
    app.widget("builder_text").setPlainText(text)
    app.widget("builder_close").click()
    return app.window.findChild(Builder)


def test_a_draft_is_asked_about_on_quitting_and_one_with_a_mistake_keeps_the_window(app, tmp_path):
    builder = type_a_draft(app, "<<cont>> points")
    app.command("quit")
    answer(app, "unsaved", "Cancel")
    for fault in ("step 1, text", ""):
        assert app.window.isVisible()
        app.command("quit")
        answer(app, "unsaved", "Save")
        choose(app, tmp_path / "mine.toml")
        wait_until(lambda: not builder.job.busy, 20)
        assert fault in builder.problem.text()
        app.widget("builder_text").setPlainText("<<count>> points")
    wait_until(lambda: not app.window.isVisible(), 20)
    assert "<<count>> points" in (tmp_path / "mine.toml").read_text("utf-8")


def test_a_draft_is_recovered_after_a_crash(app, open_app, state_folder):
    type_a_draft(app, "Half a $formula")
    wait_until(lambda: autosaves(state_folder, ".svmviz-draft"), 20)
    data = autosaves(state_folder, ".svmviz-draft")[0].read_bytes()
    app.command("quit")
    answer(app, "unsaved", "Don't save")
    wait_until(lambda: not list((state_folder / "autosave").iterdir()), 20)
    (state_folder / "autosave" / "crashed.svmviz-draft").write_bytes(data)
    later = open_app(settle=False)
    later.command("recover")
    answer(later, "recovery", "Restore")
    assert later.widget("builder_text").toPlainText() == "Half a $formula"
    assert later.window.unsaved.works[".svmviz-draft"].value[1][0].scene.points == opening().points
    assert len(autosaves(state_folder, ".svmviz-draft")) == 1


def test_a_damaged_draft_is_named_and_kept(app, state_folder):
    (state_folder / "autosave").mkdir()
    (state_folder / "autosave" / "crashed.svmviz-draft").write_text("{")
    app.command("recover")
    assert "is damaged" in answer(app, "recovery", "Restore")["complaint"].text()
    assert autosaves(state_folder, ".svmviz-draft")


def test_points_edited_in_a_lesson_are_offered_when_it_closes(app, path):
    open_file(app, path)
    own, player = app.scene, start_lesson(app, 9)
    add_point(app, 7)
    edited = app.scene
    start_lesson(app, 4)
    wait_until(lambda: player.lesson.number == 4, 20)
    app.window.docks["lesson"].close_button.click()
    wait_until(lambda: not player.running, 20)
    assert app.scene is own and app.window.commands["keep_lesson_points"].isEnabled()
    assert app.window.banner.button.text() == "Keep the points"
    app.window.banner.button.click()
    assert app.scene.points == edited.points and app.window.isWindowModified()
    assert save_controller.SaveController.of(app.window).origin.path is None
    app.command("undo")
    assert app.scene is own


def test_neither_the_lessons_own_change_nor_an_undone_edit_is_offered(app):
    player = start_lesson(app, 9)
    add_point(app, 7)
    app.command("undo")
    app.settle()
    player.navigate(1)
    wait_until(lambda: player.revealed, 60)
    assert len(app.scene.points) == 3 and not app.window.unsaved.works
    player.leave()
    assert not app.window.commands["keep_lesson_points"].isEnabled()


def test_points_edited_in_a_lesson_are_autosaved_and_asked_about(app, path, state_folder):
    start_lesson(app, 9)
    add_point(app, 7)
    wait_until(lambda: autosaves(state_folder, ".svmviz"), 20)
    assert last_x(scene_format.load(autosaves(state_folder, ".svmviz")[0])) == 7
    open_file(app, path)
    answer(app, "unsaved", "Cancel")
    assert last_x(app.scene) == 7
    app.command("quit")
    answer(app, "unsaved", "Save")
    choose(app, path.with_name("kept.svmviz"))
    wait_until(lambda: not app.window.isVisible(), 20)
    assert last_x(scene_format.load(path.with_name("kept.svmviz"))) == 7


@pytest.mark.parametrize("presenting", [False, True])
def test_page_keys_after_a_lesson_change_nothing(app, presenting):
    own, player = app.scene, start_lesson(app, course.ORDER[-1])
    if presenting:
        app.command("present")
    while not player.is_last:
        player.revealed = True
        player.navigate(1)
    player.revealed = True
    app.widget("lesson_forward_button").setFocus()
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
        QTest.keyClick(app.window.focusWidget(), key)
        QTest.qWait(10)
        assert not player.running and app.scene is own
    if presenting:
        app.document.configure(C=1.0 if own.settings.C != 1 else 2.0)
        QTest.keyClick(app.canvas, Qt.Key.Key_PageDown)
        assert app.scene.settings.C == 3


def drop(app, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    how = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(app.window, kind(QPoint(300, 300), Qt.DropAction.CopyAction, mime, *how))


@pytest.mark.parametrize("way", [open_file, drop])
def test_a_lesson_opens_as_any_file_does(app, way):
    way(app, LESSON)
    wait_until(lambda: app.window.in_lesson, 20)
    assert panel_of(app.window).player.step.title == "Options" and not idle(app)


def test_a_data_file_is_never_offered_for_saving(app, tmp_path):
    (data := tmp_path / "course.csv").write_text("a,b,label\n0,0,0\n0,1,0\n2,0,1\n2,1,1\n")
    open_file(app, data)
    app.document.configure(C=7.0)
    assert not open_file(app, data)
    add_point(app, 5.0)
    app.command("new")
    assert "“course.csv” will not be changed" in idle(app)["unsaved"].text()


def test_the_open_views_come_back_with_a_saved_scene_and_after_a_crash(app, open_app, path, state_folder):
    open_file(app, path)
    add_point(app, 7)
    wait_until(lambda: autosaves(state_folder, ".svmviz"), 20)
    app.open_view("loss_plot", curves=["logistic"])  # after the last edit
    (copy,) = autosaves(state_folder, ".svmviz")
    wait_until(lambda: b"logistic" in copy.read_bytes(), 20)
    app.command("save")
    slot = autosave.Slot()
    wait_until(lambda: not idle(app) and scene_format.load(path).open_views, 20)
    slot.save(scene_format.load(path), autosave.Title("crashed"))
    slot.release()
    reopened, recovered = open_app(settle=False), open_app(settle=False)
    open_file(reopened, path)
    recovered.command("recover")
    recovered.widget("recovery").buttons()[0].click()
    idle(recovered)
    for each in (reopened, recovered):
        assert each.window.workspace.find("loss_plot").options.curves == ("logistic",)
