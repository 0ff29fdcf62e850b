"""Cold fits of eleven public tables at tol = 1e-3: rbf against LIBSVM, and linear against LIBLINEAR."""

from functools import partial

from sklearn.svm import LinearSVC

from svmviz.engine.settings import Settings
from svmviz.engine.solve import solve
from tests.benchmarks import peer, tables

CELLS = (("rbf", 1.0), ("rbf", 100.0), ("linear", 1.0))


def peer_seconds(examples, settings):
    """LIBLINEAR stops at its default of 1,000 passes, solved or not, which can only shorten its time."""
    if settings.kernel != "linear":
        return peer.libsvm(examples, settings)[0]
    model = LinearSVC(loss="hinge", C=settings.C, tol=1e-3, random_state=0)
    return peer.timed(lambda: peer.fitted(model, examples.items, examples.targets))[0]


def run():
    if not tables.present():
        return
    ratios = {"rbf": [], "linear": []}
    for name in tables.READERS:
        examples = tables.examples_of(name)
        line = "{:13}{:6} × {:<5}".format(name, *examples.items.shape)
        for kernel, C in CELLS:
            settings = Settings(kernel=kernel, C=C, tol=1e-3)
            ours, fit = peer.timed(partial(solve, examples, settings))
            assert fit.status == "optimal"
            ratios[kernel].append(peer_seconds(examples, settings) / ours)
            line += f" | {kernel} C = {C:g} {1e3 * ours:7.2f} ms {ratios[kernel][-1]:5.2f}×"
        print(line, flush=True)
    print(f"Geometric mean: {peer.geometric_mean(ratios['rbf'] + ratios['linear']):.1f} (target 4)")
    for kernel, target in (("rbf", 1.5), ("linear", 0.5)):
        mean, lowest = peer.geometric_mean(ratios[kernel]), min(ratios[kernel])
        print(f"{kernel}: geometric mean {mean:.1f}; lowest {lowest:.2f} (target {target})")
