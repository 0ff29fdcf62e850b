"""Cold fits of ν-SVC, ν-SVR and the one-class SVM in the plane at tol = 1e-3, against LIBSVM."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from sklearn.svm import NuSVC, NuSVR, OneClassSVM

from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from tests.benchmarks import peer

# The classes overlap so much that a linear ν-SVC has no margin below about ν = 0.35. A linear one-class SVM
# has no outline on points that surround the origin.
MODELS = {
    "ν-SVC": (Settings(), NuSVC, ("linear", "rbf"), (0.4, 0.7)),
    "ν-SVR": (Settings(task="regress", loss="epsilon"), NuSVR, ("linear", "rbf"), (0.2, 0.5)),
    "one-class": (Settings(task="one_class"), OneClassSVM, ("rbf",), (0.05, 0.2, 0.5)),
}


def _examples(task, name, count):
    examples = peer.examples_of(name, count)
    if task == "regress":
        return replace(examples, items=examples.items[:, :1].copy(), targets=examples.items[:, 1].copy())
    return replace(examples, targets=np.ones(count)) if task == "one_class" else examples


def run(counts=(1000, 5000, 20_000)):
    print("model     data       n  kernel    nu   ours ms   peer ms    ratio")
    ratios = {model: [] for model in MODELS}
    for model, (base, estimator, kernels, nus) in MODELS.items():
        for name, count, kernel, nu in product(peer.DATA, counts, kernels, nus):
            examples = _examples(base.task, name, count)
            ours, fit = peer.timed(partial(solve, examples, replace(base, kernel=kernel, nu=nu, tol=1e-3)))
            assert fit.status == "optimal"
            theirs, _ = peer.timed(
                partial(peer.fitted, estimator(kernel=kernel, nu=nu), examples.items, examples.targets)
            )
            ratios[model].append(theirs / ours)
            times = f"{1e3 * ours:9.2f} {1e3 * theirs:9.1f} {theirs / ours:8.1f}"
            print(f"{model:9} {name} {count:6}  {kernel:6} {nu:5g} {times}", flush=True)
    for model, found in ratios.items():
        print(f"{model}: geometric mean {peer.geometric_mean(found):.1f} (target 5), lowest {min(found):.1f}")
