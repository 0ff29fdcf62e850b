"""The processor time of a frame of a drag with probabilities, or with a baseline, over that without."""

import time

from svmviz.engine.problems.model_type import BASELINES
from svmviz.scene import edits
from svmviz.scene.comparisons import compare_with
from tests.benchmarks.frames import drag, moons, run_until, window_on


def frame_seconds(window, scene):
    window.document.edit(scene, "benchmark", wholesale=True)
    run_until(window.document, lambda: window.document.at_rest)
    began = time.process_time()
    frames = len(drag(window, 30))
    return (time.process_time() - began) / frames


def run():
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
