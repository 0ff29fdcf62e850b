"""The table of comparisons with scikit-learn. It calls the public interface only, so it runs on any release.

A cell's `prepare(X, y)` returns two functions that do the same job: ours and theirs. Whatever a cell does not
name has its default on each side, so ours solves to 1e-6 and LIBSVM to 1e-3.
"""

import io
import tempfile
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from sklearn import model_selection, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import laplacian_kernel, linear_kernel, rbf_kernel
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import svmviz
from svmviz import cli, estimators
from tests.benchmarks import data


@dataclass(frozen=True)
class Cell:
    group: str
    name: str
    data: Callable
    prepare: Callable
    slow: bool = False  # left out without --full
    once: bool = False  # a second run would find a cache

    @property
    def title(self):
        return f"{self.group}/{self.name}"


def solved(function, *arguments, **settings):
    found = function(*arguments, **settings)
    for solution in found if isinstance(found, list) else [found]:
        assert solution.status == "optimal", solution.note


def capped(X):
    """A limit on LIBSVM's iterations, which can only shorten its time."""
    return min(1_000_000, 1_000_000_000 // X.shape[0])


def fit(X, y, **settings):
    theirs = (svm.NuSVC if "nu" in settings else svm.SVC)(max_iter=capped(X), **settings)
    return partial(solved, svmviz.fit, X, y, **settings), partial(theirs.fit, X, y)


def fit_linear(X, y):
    theirs = svm.LinearSVC(loss="hinge", random_state=0)
    return partial(solved, svmviz.fit, X, y, kernel="linear"), partial(theirs.fit, X, y)


def fit_against_rest(X, y):
    ours = partial(solved, svmviz.fit, X, y, multiclass="ovr")
    return ours, partial(OneVsRestClassifier(svm.SVC()).fit, X, y)


def fit_calibrated(X, y):
    """scikit-learn's quicker way, for as long as it has it, is LIBSVM's own calibration."""
    has_own = "probability" in svm.SVC().get_params()
    theirs = svm.SVC(probability=True) if has_own else CalibratedClassifierCV(svm.SVC(), ensemble=False)
    return partial(solved, svmviz.fit, X, y, probability=True), partial(theirs.fit, X, y)


def fit_expression(text, function, X, y):
    """scikit-learn takes such a kernel as a function."""
    return partial(solved, svmviz.fit, X, y, kernel=text), partial(svm.SVC(kernel=function).fit, X, y)


def fit_on_matrix(X, y, kernel):
    """A caller's matrix is proved valid when `status` is first read, so here that comes after the timing."""
    ours, theirs = fit(X, y, kernel=kernel)
    ours()
    return partial(svmviz.fit, X, y, kernel=kernel), theirs


def fit_precomputed(X, y):
    return fit_on_matrix(rbf_kernel(X), y, "precomputed")


def fit_texts(X, y):
    counts = CountVectorizer(analyzer="char", ngram_range=(3, 3), lowercase=False, dtype=float)
    theirs = make_pipeline(counts, svm.SVC(kernel="linear"))
    return partial(solved, svmviz.fit, X, y, kernel="spectrum(k=3)"), partial(theirs.fit, X, y)


def regress(X, y, **settings):
    theirs = (svm.NuSVR if "nu" in settings else svm.SVR)(max_iter=capped(X), **settings)
    return partial(solved, svmviz.regress, X, y, **settings), partial(theirs.fit, X, y)


def one_class(X, y, **settings):
    return partial(solved, svmviz.one_class, X, **settings), partial(svm.OneClassSVM(**settings).fit, X)


def rank(X, pairs):
    def theirs():
        signs = np.resize([1.0, -1.0], len(pairs))  # LinearSVC wants two classes
        differences = signs[:, None] * (X[pairs[:, 0]] - X[pairs[:, 1]])
        svm.LinearSVC(loss="hinge", fit_intercept=False, random_state=0).fit(differences, signs)

    return partial(solved, svmviz.rank, X, pairs, kernel="linear"), theirs


def refit_after_drag(X, y, **settings):
    before, moved = svmviz.fit(X, y, **settings), X.copy()
    moved[before.support[0]] += 0.1
    return partial(solved, svmviz.fit, moved, y, warm_start=before, **settings), fit(moved, y, **settings)[1]


def refit_at_larger_c(X, y, **settings):
    ours = partial(solved, svmviz.fit, X, y, C=1.1, warm_start=svmviz.fit(X, y, **settings), **settings)
    return ours, fit(X, y, C=1.1, **settings)[1]


def c_path(X, y, kernel):
    Cs = np.geomspace(1e-2, 1e3, 50)
    refits = [fit(X, y, kernel=kernel, C=C)[1] for C in Cs]
    return partial(solved, svmviz.c_path, X, y, Cs, kernel=kernel), lambda: [refit() for refit in refits]


def predict(X, y, rows, method="predict", **settings):
    new = np.resize(X, (rows, X.shape[1])) + 0.01
    models = svmviz.fit(X, y, **settings), svm.SVC(**settings).fit(X, y)
    assert (models[0].predict(new[:500]) == models[1].predict(new[:500])).mean() > 0.98
    return tuple(partial(getattr(model, method), new) for model in models)


def on_estimators(job, name="SVC"):
    """`job(estimator, X, y)` returns a function to time, given our estimator or theirs."""
    return lambda X, y: tuple(job(getattr(module, name)(), X, y) for module in (estimators, svm))


def estimator_fit(estimator, X, y):
    return partial(estimator.fit, X, y)


def estimator_predict(estimator, X, y):
    return partial(estimator.fit(X, y).predict, X[:1])


def estimator_grid(estimator, X, y):
    grid = {"C": [0.1, 1, 10], "gamma": [0.01, 0.1]}
    return partial(model_selection.GridSearchCV(estimator, grid).fit, X, y)


def estimator_pipeline(estimator, X, y):
    return partial(model_selection.cross_val_score, make_pipeline(StandardScaler(), estimator), X, y)


def command(name, flags, theirs, X, y):
    """Both sides begin with a CSV file, in a process that is already running."""
    folder = tempfile.TemporaryDirectory()
    file = Path(folder.name, "table.csv")
    header = ",".join([*(f"x{column + 1}" for column in range(X.shape[1])), "label"])
    np.savetxt(file, np.column_stack([X, y]), "%.6g", ",", header=header, comments="")

    def ours():
        words = [word.format(file=file, folder=folder.name) for word in flags]
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
            status = cli.main([name, str(file), "--scale", "none", *words])
        assert status == 0, errors.getvalue()

    def reading():
        table = np.loadtxt(file, delimiter=",", skiprows=1)
        theirs(table[:, :-1], table[:, -1])

    return ours, reading


def _listed(values):
    return ",".join(f"{value:.3g}" for value in values)


def search(Cs, gammas):
    theirs = model_selection.GridSearchCV(svm.SVC(), {"C": Cs, "gamma": gammas}, refit=False)
    return partial(command, "search", ["--Cs", _listed(Cs), "--gammas", _listed(gammas)], theirs.fit)


def sweep(grid, score="error", repeats=1, estimator=svm.SVC, **fixed):
    """`search --vary` also gives the training score, so GridSearchCV is asked for it."""
    flags = [word for name, values in grid.items() for word in ("--vary", f"{name}={_listed(values)}")]
    flags += [word for name, value in fixed.items() for word in (f"--{name}", value)]
    theirs = model_selection.GridSearchCV(
        estimator(**fixed),
        grid,
        scoring={"error": "accuracy", "balanced": "balanced_accuracy", "f1": "f1", "auc": "roc_auc"}[score],
        cv=model_selection.RepeatedStratifiedKFold(n_repeats=repeats, random_state=0),
        refit=False,
        return_train_score=True,
    )
    return partial(command, "search", [*flags, "--score", score, "--repeats", str(repeats)], theirs.fit)


def learning_curve(sizes):
    theirs = partial(
        model_selection.learning_curve, svm.SVC(), train_sizes=sizes, shuffle=True, random_state=0
    )
    return partial(command, "search", ["--vary", f"train_size={','.join(map(str, sizes))}"], theirs)


def cross_validation(folds):
    def theirs(X, y):
        svm.SVC().fit(X, y).predict(X)
        cv = model_selection.LeaveOneOut() if folds == "loo" else folds
        model_selection.cross_val_predict(svm.SVC(), X, y, cv=cv)

    return partial(command, "fit", ["--folds", str(folds), "--json"], theirs)


def plot(X, y):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from sklearn.inspection import DecisionBoundaryDisplay

    solution, model = svmviz.fit(X, y), svm.SVC().fit(X, y)

    def drawn(draw):
        canvas = FigureCanvasAgg(Figure())
        draw(ax=canvas.figure.add_subplot())
        canvas.draw()

    def theirs(ax):
        DecisionBoundaryDisplay.from_estimator(model, X, ax=ax)
        ax.scatter(*X.T, c=y)

    return partial(drawn, partial(svmviz.plot, solution)), partial(drawn, theirs)


_IRIS, _WINE, _CANCER, _DIGITS = (
    partial(data.bundled, n) for n in ("iris", "wine", "breast_cancer", "digits")
)


def _small_problems():
    for count, kernel in product((30, 100, 300), ("linear", "rbf")):
        yield Cell("small", f"{count}-{kernel}", partial(data.moons, count), partial(fit, kernel=kernel))
    yield Cell("small", "100x10", partial(data.table, 100, 10), fit)
    yield Cell("small", "300-balanced", partial(data.table, 300, 10), partial(fit, class_weight="balanced"))


def _plane():
    for source, count, kernel, C in product(
        (data.moons, data.blobs), (1000, 5000, 20_000), ("linear", "poly", "rbf"), (1, 100)
    ):
        name, points = f"{source.__name__}-{count}-{kernel}-C{C}", partial(source, count)
        slow = count > 1000 or source is data.blobs
        yield Cell("plane", name, points, partial(fit, kernel=kernel, C=C), slow)
    for gamma in (100, 10_000):
        yield Cell("plane", f"moons-1000-gamma{gamma}", partial(data.moons, 1000), partial(fit, gamma=gamma))
    for kernel, (name, refit) in product(
        ("linear", "rbf"), {"drag": refit_after_drag, "C": refit_at_larger_c}.items()
    ):
        yield Cell("warm", f"{name}-{kernel}", partial(data.moons, 3000), partial(refit, kernel=kernel))


def _tables():
    for name in data.PUBLIC_TABLES if data.FOLDER.is_dir() else ():
        table, slow = partial(data.public, name), name not in ("sonar", "wisc_bc_data", "svmguide1")
        yield Cell("tables", f"{name}-rbf", table, fit, slow)
        yield Cell("tables", f"{name}-rbf-C100", table, partial(fit, C=100), slow=True)
        yield Cell("tables", f"{name}-linear", table, fit_linear, slow)
    for count, columns in ((300, 800), (1000, 300), (2000, 800), (6000, 300)):
        yield Cell("wide", f"{count}x{columns}", partial(data.table, count, columns), fit, count > 1000)
    yield Cell("wide", "300x800-linear", partial(data.table, 300, 800), partial(fit, kernel="linear"))
    for count, kernel in product((1000, 5000), ("linear", "rbf")):
        rows = partial(data.sparse_table, count, 5000, 0.005)
        yield Cell("sparse", f"{count}x5000-{kernel}", rows, partial(fit, kernel=kernel), count > 1000)
    yield Cell("sparse", "texts-1000", partial(data.texts, 1000), fit_texts, once=True)
    yield Cell("sparse", "texts-5500", partial(data.texts, 5500), fit_texts, slow=True, once=True)


def _many_classes():
    yield Cell("classes", "3-iris", _IRIS, fit)
    yield Cell("classes", "3-wine", _WINE, fit)
    yield Cell("classes", "10-digits", _DIGITS, fit)
    yield Cell("classes", "10-digits-ovr", _DIGITS, fit_against_rest, slow=True)
    for classes, count, columns in ((11, 990, 10), (40, 400, 50), (100, 3000, 20)):
        clouds = partial(data.clouds, count, columns, classes)
        yield Cell("classes", f"{classes}-{count}x{columns}", clouds, fit, slow=classes == 100)
    if data.FOLDER.is_dir():
        yield Cell("classes", "4-Khan", data.khan, fit)
        yield Cell("classes", "26-letterdata", data.letters, fit, slow=True)
    yield Cell("probability", "2-moons-200", partial(data.moons, 200), fit_calibrated)
    yield Cell("probability", "2-cancer", _CANCER, fit_calibrated)
    yield Cell("probability", "3-iris", _IRIS, fit_calibrated)
    yield Cell("probability", "11-550x10", partial(data.clouds, 550, 10, 11), fit_calibrated)
    yield Cell("probability", "2-5000x20", partial(data.table, 5000, 20), fit_calibrated, slow=True)


def _kernels():
    expressions = {
        "laplacian(gamma=0.02)": partial(laplacian_kernel, gamma=0.02),
        "2*rbf(gamma=0.02)": lambda X, Z: 2 * rbf_kernel(X, Z, 0.02),
        "rbf(gamma=0.02)+linear": lambda X, Z: rbf_kernel(X, Z, 0.02) + linear_kernel(X, Z),
    }
    for name, table in {"cancer": _CANCER, "digits": _DIGITS}.items():
        for text, function in expressions.items():
            short = text.replace("(gamma=0.02)", "")
            yield Cell("kernels", f"{short}-{name}", table, partial(fit_expression, text, function))
        yield Cell("kernels", f"precomputed-{name}", table, fit_precomputed)
    yield Cell("kernels", "function-cancer", _CANCER, partial(fit_on_matrix, kernel=rbf_kernel))
    yield Cell("kernels", "function-and-status-cancer", _CANCER, partial(fit, kernel=rbf_kernel))
    yield Cell("kernels", "poly-6-2000x36", partial(data.clouds, 2000, 36, 6), partial(fit, kernel="poly"))


def _other_models():
    for count in (100, 1000, 5000):
        wave, moons, slow = partial(data.wave, count), partial(data.moons, count), count > 1000
        yield Cell("models", f"svr-{count}", wave, regress, slow)
        yield Cell("models", f"nu-svr-{count}", wave, partial(regress, nu=0.5), slow)
        yield Cell("models", f"nu-svc-{count}", moons, partial(fit, nu=0.5), slow)
        yield Cell("models", f"one-class-{count}", moons, partial(one_class, nu=0.2), slow)
    yield Cell("models", "svr-1000x10", partial(data.friedman, 1000), regress)
    yield Cell("models", "nu-svc-wine", _WINE, partial(fit, nu=0.3))
    yield Cell("models", "one-class-cancer", _CANCER, partial(one_class, nu=0.1))
    yield Cell("models", "rank-20000", partial(data.ranked, 20_000), rank)


def _estimators_and_predictions():
    for name, table in {"moons-100": partial(data.moons, 100), "iris": _IRIS, "cancer": _CANCER}.items():
        yield Cell("estimators", f"fit-{name}", table, on_estimators(estimator_fit))
        yield Cell("estimators", f"GridSearchCV-{name}", table, on_estimators(estimator_grid))
    yield Cell("estimators", "SVR-fit-300", partial(data.friedman, 300), on_estimators(estimator_fit, "SVR"))
    yield Cell("estimators", "pipeline-wine", _WINE, on_estimators(estimator_pipeline))
    yield Cell("estimators", "predict-1-cancer", _CANCER, on_estimators(estimator_predict))
    for (name, table), rows in product({"cancer": _CANCER, "digits": _DIGITS}.items(), (1, 1000)):
        yield Cell("predict", f"{rows}-{name}", table, partial(predict, rows=rows))
    yield Cell("predict", "20000-moons", partial(data.moons, 300), partial(predict, rows=20_000))
    yield Cell(
        "predict",
        "proba-1000-wine",
        _WINE,
        partial(predict, rows=1000, method="predict_proba", probability=True),
    )
    for count in (100, 2000):
        yield Cell("plot", f"moons-{count}", partial(data.moons, count), plot, slow=count > 100)


def _selection():
    for source, kernel in product((data.moons, data.blobs), ("linear", "rbf")):
        name, slow = f"{source.__name__}-{kernel}", source is data.blobs
        yield Cell("path", name, partial(source, 1000), partial(c_path, kernel=kernel), slow)
    moons, Cs, gammas = partial(data.moons, 200), np.logspace(-2, 3, 11), np.logspace(-2, 2, 9)
    yield Cell("folds", "5-cancer", _CANCER, cross_validation(5))
    yield Cell("folds", "10-wine", _WINE, cross_validation(10))
    yield Cell("folds", "loo-moons-200", moons, cross_validation("loo"))
    yield Cell("search", "11x9-moons-200", moons, search(Cs, gammas))
    yield Cell("search", "4x3-wine", _WINE, search(Cs[2:10:2], gammas[:6:2]))
    yield Cell("search", "4x3-digits", _DIGITS, search(Cs[2:10:2], gammas[:3]), slow=True)
    if data.FOLDER.is_dir():
        grid = search(10.0 ** np.arange(-2, 4), 10.0 ** np.arange(-4, 2))
        yield Cell("search", "6x6-svmguide1", partial(data.public, "svmguide1"), grid, slow=True)
    yield Cell("sweep", "gamma-auc", moons, sweep({"gamma": gammas}, "auc"))
    yield Cell("sweep", "C-f1-5-repeats", moons, sweep({"C": Cs}, "f1", repeats=5))
    yield Cell("sweep", "degree-C", moons, sweep({"degree": [1, 2, 3, 4], "C": Cs[:8:2]}, kernel="poly"))
    yield Cell(
        "sweep",
        "nu-balanced",
        moons,
        sweep({"nu": np.linspace(0.3, 0.8, 6)}, "balanced", estimator=svm.NuSVC),
    )
    yield Cell("sweep", "train_size", _CANCER, learning_curve([25, 50, 100, 200, 400]))


def all_cells():
    parts = (
        _small_problems,
        _plane,
        _tables,
        _many_classes,
        _kernels,
        _other_models,
        _estimators_and_predictions,
        _selection,
    )
    return [cell for part in parts for cell in part()]
