"""Seeded and public data for the benchmarks. Each function returns X and y."""

from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.io import loadmat
from sklearn import datasets
from sklearn.preprocessing import scale

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "data"  # of the public tables; it may be absent
_LETTERS = np.array(list("etaoinshrdlcumwfgypbvkjxqz"))


def moons(count):
    return datasets.make_moons(count, noise=0.3, random_state=0)


def blobs(count):
    """Two overlapping clouds in the plane."""
    return datasets.make_blobs(count, centers=[[-1, -0.5], [1, 0.5]], random_state=0)


def clouds(count, columns, classes):
    """A cloud for each class, which overlaps its neighbours."""
    X, y = datasets.make_blobs(
        count, columns, centers=classes, cluster_std=1.3 * columns**0.5, random_state=0
    )
    return scale(X), y


def table(count, columns):
    """Two classes, with 5% of the labels wrong and half of the columns useless."""
    X, y = datasets.make_classification(
        count, columns, n_informative=columns // 2, flip_y=0.05, random_state=0
    )
    return scale(X), y


def sparse_table(count, columns, density):
    random = np.random.default_rng(0)
    X = sparse.random_array((count, columns), density=density, format="csr", rng=random)
    X.data[:] = 1.0
    scores = X @ random.normal(size=columns) + random.normal(size=count)
    return X, (scores > np.median(scores)).astype(int)


def wave(count):
    random = np.random.default_rng(0)
    x = random.uniform(-3, 3, count)
    return x[:, None], np.sin(2 * x) + x / 2 + random.normal(0, 0.3, count)


def friedman(count):
    X, y = datasets.make_friedman1(count, noise=1.0, random_state=0)
    return scale(X), scale(y)


def ranked(count):
    """1,000 items, and pairs of them. Each is judged with its own noise, so that some contradict others."""
    random = np.random.default_rng(0)
    X, first = random.normal(size=(1000, 2)), random.integers(0, 1000, count)
    pairs = np.column_stack([first, (first + random.integers(1, 1000, count)) % 1000])
    lead = (X[pairs[:, 0]] - X[pairs[:, 1]]) @ [1.0, 0.5] + random.normal(0, 0.5, count)
    return X, np.where(lead[:, None] > 0, pairs, pairs[:, ::-1])


def texts(count):
    """A dozen made-up words each, drawn by Zipf's law. A seventh of the texts prefer other words."""
    random = np.random.default_rng(count)
    shares = 0.87 ** np.arange(26)
    lengths = random.integers(2, 9, 5000)
    words = np.array(["".join(random.choice(_LETTERS, n, p=shares / shares.sum())) for n in lengths])
    zipf = 1 / np.arange(1, len(words) + 1)
    drawn = random.choice(len(words), (count, 12), p=zipf / zipf.sum())
    positive = random.random(count) < 1 / 7
    drawn = np.where(positive[:, None] & (random.random(drawn.shape) < 0.4), len(words) - 1 - drawn, drawn)
    return list(map(" ".join, words[drawn])), positive.astype(int)


def bundled(name):
    """One of scikit-learn's own tables, standardised."""
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return scale(X), y


def _delimited(name, label, skipped=0, first_column=0):
    lines = [line for line in (FOLDER / name).read_text().splitlines() if line and line[0] != "@"]
    cells = np.loadtxt(lines[skipped:], str, delimiter=",", quotechar='"')[:, first_column:]
    return np.delete(cells, label, axis=1).astype(float), cells[:, label]


def _libsvm(name):
    X, y = datasets.load_svmlight_file(FOLDER / name)
    return X.toarray(), y


def letters(count=20_000):
    X, y = _delimited("letterdata.csv", 0, skipped=1)
    return scale(X)[:count], np.unique(y, return_inverse=True)[1][:count]


def khan():
    return tuple(np.loadtxt(FOLDER / f"Khan_{part}train.csv", delimiter=",", skiprows=1) for part in "xy")


def _spam():
    saved = loadmat(FOLDER / "spamTrain.mat")
    return saved["X"].astype(float), saved["y"].ravel()


def _split(X, y, below):
    return X, y < below


_TABLES = {
    "sonar": lambda: _delimited("sonar.csv", -1),
    "heart_scale": lambda: _libsvm("heart_scale"),
    "ionosphere": lambda: _delimited("ionosphere.csv", -1),
    "wisc_bc_data": lambda: _delimited("wisc_bc_data.csv", 0, skipped=1, first_column=1),
    "Khan": lambda: _split(*khan(), 3),
    "digits": lambda: _split(*bundled("digits"), 5),
    "svmguide1": lambda: _libsvm("svmguide1"),
    "banana": lambda: _delimited("banana.dat", -1),
    "spamTrain": _spam,
    "letterdata": lambda: _split(*letters(8000), 13),
    "mammography": lambda: _delimited("mammography.csv", -1),
}
PUBLIC_TABLES = tuple(_TABLES)


def public(name):
    """Two classes, with standardised columns. The 0s and 1s of spamTrain stay as they are."""
    X, y = _TABLES[name]()
    return np.ascontiguousarray(X if name == "spamTrain" else scale(X)), (y == np.unique(y)[-1]).astype(int)
