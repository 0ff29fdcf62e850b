"""A frame of a drag with five classes against one with two, and cold fits of many classes against LIBSVM."""

import time
from dataclasses import replace

import numpy as np

from svmviz.engine.settings import Settings
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.ui import app
from tests.benchmarks.frames import drag, run_until, window_on

ROUNDS, FRAMES = 4, 25


def ring(count, classes, **settings):
    """Overlapping clusters on a circle. The first point, which is dragged, starts between two of them."""
    labels = np.arange(count) % classes
    angles = 2 * np.pi * labels / classes
    items = 2 * np.c_[np.cos(angles), np.sin(angles)] + np.random.default_rng(0).normal(0, 0.8, (count, 2))
    items[0] = 1.5, 1.0
    return Scene(Points.of(items, labels), Settings(**settings), class_names=tuple(map(str, range(classes))))


def frames(kernel):
    """The median frame of each scene. They take turns, so that all meet the same load on the machine."""
    five = ring(1000, 5, kernel=kernel, gamma=1.0)
    two = replace(five, points=Points.of(five.points.items, five.points.labels < 2), class_names=("a", "b"))
    scenes = [two, five, replace(five, settings=replace(five.settings, multiclass="ovr"))]
    window, times = window_on(two), [[] for _ in scenes]
    for _ in range(ROUNDS):
        for scene, own in zip(scenes, times, strict=True):
            window.document.edit(scene, "benchmark", wholesale=True)
            run_until(window.document, lambda: window.document.at_rest)
            own.extend(drag(window, FRAMES, row=0))
    window.close()
    return np.median(times, axis=1)


def cold_fits():
    from sklearn.datasets import load_digits
    from sklearn.svm import SVC

    import svmviz

    points = ring(5000, 5).points
    sets = {
        "5,000 points of 5 classes": (points.items, points.labels),
        "digits": load_digits(return_X_y=True),
    }
    for name, (X, y) in sets.items():
        seconds = []
        for fit in (lambda X, y: svmviz.fit(X, y, tol=1e-3), SVC().fit) * 3:
            began = time.perf_counter()
            fit(X, y)
            seconds.append(time.perf_counter() - began)
        ours, theirs = min(seconds[::2]), min(seconds[1::2])
        print(f"A cold fit, {name}: {ours * 1e3:.0f} ms; LIBSVM takes {theirs / ours:.2f} times as long")


def run():
    app.freeze_when_ready(app.application())
    for kernel in ("linear", "rbf"):
        two, ovo, ovr = frames(kernel)
        print(
            f"A frame, n = 1,000, {kernel}: two classes {two * 1e3:.1f} ms; five classes take "
            f"{ovo / two:.2f} times as long one against one, and {ovr / two:.2f} against the rest"
        )
    cold_fits()
