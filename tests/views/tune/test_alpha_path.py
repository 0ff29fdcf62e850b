"""The path of each α, judged by LIBSVM."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC, SVR

from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.figure.captions import point_name
from svmviz.scene import edits
from svmviz.views.tune.alpha_path import alpha_paths
from tests.views.tune.scenes import made, parts


def shares_of(model, bounds):
    alpha = np.zeros(len(bounds))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return alpha / bounds


def test_each_alpha_is_libsvms_over_its_own_bound(open_scene):
    app = open_scene(replace(made("moons", 20, kernel="rbf"), class_weights=(1.0, 2.0)))
    paths, (X, y, *_) = app.open("alpha_path").work.result, parts(app.scene)
    for C, shares in zip(paths.Cs[60::70], paths.shares[60::70], strict=True):
        svc = SVC(C=C, gamma=1, class_weight={0: 1, 1: 2}, tol=1e-10).fit(X, y)
        assert shares == pytest.approx(shares_of(svc, C * (1 + y)), abs=1e-3)
    assert "its own point's C" in app.text()


def test_a_regression_has_one_too(open_scene):
    app = open_scene(made("wave", 12, kernel="rbf"))
    app.open("alpha_path", against="lambda")
    svr = SVR(gamma=1, tol=1e-10).fit(*parts(app.scene)[:2])
    assert app.part("alpha_path").dots.places[:, 1] == pytest.approx(shares_of(svr, np.ones(12)), abs=1e-3)
    assert "λ = 1/C" in app.text() and "tube" in app.text()


def test_a_curve_is_linked_to_its_point(open_scene):
    app = open_scene(made("moons", 12, kernel="rbf"))
    paths = app.open("alpha_path").work.result
    step = int(np.searchsorted(paths.Cs, 2))
    row = int(np.where(paths.shares[step] < 0.95, paths.shares[step], 0).argmax())
    app.click("alpha_path", (np.log10(paths.Cs[step]), paths.shares[step, row]))
    assert app.document.selection.tolist() == [app.scene.points.ids[row]]
    assert point_name(app.scene, row) in app.text()
    app.document.edit(edits.configure(app.scene, nu=0.5), "change of ν")
    assert "no C to vary" in app.text()


def test_a_scene_that_has_just_gained_a_third_class_gets_a_sentence():
    scene = made("moons", 12, kernel="rbf")
    points = replace(scene.points, labels=np.arange(len(scene.points)) % 3)
    with pytest.raises(InputError, match="one two-class machine"):
        finish(alpha_paths(replace(scene, points=points, class_names=("a", "b", "c"))))
