"""A frame of a drag with five classes and 1,000 points, against one with two classes."""

import time
from dataclasses import replace

import numpy as np

from svmviz.scene import edits
from svmviz.scene.generators import generated
from svmviz.scene.scene import Recipe, Scene
from tests.benchmarks.frames import app, drag, run_until, window_on

ROUNDS, FRAMES = 3, 40


def run():
    """The two-class scene has the same points: three of the clouds against the other two."""
    app.freeze_when_ready(app.application())
    five = generated(Scene(), Recipe("5 blobs", 1000, 0.4, 0))
    two = Scene(replace(five.points, labels=(five.points.labels > 2).astype(np.int64)))
    scenes = {"two": two, "ovo": five, "ovr": edits.configure(five, multiclass="ovr")}
    window = window_on(two)
    document = window.document
    for kernel in ("linear", "rbf"):
        times = {name: [] for name in scenes}
        for name, scene in [*scenes.items()] * ROUNDS:
            document.edit(edits.configure(scene, kernel=kernel), "benchmark", wholesale=True)
            run_until(document, lambda: document.at_rest)
            outcome = document.outcome
            machine = outcome.machine_outcome(0) if outcome.machines else outcome
            row = outcome.scene.points.rows(machine.scene.points.ids[machine.free])[0]
            times[name].extend(drag(window, FRAMES, row, time.process_time))
        base, ovo, ovr = (np.median(each) for each in times.values())
        print(
            f"{kernel}: two classes {base * 1e3:.1f} ms; five take {ovo / base:.2f} times as long "
            f"one against one, and {ovr / base:.2f} times one against the rest"
        )
    window.close()
