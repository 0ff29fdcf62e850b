"""A warm re-solve at n = 5,000, after a drag and after C + 10%, against LIBSVM's refit."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from tests.benchmarks import peer


def dragged(fit, random):
    """A support vector moved by about a tenth of the points' spread."""
    items = fit.examples.items.copy()
    items[random.choice(np.flatnonzero(fit.alpha))] += random.normal(scale=0.1, size=2)
    return replace(fit.examples, items=items), fit.settings


def raised(fit, random):
    return fit.examples, replace(fit.settings, C=1.1 * fit.settings.C)


def run():
    random, ratios = np.random.default_rng(0), {dragged: [], raised: []}
    for name, kernel, C in product(peer.DATA, ("linear", "rbf"), (1.0, 100.0)):
        before = solve(peer.examples_of(name, 5000), Settings(kernel=kernel, C=C, tol=1e-3))
        for edit, found in ratios.items():
            examples, settings = edit(before, random)
            ours, fit = peer.timed(partial(solve, examples, settings, before))
            assert fit.status == "optimal"
            theirs, _ = peer.libsvm(examples, settings)
            found.append(theirs / ours)
            print(
                f"{name} {kernel:6} C = {C:3g}  {edit.__name__:7}  ours {1e3 * ours:5.2f} ms  "
                f"peer {1e3 * theirs:7.1f} ms  ratio {found[-1]:6.0f}",
                flush=True,
            )
    print(f"Median after a drag: {np.median(ratios[dragged]):.0f} (target 50)")
    print(f"Median after C + 10%: {np.median(ratios[raised]):.0f} (target 50)")
