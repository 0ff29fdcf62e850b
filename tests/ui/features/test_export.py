import csv

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import svmviz
from svmviz.draw.box import Box
from svmviz.scene import structured
from svmviz.scene.generators import opening
from svmviz.scene.holdout import hold_out
from svmviz.scene.scene import Scene
from svmviz.ui.features.export.snapshot import Snapshot, step_caption
from svmviz.ui.picture.page_setup import PageSetup
from tests.ui.file_dialogs import answer, choose, idle


def export(app, command, path, **choices):
    app.command(command)
    for name, value in choices.items():
        box = app.widget(f"export_{name}")
        box.setCurrentText(value) if isinstance(value, str) else box.setValue(value)
    idle(app)
    app.widget("export_save").click()
    return choose(app, path)


def test_a_picture_has_the_size_the_theme_and_the_overlays_but_not_the_selection(app, tmp_path):
    app.canvas.plane.overlays.append(lambda ctx: ctx.painter.rectangle(Box(200, 200, 20, 20), "#ff00ff"))
    export(app, "export_picture", tmp_path / "plain", width=640, height=480, theme="dark")
    app.command("select_all")
    export(app, "export_picture", tmp_path / "selected", width=640, height=480, theme="dark")
    picture = Image.open(tmp_path / "plain.png")
    assert picture.size == (640, 480)
    assert picture.getpixel((210, 210)) == (255, 0, 255)
    assert max(picture.getpixel((0, 0))) < 60
    assert np.array_equal(picture, Image.open(tmp_path / "selected.png"))


@pytest.mark.parametrize(("form", "start"), [("SVG", b"<?xml"), ("PDF", b"%PDF")])
def test_feature_space_exports_as_vectors(open_app, tmp_path, form, start):
    app = open_app(structured.example("images"))
    assert not export(app, "export_picture", tmp_path / "a", format=form)
    assert (tmp_path / f"a.{form.lower()}").read_bytes().startswith(start)


def test_a_write_error_is_a_sentence(app, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", full)
    app.command("export_csv")
    assert choose(app, tmp_path / "a.csv")["complaint"].text().startswith("Could not write")


def test_the_copied_picture_has_the_canvas_shape(app):
    app.command("copy_picture")
    idle(app)
    image = QApplication.clipboard().image()
    assert image.width() / image.height() == pytest.approx(app.canvas.width() / app.canvas.height(), rel=0.01)


@pytest.mark.parametrize("subject", ["a sweep of C", "the solver's run"])
def test_an_animation_has_its_frames_and_leaves_the_scene(app, tmp_path, subject):
    before = app.scene
    assert not export(app, "export_animation", tmp_path / "a", subject=subject, frames=4, size="small, 4:3")
    with Image.open(tmp_path / "a.gif") as film:
        assert (film.n_frames, film.size) == (4, (640, 480))
    assert app.scene is before


def test_a_filmed_run_goes_from_the_start_to_the_optimum(app):
    figures = list(Snapshot(app.scene, None, None).run(PageSetup.of((400, 300)), 5, lambda share: None))
    steps = [figure.outcome.fit.iterations for figure in figures]
    assert steps == sorted(set(steps))
    assert step_caption(figures[0]) == "smo, step 0"
    assert figures[-1].outcome.fit.primal == pytest.approx(app.document.solved.fit.primal, rel=1e-5)


def test_exported_numbers_are_of_the_present_settings_even_while_solving(app, tmp_path):
    app.command("export_csv")
    idle(app)
    app.document.configure(C=0.02)
    choose(app, tmp_path / "a")
    assert (tmp_path / "a.csv").read_bytes().startswith("\ufeffx₁".encode())  # Excel needs the mark
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["f"]) for row in rows] == pytest.approx(app.settle().outcome.decision, abs=1e-4)
    app.command("export_libsvm")
    choose(app, tmp_path / "a")
    assert len((tmp_path / "a.libsvm").read_text().splitlines()) == len(rows)


def test_test_points_go_to_a_second_libsvm_file_which_is_replaced_only_on_request(open_app, tmp_path):
    app = open_app(hold_out(opening(), 0.2))
    training, test = tmp_path / "a.libsvm", tmp_path / "a.libsvm.t"
    test.write_text("precious")
    for reply in ("Cancel", "Replace"):
        assert test.read_text() == "precious" and not training.exists()
        app.command("export_libsvm")
        choose(app, tmp_path / "a")
        answer(app, "replace_test_file", reply)
    points = app.scene.points
    assert (points.items[~points.held_out] == svmviz.load(training).X).all()
    assert (points.items[points.held_out] == svmviz.load(test).X).all()
    assert "a.libsvm.t" in app.window.banner.label.text()


def test_the_copied_script_rebuilds_the_model(app):
    app.command("copy_script")
    idle(app)
    names = {}
    exec(QApplication.clipboard().text(), names)
    values = names["model"].decision_function(app.scene.points.items)
    assert values == pytest.approx(app.document.outcome.decision, abs=1e-3)


@pytest.mark.parametrize(
    ("scene", "command", "cause"),
    [
        (Scene(), "copy_script", "no model"),
        (Scene(), "export_animation", "no model"),
        (structured.example("strings"), "export_libsvm", "strings"),
    ],
)
def test_what_cannot_be_exported_is_refused_with_its_cause(open_app, scene, command, cause):
    app = open_app(scene)
    app.command(command)
    assert not idle(app)
    assert cause in app.window.banner.label.text()


@pytest.mark.parametrize("command", ["export_picture", "export_animation"])
def test_enter_in_a_form_goes_on_to_save(app, command):
    app.command(command)
    (form,) = idle(app).values()
    assert all(button.icon().isNull() for button in form.buttons.buttons())
    QTest.qWait(50)
    assert form.focusWidget() not in (None, *form.buttons.buttons())
    QTest.keyClick(form.focusWidget(), Qt.Key.Key_Return)
    assert "chooser" in idle(app)


def test_an_animation_sweeps_any_setting(app, tmp_path, monkeypatch):
    shown, frame = [], Snapshot._frame
    monkeypatch.setattr(
        Snapshot, "_frame", lambda *args: shown.append(args[3].settings.gamma) or frame(*args)
    )
    app.document.configure(kernel="rbf", gamma=1.0)
    assert not export(app, "export_animation", tmp_path / "a", subject="a sweep of γ", frames=3)
    assert len(shown) == 3 and shown[1] / shown[0] == pytest.approx(shown[2] / shown[1]) and shown[2] > 1


def test_an_open_view_changes_neither_the_shape_nor_the_limits_of_a_picture(app):
    def copied():
        app.settle()
        app.command("copy_picture")
        idle(app)
        return QApplication.clipboard().image()

    alone = copied()
    QApplication.clipboard().clear()
    app.open_view("c_path")
    assert copied() == alone and alone.width() > alone.height()
