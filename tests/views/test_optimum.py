"""The views of the losses, the dual variables and the weights."""

import math

import numpy as np
import pytest

from svmviz.engine.problems.losses import margin_curves
from svmviz.errors import InputError
from svmviz.scene import edits, structured
from svmviz.scene.generators import opening
from svmviz.scene.scene import Scene

SAID = {"loss_plot": "sum over", "dual": "α > 0 for", "weights": "exactly 0"}
NO_WEIGHTS = {"weights": "no explicit weights"}


@pytest.mark.parametrize(
    ("scene", "settings", "reasons"),
    [
        (opening(), {"solver": "interior-point"}, {}),
        (opening(), {"solver": "platt", "kernel": "rbf", "C": math.inf}, NO_WEIGHTS),
        (edits.change(opening(), [1, 2, 3], weights=np.array([0, 3, 1]), held_out=[0, 0, 1]), {}, {}),
        (opening("regress"), {"loss": "square", "penalty": "l1", "kernel": "poly"}, {"dual": "no support"}),
        (opening("regress"), {"solver": "sgd", "epochs": 2}, {"dual": "has no α"}),
        (structured.example("strings"), {}, NO_WEIGHTS),
        (opening("rank"), {}, {}),
        (Scene(), {}, dict.fromkeys(SAID, "no points yet")),
    ],
)
def test_every_kind_of_problem_is_shown_or_explained(open_scene, scene, settings, reasons):
    app = open_scene(edits.configure(scene, **settings))
    for name, said in (SAID | reasons).items():
        app.open(name)
        assert said in app.text()


@pytest.mark.parametrize(("name", "part"), [("loss_plot", "loss_chart"), ("dual", "dual_stems")])
def test_dots_are_linked_to_the_plane_both_ways(app, name, part):
    app.open(name)
    chart, worst = app.part(part), int(np.argmax(app.document.outcome.slack))
    app.click(part, chart.dots.places[worst])
    assert app.document.selection.tolist() == [worst]
    app.key("ArrowRight")
    order = np.argsort(chart.dots.places[:, 0]).tolist()
    assert app.document.selection.tolist() == [order[order.index(worst) + 1]]
    left, right, bottom, top = chart.viewport.limits
    app.drag(part, (left, top), (right, bottom))
    assert len(app.document.selection) == 30
    app.document.select([7])
    assert chart.selected.tolist() == [7]


def test_the_lassos_bars_reach_zero_as_c_falls_on_a_scale_that_holds_still(open_scene):
    app = open_scene(edits.configure(opening("regress"), loss="square", penalty="l1", kernel="poly", C=100.0))
    view = app.open("weights")
    assert view.bars.picture.names == ["x³", "√3·x²", "√3·x"] and "No weight is" in app.text()
    reach = view.bars.limit
    app.document.configure(gesture=True, C=1e-4)
    app.wait_until(lambda: view.bars.picture.caption.startswith("3 of 3 weights are exactly 0"))
    assert view.bars.limit == reach
    view.set_active(False)
    app.document.configure(C=100.0)
    app.settle()
    assert not view.bars.picture.values.any()  # a hidden view does no work


def test_the_loss_plot_offers_a_choice_of_curves(app):
    view = app.open("loss_plot")
    assert "logistic" in app.text() and "Huberised" not in app.text()
    app.control("curve_huberised").set(True)
    for name in ("0/1", "logistic", "square"):
        app.control(f"curve_{name}").set(False)
    assert "Huberised square hinge" in app.text() and "logistic" not in app.text()
    app.control("curve_huberised").set(False)
    assert "hinge (in use)" in app.text() and "logistic" not in app.text() and "Huber" not in app.text()
    with pytest.raises(InputError, match="'huber'"):
        view.set_plain({"curves": ["huber"]})
    huberised = margin_curves(np.array([-3, -1, -0.5, 0, 1, 2.0]))["huberised"]
    assert huberised.tolist() == [12, 4, 2.25, 1, 0, 0]
