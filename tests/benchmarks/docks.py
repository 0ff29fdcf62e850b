"""A frame of a drag with each dock open, as a ratio to a frame with that dock empty."""

import time

import numpy as np

from svmviz.ui.computation import Computation
from tests.benchmarks.frames import app, drag, moons, run_until, window_on

ROUNDS, FRAMES = 3, 50
DOCKS = (
    *("c_path", "heat_map", "compare", "evaluate", "class_weights", "watch", "race", "loss_plot"),
    *("dual", "weights", "feature_space", "feature_space 3D", "gram", "compose", "points"),
)


def wait(seconds):
    """So that a dock has begun its work. A long job is still running when the drag starts."""
    until = time.perf_counter() + seconds
    while time.perf_counter() < until:
        app.application().processEvents()
        time.sleep(0.005)


def dragged(window, view=None):
    """The time of each frame, and how many results the view showed meanwhile."""
    document, results = window.document, []
    wait(0.4)
    document.watch(None)  # the start of a watched run has no support vector to drag
    run_until(document, lambda: document.solved)
    works = view.findChildren(Computation) if view else []
    links = [work.result.connect(lambda _, work=work: results.append(work)) for work in works]
    times = drag(window, FRAMES)
    for link in links:
        document.disconnect(link)
    document.undo()
    return times, max(map(results.count, works), default=0)


def with_and_without(window, label):
    """The two take turns, so that a busy machine slows both alike. An empty dock keeps the canvas's size."""
    name, *solid = label.split()
    opened, closed = [], []
    for _ in range(ROUNDS):
        view = window.open_dock(name)
        if name == "feature_space":
            (view.show_3d if solid else view.show_flat)()
        opened.append(dragged(window, view))
        policy = view.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        view.setSizePolicy(policy)
        view.hide()
        closed.append(dragged(window)[0])
        window.close_dock(name)
    times, results = zip(*opened, strict=True)
    return np.percentile(times, (50, 99)), np.percentile(closed, (50, 99)), sum(results) / np.sum(times)


def run(labels=DOCKS, counts=(300, 2000)):
    app.freeze_when_ready(app.application())
    for count in counts:
        window = window_on(moons(count, kernel="rbf"))
        print(f"n = {count:,}, rbf: the median frame, the 99th percentile, and the dock's results a second")
        for label in labels:
            opened, closed, rate = with_and_without(window, label)
            median, worst = (
                f"{1e3 * one:6.1f} ms {one / other:5.2f}×" for one, other in zip(opened, closed, strict=True)
            )
            print(f"  {label:17}{median}   {worst}   {rate:4.1f}", flush=True)
        window.close()
