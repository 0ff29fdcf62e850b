"""The event loop's worst pause at 100,000 points, with each view open and in each model type; and memory."""

import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from svmviz.engine.problems.model_type import nu_in_use
from svmviz.files import scene_format
from svmviz.scene import edits
from svmviz.scene.generators import generated
from svmviz.scene.scene import Pairs, Recipe, Scene
from svmviz.ui.features.files.loading import OpenRequest
from svmviz.ui.features.files.opener import Opener
from svmviz.views.registry import all_views
from tests.benchmarks.frames import QEvent, QEventLoop, app, moons, send, window_on
from tests.benchmarks.pauses import Pauses, QTimer

COUNT = 100_000
PATIENCE = 1.5  # seconds for which the work that follows an action is watched


def _generated(name, count, **settings):
    return edits.configure(generated(Scene(), Recipe(name, count, 0.4, 0)), **settings)


def _ranking(count):
    """As many pairs as points."""
    scene = moons(count)
    pairs = np.random.default_rng(0).permutation(scene.points.ids[1::2]), scene.points.ids[::2]
    pairs = np.vstack([np.column_stack([np.roll(pairs[0], step), pairs[1]]) for step in (0, 1)])
    return edits.configure(replace(scene, pairs=Pairs(pairs)), task="rank")


def _table(count):
    scene, more = moons(count), np.random.default_rng(0).normal(size=(count, 8))
    points = replace(scene.points, items=np.hstack([scene.points.items, more]))
    return replace(scene, points=points, feature_names=tuple("abcdefghij"), recipe=None)


SCENES = {
    "linear": moons,
    "rbf": lambda count: moons(count, kernel="rbf"),
    "five classes": lambda count: _generated("5 blobs", count),
    "regression": lambda count: _generated("line", count),
    "one class": lambda count: _generated("cloud", count, kernel="rbf"),
    "ranking": _ranking,
    "ten columns": _table,
}


def spin(seconds, until=lambda: False):
    loop, timer, end = QEventLoop(), QTimer(interval=10), time.perf_counter() + seconds
    timer.timeout.connect(lambda: (until() or time.perf_counter() > end) and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()


def _drag(window):
    canvas, places = window.canvas, window.document.outcome.places
    start = canvas.plane.viewport.to_pixels(places[0] if len(places) else canvas.plane.viewport.centre)
    send(canvas, QEvent.Type.MouseButtonPress, start)
    for step in range(1, 9):
        send(canvas, QEvent.Type.MouseMove, start + 5 * step)
        spin(0.02)
    send(canvas, QEvent.Type.MouseButtonRelease, start + 40)


def _select(window):
    """A box, which leaves a scattered selection; all; none."""
    document = window.document
    points = document.scene.points
    for ids in (points.ids[points.items[:, 0] > 0], points.ids, ()):
        document.select(ids)
        spin(0.02)


def _change_setting(window):
    settings = window.document.scene.settings
    nu = nu_in_use(settings)
    window.document.configure(**({"nu": 0.98 * nu} if nu else {"C": 1.1 * settings.C}))


ACTIONS = {
    "drag": _drag,
    "select": _select,
    "setting": _change_setting,
    "undo": lambda window: window.document.undo(),
}


def watched(window, pauses, action):
    """The worst pause of an action and the work that follows it, and how much of that was waiting."""
    document = window.document
    pauses.reset()
    action(window)
    spin(0.05)
    spin(PATIENCE, lambda: document.at_rest and not document.jobs.busy)
    return pauses.worst, pauses.waited


def _files(window, pauses, count):
    """Read in the pool, whose threads can hold the GIL."""
    scene = _table(count)
    rows = np.column_stack([scene.points.items, scene.points.labels])
    with tempfile.TemporaryDirectory() as folder:
        plane, table, saved = (Path(folder, name) for name in ("a.csv", "b.csv", f"c{scene_format.SUFFIX}"))
        np.savetxt(plane, rows[:, [0, 1, -1]], "%.6g", ",")
        np.savetxt(table, rows, "%.6g", ",")
        saved.write_bytes(scene_format.dumps(scene))
        for name, path in (
            ("CSV, 3 columns", plane),
            ("CSV, 11 columns", table),
            ("scene, 10 columns", saved),
        ):

            def read(window, path=path):
                Opener(window).open(OpenRequest(path))
                spin(0.05)
                spin(30, lambda: not window.document.jobs.busy)

            _print_row(name, [watched(window, pauses, read)])


def _print_row(name, found):
    cells = "".join(f"{1e3 * worst:6.0f}{f'({1e3 * waited:.0f})':>5}" for worst, waited in found)
    print(f"  {name:18}{cells:55}{peak_megabytes():9.0f}", flush=True)


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)


def run(scenes=SCENES, views=None, count=COUNT):
    app.freeze_when_ready(app.application())
    window, pauses = window_on(moons(60)), Pauses()
    document = window.document
    print(f"{count:,} points. The worst pause in ms, and in brackets how much of it was a wait for the GIL.")
    _files(window, pauses, count)
    for name in scenes:
        scene = SCENES[name](count)
        print(f"{name:20}" + "".join(f"{action:>11}" for action in ("open", *ACTIONS)) + "  peak MB")
        for view in ["", *all_views()] if views is None else views:

            def begin(window, scene=scene, view=view):
                window.workspace.open(view) if view else document.edit(scene, "benchmark", replaces_data=True)

            _print_row(
                view or "no view", [watched(window, pauses, each) for each in (begin, *ACTIONS.values())]
            )
            if view:
                window.workspace.close(view)
                spin(0.02)
    window.close()
