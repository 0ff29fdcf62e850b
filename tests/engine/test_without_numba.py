"""The engine needs only numpy, as in a browser, and a small problem does not wait for numba."""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

ABSENT = (
    "numba",
    "llvmlite",
    "scipy",
    "PIL",
    "filelock",
    "platformdirs",
    "subprocess",
    "concurrent.futures.thread",
)
BROWSER = f"""
import _thread, sys, time
sys.modules.update(dict.fromkeys({ABSENT}))
import threading
threading.Thread.start = _thread.start_new_thread = None
vars(time).pop("thread_time", None)
"""


def results():
    """The status and f of a model of every kind, and what the views ask of the engine."""
    import svmviz
    from svmviz.engine.geometry import feature_space, hulls
    from svmviz.engine.kernels.build import make_kernel
    from svmviz.engine.settings import Settings
    from svmviz.live import clock, jit_warmup  # noqa: F401
    from svmviz.scene.scene import Recipe
    from svmviz.scene.structured import scene_for

    random = np.random.default_rng(0)
    X, wide = random.normal(size=(60, 2)), random.normal(size=(1100, 20))
    y = X[:, 0] * X[:, 1] + 0.3 * X[:, 0] > 0
    options = [{"kernel": kernel} for kernel in ("linear", "poly", "rbf", "laplacian", "rbf + linear")]
    options += [{"solver": solver} for solver in ("platt", "interior-point")]
    options += [{"nu": 0.5}, {"loss": "squared_hinge"}, {"C": np.inf}, {"solver": "sgd", "epochs": 20}]
    trained = [(svmviz.fit(X, y, **chosen), X) for chosen in options]
    trained += [
        (svmviz.fit(X, np.arange(60) % 3, probability=True), X),
        (svmviz.fit(X, np.arange(60) % 3, multiclass="weston_watkins"), X),
        (svmviz.fit(X, np.arange(60) % 3, multiclass="weston_watkins", kernel="sigmoid", gamma=0.1), X),
        (svmviz.fit(X, y, loss="perceptron", epochs=5, average=True), X),
        (svmviz.fit(wide, wide[:, 0] > 0), wide[:20]),
        (svmviz.regress(X, X[:, 0] ** 2), X),
        (svmviz.regress(X, X[:, 0], kernel="linear", loss="square", penalty="l1"), X),
        (svmviz.one_class(X), X),
        (svmviz.fit(X @ X.T, y, kernel="precomputed"), X @ X.T),
    ]
    for name in ("towns", "molecules", "flags"):
        scene = scene_for(Recipe(name, 20, 0.1, 0))
        items = list(scene.points.items)
        trained.append((svmviz.fit(items, scene.points.signs, kernel=scene.settings.kernel), items))
    found = [(solution.status, solution.decision_function(rows).tolist()) for solution, rows in trained]
    square = [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2]]
    return [
        *found,
        (svmviz.fit(X, y, kernel="linear", C=np.inf).status, []),
        (str(svmviz.fit(square, [0, 0, 0, 1, 1, 1], kernel="linear", C=np.inf).unique), []),
        ("hull", hulls.convex_hull(X).tolist()),
        ("places", feature_space.embed(make_kernel(Settings(), X), X).places.tolist()),
    ]


def run(program):
    root = Path(__file__).parents[2]
    report = subprocess.run([sys.executable, "-c", program], cwd=root, capture_output=True, text=True)
    assert report.returncode == 0, report.stderr
    return report.stdout


def test_every_model_is_the_same_with_numpy_alone():
    source = inspect.getsource(results)
    plain = json.loads(run(f"{BROWSER}\nimport json, numpy as np\n{source}\nprint(json.dumps(results()))"))
    for (status, values), (expected_status, expected) in zip(plain, results(), strict=True):
        assert status == expected_status
        np.testing.assert_allclose(values, expected, atol=1e-4)


def test_a_first_small_fit_does_not_import_numba():
    program = """
import sys, numpy as np, svmviz
from svmviz.engine.runtime import code_cache
code_cache.was_ever_complete = lambda: True  # so that no compiler is started
X = np.random.default_rng(0).normal(size=(30, 2))
solution = svmviz.fit(X, X[:, 0] > 0)
print(solution.status, len(solution.predict(X)), {"numba", "llvmlite", "scipy"} & sys.modules.keys())
"""
    assert run(program).strip() == "optimal 30 set()"
