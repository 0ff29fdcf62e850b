import math

import numpy as np
import pytest
from sklearn.linear_model import Lasso
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC, SVR

from svmviz.engine.kernels.polynomial import PolynomialMap
from svmviz.engine.runtime.slices import finish
from svmviz.live.incremental_solver import IncrementalSolver
from svmviz.scene import edits
from svmviz.scene.generators import generated, opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.views.dots import MOST_DRAWN
from svmviz.views.optimum.dual import dual_picture
from svmviz.views.optimum.losses import loss_picture
from svmviz.views.optimum.weights import weight_picture
from tests.engine.primal.reference import optimum


def solved(scene, **settings):
    return finish(IncrementalSolver().outcome(edits.configure(scene, **settings)))


def signed_of(model, count):
    signed = np.zeros(count)
    signed[model.support_] = model.dual_coef_[0]
    return signed


def test_losses_and_alpha_are_libsvms_with_test_points_left_out_of_the_sums():
    scene = edits.change(opening(), [0, 5, 6], held_out=True)
    x, y, trained = scene.points.items, scene.points.signs, ~scene.points.held_out
    svc = SVC(kernel="linear", C=2, tol=1e-9).fit(x[trained], y[trained])
    outcome, f = solved(scene, C=2.0), svc.decision_function(x)

    losses = loss_picture(outcome)
    assert losses.dots.places == pytest.approx(np.c_[y * f, np.maximum(0, 1 - y * f)], abs=1e-4)
    assert np.flatnonzero(losses.dots.hollow).tolist() == [0, 5, 6]
    total = 27 * hinge_loss(y[trained], f[trained])
    assert f"over 27 points is {total:.4g}, and C times that is {2 * total:.4g}." in losses.caption

    dual = dual_picture(outcome)
    assert dual.dots.places[:, 1] == pytest.approx(signed_of(svc, 27), abs=1e-4)
    assert dual.dots.places[:, 0].tolist() == (np.flatnonzero(trained) + 1).tolist()
    assert dual.totals == pytest.approx([np.abs(svc.dual_coef_).sum() / 2] * 2, abs=1e-4)
    assert dual.chain.joints[-1] == pytest.approx(svc.coef_[0], abs=1e-4)
    terms = (dual.dots.places[:, 1:] * x[trained])[dual.chain.examples]
    assert np.diff(dual.chain.joints, axis=0) == pytest.approx(terms)
    assert dual.limit == 2 and "Σαᵢyᵢ = 0" in dual.caption


def test_regression_shows_svrs_residuals_and_signed_alpha():
    outcome = solved(opening("regress"))
    x, y = outcome.scene.points.items[:, :1], outcome.scene.points.items[:, 1]
    svr = SVR(kernel="linear", epsilon=0.35, tol=1e-9).fit(x, y)
    residuals = y - svr.predict(x)
    expected = np.c_[residuals, np.maximum(0, abs(residuals) - 0.35)]
    assert loss_picture(outcome).dots.places == pytest.approx(expected, abs=1e-4)
    dual = dual_picture(outcome)
    assert dual.dots.places[:, 1] == pytest.approx(signed_of(svr, len(y)), abs=1e-4)
    assert dual.chain.joints[-1] == pytest.approx(svr.coef_[0], abs=1e-4)


def test_in_ranking_the_terms_and_the_losses_add_up_to_clarabels_optimum():
    outcome = solved(opening("rank"))
    w, losses = dual_picture(outcome).chain.joints[-1], loss_picture(outcome).dots
    fit = outcome.fit
    assert losses.paired and len(losses.places) == len(outcome.pairs)
    best = optimum(fit.examples.items, fit.examples, fit.settings)
    assert w @ w / 2 + losses.places[:, 1].sum() == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize("C", [3.0, 0.1, 0.01, 1e-4])
def test_the_lassos_weights_and_zeros_are_scikit_learns(C):
    random = np.random.default_rng(0)
    x = random.normal(size=(60, 6))
    y = x @ [3, -2, 0.5, 0.1, 0, 0] + 0.3 * random.normal(size=60)
    scene = Scene(Points.of(np.c_[x, y]), feature_names=tuple("abcdefy"))
    picture = finish(weight_picture(solved(scene, task="regress", loss="square", penalty="l1", C=C)))
    expected = Lasso(alpha=1 / (2 * C * 60), tol=1e-12).fit(x, y).coef_
    assert picture.names == list("abcdef")
    assert picture.values == pytest.approx(expected, abs=1e-6)
    assert ((picture.values == 0) == (expected == 0)).all()
    zeros = (expected == 0).sum()
    assert picture.caption.startswith(f"{zeros} of 6 weights" if zeros else "No weight is exactly 0")


def test_the_poly_kernels_weights_are_those_of_a_linear_svm_on_its_map():
    outcome = solved(opening(), kernel="poly", degree=2)
    picture, points = finish(weight_picture(outcome)), outcome.scene.points
    svc = SVC(kernel="linear", tol=1e-9).fit(PolynomialMap(2, 2)(points.items), points.signs)
    assert picture.names == ["x₁²", "x₂²", "√2·x₁x₂", "√2·x₁", "√2·x₂"]
    assert picture.values == pytest.approx(svc.coef_[0, :-1], abs=1e-4)


def test_many_points_are_sampled_but_all_are_summed():
    outcome = solved(generated(Scene(), Recipe("overlap", 5000, 0.3, 1)))
    for picture in (loss_picture(outcome), dual_picture(outcome)):
        assert len(picture.dots.drawn) == MOST_DRAWN and "sample of 2,000" in picture.caption
    assert picture.chain.joints[-1] == pytest.approx(outcome.fit.w)


@pytest.mark.parametrize(
    ("picture", "scene", "settings", "reason"),
    [
        (loss_picture, Scene(), {}, "no points"),
        (loss_picture, generated(Scene(), Recipe("xor", 16, 0.1, 0)), {"C": math.inf}, "No hard margin"),
        (dual_picture, opening(), {"solver": "sgd", "epochs": 1}, "has no α"),
        (dual_picture, opening("regress"), {"loss": "square"}, "no support vectors"),
        (lambda outcome: finish(weight_picture(outcome)), opening(), {"kernel": "rbf"}, "no explicit"),
    ],
)
def test_a_view_that_does_not_apply_says_why(picture, scene, settings, reason):
    with pytest.raises(ValueError, match=reason):
        picture(solved(scene, **settings))
