"""A grid search and 26 classes on all cores against one, by the wall clock: it needs an idle machine."""

import os
import time
from functools import partial
from unittest.mock import patch

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.runtime import parallel
from svmviz.engine.runtime.slices import finish
from svmviz.engine.training.solve import train
from tests.benchmarks import grid_search, tables


def seconds(work, cores):
    with patch.object(parallel, "cores", lambda: cores):
        start = time.perf_counter()
        work()
        return time.perf_counter() - start


def run():
    if not tables.present():
        return
    items, labels = tables.letters()
    letters = TrainingSet(items, labels.astype(float), np.ones(len(labels)), class_count=26)
    grid = grid_search.GRIDS["powers of ten"]
    works = {
        "svmguide1, 6 × 6 × 5 folds": partial(grid_search.searched, tables.examples_of("svmguide1"), *grid),
        "letterdata, 26 classes": lambda: finish(train(letters, grid_search.SETTINGS)),
    }
    cores = os.cpu_count()
    for name, work in works.items():
        one, every = np.min([[seconds(work, 1), seconds(work, cores)] for _ in range(3)], axis=0)
        print(f"{name}: {one:.2f} s on one core, {every:.2f} s on {cores}: {one / every:.2f}×", flush=True)
