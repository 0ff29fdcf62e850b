"""The Gram matrix, composed kernels, and strings, graphs and images."""

import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.scene import edits, structured
from svmviz.scene.generators import generated, opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.views.kernel import compose
from svmviz.views.kernel.substrings import coverage

TWO = Scene(Points.of(np.array([[1.0, 2.0], [3.0, 1.0]]), [0, 1], names=["P", "Q"]))


def cells(table):
    return [list(line.cells) for line in table.lines]


def click_row(app, table, row):
    pixel = np.array(app.part(table).row_centre(row))
    app.surface.press(pixel)
    app.surface.release(pixel)
    app.settle()


def test_the_gram_matrix_is_sorted_and_linked_both_ways(open_scene):
    app = open_scene(edits.configure(opening(), kernel="rbf", gamma=0.5))
    view = app.open("gram")
    points, found = app.scene.points, view.work.result.inspection
    items = points.items[found.rows]
    assert (np.diff(points.labels[found.rows]) >= 0).all()
    np.testing.assert_allclose(found.gram, np.exp(-0.5 * ((items[:, None] - items) ** 2).sum(-1)), atol=1e-12)
    assert all(words in app.text() for words in ("Valid by construction", "30 positive", "rank"))

    app.click("gram_matrix", view.matrix.cell(3, 20))
    assert set(app.document.selection) == set(points.ids[found.rows[[3, 20]]])
    app.key("ArrowRight")
    assert view.matrix.marked.tolist() == [3, 21]
    app.key("ArrowDown")
    assert f"K(#{found.rows[4] + 1}, #{found.rows[21] + 1}) = " in app.text()

    app.document.select(points.ids[found.rows[[7]]])
    app.settle()
    assert view.matrix.marked.tolist() == [7] and app.document.figure.similarity
    app.workspace.close("gram")
    app.settle()
    assert not app.document.figure.similarity


def test_the_gram_matrix_leaves_out_test_points_and_follows_the_input_in_regression(open_scene):
    scene = edits.change(opening("regress"), [0, 1], held_out=True)
    found = open_scene(scene).open("gram").work.result.inspection
    inputs = scene.points.items[found.rows, 0]
    assert sorted(found.rows) == list(range(2, len(scene.points))) and (np.diff(inputs) >= 0).all()
    np.testing.assert_allclose(found.gram, np.outer(inputs, inputs))


def test_the_verdict_follows_the_kernel_and_sampling_is_said(open_scene):
    app = open_scene(generated(Scene(), Recipe("moons", 500, 0.2, 1)))
    app.open("gram")
    assert "400 of the 500" in app.text()
    for kernel, words in (("2*rbf - rbf", "Not known"), ("rbf - linear", "Disproved")):
        app.document.configure(kernel=kernel, C=0.01)
        assert words in app.text()
    assert "2 negative" in app.text()
    app.document.attempt(edits.blank, "clearing")
    assert "no training points" in app.text()


def test_a_small_matrix_shows_its_entries_under_the_names_of_the_points(open_scene):
    app = open_scene(TWO)
    app.open("gram")
    assert app.text().startswith("5 5 5 10 ") and "P P Q Q" in app.text()


def test_both_ways_give_the_same_number(open_scene):
    app = open_scene(edits.configure(TWO, kernel="poly", degree=2, gamma=1.0, coef0=1.0))
    view = app.open("gram")
    assert [row[0] for row in cells(view.features)] == ["x₁²", "x₂²", "√2·x₁x₂", "√2·x₁", "√2·x₂", "1"]
    assert [row[3] for row in cells(view.features)] == ["9", "4", "12", "6", "4", "1"]
    assert "add up to 36." in app.text() and "K(P, Q) = 36 = (1 × 5 + 1)²" in app.text()
    app.document.configure(kernel="features(x1, x1*x2)")
    assert "add up to 9." in app.text() and "K(P, Q) = 9" in app.text()
    assert cells(view.features) == [["x₁", "1", "3", "3"], ["x₁·x₂", "2", "3", "6"]]
    app.document.configure(kernel="poly", coef0=-1.0)
    assert "no explicit map" in app.text() and "φ(P)" not in app.text()


@pytest.mark.parametrize("kind", ["numbers", *structured.EXAMPLES])
def test_every_rule_but_the_last_gives_a_valid_kernel(kind):
    items = (opening() if kind == "numbers" else structured.example(kind)).points.items
    kernels = [make_kernel(Settings(kernel=rule.expression), items) for rule in compose.rules(kind)]
    assert [kernel.is_psd for kernel in kernels] == [True] * (len(kernels) - 1) + [False]


