"""The truth on the plane, in its own view and on the error charts."""

import numpy as np
import pytest

from svmviz.errors import InputError
from svmviz.files.data import add_truth
from svmviz.scene.generators import opening


def test_a_given_grid_draws_its_boundary_within_itself_and_its_rate_on_the_path(open_scene, tmp_path):
    (tmp_path / "grid.csv").write_text("x1,x2,prob\n-1,-1,0.2\n1,-1,0.6\n-1,1,0.2\n1,1,0.6\n")
    app = open_scene(add_truth(opening(), tmp_path / "grid.csv")[0])
    ((label, lines),) = app.plane.figure.ghosts
    x, y = np.vstack(lines).T
    assert label == "Bayes boundary" and x == pytest.approx(0.5, abs=0.01) and 0.9 < np.abs(y).max() <= 1
    app.open("truth")
    assert "Bayes rate 30.0%" in app.text() and "grid.csv, on 2 × 2 nodes" in app.text()
    assert "Bayes boundary" in app.text()  # on the plane of its slide
    app.open("c_path")
    assert "Bayes rate: 30%" in app.text()
    app.open("truth")
    app.control("truth_remove").run()
    assert "Bayes rate 6.5%" in app.text() and "which the generator knows" in app.text()


def test_the_true_curve_is_the_generators_or_is_typed(open_scene):
    app = open_scene(opening("regress"))
    app.open("truth")
    assert "0.6*x1 + 0.3" in app.text() and not app.plane.figure.ghosts
    app.control("truth_drawn").set(True)
    app.settle()
    x, y = np.vstack(app.plane.figure.ghosts[0][1]).T
    assert y == pytest.approx(0.6 * x + 0.3) and "true curve" in app.plane_texts()
    app.control("true_curve").set("sqrt(x + 3)")
    assert "True RMSE" in app.text()
    x, y = np.vstack(app.plane.figure.ghosts[0][1]).T
    assert y == pytest.approx(np.sqrt(x + 3))  # and nothing is drawn where it has no value
    with pytest.raises(InputError, match="cannot use 't'"):
        app.control("true_curve").set("sin(t)")
    app.document.undo()
    assert app.scene.truth is None
