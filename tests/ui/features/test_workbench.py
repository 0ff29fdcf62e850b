import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmviz.figure import kernel_rules
from svmviz.scene import edits, structured
from svmviz.scene.generators import generated, opening
from svmviz.scene.scene import Recipe, Scene
from tests.ui.driver import LEFT, PLAIN


def opened(app, name):
    view = app.window.open_dock(name)
    app.settle()
    return view


def click_row(table, row):
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, table.visualRect(table.model().index(row, 0)).center())


def test_the_gram_matrix_is_sorted_and_linked_both_ways(open_app):
    app = open_app(edits.configure(opening(), kernel="rbf", gamma=0.5))
    view = opened(app, "gram")
    points, found = app.scene.points, view.matrix.gram.inspection
    items = points.items[found.rows]
    assert (np.diff(points.labels[found.rows]) >= 0).all()
    np.testing.assert_allclose(found.gram, np.exp(-0.5 * ((items[:, None] - items) ** 2).sum(-1)), atol=1e-12)
    assert view.caption.text().startswith("Valid by construction")
    assert (view.plot.values > 0).sum() == len(points)

    app.click((20, 3), canvas=view.matrix)
    assert set(app.document.selection) == set(points.ids[found.rows[[3, 20]]])
    QTest.keyClick(view.matrix, Qt.Key.Key_Right)
    assert view.matrix.marked().tolist() == [3, 21]

    app.click(items[7])
    assert view.matrix.marked().tolist() == [7]
    assert app.settle().similarity
    app.screen()
    app.window.close_dock("gram")
    assert not app.settle().similarity and view.overlay not in app.canvas.plane.overlays


def test_the_verdict_follows_the_kernel_and_sampling_is_said(open_app):
    app = open_app(generated(Scene(), Recipe("moons", 500, 0.2, 1)))
    view = opened(app, "gram")
    assert "400 of the 500" in view.sampling.text()
    for kernel, words in (("2*rbf - rbf", "Not known"), ("rbf - linear", "Disproved")):
        app.document.configure(kernel=kernel, C=0.01)
        app.settle()
        assert view.caption.text().startswith(words)
    assert (view.plot.values < 0).sum() == 2
    app.command("clear")
    app.settle()
    assert "no training points" in view.caption.text()


def test_both_ways_give_the_same_number(open_app):
    scene = edits.add(Scene(), [[1.0, 2.0], [3.0, 1.0]], [0, 1])
    app = open_app(edits.configure(scene, kernel="poly", degree=2, gamma=1.0, coef0=1.0))
    view = opened(app, "gram")
    app.command("select_all")
    app.settle()
    assert [row[0] for row in view.features.rows] == ["x₁²", "x₂²", "√2·x₁x₂", "√2·x₁", "√2·x₂", "1"]
    assert [row[3] for row in view.features.rows] == ["9", "4", "12", "6", "4", "1"]
    assert "= 36," in view.long_way.text() and "= 36 =" in view.short_way.text()
    app.document.configure(coef0=-1.0)
    app.settle()
    assert not view.features.isVisible() and "no explicit map" in view.unlisted.text()


def test_rules_and_steps_apply_on_a_click_and_the_series_closes_in(app):
    view = opened(app, "compose")
    click_row(view.rules, 1)
    assert app.scene.settings.kernel == "rbf(gamma=0.5) + linear"
    click_row(view.steps, 4)
    app.settle()
    np.testing.assert_allclose(view.plot.in_use, view.plot.gaussian, atol=1e-12)
    gaps = []
    for terms in (2, 6, 10, 16):
        view.terms.setValue(terms)
        gaps.append(np.abs(view.plot.partial_sums[view.plot.terms - 1] - view.plot.gaussian).max())
    assert gaps == sorted(gaps, reverse=True) and gaps[-1] < 1e-4
    assert app.settle().outcome.scene.settings.kernel == kernel_rules.truncated(16)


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


def test_a_new_string_lands_is_added_and_is_compared(app):
    view = opened(app, "strings").strings
    app.widget("example_strings").click()
    app.document.configure(kernel="occurrences")
    for text, label in (("a<a", 0), ("<a<", 1)):
        view.box.setText(text)
        outcome = app.settle().outcome
        assert view.new_string.place[0] == pytest.approx(view.new_string.f / outcome.flat.norm)
        assert f"Predicted: {app.scene.class_names[view.new_string.f > 0]}" in view.prediction.text()
        app.screen()
        view.add_buttons[label].click()
        assert (app.scene.points.items[-1], app.scene.points.labels[-1]) == (text, label)
    app.settle()
    assert view.new_string is None
    assert [box.toPlainText() for box in view.texts] == ["a<a", "<a<"]
    assert {row[0]: row[3] for row in view.pieces.rows} == dict.fromkeys(("“a<”", "“<a”", "“a”", "“<”"), "1")
    assert view.total.text() == "Total: occurrences = 4"
    view.pickers[0].setValue(1)
    app.settle()
    assert view.texts[0].toPlainText() == app.scene.points.items[0]
    assert app.document.selection.tolist() == app.scene.points.ids[[0, -1]].tolist()
    view.box.setText("a" * 1001)
    app.settle()
    assert "up to 1,000 characters" in view.prediction.text() and not view.add_buttons[0].isEnabled()


@pytest.mark.parametrize("kind", ["graphs", "images"])
def test_selected_items_are_drawn_with_their_kernel_value(open_app, kind):
    app = open_app(structured.example(kind))
    cards = opened(app, "strings").gallery.cards
    app.document.select([2, 5])
    fit = app.settle().outcome.fit
    values = fit.kernel.matrix(app.scene.points.items[[2]], app.scene.points.items)[0]
    rows = [row for row, _ in cards.cards()]
    assert rows[:2] == [2, 5] and cards.caption(5) == f"K(#3, #6) = {values[5]:.3g}"
    assert values[rows[2]] == pytest.approx(np.delete(values, [2, 5]).max())
    cards.grab()
    QTest.mouseClick(cards, LEFT, PLAIN, cards.cards()[2][1].center().toPoint())
    assert app.document.selection.tolist() == [rows[2]]


def test_the_generator_offers_every_kind_of_item(app):
    view = opened(app, "generate")
    titles = [view.shapes.item(row).text() for row in range(view.shapes.count())]
    for name, source in structured.STRUCTURED.items():
        view.shapes.setCurrentRow(titles.index(f"{name} ({source.kind})"))
        assert app.scene.points.kind == source.kind
        assert app.settle().outcome.fit.status == "optimal"
    app.document.configure(kernel="intersection")
    view.count.setValue(12)
    assert len(app.scene.points) == 12 and app.scene.settings.kernel == "intersection"
    view.shapes.setCurrentRow(titles.index("moons"))
    assert app.settle().outcome.on_plane and app.document.solved
