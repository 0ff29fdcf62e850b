"""The widget's Python side, driven by the messages that the page sends."""

import threading

import numpy as np
import pandas
import pytest
from sklearn.svm import SVC

import svmviz
from svmviz.engine.problems.model_type import MODEL_TYPES
from tests.web.driver import PageDriver

X, y = [[0, 0], [0, 2], [3, 0], [3, 2]], ["<i>", "<i>", "dog", "dog"]


class Page(PageDriver):
    def __init__(self, *arguments, **settings):
        self.widget, answers = svmviz.widget(*arguments, **settings), []
        self.widget.send = answers.append

        def answer(batch):
            self.widget._handle_custom_msg(batch, [])
            return answers.pop()

        super().__init__(self.widget._page, answer)


@pytest.fixture
def open_page():
    pages = []
    yield lambda *arguments, **settings: pages.append(Page(*arguments, **settings)) or pages[-1]
    for page in pages:
        page.widget.close()


def test_click_drag_delete_and_undo(open_page):
    page = open_page(X, y, kernel="linear", C=100)
    page.drag((2, 1))
    page.drag((1, 1), right=True)
    page.drag((2, 1), (2.2, 1), (2.5, 1.5))
    points, labels = page.widget.points
    np.testing.assert_allclose(points, [*X, (2.5, 1.5), (1, 1)])
    assert labels.tolist() == [*y, "dog", "<i>"]
    peer = SVC(kernel="linear", C=100, tol=1e-9).fit(points, labels)
    np.testing.assert_allclose(page.widget.solution.w, peer.coef_[0], atol=1e-4)
    page.choose("delete")
    np.testing.assert_allclose(page.widget.points[0], [*X, (1, 1)])
    page.choose("undo")
    page.choose("undo")
    np.testing.assert_allclose(page.widget.points[0], [*X, (2, 1), (1, 1)])
    page.choose("clear")
    assert page.widget.solution is None and "no points" in page.notice


def test_the_controls_follow_the_settings_and_a_sweep_is_one_step(open_page):
    page = open_page(X, y, kernel="linear")
    assert "degree" not in page.controls
    page.choose("kernel", "poly")
    page.choose("degree", "2")
    page.slide("C_slider", 10, 40, 80)
    peer = SVC(kernel="poly", degree=2, C=100, tol=1e-9).fit(X, y)
    np.testing.assert_allclose(
        page.widget.solution.decision_function(X), peer.decision_function(X), atol=1e-4
    )
    page.choose("undo")
    page.choose("C", "-1")
    assert page.controls["C"]["value"] == "1" and "greater than 0" in page.notice
    page.choose("hard", True)
    page.choose("kernel", "expression…")
    page.choose("expression", "2*linear")
    assert page.numbers["margin"] == "2.121"


def test_hover_and_a_third_class(open_page):
    page = open_page(X, y, kernel="linear", C=100)
    assert page.hover((0, 2))[0] == "Point #2, class <i>"
    assert page.hover((2.25, 1)) == ["f = 0.5, predicts dog"]
    page.choose("label", "New class")
    page.drag((1.5, 1))
    assert page.widget.solution.predict([[1.5, 1]], names=True).tolist() == ["3"]
    page.choose("machine", "<i> against dog")
    assert page.numbers["margin"] == "1.5"


@pytest.mark.parametrize(
    "labels",
    [
        np.array([0, 0, 1, 1]),
        np.array([7, 7, 2, 2], np.uint8),
        np.array([1.0, 1.0, -1.0, -1.0]),
        np.array([True, True, False, False]),
        np.array(["1", "1", "0", "0"]),
        np.array([30, 10, 20, 20]),
    ],
    ids=str,
)
def test_points_and_solution_have_the_labels_that_were_given(open_page, labels):
    for page in (open_page(X, labels, C=100), open_page(svmviz.fit(X, labels, C=100))):
        for found in (page.widget.points[1], page.widget.solution.predict(X)):
            np.testing.assert_array_equal(found, labels, strict=True)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([0, 0, 1, 1], [0, 0, 1, 1, 3]),
        (["0", "0", "1", "1"], ["0", "0", "1", "1", "3"]),
        ([5, 5, 5, 5], [5, 5, 5, 5, 3]),
    ],
)
def test_a_new_class_has_the_label_shown_in_the_type_of_the_others(open_page, given, expected):
    page = open_page(X, given)
    page.choose("label", "New class")
    page.drag((1.5, 1))
    assert page.widget.points[1].tolist() == expected


def test_with_no_labels_given_y_is_what_is_shown(open_page):
    assert set(open_page().widget.points[1].tolist()) == {-1, 1}
    assert open_page(X, [3, 1, 2, 2], task="rank").widget.points[1].tolist() == [3, 1, 2, 2]


def test_a_named_target_titles_its_axis(open_page):
    page = open_page([[0], [1], [4]], pandas.Series([0, 1, 4], name="price"), task="regress")
    for shown in (page, open_page(page.widget.solution)):
        assert "price" in shown.texts("plane")


def test_a_widget_at_rest_holds_no_thread(open_page):
    before = set(threading.enumerate())
    for _ in range(3):
        open_page(X, y).drag((2, 1))
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
    assert set(threading.enumerate()) <= before


