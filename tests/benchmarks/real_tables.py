"""Cold fits of eleven public tables at tol = 1e-3: rbf against LIBSVM, and linear against LIBLINEAR."""

from functools import partial

from sklearn.svm import SVC, LinearSVC

import svmviz
from tests.benchmarks import peer, tables

CELLS = (("rbf", 1.0), ("rbf", 100.0), ("linear", 1.0))
SLOW = ("spamTrain", "letterdata", "mammography")  # for LIBSVM; `--quick` leaves out their rbf cells


def compared(items, labels, kernel, C):
    """Our seconds and the ratio, through each side's public `fit`. LIBLINEAR stops after 1,000 passes."""
    model = LinearSVC(loss="hinge", C=C, tol=1e-3, random_state=0) if kernel == "linear" else SVC(C=C)
    (ours, solution), (theirs, _) = peer.in_turns(
        partial(svmviz.fit, items, labels, kernel=kernel, C=C, tol=1e-3),
        partial(peer.fitted, model, items, labels),
    )
    assert solution.status == "optimal"
    return ours, theirs / ours


def run():
    if not tables.present():
        return
    ratios = {"rbf": [], "linear": []}
    for name in tables.READERS:
        examples = tables.examples_of(name)
        line = "{:13}{:6} × {:<5}".format(name, *examples.items.shape)
        for kernel, C in CELLS[2:] if peer.quick and name in SLOW else CELLS:
            seconds, ratio = compared(examples.items, examples.targets, kernel, C)
            ratios[kernel].append(ratio)
            line += f" | {kernel} C = {C:g} {1e3 * seconds:7.2f} ms {ratio:5.2f}×"
        print(line, flush=True)
    print(f"Geometric mean: {peer.geometric_mean(ratios['rbf'] + ratios['linear']):.1f} (target 4)")
    for kernel, target in (("rbf", 1.5), ("linear", 0.5)):
        mean, lowest = peer.geometric_mean(ratios[kernel]), min(ratios[kernel])
        print(f"{kernel}: geometric mean {mean:.1f}; lowest {lowest:.2f} (target {target})")
