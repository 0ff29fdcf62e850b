from PySide6.QtWidgets import QApplication

from svmviz.files import links, scene_format
from svmviz.ui.features.publish import form
from tests.ui.driver import wait_until


def test_a_copied_link_opens_in_another_window_with_its_view(app, open_app):
    app.click((1.5, 1))
    app.open_view("dual")
    app.command("copy_link")
    dialog = app.widget("site_address")
    dialog.setTextValue("https://example.org/svm")
    dialog.accept()
    assert QApplication.clipboard().text().startswith("https://example.org/svm/#data=")
    other = open_app()
    other.command("paste")
    wait_until(lambda: other.scene.points == app.scene.points)
    assert other.window.workspace.find("dual")


def test_a_step_s_link_opens_that_step_and_a_damaged_one_changes_nothing(app):
    before = app.scene
    QApplication.clipboard().setText("https://example.org/#data=eJy")
    app.command("paste")
    assert "damaged" in app.window.banner.label.text() and app.scene is before
    QApplication.clipboard().setText(address := "https://example.org/#lesson=8&step=2&v=1")
    app.command("paste")
    wait_until(lambda: app.window.in_lesson)
    QApplication.clipboard().clear()
    app.command("copy_link")
    app.widget("site_address").setTextValue("https://example.org")
    app.widget("site_address").accept()
    assert QApplication.clipboard().text() == address


def test_publish_passes_on_the_present_scene_and_tells_a_refusal(app, tmp_path, monkeypatch):
    (tmp_path / "notes.txt").touch()
    app.command("publish")
    app.widget("publish_scene").setChecked(True)
    app.widget("publish_name").setText("Week 1/2")
    app.widget("publish_folder").setText(str(tmp_path))
    app.widget("publish_run").click()
    wait_until(lambda: "holds other files" in app.widget("publish_message").text())
    published = {}

    def build(paths, *_):
        published.update({links.link_name(path.stem): scene_format.load(path) for path in paths})

    monkeypatch.setattr(form, "build", build)
    app.widget("publish_run").click()
    wait_until(app.widget("publish_preview").isEnabled)
    assert published["week-1-2"].points == app.scene.points
