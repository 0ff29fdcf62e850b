import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.draw.numerals import number
from svmviz.errors import InputError
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from tests.views.tune.scenes import made, parts


def test_weights_are_balanced_typed_or_none(open_scene):
    app = open_scene(made("unbalanced", 100, C=2.0))
    app.open("class_weights")
    app.control("class_weights_mode").set("balanced")
    svc = SVC(kernel="linear", C=2, class_weight="balanced", tol=1e-9).fit(*parts(app.scene)[:2])
    assert [line.cells[3] for line in app.part("class_table").lines] == list(
        map(number, 2 * svc.class_weight_)
    )
    assert app.document.outcome.fit.w == pytest.approx(svc.coef_[0], rel=1e-4)
    app.control("class_weight_0").set(3)
    assert app.scene.class_weights == (3, 5) and app.control("class_weights_mode").value == "typed"
    with pytest.raises(InputError, match="greater than 0"):
        app.control("class_weight_0").set(0)
    assert app.control("class_weight_0").value == 3
    app.control("class_weights_mode").set("none")
    assert app.part("class_table").lines[1].cells[3] == "2"


def test_of_many_classes_the_chosen_row_is_typed(open_scene):
    points = Points.of(np.random.default_rng(0).normal(size=(16, 2)), np.arange(16) % 8)
    app = open_scene(Scene(points=points, class_names=tuple("abcdefgh")))
    app.open("class_weights")
    app.key("ArrowDown")
    assert app.control("class_weight_0").title == "Class b"
    app.control("class_weight_0").set(4)
    assert app.scene.class_weights == (1, 4, 1, 1, 1, 1, 1, 1)
