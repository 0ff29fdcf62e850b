"""The window and its worker thread, when solves are long, slow to start or broken."""

import threading

import pytest

from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.lessons import course
from svmviz.live import incremental_solver, jit_warmup
from svmviz.scene import edits
from svmviz.scene.generators import generated
from svmviz.scene.scene import Recipe, Scene
from svmviz.ui.features.lessons import panel_of
from svmviz.views.optimum import dual
from tests.ui.driver import wait_until


def endless():
    return edits.configure(generated(Scene(), Recipe("overlap", 3000, 0.8, 0)), solver="platt", C=1e6)


def our_threads():
    return {thread for thread in threading.enumerate() if thread.name.startswith("svmviz")}


def test_clicks_are_taken_while_the_solver_is_prepared(open_app, monkeypatch):
    go, prepare = threading.Event(), jit_warmup.prepare
    monkeypatch.setattr(jit_warmup, "_is_loaded", False)
    monkeypatch.setattr(jit_warmup, "prepare", lambda *how: go.wait(60) and prepare(*how))
    app = open_app(settle=False)
    app.click((2.0, -1.0))
    assert len(app.canvas.plane.figure.outcome.places) == 31 and app.window.solution is None
    assert "Preparing" in app.window.banner.label.text()
    go.set()
    app.settle()
    assert len(app.window.solution.alpha) == 31


def test_while_it_compiles_a_small_scene_follows_a_drag_and_a_large_one_waits(open_app, monkeypatch):
    monkeypatch.setattr(jit_warmup, "_is_loaded", False)
    for name in ("is_plain", "is_compiling"):
        monkeypatch.setattr(compilation, name, lambda: True)
    app = open_app()
    before = app.window.solution
    app.drag(tuple(app.document.scene.points.items[0]), (0.5, 0.5))
    app.settle()
    assert app.window.solution.status == "optimal" and app.window.solution.b != before.b
    large = generated(Scene(), Recipe("moons", 1200, 0.1, 0))
    app.document.edit(large, "test", replaces_data=True)
    wait_until(lambda: "Compiling the solver" in app.window.banner.label.text())
    app.window.banner.notify("Opened.")
    assert app.window.banner.label.text().startswith("Opened. Compiling")
    assert app.window.solution is None
    app.command("undo")
    app.settle()
    assert len(app.window.solution.alpha) == 30 and not jit_warmup.is_ready()
    app.command("redo")
    for name in ("is_plain", "is_compiling"):
        monkeypatch.setattr(compilation, name, lambda: False)
    app.settle()
    assert len(app.window.solution.alpha) == 1200 and "Compiling" not in app.window.banner.label.text()


def test_a_lesson_can_be_read_before_anything_is_solved(open_app, monkeypatch):
    go, prepare = threading.Event(), jit_warmup.prepare
    monkeypatch.setattr(jit_warmup, "_is_loaded", False)
    monkeypatch.setattr(jit_warmup, "prepare", lambda: go.wait(60) and prepare())
    page = panel_of(open_app(settle=False).window).page
    page.player.begin(finish(course.find_lesson("11")))
    wait_until(lambda: page.content.text)
    early = page.content
    assert early.text and r"\text{?}" in early.question
    go.set()
    wait_until(lambda: page.content.options)
    assert page.content.text == early.text and r"\text{?}" not in page.content.question


def test_a_long_solve_streams_and_gives_way_to_a_newer_edit(app):
    running = []
    app.document.figure_changed.connect(lambda: running.append(app.document.outcome.fit))
    app.document.edit(endless(), "test", replaces_data=True)
    wait_until(lambda: len({fit.iterations for fit in running if fit and fit.status == "running"}) >= 3)
    assert app.window.solution is None and "solving" in app.widget("reading_status").text()
    app.command("undo")
    app.settle()
    assert len(app.window.solution.alpha) == 30


def test_a_long_solve_can_be_stopped_and_says_so(open_app):
    app = open_app(endless(), settle=False)
    wait_until(lambda: app.shows("stop"))
    app.widget("stop").click()
    assert app.settle().outcome.fit.status == app.window.solution.status == "stopped"
    assert app.widget("reading_status").text().startswith("stopped") and not app.widget("stop").isVisible()
    app.canvas.plane.zoom(2.0)
    assert app.settle().outcome.fit.status == "stopped"
    app.choose("solver", "smo")
    assert app.settle().outcome.fit.status == "optimal"


def test_closing_in_mid_solve_ends_the_threads(open_app):
    before = our_threads()
    app = open_app(endless(), settle=False)
    wait_until(lambda: app.document.outcome.fit is not None)
    started = our_threads() - before
    app.window.close()
    wait_until(lambda: not any(thread.is_alive() for thread in started), 10)
    assert started


def test_an_error_in_the_worker_becomes_a_message_and_the_points_stay(app, monkeypatch, logged_errors):
    with monkeypatch.context() as patch:
        patch.setattr(incremental_solver, "start", lambda *_: 1 / 0)
        app.click((2.0, -1.0))
        figure = app.settle()
    assert logged_errors.pop().exc_info[0] is ZeroDivisionError
    assert "a bug in svmviz, not a mistake of yours (ZeroDivisionError" in app.window.banner.label.text()
    assert len(figure.outcome.places) == 31 and not figure.boundary
    app.type("C", "2")
    assert app.settle().boundary


@pytest.mark.parametrize(("kind", "is_bug"), [(InputError, False), (ValueError, True)])
def test_only_bad_input_is_told_as_the_users_mistake(app, monkeypatch, logged_errors, kind, is_bug):
    def fail(*_):
        raise kind("The cause.")

    monkeypatch.setattr(dual, "dual_picture", fail)
    in_dock = app.text(app.open_view("dual"))
    app.window.workspace.close("dual")
    app.settle()
    monkeypatch.setattr(incremental_solver, "start", fail)
    app.type("C", "2")
    said = app.settle().outcome.hint, in_dock
    threads = {record.threadName for record in logged_errors if record.exc_info[0] is kind}
    assert threads == ({"svmviz-solver", "svmviz-background"} if is_bug else set())
    assert all(("a bug in svmviz" in text) if is_bug else text == "The cause." for text in said)
    if is_bug:
        logged_errors.clear()


def test_each_solve_starts_from_the_last(app, monkeypatch):
    last, starts, start = app.document.outcome.fit, [], incremental_solver.start
    monkeypatch.setattr(incremental_solver, "start", lambda *how: starts.append(how[2]) or start(*how))
    app.canvas.plane.zoom(2.0)
    app.settle()
    assert not starts
    app.type("C", "2")
    app.settle()
    assert starts == [last]
