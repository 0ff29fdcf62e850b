import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog

import svmviz
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from svmviz.figure.remarks import remarks
from tests import reference

SOLVERS = ("smo", "interior-point", "platt")
SEVEN = [[1, 0], [0, 1], [0, -1], [-1, 0], [0, 2], [0, -2], [-2, 0]], [-1, -1, -1, 1, 1, 1, 1]
QUADRATIC = {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1, "C": math.inf}


def said(solution):
    return " ".join(remarks(solution._fit, "{:.6g}".format))


@pytest.mark.parametrize("solver", SOLVERS)
def test_five_points_on_the_margin_share_alpha_in_many_ways(solver):
    solution = svmviz.fit(*SEVEN, solver=solver, **QUADRATIC)
    assert (solution.on_margin.tolist(), solution.unique) == ([1, 2, 3, 4, 5], False)
    assert said(solution).startswith("5 points lie on the margin; α is not unique")


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-6, 0), (1e6, 0), (0.1, 1e4)])
def test_a_point_on_the_margin_with_alpha_0_need_not_make_it_ambiguous(scale, offset):
    for third, unique in (([2, 2], True), ([2, -1], False)):
        X = np.array([[0, 0], [2, 0], third, [2, 1]]) * scale + offset
        solution = svmviz.fit(X, [0, 1, 1, 1], kernel="linear", C=math.inf)
        assert (solution.on_margin.tolist(), solution.unique) == ([0, 1, 2, 3], unique)


def test_only_repeated_points_make_rbf_ambiguous():
    X = np.random.default_rng(0).normal(size=(1500, 2))
    y = X[:, 0] * X[:, 1] > 0
    solution = svmviz.fit(X, y, gamma=30)
    assert solution.unique is True and len(solution.on_margin) > 500
    rows = [*range(len(X)), solution.on_margin[0]]
    assert svmviz.fit(X[rows], y[rows], gamma=30).unique is False


@pytest.mark.parametrize("solver", SOLVERS)
def test_b_in_an_interval(solver):
    solution = svmviz.fit([[0], [1]], [0, 1], kernel="linear", C=0.5, solver=solver)
    assert (solution.on_margin.tolist(), solution.unique) == ([], True)
    assert said(solution) == "b is not unique: every b from -1 to 0.5 is equally good."


def test_zero_weights_are_explained():
    assert said(svmviz.fit([[0], [1], [2]], [1, 0, 1], kernel="linear")).startswith("w = 0: no boundary")
    flat = said(svmviz.regress([[0], [1]], [5, 6], epsilon=2))
    assert "f = 5.5 everywhere" in flat and "every b from 4 to 7" in flat


def test_no_verdict_without_an_optimal_alpha():
    none = svmviz.fit([[0], [1], [2]], [1, 0, 1], kernel="linear", C=math.inf)
    assert (none.on_margin.tolist(), none.unique) == ([], None)
    assert svmviz.fit(*SEVEN, kernel="linear", solver="sgd", epochs=3).unique is None
    assert svmviz.fit(*SEVEN, kernel="sigmoid", coef0=-1).unique is None
    assert svmviz.regress(*SEVEN, loss="square").unique is None


def problem(seed):
    """Points of a small grid, so that many are collinear or repeated."""
    random = np.random.default_rng(seed)
    task, count = ("classify", "classify", "regress", "rank")[seed % 4], random.integers(3, 11)
    items, pairs = random.integers(-2, 3, (count, 2)).astype(float), None
    targets = np.append([-1.0, 1.0], random.choice([-1.0, 1.0], count - 2))
    if task == "regress":
        targets = random.integers(-2, 3, count).astype(float)
    if task == "rank":
        pairs, targets = np.array([random.permutation(count)[:2] for _ in range(count)]), np.ones(count)
    settings = Settings(
        task=task,
        loss="epsilon" if task == "regress" else "hinge",
        epsilon=float(random.choice([0, 0.5, 1])),
        kernel=str(random.choice(["linear", "linear", "poly", "rbf"])),
        C=float(random.choice([0.05, 0.5, 1, 10, math.inf])),
        solver=str(random.choice(SOLVERS[:2] if task == "rank" else SOLVERS)),
        gamma=1.0,
        degree=2,
        coef0=float(random.integers(2)),
    )
    return TrainingSet(
        items, targets, np.append([1, 1], random.choice([1.0, 1, 1, 2, 0], count - 2)), pairs
    ), settings


