import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import svmviz
from svmviz.scene.generators import GENERATORS, generated
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.structured import STRUCTURED
from tests.ui.driver import LEFT, MIDDLE, PLAIN, RIGHT, SHIFT, point, wait_until

EMPTY = (2.2, -1.2)


def a_pixel(app):
    return 1.0 / app.canvas.plane.viewport.scale[0]


def test_it_opens_on_a_solved_overlapping_linear_example(app):
    solution = app.window.solution
    assert solution.status == "optimal" and solution.w is not None
    assert 1 <= (solution.slack > 1).sum() <= 3
    assert "Drag" in app.window.banner.label.text()


def test_left_click_adds_the_current_class_and_right_click_the_other(app):
    app.click(EMPTY)
    app.click((-2.2, 1.2), RIGHT)
    app.command("class_0")
    app.click((2.2, -0.8))
    X, y = app.window.points
    assert y[-3:].tolist() == [1, -1, -1]
    assert X[-3] == pytest.approx(EMPTY, abs=a_pixel(app))
    assert app.window.solution is None
    app.settle()
    assert app.window.solution.primal == pytest.approx(svmviz.fit(X, y, kernel="linear").primal, rel=1e-5)


def test_a_drag_is_solved_live_and_is_one_step_of_undo(app):
    before, view, row = app.scene, app.canvas.plane.viewport, app.window.solution.support[0]
    intercepts = []

    def look():
        wait_until(lambda: app.window.solution is not None)
        intercepts.append(app.window.solution.b)

    app.drag(before.points.items[row], EMPTY, each=look)
    assert len(set(intercepts)) > 1
    assert app.scene.points.items[row] == pytest.approx(EMPTY, abs=2 * a_pixel(app))
    assert app.canvas.plane.viewport == view
    after = app.scene
    app.command("undo")
    assert app.scene == before and not app.window.commands["undo"].isEnabled()
    app.command("redo")
    assert app.scene == after


def test_points_and_model_on_the_canvas_always_belong_together(app):
    seen = []
    app.document.figure_changed.connect(lambda: seen.append(app.document.outcome))
    app.drag(app.scene.points.items[0], EMPTY, steps=40)
    app.settle()
    assert any(outcome.fit for outcome in seen)
    for outcome in seen:
        assert outcome.fit is None or np.array_equal(outcome.fit.examples.items, outcome.places)


def test_a_rubber_band_selects_and_keys_act_on_the_selection(app):
    X, y = app.window.points
    app.drag((2.4, 1.2), (0.0, -1.2))
    inside = (X[:, 0] > 0) & (X[:, 0] < 2.4) & (X[:, 1] > -1.2) & (X[:, 1] < 1.2)
    assert app.document.selection.tolist() == np.flatnonzero(inside).tolist()
    for _ in range(3):
        QTest.keyClick(app.canvas, Qt.Key.Key_Up)
    moved = app.window.points[0] - X
    assert moved[inside] == pytest.approx(np.tile([0, 6 * a_pixel(app)], (inside.sum(), 1)))
    assert not moved[~inside].any()
    QTest.keyClick(app.canvas, Qt.Key.Key_L)
    assert (app.window.points[1] == np.where(inside, -y, y)).all()
    QTest.keyClick(app.canvas, Qt.Key.Key_Delete)
    assert (app.window.points[0] == X[~inside]).all()
    for _ in range(3):
        app.command("undo")
    assert (app.window.points[0] == X).all()


def test_shift_click_toggles_a_point_in_the_selection(app):
    X, _ = app.window.points
    app.click(X[0])
    app.click(X[1], modifier=SHIFT)
    assert app.document.selection.tolist() == [0, 1]
    app.click(X[0], modifier=SHIFT)
    assert app.document.selection.tolist() == [1]


def test_spray_and_eraser_are_one_step_each(app):
    count = len(app.scene.points)
    app.command("tool_spray")
    QTest.mousePress(app.canvas.viewport(), LEFT, PLAIN, app.pixel(EMPTY))
    wait_until(lambda: len(app.scene.points) >= count + 5)
    QTest.mouseRelease(app.canvas.viewport(), LEFT, PLAIN, app.pixel(EMPTY))
    sprayed = app.scene
    assert np.hypot(*(sprayed.points.items[count:] - EMPTY).T).max() < 28 * a_pixel(app)
    app.command("tool_erase")
    app.drag((2.2, -0.9), (2.2, -1.6), steps=1)
    assert len(app.scene.points) <= count
    app.command("undo")
    assert app.scene == sprayed
    app.command("undo")
    assert len(app.scene.points) == count


