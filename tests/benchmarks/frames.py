"""A whole frame of a drag in the real window, against the usual way; and the event loop's worst pause."""

import os
import resource
import sys
import time

import numpy as np

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from svmviz.scene import edits
from svmviz.scene.generators import generated
from svmviz.scene.scene import Recipe, Scene
from svmviz.ui import app
from tests.benchmarks.pauses import Pauses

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
    window = app.show(scene, {}, block=False)
    window.resize(1280, 800)
    run_until(window.document, lambda: window.document.at_rest)
    return window


def send(canvas, kind, pixel):
    at, held = QPointF(*pixel), Qt.MouseButton.NoButton if kind == QEvent.Type.MouseButtonRelease else LEFT
    event = QMouseEvent(kind, at, at, LEFT, held, Qt.KeyboardModifier.NoModifier)
    app.application().sendEvent(canvas.viewport(), event)


def drag(window, frames, row=None):
    """Seconds from each mouse move until its finished solution has been painted."""
    canvas, document = window.canvas, window.document
    row = np.flatnonzero(document.outcome.free)[0] if row is None else row
    start = canvas.plane.to_pixels(document.outcome.places[row])
    send(canvas, QEvent.Type.MouseButtonPress, start)
    times = []
    for angle in np.linspace(0.1, 4 * np.pi, frames):
        began = time.perf_counter()
        send(canvas, QEvent.Type.MouseMove, start + 80 * np.array([np.sin(angle), 1 - np.cos(angle)]))
        run_until(document, lambda: document.solved)
        app.application().processEvents()
        times.append(time.perf_counter() - began)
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
    app.freeze_when_ready(app.application())
    scene = moons(2000, kernel="rbf")
    window = window_on(scene)
    times = drag(window, 300)
    median, worst = np.percentile(times, (50, 99))
    usual = np.median([usual_frame(scene) for _ in range(3)])
    print(f"A frame, n = 2,000, rbf: median {median * 1e3:.1f} ms, 99th percentile {worst * 1e3:.1f} ms")
    print(f"The usual way: {usual * 1e3:.0f} ms, which is {usual / median:.0f} times as long")
    for kernel in ("linear", "rbf"):
        scene, document = moons(100_000, kernel=kernel), window.document
        pauses, began = Pauses(), time.perf_counter()
        document.edit(scene, "benchmark", wholesale=True)
        run_until(document, lambda: document.at_rest)  # noqa: B023
        solved, status = time.perf_counter() - began, window.solution.status
        median = np.median(drag(window, 10))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            1 << 20 if sys.platform == "darwin" else 1 << 10
        )
        print(
            f"100,000 points, {kernel}: {status} and drawn in {solved:.1f} s, "
            f"a frame of a drag {median * 1e3:.0f} ms, "
            f"worst pause {pauses.worst * 1e3:.0f} ms, peak memory {peak:.0f} MB"
        )
    window.close()
