"""6 × 6 grids with 5 folds on svmguide1 at tol = 1e-3, against GridSearchCV on the same folds."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC

from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.selection.folds import assign_folds
from svmviz.engine.selection.grid import grid_search
from svmviz.engine.settings import Settings
from tests.benchmarks import peer, tables

SETTINGS = Settings(tol=1e-3)
GRIDS = {
    "powers of ten": (10.0 ** np.arange(-2, 4), 10.0 ** np.arange(-4, 2)),
    "the LIBSVM guide's range": (2.0 ** np.linspace(-5, 15, 6), 2.0 ** np.linspace(-15, 3, 6)),
    "around the best cell": (2.0 ** np.arange(-3, 8, 2), 2.0 ** np.arange(-7, 4, 2)),
}


def searched(examples, Cs, gammas):
    *_, grid = grid_search(examples, SETTINGS, Cs, gammas)
    return grid


def run():
    if not tables.present():
        return
    examples, ratios = tables.examples_of("svmguide1"), []
    folds = PredefinedSplit(assign_folds(examples, model_type_of(SETTINGS)))
    for name, (Cs, gammas) in GRIDS.items():
        ours, grid = peer.timed(partial(searched, examples, Cs, gammas))
        search = GridSearchCV(SVC(), {"C": Cs, "gamma": gammas}, cv=folds, refit=False)
        theirs, _ = peer.timed(partial(search.fit, examples.items, examples.targets))
        difference = np.abs(grid.errors.ravel() - (1 - search.cv_results_["mean_test_score"])).max()
        ratios.append(theirs / ours)
        print(
            f"{name:25} {ours:5.2f} s against {theirs:5.2f} s: {ratios[-1]:4.1f}×; "
            f"a cell differs by at most {difference * len(examples):.0f} of {len(examples):,} points",
            flush=True,
        )
    print(f"Geometric mean: {peer.geometric_mean(ratios):.1f} (target 10)")
