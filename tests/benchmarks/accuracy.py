"""Nested ten-fold cross-validation on the promoter sequences and MUTAG, with svmviz's own solver."""

import sys
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold

from svmviz.engine.data.items import objects
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from svmviz.files.data.tu import read_tu

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
CS = (1.0, 10.0, 100.0, 1000.0)


def promoters(folder):
    rows = [line.split(",") for line in (folder / "promoters.data").read_text().splitlines() if line.strip()]
    signs = np.array([1.0 if row[0] == "+" else -1.0 for row in rows])
    return (
        objects(row[2].strip() for row in rows),
        signs,
        [f"normalize(spectrum(k={k}))" for k in range(3, 7)],
    )


def mutag(folder):
    items, labels, _ = read_tu(folder / "MUTAG")
    return items, np.array(labels, float), [f"normalize(wl(h={h}))" for h in range(1, 5)]


def folds(signs, count, seed):
    return StratifiedKFold(count, shuffle=True, random_state=seed).split(signs, signs)


def correct(items, signs, train, test, settings):
    fit = solve(TrainingSet(items[train], signs[train], np.ones(len(train))), settings)
    assert fit.status == "optimal", fit.note
    return int(((fit.function(items[test]) > 0) == (signs[test] > 0)).sum())


def nested_accuracy(items, signs, kernels, seed=0, inner=5, Cs=CS):
    """Each outer fold is predicted with the settings that did best within the other nine."""
    candidates = [Settings(kernel=kernel, C=C) for kernel, C in product(kernels, Cs)]
    total = 0
    for train, test in folds(signs, 10, seed):
        splits = [(train[a], train[b]) for a, b in folds(signs[train], inner, seed)]
        scores = [sum(correct(items, signs, *split, settings) for split in splits) for settings in candidates]
        total += correct(items, signs, train, test, candidates[np.argmax(scores)])
    return total / len(items)


def run(folder=DATA):
    if not folder.is_dir():
        print("Accuracy needs a folder with promoters.data and MUTAG.")
        return
    for source in (promoters, mutag):
        found = [nested_accuracy(*source(folder), seed) for seed in range(3)]
        each = ", ".join(f"{value:.1%}" for value in found)
        print(f"{source.__name__}: mean {np.mean(found):.1%} over three shuffles ({each})")


if __name__ == "__main__":
    run(*map(Path, sys.argv[1:]))
