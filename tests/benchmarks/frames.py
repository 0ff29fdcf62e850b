"""Whole frames of a drag in the real window."""

import os
import time
from dataclasses import replace
from unittest.mock import patch

import numpy as np

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest

from svmviz.engine.problems.model_type import BASELINES
from svmviz.live import worker
from svmviz.scene import edits
from svmviz.scene.comparisons import compare_with
from svmviz.scene.generators import generated
from svmviz.scene.scene import Recipe, Scene
from svmviz.ui import app
from svmviz.ui.canvas import cached_image
from svmviz.views.registry import all_views

LEFT = Qt.MouseButton.LeftButton


def moons(count, **settings):
    return edits.configure(generated(Scene(), Recipe("moons", count, 0.5, 0)), **settings)


def run_until(document, condition):
    loop = QEventLoop()

    def check():
        if condition():
            loop.quit()

    document.figure_changed.connect(check)
    if not condition():
        loop.exec()
    document.figure_changed.disconnect(check)


def window_on(scene):
    window = app.show(scene, block=False)
    window.resize(1280, 800)
    run_until(window.document, lambda: window.document.at_rest)
    return window


def send(canvas, kind, pixel):
    at, held = QPointF(*pixel), Qt.MouseButton.NoButton if kind == QEvent.Type.MouseButtonRelease else LEFT
    event = QMouseEvent(kind, at, at, LEFT, held, Qt.KeyboardModifier.NoModifier)
    app.application().sendEvent(canvas.viewport(), event)


def drag(window, frames, row=None, clock=time.perf_counter):
    """Seconds from each mouse move until its finished solution has been painted."""
    canvas, document = window.canvas, window.document
    row = np.flatnonzero(document.outcome.free)[0] if row is None else row
    start = canvas.plane.viewport.to_pixels(document.outcome.places[row])
    send(canvas, QEvent.Type.MouseButtonPress, start)
    times = []
    with patch.object(worker, "REST_SECONDS", 10.0):  # a busy machine must not look like a resting hand
        for angle in np.linspace(0.1, 4 * np.pi, frames):
            began = clock()
            send(canvas, QEvent.Type.MouseMove, start + 80 * np.array([np.sin(angle), 1 - np.cos(angle)]))
            run_until(document, lambda: document.solved)
            app.application().processEvents()
            if len(document.scene.points) >= cached_image.MANY_POINTS:
                QTest.qWait(2 * cached_image.DELAY_MS)
            times.append(clock() - began)
    send(canvas, QEvent.Type.MouseButtonRelease, start)
    return np.array(times)


def usual_frame(scene):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from sklearn.svm import SVC

    X, y = scene.points.items, scene.points.signs
    canvas = FigureCanvasAgg(Figure(figsize=(12.8, 8), dpi=100))
    axes = canvas.figure.add_subplot()
    xs, ys = np.meshgrid(*np.linspace(X.min(axis=0), X.max(axis=0), 256).T)
    began = time.perf_counter()
    model = SVC(gamma=scene.settings.gamma, C=scene.settings.C).fit(X, y)
    axes.contour(xs, ys, model.decision_function(np.c_[xs.ravel(), ys.ravel()]).reshape(xs.shape), [-1, 0, 1])
    axes.scatter(*X.T, c=y)
    canvas.draw()
    return time.perf_counter() - began


