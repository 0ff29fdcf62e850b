"""Values side by side."""

import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.draw.numerals import number, percent
from svmviz.draw.style import Style
from svmviz.scene import edits
from tests.views.driver import SLIDE
from tests.views.tune.scenes import made, parts


def test_it_follows_the_points_and_a_click_adopts(app):
    view = app.open("compare")
    app.control("values_1").set("0.05, 1, 100")
    app.document.edit(edits.flip(app.scene, [0]), "relabelling")
    app.settle()
    X, y, *_ = parts(app.scene)
    for C, numbers in zip((0.05, 1, 100), view.work.result.numbers, strict=True):
        svc = SVC(kernel="linear", C=C, tol=1e-9).fit(X, y)
        assert numbers == {
            "Margin 1/‖w‖": number(1 / np.linalg.norm(svc.coef_), 3),
            "Support vectors": str(len(svc.support_)),
            "Training error": percent(1 - svc.score(X, y)),
        }
    planes = [app.part(f"panel_{index}") for index in (1, 2, 3)]
    assert all(plane.viewport.contains(plane.viewport.to_pixels(X)).all() for plane in planes)
    planes[0].zoom(2.0)
    assert planes[2].viewport.limits == pytest.approx(planes[0].viewport.limits, abs=0.02)
    app.click("panel_3", planes[2].viewport.centre)
    assert app.scene.settings.C == 100 and app.control("use").value == "2"


def test_it_varies_any_setting_and_the_number_of_rows(open_scene):
    app = open_scene(made("moons", 30, kernel="rbf"))
    view = app.open("compare", vary={"gamma": [0.1, 10]})
    X, y, *_ = parts(app.scene)
    for gamma, figure in zip((0.1, 10), view.work.result.figures, strict=True):
        expected = SVC(gamma=gamma, tol=1e-9).fit(X, y).decision_function(X)
        assert figure.outcome.fit.decision == pytest.approx(expected, abs=1e-4)
    assert "γ = 0.1" in app.text() and "C =" not in app.text()
    app.open("compare", vary="train_size=4, 10, 30")
    assert [len(figure.outcome.scene.points) for figure in view.work.result.figures] == [4, 10, 30]


def test_the_panels_are_alike_and_fill_a_slide(app):
    placed = app.open("compare").picture().place(SLIDE, Style(on_page=True))
    boxes = [each.box for each in placed if each.part.name.startswith("panel")]
    assert np.ptp([box[2:] for box in boxes], axis=0).max() <= 1
    assert sum(box.width * box.height for box in boxes) > 0.55 * SLIDE.width * SLIDE.height
