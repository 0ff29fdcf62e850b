"""Three or more classes in the window and in pictures."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton
from sklearn.datasets import load_wine
from sklearn.svm import SVC

from svmviz.draw.marks import point_mark
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.engine.results.multiclass import Classes
from svmviz.engine.runtime.slices import finish
from svmviz.figure.layers.regions import TINT
from svmviz.live.pipeline import Pipeline
from svmviz.scene import edits
from svmviz.scene.generators import generated
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.ui.features.export.commands import _snapshot
from svmviz.ui.picture import formats
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.ui.style import DARK, LIGHT, Style, mixed
from svmviz.views.plane.tooltips import about_many_classes
from svmviz.views.registry import all_views
from tests.ui.colour_vision import VISIONS, contrast, lab
from tests.ui.driver import RIGHT


def blobs(count=18, **settings):
    return edits.configure(generated(Scene(), Recipe("3 blobs", count, 0.5, 1)), **settings)


def wine(**settings):
    X, y = load_wine(return_X_y=True)
    scene = Scene(Points.of(X, y), class_names=("a", "b", "c"), feature_names=tuple("ABCDEFGHIJKLM"))
    return edits.configure(scene, scale="standard", **settings)


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_a_hundred_marks_differ_and_ten_colours_do_for_every_vision(theme):
    style = Style(theme)
    marks = [point_mark(style, label, 5) for label in range(100)]
    assert len(set(marks)) == 100 and len({mark.shape for mark in marks[:10]}) == 10
    colours = [mark.fill for mark in marks[:10]]
    assert contrast(colours, theme.background).min() > 2.2
    for vision in VISIONS:
        assert min(np.linalg.norm(a - b) for a, b in combinations(lab(colours, vision), 2)) > 16


def test_a_digit_adds_a_class_and_deleting_its_last_point_drops_it(app):
    assert not app.shows("multiclass") and not app.shows("machine")
    QTest.keyClick(app.canvas, Qt.Key.Key_3)
    assert app.scene.class_count == 2 and app.widget("class_list").currentText() == "3"
    app.document.configure(C=100.0)  # so that one point has a region
    app.click((1.9, -1.0))
    assert app.scene.class_names == ("1", "2", "3") and app.scene.points.labels[-1] == 2
    assert set(app.settle().regions.polygons) == {0, 1, 2}
    assert app.widget("multiclass").isVisible() and app.widget("reading_machines").text() == "3"
    third = app.scene.points.ids[-1:]
    app.click((-1.9, 1.0), RIGHT)
    app.document.select(app.scene.points.ids[-1:])
    labels = [app.scene.points.labels[-1]]
    for _ in range(3):
        app.command("flip")
        labels.append(app.scene.points.labels[-1])
    assert labels == [0, 1, 2, 0]
    app.document.select(third)
    app.command("delete")
    assert app.scene.class_count == 2 and app.settle().regions is None and not app.shows("multiclass")


def test_an_emptied_class_in_the_middle_leaves_the_others_as_they_are(open_app):
    app = open_app(blobs())
    points = app.scene.points
    app.document.select(points.ids[points.labels == 1])
    app.command("delete")
    figure = app.settle()
    assert app.scene.class_names == ("1", "2", "3") and figure.sides == (0, 2) and all(figure.machine.margins)


def test_the_menu_the_table_and_the_weights_know_every_class(open_app):
    app = open_app(blobs())
    app.document.select([0])
    menu = app.window.commands["set_class"].menu()
    menu.aboutToShow.emit()
    assert [action.text() for action in menu.actions()] == ["1", "2", "3", "New class"]
    menu.actions()[-1].trigger()
    assert app.scene.points.labels[0] == 3 and app.scene.class_count == 4
    model = app.table().model
    assert (
        model.setData(model.index(1, model.headings.index("class")), "4") and app.scene.points.labels[1] == 3
    )
    app.open_view("class_weights")
    app.type("class_weight_2", "5")
    assert app.scene.class_weights == (1, 1, 5, 1)


def test_a_chosen_pair_has_the_machine_that_libsvm_finds(open_app):
    app = open_app(blobs(60))
    app.choose("machine", "1 against 3")
    machine, points = app.settle().machine.outcome, app.scene.points
    own = points.labels != 1
    peer = SVC(kernel="linear", tol=1e-9).fit(points.items[own], points.labels[own])
    assert machine.machine.w == pytest.approx(peer.coef_[0], abs=1e-4)
    assert float(app.widget("reading_margin").text()) == pytest.approx(
        1 / np.linalg.norm(peer.coef_), abs=1e-3
    )
    app.drag(points.items[1], points.items[1] + 0.3)  # a point of the class that is left out
    assert app.scene.points != points and app.settle().machine.outcome.fit is machine.fit
    assert "not trained" in about_many_classes(app.document.outcome, machine, 1, np.zeros(2))[-1]
    app.choose("multiclass", "ovr")
    assert app.settle().regions and app.widget("machine").currentText() == "all classes"


def test_hovering_gives_the_votes_or_the_scores(open_app):
    app, top = open_app(blobs()), np.array([0.0, 2.0])
    assert about_many_classes(app.document.outcome, None, None, top)[:2] == [
        "Predicts class 1",
        "class 1: 2 votes",
    ]
    app.choose("multiclass", "ovr")
    assert about_many_classes(app.settle().outcome, None, None, top)[1].startswith("class 1: f = ")
    for place in (top, app.scene.points.items[0]):
        before = app.screen()
        QTest.mouseMove(app.canvas.viewport(), app.pixel(place))
        assert (app.screen() != before).any()


@pytest.mark.parametrize("make", [lambda: blobs(9), lambda: wine(multiclass="ovr")], ids=["plane", "wide"])
def test_every_view_opens_on_three_classes(open_app, make):
    scene = edits.change(make(), [0], held_out=True)
    app = open_app(scene)
    for name in all_views():
        app.document.edit(scene, "test", replaces_data=True)
        view = app.open_view(name)
        app.window.grab()
        if view.of_machine:
            offer = app.widget(f"{view.group}_dock").findChild(QPushButton, "choose_machine")
            assert offer.isVisible(), name
            offer.click()
            app.settle()
            assert not offer.isVisible() and view.outcome.sides is not None, name
        elif app.scene.is_multiclass:
            app.document.choose_machine(app.document.outcome.machines[-1].classes)
        app.settle()
        app.window.grab()
        app.window.workspace.close(name)
        app.document.choose_machine(None)


def test_an_exercise_offers_to_keep_two_classes(open_app):
    app = open_app(blobs())
    app.open_view("own_line")
    app.widget("tool_fix").click()
    assert app.scene.class_names == ("1", "2") and len(app.scene.points) == 12


def test_an_svg_has_the_regions_and_the_hatching_as_shapes(qapp):
    setup = PageSetup.of((640, 480))
    scene = replace(blobs(multiclass="ovr"), layers={"grid": False, "points": False, "support": False})
    figure = finish(setup.compose(Pipeline(), scene))
    svg = formats.drawn(figure, setup, ".svg")
    assert b"<image" not in svg and b"clipPath" in svg and figure.regions.undecided
    assert b"/Image" not in formats.drawn(figure, setup, ".pdf").replace(b"/ImageB", b"").replace(
        b"/ImageC", b""
    )
    for label in range(3):
        assert mixed(LIGHT.background, setup.style.class_colour(label), TINT).encode() in svg


@pytest.mark.parametrize(
    "settings",
    [{"nu": 0.4}, {"solver": "sgd"}, {"C": np.inf}, {"probability": True}, {"loss": "squared_hinge"}],
    ids=lambda settings: next(iter(settings)),
)
def test_every_model_and_layer_is_drawn_whole_and_by_machine(open_app, settings):
    scene = replace(blobs(45, **settings), layers={"hulls": True, "similarity": True})
    app = open_app(edits.pin(scene, "pinned"))
    app.document.select([0])
    for classes in (None, Classes(0, 2)):
        app.document.choose_machine(classes)
        app.drag(app.scene.points.items[0], app.scene.points.items[1], steps=2)
        figure = app.settle()
        app.window.grab()
        assert figure.sides == classes and figure.outcome.machines
        if classes is None and figure.outcome.model is None:
            assert "against" in app.window.banner.label.text()


def test_other_tasks_and_back_keep_the_classes(open_app):
    app = open_app(blobs())
    app.command("class_2")
    for task in MODEL_TYPES:
        app.command(f"task_{task}")
        app.settle()
        app.window.grab()
    app.command("task_classify")
    assert len(app.settle().regions.polygons) == 3


def test_an_export_shows_the_chosen_machine(open_app):
    app, setup = open_app(wine()), PageSetup.of((640, 480))
    app.document.choose_machine(Classes(1, 2))
    app.settle()
    snapshot = _snapshot(app.window)
    assert snapshot.figure(setup, lambda _: None).sides == (1, 2)
    steps = list(snapshot.run(setup, 3, lambda _: None))
    assert [figure.sides for figure in steps] == [(1, 2)] * 3 and steps[0].machine.outcome.fit.iterations == 0


@pytest.mark.parametrize("name", ["logistic", "perceptron", "neighbours"])
def test_a_compared_model_has_borders_too(open_app, name):
    app = open_app(blobs())
    app.command(f"compare_{name}")
    ((_, borders),) = app.settle().ghosts
    assert borders


def test_breaking_ties_leaves_no_tied_region(open_app):
    app = open_app(blobs())
    assert app.settle().regions.undecided
    app.widget("break_ties").click()
    assert app.scene.settings.break_ties and not app.settle().regions.undecided
    app.choose("multiclass", "ovr")
    assert not app.shows("break_ties")
