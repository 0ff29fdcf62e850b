"""The public tables that the benchmarks read. All but the digits are looked for in `../shared/data`."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat
from sklearn.datasets import load_digits, load_svmlight_file
from sklearn.preprocessing import scale

from svmviz.engine.data.training_set import TrainingSet

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "data"


def _delimited(name, label, skipped=0, first_column=0, delimiter=","):
    lines = [line for line in (FOLDER / name).read_text().splitlines() if line and line[0] != "@"]
    cells = np.loadtxt(lines[skipped:], str, delimiter=delimiter, quotechar='"')
    cells = cells[:, first_column:]
    return np.delete(cells, label, axis=1).astype(float), cells[:, label]


def _libsvm(name):
    items, labels = load_svmlight_file(FOLDER / name)
    return items.toarray(), labels


def letters():
    """All 20,000 rows of letterdata, standardised, and the index of each one's letter."""
    items, labels = _delimited("letterdata.csv", 0, skipped=1)
    return scale(items), np.unique(labels, return_inverse=True)[1]


def _letters_a_to_m():
    items, labels = letters()
    return items[:8000], labels[:8000] < 13


def _digits_below_5():
    items, labels = load_digits(return_X_y=True)
    return items, labels < 5


def _spam():
    saved = loadmat(FOLDER / "spamTrain.mat")
    return saved["X"].astype(float), saved["y"].ravel()


def khan():
    return tuple(np.loadtxt(FOLDER / f"Khan_{part}train.csv", delimiter=",", skiprows=1) for part in "xy")


def _khan_class_2():
    items, labels = khan()
    return items, labels == 2


READERS = {
    "sonar": lambda: _delimited("sonar.csv", -1),
    "heart_scale": lambda: _libsvm("heart_scale"),
    "ionosphere": lambda: _delimited("ionosphere.csv", -1),
    "wisc_bc_data": lambda: _delimited("wisc_bc_data.csv", 0, skipped=1, first_column=1),
    "Khan": _khan_class_2,
    "digits": _digits_below_5,
    "svmguide1": lambda: _libsvm("svmguide1"),
    "banana": lambda: _delimited("banana.dat", -1),
    "spamTrain": _spam,
    "letterdata": _letters_a_to_m,
    "mammography": lambda: _delimited("mammography.csv", -1),
}


def examples_of(name):
    """Two classes, with standardised columns. The 0s and 1s of spamTrain stay as they are."""
    items, labels = READERS[name]()
    targets = np.where(labels == np.unique(labels)[-1], 1.0, -1.0)
    items = items if name == "spamTrain" else scale(items)
    return TrainingSet(np.ascontiguousarray(items), targets, np.ones(len(targets)))


def present():
    if not FOLDER.is_dir():
        print(f"Skipped: there is no folder {FOLDER}.")
    return FOLDER.is_dir()