def test_zoom_pan_and_resize_keep_the_aspect(app):
    at = QPointF(app.pixel(EMPTY))
    place = app.canvas.plane.viewport.to_places([at.x(), at.y()])
    before = a_pixel(app)
    wheel = QWheelEvent(
        at, at, QPoint(), QPoint(0, 360), Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(app.canvas.viewport(), wheel)
    assert a_pixel(app) == pytest.approx(before / 1.2**3)
    assert app.canvas.plane.viewport.to_places([at.x(), at.y()]) == pytest.approx(place)
    centre = app.canvas.plane.viewport.centre
    app.drag(centre, centre + np.array([0.5, 0.2]), MIDDLE)
    assert app.canvas.plane.viewport.centre == pytest.approx(centre - [0.5, 0.2], abs=2 * before)
    app.window.resize(900, 800)
    app.settle()
    app.command("fit")
    plane = app.canvas.plane.viewport
    assert plane.scale[0] == pytest.approx(-plane.scale[1])
    assert plane.contains(plane.to_pixels(app.scene.points.items)).all()


def test_the_generator_panel_is_seeded_and_undoable(app):
    before = app.scene
    view = app.open_view("generate")
    shapes = app.widget("generator")
    names = [shapes.itemText(row).split(" (")[0] for row in range(shapes.count())]
    assert names == [
        *(name for name, made in GENERATORS.items() if made.task is Scene().task),
        *STRUCTURED,
    ]
    surface = app.surface(view)
    QTest.mouseClick(surface, LEFT, PLAIN, point(surface.surface.find("generator_moons").box.centre))
    app.type("count", "64")
    first = app.scene.points
    app.widget("next_seed").click()
    assert app.scene.recipe.name == "moons" and len(first) == 64 and app.scene.points != first
    app.type("seed", "1")
    assert app.scene.points == first
    app.type("count", "2.5")
    assert "whole number" in app.window.banner.label.text()
    app.command("undo")
    app.command("undo")
    assert app.scene == before


def test_the_table_sorts_edits_and_shares_the_selection(app):
    table = app.table()
    model = table.model
    titles = [column.title for column in model.columns]
    table.view.sortByColumn(titles.index("ξ"), Qt.SortOrder.DescendingOrder)
    worst = int(app.window.solution.slack.argmax())
    assert model.ids[0] == worst
    assert float(model.index(0, titles.index("α")).data()) == 1
    table.view.selectRow(0)
    assert app.document.selection.tolist() == [worst]
    app.click(app.scene.points.items[3])
    assert [model.ids[index.row()] for index in table.view.selectionModel().selectedRows()] == [3]
    assert model.setData(model.index(0, 1), "0,125")
    assert app.scene.points.items[worst, 0] == 0.125
    for typed, cause in (("nan", "NaN"), ("inf", "infinity"), ("abc", "must be a number")):
        assert not model.setData(model.index(0, 1), typed)
        assert cause in app.window.banner.label.text()
    for typed in ("1.5, -2", "1,5 -2", "1.5,-2", "(1,5; −2)"):
        app.type("new_point", typed)
        assert app.scene.points.items[-1].tolist() == [1.5, -2]
    assert len(app.scene.points) == 34


def test_a_typed_point_may_have_its_class_and_comes_into_view(app):
    app.command("points")
    for typed, label in (("5 2 +1", 1), ("50,2,-1", 0), ("(-70, 90) 1", 1)):
        app.type("new_point", typed)
        assert app.scene.points.labels[-1] == label
    model = app.widget("table").model()
    model.setData(model.index(0, 2), "-900")
    assert app.canvas.plane.viewport.contains(
        app.canvas.plane.viewport.to_pixels(app.scene.points.items)
    ).all()
    app.type("new_point", "5 2 7")
    assert "class must be" in app.window.banner.label.text() and len(app.scene.points) == 33


def test_the_table_shows_a_scattered_selection_of_any_size(open_app, qtbot):
    app = open_app(generated(Scene(), Recipe("blobs", 6000, 0.1, 0)))
    view, document = app.table().view, app.window.document
    document.select(app.scene.points.ids[::2])
    view.scrollToBottom()
    assert [view.selectionModel().isRowSelected(row) for row in (5996, 5997, 5998)] == [True, False, True]
    last = view.visualRect(view.model().index(5999, 0)).center()
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, last)
    assert document.selection.tolist() == [*range(0, 6000, 2), 5999]
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, last)
    assert document.selection.tolist() == [5999]
