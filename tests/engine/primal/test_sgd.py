from dataclasses import replace

import numpy as np
import pytest
from sklearn import datasets
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import svmviz
from svmviz.engine import warmup
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.polynomial import PolynomialMap
from svmviz.engine.problems.losses import margin_curves
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.engine.settings import Settings
from svmviz.engine.solvers import primal as problem
from svmviz.engine.solvers import sgd, sgd_loop
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.parameters import PENALTIES, SCHEDULES
from svmviz.engine.training.solve import solve, start
from svmviz.views.solver.captions import sgd_rule
from tests.engine.primal.reference import losses, optimum, root_of
from tests.engine.samples import sample

SGD = Settings(solver="sgd", kernel="linear")
LOSSES = {
    task: [loss for loss in MODEL_TYPES[task].losses if loss in solver_of(SGD).losses]
    for task in ("classify", "rank", "regress")
}
TASK_LOSSES = [(task, loss) for task in LOSSES for loss in LOSSES[task]]
DATA = {
    "overlapping": lambda: datasets.make_blobs(200, centers=2, cluster_std=3, random_state=0),
    "separable": lambda: datasets.make_blobs(200, centers=2, cluster_std=0.5, random_state=1),
    "tiny": lambda: datasets.make_moons(10, noise=0.2, random_state=0),
    "wine": lambda: datasets.load_wine(return_X_y=True),
    "cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
}


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("loss", LOSSES["classify"])
@pytest.mark.parametrize("penalty", PENALTIES)
def test_the_defaults_end_within_one_percent(name, loss, penalty):
    x, labels = DATA[name]()
    examples = TrainingSet(scale(x), np.where(labels == 1, 1.0, -1.0), np.ones(len(x)))
    settings = replace(SGD, loss=loss, penalty=penalty)
    best = optimum(examples.items, examples, settings)
    for seed in (0, 1):
        fit = solve(examples, replace(settings, random_state=seed))
        assert fit.dual - 1e-7 * best <= best <= fit.primal + 1e-7 * best <= 1.01 * best


@pytest.mark.parametrize(("task", "loss"), TASK_LOSSES)
@pytest.mark.parametrize(
    ("kernel", "penalty"), [("linear", "l2"), ("linear", "l1"), ("poly", "l2"), ("poly", "l1"), ("rbf", "l2")]
)
def test_every_combination_reports_the_model_it_holds(task, loss, kernel, penalty):
    examples = sample(task, 3, 40)
    settings = replace(
        SGD, task=task, loss=loss, kernel=kernel, penalty=penalty, degree=2, coef0=1, gamma=0.5
    )
    fit, x = solve(examples, settings), examples.items
    gram = fit.kernel.matrix(x, x)
    features = {"linear": x, "poly": PolynomialMap(2, 2, 0.5)(x), "rbf": root_of(gram)}[kernel]
    best = optimum(features, examples, settings)
    assert 0.9 * best <= fit.dual <= best * (1 + 1e-7)
    assert best * (1 - 1e-7) <= fit.primal <= 1.01 * best
    assert (fit.status == "optimal") == (abs(fit.gap) <= settings.tol) == (not fit.note)
    assert not fit.has_support and (task != "rank" or fit.b == 0)
    np.testing.assert_allclose(fit.function(x), fit.decision, atol=1e-9)
    np.testing.assert_allclose(fit.function.grid(x[:3, 0], x[:3, 1]).diagonal(), fit.decision[:3], atol=1e-9)
    np.testing.assert_allclose(fit.slack, losses(settings, examples.scores(fit.decision), examples.targets))
    if penalty == "l2":
        np.testing.assert_allclose(gram @ fit.coefficients + fit.b, fit.decision, atol=1e-8)
        assert fit.penalty_term == pytest.approx(fit.coefficients @ gram @ fit.coefficients / 2)
    if kernel != "rbf":
        np.testing.assert_allclose(features @ list(fit.explicit.values()) + fit.b, fit.decision, atol=1e-9)


@pytest.mark.parametrize("loss", LOSSES["classify"])
def test_l1_gives_exact_zeros(loss):
    examples = sample("classify", 0, 200, 10, weighted=False)
    w = solve(examples, replace(SGD, loss=loss, penalty="l1", C=0.015)).w
    assert w[0] > 0 and not w[1:].any()


@pytest.mark.parametrize(("offset", "stretch"), [(1e6, 1), (0, 1e3), (5, 1e-3)])
def test_the_defaults_follow_the_place_and_scale_of_the_points(offset, stretch):
    examples = sample("classify", 1)
    moved = replace(examples, items=examples.items * stretch + offset)
    assert solve(moved, SGD).primal <= 1.01 * optimum(examples.items * stretch, examples, SGD)


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_each_schedule_has_a_default_that_gets_close(schedule):
    assert solve(sample("classify", 1), replace(SGD, schedule=schedule)).gap < 0.02


