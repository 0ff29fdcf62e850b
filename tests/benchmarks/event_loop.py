"""The event loop's worst pause at 100,000 points, with each dock open and in each model type; and memory."""

import resource
import sys
import time
from dataclasses import replace

import numpy as np

from svmviz.scene import edits
from svmviz.scene.generators import generated
from svmviz.scene.scene import Pairs, Recipe, Scene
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
    start = canvas.plane.to_pixels(places[0] if len(places) else canvas.plane.centre)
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
    nu = settings.nu_in_use
    window.document.configure(**({"nu": 0.98 * nu} if nu else {"C": 1.1 * settings.C}))


ACTIONS = {
    "drag": _drag,
    "select": _select,
    "undo": lambda window: window.document.undo(),
    "setting": _change_setting,
}


def watched(window, pauses, action):
    """The worst pause of an action and the work that follows it, and how much of that was waiting."""
    document = window.document
    pauses.reset()
    action(window)
    spin(0.05)
    spin(PATIENCE, lambda: document.at_rest and not document.jobs.busy)
    return pauses.worst, pauses.waited


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)


def run(scenes=SCENES, docks=None, count=COUNT):
    app.freeze_when_ready(app.application())
    window, pauses = window_on(moons(60)), Pauses()
    document = window.document
    print(f"{count:,} points. The worst pause in ms, and in brackets how much of it was a wait for the GIL.")
    for name in scenes:
        scene = SCENES[name](count)
        print(f"{name:20}" + "".join(f"{action:>11}" for action in ("open", *ACTIONS)) + "  peak MB")
        for dock in ["", *window.docks] if docks is None else docks:

            def begin(window, scene=scene, dock=dock):
                window.open_dock(dock) if dock else document.edit(scene, "benchmark", wholesale=True)

            found = [watched(window, pauses, action) for action in (begin, *ACTIONS.values())]
            cells = "".join(f"{1e3 * worst:6.0f}{f'({1e3 * waited:.0f})':>5}" for worst, waited in found)
            print(f"  {dock or 'no dock':18}{cells}{peak_megabytes():9.0f}", flush=True)
            if dock:
                window.close_dock(dock)
                spin(0.02)
    window.close()