def spreads(examples, settings):
    """How far α and b range over all optima, by linear programs around Clarabel's solution."""
    decision = reference.optimum(examples, settings)[1]
    present, gram = examples.weights > 0, reference.gram(settings, examples.items)
    rows = examples.scores(np.eye(len(gram)))[present]
    targets, upper = examples.targets[present], settings.C * examples.weights[present]
    if settings.task == "regress":
        signs = np.repeat([1.0, -1.0], len(rows))
        rows, upper, gains = np.tile(rows, (2, 1)), np.tile(upper, 2), signs * np.tile(targets, 2)
        gains -= settings.epsilon
    else:
        signs, gains = targets, np.ones(len(rows))
    rows = rows * signs[:, None]
    shortfall = gains - rows @ decision
    bounds = [(u if s > 1e-4 else 0, 0 if s < -1e-4 else u) for s, u in zip(shortfall, upper, strict=True)]
    # The unknowns are α and a constant, with K·c + constant = f and Σc = 0.
    equations = np.block([[gram @ rows.T, np.ones((len(gram), 1))], [rows.sum(axis=1), 0]])
    known = {"A_eq": equations, "bounds": [*bounds, (None, None)]}
    size = len(equations)
    nearest = linprog(
        np.append(np.zeros(len(rows) + 1), np.ones(2 * size)),
        A_eq=np.hstack([equations, np.eye(size), -np.eye(size)]),
        b_eq=np.append(decision, 0),
        bounds=known["bounds"] + [(0, None)] * 2 * size,
    )
    assert nearest.fun < 1e-2
    known["b_eq"] = equations @ nearest.x[: len(rows) + 1]
    each = np.random.default_rng(0).normal(size=len(targets))
    direction = np.append(signs * np.resize(each, len(signs)), 0)
    alpha = -linprog(direction, **known).fun - linprog(-direction, **known).fun
    # The loss is piecewise linear in b, with its corners where an example reaches the margin.
    shifts = shortfall * signs
    slacks = np.maximum(shortfall - np.outer(shifts, signs), 0)
    losses = slacks @ np.minimum(upper, 1e3 if math.isinf(settings.C) else math.inf)
    return alpha, 0 if settings.task == "rank" else np.ptp(shifts[losses <= losses.min() + 1e-7])


def verdicts(seed):
    examples, settings = problem(seed)
    fit = solve(examples, settings)
    if fit.status != "optimal":
        return None
    alpha, b = spreads(examples, settings)
    low, high = fit.uniqueness.b_interval or (0, 0)
    assert high - low == pytest.approx(b, abs=1e-3), seed
    assert fit.uniqueness.alpha_is_unique in (None, bool(alpha < 1e-5)), seed
    return fit.uniqueness.alpha_is_unique, high > low


def test_against_linear_programs():
    found = [verdict for seed in range(120) if (verdict := verdicts(seed))]
    alphas = [alpha for alpha, _ in found]
    assert alphas.count(True) > 30 and alphas.count(False) > 15 and alphas.count(None) <= 2
    assert sum(interval for _, interval in found) > 5


def test_a_kernel_known_only_by_its_values():
    items, targets = (np.array(part, float) for part in SEVEN)
    chosen = replace(Settings(), kernel="(1 + linear)^2 + 0.5*linear", C=math.inf)
    assert solve(TrainingSet(items, targets, np.ones(7)), chosen).uniqueness.alpha_is_unique is False
    assert solve(TrainingSet(items[:4], targets[:4], np.ones(4)), chosen).uniqueness.alpha_is_unique is True