def test_rules_and_steps_apply_on_a_click_and_the_series_closes_in(app):
    view = app.open("compose")
    assert "g(x)*exp(linear)*g(z) where g(x) = exp(-norm(x)^2/2)" in app.text()
    click_row(app, "rules", 1)
    assert app.scene.settings.kernel == "rbf(gamma=0.5) + linear"
    click_row(app, "gaussian_steps", 4)
    np.testing.assert_allclose(view.work.result.in_use, compose.GAUSSIAN, atol=1e-12)
    gaps = []
    for terms in (2, 6, 10, 16):
        app.control("terms").slide(terms)
        assert f"{terms} terms" in app.text()
        gaps.append(np.abs(view.work.result.partial_sums[-1] - compose.GAUSSIAN).max())
    assert gaps == sorted(gaps, reverse=True) and gaps[-1] < 1e-4
    assert app.document.outcome.scene.settings.kernel == compose.truncated(16)


def test_a_new_string_lands_is_added_and_is_compared(app):
    view = app.open("strings")
    assert "these points are numbers" in app.text()
    app.control("example_strings").run()
    app.document.configure(kernel="occurrences")
    for text, label in (("a<a", 0), ("<a<", 1)):
        app.control("new_string").set(text)
        app.settle()
        outcome = app.document.outcome
        (f,) = outcome.model.function(np.array([text], object))
        assert view.typed.result.place[0] == pytest.approx(f / outcome.embedding.norm)
        assert f"Predicted: {app.scene.class_names[int(f > 0)]}" in app.text()
        app.control(f"add_string_{label}").run()
        assert (app.scene.points.items[-1], app.scene.points.labels[-1]) == (text, label)
    assert "Total: occurrences = 4" in app.text() and view.typed.result is None
    assert [string.letters for string in view.strings] == ["a<a", "<a<"]
    assert {row[0]: row[3] for row in cells(view.pieces)} == dict.fromkeys(
        ("“a<”", "“<a”", "“a”", "“<”"), "1"
    )
    click_row(app, "pieces", [row[0] for row in cells(view.pieces)].index("“a”"))
    assert [list(string.tones) for string in view.strings] == [[1, 0, 1], [0, 1, 0]]
    app.control("string_one").set(1)
    app.settle()
    assert view.strings[0].letters == app.scene.points.items[0]
    assert app.document.selection.tolist() == app.scene.points.ids[[0, -1]].tolist()
    with pytest.raises(InputError, match="from 1 to 42"):
        app.control("string_one").set(43)
    app.control("new_string").set("a" * 1001)
    assert "up to 1,000 characters" in app.text() and not app.control("add_string_0").enabled


def test_a_normalised_value_is_accounted_for(open_scene):
    app = open_scene(structured.example("strings"))
    app.open("strings", pair=[1, 3])
    items = app.scene.points.items[[0, 2]]
    (one, both), (_, other) = make_kernel(Settings(kernel="spectrum(k=2)"), items).matrix(items, items)
    assert both and f"= {both / np.sqrt(one * other):.4g} = {both:.0f}/√({one:.0f}·{other:.0f})" in app.text()


def test_the_longest_piece_covers_a_character():
    assert coverage("aaab-b", ["aa", "b", "aab"]) == [2, 3, 3, 3, 0, 1]


@pytest.mark.parametrize("kind", ["graphs", "images"])
def test_the_gallery_has_the_selected_items_and_then_those_of_each_class(open_scene, kind):
    app = open_scene(structured.example(kind))
    gallery, points = app.open("strings").gallery, app.scene.points
    assert set(points.labels[list(gallery.cards)[:3]]) == {0, 1}
    app.document.select([2, 5])
    values = app.document.outcome.kernel.matrix(points.items[[2]], points.items)[0]
    assert f"K(#3, #6) = {values[5]:.3g}" in app.text()
    rows = list(gallery.cards)
    assert rows[:2] == [2, 5] and values[rows[2]] == pytest.approx(np.delete(values, [2, 5]).max())
    assert set(points.labels[rows[2:4]]) == {0, 1}
    pixel = np.array(gallery.cards[rows[2]].centre)
    app.surface.press(pixel)
    app.surface.release(pixel)
    assert app.document.selection.tolist() == [rows[2]]


def test_the_generator_offers_every_kind_of_item(app):
    app.open("generate")
    for name, source in structured.STRUCTURED.items():
        app.control("generator").set(name)
        app.settle()
        assert app.scene.points.kind == source.kind and app.document.outcome.fit.status == "optimal"
    app.document.configure(kernel="intersection")
    app.control("count").set(12)
    assert len(app.scene.points) == 12 and app.scene.settings.kernel == "intersection"
    app.control("generator").set("moons")
    app.settle()
    assert app.document.outcome.on_plane and app.document.solved


def test_the_weights_are_those_of_the_users_features(open_scene):
    app = open_scene(edits.configure(opening(), kernel="features(x1^2, x1*x2, sin(x2))", tol=1e-9))
    (x1, x2), weights = app.scene.points.items.T, app.open("weights").work.result
    judge = SVC(kernel="linear", tol=1e-9).fit(np.c_[x1**2, x1 * x2, np.sin(x2)], app.scene.points.signs)
    assert weights.names == ["x₁²", "x₁·x₂", "sin(x₂)"]
    assert weights.values == pytest.approx(judge.coef_[0], abs=1e-4)