def test_clear_keeps_a_third_class(open_page):
    page = open_page(X, ["cat", "dog", "eel", "eel"])
    page.choose("clear")
    for name, place in (("eel", (1, 1)), ("cat", (2, 1))):
        page.choose("label", name)
        page.drag(place)
    assert page.widget.solution.predict([(1, 1), (2, 1)]).tolist() == ["eel", "cat"]


def test_new_settings_never_stand_beside_the_old_status(open_page, monkeypatch):
    page = open_page(X, y, kernel="linear")
    monkeypatch.setattr(page.widget._document._worker, "submit", lambda *_: None)  # a solve that takes long
    page.exchange([{"type": "operate", "panel": "settings", "name": "C", "value": "7"}])
    assert page.controls["C"]["value"] == "7"
    assert page.numbers["status"] == "solving…"


def test_a_saved_widget_lists_only_points_that_were_edited_and_are_in_its_picture(open_page):
    def saved(page):
        bundle = page.widget._repr_mimebundle_()[0]
        assert bundle["image/png"]
        return bundle["text/html"]

    plane, wide = open_page(X, y), open_page(np.column_stack([X, [1, 4, 2, 3]]), y)
    assert "<pre" not in saved(plane)
    assert "0.0,2.0,4.0" in wide.state["csv"] and "0.0,2.0,4.0" not in str(wide.widget.get_state())
    for page in (plane, wide):
        page.drag(page.widget._document.outcome.places[0])
        page.choose("delete")
        assert len(page.widget.points[1]) == 3
    assert "0.0,2.0,&lt;i&gt;" in saved(plane) and "<pre" not in saved(wide)


@pytest.mark.parametrize("task", MODEL_TYPES)
def test_every_task_opens_solved_and_every_option_works(open_page, task):
    page = open_page(task=task)
    assert page.widget.solution.status == "optimal"
    for name in {"model", "solver"} & page.controls.keys():
        control = page.controls[name]
        for option in control["options"]:
            page.page.notices.dismiss()
            page.choose(name, option["title"])
            assert (page.controls.get("notice", {}).get("tone") == "warning") == bool(option["refusal"])
            if page.controls[name]["value"] != control["value"]:
                page.choose("undo")


def test_a_right_drag_adds_a_pair_in_ranking(open_page):
    page = open_page(X, task="rank", kernel="linear", C=10)
    page.drag((0, 2), (0, 0), right=True)
    np.testing.assert_allclose(page.widget.solution.w, (0, 0.5), atol=1e-6)


def test_dragging_the_edge_of_the_tube_sets_epsilon(open_page):
    page = open_page([[0], [1], [4]], [0, 1, 4], task="regress", kernel="linear", C=100, epsilon=0.5)
    f = page.widget.solution.predict([[2.5]])[0]
    page.drag((2.5, f + 0.5), (2.5, f + 1))
    assert page.controls["epsilon"]["value"] == "1"


def test_wide_points_are_placed_by_the_model_and_cannot_be_moved(open_page):
    wide = np.column_stack([X, [1, 4, 2, 3]])
    page = open_page(wide, y)
    places, viewport = page.widget._document.outcome.places, page.viewport
    assert viewport.contains(viewport.to_pixels(places)).all()
    page.drag(places[0], places[1])
    page.drag(places.mean(axis=0))
    assert np.array_equal(page.widget.points[0], wide)


def test_the_widget_has_the_window_s_gestures_views_and_scaling(open_page):
    page = open_page(X, y, kernel="linear", C=100)
    page.drag((-0.2, -0.1), (0.5, 2.1))
    page.key("Delete")
    assert page.widget.points[1].tolist() == ["dog", "dog"]
    page.key("z", ctrl=True)
    page.choose("scale", "standard")
    peer = SVC(kernel="linear", C=100, tol=1e-9).fit((X - np.mean(X, 0)) / np.std(X, 0), y)
    assert float(page.numbers["margin"]) == pytest.approx(1 / np.linalg.norm(peer.coef_), rel=1e-3)
    page.choose("open_optimum")
    page.choose("optimum_views", "Weights")
    assert "1 of 2 weights is exactly 0." in " ".join(page.texts("view"))
    page.choose("close_view")
    assert not page.state["view_title"]


def test_the_slider_of_epsilon_follows_the_target(open_page):
    page = open_page([[0], [1], [4]], [0, 1000, 4000], task="regress")
    page.slide("epsilon", page.controls["epsilon"]["slider"]["max"])
    assert page.controls["epsilon"]["value"] == "2000"


def test_a_third_class_leaves_the_labels_minus_one_and_one(open_page):
    labels = [-1, -1, 1, 1]
    for given in ((X, labels), (svmviz.fit(X, labels),)):
        page = open_page(*given, kernel="linear", C=100)
        page.choose("label", "New class")
        page.drag((1.5, 1))
        assert page.widget.points[1].tolist() == [*labels, 3]
        assert page.widget.solution.predict(X).tolist() == labels


def test_a_widget_takes_a_truth(open_page):
    page = open_page([[0], [1], [2]], [0, 2, 4], task="regress", kernel="linear", C=100, truth="2*x1")
    assert float(page.numbers["true_error"]) == pytest.approx(0.1 / np.sqrt(3), rel=0.02)
    with pytest.raises(svmviz.InputError, match="path or a formula"):
        svmviz.widget(X, y, truth=1)
