"""The time of a cold fit as n doubles. Up to four times as long is natural; much more shows a cliff."""

import time

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from tests.benchmarks import high_rank, peer, texts


def sparse_table(count):
    random = np.random.default_rng(0)
    items = (random.random((count, 1000), np.float32) < 0.03).astype(float)
    scores = items @ random.normal(size=1000) + random.normal(size=count)
    return TrainingSet(items, np.where(scores > 0, 1.0, -1.0), np.ones(count))


PROBLEMS = (
    ("texts", texts.examples_of, "spectrum(k=3)"),
    ("texts", texts.examples_of, "normalize(spectrum(k=3))"),
    ("texts", texts.examples_of, "spectrum(k=2) + spectrum(k=4)"),
    ("texts", texts.examples_of, "normalize(spectrum(k=3))^2"),
    ("sparse", sparse_table, "linear"),
    ("sparse", sparse_table, "rbf"),
    *(
        (f"{columns} columns", lambda count, columns=columns: high_rank.table(count, columns), kernel)
        for columns, kernel in ((20, "rbf"), (20, "poly"), (20, "linear"), (200, "rbf"), (300, "linear"))
    ),
)


def run():
    counts = 750 * 2 ** np.arange(3 if peer.quick else 6)
    print(f"{'Seconds at n =':42}", *(f"{count:7}" for count in counts))
    for name, examples_of, kernel in PROBLEMS:
        print(f"{name:12}{kernel:30}", end="")
        for count in counts.tolist():
            examples, start = examples_of(count), time.process_time()
            assert solve(examples, Settings(kernel=kernel, tol=1e-3)).status == "optimal"
            seconds = time.process_time() - start
            print(f" {seconds:7.3f}", end="", flush=True)
            if seconds > 2:
                break
        print()
