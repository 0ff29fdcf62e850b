"""`spectrum(k=3)` on short texts, against counting the 3-grams and calling LIBSVM, as n doubles."""

import time

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import SVC

from svmviz.engine.data.items import objects
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from tests.benchmarks import peer

LETTERS = np.array(list("etaoinshrdlcumwfgypbvkjxqz"))


def examples_of(count, seed=0):
    """A dozen made-up words each, drawn by Zipf's law. A seventh of the texts prefer other words."""
    random = np.random.default_rng([count, seed])
    shares = 0.87 ** np.arange(26)
    lengths = random.integers(2, 9, 5000)
    words = np.array(["".join(random.choice(LETTERS, n, p=shares / shares.sum())) for n in lengths])
    zipf = 1 / np.arange(1, len(words) + 1)
    drawn = random.choice(len(words), (count, 12), p=zipf / zipf.sum())
    positive = random.random(count) < 1 / 7
    drawn = np.where(positive[:, None] & (random.random(drawn.shape) < 0.4), len(words) - 1 - drawn, drawn)
    return TrainingSet(objects(map(" ".join, words[drawn])), 2.0 * positive - 1, np.ones(count))


def counts_and_libsvm(examples):
    counter = CountVectorizer(analyzer="char", ngram_range=(3, 3), lowercase=False, dtype=float)
    return SVC(kernel="linear").fit(counter.fit_transform(examples.items), examples.targets)


def run():
    for count in (1375, 2750) if peer.quick else (1375, 2750, 5500, 11_000):
        examples = examples_of(count)
        start = time.process_time()  # once only: a second fit would find the counts in the cache
        fit = solve(examples, Settings(kernel="spectrum(k=3)", tol=1e-3))
        middle = time.process_time()
        counts_and_libsvm(examples)
        ours, theirs = middle - start, time.process_time() - middle
        assert fit.status == "optimal"
        print(
            f"n = {count:6}  ours {ours:5.2f} s  peer {theirs:5.2f} s  ratio {theirs / ours:4.1f}", flush=True
        )
    print("The target at n = 5,500 is 2.")