def run():
    """Against the usual way, by the wall clock."""
    app.freeze_when_ready(app.application())
    scene = moons(2000, kernel="rbf")
    window = window_on(scene)
    document, ours, usual = window.document, [], []
    for _ in range(5):
        ours.extend(drag(window, 60))
        usual.append(usual_frame(scene))
        document.undo()
        run_until(document, lambda: document.at_rest)
    median, worst = np.percentile(ours, (50, 99))
    print(f"A frame, n = 2,000, rbf: median {median * 1e3:.1f} ms, 99th percentile {worst * 1e3:.1f} ms")
    print(f"The usual way: {np.median(usual) * 1e3:.0f} ms, or {np.median(usual) / median:.0f} times as long")
    for count, kernel, size, frames in (
        (60, "rbf", (1920, 1080), 100),
        (100_000, "linear", (1280, 800), 10),
        (100_000, "rbf", (1280, 800), 10),
    ):
        window.resize(*size)
        scene, began = moons(count, kernel=kernel), time.perf_counter()
        document.edit(scene, "benchmark", replaces_data=True)
        run_until(document, lambda: document.at_rest)
        solved, median = time.perf_counter() - began, np.median(drag(window, frames))
        print(
            f"{count:,} points, {kernel}: solved and drawn in {solved:.1f} s, a frame {median * 1e3:.1f} ms"
        )
    window.close()


def many_classes(rounds=3, frames=40):
    """A frame with five classes and 1,000 points, against the same points in two classes."""
    app.freeze_when_ready(app.application())
    five = generated(Scene(), Recipe("5 blobs", 1000, 0.4, 0))
    two = Scene(replace(five.points, labels=(five.points.labels > 2).astype(np.int64)))
    scenes = {"two": two, "ovo": five, "ovr": edits.configure(five, multiclass="ovr")}
    window = window_on(two)
    document = window.document
    for kernel in ("linear", "rbf"):
        times = {name: [] for name in scenes}
        for name, scene in [*scenes.items()] * rounds:
            document.edit(edits.configure(scene, kernel=kernel), "benchmark", replaces_data=True)
            run_until(document, lambda: document.at_rest)
            outcome = document.outcome
            machine = outcome.machine_outcome(0) if outcome.machines else outcome
            row = outcome.scene.points.rows(machine.scene.points.ids[machine.free])[0]
            times[name].extend(drag(window, frames, row, time.process_time))
        base, ovo, ovr = (np.median(each) for each in times.values())
        print(
            f"{kernel}: two classes {base * 1e3:.1f} ms; five take {ovo / base:.2f} times as long "
            f"one against one, and {ovr / base:.2f} times one against the rest"
        )
    window.close()


def frame_seconds(window, scene):
    window.document.edit(scene, "benchmark", replaces_data=True)
    run_until(window.document, lambda: window.document.at_rest)
    began = time.process_time()
    frames = len(drag(window, 30))
    return (time.process_time() - began) / frames


def comparisons():
    """The processor time of a frame with probabilities, or with a baseline, over that without."""
    window = window_on(moons(60))
    for count in (60, 2000):
        plain = moons(count, kernel="rbf")
        scenes = {"probabilities": edits.configure(plain, probability=True)}
        scenes |= {name: compare_with(plain, name) for name in BASELINES}
        for name, scene in scenes.items():
            without, with_it = frame_seconds(window, plain), frame_seconds(window, scene)
            print(
                f"n = {count:,}, {name}: {with_it * 1e3:.0f} ms, {with_it / without:.2f} times a plain frame"
            )
    window.close()


def views(names=None, counts=(300, 2000), frames=40):
    """The processor time of a frame of a drag with each view open, over that with its dock empty."""
    app.freeze_when_ready(app.application())
    for count in counts:
        window = window_on(moons(count, kernel="rbf"))
        document, workspace = window.document, window.workspace

        def median_frame(window=window, document=document):
            run_until(document, lambda: document.solved)
            seconds = np.median(drag(window, frames, clock=time.process_time))
            document.undo()
            return seconds

        print(f"n = {count:,}, rbf")
        for name in names or [name for name, view in all_views().items() if not view.drives_plane]:
            panel = window.dock_content(workspace.open(name).group)
            QTest.qWait(400)  # a long job is still running when the drag starts
            with_it, policy = median_frame(), panel.sizePolicy()
            policy.setRetainSizeWhenHidden(True)  # so that the canvas keeps its size
            panel.setSizePolicy(policy)
            panel.hide()
            without = median_frame()
            panel.show()
            workspace.close(name)
            print(f"  {name:17}{1e3 * with_it:6.1f} ms {with_it / without:5.2f}×", flush=True)
        window.close()
