from pathlib import Path

import numpy as np

from svmviz.engine.settings import Settings
from svmviz.files import scene_format
from svmviz.scene import edits
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene


def test_the_window_says_when_alpha_is_not_unique(open_app):
    app = open_app(scene_format.load(Path(__file__).with_name("support_not_unique.svmviz")))
    remarks = app.widget("remarks")
    assert remarks.isVisible() and "points lie on the margin; α is not unique" in remarks.text()
    assert app.window.solution.unique is False
    app.choose("kernel", "rbf")
    app.settle()
    assert not remarks.isVisible()


def test_the_window_gives_the_interval_of_b(open_app):
    app = open_app(Scene(Points.of([[0, 0], [1, 0]], [0, 1]), Settings(kernel="linear", C=0.5)))
    assert "every b from −1 to 0.5" in app.widget("remarks").text()


def test_a_regression_that_learnt_nothing_says_why_and_its_slider_mends_it(open_app):
    x = np.linspace(0, 6, 30)
    points = Points.of(np.column_stack([x, 0.001 * np.cos(x)]))
    app = open_app(edits.configure(Scene(points), task="regress", kernel="rbf"))
    assert "ε = 0.1 is too large" in app.widget("remarks").text()
    assert "ε = 0.1 is too large" in app.window.banner.label.text()
    slider = app.widget("epsilon_slider")
    slider.setValue(slider.maximum() // 20)
    app.settle()
    assert app.scene.settings.epsilon == 0.0001 and app.document.outcome.model.error < 0.0001
    assert not app.shows("remarks")
