"""How time and memory grow: with the rows, with the parts of a kernel, and with the cores."""

import os
import time
import tracemalloc
from functools import partial
from itertools import product
from unittest.mock import patch

import numpy as np

import svmviz
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.runtime import parallel
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import train
from tests.benchmarks import cells, data
from tests.benchmarks.comparison import best_times


def _streamed(X, y, settings):
    """The processor seconds of the whole solve, and of its longest slice."""
    marks = [time.process_time()]
    for _ in train(TrainingSet(X, 2.0 * y - 1, np.ones(len(y))), Settings(**settings)):
        marks.append(time.process_time())
    marks.append(time.process_time())
    return marks[-1] - marks[0], np.diff(marks).max()


def _peak_megabytes(X, y, settings):
    tracemalloc.start()
    cells.solved(svmviz.fit, X, y, **settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def large():
    """100,000 points: the time, the longest wait between chances to cancel, and the memory."""
    half, whole = data.moons(50_000), data.moons(100_000)
    for solver, kernel, C in product(("smo", "interior-point"), ("linear", "rbf"), (1.0, 1e4)):
        settings = {"kernel": kernel, "C": C, "solver": solver}
        total, longest = _streamed(*whole, settings)
        print(
            f"{solver:14} {kernel:6} C = {C:5g}  {total:5.2f} s  longest slice {1e3 * longest:4.1f} ms  "
            f"peak {_peak_megabytes(*whole, settings):3.0f} MB "
            f"({_peak_megabytes(*half, settings):.0f} at half the size)",
            flush=True,
        )


def _zeros_and_ones(count):
    X, y = data.sparse_table(count, 1000, 0.03)
    return X.toarray(), y


_DOUBLED = (
    ("texts", data.texts, "spectrum(k=3)"),
    ("texts", data.texts, "normalize(spectrum(k=3))"),
    ("texts", data.texts, "spectrum(k=2) + spectrum(k=4)"),
    ("texts", data.texts, "normalize(spectrum(k=3))^2"),
    ("sparse", _zeros_and_ones, "linear"),
    ("sparse", _zeros_and_ones, "rbf"),
    *(
        (f"{columns} columns", partial(data.table, columns=columns), kernel)
        for columns, kernel in ((20, "rbf"), (20, "poly"), (20, "linear"), (200, "rbf"), (300, "linear"))
    ),
)


def doubling():
    """The time of a cold fit as n doubles. Up to four times as long is natural; much more shows a cliff."""
    counts = [750 * 2**step for step in range(6)]
    print(f"{'Seconds at n =':42}", *(f"{count:7}" for count in counts))
    for name, source, kernel in _DOUBLED:
        print(f"{name:12}{kernel:30}", end="")
        for count in counts:
            fit = partial(cells.solved, svmviz.fit, *source(count), kernel=kernel, tol=1e-3)
            (seconds,) = best_times([fit], once=True)
            print(f" {seconds:7.3f}", end="", flush=True)
            if seconds > 2:
                break
        print()


def kernel_rows():
    """The time for a block of a composed kernel's values, as a ratio to that of rbf."""
    texts = ("rbf", "rbf + linear", "rbf + laplacian", "2*rbf(gamma=0.5) + poly(degree=2, gamma=1, coef0=1)")
    texts += ("rbf*linear", "normalize(poly)", "exp(linear)", "series(linear, 5)")
    for rows, count in ((13, 5000), (256, 256), (1000, 1000)):
        X, _ = data.moons(count)
        times = best_times([partial(svmviz.gram, text, X[:rows], X) for text in texts])
        print(f"Blocks of {rows:,} × {count:,}:")
        for text, seconds in zip(texts[1:], times[1:], strict=True):
            print(f"  {seconds / times[0]:5.2f}  {text}")


def _wall_seconds(work, cores):
    with patch.object(parallel, "cores", lambda: cores):
        start = time.perf_counter()
        work()
        return time.perf_counter() - start


def all_cores():
    """A grid search and 26 classes on all cores against one, by the wall clock: it needs an idle machine."""
    cores = os.cpu_count()
    for cell in cells.all_cells():
        if cell.title in ("search/6x6-svmguide1", "classes/26-letterdata"):
            work, _ = cell.prepare(*cell.data())
            one, every = np.min(
                [[_wall_seconds(work, 1), _wall_seconds(work, cores)] for _ in range(3)], axis=0
            )
            print(f"{cell.title}: {one:.2f} s on one core, {every:.2f} s on {cores}: {one / every:.2f}×")
