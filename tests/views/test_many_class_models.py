"""Weston-Watkins, the perceptron, tied votes and the pairwise lines, as a user meets them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import svmviz
from svmviz.draw.style import Style
from svmviz.errors import InputError
from svmviz.figure.regions import MOST_LINES
from svmviz.files import scene_format
from svmviz.files.exports.script import sklearn_script
from svmviz.report.quantities import penalty_share, readings
from svmviz.scene import edits
from svmviz.scene.comparisons import compare_with
from svmviz.scene.layers import has_layer
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.views import registry
from svmviz.views.settings import MachineChoice, SettingsControls
from tests.engine.test_weston_watkins import clouds

JOINT, PERCEPTRON = {"multiclass": "weston_watkins"}, {"loss": "perceptron", "epochs": 5}


def scene_of(classes=3, count=30, **settings):
    X, y = clouds(1, count, classes)
    names = tuple(f"c{label}" for label in range(classes))
    return edits.configure(Scene(replace(Points.of(X), labels=y), class_names=names), **settings)


def controls(app):
    return {control.name: control for control in SettingsControls(app.document).controls()}


def test_weston_watkins_has_one_objective_and_no_machines(open_scene):
    app = open_scene(scene_of(**JOINT))
    app.drag_on_plane(app.scene.points.items[0], (-1.0, 0.5))
    app.settle()
    points, shown = app.scene.points, readings(app.document.outcome)
    expected = svmviz.fit(points.items, points.labels, kernel="linear", **JOINT)
    assert float(shown["objective"].text) == pytest.approx(expected.primal, rel=1e-5)
    assert not shown.keys() & {"machines", "undecided", "margin"} and shown["gap"].title == "Duality gap"
    assert not controls(app).keys() & {"solver", "break_ties"} and not MachineChoice(app.document).controls()
    assert penalty_share(app.document.outcome) == pytest.approx(
        np.square(expected.w).sum() / 2 / expected.primal
    )
    app.open("dual")
    assert "has no two-class machines" in app.text()
    with pytest.raises(InputError, match="no estimator for the Weston-Watkins loss"):
        sklearn_script(app.scene, app.document.outcome.fit)
    assert edits.configure(app.scene, nu=0.3).settings.multiclass == "ovo"


def test_weston_watkins_is_cross_validated_as_itself():
    from svmviz.engine.selection.cross_validation import CrossValPredict
    from svmviz.engine.selection.folds import Folds

    X, y = clouds(2)
    model = svmviz.fit(X, y, kernel="linear", **JOINT)._fit
    validation, folds = CrossValPredict(model), Folds(model.original, model.model_type, 5, 0)
    list(validation.run())
    for held in map(folds.held_out, range(5)):
        expected = svmviz.fit(X[~held], y[~held], kernel="linear", **JOINT).decision_function(X[held])
        np.testing.assert_allclose(validation.predictions.scores[held], expected, atol=1e-4)


def test_the_perceptron_is_chosen_in_the_model_list_and_shows_its_own_numbers(open_scene):
    app = open_scene(scene_of(2, kernel="rbf"))
    controls(app)["model"].set("Perceptron")
    app.settle()
    assert {"gamma", "epochs", "average"} <= controls(app).keys() and not controls(app).keys() & {
        "C",
        "solver",
    }
    shown = readings(app.document.outcome)
    assert list(shown) == ["b", "updates", "passes", "error", "status"]
    assert shown["status"].text.startswith("converged") and shown["error"].text.startswith("0 of 30")
    assert not {"margins", "support vector"} & set(app.plane_texts())
    flat = app.document.outcome.embedded()
    np.testing.assert_allclose(flat.function(flat.places), flat.decision, atol=1e-9)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_perceptrons_script_gives_the_same_model(open_scene, classes):
    app = open_scene(scene_of(classes, **PERCEPTRON, average=True, multiclass="ovr"))
    fit, names = app.document.outcome.fit, {}
    exec(sklearn_script(app.scene, fit), names)
    np.testing.assert_allclose(names["model"].decision_function(fit.examples.items), fit.decision, atol=1e-9)


def test_the_baseline_ignores_the_models_passes_and_opens_from_an_old_scene(open_scene):
    scene = compare_with(scene_of(2), "perceptron")
    old = json.loads(scene_format.dumps(scene)) | {"svmviz": 2}
    for part in (old, old["ghosts"][0]["scene"]):
        del part["settings"]["average"]
    assert scene_format.loads(json.dumps(old).encode()) == scene
    one, other = (
        open_scene(edits.configure(scene, **more)).document.figure.ghost_models[0]
        for more in ({}, PERCEPTRON | {"average": True})
    )
    assert (one.decision == other.decision).all()


@pytest.mark.parametrize("settings", [JOINT, PERCEPTRON | {"average": True}, {"break_ties": True}])
def test_the_choice_is_saved_with_the_scene(settings):
    scene = edits.show_layer(scene_of(**settings), "machine_lines", True)
    assert scene_format.loads(scene_format.dumps(scene)) == scene


@pytest.mark.parametrize(("classes", "settings"), [(3, JOINT), (2, PERCEPTRON)])
def test_every_view_shows_something_or_says_why_not(open_scene, classes, settings):
    app = open_scene(scene_of(classes, **settings))
    for name in registry.all_views():
        app.open(name)
        assert (text := app.text()) and "Computing" not in text and "Give the values" not in text
        app.workspace.close(name)


def test_breaking_ties_gives_the_hatched_region_to_the_most_confident_class(open_scene):
    app = open_scene(scene_of(4, 24))
    inside = [ring[:-1].mean(axis=0) for ring in app.document.figure.regions.undecided]
    assert inside and "tied vote" in app.plane_texts()
    controls(app)["break_ties"].set(True)
    app.settle()
    assert not app.document.figure.regions.undecided and "tied vote" not in app.plane_texts()
    assert "undecided" not in readings(app.document.outcome)
    points = app.scene.points
    scores = svmviz.fit(points.items, points.labels, kernel="linear").decision_function(inside)
    assert (app.document.outcome.function(np.array(inside)).argmax(axis=1) == scores.argmax(axis=1)).all()


@pytest.mark.parametrize(("multiclass", "count"), [("ovo", 6), ("ovr", 4), ("weston_watkins", 6)])
def test_each_line_lies_where_its_machine_changes_its_mind(open_scene, multiclass, count):
    app = open_scene(edits.show_layer(scene_of(4, 40, multiclass=multiclass), "machine_lines", True))
    lines, outcome = app.document.figure.regions.machine_lines, app.document.outcome
    assert len(lines) == count and all(lines.values())
    for index, (classes, own) in enumerate(lines.items()):
        places = np.concatenate(own)
        if outcome.machines:
            f = outcome.machines[index].model.function(places)
        else:
            f = np.diff(outcome.function(places)[:, list(classes)])
        assert abs(f).max() < 1e-9
    assert {"line between two classes", "a class against the rest"} & set(app.plane_texts())


def test_of_many_pairs_only_neighbours_have_a_line(open_scene):
    app = open_scene(edits.show_layer(scene_of(12, 72), "machine_lines", True))
    assert len(app.document.figure.regions.machine_lines) == MOST_LINES
    assert f"line between two classes ({MOST_LINES} longest borders)" in app.plane_texts()
    assert not has_layer(scene_of(2), "machine_lines")


@pytest.mark.parametrize("settings", [JOINT, PERCEPTRON])
def test_plot_draws_the_lines_in_the_colours_of_the_classes(settings):
    def drawn(**layers):
        axes = svmviz.plot(
            svmviz.fit(*clouds(1), kernel="linear", **settings), ax=Figure().subplots(), **layers
        )
        return {to_hex(each.get_color()[0]) for each in axes.collections if isinstance(each, LineCollection)}

    assert drawn(machine_lines=True) - drawn() == {Style().class_colour(label).lower() for label in range(3)}