@pytest.mark.parametrize("task", ["classify", "rank"])
@pytest.mark.parametrize("form", ["l1", "l2", "gram", "blocks"])
def test_the_state_depends_on_the_number_of_steps_alone(task, form, monkeypatch):
    examples, settings = sample(task, 2, 30), replace(SGD, task=task, epochs=6)
    settings = replace(settings, penalty=form) if form in PENALTIES else replace(settings, kernel="rbf")
    whole = solve(examples, settings)
    if form == "blocks":
        monkeypatch.setattr(sgd, "GRAM_ITEMS", 0)
        monkeypatch.setattr(sgd, "SLICE_VALUES", 250)
        monkeypatch.setattr(problem, "GRAM_ITEMS", 0)
        with_gram, whole = whole, solve(examples, settings)
        np.testing.assert_allclose(whole.decision, with_gram.decision, atol=1e-9)
    run = start(examples, settings, stepwise=True)
    while not run.done:
        earlier, run = run, run.copy()
        before = earlier.fit().decision
        run.advance(7)
        assert (earlier.fit().decision == before).all()
    assert (run.fit().decision == whole.decision).all() and run.fit().dual == whole.dual
    assert (solve(examples, replace(settings, random_state=1)).decision != whole.decision).any()


def test_a_step_is_the_textbook_rule():
    examples = sample("classify", 0, 20, weighted=False)
    run = start(examples, replace(SGD, C=2, step_size=0.1, schedule="constant"), stepwise=True)
    for _ in range(30):
        before = run.fit()
        run.advance(1)
        step, after = run.last_step, run.fit()
        x, y = examples.items[step.examples[0]], examples.targets[step.examples[0]]
        assert step.gradient == (-y if y * (before.w @ x + before.b) < 1 else 0)
        np.testing.assert_allclose(after.w, before.w - 0.1 * (before.w / (2 * 20) + step.gradient * x))
        assert after.b == pytest.approx(before.b - 0.1 * step.gradient)
        assert f"{abs(after.w[0]):.4g}" in sgd_rule(after, step)[1] and step.eta == 0.1


@pytest.mark.parametrize("step_size", [5, 1e4, 1e308])
@pytest.mark.parametrize(("kernel", "penalty"), [("linear", "l2"), ("linear", "l1"), ("rbf", "l2")])
def test_divergence_is_explained(step_size, kernel, penalty):
    settings = replace(SGD, kernel=kernel, penalty=penalty, loss="square", step_size=step_size)
    fit = solve(sample("classify", 0), settings)
    assert fit.status == "stopped" and "diverged" in fit.note
    assert np.isfinite([*fit.decision, fit.primal, fit.dual]).all()


def test_an_invalid_kernel_claims_nothing():
    fit = solve(sample("classify", 0), replace(SGD, kernel="sigmoid", gamma=2, coef0=-1))
    assert fit.status == "stopped" and "not valid" in fit.note and np.isfinite(fit.primal)


def test_the_warm_up_compiles_the_only_signatures():
    warmup.load()
    assert [len(f.signatures) for f in (sgd_loop.sgd_steps, sgd_loop.shuffle, sgd_loop.slopes)] == [1, 1, 1]


def test_the_curves_of_the_loss_plot():
    curves = margin_curves(np.array([-1.0, 0, 2]))
    assert curves["0/1"].tolist() == [1, 1, 0] and curves["hinge"].tolist() == [2, 1, 0]
    assert curves["square"].tolist() == [2, 0.5, 0.5] and curves["logistic"][1] == np.log(2)


@pytest.mark.parametrize("digit", [0, 1])
def test_the_defaults_end_within_one_percent_with_many_columns_and_a_rare_class(digit):
    x, labels = datasets.load_digits(return_X_y=True)
    examples = TrainingSet(scale(x), np.where(labels == digit, 1.0, -1.0), np.ones(len(x)))
    svc = SVC(kernel="linear", tol=1e-8).fit(examples.items, examples.targets)
    dual = np.abs(svc.dual_coef_).sum() - (svc.coef_**2).sum() / 2
    assert solve(examples, SGD).primal <= 1.01 * dual


def test_the_defaults_end_within_one_percent_with_large_kernel_values(data):
    graphs = svmviz.load(data / "MUTAG")
    gram = svmviz.gram("wl(h=3)", graphs.X)
    svc = SVC(kernel="precomputed", tol=1e-8).fit(gram, graphs.y)
    signed = svc.dual_coef_[0]
    dual = np.abs(signed).sum() - signed @ gram[np.ix_(svc.support_, svc.support_)] @ signed / 2
    assert svmviz.fit(graphs.X, graphs.y, kernel="wl(h=3)", solver="sgd").primal <= 1.01 * dual


@pytest.mark.filterwarnings("error")
def test_divergence_is_noticed_where_the_kernel_rows_cancel():
    examples = TrainingSet(np.array([[1.0], [2.0]]), np.ones(1), np.ones(1), np.array([[0, 1]]))
    chosen = {"kernel": "sigmoid", "gamma": 1000.0, "step_size": 30.0, "schedule": "constant"}
    fit = solve(examples, Settings(task="rank", solver="sgd", C=0.01, **chosen))
    assert fit.status == "stopped" and np.isfinite(fit.coefficients).all() and np.isfinite(fit.primal)
