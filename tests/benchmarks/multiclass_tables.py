"""Cold fits of tables with many classes, one against one with rbf at C = 1, against `SVC`."""

from functools import partial

from sklearn.datasets import load_digits, make_blobs
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import svmviz
from tests.benchmarks import peer, tables


def problems():
    items, labels = load_digits(return_X_y=True)
    yield "digits", scale(items), labels
    yield "wide blobs", *make_blobs(2000, 500, centers=20, cluster_std=30, random_state=0)
    if not peer.quick:
        yield "small blobs", *make_blobs(3000, 20, centers=100, cluster_std=4, random_state=0)
    if tables.present():
        yield "Khan", *tables.khan()
        items, labels = tables.letters()
        yield "letterdata", *((items[:5000], labels[:5000]) if peer.quick else (items, labels))


def run():
    for name, items, labels in problems():
        (ours, solution), (theirs, model) = peer.in_turns(
            partial(svmviz.fit, items, labels, kernel="rbf", tol=1e-3), partial(SVC().fit, items, labels)
        )
        some = items[:2000]
        (ours_after, found), (theirs_after, expected) = peer.in_turns(
            partial(solution.predict, some), partial(model.predict, some)
        )
        assert solution.status == "optimal"
        assert (found == expected).mean() > 0.99
        print(
            f"{name:12}{len(items):6} × {items.shape[1]:<5}{len(model.classes_):4} classes  "
            f"fit {ours:6.3f} s {theirs / ours:5.2f}×  predict {theirs_after / ours_after:5.1f}×",
            flush=True,
        )
    print("The target for fitting letterdata is 3.")
